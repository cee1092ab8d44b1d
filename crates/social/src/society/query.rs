//! Questions about everyone's ties. Each costs in proportion to its answer, unless it says otherwise.

use std::borrow::Cow;
use std::collections::BTreeSet;

use townsfolk_core::{GameTime, GroupId, PagingError, Subject};

use super::EntityRecord;
use crate::circle::stance::enclosing_groups;
use crate::packed::{TieKey, span};
use crate::{Circle, Claim, Society, Tie, TieError, TieKind};

/// Up to this many entries, the index is scanned and not searched. A scan fetches its cache lines together,
/// where a binary search waits for each in turn.
const SHORT: usize = 128;

/// Which ties to list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TieQuery {
    from: Option<Subject>,
    to: Option<Subject>,
    kind: Option<TieKind>,
    ever: bool,
}

/// What a group's living members think of someone, each going by what they themselves believe.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reputation {
    /// Their mean regard, from -1 to 1. Those to whom the subject is nothing count as 0.
    pub regard: f32,
    /// How many were asked. The subject is not.
    pub members: u32,
    /// How many of them think well of the subject at all.
    pub well: u32,
    /// How many think ill.
    pub ill: u32,
}

impl TieQuery {
    /// Every tie that is not over.
    pub fn all() -> Self {
        Self::default()
    }

    /// Only those that this entity holds.
    pub fn from(self, from: impl Into<Subject>) -> Self {
        Self { from: Some(from.into()), ..self }
    }

    /// Only those to this entity.
    pub fn to(self, to: impl Into<Subject>) -> Self {
        Self { to: Some(to.into()), ..self }
    }

    /// Only those of this kind.
    pub fn kind(self, kind: TieKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Those that are over too, each with the weight that it last had.
    pub fn ever(self) -> Self {
        Self { ever: true, ..self }
    }

    /// The entities that it names.
    #[doc(hidden)]
    pub fn entities(self) -> impl Iterator<Item = Subject> {
        self.from.into_iter().chain(self.to)
    }
}

impl Society {
    /// The true ties that fit `query`, as their holders have them: inherited ones are the group's.
    pub fn ties(&self, now: GameTime, query: TieQuery) -> Result<Vec<Tie>, TieError> {
        self.check_query(query)?;
        let (at, mut found) = (self.common_knowledge.at(now), Vec::new());
        let mut gather = |holder: Subject, kind: Option<TieKind>| {
            self.circle_unless_lent(holder).map(|circle| match circle {
                Some(circle) if query.ever => found.extend(circle.ties_ever(at, kind, query.to)),
                Some(circle) => found.extend(circle.ties(at, kind, query.to)),
                None => {}
            })
        };
        let gather_indexed =
            |key: &TieKey| key.subject().map_or(Ok(()), |holder| gather(holder, Some(key.kind())));
        match (query.from, query.to, query.kind) {
            (None, Some(to), kind) => {
                let indexed = self.inbound(to, kind, query.ever)?;
                indexed
                    .iter()
                    .filter(|key| query.ever || !key.is_ended())
                    .try_for_each(gather_indexed)?;
            }
            (None, None, Some(kind)) => {
                self.holders_of_kind(kind)?.iter().try_for_each(gather_indexed)?
            }
            (None, None, None) => self.records().try_for_each(|record| gather(record.who, None))?,
            (Some(from), _, kind) => gather(from, kind)?,
        }
        Ok(found)
    }

    /// Who has or ever had a tie of `kind` to `to`. This reads one run of the index, and only the
    /// circles of the dormant.
    pub fn ever_tied(
        &self,
        kind: TieKind,
        to: impl Into<Subject>,
    ) -> Result<Vec<Subject>, TieError> {
        self.kinds().get(kind)?;
        let indexed = self.inbound(to.into(), Some(kind), true)?;
        let mut holders = Vec::with_capacity(indexed.len());
        for key in indexed.iter() {
            // Most are characters, and are several times quicker to unpack when that is known.
            match key.npc() {
                Some(npc) => holders.push(npc.into()),
                None => holders.extend(key.subject()),
            }
        }
        Ok(holders)
    }

    /// The ties that `believer` believes in, among those that fit `query`. Unless it says whom they
    /// are from, this reads all of the believer's beliefs.
    pub fn beliefs(
        &self,
        now: GameTime,
        believer: impl Into<Subject>,
        query: TieQuery,
    ) -> Result<Vec<Claim>, TieError> {
        self.check_query(query)?;
        let (at, circle) = (self.common_knowledge.at(now), self.circle(believer)?);
        let fits = |claim: &Claim| query.to.is_none_or(|to| claim.tie.to == to);
        Ok(match query.ever {
            true => circle.beliefs_ever(at, query.from, query.kind).filter(fits).collect(),
            false => circle.beliefs(at, query.from, query.kind).filter(fits).collect(),
        })
    }

