//! Ties as CSV, as a spreadsheet or a statistics package writes it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use encoding_rs::{Encoding, WINDOWS_1252};
use townsfolk_core::{GameTime, NpcId, Subject};

use crate::{KindDef, Kinds, Society, Tie, TieError};

/// The rows of a ties file, in order of time and then as written.
///
/// Its columns are `from`, `to` and `kind`, and optionally `weight`, `time` and `believer`, in any
/// order and case. Others are passed over. Commas, semicolons or tabs separate them.
#[derive(Clone, Debug)]
pub struct Sheet {
    rows: Vec<Row>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The line of the file that it starts on, counted from 1.
    pub line: u64,
    /// Whose tie it is.
    pub from: String,
    /// Whom it is to.
    pub to: String,
    /// The key of its kind.
    pub kind: String,
    /// From -1 to 1, and 1 if not given. 0 ends the tie.
    pub weight: f32,
    /// Only its order matters. A row without one comes before all that have one.
    pub time: f64,
    /// Whose belief it is, if it is not the truth.
    pub believer: Option<String>,
    /// The whole part of the time, since nanoseconds do not fit in a float.
    exact: i128,
}

/// What is wrong with one row of a ties file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {line}: {message}")]
#[non_exhaustive]
pub struct RowError {
    /// The line of the file, counted from 1. The header is a row too.
    pub line: u64,
    /// What is wrong.
    pub message: String,
}

const COLUMNS: [&str; 6] = ["from", "to", "kind", "weight", "time", "believer"];
const REQUIRED: usize = 3;

impl Sheet {
    /// A file's text: by its byte-order mark, or else as UTF-8, or else as Windows-1252.
    pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
        match (Encoding::for_bom(bytes), str::from_utf8(bytes)) {
            (None, Ok(text)) => text.into(),
            _ => WINDOWS_1252.decode(bytes).0,
        }
    }

    /// Reads `text`, or says what is wrong with each row that cannot be read.
    pub fn parse(text: &str) -> Result<Self, Vec<RowError>> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let header = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(|each| header.matches(char::from(*each)).count());
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter.unwrap_or(b','))
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        // A record's position is that of any blank lines before it.
        let line = |record: &csv::StringRecord| {
            let blanks = |byte: u64| {
                text.bytes().skip(byte as usize).take_while(|byte| *byte == b'\n').count()
            };
            record.position().map_or(1, |position| position.line() + blanks(position.byte()) as u64)
        };
        // Nothing can go wrong in reading text that is in memory, with rows of any length.
        let mut records =
            reader.records().flatten().filter(|record| !record.iter().all(str::is_empty));

        let header = records.next().unwrap_or_default();
        let columns =
            columns(&header).map_err(|message| vec![RowError { line: line(&header), message }])?;
        let (mut rows, mut errors) = (Vec::new(), Vec::new());
        for record in records {
            match Row::read(line(&record), &record, header.len(), columns) {
                Ok(row) => rows.push(row),
                Err(message) => errors.push(RowError { line: line(&record), message }),
            }
        }
        rows.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.exact.cmp(&b.exact)));
        // It is how R writes an empty cell.
        if rows.iter().all(|row| row.from != "NA" && row.to != "NA") {
            rows.iter_mut().for_each(|row| _ = row.believer.take_if(|name| name == "NA"));
        }
        if errors.is_empty() { Ok(Self { rows }) } else { Err(errors) }
    }

    /// The rows, in the order in which they take effect.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// A society of just these ties at time zero, and the entity that each name stands for.
    ///
    /// No kind fades. Whatever has a `member` is a group, and the rest are characters.
    pub fn society(&self) -> Result<(Society, BTreeMap<&str, Subject>), RowError> {
        let mut kinds = Kinds::default();
        for row in self.rows.iter().filter(|row| row.kind != "member") {
            kinds.define(KindDef::new(&row.kind)).map_err(|error| row.error(error))?;
        }
        let (mut society, mut entities) = (Society::new(kinds), BTreeMap::new());
        for row in self.rows.iter().filter(|row| row.kind == "member") {
            if !entities.contains_key(row.to.as_str()) {
                let group =
                    society.add_group(&row.to, &row.to).map_err(|error| row.error(error))?;
                entities.insert(row.to.as_str(), group.into());
            }
        }
        for row in &self.rows {
            row.apply(&mut society, &mut entities).map_err(|error| row.error(error))?;
        }
        Ok((society, entities))
    }
}

