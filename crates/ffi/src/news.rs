//! What has happened, as one flat struct.

use std::ffi::c_char;

use townsfolk::{
    Action, ClosedBy, Commitment, News, NewsKind, OrderEnd, Outcome, Quest, Source, VarHolder,
    VarValue, World, WorldChange,
};

use crate::entity::not_found;
use crate::error::Result;
use crate::pointers::{list, text_out};
use crate::session::on;
use crate::values::arguments;
use crate::variables::as_numbers;
use crate::{
    TfEntity, TfIntent, TfObstacle, TfOrderEnd, TfOutcome, TfRisk, TfStatus, TfTime, TfValue,
    TfVerb, TfWorld,
};

/// What some news is. Each says which fields it uses. Those from 10 to 19, and from 27 to 29, are only for
/// players and those watched.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfNewsKind {
    /// Something that this interface does not tell.
    Other = 0,
    /// They posted the quest `id`, for a thing of the kind `subject_kind`, and a reward of `amount`.
    QuestPosted = 1,
    /// That quest is closed. `detail` is 1 if it was by `tf_fulfil_quest`.
    QuestClosed = 2,
    /// They brought about the event `subject`, of the kind `subject_kind`.
    Caused = 3,
    /// They were killed by `other`.
    Slain = 4,
    /// They found out that `other` lied: of the event `subject`, or with none, of a tie.
    FoundOut = 5,
    /// The commitment `id`, at the place `subject`, will not be kept. `detail` is a `TfRisk`.
    AtRisk = 6,
    /// Its time has come, and they are there.
    Kept = 7,
    /// It has come and they are not, or it can never be kept.
    Missed = 8,
    /// The game never answered their intent, of this `verb`, `deed`, target `subject` and kind `subject_kind`.
    TimedOut = 9,
    /// They began such an action.
    Began = 10,
    /// It ended. `detail` is a `TfOutcome`.
    Ended = 11,
    /// A player is asked by `other` about the kind `subject_kind`. `detail` is 1 if they need one. See `tf_tell`.
    Asked = 12,
    /// They heard from `other` about the kind `subject_kind`, and perhaps where the thing `subject` is.
    Heard = 13,
    /// They learnt something of the event `subject`, perhaps from `other`.
    Learnt = 14,
    /// They heard, perhaps from `other`, about a tie that `subject` has.
    Told = 15,
    /// They paid `other` an `amount`.
    Paid = 16,
    /// `other` would not talk to them.
    Snubbed = 17,
    /// They were handed the thing `subject`, of the kind `subject_kind`, perhaps by `other`.
    Received = 18,
    /// Their tool `subject`, of the kind `subject_kind`, wore out.
    WoreOut = 19,
    /// Their order `id` ended. `detail` is a `TfOrderEnd`.
    OrderEnded = 20,
    /// A deed of theirs gave the `variable` of `subject` a new `value`. For the world, `subject` is 0, and for a
    /// settlement it is its first place.
    VarChanged = 21,
    /// A deed of theirs put an obstacle at the place `subject`, or between it and `beyond`. `detail` is a `TfObstacleKind`.
    Obstructed = 22,
    /// A deed of theirs took such an obstacle away.
    Cleared = 23,
    /// A deed of theirs built the place `subject`.
    Built = 24,
    /// A deed of theirs gave the place `subject` a new name.
    Renamed = 25,
    /// A deed of theirs gave the character `subject` another home, workplace or archetype.
    LifeChanged = 26,
    /// They came to believe, perhaps from `other`, that the `variable` of `subject` has a `value`.
    Noticed = 27,
    /// They came to believe, perhaps from `other`, that there is an obstacle. It is given as for `TF_NEWS_KIND_OBSTRUCTED`.
    FoundObstructed = 28,
    /// They came to believe that such an obstacle has gone. A restored place is given as one that is no longer closed.
    FoundClear = 29,
}

