//! Ties as rows, as a spreadsheet, a statistics package or Gephi writes them.

use std::collections::{BTreeMap, btree_map};

use townsfolk_core::spelling::{fold, same};
use townsfolk_core::{GameTime, NpcId, Subject};
use townsfolk_social::{KindDef, Kinds, Society, Tie, TieError};

use crate::{Column, Grid, GridRow, RowError, number};

/// The ties in a sheet, in order of time and then as written.
///
/// Its columns are `from`, `to` and `kind`, and optionally `weight`, `time`, `believer` and `direction`.
#[derive(Clone, Debug)]
pub struct TieSheet {
    grid: Grid,
    columns: [Option<usize>; 7],
    /// The kind of every row, if there is no column for it.
    usual_kind: String,
    entries: Vec<ParsedTie>,
    /// Whether a believer called `NA` is R's way of writing an empty cell.
    na_is_empty: bool,
}

/// What a sheet of ties does not say for itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct TieSheetOptions<'a> {
    /// The kind of every row, if the sheet has no column for it.
    pub kind: Option<&'a str>,
    /// What each weight is divided by. With a scale of 5, a weight of 4 becomes 0.8.
    pub scale: Option<f64>,
}

/// One tie of a [`TieSheet`]. An undirected row gives two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TieRow<'a> {
    /// The line of the file that it starts on, counted from 1.
    pub line: u64,
    /// Whose tie it is.
    pub from: &'a str,
    /// Whom it is to.
    pub to: &'a str,
    /// The key of its kind.
    pub kind: &'a str,
    /// From -1 to 1, and 1 if not given. 0 ends the tie.
    pub weight: f32,
    /// The whole part of its time, and the fraction in billionths. Only the order matters, and a row
    /// with no time comes first.
    pub time: (i64, i32),
    /// Whose belief it is, if it is not the truth.
    pub believer: Option<&'a str>,
}

/// The parts of a [`TieRow`] that are not simply cells.
#[derive(Clone, Copy, Debug)]
struct ParsedTie {
    row: u32,
    is_reversed: bool,
    weight: f32,
    time: (i64, i32),
}

const COLUMNS: [Column; 7] = [
    Column::new("from", &["ego", "sender"]),
    Column::new("to", &["alter", "receiver"]),
    Column::new(
        "kind",
        &["relation", "relationship", "tie", "tie_type", "edge_type", "interaction"],
    ),
    Column::new(
        "weight",
        &[
            "strength",
            "value",
            "score",
            "intensity",
            "rating",
            "amount",
            "level",
            "affinity",
            "sentiment",
            "sign",
            "w",
            "wt",
        ],
    ),
    Column::new(
        "time",
        &["date", "when", "timestamp", "day", "year", "wave", "period", "tick", "turn", "t"],
    ),
    Column::new(
        "believer",
        &["perceiver", "observer", "reporter", "believed_by", "according_to", "believes"],
    ),
    Column::new("direction", &["directed", "undirected", "mutual"]),
];
/// The most bad rows that are reported.
const MOST_ERRORS: usize = 1_000;

impl TieSheet {
    /// The headings by which the header of a sheet of ties is told from a title.
    pub const HEADINGS: [&str; 8] =
        ["from", "to", "kind", "weight", "time", "believer", "source", "target"];
    /// The [time](TieRow::time) of a row that gives none.
    pub const NO_TIME: (i64, i32) = (i64::MIN, i32::MIN);

    /// Whether `grid` has a column for each end of a tie.
    pub fn fits(grid: &Grid) -> bool {
        (grid.has("from") || grid.has("source")) && (grid.has("to") || grid.has("target"))
    }

    /// Reads the text of a CSV file, as [`new`](Self::new) does its grid.
    pub fn parse(text: &str, options: TieSheetOptions<'_>) -> Result<Self, Vec<RowError>> {
        Self::new(Grid::parse(text, &Self::HEADINGS), options)
    }

