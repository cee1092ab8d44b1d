//! The built-in village, embedded so that the command runs with nothing beside it.

macro_rules! embed {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../village/", $name)))),*]
    };
}

/// In order of name, as the folder would be read.
pub(crate) const FILES: [(&str, &str); 9] = embed![
    "concepts.toml",
    "daily.toml",
    "getting.toml",
    "growth.toml",
    "people.toml",
    "places.toml",
    "routines.toml",
    "things.toml",
    "trades.toml"
];
