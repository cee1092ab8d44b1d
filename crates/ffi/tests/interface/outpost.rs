//! Variables, orders and a changing map, in the content of `outpost/`.

use super::*;

const MINUTE: TfTime = 60_000;
const NONE: TfEntity = TfEntity(0);

/// Makes a call that must work, and has no answer.
macro_rules! ok {
    ($call:expr) => {{
        #[allow(unused_unsafe, reason = "only the calls that take a pointer need it")]
        let status = unsafe { $call };
        assert_eq!(status, TfStatus::Ok, "{}", last_error());
    }};
}

/// Makes a call that must work, and whose answer is text.
macro_rules! words {
    ($call:ident($($arg:expr),*)) => {{
        let (mut buffer, mut length) = ([0; 128], 0);
        ok!($call($($arg,)* buffer.as_mut_ptr(), 128, &mut length));
        unsafe { CStr::from_ptr(buffer.as_ptr()) }.to_string_lossy().into_owned()
    }};
}

/// The same, for a list of entities.
macro_rules! entities {
    ($call:ident($($arg:expr),*)) => {{
        let (mut items, mut count) = ([NONE; 64], 0);
        ok!($call($($arg,)* items.as_mut_ptr(), 64, &mut count));
        items[..count as usize].to_vec()
    }};
}

/// The world at five past midnight; Ada, Ben and Cleo; and the hall, the yard and the tower.
fn outpost() -> (TfWorld, [TfEntity; 3], [TfEntity; 3]) {
    let folder = CString::new(concat!(env!("CARGO_MANIFEST_DIR"), "/outpost")).expect("a path");
    let world = get!(tf_world_new(folder.as_ptr(), 1, 0));
    live(world, 5);
    let people = [c"ada", c"ben", c"cleo"].map(|key| find(world, TfSort::Person, key));
    (world, people, [c"hall", c"yard", c"tower"].map(|key| find(world, TfSort::Place, key)))
}

/// All the news of the next `minutes`.
fn live(world: TfWorld, minutes: u32) -> Vec<TfNews> {
    let step = |_| {
        get!(tf_step(world, MINUTE, 100_000), size);
        all!(tf_news(world))
    };
    (0..minutes).flat_map(step).collect()
}

fn entity(entity: TfEntity) -> TfValue {
    TfValue { entity, ..Default::default() }
}

fn number(number: f32) -> TfValue {
    TfValue { number, ..Default::default() }
}

fn order(world: TfWorld, npc: TfEntity, task: &CStr, args: &[TfValue]) -> u64 {
    get!(tf_order(world, npc, task.as_ptr(), args.as_ptr(), 24, args.len() as u32, 0))
}

/// Lives until `order` ends, and gives the news up to then, with that of its end last.
fn see_out(world: TfWorld, order: u64) -> Vec<TfNews> {
    let mut news = Vec::new();
    for _ in 0..25 * 60 {
        news.extend(live(world, 1));
        if let Some(end) =
            news.iter().position(|it| (it.kind, it.id) == (TfNewsKind::OrderEnded, order))
        {
            news[end..].rotate_left(1);
            return news;
        }
    }
    panic!("the order never ended");
}

fn end_of(world: TfWorld, order: u64) -> TfNews {
    *see_out(world, order).last().expect("its end")
}

fn first(news: &[TfNews], kind: TfNewsKind) -> TfNews {
    *news.iter().find(|it| it.kind == kind).unwrap_or_else(|| panic!("no {kind:?} in {news:?}"))
}

