//! `[person.*]` and `[thing.*]`, and the memories that people start with.

use std::collections::BTreeSet;

use townsfolk_core::spelling::{fold, same};
use townsfolk_core::{
    Catalog, Concept, Gender, Holder, KeyIndex, Looks, NpcId, PlaceId, SettlementId, Subject,
    ThingId,
};
use townsfolk_memory::{Link, Opinion, Strength};
use townsfolk_mind::{ArchetypeId, Identity, InitialMemory, MindRules};
use townsfolk_social::Tie;
use townsfolk_stage::{Body, ThingSpec};

use crate::compile::affect::amounts;
use crate::compile::behaviour::memory_params;
use crate::compile::catalog::CatalogKeys;
use crate::compile::checker::{Checker, Section, SectionEntry, in_order};
use crate::compile::disposition;
use crate::compile::disposition::DispositionFields;
use crate::compile::places::Geography;
use crate::compile::social::social_params;
use crate::read::parsed::ParsedContent;
use crate::read::sheets::PersonSource;
use crate::schema::{Spanned, Text};
use crate::{PersonPlan, ThingPlan, TiePlan, schema};

/// The strength of a written memory that gives none.
const STRENGTH: f32 = 8.0;
/// The opinion on a written memory that gives none.
const OPINION: f32 = 0.5;

/// What people and things refer to.
pub(crate) struct CastContext<'a> {
    pub(crate) catalog_keys: &'a CatalogKeys<'a>,
    pub(crate) catalog: &'a Catalog,
    pub(crate) geography: &'a Geography<'a>,
    pub(crate) archetypes: &'a Section<'a, schema::ArchetypeToml>,
    pub(crate) rules: &'a MindRules,
    pub(crate) parsed: &'a ParsedContent<'a>,
}

pub(crate) struct PeopleAndThings<'a> {
    pub(crate) context: CastContext<'a>,
    pub(crate) people: Section<'a, PersonSource>,
    pub(crate) things: Section<'a, schema::ThingToml>,
    /// The key of each group, by its stand-in id. They are filled in once the groups have been compiled.
    pub(crate) group_keys: Vec<String>,
    /// The identity of each of `people`, or `None` where a mistake has been reported.
    identities: Vec<Option<Identity>>,
    /// The positions in `people` of those with each name.
    names: KeyIndex,
    /// The plan of each of `things`, or `None` where a mistake has been reported.
    plans: Vec<Option<ThingPlan>>,
}

impl<'a> PeopleAndThings<'a> {
    pub(crate) fn compile<'f: 'a>(
        check: &mut Checker<'f>,
        context: CastContext<'a>,
        people: Section<'a, PersonSource>,
        things: Section<'a, schema::ThingToml>,
    ) -> Self {
        let cast = &context.parsed.cast;

        let mut names = KeyIndex::default();
        for (position, entry) in (0..).zip(&people.entries) {
            cast.name(entry.def).inspect(|name| names.insert(name, position));
        }
        let mut people_and_things = Self {
            context,
            people,
            things,
            group_keys: Vec::new(),
            names,
            identities: Vec::new(),
            plans: Vec::new(),
        };
        people_and_things.identities = (0..)
            .zip(&people_and_things.people.entries)
            .map(|(number, entry)| {
                cast.read(entry.def, |def| {
                    people_and_things.identity(check, number, entry.key, def)
                })
            })
            .collect();
        let mut loads = vec![0; people_and_things.identities.len()];
        people_and_things.plans = (0..)
            .zip(&people_and_things.things.entries)
            .map(|(number, entry)| people_and_things.thing(check, number, entry, &mut loads))
            .collect();
        people_and_things
    }

    pub(crate) fn things(&self) -> Vec<ThingPlan> {
        self.plans.iter().flatten().cloned().collect()
    }

    /// The archetypes that anyone has.
    pub(crate) fn archetypes_in_use(&self) -> BTreeSet<usize> {
        let mut archetypes = BTreeSet::new();
        archetypes.extend(self.identities.iter().flatten().map(|it| usize::from(it.archetype.0)));
        archetypes
    }

    /// How many of the people are not animals, and are not among the `dead`.
    pub(crate) fn population(&self, dead: &BTreeSet<NpcId>) -> usize {
        let archetypes = self
            .identities
            .iter()
            .flatten()
            .filter(|it| !dead.contains(&it.id))
            .filter_map(|it| self.context.rules.archetype(it.archetype));
        archetypes.filter(|archetype| !archetype.animal).count()
    }

