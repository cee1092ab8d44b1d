//! `[task.*]`, `[archetype.*]` and `[memory]`.

use crate::compile::{deeds, exchanges, history, life, routines, stories};
use townsfolk_affect::AffectDefs;
use townsfolk_core::Catalog;
use townsfolk_core::spelling::same;
use townsfolk_memory::MemoryParams;
use townsfolk_mind::{Archetype, Disposition, Instinct, MindRules, Reaction, Words};
use townsfolk_planner::{Condition, Domain, Ending, Method, Pick, Step, Task, TaskId};

use townsfolk_social::SocialParams;

use crate::compile::affect::AffectBuilder;
use crate::compile::calls::{CallParser, ConstantKeys, References, Scope, step_words};
use crate::compile::catalog::CatalogKeys;
use crate::compile::checker::{Checker, SectionEntry, in_order};
use crate::compile::disposition;
use crate::compile::disposition::DispositionFields;
use crate::compile::social::{judgements, manners, social_params};
use crate::schema;
use crate::schema::Text;

/// How many answers a method tries unless it says otherwise.
const TRIES: u8 = 3;

/// What an archetype has unless it says otherwise.
struct ArchetypeDefaults<'a> {
    memory: MemoryParams,
    social: SocialParams,
    /// The disposition of an animal, and then that of a person.
    dispositions: [Disposition; 2],
    nature: &'a AffectDefs,
}

/// The most answers that a task's `for_each` goes through.
const EACH: u8 = 64;

/// Also marks the variables in `catalog` that some condition reads.
pub(crate) fn rules<'a>(
    check: &mut Checker<'a>,
    catalog_keys: &CatalogKeys<'a>,
    catalog: &mut Catalog,
    keys: &ConstantKeys<'_>,
) -> MindRules {
    let (concepts, archetypes) = (&catalog.concepts, keys.archetypes);
    let tasks =
        check.section("task", usize::from(u16::MAX) - Instinct::tasks().count(), |file| &file.task);
    let scopes = tasks.entries.iter().map(|entry| parameters(check, entry)).collect();
    let deed_scopes =
        catalog_keys.written_deeds().map(|(_, entry)| deeds::scope(check, entry.def)).collect();
    let calls = CallParser {
        catalog_keys,
        catalog,
        keys,
        tasks: &tasks,
        scopes,
        deed_scopes,
        references: References::default(),
    };
    let world = check.single("memory", |file| &file.memory);
    let memory = memory_params(check, MemoryParams::default(), world);
    let world = check.single("social", |file| &file.social);
    let social = social_params(check, SocialParams::default(), world);
    let affect = AffectBuilder::compile(check, &calls, concepts);
    let usual = ArchetypeDefaults {
        memory,
        social,
        dispositions: disposition::defaults(check, &affect.nature),
        nature: &affect.nature,
    };
    let archetypes =
        archetypes.entries.iter().map(|entry| archetype(check, &calls, entry, &usual)).collect();
    let written = tasks
        .entries
        .iter()
        .zip(&calls.scopes)
        .map(|(entry, scope)| task(check, &calls, entry, scope));
    let rules = MindRules {
        domain: Domain { tasks: written.chain(Instinct::tasks()).collect() },
        instincts: TaskId(tasks.entries.len() as u16),
        plain_tasks: (0..=u16::MAX)
            .zip(&calls.scopes)
            .filter(|(_, scope)| scope.is_empty())
            .map(|(task, _)| TaskId(task))
            .collect(),
        archetypes,
        manners: manners(check, catalog_keys),
        judgements: judgements(check, catalog_keys, concepts),
        parameters: (0..=u16::MAX)
            .zip(&calls.scopes)
            .filter(|(_, scope)| !scope.is_empty())
            .map(|(task, scope)| (task, scope.types()))
            .collect(),
        scripts: deeds::scripts(check, &affect),
        exchanges: exchanges::scripts(check, &calls),
        personal_routines: routines::personal_routines(check, &calls),
        history: history::rules(check, &calls),
        life: life::rules(check, &calls),
        chronicle: stories::rules(check, &calls),
        // Every call has been read by now.
        constants: calls.references.constants.take(),
        texts: calls.references.texts.take(),
        affect: affect.nature,
        means: affect.conducts,
        tie_roles: affect.tie_roles,
    };
    for var in calls.references.read.take() {
        catalog.vars[usize::from(var.0)].is_read = true;
    }
    rules
}

