//! Emotions, traits, needs and roles, by the keys that content gives them. `docs/feelings.md` has the model.
//!
//! A change has the character weigh things up again in the next step.

use townsfolk_affect::{AffectDefs, AffectState, HeldRole, Origin, RangeError, Temper};
use townsfolk_core::{NpcId, Subject};
use townsfolk_memory::{Link, Strength};

use crate::{HeartError, Stale, World};

/// A role, as one character holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoleInfo<'a> {
    /// What content calls it.
    pub key: &'a str,
    /// Whom or what it is towards, which may be themselves.
    pub target: Subject,
    /// How much it matters to them, from 0 to 1.
    pub importance: f32,
    /// How they came by it.
    pub origin: Origin,
}

impl World {
    /// The keys of the basic emotions.
    pub fn emotions(&self) -> impl Iterator<Item = &str> {
        self.affect_defs()
            .emotions
            .iter()
            .filter(|def| def.role.is_none())
            .map(|def| def.key.as_str())
    }

    /// How much of a basic `emotion` is in `npc`'s mood, from 0 to 1.
    pub fn mood(&self, npc: NpcId, emotion: &str) -> Result<f32, HeartError> {
        let emotion = known("emotion", emotion, self.affect_defs().find_emotion(emotion, None))?;
        Ok(self.affect(npc)?.mood(self.affect_defs(), self.now, emotion))
    }

    /// Adds an `amount` of a basic `emotion` to `npc`'s mood, from 0 to 1. It fades as any other does.
    pub fn stir(&mut self, npc: NpcId, emotion: &str, amount: f32) -> Result<(), HeartError> {
        recorded!(self.stir(npc, emotion, amount));
        let (emotion, now) =
            (known("emotion", emotion, self.affect_defs().find_emotion(emotion, None))?, self.now);
        RangeError::check("amount", amount, 1.0)?;
        Ok(self.touch(npc, |affect, defs| affect.stir(defs, now, emotion, amount))?)
    }

    /// The value of one of `npc`'s general traits, or the set point of a motivational one.
    pub fn trait_level(&self, npc: NpcId, key: &str) -> Result<f32, HeartError> {
        Ok(self.affect(npc)?.trait_level(
            self.affect_defs(),
            known("trait", key, self.affect_defs().find_trait(key))?,
        ))
    }

    /// Changes one of `npc`'s traits to a `level` from 0 to 1.
    pub fn set_trait_level(&mut self, npc: NpcId, key: &str, level: f32) -> Result<(), HeartError> {
        recorded!(self.set_trait_level(npc, key, level));
        let id = known("trait", key, self.affect_defs().find_trait(key))?;
        RangeError::check("level", level, 1.0)?;
        Ok(self.touch(npc, |affect, defs| affect.set_trait_level(defs, id, level))?)
    }

    /// Each need that `npc` has, and how pressing it is, from 0 to 1.
    pub fn needs(&self, npc: NpcId) -> Result<Vec<(&str, f32)>, Stale> {
        let (affect, defs) = (self.affect(npc)?, self.affect_defs());
        Ok(affect
            .needs()
            .filter_map(|id| Some((defs.need(id)?.key.as_str(), affect.need(defs, self.now, id))))
            .collect())
    }

    /// How pressing one need is. It is 0 if they do not have it.
    pub fn need(&self, npc: NpcId, key: &str) -> Result<f32, HeartError> {
        Ok(self.affect(npc)?.need(
            self.affect_defs(),
            self.now,
            known("need", key, self.affect_defs().find_need(key))?,
        ))
    }

    /// Makes a need that pressing, and gives it to `npc` if they did not have it.
    pub fn set_need(&mut self, npc: NpcId, key: &str, level: f32) -> Result<(), HeartError> {
        recorded!(self.set_need(npc, key, level));
        let (id, now) = (known("need", key, self.affect_defs().find_need(key))?, self.now);
        RangeError::check("level", level, 1.0)?;
        Ok(self.touch(npc, |affect, _| affect.set_need(now, id, level))?)
    }

