//! One run of a scenario, on one seed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use townsfolk::spelling::{self, fold, same};
use townsfolk::{
    Content, EventDef, EventId, GameTime, Glimpse, News, NpcId, OrderId, PlaceId, Stale, Subject,
    World, WorldDef,
};
use townsfolk_narrate::{Narrator, moment};

use super::expect::ExpectationResult;
use super::schema::{
    AboutStep, CountStep, HappenStep, Invention, LieStep, LifeStep, OneOrMany, PretendStep,
    RenameStep, ScenarioStep, Scene, WitnessStep,
};
use crate::{ask, diary, inspect};

pub(crate) struct ScenarioRun<'a> {
    pub(crate) world: World,
    pub(super) content: &'a Content,
    /// Each order that a step has given, by its `id`, with who was given it.
    pub(super) orders: BTreeMap<&'a str, (NpcId, OrderId)>,
    events: BTreeMap<&'a str, Told<'a>>,
    news: BTreeMap<NpcId, Vec<News>>,
}

/// An event that a step has named, with what really happened and when, unless it was invented.
pub(super) type Told<'a> = (EventId, Option<(&'a HappenStep, GameTime)>);

/// `id` as the first step to count it spelt it.
pub(crate) fn count_id(counts: &BTreeMap<String, usize>, id: &str) -> String {
    counts.keys().find(|own| same(own, id)).map_or(id, String::as_str).to_owned()
}

impl<'a> ScenarioRun<'a> {
    pub(crate) fn new(content: &'a Content, scene: &Scene, seed: u64) -> Result<Self> {
        let def = WorldDef::seeded(seed);
        let mut world = World::new(content, scene.npcs.map_or(def, |npcs| def.npcs(npcs)))?;
        Vec::from_iter(world.npcs().chain(world.animals()).map(|npc| npc.id))
            .into_iter()
            .try_for_each(|npc| world.watch(npc, true))?;
        Ok(Self {
            world,
            content,
            orders: BTreeMap::new(),
            events: BTreeMap::new(),
            news: BTreeMap::new(),
        })
    }

