//! Carrying a world over to a new version of its content. `docs/saving.md` says what is kept.

mod clashes;
mod founding;
mod minds;
mod report;

use std::collections::BTreeMap;
use std::sync::Arc;

use townsfolk_content::{Alignment, Content, Definitions, Names};
use townsfolk_core::{Gender, PlaceId, SettlementId, VACANT, is_vacant};
use townsfolk_mind::ArchetypeId;
use townsfolk_stage::{Atlas, Site};

pub use self::report::{Change, How, PatchError, PatchMode, PatchReport};
use crate::World;
use crate::character::Resident;
use crate::codec::decode;
use crate::found::digest;
use crate::table::Table;
use crate::world::Frozen;

/// A patch under way.
struct Patch {
    old: Arc<Frozen>,
    new: Definitions,
    /// The map under the new content, without the settlements that it adds.
    atlas: Atlas,
    fates: BTreeMap<&'static str, BTreeMap<String, Option<String>>>,
    added: Vec<(&'static str, String)>,
    /// Of each person whom the content names.
    genders: BTreeMap<String, Gender>,
}

impl World {
    /// Has this world go on under `content`, a later version of what it was made from.
    ///
    /// Definitions are matched by key, or through the content's `[renamed]`. All that still applies is
    /// kept, and so are the game's handles to it. People, things and groups that are new are founded.
    /// It reads every mind, and keeps the old world until it has succeeded, so what the memory budget does
    /// not cover is held twice. Do it on loading rather than in a frame.
    pub fn patch(&mut self, content: &Content, mode: PatchMode) -> Result<PatchReport, PatchError> {
        // Not recorded: it starts a recording afresh, so that replaying never needs content.
        if self.is_made_from(content) {
            return Ok(PatchReport::default());
        }
        let Frozen { catalog, rules, atlas, written, .. } = &*self.frozen;
        let written = &decode(written).ok_or(crate::PagingError::FileDamaged)?;
        let names = Names {
            catalog,
            rules,
            kinds: self.society.kinds(),
            layouts: atlas.layouts(),
            sites: atlas.sites(),
            written,
        };
        let mut patch = Patch::new(Arc::clone(&self.frozen), content.aligned(names)?);

        let (mut before, tape) = (self.twin(), self.tape.take());
        let outcome = self.apply(&mut patch, digest(content)).and_then(|report| match mode {
            PatchMode::Strict if report.changes.iter().any(|change| change.dropped > 0) => {
                Err(PatchError::WouldDrop(report))
            }
            _ => Ok(report),
        });
        if outcome.is_err() {
            std::mem::swap(self, &mut before);
            (self.workshop, self.paging, self.saves) =
                (before.workshop, before.paging, before.saves);
            self.phrasebook = before.phrasebook;
        }
        self.put_away_all();
        self.tape = tape;
        outcome.inspect(|_| {
            self.forget_phrasebook();
            self.restart_recording();
        })
    }

    /// The same world, sharing all that it can, with none of what belongs to a run.
    fn twin(&self) -> Self {
        let resident = |it: &Resident| Resident {
            settlement: it.settlement,
            tenant: it.tenant.clone(),
            ..Resident::default()
        };
        Self {
            residents: Table::from_iter(self.residents.iter().map(resident)),
            stages: self.stages.iter().cloned().collect(),
            keys: self.keys.clone(),
            animals: self.animals,
            players: self.players.clone(),
            exports: self.exports.clone(),
            outbox: self.outbox.clone(),
            ..Self::empty(Arc::clone(&self.frozen), self.ledger.clone(), self.society.clone())
        }
    }