    /// How much `npc` has learnt to fear a place or a character, from 0 to 1.
    pub fn dread(&self, npc: NpcId, of: impl Into<Subject>) -> Result<f32, Stale> {
        Ok(self.affect(npc)?.dread(self.now, of.into()))
    }

    /// `npc`'s roles, those that follow from their ties included.
    pub fn roles(&self, npc: NpcId) -> Result<Vec<RoleInfo<'_>>, Stale> {
        let info = |HeldRole { id, target, importance, origin, .. }| {
            Some(RoleInfo { key: &self.affect_defs().role(id)?.key, target, importance, origin })
        };
        let affect = self.affect(npc)?;
        Ok(self.question(npc, |mind| mind.roles(affect))?.into_iter().filter_map(info).collect())
    }

    /// Gives `npc` a `role` towards `target`, with an `importance` from 0 to 1.
    ///
    /// The target is a character, who may be themselves, unless content says that the role is `towards` a group or a
    /// thing. From then on they know what such a thing is, though not where it is. They learn nothing of who is in a group.
    pub fn give_role(
        &mut self,
        npc: NpcId,
        role: &str,
        target: impl Into<Subject>,
        importance: f32,
    ) -> Result<(), HeartError> {
        let target = target.into();
        recorded!(self.give_role(npc, role, target, importance));
        let id = known("role", role, self.affect_defs().find_role(role))?;
        RangeError::check("importance", importance, 1.0)?;
        self.check_entity(target)?;
        if self.affect_defs().role(id).is_some_and(|def| def.at.is_some() || !def.admits(target)) {
            return Err(HeartError::Target(target));
        }
        if let Some(thing) = target.thing() {
            let (now, looks) = (self.now, self.locate(thing)?.seen.looks);
            let link = Link::new(looks.kind, thing).looks(looks);
            self.mind_mut(npc)?.memory_mut().implant(now, link, Strength::Permanent);
        }
        Ok(self.touch(npc, |affect, _| {
            affect.take_role(HeldRole::new(id, target, importance, Origin::Prescribed))
        })?)
    }

    /// Takes a role away. False if they did not hold it, or have it only by a tie.
    pub fn drop_role(
        &mut self,
        npc: NpcId,
        role: &str,
        target: impl Into<Subject>,
    ) -> Result<bool, HeartError> {
        let target = target.into();
        recorded!(self.drop_role(npc, role, target));
        let (id, now) = (known("role", role, self.affect_defs().find_role(role))?, self.now);
        Ok(self.touch(npc, |affect, _| affect.drop_role(now, id, target))?)
    }

    /// How `npc` feels and chooses.
    pub fn temper(&self, npc: NpcId) -> Result<Temper, Stale> {
        Ok(self.affect(npc)?.temper)
    }

    /// Changes that.
    pub fn set_temper(&mut self, npc: NpcId, temper: Temper) -> Result<(), HeartError> {
        recorded!(self.set_temper(npc, temper));
        temper.check()?;
        Ok(self.touch(npc, |affect, _| affect.temper = temper)?)
    }

    fn affect_defs(&self) -> &AffectDefs {
        &self.defs.rules().affect
    }

    fn affect(&self, npc: NpcId) -> Result<&AffectState, Stale> {
        Ok(self.mind(npc)?.affect())
    }

    fn touch<T>(
        &mut self,
        npc: NpcId,
        change: impl FnOnce(&mut AffectState, &AffectDefs) -> T,
    ) -> Result<T, Stale> {
        self.with_thinker(npc, |mind| mind.change_affect(change))
    }
}

fn known<T>(what: &'static str, key: &str, id: Option<T>) -> Result<T, HeartError> {
    id.ok_or_else(|| HeartError::Unknown { what, key: key.to_owned() })
}
