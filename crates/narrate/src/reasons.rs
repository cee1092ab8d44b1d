//! Why a character is doing what they do, as sentences.

use std::collections::BTreeSet;

use serde::Serialize;
use townsfolk::{Control, Explanation, Felt, NpcId, Source, Stale, Subject, Weighed};

use crate::{Narrator, Recalled, capitalised, moment, rounded, spaced};

/// An [`Explanation`] in words. Its numbers are kept beside them, for those who ask.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Reasons {
    /// Why they weigh nothing just now, if they do not.
    pub note: Option<String>,
    /// The goal in hand.
    pub chosen: Option<Choice>,
    /// The tasks that are under way, outermost first, each with the name of its method if that has one.
    pub plan: Vec<(String, String)>,
    /// All else that they might do, the weightiest first.
    pub rivals: Vec<Choice>,
    /// What a rival must weigh more than.
    pub bar: f64,
    /// The beliefs that the plan and the choice rest on.
    pub grounds: Vec<Recalled>,
    /// What they feel, the strongest first.
    pub feelings: Vec<Feeling>,
    /// Their orders, exchanges, promises and suspicions, and how they stand with those in their plan.
    pub dealings: Vec<String>,
}

/// One thing that a character does, or might.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// The key of its task.
    pub goal: String,
    /// What draws them to it, and for a rival, why it has not won.
    pub text: String,
    /// Its weight.
    pub weight: f64,
    /// What that is worked out from.
    pub terms: Vec<(String, f64)>,
}

/// An emotion or a dread.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Feeling {
    /// What it is, and what it is about.
    pub text: String,
    /// How strong it is, from 0 to 1.
    pub amount: f64,
}

