//! `census`: everyone who has ever lived in a world.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use townsfolk::{LifeInfo, NpcId, World};

use super::{family_tree, year};
use crate::destination::{Destination, OutputKind};
use crate::output::{CommandOutput, table};

#[derive(clap::Args)]
pub(crate) struct CensusArgs {
    /// A world file
    file: PathBuf,
    /// Print the family trees in this format, in place of the list
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    tree: Option<TreeFormat>,
    /// Write the family trees here, in UTF-8 whatever the shell
    #[arg(long, value_name = "FILE", requires = "tree")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TreeFormat {
    /// GEDCOM 5.5.1, for genealogy programs
    Gedcom,
    /// DOT, for Graphviz
    Dot,
}

pub(crate) fn run(args: &CensusArgs) -> Result<CommandOutput> {
    let destination =
        args.out.as_deref().map(|out| Destination::check(out, OutputKind::Export)).transpose()?;
    let world = &World::load(&args.file)?;
    let people = Vec::from_iter(world.census());
    let lines = match args.tree {
        Some(TreeFormat::Gedcom) => family_tree::gedcom(&people),
        Some(TreeFormat::Dot) => family_tree::dot(&people),
        None => table(&Vec::from_iter(people.iter().map(|it| row(world, it)))),
    };
    if let Some(destination) = destination {
        return destination.write_export(&lines);
    }
    Ok(CommandOutput::new(lines, Value::from_iter(people.iter().map(|it| to_json(world, it)))))
}

fn row(world: &World, life: &LifeInfo<'_>) -> [String; 6] {
    let names = |npcs: &mut dyn Iterator<Item = NpcId>| {
        Vec::from_iter(npcs.filter_map(|it| world.entity_name(it))).join(" and ")
    };
    let age = world.age(life.id).map(|age| format!(" aged {}", age as u32)).unwrap_or_default();
    let fate = match (life.died, life.left) {
        (Some(died), _) => format!("died in {}{age}", year(died)),
        (_, Some(left)) => format!("left in {}{age}", year(left)),
        _ if world.is_dead(life.id) => "dead".to_owned(),
        _ => format!("living{age}"),
    };
    let parents = names(&mut life.mother.into_iter().chain(life.father));
    let spouses = names(&mut life.marriages.iter().map(|(spouse, _)| *spouse));
    let kin = [("child of", parents), ("married", spouses)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty());
    let home = life.home.and_then(|home| world.place(home).ok());
    [
        life.key.to_owned(),
        life.name.to_owned(),
        life.archetype.to_owned(),
        home.map(|it| it.settlement_name.to_owned()).unwrap_or_default(),
        fate,
        Vec::from_iter(kin.map(|(word, names)| format!("{word} {names}"))).join("; "),
    ]
}

fn to_json(world: &World, life: &LifeInfo<'_>) -> Value {
    let (key, home) =
        (|npc: NpcId| world.entity_key(npc), life.home.and_then(|home| world.place(home).ok()));
    let marriages =
        life.marriages.iter().map(|(spouse, year)| json!({ "spouse": key(*spouse), "year": year }));
    json!({
        "id": life.key, "name": life.name, "gender": life.gender.key(),
        "born": life.born, "died": life.died, "left": life.left,
        "mother": life.mother.and_then(key), "father": life.father.and_then(key), "marriages": Value::from_iter(marriages),
        "home": home.map(|it| it.key), "settlement": home.map(|it| it.settlement_key),
        "archetype": life.archetype, "stage": life.stage,
    })
}