    /// Reads `grid`, or says what is wrong with each row that cannot be read, up to 1,000 of them.
    pub fn new(mut grid: Grid, options: TieSheetOptions<'_>) -> Result<Self, Vec<RowError>> {
        let columns = find_columns(&mut grid, options).map_err(|error| vec![error])?;
        let options =
            TieSheetOptions { kind: options.kind.filter(|_| columns[2].is_none()), ..options };
        let (mut entries, mut errors, mut na_is_empty) = (Vec::new(), Vec::new(), true);
        for (number, row) in (0..).zip(grid.rows()) {
            let read = grid.cells(row, columns).and_then(|cells| {
                na_is_empty &= !cells[..2].contains(&Some("NA"));
                ParsedTie::read(number, cells, options)
            });
            match read {
                Ok(read) => entries.extend(read.into_iter().flatten()),
                Err(message) if errors.len() < MOST_ERRORS => errors.push(row.error(message)),
                Err(_) => break,
            }
        }
        entries.sort_unstable_by_key(|entry| (entry.time, entry.row, entry.is_reversed));
        entries.shrink_to_fit();
        let usual_kind = options.kind.unwrap_or_default().to_owned();
        let sheet = Self { grid, columns, usual_kind, entries, na_is_empty };
        if errors.is_empty() { Ok(sheet) } else { Err(errors) }
    }

    /// A warning for each column that is not read.
    pub fn warnings(&self) -> impl Iterator<Item = RowError> {
        self.grid.warnings()
    }

    /// The ties, in the order in which they take effect.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = TieRow<'_>> {
        (0..self.entries.len()).map(|number| self.row(number))
    }

    /// The tie with this `number` among the [rows](Self::rows).
    pub fn row(&self, number: usize) -> TieRow<'_> {
        let ParsedTie { row, is_reversed, weight, time } = self.entries[number];
        let row = self.grid.row(row as usize);
        let [from, to, kind, _, _, believer, _] = self.columns.map(|column| row.cell(column?));
        let (from, to) = if is_reversed { (to, from) } else { (from, to) };
        TieRow {
            line: row.line,
            from: from.unwrap_or_default(),
            to: to.unwrap_or_default(),
            kind: kind.unwrap_or(&self.usual_kind),
            weight,
            time,
            believer: believer.filter(|name| !(self.na_is_empty && *name == "NA")),
        }
    }

    /// A society of just these ties at time zero, and the name of each entity as it is first spelt.
    ///
    /// No kind fades. Whatever has a `member` is a group, and the rest are characters.
    pub fn society(&self) -> Result<(Society, BTreeMap<Subject, &str>), RowError> {
        let mut kinds = Kinds::default();
        for row in self.rows().filter(|row| !same(row.kind, "member")) {
            kinds.define(KindDef::new(row.kind)).map_err(|error| row.error(error))?;
        }
        let (mut society, mut entities) = (Society::new(kinds), BTreeMap::new());
        for row in self.rows().filter(|row| same(row.kind, "member")) {
            if let btree_map::Entry::Vacant(entry) = entities.entry(fold(row.to)) {
                let group = society.add_group(row.to, row.to).map_err(|error| row.error(error))?;
                entry.insert((group.into(), row.to));
            }
        }
        for row in self.rows() {
            let mut entity = |name| {
                let next = NpcId::first_in(entities.len() as u32).into();
                entities.entry(fold(name)).or_insert((next, name)).0
            };
            let (ends, believer) = ([row.from, row.to].map(&mut entity), row.believer.map(entity));
            row.apply(&mut society, ends, believer).map_err(|error| row.error(error))?;
        }
        Ok((society, entities.into_values().collect()))
    }
}

fn find_columns(
    grid: &mut Grid,
    options: TieSheetOptions<'_>,
) -> Result<[Option<usize>; 7], RowError> {
    grid.accept_alias("source", "from");
    grid.accept_alias("target", "to");
    // To Gephi, `type` is a direction. To most others it is the kind.
    if let Some(column) = grid.headings().iter().position(|heading| heading == "type")
        && cells_of(grid, column).next().is_some()
        && cells_of(grid, column).all(|cell| goes_both_ways(cell).is_err())
    {
        grid.accept_alias("type", "kind");
    } else {
        grid.accept_alias("type", "direction");
    }
    let columns = grid.find_columns(COLUMNS, 2)?;
    if columns[2].is_none() && options.kind.is_none() {
        let message = "there is no column `kind`; add one, or give the sheet a `kind`";
        return Err(grid.header_error(message.to_owned()));
    }
    // Whatever its heading, and in whatever language, a column of fractions is meant for the weight.
    let holds_weights = |(column, _): &(usize, &str)| {
        let numbers = || cells_of(grid, *column).map(|cell| number("", cell));
        numbers().all(|it| it.is_ok_and(|it| it.abs() <= 1.0))
            && numbers().flatten().any(|it| it != 0.0 && it != 1.0)
    };
    match grid.dropped_columns().filter(|_| columns[3].is_none()).find(holds_weights) {
        Some((_, heading)) => Err(grid.stand_in_error(heading, "weight")),
        None => Ok(columns),
    }
}

