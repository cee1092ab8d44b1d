//! Beliefs about variables: reading them, learning them on sight, and passing them on.
//!
//! Only a value that differs from what they would assume is remembered, so a variable at its default costs nothing.

use smallvec::SmallVec;
use townsfolk_core::{
    GameTime, Known, NpcId, PlaceId, Property, Subject, VarDef, VarHolder, VarId, VarOf,
};
use townsfolk_memory::{Link, Opinion, Source, Strength, Telling};

use super::obstacles;
use crate::context::ThinkContext;
use crate::{MindView, ThoughtNote};

/// A belief that is still in view is gone over again after this long.
pub(super) const REFRESH: GameTime = GameTime::minutes(10);
/// The most obstacles that one chat tells of, and the most other properties.
const TOLD: usize = 4;

impl MindView<'_> {
    /// The level that they believe `holder`'s `var` has. If they know nothing of it, that is its default.
    pub fn level(self, holder: VarHolder, var: VarId) -> Option<f32> {
        let (at, def) = (self.at, self.at.catalog.var(var)?);
        let of_var =
            |property: Property| property.level().filter(|(own, _)| *own == var).map(|it| it.1);
        let known = match (def.known, holder.subject()) {
            (Known::ByAll, _) => at.public_levels.get(holder, var, at.catalog),
            (_, Some(subject)) if self.is_shown(subject, def) => {
                let shown = at.view.properties.iter().filter(|(holder, _)| *holder == subject);
                shown.into_iter().find_map(|(_, property)| of_var(*property))
            }
            (Known::OnSight, Some(subject)) => {
                let is_of_var = |to: Subject| to.property().and_then(of_var).is_some();
                let stored = self.memory.associations_among(at.now, subject, is_of_var).next();
                stored.and_then(|stored| of_var(self.recall(stored)?.to.property()?))
            }
            _ => None,
        };
        Some(known.unwrap_or(def.default))
    }

    /// Whether their view has the variable `def` of `subject`, if that is not at its default.
    fn is_shown(self, subject: Subject, def: &VarDef) -> bool {
        match subject {
            Subject::Place(place) if def.of == VarOf::Settlement => {
                self.at.view.is_about && self.at.is_near(place)
            }
            _ => subject == self.me.into() || self.at.view.shows(subject),
        }
    }
}

/// Brings their beliefs into line with the variables and obstacles in view. True if a plan could depend on what has changed.
pub(crate) fn notice_changes(cx: &mut ThinkContext<'_>) -> bool {
    let (at, view, mind) = (cx.at, cx.at.view, cx.mind());
    let on_sight = |property: Property| {
        let (var, level) = property.level()?;
        Some((var, level, at.catalog.var(var).filter(|def| def.known == Known::OnSight)?))
    };
    let is_of_others = |&(holder, property): &(Subject, Property)| {
        holder != mind.me.into() && on_sight(property).is_some()
    };
    let mut seen =
        SmallVec::<[_; 8]>::from_iter(view.properties.iter().copied().filter(is_of_others));

    if !at.catalog.vars.is_empty()
        && mind.memory.strength(at.now, Property::HOLDERS.into()).is_some()
    {
        // Only a sort of holder that has a variable to show is looked up.
        let shows =
            |of| at.catalog.vars.iter().any(|def| def.of == of && def.known == Known::OnSight);
        let [places, things, people] = [
            shows(VarOf::Place) || shows(VarOf::Settlement),
            shows(VarOf::Thing),
            shows(VarOf::Person),
        ];
        let here = [view.here.id, PlaceId::new(view.here.id.settlement(), 0)].map(Subject::from);
        let at_hand = view.things.iter().chain(&view.carried).map(|thing| thing.id.into());
        let about = view.creatures().map(Subject::from);
        let holders = here.into_iter().filter(|_| places).chain(at_hand.filter(|_| things));
        for holder in holders.chain(about.filter(|_| people)) {
            for believed in mind.memory.leads(at.now, holder).filter_map(Subject::property) {
                let is_in_view =
                    seen.iter().any(|(own, it)| *own == holder && it.is_rival_of(believed));
                if let Some((var, level, def)) = on_sight(believed)
                    && level != def.default
                    && mind.is_shown(holder, def)
                    && !is_in_view
                {
                    seen.push((holder, Property::new(var, def.default)));
                }
            }
        }
    }

    let mut matters = obstacles::notice(cx);
    for (holder, property) in seen {
        let held = cx.memory.belief(at.now, holder, property.into());
        if held.is_none_or(|held| held.source != Source::Seen || held.age >= REFRESH) {
            remember(cx, Link::new(holder, property), Source::Seen, Strength::FULL);
        }
        matters |= held.is_none() && note_news(cx, holder, property, Source::Seen);
    }
    matters
}

