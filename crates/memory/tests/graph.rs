//! The memory graph, one behaviour at a time.

use townsfolk_core::{
    Concept, GameTime, Holder, Looks, Meter, NpcId, PlaceId, SettlementId, Subject, SubjectKind,
    ThingId,
};
use townsfolk_memory::{
    BeliefFlag, Link, Memory, MemoryParams, Opinion, Page, PageError, Prefer, RestoreError, Source,
    Strength,
};

const START: GameTime = GameTime::ZERO;
const HAMMER: Subject = Subject::Concept(Concept(1));
const VIVID: Strength = Strength::Fading(10.0);

fn thing(number: u32) -> ThingId {
    ThingId::new(SettlementId(0), number)
}

fn place(number: u16) -> PlaceId {
    PlaceId::new(SettlementId(0), number)
}

fn npc(number: u32) -> NpcId {
    NpcId::first_in(number)
}

fn memory_with(tune: impl FnOnce(&mut MemoryParams)) -> Memory {
    let mut params = MemoryParams::default();
    tune(&mut params);
    Memory::new(params).expect("parameters in range")
}

fn blank() -> Memory {
    memory_with(|_| ())
}

fn see_hammer(memory: &mut Memory, now: GameTime, at: PlaceId) {
    memory.observe(
        now,
        GameTime::seconds(60),
        &[Link::new(HAMMER, thing(0)), Link::new(thing(0), at)],
    );
}

fn sleep(memory: &mut Memory, now: GameTime) {
    assert!(memory.consolidate(now, GameTime::ZERO, &mut Meter::new(u32::MAX), |_| true));
}

fn share(teller: &Memory, listener: &mut Memory, now: GameTime) {
    listener.hear(now, npc(7), &teller.tell(now, [HAMMER].into_iter(), None));
}

/// `count` hammers, each at one of ten places, under 50 concepts.
fn crowded(count: u32) -> Memory {
    let mut memory = blank();
    for number in 0..count {
        memory.implant(START, Link::new(Concept(number as u16 % 50), thing(number)), VIVID);
        memory.implant(START, Link::new(thing(number), place(number as u16 % 10)), VIVID);
    }
    memory
}

#[test]
fn four_nodes_and_three_edges_in_twelve_seconds_gain_three_and_four() {
    let mut memory = memory_with(|params| params.scale = 10.0);
    let links = [0, 1, 2].map(|number| Link::new(HAMMER, thing(number)));
    memory.observe(START, GameTime::seconds(12), &links);
    for link in links {
        assert_eq!(memory.strength(START, link.from), Some(Strength::Fading(3.0)));
        assert_eq!(memory.strength(START, link.to), Some(Strength::Fading(3.0)));
        assert_eq!(
            memory.belief(START, link.from, link.to).unwrap().strength,
            Strength::Fading(4.0)
        );
    }
}

#[test]
fn mcnultys_prototype_forgets_after_36_3_game_hours() {
    let mut memory = memory_with(|params| {
        params.half_life = "3.466h".parse().unwrap();
        params.forget_threshold = 0.007;
    });
    memory.implant(START, Link::new(HAMMER, thing(0)), VIVID);
    let strength = |time: &str| {
        Some(memory.recall(time.parse().unwrap(), HAMMER, Prefer::Best, None)?.strength.value())
    };
    // 200 real seconds at 90 times game speed: 10 * exp(-0.005 * 200).
    assert!((strength("5h").unwrap() - 3.679).abs() < 0.001);
    assert!(strength("36.3h").is_some());
    assert!(strength("36.4h").is_none());
}

#[test]
fn a_node_goes_with_its_last_edge() {
    let mut memory = blank();
    memory.implant(START, Link::new(HAMMER, thing(0)), Strength::Fading(0.2));
    memory.implant(START, Link::new(thing(0), place(0)), Strength::Fading(0.4));
    let known = |hours| memory.subjects(GameTime::hours(hours)).count();
    assert_eq!([known(35), known(37), known(71), known(73)], [3, 2, 2, 0]);
}

#[test]
fn a_permanent_memory_lasts_until_released() {
    let mut memory = blank();
    see_hammer(&mut memory, START, place(0));
    assert!(memory.mark(START, HAMMER, thing(0).into(), BeliefFlag::Permanent(true)));
    let later = GameTime::days(3_650);
    sleep(&mut memory, later);
    assert_eq!(
        memory.recall(later, HAMMER, Prefer::Best, None).unwrap().strength,
        Strength::Permanent
    );
    assert!(
        !memory.mark(later, thing(0).into(), place(0).into(), BeliefFlag::Permanent(true)),
        "too late for that one"
    );

    assert!(memory.mark(later, HAMMER, thing(0).into(), BeliefFlag::Permanent(false)));
    assert_eq!(memory.strength(later + GameTime::hours(36), HAMMER), Some(Strength::Fading(5.0)));
    assert_eq!(memory.subjects(later + GameTime::days(11)).count(), 0);
}

