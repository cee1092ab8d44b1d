//! Events, and the accounts of them that go round.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use townsfolk::{
    Budget, Concept, Content, Control, EventDef, EventId, GameTime, Glimpse, MemoryParams, NpcDef,
    NpcId, PlaceId, Source, Stale, Subject, World, WorldDef,
};

use crate::hamlet::{Hamlet, reloaded};

/// An empty hamlet in which people are set down to talk, and taken away again.
struct Parlour {
    world: World,
    thief: NpcId,
    theft: EventId,
    square: PlaceId,
}

impl Parlour {
    fn new() -> Self {
        let Hamlet { mut world, flynn } = Hamlet::new("");
        world.set_false_recall(false);
        let square = world.find_place("square").expect("a square");
        let theft = world
            .record(EventDef::new("theft", square).by(flynn).object("hammer"))
            .expect("an event");
        // So that he stays at home, rather than walk through the scene looking for a hammer.
        world.set_control(flynn, Control::Driven).expect("Flynn");
        Self { world, thief: flynn, theft, square }
    }

    /// Someone who stays at `place`, and talks to whoever is there if they are a `talker`.
    fn add(&mut self, key: &str, archetype: &str, place: &str) -> NpcId {
        let home = self.world.find_place(place).expect("a place");
        self.world.spawn(NpcDef::new(key, archetype).home(home)).expect("a newcomer")
    }

    fn pass(&mut self, minutes: u64) {
        self.world.live(GameTime::minutes(minutes)).expect("time passes");
    }

    fn says(&self, npc: NpcId) -> String {
        crate::hamlet::said(&self.world, npc, self.theft)
    }

    fn certainty(&self, npc: NpcId) -> f32 {
        self.world.belief(npc, self.theft).expect("someone").expect("a belief").certainty
    }
}

#[test]
fn a_witness_may_see_only_a_part_or_not_who_did_it() {
    let mut parlour = Parlour::new();
    let [ada, bea, cy] = ["Ada", "Bea", "Cy"].map(|key| parlour.add(key, "idler", "barn"));
    let def =
        EventDef::new("theft", parlour.square).by(parlour.thief).to(ada).object("hammer").masked();
    parlour.theft =
        parlour.world.record(def.part(EventDef::new("fire", parlour.square).by(cy))).unwrap();
    parlour.world.witness(parlour.theft, &[ada]).unwrap();
    parlour.world.glimpse(parlour.theft, bea, Glimpse::of_parts([0]).recognised(true)).unwrap();
    assert_eq!(
        parlour.says(ada),
        "Someone stole a hammer from me at square just now. And Cy only just got out of a fire at square."
    );
    assert_eq!(parlour.says(bea), "Flynn stole a hammer from Ada at square just now.");
    assert_eq!(parlour.says(cy), "I only just got out of a fire at square just now.");
    assert_eq!(parlour.says(parlour.thief), "I know nothing about that.");
    assert_eq!(parlour.world.who_knows(parlour.theft), Ok(vec![parlour.thief, ada, bea, cy]));
}

#[test]
fn word_takes_time_and_contact_and_names_its_tellers() {
    let mut parlour = Parlour::new();
    let [ada, bea] = ["Ada", "Bea"].map(|key| parlour.add(key, "talker", "barn"));
    let far = parlour.add("Far", "talker", "gardens");
    parlour.world.witness(parlour.theft, &[ada]).unwrap();
    parlour.pass(5);
    assert_eq!(parlour.says(bea), "I know nothing about that.");
    parlour.pass(60);
    assert_eq!(parlour.says(bea), "Ada told me that flynn stole a hammer at square this morning.");

    parlour.world.despawn(ada).unwrap();
    let cy = parlour.add("Cy", "talker", "barn");
    parlour.pass(60);
    let belief = parlour.world.belief(cy, parlour.theft).unwrap().unwrap();
    assert_eq!((belief.source, belief.tellers), (Source::Told(bea), vec![ada, bea]));
    assert!(parlour.certainty(cy) < parlour.certainty(bea), "a rumour weakens with each retelling");
    assert!(!parlour.world.who_knows(parlour.theft).unwrap().contains(&far));
}

