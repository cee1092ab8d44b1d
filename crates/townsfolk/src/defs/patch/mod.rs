//! What has changed between a world's definitions and a new version of its content.
//!
//! A patch reads the new content in the world's order, so whatever is kept keeps its number, and no page
//! or handle has to change.

mod additions;
mod minds;
mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use townsfolk_content::{Alignment, Content, KeyedDefinitions, PopulationPlan};
use townsfolk_core::{
    Action, Catalog, Gender, PlaceId, Property, Subject, VACANT, VarHolder, VarId, VarOf,
    is_vacant, spelling, vacancy_for,
};
use townsfolk_mind::{ArchetypeId, Identity};
use townsfolk_social::Kinds;
use townsfolk_stage::{SettlementDef, Stage, StageContext, WorldMap};

pub(crate) use self::minds::MindPatch;
pub use self::report::{Change, How, PatchError, PatchMode, PatchReport};
use super::Definitions;
use crate::places::MapState;

/// The old definitions and the new, and what has become of each key.
pub(crate) struct Patch {
    old: Arc<Definitions>,
    old_map: Arc<MapState>,
    new: Arc<Definitions>,
    /// The map under the new content, without the settlements that it adds.
    world_map: WorldMap,
    tie_kinds: Kinds,
    /// The people, things and groups that the new content names.
    cast: PopulationPlan,
    genders: BTreeMap<String, Gender>,
    /// By table, each old key with what it is now, if it is still there.
    fates: BTreeMap<&'static str, BTreeMap<String, Option<String>>>,
    /// Each table and key that is new.
    added: Vec<(&'static str, String)>,
}

impl Patch {
    /// The keys of those whom the new content marks as essential.
    pub(crate) fn essential(&self) -> impl Iterator<Item = &str> {
        self.cast.people.iter().filter(|it| it.essential).map(|it| it.key.as_str())
    }

    /// Whether people now live for longer, or less long.
    pub(crate) fn changes_survival(&self) -> bool {
        let [old, new] =
            [&self.old, &self.new].map(|defs| defs.rules().life.as_ref().map(|it| &it.survival));
        old != new
    }

    pub(crate) fn new(
        content: &Content,
        old: &Arc<Definitions>,
        map: &Arc<MapState>,
        kinds: &Kinds,
    ) -> Result<Self, PatchError> {
        let (layouts, sites, written) =
            (&map.world_map().numbered_layouts(), map.world_map().settlements(), &old.written()?);
        let names = KeyedDefinitions {
            catalog: &old.catalog,
            rules: &old.rules,
            kinds,
            layouts,
            sites,
            written,
        };
        let Alignment { definitions: mut compiled, fates, added } = content.aligned(names)?;
        compiled.keep_new_events(written, &fates);
        let people = compiled.population_plan.people.iter();
        let mut patch = Self {
            old: Arc::clone(old),
            old_map: Arc::clone(map),
            new: Arc::new(Definitions::new(content, &compiled, old.seed)),
            genders: people.map(|person| (person.key.clone(), person.identity.gender)).collect(),
            world_map: WorldMap::new(compiled.layouts),
            tie_kinds: compiled.kinds,
            cast: compiled.population_plan,
            fates,
            added,
        };
        patch.carry_over_generated_settlements();
        patch.check_built_places()?;
        Ok(patch)
    }

    /// Fills in the new map. The content has its own settlements and the roads between them, and the rest are
    /// taken from the old one.
    fn carry_over_generated_settlements(&mut self) {
        let old = self.old_map.world_map();
        for (id, site) in self.old_map.settlements().zip(old.settlements()) {
            let written = self.cast.sites.get(id.index()).filter(|_| !old.is_generated(id));
            self.world_map.add_settlement(SettlementDef::clone(written.unwrap_or(site)));
        }
        self.world_map.inherit(old);
        for (one, other, time) in old.roads() {
            if [one, other].iter().any(|end| old.is_generated(end.settlement())) {
                let [one, other] = [one, other].map(|end| self.place_or(end, end));
                self.world_map.build_road(one, other, time);
            }
        }
    }

    /// Refuses content that gives a place the key of one that the game has built in the same settlement.
    fn check_built_places(&self) -> Result<(), PatchError> {
        for settlement in self.old_map.settlements().filter(|it| !self.world_map.is_generated(*it))
        {
            let places = self.world_map.places(settlement).filter(|(_, def)| !def.is_vacant());
            for (place, built) in
                places.clone().filter(|(place, _)| !self.world_map.is_written(*place))
            {
                if places
                    .clone()
                    .any(|(other, def)| other != place && spelling::same(&def.key, &built.key))
                {
                    return Err(PatchError::PlaceKeyTaken(built.key.clone()));
                }
            }
        }
        Ok(())
    }

