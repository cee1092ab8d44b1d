//! One download.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A zip file that is yet to be written.
pub(crate) struct Pack {
    name: String,
    entries: BTreeMap<String, Entry>,
}

enum Entry {
    Copy(PathBuf),
    Text(String),
}

impl Pack {
    /// A pack for this `platform`, with the licences in the folder `home`.
    pub(super) fn new(root: &Path, platform: &str, home: &str) -> Self {
        let mut pack =
            Self { name: format!("townsfolk-{VERSION}-{platform}.zip"), entries: BTreeMap::new() };
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            pack.copy(format!("{home}/{licence}"), root.join(licence));
        }
        pack
    }

    pub(super) fn copy(&mut self, to: String, file: PathBuf) {
        self.entries.insert(to, Entry::Copy(file));
    }

    pub(super) fn copy_folder(&mut self, to: &str, folder: &Path) -> Result<()> {
        for entry in
            fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
        {
            let entry = entry?;
            let to = format!("{to}/{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                self.copy_folder(&to, &entry.path())?;
            } else {
                self.copy(to, entry.path());
            }
        }
        Ok(())
    }

    /// Adds `template`, with the version for `@VERSION@`, and each of `values` for its name.
    pub(super) fn fill(
        &mut self,
        to: String,
        template: &Path,
        values: &[(&str, &str)],
    ) -> Result<()> {
        let text = fs::read_to_string(template)
            .with_context(|| format!("cannot read {}", template.display()))?;
        let values = values.iter().chain(&[("VERSION", VERSION)]);
        let text =
            values.fold(text, |text, (name, value)| text.replace(&format!("@{name}@"), value));
        self.entries.insert(to, Entry::Text(text));
        Ok(())
    }

    /// Writes the zip file, and gives its path.
    pub(super) fn write_in(&self, folder: &Path) -> Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let path = folder.join(&self.name);
        let mut zip = ZipWriter::new(File::create(&path)?);
        for (name, entry) in &self.entries {
            let mode = if name.contains("/bin/") { 0o755 } else { 0o644 };
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            match entry {
                Entry::Text(text) => zip.write_all(text.as_bytes())?,
                Entry::Copy(file) => {
                    let copied =
                        File::open(file).and_then(|mut file| io::copy(&mut file, &mut zip));
                    copied.with_context(|| format!("cannot pack {}", file.display()))?;
                }
            }
        }
        zip.finish()?;
        Ok(path)
    }

    /// Writes the zip file in `folder`, and unpacks it there as a user would.
    pub(crate) fn unpack_in(&self, folder: &Path) -> Result<()> {
        let path = self.write_in(folder)?;
        ZipArchive::new(File::open(&path)?)?.extract(folder)?;
        Ok(fs::remove_file(path)?)
    }
}
