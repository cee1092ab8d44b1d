//! A full pack keeps no one from what they need, however they come by it.

use townsfolk::{
    Action, Content, Control, GameTime, NewsKind, NpcId, Outcome, ThingDef, ThingId, World,
    WorldDef,
};

const YARD: &str = r#"
[concept]
yard = {}
pebble = {}
gem = { price = 50 }
bread = { bulk = true, price = 1 }
flour = {}
water = {}
saw = {}
theft = { is_a = "event" }
[place]
yard = { kind = "yard" }
[deed]
eat = { lasts = "5m", uses = { bread = 1 } }
scrounge = { lasts = "5m", makes = { bread = 1 } }
knead = { lasts = "5m", uses = { flour = 1, water = 1 } }
cut = { lasts = "5m", tool = "saw" }
[task]
loiter = { do = ["wait(1d)"] }
buy_it = { method = [{ pick = "$it in in_view(bread)", do = ["buy($it)"] }] }
steal_it = { method = [{ pick = "$it in in_view(bread)", do = ["steal($it, theft)"] }] }
pick_up = { takes = ["$what: kind"], method = [{ pick = "$it in in_view($what)", do = ["take($it)"] }] }
ask_for_it = { method = [{ pick = "$who in friends()", do = ["ask($who, saw)"] }] }
buying = { do = ["search(bread)", "buy_it", "perform(eat)"] }
planning = { do = ["search(bread)", "plan_to_have(bread)", "perform(eat)"] }
stealing = { do = ["search(bread)", "steal_it", "perform(eat)"] }
making = { do = ["perform(scrounge)", "perform(eat)"] }
taking = { do = ["search(flour)", "pick_up(flour)", "search(water)", "pick_up(water)", "perform(knead)"] }
borrowing = { do = ["ask_for_it", "wait(2m)", "perform(cut)"] }
begging = { do = ["post_quest(saw)"] }
[archetype]
idler = { routine = [{ at = "00:00", goal = "loiter" }] }
[person]
pat = { archetype = "idler", home = "yard", coins = 100, likes = { ada = 0.9 } }
ada = { archetype = "idler", home = "yard", likes = { pat = 0.9 } }
[thing]
bread = { kind = "bread", at = "yard", owner = "ada", count = 9, on_sale = true }
flour = { kind = "flour", at = "yard" }
water = { kind = "water", at = "yard" }
saw = { kind = "saw", carried_by = "ada" }
"#;

/// The yard, Pat, and the 16 things that Pat carries: a gem, and then pebbles.
fn laden() -> (World, NpcId, Vec<ThingId>) {
    let content =
        Content::from_files([("yard.toml", YARD)]).unwrap_or_else(|error| panic!("{error}"));
    let mut world = World::new(&content, WorldDef::seeded(1)).expect("a world");
    let pat = world.find_npc("pat").expect("Pat");
    let kinds = ["gem"].into_iter().chain(["pebble"; 15]);
    let load = kinds.map(|kind| world.add_thing(ThingDef::new(kind, pat)).expect("room")).collect();
    world.watch(pat, true).expect("Pat");
    world.live(GameTime::minutes(10)).expect("time passes");
    (world, pat, load)
}

/// Has Pat do `task`, and gives the last deed that got done and what was put down on the way.
fn attempt(world: &mut World, pat: NpcId, task: &str) -> (Option<String>, Vec<ThingId>) {
    world.interrupt(pat, task).expect("a task");
    let (mut last, mut put) = (None, Vec::new());
    for _ in 0..60 {
        world.live(GameTime::minutes(1)).expect("time passes");
        for item in world.news().iter().filter(|item| item.npc == pat) {
            let NewsKind::Ended { action, outcome: Outcome::Done, .. } = item.kind else {
                continue;
            };
            match action {
                Action::Perform { deed, .. } => last = world.deed_key(deed).map(str::to_owned),
                Action::Put { thing, .. } => put.push(thing),
                _ => {}
            }
        }
        if let Some(intent) = world.open_intent(pat).filter(|intent| intent.ends <= world.now()) {
            world.report(intent.id, Outcome::Done).expect("an open intent");
        }
    }
    (last, put)
}

#[test]
fn a_full_pack_blocks_no_way_of_getting_a_thing() {
    let ways = [
        ("buying", "eat", 1),
        ("planning", "eat", 1),
        ("stealing", "eat", 1),
        ("making", "eat", 1),
        ("taking", "knead", 2),
        ("borrowing", "cut", 1),
    ];
    for control in [Control::OffScreen, Control::Driven] {
        for (task, deed, spared) in ways {
            let (mut world, pat, load) = laden();
            world.set_control(pat, control).unwrap();
            let expected = (Some(deed.to_owned()), load[1..=spared].to_vec());
            assert_eq!(attempt(&mut world, pat, task), expected, "{task}, {control:?}");
            assert!(load.iter().all(|thing| world.thing(*thing).is_ok()), "nothing is destroyed");
        }
    }
}

#[test]
fn someone_who_posts_a_quest_can_be_given_the_thing() {
    let (mut world, pat, _) = laden();
    attempt(&mut world, pat, "begging");
    let (quest, saw) = (world.quests().next().unwrap(), world.find_thing("saw").unwrap());
    world.fulfil_quest(quest.id, saw).unwrap();
    assert_eq!(world.thing(saw).unwrap().holder, pat.into());
}

#[test]
fn a_reserved_thing_is_the_last_to_be_put_down() {
    let (mut world, pat, load) = laden();
    load[1..].iter().for_each(|thing| world.reserve(*thing, Some(pat)).unwrap());
    // The gem goes first. Then a reserved pebble has to, since the flour is needed.
    assert_eq!(attempt(&mut world, pat, "taking"), (Some("knead".to_owned()), load[..2].to_vec()));
}