    /// What becomes of the `level` of a variable of `holder`. `None` if the holder, the variable or that value is gone.
    pub(crate) fn level(
        &self,
        holder: VarHolder,
        var: VarId,
        level: f32,
        report: &mut PatchReport,
    ) -> Option<f32> {
        let place = holder.subject().filter(|_| holder.sort() == VarOf::Place);
        let is_lost = place
            .into_iter()
            .chain([Property::new(var, level).into()])
            .any(|it| self.count_loss(it, report));
        let def = self.new.catalog.var(var).filter(|_| !is_lost)?;
        Some(def.nearest(level)).filter(|level| def.value(*level).is_some())
    }

    pub(crate) fn new_defs(&self) -> &Arc<Definitions> {
        &self.new
    }

    pub(crate) fn world_map(&self) -> &WorldMap {
        &self.world_map
    }

    pub(crate) fn tie_kinds(&self) -> &Kinds {
        &self.tie_kinds
    }

    /// The keys of people, groups and settlements that the content has, and that its last version did not.
    pub(crate) fn wanted_keys(&self) -> BTreeSet<String> {
        let was_written = |key: &&String| {
            let tables = ["person", "group", "settlement"].into_iter();
            tables.filter_map(|table| self.fates.get(table)).any(|keys| keys.contains_key(*key))
        };
        let people = self.cast.people.iter().map(|person| &person.key);
        let all = people.chain(self.cast.groups.iter().map(|group| &group.key));
        all.filter(|key| !was_written(key)).cloned().collect()
    }

    /// Gives a generated settlement a `new` key on the new map. False if none has the `old` one.
    pub(crate) fn rename_generated_settlement(&mut self, old: &str, new: &str) -> bool {
        let mut sites = self.old_map.settlements().zip(self.world_map.settlements());
        let found = sites.find(|(id, site)| site.key == old && self.world_map.is_generated(*id));
        found.map(|(id, _)| id).map(|id| self.world_map.set_key(id, new)).is_some()
    }

    /// A report of every key that has come, gone or changed, with nothing counted as dropped yet.
    pub(crate) fn blank_report(&self) -> PatchReport {
        let changed = self.fates.keys().flat_map(|table| {
            self.changed(table).map(|(key, fate)| match fate {
                Some(new) => (*table, new, How::Renamed { from: key.to_owned() }),
                None => (*table, key, How::Removed),
            })
        });
        let added = self.added.iter().map(|(table, key)| (*table, key.as_str(), How::Added));
        let change = |(table, key, how): (_, &str, _)| Change {
            table,
            key: key.to_owned(),
            how,
            dropped: 0,
        };
        PatchReport { changes: changed.chain(added).map(change).collect(), replanned: 0 }
    }

