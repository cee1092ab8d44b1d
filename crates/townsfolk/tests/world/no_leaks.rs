//! What someone chooses to say must not give away what they have forgotten, misremember or hide.

use townsfolk::{
    Concept, Content, EventDef, EventId, GameTime, NpcId, Remark, Source, Subject, ThingDef, Tie,
    World, WorldDef,
};

const LANE: &str = r#"
[concept]
spot = {}
hammer = {}
brawl = { is_a = "event", striking = 0.9 }
[tie]
sweetheart = { warmth = 1, secret = true }
[place]
lane = { kind = "spot", routes = { barn = "1m", mill = "1m" } }
barn = { kind = "spot" }
mill = { kind = "spot" }
[task]
loiter = { do = ["wait(1d)"] }
natter = { method = [{ pick = "$who in friends()", do = ["chat($who, hammer)"] }] }
[archetype]
idler = { routine = [{ at = "00:00", goal = "loiter" }], memory = { scale = 1, fuzzy_edges = 10, fuzzy_nodes = 10 } }
[person]
tam = { archetype = "idler", home = "lane" }
henry = { archetype = "idler", home = "lane" }
tilda = { archetype = "idler", home = "lane" }
[thing]
hammer = { kind = "hammer", at = "barn" }
"#;

fn lane(seed: u64) -> (World, [NpcId; 3]) {
    let content =
        Content::from_files([("lane.toml", LANE)]).unwrap_or_else(|error| panic!("{error}"));
    let world = World::new(&content, WorldDef::seeded(seed)).expect("a world");
    let people = ["tam", "henry", "tilda"].map(|key| world.find_npc(key).expect("someone"));
    (world, people)
}

/// The worlds in which Henry went for Tam, and Tam's faint memory of it names Tilda or no one.
fn misremembered() -> impl Iterator<Item = (World, [NpcId; 3], EventId, Option<NpcId>)> {
    let worlds = (0..40).filter_map(|seed| {
        let (mut world, people @ [tam, henry, tilda]) = lane(seed);
        world.implant(tam, Concept::PERSON, tilda, 0.0).expect("people");
        world
            .implant(tam, tilda, world.find_place("lane").expect("a lane"), 1.0)
            .expect("her haunt");
        let def =
            EventDef::new("brawl", world.find_place("lane").expect("a lane")).by(henry).to(tam);
        let brawl = world.record(def).expect("an event");
        world.witness(brawl, &[tam]).expect("Tam");
        let blamed = world.belief(tam, brawl).expect("Tam").expect("a belief").doer();
        (blamed != Some(henry)).then_some((world, people, brawl, blamed))
    });
    let worlds = Vec::from_iter(worlds);
    assert!(worlds.iter().any(|it| it.3.is_some()) && worlds.iter().any(|it| it.3.is_none()));
    worlds.into_iter()
}

fn brings_up(world: &World, npc: NpcId, topic: impl Into<Subject>, event: EventId) -> bool {
    world.ask(npc, topic).expect("someone").iter().any(|said| said.event == Some(event))
}

#[test]
fn an_event_is_brought_up_about_whoever_is_blamed_and_not_the_forgotten_doer() {
    for (world, [tam, henry, tilda], brawl, blamed) in misremembered() {
        assert!(!brings_up(&world, tam, henry, brawl));
        assert_eq!(brings_up(&world, tam, tilda, brawl), blamed == Some(tilda));
    }
}

#[test]
fn a_retraction_does_not_name_the_forgotten_doer() {
    for (mut world, [tam, henry, _], brawl, _) in misremembered() {
        assert!(world.retract(tam, brawl).unwrap());
        assert!(!brings_up(&world, tam, henry, brawl));
    }
}

#[test]
fn gossip_spares_whoever_is_blamed_and_not_the_forgotten_doer() {
    for key in ["henry", "tilda"] {
        for (mut world, [tam, ..], _, blamed) in misremembered() {
            let (listener, likes) =
                (world.find_npc(key).unwrap(), world.tie_kind("likes").unwrap());
            world.set_tie(Tie::new(tam, likes, listener, 0.9)).unwrap();
            world.interrupt(tam, "natter").unwrap();
            world.live(GameTime::minutes(15)).unwrap();
            let mut accounts = world.associations(listener, Concept::EVENT).unwrap();
            assert_eq!(accounts.any(|it| it.source == Source::Told(tam)), blamed != Some(listener));
        }
    }
}

#[test]
fn another_account_does_not_bring_back_a_forgotten_doer_as_their_own_memory() {
    for (mut world, [tam, henry, tilda], brawl, _) in misremembered() {
        world.witness(brawl, &[tilda]).unwrap();
        world.make_exact(tilda, brawl, true).unwrap();
        // This time he listens well.
        let mut params = world.memory_params(tam).unwrap();
        params.scale = 10.0;
        world.set_memory_params(tam, params).unwrap();
        assert!(world.tell(tilda, tam, Remark::Event(brawl)).unwrap());
        let said = &world.ask(tam, brawl).unwrap()[0];
        assert!(said.who != Some(henry) || said.source != Source::Seen);
        // Tilda's account fits the question, but what he would say of the brawl may not.
        assert_eq!(brings_up(&world, tam, henry, brawl), said.who == Some(henry));
    }
}

#[test]
fn a_thing_is_brought_up_about_the_place_where_it_is_said_to_be() {
    let mut mistakes = 0;
    for seed in 0..20 {
        let (mut world, [tam, ..]) = lane(seed);
        let [barn, mill] = ["barn", "mill"].map(|key| world.find_place(key).unwrap());
        let (hammer, other) = (world.find_thing("hammer").unwrap(), ThingDef::new("hammer", mill));
        let other = world.add_thing(other).unwrap();
        world.implant(tam, hammer, barn, 0.0).unwrap();
        world.implant(tam, other, mill, 0.0).unwrap();
        world.live(GameTime::days(2)).unwrap();
        let said_at = [hammer, other].map(|thing| world.ask(tam, thing).unwrap()[0].place);
        mistakes += usize::from(said_at == [Some(barn); 2] || said_at == [Some(mill), Some(barn)]);
        for place in [barn, mill] {
            let is_named = world.ask(tam, place).unwrap().iter().any(|said| said.key == "thing-at");
            assert_eq!(is_named, said_at.contains(&Some(place)), "seed {seed}");
        }
    }
    assert!(mistakes > 0);
}

#[test]
fn asked_about_people_they_do_not_bring_up_a_secret_sweetheart() {
    let (mut world, [tam, henry, tilda]) = lane(1);
    let [likes, sweetheart] = ["likes", "sweetheart"].map(|key| world.tie_kind(key).unwrap());
    for tie in [
        Tie::new(tam, likes, henry, 0.4),
        Tie::new(tam, likes, tilda, 0.1),
        Tie::new(tam, sweetheart, tilda, 0.9),
    ] {
        world.set_tie(tie).unwrap();
    }
    assert_eq!(world.ask(tam, Concept::PERSON).unwrap()[0].who, Some(henry));
}
