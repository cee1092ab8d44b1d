use townsfolk_affect::{EmotionId, NeedId};
use townsfolk_core::{Action, Catalog, Concept, EventId, GameTime, NpcId, PlaceId, RosterView};
use townsfolk_planner::Ending;

use crate::choose::Motive;
use crate::mind::MindState;
use crate::rules::{MindRules, TaskValue, Test};
use crate::{Mind, Utterance};

/// What is uppermost in a character's mind. Its `key` says which of the other fields it uses.
///
/// | key | they are thinking | `topic` |
/// |---|---|---|
/// | `asleep` | nothing, since they sleep | the deed |
/// | `fright` | of getting away, from `who` or `place` if they know the cause | |
/// | `feeling` | of an emotion at some `level`, perhaps over an `event` of the kind `what`, by `who` to `whom` | the emotion |
/// | `need` | of a need at some `level` | the need |
/// | `wants` | of getting a `what` | |
/// | `seeks` | of finding `who` | |
/// | `going` | of getting to `place` | `home` or `work`, if it is either |
/// | `talking` | of a word with `who` | |
/// | `doing` | of the deed in hand | the deed |
/// | `routine` | of their routine, since they are dormant | the routine's goal |
/// | `idle` | of nothing much | |
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the table covers them")]
pub struct ThoughtBubble<'a> {
    pub key: &'static str,
    /// Who thinks it.
    pub thinker: NpcId,
    /// What content calls the emotion, the need, the deed or the goal.
    pub topic: Option<&'a str>,
    /// How strong the emotion, the need or the fright is, from 0 to 1.
    pub level: f32,
    pub who: Option<NpcId>,
    pub whom: Option<NpcId>,
    pub what: Option<Concept>,
    pub place: Option<PlaceId>,
    pub event: Option<EventId>,
}

/// The parts of a mind that a [`ThoughtBubble`] is worked out from. Memory is not among them, so no page is read.
#[derive(Clone, Copy)]
struct Muser<'m, 'a> {
    state: &'m MindState,
    rules: &'a MindRules,
    catalog: &'a Catalog,
    now: GameTime,
    action: Option<Action>,
}

/// A feeling this strong comes before what they are doing.
const STRONG: f32 = 0.3;
/// A feeling this strong comes to mind if they are acting on it, or have nothing better to think of.
const NOTICEABLE: f32 = 0.1;
/// A need this pressing comes to mind although they are not seeing to it.
const PRESSING: f32 = 0.9;

impl<'a> ThoughtBubble<'a> {
    /// A thought with only its `key` and its `topic`.
    #[doc(hidden)]
    pub fn bare(thinker: NpcId, key: &'static str, topic: Option<&'a str>) -> Self {
        Self {
            key,
            thinker,
            topic,
            level: 0.0,
            who: None,
            whom: None,
            what: None,
            place: None,
            event: None,
        }
    }

    /// A statement that names the same people, kind and place, for putting this into words.
    #[doc(hidden)]
    pub fn as_utterance(&self) -> Utterance {
        let Self { key, thinker, who, whom, what, place, event, .. } = *self;
        Utterance { who, whom, what, place, event, ..Utterance::bare(thinker, key) }
    }
}

impl Mind {
    /// What is uppermost in their mind while their body does `action`. It reads no page of memory.
    pub fn thought_bubble<'a>(
        &self,
        rules: &'a MindRules,
        catalog: &'a Catalog,
        roster: RosterView<'_>,
        now: GameTime,
        action: Option<Action>,
    ) -> ThoughtBubble<'a> {
        let muser = Muser { state: &self.state, rules, catalog, now, action };
        let mut thought = muser.uppermost().unwrap_or_else(|| muser.bare("idle", None));
        [thought.who, thought.whom] =
            [thought.who, thought.whom].map(|who| who.filter(|who| roster.contains(*who)));
        thought
    }
}

