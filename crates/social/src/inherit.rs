//! How an entity stands towards another, its groups' ties included.

use std::cell::LazyCell;

use smallvec::SmallVec;
use townsfolk_core::{GroupId, Subject};

use crate::circle::Slot;
use crate::packed::Key;
use crate::{Circle, Moment, Tie, TieKind};

type Groups = SmallVec<[GroupId; 8]>;

/// So few ties are quicker to look through than to search.
const FEW: usize = 48;
/// How sure of someone's membership one must be to treat them as a member.
const CONVINCED: f32 = 0.5;
/// How much the company that someone is believed to keep counts, beside regard for themselves.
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
    pub fn stance(&self, at: Moment<'_>, other: Subject) -> SmallVec<[Tie; 4]> {
        let mut stance = SmallVec::<[Tie; 4]>::new();
        let mut admit = |tie: Tie| {
            if stance.iter().all(|known| !at.kinds().clash(known.kind, tie.kind)) {
                stance.push(tie);
            }
        };
        let theirs = LazyCell::new(|| self.believed_groups(at, other));
        let (groups, mut wider) = (ancestry(at, self.memberships(at)), SmallVec::<[Tie; 4]>::new());
        for holder in self.with(at, &groups) {
            holder.each_bearing_on(other, |slot, group| match group {
                None => holder.tie(slot, at).into_iter().for_each(&mut admit),
                Some(group) if theirs.contains(&group) => {
                    holder.tie(slot, at).into_iter().for_each(|tie| wider.push(tie))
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
    pub fn weight(&self, at: Moment<'_>, kind: TieKind, other: Subject) -> f32 {
        self.stance(at, other).iter().find(|tie| tie.kind == kind).map_or(0.0, |tie| tie.weight)
    }

    /// How well they think of `other`, from -1 to 1: the sum of each tie's weight times its warmth.
    pub fn regard(&self, at: Moment<'_>, other: Subject) -> f32 {
        regard(at, &self.stance(at, other))
    }

    /// Regard for `other`, with up to half as much again for whom they believe `other` is close to.
    pub fn favour(&self, at: Moment<'_>, other: Subject) -> f32 {
        let company = self.beliefs(at, Some(other), None).map(|claim| {
            let closeness = claim.certainty * claim.tie.weight * at.kinds().warmth(claim.tie.kind);
            closeness * if claim.tie.to == self.owner { 1.0 } else { self.regard(at, claim.tie.to) }
        });
        (self.regard(at, other) + COMPANY * company.sum::<f32>().clamp(-1.0, 1.0)).clamp(-1.0, 1.0)
    }

    /// What they would ask of `buyer` for a thing that usually costs `price`. It is never free.
    pub fn price(&self, at: Moment<'_>, buyer: Subject, price: u32) -> u32 {
        let share = 1.0 - self.params.discount * self.favour(at, buyer);
        ((f64::from(price) * f64::from(share)).round() as u32).max(price.min(1))
    }

    /// Everyone towards whom they have a [`stance`](Self::stance), in order.
    pub fn acquaintances(&self, at: Moment<'_>) -> Vec<Subject> {
        let groups = ancestry(at, self.memberships(at));
        let ties = self.with(at, &groups).flat_map(|holder| holder.ties(at, None, None));
        let members = self.beliefs(at, None, Some(TieKind::MEMBER)).map(|claim| claim.tie.from);
        let mut known = Vec::from_iter(ties.map(|tie| tie.to));
        known.extend(members.filter(|member| !self.stance(at, *member).is_empty()));
        known.retain(|other| *other != self.owner);
        known.sort_unstable();
        known.dedup();
        known
    }

    /// Moves their tie of `kind` to `other` by `step`, which is contact, and so resets its fading.
    ///
    /// It starts from what they inherit, and wears down a rival kind first. Steps shrink as the
    /// weight nears 1 or -1. Membership is not a matter of degree, and is left alone.
    pub fn nudge(&mut self, at: Moment<'_>, kind: TieKind, other: Subject, step: f32) {
        self.renudge(at, kind, other, 0.0, step);
    }

    /// Takes back a step that was `taken`, and takes `step` in its place.
    pub fn renudge(
        &mut self,
        at: Moment<'_>,
        kind: TieKind,
        other: Subject,
        taken: f32,
        step: f32,
    ) {
        if (step - taken).abs() > 0.0 {
            self.reconsider(at, kind, other, |weight| {
                Some(stepped(unstepped(weight, taken), step))
            });
        }
    }

    /// Makes a `change` to a tie's weight, in which a tie of a rival kind counts as less than none.
    pub(crate) fn reconsider(
        &mut self,
        at: Moment<'_>,
        kind: TieKind,
        other: Subject,
        change: impl FnOnce(f32) -> Option<f32>,
    ) {
        let held = self.bearing_on(at, kind, other);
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
    pub(crate) fn bearing_on(&self, at: Moment<'_>, kind: TieKind, other: Subject) -> Option<Tie> {
        self.stance(at, other).into_iter().find(|tie| at.kinds().clash(tie.kind, kind))
    }

    /// The groups that they are directly in, each with how strongly.
    #[inline]
    pub(crate) fn memberships(&self, at: Moment<'_>) -> impl Iterator<Item = (GroupId, f32)> {
        let slots = self.ties.iter().take_while(|slot| slot.key.kind() == TieKind::MEMBER);
        slots.filter_map(move |slot| {
            Some((slot.key.group()?, slot.weight_at(at).filter(|weight| *weight > 0.0)?))
        })
    }

    /// This circle, and then those of `groups`.
    fn with<'a>(&'a self, at: Moment<'a>, groups: &[GroupId]) -> impl Iterator<Item = &'a Self> {
        [self].into_iter().chain(groups.iter().filter_map(move |group| at.customs.circle(*group)))
    }

    /// Visits, in order, each tie to `other`, and with its group each tie to a group that is not of belonging to it.
    #[inline]
    fn each_bearing_on(&self, other: Subject, mut visit: impl FnMut(&Slot, Option<GroupId>)) {
        let mut look_at = |slot: &Slot| {
            if slot.key.is_to(other) {
                visit(slot, None);
            }
            if let Some(group) = slot.key.group().filter(|_| slot.key.kind() != TieKind::MEMBER) {
                visit(slot, Some(group));
            }
        };
        if self.ties.len() <= FEW {
            return self.ties.iter().for_each(look_at);
        }
        for (kind, run) in self.runs(None) {
            // Only concepts sort before groups.
            let (wide, narrow) = run.split_at(
                run.iter()
                    .take_while(|slot| slot.key <= Key::new(kind, GroupId(u32::MAX).into()))
                    .count(),
            );
            let direct = narrow.binary_search_by_key(&Key::new(kind, other), |slot| slot.key);
            wide.iter().chain(direct.ok().map(|position| &narrow[position])).for_each(&mut look_at);
        }
    }

    fn believed_groups(&self, at: Moment<'_>, other: Subject) -> Groups {
        let believed = self.held(Some(other), Some(TieKind::MEMBER)).filter_map(|held| {
            let claim = held
                .claim(at)
                .filter(|claim| claim.certainty >= CONVINCED && claim.tie.weight > 0.0)?;
            Some((held.key.group()?, claim.tie.weight))
        });
        let known = other.group().and_then(|group| at.customs.circle(group));
        ancestry(at, believed.chain(known.into_iter().flat_map(|group| group.memberships(at))))
    }
}

impl Tie {
    /// The weight as a tie of `kind` would have it: turned about, if this one is of a rival kind.
    pub(crate) fn weight_as(self, kind: TieKind) -> f32 {
        if self.kind == kind { self.weight } else { -self.weight }
    }
}

fn stepped(weight: f32, step: f32) -> f32 {
    weight + step.clamp(-1.0, 1.0) * (1.0 - weight * step.signum()).min(1.0)
}

/// The weight from which `step` leads to this one. A whole step forgets where it began, and 0 is assumed.
fn unstepped(weight: f32, step: f32) -> f32 {
    let before = weight - step.clamp(-1.0, 1.0);
    if before * step > 0.0 { before / (1.0 - step.abs()) } else { before }
}

pub(crate) fn regard(at: Moment<'_>, stance: &[Tie]) -> f32 {
    stance
        .iter()
        .fold(0.0, |sum, tie| sum + tie.weight * at.kinds().warmth(tie.kind))
        .clamp(-1.0, 1.0)
}

/// `memberships`, and the groups that those lie within: nearest first, then strongest, then oldest.
pub(crate) fn ancestry(
    at: Moment<'_>,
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
        for circle in groups[reached..].iter().filter_map(|group| at.customs.circle(*group)) {
            circle.memberships(at).for_each(|membership| level.push(membership));
        }
    }
    groups
}
