//! English for variables, obstacles, and changes to the world.

use townsfolk::{Obstacle, PlaceId, Property, Source, VarHolder, VarValue, WorldChange};

use crate::Narrator;

impl Narrator<'_> {
    /// The name of whatever has a variable.
    pub fn holder(&self, holder: VarHolder) -> String {
        let name = match holder {
            VarHolder::Place(place) => return self.place(place),
            VarHolder::Event(event) => return self.subject(event.into()).unwrap_or_default(),
            VarHolder::Person(npc) => Some(self.name(npc)),
            VarHolder::Thing(thing) => self.world.entity_name(thing),
            VarHolder::Settlement(it) => {
                self.world.place(PlaceId::new(it, 0)).ok().map(|place| place.settlement_name)
            }
            _ => Some("the world"),
        };
        name.unwrap_or("something").to_owned()
    }

    /// A value of a variable, such as `not locked` or `wounds 2`.
    pub fn state(var: &str, value: &VarValue) -> String {
        let state = match value {
            VarValue::Bool(true) => var.to_owned(),
            VarValue::Bool(false) => format!("not {var}"),
            other => format!("{var} {other}"),
        };
        state.replace('_', " ")
    }

    pub(crate) fn fact(&self, holder: VarHolder, var: &str, value: &VarValue) -> String {
        format!("{}: {}", self.holder(holder), Self::state(var, value))
    }

    /// A clause that says that `obstacle` is there, or has gone.
    pub fn obstacle(&self, obstacle: Obstacle, is_there: bool) -> String {
        let what = match obstacle {
            Obstacle::Cut(one, other) => {
                format!("the way between {} and {}", self.place(one), self.place(other))
            }
            other => self.place(other.place()),
        };
        format!("{what} is {}", Self::barring(obstacle, is_there))
    }

    /// What `obstacle` makes of its place or its route.
    pub fn barring(obstacle: Obstacle, is_there: bool) -> &'static str {
        match obstacle {
            Obstacle::Destroyed(_) if !is_there => "rebuilt",
            _ if !is_there => "open again",
            Obstacle::Destroyed(_) => "in ruins",
            Obstacle::Cut(..) => "cut",
            _ => "closed",
        }
    }

    /// A node of a memory. One that is about the way makes sense only with the `place` that it hangs from.
    pub(crate) fn property(&self, place: Option<PlaceId>, property: Property) -> String {
        if let Some((var, value)) = self.world.property_value(property) {
            return Self::state(var.key, &value);
        }
        let present = place.and_then(|place| property.obstacle(place));
        match present.or(place.and_then(|place| property.former_obstacle(place))) {
            Some(cut @ Obstacle::Cut(_, to)) => {
                format!(
                    "the way to {} is {}",
                    self.place(to),
                    Self::barring(cut, present.is_some())
                )
            }
            Some(other) => Self::barring(other, present.is_some()).to_owned(),
            None => "how things stand".to_owned(),
        }
    }

    /// That they have just learnt `what` from `source`.
    pub(crate) fn learning(&self, source: Source, what: &str) -> String {
        match source {
            Source::Told(teller) if what.starts_with("that ") => {
                format!("hears from {} {what}", self.name(teller))
            }
            Source::Told(teller) => format!("hears from {} of {what}", self.name(teller)),
            _ => format!("sees {what}"),
        }
    }

    /// What a deed of theirs has done.
    pub(crate) fn change(&self, change: &WorldChange) -> Option<String> {
        Some(match *change {
            WorldChange::Var { holder, ref var, ref value, .. } => {
                format!("that leaves {}", self.fact(holder, var, value))
            }
            WorldChange::Obstacle { obstacle, is_there, .. } => {
                format!("now {}", self.obstacle(obstacle, is_there))
            }
            WorldChange::Built(place) => format!("{} is built", self.place(place)),
            WorldChange::Renamed(place) => format!("it is now called {}", self.place(place)),
            WorldChange::Life(npc) => format!("{} starts a new life", self.name(npc)),
            _ => return None,
        })
    }
}
