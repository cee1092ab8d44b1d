//! All that a character might do instead of what they are at, each with its weight. It only reads.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use townsfolk_affect::{Coping, EmotionId, Means, NeedId, Role, RoleId};
use townsfolk_core::{EventId, GameTime, PlaceId, Subject};
use townsfolk_planner::{Beliefs, Condition};

use crate::beliefs::Outlook;
use crate::feel::tie_roles;
use crate::mind::Pursuit;
use crate::{Goal, Instinct, Value, Words};

/// Why something might be done.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Motive {
    /// To meet a need: by its task, or by a step towards or away from what would.
    Need(NeedId, Option<Instinct>),
    /// Fright.
    Panic(Instinct),
    /// One of a role's actions, by its number, towards a target.
    Role(RoleId, Subject, u8),
    /// To undo the harm of an event.
    Remedy(EventId),
}

/// One thing that might be done.
pub(crate) struct Candidate {
    pub(crate) motive: Motive,
    /// The place that it is about, if that is not the one that its goal names.
    pub(crate) about: Option<PlaceId>,
    pub(crate) goal: Goal,
    pub(crate) weight: f32,
    pub(crate) terms: SmallVec<[(Label, f32); 6]>,
}

/// What one term of a weight is.
#[derive(Clone, Copy)]
pub(crate) enum Label {
    Plain(&'static str),
    /// What the consequences are worth to one goal or belief.
    Concern(RoleId, u8),
}

/// The choice before a character at one moment.
#[derive(Default)]
pub(crate) struct Field {
    /// What a candidate must weigh more than.
    pub(crate) bar: f32,
    /// Whether to list those that have no chance, for an explanation.
    pub(crate) in_full: bool,
    /// What fear leaves of the weight of everything but getting away.
    pub(crate) nerve: f32,
    pub(crate) candidates: Vec<Candidate>,
    /// When a need that is not pressing enough now will be.
    pub(crate) review_at: Option<GameTime>,
}

/// The weight of an order or a reaction. Only panic is sure to weigh more.
const ORDER: f32 = 1.5;

impl Outlook<'_> {
    /// The weight of what they are at.
    pub(crate) fn incumbent(&self, slot_weight: Option<f32>) -> f32 {
        let temper = &self.state.heart.temper;
        match (&self.state.will.urge, self.state.pursuit) {
            (Some(urge), _) => urge.weight,
            _ if self.state.aside => ORDER,
            (_, Pursuit::Routine) => slot_weight.unwrap_or(temper.duty) * self.nerve(),
            (_, Pursuit::Pastime { .. }) => temper.leisure * self.nerve(),
        }
    }

    pub(crate) fn field(&mut self, slot_weight: Option<f32>, in_full: bool) -> Field {
        let bar = self.incumbent(slot_weight) + self.state.heart.temper.commitment;
        let mut field = Field { bar, in_full, nerve: self.nerve(), ..Field::default() };
        self.weigh_panic(&mut field);
        self.state.heart.needs().for_each(|need| self.weigh_need(need, &mut field));
        self.weigh_remedies(&mut field);
        self.weigh_roles(&mut field);
        // What they are at may have come to weigh more than it did.
        let is_in_hand =
            |it: &&Candidate| self.state.will.urge.is_some_and(|urge| urge.motive == it.motive);
        let present = field
            .candidates
            .iter()
            .filter(is_in_hand)
            .map(|it| it.weight + self.state.heart.temper.commitment);
        Field { bar: present.fold(bar, f32::max), ..field }
    }

    fn nerve(&self) -> f32 {
        1.0 - self.state.heart.mood(&self.at.rules.nature, self.at.now, EmotionId::FEAR) / 2.0
    }

    /// A feeling that could be done something about weighs as much as it is felt.
    fn weigh_remedies(&mut self, field: &mut Field) {
        let (nature, now, me) = (&self.at.rules.nature, self.at.now, self.state.me.id);
        for feeling in self.state.heart.feelings(nature, now) {
            let (Coping::Problem(means), Some((event, incident))) = (feeling.coping, feeling.cause)
            else {
                continue;
            };
            let (intensity, doer) = (feeling.intensity(nature, now), incident.doer.unwrap_or(me));
            let parties = [doer, incident.victim.unwrap_or(doer)].map(Value::Person);
            let terms = smallvec![(Label::Plain("feeling"), intensity)];
            self.offer(
                field,
                Motive::Remedy(event),
                means,
                &parties,
                intensity * field.nerve,
                terms,
            );
        }
    }

    /// The roles that they hold, and those that they have by their ties to whoever is in view.
    fn weigh_roles(&mut self, field: &mut Field) {
        let (at, heart, tied) = (self.at, &self.state.heart, tie_roles(self.circle, self.at));
        let cx = at.context(self.state.me.id, &tied);
        let has_actions =
            |id: &RoleId| cx.nature.role(*id).is_some_and(|def| !def.actions.is_empty());
        let mut roles: SmallVec<[Role; 4]> =
            heart.roles(at.now).filter(|role| has_actions(&role.id)).collect();
        for (id, who) in at
            .rules
            .tie_roles
            .keys()
            .copied()
            .filter(has_actions)
            .flat_map(|id| at.view.creatures().map(move |who| (id, who)))
        {
            roles.retain(|role| (role.id, role.target) != (id, who.into()));
            roles.extend(heart.role(cx, id, who.into()));
        }
        for (role, def) in
            roles.into_iter().filter_map(|role| Some((role, cx.nature.role(role.id)?)))
        {
            let target = match role.target {
                Subject::Npc(who) if at.roster.contains(who) && !self.witness().mourns(who) => {
                    Value::Person(who)
                }
                Subject::Place(place) => Value::Place(place),
                _ => continue,
            };
            for (number, action) in (0..=u8::MAX).zip(&def.actions) {
                let goal = def.concerns.get(usize::from(action.goal));
                let suits = goal.map_or(0.0, |goal| heart.state_utility(cx, role, &goal.state));
                let utility = heart.weigh(cx, role, action);
                let plain = [
                    ("importance", role.importance),
                    ("goal suits", suits),
                    ("action suits", utility.state),
                    ("care", utility.care),
                ];
                let counted = utility.consequences.iter().map(|&(role, number, term)| {
                    (Label::Concern(role, number), heart.temper.rule.counted(utility.care, term))
                });
                let terms = plain
                    .into_iter()
                    .map(|(name, value)| (Label::Plain(name), value))
                    .chain(counted)
                    .filter(|_| field.in_full)
                    .collect();
                let weight = role.importance * suits * utility.total * field.nerve;
                self.offer(
                    field,
                    Motive::Role(role.id, role.target, number),
                    action.means,
                    &[target],
                    weight,
                    terms,
                );
            }
        }
    }

    /// Adds a candidate, if it has a chance and its conditions hold.
    pub(crate) fn offer(
        &mut self,
        field: &mut Field,
        motive: Motive,
        means: Means,
        variables: &[Value],
        weight: f32,
        terms: SmallVec<[(Label, f32); 6]>,
    ) {
        let Some(conduct) =
            self.at.rules.conduct(means).filter(|_| field.in_full || weight > field.bar)
        else {
            return;
        };
        let holds = |Condition { test, expected }: &Condition<Words>| {
            test.bind(variables).is_some_and(|args| self.holds(test.word, &args) == *expected)
        };
        if conduct.when.iter().all(holds)
            && let Some(args) = conduct.call.bind(variables)
        {
            field.candidates.push(Candidate {
                motive,
                about: None,
                goal: Goal { task: conduct.call.word, args: args.into_vec() },
                weight,
                terms,
            });
        }
    }
}