/// Remembers a `change` that they are making to a variable that is known on sight, if its `holder` is out of view.
pub(crate) fn know_level(
    cx: &mut ThinkContext<'_>,
    holder: VarHolder,
    var: VarId,
    change: impl FnOnce(f32) -> f32,
) {
    let mind = cx.mind();
    if let Some((subject, def)) = holder.subject().zip(cx.at.catalog.var(var))
        && def.known == Known::OnSight
        && !mind.is_shown(subject, def)
        && let Some(believed) = mind.level(holder, var)
    {
        remember(
            cx,
            Link::new(subject, Property::new(var, change(believed))),
            Source::Seen,
            Strength::FULL,
        );
    }
}

/// Adds to `telling` the obstacles and the other properties that they have most lately seen or heard of.
pub(crate) fn add_latest_changes(mind: MindView<'_>, telling: &mut Telling) {
    let now = mind.at.now;
    for (index, is_about_the_way) in [(Property::OBSTRUCTED, true), (Property::HOLDERS, false)] {
        let is_listed = move |to: Subject| {
            to.property().is_some_and(|it| it.is_about_the_way() == is_about_the_way)
        };
        let holders =
            mind.memory.leads(now, index.into()).filter(|holder| mind.at.roster.admits(*holder));
        let beliefs = holders
            .take(TOLD)
            .flat_map(|holder| mind.memory.associations_among(now, holder, is_listed));
        let open = beliefs.filter(|belief| !belief.secret).take(TOLD);
        open.filter_map(|belief| mind.recall(belief)).for_each(|belief| telling.add(now, belief));
    }
}

/// Takes in all that `teller` has said. True if a plan could depend on a property that was news to them.
pub(crate) fn hear(cx: &mut ThinkContext<'_>, teller: NpcId, telling: &Telling) -> bool {
    let now = cx.at.now;
    let is_held = |cx: &ThinkContext<'_>, holder, property: Property| {
        cx.memory.belief(now, holder, property.into())
    };
    let unknown =
        telling.properties().filter(|&(holder, property)| is_held(cx, holder, property).is_none());
    let unknown = SmallVec::<[_; 2 * TOLD]>::from_iter(unknown);
    cx.memory.hear(now, teller, telling);
    let mut matters = false;
    for (holder, property) in unknown {
        if let Some(adopted) = is_held(cx, holder, property) {
            remember(cx, Link::new(holder, property), adopted.source, adopted.strength);
            matters |= note_news(cx, holder, property, adopted.source);
        }
    }
    matters
}

/// Remembers the `link` from a holder to a property for as long as that is striking, and lists the holder in its index.
pub(super) fn remember(cx: &mut ThinkContext<'_>, link: Link, source: Source, strength: Strength) {
    let Some(property) = link.to.property() else { return };
    let (index, impact) = match property.level() {
        Some((var, _)) => {
            (Property::HOLDERS, cx.at.catalog.var(var).map_or(0.0, |def| def.striking))
        }
        None => (Property::OBSTRUCTED, obstacles::impact(link.from, property)),
    };
    for link in [link, Link::new(index, link.from).opinion(Opinion::Is(0.0))] {
        cx.memory.impress(cx.at.now, link, source, strength, impact);
    }
}

/// Tells the world that they have come to believe that `holder` has `property`. True if a plan could depend on that.
pub(super) fn note_news(
    cx: &mut ThinkContext<'_>,
    holder: Subject,
    property: Property,
    source: Source,
) -> bool {
    cx.note(ThoughtNote::Noticed { holder, property, source });
    property.level().is_none_or(|(var, _)| cx.at.catalog.var(var).is_some_and(|def| def.is_read))
}