#[test]
fn variables_are_listed_set_and_believed_only_by_those_who_can_know() {
    let (world, [ada, ben, cleo], [hall, yard, _]) = outpost();
    let mut vars = Vec::from_iter(
        all!(tf_vars(world))
            .into_iter()
            .map(|it: TfVarInfo| (words!(tf_var_key(world, it.variable)), it)),
    );
    vars.sort_by(|one, other| one.0.cmp(&other.0));
    assert_eq!(
        Vec::from_iter(vars.iter().map(|(key, it)| (
            key.as_str(),
            it.of,
            it.kind,
            it.known,
            it.most,
            it.choices
        ))),
        [
            ("alarm", TfVarOf::World, TfVarKind::Bool, TfKnown::ByAll, 0.0, 0),
            ("flag", TfVarOf::Settlement, TfVarKind::Word, TfKnown::ByAll, 0.0, 2),
            ("wounds", TfVarOf::Person, TfVarKind::Number, TfKnown::OnSight, 10.0, 0),
        ]
    );
    ok!(tf_watch(world, ada, true));
    ok!(tf_set_var_bool(world, NONE, c"alarm".as_ptr(), true));
    ok!(tf_set_var_word(world, yard, c"flag".as_ptr(), c"red".as_ptr()));
    ok!(tf_set_var_number(world, ben, c"wounds".as_ptr(), 3.0));
    let noticed = first(&live(world, 2), TfNewsKind::Noticed);
    assert_eq!(
        (noticed.npc, noticed.subject, noticed.variable, noticed.value),
        (ada, ben, vars[2].1.variable, 3.0)
    );
    assert_eq!(
        [NONE, ada, cleo].map(|who| get!(tf_var_number(world, who, ben, c"wounds".as_ptr()))),
        [3.0, 3.0, 0.0]
    );
    assert!(get!(tf_var_bool(world, cleo, NONE, c"alarm".as_ptr())));
    assert_eq!(words!(tf_var_word(world, cleo, hall, c"flag".as_ptr())), "red");

    // The remembered value is a node of Ada's memory, but it is no entity.
    let is_property =
        |it: &TfEntity| townsfolk::Subject::from_bits(it.0).unwrap().property().is_some();
    assert!(!entities!(tf_associations(world, ada, ben)).iter().any(is_property));
    let forged = TfEntity(townsfolk::Subject::from(townsfolk::Property::HOLDERS).to_bits());
    assert_eq!(tf_implant(world, ada, ben, forged, 0.0), TfStatus::Stale);
}

#[test]
fn the_date_follows_the_calendar() {
    let (world, ..) = outpost();
    get!(tf_skip_towards(world, 5 * 24 * 60 * MINUTE, TF_UNLIMITED), size);
    let date = get!(tf_date(world), size);
    assert_eq!((date.day, date.day_of_season, date.year), (6, 1, 2));
    assert_eq!([words!(tf_weekday(world)), words!(tf_season(world))], ["rest", "dry"]);
}

#[test]
fn a_driven_deed_has_its_arguments_and_its_order_ends_as_done() {
    let (world, [ada, ben, _], _) = outpost();
    let args = [entity(ben), number(2.5)];
    ok!(tf_set_control(world, ada, TfControl::Driven as u32));
    ok!(tf_watch(world, ada, true));
    ok!(tf_set_var_number(world, ben, c"wounds".as_ptr(), 3.0));
    assert_eq!(words!(tf_task_parameters(world, c"treat".as_ptr())), "person number");
    let id = order(world, ada, c"treat", &args);
    assert_eq!(
        Vec::from_iter(all!(tf_orders(world)).iter().map(|it| (it.id, it.npc))),
        [(id, ada)]
    );

    let news = live(world, 1);
    let (intent, heal) = (all!(tf_intents(world))[0], get!(tf_find_deed(world, c"heal".as_ptr())));
    assert_eq!(
        (intent.npc, intent.verb, intent.deed, intent.target),
        (ada, TfVerb::Perform, heal, ben)
    );
    let began =
        news.iter().position(|it| (it.kind, it.deed) == (TfNewsKind::Began, heal)).unwrap() as u32;
    assert_eq!([all!(tf_deed_args(world, ada)), all!(tf_news_args(world, began))], [args; 2]);
    assert_eq!(
        [words!(tf_describe_deed(world, ada)), words!(tf_describe_news_deed(world, began))],
        ["tends to Ben"; 2]
    );

    ok!(tf_report(world, intent.id, TfOutcome::Done as u32));
    let news = see_out(world, id);
    let changed = first(&news, TfNewsKind::VarChanged);
    assert_eq!(
        (changed.subject, words!(tf_var_key(world, changed.variable)).as_str(), changed.value),
        (ben, "wounds", 0.0)
    );
    assert_eq!(first(&news, TfNewsKind::OrderEnded).detail, TfOrderEnd::Done as u32);
    assert_eq!(words!(tf_order_task(world, id)), "treat");
    assert_eq!(all!(tf_order_args(world, id)), args);
    assert_eq!((all!(tf_orders(world)).len(), tf_cancel_order(world, id)), (0, TfStatus::Stale));
}

