//! Why a character is not doing something, as sentences.

use serde::Serialize;
use townsfolk::{
    ExchangeDef, ExchangeError, GoalError, Hindrance, NpcId, Stale, Subject, Value, WhyNot,
    spelling, suggest,
};

use crate::reasons::verdict;
use crate::{Narrator, capitalised, clock, rounded, spaced};

/// One reason why something is not done.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Objection {
    /// The goal, the method or the answer that it is about.
    pub about: String,
    /// The reason.
    pub text: String,
    /// The numbers behind it.
    pub terms: Vec<(String, f64)>,
}

/// Why "why not?" has no answer.
#[derive(Debug, thiserror::Error)]
pub enum WhyNotError {
    /// Nothing has this name. The nearest that something has may follow.
    #[error("there is no goal, method, deed or exchange `{}`{}", .0, .1.as_ref().map(|it| format!("; did you mean `{it}`?")).unwrap_or_default())]
    Unknown(String, Option<String>),
    /// Arguments were given for something that is not an exchange.
    #[error("`{0}` is not an exchange, and so is put to no one")]
    NoExchange(String),
    /// The arguments do not fit the exchange, which takes these.
    #[error("`{0}` takes these, with commas between: {1}")]
    Arguments(String, String),
    /// One of the arguments names nothing of the sort that it must be.
    #[error("`{0}` is not {1}")]
    Argument(String, String),
    /// The character cannot be asked.
    #[error(transparent)]
    Stale(#[from] Stale),
}

impl Narrator<'_> {
    /// Why `npc` is not at the goal, the method, the deed or the exchange with this `name`. Given the `arguments` of an
    /// exchange, it first says how those who would be asked would answer.
    pub fn why_not(
        &self,
        npc: NpcId,
        name: &str,
        arguments: &[&str],
    ) -> Result<Vec<Objection>, WhyNotError> {
        let found = self
            .world
            .why_not(npc, name)
            .or_else(|_| self.world.why_not(npc, &name.replace(' ', "_")));
        let found = found.map_err(|error| match error {
            GoalError::Stale(error) => error.into(),
            _ => {
                let tasks = self
                    .world
                    .tasks()
                    .flat_map(|(task, methods)| methods.into_iter().chain([task]));
                let names =
                    Vec::from_iter(tasks.chain(self.world.exchange_kinds().map(|it| it.key)));
                WhyNotError::Unknown(
                    name.to_owned(),
                    suggest::nearest(name, names.into_iter()).map(str::to_owned),
                )
            }
        })?;
        let mut all =
            if arguments.is_empty() { Vec::new() } else { self.answers(npc, name, arguments)? };
        for reason in &found {
            all.push(self.objection(npc, reason)?);
        }
        Ok(all)
    }

    fn objection(
        &self,
        npc: NpcId,
        WhyNot { goal, way, hindrance, .. }: &WhyNot,
    ) -> Result<Objection, Stale> {
        let mut terms = Vec::new();
        let text = match hindrance {
            Hindrance::UnderWay => "They are at this now.".to_owned(),
            Hindrance::Vetoed => "The game has forbidden it.".to_owned(),
            Hindrance::Weighed { option, bar, .. } => {
                let why = self.world.explain(npc)?;
                let choice = self.choice(
                    npc,
                    option,
                    verdict(option, why.options.first().unwrap_or(option), *bar),
                )?;
                terms = [
                    ("its weight".to_owned(), choice.weight),
                    ("it must pass".to_owned(), rounded(*bar)),
                ]
                .into();
                terms.extend(choice.terms);
                choice.text
            }
            Hindrance::Unmet { condition, found: Some(found), .. } => {
                format!("It needs `{condition}`, and they make that {found}.")
            }
            Hindrance::Unmet { condition, .. } => {
                format!("It needs `{condition}`, and they believe otherwise.")
            }
            Hindrance::Chance { condition, .. } => format!("It is left to luck, by `{condition}`."),
            Hindrance::NothingToPick { query, .. } => {
                format!("It picks from `{query}`, and nothing comes to mind.")
            }
            Hindrance::AlreadySo { condition, .. } => {
                format!("There is no need for it, since `{condition}` is so already.")
            }
            Hindrance::NotFirst { method, .. } => {
                format!("It would do, but “{method}” comes first.")
            }
            Hindrance::PassedOver { method, .. } => format!(
                "They have tried it, or could not when they came to it, and have gone on to “{method}”."
            ),
            Hindrance::StepOf { task, method: Some(method), .. } => {
                format!("It is a step of “{}”, in “{method}”.", spaced(task))
            }
            Hindrance::StepOf { task, .. } => format!("It is a step of “{}”.", spaced(task)),
            Hindrance::NotBegun => format!("They would first have to be at “{}”.", spaced(goal)),
            Hindrance::OtherStep => "They are at this now, but at another of its steps.".to_owned(),
            Hindrance::OtherTime { at, is_daily, .. } => format!(
                "Their routine has it at about {}{}.",
                clock(*at),
                if *is_daily { "" } else { " on some days" }
            ),
            Hindrance::SetAside => {
                "Their routine calls for it, and they have set it aside for something weightier."
                    .to_owned()
            }
            Hindrance::Finished => {
                "Their routine calls for it, and they have finished it.".to_owned()
            }
            Hindrance::Failed => {
                "Their routine calls for it, but they tried and failed.".to_owned()
            }
            Hindrance::Pastime => "It is their pastime, for when nothing else calls.".to_owned(),
            Hindrance::Reaction { kind, .. } => {
                format!("It is what they do on seeing {}.", self.kind(*kind))
            }
            Hindrance::NoNeed { need, .. } => {
                format!("It meets the need “{}”, which they do not have.", spaced(need))
            }
            Hindrance::NowhereKnown { need, .. } => format!(
                "It meets the need “{}”, and they know of nowhere to meet that.",
                spaced(need)
            ),
            Hindrance::NoRole { role, .. } => format!(
                "It takes the role “{}”, which they do not have towards anyone at hand.",
                spaced(role)
            ),
            Hindrance::NoFeeling { concern, .. } => format!(
                "It is the remedy for an upset to “{}”, and they feel none.",
                spaced(concern)
            ),
            Hindrance::NotSought => {
                "They do it when a search finds it the cheapest way to get something.".to_owned()
            }
            Hindrance::NoPanic => {
                "It is an instinct for a panic, and no fright calls for it.".to_owned()
            }
            Hindrance::NotAtALoss => {
                "It is an instinct for when they want something and know of nowhere to get it."
                    .to_owned()
            }
            Hindrance::NotTorn => {
                "It is an instinct for when what they want is in a place that they dread."
                    .to_owned()
            }
            _ => "Nothing in their routine, needs or roles leads to it. It would take an order."
                .to_owned(),
        };
        let way = way.as_ref().map(|way| format!(" ({})", spaced(way))).unwrap_or_default();
        Ok(Objection { about: format!("{}{way}", spaced(goal)), text, terms })
    }

