//! Feelings, needs and roles as a game reaches them, and what they cost.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use townsfolk::{
    Action, Budget, ConsequenceRule, Content, Control, EventDef, GameTime, NewsKind, NpcId, Origin,
    Source, World, WorldDef,
};

use crate::errors::check;
use crate::hamlet::reloaded;

const BASE: &str = "
[concept]
yard = {}
shrine = {}
blow = { is_a = 'event', consequences = { harm = 0.5 }, pain = 0.2 }
wave = { is_a = 'event' }
[place]
yard = { kind = 'yard' }
shrine = { kind = 'shrine', routes = { yard = '5m' } }
[deed]
toil = { lasts = '20h' }
eat = { lasts = '10m', satisfies = { hunger = 1 } }
[need]
hunger = { rises = '10h', goal = 'eating' }
[task]
eating = { do = ['perform(eat)'] }
toiling = { do = ['go(home)', 'perform(toil)'] }
praying = { method = [{ pick = '$there in exits()', do = ['go($there)', 'wait(1h)'] }] }
striking = { takes = ['$who: person'], do = ['confront($who, blow)'] }
glaring = { do = ['wait(10m)'] }
waving = { do = ['cause(wave)'] }
[archetype]
toiler = { routine = [{ at = '00:00', goal = 'toiling' }] }
[person]
ann = { archetype = 'toiler', home = 'yard' }
ben = { archetype = 'toiler', home = 'yard' }
";

const FOE: &str = "
[role.foe]
goal.hurt = {}
norm.gentleness = { against = 'harm', weight = 0.8 }
action.strike = { goal = 'hurt', do = 'striking($target)', counts_as = 'blow', again_after = '1d' }
action.glare = { goal = 'hurt', do = 'glaring', state = { anger = 0.3 }, again_after = '1d' }
";

fn world(more: &str) -> (World, [NpcId; 2]) {
    let content = Content::from_files([("base.toml", BASE), ("more.toml", more)])
        .unwrap_or_else(|error| panic!("{error}"));
    let mut world = World::new(&content, WorldDef::seeded(1)).expect("a world");
    let people = ["ann", "ben"].map(|key| world.find_npc(key).expect("someone"));
    world
        .live(GameTime::minutes(10))
        .and(Ok(world.watch(people[0], true)))
        .expect("time passes")
        .expect("Ann");
    (world, people)
}

/// Lives on, and lists the goal of each action that Ann began, with the minute.
fn goals(world: &mut World, span: GameTime) -> Vec<(u64, String)> {
    world.live(span).expect("time passes");
    let began = world.news().iter().filter_map(|item| match &item.kind {
        NewsKind::Began { goal, .. } => Some((item.time.as_seconds() / 60, goal.clone())),
        _ => None,
    });
    began.collect()
}

fn next_goal(world: &mut World) -> String {
    goals(world, GameTime::minutes(1)).pop().map(|(_, goal)| goal).unwrap_or_default()
}

#[test]
fn a_need_breaks_in_by_a_timer_and_not_by_polling() {
    let (mut world, [ann, _]) = world("");
    world.set_need(ann, "hunger", 0.0).unwrap();
    // Duty and commitment come to 0.6. The need's square passes that at 0.6495 of its ten hours.
    assert_eq!(world.live(GameTime::minutes(389)).unwrap().thoughts, 1);
    assert_eq!(
        goals(&mut world, GameTime::hours(1)),
        [(400, "eating".to_owned()), (410, "toiling".to_owned())]
    );
}

#[test]
fn an_event_that_touches_no_role_costs_no_appraisal_with_1_role_or_50() {
    let units = |roles: usize, watched: &str| {
        let defs = (0..roles).map(|number| format!("[role.r{number}]\nnorm.n = {{ against = '{watched}' }}\nvalue.v = {{ against = 'wave', to = 'target' }}\n"));
        let (mut world, [ann, ben]) = world(&defs.collect::<String>());
        (0..roles)
            .for_each(|number| world.give_role(ann, &format!("r{number}"), ann, 1.0).unwrap());
        world
            .set_control(ben, Control::Driven)
            .and(Ok(world.interrupt(ben, "waving")))
            .unwrap()
            .unwrap();
        world.live(GameTime::minutes(1)).unwrap();
        world.report(world.intents()[0].id, townsfolk::Outcome::Done).unwrap();
        world.step(GameTime::seconds(1), Budget::UNLIMITED).unwrap();
        let units = world.step(GameTime::seconds(1), Budget::UNLIMITED).unwrap().units;
        assert_eq!(world.who_knows(world.events().next().unwrap()), Ok(vec![ann, ben]));
        units
    };
    let none = units(0, "harm");
    assert_eq!([units(1, "harm"), units(50, "harm")], [none, none]);
    assert_eq!(
        [units(1, "wave"), units(5, "wave")],
        [none + 1, none + 5],
        "what is touched is paid for"
    );
}