#[test]
fn an_order_that_is_not_done_says_why() {
    let (world, [ada, ben, cleo], _) = outpost();
    ok!(tf_kill(world, cleo));
    let end = end_of(world, order(world, ada, c"treat", &[entity(cleo), number(1.0)]));
    assert_eq!((end.npc, end.detail, end.other), (ada, TfOrderEnd::TargetDead as u32, cleo));

    let id = order(world, ada, c"move_out", &[]);
    ok!(tf_cancel_order(world, id));
    assert_eq!(end_of(world, id).detail, TfOrderEnd::Cancelled as u32);

    // Ben gets better while she is at it.
    ok!(tf_set_var_number(world, ben, c"wounds".as_ptr(), 3.0));
    let id = order(world, ada, c"dose", &[entity(ben)]);
    live(world, 3);
    ok!(tf_set_var_number(world, ben, c"wounds".as_ptr(), 0.0));
    let end = end_of(world, id);
    assert_eq!(
        (end.detail, end.verb, end.subject, end.failure),
        (TfOrderEnd::Failed as u32, TfVerb::Perform, ben, TfOutcome::Unmet as u64)
    );
}

#[test]
fn a_cut_route_is_seen_from_its_end_and_walked_round() {
    let (world, [ada, _, cleo], [hall, yard, tower]) = outpost();
    ok!(tf_watch(world, ada, true));
    ok!(tf_set_cut(world, tower, hall, true));
    let found = first(&live(world, 2), TfNewsKind::FoundObstructed);
    let [cut] = all!(tf_obstacles(world, NONE))[..] else { panic!("not one obstacle") };
    assert_eq!(
        (cut.kind, cut.place.0, cut.beyond.0),
        (TfObstacleKind::Cut, hall.0.min(tower.0), hall.0.max(tower.0))
    );
    assert_eq!(
        (found.detail, found.subject, found.beyond),
        (cut.kind as u32, cut.place, cut.beyond)
    );
    assert_eq!([ada, cleo].map(|who| all!(tf_obstacles(world, who)).len()), [1, 0]);

    // An argument with no field set is a time of 0, since that is what the task takes.
    order(world, ada, c"walk", &[entity(tower), TfValue::default()]);
    live(world, 1);
    assert_eq!(entities!(tf_route(world, ada)), [yard, tower]);
    assert_eq!(get!(tf_travel_time(world, hall, tower)), 8 * MINUTE);
}

#[test]
fn the_game_builds_a_house_moves_someone_in_and_destroys_it() {
    let (world, [_, ben, _], [hall, yard, _]) = outpost();
    let kind = find(world, TfSort::Kind, c"room");
    let def =
        TfPlaceDef { kind, neighbour: hall, walk: 4 * MINUTE, has_position: 1, x: 1.0, y: 2.0 };
    let house = get!(tf_add_place(world, c"house".as_ptr(), null(), &def, size(&def)));
    ok!(tf_rename_place(world, house, c"Ben's house".as_ptr()));
    ok!(tf_add_route(world, house, yard, MINUTE));
    ok!(tf_set_home(world, ben, house));
    ok!(tf_set_archetype(world, ben, c"medic".as_ptr()));
    ok!(tf_set_work(world, ben, yard));
    let (place, npc) = (get!(tf_place(world, house), size), get!(tf_npc(world, ben), size));
    assert_eq!((place.kind, place.x, place.y, npc.home, npc.work), (kind, 1.0, 2.0, house, yard));
    assert_eq!(
        [words!(tf_name(world, house)), words!(tf_archetype(world, ben))],
        ["Ben's house", "medic"]
    );
    assert_eq!(get!(tf_travel_time(world, hall, house)), 3 * MINUTE);

    ok!(tf_set_destroyed(world, house, true));
    let ruin = all!(tf_obstacles(world, NONE))[0];
    assert_eq!((ruin.kind, ruin.place, ruin.beyond), (TfObstacleKind::Destroyed, house, NONE));
}

#[test]
fn what_a_deed_does_to_the_world_is_in_the_news() {
    let (world, [_, ben, _], _) = outpost();
    let news = see_out(world, order(world, ben, c"move_out", &[]));
    let (house, flag) =
        (first(&news, TfNewsKind::Built).subject, first(&news, TfNewsKind::VarChanged));
    assert_eq!(words!(tf_name(world, house)), "the new house");
    assert_eq!(
        (first(&news, TfNewsKind::LifeChanged).subject, get!(tf_npc(world, ben), size).home),
        (ben, house)
    );
    assert_eq!(words!(tf_var_choice(world, flag.variable, flag.value as u32)), "red");
    assert_eq!(words!(tf_var_word(world, NONE, flag.subject, c"flag".as_ptr())), "red");
    assert_eq!(first(&news, TfNewsKind::Obstructed).detail, TfObstacleKind::Cut as u32);
}

