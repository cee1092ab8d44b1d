//! Every entity's circle, and the ways of changing one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;
use townsfolk_core::spelling;
use townsfolk_core::{GameTime, GroupId, KeyIndex, NpcId, Paged, Subject};

use crate::customs::Group;
use crate::index::Ward;
use crate::packed::Key;
use crate::{Circle, Customs, Kinds, Moment, SocialParams, Tie, TieError, TieKind};

/// Entities, and all their ties and beliefs. Any [`Subject`] can be one.
///
/// It keeps no clock, so each call is told the time, which must not run backwards.
#[derive(Clone, Debug)]
pub struct Society {
    pub(crate) customs: Arc<Customs>,
    /// By the slot of their id.
    pub(crate) people: Vec<Option<Node>>,
    /// By their id.
    groups: Vec<Option<Node>>,
    others: BTreeMap<Subject, Node>,
    /// Each kind, with each entity that has or had a tie of it.
    pub(crate) holders: BTreeSet<Key>,
    /// The same for those who are folded.
    pub(crate) holding_wards: BTreeSet<(TieKind, Ward)>,
    pub(crate) group_keys: KeyIndex,
    /// Whose circle was out on loan when an entity that it names was removed, and which entity.
    unpurged: Vec<(Subject, Subject)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) who: Subject,
    /// Away while it is lent, and for a group, whose circle is among the customs.
    pub(crate) circle: Paged<Circle>,
    /// Each tie to this entity, as its kind and its holder, in order.
    pub(crate) inbound: ThinVec<Key>,
    /// Where those may be who name it and are folded, in order.
    pub(crate) wards: SmallVec<[Ward; 4]>,
    /// Whether the index has this entity's own ties only by their ward.
    pub(crate) folded: bool,
    pub(crate) dead: bool,
}

/// A circle that is out of its society, to be changed on any thread.
#[derive(Debug)]
pub struct Loan(Subject, Paged<Circle>);