    /// The person with this `name`, spelt just so if `exactly`. It is an error if there are several.
    pub(crate) fn find_by_name(&self, name: &str, exactly: bool) -> Option<Result<NpcId, String>> {
        let is_called = |position: &u32| {
            let own = self.context.parsed.cast.name(self.people.entries[*position as usize].def);
            own.is_some_and(|own| own == name || !exactly && same(own, name))
        };
        let mut found = self.names.candidates(name).filter(is_called);
        let first = NpcId::first_in(found.next()?);
        Some(found.next().map_or(Ok(first), |_| {
            Err(format!("more than one person is called `{name}`; give an id"))
        }))
    }

    pub(crate) fn find_thing(&self, key: &str) -> Option<ThingId> {
        self.things.position(key).map(|number| ThingId::new(SettlementId(0), number as u32))
    }

    /// The thing that `name` refers to, unless it has a mistake.
    pub(crate) fn thing_plan(&self, check: &mut Checker<'_>, name: &Text) -> Option<&ThingPlan> {
        self.plans[check.find(&self.things, name)?].as_ref()
    }

    /// Checks each person and their memories, and keeps nothing.
    pub(crate) fn check_people(&self, check: &mut Checker<'_>) {
        self.written_memories(check, |_, _| {});
        for (entry, identity) in self.people.entries.iter().zip(&self.identities) {
            self.context
                .parsed
                .cast
                .read(entry.def, |def| self.person(check, entry, def, *identity, Vec::new()));
        }
    }

    /// Checks each of the memories that are written apart from their owner, and hands it to `keep`.
    fn written_memories(
        &self,
        check: &mut Checker<'_>,
        mut keep: impl FnMut(NpcId, Vec<InitialMemory>),
    ) {
        self.context.parsed.for_each_memory(|written| {
            let who = self.npc(check, &written.who);
            let priors =
                written.remembers.iter().filter_map(|memory| self.remembered(check, memory));
            let priors = priors.flatten().collect();
            if let Some(who) = who {
                keep(who, priors);
            }
        });
    }

    pub(crate) fn people(&self, check: &mut Checker<'_>, ties: &[TiePlan]) -> Vec<PersonPlan> {
        let mut memories = vec![Vec::new(); self.identities.len()];
        for plan in self.plans.iter().flatten() {
            if let Holder::Npc(carrier) = plan.holder {
                memories[carrier.slot()]
                    .extend(thing_links(plan, Some(plan.holder), 1.0).map(fading));
            }
        }
        // Whoever has a tie to someone, warm or not, knows where they work and live.
        for plan in ties {
            if let TiePlan::True(Tie { from: Subject::Npc(from), to: Subject::Npc(to), .. }) = plan
                && let Some(other) = self.identities[to.slot()].filter(|_| from != to)
            {
                let links = [
                    Link::new(Concept::PERSON, other.id),
                    judged(other.id, other.home, 0.3),
                    judged(other.id, other.work, 0.6),
                ];
                memories[from.slot()].extend(
                    links.map(|link| InitialMemory { link, strength: Strength::Permanent }),
                );
            }
        }
        self.written_memories(check, |who, priors| memories[who.slot()].extend(priors));
        let entries = self.people.entries.iter().zip(&self.identities).zip(memories);
        entries
            .filter_map(|((entry, identity), priors)| {
                self.context
                    .parsed
                    .cast
                    .read(entry.def, |def| self.person(check, entry, def, *identity, priors))
            })
            .collect()
    }

    /// For each settlement, what all who live there know.
    pub(crate) fn lore(&self, check: &mut Checker<'_>) -> Vec<Vec<InitialMemory>> {
        let mut lore = vec![Vec::new(); self.context.geography.layouts.len()];
        for (entry, lore) in self.context.geography.settlements.entries.iter().zip(&mut lore) {
            for written in &entry.def.remembers {
                match (&written.get_ref().thing, &written.get_ref().person) {
                    (None, None) => lore.extend(self.remembered(check, written).into_iter().flatten()),
                    _ => check.report(written, "a whole settlement can remember a `place` or a `kind`, but not one thing or person"),
                }
            }
        }
        lore
    }