fn cells_of(grid: &Grid, column: usize) -> impl Iterator<Item = &str> {
    grid.rows().filter_map(move |row: GridRow<'_>| row.cell(column))
}

fn goes_both_ways(direction: &str) -> Result<bool, String> {
    match &*fold(direction) {
        "directed" => Ok(false),
        "undirected" | "mutual" => Ok(true),
        _ => Err(format!("`{direction}` is no direction; that is `directed` or `undirected`")),
    }
}

impl ParsedTie {
    /// The tie in this `row`, and the tie back if the row is undirected.
    fn read(
        row: u32,
        cells: [Option<&str>; 7],
        options: TieSheetOptions<'_>,
    ) -> Result<[Option<Self>; 2], String> {
        let [from, to, kind, weight, time, _, direction] = cells;
        if let Some(empty) = [from, to, kind.or(options.kind)].iter().position(Option::is_none) {
            return Err(format!("`{}` is empty", COLUMNS[empty].name));
        }
        let scale = options.scale.unwrap_or(1.0);
        let weight = weight.map_or(Ok(scale), |text| number("weight", text))?;
        if !(-scale..=scale).contains(&weight) {
            let hint = if options.scale.is_none() { "; or give the sheet a `scale`" } else { "" };
            return Err(format!("`weight` must be from -{scale} to {scale}, not {weight}{hint}"));
        }
        let time = time.map_or(Ok(TieSheet::NO_TIME), read_time)?;
        let entry = Self { row, is_reversed: false, weight: (weight / scale) as f32, time };
        let both_ways = direction.map_or(Ok(false), goes_both_ways)?;
        Ok([Some(entry), both_ways.then_some(Self { is_reversed: true, ..entry })])
    }
}

/// A number, or a date such as `1968-03-01` or `1968-03-01 14:30`.
fn read_time(text: &str) -> Result<(i64, i32), String> {
    if text.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3) {
        return Err(format!(
            "`time` is `{text}`, which can be read two ways; write it without a comma"
        ));
    }
    // Nanoseconds since 1970 do not fit in a float.
    if let Some(whole) = text.parse().ok().or_else(|| date_in_digits(text)) {
        return Ok((whole, 0));
    }
    match number("time", text) {
        Ok(time) if time.abs() < 9e18 => Ok((time as i64, (time.fract() * 1e9).round() as i32)),
        _ => Err(format!("`time` must be a number or a date such as 1968-03-01, not `{text}`")),
    }
}

/// `1968-03-01 14:30` as 19680301143000, which sorts as dates do.
fn date_in_digits(text: &str) -> Option<i64> {
    let parts = Vec::from_iter(text.trim_end_matches('Z').split(['-', '/', ' ', 'T', ':']));
    let is_date = (3..=6).contains(&parts.len()) && parts[0].len() == 4;
    let year = parts[0].parse::<u16>().ok().filter(|_| is_date)?;
    (1..).zip([12, 31, 24, 59, 60]).try_fold(i64::from(year), |digits, (position, most)| {
        let part = parts.get(position).map_or(Some(0), |part| part.parse::<u8>().ok())?;
        (part <= most).then_some(digits * 100 + i64::from(part))
    })
}

impl TieRow<'_> {
    /// Adds it to `society`, given the entities that its `from`, `to` and `believer` name.
    fn apply(
        self,
        society: &mut Society,
        [from, to]: [Subject; 2],
        believer: Option<Subject>,
    ) -> Result<(), TieError> {
        [from, to].into_iter().chain(believer).try_for_each(|entity| society.add(entity))?;
        let tie = Tie::new(from, society.kinds().find(self.kind)?, to, self.weight);
        match believer {
            Some(believer) => society.believe(GameTime::ZERO, believer, tie),
            None => society.set(GameTime::ZERO, tie),
        }
    }

    fn error(self, error: TieError) -> RowError {
        RowError { line: self.line, message: error.to_string() }
    }
}
