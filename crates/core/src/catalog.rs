use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use crate::{
    Action, Calendar, Concept, Concepts, DeedId, GameTime, NpcId, Obstacle, PlaceId, VarDef, VarId,
};

/// The prefix that a definition's key gets once a patch has removed the definition. The removed definition keeps
/// its number and its name, so that memories of it never come to mean something else.
pub const VACANT: &str = "~";

/// Whether `key` is that of a definition that has been removed.
pub fn is_vacant(key: &str) -> bool {
    key.starts_with(VACANT)
}

/// The key that a definition has after it is removed: `hammer` becomes `~hammer`.
pub fn vacancy_for(key: &str) -> String {
    format!("{VACANT}{}", key.trim_start_matches(VACANT))
}

/// What everyone knows without having to remember it: the kinds of things, and what deeds do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Catalog {
    /// The kinds of things and places.
    pub concepts: Concepts,
    /// Indexed by [`DeedId`].
    pub deeds: Vec<DeedDef>,
    /// Indexed by [`VarId`].
    pub vars: Vec<VarDef>,
    /// The week and the year.
    pub calendar: Calendar,
}

/// How things of one kind are kept and sold.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Goods {
    /// Coins for one.
    pub price: u32,
    /// How many are bought at a time.
    pub lot: u16,
    /// The most that one place keeps on sale.
    pub stock: u16,
    /// Whether the things are interchangeable, like loaves, so that all that someone carries make a single pile.
    pub bulk: bool,
    /// How long one takes to rot or rust away, if it does.
    pub lasts: Option<GameTime>,
    /// The favour, from -1 to 1, that a seller must have for a buyer. With none, anyone can buy.
    pub least_favour: Option<f32>,
}

/// How easily things, places or events of one kind are noticed, and what impression they make.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Presence {
    /// Of a thing: how much likelier it is to catch the eye than a person is.
    pub salience: f32,
    /// Of a place: whether its walls hide what happens elsewhere, and what happens in it.
    pub indoors: bool,
    /// Of an event: how long it is remembered and how much it is talked of, 0 to 1.
    pub striking: f32,
    /// Of an event: what people think of it, -1 to 1. Under 0, its doer keeps it secret.
    pub opinion: f32,
    /// Of an event: the longest walk from which it can be made out.
    pub reach: GameTime,
    /// Of an event: whether it is felt rather than seen, and so through walls and in sleep.
    pub felt: bool,
    /// Of an event: the chance that someone within reach notices it.
    pub noticed: f32,
    /// Of an event: the chance that someone on the spot who notices it sees who did it.
    pub recognised: f32,
}

/// Creates a [`DeedId`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeedDef {
    /// What content calls it.
    pub key: String,
    /// What someone who does it is said to do. It can name its parameters, as in `tends to {$who}`.
    pub name: String,
    /// How long it takes. `None` is until the routine moves on.
    pub lasts: Option<GameTime>,
    /// Whether it is done asleep: unseen by others, and consolidating memory.
    pub sleep: bool,
    /// The kind of place that it must be done at.
    pub at: Option<Concept>,
    /// The kind of tool that must be carried.
    pub tool: Option<Concept>,
    /// The share of the tool's life that it takes, on average.
    pub wear: f32,
    /// What must be carried, and is used up.
    pub uses: Vec<(Concept, u16)>,
    /// The kinds of thing that it makes, and how many of each.
    pub makes: Vec<(Concept, u16)>,
    /// Whether what it makes goes on sale there, rather than being carried.
    pub for_sale: bool,
    /// The coins that it earns.
    pub earns: u32,
    /// How many times faster the doer forgets afterwards, and for how long.
    pub fogs: Option<(f32, GameTime)>,
    /// The name of each parameter, without its `$`.
    pub parameters: Vec<String>,
    /// Whether it has parameters, conditions or effects. The world then rules on how it ends, and not the stage.
    pub is_scripted: bool,
    /// Whether the doer goes wherever the first person among its arguments goes.
    pub follows: bool,
}

/// Each place that a walk passes through and ends at, with the time taken to get there.
pub type Route = Vec<(PlaceId, GameTime)>;

/// Travel times, directions and opening hours. Everyone knows these for the places that they know. They are
/// those of the map as it was built: what is closed or cut, each character must find out.
///
/// A trait so that a mind can ask without being handed the map.
pub trait TravelTimes: Debug + Sync {
    /// How long it takes to get `from` one place `to` another, if there is a way.
    fn travel_time(&self, from: PlaceId, to: PlaceId) -> Option<GameTime>;

    /// Which way `to` lies `from` a place, in degrees, if both have a position.
    fn bearing(&self, from: PlaceId, to: PlaceId) -> Option<f32>;

    /// The quickest route `from` one place `to` another that keeps clear of `obstacles`.
    fn route(&self, from: PlaceId, to: PlaceId, obstacles: &[Obstacle]) -> Option<Route>;

    /// As [`travel_time`](Self::travel_time), for someone who keeps clear of `obstacles`.
    fn time_around(&self, from: PlaceId, to: PlaceId, obstacles: &[Obstacle]) -> Option<GameTime>;

    /// Whether a route joins the two places directly.
    fn are_neighbours(&self, one: PlaceId, other: PlaceId) -> bool;

    /// Whether `time` is within the opening hours of `place`, if it has any.
    fn is_within_hours(&self, place: PlaceId, time: GameTime, calendar: &Calendar) -> Option<bool>;
}

impl DeedDef {
    /// What must be carried: the tool, and what is used up.
    pub fn needs(&self) -> impl Iterator<Item = (Concept, u16)> {
        self.tool.map(|tool| (tool, 1)).into_iter().chain(self.uses.iter().copied())
    }
}

impl Catalog {
    /// The definition of `deed`.
    pub fn deed(&self, deed: DeedId) -> Option<&DeedDef> {
        self.deeds.get(deed.index())
    }

    /// Whom `action` follows, if it is a deed that follows someone.
    pub fn leader_in(&self, action: Action) -> Option<NpcId> {
        let (deed, args) = action.deed()?;
        args.person().filter(|_| self.deed(deed).is_some_and(|deed| deed.follows))
    }

    /// The definition of `var`.
    pub fn var(&self, var: VarId) -> Option<&VarDef> {
        self.vars.get(usize::from(var.0))
    }

    /// The variable that content calls `key`.
    pub fn find_var(&self, key: &str) -> Option<(VarId, &VarDef)> {
        let all = (0..=u16::MAX).map(VarId).zip(&self.vars).filter(|(_, def)| !is_vacant(&def.key));
        crate::spelling::find(key, all.map(|found| (found, found.1.key.as_str())))
    }
}

impl Default for Presence {
    fn default() -> Self {
        Self {
            salience: 1.0,
            indoors: false,
            striking: 0.3,
            opinion: 0.0,
            reach: GameTime::ZERO,
            felt: false,
            noticed: 1.0,
            recognised: 1.0,
        }
    }
}

impl Default for Goods {
    fn default() -> Self {
        Self { price: 1, lot: 1, stock: 10, bulk: false, lasts: None, least_favour: None }
    }
}
