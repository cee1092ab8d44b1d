use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::{NamedTempFile, TempPath};

/// Replaces the file at `path` with what `write` writes, or on any failure leaves it as it was.
///
/// The bytes go to a temporary name in the same folder, are synced, and are then renamed, so a
/// crash leaves the old file or the new one. A symbolic link is followed, and permissions are kept.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    let folder = match path.parent() {
        // Renaming over a device or a pipe would destroy it.
        Some(folder) if old.as_ref().is_none_or(fs::Metadata::is_file) => folder,
        _ => return Err(io::Error::other("it is not a regular file")),
    };
    let mut draft = draft_in(folder)?;

    let mut buffered = BufWriter::with_capacity(1 << 16, draft.as_file_mut());
    write(&mut buffered)?;
    let file = buffered.into_inner()?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    draft.persist(&path)?;
    // Makes the rename itself last. The file is whole either way, and not every system can do it.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A new file that goes when it is dropped. It is numbered rather than named at random, since seeding
/// that leaves a block behind which a C game's leak check reports.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    loop {
        let path = folder.join(format!(
            ".townsfolk-{}-{}",
            std::process::id(),
            DRAFTS.fetch_add(1, Ordering::Relaxed)
        ));
        match OpenOptions::new().write(true).create_new(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return Ok(NamedTempFile::from_parts(file?, TempPath::try_from_path(path)?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save");
        replace_file(&path, |sink| sink.write_all(b"old")).unwrap();
        let failed = replace_file(&path, |sink| {
            sink.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_folder_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let error = replace_file(folder.path(), |_| Ok(())).unwrap_err();
        assert_eq!(error.to_string(), "it is not a regular file");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
        fs::write(&target, "old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        replace_file(&link, |sink| sink.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
    }
}
