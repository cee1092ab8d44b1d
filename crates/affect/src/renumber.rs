//! Carrying an [`AffectState`] over to a new version of its [`AffectDefs`], when a world is patched.

use townsfolk_core::GameTime;

use crate::defs::AffectDefs;
use crate::ids::{EmotionId, NeedId, RoleId, TraitId};
use crate::records::Coping;
use crate::state::AffectState;

/// The new number of each old emotion, trait, need and role, unless it has been removed.
#[derive(Debug)]
pub struct Renumbering {
    emotions: Vec<Option<EmotionId>>,
    traits: Vec<Option<TraitId>>,
    needs: Vec<Option<NeedId>>,
    roles: Vec<Option<RoleId>>,
}

impl Renumbering {
    /// `renamed` gives the new key for a table's old one, unless that has been removed.
    pub fn new<'a>(
        old: &AffectDefs,
        new: &AffectDefs,
        renamed: impl Fn(&str, &str) -> Option<&'a str>,
    ) -> Self {
        let roles =
            Vec::from_iter(old.roles.iter().map(|def| new.find_role(renamed("role", &def.key)?)));
        let emotions = old.emotions.iter().map(|def| match def.role {
            Some(role) => new.find_emotion(&def.key, Some(next(&roles, role.0)?)),
            None => new.find_emotion(renamed("emotion", &def.key)?, None),
        });
        Self {
            emotions: emotions.collect(),
            traits: old
                .traits
                .iter()
                .map(|def| new.find_trait(renamed("trait", &def.key)?))
                .collect(),
            needs: old.needs.iter().map(|def| new.find_need(renamed("need", &def.key)?)).collect(),
            roles,
        }
    }

    /// What `need` has become.
    pub fn need(&self, need: NeedId) -> Option<NeedId> {
        next(&self.needs, need.0)
    }

    /// What `role` has become.
    pub fn role(&self, role: RoleId) -> Option<RoleId> {
        next(&self.roles, role.0)
    }
}

fn next<T: Copy>(table: &[Option<T>], number: u16) -> Option<T> {
    *table.get(usize::from(number))?
}

impl AffectState {
    /// Goes from the definitions `old` to `new`. `lose` is told the table and the key of all that is dropped.
    pub fn renumber(
        &mut self,
        old: &AffectDefs,
        new: &AffectDefs,
        map: &Renumbering,
        mut lose: impl FnMut(&'static str, &str),
    ) {
        /// Renumbers `id`, and says whether it could be.
        fn carry<T>(id: &mut T, next: Option<T>, lost: impl FnOnce()) -> bool {
            next.map(|next| *id = next)
                .or_else(|| {
                    lost();
                    None
                })
                .is_some()
        }
        let emotion_key = |id: EmotionId| old.emotion(id).map_or("", |def| &def.key);
        self.traits.retain_mut(|it| {
            let key = old.traits.get(usize::from(it.id.0)).map_or("", |def| &def.key);
            let next = next(&map.traits, it.id.0);
            carry(&mut it.id, next, || lose("trait", key))
        });
        self.needs.retain_mut(|it| {
            let (key, next) = (old.need(it.id).map_or("", |def| &def.key), map.need(it.id));
            carry(&mut it.id, next, || lose("need", key))
        });
        self.roles.retain_mut(|it| {
            let (key, next) = (old.role(it.id).map_or("", |def| &def.key), map.role(it.id));
            carry(&mut it.id, next, || lose("role", key))
        });
        self.roles.retain(|it| new.role(it.id).is_some_and(|def| def.admits(it.target)));
        self.roles.sort_by_key(|role| (role.id, role.target));
        self.pleasure = self.pleasure.and_then(|(need, level)| Some((map.need(need)?, level)));
        self.sentiments.retain_mut(|it| {
            let next = map.role(it.role).zip(next(&map.emotions, it.emotion.0));
            next.map(|next| (it.role, it.emotion) = next).is_some()
        });
        let next_concern = |role: RoleId, number: u8| {
            let (key, role) =
                (&old.role(role)?.concerns.get(usize::from(number))?.key, map.role(role)?);
            (0..=u8::MAX)
                .zip(&new.role(role)?.concerns)
                .find(|(_, it)| it.key == *key)
                .map(|(number, it)| (role, number, it))
        };
        self.concessions.retain_mut(|it| {
            let next =
                next_concern(it.role, it.concern).filter(|(.., def)| def.gives_way.is_some());
            next.map(|(role, number, _)| (it.role, it.concern) = (role, number)).is_some()
        });
        for feeling in &mut self.feelings {
            feeling.emotions.retain_mut(|(id, _)| {
                let (key, next) = (emotion_key(*id), next(&map.emotions, id.0));
                carry(id, next, || lose("emotion", key))
            });
            let concern = feeling.concern.and_then(|(role, number)| next_concern(role, number));
            feeling.concern = concern.map(|(role, number, _)| (role, number));
            if let Coping::Problem(_) = feeling.coping {
                feeling.coping = concern
                    .and_then(|(.., def)| def.remedy)
                    .map_or(Coping::Emotion, Coping::Problem);
            }
        }
    }

    /// Stores every level that rises or fades as it is `now`, by the rates in `defs`. Call this before the
    /// rates change, so that the new rates apply only from now on.
    pub fn restate(&mut self, defs: &AffectDefs, now: GameTime) {
        self.restate_needs(defs, now);
        self.restate_feelings(defs, now);
        self.restate_concessions(defs, now);
        for id in (0..=u16::MAX).take(defs.traits.len()).map(TraitId) {
            self.restore(defs, now, id, 0.0);
        }
    }

    /// Takes a need away from them.
    pub fn drop_need(&mut self, id: NeedId) {
        self.needs.retain(|need| need.id != id);
    }
}
