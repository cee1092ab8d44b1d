//! What the game is told has happened.

mod feed;

use townsfolk_core::{
    Action, Catalog, Concept, EventId, Failure, GameTime, NpcId, Obstacle, Outcome, Payment,
    PlaceId, Property, Report, Subject, ThingId, VarHolder, VarValue,
};
use townsfolk_memory::Source;
use townsfolk_mind::{Lead, Mind, MindRules, OrderEnd, ThoughtNote, Utterance};
use townsfolk_social::{Claim, Reception, Tie};

pub(crate) use self::feed::NewsFeed;
use crate::{
    ClosedBy, Commitment, Exchange, ExchangeEnd, Order, Promise, PromiseEnd, Quest, Story,
};

/// Something that happened to a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct News {
    /// When.
    pub time: GameTime,
    /// To whom.
    pub npc: NpcId,
    /// Where they were, or were setting out from.
    pub place: PlaceId,
    /// What.
    pub kind: NewsKind,
}

/// What some [`News`] was. Quests, events caused, traces found, births, deaths, stories, lies found out, messages, commitments, exchanges, promises, the ends
/// of orders, changes that deeds make to the world and time-outs are reported for everyone, and the rest for players and those [watched](crate::World::watch).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum NewsKind {
    /// They posted a quest.
    QuestPosted(Quest),
    /// Their `quest` was closed `by` someone.
    #[non_exhaustive]
    QuestClosed { quest: Quest, by: ClosedBy },
    /// They began an `action` for the task `goal`. The `reasons` name the methods that led to it,
    /// outermost first.
    #[non_exhaustive]
    Began { action: Action, goal: String, reasons: Vec<String> },
    /// Their `action` ended with an `outcome`.
    #[non_exhaustive]
    Ended { action: Action, outcome: Outcome },
    /// They heard `from` someone on a `topic`, and perhaps gained a `lead`.
    #[non_exhaustive]
    Heard { from: NpcId, topic: Concept, lead: Option<Lead> },
    /// They brought about an `event`, such as a theft.
    #[non_exhaustive]
    Caused { event: EventId, kind: Concept },
    /// They learnt something of an `event` from a `source`, and if asked would now have `said` this.
    #[non_exhaustive]
    Learnt { event: EventId, source: Source, said: Vec<Utterance> },
    /// They found out that a `liar` had blamed another for an `event` of the liar's own doing.
    #[non_exhaustive]
    FoundOut { liar: NpcId, event: EventId },
    /// They heard a `claim` about a tie, and gave it this `reception`.
    #[non_exhaustive]
    Told { claim: Claim, reception: Reception },
    /// They came to believe that a `liar` had made up a tie, by hearing of this `tie`.
    #[non_exhaustive]
    CaughtOut { liar: NpcId, tie: Tie },
    /// They were [sent](crate::World::send) the game's own `payload`, `from` a character or else by the game.
    #[non_exhaustive]
    Message { from: Option<NpcId>, payload: u64 },
    /// They were killed `by` another's deed of a `fatal` kind.
    #[non_exhaustive]
    Slain { by: NpcId },
    /// This commitment of theirs will not be kept if things stay as they are. It says why.
    AtRisk(Commitment),
    /// The time of this commitment has come, and they are there.
    Kept(Commitment),
    /// It has come and they are not, or it can never be kept.
    Missed(Commitment),
    /// The game never answered their intent to do this `action`, so it has failed.
    #[non_exhaustive]
    TimedOut { action: Action },
    /// They are a player, and have a question `from` someone on a `topic`, who may `need` one.
    /// The asker waits ten minutes to be [told](crate::World::tell) something.
    #[non_exhaustive]
    Asked { from: NpcId, topic: Concept, need: bool },
    /// They paid a seller.
    Paid(Payment),
    /// They were snubbed `by` an enemy whom they spoke to.
    #[non_exhaustive]
    Snubbed { by: NpcId },
    /// They were handed a `thing` of a `kind`, `from` a character or else by the game.
    #[non_exhaustive]
    Received { from: Option<NpcId>, thing: ThingId, kind: Concept },
    /// Their tool, a `thing` of a `kind`, wore out.
    #[non_exhaustive]
    WoreOut { thing: ThingId, kind: Concept },
    /// Their `order` came to an `end`.
    #[non_exhaustive]
    OrderEnded { order: Order, end: OrderEnd },
    /// A deed of theirs changed the world.
    Changed(WorldChange),
    /// They came to believe, from a `source`, that the variable `var` of a `holder` has a `value`.
    #[non_exhaustive]
    Noticed { holder: VarHolder, var: String, value: VarValue, source: Source },
    /// They came to believe, from a `source`, that an `obstacle` `is_there` or has gone. A place that has been
    /// restored is given as one that is no longer closed.
    #[non_exhaustive]
    FoundWay { obstacle: Obstacle, is_there: bool, source: Source },
    /// This exchange has been put to them. If they are a player, the game must [answer](crate::World::answer) it.
    Proposed(Exchange),
    /// An `exchange` that they proposed came to an `end`. If they have died, this is news of one who was asked.
    #[non_exhaustive]
    Exchanged { exchange: Exchange, end: ExchangeEnd },
    /// They made this promise.
    Promised(Promise),
    /// Their `promise` came to an `end`. If they have died, this is news of whom it was made to.
    #[non_exhaustive]
    PromiseEnded { promise: Promise, end: PromiseEnd },
    /// They came upon a `thing` that an `event` had left, such as a body, and so learnt of the event.
    #[non_exhaustive]
    Found { event: EventId, thing: ThingId },
    /// They have been born, or have come from beyond the map. The [census](crate::World::life) says which.
    Arrived,
    /// They have died of age or illness, or have left for good. The [census](crate::World::life) says which.
    Gone,
    /// The game drives them, and it is time for them to die of age or illness. Whether they do is for the game to say.
    TimeToDie,
    /// A story that they are the first person in has reached its hook, or its end.
    Story(Story),
}

