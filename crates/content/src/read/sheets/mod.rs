//! The spreadsheets in content: the cast, memories and ties.
//!
//! A sheet can have a million rows, so it stays a grid of cells, and a row becomes a definition only
//! for as long as that is being checked.

mod cast;
mod memories;

use townsfolk_core::spelling::same;
use townsfolk_sheets::{Grid, RowError, TieSheet, TieSheetOptions};

pub(crate) use self::cast::{Cast, PersonSource};
pub(crate) use self::memories::MemorySheet;
use crate::read::source::{Diagnostic, SourceFile};
use crate::schema::FileToml;

/// What a spreadsheet holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SheetKind {
    Cast,
    Memories,
    Ties,
}

pub(crate) const UNKNOWN_SHEET: &str = "this is no sheet that content has; its header must name `archetype` and `home` for a cast, `from`, `to` and `kind` for ties, or `who` for memories";

/// The cells of a sheet of any kind.
pub(crate) fn parse_grid(text: &str) -> Grid {
    let columns = cast::COLUMNS.iter().chain(&memories::COLUMNS).map(|column| column.name);
    Grid::parse(text, &Vec::from_iter(columns.chain(TieSheet::HEADINGS)))
}

impl SheetKind {
    /// A header with only some of a kind's columns counts as that kind, so that it is told which it lacks.
    pub(crate) fn of(grid: &Grid) -> Option<Self> {
        let has_any = |headings: &[&str]| headings.iter().any(|heading| grid.has(heading));
        let tests = [
            (grid.has("archetype") && grid.has("home"), Self::Cast),
            (TieSheet::fits(grid), Self::Ties),
            (grid.has("who"), Self::Memories),
            (has_any(&["archetype", "home"]), Self::Cast),
            (has_any(&["from", "to"]), Self::Ties),
        ];
        tests.into_iter().find_map(|(fits, kind)| fits.then_some(kind))
    }
}

/// Reads each of `grids` as ties, with the kind and the scale that any `[sheet.NAME]` in its folder gives it.
pub(crate) fn read_ties<'a>(
    grids: Vec<(&'a SourceFile, Grid)>,
    files: &[(&SourceFile, &FileToml)],
    faults: &mut Vec<Diagnostic>,
) -> Vec<(&'a SourceFile, TieSheet)> {
    let tables = Vec::from_iter(files.iter().flat_map(|(source, file)| {
        file.sheet.iter().map(|(name, table)| (source.layer, name, table))
    }));
    let is_for = |sheet: &SourceFile, layer: usize, name: &str| {
        sheet.layer == layer && sheet.short_names().any(|own| same(own, name))
    };
    for (layer, name, table) in &tables {
        if !grids.iter().any(|(sheet, _)| is_for(sheet, *layer, name.get_ref())) {
            let message = format!("this folder has no sheet of ties called `{name}`");
            faults.push(Diagnostic { span: name.span(), message });
        }
        let is_bad = |scale: f32| !(scale.is_finite() && scale > 0.0);
        if let Some(scale) = table.scale.as_ref().filter(|scale| is_bad(*scale.get_ref())) {
            let message = "`scale` must be more than 0".to_owned();
            faults.push(Diagnostic { span: scale.span(), message });
        }
    }
    let read = |(source, grid): (&'a SourceFile, Grid)| {
        let table = tables.iter().find(|(layer, name, _)| is_for(source, *layer, name.get_ref()));
        let options = table.map(|(.., table)| TieSheetOptions {
            kind: table.kind.as_deref(),
            // By way of its digits, so that a scale of 0.7 admits a weight of 0.7.
            scale: table.scale.as_ref().and_then(|scale| scale.to_string().parse().ok()),
        });
        let explained = |mut error: RowError| {
            if error.message.contains("give the sheet a") {
                let name = source.short_names().next().unwrap_or_default();
                error.message += &format!(" under [sheet.{name}] in a TOML file");
            }
            source.row_diagnostic(error)
        };
        let sheet = TieSheet::new(grid, options.unwrap_or_default());
        let sheet = sheet.map_err(|errors| faults.extend(errors.into_iter().map(explained)));
        Some((source, sheet.ok()?))
    };
    grids.into_iter().filter_map(read).collect()
}
