//! The built-in village and scenarios, embedded so that the command runs with nothing beside it.

macro_rules! embed {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),*]
    };
}

/// In order of name, as the folder would be read.
pub(crate) const FILES: &[(&str, &str)] = embed!["village":
    "concepts.toml", "daily.toml", "events.ftl", "events.toml", "getting.toml", "growth.toml",
    "kin.csv", "people.toml", "places.toml", "routines.toml", "things.toml", "ties.toml", "trades.toml"
];

pub(crate) const SCENES: &[(&str, &str)] = embed!["scenes":
    "bob_the_guard.toml", "dead_witness.toml", "flynns_day.toml", "frog_attack.toml",
    "gem_trade.toml", "living_witness.toml", "masked_thief.toml", "mob.toml", "mourning.toml",
    "simon_and_naomi.toml", "slander.toml", "spheres.toml", "taken_back.toml", "trader.toml"
];
