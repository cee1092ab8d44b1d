//! The cells of a CSV file, however a spreadsheet or a statistics package has saved it.

use std::borrow::Cow;
use std::cmp::Reverse;

use csv_core::ReadFieldResult;
use townsfolk_core::spelling::{is_invisible, same};

use crate::cell::{is_failed_formula, number, unescape_formula, yes_or_no};
use crate::column::plain_heading;

/// A header, and the rows under it that are not blank. It takes a few times the memory of its text.
#[derive(Clone, Debug)]
pub struct Grid {
    header_line: u32,
    headings: Vec<String>,
    /// For each column, whether it has been asked for.
    read: Vec<bool>,
    /// For each column, whether any row has something in it.
    filled: Vec<bool>,
    delimiter: u8,
    cells: Cells,
    /// How many of the rows in `cells` are the header, or are above it.
    skipped: usize,
}

/// One row of a [`Grid`].
#[derive(Clone, Copy, Debug)]
pub struct GridRow<'a> {
    /// The line of the file that it starts on, counted from 1.
    pub line: u64,
    text: &'a str,
    /// Where in `text` its first cell starts, and then where each cell ends.
    bounds: &'a [u32],
}

/// What is wrong with one row of a sheet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {line}: {message}")]
#[non_exhaustive]
pub struct RowError {
    /// The line of the file, counted from 1. The header is a row too.
    pub line: u64,
    /// What is wrong.
    pub message: String,
}

/// Rows of cells, all in one string.
#[derive(Clone, Debug)]
struct Cells {
    text: String,
    /// 0, and then where in `text` each cell ends.
    bounds: Vec<u32>,
    /// For each row, its line and the position in `bounds` of its last cell's end.
    rows: Vec<(u32, u32)>,
}

/// How many rows of titles and notes there can be above the header.
const TITLES: usize = 20;
/// The most columns, which is as many as a spreadsheet has.
const COLUMNS: usize = 16_384;

impl Grid {
    /// Reads `text`, which is under 4 GiB. Its header is the first row, split at commas, semicolons, tabs
    /// or bars, that has the most of the `known` headings.
    pub fn parse(text: &str, known: &[&str]) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let text: Cow<'_, str> = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
            false => text.into(),
        };
        let headings =
            |row: GridRow<'_>| Vec::from_iter(row.all().take(COLUMNS).map(plain_heading));
        let best_header = |delimiter: u8| {
            let top = Cells::parse(&text, delimiter, TITLES + 1);
            let ranked = (0..top.rows.len()).map(|number| {
                let row = top.row(number);
                let names = headings(row).iter().filter(|it| known.contains(&it.as_str())).count();
                ((Reverse(names), row.line, Reverse(row.all().count())), delimiter, number)
            });
            ranked.min()
        };
        let best =
            [b',', b';', b'\t', b'|'].into_iter().filter_map(best_header).min_by_key(|it| it.0);
        let delimiter = best.map_or(b',', |(_, delimiter, _)| delimiter);
        let cells = Cells::parse(&text, delimiter, usize::MAX);
        let header = best.map(|(.., number)| cells.row(number));
        let (header_line, headings) =
            (header.map_or(1, |row| row.line as u32), header.map(headings).unwrap_or_default());
        let (skipped, read) = (best.map_or(0, |it| it.2 + 1), vec![false; headings.len()]);
        let mut filled = read.clone();
        for row in (skipped..cells.rows.len()).map(|number| cells.row(number)) {
            filled.iter_mut().zip(row.all()).for_each(|(is, cell)| *is |= !cell.is_empty());
        }
        Self { header_line, headings, read, filled, delimiter, cells, skipped }
    }

    /// The headings, in lower case and with `_` between their words.
    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// Whether there is a column with this `heading`.
    pub fn has(&self, heading: &str) -> bool {
        self.headings.iter().any(|own| own == heading)
    }

    /// Gives the column headed `alias` the heading `name`, unless there is a column `name` already.
    pub fn accept_alias(&mut self, alias: &str, name: &str) {
        if !self.has(name) {
            self.headings.iter_mut().filter(|it| *it == alias).for_each(|it| *it = name.to_owned());
        }
    }

    /// Notes that the caller reads this column, so that there is no [warning](Self::warnings) about it.
    pub fn mark_read(&mut self, column: usize) {
        self.read[column] = true;
    }

    pub(crate) fn is_read(&self, column: usize) -> bool {
        self.read[column]
    }

    pub(crate) fn is_filled(&self, column: usize) -> bool {
        self.filled[column]
    }

    /// An error on the header's line.
    pub fn header_error(&self, message: String) -> RowError {
        RowError { line: self.header_line.into(), message }
    }

    /// The row with this `number`, counted from 0 under the header.
    pub fn row(&self, number: usize) -> GridRow<'_> {
        self.cells.row(self.skipped + number)
    }

    /// The rows under the header, in the order of the file.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = GridRow<'_>> {
        (self.skipped..self.cells.rows.len()).map(|number| self.cells.row(number))
    }

    /// What `row` has in each of `columns`, or why the row as a whole cannot be trusted.
    pub fn cells<'a, const N: usize>(
        &self,
        row: GridRow<'a>,
        columns: [Option<usize>; N],
    ) -> Result<[Option<&'a str>; N], String> {
        let (width, cells) = (self.headings.len(), columns.map(|column| row.cell(column?)));
        if row.all().skip(width).any(|cell| !cell.is_empty()) {
            return Err(format!("it has {} cells, and the header has {width}", row.all().count()));
        }
        // A note can have several lines, but not ones that look like rows.
        let looks_like_a_row =
            |line: &str| line.matches(char::from(self.delimiter)).count() >= width.max(3) - 1;
        if cells.iter().flatten().any(|cell| cell.contains('\n'))
            || row.all().any(|cell| cell.lines().skip(1).any(looks_like_a_row))
        {
            return Err("a cell runs on to the next line; is a quotation mark missing?".to_owned());
        }
        match cells.iter().flatten().find(|cell| is_failed_formula(cell)) {
            Some(cell) => Err(format!("`{cell}` is a formula that has no value")),
            None => Ok(cells),
        }
    }

    /// The first line of this grid that says something other than `other` does, if any line does.
    ///
    /// Columns are matched by heading, and `0,50` says what `0.5` does.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        let (own, others) = (self.filled_columns(), other.filled_columns());
        if !own.iter().map(|it| it.0).eq(others.iter().map(|it| it.0)) {
            return Some(self.header_line.into());
        }
        let agree = |one: &str, other: &str| {
            let numbers = number("", one).ok().zip(number("", other).ok());
            let answers = yes_or_no("", one).ok().zip(yes_or_no("", other).ok());
            same(one, other)
                || numbers.is_some_and(|(one, other)| (one - other).abs() < 1e-9)
                || answers.is_some_and(|(one, other)| one == other)
        };
        let mut other_rows = other.rows();
        let differing = self.rows().find(|row| {
            other_rows.next().is_none_or(|twin| {
                let cells = own.iter().zip(&others).map(|(a, b)| (row.cell(a.1), twin.cell(b.1)));
                !{ cells }.all(|(a, b)| agree(a.unwrap_or_default(), b.unwrap_or_default()))
            })
        });
        let last = || self.rows().last().map_or(self.header_line.into(), |row| row.line);
        differing.map(|row| row.line).or_else(|| other_rows.next().map(|_| last()))
    }

    /// The heading and position of each column that holds something, in order of heading.
    fn filled_columns(&self) -> Vec<(&str, usize)> {
        let columns = self.headings.iter().map(String::as_str).zip(0..);
        let mut filled = Vec::from_iter(columns.filter(|(_, position)| self.filled[*position]));
        filled.sort_unstable();
        filled
    }
}

