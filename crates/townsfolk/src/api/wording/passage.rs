//! Some statements being put into words, each in the light of those before it.

use townsfolk_core::{Gender, NpcId, Obstacle, Subject};
use townsfolk_memory::Source;
use townsfolk_mind::{DayPart, Utterance, When};
use townsfolk_speech::{NEEDED, Phrasebook, Variables};
use xxhash_rust::xxh3::xxh3_64;

use super::INTENSE;
use crate::World;

pub(super) struct Passage<'a> {
    world: &'a World,
    book: &'a Phrasebook,
    /// The last statement that was put into words.
    last: Option<&'a Utterance>,
    /// Everyone who has been named so far.
    named: Vec<NpcId>,
}

/// What a statement is put as in a language that has no words for it.
const STAND_INS: [(&str, &str); 9] = [
    ("tie-was", "tie-past"),
    ("person-mourned", "person-opinion"),
    ("person-unknown", "dont-know"),
    ("no-suspect", "dont-know"),
    ("at-scene", "person-seen"),
    ("greeting-stranger", "greeting"),
    ("greeting-again", "greeting"),
    ("greeting-long", "greeting"),
    ("greeting-risen", "greeting"),
];

impl<'a> Passage<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        Self { world, book: world.phrasebook(), last: None, named: Vec::new() }
    }

    /// The next sentence, unless the language can do without it.
    pub(super) fn sentence(&mut self, said: &'a Utterance) -> Option<String> {
        let mut variables = self.variables(said);
        let stand_in = STAND_INS.iter().find(|(key, _)| *key == said.key).map(|(_, other)| *other);
        let claim = [said.key]
            .into_iter()
            .chain(stand_in)
            .find_map(|key| self.claim(key, said, &variables));
        let claim = claim.or_else(|| NEEDED.contains(&said.key).then(|| said.key.to_owned()))?;
        self.named.extend(people_in(said).into_iter().flatten());
        self.last = Some(said);
        // A greeting or a question has punctuation of its own.
        if said.key.starts_with("greeting") || said.key.starts_with("ask-") {
            return Some(self.book.capitalised(&claim));
        }
        variables.set("claim", claim);
        Some(self.book.capitalised(&self.book.text("sentence", &variables)?))
    }

    /// All that the messages for `said` are given.
    pub(super) fn variables(&self, said: &Utterance) -> Variables<'a> {
        let mut variables = Variables::new();
        let [who, whom, teller, origin] = people_in(said).map(|it| it.map(Subject::from));
        let [who, whom] = said.tie.map_or([who, whom], |tie| [Some(tie.from), Some(tie.to)]);
        for (role, entity) in [("who", who), ("whom", whom), ("teller", teller), ("origin", origin)]
        {
            self.set_person(&mut variables, role, entity, said);
        }
        self.set_places(&mut variables, said);
        self.set_kinds(&mut variables, said);
        self.set_manner(&mut variables, said);
        variables
    }

    /// The words for `said` under `key`, by the most particular message that the language has.
    fn claim(&self, key: &str, said: &Utterance, variables: &Variables<'_>) -> Option<String> {
        let kinds =
            said.what.into_iter().flat_map(|kind| self.world.defs.catalog().concepts.lineage(kind));
        let topics = kinds.filter_map(|kind| self.world.concept_key(kind));
        let topics = topics
            .chain(said.tie.and_then(|tie| self.world.tie_kind_key(tie.kind)))
            .chain(said.topic.as_deref());
        let mut messages = topics.map(|topic| format!("{key}-{topic}")).chain([key.to_owned()]);
        messages.find_map(|message| self.book.text(&message, variables))
    }

    fn set_person(
        &self,
        variables: &mut Variables<'a>,
        role: &str,
        entity: Option<Subject>,
        said: &Utterance,
    ) {
        let (world, npc, [.., teller, _]) =
            (self.world, entity.and_then(Subject::npc), people_in(said));
        let (name, gender) = (entity.and_then(|it| world.entity_name(it)), self.gender(npc));
        let is_party = role.starts_with("who");
        let is = match entity {
            _ if npc == Some(said.speaker) => "speaker",
            _ if npc.is_some() && npc == said.voice.as_ref().and_then(|it| it.listener) => {
                "listener"
            }
            _ if name.is_none() => "unknown",
            Some(Subject::Group(_)) => "group",
            _ if is_party && npc.is_some() && npc == teller => "teller",
            _ => "named",
        };
        let put_as = match is {
            "teller" => gender.key(),
            "named" if role != "origin" && npc.is_some_and(|it| self.is_in_focus(it, said)) => {
                gender.key()
            }
            "named" => "name",
            other => other,
        };
        let table = match entity {
            Some(Subject::Group(_)) => "group",
            Some(Subject::Place(_)) => "place",
            Some(Subject::Concept(_)) => "concept",
            Some(Subject::Thing(_)) => "thing",
            _ => "person",
        };
        let mention = said.voice.iter().flat_map(|it| &it.people).find(|it| Some(it.who) == npc);
        let (is_familiar, is_dead) =
            mention.map_or((false, false), |it| (it.is_familiar, it.is_dead));
        let known = if is_familiar { "well" } else { "little" };
        for (attribute, value) in [
            ("is", is),
            ("as", put_as),
            ("gender", gender.key()),
            ("known", known),
            ("dead", yes_if(is_dead)),
        ] {
            variables.set(format!("{role}-{attribute}"), value);
        }
        let key = entity.and_then(|it| world.entity_key(it)).unwrap_or_default();
        self.book.name(variables, role, (table, &key), name.unwrap_or_default());
        let text = |variable: &str| {
            variables.get(variable.to_owned()).and_then(text_of).map(str::to_owned)
        };
        let full = text(role).unwrap_or_default();
        // A language that has renamed them gives a first name of its own, or has none.
        let first = npc
            .filter(|_| Some(&*full) == name)
            .and_then(|it| world.first_name(it))
            .map(str::to_owned);
        let called = text(&format!("{role}-short"))
            .or(first)
            .filter(|_| is_familiar && is != "speaker")
            .unwrap_or(full.clone());
        // No one says that their wife is their wife.
        let is_own_tie = said.tie.is_some_and(|tie| {
            Some(tie.kind) == mention.and_then(|it| it.kin) && tie.from == said.speaker.into()
        });
        let kin = mention
            .filter(|_| !is_own_tie)
            .and_then(|it| world.tie_kind_key(it.kin?))
            .and_then(|kind| {
                let again = yes_if(npc.is_some_and(|it| self.named.contains(&it)));
                let about = [
                    ("name", &*called),
                    ("gender", gender.key()),
                    ("again", again),
                    ("dead", yes_if(is_dead)),
                ];
                self.book.text(&format!("kin-{kind}"), &Variables::from_iter(about))
            });
        variables.set(role.to_owned(), kin.unwrap_or_else(|| called.clone()));
        variables.set(format!("{role}-name"), called);
    }

    /// Whether a pronoun can only mean `npc`. They were in the last sentence, and no one else of their gender is in that or in this.
    fn is_in_focus(&self, npc: NpcId, said: &Utterance) -> bool {
        let (gender, voice) = (self.gender(Some(npc)), said.voice.as_ref());
        let Some(last) = self.last.filter(|_| voice.is_some() && gender != Gender::Unspecified)
        else {
            return false;
        };
        let present = [Some(said.speaker), voice.and_then(|it| it.listener)];
        let mut others =
            people_in(last).into_iter().chain(people_in(said)).filter(|it| !present.contains(it));
        people_in(last)[..2].contains(&Some(npc))
            && others.all(|it| it == Some(npc) || self.gender(it) != gender)
    }

    fn gender(&self, npc: Option<NpcId>) -> Gender {
        npc.and_then(|it| self.world.gender(it).ok()).unwrap_or_default()
    }

    fn set_places(&self, variables: &mut Variables<'a>, said: &Utterance) {
        let (world, book) = (self.world, self.book);
        let place = said.place.and_then(|place| world.place(place).ok());
        let [key, name, settlement_key, settlement_name] = place
            .map(|it| [it.key, it.name, it.settlement_key, it.settlement_name])
            .unwrap_or_default();
        book.name(variables, "place", ("place", key), name);
        book.name(variables, "settlement", ("settlement", settlement_key), settlement_name);
        if let Some(Obstacle::Cut(one, other)) = said.obstacle
            && let Ok(beyond) = world.place(if said.place == Some(one) { other } else { one })
        {
            book.name(variables, "beyond", ("place", beyond.key), beyond.name);
        }
        let speaker = world.npc(said.speaker).ok();
        variables.set(
            "place-is",
            match (place, speaker) {
                (None, _) => "unknown",
                _ if said.voice.is_some()
                    && self.last.is_some_and(|last| last.place == said.place) =>
                {
                    "same"
                }
                (Some(place), Some(speaker))
                    if place.id.settlement() != speaker.place.settlement() =>
                {
                    "far"
                }
                (Some(place), Some(speaker))
                    if place.id == speaker.home && said.voice.is_some() =>
                {
                    "home"
                }
                _ => "near",
            },
        );
    }

    fn set_kinds(&self, variables: &mut Variables<'a>, said: &Utterance) {
        let (world, book) = (self.world, self.book);
        for (role, kind) in [("what", said.what), ("object", said.object)] {
            let (key, name) =
                kind.and_then(|it| world.concept_key(it).zip(world.concept_name(it))).unzip();
            book.name(
                variables,
                role,
                ("concept", key.unwrap_or_default()),
                name.unwrap_or_default(),
            );
            variables.set(format!("{role}-is"), key.unwrap_or("unknown"));
        }
        let kind = said.tie.and_then(|tie| world.tie_kind_key(tie.kind)).unwrap_or_default();
        book.name(variables, "kind", ("tie", kind), &kind.replace('_', " "));
        variables.set("holds", yes_if(said.tie.is_some_and(|tie| tie.weight > 0.0)));
        let table = match said.key {
            "self-trade" => "archetype",
            "feels" => "emotion",
            "needs" => "need",
            _ => "trait",
        };
        let topic = said.topic.as_deref().unwrap_or_default();
        book.name(variables, "topic", (table, topic), &topic.replace('_', " "));
    }

    fn set_manner(&self, variables: &mut Variables<'a>, said: &Utterance) {
        let ([who, whom, teller, _], voice) = (people_in(said), said.voice.as_ref());
        // A teller, and how sure the speaker is, are given once for all that follows from them.
        let group = |it: &Utterance| {
            it.tie
                .filter(|tie| tie.weight > 0.0 && voice.is_some())
                .and_then(|tie| Some((tie.kind, tie.to.group()?)))
        };
        let continues = self.last.is_some_and(|last| {
            let is_of_a_piece = last.event.is_some() && last.event == said.event
                || group(last).is_some() && group(last) == group(said);
            is_of_a_piece && (last.source, last.key) == (said.source, said.key)
        });
        // No one wonders whether a thing happened to them.
        let is_lived = voice.is_some()
            && teller.is_none()
            && said.key == "happened"
            && who == Some(said.speaker);
        let certainty = band(
            if is_lived { 1.0 } else { said.certainty },
            &[(0.85, "sure"), (0.55, "fairly")],
            "unsure",
        );
        let attitudes = [(0.7, "loves"), (0.2, "likes"), (-0.2, "neutral"), (-0.6, "dislikes")];
        let stance =
            band(voice.map_or(0.0, |it| it.regard), &[(0.25, "warm"), (-0.25, "plain")], "cold");
        let mood = voice.and_then(|it| it.mood.as_deref()).unwrap_or("calm");
        let seed = format!(
            "{:?}",
            (
                said.speaker.to_bits(),
                said.key,
                [who, whom].map(|it| it.map(NpcId::to_bits)),
                said.event.map(|it| it.0),
                stance,
                mood
            )
        );
        let variant =
            voice.map_or("a", |_| ["a", "b", "c"][(xxh3_64(seed.as_bytes()) % 3) as usize]);
        for (name, value) in [
            ("key", said.key),
            ("continues", yes_if(continues)),
            ("source", if teller.is_some() { "told" } else { "own" }),
            ("certainty", certainty),
            ("attitude", band(said.opinion, &attitudes, "hates")),
            ("level", if said.opinion >= INTENSE { "high" } else { "low" }),
            ("when", said.when.map_or("unknown", When::key)),
            ("part", said.when.and_then(When::part).map_or("unknown", DayPart::key)),
            ("speaker-gender", self.gender(Some(said.speaker)).key()),
            ("style", if voice.is_some() { "spoken" } else { "plain" }),
            ("stance", stance),
            ("variant", variant),
        ] {
            variables.set(name, value);
        }
        variables.set("mood", mood.to_owned());
        variables.set("count", said.count);
    }
}

/// Its `who`, its `whom`, its teller, and its first teller if that is worth a mention.
fn people_in(said: &Utterance) -> [Option<NpcId>; 4] {
    let teller = if let Source::Told(teller) = said.source { Some(teller) } else { None };
    let (parties, origin) = ([said.who, said.whom], said.tellers.first().copied());
    // "Ann had it from Bo that Bo..." and "Bo had it from Ann that Bo..." both stutter.
    let is_apart = |origin: &NpcId| {
        teller.is_some_and(|teller| teller != *origin && !parties.contains(&Some(teller)))
            && !parties.contains(&Some(*origin))
    };
    [said.who, said.whom, teller, origin.filter(is_apart)]
}

fn text_of<'a>(value: &'a townsfolk_speech::Variable<'_>) -> Option<&'a str> {
    if let townsfolk_speech::Variable::String(text) = value { Some(text) } else { None }
}

fn yes_if(holds: bool) -> &'static str {
    if holds { "yes" } else { "no" }
}

/// The name of the first band that `value` reaches.
fn band(value: f32, bands: &[(f32, &'static str)], otherwise: &'static str) -> &'static str {
    bands.iter().find(|(least, _)| value >= *least).map_or(otherwise, |(_, name)| name)
}
