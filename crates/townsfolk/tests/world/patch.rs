//! A saved world, under content that has changed.

use townsfolk::{
    Action, Content, Control, EventDef, GameTime, How, NewsKind, PatchError, PatchMode,
    PatchReport, RamStore, ThingDef, Tie, TieQuery, World,
};

use crate::script::{bytes_of, opened, village};

/// It is read first, so that everything after it would change its number.
const COOPER: &str = r#"
[concept]
barrel = { price = 4 }
cooperage = { is_a = "workshop" }
[deed]
hoop = { lasts = "1h", at = "cooperage", makes = { barrel = 1 }, for_sale = true }
[task.coopering]
do = ["go(work)", "perform(hoop)"]
[tie]
apprentice = {}
[emotion]
pride = {}
[role.craftsman]
[archetype.cooper]
works_at = "cooperage"
routine = [{ at = "08:00", goal = "coopering" }, { at = "22:00", goal = "night" }]
[place]
cooperage = { kind = "cooperage", routes = { square = "3m" } }
[person.hob]
archetype = "cooper"
home = "cooperage"
likes = { tam = 0.9 }
[thing]
cask = { kind = "barrel", at = "cooperage", owner = "tam" }
"#;

/// The village with a file ahead of it, and each of these texts replaced.
fn content(first: &str, edits: &[(&str, &str)]) -> Content {
    let edit = |(name, text): (&'static str, &str)| {
        (name, edits.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new)))
    };
    Content::from_files(
        [("first.toml", first.to_owned())].into_iter().chain(Content::village_files().map(edit)),
    )
    .unwrap_or_else(|error| panic!("{error}"))
}

fn lines(report: &PatchReport) -> Vec<String> {
    report.changes().iter().map(ToString::to_string).collect()
}

/// All that can be seen of everyone, by key rather than by number.
fn portrait(world: &World) -> Vec<String> {
    let of = |npc: townsfolk::NpcInfo<'_>| {
        let roles = Vec::from_iter(
            world
                .roles(npc.id)
                .expect("someone")
                .iter()
                .map(|role| (role.key.replace("comrade", "friend"), role.target)),
        );
        let beliefs = world
            .memories(npc.id)
            .expect("someone")
            .into_iter()
            .flat_map(|cue| world.associations(npc.id, cue).expect("someone"));
        let beliefs =
            Vec::from_iter(beliefs.map(|belief| {
                (world.entity_key(belief.from), world.entity_key(belief.to), belief)
            }));
        format!(
            "{:?}",
            (
                npc.key,
                npc.archetype,
                world.entity_key(npc.place),
                roles,
                world.needs(npc.id),
                world.mood(npc.id, "guilt"),
                beliefs
            )
        )
    };
    world.npcs().take(84).map(of).collect()
}

