//! Someone's forebears, and the tree that grows from their parents.

use serde_json::{Value, json};
use townsfolk::{NpcId, World};

use super::person::identity;
use crate::draft::Result;

/// How many generations are shown in each direction.
const GENERATIONS: usize = 3;

pub(crate) fn view(world: &World, npc: NpcId) -> Result<Value> {
    let life = world.life(npc)?;
    let mut siblings = Vec::new();
    for parent in life.mother.into_iter().chain(life.father) {
        siblings.extend(
            world
                .life(parent)?
                .children
                .iter()
                .filter(|it| **it != npc && world.life(**it).is_ok()),
        );
    }
    siblings.sort_unstable();
    siblings.dedup();
    let siblings = siblings.into_iter().map(|sibling| descendants(world, sibling, 1));
    Ok(json!({
        "forebears": forebears(world, npc, GENERATIONS)?,
        "descendants": descendants(world, npc, GENERATIONS)?,
        "siblings": siblings.collect::<Result<Value>>()?,
    }))
}

fn forebears(world: &World, npc: NpcId, generations: usize) -> Result<Value> {
    let (life, mut json) = (world.life(npc)?, identity(world, npc)?);
    let parents =
        [(life.mother, "mother"), (life.father, "father")].into_iter().filter(|_| generations > 0);
    let branches = parents.filter_map(|(parent, relation)| Some((parent?, relation))).map(
        |(parent, relation)| {
            let mut branch = forebears(world, parent, generations - 1)?;
            branch["relation"] = relation.into();
            Ok(branch)
        },
    );
    json["branches"] = branches.collect::<Result<_>>()?;
    Ok(json)
}

fn descendants(world: &World, npc: NpcId, generations: usize) -> Result<Value> {
    let (life, mut json) = (world.life(npc)?, identity(world, npc)?);
    json["spouses"] =
        life.marriages.iter().map(|(spouse, _)| identity(world, *spouse)).collect::<Result<_>>()?;
    let children =
        life.children.iter().filter(|child| generations > 0 && world.life(**child).is_ok());
    json["branches"] =
        children.map(|child| descendants(world, *child, generations - 1)).collect::<Result<_>>()?;
    Ok(json)
}