    fn identity(
        &self,
        check: &mut Checker<'_>,
        number: u32,
        key: &Text,
        def: &schema::PersonToml,
    ) -> Option<Identity> {
        let archetype = check.find(self.context.archetypes, &def.archetype);
        let home = self.context.geography.find(check, &def.home);
        let work = def.work.as_ref().map(|work| self.context.geography.find(check, work));
        let gender = def
            .gender
            .as_ref()
            .and_then(|text| check.accept(text, gender(text.get_ref())))
            .unwrap_or_default();
        let (archetype, home) = (archetype?, home?);
        let places = &self.context.geography.layouts[home.settlement().index()];
        let usual = self.context.rules.archetypes[archetype].workplace(
            home,
            places.iter().map(|place| place.kind),
            self.context.catalog,
        );
        Some(Identity {
            id: NpcId::first_in(number),
            archetype: ArchetypeId(archetype as u16),
            home,
            work: work.unwrap_or(Some(usual))?,
            gender,
            routine: def
                .routine
                .first()
                .and_then(|_| self.context.rules.find_personal_routine(key.get_ref())),
        })
    }

    fn thing(
        &self,
        check: &mut Checker<'_>,
        number: u32,
        entry: &SectionEntry<'_, schema::ThingToml>,
        loads: &mut [usize],
    ) -> Option<ThingPlan> {
        let def = entry.def;
        let kind = self.context.catalog_keys.find(check, &def.kind);
        let owner = def.owner.as_ref().and_then(|owner| self.npc(check, owner));
        let count = def.count.as_ref().map_or(1, |count| check.count(count, "`count`"));
        let condition = def
            .condition
            .as_ref()
            .and_then(|condition| check.number(condition, "`condition`", 0.01..=1.0));
        let holder = match (&def.at, &def.carried_by) {
            (Some(place), None) => Holder::Place(self.context.geography.find(check, place)?),
            (None, Some(name)) => {
                let carrier = self.npc(check, name)?;
                loads[carrier.slot()] += 1;
                if loads[carrier.slot()] > Body::MOST_CARRIED {
                    check.report(
                        name,
                        format!("no one can carry more than {} things", Body::MOST_CARRIED),
                    );
                } else if def.on_sale {
                    check.report(name, "what is on sale must be `at` a place");
                }
                Holder::Npc(carrier)
            }
            _ => check.accept(
                entry.key,
                Err(format!("the thing `{}` needs either `at` or `carried_by`", entry.key)),
            )?,
        };
        let owner = owner.or(Subject::from(holder).npc());
        let spec = ThingSpec {
            kind: kind?,
            owner,
            count,
            condition: condition.unwrap_or(1.0),
            on_sale: def.on_sale,
        };
        Some(ThingPlan {
            key: Some(entry.key()),
            id: ThingId::new(SettlementId(0), number),
            spec,
            holder,
        })
    }

    fn person(
        &self,
        check: &mut Checker<'_>,
        entry: &SectionEntry<'_, PersonSource>,
        def: &schema::PersonToml,
        identity: Option<Identity>,
        mut priors: Vec<InitialMemory>,
    ) -> Option<PersonPlan> {
        for written in &def.remembers {
            priors.extend(self.remembered(check, written).into_iter().flatten());
        }
        let archetype =
            identity.and_then(|identity| self.context.rules.archetype(identity.archetype));
        let memory = memory_params(
            check,
            archetype.map(|archetype| archetype.memory).unwrap_or_default(),
            def.memory.as_ref(),
        );
        let social = social_params(
            check,
            archetype.map(|archetype| archetype.social).unwrap_or_default(),
            def.social.as_ref(),
        );
        let (nature, schema::PersonToml { temper, traits, roles, needs, mood, .. }) =
            (&self.context.rules.affect, def);
        let usual = archetype.map(|archetype| archetype.disposition.clone()).unwrap_or_default();
        let mut disposition =
            DispositionFields { temper, traits, roles, needs, mood }.over(check, nature, usual);
        for (name, targets) in in_order(&def.roles_to) {
            let role = disposition::role(check, nature, name);
            let targets =
                amounts(check, targets, 0.0, |check, target| self.role_target(check, role, target));
            // The keeper of a thing knows what it is, if not where.
            let kept = targets
                .iter()
                .filter_map(|(target, _)| self.plans[target.thing()?.serial() as usize].as_ref());
            let links = kept.flat_map(|plan| thing_links(plan, None, 1.0));
            priors.extend(links.map(|link| InitialMemory { link, strength: Strength::Permanent }));
            disposition.roles.extend(
                targets
                    .into_iter()
                    .filter_map(|(target, importance)| Some((role?, Some(target), importance))),
            );
        }
        let age = def
            .age
            .as_ref()
            .and_then(|age| check.number(age, "an `age`", 0.0..=super::life::OLDEST));
        let coins = def.coins.unwrap_or(archetype?.coins);
        Some(PersonPlan {
            key: entry.key(),
            name: entry.name_or_key(&def.name),
            identity: identity?,
            coins,
            memory,
            social,
            disposition,
            animal: archetype?.animal,
            stranger: def.stranger,
            age,
            essential: def.essential,
            priors,
        })
    }

