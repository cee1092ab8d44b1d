//! The game's own variables, and its calendar.

use townsfolk_core::{
    Date, Holder, Known, NpcId, PlaceId, Property, VarDef, VarHolder, VarId, VarKind, VarOf,
    VarValue, is_vacant,
};
use townsfolk_mind::Percept;
use townsfolk_scheduler::Urgency;

use crate::{Stale, VarError, World};

/// A variable, as content defines it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VarInfo<'a> {
    /// What content calls it.
    pub key: &'a str,
    /// What has one.
    pub of: VarOf,
    /// The values that it can have.
    pub kind: &'a VarKind,
    /// Who knows its value.
    pub known: Known,
}

impl<'a> VarInfo<'a> {
    fn of(VarDef { key, of, kind, known, .. }: &'a VarDef) -> Self {
        Self { key, of: *of, kind, known: *known }
    }
}

impl World {
    /// Today's date, by the content's calendar.
    pub fn date(&self) -> Date<'_> {
        self.defs.catalog().calendar.date(self.now)
    }

    /// Every variable that content defines.
    pub fn vars(&self) -> impl Iterator<Item = VarInfo<'_>> {
        let defs = self.defs.catalog().vars.iter().filter(|def| !is_vacant(&def.key));
        defs.map(VarInfo::of)
    }

    /// The variable and the value that a `property` in someone's [associations](Self::associations) stands for.
    /// There is none for a property that says whether a place or a route is open.
    pub fn property_value(&self, property: Property) -> Option<(VarInfo<'_>, VarValue)> {
        let (var, level) = property.level()?;
        let def = self.defs.catalog().var(var).filter(|def| !is_vacant(&def.key))?;
        Some((VarInfo::of(def), value_of(def, level)))
    }

    /// The true value of `holder`'s variable `key`.
    pub fn var(&self, holder: impl Into<VarHolder>, key: &str) -> Result<VarValue, VarError> {
        let holder = holder.into();
        let (var, def) = self.find_var(holder, key)?;
        Ok(value_of(def, self.true_level(holder, var)?))
    }

    /// What `npc` believes the value of `holder`'s variable `key` to be. If they know nothing of it, they take it to be the default.
    pub fn believed_var(
        &self,
        npc: NpcId,
        holder: impl Into<VarHolder>,
        key: &str,
    ) -> Result<VarValue, VarError> {
        let holder = holder.into();
        let ((var, def), view) = (self.find_var(holder, key)?, self.view(npc)?);
        let level = self
            .mind(npc)?
            .view(self.circle(npc)?, &self.situation(npc, &view)?)
            .level(holder, var);
        Ok(value_of(def, level.unwrap_or(def.default)))
    }

    /// Gives `holder`'s variable `key` this `value`. Use [`VarHolder::World`] for one of the world's.
    ///
    /// Those whom the change concerns think again in the next step. For a variable that is known by all, they are
    /// those who have decided something by it. For one that is known on sight, they are those who are there to see.
    /// A variable that no task, role or deed asks about wakes no one, and nor does a value that it has already.
    pub fn set_var(
        &mut self,
        holder: impl Into<VarHolder>,
        key: &str,
        value: impl Into<VarValue>,
    ) -> Result<(), VarError> {
        let (holder, value) = (holder.into(), value.into());
        recorded!(self.set_var(holder, key, value));
        let (var, def) = self.find_var(holder, key)?;
        let wrong = || VarError::Value {
            key: def.key.clone(),
            allowed: def.kind.clone(),
            given: value.clone(),
        };
        let level = def.level(&value).ok_or_else(wrong)?;
        Ok(self.set_level(holder, var, level)?)
    }

    pub(super) fn true_level(&self, holder: VarHolder, var: VarId) -> Result<f32, Stale> {
        let level = match holder {
            VarHolder::Thing(thing) => self.places.thing_level(thing, var, self.context())?,
            VarHolder::Settlement(it)
                if it.index() >= self.places.world_map().settlements().len() =>
            {
                return Err(Stale::Settlement(it));
            }
            _ => {
                holder.subject().map(|subject| self.check_entity(subject)).transpose()?;
                self.variables.levels().get(holder, var)
            }
        };
        Ok(level.or(self.defs.catalog().var(var).map(|def| def.default)).unwrap_or(0.0))
    }

    /// Sets a variable to a `level` that it can have, and wakes those whom that concerns.
    pub(super) fn set_level(
        &mut self,
        holder: VarHolder,
        var: VarId,
        level: f32,
    ) -> Result<(), Stale> {
        let is_change = self.true_level(holder, var)? != level;
        let known = self
            .defs
            .catalog()
            .var(var)
            .filter(|def| def.is_read && is_change)
            .map(|def| def.known);
        let (mut told, onlookers) = match known {
            Some(Known::OnSight) => self.those_around(holder)?,
            Some(Known::ByHolder) => (self.those_around(holder)?.0, Vec::new()),
            _ => Default::default(),
        };
        match holder {
            VarHolder::Thing(thing) => {
                let (places, context) = self.places_mut();
                places.set_thing_level(thing, var, level, context)?;
            }
            VarHolder::Event(_) => {
                self.variables.tidy(|event| self.events.contains(event));
                self.variables.set(holder, var, level);
            }
            _ => self.variables.set(holder, var, level),
        }
        if known == Some(Known::ByAll) {
            told.extend(self.variables.take_readers(holder, var));
        }
        told.into_iter().try_for_each(|npc| self.say_to(npc, Percept::Changed, self.now))?;
        self.have_them_look(onlookers)
    }

    /// Has each of `npcs`, who are awake, think in the next step, and so see what has changed around them.
    pub(super) fn have_them_look(&mut self, npcs: Vec<NpcId>) -> Result<(), Stale> {
        npcs.into_iter().try_for_each(|npc| self.think_by(npc, self.now, Urgency::Prompt))
    }

    /// Whoever is or carries `holder`, and those who are placed to see it.
    fn those_around(&self, holder: VarHolder) -> Result<(Vec<NpcId>, Vec<NpcId>), Stale> {
        let at = |place: PlaceId| self.present_at(place).map(<[_]>::to_vec);
        Ok(match holder {
            VarHolder::Person(npc) if self.npcs.is_awake(npc) => {
                (vec![npc], at(self.place_of(npc)?)?)
            }
            VarHolder::Place(place) => (Vec::new(), at(place)?),
            VarHolder::Thing(thing) => match self.locate(thing)?.holder {
                Holder::Place(place) => (Vec::new(), at(place)?),
                carrier => {
                    (Vec::from_iter(townsfolk_core::Subject::from(carrier).npc()), Vec::new())
                }
            },
            VarHolder::Settlement(settlement) => {
                let stage = self.places.stage(settlement)?;
                let places = self.places.world_map().places(settlement);
                (Vec::new(), places.flat_map(|(place, _)| stage.about(place)).copied().collect())
            }
            _ => Default::default(),
        })
    }

    fn find_var(&self, holder: VarHolder, key: &str) -> Result<(VarId, &VarDef), VarError> {
        let (var, def) =
            self.defs.catalog().find_var(key).ok_or_else(|| VarError::Unknown(key.to_owned()))?;
        if def.of == holder.sort() {
            Ok((var, def))
        } else {
            Err(VarError::Holder { key: def.key.clone(), of: def.of, given: holder.sort() })
        }
    }
}

/// The value that `level` stands for. A memory can outlast a patch that rules its value out, and then gives the default.
pub(super) fn value_of(def: &VarDef, level: f32) -> VarValue {
    def.value(def.nearest(level))
        .or_else(|| def.value(def.default))
        .unwrap_or(VarValue::Number(level))
}
