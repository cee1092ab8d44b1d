use std::io::{self, BufWriter, Write};

use std::path::Path;

use serde_json::Value;

/// A command's result, both for people and for scripts. Nothing is printed until it is whole.
pub(crate) struct CommandOutput {
    pub(crate) lines: Vec<String>,
    pub(crate) json: Value,
    pub(crate) status: ExitStatus,
    pub(crate) is_silent: bool,
}

/// The exit codes.
#[derive(Clone, Copy)]
pub(crate) enum ExitStatus {
    Done = 0,
    /// The command worked and its answer is no, as for a scenario that failed.
    No = 1,
    Failed = 2,
    Interrupted = 130,
}

impl CommandOutput {
    pub(crate) fn new(lines: Vec<String>, json: impl Into<Value>) -> Self {
        Self { lines, json: json.into(), status: ExitStatus::Done, is_silent: false }
    }

    /// For a command that has printed all that it had to as it ran.
    pub(crate) fn silent() -> Self {
        Self { is_silent: true, ..Self::new(Vec::new(), ()) }
    }

    /// Sets the exit status to [`ExitStatus::No`] unless the answer is `ok`.
    pub(crate) fn answering(self, ok: bool) -> Self {
        Self { status: if ok { ExitStatus::Done } else { ExitStatus::No }, ..self }
    }

    pub(crate) fn print(&self, json: bool) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        if json && !self.is_silent {
            writeln!(out, "{:#}", self.json)?;
        } else {
            self.lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
        }
        out.flush()
    }
}

/// `rows` with their columns lined up.
pub(crate) fn table<const N: usize>(rows: &[[String; N]]) -> Vec<String> {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    rows.iter()
        .map(|row| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect())
        .collect()
}

/// `number` with its thousands marked.
pub(crate) fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `path` as one word for this system's shell.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if cfg!(windows) { quoted_for_windows(&text) } else { quoted_for_unix(&text) }
}

fn quoted_for_unix(text: &str) -> String {
    if is_plain(text, "/._-") {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Double quotes serve both cmd and PowerShell. Within them PowerShell still reads `$` and `` ` ``, so a path that
/// has either is quoted for PowerShell alone.
fn quoted_for_windows(text: &str) -> String {
    if is_plain(text, r"\/:._-") {
        text.to_owned()
    } else if text.contains(['$', '`']) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        // A backslash would escape the closing quote.
        format!("\"{}\"", text.trim_end_matches('\\'))
    }
}

fn is_plain(text: &str, marks: &str) -> bool {
    text.chars().all(|letter| letter.is_alphanumeric() || marks.contains(letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_one_word_in_each_shell() {
        assert_eq!(
            ["a/b.world", "Tam's town"].map(quoted_for_unix),
            ["a/b.world", r"'Tam'\''s town'"]
        );
        assert_eq!(
            [r"C:\saves\a.world", r"My Games\Tam's town\", "Tam's $5"].map(quoted_for_windows),
            [r"C:\saves\a.world", r#""My Games\Tam's town""#, "'Tam''s $5'"]
        );
    }
}