    /// Who believes in a tie of `kind` from `from` to `to`, and what each believes. The cost follows
    /// the number of those who have heard of the less known of the two.
    pub fn believers(
        &self,
        now: GameTime,
        from: impl Into<Subject>,
        kind: TieKind,
        to: impl Into<Subject>,
    ) -> Result<Vec<(Subject, Claim)>, TieError> {
        let (at, from, to) = (self.common_knowledge.at(now), from.into(), to.into());
        self.kinds().get(kind)?;
        let [one, other] = [from, to].map(|end| self.inbound(end, Some(TieKind::MENTION), false));
        let fewer = std::cmp::min_by_key(one?, other?, |indexed| indexed.len());
        let belief = |circle: &Circle| {
            let claim =
                circle.beliefs(at, Some(from), Some(kind)).find(|claim| claim.tie.to == to)?;
            Some((circle.owner, claim))
        };
        let holders = fewer.iter().filter_map(|key| key.subject());
        holders
            .filter_map(|holder| {
                self.circle_unless_lent(holder).map(|circle| belief(circle?)).transpose()
            })
            .collect()
    }

    /// How well `from` thinks of `to`, as [`Circle::regard`] has it.
    pub fn regard(
        &self,
        now: GameTime,
        from: impl Into<Subject>,
        to: impl Into<Subject>,
    ) -> Result<f32, TieError> {
        let to = self.record(to.into())?.who;
        Ok(self.circle(from)?.regard(self.common_knowledge.at(now), to))
    }

    /// Every group, oldest first.
    pub fn groups(&self) -> impl Iterator<Item = GroupId> {
        (0..)
            .map(GroupId)
            .take(self.common_knowledge.groups.end())
            .filter(|group| self.contains(*group))
    }

    /// The groups that `entity` is in, directly or not, in the order in which their ties win.
    pub fn groups_of(&self, entity: impl Into<Subject>) -> Result<Vec<GroupId>, TieError> {
        let at = self.common_knowledge.at(GameTime::ZERO);
        Ok(enclosing_groups(at, self.circle(entity)?.memberships()).into_vec())
    }

    /// The living members of `group` and of the groups within it, in order. Groups are not listed.
    pub fn members(&self, group: GroupId) -> Result<Vec<Subject>, TieError> {
        let (mut members, mut reached, mut waiting) = (Vec::new(), BTreeSet::new(), vec![group]);
        while let Some(group) = waiting.pop() {
            let ties =
                self.ties(GameTime::ZERO, TieQuery::all().kind(TieKind::MEMBER).to(group))?;
            for member in ties.into_iter().filter(|tie| tie.weight > 0.0).map(|tie| tie.from) {
                match member.group() {
                    Some(inner) => waiting.extend(reached.insert(inner).then_some(inner)),
                    None => members.extend(self.is_alive(member).then_some(member)),
                }
            }
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    /// What the members of a group think of `subject`. The cost follows the size of the group.
    pub fn reputation(
        &self,
        now: GameTime,
        subject: impl Into<Subject>,
        among: GroupId,
    ) -> Result<Reputation, TieError> {
        let (subject, mut reputation) = (self.record(subject.into())?.who, Reputation::default());
        for member in self.members(among)?.into_iter().filter(|member| *member != subject) {
            let regard = self.regard(now, member, subject)?;
            reputation.regard += regard;
            reputation.members += 1;
            reputation.well += u32::from(regard > 0.0);
            reputation.ill += u32::from(regard < 0.0);
        }
        reputation.regard /= reputation.members.max(1) as f32;
        Ok(reputation)
    }

    /// How many true ties are not over. This reads them all.
    pub fn count(&self, now: GameTime) -> Result<usize, PagingError> {
        let count =
            |circle: &Circle| circle.ties(self.common_knowledge.at(now), None, None).count();
        let count_of = |record: &EntityRecord| match record.who {
            Subject::Group(group) => Ok(self.common_knowledge.circle(group).map_or(0, count)),
            other => self.paged_circle(other).map_or(Ok(0), |paged| Ok(count(&*paged.peek()?))),
        };
        self.records().map(count_of).sum()
    }

    pub(crate) fn is_alive(&self, entity: Subject) -> bool {
        self.record(entity).is_ok_and(|record| !record.dead)
    }

    /// The index of ties to `to`. Of one kind, those that have ended are left out unless `ever`.
    fn inbound(
        &self,
        to: Subject,
        kind: Option<TieKind>,
        ever: bool,
    ) -> Result<Cow<'_, [TieKey]>, TieError> {
        let (first, last) = match kind {
            Some(kind) if ever => (TieKey::first(kind), TieKey::last(kind)),
            Some(kind) => (TieKey::first(kind), TieKey::first(kind).ended()),
            None => (TieKey::first(TieKind::MEMBER), TieKey::first(TieKind::MENTION)),
        };
        let run = |indexed: &[TieKey]| {
            if indexed.len() > SHORT {
                return span(indexed, |key| *key, first, last);
            }
            let (before, within) = indexed.iter().fold((0, 0), |(before, within), key| {
                (before + usize::from(*key < first), within + usize::from(*key <= last))
            });
            before..within
        };
        Ok(match self.index_entries(to)? {
            Cow::Borrowed(indexed) => indexed[run(indexed)].into(),
            Cow::Owned(indexed) => indexed[run(&indexed)].to_vec().into(),
        })
    }

    fn check_query(&self, query: TieQuery) -> Result<(), TieError> {
        query.entities().try_for_each(|entity| self.record(entity).map(drop))?;
        query.kind.map(|kind| self.kinds().get(kind)).transpose().map(drop)
    }
}
