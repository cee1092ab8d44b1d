//! The published values, and each rule on its own.

use townsfolk_affect::{
    AffectContext, AffectDefs, AffectState, Aspect, ConcernDef, ConcernKind, ConsequenceId,
    ConsequenceRule, Coping, Effects, EmotionId, EventPattern, Exploration, HeldRole, Incident,
    MeansId, NeedDef, NeedId, Origin, Panic, Party, RoleActionDef, RoleDef, RoleId, Temper, Threat,
    desire, urge,
};
use townsfolk_core::{
    Concept, ConceptDef, Concepts, DeedId, EventId, GameTime, NpcId, PlaceId, Purpose, Rng,
    SettlementId, Subject,
};

const START: GameTime = GameTime::ZERO;
const BLOW: Concept = Concept(2);
const ANGER: EmotionId = EmotionId::ANGER;
const SADNESS: EmotionId = EmotionId(2);
const FRIEND: RoleId = RoleId(0);
const ENEMY: RoleId = RoleId(1);
const HUNGER: NeedId = NeedId(0);

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 1e-4, "{actual} is not {expected}");
}

fn people() -> [NpcId; 4] {
    [0, 1, 2, 3].map(NpcId::first_in)
}

fn place(number: u16) -> PlaceId {
    PlaceId::new(SettlementId(0), number)
}

/// A blow does harm of 0.5, and a friend minds harm to their target.
fn defs(change: impl FnOnce(&mut ConcernDef)) -> AffectDefs {
    let mut loyalty = ConcernDef {
        key: "loyalty".into(),
        sort: ConcernKind::Value,
        state: vec![],
        watch: Some(EventPattern::Consequence(ConsequenceId(0))),
        by: Party::Anyone,
        to: Party::Target,
        weight: -1.0,
        threshold: 0.0,
        upset: [(ANGER, 0.8)].into_iter().collect(),
        remorse: [(SADNESS, 1.0)].into_iter().collect(),
        pleased: Default::default(),
        casts: Some(ENEMY),
        remedy: None,
        at_least: vec![],
        gives_way: None,
    };
    change(&mut loyalty);
    let role = |key: &str, concerns| RoleDef {
        key: key.into(),
        importance: 0.7,
        at: None,
        towards: Default::default(),
        lasts: GameTime::days(1),
        concerns,
        actions: vec![],
    };
    let concept = |parent| ConceptDef {
        key: String::new(),
        name: String::new(),
        parent,
        goods: Default::default(),
        presence: Default::default(),
    };
    let mut defs = AffectDefs::default();
    defs.roles = vec![role("friend", vec![loyalty]), role("enemy", vec![])];
    defs.effects.insert(
        BLOW,
        Effects { consequences: vec![(ConsequenceId(0), 0.5)], ..Effects::default() },
    );
    defs.needs = vec![NeedDef {
        key: "hunger".into(),
        rises: GameTime::hours(10),
        means: MeansId(0),
        seeks: None,
        urgency: 1.0,
        taste: 0.0,
        curiosity: 0.5,
        range: GameTime::minutes(1),
    }];
    defs.satisfactions.insert(DeedId(0), vec![(HUNGER, 0.25)]);
    defs.index(&Concepts::from(vec![concept(None), concept(None), concept(Some(Concept::EVENT))]));
    defs
}

fn at(defs: &AffectDefs, now: GameTime) -> AffectContext<'_> {
    AffectContext { defs, now, me: people()[0], tied: &|_, _| 0.0, is_member: &|_, _| false }
}

/// Someone to whom the second of the people matters by 0.5.
fn friend() -> (AffectState, HeldRole) {
    let (mut state, role) = (
        AffectState::new(Temper::default(), &[HUNGER], START),
        HeldRole::new(FRIEND, people()[1].into(), 0.5, Origin::Prescribed),
    );
    state.take_role(role);
    (state, role)
}

fn blow(doer: usize, victim: usize) -> Incident {
    Incident { kind: BLOW, doer: Some(people()[doer]), victim: Some(people()[victim]), thing: None }
}

#[test]
fn desire_has_the_values_of_actons_logs() {
    for (set_point, value, expected) in
        [(0.5, 0.49, 0.01), (0.8, 0.49, 0.19375), (0.5, 0.394_001, 0.105_999), (0.8, 0.999, 0.0)]
    {
        assert!((desire(set_point, value, false) - expected).abs() < 1e-6);
    }
    assert_eq!(
        [
            desire(0.5, 0.75, true),
            desire(0.0, 0.0, true),
            desire(0.0, 1.0, true),
            desire(0.0, 1.0, false)
        ],
        [-0.25, 0.0, -1.0, 0.0]
    );
}