    /// Takes `step`. If it is an expectation that is not met, says what is so instead.
    pub(crate) fn step(
        &mut self,
        step: &'a ScenarioStep,
        counts: &mut BTreeMap<String, usize>,
    ) -> Result<ExpectationResult> {
        match step {
            ScenarioStep::Live(span) => self.live(span.parse()?)?,
            ScenarioStep::Happen(happening) => self.happen(happening)?,
            ScenarioStep::Invent(invention) => self.invent(invention)?,
            ScenarioStep::Witness(sighting) => self.witness(sighting)?,
            ScenarioStep::Lie(LieStep { who, about, blames }) => {
                let (liar, (event, ..), scapegoat) =
                    (self.person(who)?, self.event(about)?, self.named(blames)?);
                ensure!(
                    self.world.frame(liar, event, scapegoat)?,
                    "{who} knows nothing of `{about}` to lie about"
                );
            }
            ScenarioStep::Retract(about) => {
                let (event, ..) = self.event(&about.about)?;
                self.control(about, |world, npc, _| world.retract(npc, event))?;
            }
            ScenarioStep::Pin(about) => {
                self.control(about, |world, npc, topic| world.pin(npc, topic, true))?
            }
            ScenarioStep::MakeExact(about) => {
                self.control(about, |world, npc, topic| world.make_exact(npc, topic, true))?
            }
            ScenarioStep::ForbidTelling(about) => {
                self.control(about, |world, npc, topic| world.forbid_telling(npc, topic, true))?
            }
            ScenarioStep::Erase(about) => self.control(about, |world, npc, topic| {
                let knew = world.knows_of(npc, topic)?;
                world.erase(npc, topic).map(|()| knew)
            })?,
            ScenarioStep::Move(moving) => self.relocate(moving)?,
            ScenarioStep::Set(setting) => self.set(setting)?,
            ScenarioStep::Close(place) => self.set_closed(place, true)?,
            ScenarioStep::Open(place) => self.set_closed(place, false)?,
            ScenarioStep::Destroy(place) => self.destroy(place)?,
            ScenarioStep::Cut(ends) => self.cut(ends)?,
            ScenarioStep::Restore(what) => self.restore(what)?,
            ScenarioStep::Build(building) => self.build(building)?,
            ScenarioStep::Rename(RenameStep { place, to }) => {
                self.world.rename_place(self.place(place)?, to)?
            }
            ScenarioStep::Spawn(newcomer) => self.spawn(newcomer)?,
            ScenarioStep::SetHome(LifeStep { who, to }) => {
                self.place_each(who, to, World::set_home)?
            }
            ScenarioStep::SetWork(LifeStep { who, to }) => {
                self.place_each(who, to, World::set_work)?
            }
            ScenarioStep::SetArchetype(change) => self.set_archetype(change)?,
            ScenarioStep::Order(order) => self.order(order)?,
            ScenarioStep::Propose(proposal) => self.propose(proposal)?,
            ScenarioStep::Answer(answer) => self.answer(answer)?,
            ScenarioStep::SetCoins(purse) => self.set_coins(purse)?,
            ScenarioStep::Cancel(id) => self.cancel(id)?,
            ScenarioStep::Tie(tie) => self.world.set_tie(self.tie(tie)?)?,
            ScenarioStep::Pretend(PretendStep { who, claim }) => {
                let tie = self.tie(claim)?;
                self.people(who)?.into_iter().try_for_each(|npc| self.world.pretend(npc, tie))?
            }
            ScenarioStep::Stir(stirring) => self.stir(stirring)?,
            ScenarioStep::GiveRole(casting) => self.give_role(casting)?,
            ScenarioStep::Veto(veto) => self.veto(veto)?,
            ScenarioStep::Send(sending) => self.send(sending)?,
            ScenarioStep::Dies(who) => {
                self.living_or_dead(who)?.into_iter().try_for_each(|npc| self.world.kill(npc))?
            }
            ScenarioStep::Despawn(who) => {
                self.living_or_dead(who)?.into_iter().try_for_each(|npc| self.world.despawn(npc))?
            }
            ScenarioStep::Count(CountStep { id, who, did, times, in_last }) => {
                for npc in self.people(who)? {
                    let matching = self
                        .diary(npc, in_last.as_deref())?
                        .into_iter()
                        .filter(|entry| did.iter().any(|text| diary::line(entry).contains(text)));
                    *counts.entry(count_id(counts, id)).or_default() +=
                        matching.count() * times.map_or(1, |times| times.get().into());
                }
            }
            ScenarioStep::Expect(expectation) => return expectation.check(self),
            ScenarioStep::ExpectRising(ids) => {
                ensure!(ids.len() >= 2, "`expect_rising` takes at least two counts");
                ids.iter().try_for_each(|id| {
                    counts
                        .get(&count_id(counts, id))
                        .map(drop)
                        .with_context(|| format!("no earlier step counts `{id}`"))
                })?;
            }
        }
        Ok(ExpectationResult::Met)
    }

    fn live(&mut self, span: GameTime) -> Result<()> {
        self.world.live(span)?;
        for item in self.world.news() {
            self.news.entry(item.npc).or_default().push(item.clone());
        }
        Ok(())
    }

    fn happen(&mut self, happening: &'a HappenStep) -> Result<()> {
        let def = self.event_def(happening)?;
        let event = match &happening.witnesses {
            None => self.world.happen(def)?,
            Some(witnesses) => {
                let (witnesses, event) = (self.people(witnesses)?, self.world.record(def)?);
                self.world.witness(event, &witnesses).map(|()| event)?
            }
        };
        let id = happening.id.as_ref().unwrap_or(&happening.kind);
        self.name_event(id, (event, Some((happening, self.world.now()))))
    }

