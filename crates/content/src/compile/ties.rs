//! `[group.*]`, the ties that people and groups start with, and sheets of ties.

use std::collections::BTreeMap;

use townsfolk_core::{Concept, GameTime, GroupId, NpcId, SettlementId, Subject};
use townsfolk_mind::{ArchetypeId, MembershipRule};
use townsfolk_sheets::{TieRow, TieSheet};
use townsfolk_social::{Society, Tie, TieKind};

use crate::compile::checker::{Checker, Section, in_order};
use crate::compile::people::PeopleAndThings;
use crate::read::sheets::PersonSource;
use crate::read::source::SourceFile;
use crate::schema::{Number, TomlMap};
use crate::suggest::unknown;
use crate::{GroupPlan, TiePlan, schema};

const SELF: &str = "a person's ties are to others";

/// Collects the groups and the ties that a world starts with.
pub(crate) struct TieBuilder<'a> {
    people_and_things: &'a PeopleAndThings<'a>,
    /// Every tie is first set in this scratch society, so that a tie which a world would refuse is reported
    /// at its line.
    trial: Society,
    /// The ties that TOML gives, each with the position of its weight. It is kept only if there are sheets of ties.
    in_toml: BTreeMap<(Subject, TieKind, Subject), usize>,
    pub(crate) groups: Vec<GroupPlan>,
    pub(crate) ties: Vec<TiePlan>,
}

impl<'a> TieBuilder<'a> {
    pub(crate) fn compile(
        check: &mut Checker<'_>,
        people_and_things: &'a PeopleAndThings<'a>,
    ) -> Self {
        let trial = Society::new(people_and_things.context.catalog_keys.kinds.clone());
        let mut builder = Self {
            people_and_things,
            trial,
            in_toml: BTreeMap::new(),
            groups: Vec::new(),
            ties: Vec::new(),
        };
        for (number, site) in (0..=u16::MAX).zip(people_and_things.context.geography.sites()) {
            let charter = MembershipRule { everyone: true, ..MembershipRule::default() };
            // Two settlements with one key have been reported already.
            let _ = builder.add_group(GroupPlan::new(
                site.key,
                site.name,
                SettlementId(number),
                charter,
            ));
        }
        let groups = check.section("group", 1 << 20, |file| &file.group);
        let ids = builder.add_groups(check, &groups);
        for (entry, id) in groups.entries.iter().zip(ids) {
            let def = entry.def;
            id.inspect(|id| builder.group_ties(check, (*id).into(), def));
        }
        for (slot, entry) in (0..).zip(&people_and_things.people.entries) {
            if let PersonSource::Table(def) = entry.def {
                builder.personal_ties(check, NpcId::first_in(slot).into(), def);
            }
        }
        builder.read_sheets(check);
        builder
    }