/// How sure someone is who hears of the theft from two people, `witnesses` of whom saw it.
fn certainty_after_two_tellers(witnesses: usize) -> (f32, usize) {
    let mut parlour = Parlour::new();
    let tellers = ["Ada", "Bea"].map(|key| parlour.add(key, "talker", "barn"));
    parlour.world.witness(parlour.theft, &tellers[..witnesses]).expect("witnesses");
    parlour.pass(30);
    let listener = parlour.add("Cy", "talker", "barn");
    parlour.pass(120);
    (
        parlour.certainty(listener),
        parlour.world.associations(listener, Concept::EVENT).expect("Cy").count(),
    )
}

#[test]
fn one_rumour_by_two_routes_counts_once_and_two_witnesses_count_twice() {
    let [one, two] = [1, 2].map(certainty_after_two_tellers);
    assert!(one.1 == 1 && one.0 <= 0.65, "{one:?}");
    assert!(two.1 == 2 && two.0 > 0.8, "{two:?}");
}

#[test]
fn the_more_striking_news_is_told_first_and_stale_news_not_at_all() {
    let mut parlour = Parlour::new();
    let ada = parlour.add("Ada", "idler", "barn");
    parlour.pass(9 * 24 * 60);
    let stale = parlour
        .world
        .record(EventDef::new("quarrel", parlour.square).ago(GameTime::days(9)))
        .unwrap();
    parlour.world.glimpse(stale, ada, Glimpse::whole().implanted()).unwrap();
    let [quarrel, fire] = ["quarrel", "fire"].map(|kind| {
        let event = parlour.world.record(EventDef::new(kind, parlour.square)).unwrap();
        parlour.world.witness(event, &[ada]).map(|()| event).unwrap()
    });
    let bea = parlour.add("Bea", "talker", "barn");
    let mut heard = Vec::new();
    for _ in 0..120 {
        parlour.pass(1);
        let known = [stale, quarrel, fire]
            .into_iter()
            .filter(|event| parlour.world.who_knows(*event).unwrap().contains(&bea));
        heard.extend(Vec::from_iter(known.filter(|event| !heard.contains(event))));
    }
    assert_eq!((heard, parlour.world.who_knows(stale).unwrap()), (vec![fire, quarrel], vec![ada]));
}

#[test]
fn a_secret_is_kept_until_it_is_freed() {
    let mut parlour = Parlour::new();
    let [ada, bea] = ["Ada", "Bea"].map(|key| parlour.add(key, "talker", "barn"));
    parlour.world.witness(parlour.theft, &[ada]).unwrap();
    assert_eq!(parlour.world.forbid_telling(ada, parlour.theft, true), Ok(true));
    assert_eq!(parlour.world.forbid_telling(bea, parlour.theft, true), Ok(false));
    parlour.pass(300);
    assert_eq!([ada, bea].map(|npc| parlour.says(npc)), ["I know nothing about that."; 2]);
    parlour.world.forbid_telling(ada, parlour.theft, false).unwrap();
    parlour.pass(60);
    assert!(parlour.says(bea).contains("stole a hammer"));
}

#[test]
fn an_invented_event_spreads_like_a_true_one() {
    let mut parlour = Parlour::new();
    let [ada, bea] = ["Ada", "Bea"].map(|key| parlour.add(key, "talker", "barn"));
    parlour.theft = parlour
        .world
        .invent(ada, EventDef::new("brawl", parlour.square).by(parlour.thief).to(ada))
        .unwrap();
    parlour.pass(60);
    assert_eq!(parlour.says(bea), "Ada told me that flynn went for them at square this morning.");
    assert_eq!(
        (parlour.world.event(parlour.theft), parlour.world.belief(ada, parlour.theft)),
        (Ok(vec![]), Ok(None))
    );
}

#[test]
fn an_event_is_freed_when_its_last_holder_forgets_unless_pinned() {
    let mut parlour = Parlour::new();
    let ada = parlour.add("Ada", "idler", "barn");
    let [song, pinned] = [(); 2].map(|()| {
        let event = parlour.world.record(EventDef::new("song", parlour.square)).unwrap();
        parlour.world.witness(event, &[ada]).map(|()| event).unwrap()
    });
    let unseen = parlour.world.record(EventDef::new("song", parlour.square)).unwrap();
    parlour.world.pin(ada, pinned, true).unwrap();
    parlour.world.erase(parlour.thief, parlour.theft).unwrap();
    parlour.pass(1);
    assert_eq!(Vec::from_iter(parlour.world.events()), [song, pinned]);
    parlour.pass(20 * 24 * 60);
    assert_eq!(
        (
            Vec::from_iter(parlour.world.events()),
            parlour.world.summary().expect("it is all in RAM").accounts
        ),
        (vec![pinned], 1)
    );
    assert_eq!(
        (parlour.world.event(unseen), parlour.world.who_knows(song)),
        (Err(Stale::Event(unseen)), Ok(vec![]))
    );
}

