//! The steps that change the map and people's lives, and the conditions on what people know of the map.

use anyhow::{Context, Result, bail, ensure};
use townsfolk::{NpcDef, NpcId, Obstacle, PlaceDef, PlaceId, Stale, World};
use townsfolk_narrate::Narrator;

use super::expect::ConditionResult;
use super::scenario_run::ScenarioRun;
use super::schema::{BuildStep, LifeStep, MoveStep, OneOrMany, SpawnStep};

impl ScenarioRun<'_> {
    pub(super) fn set_closed(&mut self, key: &str, closed: bool) -> Result<()> {
        let place = self.place(key)?;
        ensure!(
            !self.world.obstacles().contains(&Obstacle::Destroyed(place)),
            "this step does nothing: `{key}` is in ruins, so `restore` it first"
        );
        self.check_change(Obstacle::Closed(place), closed)?;
        Ok(self.world.set_closed(place, closed)?)
    }

    pub(super) fn destroy(&mut self, key: &str) -> Result<()> {
        let place = self.place(key)?;
        self.check_change(Obstacle::Destroyed(place), true)?;
        Ok(self.world.set_destroyed(place, true)?)
    }

    pub(super) fn cut(&mut self, ends: &OneOrMany) -> Result<()> {
        let cut @ Obstacle::Cut(one, other) = self.ruin(ends)? else {
            bail!("`cut` takes the two ends of a route, as in `[\"mill\", \"jetty\"]`");
        };
        self.check_change(cut, true)?;
        Ok(self.world.set_cut(one, other, true)?)
    }

    pub(super) fn restore(&mut self, what: &OneOrMany) -> Result<()> {
        let ruin = self.ruin(what)?;
        self.check_change(ruin, false)?;
        match ruin {
            Obstacle::Cut(one, other) => self.world.set_cut(one, other, false)?,
            other => self.world.set_destroyed(other.place(), false)?,
        }
        Ok(())
    }

    pub(super) fn build(&mut self, step: &BuildStep) -> Result<()> {
        let BuildStep { key, kind, name, position, routes } = step;
        self.kind(kind)?;
        let mut def = None;
        for (neighbour, walk) in routes {
            let (neighbour, walk) = (self.place(neighbour)?, walk.parse()?);
            def = Some(match def {
                None => PlaceDef::new(key, kind, neighbour, walk),
                Some(def) => PlaceDef::route(def, neighbour, walk),
            });
        }
        let def = def.context("a place needs a route, as in `routes = { square = \"2m\" }`")?;
        let def = position
            .iter()
            .copied()
            .fold(name.iter().fold(def, PlaceDef::name), PlaceDef::position);
        Ok(self.world.add_place(def).map(drop)?)
    }

    pub(super) fn spawn(&mut self, step: &SpawnStep) -> Result<()> {
        let SpawnStep { key, name, archetype, at, coins, stranger } = step;
        archetype.iter().try_for_each(|key| self.check_key("archetype", key))?;
        let def = archetype.as_ref().map_or_else(|| NpcDef::player(key), |it| NpcDef::new(key, it));
        let def = name.iter().fold(def.home(self.place(at)?), NpcDef::name);
        let def = coins.iter().copied().fold(def, NpcDef::coins);
        let npc = self.world.spawn(if *stranger { def.stranger() } else { def })?;
        Ok(self.world.watch(npc, true)?)
    }

    pub(super) fn relocate(&mut self, MoveStep { thing, who, to }: &MoveStep) -> Result<()> {
        match (thing, who) {
            (Some(thing), None) => {
                Ok(self.world.move_thing(self.thing(thing)?, self.place(to)?).map(drop)?)
            }
            (None, Some(who)) => self.place_each(who, to, World::move_to),
            _ => bail!("`move` takes either a `thing` or `who`"),
        }
    }

    /// Makes `call` with the place `to` for each of `who`.
    pub(super) fn place_each(
        &mut self,
        who: &OneOrMany,
        to: &str,
        call: fn(&mut World, NpcId, PlaceId) -> Result<(), Stale>,
    ) -> Result<()> {
        let (people, place) = (self.people(who)?, self.place(to)?);
        Ok(people.into_iter().try_for_each(|npc| call(&mut self.world, npc, place))?)
    }

    pub(super) fn set_archetype(&mut self, LifeStep { who, to }: &LifeStep) -> Result<()> {
        self.check_key("archetype", to)?;
        Ok(self.people(who)?.into_iter().try_for_each(|npc| self.world.set_archetype(npc, to))?)
    }

    /// Whether `npc` believes that a place is closed or destroyed, or that a route is cut, is as `expected`.
    pub(super) fn believes_barred(
        &self,
        npc: NpcId,
        what: &OneOrMany,
        expected: bool,
    ) -> Result<ConditionResult> {
        let (ruin, believed) = (self.ruin(what)?, self.world.believed_obstacles(npc)?);
        let is_barred = believed.iter().any(|it| match *it {
            Obstacle::Closed(place) => ruin == Obstacle::Destroyed(place),
            other => ruin == other,
        });
        let narrator = Narrator::new(&self.world, npc)?;
        let clauses = Vec::from_iter(believed.iter().map(|it| narrator.obstacle(*it, true)));
        let fact = match clauses.is_empty() {
            true => "knew of nothing in the way".to_owned(),
            false => format!("believed that {}", clauses.join(", and that ")),
        };
        Ok((is_barred == expected, fact))
    }

    /// The place with this key as a ruin, or the route between these two as cut.
    fn ruin(&self, keys: &OneOrMany) -> Result<Obstacle> {
        match Vec::from_iter(keys.iter())[..] {
            [key] => Ok(Obstacle::Destroyed(self.place(key)?)),
            [from, to] => {
                let (one, other) = (self.place(from)?, self.place(to)?);
                let (cut, barred) = (Obstacle::cut(one, other), self.world.obstacles());
                let exits = Vec::from_iter(self.world.exits(one)?);
                // A route into a ruin is not among the exits, so the world has the last word on that.
                let is_hidden = barred.iter().any(|it| match *it {
                    Obstacle::Destroyed(place) => place == one || place == other,
                    it => it == cut,
                });
                let keys = exits.iter().filter_map(|exit| self.world.entity_key(*exit));
                ensure!(
                    is_hidden || exits.contains(&other),
                    "no route joins `{from}` to `{to}`; from `{from}` they lead to `{}`",
                    Vec::from_iter(keys).join("`, `")
                );
                Ok(cut)
            }
            _ => bail!("give one place, or the two ends of a route"),
        }
    }

    fn check_change(&self, obstacle: Obstacle, is_there: bool) -> Result<()> {
        let clause = Narrator::of_world(&self.world).obstacle(obstacle, true);
        match (self.world.obstacles().contains(&obstacle), is_there) {
            (true, true) => bail!("this step does nothing: {clause} already"),
            (false, false) => bail!("this step does nothing: it is not so that {clause}"),
            _ => Ok(()),
        }
    }
}