impl Narrator<'_> {
    /// Why `npc`, who is alive, is doing what they do.
    pub fn reasons(&self, npc: NpcId) -> Result<Reasons, Stale> {
        let why = self.world.explain(npc)?;
        let note = match self.world.control(npc)? {
            Control::Player => Some("They are a player, and decide for themselves."),
            Control::Dormant => Some("They are dormant, and are taken to keep to their routine."),
            Control::History => Some("They live days at a time, by habit, at the history level."),
            _ if why.options.first().is_none_or(|it| it.goal.is_empty()) => {
                Some("They have nothing to do.")
            }
            _ => None,
        };
        let mut reasons = Reasons {
            note: note.map(str::to_owned),
            feelings: self.feelings(&why)?,
            dealings: self.dealings(npc, &why)?,
            ..Reasons::default()
        };
        let (Some((chosen, rivals)), None) = (why.options.split_first(), note) else {
            return Ok(reasons);
        };
        reasons.chosen = Some(self.choice(npc, chosen, "")?);
        reasons.plan =
            why.plan.iter().map(|(task, method)| (spaced(task), method.clone())).collect();
        reasons.bar = rounded(why.bar);
        for rival in rivals {
            reasons.rivals.push(self.choice(npc, rival, verdict(rival, chosen, why.bar))?);
        }
        reasons.grounds = self.grounds(npc, &why)?;
        Ok(reasons)
    }

    pub(crate) fn choice(
        &self,
        npc: NpcId,
        option: &Weighed,
        verdict: &str,
    ) -> Result<Choice, Stale> {
        Ok(Choice {
            goal: option.goal.clone(),
            text: format!("{} {verdict}", self.motive(npc, option)?).trim_end().to_owned(),
            weight: rounded(option.weight),
            terms: option
                .terms
                .iter()
                .map(|(name, value)| (spaced(name), rounded(*value)))
                .collect(),
        })
    }

    fn motive(&self, npc: NpcId, option: &Weighed) -> Result<String, Stale> {
        let here = self.world.npc(npc)?.place;
        let subject = option.subject.filter(|it| *it != npc.into());
        let about = |joint: &str, subject: Option<Subject>| {
            subject.map_or(Ok(String::new()), |it| {
                Ok::<_, Stale>(format!("{joint}{}", self.noun(it)?))
            })
        };
        Ok(match option.motive {
            "routine" => "Their routine calls for it at this hour.".to_owned(),
            "pastime" => "Nothing else calls, so they are passing the time.".to_owned(),
            "order" => {
                "It is an order, or a reaction to something that they have just seen.".to_owned()
            }
            "commitment" => "The game has committed them to being somewhere.".to_owned(),
            "fright" => format!("They are frightened{}.", about(" by ", subject)?),
            "novelty" => capitalised(&format!("{} is still new to them.", about("", subject)?)),
            "remedy" => {
                format!("They are troubled{}, and mean to put it right.", about(" by ", subject)?)
            }
            "need" => {
                let level = match self.world.need(npc, &option.detail).unwrap_or_default() {
                    ..0.3 => "slight",
                    ..0.7 => "growing",
                    _ => "pressing",
                };
                let place =
                    about(", and they have in mind ", subject.filter(|it| *it != here.into()))?;
                format!("Their need “{}” is {level}{place}.", spaced(&option.detail))
            }
            _ => {
                // A role's detail is `role, goal: action`.
                let (role, rest) = option.detail.split_once(", ").unwrap_or((&option.detail, ""));
                let goal = rest.split(':').next().unwrap_or(rest);
                format!(
                    "In the role “{}”{}, they want to {}.",
                    spaced(role),
                    about(" towards ", subject)?,
                    spaced(goal)
                )
            }
        })
    }

    fn grounds(&self, npc: NpcId, why: &Explanation) -> Result<Vec<Recalled>, Stale> {
        let recalled = |belief| self.recalled(npc, belief);
        let of_plan = why.beliefs.iter().map(recalled);
        let premises = why.premises.iter().map(|it| Ok(self.premise(it)));
        let obstacles = why.obstacles.iter().map(|it| Ok(self.believed_obstacle(it)));
        let of_options = why.options.iter().flat_map(|option| &option.belief).map(recalled);
        let mut grounds = Vec::<Recalled>::new();
        for ground in of_plan.chain(premises).chain(obstacles).chain(of_options) {
            let ground = ground?;
            if grounds.iter().all(|other| other.text != ground.text) {
                grounds.push(ground);
            }
        }
        Ok(grounds)
    }

    fn feelings(&self, why: &Explanation) -> Result<Vec<Feeling>, Stale> {
        let degree = |amount: f32| match amount {
            ..0.1 => "A trace of",
            ..0.5 => "Some",
            _ => "Strong",
        };
        let feeling = |felt: &Felt| {
            let cause = felt.event.map(|event| self.noun(event.into())).transpose()?;
            let cause = cause.map(|cause| format!(" over {cause}")).unwrap_or_default();
            let teller = match felt.source {
                Some(Source::Told(teller)) => {
                    format!(", which they heard of from {}", self.name(teller))
                }
                _ => String::new(),
            };
            let coping = match felt.coping {
                Some("problem") => " They mean to put it right.",
                Some(_) => " They are getting over it.",
                None => "",
            };
            let text = format!(
                "{} {}{cause}{teller}.{coping}",
                degree(felt.amount),
                spaced(&felt.emotion)
            );
            Ok(Feeling { text, amount: rounded(felt.amount) })
        };
        let dread = |&(cue, dread): &(Subject, f32)| {
            Ok(Feeling {
                text: format!("{} dread of {}.", degree(dread), self.noun(cue)?),
                amount: rounded(dread),
            })
        };
        let all = why.feelings.iter().map(feeling).chain(why.dreads.iter().map(dread));
        let (mut all, mut said) = (all.collect::<Result<Vec<_>, Stale>>()?, BTreeSet::new());
        // Three songs at the inn make three feelings that read alike.
        all.retain(|it| said.insert(it.text.clone()));
        Ok(all)
    }

    fn dealings(&self, npc: NpcId, why: &Explanation) -> Result<Vec<String>, Stale> {
        let orders = self.world.orders().filter(|order| order.npc == npc);
        let mut all = Vec::from_iter(
            orders.map(|order| format!("They have the order {}.", self.order(order))),
        );
        for exchange in
            self.world.exchanges().filter(|it| it.asker == npc || it.asked.contains(&npc))
        {
            let awaited =
                exchange.asked.iter().filter(|it| exchange.awaits(**it)).map(|it| self.name(*it));
            all.push(match Vec::from_iter(awaited).join(" and ") {
                awaited if awaited.is_empty() => {
                    format!("{}, and has had an answer.", self.proposal(exchange))
                }
                awaited => {
                    format!("{}, and waits for {awaited} to answer.", self.proposal(exchange))
                }
            });
        }
        for promise in self.world.promises().filter(|it| it.by == npc || it.to == npc) {
            let deed = self.action(promise.action());
            all.push(format!(
                "It is promised that {} {deed}, by {}.",
                self.name(promise.by),
                moment(promise.due)
            ));
        }
        for (event, suspects) in &why.suspects {
            for suspect in suspects.iter().filter(|it| it.suspicion > 0.0) {
                let clues = suspect.clues.iter().filter(|clue| clue.weight > 0.0).map(|clue| {
                    let flaw =
                        clue.flaw.map(|flaw| format!(" ({})", self.flaw(flaw))).unwrap_or_default();
                    format!("{}{flaw}", self.clue(clue))
                });
                let (who, event) = (self.name(suspect.who), self.noun((*event).into())?);
                all.push(format!(
                    "Of {event} they suspect {who}, who {}.",
                    Vec::from_iter(clues).join(", and ")
                ));
            }
        }
        for &(seller, kind) in &why.refusals {
            all.push(format!(
                "They have lately been refused {} by {}.",
                self.kind(kind),
                self.noun(seller)?
            ));
        }
        let mut people = Vec::from_iter(why.ties.iter().filter_map(|tie| tie.to.npc()));
        people.dedup();
        all.extend(people.into_iter().filter_map(|who| self.standing_with(npc, who)));
        Ok(all)
    }
}

/// Why `rival` has not taken the place of the `chosen` option.
pub(crate) fn verdict(rival: &Weighed, chosen: &Weighed, bar: f32) -> &'static str {
    match rival.objection {
        Some("vetoed") => "But the game has forbidden it.",
        Some("done or tried lately") => "But they have done or tried it lately.",
        Some(_) => "But they do not feel strongly enough for that.",
        None if matches!(rival.motive, "routine" | "pastime") => "They will come back to it.",
        None if rival.goal == chosen.goal => "That comes to the same thing.",
        None if rival.weight > bar => {
            "That has come to matter more, so they will turn to it when they next stop to think."
        }
        None if rival.weight >= chosen.weight => {
            "That matters a little more, but not enough for them to break off."
        }
        None if rival.weight > chosen.weight / 2.0 => "That matters less just now.",
        None => "That matters far less just now.",
    }
}