#[test]
fn a_trade_is_added_a_role_is_renamed_and_a_thing_is_removed() {
    let mut old = village(84, GameTime::days(3) + GameTime::hours(5));
    let [tam, brynn] = ["tam", "brynn"].map(|key| old.find_npc(key).unwrap());
    old.give_role(tam, "friend", brynn, 1.0).unwrap();
    old.stir(tam, "guilt", 0.7).unwrap();
    let hoe = old.find_thing("garths_hoe").unwrap();
    let new = content(
        &format!("{COOPER}[renamed]\nrole = {{ friend = 'comrade' }}"),
        &[("[role.friend]", "[role.comrade]"), ("garths_hoe = ", "# ")],
    );

    let mut world = opened(&bytes_of(&old));
    let refusal = world.patch(&new, PatchMode::Strict).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the new content would drop part of the world:\n  removed thing `garths_hoe`, dropping 1 of the world's records"
    );
    assert!(bytes_of(&world) == bytes_of(&old) && world.find_npc("hob").is_none());

    let report = world.patch(&new, PatchMode::Lenient).unwrap();
    assert_eq!(
        lines(&report),
        [
            "renamed role `friend` to `comrade`",
            "removed thing `garths_hoe`, dropping 1 of the world's records",
            "added concept `barrel`",
            "added concept `cooperage`",
            "added deed `hoop`",
            "added task `coopering`",
            "added archetype `cooper`",
            "added tie `apprentice`",
            "added emotion `pride`",
            "added role `craftsman`",
            "added place `cooperage`",
            "added person `hob`",
            "added thing `cask`",
        ]
    );
    assert!(
        matches!(refusal, PatchError::WouldDrop(same) if same == report) && report.replanned() < 10
    );
    assert!(old.thing(hoe).is_ok() && world.thing(hoe).is_err() && world.is_made_from(&new));
    // The name of a thing that has gone is all that differs.
    assert!(
        portrait(&world)
            == Vec::from_iter(
                portrait(&old).iter().map(|text| text.replace("Some(\"garths_hoe\")", "None"))
            )
    );
    assert_eq!(world.patch(&new, PatchMode::Strict).unwrap(), PatchReport::default());

    let (hob, mut world) = (world.find_npc("hob").unwrap(), opened(&bytes_of(&world)));
    assert!(
        world.regard(hob, tam).unwrap() > 0.8
            && world.thing(world.find_thing("cask").unwrap()).unwrap().owner == Some(tam)
    );
    world.watch(hob, true).unwrap();
    world.live(GameTime::days(1)).unwrap();
    assert!(world.news().iter().any(|news| matches!(news.kind, NewsKind::Began { action: Action::Perform { deed, .. }, .. } if world.deed_key(deed) == Some("hoop"))));
    world.grow(128).unwrap();
    assert_eq!(
        world.npcs().filter(|npc| npc.archetype == "cooper").count(),
        2,
        "new settlements follow the new pattern"
    );
}

#[test]
fn what_is_removed_goes_from_stages_minds_and_ties_wherever_they_are() {
    let more = format!(
        "{COOPER}[concept.riot]\nis_a = 'event'\n[need.thirst_for_glory]\nrises = '9d'\ngoal = 'night'\n[group.coopers]\narchetypes = ['cooper']"
    );
    let mut world =
        World::new(&content(&more, &[]), townsfolk::WorldDef::seeded(1).npcs(86)).unwrap();
    world.live(GameTime::hours(32) + GameTime::minutes(30)).unwrap();
    let ([tam, hob], cooperage) = (
        ["tam", "hob"].map(|key| world.find_npc(key).unwrap()),
        world.find_place("cooperage").unwrap(),
    );
    let (copy, barrel) = (
        world.npcs().filter(|npc| npc.archetype == "cooper").last().unwrap().id,
        world.find_concept("barrel").unwrap(),
    );
    let riot = world.happen(EventDef::new("riot", cooperage).by(tam)).unwrap();
    world.add_thing(ThingDef::new("barrel", tam)).unwrap();
    world.set_tie(Tie::new(copy, world.tie_kind("apprentice").unwrap(), tam, 1.0)).unwrap();
    world.give_role(tam, "craftsman", hob, 1.0).unwrap();
    world.give_role(tam, "craftsman", tam, 1.0).unwrap();
    world.set_need(tam, "thirst_for_glory", 0.5).unwrap();
    world.stir(tam, "pride", 0.5).unwrap();
    world.live(GameTime::minutes(2)).unwrap();
    world
        .set_settlement_control(world.npc(copy).unwrap().home.settlement(), Control::Dormant)
        .unwrap();

    let mut paged = opened(&bytes_of(&world));
    paged.set_page_store(RamStore::default());
    paged.set_memory_budget(Some(0));
    let [report, same] = [&mut world, &mut paged]
        .map(|world| world.patch(&Content::village(), PatchMode::Lenient).unwrap());
    assert!(report == same && world.state_hash() == paged.state_hash());
    assert!(report.changes().iter().all(|change| change.how == How::Removed));
    let lost = Vec::from_iter(
        report
            .changes()
            .iter()
            .filter(|change| change.dropped > 0)
            .map(|change| format!("{} {}", change.table, change.key)),
    );
    assert_eq!(
        lost,
        [
            "archetype cooper",
            "concept barrel",
            "concept cooperage",
            "concept riot",
            "emotion pride",
            "group coopers",
            "need thirst_for_glory",
            "person hob",
            "place cooperage",
            "role craftsman",
            "thing cask",
            "tie apprentice"
        ]
    );

    assert!(
        world.npc(hob).is_err()
            && world.who_knows(riot).unwrap().is_empty()
            && world.find_concept("barrel").is_none()
    );
    assert!(world.npcs().all(|npc| !world.knows_of(npc.id, barrel).unwrap()
        && !world.knows_of(npc.id, cooperage).unwrap()));
    assert!(
        world.carried_by(tam).unwrap().all(|thing| thing.kind != barrel)
            && world.places().all(|place| place.id != cooperage)
    );
    assert!(
        world.ties(TieQuery::all().from(copy).to(tam)).unwrap().is_empty()
            && world.control(copy) == Ok(Control::Dormant)
    );
    world.set_control(copy, Control::OffScreen).unwrap();
    world.live(GameTime::days(2)).unwrap();
    assert!(world.npc(copy).is_ok_and(|npc| {
        [npc.home, npc.work, npc.place].iter().all(|place| place.index() != cooperage.index())
    }));

    // What comes back is new, and takes on nothing of the old.
    let report = world.patch(&content(&more, &[]), PatchMode::Strict).unwrap();
    assert!(
        report.changes().iter().all(|change| change.how == How::Added)
            && world.find_concept("barrel") != Some(barrel)
    );
    opened(&bytes_of(&world)).live(GameTime::days(1)).unwrap();
}