#[test]
fn a_desire_grows_with_time_and_an_action_sates_it() {
    let (defs, (mut state, _)) = (defs(|_| {}), friend());
    let (power, later) = (defs.find_trait("power").unwrap(), GameTime::hours(42));
    assert_eq!(
        [START, later, GameTime::days(99)].map(|now| state.trait_pull(&defs, now, power)),
        [0.0, 0.25, 0.5]
    );
    state.restore(&defs, later, power, 0.15);
    assert_near(state.trait_pull(&defs, later, power), 0.1);
}

#[test]
fn both_consequence_rules() {
    let (gated, scaled) = (ConsequenceRule::Gated, ConsequenceRule::Scaled);
    assert_near(gated.utility(0.7525, 0.9, [0.3, -0.12]), 0.9325);
    assert_near(gated.utility(0.7525, 0.0, [0.3, -0.12, -0.001]), 1.0525);
    assert_near(scaled.utility(0.7525, 0.5, [0.3, -0.12]), 0.8425);
}

#[test]
fn an_emotion_is_importance_times_state_utility_times_the_appraised_value() {
    let defs = defs(|loyalty| {
        loyalty.state =
            vec![(Aspect::Emotion(ANGER), 0.2), (Aspect::Trait(townsfolk_affect::TraitId(0)), 0.9)]
    });
    let (cx, (mut state, role)) = (at(&defs, START), friend());
    assert_eq!(
        state.appraise(cx, EventId(0), blow(1, 2), 1.0).intensity,
        0.0,
        "the friend was not the victim"
    );
    let expected = 0.5 * (0.8 + 0.6) / 2.0 * (0.5 * 0.8);
    assert_near(state.appraise(cx, EventId(1), blow(2, 1), 1.0).valence, -expected);
    assert_near(state.care(&defs, START), 1.0 - expected);

    // It is felt towards the new enemy, and towards the friend only as mood.
    let enemy = state.role(cx, ENEMY, people()[2].into()).unwrap();
    assert_eq!((enemy.origin, enemy.importance), (Origin::Appraisal, 0.7));
    assert_near(state.level(cx, enemy, Aspect::Emotion(ANGER)), expected);
    assert_near(state.level(cx, role, Aspect::Emotion(ANGER)), expected / 2.0);
    assert_eq!(state.role(at(&defs, GameTime::days(1)), ENEMY, enemy.target), None);
}

#[test]
fn mood_is_the_sum_of_a_bounded_set_of_feelings() {
    let (defs, (mut state, _)) = (defs(|_| {}), friend());
    (1..=20).for_each(|amount| state.stir(&defs, START, ANGER, amount as f32 / 200.0));
    assert_eq!(state.feelings(&defs, START).count(), AffectState::FEELINGS);
    assert_near(state.mood(&defs, START, ANGER), 0.66);
    assert_near(state.mood(&defs, GameTime::hours(2), ANGER), 0.33);
}

#[test]
fn harm_is_undone_if_it_can_be_and_else_got_over() {
    let left = |remedy: Option<MeansId>, outcome: Option<bool>| {
        let (defs, (mut state, _)) = (defs(|loyalty| loyalty.remedy = remedy), friend());
        state.appraise(at(&defs, START), EventId(0), blow(2, 1), 1.0);
        assert_eq!(
            state.feelings(&defs, START).next().unwrap().coping,
            remedy.map_or(Coping::Emotion, Coping::Problem)
        );
        outcome.inspect(|worked| state.settle(&defs, START, EventId(0), *worked));
        state.mood(&defs, GameTime::hours(2), ANGER)
    };
    let remedy = Some(MeansId(1));
    assert_eq!(
        [left(remedy, None), left(remedy, Some(true)), left(remedy, Some(false)), left(None, None)],
        [0.1, 0.0, 0.05, 0.05]
    );
}

#[test]
fn a_deed_done_in_rage_is_regretted_once_calm() {
    let (defs, (mut state, role)) = (defs(|_| {}), friend());
    let strike = RoleActionDef {
        key: "strike".into(),
        goal: 0,
        means: MeansId(0),
        state: vec![],
        counts_as: Some(BLOW),
        restores: vec![],
        again_after: START,
    };
    assert_near(state.weigh(at(&defs, START), role, &strike).total, 0.75);
    state.stir(&defs, START, ANGER, 1.0);
    assert_near(state.weigh(at(&defs, START), role, &strike).total, 1.0);
    assert_eq!(state.appraise(at(&defs, START), EventId(7), blow(0, 1), 1.0).intensity, 0.0);

    // Anger falls from 1 to 0.2 in 2.32 half-lives.
    let due = state.reappraisal_due(&defs, START).unwrap();
    assert_eq!(due.clock(), (4, 38));
    assert!(state.reappraise(at(&defs, due - GameTime::minutes(1))).is_empty());
    assert_eq!(state.reappraise(at(&defs, due))[0].0, EventId(7));
    assert!((0.24..0.25).contains(&state.mood(&defs, due, SADNESS)));
    assert_eq!(state.reappraisal_due(&defs, due), None);
}

