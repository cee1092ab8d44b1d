//! Rehearsal, changes at run time, and false recall.

use rand::RngExt;
use rand::seq::SliceRandom;
use townsfolk_core::{
    Concept, ConceptDef, Concepts, GameTime, Looks, Meter, Notion, NpcId, PlaceId, Purpose, Rng,
    SettlementId, Subject, ThingId,
};
use townsfolk_memory::{
    BeliefFlag, Link, Memory, MemoryParams, Prefer, RecallNoise, Source, Strength,
};

const START: GameTime = GameTime::ZERO;
const TOOL: Concept = Concept(0);
const HAMMER: Concept = Concept(1);
const HOE: Concept = Concept(2);

fn thing(number: u32) -> Subject {
    ThingId::new(SettlementId(0), number).into()
}

fn place(number: u16) -> Subject {
    PlaceId::new(SettlementId(0), number).into()
}

fn memory_with(tune: impl FnOnce(&mut MemoryParams)) -> Memory {
    let mut params = MemoryParams::default();
    tune(&mut params);
    Memory::new(params).expect("parameters in range")
}

fn retune(memory: &mut Memory, now: GameTime, tune: impl FnOnce(&mut MemoryParams)) {
    let mut params = *memory.params();
    tune(&mut params);
    memory.set_params(now, params).expect("parameters in range");
}

/// Thing `number`, of `kind`, is at the place with that number.
fn lay(memory: &mut Memory, kind: Concept, number: u16, strength: f32) {
    let looks = Looks { kind, owner: None, condition: 100, on_sale: false };
    memory.implant(
        START,
        Link::new(kind, thing(number.into())).looks(looks),
        Strength::Fading(strength),
    );
    memory.implant(
        START,
        Link::new(thing(number.into()), place(number)),
        Strength::Fading(strength),
    );
}

fn strength(memory: &Memory, now: GameTime) -> Option<f32> {
    Some(memory.belief(now, HAMMER.into(), thing(0))?.strength.value())
}

fn days_kept(memory: &Memory, since: GameTime) -> u64 {
    (memory.expiry(since, HAMMER.into(), thing(0)) - since).as_days()
}

/// What `cue` brings to mind, for each of 4,000 seeds.
fn sample(memory: &Memory, now: GameTime, cue: Subject, to: Subject) -> Vec<Option<Subject>> {
    let def = |parent| ConceptDef {
        key: String::new(),
        name: String::new(),
        parent,
        goods: Default::default(),
        presence: Default::default(),
    };
    let concepts = &Concepts::from(vec![def(None), def(Some(TOOL)), def(Some(TOOL))]);
    let belief = memory.belief(now, cue, to).expect("a belief");
    let recall = |seed| {
        memory.misremember(now, belief, RecallNoise { seed, who: NpcId::first_in(0), concepts })
    };
    (0..4_000).map(|seed| recall(seed).map(|belief| belief.to)).collect()
}

fn share(answers: &[Option<Subject>], answer: Option<Subject>) -> f32 {
    answers.iter().filter(|other| **other == answer).count() as f32 / answers.len() as f32
}

#[test]
fn strengths_one_to_four_are_wrong_80_60_40_and_20_per_cent_of_the_time() {
    for (strength, expected) in [(1.0, 0.8), (2.0, 0.6), (3.0, 0.4), (4.0, 0.2), (5.0, 0.0)] {
        // An edge errs to a sibling's place, and a node to a sibling.
        for (thresholds, cue, right, wrong) in [
            ((0.0, 5.0), thing(0), place(0), place(1)),
            ((5.0, 0.0), HAMMER.into(), thing(0), thing(1)),
        ] {
            let mut memory =
                memory_with(|params| (params.fuzzy_nodes, params.fuzzy_edges) = thresholds);
            lay(&mut memory, HAMMER, 0, strength);
            lay(&mut memory, HAMMER, 1, 10.0);
            let answers = sample(&memory, START, cue, right);
            assert!(
                (share(&answers, Some(wrong)) - expected).abs() < 0.025,
                "{strength}: {}",
                share(&answers, Some(wrong))
            );
            assert!(answers.iter().all(|answer| [Some(right), Some(wrong)].contains(answer)));
        }
    }
}