#[test]
fn recall_goes_by_opinion_and_kind() {
    let mut memory = blank();
    for (to, opinion) in [
        (Subject::from(thing(0)), 0.1),
        (thing(1).into(), -0.7),
        (place(0).into(), 0.9),
        (thing(2).into(), 0.6),
    ] {
        memory.implant(START, Link::new(HAMMER, to).opinion(Opinion::Is(opinion)), VIVID);
    }
    let later = GameTime::hours(5);
    let recall = |prefer, kind| memory.recall(later, HAMMER, prefer, kind).map(|belief| belief.to);
    assert_eq!(recall(Prefer::Best, None), Some(place(0).into()));
    assert_eq!(recall(Prefer::Best, Some(SubjectKind::Thing)), Some(thing(2).into()));
    assert_eq!(recall(Prefer::Worst, None), Some(thing(1).into()));
    assert_eq!(recall(Prefer::Neutral, None), Some(thing(0).into()));
    assert_eq!(recall(Prefer::Best, Some(SubjectKind::Npc)), None);
    let best = memory.recall(later, HAMMER, Prefer::Best, None).unwrap();
    assert_eq!((best.opinion, best.age, best.source), (0.9, later, Source::Authored));
}

#[test]
fn a_thing_is_believed_to_be_in_one_place() {
    let mut memory = blank();
    see_hammer(&mut memory, START, place(0));
    see_hammer(&mut memory, GameTime::hours(1), place(1));
    assert_eq!(memory.whereabouts(GameTime::hours(1), thing(0)), Some(Holder::Place(place(1))));
    memory.refute(GameTime::hours(2), thing(0).into(), place(1).into());
    assert_eq!(memory.whereabouts(GameTime::hours(2), thing(0)), None);
}

#[test]
fn sharing_stops_at_places_survives_cycles_and_goes_one_way() {
    let mut teller = blank();
    let edges: [(Subject, Subject); 5] = [
        (HAMMER, thing(0).into()),
        (thing(0).into(), npc(1).into()),
        (npc(1).into(), thing(0).into()),
        (npc(1).into(), place(0).into()),
        (place(0).into(), thing(9).into()),
    ];
    for (from, to) in edges {
        teller.implant(START, Link::new(from, to).opinion(Opinion::Is(0.8)), VIVID);
    }
    for (rate, expected) in [(0.3, 0.24), (-0.5, -0.4)] {
        let mut listener = memory_with(|params| params.influence_rate = rate);
        listener.implant(START, Link::new(HAMMER, thing(5)), VIVID);
        share(&teller, &mut listener, START);
        let heard = edges.map(|(from, to)| {
            listener.belief(START, from, to).map(|belief| (belief.opinion, belief.source))
        });
        assert_eq!(heard[..4], [Some((expected, Source::Told(npc(7)))); 4]);
        assert_eq!(heard[4], None);
    }
    assert_eq!(teller.strength(START, thing(5).into()), None);
}

#[test]
fn hearsay_overturns_a_correction_only_if_seen_since() {
    let [mut teller, mut listener] = [blank(), blank()];
    see_hammer(&mut teller, START, place(0));
    see_hammer(&mut listener, START, place(0));
    listener.refute(GameTime::hours(1), thing(0).into(), place(0).into());
    share(&teller, &mut listener, GameTime::hours(2));
    assert_eq!(listener.whereabouts(GameTime::hours(2), thing(0)), None);

    see_hammer(&mut teller, GameTime::hours(3), place(0));
    share(&teller, &mut listener, GameTime::hours(4));
    assert_eq!(listener.whereabouts(GameTime::hours(4), thing(0)), Some(Holder::Place(place(0))));
}

#[test]
fn two_people_cannot_keep_a_rumour_alive() {
    let [mut one, mut other] = [blank(), blank()];
    see_hammer(&mut one, START, place(0));
    for hour in 0..14 * 24 {
        share(&one, &mut other, GameTime::hours(hour));
        share(&other, &mut one, GameTime::hours(hour));
    }
    assert_eq!(
        one.subjects(GameTime::days(14)).chain(other.subjects(GameTime::days(14))).count(),
        0
    );
}

