//! Memory graphs in the shape of a villager's.

use rand::RngExt;
use townsfolk_core::{
    Concept, GameTime, Looks, Meter, NpcId, PlaceId, Purpose, Rng, SettlementId, ThingId,
};
use townsfolk_memory::{Link, Memory, MemoryParams, Opinion, Strength};

/// The nodes of a usual mind.
pub const NODES: u32 = 200;

/// A mind of `nodes` nodes and twice as many edges, as a village's are shaped: a tenth are kinds, a
/// tenth places, and the rest things. Each thing hangs from a kind and lies at a place, and each kind
/// is found at four places. Some memories are faint enough to be forgotten within the day.
pub fn links(nodes: u32, who: u32) -> Vec<(Link, f32)> {
    let mut rng = Rng::new(1, who, Purpose::Whim, 0);
    let kinds = nodes / 10;
    let place = |number: u32| PlaceId::new(SettlementId(0), (number % kinds) as u16);
    let mut links = Vec::new();
    for number in 0..kinds * 8 {
        let (kind, thing) =
            (Concept((number % kinds) as u16), ThingId::new(SettlementId(0), number));
        let looks = Looks {
            kind,
            owner: Some(NpcId::first_in(rng.random_range(0..40_u64) as u32)),
            condition: 80,
            on_sale: false,
        };
        let strength = 0.11 + 9.8 * rng.random::<f32>() * rng.random::<f32>();
        links.push((
            Link::new(kind, thing).looks(looks).opinion(Opinion::Is(rng.random::<f32>())),
            strength,
        ));
        links.push((
            Link::new(thing, place(rng.random_range(0..u64::from(kinds)) as u32)),
            strength,
        ));
    }
    links.extend(
        (0..kinds * 4).map(|number| (Link::new(Concept((number / 4) as u16), place(number)), 5.0)),
    );
    links
}

/// A memory that holds `links` in its pages.
pub fn mind(links: &[(Link, f32)]) -> Memory {
    let mut memory = Memory::new(MemoryParams::default()).expect("the defaults are in range");
    links.iter().for_each(|(link, strength)| {
        memory.implant(GameTime::ZERO, *link, Strength::Fading(*strength))
    });
    sleep(&mut memory, GameTime::ZERO);
    memory
}

/// Consolidates `memory` in full.
pub fn sleep(memory: &mut Memory, now: GameTime) {
    assert!(memory.consolidate(now, GameTime::ZERO, &mut Meter::new(u32::MAX), |_| true));
}
