//! One belief in words, beside what is so.

use serde::Serialize;
use townsfolk::{
    Concept, EventId, GameTime, Hearing, NpcId, Obstacle, Part, Prefer, Premise, Property,
    Recollection, Source, Stale, Strength, Subject, ThingId, VarHolder,
};

use crate::{Narrator, capitalised, moment, unless_gone};

/// Something that a character believes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recalled {
    /// What they believe, as it comes back to them.
    pub text: String,
    /// How and when they came by it.
    pub source: String,
    /// Whether it is right, and if not, whose mistake it is.
    pub standing: Standing,
    /// What is so, if they are wrong.
    pub truth: Option<String>,
    /// Whether it never fades.
    pub is_pinned: bool,
}

/// How a belief compares with the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It is right, and clear.
    Vivid,
    /// It is right as far as it goes, and is faint enough to come back wrong.
    Faint,
    /// It comes back as something other than what they learnt.
    Misremembered,
    /// They remember an event as they saw it, and it was not so.
    SawWrongly,
    /// They remember an event as they were told it, and it was not so.
    ToldWrong,
    /// They remember an event as content or the game gave it to them, and it was not so.
    Planted,
    /// They remember how they saw things, and that is no longer so.
    OutOfDate,
    /// They remember how they were told things are. That is not so now, though it may have been then.
    Hearsay,
    /// They remember how content or the game gave them to think things are. That is not so now, though it may have been then.
    Given,
    /// They have a story, heard or of their own making, and do not believe it.
    Disbelieved,
}

impl Standing {
    /// What is wrong, in a few words.
    pub fn fault(self) -> Option<&'static str> {
        match self {
            Self::Vivid | Self::Faint | Self::Disbelieved => None,
            Self::Misremembered => Some("misremembers"),
            Self::SawWrongly => Some("saw wrongly"),
            Self::ToldWrong => Some("was told wrong"),
            Self::Planted => Some("was given a false memory"),
            Self::OutOfDate => Some("out of date"),
            Self::Hearsay => Some("told, and not so now"),
            Self::Given => Some("given, and not so now"),
        }
    }

    /// Of a belief about how things are, which is not so, and is remembered just as it came from `source`.
    fn of_false_state(source: Source) -> Self {
        match source {
            Source::Told(_) => Self::Hearsay,
            Source::Seen => Self::OutOfDate,
            _ => Self::Given,
        }
    }

    /// Of such a belief about an event, which cannot have been true at the time.
    fn of_false_story(source: Source) -> Self {
        match source {
            Source::Told(_) => Self::ToldWrong,
            Source::Seen => Self::SawWrongly,
            _ => Self::Planted,
        }
    }
}