    fn invent(&mut self, invention: &'a Invention) -> Result<()> {
        let Invention { who, id, kind, at, by, to, object, thing, payload, count, parts } =
            invention.clone();
        let story = HappenStep {
            id,
            kind,
            at,
            by,
            to,
            object,
            thing,
            payload,
            count,
            parts,
            masked: false,
            witnesses: None,
        };
        let event = self.world.invent(self.person(&who)?, self.event_def(&story)?)?;
        self.name_event(invention.id.as_ref().unwrap_or(&invention.kind), (event, None))
    }

    fn name_event(&mut self, id: &'a str, event: Told<'a>) -> Result<()> {
        ensure!(
            self.find_event(id).is_none(),
            "there is already an event `{id}`; give this one another `id`"
        );
        self.events.insert(id, event);
        Ok(())
    }

    fn witness(
        &mut self,
        WitnessStep { who, about, parts, recognised }: &WitnessStep,
    ) -> Result<()> {
        let glimpse = parts.clone().map_or_else(Glimpse::whole, Glimpse::of_parts);
        let glimpse =
            recognised.iter().fold(glimpse, |glimpse, recognised| glimpse.recognised(*recognised));
        let (mut event, truth) = self.event(about)?;
        let (happening, time) =
            truth.with_context(|| format!("`{about}` was invented, so no one can witness it"))?;
        if let Err(Stale::Event(_)) = self.world.event(event) {
            // No one remembered it, so the world has let it go.
            event = self.world.record(self.event_def(happening)?.ago(self.world.now() - time))?;
            let named = self.events.iter_mut().filter(|(id, _)| same(id, about));
            named.for_each(|(_, known)| known.0 = event);
        }
        Ok(self
            .people(who)?
            .into_iter()
            .try_for_each(|npc| self.world.glimpse(event, npc, glimpse.clone()))?)
    }

    /// Makes `call` for each person named. The call returns whether it changed anything.
    fn control(
        &mut self,
        AboutStep { who, about }: &AboutStep,
        call: impl Fn(&mut World, NpcId, Subject) -> Result<bool, Stale>,
    ) -> Result<()> {
        let mut changed = false;
        for npc in self.people(who)? {
            let topic = self.topic(npc, about)?;
            changed |= call(&mut self.world, npc, topic)?;
        }
        ensure!(
            changed,
            "this step does nothing: {} has nothing on `{about}` that it could apply to",
            who.join(", ")
        );
        Ok(())
    }

    fn event_def(&self, happening: &HappenStep) -> Result<EventDef> {
        let mut def = EventDef::new(&happening.kind, self.place(&happening.at)?)
            .count(happening.count.unwrap_or(1));
        def = happening.by.iter().try_fold(def, |def, by| self.named(by).map(|by| def.by(by)))?;
        def = happening.to.iter().try_fold(def, |def, to| self.named(to).map(|to| def.to(to)))?;
        def = happening.object.iter().fold(def, EventDef::object);
        def = happening
            .thing
            .iter()
            .try_fold(def, |def, key| self.thing(key).map(|it| def.thing(it)))?;
        def = happening.payload.into_iter().fold(def, EventDef::payload);
        def = happening
            .parts
            .iter()
            .try_fold(def, |def, part| self.event_def(part).map(|part| def.part(part)))?;
        Ok(if happening.masked { def.masked() } else { def })
    }

    /// What `npc` has begun so far, or `in_last` span of time, as `townsfolk diary` would tell it.
    pub(crate) fn diary(
        &self,
        npc: NpcId,
        in_last: Option<&str>,
    ) -> Result<Vec<townsfolk_narrate::DiaryEntry>> {
        let mut entries =
            townsfolk_narrate::Diary::of(&Narrator::new(&self.world, npc)?, self.news_of(npc));
        if let Some(span) = in_last.map(str::parse::<GameTime>).transpose()? {
            ensure!(span > GameTime::ZERO, "`in_last` must be longer than no time at all");
            entries.retain(|entry| entry.time + span >= self.world.now());
        }
        Ok(entries)
    }

