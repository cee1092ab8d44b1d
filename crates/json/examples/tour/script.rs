//! The game: three years of history, and then some days in which a player meddles with everything.

use serde_json::{Value, json};
use townsfolk_json::CallError;

use crate::game::Game;

type Result<T = ()> = std::result::Result<T, CallError>;

/// Calls by name, as in `run!(game, kill("tam"); now())`. It gives the last answer.
macro_rules! run {
    ($game:ident, $($name:ident($($arguments:tt)*));+ $(;)?) => {
        [$($game.call(stringify!($name), &json!([$($arguments)*]))?),+].into_iter().last().unwrap_or_default()
    };
}

/// A mod, for what the village lacks.
const MORE: &str = r#"
[var]
alarm = { of = "world", type = "bool" }
paint = { of = "place", type = ["white", "red"], known = "on_sight" }

[deed.escort]
takes = ["$who: person"]
lasts = "1h"
follows = true

[task]
accompany = { takes = ["$who: person"], do = ["find($who)", "escort($who)"] }
fetch_wood = { takes = ["$at: place", "$stay: time"], do = ["go($at)", "wait($stay)"] }
"#;

const CAST: [&str; 7] = ["tam", "brynn", "barnaby", "rolf", "hesper", "odile", "garth"];

pub(crate) fn play(game: &mut Game, recording: &str) -> Result {
    // A patch and growth each start a recording afresh, so they come first.
    let content = json!([null, { "more.toml": MORE }]);
    run!(game, patch(content, "strict"); is_made_from(content); grow(90); start_recording());
    for act in
        [history, arrival, things_and_ties, crime, directing, building, minds, days, partings]
    {
        act(game)?;
    }
    run!(game, save_recording(recording); stop_recording());
    Ok(())
}

fn history(game: &mut Game) -> Result {
    for npc in CAST {
        run!(game, set_essential(npc, true));
    }
    run!(game,
        set_stride("90d"); stride(); live_as_history("1095d"); set_stride("3d"); pass_over("2d"); live("33h");
        census(); life("tam"); age("tam"); kin("tam", "brynn"); gender("tam");
        chronicle({ "within": "400d" }); stories(); story_hooks("aldermere");
        now(); date(); year(); seed(); summary(); concepts(); emotions(); tie_kinds(); vars(); exchange_kinds();
        npcs(); animals(); places(); groups(); events(); state_hash();
    );
    Ok(())
}

fn arrival(game: &mut Game) -> Result {
    run!(game,
        spawn({ "key": "you", "name": "the stranger", "home": "inn", "coins": 50 }); players();
        spawn({ "key": "mara", "archetype": "smith", "gender": "feminine", "home": "inn" }); give_past("mara", "100d");
        set_game_id("mara", "18446744073709551615"); game_id("mara"); find_by_game_id("18446744073709551615");
        find_npc("mara"); find_entity("inn"); find_concept("inn"); find_place("inn"); find_group("watch");
        entity_key("mara"); entity_name("mara"); concept_key("hammer"); concept_name("hammer"); is_a("theft", "event");
        deed_name("eat"); place("inn"); present_at("inn"); exits("inn");
        set_settlement_control(1, "dormant"); prefetch(1); set_patience("30m"); set_false_recall(true); set_speech([]);
    );
    Ok(())
}

