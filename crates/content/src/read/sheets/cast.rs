//! Everyone in content, whether a TOML table or a row of a sheet defines them.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};
use townsfolk_affect::AffectDefs;
use townsfolk_core::KeyIndex;
use townsfolk_core::spelling::{fold, same};
use townsfolk_sheets::{Column, Grid, GridRow, RowError, number, whole_number, yes_or_no};

use crate::key::key_for;
use crate::read::source::{Diagnostic, MOST_FAULTS, SourceFile};
use crate::schema::{FileToml, PersonToml, Spanned, Text};

pub(super) const COLUMNS: [Column; 9] = [
    Column::new("archetype", &["job", "occupation", "profession", "class"]),
    Column::new("home", &["residence", "lives_at"]),
    Column::new("id", &["key", "identifier", "npc_id", "character_id", "person_id"]),
    Column::new("name", &["character", "fullname", "displayname"]),
    Column::new("work", &["workplace", "works_at", "works"]),
    Column::new("coins", &["money", "gold", "cash", "wealth", "purse"]),
    Column::new("gender", &["sex"]),
    Column::new("stranger", &["outsider"]),
    Column::new("roles", &[]),
];
const HOME: usize = 1;
const NAME: usize = 3;

/// The people, and the sheets that define some of them.
#[derive(Default)]
pub(crate) struct Cast<'a> {
    sheets: Vec<CastSheet<'a>>,
    /// In the order written, once [`take_tables`](Self::take_tables) has been called.
    pub(crate) people: Vec<(Text, PersonSource)>,
    /// While sheets are being added, the position in `people` of each key.
    index: KeyIndex,
}

/// Where one person is defined.
pub(crate) enum PersonSource {
    Table(Box<PersonToml>),
    /// A row, and the rows of earlier folders that it changes.
    Row {
        sheet: u32,
        row: u32,
        under: Option<Box<PersonSource>>,
    },
}

struct CastSheet<'a> {
    source: &'a SourceFile,
    grid: Grid,
    columns: [Option<usize>; 9],
    /// Each column of levels, with the key of its trait.
    traits: Vec<(usize, String)>,
}

impl<'a> Cast<'a> {
    /// Adds the people of a sheet, and reports its bad rows in `faults`.
    ///
    /// A row whose folded key is among those `in_toml` may change a table, or be changed by one. Such rows
    /// are not added. They are returned as TOML, each on its own line, to be merged as any mod is.
    pub(crate) fn add_sheet(
        &mut self,
        source: &'a SourceFile,
        grid: Grid,
        in_toml: &BTreeSet<String>,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<String, RowError> {
        let number = self.sheets.len();
        self.sheets.push(CastSheet::new(source, grid)?);
        let Self { sheets, people, index } = self;
        let sheet = &sheets[number];
        let has_home =
            |row: &GridRow<'_>| sheet.columns[HOME].and_then(|it| row.cell(it)).is_some();
        people.reserve_exact(sheet.grid.rows().filter(has_home).count());
        // The header has a line before any row, which leaves room to open the table.
        let (mut toml, mut line, mut lines_in_toml) = ("[person]".to_owned(), 1, BTreeMap::new());
        let twice = |key: &str, first: u64| {
            format!("`{key}` is on line {first} too; give each of them an `id` of their own")
        };
        let mut add = |row_number: usize, row: GridRow<'_>| {
            let (key, fields) = sheet.fields(row)?;
            if in_toml.contains(&*fold(&key)) {
                if let Some(first) = lines_in_toml.insert(fold(&key).into_owned(), row.line) {
                    return Err(twice(&key, first));
                }
                toml += &"\n".repeat((row.line - std::mem::replace(&mut line, row.line)) as usize);
                toml += &format!("{} = {}", Value::from(key), Value::from(fields));
                return Ok(());
            }
            let mut new =
                PersonSource::Row { sheet: number as u32, row: row_number as u32, under: None };
            let known = index.candidates(&key).map(|position| position as usize);
            let known = known.filter(|position| same(people[*position].0.get_ref(), &key)).last();
            match known.map(|position| &mut people[position].1) {
                Some(PersonSource::Row { sheet: own, row, .. }) if *own as usize == number => {
                    return Err(twice(&key, sheet.grid.row(*row as usize).line));
                }
                Some(old) if old.layer(sheets) < Some(source.layer) => {
                    std::mem::swap(old, &mut new);
                    if let PersonSource::Row { under, .. } = old {
                        *under = Some(Box::new(new));
                    }
                }
                // If another file of this folder has the key, that is reported as it is for any table.
                _ => {
                    index.insert(&key, people.len() as u32);
                    people.push((Spanned::new(source.line(row.line), key), new));
                }
            }
            Ok(())
        };
        let errors = sheet.grid.rows().enumerate().filter_map(|(number, row)| {
            add(number, row).err().map(|message| source.diagnostic_on_line(row.line, message))
        });
        faults.extend(errors.take(MOST_FAULTS + 1));
        Ok(toml)
    }

