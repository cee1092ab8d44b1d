//! What a benchmark found, for people and as JSON.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Sheet(pub(crate) Vec<Figure>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Figure {
    /// What it is, with its unit.
    pub(crate) measure: String,
    pub(crate) value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    beside: Option<Beside>,
}

/// The same measure of a peer or a baseline, in the same run.
#[derive(Serialize, Deserialize)]
struct Beside {
    name: String,
    value: f64,
    /// Ours over this. There is none if this is 0.
    ratio: Option<f64>,
}

impl Sheet {
    pub(crate) fn add(&mut self, measure: impl ToString, value: f64) -> &mut Figure {
        self.0.push_mut(Figure { measure: measure.to_string(), value, beside: None })
    }

    pub(crate) fn get(&self, measure: &str) -> Option<f64> {
        self.0.iter().find(|figure| figure.measure == measure).map(|figure| figure.value)
    }

    /// Adds each of `ours`, beside the same measure of `theirs`, which is called `name`.
    pub(crate) fn compare(&mut self, ours: Self, name: &str, theirs: &Self) {
        for Figure { measure, value, .. } in ours.0 {
            let (other, figure) = (theirs.get(&measure), self.add(measure, value));
            other.inspect(|other| figure.beside(name, *other));
        }
    }
}

impl Figure {
    pub(crate) fn beside(&mut self, name: impl ToString, value: f64) {
        let ratio = (value != 0.0).then(|| self.value / value);
        self.beside = Some(Beside { name: name.to_string(), value, ratio });
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.0.iter().map(|figure| figure.measure.chars().count()).max().unwrap_or(0);
        for Figure { measure, value, beside } in &self.0 {
            write!(f, "  {measure:width$} {:>10}", short(*value))?;
            if let Some(Beside { name, value, ratio }) = beside {
                let ratio = match *ratio {
                    Some(ratio) if ratio > 0.0 && ratio < 0.2 => {
                        format!("1/{}", short(ratio.recip()))
                    }
                    ratio => ratio.map(short).unwrap_or_default(),
                };
                write!(f, " {ratio:>8} of {} ({name})", short(*value))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// To three figures, or to a whole number if that has more.
fn short(value: f64) -> String {
    let decimals = if value.fract() == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    format!("{value:.*}", decimals as usize)
}