fn things_and_ties(game: &mut Game) -> Result {
    let hammer = run!(game, add_thing({ "kind": "hammer", "holder": "barn", "condition": 0.9 }));
    let loaves =
        run!(game, add_thing({ "kind": "bread", "holder": "inn", "count": 5, "owner": "barnaby" }));
    let grudge = json!({ "from": "tam", "kind": "likes", "to": "rolf", "weight": -0.6 });
    run!(game,
        reserve(hammer, "mara"); reserve(hammer); move_thing(hammer, "you"); give("you", "mara", hammer); thing(hammer);
        move_some(loaves, 2, "you"); carried_by("you"); things_at("inn"); remove_thing(loaves); find_thing("junes_saw");
        set_coins("mara", 9); price("hesper", "you", "bread"); will_sell("barnaby", "you", "ale");
        set_tie(grudge); nudge_tie(grudge); believe("hesper", grudge); pretend("odile", grudge); stop_pretending("odile", grudge);
        ties({ "from": "tam", "ever": true }); tie_history("tam", "likes", "rolf"); stance("tam", "rolf"); regard("tam", "rolf");
        believed_ties("hesper", {}); believers("tam", "likes", "rolf");
        add_group("choir", "the Choir"); set_tie({ "from": "mara", "kind": "member", "to": "choir", "weight": 1 });
        members("choir"); groups_of("mara"); reputation("you", "aldermere"); recipients({ "type": "members", "group": "choir" });
        send("you", { "type": "members", "group": "choir" }, { "type": "claim", "tie": grudge });
        send(null, { "type": "one", "who": "mara" }, { "type": "payload", "payload": 7 });
    );
    Ok(())
}

fn crime(game: &mut Game) -> Result {
    let deed = json!({ "kind": "theft", "place": "inn", "doer": "you", "victim": "barnaby", "object": "bread" });
    let theft = run!(game, record(deed));
    let now = run!(game, now());
    run!(game,
        witness(theft, ["barnaby", "odile"]); glimpse(theft, "hesper", { "recognised": false });
        frame("you", theft, "rolf"); tell("you", "tam", { "type": "event", "event": theft });
        lie("odile", theft, { "kind": "theft", "place": "inn", "doer": "garth", "victim": "barnaby" });
        retract("odile", theft);
        invent("you", { "kind": "quarrel", "place": "square", "doer": "tam", "victim": "garth" });
        happen({ "kind": "brawl", "place": "square", "doer": "rolf", "victim": "garth", "masked": true });
        step("1m"); event(theft); who_knows(theft); belief("tam", theft); hearings("tam", theft); suspects("hesper", theft); causes("barnaby", "you");
        sightings("tam"); last_seen("tam", "brynn"); testimony("tam", theft, now);
        ask("barnaby", { "type": "about", "subject": theft }); ask_by("barnaby", "greeting", "you");
        topics("barnaby", "you"); brief("barnaby", { "to": "you", "secrets": true });
    );

    let loan = json!({ "key": "borrow", "asker": "brynn", "other": "you", "args": [3] });
    let exchange = run!(game, set_coins("brynn", 0); would_accept({ "key": "apologise", "asker": "you", "other": "barnaby" }); propose(loan));
    run!(game, exchanges(); step("1s"); news(); answer(exchange, "you", true); step("1s"); news(); promises());
    Ok(())
}

fn directing(game: &mut Game) -> Result {
    let soon = run!(game, now()).as_u64().map(|now| now + 2 * 3_600_000);
    let ban = json!({ "kind": "theft", "victim": "mara" });
    let meeting = run!(game, commit({ "npc": "odile", "place": "shrine", "at": soon }));
    let errand =
        run!(game, order({ "npc": "garth", "task": "fetch_wood", "args": ["copse", "10m"] }));
    run!(game,
        commit({ "npc": "tam", "place": "shrine", "at": soon, "lasting": "20m" }); commitments(); release(meeting["id"]);
        order({ "npc": "brynn", "task": "accompany", "args": ["tam"], "within": "3h" }); orders(); cancel_order(errand);
        task_parameters("accompany"); followers("tam"); interrupt("hesper", "gawping"); veto("rolf", "gawping", "1h");
        set_banned(ban, true); bans(); set_travel_time("inn", "square", "1m"); travel_time("inn", "mine");
        set_var(null, "alarm", true); set_var("inn", "paint", "red"); set_var("tam", "hurt", 2);
        set_var({ "settlement": 0 }, "chest", 100); var("inn", "paint"); believed_var("tam", "inn", "paint");
        move_to("mara", "inn"); step("1m");
    );
    let seen = run!(game, associations("mara", "inn"));
    seen.as_array()
        .into_iter()
        .flatten()
        .for_each(|it| _ = game.call("property_value", &json!([it["to"]])));
    Ok(())
}