impl<'a> Muser<'_, 'a> {
    fn uppermost(self) -> Option<ThoughtBubble<'a>> {
        let deed = self.deed();
        if deed.is_some_and(|deed| deed.key == "asleep") {
            return deed;
        } else if self.rules.archetype(self.state.me.archetype).is_some_and(|def| def.animal) {
            return self.fright().or_else(|| self.need_in_hand()).or_else(|| self.pressing_need());
        }
        let is_moved =
            matches!(self.state.goals.motive(), Some(Motive::Role(..) | Motive::Remedy(_)));
        let feeling = self.feeling().filter(|it| it.level >= NOTICEABLE);
        // A need that is being met by a deed, such as eating, gives way to the deed.
        let need = self
            .need_in_hand()
            .map_or_else(|| self.pressing_need(), |need| deed.is_none().then_some(need));
        let quest = self.state.plan.search().quests().first().map(|kind| self.wants(*kind));
        self.fright()
            .or(feeling.filter(|it| is_moved || it.level >= STRONG))
            .or(need)
            .or_else(|| self.sought())
            .or_else(|| self.errand())
            .or(feeling)
            .or(deed)
            .or(quest)
    }

    fn bare(self, key: &'static str, topic: Option<&'a str>) -> ThoughtBubble<'a> {
        ThoughtBubble::bare(self.state.me.id, key, topic)
    }

    fn deed(self) -> Option<ThoughtBubble<'a>> {
        let (deed, _) = self.action?.deed()?;
        let def = self.catalog.deed(deed)?;
        Some(self.bare(if def.sleep { "asleep" } else { "doing" }, Some(&def.key)))
    }

    fn fright(self) -> Option<ThoughtBubble<'a>> {
        let Motive::Panic(_) = self.state.goals.motive()? else { return None };
        let affect = self.state.feelings.affect();
        let cause = affect.threat().map(|threat| threat.cause);
        Some(ThoughtBubble {
            level: affect.fright(self.now),
            who: cause.and_then(|cause| cause.npc()),
            place: cause.and_then(|cause| cause.place()),
            ..self.bare("fright", None)
        })
    }

    /// Their strongest emotion, with the event that most of it comes from.
    fn feeling(self) -> Option<ThoughtBubble<'a>> {
        let (affect, defs, now) = (self.state.feelings.affect(), &self.rules.affect, self.now);
        let shares = affect.feelings(defs, now).flat_map(|feeling| {
            let share = move |(emotion, amount): (EmotionId, f32)| {
                (affect.mood(defs, now, emotion), amount, emotion, feeling.cause)
            };
            feeling.emotions(defs, now).map(share)
        });
        let (level, _, emotion, cause) =
            shares.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        Some(ThoughtBubble {
            level,
            who: cause.and_then(|(_, incident)| incident.doer),
            whom: cause.and_then(|(_, incident)| incident.victim),
            what: cause.map(|(_, incident)| incident.kind),
            event: cause.map(|(event, _)| event),
            ..self.bare("feeling", Some(&defs.emotion(emotion)?.key))
        })
    }

    /// The need that they are seeing to.
    fn need_in_hand(self) -> Option<ThoughtBubble<'a>> {
        let Motive::Need(need, _) = self.state.goals.motive()? else { return None };
        self.need(need)
    }

    fn pressing_need(self) -> Option<ThoughtBubble<'a>> {
        let needs = self.state.feelings.affect().needs().filter_map(|need| self.need(need));
        needs.filter(|need| need.level >= PRESSING).max_by(|a, b| a.level.total_cmp(&b.level))
    }

    fn need(self, need: NeedId) -> Option<ThoughtBubble<'a>> {
        let defs = &self.rules.affect;
        let level = self.state.feelings.affect().need(defs, self.now, need);
        Some(ThoughtBubble { level, ..self.bare("need", Some(&defs.need(need)?.key)) })
    }

    /// The kind of thing or the person that their plan is after. The outermost task says it best: someone who
    /// looks for a friend in order to borrow a hammer is thinking of the hammer.
    fn sought(self) -> Option<ThoughtBubble<'a>> {
        let steps = self.state.plan.steps();
        let by_task = steps.frames().find_map(|(task, _, values)| {
            let Ending::Until(until) = &self.rules.domain.task(task)?.ending else { return None };
            match (until.test.word, until.expected, &until.test.bind(values)?[..]) {
                (Test::Holds, true, &[TaskValue::Kind(kind)]) => Some(self.wants(kind)),
                (Test::Sees, true, &[TaskValue::Person(who)]) => Some(self.about("seeks", who)),
                _ => None,
            }
        });
        let by_search = || {
            steps.steps_ahead().flat_map(|(_, args)| args).find_map(|value| match *value {
                TaskValue::Thing(_, kind) => Some(self.wants(kind)),
                _ => None,
            })
        };
        by_task.or_else(by_search)
    }

    /// What their action alone says that they are about.
    fn errand(self) -> Option<ThoughtBubble<'a>> {
        Some(match self.action? {
            Action::Go { place } => {
                let haunts = [("home", self.state.me.home), ("work", self.state.me.work)];
                let haunt = haunts.into_iter().find(|(_, haunt)| *haunt == place);
                ThoughtBubble { place: Some(place), ..self.bare("going", haunt.map(|it| it.0)) }
            }
            Action::Search { kind }
            | Action::Ask { kind, .. }
            | Action::Take { kind, .. }
            | Action::Buy { kind, .. }
            | Action::Steal { kind, .. }
            | Action::PostQuest { kind } => self.wants(kind),
            Action::Seek { who } => self.about("seeks", who),
            other => self.about("talking", other.person()?),
        })
    }

    fn wants(self, kind: Concept) -> ThoughtBubble<'a> {
        ThoughtBubble { what: Some(kind), ..self.bare("wants", None) }
    }

    fn about(self, key: &'static str, who: NpcId) -> ThoughtBubble<'a> {
        ThoughtBubble { who: Some(who), ..self.bare(key, None) }
    }
}