#[test]
fn every_table_follows_a_rename_and_a_rename_can_stay() {
    let edits = [
        ("cheese", "curd"),
        ("_curd", "_cheese"),
        ("odd_job", "errand"),
        ("smithing", "smithcraft"),
        ("warden", "reeve"),
        ("sweetheart", "lover"),
        ("guilt", "shame"),
        ("thirst", "dryness"),
        ("aldermere", "oldmere"),
        ("fold_end", "folds_end"),
        ("brynn", "bryn"),
    ];
    let renames = "[renamed]\nconcept.cheese = 'whey'\nconcept.whey = 'curd'\ndeed.odd_job = 'errand'\ntask.smithing = 'smithcraft'\narchetype.warden = 'reeve'\ntie.sweetheart = 'lover'\nemotion.guilt = 'shame'
        need.thirst = 'dryness'\nsettlement.aldermere = 'oldmere'\nplace.fold_end = 'folds_end'\ngroup.fold_end_folk = 'folds_end_folk'\nperson.brynn = 'bryn'\nthing.cheese = 'curd'\nthing.brynns_hammer = 'bryns_hammer'\n";
    let mut world = village(84, GameTime::hours(34));
    let handles = |world: &World, keys: [&str; 6]| {
        keys.map(|key| world.find_entity(key).unwrap_or_else(|| panic!("{key}")))
    };
    let (before, summary) = (
        handles(
            &world,
            ["cheese", "aldermere", "fold_end", "fold_end_folk", "brynn", "brynns_hammer"],
        ),
        world.summary().unwrap(),
    );
    let error = world.patch(&content("", &edits), PatchMode::Lenient).unwrap_err().to_string();
    assert!(error.contains("the settlement `aldermere`, which cannot be removed"), "{error}");

    let report = world.patch(&content(renames, &edits), PatchMode::Strict).unwrap();
    assert_eq!(
        report.changes().iter().filter(|change| matches!(change.how, How::Renamed { .. })).count(),
        13,
        "{report}"
    );
    assert_eq!(
        (
            handles(
                &world,
                ["curd", "oldmere", "folds_end", "folds_end_folk", "bryn", "bryns_hammer"]
            ),
            world.summary().unwrap()
        ),
        (before, summary)
    );
    let report = world
        .patch(&content(&format!("{renames}[concept.cheese]"), &edits), PatchMode::Strict)
        .unwrap();
    assert_eq!(lines(&report), ["added concept `cheese`"]);
    let report = world
        .patch(
            &content(&format!("{renames}[concept.cheese]\nprice = 9"), &edits),
            PatchMode::Strict,
        )
        .unwrap();
    assert!(report.changes().is_empty() && report.replanned() == 0);
}

