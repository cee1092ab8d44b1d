//! The page as one file, from its sources in `page/`.
//!
//! Nothing from a world is ever written as markup: the script makes every element, and gives it text.

use serde_json::Value;

const HTML: &str = include_str!("../page/page.html");

/// Each module comes after those that it imports. They are joined into one, so no two may declare the same name.
const MODULES: [&str; 23] = [
    include_str!("../page/words.js"),
    include_str!("../page/dom.js"),
    include_str!("../page/address.js"),
    include_str!("../page/search.js"),
    include_str!("../page/layout.js"),
    include_str!("../page/map.js"),
    include_str!("../page/rumour_tree.js"),
    include_str!("../page/report_source.js"),
    include_str!("../page/live_source.js"),
    include_str!("../page/parts.js"),
    include_str!("../page/tabs/why.js"),
    include_str!("../page/tabs/day.js"),
    include_str!("../page/tabs/memory.js"),
    include_str!("../page/tabs/ties.js"),
    include_str!("../page/tabs/rumours.js"),
    include_str!("../page/tabs/family.js"),
    include_str!("../page/tabs/chronicle.js"),
    include_str!("../page/tabs/edit.js"),
    include_str!("../page/tabs/breaks.js"),
    include_str!("../page/tabs/speed.js"),
    include_str!("../page/finder.js"),
    include_str!("../page/controls.js"),
    include_str!("../page/main.js"),
];

/// The page of a report, with its `data` inside it.
pub(crate) fn with_data(data: &Value) -> String {
    // JSON has `<` only in its strings, where this means the same and cannot end the script.
    assembled().replace("/* data */", &data.to_string().replace('<', "\\u003c"))
}

/// The page that asks the server that it came from.
pub(crate) fn live() -> String {
    assembled()
        .replace("img-src data:", "img-src data:; connect-src 'self'")
        .replace("/* data */", "null")
}

/// How every page has opened, from the first release on. Anything new in `page.html` goes after these lines.
pub(crate) fn opening() -> &'static str {
    HTML.split_inclusive("</title>").next().unwrap_or(HTML)
}

fn assembled() -> String {
    let lines = MODULES
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    let script =
        Vec::from_iter(lines.map(|line| line.strip_prefix("export ").unwrap_or(line))).join("\n");
    HTML.replace("/* style */", include_str!("../page/page.css")).replace("/* script */", &script)
}
