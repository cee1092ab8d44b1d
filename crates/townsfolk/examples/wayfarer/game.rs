//! Getting about, handling things, and passing time.

use std::collections::BTreeMap;
use std::error::Error;

use townsfolk::{
    Action, Budget, Content, EventDef, GameTime, NewsKind, NpcDef, NpcId, PlaceId, Source, Subject,
    ThingInfo, World, WorldDef,
};

use crate::words::{choose, list, sentence};

pub(crate) type Result<T = String> = std::result::Result<T, Box<dyn Error>>;

pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) you: NpcId,
}

const HELP: &str = "\
look                         see who and what is here
map                          list every place
go PLACE                     walk there
steal THING                  take what lies here; someone may see
give THING to PERSON         make a friend, or answer a notice
ask PERSON [about TOPIC]     for news, or about anyone, anything, or `me`
lie to PERSON about PERSON   blame your last theft on another
confess to PERSON            tell the truth about it
word                         how far word of your thefts has got
notices                      what people are asking for
wait [20m]                   let time pass
sleep [30 days]              until morning, or for longer
save [FILE], load [FILE], quit";

impl Game {
    pub(crate) fn begin() -> Result<Self> {
        let mut world = World::new(&Content::village(), WorldDef::seeded(1))?;
        world.live(GameTime::days(5) + GameTime::hours(19))?;
        let inn = world.find_place("inn").ok_or("no inn")?;
        let you = world.spawn(NpcDef::player("you").name("the stranger").home(inn))?;
        Ok(Self { world, you })
    }

    pub(crate) fn obey(&mut self, line: &str) -> Result {
        let (verb, written) =
            line.split_once(' ').map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
        let (rest, file) =
            (written.to_lowercase(), if written.is_empty() { "wayfarer.world" } else { written });
        let rest = rest.strip_prefix("to ").unwrap_or(&rest);
        let pair = |joint: &str, usage: &'static str| rest.split_once(joint).ok_or(usage);
        match verb.to_lowercase().as_str() {
            "look" | "l" | "" => self.look(),
            "help" | "?" => Ok(HELP.to_owned()),
            "map" => Ok(sentence(&format!(
                "you could go to {}",
                list(self.world.places().map(|place| place.name))
            ))),
            "go" | "walk" => self.go(rest),
            "steal" | "take" => self.steal(rest),
            "give" => pair(" to ", "Give what, to whom? Try `give bread to tam`.")
                .map(|(what, who)| self.give(what, who))?,
            "ask" | "talk" => {
                let (who, topic) = rest.split_once(" about ").unwrap_or((rest, "news"));
                self.ask(who, topic)
            }
            "lie" => pair(" about ", "Lie to whom, about whom? Try `lie to tam about garth`.")
                .map(|(who, whom)| self.lie(who, whom))?,
            "confess" => self.confess(rest),
            "word" => self.word(),
            "notices" => Ok(self.notices()),
            "wait" => self.wait(rest),
            "sleep" => self.sleep(rest),
            "save" => self.world.save(file).map(|()| Ok(format!("Saved to {file}.")))?,
            "load" => self.load(file),
            _ => Err(format!("You cannot `{verb}`. Type `help` for what you can do.").into()),
        }
    }

    pub(crate) fn look(&self) -> Result {
        let (world, here) = (&self.world, self.here()?);
        let (hour, minute) = world.now().clock();
        let mut doing = BTreeMap::<_, Vec<_>>::new();
        for npc in self.company()? {
            let deed = if let Some(Action::Perform { deed, .. }) = world.npc(npc)?.action {
                world.deed_name(deed)
            } else {
                None
            };
            doing.entry(deed).or_default().push(self.name(npc));
        }
        let people = doing.into_iter().map(|(deed, names)| match (deed, &names[..]) {
            (None, _) => ("You see", list(names)),
            (Some(deed), [name]) => (*name, deed.to_owned()),
            (Some(deed), _) => ("Each of", format!("{} {deed}", list(names))),
        });
        let lines = [
            ("There is", list(world.things_at(here)?.map(|thing| self.describe(thing)))),
            ("You carry", list(world.carried_by(self.you)?.map(|thing| self.describe(thing)))),
            ("Paths lead to", list(world.exits(here)?.map(|exit| self.name(exit)))),
        ];
        let lines = people
            .chain(lines)
            .filter(|(_, all)| !all.is_empty())
            .map(|(lead, all)| format!("\n{}", sentence(&format!("{lead} {all}"))));
        Ok(crate::words::wrapped(&format!(
            "Day {}, {hour:02}:{minute:02}. You are at {}.{}",
            world.now().as_days() + 1,
            self.name(here),
            String::from_iter(lines)
        )))
    }

    fn go(&mut self, name: &str) -> Result {
        let place = choose(
            name,
            "place",
            self.world.places().map(|place| (place.id, format!("{} {}", place.key, place.name))),
        )?;
        let walk = self.world.travel_time(self.here()?, place)?.ok_or("There is no way there.")?;
        self.world.live(walk)?;
        self.world.move_to(self.you, place)?;
        self.look()
    }

