//! Pages to a `SledStore`, ruins its file, and expects an error for each page that is lost.
//!
//! It is a program because a test cannot be built with `panic = "abort"`. `cargo xtask platforms abort` builds it so.

use std::error::Error;
use std::fs;

use townsfolk_core::PagingError;
use townsfolk_store::{Pager, SledStore};

/// Together they are more than sled keeps in its cache.
const PAGES: u32 = 20_000;

fn main() -> Result<(), Box<dyn Error>> {
    let (parent, mut pager) = (tempfile::tempdir()?, Pager::default());
    pager.set_store(SledStore::in_folder(&parent));
    pager.set_budget(Some(0));
    let pages =
        Vec::from_iter((0..PAGES).map(|page| pager.admit_copy(&page.to_le_bytes().repeat(1_000))));
    pager.settle()?;

    let file = fs::read_dir(&parent)?.next().ok_or("nothing was paged")??.path().join("pages/db");
    fs::write(&file, vec![0x55; fs::metadata(&file)?.len() as usize])?;

    let errors = Vec::from_iter(pages.iter().filter_map(|page| page.peek().err()));
    assert!(!errors.is_empty() && errors.iter().all(|error| *error == PagingError::StoreDamaged));
    Ok(())
}
