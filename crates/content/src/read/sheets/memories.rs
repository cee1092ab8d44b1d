//! A sheet of memories, one to a row.

use townsfolk_sheets::{Column, Grid, GridRow, RowError, number, yes_or_no};

use crate::read::source::{Diagnostic, SourceFile};
use crate::schema::{MemoriesToml, RememberedToml, Spanned};

pub(super) const COLUMNS: [Column; 10] = [
    Column::new("who", &[]),
    Column::new("thing", &["item", "object"]),
    Column::new("person", &[]),
    Column::new("place", &[]),
    Column::new("kind", &["concept"]),
    Column::new("at", &["where", "location"]),
    Column::new("with", &["carried_by", "holder"]),
    Column::new("opinion", &["feeling", "attitude", "sentiment", "liking", "rating"]),
    Column::new("strength", &["weight", "intensity", "importance"]),
    Column::new("permanent", &["forever", "pinned"]),
];

pub(crate) struct MemorySheet<'a> {
    pub(crate) source: &'a SourceFile,
    pub(crate) grid: Grid,
    columns: [Option<usize>; 10],
}

impl<'a> MemorySheet<'a> {
    pub(crate) fn new(source: &'a SourceFile, mut grid: Grid) -> Result<Self, RowError> {
        grid.find_columns(COLUMNS, 1).map(|columns| Self { source, grid, columns })
    }

    /// Each row, as the `[[memories]]` table that would say the same.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Result<MemoriesToml, Diagnostic>> {
        let rows = self.grid.rows();
        rows.map(|row| {
            self.read(row).map_err(|message| self.source.diagnostic_on_line(row.line, message))
        })
    }

    fn read(&self, row: GridRow<'_>) -> Result<MemoriesToml, String> {
        let [who, thing, person, place, kind, at, with, opinion, strength, permanent] =
            self.grid.cells(row, self.columns)?;
        let span = self.source.line(row.line);
        let text = |cell: Option<&str>| Some(Spanned::new(span.clone(), cell?.to_owned()));
        let amount = |column: &str, cell: Option<&str>| {
            let spanned = |number: f64| Spanned::new(span.clone(), number as f32);
            cell.map(|cell| number(column, cell).map(spanned)).transpose()
        };
        let who = text(who).ok_or("`who` is empty")?;
        let remembered = RememberedToml {
            vars: Default::default(),
            thing: text(thing),
            person: text(person),
            place: text(place),
            kind: text(kind),
            at: text(at),
            with: text(with),
            opinion: amount("opinion", opinion)?,
            strength: amount("strength", strength)?,
            permanent: permanent.map_or(Ok(false), |cell| yes_or_no("permanent", cell))?,
        };
        Ok(MemoriesToml { who, remembers: vec![Spanned::new(span, remembered)] })
    }
}
