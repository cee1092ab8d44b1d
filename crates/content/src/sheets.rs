//! Spreadsheets of the cast and of memories. Each row is put into TOML on the line that it came from, and is
//! then checked, and overridden by mods, as anything else is.

use std::collections::BTreeMap;

use toml::{Table, Value};
use townsfolk_affect::Nature;
use townsfolk_social::{Grid, Record};

use crate::growth::key_for;
use crate::source::{Fault, MOST_FAULTS, Source, Sources};

const CAST: [&str; 9] =
    ["archetype", "home", "id", "name", "work", "coins", "gender", "stranger", "roles"];
const MEMORIES: [&str; 10] =
    ["who", "thing", "person", "place", "kind", "at", "with", "opinion", "strength", "permanent"];
const TIES: [&str; 5] = ["from", "to", "weight", "time", "believer"];

/// What a spreadsheet holds, by its header.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    Cast,
    Memories,
    Ties,
}

pub(crate) fn sort_of(source: &Source) -> (Option<Sort>, Grid) {
    let grid = Grid::parse(&source.text, &[&CAST[..], &MEMORIES, &TIES].concat());
    let needed: [(Sort, &[&str]); 3] = [
        (Sort::Cast, &CAST[..2]),
        (Sort::Ties, &["from", "to", "kind"]),
        (Sort::Memories, &MEMORIES[..1]),
    ];
    // One that has only some of its columns is then told which it lacks.
    let whole = needed.into_iter().find(|(_, names)| names.iter().all(|name| grid.has(name)));
    let partial =
        || needed.into_iter().find(|(_, names)| names.iter().take(2).any(|name| grid.has(name)));
    (whole.or_else(partial).map(|(sort, _)| sort), grid)
}

/// `source` as TOML. A sheet of ties is read elsewhere, and gives none.
pub(crate) fn as_toml(source: &Source, faults: &mut Vec<Fault>) -> String {
    let (sort, grid) = sort_of(source);
    let rows = match sort {
        Some(Sort::Cast) => cast(&grid),
        Some(Sort::Memories) => memories(&grid),
        Some(Sort::Ties) => return String::new(),
        None => Err("this is no sheet that content has; its header must name `archetype` and `home` for a cast, `from`, `to` and `kind` for ties, or `who` for memories".to_owned()),
    };
    let rows = rows.map_err(|message| faults.push(source.fault_on(grid.header.line, message)));
    // The header has a line before any row, which leaves room to open a table or a list.
    let (opening, closing) =
        if sort == Some(Sort::Cast) { ("[person]", "") } else { ("memories = [", "\n]") };
    let (mut text, mut line) = (opening.to_owned(), 1);
    for (row, written) in grid.rows.iter().zip(rows.unwrap_or_default()) {
        match written {
            Ok(written) => text.extend([
                "\n".repeat((row.line - std::mem::replace(&mut line, row.line)) as usize),
                written,
            ]),
            Err(message) if faults.len() <= MOST_FAULTS => {
                faults.push(source.fault_on(row.line, message))
            }
            Err(_) => break,
        }
    }
    text + closing
}

type Rows = Result<Vec<Result<String, String>>, String>;

fn cast(grid: &Grid) -> Rows {
    let columns = grid.columns(CAST, 2).map_err(|error| error.message)?;
    if !grid.has("id") && !grid.has("name") {
        return Err("a cast needs a column `id` or `name`".to_owned());
    }
    let traits = trait_columns(grid)?;
    let mut lines = BTreeMap::new();
    let person = |row: &Record| {
        let cells = grid.cells(row, columns)?;
        let [Some(_), Some(_), id, name, ..] = cells else {
            return Err(format!("`{}` is empty", CAST[usize::from(cells[0].is_some())]));
        };
        let key =
            id.map(str::to_owned).or(name.map(key_for)).ok_or("`id` and `name` are both empty")?;
        if let Some(first) = lines.insert(key.clone(), row.line) {
            return Err(format!(
                "`{key}` is on line {first} too; give each of them an `id` of their own"
            ));
        }
        let mut person = fields(CAST.into_iter().zip(cells).filter(|(column, _)| *column != "id"))?;
        let levels = traits.iter().filter_map(|(column, name)| Some((name, row.cell(*column)?)));
        let levels =
            levels.map(|(name, cell)| Ok(((*name).to_owned(), Grid::number(name, cell)?.into())));
        person.insert("traits".to_owned(), levels.collect::<Result<Table, String>>()?.into());
        Ok(format!("{} = {}", Value::from(key), Value::from(person)))
    };
    Ok(grid.rows.iter().map(person).collect())
}

