//! `.xlsx` and `.ods` workbooks, each tab as the CSV file that it would be saved as.

use std::io::{Cursor, Read};

use calamine::{Data, Ods, Reader, Xlsx};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::MOST_IN_FILE;

/// One tab of a workbook.
#[derive(Clone, Debug)]
pub struct Tab {
    /// What the workbook calls it.
    pub name: String,
    /// Its cells as CSV. Row 7 of the tab is on line 7.
    pub csv: String,
}

/// Why a workbook was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkbookError {
    /// It is damaged, has a password, or is some other sort of file.
    #[error("this cannot be read as an .xlsx or .ods workbook: {0}")]
    Unreadable(String),
    /// It is small only because it is packed.
    #[error(
        "a workbook can unpack to at most {} MiB and {MOST_CELLS} cells; split it, or save it as CSV",
        MOST_IN_FILE >> 20
    )]
    TooLarge,
}

/// The most cells in a workbook, counting the empty ones above and to the left of the others.
const MOST_CELLS: u64 = 2_000_000;

/// Whether `bytes` begin as a workbook does. Both formats are zip archives.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The tabs of a workbook that have anything in them.
pub fn read_workbook(bytes: &[u8]) -> Result<Vec<Tab>, WorkbookError> {
    let mut writer = CsvWriter::default();
    match unpack_within_limit(bytes)? {
        Some(ods_content) => {
            check_repeats(&ods_content)?;
            read_ods(bytes, &mut writer)?;
        }
        None => read_xlsx(bytes, &mut writer)?,
    }
    writer.tabs.retain(|tab| !tab.csv.is_empty());
    Ok(writer.tabs)
}

fn unreadable(error: impl ToString) -> WorkbookError {
    WorkbookError::Unreadable(error.to_string())
}

/// Checks what the archive really unpacks to, whatever it claims. Gives the XML of its cells if it is an `.ods`.
fn unpack_within_limit(bytes: &[u8]) -> Result<Option<Vec<u8>>, WorkbookError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut room, ods_part) = (MOST_IN_FILE as u64, archive.index_for_name("content.xml"));
    let mut ods_content = None;
    for number in 0..archive.len() {
        let (part, mut unpacked) = (archive.by_index(number).map_err(unreadable)?, Vec::new());
        if part.size() > room {
            return Err(WorkbookError::TooLarge);
        }
        part.take(room + 1).read_to_end(&mut unpacked).map_err(unreadable)?;
        room = room.checked_sub(unpacked.len() as u64).ok_or(WorkbookError::TooLarge)?;
        if Some(number) == ods_part {
            ods_content = Some(unpacked);
        }
    }
    Ok(ods_content)
}

fn read_xlsx(bytes: &[u8], writer: &mut CsvWriter) -> Result<(), WorkbookError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = workbook.sheets_metadata().to_vec();
    for sheet in sheets.into_iter().filter(|it| it.typ == calamine::SheetType::WorkSheet) {
        // Cell by cell, since one stray cell far down would make a whole range huge.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
        writer.begin_tab(sheet.name);
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            let value = match Data::from(cell.value) {
                // A script wrote the formula, and no spreadsheet has worked it out yet.
                Data::Empty if cell.formula.is_some() => Data::String("#N/A".to_owned()),
                value => value,
            };
            writer.write(cell.pos, &value)?;
        }
    }
    Ok(())
}

fn read_ods(bytes: &[u8], writer: &mut CsvWriter) -> Result<(), WorkbookError> {
    let mut workbook = Ods::new(Cursor::new(bytes)).map_err(unreadable)?;
    for name in workbook.sheet_names() {
        let range = workbook.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        writer.begin_tab(name);
        for (row, column, value) in range.used_cells() {
            writer.write((top + row as u32, left + column as u32), value)?;
        }
    }
    Ok(())
}

