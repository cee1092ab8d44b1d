//! How an entity stands towards another, its groups' ties included.

use std::cell::LazyCell;

use smallvec::SmallVec;
use townsfolk_core::{GroupId, NpcId, Subject};

use crate::circle::StoredTie;
use crate::packed::TieKey;
use crate::{Circle, Tie, TieContext, TieKind};

type Groups = SmallVec<[GroupId; 8]>;

/// Past this many ties of one kind, a binary search is quicker than looking at each.
const FEW: usize = 6;
/// A group with more ties than this keeps a list that no member has by heart.
const LONG_LIST: usize = 128;
/// How many of the ties on such a list a member has in mind on one day.
const IN_MIND: usize = 32;
/// How sure of someone's membership one must be to treat them as a member.
const CONVINCED: f32 = 0.5;
/// How much someone's believed friends count in favour, relative to regard for that person.
const COMPANY: f32 = 0.5;

impl Circle {
    /// The ties that decide how they stand towards `other`, at most one of each kind.
    ///
    /// A tie counts if it is theirs or a group's that they are in, and is to `other` or to a group
    /// that they *believe* `other` is in. Of two that are of one kind or of rival kinds:
    ///
    /// 1. their own wins, then the nearer group's, then that of the group that they belong to more
    ///    strongly, then the older group's;
    /// 2. from one holder, a tie to `other` wins over one to a group, and then the greater weight.
    pub fn stance(&self, at: TieContext<'_>, other: Subject) -> SmallVec<[Tie; 4]> {
        let mut stance = SmallVec::<[Tie; 4]>::new();
        let mut admit = |tie: Tie| {
            if stance.iter().all(|known| !at.kinds().clash(known.kind, tie.kind)) {
                stance.push(tie);
            }
        };
        let theirs = LazyCell::new(|| self.believed_memberships(at, other));
        let groups = enclosing_groups(at, self.memberships());
        let mut wider = SmallVec::<[Tie; 4]>::new();
        for holder in self.with(at, &groups) {
            holder.visit_relevant_ties(other, |stored, group| match group {
                None => holder.tie(stored, at).into_iter().for_each(&mut admit),
                Some(group) if theirs.iter().any(|own| lies_within(at, *own, group)) => {
                    holder.tie(stored, at).into_iter().for_each(|tie| wider.push(tie))
                }
                Some(_) => {}
            });
            if !wider.is_empty() {
                wider.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
                wider.drain(..).for_each(&mut admit);
            }
        }
        stance
    }

    /// The weight of their tie of `kind` to `other`, their own or inherited, or else 0.
    pub fn weight(&self, at: TieContext<'_>, kind: TieKind, other: Subject) -> f32 {
        self.tie_in_stance(at, kind, other)
            .filter(|tie| tie.kind == kind)
            .map_or(0.0, |tie| tie.weight)
    }

    /// How well they think of `other`, from -1 to 1: the sum of each tie's weight times its warmth.
    pub fn regard(&self, at: TieContext<'_>, other: Subject) -> f32 {
        regard(at, &self.stance(at, other))
    }

    /// Their regard for `other`, moved by up to 0.5 by their regard for those whom they believe `other` is
    /// close to. A friend's friend is favoured.
    pub fn favour(&self, at: TieContext<'_>, other: Subject) -> f32 {
        let company = self.beliefs(at, Some(other), None).map(|claim| {
            let closeness = claim.certainty * claim.tie.weight * at.kinds().warmth(claim.tie.kind);
            closeness * if claim.tie.to == self.owner { 1.0 } else { self.regard(at, claim.tie.to) }
        });
        (self.regard(at, other) + COMPANY * company.sum::<f32>().clamp(-1.0, 1.0)).clamp(-1.0, 1.0)
    }

    /// What they would ask of `buyer` for a thing that usually costs `price`. It is never free.
    pub fn price(&self, at: TieContext<'_>, buyer: Subject, price: u32) -> u32 {
        let share = 1.0 - self.params.discount * self.favour(at, buyer);
        ((f64::from(price) * f64::from(share)).round() as u32).max(price.min(1))
    }

    /// Whether they take `who` to be in `group`, or in a group within it. Of themselves they know.
    pub fn takes_for_member(&self, at: TieContext<'_>, who: Subject, group: GroupId) -> bool {
        if who == self.owner {
            enclosing_groups(at, self.memberships()).contains(&group)
        } else {
            self.believed_memberships(at, who).iter().any(|own| lies_within(at, *own, group))
        }
    }

    /// Everyone towards whom they have a [`stance`](Self::stance), in order.
    pub fn acquaintances(&self, at: TieContext<'_>) -> Vec<Subject> {
        let groups = enclosing_groups(at, self.memberships());
        let ties = self.with(at, &groups).flat_map(|holder| holder.ties(at, None, None));
        self.with_known_members(at, ties.map(|tie| tie.to).collect())
    }

