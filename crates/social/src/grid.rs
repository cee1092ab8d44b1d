//! The cells of a CSV file, however a spreadsheet or a statistics package has saved it.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

/// A header, and the rows under it that are not blank.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Its cells are in lower case, with `_` between words.
    pub header: Record,
    /// In the order of the file.
    pub rows: Vec<Record>,
    delimiter: u8,
}

/// One row of a [`Grid`].
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The line of the file that it starts on, counted from 1.
    pub line: u64,
    /// Without spaces around them.
    pub cells: Vec<String>,
}

/// What is wrong with one row of a CSV file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {line}: {message}")]
#[non_exhaustive]
pub struct RowError {
    /// The line of the file, counted from 1. The header is a row too.
    pub line: u64,
    /// What is wrong.
    pub message: String,
}

/// How many rows of titles and notes there can be above the header.
const TITLES: usize = 20;
/// What the letters of other code pages turn into in Windows-1252, and no word there has within it.
const SYMBOLS: &str = "‚ƒ„†‡‰£¥³¹¼½¾¿";
/// What makes a spreadsheet take a cell for a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

impl Grid {
    /// A file's text: by its byte-order mark, or else as UTF-8, or else as Windows-1252.
    pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, RowError> {
        let (text, is_guess) = match (Encoding::for_bom(bytes), str::from_utf8(bytes)) {
            (None, Ok(text)) => (text.into(), false),
            (mark, _) => (WINDOWS_1252.decode(bytes).0, mark.is_none()),
        };
        let is_foreign = |line: &str| {
            let (letters, is_accent) =
                (Vec::from_iter(line.chars()), |letter: char| !letter.is_ascii());
            let is_garbled = |three: &[char]| {
                let is_within_word = three[0].is_alphabetic() && three[2].is_alphabetic();
                is_accent(three[1])
                    && (three[0].is_lowercase() && three[1].is_uppercase()
                        || is_within_word && SYMBOLS.contains(three[1]))
            };
            // No western word has four accents in a row, or is of three and nothing else.
            line.split(|letter: char| letter.is_ascii()).any(|run| run.chars().count() >= 4)
                || line
                    .split(|letter: char| !letter.is_alphabetic())
                    .any(|word| word.chars().count() >= 3 && word.chars().all(is_accent))
                || letters.iter().any(|letter| is_accent(*letter) && letter.is_control())
                || letters.windows(3).any(is_garbled)
        };
        let fault = |line: &str| match line {
            _ if line.contains(['\0', '\u{fffd}']) => Some("this is not text that can be read"),
            _ => (is_guess && is_foreign(line)).then_some("this is neither UTF-8 nor Windows-1252"),
        };
        let found = (1..).zip(text.lines()).find_map(|(line, text)| Some((line, fault(text)?)));
        match found {
            Some((line, fault)) => {
                Err(RowError { line, message: format!("{fault}; save it as CSV UTF-8") })
            }
            None => Ok(text),
        }
    }

