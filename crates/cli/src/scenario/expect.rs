//! Checking an expectation, and saying in words what it was and what happened instead.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Context, Result, ensure};
use townsfolk::spelling::{fold, same};
use townsfolk::{Belief, NpcId, Subject};

use super::scenario_run::ScenarioRun;
use super::schema::{Expectation, FailureCheck, OneOrMany};
use townsfolk_narrate::DiaryEntry;

use crate::diary;

/// How many people a failure names.
const EXAMPLES: usize = 3;

/// How an expectation fared on one seed.
pub(crate) enum ExpectationResult {
    Met,
    /// The expectation applied only to those who know of the event, and no one does.
    NoOne,
    /// The expectation was not met. The text says what happened instead.
    Missed(String),
}

/// Whether someone meets one condition, and a description of what was found.
pub(super) type ConditionResult = (bool, String);

impl Expectation {
    pub(crate) fn check(&self, play: &ScenarioRun<'_>) -> Result<ExpectationResult> {
        ensure!(
            self.share.is_none_or(|share| share > 0.0 && share <= 1.0),
            "a `share` must be above 0 and at most 1"
        );
        ensure!(
            !self.conditions().is_empty(),
            "this expects nothing of them, so it could never fail"
        );
        ensure!(
            self.tie.is_none() || self.opinion_below.or(self.opinion_above).is_some(),
            "`tie` needs `opinion_below` or `opinion_above`"
        );
        let texts = self
            .says
            .iter()
            .chain(&self.does_not_say)
            .chain(&self.thinks)
            .map(String::as_str)
            .chain(self.did.iter().flat_map(OneOrMany::iter));
        let is_hollow = texts.into_iter().any(str::is_empty)
            || self.did.as_ref().is_some_and(|deeds| deeds.iter().next().is_none())
            || self.at_least == Some(0) && self.at_most.is_none();
        ensure!(!is_hollow, "with an empty text or list, or `at_least = 0`, this could never fail");
        ensure!(
            self.in_last.is_none() || self.did.is_some() || self.failures.is_some(),
            "`in_last` needs `did` or `failures`"
        );
        if self.is_of_world() {
            return self.check_world(play);
        }
        let (mut people, excepted) = (play.people(&self.who)?, play.people(&self.except)?);
        people.retain(|npc| !excepted.contains(npc));
        ensure!(!people.is_empty(), "this is expected of no one, so it could never fail");
        let (mut meeting, mut failing, mut answers) = (Vec::new(), Vec::new(), BTreeSet::new());
        for npc in people {
            if self.if_known && !self.is_known(play, npc)? {
                continue;
            }
            if self.different_answers.is_some() {
                answers.insert(self.plain_answer(play, npc)?);
            }
            let findings = self.findings(play, npc)?;
            let is_met = findings.iter().all(|(is_met, _)| *is_met);
            let facts = Vec::from_iter(
                findings.into_iter().filter(|finding| finding.0 == is_met).map(|(_, fact)| fact),
            );
            if is_met { &mut meeting } else { &mut failing }.push(format!(
                "{} {}",
                play.world.npc(npc)?.key,
                facts.join(", and ")
            ));
        }

        let (met, all) = (meeting.len(), meeting.len() + failing.len());
        let least = self.at_least.unwrap_or(if self.at_most.is_some() { 0 } else { all });
        let examples = |people: &[String]| {
            Vec::from_iter(people.iter().take(EXAMPLES).map(|person| format!("\n  {person}")))
                .concat()
        };
        let instead = if met < least && all == 1 {
            failing.pop().or_else(|| Some("there was only one".to_owned()))
        } else if met < least {
            Some(format!("{met} of {all} did:{}", examples(&failing)))
        } else if self.at_most.is_some_and(|most| met > most) {
            Some(format!("{met} of {all} did:{}", examples(&meeting)))
        } else {
            let answers = Vec::from_iter(answers);
            self.different_answers
                .filter(|least| answers.len() < *least)
                .map(|_| format!("there were {}:{}", answers.len(), examples(&answers)))
        };
        Ok(instead.map_or(
            if all == 0 { ExpectationResult::NoOne } else { ExpectationResult::Met },
            ExpectationResult::Missed,
        ))
    }

    /// Whether it names no one.
    fn is_of_world(&self) -> bool {
        self.who.iter().next().is_none()
    }