#[test]
fn a_faint_account_can_blame_the_wrong_person_unless_made_exact() {
    let mut parlour = Parlour::new();
    parlour.world.set_false_recall(true);
    let witnesses =
        Vec::from_iter((0..60).map(|number| parlour.add(&format!("w{number}"), "idler", "barn")));
    // They mistake the thief for someone else who is often at the scene.
    let barn = parlour.world.find_place("barn").unwrap();
    parlour.theft = parlour.world.record(EventDef::new("theft", barn).by(parlour.thief)).unwrap();
    parlour.world.witness(parlour.theft, &witnesses).unwrap();
    witnesses[..20]
        .iter()
        .for_each(|npc| _ = parlour.world.make_exact(*npc, parlour.theft, true).unwrap());
    parlour.world.live(GameTime::days(30)).unwrap();

    let blamed = |world: &World, who: &[NpcId]| {
        Vec::from_iter(
            who.iter().map(|npc| world.belief(*npc, parlour.theft).unwrap().unwrap().doer()),
        )
    };
    assert_eq!(blamed(&parlour.world, &witnesses[..20]), [Some(parlour.thief); 20]);
    let hazy = BTreeSet::from_iter(blamed(&parlour.world, &witnesses[20..]));
    assert!(
        hazy.contains(&None) && hazy.contains(&Some(parlour.thief)) && hazy.len() > 4,
        "{hazy:?}"
    );
    parlour.world.set_false_recall(false);
    assert_eq!(blamed(&parlour.world, &witnesses), [Some(parlour.thief); 60]);
}

/// The index against reading every mind.
fn check_index(world: &World) {
    let mut held = BTreeSet::new();
    for npc in world.npcs() {
        let accounts = world
            .associations(npc.id, Concept::EVENT)
            .expect("someone")
            .filter_map(|belief| belief.to.account());
        held.extend(accounts.map(|account| (account.event, npc.id)));
    }
    let indexed = world.events().flat_map(|event| {
        world.who_knows(event).expect("an event").into_iter().map(move |npc| (event, npc))
    });
    assert_eq!(BTreeSet::from_iter(indexed), held);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn who_knows_is_exact_and_nothing_leaks(ops in prop::collection::vec((0..12u8, 0..99usize, 0..99usize), 0..60)) {
        let mut world = World::new(&Content::village(), WorldDef::seeded(1).npcs(16)).unwrap();
        for (op, a, b) in ops {
            let cast = Vec::from_iter(world.npcs().map(|npc| (npc.id, npc.place)));
            let ((npc, place), (other, _)) = (cast[a % cast.len()], cast[b % cast.len()]);
            let def = EventDef::new(["song", "theft", "wolves"][b % 3], place).by(other);
            let event = world.events().nth(b % 4);
            match (op, event) {
                (0 | 1, _) => _ = world.happen(def).unwrap(),
                (2, Some(event)) => world.witness(event, &[npc]).unwrap(),
                (3, Some(event)) => world.lie(npc, event, def).unwrap(),
                (4, Some(event)) => _ = world.retract(npc, event).unwrap(),
                (5, Some(event)) => _ = world.pin(npc, event, b % 2 == 0).unwrap(),
                (6, Some(event)) => world.erase(npc, event).unwrap(),
                (7, _) if cast.len() > 8 => world.despawn(npc).unwrap(),
                (8, _) => {
                    let mut params = MemoryParams::poor();
                    (params.half_life, params.forget_threshold) = (GameTime::hours(1 + b as u64), 0.05 + a as f32 / 50.0);
                    world.set_memory_params(npc, params).unwrap();
                }
                (9, _) => world = reloaded(&world),
                (10, _) => _ = world.step(GameTime::minutes(b as u64), Budget::MIN).unwrap(),
                _ => _ = world.live(GameTime::minutes(a as u64 * 20)).unwrap(),
            }
            check_index(&world);
        }
        Vec::from_iter(world.npcs().map(|npc| npc.id)).into_iter().for_each(|npc| world.despawn(npc).unwrap());
        world.step(GameTime::seconds(1), Budget::UNLIMITED).unwrap();
        prop_assert_eq!((world.summary().expect("it is all in RAM").events, world.summary().expect("it is all in RAM").accounts), (0, 0));
    }
}

