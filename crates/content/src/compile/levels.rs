//! The `vars` that settlements, places, things and people start with, and that people start out believing.

use townsfolk_core::{Known, NpcId, Property, SettlementId, Subject, ThingId, VarHolder, VarOf};
use townsfolk_memory::Link;

use crate::LevelPlan;
use crate::compile::checker::Checker;
use crate::compile::people::PeopleAndThings;
use crate::compile::variables;
use crate::read::sheets::PersonSource;
use crate::schema::LevelsToml;

impl PeopleAndThings<'_> {
    pub(crate) fn levels(&self, check: &mut Checker<'_>) -> Vec<LevelPlan> {
        let geography = self.context.geography;
        let settlements = (0..=u16::MAX).zip(&geography.settlements.entries);
        let settlements =
            settlements.map(|(number, entry)| (SettlementId(number).into(), &entry.def.vars));
        let places = geography.written().zip(&geography.places.entries);
        let places = places.map(|((place, _), entry)| (place.into(), &entry.def.vars));
        let things = (0..).zip(&self.things.entries);
        let things = things
            .map(|(number, entry)| (ThingId::new(SettlementId(0), number).into(), &entry.def.vars));
        let people =
            (0..).zip(&self.people.entries).filter_map(|(number, entry)| match entry.def {
                PersonSource::Table(def) => {
                    Some((VarHolder::from(NpcId::first_in(number)), &def.vars))
                }
                PersonSource::Row { .. } => None,
            });
        let mut plans = Vec::new();
        for (holder, table) in people.chain(settlements).chain(places).chain(things) {
            let levels = variables::levels(check, self.context.catalog, holder.sort(), table);
            plans.extend(levels.into_iter().map(|(var, level)| LevelPlan { holder, var, level }));
        }
        plans
    }

    /// The memories that `subject` has the variables in `table`.
    pub(crate) fn believed_levels(
        &self,
        check: &mut Checker<'_>,
        subject: Option<Subject>,
        table: &LevelsToml,
    ) -> Vec<Link> {
        let (subject, of) = match subject {
            Some(subject @ Subject::Npc(_)) => (subject, VarOf::Person),
            Some(subject @ Subject::Thing(_)) => (subject, VarOf::Thing),
            Some(subject @ Subject::Place(_)) => (subject, VarOf::Place),
            _ => {
                table.keys().for_each(|key| {
                    check.report(
                        key,
                        "a `kind` has no variables; remember a `person`, a `thing` or a `place`",
                    )
                });
                return Vec::new();
            }
        };
        let catalog = self.context.catalog;
        for key in table.keys().filter(|key| {
            catalog.find_var(key.get_ref()).is_some_and(|(_, def)| def.known != Known::OnSight)
        }) {
            check.report(
                key,
                format!("`{key}` is not known `on_sight`, so it is not kept in a memory"),
            );
        }
        let levels = variables::levels(check, catalog, of, table).into_iter();
        let links = levels.map(|(var, level)| Link::new(subject, Property::new(var, level)));
        links.chain([Link::new(Property::HOLDERS, subject)]).collect()
    }
}