    /// Checks the conditions that need no `who`.
    fn check_world(&self, play: &ScenarioRun<'_>) -> Result<ExpectationResult> {
        let findings = self.truths(play, None)?;
        let counts_people = self.at_least.or(self.at_most).is_some()
            || self.if_known
            || self.except.iter().next().is_some();
        ensure!(
            findings.len() == self.conditions().len() && !counts_people,
            "this is expected of no one; only `var` and `order` need no `who`"
        );
        let facts = Vec::from_iter(
            findings.into_iter().filter(|(is_met, _)| !is_met).map(|(_, fact)| fact),
        );
        Ok(if facts.is_empty() {
            ExpectationResult::Met
        } else {
            ExpectationResult::Missed(facts.join(", and "))
        })
    }

    fn truths(&self, play: &ScenarioRun<'_>, npc: Option<NpcId>) -> Result<Vec<ConditionResult>> {
        let var = self.var.iter().map(|check| play.has_value(npc, check));
        var.chain(self.order.iter().map(|check| play.order_is(check))).collect()
    }

    fn findings(&self, play: &ScenarioRun<'_>, npc: NpcId) -> Result<Vec<ConditionResult>> {
        let world = &play.world;
        let key = |who: NpcId| world.entity_key(who).unwrap_or_else(|| "someone".to_owned());
        let mut findings = self.truths(play, Some(npc))?;
        if let Some(expected) = self.knows {
            let knows = self.is_known(play, npc)?;
            findings.push((
                knows == expected,
                if knows { "knew of it" } else { "did not know of it" }.to_owned(),
            ));
        }
        if let Some(name) = &self.blames {
            let expected = if same(name, "no one") { None } else { Some(play.named(name)?) };
            let doer = self.belief(play, npc)?.and_then(|belief| belief.doer());
            findings.push((
                doer == expected,
                format!("blamed {}", doer.map_or("no one".to_owned(), key)),
            ));
        }
        if let Some(name) = &self.heard_via {
            let (group, tellers) = (
                play.group(name)?,
                self.belief(play, npc)?.map(|belief| belief.tellers).unwrap_or_default(),
            );
            let chain = Vec::from_iter(tellers.iter().map(|teller| key(*teller))).join(", then ");
            let fact = if tellers.is_empty() {
                "had not heard it from anyone".to_owned()
            } else {
                format!("had it by way of {chain}")
            };
            findings.push((tellers.iter().any(|teller| group.contains(teller)), fact));
        }
        for (text, expected) in [(&self.says, true), (&self.does_not_say, false)] {
            if let Some(text) = text {
                let answer = self.answer(play, npc)?;
                let is_said =
                    is_within(text, &answer) || is_within(text, &self.plain_answer(play, npc)?);
                findings.push((is_said == expected, format!("said \"{answer}\"")));
            }
        }
        if let Some(text) = &self.thinks {
            let thought = world.thought(npc)?.map(|it| world.say_thought(&it)).unwrap_or_default();
            findings.push((is_within(text, &thought), format!("thought \"{thought}\"")));
        }
        if let Some(payload) = self.payload {
            let parts = self.belief(play, npc)?.into_iter().flat_map(|belief| belief.parts);
            let known = Vec::from_iter(parts.map(|part| part.payload));
            findings.push((known.contains(&payload), format!("had the payloads {known:?}")));
        }
        if self.opinion_below.is_some() || self.opinion_above.is_some() {
            let opinion = play.opinion(npc, self.tie.as_deref(), self.topic(play, npc)?)?;
            let is_met = self.opinion_below.is_none_or(|limit| opinion < limit)
                && self.opinion_above.is_none_or(|limit| opinion > limit);
            findings.push((is_met, format!("had {} of {opinion}", self.measure())));
        }
        findings.extend(self.believes.as_ref().map(|tie| play.believes(npc, tie)).transpose()?);
        findings.extend(self.pays.as_ref().map(|price| play.pays(npc, price)).transpose()?);
        findings.extend(
            self.feels
                .as_ref()
                .map(|feeling| play.feels(npc, feeling, self.topic(play, npc)))
                .transpose()?,
        );
        findings.extend(self.because.as_ref().map(|texts| play.because(npc, texts)).transpose()?);
        if let Some(role) = &self.role {
            findings.push(play.has_role(
                npc,
                role,
                self.about.as_ref().map(|_| self.topic(play, npc)).transpose()?,
            )?);
        }
        if let Some(name) = &self.outlives {
            let is_dead = world.is_dead(play.named(name)?);
            findings.push((
                is_dead,
                format!("{} {name}", if is_dead { "outlived" } else { "had not outlived" }),
            ));
        }
        if let Some(name) = &self.holds {
            let kind = play.kind(name)?;
            let carried = Vec::from_iter(world.carried_by(npc)?.map(|thing| thing.kind));
            let names = Vec::from_iter(carried.iter().filter_map(|kind| world.concept_key(*kind)))
                .join(", ");
            let fact = format!("carried {}", if carried.is_empty() { "nothing" } else { &names });
            findings.push((carried.iter().any(|carried| world.is_a(*carried, kind)), fact));
        }
        let who = world.npc(npc)?;
        for (name, place, verb) in [
            (&self.at, who.place, "was"),
            (&self.lives_at, who.home, "lived"),
            (&self.works_at, who.work, "worked"),
        ] {
            if let Some(name) = name {
                findings.push((
                    place == play.place(name)?,
                    format!("{verb} at {}", world.place(place)?.key),
                ));
            }
        }
        if let Some(name) = &self.with {
            let other = world.npc(play.person(name)?)?.place;
            let (own_key, other_key) = (world.place(who.place)?.key, world.place(other)?.key);
            findings
                .push((who.place == other, format!("was at {own_key}, and {name} at {other_key}")));
        }
        findings
            .extend(self.believes_var.as_ref().map(|it| play.believes_value(npc, it)).transpose()?);
        for (what, expected) in [(&self.believes_barred, true), (&self.believes_open, false)] {
            findings.extend(
                what.as_ref().map(|it| play.believes_barred(npc, it, expected)).transpose()?,
            );
        }
        findings.extend(self.proposed.as_ref().map(|it| play.has_exchanged(npc, it)).transpose()?);
        findings.extend(self.owes.as_ref().map(|name| play.owes(npc, name)).transpose()?);
        findings.extend(self.coins.as_ref().map(|range| play.has_coins(npc, range)).transpose()?);
        if let Some(name) = &self.suspects {
            findings.push(play.most_suspects(npc, self.topic(play, npc)?, name)?);
        }
        let diary = || play.diary(npc, self.in_last.as_deref());
        if let Some(deeds) = &self.did {
            findings
                .push(in_order(&Vec::from_iter(diary()?.iter().map(diary::line)), deeds.iter()));
        }
        if let Some(check) = &self.failures {
            findings.push(check.count(&diary()?)?);
        }
        Ok(findings)
    }

