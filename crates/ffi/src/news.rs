//! What has happened, as one flat struct.

use townsfolk::{ClosedBy, Commitment, News, NewsKind, Quest, Source};

use crate::pointers::list;
use crate::session::on;
use crate::{TfEntity, TfIntent, TfOutcome, TfRisk, TfStatus, TfTime, TfVerb, TfWorld};

/// What some news is. Each says which fields it uses. The last ten are only for players, and those watched.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfNewsKind {
    /// Something that this interface does not tell.
    Other = 0,
    /// They posted the quest `id`, for a thing of the kind `concept`, and a reward of `amount`.
    QuestPosted = 1,
    /// That quest is closed. `detail` is 1 if it was by `tf_fulfil_quest`.
    QuestClosed = 2,
    /// They brought about the event `subject`, of the kind `concept`.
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
    /// The game never answered their intent, of this `verb`, `deed`, target `subject` and kind `concept`.
    TimedOut = 9,
    /// They began such an action.
    Began = 10,
    /// It ended. `detail` is a `TfOutcome`.
    Ended = 11,
    /// A player is asked by `other` about the kind `concept`. `detail` is 1 if they need one. See `tf_tell`.
    Asked = 12,
    /// They heard from `other` about the kind `concept`, and perhaps where the thing `subject` is.
    Heard = 13,
    /// They learnt something of the event `subject`, perhaps from `other`.
    Learnt = 14,
    /// They heard, perhaps from `other`, about a tie that `subject` has.
    Told = 15,
    /// They paid `other` an `amount`.
    Paid = 16,
    /// `other` would not talk to them.
    Snubbed = 17,
    /// They were handed the thing `subject`, of the kind `concept`, perhaps by `other`.
    Received = 18,
    /// Their tool `subject`, of the kind `concept`, wore out.
    WoreOut = 19,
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
    pub concept: TfEntity,
    /// The quest or the commitment.
    pub id: u64,
    /// Coins.
    pub amount: u64,
    /// The action.
    pub verb: TfVerb,
    /// Its deed.
    pub deed: u32,
}

impl From<&News> for TfNews {
    fn from(news: &News) -> Self {
        use TfNewsKind as Kind;
        let (time, npc, place, none) =
            (news.time.as_millis(), news.npc.into(), news.place.into(), TfEntity(0));
        let new = |kind, other, subject, concept| Self {
            kind,
            detail: 0,
            time,
            npc,
            place,
            other,
            subject,
            concept,
            id: 0,
            amount: 0,
            verb: TfVerb::None,
            deed: 0,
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
            _ => new(Kind::Other, none, none, none),
        }
    }
}

pub(crate) fn teller(source: Source) -> TfEntity {
    if let Source::Told(teller) = source { teller.into() } else { TfEntity(0) }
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
    on(world, |world| list(items, size, capacity, count)?.fill(world.news()))
}

/// Has the news tell all that a character does, or stop. It is not saved.
#[unsafe(no_mangle)]
pub extern "C" fn tf_watch(world: TfWorld, npc: TfEntity, watched: bool) -> TfStatus {
    on(world, |world| Ok(world.watch(npc.npc()?, watched)?))
}
