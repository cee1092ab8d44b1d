//! `[role.*]`.

use townsfolk_affect::{
    Aspect, ConcernDef, ConcernKind, ConsequenceId, EventPattern, GivingWay, IdealLevels, Party,
    RoleActionDef, RoleDef, RoleId, Towards,
};
use townsfolk_core::spelling::{fold, same};
use townsfolk_core::{Concept, GameTime};
use townsfolk_mind::ValueType;

use crate::compile::affect::{
    AffectBuilder, MOST, amounts, character_trait, emotion, emotion_keys,
};
use crate::compile::checker::{Checker, Section, in_order};
use crate::compile::role_targets::{self, towards};
use crate::schema;
use crate::schema::{Number, Text, TomlMap};
use crate::suggest::unknown;

/// The role that is being read, among them all.
#[derive(Clone, Copy)]
struct CurrentRole<'a> {
    id: RoleId,
    def: &'a schema::RoleToml,
    all: &'a Section<'a, schema::RoleToml>,
}

/// The most goals and beliefs that a role can have, and the most actions.
const PARTS: usize = 64;

impl CurrentRole<'_> {
    /// The variable that its goals and actions can use.
    fn target(self) -> (&'static str, ValueType) {
        let kind = match towards(self.def) {
            _ if self.def.at.is_some() => ValueType::Place,
            Towards::Person => ValueType::Person,
            Towards::Group => ValueType::Group,
            Towards::Thing => ValueType::Thing,
        };
        ("$target", kind)
    }
}

