//! Runs the tests of the inspector's page, which use it in two browsers as a designer would. They leave a screenshot of each view.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::programs::{build, is_installed, output};

/// Drives the browsers that are installed, and downloads none.
const PUPPETEER: &str = "puppeteer-core@24";

pub(crate) fn run(root: &Path) -> Result<()> {
    for tool in ["node", "npm", "chromium"] {
        ensure!(is_installed(tool), "the page's tests need `{tool}`");
    }
    let firefox = ["firefox", "firefox-esr"].into_iter().find(|name| is_installed(name));
    let firefox = firefox.context("the page's tests need `firefox` (Debian's firefox-esr)")?;
    let built = build(root)?;
    let (scratch, modules) = (built.join("inspector"), built.join("puppeteer"));
    if !modules.join("node_modules/puppeteer-core").exists() {
        output(
            Command::new("npm")
                .args(["install", "--silent", "--no-audit", "--no-fund", PUPPETEER, "--prefix"])
                .arg(&modules),
        )?;
    }
    if scratch.exists() {
        fs::remove_dir_all(&scratch)?;
    }
    fs::create_dir_all(&scratch)?;

    let tests =
        fs::read_dir(root.join("crates/inspector/page/tests"))?.flatten().map(|file| file.path());
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec"])
        .args(tests.filter(|path| path.to_string_lossy().ends_with(".test.js")));
    node.current_dir(&scratch)
        .env("NODE_PATH", modules.join("node_modules"))
        .env("BUILT", &built)
        .env("FIREFOX", firefox);
    ensure!(node.status()?.success(), "the page's tests failed");
    println!("The inspector works. Screenshots are in {}", scratch.display());
    Ok(())
}