fn building(game: &mut Game) -> Result {
    run!(game,
        add_place({ "key": "hut", "kind": "house", "neighbour": "gate", "walk": "3m", "position": [1, 2.5] });
        rename_place("hut", "Mara's hut"); add_route("hut", "smithy", "2m"); set_home("mara", "hut");
        set_work("mara", "joinery"); set_archetype("mara", "farmer");
        set_closed("store", true); set_destroyed("copse", true); set_cut("square", "bakery", true); obstacles();
    );
    Ok(())
}

fn minds(game: &mut Game) -> Result {
    let saw = run!(game, add_thing({ "kind": "saw", "holder": "barn" }));
    let cue = json!({ "subject": saw, "place": "barn", "attention": "1m" });
    run!(game,
        perceive("tam", cue); enter_view("brynn", [cue]); leave_view("brynn", cue); step("1s", 5_000);
        knows_of("tam", saw); believed_kind("tam", saw); recall("tam", "saw", "best", "thing"); memories("tam");
        reminded_of("tam", ["saw"]); pin("tam", saw, true); make_exact("tam", saw, true); forbid_telling("tam", saw, true);
        implant("rolf", saw, "mine", 0.5); implant("rolf", "mine", { "kind": "saw", "number": 4 }, 0); erase("brynn", saw);
        set_memory_params("rolf", { "half_life": "12h" }); memory_params("rolf");
        set_social_params("rolf", { "policy": "plain" }); social_params("rolf");
        set_temper("rolf", { "rashness": 0.9 }); temper("rolf");
        stir("rolf", "anger", 0.7); mood("rolf", "anger"); set_need("rolf", "hunger", 0.9); need("rolf", "hunger"); needs("rolf");
        set_trait_level("rolf", "conscientiousness", 0.1); trait_level("rolf", "conscientiousness"); dread("rolf", "mine");
        give_role("tam", "keeper", saw, 1); roles("tam"); drop_role("tam", "keeper", saw);
    );
    Ok(())
}

/// Two days of frames, with some of the cast driven, and the rest of the world paged.
fn days(game: &mut Game) -> Result {
    run!(game, set_threads(2); set_memory_budget(100_000); set_deferring(false));
    for npc in CAST {
        run!(game, set_control(npc, "driven"); control(npc); watch(npc, true));
    }
    for frame in 0..2 * 24 * 30 {
        let now = run!(game, step("2m", 3_000); intents(); news(); now());
        for npc in CAST {
            let intent = run!(game, open_intent(npc));
            if intent["ends"].as_u64().is_some_and(|ends| Some(ends) <= now.as_u64()) {
                let outcome = if frame % 23 == 0 {
                    json!({ "type": "failed", "failure": "blocked" })
                } else {
                    json!("done")
                };
                run!(game, report(intent["id"], outcome));
            }
            if frame % 100 == 0 {
                run!(game, npc(npc); thought(npc); explain(npc); explain_plan(npc); why_not(npc, "meal"); route(npc); believed_obstacles(npc));
            }
        }
        if let quest @ Value::Object(_) = &run!(game, quests())[0] {
            let thing = run!(game, add_thing({ "kind": quest["wants"], "holder": "square" }));
            run!(game, fulfil_quest(quest["id"], thing));
        }
    }
    run!(game, settle_paging(); paging_stats(); set_memory_budget());
    Ok(())
}

fn partings(game: &mut Game) -> Result {
    for npc in CAST {
        run!(game, set_control(npc, "off_screen"));
    }
    let [soon, later] = [60_000, 12 * 3_600_000].map(|span| game.world.now().as_millis() + span);
    run!(game,
        happen({ "kind": "murder", "place": "gardens", "doer": "rolf", "victim": "mara" }); kill("garth"); is_dead("garth");
        despawn("odile"); remove_group("choir"); set_settlement_control(1, "history"); step_to(soon); skip_towards(later);
    );
    Ok(())
}