    /// The [`acquaintances`](Self::acquaintances) who come to mind, in a time that does not grow with their groups' ties.
    ///
    /// From a group with over 128 ties, such as a watch with a wanted list, they take whoever is `in_view` and a run
    /// of 32 others. The run moves on each day, and is not the same for every member.
    pub fn acquaintances_in_mind(&self, at: TieContext<'_>, in_view: &[NpcId]) -> Vec<Subject> {
        let groups = enclosing_groups(at, self.memberships());
        let mut known = Vec::from_iter(self.ties(at, None, None).map(|tie| tie.to));
        for group in self.with(at, &groups).skip(1) {
            let mut list = &group.ties[..];
            if list.len() > LONG_LIST {
                let turn = self.owner.to_bits() + at.now.as_days();
                let run = (turn % list.len().div_ceil(IN_MIND) as u64) as usize;
                list = list.chunks(IN_MIND).nth(run).unwrap_or_default();
                let met = in_view.iter().map(|who| Subject::from(*who));
                known.extend(met.filter(|who| group.ties(at, None, Some(*who)).next().is_some()));
            }
            known.extend(list.iter().filter_map(|stored| Some(group.tie(stored, at)?.to)));
        }
        self.with_known_members(at, known)
    }

    /// Those who are `known`, and those who are believed to be in a group that they have a tie to, in order.
    fn with_known_members(&self, at: TieContext<'_>, mut known: Vec<Subject>) -> Vec<Subject> {
        let members = self.beliefs(at, None, Some(TieKind::MEMBER)).map(|claim| claim.tie.from);

        known.sort_unstable_by_key(|other| other.to_bits());
        known.dedup();
        let mut strangers = Vec::from_iter(members);
        strangers.dedup();
        strangers.retain(|member| {
            known.binary_search(member).is_err() && !self.stance(at, *member).is_empty()
        });
        known.append(&mut strangers);
        known.retain(|other| *other != self.owner);
        known.sort_by_key(|other| other.to_bits());
        known
    }

    /// Moves their tie of `kind` to `other` by `step`, which is contact, and so resets its fading.
    ///
    /// It starts from what they inherit, and wears down a rival kind first. Steps shrink as the
    /// weight nears 1 or -1. Membership is not a matter of degree, and is left alone.
    pub fn nudge(&mut self, at: TieContext<'_>, kind: TieKind, other: Subject, step: f32) {
        self.renudge(at, kind, other, 0.0, step);
    }

    /// Undoes the earlier step `taken`, and takes `step` in its place.
    pub fn renudge(
        &mut self,
        at: TieContext<'_>,
        kind: TieKind,
        other: Subject,
        taken: f32,
        step: f32,
    ) {
        if (step - taken).abs() > 0.0 {
            self.change_weight(at, kind, other, |weight| {
                Some(stepped(unstepped(weight, taken), step))
            });
        }
    }

    /// Applies `change` to the weight of their tie of `kind` to `other`. A tie of a rival kind counts as
    /// negative: an enemy at 0.3 is a friend at -0.3.
    pub(crate) fn change_weight(
        &mut self,
        at: TieContext<'_>,
        kind: TieKind,
        other: Subject,
        change: impl FnOnce(f32) -> Option<f32>,
    ) {
        let held = self.tie_in_stance(at, kind, other);
        let changed = change(held.map_or(0.0, |tie| tie.weight_as(kind)));
        match (changed.filter(|_| kind != TieKind::MEMBER && other != self.owner), held) {
            (Some(weight), Some(rival)) if rival.kind != kind && weight < 0.0 => {
                self.drift(at, rival.kind, other, -weight)
            }
            (Some(weight), _) => self.drift(at, kind, other, weight),
            (None, _) => {}
        }
    }

    /// The tie in their stance that is of `kind`, or of a rival.
    pub(crate) fn tie_in_stance(
        &self,
        at: TieContext<'_>,
        kind: TieKind,
        other: Subject,
    ) -> Option<Tie> {
        // A tie of their own to this very entity wins over any other, so no group need be asked.
        let own =
            self.find(TieKey::new(kind, other)).ok().filter(|_| at.kinds().rivals(kind).is_empty());
        own.and_then(|position| self.tie(&self.ties[position], at)).or_else(|| {
            self.stance(at, other).into_iter().find(|tie| at.kinds().clash(tie.kind, kind))
        })
    }