    /// Reads `text`. Its header is the first row, split at commas, semicolons or tabs, that has the most of
    /// the `known` names.
    pub fn parse(text: &str, known: &[&str]) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let candidates = [b',', b';', b'\t'].into_iter().flat_map(|delimiter| {
            records(&text, delimiter).take(TITLES + 1).map(move |Record { line, cells }| {
                (delimiter, Record { line, cells: cells.iter().map(|cell| plain(cell)).collect() })
            })
        });
        let rank = |(_, row): &(u8, Record)| {
            let names = row.cells.iter().filter(|cell| known.contains(&cell.as_str())).count();
            (std::cmp::Reverse(names), row.line, std::cmp::Reverse(row.cells.len()))
        };
        match candidates.min_by_key(rank) {
            Some((delimiter, header)) => Self {
                rows: records(&text, delimiter).filter(|row| row.line > header.line).collect(),
                header,
                delimiter,
            },
            None => Self { header: Record { line: 1, cells: Vec::new() }, ..Self::default() },
        }
    }

    /// Whether there is a column with this `name`.
    pub fn has(&self, name: &str) -> bool {
        self.header.cells.iter().any(|cell| cell == name)
    }

    /// Where the columns with these `names` are. The first `required` of them must be there.
    pub fn columns<const N: usize>(
        &self,
        names: [&str; N],
        required: usize,
    ) -> Result<[Option<usize>; N], RowError> {
        let (header, mut columns) = (&self.header.cells, [None; N]);
        for (position, name) in header.iter().enumerate() {
            if names
                .iter()
                .position(|known| known == name)
                .is_some_and(|column| columns[column].replace(position).is_some())
            {
                return Err(self.header.error(format!("there are two columns `{name}`")));
            }
        }
        for (number, wanted) in
            names.into_iter().enumerate().filter(|(number, _)| columns[*number].is_none())
        {
            // To pass over a misspelt `believer` would turn beliefs into the truth.
            let is_near = |name: &&String| {
                !names.contains(&name.as_str())
                    && name.len() > 3
                    && name.starts_with(&wanted[..1])
                    && strsim::damerau_levenshtein(name, wanted) <= wanted.len() / 4
            };
            if let Some(name) =
                header.iter().filter(|name| name.len() < 2 * wanted.len()).find(is_near)
            {
                return Err(self
                    .header
                    .error(format!("there is a column `{name}`; did you mean `{wanted}`?")));
            } else if number < required {
                return Err(self.header.error(format!(
                    "there is no column `{wanted}`; the header must name `{}`",
                    names[..required].join("`, `")
                )));
            }
        }
        Ok(columns)
    }

    /// What `row` has in each of `columns`, if that is not empty and the row is sound.
    pub fn cells<'a, const N: usize>(
        &self,
        row: &'a Record,
        columns: [Option<usize>; N],
    ) -> Result<[Option<&'a str>; N], String> {
        let (width, cells) = (self.header.cells.len(), columns.map(|column| row.cell(column?)));
        if row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(format!("it has {} cells, and the header has {width}", row.cells.len()));
        }
        // A note can have several lines, but not ones that look like rows.
        let looks_like_a_row =
            |line: &str| line.matches(char::from(self.delimiter)).count() >= width.max(3) - 1;
        if cells.iter().flatten().any(|cell| cell.contains('\n'))
            || row.cells.iter().any(|cell| cell.lines().skip(1).any(looks_like_a_row))
        {
            return Err("a cell runs on to the next line; is a quotation mark missing?".to_owned());
        }
        Ok(cells)
    }

    /// A finite number, with a point or a comma before its fraction. Never -0, which would sort before 0.
    pub fn number(column: &str, text: &str) -> Result<f64, String> {
        let number = text.replacen(',', ".", 1).replacen('\u{2212}', "-", 1).parse::<f64>().ok();
        let number = number.filter(|number| number.is_finite()).map(|number| number + 0.0);
        number.ok_or_else(|| format!("`{column}` must be a number, not `{text}`"))
    }

    /// `text` as a cell that no spreadsheet will take for a formula, and that [`parse`](Self::parse) reads back.
    pub fn as_text(text: &str) -> Cow<'_, str> {
        if text.trim_start_matches('\'').starts_with(FORMULA) {
            format!("'{text}").into()
        } else {
            text.into()
        }
    }
}

impl Record {
    /// The cell in `column`, unless it is empty.
    pub fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// That this is what is wrong with the row.
    pub fn error(&self, message: String) -> RowError {
        RowError { line: self.line, message }
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    // Nothing can go wrong in reading text that is in memory, with rows of any length.
    let rows = reader.into_records().flatten().filter(|record| !record.iter().all(str::is_empty));
    rows.map(|record| {
        // A record's position is that of any blank lines before it.
        let blanks = |byte: u64| {
            text.bytes().skip(byte as usize).take_while(|byte| *byte == b'\n').count() as u64
        };
        let line =
            record.position().map_or(1, |position| position.line() + blanks(position.byte()));
        Record { line, cells: record.iter().map(|cell| bare(cell).to_owned()).collect() }
    })
}

/// The reader leaves the quotation marks on a cell that has a space before it.
fn bare(cell: &str) -> &str {
    let cell = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    cell.strip_prefix('\'')
        .filter(|rest| rest.trim_start_matches('\'').starts_with(FORMULA))
        .unwrap_or(cell)
}

/// A column's name in lower case, with `_` between its words.
fn plain(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_whitespace() || "_:.".contains(letter));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_").to_lowercase()
}
