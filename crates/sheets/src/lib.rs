//! The files that people save: bytes as text, CSV files and workbooks as rows of cells, and rows as ties.
//!
//! This crate must never know what a row refers to. Its callers look up the names.

mod cell;
mod column;
mod grid;
mod text;
mod tie_sheet;
mod workbook;

pub use cell::{escape_formula, number, whole_number, yes_or_no};
pub use column::Column;
pub use grid::{Grid, GridRow, RowError};
pub use text::{decode, word_processor_mark};
pub use tie_sheet::{TieRow, TieSheet, TieSheetOptions};
pub use workbook::{Tab, WorkbookError, is_workbook, read_workbook};

/// The most bytes in one file. A workbook is measured unpacked.
pub const MOST_IN_FILE: usize = 32 << 20;