    fn apply(&mut self, patch: &mut Patch, content_digest: u64) -> Result<PatchReport, PatchError> {
        let mut report = patch.blank_report();
        self.give_way(patch, &mut report)?;
        self.unfound(patch, &mut report)?;
        // Under the old rules still, which the dormant are caught up by.
        self.revise_minds(patch, &mut report)?;

        let frozen = Arc::make_mut(&mut self.frozen);
        for (_, charter) in frozen.charters.iter_mut().flatten() {
            charter.archetypes =
                charter.archetypes.iter().filter_map(|id| patch.archetype(*id)).collect();
        }
        *frozen = Frozen {
            atlas: patch.atlas.clone(),
            direction: std::mem::take(&mut frozen.direction),
            roster: std::mem::take(&mut frozen.roster),
            accounts: std::mem::take(&mut frozen.accounts),
            charters: std::mem::take(&mut frozen.charters),
            things: std::mem::take(&mut frozen.things),
            false_recall: if self.ledger.has_set_false_recall {
                frozen.false_recall
            } else {
                patch.new.false_recall
            },
            ..Frozen::new(&patch.new, frozen.seed, content_digest)
        };
        self.society.set_kinds(patch.new.kinds.clone());

        self.found_additions(patch)?;
        Ok(report)
    }
}

impl Patch {
    fn new(old: Arc<Frozen>, Alignment { definitions: new, fates, added }: Alignment) -> Self {
        let (mut atlas, sites) = (Atlas::new(new.layouts.clone()), old.atlas.sites());
        let is_written = |number: usize| {
            sites.get(number).is_some_and(|site| usize::from(site.layout) == number)
        };
        for (number, site) in sites.iter().enumerate() {
            atlas.found(Site::clone(
                new.founding.sites.get(number).filter(|_| is_written(number)).unwrap_or(site),
            ));
        }
        atlas.journeys.clone_from(&old.atlas.journeys);
        let genders =
            new.founding.people.iter().map(|it| (it.key.clone(), it.identity.gender)).collect();
        let mut patch = Self { old: Arc::clone(&old), genders, new, atlas, fates, added };
        // The content has the roads between written settlements.
        for (one, other, time) in old.atlas.roads().filter(|(one, other, _)| {
            ![one, other].iter().all(|end| is_written(end.settlement().index()))
        }) {
            let [one, other] = [one, other].map(|end| patch.place_or(end, end));
            patch.atlas.build_road(one, other, time);
        }
        patch
    }

    fn blank_report(&self) -> PatchReport {
        let fates = self
            .fates
            .iter()
            .flat_map(|(table, fates)| fates.iter().map(|(key, fate)| (*table, key, fate)));
        let changed =
            fates.filter(|(_, key, fate)| fate.as_ref() != Some(key)).map(|(table, key, fate)| {
                match fate {
                    Some(new) => (table, new, How::Renamed { from: key.clone() }),
                    None => (table, key, How::Removed),
                }
            });
        let all = changed.chain(self.added.iter().map(|(table, key)| (*table, key, How::Added)));
        PatchReport {
            changes: all
                .map(|(table, key, how)| Change { table, key: key.clone(), how, dropped: 0 })
                .collect(),
            replanned: 0,
        }
    }

    /// What `key` of `table` is now, if it is still there.
    fn fate(&self, table: &str, key: &str) -> Option<&str> {
        self.fates.get(table)?.get(key)?.as_deref()
    }

    /// The keys of `table` that have been renamed or removed.
    fn changed(&self, table: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
        let fates = self
            .fates
            .get(table)
            .into_iter()
            .flatten()
            .map(|(key, fate)| (key.as_str(), fate.as_deref()));
        fates.filter(|(key, fate)| Some(*key) != *fate)
    }

    /// An archetype that was once removed comes back with its key.
    fn archetype(&self, old: ArchetypeId) -> Option<ArchetypeId> {
        let key = &self.old.rules.archetype(old)?.key;
        Some(
            self.new
                .rules
                .find_archetype(key.strip_prefix(VACANT).or_else(|| self.fate("archetype", key))?)?
                .0,
        )
    }

    fn has_place(&self, place: PlaceId) -> bool {
        self.atlas.place(place).is_some_and(|def| !is_vacant(&def.key))
    }

    /// `place` if it is still there, or else `second` if that is in its settlement, or else the first there.
    fn place_or(&self, place: PlaceId, second: PlaceId) -> PlaceId {
        let all = [place, second]
            .into_iter()
            .chain(self.atlas.places(place.settlement()).map(|(id, _)| id));
        all.filter(|other| other.settlement() == place.settlement())
            .find(|other| self.has_place(*other))
            .unwrap_or(place)
    }

    fn settlements(&self) -> impl Iterator<Item = SettlementId> + use<> {
        (0..=u16::MAX).take(self.old.atlas.sites().len()).map(SettlementId)
    }
}