    /// Moves in the people and the animals that `files` define.
    pub(crate) fn take_tables(&mut self, files: &mut [FileToml]) {
        for file in files {
            file.person.append(&mut file.animal);
            let tables = std::mem::take(&mut file.person).into_iter();
            self.people.reserve_exact(tables.len());
            self.people.extend(tables.map(|(key, def)| (key, PersonSource::Table(def.into()))));
        }
        self.people.sort_unstable_by_key(|(key, _)| key.span().start);
        self.index = KeyIndex::default();
    }

    /// The `name` that is given for `person`.
    pub(crate) fn name<'p>(&'p self, person: &'p PersonSource) -> Option<&'p str> {
        match person {
            PersonSource::Table(def) => def.name.as_deref(),
            PersonSource::Row { sheet, row, under } => {
                let CastSheet { grid, columns, .. } = &self.sheets[*sheet as usize];
                let own = columns[NAME].and_then(|column| grid.row(*row as usize).cell(column));
                own.or_else(|| self.name(under.as_ref()?))
            }
        }
    }

    /// Hands the definition of `person` to `read`.
    pub(crate) fn read<T>(&self, person: &PersonSource, read: impl FnOnce(&PersonToml) -> T) -> T {
        if let PersonSource::Table(def) = person {
            return read(def);
        }
        let mut def = PersonToml::default();
        self.apply_rows(person, &mut def);
        read(&def)
    }

    fn apply_rows(&self, person: &PersonSource, def: &mut PersonToml) {
        if let PersonSource::Row { sheet, row, under } = person {
            under.iter().for_each(|under| self.apply_rows(under, def));
            self.sheets[*sheet as usize].apply(*row as usize, def);
        }
    }

    /// Refuses each unread column that has a trait's name and holds levels, and warns of the other unread
    /// columns. A `status` or a `family` that holds anything but levels is the writers' own.
    pub(crate) fn check_columns(
        &self,
        nature: &AffectDefs,
        faults: &mut Vec<Diagnostic>,
        warnings: &mut Vec<Diagnostic>,
    ) {
        for CastSheet { source, grid, .. } in &self.sheets {
            for (column, heading) in grid.dropped_columns() {
                let is_level =
                    |cell| number(heading, cell).is_ok_and(|it| (0.0..=1.0).contains(&it));
                let mut cells = grid.rows().filter_map(|row| row.cell(column));
                let name = format!("trait_{heading}");
                if nature.find_trait(heading).is_some() && !grid.has(&name) && cells.all(is_level) {
                    faults.push(
                        source.row_diagnostic(
                            grid.stand_in_error(heading, &format!("trait {heading}")),
                        ),
                    );
                }
            }
            warnings.extend(grid.warnings().map(|warning| source.row_diagnostic(warning)));
        }
    }
}

impl PersonSource {
    /// The folder of the last row that defines this person.
    fn layer(&self, sheets: &[CastSheet<'_>]) -> Option<usize> {
        match self {
            Self::Table(_) => None,
            Self::Row { sheet, .. } => Some(sheets[*sheet as usize].source.layer),
        }
    }
}

impl<'a> CastSheet<'a> {
    fn new(source: &'a SourceFile, mut grid: Grid) -> Result<Self, RowError> {
        let traits = trait_columns(&grid).map_err(|message| grid.header_error(message))?;
        traits.iter().for_each(|(column, _)| grid.mark_read(*column));
        let columns = grid.find_columns(COLUMNS, 2)?;
        if !grid.has("id") && !grid.has("name") {
            return Err(grid.header_error("a cast needs a column `id` or `name`".to_owned()));
        }
        Ok(Self { source, grid, columns, traits })
    }