impl Row {
    fn read(
        line: u64,
        record: &csv::StringRecord,
        width: usize,
        columns: [Option<usize>; 6],
    ) -> Result<Self, String> {
        if record.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(format!("it has {} cells, and the header has {width}", record.len()));
        }
        let cells =
            columns.map(|column| record.get(column?).map(unquoted).filter(|cell| !cell.is_empty()));
        let [Some(from), Some(to), Some(kind), weight, time, believer] = cells else {
            let missing = cells.iter().position(Option::is_none).unwrap_or(0);
            return Err(format!("`{}` is empty", COLUMNS[missing]));
        };
        // A note can have several lines, but not ones that look like rows.
        let looks_like_a_row = |line: &str| line.matches([',', ';', '\t']).count() >= REQUIRED - 1;
        if cells.iter().flatten().any(|cell| cell.contains('\n'))
            || record.iter().any(|cell| cell.lines().skip(1).any(looks_like_a_row))
        {
            return Err("a cell runs on to the next line; is a quotation mark missing?".to_owned());
        }
        let weight = weight.map_or(Ok(1.0), |text| number("weight", text))?;
        if !(-1.0..=1.0).contains(&weight) {
            return Err(format!("`weight` must be from -1 to 1, not {weight}"));
        }
        if let Some(text) = time.filter(|text| {
            text.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3)
        }) {
            return Err(format!(
                "`time` is `{text}`, which can be read two ways; write it without a comma"
            ));
        }
        let exact = time.and_then(|text| text.parse().ok());
        let time = time.map_or(Ok(f64::NEG_INFINITY), |text| number("time", text))?;
        let exact = exact.unwrap_or(time as i128);
        let [from, to, kind] = [from, to, kind].map(str::to_owned);
        Ok(Self {
            line,
            from,
            to,
            kind,
            weight: weight as f32,
            time,
            exact,
            believer: believer.map(str::to_owned),
        })
    }

    fn apply<'a>(
        &'a self,
        society: &mut Society,
        entities: &mut BTreeMap<&'a str, Subject>,
    ) -> Result<(), TieError> {
        let mut entity = |name: &'a str| {
            let next = NpcId::first_in(entities.len() as u32).into();
            let entity = *entities.entry(name).or_insert(next);
            society.add(entity).map(|()| entity)
        };
        let (from, to) = (entity(&self.from)?, entity(&self.to)?);
        let believer = self.believer.as_deref().map(entity).transpose()?;
        let tie = Tie::new(from, society.kinds().find(&self.kind)?, to, self.weight);
        match believer {
            Some(believer) => society.believe(GameTime::ZERO, believer, tie),
            None => society.set(GameTime::ZERO, tie),
        }
    }

    fn error(&self, error: TieError) -> RowError {
        RowError { line: self.line, message: error.to_string() }
    }
}

/// Where in `header` each of [`COLUMNS`] is.
fn columns(header: &csv::StringRecord) -> Result<[Option<usize>; 6], String> {
    let mut columns = [None; 6];
    for (position, name) in header.iter().enumerate() {
        let lower = unquoted(name).to_lowercase();
        match COLUMNS.iter().position(|known| *known == lower) {
            Some(column) if columns[column].replace(position).is_some() => {
                return Err(format!("there are two columns `{lower}`"));
            }
            _ => {}
        }
    }
    let absent = COLUMNS.into_iter().zip(columns).filter(|(_, column)| column.is_none());
    for (wanted, _) in absent {
        // To pass over a misspelt `believer` would turn beliefs into the truth.
        let is_near = |name: &&str| {
            let name = name.to_lowercase();
            !COLUMNS.contains(&name.as_str())
                && name.len() > 3
                && name.starts_with(&wanted[..1])
                && strsim::damerau_levenshtein(&name, wanted) <= wanted.len() / 4
        };
        match header.iter().find(is_near) {
            Some(name) => {
                return Err(format!("there is a column `{name}`; did you mean `{wanted}`?"));
            }
            None if COLUMNS[..REQUIRED].contains(&wanted) => {
                return Err(format!(
                    "there is no column `{wanted}`; the first row must name `from`, `to` and `kind`"
                ));
            }
            None => {}
        }
    }
    Ok(columns)
}

/// The reader leaves the quotation marks on a cell that has a space before it.
fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// A finite number, with a point or a comma before its fraction. Never -0, which would sort before 0.
fn number(column: &str, text: &str) -> Result<f64, String> {
    let number = text.replacen(',', ".", 1).replacen('\u{2212}', "-", 1).parse::<f64>().ok();
    let number = number.filter(|number| number.is_finite()).map(|number| number + 0.0);
    number.ok_or_else(|| format!("`{column}` must be a number, not `{text}`"))
}