#[test]
fn a_mistake_is_the_nearest_kin_there_is_or_else_a_blank() {
    let mut memory = memory_with(|params| params.fuzzy_nodes = 0.0);
    lay(&mut memory, HAMMER, 0, 1.0);
    let wrong =
        |memory: &Memory, answer| share(&sample(memory, START, thing(0), place(0)), answer) > 0.75;
    assert!(wrong(&memory, None));
    lay(&mut memory, HOE, 2, 10.0);
    assert!(wrong(&memory, Some(place(2))));
    lay(&mut memory, HAMMER, 1, 10.0);
    assert!(wrong(&memory, Some(place(1))));
}

#[test]
fn a_memory_turns_false_once_and_then_stays_so() {
    let mut memory = memory_with(|_| ());
    lay(&mut memory, HAMMER, 0, 4.0);
    let [now, again, later] =
        [0, 0, 40].map(|hours| sample(&memory, GameTime::hours(hours), thing(0), place(0)));
    assert_eq!(now, again);
    assert!(
        share(&later, None) > share(&now, None)
            && now.iter().zip(later).all(|(now, later)| now.is_some() || later.is_none())
    );
}

#[test]
fn what_is_exact_or_in_working_memory_is_never_wrong() {
    let mut memory = memory_with(|_| ());
    lay(&mut memory, HAMMER, 0, 0.5);
    let is_always_right =
        |memory: &Memory| share(&sample(memory, START, thing(0), place(0)), Some(place(0))) == 1.0;
    memory.focus([thing(0)]);
    assert!(is_always_right(&memory));
    memory.focus([]);
    assert!(!is_always_right(&memory));
    memory.mark(START, thing(0), place(0), BeliefFlag::Exact(true));
    memory.consolidate(START, GameTime::ZERO, &mut Meter::new(u32::MAX), |_| true);
    assert!(is_always_right(&memory));
}

/// Li, Balint and Allbeck's experiment: 100 nodes, random edges and strengths, and 5 cues. Gives the
/// mean numbers of nodes and edges retrieved.
fn retrieved(edges: usize, fuzzy_nodes: f32, fuzzy_edges: f32) -> (f32, f32) {
    let node = |number: usize| Subject::from(Notion { kind: TOOL, number: number as u32 });
    let mut totals = (0.0, 0.0);
    for seed in 0..20 {
        let mut rng = Rng::new(seed, 0, Purpose::Whim, 0);
        let mut memory = memory_with(|params| {
            (params.fuzzy_nodes, params.fuzzy_edges) = (fuzzy_nodes, fuzzy_edges)
        });
        let nodes = [(); 100].map(|()| Strength::Fading(rng.random_range(1..=10) as f32));
        let mut pairs = Vec::from_iter((0..10_000).filter(|pair| pair / 100 != pair % 100));
        pairs.shuffle(&mut rng);
        let mut strength = || Strength::Fading(rng.random_range(1..=10) as f32);
        pairs[..edges].iter().for_each(|pair| {
            memory.implant(START, Link::new(node(pair / 100), node(pair % 100)), strength())
        });
        (0..100).for_each(|number| memory.set_strength(START, node(number), nodes[number]));
        let (nodes, edges) = memory.retrieve(START, &[0, 1, 2, 3, 4].map(node));
        totals = (totals.0 + nodes.len() as f32 / 20.0, totals.1 + edges.len() as f32 / 20.0);
    }
    totals
}

#[test]
fn retrieval_falls_with_either_threshold_and_the_nodes_matters_more() {
    let thresholds = [1.0, 3.0, 5.0, 7.0, 9.0];
    let by_node = thresholds.map(|threshold| retrieved(2_500, threshold, 5.0));
    let by_edge = thresholds.map(|threshold| retrieved(2_500, 5.0, threshold));
    assert!(by_node.is_sorted_by(|a, b| a.0 > b.0 && a.1 > b.1), "{by_node:?}");
    assert!(by_edge.is_sorted_by(|a, b| a.0 >= b.0 && a.1 > b.1), "{by_edge:?}");
    assert!(by_node[0].0 - by_node[4].0 > 5.0 * (by_edge[0].0 - by_edge[4].0));
}

#[test]
fn retrieval_rises_with_the_edges_and_edges_outgrow_nodes() {
    let counts = [500, 1_000, 1_500, 2_000, 2_500].map(|edges| retrieved(edges, 5.0, 5.0));
    assert!(counts.is_sorted_by(|a, b| a.0 <= b.0 && a.1 - a.0 < b.1 - b.0), "{counts:?}");
}

#[test]
fn a_recipe_is_remembered_forwards() {
    let mut memory = memory_with(|_| ());
    let recipe = [TOOL, HAMMER, HOE].map(Subject::from);
    memory.observe_in_order(START, GameTime::seconds(30), &recipe);
    let next =
        recipe.map(|cue| memory.recall(START, cue, Prefer::Best, None).map(|belief| belief.to));
    assert_eq!(next, [Some(recipe[1]), Some(recipe[2]), None]);
}