impl AffectBuilder<'_> {
    pub(crate) fn roles(&mut self, check: &mut Checker<'_>) {
        let all = &check.section("role", MOST, |file| &file.role);
        for (id, entry) in (0..).map(RoleId).zip(&all.entries) {
            let def = entry.def;
            let role = CurrentRole { id, def, all };
            in_order(&def.emotion)
                .into_iter()
                .for_each(|(key, emotion)| self.define_emotion(check, key, emotion, Some(id)));
            let tables = [
                (ConcernKind::Goal, &def.goal),
                (ConcernKind::Value, &def.value),
                (ConcernKind::Norm, &def.norm),
                (ConcernKind::WorldView, &def.world_view),
            ];
            let written = tables
                .into_iter()
                .flat_map(|(sort, table)| in_order(table).into_iter().map(move |it| (sort, it)));
            let concerns = Vec::from_iter(
                written.map(|(sort, (key, concern))| self.concern(check, role, sort, key, concern)),
            );
            let actions = Vec::from_iter(
                in_order(&def.action)
                    .into_iter()
                    .filter_map(|(key, action)| self.action(check, role, key, action)),
            );
            self.add_goal_conditions(check, role, &actions);
            if concerns.len().max(actions.len()) > PARTS {
                check.report(
                    entry.key,
                    format!(
                        "a role can have at most {PARTS} goals and beliefs, and {PARTS} actions"
                    ),
                );
            }
            if def.at.is_some() && !def.tied.is_empty() {
                check.report(entry.key, "a role can go with a place or with a tie, not both");
            }
            role_targets::check_towards(check, def);
            let catalog_keys = self.calls.catalog_keys;
            let kind = |check: &mut Checker<'_>, name: &Text| match name.get_ref() {
                key if same(key, "regard") => Some(None),
                key => check.accept(name, catalog_keys.tie_kind(key)).map(Some),
            };
            let tied = amounts(check, &def.tied, -1.0, kind);
            self.tie_roles.extend((!tied.is_empty()).then_some((id, tied)));
            self.nature.roles.push(RoleDef {
                key: entry.key(),
                importance: check.fraction(&def.importance, "`importance`", 0.0).unwrap_or(1.0),
                at: def.at.as_ref().and_then(|kind| self.tangible(check, kind)),
                towards: towards(def),
                lasts: def
                    .lasts
                    .as_ref()
                    .and_then(|time| check.time(time))
                    .unwrap_or(GameTime::days(1)),
                concerns,
                actions,
            });
        }
    }

    fn concern(
        &mut self,
        check: &mut Checker<'_>,
        role: CurrentRole<'_>,
        sort: ConcernKind,
        key: &Text,
        def: &schema::ConcernToml,
    ) -> ConcernDef {
        let (watched, sign) = match (&def.against, &def.favours) {
            (Some(name), None) => (Some(name), -1.0),
            (None, Some(name)) => (Some(name), 1.0),
            (None, None) if sort == ConcernKind::Goal => (None, 0.0),
            _ => (check.accept(key, Err(format!("`{key}` needs either `against` or `for`"))), 0.0),
        };
        let [upset, remorse, pleased] = [&def.upset, &def.remorse, &def.pleased].map(|table| {
            amounts(check, table, 0.0, |check, name| {
                emotion(check, &self.nature, name, Some(role.id))
            })
            .into()
        });
        let casts = def.casts.as_ref().and_then(|name| match check.find(role.all, name)? {
            position if role.all.entries[position].def.at.is_some() => {
                check.accept(name, Err(format!("`{name}` is a role towards a place")))
            }
            position if towards(role.all.entries[position].def) != Towards::Person => check.accept(
                name,
                Err(format!(
                    "`{name}` is not a role towards a person, so it cannot be cast on a doer"
                )),
            ),
            position => Some(RoleId(position as u16)),
        });
        let concern = ConcernDef {
            key: key.get_ref().clone(),
            sort,
            state: self.terms(check, Some(role.id), &def.state),
            watch: watched.and_then(|name| check.accept(name, self.watch(name.get_ref()))),
            by: party(check, &def.by),
            to: party(check, &def.to),
            weight: sign * check.fraction(&def.weight, "`weight`", 0.0).unwrap_or(1.0),
            threshold: check.fraction(&def.threshold, "`threshold`", 0.0).unwrap_or(0.0),
            upset,
            remorse,
            pleased,
            casts,
            remedy: def.remedy.as_ref().and_then(|task| {
                self.conduct(
                    check,
                    task,
                    &[],
                    &[("$doer", ValueType::Person), ("$victim", ValueType::Person)],
                )
            }),
            at_least: self.terms(check, Some(role.id), &def.at_least),
            gives_way: giving_way(check, def),
        };
        let minds = !(concern.upset.is_empty() && concern.remorse.is_empty())
            || def.casts.is_some()
            || def.remedy.is_some();
        if minds && def.against.is_none() && concern.threshold == 0.0 {
            check.report(key, format!("`{key}` is `against` nothing, so its `upset`, `remorse`, `casts` or `remedy` could never apply"));
        }
        if sort != ConcernKind::Goal && !(def.at_least.is_empty() && def.when.is_empty()) {
            check.report(key, format!("`at_least` and `when` are for a goal, and `{key}` is not one; move them to the goal that they should hold back"));
        }
        if def.gives_way.is_some() && def.upset.is_empty() && def.remorse.is_empty() {
            check.report(key, format!("`{key}` causes no bad feeling, so it could never give way; give it an `upset` or a `remorse`"));
        }
        match (watched, concern.is_about_target()) {
            (Some(_), true) if role.def.at.is_some() => {
                check.report(key, format!("a place has no part in an event; make `{key}` a norm, or say whom it is `by` or `to`"));
            }
            (Some(_), false) if !role.def.tied.is_empty() => {
                check.report(key, format!("a role that follows from a tie minds only its target; give `{key}` `by` or `to = \"target\"`"));
            }
            _ => {}
        }
        concern
    }

    fn action(
        &mut self,
        check: &mut Checker<'_>,
        role: CurrentRole<'_>,
        key: &Text,
        def: &schema::ActionToml,
    ) -> Option<RoleActionDef> {
        // Goals come first among the concerns.
        let goals = Vec::from_iter(
            in_order(&role.def.goal).into_iter().map(|(key, _)| key.get_ref().as_str()),
        );
        let goal = goals.iter().position(|goal| same(goal, def.goal.get_ref()));
        let goal = check.accept(
            &def.goal,
            goal.ok_or_else(|| unknown("goal", def.goal.get_ref(), goals.iter().copied())),
        );
        let means = self.conduct(check, &def.task, &def.when, &[role.target()]);
        let motive = |check: &mut Checker<'_>, name: &Text| match character_trait(
            check,
            &self.nature,
            name,
        )? {
            id if self.nature.traits[usize::from(id.0)].motivation.is_some() => Some(id),
            _ => check
                .accept(name, Err(format!("`{name}` is a general trait, which nothing restores"))),
        };
        let restores = amounts(check, &def.restores, 0.0, motive);
        let counts_as =
            def.counts_as.as_ref().and_then(|name| check.accept(name, self.event(name.get_ref())));
        let again_after =
            def.again_after.as_ref().and_then(|time| check.time(time)).unwrap_or_default();
        let state = self.terms(check, Some(role.id), &def.state);
        Some(RoleActionDef {
            key: key.get_ref().clone(),
            goal: goal? as u8,
            means: means?,
            state,
            counts_as,
            restores,
            again_after,
        })
    }

    /// Puts each goal's `when` in front of the conditions of each of its `actions`.
    fn add_goal_conditions(
        &mut self,
        check: &mut Checker<'_>,
        role: CurrentRole<'_>,
        actions: &[RoleActionDef],
    ) {
        for (number, (_, goal)) in in_order(&role.def.goal).into_iter().enumerate() {
            let when = self.conditions(check, &goal.when, &[role.target()]);
            for action in actions.iter().filter(|action| usize::from(action.goal) == number) {
                self.conducts[usize::from(action.means.0)].when.splice(..0, when.iter().cloned());
            }
        }
    }

    pub(crate) fn terms(
        &self,
        check: &mut Checker<'_>,
        role: Option<RoleId>,
        table: &TomlMap<Number>,
    ) -> IdealLevels {
        let nature = &self.nature;
        amounts(check, table, 0.0, |check, name| {
            let key = name.get_ref().as_str();
            let found = (nature.find_emotion(key, role).map(Aspect::Emotion))
                .or_else(|| nature.find_trait(key).map(Aspect::Trait))
                .or_else(|| nature.find_need(key).map(Aspect::Need));
            let known = nature
                .traits
                .iter()
                .map(|def| def.key.as_str())
                .chain(nature.needs.iter().map(|def| def.key.as_str()));
            check.accept(
                name,
                found.ok_or_else(|| {
                    unknown("emotion, trait or need", key, known.chain(emotion_keys(nature, role)))
                }),
            )
        })
    }

    fn watch(&self, key: &str) -> Result<EventPattern, String> {
        let consequence = self.consequences.iter().position(|known| same(known, key));
        let events = self
            .concepts
            .family(Concept::EVENT)
            .iter()
            .filter_map(|kind| Some(self.concepts.get(*kind)?.key.as_str()));
        (consequence.map(|position| EventPattern::Consequence(ConsequenceId(position as u16))))
            .or_else(|| self.event(key).ok().map(EventPattern::Action))
            .ok_or_else(|| {
                unknown(
                    "consequence or kind of event",
                    key,
                    self.consequences.iter().map(String::as_str).chain(events),
                )
            })
    }

    fn event(&self, key: &str) -> Result<Concept, String> {
        let kind = self.calls.catalog_keys.concept(key)?;
        if self.concepts.is_a(kind, Concept::EVENT) {
            Ok(kind)
        } else {
            Err(format!("`{key}` is not a kind of event"))
        }
    }
}

fn giving_way(check: &mut Checker<'_>, def: &schema::ConcernToml) -> Option<GivingWay> {
    if let (Some(recovers), None) = (&def.recovers, &def.gives_way) {
        check.report(recovers, "nothing is lost, so nothing `recovers`; add a `gives_way`");
    }
    let recovers =
        def.recovers.as_ref().and_then(|time| check.time(time)).unwrap_or(GameTime::days(30));
    let share = check.fraction(&def.gives_way, "`gives_way`", 0.0).filter(|share| *share > 0.0)?;
    Some(GivingWay { share, recovers })
}

fn party(check: &mut Checker<'_>, name: &Option<Text>) -> Party {
    let party = name.as_ref().and_then(|name| match &*fold(name.get_ref()) {
        "anyone" => None,
        "self" => Some(Party::Me),
        "other" => Some(Party::Other),
        "target" => Some(Party::Target),
        _ => check.accept(name, Err("`by` and `to` are `self`, `other`, `target` or `anyone`")),
    });
    party.unwrap_or(Party::Anyone)
}
