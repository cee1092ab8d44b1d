//! Steps for backstory, for the things that events name, and for the targets of roles.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    for of in ["Part", "EventDef", "Incident"] {
        steps.add_field(of, "thing", SavedValue::NONE);
    }
    for (of, field) in
        [("Part", "payload"), ("EventDef", "payload"), ("Part", "earlier"), ("Account", "earlier")]
    {
        steps.add_field(of, field, 0);
    }
    steps.add_field("Founding", "events", SavedValue::EMPTY);
    steps.add_field("Written", "events", SavedValue::EMPTY);

    steps.add_field("RoleDef", "towards", SavedValue::unit_variant("Person"));
    steps.change("Input::give_role", |input| input.get_mut("target").map(npc_to_subject));
    steps.change("Disposition", |disposition| {
        for role in disposition.get_mut("roles")?.items_mut()? {
            if let SavedValue::Option(Some(target)) = role.get_mut("1")? {
                npc_to_subject(target);
            }
        }
        Ok(())
    });
}

fn npc_to_subject(npc: &mut SavedValue) {
    *npc = SavedValue::Variant("Npc", Box::new(npc.clone()));
}
