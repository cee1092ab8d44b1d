//! Kinship, which is worked out from parents and spouses alone.

use smallvec::{SmallVec, smallvec};
use townsfolk_core::NpcId;

use super::LifeSet;

/// What one person is to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the everyday word, for either gender")]
pub enum Kin {
    Spouse,
    Parent,
    Child,
    Sibling,
    Grandparent,
    Grandchild,
    AuntOrUncle,
    NieceOrNephew,
    Cousin,
    /// A great-grandparent.
    Forebear,
    /// A great-grandchild.
    Descendant,
    /// A great-aunt, a second cousin or the like.
    Relative,
    /// A spouse's blood kin or a blood relative's spouse, such as a stepchild.
    InLaw,
}

/// How many generations back kinship is traced.
const GENERATIONS: u8 = 3;

impl LifeSet {
    /// What `other` is to `npc`.
    pub(crate) fn kin(&self, npc: NpcId, other: NpcId) -> Option<Kin> {
        let spouses =
            |who| self.get(who).into_iter().flat_map(|life| &life.marriages).map(|it| it.0);
        let is_in_law = || {
            spouses(npc).any(|it| self.is_close_kin(it, other))
                || spouses(other).any(|it| self.is_close_kin(npc, it))
        };
        Some(match self.descent(npc, other) {
            _ if npc == other => return None,
            _ if spouses(npc).any(|it| it == other) => Kin::Spouse,
            Some((1, 0)) => Kin::Parent,
            Some((0, 1)) => Kin::Child,
            Some((1, 1)) => Kin::Sibling,
            Some((2, 0)) => Kin::Grandparent,
            Some((0, 2)) => Kin::Grandchild,
            Some((2, 1)) => Kin::AuntOrUncle,
            Some((1, 2)) => Kin::NieceOrNephew,
            Some((2, 2)) => Kin::Cousin,
            Some((_, 0)) => Kin::Forebear,
            Some((0, _)) => Kin::Descendant,
            Some(_) => Kin::Relative,
            None => return is_in_law().then_some(Kin::InLaw),
        })
    }

    /// Whether two people are nearer by blood than second cousins.
    pub(crate) fn is_close_kin(&self, one: NpcId, other: NpcId) -> bool {
        self.descent(one, other)
            .is_some_and(|generations| generations != (GENERATIONS, GENERATIONS))
    }

    /// `npc`, and all who are descended from them, nearest first.
    pub(crate) fn line_of(&self, npc: NpcId) -> Vec<NpcId> {
        let (mut line, mut next) = (vec![npc], 0);
        while let Some(&parent) = line.get(next) {
            for &child in self.get(parent).into_iter().flat_map(|life| &life.children) {
                line.extend((!line.contains(&child)).then_some(child));
            }
            next += 1;
        }
        line
    }

    /// How many generations lie between each of two people and their nearest common forebear.
    fn descent(&self, one: NpcId, other: NpcId) -> Option<(u8, u8)> {
        let (ours, theirs) = (self.forebears(one), self.forebears(other));
        let pairs = ours.iter().flat_map(|ours| theirs.iter().map(move |theirs| (ours, theirs)));
        let common = pairs
            .filter(|(ours, theirs)| ours.0 == theirs.0)
            .map(|(ours, theirs)| (ours.1, theirs.1));
        common.min_by_key(|(up, down)| up + down)
    }

    /// `npc` and their forebears, each with how many generations back they are.
    fn forebears(&self, npc: NpcId) -> SmallVec<[(Forebear, u8); 24]> {
        let (mut found, mut next): (SmallVec<_>, _) = (smallvec![(Forebear::Known(npc), 0)], 0);
        while let Some(&(forebear, back)) = found.get(next).filter(|(_, back)| *back < GENERATIONS)
        {
            if let Forebear::Known(who) = forebear
                && let Some(life) = self.get(who)
            {
                let parents =
                    life.parents().map(Forebear::Known).chain(life.brood.map(Forebear::ParentOf));
                found.extend(parents.map(|parent| (parent, back + 1)));
            }
            next += 1;
        }
        found
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Forebear {
    Known(NpcId),
    /// The parents of this person and their siblings, who were never in the world.
    ParentOf(NpcId),
}
