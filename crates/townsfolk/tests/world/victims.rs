//! What a victim knows, and which sleepers wake.

use townsfolk::{
    Action, Content, Control, EventDef, EventId, GameTime, NpcDef, NpcId, Part, PlaceId, World,
    WorldDef,
};

const STREET: &str = r#"
[concept]
house = { indoors = true }
street = {}
purse = {}
beating = { is_a = "event", pain = 0.3 }
shove = { is_a = "event" }
jolt = { is_a = "event", felt = true, reach = "5m" }
stab = { is_a = "event", pain = 0.3, noticed = 0 }
theft = { is_a = "event", noticed = 0 }
song = { is_a = "event" }
blaze = { is_a = "event", pain = 0.8 }
[place]
house = { kind = "house", routes = { street = "1m" } }
street = { kind = "street", routes = { lane = "30m" } }
lane = { kind = "street" }
[deed]
sleep = { sleep = true }
[task]
night = { do = ["perform(sleep)"] }
loiter = { do = ["wait(1d)"] }
stroll = { do = ["go(work)", "wait(1d)"] }
[archetype]
sleeper = { routine = [{ at = "00:00", goal = "night" }], temper = { timidity = 0 } }
idler = { routine = [{ at = "00:00", goal = "loiter" }] }
walker = { routine = [{ at = "00:00", goal = "stroll" }] }
[person]
rolf = { archetype = "idler", home = "house" }
tam = { archetype = "sleeper", home = "house" }
ada = { archetype = "sleeper", home = "house" }
"#;

struct Street {
    world: World,
    house: PlaceId,
    rolf: NpcId,
    tam: NpcId,
    ada: NpcId,
}

impl Street {
    fn new(seed: u64) -> Self {
        let content = Content::from_files([("street.toml", STREET)])
            .unwrap_or_else(|error| panic!("{error}"));
        let mut world = World::new(&content, WorldDef::seeded(seed)).expect("a world");
        world.live(GameTime::hours(1)).expect("time passes");
        let [rolf, tam, ada] =
            ["rolf", "tam", "ada"].map(|key| world.find_npc(key).expect("someone"));
        Self { house: world.find_place("house").expect("a house"), world, rolf, tam, ada }
    }

    fn deed(&self, kind: &str, victim: NpcId) -> EventDef {
        EventDef::new(kind, self.house).by(self.rolf).to(victim)
    }

    fn happen(&mut self, def: EventDef) -> EventId {
        let event = self.world.happen(def).expect("an event");
        self.pass(2);
        event
    }

    fn pass(&mut self, minutes: u64) {
        self.world.live(GameTime::minutes(minutes)).expect("time passes");
    }

    /// Who did it and to whom, as `npc` believes.
    fn known(&self, npc: NpcId, event: EventId) -> Option<(Option<NpcId>, Option<NpcId>)> {
        let Part { doer, victim, .. } = self.world.belief(npc, event).expect("someone")?.parts[0];
        Some((doer, victim))
    }

    fn is_asleep(&self, npc: NpcId) -> bool {
        matches!(self.world.npc(npc).expect("someone").action, Some(Action::Perform { .. }))
    }
}

#[test]
fn a_sleeper_who_is_attacked_wakes_knows_who_did_it_and_later_sleeps_again() {
    for kind in ["beating", "shove", "jolt", "stab"] {
        let mut street = Street::new(1);
        let Street { rolf, tam, ada, .. } = street;
        assert!(street.is_asleep(tam));
        let event = street.happen(street.deed(kind, tam));
        assert_eq!(street.known(tam, event), Some((Some(rolf), Some(tam))), "{kind}");
        assert!(!street.is_asleep(tam) && street.is_asleep(ada), "{kind}");
        assert!(street.world.present_at(street.house).unwrap().contains(&tam));
        street.pass(30);
        assert!(street.is_asleep(tam), "{kind}");
    }
}

#[test]
fn a_driven_sleeper_who_is_attacked_is_given_a_new_intent() {
    let mut street = Street::new(1);
    street.world.set_control(street.tam, Control::Driven).unwrap();
    street.happen(street.deed("beating", street.tam));
    assert!(matches!(street.world.open_intent(street.tam).unwrap().action, Action::Wait { .. }));
}

#[test]
fn a_mask_hides_the_doer_from_the_victim_too() {
    let mut street = Street::new(1);
    let event = street.happen(street.deed("beating", street.tam).masked());
    assert_eq!(street.known(street.tam, event), Some((None, Some(street.tam))));
}

#[test]
fn others_feel_only_that_something_happened() {
    let mut street = Street::new(1);
    let event = street.happen(street.deed("jolt", street.tam));
    assert_eq!(street.known(street.ada, event), Some((None, None)));
}

#[test]
fn a_sleeper_who_is_robbed_knows_it_but_sleeps_on_and_sees_no_one() {
    let mut street = Street::new(1);
    let event = street.happen(street.deed("theft", street.tam).object("purse"));
    assert_eq!(street.known(street.tam, event), Some((None, Some(street.tam))));
    assert!(street.is_asleep(street.tam));
}

#[test]
fn mortal_danger_wakes_the_whole_house_and_a_song_does_not() {
    let mut street = Street::new(1);
    let Street { tam, ada, house, .. } = street;
    let song = street.happen(EventDef::new("song", house));
    assert!(street.known(tam, song).is_none() && street.is_asleep(tam));
    let blaze = street.happen(EventDef::new("blaze", house).by(street.rolf));
    for sleeper in [tam, ada] {
        assert_eq!(street.known(sleeper, blaze), Some((None, None)));
        assert!(!street.is_asleep(sleeper));
    }
}

#[test]
fn no_dice_keep_a_victim_or_the_player_from_knowing() {
    for seed in 0..5 {
        let mut street = Street::new(seed);
        let defs = [NpcDef::new("bea", "idler"), NpcDef::player("you")];
        for victim in defs.map(|def| street.world.spawn(def.home(street.house)).unwrap()) {
            let event = street.happen(street.deed("theft", victim));
            assert_eq!(street.known(victim, event), Some((Some(street.rolf), Some(victim))));
        }
    }
}

#[test]
fn an_owner_who_is_elsewhere_or_has_set_out_learns_nothing_of_a_theft() {
    let mut street = Street::new(1);
    let lane = street.world.find_place("lane").unwrap();
    let away = street.world.spawn(NpcDef::new("bea", "idler").home(lane)).unwrap();
    let walker =
        street.world.spawn(NpcDef::new("cy", "walker").home(street.house).work(lane)).unwrap();
    street.pass(5);
    for owner in [away, walker] {
        let event = street.happen(street.deed("theft", owner).object("purse"));
        assert_eq!(street.known(owner, event), None);
    }
    let event = street.happen(street.deed("beating", walker));
    assert_eq!(street.known(walker, event), Some((Some(street.rolf), Some(walker))));
}