    /// One entry of a `remembers` list. It need not be true.
    fn remembered(
        &self,
        check: &mut Checker<'_>,
        written: &Spanned<schema::RememberedToml>,
    ) -> Option<Vec<InitialMemory>> {
        let def = written.get_ref();
        let opinion = def
            .opinion
            .as_ref()
            .and_then(|opinion| check.number(opinion, "an opinion", -1.0..=1.0))
            .unwrap_or(OPINION);
        let strength = match &def.strength {
            Some(strength) if def.permanent => {
                check.accept(strength, Err("a permanent memory has no `strength`"))?
            }
            Some(strength) => Strength::Fading(check.number(strength, "`strength`", 0.0..=10.0)?),
            None if def.permanent => Strength::Permanent,
            None => Strength::Fading(STRENGTH),
        };
        let at = match (&def.at, &def.with) {
            (Some(place), None) => Some(Holder::Place(self.context.geography.find(check, place)?)),
            (None, Some(carrier)) => Some(Holder::Npc(self.npc(check, carrier)?)),
            (None, None) => None,
            (Some(_), Some(_)) => check.accept(
                written,
                Err("a thing is remembered `at` a place or `with` a person, not both"),
            )?,
        };
        let mut links: Vec<Link> = match (&def.thing, &def.person, &def.place, &def.kind, at) {
            (Some(thing), None, None, None, _) => {
                thing_links(self.plans[check.find(&self.things, thing)?].as_ref()?, at, opinion)
                    .collect()
            }
            (None, Some(person), None, None, Some(Holder::Place(place))) => {
                let person = self.npc(check, person)?;
                vec![Link::new(Concept::PERSON, person), judged(person, place, opinion)]
            }
            (None, None, Some(place), None, None) => {
                let place: PlaceId = self.context.geography.find(check, place)?;
                vec![judged(self.context.geography.kind(place), place, opinion)]
            }
            (None, None, None, Some(kind), Some(Holder::Place(place))) => {
                vec![judged(self.context.catalog_keys.find(check, kind)?, place, opinion)]
            }
            _ => check.accept(
                written,
                Err("a memory is a `place`, a `thing`, or a `person` or `kind` `at` a place"),
            )?,
        };
        if !def.vars.is_empty() {
            let subject = links.first().map(|link| link.to).filter(|_| def.kind.is_none());
            links.extend(self.believed_levels(check, subject, &def.vars));
        }
        Some(links.into_iter().map(|link| InitialMemory { link, strength }).collect())
    }

    pub(crate) fn npc(&self, check: &mut Checker<'_>, name: &Text) -> Option<NpcId> {
        let key = name.get_ref().as_str();
        // An exact key comes first, then an exact name, and then other spellings of each.
        let by_name = match self.people.position(key) {
            Some(_) if self.people.has_exactly(key) => None,
            Some(_) => self.find_by_name(key, true),
            None => self.find_by_name(key, true).or_else(|| self.find_by_name(key, false)),
        };
        match by_name {
            Some(whose) => check.accept(name, whose),
            None => check.find(&self.people, name).map(|position| NpcId::first_in(position as u32)),
        }
    }
}

fn gender(text: &str) -> Result<Gender, String> {
    match &*fold(text) {
        "feminine" | "female" | "f" => Ok(Gender::Feminine),
        "masculine" | "male" | "m" => Ok(Gender::Masculine),
        "neuter" | "n" => Ok(Gender::Neuter),
        "unspecified" => Ok(Gender::Unspecified),
        _ => Err(format!(
            "`{text}` is no `gender`; that is `feminine`, `masculine`, `neuter` or `unspecified`"
        )),
    }
}

fn judged(from: impl Into<Subject>, to: impl Into<Subject>, opinion: f32) -> Link {
    Link::new(from, to).opinion(Opinion::Is(opinion))
}

fn fading(link: Link) -> InitialMemory {
    InitialMemory { link, strength: Strength::Fading(STRENGTH) }
}

fn thing_links(
    plan: &ThingPlan,
    at: Option<Holder>,
    opinion: f32,
) -> impl Iterator<Item = Link> + use<> {
    let ThingSpec { kind, owner, condition, on_sale, .. } = plan.spec;
    let looks = Looks { kind, owner, condition: (condition * 100.0).ceil() as u8, on_sale };
    [judged(kind, plan.id, opinion).looks(looks)]
        .into_iter()
        .chain(at.map(|at| Link::new(plan.id, at)))
}
