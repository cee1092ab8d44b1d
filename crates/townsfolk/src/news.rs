use std::sync::Arc;

use townsfolk_core::{
    Action, Concept, EventId, Failure, GameTime, NpcId, Outcome, Payment, PlaceId, ThingId,
};
use townsfolk_memory::Source;
use townsfolk_mind::{Lead, Note, Thought, Utterance};

use townsfolk_social::{Claim, Reception, Tie};

use crate::character::Tenant;
use crate::chronicle::Delivery;
use crate::shift::Turn;
use crate::step::TICK;
use crate::{ClosedBy, Commitment, Intent, NpcInfo, Quest, Stale, World};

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

/// What some [`News`] was. Quests, events caused, deaths, lies found out, messages, commitments and
/// time-outs are reported for everyone, and the rest for players and those [watched](World::watch).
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
    /// They were [sent](World::send) the game's own `payload`, `from` a character or else by the game.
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
    /// The asker waits ten minutes to be [told](World::tell) something.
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
}

/// What the last step gave the game, and what the next will.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outbox {
    pub(crate) intents: Vec<Intent>,
    news: Vec<News>,
    /// Driven characters whose current action the game has yet to be told.
    pub(crate) unannounced: Vec<NpcId>,
    coming: Vec<News>,
}

impl World {
    /// What happened in the last step, and since the one before, in order of time.
    pub fn news(&self) -> &[News] {
        &self.outbox.news
    }

    /// Has [`news`](Self::news) report all that `npc` does, or stop. Watching changes nothing
    /// in the world, and is not saved.
    pub fn watch(&mut self, npc: NpcId, watched: bool) -> Result<(), Stale> {
        // Not recorded: it changes nothing in the world.
        self.tenant(npc)?;
        let resident = self.residents.slot(npc.slot());
        match &mut resident.tenant {
            Some(Tenant::Awake(character)) if character.watched != watched => {
                let character = Arc::make_mut(character);
                character.watched = watched;
                character.mind.keep_notes(watched);
            }
            Some(Tenant::Dormant(dormant)) => {
                Arc::make_mut(dormant).absence.watched = watched;
                resident.copy.take();
            }
            _ => {}
        }
        Ok(())
    }

    /// Hands the game all that has gathered for it.
    pub(crate) fn publish(&mut self) {
        let mut outbox = std::mem::take(&mut self.outbox);
        outbox.news.clear();
        outbox.news.append(&mut outbox.coming);
        outbox.unannounced.sort_unstable();
        outbox.unannounced.dedup();
        outbox.intents.clear();
        outbox.intents.extend(outbox.unannounced.drain(..).filter_map(|npc| self.open_intent(npc)));
        self.outbox = outbox;
    }

    pub(crate) fn emit(&mut self, npc: NpcId, kind: NewsKind) {
        if let Ok(NpcInfo { place, .. }) = self.npc(npc) {
            let item = News { time: self.now(), npc, place, kind };
            self.outbox.coming.push(item);
        }
    }

    /// Acts on `thought`'s notes and stores its accounts, and leaves it clear of both.
    pub(crate) fn commit_thought(
        &mut self,
        npc: NpcId,
        thought: &mut Thought,
        watched: bool,
        delivery: Delivery,
    ) {
        for note in thought.notes.drain(..) {
            match note {
                Note::Posted(kind) => self.post_quest(npc, kind),
                Note::Solved(kind) => self.close_quest(npc, kind, ClosedBy::Giver),
                Note::Holds { account, until, read } => self.note_hold(npc, account, until, read),
                Note::Exposed { liar, event } => self.emit(npc, NewsKind::FoundOut { liar, event }),
                Note::CaughtOut { liar, by } => {
                    self.emit(npc, NewsKind::CaughtOut { liar, tie: by })
                }
                _ if !watched => {}
                Note::Told { claim, reception } => {
                    self.emit(npc, NewsKind::Told { claim, reception })
                }
                Note::Learnt { event, source } => self.emit(
                    npc,
                    NewsKind::Learnt {
                        event,
                        source,
                        said: self.ask(npc, event).unwrap_or_default(),
                    },
                ),
                Note::Heard { from, topic, lead } => {
                    self.emit(npc, NewsKind::Heard { from, topic, lead })
                }
                Note::Asked { from, topic, need } => {
                    self.emit(npc, NewsKind::Asked { from, topic, need })
                }
                Note::Snubbed(by) => self.emit(npc, NewsKind::Snubbed { by }),
                Note::Received { from, thing } => self.emit(
                    npc,
                    NewsKind::Received { from, thing: thing.id, kind: thing.looks.kind },
                ),
            }
        }
        for (holder, account, source) in thought.accounts.drain(..) {
            self.give_account(holder, account, source, delivery);
        }
    }

    /// Makes known what came of a turn, and leaves it clear of that.
    pub(crate) fn record_turn(&mut self, npc: NpcId, turn: &mut Turn) {
        if let Some(report) =
            turn.report.filter(|report| report.outcome == Outcome::Failed(Failure::TimedOut))
        {
            self.emit(npc, NewsKind::TimedOut { action: report.action });
        }
        if let Some(report) = turn.report.take().filter(|_| turn.watched) {
            self.emit(npc, NewsKind::Ended { action: report.action, outcome: report.outcome });
            if let Some(payment) = report.paid {
                self.emit(npc, NewsKind::Paid(payment));
            }
            if let Some(tool) = report.broke {
                self.emit(npc, NewsKind::WoreOut { thing: tool.id, kind: tool.looks.kind });
            }
        }
        self.commit_thought(
            npc,
            &mut turn.thought,
            turn.watched,
            Delivery::Posted(self.now() + TICK),
        );
        let Some(doing) = turn.began.take() else { return };
        if turn.driven {
            self.outbox.unannounced.push(npc);
        }
        if turn.watched
            && let Ok(character) = self.character(npc)
        {
            let (mind, rules) = (&character.mind, &self.frozen.rules);
            let goal = mind.goal(rules).unwrap_or_default().to_owned();
            let reasons = mind.reasons(rules).map(str::to_owned).collect();
            self.emit(npc, NewsKind::Began { action: doing.action, goal, reasons });
        }
    }
}