    fn topic(&self, play: &ScenarioRun<'_>, npc: NpcId) -> Result<Subject> {
        play.topic(npc, self.about.as_ref().context("say what this is `about`")?)
    }

    fn is_known(&self, play: &ScenarioRun<'_>, npc: NpcId) -> Result<bool> {
        Ok(play.world.knows_of(npc, self.topic(play, npc)?)?)
    }

    fn belief(&self, play: &ScenarioRun<'_>, npc: NpcId) -> Result<Option<Belief>> {
        Ok(play.world.belief(
            npc,
            self.topic(play, npc)?.event().context("this must be `about` an event's id")?,
        )?)
    }

    fn answer(&self, play: &ScenarioRun<'_>, npc: NpcId) -> Result<String> {
        Ok(play.world.say(&play.world.ask(npc, self.topic(play, npc)?)?))
    }

    /// The same in one wording and with full names, whoever says it.
    fn plain_answer(&self, play: &ScenarioRun<'_>, npc: NpcId) -> Result<String> {
        let mut said = play.world.ask(npc, self.topic(play, npc)?)?;
        said.iter_mut().for_each(|it| it.voice = None);
        Ok(play.world.say(&said))
    }

    /// The value that `opinion_below` and `opinion_above` are compared with.
    fn measure(&self) -> String {
        self.tie.as_ref().map_or("an opinion".to_owned(), |kind| format!("a `{kind}` tie"))
    }

