use rand::RngExt;
use townsfolk_core::{AccountId, Concept, EventId, NpcId, Part, Parts, Subject};
use townsfolk_memory::{Account, Recollection, Source};

use crate::MindView;

/// An account that a character holds, with their memory of it.
#[derive(Clone, Copy)]
pub(crate) struct HeldAccount<'a> {
    pub(crate) id: AccountId,
    /// As it was taken in. What they would now say of it is [`recalled`](Self::recalled).
    pub(crate) account: &'a Account,
    pub(crate) memory: Recollection,
}

impl<'a> HeldAccount<'a> {
    /// Every account that `mind` holds.
    pub(crate) fn all(mind: MindView<'a>) -> impl Iterator<Item = Self> {
        let memories = mind.memory.associations(mind.at.now, Concept::EVENT.into());
        memories.filter_map(move |memory| Self::of_memory(mind, memory))
    }

    /// Every account of `event` that `mind` holds.
    pub(crate) fn of_event(mind: MindView<'a>, event: EventId) -> impl Iterator<Item = Self> {
        // The search stops at the last version, so one that they have yet to read must not be counted.
        let is_known = move |id: &AccountId| mind.memory.knows(mind.at.now, (*id).into());
        Self::among(mind, mind.at.accounts.ids_of(event).filter(is_known))
    }

    /// Every account that `mind` holds in which some part `fits`.
    pub(crate) fn telling_of(
        mind: MindView<'a>,
        fits: impl Fn(&Part) -> bool,
    ) -> impl Iterator<Item = Self> {
        Self::fitting(mind, mind.at.accounts.entries(), fits)
    }

    /// Those of them that [come to mind](townsfolk_memory::Accounts::in_mind) unasked, which bounds the cost of a thought.
    pub(crate) fn in_mind(
        mind: MindView<'a>,
        fits: impl Fn(&Part) -> bool,
    ) -> impl Iterator<Item = Self> {
        Self::fitting(mind, mind.at.accounts.in_mind(), fits)
    }

    fn fitting(
        mind: MindView<'a>,
        accounts: impl Iterator<Item = (AccountId, &'a Account)>,
        fits: impl Fn(&Part) -> bool,
    ) -> impl Iterator<Item = Self> {
        let fitting = accounts.filter(move |(_, account)| account.parts.iter().any(&fits));
        Self::among(mind, fitting.map(|(id, _)| id))
    }

    /// The account `id`, if `mind` holds it.
    pub(super) fn get(mind: MindView<'a>, id: AccountId) -> Option<Self> {
        Self::of_memory(mind, mind.memory.belief(mind.at.now, Concept::EVENT.into(), id.into())?)
    }

    /// Those of the accounts `ids` that `mind` holds, best thought of first.
    pub(crate) fn among(
        mind: MindView<'a>,
        ids: impl Iterator<Item = AccountId>,
    ) -> impl Iterator<Item = Self> {
        let memories =
            mind.memory.associations_to(mind.at.now, Concept::EVENT.into(), ids.map(Subject::from));
        memories.filter_map(move |memory| Self::of_memory(mind, memory))
    }

    fn of_memory(mind: MindView<'a>, memory: Recollection) -> Option<Self> {
        let id = memory.to.account()?;
        Some(Self { id, account: mind.at.accounts.get(id)?, memory })
    }

    /// Whose word it rests on. `None` means their own.
    pub(crate) fn origin(&self) -> Option<NpcId> {
        self.account.tellers.first().copied()
    }

    pub(crate) fn is_own_lie(&self) -> bool {
        self.memory.source == Source::Invented
    }

    /// Its parts as they would tell them. A lie is told as it was made up.
    pub(crate) fn as_told(&self, mind: MindView<'_>) -> Parts {
        if self.is_own_lie() { self.account.parts.clone() } else { self.recalled(mind) }
    }

    /// Its parts as they come back. In a faint account the doer is lost, or becomes someone
    /// else who haunts the same places. No one forgets that they did a thing themselves: they lose the place instead.
    pub(super) fn recalled(&self, mind: MindView<'_>) -> Parts {
        let MindView { memory, me, at, .. } = mind;
        let mut parts = self.account.parts.clone();
        if let Some(mut rng) = at
            .recall_noise(me)
            .and_then(|recall_noise| memory.slip(at.now, &self.memory, recall_noise))
        {
            let people = memory.leads(at.now, Concept::PERSON.into()).filter_map(Subject::npc);
            let is_uninvolved = |who: &NpcId| {
                parts.iter().all(|part| part.doer != Some(*who) && part.victim != Some(*who))
            };
            // The stand-in is picked by a hash of each id, so that the mistake stays the same when opinions change.
            let salt = rng.random::<u32>() >> 1;
            let haunts =
                |who: NpcId| memory.leads(at.now, who.into()).filter(|it| it.place().is_some());
            let first = parts.first().copied();
            let scene = first.and_then(|it| it.place).map(Subject::from);
            let usual = first.and_then(|it| haunts(it.doer?).next()).or(scene);
            let is_alike = |who: &NpcId| {
                haunts(*who).next() == usual
                    && scene.is_none_or(|scene| haunts(*who).any(|it| it == scene))
            };
            let alike = people.filter(is_uninvolved).filter(is_alike);
            let stand_in = (rng.random::<f32>() < 0.5)
                .then(|| alike.min_by_key(|who| (who.to_bits() ^ salt).wrapping_mul(0x9e37_79b9)))
                .flatten();
            for part in &mut parts {
                match part.doer {
                    Some(doer) if doer != me => part.doer = stand_in,
                    _ => part.place = None,
                }
            }
        }
        for part in &mut parts {
            [part.doer, part.victim] =
                [part.doer, part.victim].map(|who| who.filter(|who| at.roster.contains(*who)));
        }
        parts
    }
}