#[test]
fn each_part_has_its_own_doer_and_a_shameful_one_is_hidden() {
    let mut parlour = Parlour::new();
    let [ada, bea, cy] = ["Ada", "Bea", "Cy"].map(|key| parlour.add(key, "idler", "barn"));
    let theft = EventDef::new("theft", parlour.square).by(ada).object("hoe");
    let def = EventDef::new("song", parlour.square)
        .by(ada)
        .part(theft)
        .part(EventDef::new("injury", parlour.square).by(bea));
    parlour.theft = parlour.world.record(def).unwrap();
    parlour.world.witness(parlour.theft, &[bea]).unwrap();
    [0, 1].into_iter().for_each(|part| {
        parlour.world.glimpse(parlour.theft, cy, Glimpse::of_parts([part])).unwrap()
    });
    assert_eq!(parlour.says(ada), "I know nothing about that.");
    assert_eq!(
        parlour.says(bea),
        "Ada sang at square just now. And Ada stole a hoe at square. And I got hurt at square."
    );
    assert_eq!(parlour.says(cy), "Ada sang at square just now. And Ada stole a hoe at square.");

    assert_eq!(
        parlour.world.retract(ada, parlour.theft),
        Ok(false),
        "she has said nothing to take back"
    );
    assert_eq!(parlour.world.frame(ada, parlour.theft, cy), Ok(true));
    assert_eq!(parlour.says(ada), "Cy sang at square just now. And Cy stole a hoe at square.");
}

#[test]
fn a_lie_that_happens_to_be_true_does_not_erase_what_was_seen() {
    let mut parlour = Parlour::new();
    let ada = parlour.add("Ada", "idler", "barn");
    assert_eq!(
        parlour.world.frame(ada, parlour.theft, parlour.thief),
        Ok(false),
        "she knows nothing yet"
    );
    parlour.world.witness(parlour.theft, &[ada]).unwrap();
    parlour.world.frame(ada, parlour.theft, parlour.thief).unwrap();
    assert_eq!(
        parlour.world.belief(ada, parlour.theft).unwrap().unwrap().doer(),
        Some(parlour.thief)
    );
}

#[test]
fn hushing_or_erasing_a_person_a_place_or_a_kind_covers_the_events_that_involve_it() {
    for topic in 0..4 {
        let mut parlour = Parlour::new();
        let ada = parlour.add("Ada", "idler", "barn");
        parlour.world.witness(parlour.theft, &[ada]).unwrap();
        let [theft, tool] =
            ["theft", "tool"].map(|key| Subject::from(parlour.world.find_concept(key).unwrap()));
        let topic = [parlour.thief.into(), parlour.square.into(), theft, tool][topic];
        assert_eq!(parlour.world.forbid_telling(ada, topic, true), Ok(true));
        assert_eq!(parlour.says(ada), "I know nothing about that.");
        parlour.world.erase(ada, topic).unwrap();
        assert_eq!(
            (parlour.world.knows_of(ada, topic), parlour.world.who_knows(parlour.theft)),
            (Ok(false), Ok(vec![parlour.thief]))
        );
    }
}

#[test]
fn a_warden_acts_on_what_he_has_seen_unless_it_is_a_secret() {
    let accusations = |secret| {
        let mut world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
        let [thief, perrin, hild] =
            ["barnaby", "perrin", "hild"].map(|key| world.find_npc(key).unwrap());
        let theft = world
            .record(EventDef::new("theft", world.find_place("inn").unwrap()).by(thief))
            .unwrap();
        world.witness(theft, &[perrin, hild]).unwrap();
        [perrin, hild]
            .into_iter()
            .for_each(|warden| _ = world.forbid_telling(warden, theft, secret).unwrap());
        world.live(GameTime::days(2)).unwrap();
        let parts = world.events().flat_map(|event| world.event(event).unwrap());
        parts
            .filter(|part| {
                Some(part.kind) == world.find_concept("accusation") && part.victim == Some(thief)
            })
            .count()
    };
    let [open, secret] = [false, true].map(accusations);
    assert!(open > 0 && secret == 0, "{open}, {secret}");
}