#[test]
fn a_need_follows_bryants_curve_and_its_timer_is_the_inverse() {
    for (lack, expected) in
        [(0.0, 0.0), (0.25, 0.1), (0.5, 0.5), (0.75, 0.9), (1.0, 1.0), (3.0, 1.0), (-1.0, 0.0)]
    {
        assert_near(urge(lack), expected);
    }
    let (defs, (state, _)) = (defs(|_| {}), friend());
    let pull = defs.needs[0].pull(GameTime::minutes(1), 1.0, 0.1, 0.0);
    for bar in [0.11, 0.225, 0.4, 0.59] {
        let due = state.outweighs_at(&defs, GameTime::hours(1), HUNGER, pull, bar).unwrap();
        assert_near(pull.weight(state.need(&defs, due, HUNGER)), bar);
    }
    assert_eq!(state.outweighs_at(&defs, START, HUNGER, pull, 0.61), None);
}

#[test]
fn better_food_satisfies_more_and_pleasure_follows_the_need() {
    let (defs, now) = (defs(|_| {}), GameTime::hours(10));
    let after = |quality| {
        let (mut state, _) = friend();
        state.satisfy(&defs, now, DeedId(0), quality);
        [state.need(&defs, now, HUNGER), state.pleasure(now, HUNGER)]
    };
    for (quality, need) in [(1.0, 0.9), (2.0, 0.5), (4.0, 0.0)] {
        assert_near(after(quality)[0], need);
        assert_near(after(quality)[1], 0.3 * need);
    }
}

#[test]
fn a_shocked_goal_has_a_stopping_point_that_hunger_moves_nearer_and_shock_away() {
    let defs = defs(|_| {});
    let stop = |need: f32, dread: f32| {
        let draws = |minutes: &u64| {
            defs.needs[0].pull(GameTime::minutes(*minutes), 1.0, 0.0, dread).weight(need) > 0.0
        };
        let stop = (0..100).find(draws).unwrap();
        assert!((stop..100).all(|minutes| draws(&minutes)));
        stop
    };
    assert_eq!([stop(0.4, 0.7), stop(0.6, 0.7), stop(0.4, 1.0), stop(1.0, 0.7)], [4, 1, 6, 0]);
}

#[test]
fn dread_is_learnt_by_nearness_faster_when_afraid_and_fades_when_nothing_follows() {
    let [near, far]: [Subject; 2] = [place(0).into(), place(1).into()];
    let ([mut calm, mut afraid], cues) = ([friend().0, friend().0], [(near, 1.0), (far, 0.5)]);
    afraid.startle(START, 0.5, None);
    [&mut calm, &mut afraid].into_iter().for_each(|state| state.condition(START, 0.8, cues));
    assert_eq!(
        [calm.dread(START, near), calm.dread(START, far), afraid.dread(START, near)],
        [0.4, 0.2, 0.6]
    );

    let exposures =
        (1..100).take_while(|hour| calm.encounter(GameTime::hours(*hour), near, place(0))).count();
    assert_eq!(exposures, 19);
    assert!(calm.dread(GameTime::hours(19), far) > 0.19, "what is avoided stays feared");
}

#[test]
fn past_its_threshold_fright_freezes_flees_or_bolts() {
    let threat = Threat { cause: people()[1].into(), place: place(0) };
    let panic = |amount, threat, here| {
        let (mut state, _) = friend();
        state.startle(START, amount, threat);
        state.panic(START, place(here))
    };
    assert_eq!(panic(0.6, Some(threat), 0), None);
    assert_eq!(panic(0.9, Some(threat), 0), Some(Panic::Flee(threat)));
    assert_eq!(panic(0.9, None, 0), Some(Panic::Bolt));
    assert!(
        matches!(panic(0.9, Some(threat), 1), Some(Panic::Freeze(_, until)) if until.as_seconds() == 351)
    );
}

#[test]
fn exploring_goes_three_out_and_three_back_and_then_turns_by_45_degrees_or_more() {
    // A grid 100 wide.
    let exits = |here: PlaceId| {
        [(1, 0.0), (100, 90.0), (-1, 180.0), (-100, 270.0)]
            .map(|(step, bearing)| (place((here.index() as i32 + step) as u16), bearing))
    };
    let (mut exploration, mut rng, home, mut last) =
        (Exploration::default(), Rng::new(1, 0, Purpose::Whim, 0), place(5_050), None::<f32>);
    for _ in 0..50 {
        let mut path = vec![home];
        (0..6).for_each(|step| {
            path.extend(exploration.step(path[step], &exits(path[step]), &mut rng))
        });
        assert!(
            path.iter().eq(path.iter().rev())
                && [3, 300].contains(&path[3].index().abs_diff(home.index())),
            "{path:?}"
        );
        assert!(
            last.replace(exploration.heading())
                .is_none_or(|last| (45.0..=315.0).contains(&(exploration.heading() - last).abs()))
        );
    }
}