impl Narrator<'_> {
    /// The `belief` of `npc`, in words.
    pub fn recalled(&self, npc: NpcId, belief: &Recollection) -> Result<Recalled, Stale> {
        let (text, truth) = match (belief.from, belief.to) {
            (_, Subject::Account(account)) => {
                return self.recalled_event(npc, account.event, belief);
            }
            (holder, Subject::Property(property)) => {
                let [about, state] = self.ends(belief)?;
                let about = holder.thing().map_or(Ok(about), |thing| self.thing(thing))?;
                (format!("{about}: {state}"), self.true_property(holder, property))
            }
            (Subject::Thing(thing), _) => return self.recalled_whereabouts(npc, thing, belief),
            (Subject::Npc(who), Subject::Place(place)) => {
                (format!("{} is often at {}", self.name(who), self.place(place)), None)
            }
            (Subject::Concept(Concept::PERSON), Subject::Npc(who)) => {
                (format!("knows {} by sight", self.name(who)), None)
            }
            (Subject::Concept(kind), Subject::Place(place)) => {
                let text = match self.world.is_a(self.world.place(place)?.kind, kind) {
                    true => format!("knows the way to {}", self.place(place)),
                    false if belief.opinion < 0.0 => {
                        format!("{} is no good for {}", self.place(place), self.kind(kind))
                    }
                    false => {
                        format!("{} is a place to look for {}", self.place(place), self.kind(kind))
                    }
                };
                (text, None)
            }
            (from, to) => (format!("{} brings {} to mind", self.noun(from)?, self.noun(to)?), None),
        };
        self.as_stored(npc, belief, &text, truth)
    }

    /// A variable that a plan rests on.
    pub(crate) fn premise(&self, premise: &Premise) -> Recalled {
        let truth = self
            .world
            .var(premise.holder, &premise.var)
            .ok()
            .filter(|truth| *truth != premise.value);
        let truth = truth.map(|truth| format!("In truth: {}.", Self::state(&premise.var, &truth)));
        self.taken_for_so(
            &self.fact(premise.holder, &premise.var, &premise.value),
            premise.learnt,
            truth,
        )
    }

    /// An obstacle that they believe in.
    pub(crate) fn believed_obstacle(
        &self,
        &(obstacle, source, age): &(Obstacle, Source, GameTime),
    ) -> Recalled {
        let truth =
            (!self.world.obstacles().contains(&obstacle)).then(|| "It is open again.".to_owned());
        self.taken_for_so(&self.obstacle(obstacle, true), Some((source, age)), truth)
    }

    /// A thing, by its kind and its owner, such as `a hammer (Tam's)`.
    pub fn thing(&self, thing: ThingId) -> Result<String, Stale> {
        let truth = unless_gone(self.world.thing(thing))?;
        let believed =
            self.npc.map(|npc| unless_gone(self.world.believed_kind(npc, thing))).transpose()?;
        let kind = believed
            .flatten()
            .flatten()
            .or(truth.map(|it| it.kind))
            .map_or("something", |kind| self.kind(kind));
        Ok(match truth.and_then(|it| it.owner) {
            Some(owner) if Some(owner) == self.npc => format!("{kind} (their own)"),
            Some(owner) => format!("{kind} ({}'s)", self.name(owner)),
            None => kind.to_owned(),
        })
    }

    /// `subject` as it is named within a sentence. An event is as they believe it, such as `a fire at the mill`.
    pub(crate) fn noun(&self, subject: Subject) -> Result<String, Stale> {
        let event = subject.event().or(subject.account().map(|it| it.event));
        match (subject.thing(), event.zip(self.npc)) {
            (Some(thing), _) => self.thing(thing),
            (_, Some((event, npc))) => {
                let part =
                    self.world.belief(npc, event)?.and_then(|belief| belief.parts.first().copied());
                Ok(part.map_or_else(
                    || "something that they have since forgotten".to_owned(),
                    |part| self.happening(&part),
                ))
            }
            _ => self.subject(subject),
        }
    }

    /// Such as `a fire at the mill`.
    pub fn happening(&self, part: &Part) -> String {
        let place = part.place.map(|place| format!(" at {}", self.place(place)));
        format!("{}{}", self.kind(part.kind), place.unwrap_or_default())
    }

    /// How what `npc` believes of `event` compares with the truth. It is `None` if they believe nothing of it.
    pub fn verdict(&self, npc: NpcId, event: EventId) -> Result<Option<(Part, Standing)>, Stale> {
        let Some(belief) = self.world.belief(npc, event)? else { return Ok(None) };
        let Some(&part) =
            belief.parts.iter().find(|part| part.doer.is_some()).or(belief.parts.first())
        else {
            return Ok(None);
        };
        let truth = self.world.event(event)?.into_iter().find(|it| it.number == part.number);
        // A detail that they lack is no mistake, and nor is a vaguer kind.
        let fits = |other: &Part| {
            other.number == part.number
                && self.world.is_a(other.kind, part.kind)
                && part.doer.is_none_or(|it| other.doer == Some(it))
                && part.victim.is_none_or(|it| other.victim == Some(it))
                && part.place.is_none_or(|it| other.place == Some(it))
        };
        let is_as_learnt =
            |hearing: &Hearing| !hearing.is_own_lie && hearing.parts.iter().any(fits);
        let standing = match truth {
            Some(truth) if fits(&truth) && truth.doer == part.doer => Standing::Vivid,
            Some(truth) if fits(&truth) => Standing::Faint,
            Some(_) if !self.world.hearings(npc, event)?.iter().any(is_as_learnt) => {
                Standing::Misremembered
            }
            _ => Standing::of_false_story(belief.source),
        };
        Ok(Some((part, standing)))
    }

    fn recalled_event(
        &self,
        npc: NpcId,
        event: EventId,
        memory: &Recollection,
    ) -> Result<Recalled, Stale> {
        let hearings = self.world.hearings(npc, event)?;
        let first = hearings.iter().find(|it| !it.is_own_lie).or(hearings.first());
        let source = match first {
            Some(it) if it.is_own_lie => Source::Invented,
            Some(it) => it.tellers.last().map_or(memory.source, |teller| Source::Told(*teller)),
            None => memory.source,
        };
        let mut recalled = self.as_stored(npc, memory, "", None)?;
        recalled.source = self.provenance(source, first.and_then(|it| it.time));
        let Some((part, standing)) = self.verdict(npc, event)? else {
            let story = first.and_then(|it| it.parts.first()).map(|part| self.world.say_part(part));
            (recalled.text, recalled.standing) = (story.unwrap_or_default(), Standing::Disbelieved);
            return Ok(recalled);
        };
        recalled.text = self.world.say_part(&part);
        if standing.fault().is_some() {
            let truth = self.world.event(event)?.into_iter().find(|it| it.number == part.number);
            let truth = truth.map_or_else(
                || "It never happened.".to_owned(),
                |it| format!("In truth: {}", self.world.say_part(&it)),
            );
            (recalled.standing, recalled.truth) = (standing, Some(truth));
        }
        Ok(recalled)
    }

    fn recalled_whereabouts(
        &self,
        npc: NpcId,
        thing: ThingId,
        belief: &Recollection,
    ) -> Result<Recalled, Stale> {
        let stored = self
            .world
            .associations(npc, thing)?
            .find(|it| it.to.holder().is_some())
            .unwrap_or(*belief);
        let recalled = self
            .world
            .recall(npc, thing, Prefer::Best, Some(stored.to.kind()))?
            .map_or(stored.to, |it| it.to);
        let truth = unless_gone(self.world.thing(thing))?.map(|it| Subject::from(it.holder));
        let whereabouts = |holder: Subject| match holder.npc() {
            Some(who) if who == npc => Ok("with them".to_owned()),
            Some(who) => Ok(format!("with {}", self.name(who))),
            None => self.subject(holder).map(|place| format!("at {place}")),
        };
        let text = format!("{}, {}", self.thing(thing)?, whereabouts(recalled)?);
        let is_as_learnt = truth == Some(stored.to);
        let correction = match truth {
            None => Some("It is gone.".to_owned()),
            Some(truth) if truth == recalled => None,
            Some(truth) => Some(format!("It is {}.", whereabouts(truth)?)),
        };
        let mut words = self.as_stored(npc, &stored, &text, correction)?;
        if let Some(truth) = words.truth.as_mut().filter(|_| recalled != stored.to) {
            let sequel =
                if is_as_learnt { ", and so it is.".to_owned() } else { format!(". {truth}") };
            *truth = format!("They had learnt that it was {}{sequel}", whereabouts(stored.to)?);
            words.standing = Standing::Misremembered;
        }
        Ok(words)
    }

    /// What is so, if `holder` does not have the `property` that it is believed to.
    fn true_property(&self, holder: Subject, property: Property) -> Option<String> {
        if let Some((var, believed)) = self.world.property_value(property) {
            let truth = self.world.var(VarHolder::under(holder, var.of)?, var.key).ok()?;
            return (truth != believed)
                .then(|| format!("In truth: {}.", Self::state(var.key, &truth)));
        }
        let (place, mut obstacles) = (holder.place()?, self.world.obstacles().iter());
        let truth = obstacles.find(|it| it.place() == place && it.property().is_rival_of(property));
        let state = truth.map_or("open", |it| Self::barring(*it, true));
        (truth.copied() != property.obstacle(place)).then(|| format!("It is {state}."))
    }

    fn as_stored(
        &self,
        npc: NpcId,
        belief: &Recollection,
        text: &str,
        truth: Option<String>,
    ) -> Result<Recalled, Stale> {
        let mut recalled = self.taken_for_so(text, Some((belief.source, belief.age)), truth);
        let is_faint =
            !belief.exact && belief.strength.value() < self.world.memory_params(npc)?.fuzzy_edges;
        if is_faint && recalled.truth.is_none() {
            recalled.standing = Standing::Faint;
        }
        Ok(Recalled { is_pinned: belief.strength == Strength::Permanent, ..recalled })
    }

    /// With nothing `learnt`, everyone knows it, or it is their own, or they take it to have its default.
    fn taken_for_so(
        &self,
        text: &str,
        learnt: Option<(Source, GameTime)>,
        truth: Option<String>,
    ) -> Recalled {
        let now = self.world.now();
        let source =
            learnt.map(|(source, age)| self.provenance(source, (age < now).then(|| now - age)));
        let standing = match truth {
            Some(_) => Standing::of_false_state(learnt.map_or(Source::Seen, |it| it.0)),
            None => Standing::Vivid,
        };
        let source = source.unwrap_or_else(|| "Known to all, or assumed".to_owned());
        Recalled { text: capitalised(text), source, standing, truth, is_pinned: false }
    }

    fn provenance(&self, source: Source, time: Option<GameTime>) -> String {
        let how = if source == Source::Authored {
            "Given to them".to_owned()
        } else {
            capitalised(&self.source(source))
        };
        time.map_or(how.clone(), |time| format!("{how} on {}", moment(time)))
    }
}