    /// The key of the person in `row`, and the fields that the row gives.
    fn fields(&self, row: GridRow<'_>) -> Result<(String, Table), String> {
        let cells = self.grid.cells(row, self.columns)?;
        let [Some(_), Some(_), id, name, ..] = cells else {
            return Err(format!("`{}` is empty", COLUMNS[usize::from(cells[0].is_some())].name));
        };
        let key = id.map(str::to_owned).or_else(|| name.map(key_for));
        let key = key.ok_or("`id` and `name` are both empty")?;
        let mut fields = Table::new();
        for (Column { name: column, .. }, cell) in COLUMNS.into_iter().zip(cells) {
            let value = match (column, cell) {
                ("id", _) | (_, None) => continue,
                ("coins", Some(cell)) => whole_number(column, cell)?.into(),
                ("stranger", Some(cell)) => yes_or_no(column, cell)?.into(),
                ("roles", Some(cell)) => {
                    let roles = cell.split(|it: char| it.is_whitespace() || ",;".contains(it));
                    Vec::from_iter(roles.filter(|role| !role.is_empty())).into()
                }
                (_, Some(cell)) => Value::from(cell),
            };
            fields.insert(column.to_owned(), value);
        }
        let levels = self.traits.iter().filter_map(|(column, key)| Some((key, row.cell(*column)?)));
        let levels = levels.map(|(key, cell)| Ok((key.clone(), number(key, cell)?.into())));
        fields.insert("traits".to_owned(), levels.collect::<Result<Table, String>>()?.into());
        Ok((key, fields))
    }

    /// Sets each field of `def` that the row with this `number` gives.
    fn apply(&self, number: usize, def: &mut PersonToml) {
        let row = self.grid.row(number);
        let (_, fields) = self.fields(row).expect("only sound rows are added to the cast");
        let span = self.source.line(row.line);
        let text = |text: &str| Spanned::new(span.clone(), text.to_owned());
        for (field, value) in fields {
            match (field.as_str(), value) {
                ("archetype", Value::String(cell)) => def.archetype = text(&cell),
                ("home", Value::String(cell)) => def.home = text(&cell),
                ("work", Value::String(cell)) => def.work = Some(text(&cell)),
                ("gender", Value::String(cell)) => def.gender = Some(text(&cell)),
                (_, Value::String(name)) => def.name = Some(name),
                (_, Value::Integer(coins)) => def.coins = Some(coins as u32),
                (_, Value::Boolean(stranger)) => def.stranger = stranger,
                (_, Value::Array(roles)) => {
                    def.roles = roles.iter().filter_map(Value::as_str).map(text).collect()
                }
                (_, Value::Table(levels)) => {
                    def.traits.extend(levels.iter().filter_map(|(key, level)| {
                        Some((text(key), Spanned::new(span.clone(), level.as_float()? as f32)))
                    }))
                }
                (_, Value::Float(_) | Value::Datetime(_)) => {}
            }
        }
    }
}

/// Each column that is headed `trait NAME`, or as near to that as TOML's `traits.NAME`, with its name.
fn trait_columns(grid: &Grid) -> Result<Vec<(usize, String)>, String> {
    let mut traits = Vec::<(usize, String)>::new();
    for (column, heading) in grid.headings().iter().enumerate() {
        // `TraitOpenness` has lost its capitals by now, and a `traitor` is no trait.
        let run_together =
            || Some(("trait", heading.strip_prefix("trait").filter(|name| name.len() > 3)?));
        match heading.split_once(['_', '-']).or_else(run_together) {
            Some(("trait" | "traits", name)) if traits.iter().any(|(_, known)| known == name) => {
                return Err(format!("there are two columns `{heading}`"));
            }
            Some(("trait" | "traits", name)) => traits.push((column, name.to_owned())),
            Some((word, name)) if word.len() <= 6 && strsim::osa_distance(word, "trait") == 1 => {
                return Err(format!("there is a column `{heading}`; did you mean `trait {name}`?"));
            }
            _ => {}
        }
    }
    Ok(traits)
}