#[test]
fn new_defaults_reach_those_who_had_none_of_their_own_and_only_broken_plans_are_dropped() {
    let mut world = village(42, GameTime::hours(33));
    let [tam, brynn] = ["tam", "brynn"].map(|key| world.find_npc(key).unwrap());
    let mut own = world.temper(brynn).unwrap();
    own.duty = 0.9;
    world.set_temper(brynn, own).unwrap();
    let doing = |world: &World| {
        Vec::from_iter(world.npcs().map(|npc| (npc.goal == Some("smithing"), npc.action)))
    };
    let before = doing(&world);

    let first = "[temper]\ngrudge = 0.7\n[need.awe]\nrises = '9d'\ngoal = 'brooding'\n[role.villager]\n[group.parish]\nhomes = ['forge_cottage']";
    let edits = [
        (r#"["hunger", "rest"]"#, r#"["hunger", "awe"]"#),
        (r#"roles = ["neighbour"]"#, r#"roles = ["neighbour", "villager"]"#),
        (r#""choose_forging", "breather""#, r#""choose_forging""#),
    ];
    let report = world.patch(&content(first, &edits), PatchMode::Strict).unwrap();
    assert_eq!(
        Vec::from_iter(world.needs(tam).unwrap().iter().map(|(need, _)| *need)),
        ["hunger", "awe"]
    );
    assert!(world.roles(tam).unwrap().iter().any(|role| role.key == "villager"));
    assert_eq!((world.temper(tam).unwrap().grudge, world.temper(brynn).unwrap()), (0.7, own));
    assert!(!world.members(world.find_group("parish").unwrap()).unwrap().is_empty());

    let stopped = Vec::from_iter(
        before
            .iter()
            .zip(doing(&world))
            .filter(|(before, after)| before.1 != after.1)
            .map(|(before, _)| before.0),
    );
    assert!(
        stopped.contains(&true)
            && stopped.len() <= report.replanned() as usize
            && report.replanned() < 10,
        "{report}"
    );
    world.live(GameTime::minutes(5)).unwrap();
    assert!(
        world
            .npcs()
            .zip(before)
            .all(|(npc, (was_smithing, _))| !was_smithing || npc.goal == Some("smithing"))
    );
}

#[test]
fn a_settlement_is_added_to_a_world_that_has_grown() {
    let mut world = village(126, GameTime::hours(5));
    let more = "[settlement.outpost]\nremembers = [{ place = 'fort' }]\n[place.fort]\nkind = 'house'\nsettlement = 'outpost'\nroutes = { gate = '2h' }\n[person.ode]\narchetype = 'farmer'\nhome = 'fort'";
    let content = Content::from_files(Content::village_files().chain([("zz.toml", more)])).unwrap();
    world.patch(&content, PatchMode::Strict).unwrap();
    let (ode, fort) = (world.find_npc("ode").unwrap(), world.find_place("outpost/fort").unwrap());
    assert!(
        world.npc(ode).unwrap().place == fort
            && fort.settlement().index() == 3
            && world.knows_of(ode, fort).unwrap()
    );
    assert_eq!(world.members(world.find_group("outpost").unwrap()).unwrap(), [ode]);

    world.grow(169).unwrap();
    let again = Content::from_files(
        Content::village_files().chain([("zz.toml", more), ("zzz.toml", "[concept.gem]")]),
    )
    .unwrap();
    assert_eq!(lines(&world.patch(&again, PatchMode::Strict).unwrap()), ["added concept `gem`"]);
    let mut world = opened(&bytes_of(&world));
    world.live(GameTime::days(1)).unwrap();
    assert_eq!(
        (world.summary().unwrap().settlements, world.find_place("outpost/fort")),
        (5, Some(fort))
    );
}

#[test]
fn a_new_rate_applies_only_from_now_on() {
    let rates = |slow: &str| {
        let first = format!(
            "[concept.relic]\nlasts = '{slow}'\n[tie.debt]\nhalf_life = '{slow}'\n[emotion.awe]\nhalf_life = '{slow}'\n[need.glory]\nrises = '{slow}'\ngoal = 'brooding'"
        );
        content(&first, &[])
    };
    let mut world = World::new(&rates("100d"), townsfolk::WorldDef::seeded(1).npcs(4)).unwrap();
    let [one, other] = [0, 1].map(|number| world.npcs().nth(number).unwrap().id);
    let relic = world.add_thing(ThingDef::new("relic", world.find_place("mine").unwrap())).unwrap();
    let debt = Tie::new(one, world.tie_kind("debt").unwrap(), other, 1.0);
    world.set_tie(debt).and(world.believe(other, debt)).unwrap();
    world.stir(one, "awe", 1.0).and(world.set_need(one, "glory", 0.1)).unwrap();
    world.live(GameTime::days(1)).unwrap();
    let query = TieQuery::all().kind(debt.kind).from(one);
    let levels = |world: &World| {
        [
            world.thing(relic).unwrap().condition,
            world.ties(query).unwrap()[0].weight,
            world.believed_ties(other, query).unwrap()[0].certainty,
            world.mood(one, "awe").unwrap(),
            1.0 - world.need(one, "glory").unwrap(),
        ]
    };
    let before = levels(&world);
    world.patch(&rates("2h"), PatchMode::Strict).unwrap();
    assert!(levels(&world).iter().zip(before).all(|(now, was)| (now - was).abs() < 0.001));
    world.live(GameTime::minutes(30)).unwrap();
    assert!(
        levels(&world).iter().zip(before).all(|(now, was)| *now < was - 0.1),
        "{:?}",
        levels(&world)
    );
}

#[test]
fn keys_can_move_along_but_not_be_swapped() {
    let cast = |first: &str, second: &str, renames: &str| {
        format!(
            "[person]\n{first} = {{ archetype = 'smith', home = 'inn' }}\n{second} = {{ archetype = 'farmer', home = 'inn' }}\n[group]\n{first}s = {{}}\n{second}s = {{}}\n[renamed]\n{renames}"
        )
    };
    let mut world = World::new(&content(&cast("al", "az", ""), &[]), Default::default()).unwrap();
    let before = ["al", "az", "als", "azs"].map(|key| world.find_entity(key));
    let moved =
        cast("ab", "al", "person = { al = 'ab', az = 'al' }\ngroup = { als = 'abs', azs = 'als' }");
    world.patch(&content(&moved, &[]), PatchMode::Strict).unwrap();
    assert_eq!(["ab", "al", "abs", "als"].map(|key| world.find_entity(key)), before);

    let swapped = cast("az", "al", "person = { al = 'az', az = 'al' }");
    let village = Content::village_files().map(|(name, text)| (name, text.to_owned()));
    let refusal = Content::from_files(village.chain([("z.toml", swapped)]));
    assert!(refusal.unwrap_err().to_string().contains("the person `al` swaps keys with another"));
}

#[test]
fn whoever_loses_a_home_or_a_trade_gets_its_like_and_a_trade_can_come_back() {
    let with = "[archetype.hermit]\n[place.hut]\nkind = 'house'\n[person.ode]\narchetype = 'hermit'\nhome = 'hut'";
    let without = content("[person.ode]\narchetype = 'smith'\nhome = 'inn'", &[]);
    let mut world = World::new(&content(with, &[]), Default::default()).unwrap();
    let hut = world.find_place("hut").unwrap();
    let (ode, lodger) = (
        world.find_npc("ode").unwrap(),
        world.spawn(townsfolk::NpcDef::new("lodger", "hermit").home(hut)).unwrap(),
    );
    let life = |world: &World, npc| {
        let npc = world.npc(npc).unwrap();
        format!(
            "{} {}",
            npc.archetype,
            world.concept_key(world.place(npc.home).unwrap().kind).unwrap()
        )
    };
    world.patch(&without, PatchMode::Lenient).unwrap();
    assert_eq!([ode, lodger].map(|npc| life(&world, npc)), ["smith inn", "~hermit house"]);
    world.patch(&content(with, &[]), PatchMode::Strict).unwrap();
    assert_eq!(life(&world, lodger), "hermit house");
}
