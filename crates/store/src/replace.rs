//! Replacing a file so that its path holds the old content or the new at every moment.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

use crate::{WorldFile, file_lock};

const DRAFT: &str = ".townsfolk-";
/// The pause before each new try at a file that is in use. A virus scanner or an indexer soon closes it.
const RETRY_PAUSES_MS: [u64; 7] = [0, 5, 15, 40, 100, 250, 600];

/// Replaces the file at `path` with what `write` writes, or on any failure leaves it as it was.
///
/// The bytes go to a temporary name in the same folder, are synced, and are then renamed, so a
/// crash leaves the old file or the new one. A symbolic link is followed, and permissions are kept.
/// Drafts that earlier crashes left in that folder are deleted.
///
/// A [`WorldFile`] that has the old file open goes on reading the old content.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?),
    };
    let path = follow_links(path)?;
    let folder = match path.parent() {
        // Renaming over a device or a pipe would destroy it.
        Some(folder) if old.as_ref().is_none_or(fs::Metadata::is_file) => folder,
        _ => return Err(io::Error::other("it is not a regular file")),
    };
    // Windows would refuse the rename with the error that it gives for a file in use.
    if cfg!(windows) && old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    sweep(folder);
    let mut draft = draft_in(folder)?;
    // Held from before the first byte until after the rename. Where there are no locks, nothing is swept.
    let _ = file_lock::lock(draft.as_file());

    let mut buffered = BufWriter::with_capacity(1 << 16, draft.as_file_mut());
    write(&mut buffered)?;
    let file = buffered.into_inner()?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    rename_over(&path, || fs::rename(draft.path(), &path))?;
    draft.disable_cleanup(true);
    drop(draft);
    sync_folder(folder)
}

/// The absolute path of the file that writing to `path` would write, whether or not that file exists yet.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..=MOST_LINKS {
        match path.parent() {
            Some(folder) if path.is_symlink() => path = folder.join(fs::read_link(&path)?),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// Calls `rename`, which replaces the file at `path` in one step, until that file is not in use.
///
/// Some file systems cannot replace an open file: on Windows, all but NTFS. Moving the old file aside first would
/// work there, but a crash could then leave nothing at the path. So our own readers are moved instead.
fn rename_over(path: &Path, mut rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let (mut renamed, mut closed) = (rename(), Ok(()));
    for pause in RETRY_PAUSES_MS {
        if !renamed.as_ref().is_err_and(is_in_use) {
            break;
        }
        thread::sleep(Duration::from_millis(pause));
        closed = WorldFile::close_all_at(path);
        renamed = rename();
    }
    renamed.map_err(|error| match closed {
        _ if !is_in_use(&error) => error,
        Err(cause) if !is_in_use(&cause) => io::Error::new(
            cause.kind(),
            format!(
                "a world has it open, and a temporary copy cannot be made for that world: {cause}"
            ),
        ),
        _ => io::Error::new(error.kind(), format!("it is open elsewhere, or protected: {error}")),
    })
}

fn is_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        || cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION)
}

/// Makes a rename in `folder` survive a power cut, on the systems that let a folder be synced.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error) if !matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            let message =
                format!("the new file is in place, but may not survive a power cut: {error}");
            Err(io::Error::new(error.kind(), message))
        }
        _ => Ok(()),
    }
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
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => return Ok(NamedTempFile::from_parts(file?, TempPath::try_from_path(path)?)),
        }
    }
}

/// Deletes each draft in `folder` that no process has locked. An empty draft stays, since its writer may be about
/// to lock it. A draft that cannot be deleted is only litter, so that does not fail the save.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
            && let Ok(draft) = File::open(entry.path())
            && file_lock::try_lock(&draft)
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
    use std::io::{BufReader, Read, Seek};
    use std::sync::Arc;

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

    #[test]
    fn an_open_file_is_replaced_again_and_again_and_each_reader_keeps_what_it_opened() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut readers) = (folder.path().join("save"), Vec::new());
        for round in 0..3 {
            let content = Vec::from_iter((0..2_500_000).map(|at: u32| (at % 251) as u8 ^ round));
            replace_file(&path, |sink| sink.write_all(&content)).unwrap();
            assert!(fs::read(&path).unwrap() == content);
            let mut halfway = WorldFile::new(BufReader::new(File::open(&path).unwrap()));
            halfway.read_exact(&mut [0; 1_000]).unwrap();
            readers.push((halfway, content[1_000..].to_vec()));
            readers.push((WorldFile::new(File::open(&path).unwrap()), content));
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        for (mut reader, expected) in readers {
            let mut rest = Vec::new();
            reader.read_to_end(&mut rest).unwrap();
            assert!(rest == expected);
        }
    }

    #[test]
    fn where_an_open_file_cannot_be_replaced_only_its_own_readers_close_it() {
        let folder = tempfile::tempdir().unwrap();
        let [(path, handle, mut reader), (_, other_handle, _other)] = ["one", "two"].map(|name| {
            let path = folder.path().join(name);
            fs::write(&path, format!("the old {name}")).unwrap();
            let handle = Arc::new(File::open(&path).unwrap());
            (path, Arc::downgrade(&handle), WorldFile::new(handle))
        });
        reader.seek_relative(4).unwrap();
        rename_over(&path, || {
            assert_eq!(fs::read(&path).unwrap(), b"the old one", "a crash here loses nothing");
            match handle.strong_count() {
                0 => fs::write(&path, "the new one"),
                _ => Err(ErrorKind::PermissionDenied.into()),
            }
        })
        .unwrap();
        assert_eq!(io::read_to_string(reader).unwrap(), "old one");
        assert_eq!(other_handle.strong_count(), 1);
    }

    #[test]
    fn a_file_that_is_open_elsewhere_is_waited_for_and_then_given_up() {
        let file = NamedTempFile::new().unwrap();
        let busy_for = |mut tries: usize| {
            rename_over(file.path(), || {
                tries = tries.saturating_sub(1);
                if tries == 0 { Ok(()) } else { Err(ErrorKind::PermissionDenied.into()) }
            })
        };
        busy_for(4).unwrap();
        assert!(busy_for(usize::MAX).unwrap_err().to_string().starts_with("it is open elsewhere"));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("target", &link).unwrap();
        // The first time, the link leads to nothing.
        for content in [b"old", b"new"] {
            replace_file(&link, |sink| sink.write_all(content)).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read(&target).unwrap(), content);
        }
    }
}