impl Loan {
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
        Self::with(Customs { kinds, groups: Vec::new() })
    }

    pub(crate) fn with(customs: Customs) -> Self {
        let (people, groups, others, holders, holding_wards, group_keys, unpurged) =
            Default::default();
        Self {
            customs: Arc::new(customs),
            people,
            groups,
            others,
            holders,
            holding_wards,
            group_keys,
            unpurged,
        }
    }

    /// What a circle needs beside itself. A change to a group copies it, if a clone is still held.
    pub fn customs(&self) -> &Arc<Customs> {
        &self.customs
    }

    /// The kinds of tie.
    pub fn kinds(&self) -> &Kinds {
        &self.customs.kinds
    }

    /// Adds an entity with no ties, unless it is here already. Groups come from
    /// [`add_group`](Self::add_group).
    pub fn add(&mut self, entity: impl Into<Subject>) -> Result<(), TieError> {
        match entity.into() {
            entity if self.contains(entity) => Ok(()),
            group @ Subject::Group(_) => Err(TieError::UnknownEntity(group)),
            entity => {
                self.enter(entity, false).and_then(|()| self.put(Loan::of(Circle::new(entity))))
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
        let group =
            GroupId(self.customs.groups.len().try_into().map_err(|_| TieError::Full("groups"))?);
        Arc::make_mut(&mut self.customs).groups.push(Group {
            key: key.into(),
            name: name.into(),
            circle: None,
        });
        self.enter(group.into(), false)?;
        self.put(Loan::of(Circle::new(group.into()))).map(|()| group)
    }

    /// Takes an entity out, with every tie, belief and lie that names it, past or present.
    /// The cost follows how many those are.
    pub fn remove(&mut self, entity: impl Into<Subject>) -> Result<(), TieError> {
        let entity = entity.into();
        let holders = self.holders_of(entity)?;
        let mut loan = self.take(entity)?;
        let circle = loan.circle();
        let named =
            circle.ties.iter().map(|slot| slot.key).chain(circle.mentions().map(Key::unmention));
        self.reindex(&mut Circle { changed: named.collect(), ..Circle::new(entity) });
        match entity {
            Subject::Npc(npc) => self.people[npc.slot()] = None,
            Subject::Group(group) => {
                self.groups[group.index()] = None;
                self.group_keys.remove(&self.customs.groups[group.index()].key, group.0);
            }
            _ => _ = self.others.remove(&entity),
        }
        for holder in holders.into_iter().filter(|holder| *holder != entity) {
            if self.change(GameTime::ZERO, holder, |circle, _| circle.purge(entity)).is_err() {
                self.unpurged.push((holder, entity));
            }
        }
        Ok(())
    }

    /// Marks an entity as dead. Every tie stays, both ways, but it gets no more messages, and what
    /// it thought counts towards no reputation.
    pub fn bury(&mut self, entity: impl Into<Subject>) -> Result<(), TieError> {
        self.node_mut(entity.into()).map(|node| node.dead = true)
    }

    /// Whether `entity` has been added, and not removed. The dead are still here.
    pub fn contains(&self, entity: impl Into<Subject>) -> bool {
        self.node(entity.into()).is_ok()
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
        let group = self.customs.groups.get(group.index()).filter(|_| self.contains(group))?;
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
            circle.changed.push(Key::unmention(other));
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
            Subject::Group(group) => self.customs.circle(group),
            _ => Some(&self.node(entity)?.circle)
                .filter(|kept| !kept.is_placeholder())
                .map(Paged::get)
                .transpose()?,
        };
        circle.ok_or(TieError::UnknownEntity(entity))
    }

    /// Hands out a character's circle, to be changed on any thread. Until it is
    /// [taken back](Self::take_back), they have no ties here.
    pub fn lend(&mut self, npc: NpcId) -> Result<Loan, TieError> {
        self.set_folded(npc, false)?;
        self.take(npc.into())
    }

    /// Takes back a circle, and indexes what has changed in it. Whatever in that names an entity
    /// that is not here is dropped.
    pub fn take_back(&mut self, mut loan: Loan) {
        let owner = loan.0;
        self.unpurged
            .extract_if(.., |(holder, _)| *holder == owner)
            .for_each(|(_, gone)| loan.circle().purge(gone));
        if self.contains(owner) {
            if loan.1.get().is_ok_and(|circle| !circle.changed.is_empty()) {
                self.reindex(loan.circle());
            }
            let _ = self.put(loan);
        }
    }

    /// Whether both ends and the kind of `tie` are known, and its weight is in range.
    pub fn check(&self, tie: Tie) -> Result<(), TieError> {
        self.node(tie.from).and(self.node(tie.to))?;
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
        change: impl FnOnce(&mut Circle, Moment<'_>) -> T,
    ) -> Result<T, TieError> {
        let mut loan = self.take(entity)?;
        let result = change(loan.circle(), self.customs.at(now));
        self.take_back(loan);
        Ok(result)
    }

    /// Gives `who` a node, as yet with no circle.
    pub(crate) fn enter(&mut self, who: Subject, dead: bool) -> Result<(), TieError> {
        let (inbound, wards) = Default::default();
        let node = Node { who, circle: Paged::placeholder(), inbound, wards, folded: false, dead };
        let (nodes, position) = match who {
            Subject::Npc(npc) => (&mut self.people, npc.slot()),
            Subject::Group(group) => {
                let def =
                    self.customs.groups.get(group.index()).ok_or(TieError::UnknownEntity(who))?;
                self.group_keys.insert(&def.key, group.0);
                (&mut self.groups, group.index())
            }
            _ => {
                self.others.insert(who, node);
                return Ok(());
            }
        };
        nodes.resize(nodes.len().max(position + 1), None);
        if nodes[position].is_some() {
            return Err(TieError::SlotTaken(who));
        }
        nodes[position] = Some(node);
        Ok(())
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.people.iter().chain(&self.groups).flatten().chain(self.others.values())
    }

    pub(crate) fn node(&self, entity: Subject) -> Result<&Node, TieError> {
        let node = match entity {
            Subject::Npc(npc) => self.people.get(npc.slot()).and_then(Option::as_ref),
            Subject::Group(group) => self.groups.get(group.index()).and_then(Option::as_ref),
            _ => self.others.get(&entity),
        };
        node.filter(|node| node.who == entity).ok_or(TieError::UnknownEntity(entity))
    }

    pub(crate) fn node_mut(&mut self, entity: Subject) -> Result<&mut Node, TieError> {
        let node = match entity {
            Subject::Npc(npc) => self.people.get_mut(npc.slot()).and_then(Option::as_mut),
            Subject::Group(group) => self.groups.get_mut(group.index()).and_then(Option::as_mut),
            _ => self.others.get_mut(&entity),
        };
        node.filter(|node| node.who == entity).ok_or(TieError::UnknownEntity(entity))
    }

    fn put(&mut self, mut loan: Loan) -> Result<(), TieError> {
        match loan.0 {
            Subject::Group(group) => self.group_home(group).map(|home| {
                *home = Some(std::mem::replace(loan.circle(), Circle::new(group.into())))
            }),
            other => self.node_mut(other).map(|node| node.circle = loan.1),
        }
    }

    pub(crate) fn take(&mut self, entity: Subject) -> Result<Loan, TieError> {
        // Read first, so that it stays where it is if that fails.
        self.circle(entity)?;
        let circle = match entity {
            Subject::Group(group) => self.group_home(group)?.take().map(Paged::new),
            _ => Some(std::mem::replace(&mut self.node_mut(entity)?.circle, Paged::placeholder())),
        };
        circle.map(|circle| Loan(entity, circle)).ok_or(TieError::UnknownEntity(entity))
    }

    fn group_home(&mut self, group: GroupId) -> Result<&mut Option<Circle>, TieError> {
        let def = Arc::make_mut(&mut self.customs).groups.get_mut(group.index());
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
            for (wider, _) in self.circle(group)?.memberships(self.customs.at(GameTime::ZERO)) {
                reached_from.entry(wider).or_insert_with(|| {
                    queue.push_back(wider);
                    Some(group)
                });
            }
        }
        Ok(())
    }
}
