//! The plugin, in an app with nothing else in it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread::JoinHandle;
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::message::Messages;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use townsfolk::{
    Budget, Content, Control, GameTime, NewsKind, NpcDef, NpcId, OrderDef, OrderEnd, Outcome,
    Value, World, WorldChange, WorldDef,
};
use townsfolk_bevy::{
    Doing, FrameBudget, IntentEnded, Npc, TimeScale, Town, TownError, TownInspector, TownNews,
    TownsfolkPlugin,
};

fn app() -> (App, NpcId) {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).expect("a world");
    world.live(GameTime::hours(9)).expect("time passes");
    let (tam, mut app) = (world.find_npc("tam").expect("Tam"), App::new());
    app.add_plugins((TimePlugin, TownsfolkPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
    app.update();
    app.insert_resource(Town::new(world));
    (app, tam)
}

fn town(app: &mut App) -> &mut Town {
    app.world_mut().resource_mut::<Town>().into_inner()
}

fn errors(app: &mut App) -> Vec<String> {
    app.world_mut()
        .resource_mut::<Messages<TownError>>()
        .drain()
        .map(|error| error.0.to_string())
        .collect()
}

#[test]
fn a_character_is_driven_while_they_have_a_body() {
    let (mut app, tam) = app();
    let you = town(&mut app).spawn(NpcDef::player("you")).unwrap();
    let [body, _] = [tam, you].map(|npc| app.world_mut().spawn(Npc(npc)).id());
    app.update();
    let Doing(first) = *app.world().get::<Doing>(body).unwrap();
    assert_eq!(
        [tam, you].map(|npc| town(&mut app).control(npc).unwrap()),
        [Control::Driven, Control::Player]
    );

    (0..2).for_each(|_| {
        _ = app.world_mut().write_message(IntentEnded(first.id, Outcome::Interrupted))
    });
    app.update();
    assert!(app.world().get::<Doing>(body).is_some_and(|doing| doing.0.id != first.id));

    let double = app.world_mut().spawn(Npc(tam)).id();
    app.update();
    app.world_mut().despawn(double);
    app.update();
    assert_eq!(town(&mut app).entity(tam), Some(body));

    app.world_mut().entity_mut(body).remove::<Npc>();
    app.update();
    assert!(
        town(&mut app).control(tam) == Ok(Control::OffScreen)
            && app.world().get::<Doing>(body).is_none()
    );

    app.world_mut().entity_mut(body).insert(Npc(tam));
    app.update();
    town(&mut app).kill(tam).unwrap();
    app.update();
    assert!(app.world().get::<Doing>(body).is_none() && errors(&mut app).is_empty());
    app.world_mut().spawn(Npc(tam));
    app.update();
    assert_eq!(errors(&mut app), [format!("{tam:?} is dead")]);
}

#[test]
fn a_body_that_is_disabled_and_enabled_again_is_driven_again() {
    let (mut app, tam) = app();
    let body = app.world_mut().spawn(Npc(tam)).id();
    app.update();
    app.world_mut().entity_mut(body).insert(Disabled);
    (0..3).for_each(|_| app.update());
    assert_eq!(town(&mut app).control(tam), Ok(Control::OffScreen));

    app.world_mut().entity_mut(body).remove::<Disabled>();
    app.update();
    assert_eq!(
        (town(&mut app).control(tam), town(&mut app).entity(tam)),
        (Ok(Control::Driven), Some(body))
    );
    assert_eq!(
        app.world().get::<Doing>(body).map(|doing| doing.0),
        town(&mut app).open_intent(tam)
    );
    assert!(town(&mut app).open_intent(tam).is_some());
}

#[test]
fn a_loaded_town_drives_those_who_have_bodies_and_no_one_else() {
    let (mut app, tam) = app();
    let (brynn, mut saved) = (town(&mut app).find_npc("brynn").unwrap(), Vec::new());
    town(&mut app).set_control(brynn, Control::Driven).unwrap();
    town(&mut app).save_to(&mut saved).unwrap();
    let body = app.world_mut().spawn(Npc(tam)).id();
    app.update();
    app.insert_resource(Town::new(World::load_from(std::io::Cursor::new(saved)).unwrap()));
    app.update();
    assert_eq!(
        [tam, brynn].map(|npc| town(&mut app).control(npc).unwrap()),
        [Control::Driven, Control::OffScreen]
    );
    assert_eq!(town(&mut app).entity(tam), Some(body));
}

#[test]
fn the_clock_is_scaled_without_drift_and_a_skip_keeps_the_budget() {
    let (mut app, _) = app();
    app.insert_resource(TimeScale(0.25)).insert_resource(FrameBudget::Units(Budget::units(200)));
    (0..100).for_each(|_| app.update());
    assert_eq!(town(&mut app).now(), GameTime::hours(9) + GameTime::millis(250));

    town(&mut app).skip_to(GameTime::hours(12));
    let mut frames = 0;
    while town(&mut app).is_skipping() {
        app.update();
        frames += 1;
        assert!(town(&mut app).last_step().units <= 200);
    }
    assert!(frames > 20 && town(&mut app).now() == GameTime::hours(12));
    app.insert_resource(TimeScale(f64::NAN)).update();
    assert_eq!(errors(&mut app), ["the time scale must be a number, 0 or more, not NaN"]);
}

#[test]
fn a_body_is_given_the_arguments_of_a_deed_and_the_news_of_its_effect_and_its_order() {
    let content = Content::from_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../ffi/outpost"));
    let mut world = World::new(&content.unwrap(), WorldDef::seeded(1)).unwrap();
    let [ada, ben] = ["ada", "ben"].map(|key| world.find_npc(key).unwrap());
    world.set_var(ben, "wounds", 3.0).unwrap();
    world.live(GameTime::minutes(5)).unwrap();
    let order = world.order(OrderDef::new(ada, "treat").with(ben).with(2.0)).unwrap();
    let (mut app, _) = app();
    app.insert_resource(Town::new(world))
        .insert_resource(FrameBudget::Units(Budget::units(10_000)));
    let body = app.world_mut().spawn(Npc(ada)).id();
    app.update();
    let Doing(intent) = *app.world().get::<Doing>(body).unwrap();
    let (deed, args) = intent.action.deed().unwrap();
    assert_eq!(town(&mut app).deed_key(deed), Some("heal"));
    assert_eq!(Vec::from_iter(args.iter()), [Value::Person(ben), Value::Number(2.0)]);

    app.world_mut().write_message(IntentEnded(intent.id, Outcome::Done));
    let mut told = Vec::new();
    for _ in 0..3 {
        app.update();
        let mut news = app.world_mut().resource_mut::<Messages<TownNews>>();
        told.extend(news.drain().filter(|it| it.entity == Some(body)).map(|it| it.news.kind));
    }
    assert!(
        matches!(
            &told[..],
            [NewsKind::Changed(WorldChange::Var { var, .. }), NewsKind::OrderEnded { order: ended, end: OrderEnd::Done, .. }]
                if var == "wounds" && ended.id == order
        ),
        "{told:?}"
    );
    assert!(errors(&mut app).is_empty());
}

/// Sends `ask` as the page would. The thread ends once that is answered.
fn send(url: &str, ask: &str) -> JoinHandle<std::io::Result<usize>> {
    let (host, query) = url.trim_start_matches("http://").split_once('/').expect("a path");
    let (mut stream, body) =
        (TcpStream::connect(host).expect("it listens"), format!(r#"{{"ask":"{ask}"}}"#));
    let head = format!(
        "POST /ask{query} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\nContent-Length: {}",
        body.len()
    );
    std::thread::spawn(move || {
        write!(stream, "{head}\r\n\r\n{body}").and_then(|()| stream.read_to_end(&mut Vec::new()))
    })
}

#[test]
fn the_inspector_pauses_the_town_and_lets_it_go_on() {
    let ((mut app, _), inspector) = (app(), TownInspector::start(0).unwrap());
    let url = inspector.url().to_owned();
    app.insert_resource(inspector);
    for (ask, goes_on) in [("pause", false), ("resume", true)] {
        let page = send(&url, ask);
        while !page.is_finished() {
            app.update();
        }
        let before = town(&mut app).now();
        app.update();
        assert_eq!(town(&mut app).now() > before, goes_on);
    }
}
