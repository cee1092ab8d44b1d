//! The rules about who may touch what in the `townsfolk` crate. `docs/architecture.md` has the reasons.

use super::Tree;

const SOURCE: &str = "crates/townsfolk/src/";
/// Where `World` may have methods.
const FACADE: [&str; 4] = ["world.rs", "api/", "step/", "life_cycle/"];
/// Each set's folder or file, and the types in it that keep an invariant.
const SETS: [(&str, &[&str]); 9] = [
    ("defs/", &["Definitions", "Patch"]),
    ("npcs/", &["NpcSet", "LocalNpcs", "Character", "Dormant"]),
    ("places/", &["PlaceSet", "MapState"]),
    ("events/", &["EventLog", "EventDirectory", "LocalEvents"]),
    ("commitments/", &["Commitments", "Schedule"]),
    ("news/", &["NewsFeed"]),
    ("membership_rules.rs", &["MembershipRules"]),
    ("game_ids.rs", &["GameIds"]),
    ("quests.rs", &["QuestBoard"]),
];

pub(super) fn check(tree: &Tree) -> Vec<String> {
    let mut faults = Vec::new();
    for (path, text) in tree.iter().filter(|(path, _)| path.ends_with(".rs")) {
        let Some(name) = path.strip_prefix(SOURCE) else { continue };
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let names_world = |line: &str| {
            line.replace("VarHolder::World", "")
                .split(|it: char| !it.is_alphanumeric())
                .any(|it| it == "World")
        };
        if SETS.iter().any(|(set, _)| name.starts_with(set)) {
            faults.extend(
                code.any(names_world).then(|| format!("{path}: a set may not use `World`")),
            );
        } else if !FACADE.iter().any(|room| name.starts_with(room))
            && code.any(|line| line.starts_with("impl") && line.ends_with(" World {"))
        {
            faults.push(format!("{path}: `impl World` belongs in {}", FACADE.join(", ")));
        }
        if name.ends_with("mod.rs") && !text.starts_with("//!") {
            faults.push(format!("{path}: open with the folder's job"));
        }
    }
    for (set, types) in SETS {
        faults.extend(types.iter().filter_map(|name| open_field(tree, set, name)));
    }
    faults
}

/// The fault, if the struct with this `name` is missing from `set`, or has a field that other folders can reach.
fn open_field(tree: &Tree, set: &str, name: &str) -> Option<String> {
    let mut files = tree.iter().filter(|(path, _)| path.starts_with(&format!("{SOURCE}{set}")));
    let found = files.find_map(|(path, text)| {
        let after =
            |opening: &str| text.split_once(&format!("struct {name}{opening}")).map(|it| it.1);
        let fields = after(" {").and_then(|rest| rest.split("\n}").next());
        Some((path, fields.or_else(|| after("(")?.lines().next())?))
    });
    let Some((path, fields)) = found else {
        return Some(format!("{SOURCE}{set}: there is no struct `{name}`; mend the list of sets"));
    };
    // In a `mod.rs`, or a set of one file, `super` is the whole crate.
    let is_top = path.ends_with("/mod.rs") || set.ends_with(".rs");
    let is_open = fields.contains("pub ")
        || fields.contains("pub(crate)")
        || is_top && fields.contains("pub(super)");
    is_open.then(|| format!("{path}: the fields of `{name}` must be private to its folder"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The faults of a crate that has each set's structs, and this file in place of any of that name.
    fn faults_with(name: &str, text: &str) -> Vec<String> {
        let structs = |types: &[&str]| {
            String::from_iter(types.iter().map(|it| format!("struct {it} {{\n}}\n")))
        };
        let files = SETS.map(|(set, types)| (set.replace('/', "/z.rs"), structs(types)));
        let all = files.into_iter().chain([(name.to_owned(), text.to_owned())]);
        let faults = check(&all.map(|(name, text)| (format!("{SOURCE}{name}"), text)).collect());
        faults.into_iter().map(|fault| fault.replace(SOURCE, "")).collect()
    }

    #[test]
    fn world_has_methods_only_in_its_own_rooms() {
        assert_eq!(faults_with("api/a.rs", "impl World {"), [""; 0]);
        assert_eq!(
            faults_with("persist/a.rs", "impl World {"),
            ["persist/a.rs: `impl World` belongs in world.rs, api/, step/, life_cycle/"]
        );
    }

    #[test]
    fn a_set_may_mention_world_only_in_its_comments() {
        assert_eq!(faults_with("npcs/a.rs", "/// See `World`.\nuse crate::WorldContext;"), [""; 0]);
        assert_eq!(
            faults_with("npcs/a.rs", "use crate::{Stale, World};"),
            ["npcs/a.rs: a set may not use `World`"]
        );
    }

    #[test]
    fn a_field_that_another_folder_could_reach_is_caught() {
        let map = |visibility| {
            format!("//! Job.\nstruct MapState {{\n    {visibility} map: WorldMap,\n}}")
        };
        assert_eq!(faults_with("places/a.rs", &map("pub(super)")), [""; 0]);
        for (name, visibility) in [("places/a.rs", "pub(crate)"), ("places/mod.rs", "pub(super)")] {
            let fault = format!("{name}: the fields of `MapState` must be private to its folder");
            assert_eq!(faults_with(name, &map(visibility)), [fault]);
        }
    }
}
