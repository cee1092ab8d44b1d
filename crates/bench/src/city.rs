//! A city, built through the calls that a game has.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use townsfolk::{
    GameTime, Holder, NpcDef, NpcId, PlaceDef, PlaceId, Subject, ThingDef, Tie, TieQuery, World,
};

/// How many copies of the village's people live in one copy of its places.
const DENSITY: usize = 2;
/// The districts lie in rows of this many.
const ROW: usize = 8;
const STREET: GameTime = GameTime::minutes(3);
/// A settlement holds 4,096 places. Past this many districts, people crowd into those that there are.
const DISTRICTS: usize = 120;

/// Which place of a district stands for each of the village's.
type District = BTreeMap<PlaceId, PlaceId>;

/// Grows the one village of `world` to about so many `people`, in districts that are copies of it.
pub(crate) fn of(mut world: World, people: usize) -> Result<World> {
    let villagers = Vec::from_iter(world.npcs().map(|npc| npc.id));
    let places = Vec::from_iter(world.places().map(|place| place.id));
    let mut districts = vec![District::from_iter(places.iter().map(|it| (*it, *it)))];
    for copy in 1..people / villagers.len() {
        let number = copy / DENSITY % DISTRICTS;
        if number == districts.len() {
            let beside = [Some(number - 1), number.checked_sub(ROW)].into_iter().flatten();
            let centres = Vec::from_iter(beside.map(|it| districts[it][&places[0]]));
            districts.push(build(&mut world, &places, number, &centres)?);
        }
        settle(&mut world, &villagers, copy, &districts[number])?;
    }
    Ok(world)
}

/// Copies the village's `places`. Streets join the first of them to the `centres` of other districts.
fn build(
    world: &mut World,
    places: &[PlaceId],
    number: usize,
    centres: &[PlaceId],
) -> Result<District> {
    let mut district = District::new();
    for &place in places {
        let mut routes =
            Vec::from_iter(centres.iter().filter(|_| district.is_empty()).map(|it| (*it, STREET)));
        for exit in world.exits(place)? {
            routes.extend(district.get(&exit).copied().zip(world.travel_time(place, exit)?));
        }
        let (model, (&(neighbour, walk), rest)) = (
            world.place(place)?,
            routes.split_first().context("a place is written before its neighbours")?,
        );
        let kind = world.concept_key(model.kind).context("a place has no kind")?;
        let def = PlaceDef::new(format!("{}_{number}", model.key), kind, neighbour, walk);
        let def = rest.iter().fold(def, |def, &(neighbour, walk)| def.route(neighbour, walk));
        district.insert(place, world.add_place(def)?);
    }
    Ok(district)
}

/// Copies the `villagers` into a `district`, with their ties and their things. They know their way about it.
fn settle(world: &mut World, villagers: &[NpcId], copy: usize, district: &District) -> Result<()> {
    let mut copies = BTreeMap::new();
    for &npc in villagers {
        let model = world.npc(npc)?;
        let def = NpcDef::new(format!("{}_{copy}", model.key), model.archetype);
        copies
            .insert(npc, world.spawn(def.home(district[&model.home]).work(district[&model.work]))?);
    }
    let (mut things, mut knowledge) = (Vec::new(), Vec::<(Subject, Subject)>::new());
    for (&model, &npc) in &copies {
        things.extend(world.carried_by(model)?.map(|thing| (thing, Holder::Npc(npc))));
        for tie in world.ties(TieQuery::all().from(model))? {
            if let Some(&to) = tie.to.npc().and_then(|to| copies.get(&to)) {
                world.set_tie(Tie::new(npc, tie.kind, to, tie.weight))?;
            }
        }
    }
    for (&model, &place) in district {
        let written = world
            .things_at(model)?
            .filter(|it| it.owner.is_some_and(|it| copies.contains_key(&it)));
        things.extend(written.map(|thing| (thing, Holder::Place(place))));
        knowledge.push((world.place(place)?.kind.into(), place.into()));
    }
    for (model, holder) in things {
        let kind = world.concept_key(model.kind).context("a thing has no kind")?;
        let mut def = ThingDef::new(kind, holder).count(model.count);
        def = model
            .owner
            .and_then(|it| copies.get(&it))
            .into_iter()
            .fold(def, |def, it| def.owner(*it));
        let thing = world.add_thing(if model.on_sale { def.on_sale() } else { def })?;
        if let (Holder::Place(place), true) = (holder, model.on_sale) {
            knowledge.extend([(model.kind.into(), thing.into()), (thing.into(), place.into())]);
        }
    }
    for &npc in copies.values() {
        knowledge.iter().try_for_each(|&(from, to)| world.implant(npc, from, to, 1.0))?;
    }
    Ok(())
}