    fn steal(&mut self, name: &str) -> Result {
        let here = self.here()?;
        let loot = choose(
            name,
            "thing here",
            self.world.things_at(here)?.map(|thing| (thing, self.key(thing.kind))),
        )?;
        self.world.move_some(loot.id, 1, self.you)?;
        let Some(owner) = loot.owner else {
            return Ok(format!("You pick up {}, which is no one's.", self.name(loot.kind)));
        };
        let theft = self.world.happen(
            EventDef::new("theft", here).by(self.you).to(owner).object(self.key(loot.kind)),
        )?;
        let mut onlookers = [Vec::new(), Vec::new()];
        for npc in self.world.who_knows(theft)?.into_iter().filter(|npc| *npc != self.you) {
            let saw_you =
                self.world.belief(npc, theft)?.is_some_and(|belief| belief.doer().is_some());
            onlookers[usize::from(saw_you)].push(self.name(npc));
        }
        let seen = match onlookers.map(list) {
            [_, faces] if !faces.is_empty() => format!("You are seen by {faces}."),
            [noise, _] if !noise.is_empty() => {
                format!("It is noticed by {noise}, but not who did it.")
            }
            _ => "No one notices.".to_owned(),
        };
        Ok(format!("You steal {} from {}. {seen}", self.name(loot.kind), self.name(owner)))
    }

    fn give(&mut self, what: &str, who: &str) -> Result {
        let gift = choose(
            what,
            "thing of yours",
            self.world.carried_by(self.you)?.map(|thing| (thing, self.key(thing.kind))),
        )?;
        let taker = self.someone_here(who)?;
        let quest = self
            .world
            .quests()
            .find(|quest| quest.giver == taker && self.world.is_a(gift.kind, quest.wants));
        self.world.give(self.you, taker, gift.id)?;
        let thanks = if quest.is_some() { " It is just what they were asking for." } else { "" };
        let events = self.pass(GameTime::minutes(1))?;
        Ok(format!("You give {} to {}.{thanks}{events}", self.name(gift.kind), self.name(taker)))
    }

    fn notices(&self) -> String {
        let notices = self.world.quests().map(|quest| {
            format!("{} asks for {}.", self.name(quest.giver), self.name(quest.wants))
        });
        Some(Vec::from_iter(notices).join("\n"))
            .filter(|all| !all.is_empty())
            .unwrap_or("No one is asking for anything.".to_owned())
    }

    fn wait(&mut self, span: &str) -> Result {
        let span = if span.is_empty() {
            GameTime::minutes(20)
        } else {
            span.parse().map_err(|_| "How long? Try `wait 20m` or `wait 2h`.")?
        };
        if span > GameTime::days(1) {
            return Err("For more than a day, `sleep`.".into());
        }
        let events = self.pass(span)?;
        Ok(format!("Time passes.{events}\n{}", self.look()?))
    }

    fn sleep(&mut self, span: &str) -> Result {
        let number = span.split([' ', 'd']).next().and_then(|number| number.parse().ok());
        let nights = match span {
            "" => 1,
            "a week" => 7,
            "a month" => 30,
            _ => number
                .filter(|days| (1..=365).contains(days))
                .ok_or("How many days, up to 365? Try `sleep 30 days`.")?,
        };
        let morning = GameTime::days((self.world.now() - GameTime::hours(8)).as_days() + nights)
            + GameTime::hours(8);
        while self.world.now() < morning {
            // A game with frames would draw one between these.
            self.world.skip_towards(morning, Budget::units(50_000))?;
        }
        Ok(format!("You wake.\n{}", self.look()?))
    }

    fn load(&mut self, file: &str) -> Result {
        let world = World::load(file)?;
        self.you = world.players().next().ok_or("That world has no player in it.")?.id;
        self.world = world;
        self.look()
    }

    /// Lets time pass, and tells what befell the player in it, each on a line of its own.
    pub(crate) fn pass(&mut self, span: GameTime) -> Result {
        self.world.live(span)?;
        let befell =
            self.world.news().iter().filter(|news| news.npc == self.you).filter_map(|news| {
                match &news.kind {
                    NewsKind::Learnt { source: Source::Told(teller), event, .. } => {
                        self.quote(*teller, *event).ok()
                    }
                    NewsKind::Learnt { source: Source::Seen, said, .. }
                        if said
                            .iter()
                            .any(|said| said.event.is_some() && said.who != Some(self.you)) =>
                    {
                        Some(format!("You see it for yourself. {}", self.world.say(said)))
                    }
                    NewsKind::Asked { from, topic, need: true, .. } => {
                        Some(format!("{} asks you for {}.", self.name(*from), self.name(*topic)))
                    }
                    _ => None,
                }
            });
        Ok(befell.map(|line| format!("\n{line}")).collect())
    }

    pub(crate) fn here(&self) -> Result<PlaceId> {
        Ok(self.world.npc(self.you)?.place)
    }

    pub(crate) fn company(&self) -> Result<Vec<NpcId>> {
        Ok(self
            .world
            .present_at(self.here()?)?
            .iter()
            .copied()
            .filter(|npc| *npc != self.you)
            .collect())
    }

    pub(crate) fn name(&self, entity: impl Into<Subject>) -> &str {
        self.world.entity_name(entity).unwrap_or("someone")
    }

    pub(crate) fn key(&self, entity: impl Into<Subject>) -> String {
        self.world.entity_key(entity).unwrap_or_default()
    }

    fn describe(&self, thing: ThingInfo) -> String {
        let count = if thing.count > 1 { format!(" x{}", thing.count) } else { String::new() };
        format!("{}{count}{}", self.name(thing.kind), if thing.on_sale { " for sale" } else { "" })
    }
}