    /// How those who would be asked would answer, if `npc` proposed the exchange `name`.
    fn answers(
        &self,
        npc: NpcId,
        name: &str,
        arguments: &[&str],
    ) -> Result<Vec<Objection>, WhyNotError> {
        let exchange =
            self.world.exchange_kinds().find(|it| spelling::same(&spaced(it.key), &spaced(name)));
        let exchange = exchange.ok_or_else(|| WhyNotError::NoExchange(name.to_owned()))?;
        let misfit = || {
            let parameters = exchange
                .parameters
                .iter()
                .map(|(name, sort)| format!("{name} ({})", argument_sort(sort)));
            WhyNotError::Arguments(name.to_owned(), Vec::from_iter(parameters).join(", "))
        };
        if arguments.len() != exchange.parameters.len() {
            return Err(misfit());
        }
        let values = exchange.parameters.iter().zip(arguments).map(|((_, sort), text)| {
            let unknown = || WhyNotError::Argument(text.trim().to_owned(), argument_sort(sort));
            self.value(npc, sort, text.trim()).ok_or_else(unknown)
        });
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let [Value::Person(other), rest @ ..] = &values[..] else {
            return Err(misfit());
        };
        let def = rest
            .iter()
            .fold(ExchangeDef::new(exchange.key, npc, *other), |def, value| def.with(*value));
        let answers = match self.world.would_accept(&def) {
            Ok(answers) => answers,
            Err(ExchangeError::Stale(error)) => return Err(error.into()),
            Err(error) => {
                let text = format!("{}.", capitalised(&error.to_string()));
                return Ok(vec![Objection {
                    about: "proposing it".to_owned(),
                    text,
                    terms: Vec::new(),
                }]);
            }
        };
        let objection = |answer: &townsfolk::Answer| {
            let side = |is_for: bool| {
                let worded = answer
                    .reasons
                    .iter()
                    .filter(|it| (it.weight > 0.0) == is_for && !it.because.is_empty());
                let reasons = Vec::from_iter(worded.map(|it| it.because.as_str())).join("; ");
                (!reasons.is_empty())
                    .then(|| format!(" {}: {reasons}.", if is_for { "For" } else { "Against" }))
            };
            let sides = String::from_iter(
                [side(answer.accepts), side(!answer.accepts)].into_iter().flatten(),
            );
            let term = |it: &townsfolk::Reason| {
                (
                    if it.because.is_empty() { "in any case" } else { &it.because }.to_owned(),
                    rounded(it.weight),
                )
            };
            Objection {
                about: format!("{}'s answer", self.name(answer.npc)),
                text: format!(
                    "They would {}.{sides}",
                    if answer.accepts { "accept" } else { "refuse" }
                ),
                terms: answer.reasons.iter().map(term).collect(),
            }
        };
        Ok(answers.iter().map(objection).collect())
    }

    /// The argument of this `sort` that `text` names. The people and places of `npc`'s settlement also go by their names.
    fn value(&self, npc: NpcId, sort: &str, text: &str) -> Option<Value> {
        let settlement = self.world.npc(npc).ok()?.place.settlement();
        let is_called =
            |it: Subject| self.world.entity_name(it).is_some_and(|name| spelling::same(name, text));
        let person =
            || self.world.everyone_in(settlement).map(Subject::from).find(|it| is_called(*it));
        let place = || self.world.places_in(settlement).find(|it| is_called((*it).into()));
        Some(match sort {
            "number" => Value::Number(text.parse().ok()?),
            "time" => Value::Time(text.parse().ok()?),
            "event" => Value::Event(townsfolk::EventId(text.trim_start_matches('#').parse().ok()?)),
            "deed" => Value::Deed(self.world.find_deed(text)?),
            "kind" => Value::Kind(self.world.find_concept(text)?),
            "place" => Value::Place(self.world.find_place(text).or_else(place)?),
            "thing" => Value::Thing(self.world.find_thing(text)?),
            _ => match self.world.find_entity(text).or_else(person)? {
                Subject::Npc(npc) => Value::Person(npc),
                other => Value::Group(other.group()?),
            },
        })
    }
}

/// What is to be typed for an argument of this `sort`, such as `a person's name or key`.
pub fn argument_sort(sort: &str) -> String {
    match sort {
        "number" | "time" => format!("a {sort}"),
        "event" => "an event's number".to_owned(),
        "person" | "place" => format!("a {sort}'s name or key"),
        _ => format!("a {sort}'s key"),
    }
}