    fn add_groups(
        &mut self,
        check: &mut Checker<'_>,
        groups: &Section<'_, schema::GroupToml>,
    ) -> Vec<Option<GroupId>> {
        let (context, mut ids) = (&self.people_and_things.context, Vec::new());
        for entry in &groups.entries {
            let def = entry.def;
            if self.people_and_things.people.position(entry.key.get_ref()).is_some() {
                check.report(
                    entry.key,
                    format!("`{}` is a person; give the group another key", entry.key),
                );
            }
            let homes = Vec::from_iter(
                def.homes.iter().filter_map(|home| context.geography.find(check, home)),
            );
            let named = def
                .settlement
                .as_ref()
                .and_then(|name| check.find(&context.geography.settlements, name));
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
                def.archetypes.iter().filter_map(|name| check.find(context.archetypes, name));
            let charter = MembershipRule {
                is_public: def.public,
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

    fn group_ties(&mut self, check: &mut Checker<'_>, group: Subject, def: &schema::GroupToml) {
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

    fn personal_ties(
        &mut self,
        check: &mut Checker<'_>,
        person: Subject,
        def: &schema::PersonToml,
    ) {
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

    fn tables(
        &mut self,
        check: &mut Checker<'_>,
        from: Subject,
        tables: &TomlMap<TomlMap<Number>>,
    ) {
        for (name, table) in in_order(tables) {
            let kind = check
                .accept(name, self.people_and_things.context.catalog_keys.tie_kind(name.get_ref()));
            kind.inspect(|kind| self.table(check, from, *kind, table));
        }
    }

    fn table(
        &mut self,
        check: &mut Checker<'_>,
        from: Subject,
        kind: TieKind,
        table: &TomlMap<Number>,
    ) {
        for (name, weight) in in_order(table) {
            if check.has_too_many_faults() {
                return;
            }
            let to = check.accept(name, self.target(kind, name.get_ref()));
            if !self.people_and_things.context.parsed.tie_sheets.is_empty() {
                self.in_toml.extend(to.map(|to| ((from, kind, to), weight.span().start)));
            }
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

    fn claim(&self, check: &mut Checker<'_>, def: &schema::ClaimToml) -> Option<Tie> {
        let from = check.accept(&def.from, self.entity(def.from.get_ref()));
        let weight = check.fraction(&def.weight, "`weight`", -1.0).unwrap_or(1.0);
        let kind = check.accept(
            &def.kind,
            self.people_and_things.context.catalog_keys.tie_kind(def.kind.get_ref()),
        )?;
        let to = check.accept(&def.to, self.target(kind, def.to.get_ref()));
        Some(Tie::new(from?, kind, to?, weight))
    }

    /// Adds the rows of the sheets, after the ties in TOML and folder by folder. The sheets of one folder
    /// are taken together, in order of time.
    fn read_sheets(&mut self, check: &mut Checker<'_>) {
        let sheets = &self.people_and_things.context.parsed.tie_sheets;
        let mut order =
            Vec::with_capacity(sheets.iter().map(|(_, sheet)| sheet.rows().len()).sum());
        for (number, (_, sheet)) in (0u32..).zip(sheets) {
            order.extend((0..sheet.rows().len() as u32).map(|row| (number, row)));
        }
        let row_at = |(sheet, row): (u32, u32)| {
            let (source, sheet) = &sheets[sheet as usize];
            (*source, sheet.row(row as usize))
        };
        let moment = |at: &(u32, u32)| {
            let (source, row) = row_at(*at);
            (source.layer, row.time)
        };
        order.sort_by_key(moment);
        self.ties.reserve_exact(order.len());
        for at_once in order.chunk_by(|a, b| moment(a) == moment(b)) {
            // No order can be put on rows of one time in two files, so they must not set one tie.
            let (last_sheet, mut setters) = (at_once[at_once.len() - 1].0, BTreeMap::new());
            for &at in at_once {
                let (source, row) = row_at(at);
                let added = self.resolve(row).and_then(|(believer, tie)| {
                    let key = (believer, tie.from, tie.kind, tie.to);
                    if let Some(other) = setters.get(&key).filter(|other: &&(u32, u32)| other.0 != at.0) {
                        let (other, other_row) = row_at(*other);
                        return Err(format!(
                            "{}:{} sets this tie too, for the same time; keep one of the two rows, or give each a `time`",
                            other.name, other_row.line
                        ));
                    }
                    setters.extend((at.0 != last_sheet).then_some((key, at)));
                    match believer {
                        Some(believer) => self.add(TiePlan::Believed(believer, tie)),
                        None => self.add_row(check, source, row, tie),
                    }
                });
                check.faults.extend(
                    added.err().map(|message| source.diagnostic_on_line(row.line, message)),
                );
                if check.has_too_many_faults() {
                    return;
                }
            }
        }
    }

    /// The believer, if there is one, and the tie that `row` names.
    fn resolve(&self, row: TieRow<'_>) -> Result<(Option<Subject>, Tie), String> {
        let kind = self.people_and_things.context.catalog_keys.tie_kind(row.kind)?;
        let tie = Tie::new(self.entity(row.from)?, kind, self.target(kind, row.to)?, row.weight);
        if tie.from == tie.to && tie.from.npc().is_some() {
            return Err(SELF.to_owned());
        }
        Ok((row.believer.map(|believer| self.entity(believer)).transpose()?, tie))
    }

    /// Adds the true `tie` of a `row`, unless a later mod gives it in TOML.
    fn add_row(
        &mut self,
        check: &mut Checker<'_>,
        source: &SourceFile,
        row: TieRow<'_>,
        tie: Tie,
    ) -> Result<(), String> {
        let ends = (tie.from, tie.kind, tie.to);
        match self.in_toml.get(&ends).map(|position| check.source_at(*position)) {
            Some(toml) if toml.layer > source.layer => return Ok(()),
            Some(toml) if toml.layer == source.layer && row.time == TieSheet::NO_TIME => {
                let message = format!("this row replaces the tie that {} gives", toml.name);
                check.warnings.push(source.diagnostic_on_line(row.line, message));
                self.in_toml.remove(&ends);
            }
            _ => {}
        }
        self.add(TiePlan::True(tie))
    }

    fn add(&mut self, plan: TiePlan) -> Result<(), String> {
        plan.apply(&mut self.trial, GameTime::ZERO).map_err(|error| error.to_string())?;
        self.ties.push(plan);
        Ok(())
    }

    /// The entity that `key` names as the far end of a tie of `kind`. For `member`, it must be a group.
    fn target(&self, kind: TieKind, key: &str) -> Result<Subject, String> {
        if kind != TieKind::MEMBER {
            return self.entity(key);
        }
        self.trial
            .find_group(key)
            .map(Subject::from)
            .ok_or_else(|| unknown("group", key, self.group_keys()))
    }

    /// The person with this key, or else the group, the thing, the place, the concept, or the person with this
    /// name. One that is spelt just so comes before any that is not.
    fn entity(&self, key: &str) -> Result<Subject, String> {
        let PeopleAndThings { people, things, context, .. } = self.people_and_things;
        let find = |exactly: bool| {
            let person = people.position(key).filter(|_| !exactly || people.has_exactly(key));
            let group = || {
                self.trial
                    .find_group(key)
                    .filter(|it| !exactly || self.groups[it.index()].key == key)
            };
            let thing = || {
                self.people_and_things
                    .find_thing(key)
                    .filter(|_| !exactly || things.has_exactly(key))
            };
            let place = || {
                context
                    .geography
                    .place(key)
                    .filter(|_| !exactly || context.geography.places.has_exactly(key))
            };
            let concept = || {
                let is_exact = |it: &Concept| {
                    context.catalog.concepts.get(*it).is_some_and(|def| def.key == key)
                };
                context.catalog_keys.known_concept(key).filter(|it| !exactly || is_exact(it))
            };
            (person.map(|slot| Subject::from(NpcId::first_in(slot as u32))))
                .or_else(|| group().map(Subject::from))
                .or_else(|| thing().map(Subject::from))
                .or_else(|| place().map(Subject::from))
                .or_else(|| concept().map(Subject::from))
                .map(Ok)
                .or_else(|| {
                    Some(self.people_and_things.find_by_name(key, exactly)?.map(Subject::from))
                })
        };
        find(true).or_else(|| find(false)).unwrap_or_else(|| {
            let known = people.keys().chain(self.group_keys());
            Err(unknown("person, group, thing, place or concept", key, known))
        })
    }

    fn group_keys(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().map(|group| group.key.as_str())
    }
}
