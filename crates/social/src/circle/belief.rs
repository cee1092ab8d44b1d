//! What an entity believes of others' ties.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeSet;
use townsfolk_core::{GameTime, GroupId, NpcId, Sorted, Subject};

use crate::packed::{Fraction, TieKey, WholeSeconds, insert, span};
use crate::{Circle, Claim, Tie, TieContext, TieKind};

/// One belief about another entity's tie.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StoredBelief {
    /// Whose tie it is, as [`Subject::to_bits`].
    pub(crate) from: u64,
    pub(crate) key: TieKey,
    touched: WholeSeconds,
    /// The last weight other than 0 that was believed.
    weight: Fraction,
    certainty: Fraction,
    teller: Option<NpcId>,
    origin: Option<NpcId>,
    /// Whether they believe that there is no such tie.
    denied: bool,
    /// Whether they were told it, even if its tellers have since been removed.
    hearsay: bool,
}

/// A belief that is less certain than this is forgotten.
const FORGOTTEN: f32 = 0.05;
/// When hearsay must be dropped, a belief of this age is worth half as much as a new one.
const STALE: GameTime = GameTime::days(10);

impl Circle {
    /// The ties that they believe in: `from` one entity and of one `kind`, if those are given.
    pub fn beliefs(
        &self,
        at: TieContext<'_>,
        from: Option<Subject>,
        kind: Option<TieKind>,
    ) -> impl Iterator<Item = Claim> {
        self.stored_beliefs(from, kind)
            .filter(|held| !held.denied)
            .filter_map(move |held| held.claim(at))
    }

    /// The ties that they believe in or once did, each with the weight that they last believed.
    pub(crate) fn beliefs_ever(
        &self,
        at: TieContext<'_>,
        from: Option<Subject>,
        kind: Option<TieKind>,
    ) -> impl Iterator<Item = Claim> {
        let once_believed =
            self.stored_beliefs(from, kind).filter(|held| held.weight != Fraction::ZERO);
        once_believed.filter_map(move |held| StoredBelief { denied: false, ..*held }.claim(at))
    }

    /// Their belief about the two ends of `tie`: a tie of a rival kind if they believe in one, or else a tie
    /// of its own kind, which may be a denial.
    pub(crate) fn belief_on(&self, at: TieContext<'_>, tie: Tie) -> Option<Claim> {
        let of_kind = |kind| {
            self.beliefs[self.find_belief(tie.from, TieKey::new(kind, tie.to)).ok()?].claim(at)
        };
        let mut rivals = at.kinds().rivals(tie.kind).iter().filter_map(|rival| of_kind(*rival));
        rivals.find(|claim| claim.tie.weight != 0.0).or_else(|| of_kind(tie.kind))
    }

    /// Has them hold `claim`, and deny whatever it excludes.
    pub(crate) fn hold(&mut self, at: TieContext<'_>, claim: Claim, hearsay: bool) {
        let Claim { tie, certainty, teller, origin } = claim;
        for rival in at.kinds().rivals(tie.kind).iter().filter(|_| tie.weight != 0.0) {
            if let Ok(position) = self.find_belief(tie.from, TieKey::new(*rival, tie.to)) {
                self.beliefs[position].denied = true;
            }
        }
        let mut held = StoredBelief {
            from: tie.from.to_bits(),
            key: TieKey::new(tie.kind, tie.to),
            touched: WholeSeconds::new(at.now),
            weight: Fraction::new(tie.weight),
            certainty: Fraction::new(certainty),
            teller,
            origin,
            denied: tie.weight == 0.0,
            hearsay,
        };
        // Only the first mention of someone, or the last, is a change to the index.
        let unnamed = SmallVec::<[_; 4]>::from_iter(held.names().filter(|it| !self.names(*it)));
        self.changed.extend(unnamed.into_iter().map(TieKey::mention));
        match self.find_belief(tie.from, held.key) {
            Ok(position) => {
                let old = self.beliefs[position];
                if held.denied && old.claim(at).is_some() {
                    held.weight = old.weight;
                }
                self.beliefs[position] = held;
                self.note_unnamed(old.tellers());
            }
            Err(position) => insert(&mut self.beliefs, position, held),
        }
    }

    /// Notes for the index each of `subjects` who is no longer named.
    fn note_unnamed(&mut self, subjects: impl Iterator<Item = Subject>) {
        for subject in subjects {
            if !self.names(subject) {
                self.changed.push(TieKey::unmention(subject));
            }
        }
    }

    /// Has them believe `tie` on no one's word.
    pub fn believe(&mut self, at: TieContext<'_>, tie: Tie) {
        self.hold(at, Claim::new(tie), false);
    }

