//! The truth about everyone: every entity's circle, and the index across them. A thinking mind never sees this.

pub(crate) mod audience;
mod dormancy;
mod index;
pub(crate) mod query;
mod redefine;
pub(crate) mod saving;

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;
use townsfolk_core::spelling;
use townsfolk_core::{Chunked, GameTime, GroupId, KeyIndex, NpcId, Paged, Subject};

use crate::common_knowledge::GroupRecord;
use crate::packed::TieKey;
use crate::society::index::Range;
use crate::{Circle, CommonKnowledge, Kinds, SocialParams, Tie, TieContext, TieError, TieKind};

/// Entities, and all their ties and beliefs. Any [`Subject`] can be one.
///
/// It keeps no clock, so each call is told the time, which must not run backwards.
#[derive(Clone, Debug)]
pub struct Society {
    pub(crate) common_knowledge: Arc<CommonKnowledge>,
    /// The characters, by the slot of their id.
    pub(crate) people: Chunked<Option<EntityRecord>>,
    /// The groups, by their id.
    groups: Chunked<Option<EntityRecord>>,
    others: BTreeMap<Subject, EntityRecord>,
    /// The characters' circles, and those of the `others`. A group's circle is common knowledge.
    circles: Circles,
    other_circles: BTreeMap<Subject, Option<Paged<Circle>>>,
    /// Each kind, with each entity that has or had a tie of it and is not indexed by range.
    pub(crate) holders: BTreeSet<TieKey>,
    /// Each kind, with each range in which an entity that is indexed by range has or had a tie of that kind.
    pub(crate) range_holders: Arc<BTreeSet<(TieKind, Range)>>,
    pub(crate) group_keys: KeyIndex,
    /// Pairs of a lent circle's owner and an entity that was removed meanwhile. The entity is purged from
    /// the circle when it comes back.
    pending_purges: Vec<(Subject, Subject)>,
}

/// Each character's circle, by the slot of their id. It is absent while it is lent.
pub type Circles = Chunked<Option<Paged<Circle>>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EntityRecord {
    pub(crate) who: Subject,
    /// Each tie to this entity that is indexed one by one, as its kind and its holder, in order.
    #[serde(skip)]
    pub(crate) inbound: ThinVec<TieKey>,
    /// The ranges in which an entity that is indexed by range may name this one, in order.
    pub(crate) ranges: SmallVec<[Range; 4]>,
    /// Whether this entity's own ties are indexed by its range, and not one by one.
    pub(crate) indexed_by_range: bool,
    pub(crate) dead: bool,
}

/// A circle that is out of its society, to be changed on any thread.
#[derive(Clone, Debug)]
pub struct LentCircle(Subject, Paged<Circle>);

impl LentCircle {
    pub(crate) fn of(circle: Circle) -> Self {
        Self(circle.owner, Paged::new(circle))
    }

    /// The circle. If a snapshot shares it, this is when it is copied.
    pub fn circle(&mut self) -> &mut Circle {
        self.1.get_mut().expect("it was read before it was lent")
    }
}

impl Society {
    /// A society with no one in it.
    pub fn new(kinds: Kinds) -> Self {
        let (people, groups, others, circles, other_circles) = Default::default();
        let (holders, range_holders, group_keys, pending_purges) = Default::default();
        Self {
            common_knowledge: Arc::new(CommonKnowledge { kinds, groups: Chunked::default() }),
            people,
            groups,
            others,
            circles,
            other_circles,
            holders,
            range_holders,
            group_keys,
            pending_purges,
        }
    }

    /// What every entity knows. If a clone of the `Arc` is still held, the next change to a group copies it.
    pub fn common_knowledge(&self) -> &Arc<CommonKnowledge> {
        &self.common_knowledge
    }

    /// The kinds of tie.
    pub fn kinds(&self) -> &Kinds {
        &self.common_knowledge.kinds
    }

    /// Adds an entity with no ties, unless it is here already. Groups come from
    /// [`add_group`](Self::add_group).
    pub fn add(&mut self, entity: impl Into<Subject>) -> Result<(), TieError> {
        match entity.into() {
            entity if self.contains(entity) => Ok(()),
            group @ Subject::Group(_) => Err(TieError::UnknownEntity(group)),
            entity => {
                self.add_record(entity).and_then(|()| self.put(LentCircle::of(Circle::new(entity))))
            }
        }
    }

