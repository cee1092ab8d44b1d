//! Uses the page of `townsfolk report` in a browser, as a designer would. It leaves a screenshot of each tab.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::browser::Browser;
use crate::programs::{build, output};

const MARKUP: &str = "</script><b>x";

pub(crate) fn run(root: &Path) -> Result<()> {
    let built = build(root)?;
    let scratch = built.join("report");
    let _ = fs::remove_dir_all(&scratch);
    fs::create_dir_all(scratch.join("odd"))?;
    let townsfolk = |line: &str| {
        output(
            std::process::Command::new(built.join("townsfolk"))
                .current_dir(&scratch)
                .args(line.split(' ')),
        )
    };
    fs::write(
        scratch.join("odd/names.toml"),
        format!(
            "[person]\ntam.name = '{MARKUP}'\nbrynn.name = '=1+1'\n[place.inn]\nname = '<img src=x onerror=alert(1)><!--'"
        ),
    )?;
    for line in [
        "init village",
        "bake --days 21 --out w",
        "report w --out village.html",
        "bake village odd --npcs 90 --days 4 --out odd.world",
        "report odd.world --out odd.html",
    ] {
        townsfolk(line)?;
    }
    let browser = &mut Browser::start(&scratch.join("profile"))?;
    browser.open(&scratch.join("village.html"))?;
    a_day(browser, &townsfolk("diary w tam")?, &scratch)?;
    a_head(browser, &scratch)?;
    a_rumour(browser, &scratch)?;
    browser.open(&scratch.join("odd.html"))?;
    odd_names(browser)?;
    ensure!(
        browser.complaints.is_empty(),
        "the page had errors, or used the network: {:#?}",
        browser.complaints
    );
    browser.eval("console.error('on purpose')")?;
    ensure!(browser.complaints.len() == 1, "errors on the console would go unnoticed");
    println!("The report works. Screenshots are in {}", scratch.display());
    Ok(())
}

fn choose(browser: &mut Browser, typed: &str, name: &str) -> Result<()> {
    browser.click("#search", 0.5)?;
    browser.type_in(typed)?;
    browser.press("Enter", 13)?;
    ensure!(browser.text("#name")? == name, "searching for `{typed}` does not choose {name}");
    Ok(())
}

fn a_day(browser: &mut Browser, diary: &str, scratch: &Path) -> Result<()> {
    choose(browser, "TAM", "Tam Ashdown")?;
    let mut seen = Vec::new();
    for share in [0.1, 0.45] {
        browser.click("#slider", share)?;
        let crowd = browser.eval(
            "[...document.querySelectorAll('.person')].map((it) => it.getAttribute('cx')).join()",
        )?;
        seen.push([
            browser.text("#clock")?,
            browser.text("#doing")?,
            browser.text(".entry.now")?,
            browser.text("#panel .legend")?,
            crowd.to_string(),
        ]);
    }
    ensure!(
        seen[0].iter().zip(&seen[1]).all(|(night, morning)| night != morning),
        "the slider does not move everything: {seen:#?}"
    );
    let (_, action) = seen[1][1].split_once(": ").context("he is doing nothing")?;
    ensure!(
        diary.contains(action.split(", at ").next().unwrap_or(action)),
        "`{action}` is not in the command's diary"
    );
    browser.click(".goal:has(.now) summary", 0.1)?;
    ensure!(
        browser.text("details[open] .option")?.lines().count() > 1,
        "a goal does not open on what was weighed"
    );
    browser.screenshot(&scratch.join("day.png"))
}

fn a_head(browser: &mut Browser, scratch: &Path) -> Result<()> {
    browser.click("#tab-Memory", 0.5)?;
    for state in ["vivid", "fuzzy", "false"] {
        ensure!(
            browser.eval(&format!("document.querySelectorAll('.graph path.{state}').length"))? != 0,
            "no memory is {state}"
        );
    }
    browser.screenshot(&scratch.join("memory.png"))?;
    for part in 2..=4 {
        browser.click(&format!(".chips button:nth-child({part})"), 0.5)?;
        ensure!(!browser.text(".graph text")?.is_empty(), "part {part} of his memory is empty");
        browser.screenshot(&scratch.join(format!("memory-{part}.png")))?;
    }
    browser.click("#tab-Ties", 0.5)?;
    ensure!(!browser.text(".belief")?.is_empty(), "no one believes anything of his ties");
    browser.screenshot(&scratch.join("ties.png"))?;
    let friend = browser.text(".link")?.lines().next().unwrap_or_default().to_owned();
    browser.click(".link", 0.5)?;
    ensure!(browser.text("#name")? == friend, "a tie does not lead to {friend}");
    Ok(())
}

fn a_rumour(browser: &mut Browser, scratch: &Path) -> Result<()> {
    browser.click("#tab-Rumours", 0.5)?;
    let first = browser.text(".tree text")?;
    browser.eval("document.getElementById('rumour').focus()")?;
    browser.press("ArrowDown", 40)?;
    let tellers = browser.text(".tree text")?;
    ensure!(
        tellers != first && tellers.lines().count() > 10,
        "the next rumour has no tree of its own"
    );
    // Someone at second hand at least, who still has it.
    browser.click(".tree g:has(circle[cx='52']:not([class='']))", 0.2)?;
    let (name, quote) = (browser.text("#name")?, browser.text("#quote")?);
    ensure!(
        browser.text(".tree .chosen")?.starts_with(&name)
            && quote.starts_with(&format!("{name} would say")),
        "a teller cannot be followed: {quote}"
    );
    ensure!(
        browser.eval("document.querySelectorAll('.person:is(.vivid, .fuzzy, .false)').length")?
            != 0,
        "the map does not show who knows"
    );
    browser.screenshot(&scratch.join("rumour.png"))
}

fn odd_names(browser: &mut Browser) -> Result<()> {
    ensure!(
        browser.text("#note")?.contains("42 of the world's 90 people"),
        "a page of one settlement does not say so"
    );
    for name in [MARKUP, "=1+1"] {
        choose(browser, name, name)?;
        for tab in ["Day", "Memory", "Ties", "Rumours"] {
            browser.click(&format!("#tab-{tab}"), 0.5)?;
            let is_text = browser.eval("document.scripts.length === 2 && !document.images.length && ![...document.querySelectorAll('b')].some((it) => it.textContent.startsWith('x'))")?;
            ensure!(is_text == true, "a name has become markup in {tab}");
        }
    }
    Ok(())
}