#[test]
fn a_follower_is_listed_and_goes_where_their_leader_goes() {
    let (world, [ada, ben, _], [_, _, tower]) = outpost();
    order(world, ben, c"accompany", &[entity(ada)]);
    live(world, 2);
    assert_eq!(entities!(tf_followers(world, ada)), [ben]);
    ok!(tf_move_to(world, ada, tower));
    assert_eq!(get!(tf_npc(world, ben), size).place, tower);
}

#[test]
fn a_wrong_type_is_an_error_that_changes_nothing() {
    use TfStatus::*;
    let (world, [ada, ben, _], [hall, ..]) = outpost();
    let hash = get!(tf_state_hash(world));
    let check = |status: TfStatus, code, message: &str| {
        assert_eq!((status, last_error().as_str()), (code, message))
    };
    let treat = |args: &[TfValue]| unsafe {
        tf_order(world, ada, c"treat".as_ptr(), args.as_ptr(), 24, args.len() as u32, 0, &mut 0)
    };
    check(
        treat(&[entity(hall), number(1.0)]),
        Invalid,
        "the task `treat` takes (person, number), but was given (place, number)",
    );
    check(treat(&[]), Invalid, "the task `treat` takes parameters");
    check(treat(&[entity(ben), number(f32::NAN)]), Invalid, "Number(NaN) cannot be an argument");
    check(
        treat(&[TfValue { time: 1, ..entity(ben) }]),
        Invalid,
        "an argument sets more than one of its fields",
    );
    let (wounds, flag) = (c"wounds".as_ptr(), c"flag".as_ptr());
    let def = TfPlaceDef {
        kind: find(world, TfSort::Kind, c"room"),
        neighbour: hall,
        walk: 1,
        ..Default::default()
    };
    unsafe {
        check(
            tf_order(world, ada, c"move_out".as_ptr(), null(), 24, 0, 0, null_mut()),
            NullPointer,
            "`order` is NULL",
        );
        check(
            tf_set_var_bool(world, ben, wounds, true),
            Invalid,
            "`wounds` must be a number from 0 to 10, not `true`",
        );
        check(
            tf_set_var_word(world, hall, flag, c"blue".as_ptr()),
            Invalid,
            "`flag` must be one of `white`, `red`, not `blue`",
        );
        check(
            tf_set_var_number(world, hall, wounds, 1.0),
            Invalid,
            "`wounds` is a variable of a person, not of a place",
        );
        check(
            tf_set_var_number(world, ben, c"luck".as_ptr(), 1.0),
            NotFound,
            "there is no variable `luck`",
        );
        check(
            tf_var_bool(world, NONE, ben, wounds, &mut false),
            Invalid,
            "`wounds` is a number, not a bool",
        );
        check(
            tf_set_archetype(world, ben, c"king".as_ptr()),
            NotFound,
            "there is no archetype `king`",
        );
        check(
            tf_add_place(world, c"hut".as_ptr(), null(), &def, size(&def), null_mut()),
            NullPointer,
            "`place` is NULL",
        );
        check(
            tf_add_place(world, c"yard".as_ptr(), null(), &def, size(&def), &mut TfEntity(0)),
            Invalid,
            "the settlement already has a place with the key `yard`",
        );
    }
    assert_eq!(get!(tf_state_hash(world)), hash);
}

#[test]
fn a_program_built_against_the_first_release_gets_news_of_the_size_that_it_knows() {
    let (world, [ada, ben, _], _) = outpost();
    for npc in [ada, ben] {
        ok!(tf_cancel_order(world, order(world, npc, c"move_out", &[])));
    }
    let news = live(world, 1);
    let (mut old, mut count) = ([[u64::MAX; 10]; 3], 0);
    ok!(tf_news(world, old.as_mut_ptr().cast(), 80, 3, &mut count));
    assert_eq!((count, old.map(|it| it[7])), (2, [news[0].id, news[1].id, u64::MAX]));
}