#[test]
fn a_long_look_counts_only_up_to_the_attention_span() {
    let links = Vec::from_iter((0..20).map(|number| Link::new(HAMMER, thing(number))));
    let gains =
        [MemoryParams::good(), MemoryParams::medium(), MemoryParams::poor()].map(|params| {
            let mut memory = Memory::new(params).unwrap();
            memory.observe(START, GameTime::hours(8), &links);
            (strength(&memory, START).unwrap() * 10.0).round()
        });
    assert_eq!(gains, [27.0, 21.0, 9.0]);
}

#[test]
fn spaced_rehearsal_outlasts_cramming() {
    let kept = [0, 1, 24, 72].map(|hours| {
        let mut memory = memory_with(|_| ());
        (0..10).for_each(|time| {
            memory.observe(
                GameTime::hours(hours * time),
                GameTime::seconds(60),
                &[Link::new(HAMMER, thing(0))],
            )
        });
        days_kept(&memory, GameTime::hours(hours * 9))
    });
    assert!(kept[0] == 9 && kept[1] == 9 && kept[2] > 25 && kept[3] > 2 * kept[2], "{kept:?}");
}

#[test]
fn what_strikes_hard_lasts_for_years() {
    let kept = [0.0, 0.3, 0.6, 0.9].map(|impact| {
        let mut memory = memory_with(|_| ());
        memory.impress(START, Link::new(HAMMER, thing(0)), Source::Seen, Strength::FULL, impact);
        days_kept(&memory, START)
    });
    assert_eq!(kept, [9, 16, 73, 863]);
}

#[test]
fn a_change_of_half_life_acts_from_that_moment() {
    let mut memory = memory_with(|_| ());
    lay(&mut memory, HAMMER, 0, 8.0);
    let hours = GameTime::hours;
    retune(&mut memory, hours(36), |params| params.half_life = hours(9));
    assert_eq!([36, 45].map(|hour| strength(&memory, hours(hour))), [Some(4.0), Some(2.0)]);
    retune(&mut memory, hours(45), |params| params.half_life = hours(36));
    assert_eq!(strength(&memory, hours(81)), Some(1.0));
    assert_eq!(
        memory.belief(hours(81), HAMMER.into(), thing(0)).unwrap().age,
        hours(81),
        "ages stay in game time"
    );
}

#[test]
fn a_fog_lifts_by_itself_and_expiry_allows_for_it() {
    let mut memory = memory_with(|_| ());
    lay(&mut memory, HAMMER, 0, 8.0);
    for evening in 0..20 {
        memory.fog(GameTime::hours(evening * 6), 4.0, GameTime::hours(2));
    }
    // Each 6 hours counts as 12.
    assert_eq!(strength(&memory, GameTime::hours(108)), Some(8.0 / 64.0));
    let expiry = memory.expiry(GameTime::hours(108), HAMMER.into(), thing(0));
    assert!(
        strength(&memory, expiry - GameTime::seconds(1)).is_some()
            && strength(&memory, expiry).is_none()
    );
}

#[test]
fn what_was_forgotten_stays_so_when_the_threshold_is_lowered() {
    let mut memory = memory_with(|params| params.forget_threshold = 1.5);
    lay(&mut memory, HAMMER, 0, 2.0);
    lay(&mut memory, HOE, 1, 4.0);
    retune(&mut memory, GameTime::hours(36), |params| params.forget_threshold = 0.1);
    assert_eq!(strength(&memory, GameTime::hours(36)), None);
    assert_eq!(memory.subjects(GameTime::days(7)).count(), 3, "and the rest lasts longer");
}

#[test]
fn a_clock_that_has_raced_for_years_still_keeps_time() {
    let mut memory = memory_with(|_| ());
    memory.implant(START, Link::new(HOE, thing(1)), Strength::Permanent);
    retune(&mut memory, START, |params| params.half_life = GameTime::minutes(3));
    for day in (0..400).map(GameTime::days) {
        memory.implant(day, Link::new(HAMMER, thing(0)), Strength::Fading(8.0));
        memory.consolidate(day, GameTime::ZERO, &mut Meter::new(u32::MAX), |_| true);
        assert_eq!(strength(&memory, day + GameTime::minutes(3)), Some(4.0), "{day}");
    }
    assert_eq!(memory.subjects(GameTime::days(400)).count(), 2);
}