/// Each column that is headed `trait NAME`, or as near to that as TOML's `traits.NAME`, with its name.
fn trait_columns(grid: &Grid) -> Result<Vec<(usize, &str)>, String> {
    let mut traits = Vec::<(usize, &str)>::new();
    for (column, heading) in grid.header.cells.iter().enumerate() {
        // `TraitOpenness` has lost its capitals by now, and a `traitor` is no trait.
        let run_together =
            || Some(("trait", heading.strip_prefix("trait").filter(|name| name.len() > 3)?));
        match heading.split_once(['_', '-']).or_else(run_together) {
            Some(("trait" | "traits", name)) if traits.iter().any(|(_, known)| *known == name) => {
                return Err(format!("there are two columns `{heading}`"));
            }
            Some(("trait" | "traits", name)) => traits.push((column, name)),
            Some((word, name)) if word.len() <= 6 && strsim::osa_distance(word, "trait") == 1 => {
                return Err(format!("there is a column `{heading}`; did you mean `trait {name}`?"));
            }
            _ => {}
        }
    }
    Ok(traits)
}

/// A warning for each column of a cast that is passed over, though it has a trait's name and holds levels. A `status` or
/// a `family` that holds anything else is the writers' own.
pub(crate) fn unread_traits(sources: &Sources, nature: &Nature) -> Vec<Fault> {
    let mut warnings = Vec::new();
    for source in sources.0.iter().filter(|source| source.is_sheet()) {
        let (Some(Sort::Cast), grid) = sort_of(source) else { continue };
        for (column, name) in grid.header.cells.iter().enumerate() {
            let is_level =
                |cell| Grid::number(name, cell).is_ok_and(|it| (0.0..=1.0).contains(&it));
            let mut cells = grid.rows.iter().filter_map(|row| row.cell(column)).peekable();
            if nature.find_trait(name).is_some()
                && !CAST.contains(&name.as_str())
                && cells.peek().is_some()
                && cells.all(is_level)
            {
                let message =
                    format!("the column `{name}` is passed over; did you mean `trait {name}`?");
                warnings.push(source.fault_on(grid.header.line, message));
            }
        }
    }
    warnings
}

fn memories(grid: &Grid) -> Rows {
    let columns = grid.columns(MEMORIES, 1).map_err(|error| error.message)?;
    let memory = |row: &Record| {
        let cells = grid.cells(row, columns)?;
        let (who, memory) =
            (cells[0].ok_or("`who` is empty")?, fields(MEMORIES.into_iter().zip(cells).skip(1))?);
        Ok(format!("{{ who = {}, remembers = [{}] }},", Value::from(who), Value::from(memory)))
    };
    Ok(grid.rows.iter().map(memory).collect())
}

/// The cells that are not empty, each as what its column holds.
fn fields<'a>(cells: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Result<Table, String> {
    let field = |(column, cell): (&str, &str)| {
        let value = match column {
            "coins" => whole_number(column, cell)?.into(),
            "opinion" | "strength" => Grid::number(column, cell)?.into(),
            "stranger" | "permanent" => yes_or_no(column, cell)?.into(),
            "roles" => {
                Vec::from_iter(cell.split([' ', ',', ';']).filter(|role| !role.is_empty())).into()
            }
            _ => Value::from(cell),
        };
        Ok((column.to_owned(), value))
    };
    cells.filter_map(|(column, cell)| Some((column, cell?))).map(field).collect()
}

fn whole_number(column: &str, cell: &str) -> Result<u32, String> {
    if cell.split_once([',', '.']).is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3) {
        return Err(format!(
            "`{cell}` can be read two ways; write `{column}` with no comma or point"
        ));
    }
    let number =
        Some(Grid::number(column, cell)?).filter(|number| f64::from(*number as u32) == *number);
    number.map(|number| number as u32).ok_or_else(|| {
        format!(
            "`{cell}` will not do for `{column}`, which is a whole number from 0 to {}",
            u32::MAX
        )
    })
}

fn yes_or_no(column: &str, cell: &str) -> Result<bool, String> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" => Ok(true),
        "no" | "n" | "false" | "0" => Ok(false),
        _ => Err(format!("`{cell}` will not do for `{column}`, which is `yes` or `no`")),
    }
}
