use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::{NamedTempFile, TempPath};

const DRAFT: &str = ".townsfolk-";

/// Replaces the file at `path` with what `write` writes, or on any failure leaves it as it was.
///
/// The bytes go to a temporary name in the same folder, are synced, and are then renamed, so a
/// crash leaves the old file or the new one. A symbolic link is followed, and permissions are kept.
/// Drafts that earlier crashes left in that folder are deleted.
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
    sweep(folder);
    let mut draft = draft_in(folder)?;
    // Held from before the first byte until after the rename. Where there are no locks, nothing is swept.
    let _ = draft.as_file().lock();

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
            "{DRAFT}{}-{}",
            std::process::id(),
            DRAFTS.fetch_add(1, Ordering::Relaxed)
        ));
        match OpenOptions::new().write(true).create_new(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return Ok(NamedTempFile::from_parts(file?, TempPath::try_from_path(path)?)),
        }
    }
}

/// Deletes each draft in `folder` that no process has locked. An empty one may be about to be, and stays.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_draft(name: &str) -> bool {
    let numbers = name.strip_prefix(DRAFT).and_then(|rest| rest.split_once('-'));
    numbers.is_some_and(|(process, count)| {
        process.parse::<u32>().is_ok() && count.parse::<u64>().is_ok()
    })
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
    fn a_draft_that_a_crash_left_is_swept_up_and_nothing_else_is() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        let others = [".townsfolk-notes", ".townsfolk-7-1.bak", ".townsfolk-my-1", "townsfolk-7-1"];
        for name in others.into_iter().chain([".townsfolk-7-1"]) {
            fs::write(at(name), "half a world").unwrap();
        }
        fs::write(at(".townsfolk-7-2"), "").unwrap();
        replace_file(&at("save"), |sink| sink.write_all(b"new")).unwrap();
        assert!(!at(".townsfolk-7-1").exists());
        assert!(others.into_iter().chain([".townsfolk-7-2"]).all(|name| at(name).exists()));
    }

    #[test]
    fn a_draft_that_is_being_written_is_not_swept_up() {
        let folder = tempfile::tempdir().unwrap();
        let [slow, quick] = ["slow", "quick"].map(|name| folder.path().join(name));
        replace_file(&slow, |sink| {
            sink.write_all(b"first, ").and_then(|()| sink.flush())?;
            replace_file(&quick, |sink| sink.write_all(b"meanwhile"))?;
            sink.write_all(b"last")
        })
        .unwrap();
        assert_eq!(fs::read(&slow).unwrap(), b"first, last");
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