    /// The expectation's conditions in words, each phrased to follow "expected them to".
    fn conditions(&self) -> Vec<String> {
        let conditions = [
            self.knows
                .map(|knows| if knows { "know of it" } else { "know nothing of it" }.to_owned()),
            self.blames.as_ref().map(|who| format!("blame {who}")),
            self.heard_via.as_ref().map(|who| format!("have heard by way of {who}")),
            self.says.as_ref().map(|text| format!("say \"{text}\"")),
            self.does_not_say.as_ref().map(|text| format!("not say \"{text}\"")),
            self.thinks.as_ref().map(|text| format!("think \"{text}\"")),
            self.payload.map(|payload| format!("have the payload {payload}")),
            self.opinion_below.map(|limit| format!("have {} below {limit}", self.measure())),
            self.opinion_above.map(|limit| format!("have {} above {limit}", self.measure())),
            self.believes.as_ref().map(|tie| format!("believe that {tie}")),
            self.pays.as_ref().map(|price| format!("pay {price}")),
            self.feels.as_ref().map(|feeling| format!("feel {feeling}")),
            self.role.as_ref().map(|role| format!("have the role {role}")),
            self.outlives.as_ref().map(|who| format!("outlive {who}")),
            self.because
                .as_ref()
                .map(|texts| format!("have \"{}\" among their reasons", texts.join("\", \""))),
            self.holds.as_ref().map(|kind| format!("hold {kind}")),
            self.at.as_ref().map(|place| format!("be at {place}")),
            self.did
                .as_ref()
                .map(|deeds| format!("have done, in order, \"{}\"", deeds.join("\", \""))),
            self.failures.as_ref().map(|check| format!("have failed {check}")),
            self.with.as_ref().map(|who| format!("be with {who}")),
            self.lives_at.as_ref().map(|place| format!("live at {place}")),
            self.works_at.as_ref().map(|place| format!("work at {place}")),
            self.var.as_ref().map(|check| format!("find {check}")),
            self.believes_var.as_ref().map(|check| format!("believe {check}")),
            self.believes_barred.as_ref().map(|it| format!("believe {} barred", it.join(" to "))),
            self.believes_open.as_ref().map(|it| format!("believe {} open", it.join(" to "))),
            self.order.as_ref().map(|it| format!("find the order `{}` to be `{}`", it.id, it.is)),
            self.proposed.as_ref().map(|check| format!("have proposed {check}")),
            self.owes.as_ref().map(|who| format!("owe {who}")),
            self.coins.as_ref().map(|range| format!("have {range} coins")),
            self.suspects.as_ref().map(|who| format!("most suspect {who}")),
            self.different_answers.map(|least| format!("give at least {least} different answers")),
        ];
        conditions.into_iter().flatten().collect()
    }
}

impl FailureCheck {
    /// Whether the number of failed actions in `diary` is within the limits.
    fn count(&self, diary: &[DiaryEntry]) -> Result<ConditionResult> {
        let (least, most) = (self.at_least.unwrap_or(0), self.at_most.unwrap_or(usize::MAX));
        ensure!(
            least > 0 || self.at_most.is_some(),
            "`failures` needs `at_most`, or an `at_least` of 1 or more"
        );
        let failed = diary.iter().filter(|entry| entry.failed).map(diary::line);
        let failed =
            Vec::from_iter(failed.filter(|line| self.doing.iter().all(|text| line.contains(text))));
        let last = failed.last().map(|line| format!(", last in \"{line}\"")).unwrap_or_default();
        Ok((
            (least..=most).contains(&failed.len()),
            format!("had {} such failures{last}", failed.len()),
        ))
    }
}

impl fmt::Display for FailureCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [("at least", self.at_least), ("at most", self.at_most)].into_iter();
        let limits = limits.filter_map(|(word, limit)| Some(format!("{word} {}", limit?)));
        write!(f, "{} times", Vec::from_iter(limits).join(" and "))?;
        self.doing.iter().try_for_each(|text| write!(f, " at \"{text}\""))
    }
}

/// Whether each of `deeds` is in a later line of `diary` than the one before.
fn in_order<'a>(diary: &[String], deeds: impl Iterator<Item = &'a str>) -> ConditionResult {
    let mut rest = diary;
    for deed in deeds {
        match rest.iter().position(|line| line.contains(deed)) {
            Some(found) => rest = &rest[found + 1..],
            None if rest.is_empty() => {
                return (false, format!("never got to \"{deed}\", and did nothing more"));
            }
            None => {
                return (
                    false,
                    format!(
                        "never got to \"{deed}\", and instead went on:\n  {}",
                        rest[..rest.len().min(12)].join("\n  ")
                    ),
                );
            }
        }
    }
    (true, "did so".to_owned())
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_of_world() {
            return write!(f, "to {}", self.conditions().join(" and "));
        }
        match (self.at_least, self.at_most) {
            (Some(least), Some(most)) => write!(f, "{least} to {most} of ")?,
            (Some(least), None) => write!(f, "at least {least} of ")?,
            (None, Some(most)) => write!(f, "at most {most} of ")?,
            (None, None) => {}
        }
        f.write_str(&self.who.join(", "))?;
        if self.except.iter().next().is_some() {
            write!(f, " except {}", self.except.join(", "))?;
        }
        write!(
            f,
            "{} to {}",
            if self.if_known { " who know of it" } else { "" },
            self.conditions().join(" and ")
        )?;
        self.in_last.iter().try_for_each(|span| write!(f, " in the last {span}"))?;
        self.about.iter().try_for_each(|about| write!(f, " (about {about})"))
    }
}

/// Whether `text` has `part` in it, in any letter case or Unicode form. A space at either end of `part` counts.
fn is_within(part: &str, text: &str) -> bool {
    let folded = |text: &str| Vec::from_iter(text.split(char::is_whitespace).map(fold)).join(" ");
    folded(text).contains(&folded(part))
}
