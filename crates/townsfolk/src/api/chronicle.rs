//! What has happened, as the truth or as one character has it, and the stories in it.

use std::cmp::Reverse;

use townsfolk_core::{Concept, EventId, GameTime, NpcId, Part, PlaceId, SettlementId};

use crate::chronicle::Chronicle;
use crate::persist::Owner;
use crate::{Entry, NewsKind, Stale, Story, World};

/// Which entries of the [chronicle](World::chronicle) are wanted. By default, all.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChronicleQuery {
    within: Option<GameTime>,
    older_than: GameTime,
    kind: Option<Concept>,
    who: Option<NpcId>,
    place: Option<PlaceId>,
    settlement: Option<SettlementId>,
    believer: Option<NpcId>,
}

impl ChronicleQuery {
    /// Only what happened no longer ago than this.
    pub fn within(self, span: GameTime) -> Self {
        Self { within: Some(span), ..self }
    }

    /// Only what happened at least this long ago.
    pub fn older_than(self, span: GameTime) -> Self {
        Self { older_than: span, ..self }
    }

    /// Only events of this kind, or of any kind under it.
    pub fn kind(self, kind: Concept) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Only what this person did, or had done to them.
    pub fn who(self, npc: NpcId) -> Self {
        Self { who: Some(npc), ..self }
    }

    /// Only what happened at this place.
    pub fn place(self, place: PlaceId) -> Self {
        Self { place: Some(place), settlement: Some(place.settlement()), ..self }
    }

    /// Only what happened in this settlement. No other is read.
    pub fn settlement(self, settlement: SettlementId) -> Self {
        Self { settlement: Some(settlement), ..self }
    }

    /// What this character believes in place of the truth, secrets and mistakes included.
    pub fn believer(self, npc: NpcId) -> Self {
        Self { believer: Some(npc), ..self }
    }
}

impl World {
    /// What has happened, oldest first. The truth is kept whether or not anyone remembers it, within the size that content sets.
    pub fn chronicle(&self, query: ChronicleQuery) -> Result<Vec<Entry>, Stale> {
        let mut entries = match query.believer {
            Some(npc) => self.believed_history(npc)?,
            None => self.read_chronicles(query.settlement, |it| it.entries().to_vec())?,
        };
        entries.retain(|Entry { part, .. }| {
            let is_there = |settlement| {
                part.place.map_or(query.believer.is_none(), |it| it.settlement() == settlement)
            };
            (query.older_than..=query.within.unwrap_or(GameTime::millis(u64::MAX)))
                .contains(&part.age(self.now))
                && query.kind.is_none_or(|kind| self.is_a(part.kind, kind))
                && query.who.is_none_or(|who| [part.doer, part.victim].contains(&Some(who)))
                && query.place.is_none_or(|place| part.place == Some(place))
                && query.settlement.is_none_or(is_there)
        });
        for Entry { part, .. } in &mut entries {
            [part.doer, part.victim] = [part.doer, part.victim]
                .map(|who| who.filter(|it| self.npcs.roster().contains(*it)));
        }
        entries.sort_by_key(|it| (Reverse(it.part.age(self.now)), it.event, it.part.number));
        Ok(entries)
    }

    /// The complete matches of content's story patterns, by settlement and then in the order in which they ended.
    pub fn stories(&self) -> Result<Vec<Story>, Stale> {
        let mut stories = self.read_chronicles(None, |it| it.stories().to_vec())?;
        stories.retain(|story| story.people.iter().all(|npc| self.npcs.roster().contains(*npc)));
        Ok(stories)
    }

    /// The stories in `settlement` that are half told, among people who are all still there: quests waiting to be given.
    pub fn story_hooks(&self, settlement: SettlementId) -> Result<Vec<Story>, Stale> {
        let rules = &self.defs.rules().chronicle;
        let mut hooks = self
            .read_chronicles(Some(settlement), |it| it.hooks(rules, self.now).cloned().collect())?;
        hooks.retain(|story: &Story| {
            story.people.iter().all(|npc| self.npcs.roster().is_alive(*npc))
        });
        Ok(hooks)
    }

    /// Enters a `part` of `event` in the chronicle of the settlement where it happened, or else of the one that its doer is in.
    pub(crate) fn chronicle_part(
        &mut self,
        event: EventId,
        part: Part,
        about: Option<EventId>,
    ) -> Result<(), Stale> {
        let mut parties = part.doer.into_iter().chain(part.victim);
        let scene = part.place.map(PlaceId::settlement);
        let settlement = scene
            .or_else(|| parties.find_map(|it| self.npcs.settlement_of(it).ok()))
            .unwrap_or_default();
        let (rules, concepts) = (&self.defs.rules().chronicle, &self.defs.catalog().concepts);
        let stories = self.events.chronicle_mut(settlement)?.add(
            Entry { event, part, about },
            rules,
            concepts,
            &self.lives,
        );
        self.paging.note(Owner::Events(settlement));
        for story in stories {
            let first = story.people.iter().copied().find(|npc| self.npcs.roster().is_alive(*npc));
            first.into_iter().for_each(|npc| self.emit(npc, NewsKind::Story(story.clone())));
        }
        Ok(())
    }

    /// What `read` takes from the chronicle of `only` one settlement, or of each. What is paged out stays so.
    fn read_chronicles<T>(
        &self,
        only: Option<SettlementId>,
        read: impl Fn(&Chronicle) -> Vec<T>,
    ) -> Result<Vec<T>, Stale> {
        if let Some(settlement) =
            only.filter(|it| it.index() >= self.places.world_map().settlements().len())
        {
            return Err(Stale::Settlement(settlement));
        }
        let mut found = Vec::new();
        for settlement in
            self.places.map().settlements().filter(|it| only.is_none_or(|only| only == *it))
        {
            found.extend(read(self.events.share(settlement).peek()?.chronicle()));
        }
        Ok(found)
    }

    /// Each event that `npc` believes in, and the gist of those that they have forgotten but still hold for or against someone.
    fn believed_history(&self, npc: NpcId) -> Result<Vec<Entry>, Stale> {
        let (mind, mut entries) = (self.mind(npc)?, Vec::<Entry>::new());
        for event in
            std::collections::BTreeSet::from_iter(mind.accounts(self.now).map(|(id, _)| id.event))
        {
            let parts = self.belief(npc, event)?.into_iter().flat_map(|belief| belief.parts);
            entries.extend(parts.map(|part| Entry { event, part, about: None }));
        }
        for cause in mind.memory().causes() {
            if let Some(part) =
                cause.gist().filter(|_| entries.iter().all(|it| it.event != cause.event))
            {
                entries.push(Entry { event: cause.event, part, about: None });
            }
        }
        Ok(entries)
    }
}