    /// Adds a group with a unique `key`. Its members are those with a `member` tie to it.
    pub fn add_group(
        &mut self,
        key: impl Into<String>,
        name: impl Into<String>,
    ) -> Result<GroupId, TieError> {
        let (key, name) = (key.into(), name.into());
        if key.is_empty() || self.find_group(&key).is_some() {
            return Err(TieError::KeyTaken(key));
        }
        let group = GroupId(
            self.common_knowledge.groups.end().try_into().map_err(|_| TieError::Full("groups"))?,
        );
        self.group_keys.insert(&key, group.0);
        *Arc::make_mut(&mut self.common_knowledge).groups.slot(group.index()) =
            GroupRecord { key: key.into(), name: name.into(), circle: None };
        self.add_record(group.into())?;
        self.put(LentCircle::of(Circle::new(group.into()))).map(|()| group)
    }

    /// Takes an entity out, with every tie, belief and lie that names it, past or present.
    /// The cost follows how many those are.
    pub fn remove(&mut self, entity: impl Into<Subject>) -> Result<(), TieError> {
        let entity = entity.into();
        let holders = self.holders_of(entity)?;
        let mut lent = self.take(entity)?;
        let circle = lent.circle();
        let named = circle
            .ties
            .iter()
            .map(|stored| stored.key)
            .chain(circle.mentions().map(TieKey::unmention));
        self.reindex(&mut Circle { changed: named.collect(), ..Circle::new(entity) });
        match entity {
            Subject::Npc(npc) => *self.people.slot(npc.slot()) = None,
            Subject::Group(group) => {
                *self.groups.slot(group.index()) = None;
                if let Some(def) = self.common_knowledge.groups.get(group.index()) {
                    self.group_keys.remove(&def.key, group.0);
                }
            }
            _ => _ = (self.others.remove(&entity), self.other_circles.remove(&entity)),
        }
        for holder in holders.into_iter().filter(|holder| *holder != entity) {
            if self.change(GameTime::ZERO, holder, |circle, _| circle.purge(entity)).is_err() {
                self.pending_purges.push((holder, entity));
            }
        }
        Ok(())
    }

    /// Marks an entity as dead. Every tie stays, both ways, but it gets no more messages, and what
    /// it thought counts towards no reputation.
    pub fn bury(&mut self, entity: impl Into<Subject>) -> Result<(), TieError> {
        self.record_mut(entity.into()).map(|record| record.dead = true)
    }

    /// Drops all of `entity`'s own ties, beliefs and lies. Others' ties to it stay.
    pub fn clear(&mut self, entity: impl Into<Subject>) -> Result<(), TieError> {
        self.change(GameTime::ZERO, entity.into(), |circle, _| {
            let named = circle
                .ties
                .iter()
                .map(|stored| stored.key)
                .chain(circle.mentions().map(TieKey::unmention));
            *circle = Circle { changed: named.collect(), ..Circle::new(circle.owner) };
        })
    }

    /// Has `holder` drop their beliefs about someone who is `gone`, and their ties to them but those of the `lasting` kinds.
    /// If mourning is one of those, they now know of the death.
    pub fn let_go(
        &mut self,
        now: GameTime,
        holder: NpcId,
        gone: NpcId,
        lasting: &[TieKind],
    ) -> Result<(), TieError> {
        self.change(now, holder.into(), |circle, at| circle.let_go(at, gone.into(), lasting))
    }

    /// Whether `entity` has been added, and not removed. The dead are still here.
    pub fn contains(&self, entity: impl Into<Subject>) -> bool {
        self.record(entity.into()).is_ok()
    }

    /// The group with this key.
    pub fn find_group(&self, key: &str) -> Option<GroupId> {
        let candidates = self.group_keys.candidates(key).map(GroupId);
        spelling::find(
            key,
            candidates.filter_map(|group| Some((group, self.group_names(group)?.0))),
        )
    }

    /// A group's key and its name.
    pub fn group_names(&self, group: GroupId) -> Option<(&str, &str)> {
        let group =
            self.common_knowledge.groups.get(group.index()).filter(|_| self.contains(group))?;
        Some((&group.key, &group.name))
    }

    /// Makes `tie` true, in place of any of its kind or of a rival kind. A weight of 0 ends it.
    pub fn set(&mut self, now: GameTime, tie: Tie) -> Result<(), TieError> {
        self.check(tie)?;
        if let (TieKind::MEMBER, Some(inner), Some(outer)) =
            (tie.kind, tie.from.group(), tie.to.group())
            && tie.weight > 0.0
        {
            self.check_nesting(inner, outer)?;
        }
        self.change(now, tie.from, |circle, at| circle.set(at, tie.kind, tie.to, tie.weight))
    }

