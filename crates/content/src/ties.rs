//! `[group.*]`, the ties that people and groups start with, and `.csv` files of ties.

use std::collections::BTreeMap;

use townsfolk_core::{GameTime, GroupId, NpcId, SettlementId, Subject};
use townsfolk_mind::{ArchetypeId, Charter};
use townsfolk_social::{Row, Sheet, Society, Tie, TieKind};

use crate::checker::{Checker, Section, in_order, unknown};
use crate::folk::Folk;
use crate::schema::{self, Number, Table};
use crate::sheets::{self, Sort};
use crate::source::Sources;
use crate::{GroupPlan, TiePlan};

const SELF: &str = "a person's ties are to others";

/// The groups and ties of a founding, as they are being gathered.
pub(crate) struct Web<'a> {
    folk: &'a Folk<'a>,
    /// Every tie is tried on this, so that what a world would refuse is reported where it is written.
    trial: Society,
    /// The ties that a mod gives in TOML, each with that mod's number.
    modded: BTreeMap<(Subject, TieKind, Subject), usize>,
    pub(crate) groups: Vec<GroupPlan>,
    pub(crate) ties: Vec<TiePlan>,
}

impl<'a> Web<'a> {
    pub(crate) fn gather(check: &mut Checker<'_>, folk: &'a Folk<'a>, sources: &Sources) -> Self {
        let trial = Society::new(folk.around.lexicon.kinds.clone());
        let mut web =
            Self { folk, trial, modded: BTreeMap::new(), groups: Vec::new(), ties: Vec::new() };
        for (number, site) in (0..=u16::MAX).zip(folk.around.geography.sites()) {
            let charter = Charter { everyone: true, ..Charter::default() };
            // Two settlements with one key have been reported already.
            let _ =
                web.add_group(GroupPlan::new(site.key, site.name, SettlementId(number), charter));
        }
        let groups = check.section("group", 1 << 20, |file| &file.group);
        let ids = web.found_groups(check, &groups);
        for (entry, id) in groups.entries.iter().zip(ids) {
            let def = entry.def;
            id.inspect(|id| web.group_ties(check, (*id).into(), def));
        }
        for (slot, entry) in (0..).zip(&folk.people.entries) {
            let def = entry.def;
            web.personal_ties(check, NpcId::first_in(slot).into(), def);
        }
        web.read_sheets(sources, check);
        web
    }

    fn found_groups(
        &mut self,
        check: &mut Checker<'_>,
        groups: &Section<'_, schema::Group>,
    ) -> Vec<Option<GroupId>> {
        let (around, mut ids) = (&self.folk.around, Vec::new());
        for entry in &groups.entries {
            let def = entry.def;
            if self.folk.people.position(entry.key.get_ref()).is_some() {
                check.report(
                    entry.key,
                    format!("`{}` is a person; give the group another key", entry.key),
                );
            }
            let homes = Vec::from_iter(
                def.homes.iter().filter_map(|home| around.geography.find(check, home)),
            );
            let named = def
                .settlement
                .as_ref()
                .and_then(|name| check.find(&around.geography.settlements, name));
            let settlement = named
                .map(|number| SettlementId(number as u16))
                .or(homes.first().map(|home| home.settlement()))
                .unwrap_or_default();
            if homes.iter().any(|home| home.settlement() != settlement) {
                check.report(
                    entry.key,
                    format!("the `homes` of `{}` must all be in its settlement", entry.key),
                );
            }
            let archetypes =
                def.archetypes.iter().filter_map(|name| check.find(around.archetypes, name));
            let charter = Charter {
                everyone: false,
                archetypes: archetypes.map(|position| ArchetypeId(position as u16)).collect(),
                homes: homes.into(),
            };
            let plan =
                GroupPlan::new(entry.key(), entry.name_or_key(&def.name), settlement, charter);
            ids.push(check.accept(
                entry.key,
                self.add_group(GroupPlan { hidden: def.hidden, shared: def.shared, ..plan }),
            ));
        }
        ids
    }

    fn add_group(&mut self, plan: GroupPlan) -> Result<GroupId, String> {
        let id = self.trial.add_group(&plan.key, &plan.name).map_err(|error| error.to_string())?;
        self.groups.push(plan);
        Ok(id)
    }

    fn group_ties(&mut self, check: &mut Checker<'_>, group: Subject, def: &schema::Group) {
        for name in &def.members {
            let member = check.accept(name, self.entity(name.get_ref()));
            member.map(|member| {
                check.accept(
                    name,
                    self.add(TiePlan::True(Tie::new(member, TieKind::MEMBER, group, 1.0))),
                )
            });
        }
        for name in &def.within {
            let wider = check.accept(name, self.target(TieKind::MEMBER, name.get_ref()));
            wider.map(|wider| {
                check.accept(
                    name,
                    self.add(TiePlan::True(Tie::new(group, TieKind::MEMBER, wider, 1.0))),
                )
            });
        }
        let bond = check.fraction(&def.bond, "`bond`", -1.0);
        self.ties
            .extend(bond.map(|bond| TiePlan::True(Tie::new(group, TieKind::BOND, group, bond))));
        self.tables(check, group, &def.ties);
    }

