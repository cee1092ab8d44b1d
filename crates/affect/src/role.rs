//! Roles: written once, and held by many, each towards a target of their own.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, Concepts, GameTime, PlaceSeen, Subject};

use crate::{Consequence, Context, Emotions, Heart, Means, Nature, RoleId, Terms, TraitId};

/// Creates a role.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoleDef {
    /// What content calls it.
    pub key: String,
    /// How much it matters, for those who are given it with no importance of their own.
    pub importance: f32,
    /// The kind of place that gives it to whoever is there.
    pub at: Option<Concept>,
    /// How long it is held when an appraisal gives it.
    pub lasts: GameTime,
    /// Its goals and beliefs.
    pub concerns: Vec<Concern>,
    /// Its ways of reaching its goals.
    pub actions: Vec<ActionDef>,
}

/// A goal or a belief.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Concern {
    /// What content calls it.
    pub key: String,
    /// Which of those it is.
    pub sort: Sort,
    /// The state in which it matters most.
    pub state: Terms,
    /// What it looks for in an event, if anything.
    pub watch: Option<Watch>,
    /// Who must have done it.
    pub by: Party,
    /// Whom it must have been done to.
    pub to: Party,
    /// An event is worth `weight * (amount - threshold)` to it.
    pub weight: f32,
    /// See `weight`.
    pub threshold: f32,
    /// What is felt about another's deed that is worth -1.
    pub upset: Emotions,
    /// What is felt about one's own, on reflection.
    pub remorse: Emotions,
    /// What is felt about a deed that is worth 1.
    pub pleased: Emotions,
    /// The role that they take towards whoever upsets them.
    pub casts: Option<RoleId>,
    /// How the harm can be undone.
    pub remedy: Option<Means>,
}

/// The sorts of [`Concern`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    /// Something to bring about. It minds only the events that its role's target has a part in.
    Goal,
    /// It bears on their choices. Unless it says whose, it minds the events of its role's target.
    Value,
    /// It bears on their choices, and is held against everyone.
    Norm,
    /// It colours how they take anyone's doings, and has no say in their own.
    WorldView,
}

/// What a [`Concern`] looks for in an event.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Watch {
    /// That it is of this kind, which is an amount of 1.
    Action(Concept),
    /// How much of this it has.
    Consequence(Consequence),
}

/// Who fits one end of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    /// Anyone, or no one.
    Anyone,
    /// The one who holds the role.
    Me,
    /// Anyone but them.
    Other,
    /// The role's target.
    Target,
}

/// One way of reaching a role's goal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActionDef {
    /// What content calls it.
    pub key: String,
    /// Its goal's position among the role's concerns.
    pub goal: u8,
    /// How it is done.
    pub means: Means,
    /// The state that it suits best.
    pub state: Terms,
    /// The kind of event that it would be, by them to the role's target.
    pub counts_as: Option<Concept>,
    /// The motivational traits that it restores.
    pub restores: Vec<(TraitId, f32)>,
    /// How long after doing it they will not do it again.
    pub again_after: GameTime,
}

/// A role, as one character holds it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Role {
    /// Which role.
    pub id: RoleId,
    /// Whom or what it is towards, which may be themselves.
    pub target: Subject,
    /// How much it matters to them, from 0 to 1.
    pub importance: f32,
    /// How they came by it.
    pub origin: Origin,
    pub(crate) until: GameTime,
}

/// How a character came by a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Origin {
    /// Content or the game gave it.
    Prescribed,
    /// It goes with where they are.
    Place,
    /// An appraisal gave it, for a time.
    Appraisal,
    /// It follows from a tie.
    Tie,
}

impl Role {
    /// A role that is held until it is taken away.
    pub fn new(id: RoleId, target: Subject, importance: f32, origin: Origin) -> Self {
        Self { id, target, importance, origin, until: GameTime::millis(u64::MAX) }
    }
}