#[test]
fn care_and_its_rule_decide_whether_a_scruple_counts() {
    let choice = |rule, anger| {
        let (mut world, [ann, ben]) = world(FOE);
        let mut temper = world.temper(ann).unwrap();
        temper.rule = rule;
        world
            .set_temper(ann, temper)
            .and(world.stir(ann, "anger", anger))
            .and(world.give_role(ann, "foe", ben, 1.0))
            .unwrap();
        next_goal(&mut world)
    };
    // At an anger of 0.7 a glare is worth 0.95. A blow is worth 1, less a scruple of 0.4 or of 0.12.
    let choices = [
        (ConsequenceRule::Gated, 0.0),
        (ConsequenceRule::Gated, 0.7),
        (ConsequenceRule::Scaled, 0.7),
        (ConsequenceRule::Scaled, 1.0),
    ];
    assert_eq!(
        choices.map(|(rule, anger)| choice(rule, anger)),
        ["glaring", "striking", "glaring", "striking"]
    );
}

#[test]
fn content_says_which_emotion_blinds() {
    let care = |setting: &str, emotion| {
        let (mut world, [ann, ben]) = world(&format!("{FOE}{setting}"));
        world.stir(ann, emotion, 0.6).and(world.give_role(ann, "foe", ben, 1.0)).unwrap();
        let why = world.explain(ann).unwrap();
        let blow = why.options.iter().find(|option| option.goal == "striking").unwrap();
        blow.terms.iter().find(|(name, _)| name == "care").map_or(1.0, |(_, care)| *care)
    };
    let (blinded, fear) = (care("", "anger"), "[world]\nblinding = 'fear'");
    assert!(blinded < 0.5, "{blinded}");
    assert_eq!([care("", "fear"), care(fear, "anger"), care(fear, "fear")], [1.0, 1.0, blinded]);
}

#[test]
fn a_veto_cuts_an_action_short_and_gets_the_next_best() {
    let (mut world, [ann, ben]) = world(FOE);
    world.stir(ann, "anger", 1.0).and(world.give_role(ann, "foe", ben, 1.0)).unwrap();
    assert_eq!(next_goal(&mut world), "striking");
    assert_eq!(world.veto(ann, "striking", GameTime::hours(1)), Ok(true));
    let mut world = reloaded(&world);
    world.watch(ann, true).unwrap();
    assert_eq!(
        Vec::from_iter(goals(&mut world, GameTime::minutes(30)).into_iter().map(|(_, goal)| goal)),
        ["glaring", "toiling"]
    );
    assert_eq!(world.events().count(), 0, "the blow never landed");

    assert_eq!(world.veto(ann, "toiling", GameTime::hours(1)), Ok(true));
    assert_eq!(next_goal(&mut world), "");
    assert!(matches!(world.npc(ann).unwrap().action, Some(Action::Wait { .. })));
}

#[test]
fn roles_come_by_place_by_appraisal_and_from_the_game_and_go_again() {
    let (mut world, [ann, ben]) = world(
        "[role.pilgrim]\nat = 'shrine'\n[role.foe]\nlasts = '2h'
        [role.proud]\nvalue.pride = { against = 'harm', to = 'self', casts = 'foe' }",
    );
    let roles = |world: &World| {
        Vec::from_iter(
            world.roles(ann).unwrap().iter().map(|role| (role.key.to_owned(), role.origin)),
        )
    };
    world.give_role(ann, "proud", ann, 0.5).unwrap();
    world.happen(EventDef::new("blow", world.find_place("yard").unwrap()).by(ben).to(ann)).unwrap();
    world.interrupt(ann, "praying").unwrap();
    world.live(GameTime::minutes(30)).unwrap();
    let all =
        [("pilgrim", Origin::Place), ("foe", Origin::Appraisal), ("proud", Origin::Prescribed)];
    assert_eq!(roles(&reloaded(&world)), all.map(|(key, origin)| (key.to_owned(), origin)));

    world.set_need(ann, "hunger", 0.0).and(Ok(world.interrupt(ann, "toiling"))).unwrap().unwrap();
    world.live(GameTime::hours(2)).unwrap();
    assert_eq!((world.drop_role(ann, "proud", ann), roles(&world)), (Ok(true), vec![]));
}