/// `params` with what `table` overrides.
pub(crate) fn memory_params(
    check: &mut Checker<'_>,
    mut params: MemoryParams,
    table: Option<&schema::MemoryToml>,
) -> MemoryParams {
    let Some(table) = table else { return params };
    if let Some(preset) = &table.preset {
        let presets = [
            ("good", MemoryParams::good()),
            ("medium", MemoryParams::medium()),
            ("poor", MemoryParams::poor()),
        ];
        let found = presets
            .iter()
            .find(|(name, _)| same(name, preset.get_ref()))
            .ok_or("a `preset` is `good`, `medium` or `poor`");
        params.scale = check.accept(preset, found).map_or(params.scale, |(_, preset)| preset.scale);
    }
    macro_rules! set {
        ($($field:ident = $read:expr),*) => {$(
            if let Some(written) = &table.$field
                && let Some(value) = $read(written)
            {
                let mut changed = params;
                changed.$field = value;
                params = check.accept(written, changed.check()).map_or(params, |()| changed);
            }
        )*};
    }
    fn plain<T: Copy>(written: &schema::Spanned<T>) -> Option<T> {
        Some(*written.get_ref())
    }
    set!(
        half_life = |text| check.time(text),
        forget_threshold = plain,
        scale = plain,
        influence_rate = plain,
        sensory_capacity = plain,
        attention_span = |text| check.time(text),
        fuzzy_nodes = plain,
        fuzzy_edges = plain
    );
    params
}

fn parameters(check: &mut Checker<'_>, entry: &SectionEntry<'_, schema::TaskToml>) -> Scope {
    let mut scope = Scope::default();
    for parameter in &entry.def.takes {
        check.accept(parameter, scope.declare_parameter(parameter.get_ref()));
    }
    scope
}

fn task(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    entry: &SectionEntry<'_, schema::TaskToml>,
    scope: &Scope,
) -> Task<Words> {
    let def = entry.def;
    if step_words().any(|word| same(word, entry.key.get_ref())) {
        check
            .report(entry.key, format!("`{}` is an action; give the task another name", entry.key));
    }
    if Instinct::tasks().any(|instinct| same(&instinct.name, entry.key.get_ref())) {
        check.report(
            entry.key,
            format!("`{}` is an instinct; give the task another name", entry.key),
        );
    }
    if def.steps.is_some() != def.method.is_empty() {
        check.report(entry.key, format!("the task `{}` needs either `do` or methods", entry.key));
    }
    let own_steps = def.steps.iter().flatten().chain(def.method.iter().flat_map(|it| &it.steps));
    for step in own_steps.filter(|step| calls.hides_deed(step.get_ref(), entry.key.get_ref())) {
        check.warn(step, format!("this calls the task `{0}` again, and not the deed; for the deed, write `perform({0}, ..)`", entry.key));
    }
    let mut condition = |text: &Text| check.accept(text, calls.condition(text.get_ref(), scope));
    let ending = match (&def.until, &def.repeat_while) {
        (None, None) => None,
        (Some(until), None) => condition(until).map(Ending::Until),
        (None, Some(going)) => condition(going).map(Ending::While),
        (Some(_), Some(going)) => {
            check.accept(going, Err("a task can have `until` or `while`, not both"))
        }
    };
    if def.steps.is_none() && (def.for_each.is_some() || !def.when.is_empty()) {
        check.report(entry.key, "a task's own `when` and `for_each` go with its `do`; a method has a `when` and a `pick` of its own");
    }
    if let Some(each) = def.for_each.as_ref().filter(|_| ending.is_some() || def.look_ahead) {
        check.report(each, "a task with `for_each` cannot have `until`, `while` or `look_ahead`; call it from another task that does");
    }
    let ending = ending.or(def.for_each.as_ref().map(|_| Ending::Each));
    let plain = |texts: &[Text]| {
        let mut scope = scope.clone();
        let pick = match &def.for_each {
            Some(text) => Some(Pick {
                query: check.accept(text, calls.pick(text.get_ref(), &mut scope))?,
                tries: EACH,
            }),
            None => None,
        };
        let conditions = conditions(check, calls, &def.when, &scope);
        Some(Method {
            pick,
            conditions,
            steps: steps(check, calls, texts, &scope),
            ..Method::default()
        })
    };
    let mut methods = Vec::from_iter(def.steps.as_deref().and_then(plain));
    methods.extend(def.method.iter().filter_map(|def| method(check, calls, def, scope.clone())));
    Task {
        name: entry.key(),
        ending: ending.unwrap_or(Ending::Once),
        methods,
        look_ahead: def.look_ahead,
    }
}