    /// Moves a tie by `step`'s weight, as [`Circle::nudge`] does.
    pub fn nudge(&mut self, now: GameTime, step: Tie) -> Result<(), TieError> {
        self.check(step)?;
        if step.kind == TieKind::MEMBER {
            return Err(TieError::Membership);
        }
        self.change(now, step.from, |circle, at| circle.nudge(at, step.kind, step.to, step.weight))
    }

    /// Has `believer` be sure of `tie`, true or not. A weight of 0 has them be sure that it is not so.
    pub fn believe(
        &mut self,
        now: GameTime,
        believer: impl Into<Subject>,
        tie: Tie,
    ) -> Result<(), TieError> {
        self.check(tie)?;
        self.change(now, believer.into(), |circle, at| circle.believe(at, tie))
    }

    /// Has `liar` tell `tie` from now on, in place of what they know of it.
    pub fn lie(
        &mut self,
        now: GameTime,
        liar: impl Into<Subject>,
        tie: Tie,
    ) -> Result<(), TieError> {
        self.check(tie)?;
        self.change(now, liar.into(), |circle, at| circle.lie(at, tie, GameTime::millis(u64::MAX)))
    }

    /// Has `liar` stop lying about the tie that `tie` names, whatever its weight. False if they were not.
    pub fn stop_lying(
        &mut self,
        now: GameTime,
        liar: impl Into<Subject>,
        tie: Tie,
    ) -> Result<bool, TieError> {
        self.check(tie)?;
        self.change(now, liar.into(), |circle, at| {
            circle.stop_lying(at, tie.from, tie.kind, tie.to)
        })
    }

    /// Has `entity` forget `other`: its ties to them, past ones too, and all that it believes of them.
    pub fn forget(
        &mut self,
        entity: impl Into<Subject>,
        other: impl Into<Subject>,
    ) -> Result<(), TieError> {
        let other = other.into();
        self.change(GameTime::ZERO, entity.into(), |circle, _| {
            circle.purge(other);
            circle.changed.push(TieKey::unmention(other));
        })
    }

    /// Changes how `entity` deals with others.
    pub fn set_params(
        &mut self,
        entity: impl Into<Subject>,
        params: SocialParams,
    ) -> Result<(), TieError> {
        params.check()?;
        self.change(GameTime::ZERO, entity.into(), |circle, _| circle.params = params)
    }

    /// Has `entity` [tidy](Circle::tidy) its circle.
    pub fn tidy(&mut self, now: GameTime, entity: impl Into<Subject>) -> Result<(), TieError> {
        self.change(now, entity.into(), Circle::tidy)
    }

    /// All that `entity` knows.
    pub fn circle(&self, entity: impl Into<Subject>) -> Result<&Circle, TieError> {
        let entity = entity.into();
        let circle = match entity {
            Subject::Group(group) => self.common_knowledge.circle(group),
            _ => self.paged_circle(entity).map(Paged::get).transpose()?,
        };
        circle.ok_or(TieError::UnknownEntity(entity))
    }

    /// Hands out a character's circle, to be changed on any thread. Until it is
    /// [taken back](Self::take_back), they have no ties here.
    pub fn lend(&mut self, npc: NpcId) -> Result<LentCircle, TieError> {
        self.set_indexed_by_range(npc, false)?;
        self.take(npc.into())
    }

    /// Takes back a circle, and indexes what has changed in it. Whatever in that names an entity
    /// that is not here is dropped.
    pub fn take_back(&mut self, mut lent: LentCircle) {
        let owner = lent.0;
        self.pending_purges
            .extract_if(.., |(holder, _)| *holder == owner)
            .for_each(|(_, gone)| lent.circle().purge(gone));
        if self.contains(owner) {
            if lent.1.get().is_ok_and(|circle| !circle.changed.is_empty()) {
                self.reindex(lent.circle());
            }
            let _ = self.put(lent);
        }
    }

    /// Whether both ends and the kind of `tie` are known, and its weight is in range.
    pub fn check(&self, tie: Tie) -> Result<(), TieError> {
        self.record(tie.from).and(self.record(tie.to))?;
        self.kinds().get(tie.kind)?;
        if tie.kind == TieKind::MEMBER && tie.to.group().is_none() {
            return Err(TieError::NotAGroup(tie.to));
        }
        TieError::check("weight", tie.weight, -1.0)
    }