#[test]
fn an_explanation_names_terms_and_sources_and_asking_changes_nothing() {
    let (mut world, [ann, ben]) = world(&format!(
        "{FOE}\n[role.proud]\nvalue.pride = {{ against = 'harm', to = 'self', upset = {{ anger = 1 }}, casts = 'foe' }}"
    ));
    world.give_role(ann, "proud", ann, 1.0).unwrap();
    let blow = world
        .happen(EventDef::new("blow", world.find_place("yard").unwrap()).by(ben).to(ann))
        .unwrap();
    world.live(GameTime::minutes(1)).unwrap();
    let (hash, why) = (world.state_hash(), world.explain(ann).unwrap());
    assert_eq!((world.state_hash(), reloaded(&world).explain(ann).unwrap()), (hash, why.clone()));

    let options =
        Vec::from_iter(why.options.iter().map(|option| (option.goal.as_str(), option.motive)));
    assert_eq!(options, [("glaring", "role"), ("striking", "role"), ("toiling", "routine")]);
    let terms = Vec::from_iter(
        why.options[1].terms.iter().map(|(name, value)| format!("{name} {value:.1}")),
    );
    assert_eq!(
        terms,
        [
            "importance 1.0",
            "goal suits 1.0",
            "action suits 1.0",
            "care 0.5",
            "foe, gentleness -0.4",
            "nerve 0.9"
        ]
    );
    let felt = &why.feelings[0];
    assert_eq!(
        (felt.emotion.as_str(), felt.event, felt.source, felt.concern.as_deref()),
        ("anger", Some(blow), Some(Source::Seen), Some("proud, pride"))
    );
}

#[test]
fn what_is_refused_is_named_and_changes_nothing() {
    let (mut world, [ann, ben]) = world("[role.pilgrim]\nat = 'shrine'\n[role.foe]");
    let world = &mut world;
    check(world, |world| world.stir(ann, "angre", 0.5), "there is no emotion `angre`");
    check(
        world,
        |world| world.stir(ann, "anger", f32::NAN),
        "`amount` must be from 0 to 1, not NaN",
    );
    check(world, |world| world.set_need(ann, "thirst", 0.5), "there is no need `thirst`");
    check(world, |world| world.set_trait_level(ann, "openness", 2.0), "not 2");
    check(world, |world| world.give_role(ann, "pilgrim", ben, 1.0), "cannot be towards");
    check(world, |world| world.give_role(ann, "foe", ben, -1.0), "`importance`");
    check(world, |world| world.veto(ann, "dancing", GameTime::ZERO), "there is no task `dancing`");
    let mut temper = world.temper(ann).unwrap();
    temper.panic = f32::INFINITY;
    check(world, |world| world.set_temper(ann, temper), "`panic` must be from 0 to 1, not inf");
}

/// Every `#` becomes a number, and every `@` a span of time.
const EXTREME: &str = "
[emotion]
anger = { rise = #, half_life = @, lingers = @ }
[trait]
power = { usual = #, sinks = @, averse = true }
[temper]
sensitivity = #
rashness = #
duty = #
commitment = #
pleasure = #
conditioning = #
extinction = #
panic = #
[everyone]
roles = ['proud']
needs = ['awe']
[need]
awe = { rises = @, goal = 'eating', seeks = 'shrine', urgency = #, taste = #, curiosity = #, range = @ }
[role.proud]
importance = #
norm.pride = { against = 'harm', weight = #, threshold = #, state = { power = #, awe = # }, upset = { anger = # }, remorse = { fear = # }, casts = 'foe', remedy = 'glaring' }
[role.foe]
lasts = @
goal.hurt = { state = { anger = # } }
action.strike = { goal = 'hurt', do = 'striking($target)', counts_as = 'blow', state = { power = # }, restores = { power = # } }
";

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_content_makes_a_utility_nan(picks in prop::collection::vec(0..4usize, 40), spoilt in 0..EXTREME.matches('#').count()) {
        let fill = |bad: Option<&str>| {
            let (mut picks, mut numbers) = (picks.iter(), 0..);
            String::from_iter(EXTREME.chars().map(|c| match c {
                '#' => bad.filter(|_| numbers.next() == Some(spoilt)).unwrap_or(["0", "1e-45", "0.5", "1"][*picks.next().unwrap()]).to_owned(),
                '@' => ["'1ms'", "'1m'", "'9h'", "'36500d'"][*picks.next().unwrap()].to_owned(),
                c => c.to_string(),
            }))
        };
        for bad in ["nan", "inf", "-1e-9", "1e39"] {
            prop_assert!(Content::from_files([("base.toml", BASE), ("more.toml", &fill(Some(bad)))]).is_err());
        }
        let (mut world, [ann, ben]) = world(&fill(None));
        for (doer, victim) in [(ann, ben), (ben, ann), (ann, ben)] {
            world.happen(EventDef::new("blow", world.npc(doer)?.place).by(doer).to(victim))?;
            world.live(GameTime::minutes(45))?;
            let why = world.explain(victim)?;
            let terms = why.options.iter().flat_map(|option| option.terms.iter().map(|(_, value)| *value).chain([option.weight]));
            prop_assert!(terms.chain(why.feelings.iter().map(|felt| felt.amount)).chain([why.bar]).all(f32::is_finite), "{why:?}");
        }
    }
}