impl Concern {
    /// Whether it minds only the events that its role's target has a part in.
    pub fn is_about_target(&self) -> bool {
        match (self.sort, self.by, self.to) {
            (_, Party::Target, _) | (_, _, Party::Target) => true,
            (sort, Party::Anyone, Party::Anyone) => matches!(sort, Sort::Goal | Sort::Value),
            _ => false,
        }
    }
}

impl Heart {
    /// How many roles from appraisals are held at once. One more, and the first to run out goes.
    const CAST: usize = 8;

    /// The roles that they hold, other than by a tie.
    pub fn roles(&self, now: GameTime) -> impl Iterator<Item = Role> {
        self.roles.iter().copied().filter(move |role| now < role.until)
    }

    /// The role `id` towards `target`, if they hold it or it follows from a tie.
    pub fn role(&self, cx: Context<'_>, id: RoleId, target: Subject) -> Option<Role> {
        let held = self.find_role(id, target).ok().map(|position| self.roles[position]);
        let tied = target
            .npc()
            .filter(|who| *who != cx.me)
            .map(|who| Role::new(id, target, (cx.tied)(id, who), Origin::Tie));
        let candidates = held
            .filter(|role| cx.now < role.until)
            .into_iter()
            .chain(tied.filter(|role| role.importance > 0.0));
        candidates.max_by(|a, b| a.importance.total_cmp(&b.importance))
    }

    /// Gives them `role`, in place of the same towards the same target.
    pub fn take_role(&mut self, role: Role) {
        match self.find_role(role.id, role.target) {
            Ok(position) => self.roles[position] = role,
            Err(position) => self.roles.insert(position, role),
        }
    }

    /// Takes a role away. False if they did not hold it.
    pub fn drop_role(&mut self, now: GameTime, id: RoleId, target: Subject) -> bool {
        self.find_role(id, target).is_ok_and(|position| now < self.roles.remove(position).until)
    }

    /// Swaps the roles of the last place for those of `here`.
    pub fn arrive(&mut self, nature: &Nature, concepts: &Concepts, here: PlaceSeen) {
        self.roles.retain(|role| role.origin != Origin::Place);
        for (id, def) in (0..=u16::MAX).map(RoleId).zip(&nature.roles) {
            if def.at.is_some_and(|kind| concepts.is_a(here.kind, kind))
                && self.find_role(id, here.id.into()).is_err()
            {
                self.take_role(Role::new(id, here.id.into(), def.importance, Origin::Place));
            }
        }
    }

    /// Gives them the role `id` towards `target` for its usual time, or renews it.
    pub(crate) fn cast(&mut self, cx: Context<'_>, id: RoleId, target: Subject) {
        let held = self.find_role(id, target).ok().map(|position| self.roles[position]);
        let Some(def) =
            cx.nature.role(id).filter(|_| held.is_none_or(|role| role.origin == Origin::Appraisal))
        else {
            return;
        };
        self.take_role(Role {
            until: cx.now + def.lasts,
            ..Role::new(id, target, def.importance, Origin::Appraisal)
        });
        let cast = self.roles.iter().filter(|role| role.origin == Origin::Appraisal);
        if let Some(&first) =
            cast.clone().min_by_key(|role| role.until).filter(|_| cast.count() > Self::CAST)
        {
            self.drop_role(cx.now, first.id, first.target);
        }
    }

    /// The one that matters most of the roles `id` that they hold.
    pub(crate) fn chief(&self, now: GameTime, id: RoleId) -> Option<Role> {
        let from = &self.roles[self.roles.partition_point(|role| role.id < id)..];
        let held = from.iter().take_while(|role| role.id == id).filter(|role| now < role.until);
        held.copied().max_by(|a, b| a.importance.total_cmp(&b.importance))
    }

    fn find_role(&self, id: RoleId, target: Subject) -> Result<usize, usize> {
        self.roles.binary_search_by_key(&(id, target), |role| (role.id, role.target))
    }
}
