//! A role's `towards`, and the targets that `roles` and `roles_to` give it.

use townsfolk_affect::{AffectDefs, RoleId, Towards};
use townsfolk_core::spelling::{self, same};
use townsfolk_core::{GroupId, Subject};

use crate::compile::checker::Checker;
use crate::compile::disposition;
use crate::compile::people::PeopleAndThings;
use crate::schema::{RoleToml, Text};
use crate::suggest::unknown;

const SORTS: [Towards; 3] = [Towards::Person, Towards::Group, Towards::Thing];

/// What the role is towards. [`check_towards`] reports a mistake.
pub(crate) fn towards(def: &RoleToml) -> Towards {
    def.towards.as_ref().and_then(sort).unwrap_or_default()
}

fn sort(name: &Text) -> Option<Towards> {
    SORTS.into_iter().find(|sort| same(&sort.to_string(), name.get_ref()))
}

pub(crate) fn check_towards(check: &mut Checker<'_>, def: &RoleToml) {
    let Some(name) = &def.towards else { return };
    let mistake = match sort(name) {
        None => "a role is `towards` a `person`, a `group` or a `thing`",
        Some(_) if def.at.is_some() => {
            "a role with `at` is towards that place; leave out `towards`"
        }
        Some(Towards::Group | Towards::Thing) if !def.tied.is_empty() => {
            "a tie gives a role only towards a person; leave out `tied`, and give this role with `roles_to`"
        }
        Some(_) => return,
    };
    check.report(name, mistake);
}

/// A role that someone can hold towards themselves.
pub(crate) fn own_role(
    check: &mut Checker<'_>,
    nature: &AffectDefs,
    name: &Text,
) -> Option<RoleId> {
    let id = disposition::role(check, nature, name)?;
    match nature.role(id)?.towards {
        Towards::Person => Some(id),
        sort => check.accept(
            name,
            Err(format!(
                "`{name}` is a role towards a {sort}; name the {sort} in a person's `roles_to`"
            )),
        ),
    }
}

impl PeopleAndThings<'_> {
    /// The target of `role` that `name` refers to.
    pub(crate) fn role_target(
        &self,
        check: &mut Checker<'_>,
        role: Option<RoleId>,
        name: &Text,
    ) -> Option<Subject> {
        let key = name.get_ref();
        let find = |sort| match sort {
            Towards::Person => self.is_person(key),
            Towards::Group => self.find_group(key).is_some(),
            Towards::Thing => self.find_thing(key).is_some(),
        };
        let def = role.and_then(|role| self.context.rules.affect.role(role));
        let wanted = def.map(|def| def.towards).unwrap_or_default();
        if !find(wanted)
            && let Some(found) = SORTS.into_iter().find(|sort| find(*sort))
        {
            // With no `def`, the role itself has been reported.
            let role = &def?.key;
            let message = format!(
                "`{name}` is a {found}, and the role `{role}` is towards a {wanted}; name a {wanted}, or give the role `towards = \"{found}\"`"
            );
            return check.accept(name, Err(message));
        }
        match wanted {
            Towards::Person => self.npc(check, name).map(Subject::from),
            Towards::Group => {
                let missing = || unknown("group", key, self.group_keys.iter().map(String::as_str));
                check.accept(name, self.find_group(key).map(Subject::from).ok_or_else(missing))
            }
            Towards::Thing => self.thing_plan(check, name).map(|plan| plan.id.into()),
        }
    }

    /// Whether anyone has this key or name.
    pub(crate) fn is_person(&self, key: &str) -> bool {
        self.people.position(key).is_some() || self.find_by_name(key, false).is_some()
    }

    pub(crate) fn find_group(&self, key: &str) -> Option<GroupId> {
        let position = spelling::position(key, self.group_keys.iter().map(String::as_str));
        position.map(|position| GroupId(position as u32))
    }
}
