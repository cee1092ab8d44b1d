use townsfolk_core::{Action, Concept, GameTime, NpcId, Outcome, PlaceId, ThingId};
use townsfolk_mind::{Lead, Note};

use crate::shift::Turn;
use crate::{ClosedBy, Intent, Quest, Stale, World};

/// Something that happened to a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub time: GameTime,
    /// To whom.
    pub npc: NpcId,
    /// Where they were, or were setting out from.
    pub place: PlaceId,
    /// What.
    pub kind: EventKind,
}

/// What an [`Event`] was. Quests are reported for everyone, and the rest for those
/// [watched](World::watch).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum EventKind {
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
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub(crate) intents: Vec<Intent>,
    events: Vec<Event>,
    /// Driven characters whose current action the game has yet to be told.
    pub(crate) unannounced: Vec<NpcId>,
    coming: Vec<Event>,
}

impl World {
    /// What happened in the last step, and since the one before, in order of time.
    pub fn events(&self) -> &[Event] {
        &self.outbox.events
    }

    /// Has [`events`](Self::events) report all that `npc` does, or stop. Watching changes nothing
    /// in the world, and is not saved.
    pub fn watch(&mut self, npc: NpcId, watched: bool) -> Result<(), Stale> {
        self.character_mut(npc)?.watched = watched;
        Ok(())
    }

    /// Hands the game all that has gathered for it.
    pub(crate) fn publish(&mut self) {
        let mut outbox = std::mem::take(&mut self.outbox);
        outbox.events.clear();
        outbox.events.append(&mut outbox.coming);
        outbox.unannounced.sort_unstable();
        outbox.unannounced.dedup();
        outbox.intents.clear();
        outbox.intents.extend(outbox.unannounced.drain(..).filter_map(|npc| self.open_intent(npc)));
        self.outbox = outbox;
    }

    pub(crate) fn emit(&mut self, npc: NpcId, kind: EventKind) {
        if let Ok(body) = self.body(npc) {
            let event = Event { time: self.now(), npc, place: body.place(), kind };
            self.outbox.coming.push(event);
        }
    }

    /// Makes known what came of a turn, and leaves it clear of that.
    pub(crate) fn record_turn(&mut self, npc: NpcId, turn: &mut Turn) {
        if let Some(report) = turn.report.take().filter(|_| turn.watched) {
            self.emit(npc, EventKind::Ended { action: report.action, outcome: report.outcome });
            if let Some(tool) = report.broke {
                self.emit(npc, EventKind::WoreOut { thing: tool.id, kind: tool.looks.kind });
            }
        }
        for note in turn.thought.notes.drain(..) {
            match note {
                Note::Posted(kind) => self.post_quest(npc, kind),
                Note::Solved(kind) => self.close_quest(npc, kind, ClosedBy::Giver),
                _ if !turn.watched => {}
                Note::Heard { from, topic, lead } => {
                    self.emit(npc, EventKind::Heard { from, topic, lead })
                }
                Note::Snubbed(by) => self.emit(npc, EventKind::Snubbed { by }),
                Note::Received { from, thing } => self.emit(
                    npc,
                    EventKind::Received { from, thing: thing.id, kind: thing.looks.kind },
                ),
            }
        }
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
            self.emit(npc, EventKind::Began { action: doing.action, goal, reasons });
        }
    }
}
