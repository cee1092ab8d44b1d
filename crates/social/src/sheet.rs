//! Ties as CSV, as a spreadsheet or a statistics package writes it.

use std::collections::BTreeMap;

use townsfolk_core::{GameTime, NpcId, Subject};

use crate::{Grid, KindDef, Kinds, Record, RowError, Society, Tie, TieError};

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

const COLUMNS: [&str; 6] = ["from", "to", "kind", "weight", "time", "believer"];
const REQUIRED: usize = 3;

impl Sheet {
    /// As [`parse`](Self::parse), for a file in UTF-8, Windows-1252, or UTF-16 with a byte-order mark.
    pub fn read(bytes: &[u8]) -> Result<Self, Vec<RowError>> {
        Self::parse(&Grid::decode(bytes).map_err(|error| vec![error])?)
    }

    /// Reads `text`, or says what is wrong with each row that cannot be read.
    pub fn parse(text: &str) -> Result<Self, Vec<RowError>> {
        let grid = Grid::parse(text, &COLUMNS);
        let columns = grid.columns(COLUMNS, REQUIRED).map_err(|error| vec![error])?;
        let (mut rows, mut errors) = (Vec::new(), Vec::new());
        for record in &grid.rows {
            match grid.cells(record, columns).and_then(|cells| Row::read(record, cells)) {
                Ok(row) => rows.push(row),
                Err(message) => errors.push(record.error(message)),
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
    fn read(&Record { line, .. }: &Record, cells: [Option<&str>; 6]) -> Result<Self, String> {
        let [Some(from), Some(to), Some(kind), weight, time, believer] = cells else {
            let missing = cells.iter().position(Option::is_none).unwrap_or(0);
            return Err(format!("`{}` is empty", COLUMNS[missing]));
        };
        let weight = weight.map_or(Ok(1.0), |text| Grid::number("weight", text))?;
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
        let time = time.map_or(Ok(f64::NEG_INFINITY), |text| Grid::number("time", text))?;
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