    /// The keys of `table` that have been renamed, each with its new key, or removed.
    pub(crate) fn changed<'a>(
        &'a self,
        table: &str,
    ) -> impl Iterator<Item = (&'a str, Option<&'a str>)> + use<'a> {
        let fates = self.fates.get(table).into_iter().flatten();
        let fates = fates.map(|(key, fate)| (key.as_str(), fate.as_deref()));
        fates.filter(|(key, fate)| Some(*key) != *fate)
    }

    /// What `key` of `table` is now, if it is still there.
    fn fate(&self, table: &str, key: &str) -> Option<&str> {
        self.fates.get(table)?.get(key)?.as_deref()
    }

    /// The new number of an `old` archetype. One that was once removed comes back with its key.
    pub(crate) fn archetype(&self, old: ArchetypeId) -> Option<ArchetypeId> {
        let key = &self.old.rules.archetype(old)?.key;
        let key = key.strip_prefix(VACANT).or_else(|| self.fate("archetype", key))?;
        Some(self.new.rules.find_archetype(key)?.0)
    }

    pub(crate) fn has_place(&self, place: PlaceId) -> bool {
        self.world_map.place(place).is_some_and(|def| !is_vacant(&def.key))
    }

    /// `place` if it is still there. Otherwise `second`, if that is in the same settlement, or else the first
    /// place there.
    pub(crate) fn place_or(&self, place: PlaceId, second: PlaceId) -> PlaceId {
        let others = self.world_map.places(place.settlement()).map(|(id, _)| id);
        let is_fit =
            |other: &PlaceId| other.settlement() == place.settlement() && self.has_place(*other);
        [place, second].into_iter().chain(others).find(is_fit).unwrap_or(place)
    }

    /// If `subject` has been removed, or is of a kind that has, the table and the old key of what was removed.
    pub(crate) fn loss(&self, subject: Subject) -> Option<(&'static str, &str)> {
        match subject {
            Subject::Concept(kind) if is_vacant(&self.new.catalog.concepts.get(kind)?.key) => {
                Some(("concept", &self.old.catalog.concepts.get(kind)?.key))
            }
            Subject::Notion(notion) => self.loss(notion.kind.into()),
            Subject::Property(property) => {
                let (var, _) = property.level()?;
                is_vacant(&self.new.catalog.var(var)?.key)
                    .then_some(("var", &self.old.catalog.var(var)?.key))
            }
            Subject::Place(place) if !self.has_place(place) => {
                Some(("place", &self.old_map.world_map().place(place)?.key))
            }
            _ => None,
        }
    }

    /// Whether `subject` is a [loss](Self::loss). If so, one record is counted as dropped for it.
    pub(crate) fn count_loss(&self, subject: Subject, report: &mut PatchReport) -> bool {
        self.loss(subject).map(|(table, key)| report.lose(table, key, 1)).is_some()
    }

    /// Whether all that `action` names is still there.
    pub(crate) fn allows(&self, action: Action) -> bool {
        if let Some((deed, args)) = action.deed() {
            let takes = |defs: &'_ Definitions| {
                defs.rules.scripts.get(&deed).map(|it| it.takes.clone()).unwrap_or_default()
            };
            return self.new.catalog.deed(deed).is_some_and(|def| !is_vacant(&def.key))
                && takes(&self.old) == takes(&self.new)
                && args
                    .iter()
                    .filter_map(|value| value.subject())
                    .all(|named| self.loss(named).is_none());
        }
        let named = match action {
            Action::Go { place } => return self.has_place(place),
            Action::Search { kind } | Action::Ask { kind, .. } | Action::PostQuest { kind } => {
                Some(kind)
            }
            Action::Cause { event_kind, .. } | Action::Steal { event_kind, .. } => Some(event_kind),
            other => other.thing().map(|(_, kind)| kind),
        };
        named.is_none_or(|kind| self.loss(kind.into()).is_none())
    }

    /// Removes the things whose kind or place is gone. Those whose shelf life has changed age at the new rate
    /// from now on.
    pub(crate) fn revise_things(
        &self,
        stage: &mut Stage,
        stage_context: &StageContext<'_>,
        report: &mut PatchReport,
    ) {
        stage.retain_things(|thing, kind, holder| {
            let loss = self.loss(kind.into()).or_else(|| self.loss(holder.into()));
            let count = thing.seen(stage_context).is_some().into();
            loss.map(|(table, key)| report.lose(table, key, count)).is_none()
        });
        stage.revise_levels(|var, level| self.level(VarHolder::World, var, level, report));
        let lasts = |catalog: &Catalog, kind| catalog.concepts.goods(kind).lasts;
        stage.restate_things(
            |kind| lasts(&self.old.catalog, kind) != lasts(&self.new.catalog, kind),
            stage_context,
        );
    }

    /// Who the character with this `key` is now. An archetype, a home or a workplace that has been removed is
    /// replaced by the one that the content gives them, if it names them, and otherwise by one like it.
    pub(crate) fn identity(&self, key: &str, was: Identity, report: &mut PatchReport) -> Identity {
        let written = || self.cast.people.iter().find(|it| it.key == key).map(|it| it.identity);
        let archetype = self.archetype(was.archetype).or_else(|| {
            let lost = &self.old.rules.archetype(was.archetype)?.key;
            report.lose("archetype", lost, 1);
            let vacancy = || self.new.rules.find_archetype(&vacancy_for(lost)).map(|(id, _)| id);
            written().map(|who| who.archetype).or_else(vacancy)
        });
        let archetype = archetype.unwrap_or(was.archetype);

        let home = if self.count_loss(was.home.into(), report) {
            let alike = || {
                let kind = self.old_map.world_map().place(was.home)?.kind;
                Some(
                    self.world_map
                        .places(was.home.settlement())
                        .find(|(_, def)| def.kind == kind)?
                        .0,
                )
            };
            let home = written().map(|who| who.home).or_else(alike);
            home.unwrap_or_else(|| self.place_or(was.home, was.home))
        } else {
            was.home
        };
        let usual_work = || {
            let kinds = self.world_map.places(home.settlement()).map(|(_, place)| place.kind);
            let def = self.new.rules.archetype(archetype);
            def.map_or(home, |def| def.workplace(home, kinds, &self.new.catalog))
        };
        let work = if self.count_loss(was.work.into(), report) {
            written().map_or_else(usual_work, |who| who.work)
        } else {
            was.work
        };
        let gender = self.genders.get(key).copied().unwrap_or(was.gender);
        // A generated copy has its model's routine, under the model's key.
        let model = was
            .routine
            .and_then(|number| self.old.rules.personal_routines.get(usize::from(number)));
        let model = model.and_then(|routine| self.fate("person", &routine.person));
        let routine = self.new.rules.find_personal_routine(model.unwrap_or(key));
        Identity { archetype, home, work, gender, routine, ..was }
    }
}
