//! The file that `--out` names. Every command that writes a single file goes through [`Destination`].

use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use townsfolk::World;
use townsfolk_store::{follow_links, is_world_file, replace_file};

use crate::output::CommandOutput;

/// A path that has been found fit for an output, before the work of making that output.
///
/// The path is checked again when it is written, since a long bake leaves time for a file to appear there.
pub(crate) struct Destination {
    path: PathBuf,
    folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OutputKind {
    World,
    Page,
    /// Ties or family trees, for another program.
    Export,
}

impl Destination {
    /// Refuses a `path` that cannot be written, or that holds anything but an earlier output of this `kind`.
    pub(crate) fn check(path: &Path, kind: OutputKind) -> Result<Self> {
        let folder = writable_folder(path, kind).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), folder })
    }

    /// The folder that the file will be in.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn write_world(&self, world: &World) -> Result<()> {
        Self::check(&self.path, OutputKind::World)?;
        Ok(world.save(&self.path)?)
    }

    /// Writes a world that took long to make. If the file cannot be replaced, the world is kept beside it.
    pub(crate) fn write_world_or_rescue(&self, world: &World) -> Result<()> {
        let Err(error) = self.write_world(world) else { return Ok(()) };
        let mut rescue = self.path.clone().into_os_string();
        rescue.push(format!(".{}.rescued", std::process::id()));
        let rescue = Self { path: rescue.into(), folder: self.folder.clone() };
        match rescue.write_world(world) {
            Ok(()) => {
                bail!("{error:#}\nThe world was written to {} instead.", rescue.path.display())
            }
            // The first failure is the one to mend, and is most likely the cause of this one too.
            Err(_) => Err(error),
        }
    }

    /// Gives the absolute path of the page.
    pub(crate) fn write_page(&self, html: &str) -> Result<PathBuf> {
        self.write_text(html, OutputKind::Page)
    }

    /// Writes the `lines` of a file for another program, and says so.
    pub(crate) fn write_export(&self, lines: &[String]) -> Result<CommandOutput> {
        self.write_text(&(lines.join("\n") + "\n"), OutputKind::Export)?;
        Ok(CommandOutput::new(vec![format!("Wrote {}.", self.path.display())], ()))
    }

    fn write_text(&self, text: &str, kind: OutputKind) -> Result<PathBuf> {
        Self::check(&self.path, kind)?;
        let written = if is_stream(&self.path) {
            fs::write(&self.path, text)
        } else {
            replace_file(&self.path, |sink| sink.write_all(text.as_bytes()))
        };
        written
            .and_then(|()| std::path::absolute(&self.path))
            .with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn writable_folder(path: &Path, kind: OutputKind) -> Result<PathBuf> {
    let target = follow_links(path)?;
    let folder = target.parent().unwrap_or(&target).to_owned();
    if is_stream(path) {
        ensure!(kind != OutputKind::World, "it is not a regular file");
        return Ok(folder);
    }
    let is_named_as_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!(path.is_dir() || is_named_as_a_folder), "it is a folder");
    let as_typed = if path.is_symlink() { None } else { path.parent() };
    ensure!(folder.is_dir(), "there is no folder {}", as_typed.unwrap_or(&folder).display());
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        existing => check_replaceable(path, &existing?, kind)?,
    }
    tempfile::tempfile_in(&folder)?;
    Ok(folder)
}

fn check_replaceable(path: &Path, existing: &Metadata, kind: OutputKind) -> Result<()> {
    ensure!(existing.is_file(), "it is not a regular file");
    // Opening it for writing changes nothing, and refuses a file that its owner has made read-only.
    let file = File::options().read(true).write(true).open(path)?;
    let (is_ours, what) = match kind {
        OutputKind::World => (is_world_file(file)?, "a world file"),
        OutputKind::Page => {
            (townsfolk_inspector::Report::is_page(file)?, "a page that townsfolk wrote")
        }
        // A sheet that townsfolk wrote cannot be told from one that has been edited since.
        OutputKind::Export => (false, "empty"),
    };
    let is_content = path.extension().is_some_and(|extension| {
        ["toml", "ftl", "csv", "tsv"].iter().any(|content| extension.eq_ignore_ascii_case(content))
    });
    ensure!(is_ours || !is_content, "it is a content file");
    // An empty file, such as `mktemp` makes, has nothing to lose.
    ensure!(
        is_ours || existing.len() == 0,
        "it is there already, and is not {what}; choose another --out, or delete it first"
    );
    Ok(())
}

/// Whether `path` is a pipe or a device such as `/dev/null`, which takes bytes and has no content to replace.
#[cfg(unix)]
fn is_stream(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    fs::metadata(path).is_ok_and(|it| it.file_type().is_char_device() || it.file_type().is_fifo())
}

/// Whether `path` is `NUL`, which takes bytes and has no content to replace.
#[cfg(not(unix))]
fn is_stream(path: &Path) -> bool {
    path.as_os_str().eq_ignore_ascii_case("NUL")
}