    /// The diary of each of `who`, living or dead, under their name and a day at a time.
    pub(crate) fn diaries(&self, who: &str) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for npc in self.living_or_dead(&OneOrMany::One(who.to_owned()))? {
            let name = self.world.entity_name(npc).unwrap_or("someone");
            for day in self.diary(npc, None)?.chunk_by(|a, b| a.time.as_days() == b.time.as_days())
            {
                lines.extend([String::new(), format!("{name}, from {}", moment(day[0].time))]);
                lines.extend(diary::lines(day));
            }
        }
        Ok(lines)
    }

    pub(super) fn news_of(&self, npc: NpcId) -> impl Iterator<Item = &News> {
        self.news.get(&npc).into_iter().flatten()
    }

    pub(crate) fn topic(&self, npc: NpcId, name: &str) -> Result<Subject> {
        self.find_event(name)
            .map_or_else(|| ask::topic(&self.world, npc, name), |(event, ..)| Ok(event.into()))
    }

    pub(crate) fn person(&self, name: &str) -> Result<NpcId> {
        inspect::find(&self.world, name)
    }

    /// Finds a person by name, living or dead.
    pub(crate) fn named(&self, name: &str) -> Result<NpcId> {
        self.world.find_entity(name).and_then(Subject::npc).map_or_else(|| self.person(name), Ok)
    }

    pub(crate) fn people(&self, names: &OneOrMany) -> Result<Vec<NpcId>> {
        let mut people =
            names.iter().map(|name| self.group(name)).collect::<Result<Vec<_>>>()?.concat();
        people.sort();
        people.dedup();
        Ok(people)
    }

    /// As [`people`](Self::people), but someone who is named may be dead.
    fn living_or_dead(&self, names: &OneOrMany) -> Result<BTreeSet<NpcId>> {
        let mut people = BTreeSet::new();
        for name in names.iter() {
            match self.named(name).ok().filter(|npc| self.world.is_dead(*npc)) {
                Some(dead) => people.extend([dead]),
                None => people.extend(self.group(name)?),
            }
        }
        Ok(people)
    }

    /// One person, `everyone`, or all in a `group:`, or with an `archetype:` or a home `settlement:`.
    pub(crate) fn group(&self, name: &str) -> Result<Vec<NpcId>> {
        let lives_in = |home: PlaceId, settlement: &str| {
            settlement.parse() == Ok(home.settlement().index() + 1)
                || self.world.place(home).is_ok_and(|home| same(home.settlement_key, settlement))
        };
        let everyone = self.world.npcs();
        let group: Vec<NpcId> = match name
            .split_once(':')
            .map(|(sort, key)| (fold(sort), key))
            .as_ref()
            .map(|(sort, key)| (&**sort, *key))
        {
            None if same(name, "everyone") => everyone.map(|npc| npc.id).collect(),
            None => vec![self.person(name)?],
            Some(("archetype", key)) => everyone
                .chain(self.world.animals())
                .filter(|npc| same(npc.archetype, key))
                .map(|npc| npc.id)
                .collect(),
            Some(("settlement", key)) => {
                everyone.filter(|npc| lives_in(npc.home, key)).map(|npc| npc.id).collect()
            }
            Some(("group", key)) => self.world.members(self.group_id(key)?)?,
            Some(_) => {
                bail!(
                    "a group is `everyone`, `group:KEY`, `archetype:KEY` or `settlement:KEY`, not `{name}`"
                )
            }
        };
        ensure!(!group.is_empty(), "there is no one in `{name}`");
        Ok(group)
    }

    fn find_event(&self, id: &str) -> Option<Told<'a>> {
        spelling::find(id, self.events.iter().map(|(own, event)| (*event, *own)))
    }

    pub(super) fn event(&self, id: &str) -> Result<Told<'a>> {
        self.find_event(id).with_context(|| format!("no earlier step has an event `{id}` happen"))
    }
}
