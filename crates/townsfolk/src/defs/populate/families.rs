//! Who is whose spouse, parent or sibling among people who enter a world together, going by their ties.

use townsfolk_core::{Gender, NpcId};
use townsfolk_social::Tie;

use super::Populator;
use crate::lives::{Day, day_of};

/// How long a couple is taken to have been married when their first child was born, in days.
const BEFORE_CHILDREN: Day = 400;

impl Populator<'_> {
    /// Enters the kinship that `ties` stand for, if the world has the kinds `parent`, `child`, `sibling` or `spouse`.
    pub(super) fn enter_kinship(&mut self, ties: &[Tie]) {
        let kinds = self.society.kinds();
        let [parent, child, sibling, spouse] =
            ["parent", "child", "sibling", "spouse"].map(|key| {
                let kind = kinds.find(key).ok();
                let of_kind = ties.iter().filter(|tie| Some(tie.kind) == kind && tie.weight > 0.0);
                Vec::from_iter(
                    of_kind
                        .filter_map(|tie| tie.from.npc().zip(tie.to.npc()))
                        .filter(|(a, b)| a != b),
                )
            });
        let children = child.into_iter().map(|(parent, child)| (child, parent));
        parent
            .into_iter()
            .chain(children)
            .for_each(|(child, parent)| self.enter_parent(child, parent));
        for (one, other) in sibling {
            let broods = [one, other]
                .map(|npc| self.lives.get(npc).and_then(|life| life.brood).unwrap_or(npc));
            [one, other]
                .into_iter()
                .for_each(|npc| self.lives.change(npc, |it| it.brood = broods.into_iter().min()));
        }
        spouse.into_iter().for_each(|(one, other)| self.enter_marriage(one, other));
    }

    fn enter_parent(&mut self, child: NpcId, parent: NpcId) {
        let gender = self.npcs.gender(parent).unwrap_or_default();
        let Some(life) = self.lives.get_mut(child).filter(|it| it.parents().all(|it| it != parent))
        else {
            return;
        };
        let slot = match gender {
            Gender::Masculine if life.father.is_none() => &mut life.father,
            _ if life.mother.is_none() => &mut life.mother,
            _ if life.father.is_none() => &mut life.father,
            _ => return,
        };
        *slot = Some(parent);
        let mut children = self.lives.get(parent).map(|it| it.children.clone()).unwrap_or_default();
        children.push(child);
        children.sort_by_key(|child| self.lives.get(*child).and_then(|it| it.born));
        self.lives.change(parent, |life| life.children = children);
    }

    /// Marries two who are not married yet, when the younger was of age or in time for their first child.
    fn enter_marriage(&mut self, one: NpcId, other: NpcId) {
        let Some((first, second)) = self.lives.get(one).zip(self.lives.get(other)) else { return };
        if first.marriages.is_empty() && second.marriages.is_empty() {
            let age = self
                .defs
                .rules()
                .life
                .as_ref()
                .map_or(0.0, |rules| rules.marriage.leave_at[0] - 4.0);
            let of_age = first
                .born
                .max(second.born)
                .map(|born| born + (age * self.defs.year() as f32) as Day);
            let eldest = first.children.iter().find(|it| second.children.contains(it));
            let in_time =
                eldest.and_then(|it| self.lives.get(*it)?.born).map(|born| born - BEFORE_CHILDREN);
            let day = of_age.into_iter().chain(in_time).fold(day_of(self.now), Day::min);
            self.lives.change(one, |life| life.marriages.push((other, day)));
            self.lives.change(other, |life| life.marriages.push((one, day)));
        }
    }
}