/// An `.ods` can repeat a cell a billion times in a few bytes, and calamine would make every copy. So
/// this adds up the copies first.
fn check_repeats(xml: &[u8]) -> Result<(), WorkbookError> {
    let count = |element: &BytesStart<'_>, attribute: &str| {
        let value = element.try_get_attribute(attribute).ok().flatten();
        value.map_or(1, |it| it.value.parse::<u32>().map_or(u64::from(u32::MAX), u64::from))
    };
    let mut reader = quick_xml::Reader::from_reader(xml);
    // Of the tabs before this one, and of all the text so far.
    let (mut cells, mut bytes) = (0u64, 0u64);
    // How far the tab has got, and how far its last value was.
    let (mut rows, mut columns, mut height, mut width) = (0u64, 0u64, 0u64, 0u64);
    // How many times the present row is repeated, and the present cell in all those rows.
    let (mut row_copies, mut copies) = (1u64, 0u64);
    loop {
        let size = match reader.read_event().map_err(unreadable)? {
            Event::Eof => return Ok(()),
            Event::Start(element) | Event::Empty(element) => match element.name().as_ref() {
                "table:table" => {
                    cells += height * width;
                    (rows, height, width, copies) = (0, 0, 0, 0);
                    0
                }
                "table:table-row" => {
                    row_copies = count(&element, "table:number-rows-repeated");
                    (rows, columns) = (rows + row_copies, 0);
                    0
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(&element, "table:number-columns-repeated");
                    let values = element.attributes().flatten().filter(|it| {
                        it.key.as_ref().starts_with("office:") || it.key.as_ref() == "table:formula"
                    });
                    let size = values.map(|it| 1 + it.value.len() as u64).reduce(u64::max);
                    columns += repeats;
                    copies = size.map_or(0, |_| repeats.saturating_mul(row_copies));
                    if size.is_some() {
                        (height, width) = (rows, width.max(columns));
                    }
                    size.unwrap_or(0)
                }
                "text:s" => count(&element, "text:c"),
                _ => 1,
            },
            Event::Text(text) => text.len() as u64,
            Event::CData(text) => text.len() as u64,
            _ => 1,
        };
        bytes = bytes.saturating_add(size.saturating_mul(copies));
        if bytes > MOST_IN_FILE as u64 || height.saturating_mul(width) > MOST_CELLS - cells {
            return Err(WorkbookError::TooLarge);
        }
    }
}

/// Turns cells, which come row by row, into the CSV of their tabs.
#[derive(Default)]
struct CsvWriter {
    tabs: Vec<Tab>,
    /// The row and column of the last cell, if the present tab has had one.
    last: Option<(u32, u32)>,
    cells: u64,
    bytes: usize,
}

impl CsvWriter {
    fn begin_tab(&mut self, name: String) {
        self.tabs.push(Tab { name, csv: String::new() });
        self.last = None;
    }

    fn write(&mut self, (row, column): (u32, u32), value: &Data) -> Result<(), WorkbookError> {
        let text = match value {
            Data::Empty => return Ok(()),
            Data::DateTime(date) if date.is_datetime() => {
                let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
                let day = format!("{year}-{month:02}-{day:02}");
                match (hour, minute, second) {
                    (0, 0, 0) => day,
                    _ => format!("{day} {hour:02}:{minute:02}:{second:02}"),
                }
            }
            value => value.to_string().replace(['\r', '\n'], " "),
        };
        let (lines, commas) = match self.last.replace((row, column)) {
            Some(last) if last >= (row, column) => {
                return Err(unreadable("its cells are out of order"));
            }
            Some((last_row, last_column)) if last_row == row => (0, column - last_column),
            last => (row - last.map_or(0, |(last_row, _)| last_row), column),
        };
        self.cells += u64::from(lines) + u64::from(commas);
        self.bytes += text.len();
        if self.cells > MOST_CELLS || self.bytes > MOST_IN_FILE {
            return Err(WorkbookError::TooLarge);
        }
        let needs_quotes = text.contains([',', ';', '\t', '|', '"']);
        let text = if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
        if let Some(tab) = self.tabs.last_mut() {
            tab.csv.extend(["\n".repeat(lines as usize), ",".repeat(commas as usize), text]);
        }
        Ok(())
    }
}