impl<'a> GridRow<'a> {
    /// The cell in `column`, without the spaces around it, unless it is empty.
    pub fn cell(self, column: usize) -> Option<&'a str> {
        let bounds = self.bounds.get(column..column + 2)?;
        Some(&self.text[bounds[0] as usize..bounds[1] as usize]).filter(|cell| !cell.is_empty())
    }

    /// An error on this row's line.
    pub fn error(self, message: String) -> RowError {
        RowError { line: self.line, message }
    }

    fn all(self) -> impl Iterator<Item = &'a str> {
        self.bounds.windows(2).map(move |it| &self.text[it[0] as usize..it[1] as usize])
    }
}

impl Cells {
    /// The first `most` rows of `text` that are not blank.
    fn parse(text: &str, delimiter: u8, most: usize) -> Self {
        let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        let mut cells = Self { text: String::new(), bounds: vec![0], rows: Vec::new() };
        let (mut rest, mut line, mut cell) = (text, 1, Vec::new());
        while cells.rows.len() < most && !rest.is_empty() {
            let after_blanks = rest.trim_start_matches('\n');
            line += (rest.len() - after_blanks.len()) as u32;
            rest = after_blanks;
            let (start, first_cell, text_before) = (rest, cells.bounds.len(), cells.text.len());
            loop {
                let is_last = read_cell(&mut reader, &mut rest, &mut cell);
                let cell = String::from_utf8_lossy(&cell);
                let cell = cell.trim_matches(|it: char| it.is_whitespace() || is_invisible(it));
                cells.text.push_str(unescape_formula(cell));
                cells.bounds.push(cells.text.len() as u32);
                if is_last {
                    break;
                }
            }
            if cells.text.len() == text_before {
                cells.bounds.truncate(first_cell);
            } else {
                cells.rows.push((line, cells.bounds.len() as u32 - 1));
            }
            line += start[..start.len() - rest.len()].matches('\n').count() as u32;
        }
        cells.text.shrink_to_fit();
        cells.bounds.shrink_to_fit();
        cells.rows.shrink_to_fit();
        cells
    }

    fn row(&self, number: usize) -> GridRow<'_> {
        let first = number.checked_sub(1).map_or(0, |before| self.rows[before].1);
        let (line, last) = self.rows[number];
        let bounds = &self.bounds[first as usize..=last as usize];
        GridRow { line: line.into(), text: &self.text, bounds }
    }
}

/// Moves the next cell from `rest` into `cell`, and says whether it is the last of its row.
fn read_cell(reader: &mut csv_core::Reader, rest: &mut &str, cell: &mut Vec<u8>) -> bool {
    // People type a space after a comma, and the reader would then take a quotation mark for text.
    let unpadded = rest.trim_start_matches([' ', '\u{a0}']);
    let mut input = if unpadded.starts_with('"') { unpadded } else { *rest }.as_bytes();
    let mut piece = [0; 256];
    cell.clear();
    let is_last = loop {
        let (result, read, written) = reader.read_field(input, &mut piece);
        input = &input[read..];
        cell.extend_from_slice(&piece[..written]);
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { record_end } => break record_end,
            ReadFieldResult::End => break true,
        }
    };
    *rest = &rest[rest.len() - input.len()..];
    is_last
}
