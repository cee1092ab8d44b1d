//! Whether a group or a thing has a part in an incident, for the roles that are towards one.

use townsfolk_core::{NpcId, Subject};

use crate::context::AffectContext;
use crate::defs::{ConcernDef, Party};
use crate::ids::RoleId;
use crate::records::{HeldRole, Incident};
use crate::state::AffectState;

impl AffectState {
    /// The most important of their roles `id` whose group or thing has the part in `incident` that `concern` asks for.
    pub(crate) fn involved_role(
        &self,
        cx: AffectContext<'_>,
        id: RoleId,
        concern: &ConcernDef,
        incident: Incident,
    ) -> Option<HeldRole> {
        let is_involved = |role: &HeldRole| {
            let is_target = |who: Option<NpcId>| match role.target {
                Subject::Group(group) => who.is_some_and(|who| (cx.is_member)(who, group)),
                Subject::Thing(thing) => incident.thing == Some(thing),
                _ => false,
            };
            let fits = |party, who| match party {
                Party::Anyone => true,
                Party::Me => who == Some(cx.me),
                Party::Other => who != Some(cx.me),
                Party::Target => is_target(who),
            };
            fits(concern.by, incident.doer)
                && fits(concern.to, incident.victim)
                && (is_target(incident.doer) || is_target(incident.victim))
        };
        let held = self.roles(cx.now).filter(|role| role.id == id);
        held.filter(is_involved).max_by(|a, b| a.importance.total_cmp(&b.importance))
    }
}