/// Something that happened to a character. What its kind does not use is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfNews {
    /// What.
    pub kind: TfNewsKind,
    /// See its kind.
    pub detail: u32,
    /// When.
    pub time: TfTime,
    /// To whom.
    pub npc: TfEntity,
    /// Where they were.
    pub place: TfEntity,
    /// The other character.
    pub other: TfEntity,
    /// What it is about.
    pub subject: TfEntity,
    /// The kind of thing or of event.
    pub subject_kind: TfEntity,
    /// The quest, the commitment or the order.
    pub id: u64,
    /// Coins.
    pub amount: u64,
    /// The action.
    pub verb: TfVerb,
    /// Its deed: see also `tf_news_args`.
    pub deed: u32,
    /// The variable: see `tf_var_key`.
    pub variable: u32,
    /// Its value: 0 or 1 for a bool, a number, or the position of a word for `tf_var_choice`.
    pub value: f32,
    /// The other end of a route.
    pub beyond: TfEntity,
    /// For an order that failed, the `TfOutcome` of its last action.
    pub failure: u64,
}

impl TfNews {
    fn of(world: &World, news: &News) -> Self {
        use TfNewsKind as Kind;
        let (time, npc, place, none) =
            (news.time.as_millis(), news.npc.into(), news.place.into(), TfEntity(0));
        let new = |kind, other, subject, subject_kind| Self {
            kind,
            detail: 0,
            time,
            npc,
            place,
            other,
            subject,
            subject_kind,
            id: 0,
            amount: 0,
            verb: TfVerb::None,
            deed: 0,
            variable: 0,
            value: 0.0,
            beyond: none,
            failure: 0,
        };
        let of_quest = |kind, quest: Quest| Self {
            id: quest.id.number(),
            amount: quest.reward.into(),
            ..new(kind, none, none, quest.wants.into())
        };
        let of_commitment = |kind, it: Commitment| Self {
            id: it.id.to_bits(),
            detail: TfRisk::from(it.risk) as u32,
            ..new(kind, none, it.place.into(), none)
        };
        let of_action = |kind, action| {
            let it = TfIntent::of_action(action);
            Self {
                verb: it.verb,
                deed: it.deed,
                ..new(kind, none, it.target, if it.kind == none { it.event } else { it.kind })
            }
        };
        let of_var = |kind, other, holder: VarHolder, key: &str, value: &VarValue| {
            let (variable, value) = as_numbers(world, key, value);
            Self { variable, value, ..new(kind, other, holder.subject().into(), none) }
        };
        let of_obstacle = |kind, other, it: TfObstacle| Self {
            detail: it.kind as u32,
            beyond: it.beyond,
            ..new(kind, other, it.place, none)
        };
        match news.kind {
            NewsKind::QuestPosted(quest) => of_quest(Kind::QuestPosted, quest),
            NewsKind::QuestClosed { quest, by, .. } => Self {
                detail: (by == ClosedBy::Player).into(),
                ..of_quest(Kind::QuestClosed, quest)
            },
            NewsKind::Caused { event, kind, .. } => {
                new(Kind::Caused, none, event.into(), kind.into())
            }
            NewsKind::Slain { by, .. } => new(Kind::Slain, by.into(), none, none),
            NewsKind::FoundOut { liar, event, .. } => {
                new(Kind::FoundOut, liar.into(), event.into(), none)
            }
            NewsKind::CaughtOut { liar, .. } => new(Kind::FoundOut, liar.into(), none, none),
            NewsKind::AtRisk(it) => of_commitment(Kind::AtRisk, it),
            NewsKind::Kept(it) => of_commitment(Kind::Kept, it),
            NewsKind::Missed(it) => of_commitment(Kind::Missed, it),
            NewsKind::TimedOut { action, .. } => of_action(Kind::TimedOut, action),
            NewsKind::Began { action, .. } => of_action(Kind::Began, action),
            NewsKind::Ended { action, outcome, .. } => {
                Self { detail: TfOutcome::from(outcome) as u32, ..of_action(Kind::Ended, action) }
            }
            NewsKind::Asked { from, topic, need, .. } => {
                Self { detail: need.into(), ..new(Kind::Asked, from.into(), none, topic.into()) }
            }
            NewsKind::Heard { from, topic, lead, .. } => {
                new(Kind::Heard, from.into(), lead.map(|lead| lead.thing).into(), topic.into())
            }
            NewsKind::Learnt { event, source, .. } => {
                new(Kind::Learnt, teller(source), event.into(), none)
            }
            NewsKind::Told { claim, .. } => {
                new(Kind::Told, claim.teller.into(), claim.tie.from.into(), none)
            }
            NewsKind::Paid(paid) => Self {
                amount: u64::from(paid.price) * u64::from(paid.count),
                ..new(Kind::Paid, paid.seller.into(), none, none)
            },
            NewsKind::Snubbed { by, .. } => new(Kind::Snubbed, by.into(), none, none),
            NewsKind::Received { from, thing, kind, .. } => {
                new(Kind::Received, from.into(), thing.into(), kind.into())
            }
            NewsKind::WoreOut { thing, kind, .. } => {
                new(Kind::WoreOut, none, thing.into(), kind.into())
            }
            NewsKind::OrderEnded { ref order, end, .. } => {
                let rest = match end {
                    OrderEnd::Failed(action, failure) => Self {
                        failure: TfOutcome::from(Outcome::Failed(failure)) as u64,
                        ..of_action(Kind::OrderEnded, action)
                    },
                    OrderEnd::TargetDead(dead) => new(Kind::OrderEnded, dead.into(), none, none),
                    _ => new(Kind::OrderEnded, none, none, none),
                };
                Self { id: order.id.to_bits().into(), detail: TfOrderEnd::from(end) as u32, ..rest }
            }
            NewsKind::Changed(WorldChange::Var { holder, ref var, ref value, .. }) => {
                of_var(Kind::VarChanged, none, holder, var, value)
            }
            NewsKind::Changed(WorldChange::Obstacle { obstacle, is_there, .. }) => of_obstacle(
                if is_there { Kind::Obstructed } else { Kind::Cleared },
                none,
                obstacle.into(),
            ),
            NewsKind::Changed(WorldChange::Built(place)) => {
                new(Kind::Built, none, place.into(), none)
            }
            NewsKind::Changed(WorldChange::Renamed(place)) => {
                new(Kind::Renamed, none, place.into(), none)
            }
            NewsKind::Changed(WorldChange::Life(npc)) => {
                new(Kind::LifeChanged, none, npc.into(), none)
            }
            NewsKind::Noticed { holder, ref var, ref value, source, .. } => {
                of_var(Kind::Noticed, teller(source), holder, var, value)
            }
            NewsKind::FoundWay { obstacle, is_there, source, .. } => {
                let kind = if is_there { Kind::FoundObstructed } else { Kind::FoundClear };
                of_obstacle(kind, teller(source), obstacle.into())
            }
            _ => new(Kind::Other, none, none, none),
        }
    }
}