    fn personal_ties(&mut self, check: &mut Checker<'_>, person: Subject, def: &schema::Person) {
        self.table(check, person, TieKind::LIKES, &def.likes);
        self.tables(check, person, &def.ties);
        for (claims, plan) in
            [(&def.believes, TiePlan::Believed as fn(_, _) -> _), (&def.lies, TiePlan::Pretended)]
        {
            for claim in claims {
                let tie = self.claim(check, claim);
                tie.map(|tie| check.accept(&claim.to, self.add(plan(person, tie))));
            }
        }
    }

    fn tables(&mut self, check: &mut Checker<'_>, from: Subject, tables: &Table<Table<Number>>) {
        for (name, table) in in_order(tables) {
            let kind = check.accept(name, self.folk.around.lexicon.tie_kind(name.get_ref()));
            kind.inspect(|kind| self.table(check, from, *kind, table));
        }
    }

    fn table(
        &mut self,
        check: &mut Checker<'_>,
        from: Subject,
        kind: TieKind,
        table: &Table<Number>,
    ) {
        for (name, weight) in in_order(table) {
            if check.has_had_enough() {
                return;
            }
            let (to, layer) =
                (check.accept(name, self.target(kind, name.get_ref())), check.layer_of(weight));
            self.modded.extend(to.filter(|_| layer > 0).map(|to| ((from, kind, to), layer)));
            match (to, check.number(weight, "a weight", -1.0..=1.0)) {
                (Some(to @ Subject::Npc(_)), _) if to == from => check.report(name, SELF),
                (Some(to), Some(weight)) => {
                    _ = check
                        .accept(name, self.add(TiePlan::True(Tie::new(from, kind, to, weight))))
                }
                _ => {}
            }
        }
    }

    fn claim(&self, check: &mut Checker<'_>, def: &schema::Claim) -> Option<Tie> {
        let from = check.accept(&def.from, self.entity(def.from.get_ref()));
        let weight = check.fraction(&def.weight, "`weight`", -1.0).unwrap_or(1.0);
        let kind =
            check.accept(&def.kind, self.folk.around.lexicon.tie_kind(def.kind.get_ref()))?;
        let to = check.accept(&def.to, self.target(kind, def.to.get_ref()));
        Some(Tie::new(from?, kind, to?, weight))
    }

    /// The rows of all the files in a folder take effect together, in order of time, and after all that TOML says,
    /// unless that is in a later mod.
    fn read_sheets(&mut self, sources: &Sources, check: &mut Checker<'_>) {
        let mut sheets = Vec::new();
        for source in sources
            .0
            .iter()
            .filter(|source| source.is_sheet() && sheets::sort_of(source).0 == Some(Sort::Ties))
        {
            match Sheet::parse(&source.text) {
                Ok(sheet) => sheets.push((source, sheet)),
                Err(errors) => check.faults.extend(
                    errors.into_iter().map(|error| source.fault_on(error.line, error.message)),
                ),
            }
        }
        let mut rows = Vec::from_iter(
            sheets
                .iter()
                .flat_map(|(source, sheet)| sheet.rows().iter().map(move |row| (source, row))),
        );
        rows.sort_by(|a, b| a.0.layer.cmp(&b.0.layer).then(a.1.time.total_cmp(&b.1.time)));
        for (source, row) in rows {
            check.faults.extend(
                self.add_row(row, source.layer)
                    .err()
                    .map(|message| source.fault_on(row.line, message)),
            );
            if check.has_had_enough() {
                return;
            }
        }
    }

    fn add_row(&mut self, row: &Row, layer: usize) -> Result<(), String> {
        let kind = self.folk.around.lexicon.tie_kind(&row.kind)?;
        let tie = Tie::new(self.entity(&row.from)?, kind, self.target(kind, &row.to)?, row.weight);
        if tie.from == tie.to && tie.from.npc().is_some() {
            return Err(SELF.to_owned());
        }
        match &row.believer {
            Some(believer) => self.add(TiePlan::Believed(self.entity(believer)?, tie)),
            None if self
                .modded
                .get(&(tie.from, kind, tie.to))
                .is_some_and(|later| *later > layer) =>
            {
                Ok(())
            }
            None => self.add(TiePlan::True(tie)),
        }
    }

    fn add(&mut self, plan: TiePlan) -> Result<(), String> {
        plan.apply(&mut self.trial, GameTime::ZERO).map_err(|error| error.to_string())?;
        self.ties.push(plan);
        Ok(())
    }

    /// What a tie of `kind` can be to.
    fn target(&self, kind: TieKind, key: &str) -> Result<Subject, String> {
        if kind != TieKind::MEMBER {
            return self.entity(key);
        }
        self.trial
            .find_group(key)
            .map(Subject::from)
            .ok_or_else(|| unknown("group", key, self.group_keys()))
    }

    /// The person with this key, or else the group, the thing, the place or the concept.
    fn entity(&self, key: &str) -> Result<Subject, String> {
        let Folk { people, around, .. } = self.folk;
        let person = people.position(key).map(|slot| NpcId::first_in(slot as u32).into());
        (person.or_else(|| self.trial.find_group(key).map(Subject::from)))
            .or_else(|| self.folk.find_thing(key).map(Subject::from))
            .or_else(|| around.geography.place(key).map(Subject::from))
            .or_else(|| around.lexicon.concept(key).ok().map(Subject::from))
            .or_else(|| self.folk.find_by_name(key).map(Subject::from))
            .ok_or_else(|| {
                unknown(
                    "person, group, thing, place or concept",
                    key,
                    people.keys().chain(self.group_keys()),
                )
            })
    }

    fn group_keys(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().map(|group| group.key.as_str())
    }
}