fn method(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    def: &schema::MethodToml,
    mut scope: Scope,
) -> Option<Method<Words>> {
    let tries = def.tries.as_ref().map_or(TRIES, |tries| check.count(tries, "`tries`"));
    let pick = match (&def.pick, &def.tries) {
        // If this is wrong its variables are unknown, and every use of them would be reported too.
        (Some(text), _) => {
            Some(Pick { query: check.accept(text, calls.pick(text.get_ref(), &mut scope))?, tries })
        }
        (None, Some(tries)) => {
            check.accept(tries, Err("`tries` needs a `pick` whose answers to try"))
        }
        (None, None) => None,
    };
    let [conditions, keep] =
        [&def.when, &def.keep].map(|texts| conditions(check, calls, texts, &scope));
    let steps = steps(check, calls, &def.steps, &scope);
    Some(Method { name: def.name.clone(), pick, conditions, keep, preempts: def.preempts, steps })
}

fn conditions(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    texts: &[Text],
    scope: &Scope,
) -> Vec<Condition<Words>> {
    texts
        .iter()
        .filter_map(|text| check.accept(text, calls.condition(text.get_ref(), scope)))
        .collect()
}

fn steps(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    texts: &[Text],
    scope: &Scope,
) -> Vec<Step<Words>> {
    texts.iter().filter_map(|text| check.accept(text, calls.step(text.get_ref(), scope))).collect()
}

fn archetype(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    entry: &SectionEntry<'_, schema::ArchetypeToml>,
    usual: &ArchetypeDefaults<'_>,
) -> Archetype {
    let def = entry.def;

    let schema::ArchetypeToml { temper, traits, roles, needs, mood, .. } = def;
    Archetype {
        key: entry.key(),
        routine: routines::routine(check, calls, &def.routine),
        pastime: def
            .pastime
            .as_ref()
            .and_then(|text| check.accept(text, calls.goal(text.get_ref()))),
        works_at: def.works_at.as_ref().and_then(|kind| calls.catalog_keys.find(check, kind)),
        retry_after: def.retry_after.as_ref().and_then(|time| check.time(time)),
        reactions: in_order(&def.reactions)
            .into_iter()
            .filter_map(|(on, goal)| reaction(check, calls, on, goal))
            .collect(),
        knows: def
            .knows
            .iter()
            .filter_map(|deed| check.accept(deed, calls.catalog_keys.deed(deed.get_ref())))
            .collect(),
        thrift: def
            .thrift
            .as_ref()
            .and_then(|thrift| check.number(thrift, "`thrift`", 0.0..=1_000.0))
            .unwrap_or(2.0),
        fussiness: def
            .fussiness
            .as_ref()
            .and_then(|fussiness| check.number(fussiness, "`fussiness`", 0.0..=100.0))
            .unwrap_or(1.0),
        coins: def.coins,
        animal: def.animal,
        disposition: DispositionFields { temper, traits, roles, needs, mood }.over(
            check,
            usual.nature,
            usual.dispositions[usize::from(!def.animal)].clone(),
        ),
        social: social_params(check, usual.social, def.social.as_ref()),
        memory: memory_params(check, usual.memory, def.memory.as_ref()),
    }
}

fn reaction(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    on: &Text,
    goal: &Text,
) -> Option<Reaction> {
    let (on, goal) =
        (calls.catalog_keys.find(check, on), check.accept(goal, calls.goal(goal.get_ref())));
    Some(Reaction { on: on?, goal: goal? })
}