    /// The groups that they are directly in, each with how strongly. Membership never fades.
    #[inline]
    pub(crate) fn memberships(&self) -> impl Iterator<Item = (GroupId, f32)> {
        let stored_ties =
            self.ties.iter().take_while(|stored| stored.key.kind() == TieKind::MEMBER);
        stored_ties.filter_map(move |stored| {
            let weight = stored.weight.get();
            (!stored.ended && weight > 0.0).then_some((stored.key.group()?, weight))
        })
    }

    /// This circle, and then those of `groups`.
    fn with<'a>(
        &'a self,
        at: TieContext<'a>,
        groups: &[GroupId],
    ) -> impl Iterator<Item = &'a Self> {
        [self]
            .into_iter()
            .chain(groups.iter().filter_map(move |group| at.common_knowledge.circle(*group)))
    }

    /// Visits, in order, the ties that could count towards `other`: each tie to `other`, and each tie to a
    /// group other than a membership. `visit` is given the group for the second sort.
    #[inline]
    fn visit_relevant_ties(
        &self,
        other: Subject,
        mut visit: impl FnMut(&StoredTie, Option<GroupId>),
    ) {
        let mut rest = &self.ties[..];
        while let [first, others @ ..] = rest {
            let kind = first.key.kind();
            // Only concepts sort before groups.
            let is_past_groups = first.key > TieKey::new(kind, GroupId(u32::MAX).into());
            if is_past_groups && rest.get(FEW).is_some_and(|it| it.key.kind() == kind) {
                let run;
                (run, rest) =
                    rest.split_at(rest.partition_point(|it| it.key <= TieKey::last(kind)));
                if let Ok(position) =
                    run.binary_search_by_key(&TieKey::new(kind, other), |it| it.key)
                {
                    visit(&run[position], None);
                }
                continue;
            }
            if first.key.is_to(other) {
                visit(first, None);
            }
            if let Some(group) = first.key.group().filter(|_| kind != TieKind::MEMBER) {
                visit(first, Some(group));
            }
            rest = others;
        }
    }

    /// The groups that they are convinced that `other` is directly in.
    fn believed_memberships(&self, at: TieContext<'_>, other: Subject) -> Groups {
        let mut groups = Groups::new();
        for held in self.stored_beliefs(Some(other), Some(TieKind::MEMBER)) {
            held.membership(CONVINCED).into_iter().for_each(|group| groups.push(group));
        }
        if let Some(circle) = other.group().and_then(|group| at.common_knowledge.circle(group)) {
            groups.extend(circle.memberships().map(|(group, _)| group));
        }
        groups
    }
}

/// Whether `inner` is the group `outer`, or lies within it however indirectly.
fn lies_within(at: TieContext<'_>, inner: GroupId, outer: GroupId) -> bool {
    let is_nested = |circle: &Circle| circle.memberships().next().is_some();
    inner == outer
        || at.common_knowledge.circle(inner).is_some_and(is_nested)
            && enclosing_groups(at, [(inner, 1.0)].into_iter()).contains(&outer)
}

impl Tie {
    /// This tie's weight as a tie of `kind`. The sign is flipped if this tie is of a rival kind.
    pub(crate) fn weight_as(self, kind: TieKind) -> f32 {
        if self.kind == kind { self.weight } else { -self.weight }
    }
}

fn stepped(weight: f32, step: f32) -> f32 {
    weight + step.clamp(-1.0, 1.0) * (1.0 - weight * step.signum()).min(1.0)
}

/// The weight that `step` would have moved to `weight`. A step of 1 or -1 reaches the same weight from
/// anywhere, so 0 is assumed.
fn unstepped(weight: f32, step: f32) -> f32 {
    let before = weight - step.clamp(-1.0, 1.0);
    if before * step > 0.0 { before / (1.0 - step.abs()) } else { before }
}

pub(crate) fn regard(at: TieContext<'_>, stance: &[Tie]) -> f32 {
    stance
        .iter()
        .fold(0.0, |sum, tie| sum + tie.weight * at.kinds().warmth(tie.kind))
        .clamp(-1.0, 1.0)
}

/// `memberships`, and the groups that those lie within: nearest first, then strongest, then oldest.
pub(crate) fn enclosing_groups(
    at: TieContext<'_>,
    memberships: impl Iterator<Item = (GroupId, f32)>,
) -> Groups {
    let (mut groups, mut level) = (Groups::new(), SmallVec::<[(GroupId, f32); 8]>::new());
    memberships.for_each(|membership| level.push(membership));
    while !level.is_empty() {
        level.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let reached = groups.len();
        for &(group, _) in &level {
            if !groups.contains(&group) {
                groups.push(group);
            }
        }
        level.clear();
        for circle in
            groups[reached..].iter().filter_map(|group| at.common_knowledge.circle(*group))
        {
            circle.memberships().for_each(|membership| level.push(membership));
        }
    }
    groups
}