    /// Everyone who is named in a belief or a lie, perhaps more than once.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = Subject> {
        let lied_about = self.lies.iter().flat_map(|lie| [lie.tie.from, lie.tie.to]);
        self.beliefs.iter().flat_map(StoredBelief::names).chain(lied_about)
    }

    /// Whether `subject` is among their [`mentions`](Self::mentions).
    pub(crate) fn names(&self, subject: Subject) -> bool {
        let (bits, npc) = (subject.to_bits(), subject.npc());
        let is_teller =
            |held: &StoredBelief| npc.is_some() && (held.teller == npc || held.origin == npc);
        self.beliefs.binary_search_by_key(&bits, |held| held.from).is_ok()
            || self.beliefs.iter().any(|held| held.key.is_to(subject) || is_teller(held))
            || self.lies.iter().any(|lie| lie.names(subject))
    }

    pub(crate) fn tidy_beliefs(&mut self, at: TieContext<'_>) {
        self.drop_beliefs(|held| held.claim(at).is_none());
        let told = self.beliefs.iter().filter(|held| held.hearsay);
        if told.clone().count() > self.params.hearsay.into() {
            let rank = |held: &StoredBelief| {
                let worth =
                    held.claim(at).map_or(0.0, |claim| claim.certainty * claim.tie.weight.abs());
                let worth = worth / (1.0 + (at.now - held.touched.get()).ratio(STALE));
                // The bits of floats that are not negative sort as the floats do.
                (worth.to_bits(), held.touched, held.from, held.key)
            };
            let mut ranks = Vec::from_iter(told.map(rank));
            let (_, &mut best_dropped, _) =
                ranks.select_nth_unstable_by(self.params.hearsay.into(), |a, b| b.cmp(a));
            self.drop_beliefs(|held| held.hearsay && rank(held) <= best_dropped);
        }
    }

    pub(crate) fn restart_belief_fading(&mut self, at: TieContext<'_>, kinds: &[TieKind]) {
        self.drop_beliefs(|held| held.claim(at).is_none());
        for held in self.beliefs.iter_mut().filter(|held| kinds.contains(&held.key.kind())) {
            if let Some(claim) = held.claim(at) {
                (held.certainty, held.touched) =
                    (Fraction::new(claim.certainty), WholeSeconds::new(at.now));
            }
        }
    }

    /// Drops the beliefs about `subject`. What it told is still believed, on no one's word.
    pub(crate) fn purge_beliefs(&mut self, subject: Subject) {
        self.drop_beliefs(|held| {
            held.from == subject.to_bits() || held.key.subject() == Some(subject)
        });
        for teller in self.beliefs.iter_mut().flat_map(|held| [&mut held.teller, &mut held.origin])
        {
            teller.take_if(|teller| subject == (*teller).into());
        }
    }

    #[inline]
    pub(crate) fn stored_beliefs(
        &self,
        from: Option<Subject>,
        kind: Option<TieKind>,
    ) -> impl Iterator<Item = &StoredBelief> {
        let (first, last) = (kind.unwrap_or(TieKind::MEMBER), kind.unwrap_or(TieKind::MENTION));
        let range = from.map(Subject::to_bits).map_or(0..self.beliefs.len(), |from| {
            span(&self.beliefs, |held| (held.from, held.key.kind()), (from, first), (from, last))
        });
        self.beliefs[range]
            .iter()
            .filter(move |held| kind.is_none_or(|kind| held.key.kind() == kind))
    }

    pub(crate) fn drop_beliefs(&mut self, unwanted: impl Fn(&StoredBelief) -> bool) {
        let dropped = self.beliefs.extract_if(.., |held| unwanted(held));
        let named = BTreeSet::from_iter(dropped.flat_map(|held| held.names()));
        self.note_unnamed(named.into_iter());
    }

    fn find_belief(&self, from: Subject, key: TieKey) -> Result<usize, usize> {
        self.beliefs.seek((from.to_bits(), key), |held| (held.from, held.key))
    }
}

impl StoredBelief {
    /// The belief as a claim, with its certainty faded, or `None` if it is forgotten.
    #[inline]
    pub(crate) fn claim(&self, at: TieContext<'_>) -> Option<Claim> {
        let kind = self.key.kind();
        let certainty =
            self.certainty.get() * self.touched.retention(at.now, at.kinds().half_life(kind));
        let weight = if self.denied { 0.0 } else { self.weight.get() };
        let tie = Tie::new(Subject::from_bits(self.from)?, kind, self.key.subject()?, weight);
        (certainty >= FORGOTTEN).then_some(Claim {
            tie,
            certainty,
            teller: self.teller,
            origin: self.origin,
        })
    }

    /// The group, if this is a belief that someone is in one and is held with at `least` this certainty. Such a belief never fades.
    #[inline]
    pub(crate) fn membership(&self, least: f32) -> Option<GroupId> {
        let is_held = !self.denied && self.weight.get() > 0.0 && self.certainty.get() >= least;
        self.key.group().filter(|_| is_held)
    }

    fn names(&self) -> impl Iterator<Item = Subject> + use<> {
        Subject::from_bits(self.from).into_iter().chain(self.key.subject()).chain(self.tellers())
    }

    fn tellers(&self) -> impl Iterator<Item = Subject> + use<> {
        self.teller.into_iter().chain(self.origin).map(Subject::from)
    }
}
