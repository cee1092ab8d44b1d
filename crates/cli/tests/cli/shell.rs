//! A folder to run the command in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;
use townsfolk::Content;

pub(crate) struct Shell(pub(crate) TempDir);

impl Shell {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().expect("a folder"))
    }

    /// Arguments are split at spaces, and `+` is a space within one.
    pub(crate) fn command(&self, line: &str) -> Command {
        let args = line.split(' ').map(|arg| arg.replace('+', " "));
        let mut command = Command::new(env!("CARGO_BIN_EXE_townsfolk"));
        command.args(args).current_dir(&self.0);
        command
    }

    pub(crate) fn run(&self, line: &str) -> Output {
        self.command(line).output().expect("it starts")
    }

    #[track_caller]
    pub(crate) fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{line}: {}",
            String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat())
        );
        String::from_utf8(output.stdout).expect("UTF-8")
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).expect("one JSON value")
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).expect("a file")
    }

    /// Writes the village to `folder`, with `more` in a file beside it.
    pub(crate) fn content(&self, folder: &str, more: &str) {
        let folder = self.0.path().join(folder);
        fs::create_dir(&folder).expect("a folder");
        for (name, text) in Content::village_files().chain(Some(("zz.toml", ""))) {
            fs::write(folder.join(name), if text.is_empty() { more } else { text })
                .expect("a file");
        }
    }
}
