//! `ask` and `brief`: what a character would say.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use townsfolk::spelling::{fold, same};
use townsfolk::{
    BriefDef, Concept, EventId, GameTime, NpcId, Question, Source, Subject, Utterance, World,
};

use crate::generations::anyone;
use crate::output::{CommandOutput, table};
use crate::{inspect, suspects};

#[derive(clap::Args)]
pub(crate) struct AskArgs {
    /// A world file
    file: PathBuf,
    /// A character's id or name
    npc: String,
    /// A person, a group, a place, a kind of thing or of event, an event's number, or `news`. Or `greeting`, `topics`,
    /// `why:PERSON`, `seen:PERSON`, `suspect:EVENT`, or `where:SPAN` for where they were that long ago
    topic: String,
    /// Who is asking, and so is "you"
    #[arg(long, value_name = "NPC")]
    by: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct BriefArgs {
    /// A world file
    file: PathBuf,
    /// A character's id or name
    npc: String,
    /// The topic in hand, as for `ask`
    #[arg(long, value_name = "TOPIC")]
    about: Option<String>,
    /// Whom they are speaking to
    #[arg(long, value_name = "NPC")]
    to: Option<String>,
    /// The most lines
    #[arg(long, value_name = "N", default_value_t = BriefDef::default().lines)]
    lines: usize,
    /// Include their secrets and their lies, each marked as such
    #[arg(long)]
    secrets: bool,
}

pub(crate) fn run(args: &AskArgs) -> Result<CommandOutput> {
    let world = &World::load(&args.file)?;
    let (npc, by) = (
        inspect::find(world, &args.npc)?,
        args.by.as_ref().map(|it| inspect::find(world, it)).transpose()?,
    );
    if same(&args.topic, "topics") && topic(world, npc, &args.topic).is_err() {
        return menu(world, npc, by.context("`topics` needs `--by`, to say who is asking")?);
    }
    let question = question(world, npc, &args.topic)?;
    let said = by.map_or_else(|| world.ask(npc, question), |by| world.ask_by(npc, question, by))?;
    let (name, text) = (world.npc(npc)?.name, world.say(&said));
    let json = json!({ "text": text, "speaker": name, "statements": statements(world, &said) });
    Ok(CommandOutput::new(vec![format!("{name}: \"{text}\"")], json))
}

pub(crate) fn brief(args: &BriefArgs) -> Result<CommandOutput> {
    let world = &World::load(&args.file)?;
    let (npc, mut def) = (inspect::find(world, &args.npc)?, BriefDef::default().lines(args.lines));
    def.about = args.about.as_ref().map(|it| topic(world, npc, it)).transpose()?;
    def.to = args.to.as_ref().map(|it| inspect::find(world, it)).transpose()?;
    def.secrets = args.secrets;
    let brief = world.brief(npc, def)?;
    let lines = brief.iter().map(|line| {
        json!({
            "section": line.section.key(),
            "rank": crate::weights::rounded(line.rank),
            "candour": line.candour.key(),
            "text": world.say(&line.said),
            "statements": statements(world, &line.said),
        })
    });
    let (who, text) = (world.npc(npc)?, world.say_brief(&brief));
    let json =
        json!({ "id": who.key, "name": who.name, "text": text, "lines": Value::from_iter(lines) });
    Ok(CommandOutput::new(text.lines().map(str::to_owned).collect(), json))
}

/// Each question that is worth asking, as `ask` takes it and as `by` would put it.
fn menu(world: &World, npc: NpcId, by: NpcId) -> Result<CommandOutput> {
    let key = |who: NpcId| world.entity_key(who).unwrap_or_default();
    let rows = Vec::from_iter(world.topics(npc, by)?.into_iter().map(|topic| {
        let typed = match topic.question {
            Question::About(Subject::Event(event)) => event.0.to_string(),
            Question::About(Subject::Npc(who)) => key(who).to_string(),
            Question::Why(who) => format!("why:{}", key(who)),
            Question::LastSeen(who) => format!("seen:{}", key(who)),
            Question::Suspect(event) => format!("suspect:{}", event.0),
            _ => "news".to_owned(),
        };
        [typed, world.say(&[topic.prompt])]
    }));
    let json =
        Value::from_iter(rows.iter().map(|[topic, text]| json!({ "topic": topic, "text": text })));
    Ok(CommandOutput::new(table(&rows), json!({ "topics": json })))
}

fn question(world: &World, npc: NpcId, text: &str) -> Result<Question> {
    Ok(match text.split_once(':') {
        Some(("why", who)) => Question::Why(anyone(world, who)?),
        Some(("seen", who)) => Question::LastSeen(anyone(world, who)?),
        Some(("where", ago)) => Question::Whereabouts(world.now() - ago.parse::<GameTime>()?),
        Some(("suspect", about)) => {
            let about = topic(world, npc, about)?;
            let latest = suspects::events(world, npc, about)?.first().copied();
            about.event().or(latest).map_or(about.into(), Question::Suspect)
        }
        _ => match topic(world, npc, text) {
            Err(_) if same(text, "greeting") => Question::Greeting,
            topic => topic?.into(),
        },
    })
}

fn statements(world: &World, said: &[Utterance]) -> Value {
    said.iter().map(|it| statement(world, it)).collect()
}

/// What `text` names, to `npc`. Keys come before names, and their own settlement before others.
pub(crate) fn topic(world: &World, npc: NpcId, text: &str) -> Result<Subject> {
    let plain = fold(text);
    let key = without_article(&plain);
    let home = world.npc(npc)?.home.settlement();
    let local = || {
        let mut places = world.places().filter(|place| place.id.settlement() == home);
        places
            .find(|place| same(place.key, key) || without_article(&fold(place.name)) == key)
            .map(|place| place.id)
    };
    let kind = || {
        [text, key, key.trim_end_matches('s')].into_iter().find_map(|key| world.find_concept(key))
    };
    let is_called = |kind: &Concept| {
        world.concept_name(*kind).is_some_and(|name| without_article(&fold(name)) == key)
    };
    let found = (world.find_entity(text).filter(|entity| entity.npc().is_some()))
        .or_else(|| local().map(Subject::from))
        .or_else(|| kind().map(Subject::from))
        .or_else(|| world.concepts().find(is_called).map(Subject::from))
        .or_else(|| world.find_group(text).or_else(|| world.find_group(key)).map(Subject::from))
        .or_else(|| world.find_thing(text).map(Subject::from))
        .or_else(|| world.find_place(text).map(Subject::from))
        .or_else(|| (key == "news").then_some(Concept::EVENT.into()));
    if let Some(found) = found {
        return Ok(found);
    }
    if let Ok(number) = key.trim_start_matches('#').parse() {
        world.who_knows(EventId(number))?;
        return Ok(EventId(number).into());
    }
    if world.npcs().any(|other| {
        same(other.name, &plain) || other.name.split_whitespace().any(|word| same(word, &plain))
    }) {
        return Ok(inspect::find(world, text)?.into());
    }
    bail!(
        "`{text}` is not a person, a group, a place, a kind of thing or a kind of event in this world"
    )
}

/// `text` is folded, and so has `_` between its words.
fn without_article(text: &str) -> &str {
    ["a_", "an_", "the_"].iter().find_map(|article| text.strip_prefix(article)).unwrap_or(text)
}

fn statement(world: &World, said: &Utterance) -> Value {
    let id = |who: NpcId| world.entity_key(who);
    let kind = |kind: Option<Concept>| kind.and_then(|kind| world.concept_key(kind));
    let rounded = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
    let tie = said.tie.map(|tie| json!({ "from": world.entity_key(tie.from), "kind": world.tie_kind_key(tie.kind), "to": world.entity_key(tie.to), "weight": rounded(tie.weight) }));
    let source = match said.source {
        Source::Told(_) => "told",
        Source::Authored => "authored",
        _ => "seen",
    };
    json!({
        "key": said.key, "who": said.who.and_then(id), "whom": said.whom.and_then(id), "what": kind(said.what),
        "object": kind(said.object), "place": said.place.and_then(|place| world.place(place).ok()).map(|place| place.name),
        "count": said.count, "event": said.event.map(|event| event.0), "opinion": rounded(said.opinion),
        "certainty": rounded(said.certainty), "source": source, "tellers": Vec::from_iter(said.tellers.iter().map(|who| id(*who))),
        "tie": tie, "when": said.when.map(|when| when.key()), "part_of_day": said.when.and_then(|when| when.part()).map(|part| part.key()),
        "thing": said.thing.and_then(|thing| world.entity_key(thing)), "payload": said.payload,
        "topic": said.topic,
    })
}