pub(crate) fn teller(source: Source) -> TfEntity {
    if let Source::Told(teller) = source { teller.into() } else { TfEntity(0) }
}

/// The action that the news at `position` tells of, if it tells of one.
fn action_at(world: &World, position: u32) -> Result<Option<Action>> {
    let news = world
        .news()
        .get(position as usize)
        .ok_or_else(|| not_found(format!("there is no news at position {position}")))?;
    Ok(match news.kind {
        NewsKind::TimedOut { action, .. }
        | NewsKind::Began { action, .. }
        | NewsKind::Ended { action, .. }
        | NewsKind::OrderEnded { end: OrderEnd::Failed(action, _), .. } => Some(action),
        _ => None,
    })
}

/// What happened in the last step, and since the one before, in order of time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_news(
    world: TfWorld,
    items: *mut TfNews,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        list(items, size, capacity, count)?
            .fill(world.news().iter().map(|news| TfNews::of(world, news)))
    })
}

/// The arguments of the deed in the news at a `position` of `tf_news`, counted from 0. There are none if it has no deed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_news_args(
    world: TfWorld,
    position: u32,
    items: *mut TfValue,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        list(items, size, capacity, count)?.fill(arguments(action_at(world, position)?))
    })
}

/// That deed in words, as `tf_describe_deed` gives it. It is empty if that news has no deed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_describe_news_deed(
    world: TfWorld,
    position: u32,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let words = action_at(world, position)?.and_then(|action| world.describe_deed(action));
        text_out(buffer, capacity, length)?.write(&words.unwrap_or_default())
    })
}

/// Has the news tell all that a character does, or stop. It is not saved.
#[unsafe(no_mangle)]
pub extern "C" fn tf_watch(world: TfWorld, npc: TfEntity, watched: bool) -> TfStatus {
    on(world, |world| Ok(world.watch(npc.npc()?, watched)?))
}
