//! What the specimens are made from: the village, and a few additions.

use townsfolk::{Content, ContentError};

/// A task that takes several turns to plan, one that ends in a quest, and one that causes an event.
pub(crate) const CLOCKMAKER: &str = r#"
[concept]
cog = { price = 1 }
spring = { price = 1 }
dial = { price = 1 }
chime = { price = 1 }
[deed.assemble]
lasts = "1h"
uses = { cog = 1, spring = 1, dial = 1, chime = 1 }
[task]
clockmaking = { do = ["plan_to_do(assemble, work)"] }
asking_around = { do = ["post_quest(chime)"] }
striking_up = { do = ["cause(song)"] }
[archetype.clockmaker]
works_at = "smithy"
knows = ["assemble"]
routine = [{ at = "00:00", goal = "night" }, { at = "07:00", goal = "pottering" }]
[person.orla]
archetype = "clockmaker"
home = "oven_row"
remembers = [
    { thing = "cog1", at = "mine", permanent = true },
    { thing = "cog2", at = "shrine", permanent = true },
    { thing = "spring1", at = "jetty", permanent = true },
    { thing = "spring2", at = "mine", permanent = true },
    { thing = "dial1", at = "pasture", permanent = true },
    { thing = "dial2", at = "jetty", permanent = true },
    { thing = "chime1", at = "shrine", permanent = true },
    { thing = "chime2", at = "pasture", permanent = true },
]
[thing]
cog1 = { kind = "cog", at = "mine" }
cog2 = { kind = "cog", at = "shrine" }
spring1 = { kind = "spring", at = "jetty" }
spring2 = { kind = "spring", at = "mine" }
dial1 = { kind = "dial", at = "pasture" }
dial2 = { kind = "dial", at = "jetty" }
chime1 = { kind = "chime", at = "shrine" }
chime2 = { kind = "chime", at = "pasture" }
"#;

/// What the specimens' patch takes away.
pub(crate) const RELICS: &str =
    "[concept.relic]\nprice = 9\n[thing.relic]\nkind = 'relic'\nat = 'shrine'";

/// The village, with up to three `more` files after its own.
pub(crate) fn village_with(more: &[&str]) -> Result<Content, ContentError> {
    let names = ["x1.toml", "x2.toml", "x3.toml"];
    let mut files: Vec<(&str, &str)> = Content::village_files().collect();
    files.extend(names.into_iter().zip(more.iter().copied()));
    Content::from_files(files)
}
