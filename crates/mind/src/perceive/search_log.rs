use super::Refusals;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{Concept, Subject, ThingSeen};

use crate::context::ThinkContext;
use crate::{Situation, ThoughtNote};

/// What a character is looking for, and where they have already looked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SearchLog {
    /// Each place that they have lately searched or person whom they have asked, and for what kind.
    enquiries: SmallVec<[(Subject, Concept); 4]>,
    /// The kinds of thing that they have quests open for, each once.
    wanted: SmallVec<[Concept; 4]>,
    refusals: Refusals,
    /// Whether a wanted thing has just turned up. The thought that sets this also takes it.
    #[serde(skip)]
    has_lead: bool,
}

/// How many fruitless enquiries are kept in mind.
const ENQUIRIES: usize = 32;

impl SearchLog {
    /// Keeps in mind that a place has been searched, or a person asked, for `kind`.
    pub(crate) fn note_enquiry(&mut self, of: Subject, kind: Concept) {
        if self.enquiries.len() >= ENQUIRIES {
            self.enquiries.remove(0);
        }
        self.enquiries.push((of, kind));
    }

    /// Makes every place and person worth trying again.
    pub(crate) fn forget_enquiries(&mut self) {
        self.enquiries.clear();
    }

    /// Whether they have tried that place or person for `kind`, or for a wider kind.
    pub(crate) fn has_enquired(&self, at: &Situation<'_>, of: Subject, kind: Concept) -> bool {
        self.enquiries
            .iter()
            .any(|(tried, sought)| *tried == of && at.catalog.concepts.is_a(kind, *sought))
    }

    /// Whether they have tried that place or person for this very `kind`.
    pub(crate) fn has_enquired_exactly(&self, of: Subject, kind: Concept) -> bool {
        self.enquiries.contains(&(of, kind))
    }

    /// What sellers will not sell them. Unlike an enquiry, a refusal outlasts the goal.
    pub(crate) fn refusals(&self) -> &Refusals {
        &self.refusals
    }

    pub(crate) fn refusals_mut(&mut self) -> &mut Refusals {
        &mut self.refusals
    }

    /// The kinds that they have quests open for.
    pub(crate) fn quests(&self) -> &[Concept] {
        &self.wanted
    }

    /// Whether a thing of `kind` would fulfil one of their quests.
    pub(crate) fn is_wanted(&self, at: &Situation<'_>, kind: Concept) -> bool {
        self.wanted.iter().any(|wanted| at.catalog.concepts.is_a(kind, *wanted))
    }

    /// Opens a quest for `kind`, unless they have one.
    pub(crate) fn open_quest(&mut self, cx: &mut ThinkContext<'_>, kind: Concept) {
        if !self.wanted.contains(&kind) {
            self.wanted.push(kind);
            cx.note(ThoughtNote::Posted(kind));
        }
    }

    /// Closes each quest that is fulfilled by one of the things that they now `have`.
    pub(crate) fn close_quests(&mut self, cx: &mut ThinkContext<'_>, have: &[ThingSeen]) {
        let at = cx.at;
        let is_met = |kind: &Concept| have.iter().any(|thing| at.is_a(thing, *kind));
        while let Some(position) = self.wanted.iter().position(is_met) {
            cx.note(ThoughtNote::Solved(self.wanted.remove(position)));
            self.note_lead();
        }
    }

    /// Drops the quests for kinds that a patch has not `kept`.
    pub(crate) fn retain_quests(&mut self, kept: impl Fn(Concept) -> bool) {
        self.wanted.retain(|kind| kept(*kind));
    }

    /// Records that they have come by a wanted thing, or have learnt where one is.
    pub(crate) fn note_lead(&mut self) {
        self.has_lead = true;
    }

    /// Whether a wanted thing has turned up since this was last asked.
    pub(crate) fn take_lead(&mut self) -> bool {
        std::mem::take(&mut self.has_lead)
    }
}