/// What a deed's effect did to the world, for a game to mirror in its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum WorldChange {
    /// The variable `var` of a `holder` got a new `value`.
    #[non_exhaustive]
    Var { holder: VarHolder, var: String, value: VarValue },
    /// An `obstacle` now `is_there`, or has gone.
    #[non_exhaustive]
    Obstacle { obstacle: Obstacle, is_there: bool },
    /// This place was built.
    Built(PlaceId),
    /// This place got a new name.
    Renamed(PlaceId),
    /// This character got another home, workplace or archetype.
    Life(NpcId),
}

impl NewsKind {
    /// Whether this is reported only for players and for those who are watched.
    fn is_for_watchers(&self) -> bool {
        use NewsKind::*;
        matches!(
            self,
            Began { .. }
                | Ended { .. }
                | Heard { .. }
                | Learnt { .. }
                | Told { .. }
                | Asked { .. }
                | Paid(_)
                | Snubbed { .. }
                | Received { .. }
                | WoreOut { .. }
                | Noticed { .. }
                | FoundWay { .. }
        )
    }

    /// That the owner of `mind` has begun `action`.
    pub(crate) fn began(action: Action, mind: &Mind, rules: &MindRules) -> Self {
        let goal = mind.goal(rules).unwrap_or_default().to_owned();
        Self::Began { action, goal, reasons: mind.reasons(rules).map(str::to_owned).collect() }
    }

    /// That someone has come to believe that `holder` has `property`.
    pub(crate) fn noticed(
        holder: Subject,
        property: Property,
        source: Source,
        catalog: &Catalog,
    ) -> Option<Self> {
        if let Some((var, level)) = property.level() {
            let def = catalog.var(var)?;
            return Some(Self::Noticed {
                holder: VarHolder::under(holder, def.of)?,
                var: def.key.clone(),
                value: def.value(level)?,
                source,
            });
        }
        let found = property.obstacle(holder.place()?);
        let obstacle = found.or(property.former_obstacle(holder.place()?))?;
        Some(Self::FoundWay { obstacle, is_there: found.is_some(), source })
    }

    /// The news of an action that has ended. Most of it is only for a character who is `watched`.
    pub(crate) fn of_report(report: Report, watched: bool) -> impl Iterator<Item = Self> {
        let Report { action, outcome, paid, broke, .. } = report;
        let timed_out =
            (outcome == Outcome::Failed(Failure::TimedOut)).then_some(Self::TimedOut { action });
        let details = watched.then(|| {
            let wore_out =
                broke.map(|tool| Self::WoreOut { thing: tool.id, kind: tool.looks.kind });
            [Some(Self::Ended { action, outcome }), paid.map(Self::Paid), wore_out]
        });
        timed_out.into_iter().chain(details.into_iter().flatten().flatten())
    }

    /// The news of something that has happened in a mind, if it is news. `said` gives what they would say of an event.
    pub(crate) fn of_note(
        note: ThoughtNote,
        watched: bool,
        said: impl FnOnce(EventId) -> Vec<Utterance>,
    ) -> Option<Self> {
        Some(match note {
            ThoughtNote::Posted(_)
            | ThoughtNote::Solved(_)
            | ThoughtNote::Holds { .. }
            | ThoughtNote::Noticed { .. }
            | ThoughtNote::Answered { .. }
            | ThoughtNote::OrderEnded { .. } => {
                return None;
            }
            ThoughtNote::Exposed { liar, event } => Self::FoundOut { liar, event },
            ThoughtNote::CaughtOut { liar, by } => Self::CaughtOut { liar, tie: by },
            _ if !watched => return None,
            ThoughtNote::Told { claim, reception } => Self::Told { claim, reception },
            ThoughtNote::Learnt { event, source } => {
                Self::Learnt { event, source, said: said(event) }
            }
            ThoughtNote::Heard { from, topic, lead } => Self::Heard { from, topic, lead },
            ThoughtNote::Asked { from, topic, need } => Self::Asked { from, topic, need },
            ThoughtNote::Snubbed(by) => Self::Snubbed { by },
            ThoughtNote::Received { from, thing } => {
                Self::Received { from, thing: thing.id, kind: thing.looks.kind }
            }
        })
    }
}
