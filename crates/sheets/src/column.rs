//! Finding the columns that a sheet should have, and accounting for the rest.

use townsfolk_core::spelling::fold;

use crate::{Grid, RowError};

/// A column that one sort of sheet can have.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// Its heading.
    pub name: &'static str,
    /// Other headings that people give it. A sheet that has one of them in its place is refused.
    pub stand_ins: &'static [&'static str],
}

impl Column {
    /// The column with this `name` and these `stand_ins`.
    pub const fn new(name: &'static str, stand_ins: &'static [&'static str]) -> Self {
        Self { name, stand_ins }
    }

    fn is_misspelt_as(self, heading: &str) -> bool {
        (4..2 * self.name.len()).contains(&heading.len())
            && heading.starts_with(&self.name[..1])
            && strsim::damerau_levenshtein(heading, self.name) <= self.name.len() / 4
    }

    /// Whether `heading` plainly means this column, as `strength` and `tie weight (0-1)` mean `weight`.
    fn is_meant_by(self, heading: &str) -> bool {
        let words = || heading.split(|it: char| !it.is_alphanumeric());
        let is_remark =
            words().any(|word| ["note", "notes", "comment", "comments"].contains(&word));
        // `at`, `to`, `with` and `from` turn up in headings that have nothing to do with them.
        let is_distinctive = !["at", "to", "with", "from", "id", "who"].contains(&self.name);
        self.stand_ins.contains(&heading)
            || is_distinctive && !is_remark && words().any(|word| word == self.name)
    }
}

impl Grid {
    /// Finds the `wanted` columns, and marks them as read. The first `required` of them must be there.
    ///
    /// A column that is missing is an error if an unread one is plainly meant for it. Passing over a
    /// misspelt `believer`, for example, would turn beliefs into the truth.
    pub fn find_columns<const N: usize>(
        &mut self,
        wanted: [Column; N],
        required: usize,
    ) -> Result<[Option<usize>; N], RowError> {
        let mut found = [None; N];
        for position in 0..self.headings().len() {
            let heading = &self.headings()[position];
            if let Some(column) = wanted.iter().position(|column| column.name == heading) {
                if found[column].replace(position).is_some() {
                    return Err(self.header_error(format!("there are two columns `{heading}`")));
                }
                self.mark_read(position);
            }
        }
        for (number, column) in wanted.into_iter().enumerate().filter(|it| found[it.0].is_none()) {
            let name = column.name;
            let mut unread = self.unread_columns();
            let message = if let Some((_, heading)) = unread.find(|it| column.is_misspelt_as(it.1))
            {
                format!("there is a column `{heading}`; did you mean `{name}`?")
            } else if let Some((_, heading)) =
                self.dropped_columns().find(|it| column.is_meant_by(it.1))
            {
                stand_in_message(heading, name)
            } else if number < required {
                let names = Vec::from_iter(wanted[..required].iter().map(|column| column.name));
                format!(
                    "there is no column `{name}`; the header must name `{}`",
                    names.join("`, `")
                )
            } else {
                continue;
            };
            return Err(self.header_error(message));
        }
        Ok(found)
    }

    /// The position and heading of each column that holds something and is not read.
    ///
    /// A heading that starts with `#` marks a column of the writers' own, which is left out.
    pub fn dropped_columns(&self) -> impl Iterator<Item = (usize, &str)> {
        self.unread_columns().filter(|(position, _)| self.is_filled(*position))
    }

    /// A warning for each of the [dropped columns](Self::dropped_columns).
    pub fn warnings(&self) -> impl Iterator<Item = RowError> {
        self.dropped_columns().map(|(position, heading)| {
            self.header_error(match heading {
                "" => format!("column {} has no heading, and is not read", position + 1),
                _ => format!(
                    "the column `{heading}` is not read; if that is meant, head it `# {heading}`"
                ),
            })
        })
    }

    /// Refuses the sheet because its column `heading` stands for the missing column `name`.
    pub fn stand_in_error(&self, heading: &str, name: &str) -> RowError {
        self.header_error(stand_in_message(heading, name))
    }

    fn unread_columns(&self) -> impl Iterator<Item = (usize, &str)> {
        let headings = self.headings().iter().map(String::as_str).enumerate();
        headings.filter(|(position, heading)| !self.is_read(*position) && !heading.starts_with('#'))
    }
}

fn stand_in_message(heading: &str, name: &str) -> String {
    format!(
        "there is a column `{heading}` and no column `{name}`; head it `{name}`, or `# {heading}` if it is not to be read"
    )
}

/// A heading in lower case, with `_` between its words, and without a closing `*` or `?`.
pub(crate) fn plain_heading(heading: &str) -> String {
    let heading = fold(heading);
    let words = heading.trim_end_matches(['*', '?']).split(['_', ':', '.']);
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}
