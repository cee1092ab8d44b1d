//! The packed JavaScript binding, in Node and in a browser.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Workplace;
use crate::browser::Browser;
use crate::dist::{self, Build, WEB};
use crate::programs::output;

/// Unpacks the binding, with the scripts that test it, and says where.
pub(super) fn unpack(place: &Workplace<'_>) -> Result<PathBuf> {
    dist::web(place.root, &Build::of(place.root, WEB, "dev", "--package townsfolk-web")?)?
        .unpack_in(&place.folder)?;
    let home = place.folder.join("townsfolk");
    for script in ["binding.mjs", "hashes.mjs"] {
        fs::copy(place.root.join("crates/web/tests").join(script), home.join(script))?;
    }
    fs::create_dir(home.join("sheets"))?;
    for file in fs::read_dir(place.root.join("crates/cli/tests/sheets/xlsx_bake_silent"))? {
        let file = file?;
        fs::copy(file.path(), home.join("sheets").join(file.file_name()))?;
    }
    Ok(home)
}

pub(super) fn node(place: &Workplace<'_>) -> Result<()> {
    output(place.command("node").arg("--test").arg(unpack(place)?.join("binding.mjs"))).map(drop)
}

pub(super) fn browser(place: &Workplace<'_>) -> Result<()> {
    // A browser loads no module from a file, so the folder is served until this chore ends.
    let (home, listener) = (unpack(place)?, TcpListener::bind("127.0.0.1:0")?);
    let page = format!("http://{}/example/index.html", listener.local_addr()?);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let home = home.clone();
            std::thread::spawn(move || serve(&home, &stream));
        }
    });

    let browser = &mut Browser::start(&place.folder.join("profile"))?;
    browser.visit(&page)?;
    let mut seen = Vec::new();
    for clock in ["Day 4, 08:0", "Day 4, 08:3"] {
        let has_come = format!("document.querySelector('h1').textContent.startsWith('{clock}')");
        browser.eval(&format!(
            "new Promise((come, late) => {{ setTimeout(late, 100000); setInterval(() => {has_come} && come(), 5) }})"
        ))?;
        seen.push(browser.text("li")?);
    }
    browser.screenshot(&place.folder.join("web.png"))?;
    println!("{}\n{}", browser.text("h1")?, Vec::from_iter(seen[1].lines().take(3)).join("\n"));
    ensure!(seen[0].lines().count() == 42 && seen[0] != seen[1], "the village does not live");
    browser.complaints.retain(|complaint| complaint["request"].is_null());
    ensure!(browser.complaints.is_empty(), "the page had errors: {:#?}", browser.complaints);
    Ok(())
}

fn serve(home: &Path, mut stream: &TcpStream) -> Result<()> {
    let request = Vec::from_iter(
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
    );
    let path =
        request.first().and_then(|line| line.split(' ').nth(1)).filter(|path| !path.contains(".."));
    let path = path.context("no such file")?.trim_start_matches('/');
    let (body, sort) = (
        fs::read(home.join(path))?,
        if path.ends_with(".js") { "text/javascript" } else { "text/html" },
    );
    write!(
        stream,
        "HTTP/1.0 200 OK\r\nContent-Type: {sort}\r\nContent-Length: {}\r\n\r\n",
        body.len()
    )?;
    Ok(stream.write_all(&body)?)
}
