//! Family trees, as GEDCOM and as DOT.

use std::collections::BTreeMap;

use townsfolk::{Gender, LifeInfo, NpcId};

/// GEDCOM has no year 0 or under, so a world's first year is given as this one.
const FIRST_YEAR: f64 = 1_001.0;

/// A couple or a single parent, with their children.
#[derive(Default)]
struct Family {
    married: Option<f64>,
    children: Vec<NpcId>,
}

/// Each family, by its mother or wife and then its father or husband.
fn families(people: &[LifeInfo<'_>]) -> BTreeMap<[Option<NpcId>; 2], Family> {
    let mut families = BTreeMap::<_, Family>::new();
    for life in people.iter().filter(|life| life.mother.or(life.father).is_some()) {
        families.entry([life.mother, life.father]).or_default().children.push(life.id);
    }
    // Those who are not masculine come first, so that each is taken for the wife.
    let (husbands, others): (Vec<_>, Vec<_>) =
        people.iter().partition(|life| life.gender == Gender::Masculine);
    for life in others.into_iter().chain(husbands) {
        for &(spouse, year) in &life.marriages {
            let (ours, theirs) = ([Some(life.id), Some(spouse)], [Some(spouse), Some(life.id)]);
            families
                .entry(if families.contains_key(&theirs) { theirs } else { ours })
                .or_default()
                .married = Some(year);
        }
    }
    families
}

pub(super) fn gedcom(people: &[LifeInfo<'_>]) -> Vec<String> {
    let header = [
        "0 HEAD",
        "1 SOUR townsfolk",
        "1 SUBM @U@",
        "1 GEDC",
        "2 VERS 5.5.1",
        "2 FORM LINEAGE-LINKED",
        "1 CHAR UTF-8",
    ];
    let mut lines = Vec::from_iter(
        header.into_iter().chain(["0 @U@ SUBM", "1 NAME townsfolk"]).map(str::to_owned),
    );
    let dated = |tag: &str, years: Option<f64>| {
        years.map(|it| [format!("1 {tag}"), format!("2 DATE {}", (FIRST_YEAR + it).floor())])
    };
    let (families, mut links) = (families(people), BTreeMap::<NpcId, Vec<String>>::new());
    for (number, (parents, family)) in families.iter().enumerate() {
        let roles = parents
            .iter()
            .flatten()
            .map(|it| (it, "FAMS"))
            .chain(family.children.iter().map(|it| (it, "FAMC")));
        roles.for_each(|(npc, tag)| {
            links.entry(*npc).or_default().push(format!("1 {tag} @F{number}@"))
        });
    }
    for life in people {
        // A slash would mark a surname, and an `@` a reference.
        let name =
            life.name.replace(|it: char| it == '/' || it.is_control(), " ").replace('@', "@@");
        let name = name
            .rsplit_once(' ')
            .map_or(name.clone(), |(given, family)| format!("{given} /{family}/"));
        let sex = [(Gender::Feminine, "F"), (Gender::Masculine, "M")]
            .into_iter()
            .find(|it| it.0 == life.gender)
            .map_or("U", |it| it.1);
        lines.extend([
            format!("0 @I{}@ INDI", life.id.slot()),
            format!("1 NAME {name}"),
            format!("1 SEX {sex}"),
        ]);
        lines.extend(
            [dated("BIRT", life.born), dated("DEAT", life.died), dated("EMIG", life.left)]
                .into_iter()
                .flatten()
                .flatten(),
        );
        lines.extend(links.remove(&life.id).into_iter().flatten());
    }
    for (number, (parents, family)) in families.iter().enumerate() {
        lines.push(format!("0 @F{number}@ FAM"));
        let parents =
            parents.iter().zip(["WIFE", "HUSB"]).filter_map(|(npc, tag)| Some(((*npc)?, tag)));
        let members = parents.chain(family.children.iter().map(|it| (*it, "CHIL")));
        lines.extend(members.map(|(npc, tag)| format!("1 {tag} @I{}@", npc.slot())));
        lines.extend(dated("MARR", family.married).into_iter().flatten());
    }
    lines.push("0 TRLR".to_owned());
    lines
}

pub(super) fn dot(people: &[LifeInfo<'_>]) -> Vec<String> {
    let mut lines = vec!["digraph families {".to_owned(), "  node [shape=box];".to_owned()];
    let year =
        |years: Option<f64>| years.map(|it| (it.floor() + 1.0).to_string()).unwrap_or_default();
    for life in people {
        let name =
            life.name.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        lines.push(format!(
            "  p{} [label=\"{name}\\n{} to {}\"];",
            life.id.slot(),
            year(life.born),
            year(life.died)
        ));
    }
    for (number, (parents, family)) in families(people).into_iter().enumerate() {
        lines.push(format!("  f{number} [shape=point];"));
        lines.extend(
            parents
                .into_iter()
                .flatten()
                .map(|it| format!("  p{} -> f{number} [arrowhead=none];", it.slot())),
        );
        lines.extend(family.children.iter().map(|it| format!("  f{number} -> p{};", it.slot())));
    }
    lines.push("}".to_owned());
    lines
}