    pub(crate) fn change<T>(
        &mut self,
        now: GameTime,
        entity: Subject,
        change: impl FnOnce(&mut Circle, TieContext<'_>) -> T,
    ) -> Result<T, TieError> {
        let mut lent = self.take(entity)?;
        let result = change(lent.circle(), self.common_knowledge.at(now));
        self.take_back(lent);
        Ok(result)
    }

    /// Gives `who` a record, as yet with no circle.
    fn add_record(&mut self, who: Subject) -> Result<(), TieError> {
        let (inbound, ranges) = Default::default();
        let indexed_by_range = who.group().is_some();
        let record = EntityRecord { who, inbound, ranges, indexed_by_range, dead: false };
        let slot = match who {
            Subject::Npc(npc) => self.people.slot(npc.slot()),
            Subject::Group(group) => self.groups.slot(group.index()),
            _ => {
                self.others.insert(who, record);
                return Ok(());
            }
        };
        if slot.is_some() {
            return Err(TieError::SlotTaken(who));
        }
        *slot = Some(record);
        Ok(())
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = &EntityRecord> {
        self.people.iter().chain(self.groups.iter()).flatten().chain(self.others.values())
    }

    /// The circle of an `entity` that is not a group, unless it is lent.
    fn paged_circle(&self, entity: Subject) -> Option<&Paged<Circle>> {
        self.record(entity).ok()?;
        match entity {
            Subject::Npc(npc) => self.circles.get(npc.slot())?.as_ref(),
            _ => self.other_circles.get(&entity)?.as_ref(),
        }
    }

    /// Where the circle of an `entity` is kept, which is here and is not a group.
    fn circle_slot(&mut self, entity: Subject) -> &mut Option<Paged<Circle>> {
        match entity {
            Subject::Npc(npc) => self.circles.slot(npc.slot()),
            _ => self.other_circles.entry(entity).or_default(),
        }
    }

    pub(crate) fn record(&self, entity: Subject) -> Result<&EntityRecord, TieError> {
        let record = match entity {
            Subject::Npc(npc) => self.people.get(npc.slot()).and_then(Option::as_ref),
            Subject::Group(group) => self.groups.get(group.index()).and_then(Option::as_ref),
            _ => self.others.get(&entity),
        };
        record.filter(|record| record.who == entity).ok_or(TieError::UnknownEntity(entity))
    }

    pub(crate) fn record_mut(&mut self, entity: Subject) -> Result<&mut EntityRecord, TieError> {
        let record = match entity {
            Subject::Npc(npc) => self.people.get_mut(npc.slot()).and_then(Option::as_mut),
            Subject::Group(group) => self.groups.get_mut(group.index()).and_then(Option::as_mut),
            _ => self.others.get_mut(&entity),
        };
        record.filter(|record| record.who == entity).ok_or(TieError::UnknownEntity(entity))
    }

    /// Puts a circle in the place of its owner, who is here.
    fn put(&mut self, mut lent: LentCircle) -> Result<(), TieError> {
        match lent.0 {
            Subject::Group(group) => {
                let circle = std::mem::replace(lent.circle(), Circle::new(group.into()));
                *self.group_circle_mut(group)? = Some(circle);
            }
            other => *self.circle_slot(other) = Some(lent.1),
        }
        Ok(())
    }

    pub(crate) fn take(&mut self, entity: Subject) -> Result<LentCircle, TieError> {
        // Read first, so that it stays where it is if that fails.
        self.circle(entity)?;
        let circle = match entity {
            Subject::Group(group) => self.group_circle_mut(group)?.take().map(Paged::new),
            _ => self.circle_slot(entity).take(),
        };
        circle.map(|circle| LentCircle(entity, circle)).ok_or(TieError::UnknownEntity(entity))
    }

    fn group_circle_mut(&mut self, group: GroupId) -> Result<&mut Option<Circle>, TieError> {
        let def = Arc::make_mut(&mut self.common_knowledge).groups.get_mut(group.index());
        def.map(|def| &mut def.circle).ok_or(TieError::UnknownEntity(group.into()))
    }

    /// Refuses to put `inner` within `outer` if `outer` is, however indirectly, within `inner`.
    fn check_nesting(&self, inner: GroupId, outer: GroupId) -> Result<(), TieError> {
        let mut reached_from = BTreeMap::from([(outer, None)]);
        let mut queue = VecDeque::from([outer]);
        while let Some(group) = queue.pop_front() {
            if group == inner {
                let way_back =
                    std::iter::successors(Some(inner), |group| *reached_from.get(group)?);
                let keys = way_back
                    .chain([inner])
                    .filter_map(|group| Some(self.group_names(group)?.0.to_owned()));
                return Err(TieError::Cycle(Vec::from_iter(keys).into_iter().rev().collect()));
            }
            for (wider, _) in self.circle(group)?.memberships() {
                reached_from.entry(wider).or_insert_with(|| {
                    queue.push_back(wider);
                    Some(group)
                });
            }
        }
        Ok(())
    }
}