#[test]
fn pages_keep_all_that_a_node_carries() {
    let looks = Looks { kind: Concept(1), owner: Some(npc(3)), condition: 42, on_sale: true };
    let mut teller = blank();
    teller.implant(
        START,
        Link::new(HAMMER, thing(0)).looks(looks).opinion(Opinion::Is(-1.0)),
        VIVID,
    );
    let mut memory = blank();
    share(&teller, &mut memory, START);
    let before = memory.recall(START, HAMMER, Prefer::Best, None);
    sleep(&mut memory, START);
    assert_eq!(memory.pages().len(), 1);
    assert_eq!(memory.looks(START, thing(0)), Some(looks));
    assert_eq!(memory.recall(START, HAMMER, Prefer::Best, None), before);
}

#[test]
fn sleep_rewrites_only_the_pages_that_changed() {
    let mut memory = crowded(2_000);
    sleep(&mut memory, START);
    let before: Vec<u64> = memory.pages().map(Page::digest).collect();
    assert!(before.len() > 20 && memory.pages().all(|page| page.as_bytes().len() < 6_000));

    let now = GameTime::hours(1);
    memory.implant(now, Link::new(thing(1_000), place(3)), VIVID);
    sleep(&mut memory, now);
    let rewritten = memory.pages().filter(|page| !before.contains(&page.digest())).count();
    assert!((2..=3).contains(&rewritten), "the thing's page and the places', not {rewritten}");

    assert!(
        memory.consolidate(GameTime::days(1), GameTime::ZERO, &mut Meter::new(0), |_| true),
        "nothing to do"
    );
    sleep(&mut memory, GameTime::days(30));
    assert_eq!(memory.pages().len(), 0);
}

#[test]
fn consolidation_pauses_and_reaches_the_same_pages() {
    let [mut at_once, mut by_parts] = [crowded(500), crowded(500)];
    sleep(&mut at_once, START);
    let mut pauses = 0;
    while !by_parts.consolidate(
        START,
        GameTime::ZERO,
        &mut Meter::new(Memory::REWRITE_UNITS),
        |_| true,
    ) {
        pauses += 1;
    }
    assert!(pauses > 2);
    assert!(at_once.pages().map(Page::digest).eq(by_parts.pages().map(Page::digest)));
}

#[test]
fn a_damaged_page_never_becomes_a_memory() {
    let mut memory = crowded(5);
    sleep(&mut memory, START);
    let bytes = memory.pages().next().unwrap().as_bytes();
    let restored =
        Memory::restore(memory.record(), vec![Page::from_bytes(bytes).unwrap()]).unwrap();
    assert!(restored.subjects(START).eq(memory.subjects(START)));

    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        match Page::from_bytes(&damaged) {
            Ok(page) => assert_eq!(
                Memory::restore(memory.record(), vec![page]).unwrap_err(),
                RestoreError::WrongPages
            ),
            Err(error) => assert_eq!(error == PageError::Layout, (4..8).contains(&(bit / 8))),
        }
    }
}

#[test]
fn nan_parameters_are_refused_by_name() {
    let mut params = MemoryParams::default();
    params.influence_rate = f32::NAN;
    assert_eq!(
        Memory::new(params).unwrap_err().to_string(),
        "`influence_rate` must be from -1 to 1, not NaN"
    );
}

#[test]
fn a_full_node_drops_its_faintest_edges_whether_or_not_it_is_asked_to() {
    let (mut memory, full) = (blank(), Memory::FAN_OUT as u32);
    for number in 0..full {
        assert_eq!(memory.make_room(START, HAMMER).count(), 0);
        let strength = if number % 64 == 5 { Strength::Fading(2.0) } else { VIVID };
        memory.implant(START, Link::new(HAMMER, thing(number)), strength);
    }
    sleep(&mut memory, START);
    let faint = Vec::from_iter((5..full).step_by(64).map(|it| Subject::from(thing(it))));
    let mut unasked = memory.clone();
    assert_eq!(Vec::from_iter(memory.make_room(START, HAMMER)), faint);
    for memory in [&mut memory, &mut unasked] {
        memory.implant(START, Link::new(HAMMER, thing(full)), VIVID);
        assert_eq!(memory.leads(START, HAMMER).count(), Memory::FAN_OUT - 63);
        assert!(memory.leads(START, HAMMER).all(|it| !faint.contains(&it)));
    }
}

#[test]
fn the_associations_to_some_subjects_come_in_the_order_of_them_all() {
    let memory = crowded(1_000);
    // The last two do not follow from this cue, and the last has the same low bits as the first.
    let wanted = [51, 951, 1, 2, 51 + 64].map(|it| Subject::from(thing(it)));
    let found = memory.associations_to(START, HAMMER, wanted).map(|it| it.to);
    assert_eq!(Vec::from_iter(found), [wanted[1], wanted[0], wanted[2]]);
}
