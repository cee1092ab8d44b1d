//! Steps for a character's mind, the rules that minds read, and the stage.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    mind_state(steps);
    orders(steps);
    steps.add_field("State", "missed_report", SavedValue::NONE);
    // A list that is out of date is drawn up again at the next chat.
    let stories = SavedValue::of([("stories", SavedValue::EMPTY), ("until", 0.into())]);
    steps.add_field("State", "tellings.fresh", stories);
    steps.add_field("Identity", "routine", SavedValue::NONE);
    steps.rename_field("mind/Rules", "nature", "affect");
    steps.rename_field("mind/Rules", "conducts", "means");
    steps.rename_field("stage/Stage", "till", "takings");
    steps.rename_field("Atlas", "sites", "settlements");
}

/// Format 1 did not report the ends of orders, so those in hand or in the inbox have no number.
fn orders(steps: &mut Steps) {
    steps.add_field("State", "plan.order", 0);
    steps.add_field("State", "plan.orders_aside", SavedValue::EMPTY);
    steps.add_field("State", "goals.orders", SavedValue::EMPTY);
    steps.add_field("State", "goals.is_routine_stale", false);
    steps.change("Percept", |percept| {
        if let SavedValue::Variant("Order", goal) = percept {
            **goal = SavedValue::of([
                ("goal", (**goal).clone()),
                ("number", 0.into()),
                ("deadline", SavedValue::NONE),
            ]);
        }
        Ok(())
    });
}

/// Format 1 kept a mind's state in one flat struct. Today each folder of the `mind` crate has its own part.
fn mind_state(steps: &mut Steps) {
    steps.rename_field("Stance::Listening", "to", "from");
    steps.rename_variant("Stance", "Deciding", "ToDecide");
    steps.rename_variant("Stance", "Acting", "ForBody");
    steps.rename_variant("Stance", "Listening", "ForAnswer");

    steps.ungroup_fields("State", "will");
    for (old, new) in [
        ("heart", "affect"),
        ("plan", "steps"),
        ("stance", "waiting"),
        ("doubtful", "needs_review"),
        ("urge", "active"),
        ("shelved", "cooldowns"),
        ("foray", "exploration"),
        ("engagement", "appointment"),
    ] {
        steps.rename_field("State", old, new);
    }
    steps.group_fields("State", "attention", &["watching"]);
    steps.group_fields("State", "feelings", &["affect", "here", "came_from", "stirred"]);
    steps.group_fields("State", "tellings", &["told"]);
    steps.add_field("State", "refusals", SavedValue::EMPTY);
    steps.group_fields("State", "search", &["enquiries", "wanted", "refusals"]);
    steps.group_fields("State", "plan", &["steps", "waiting", "needs_review", "in_hand", "search"]);
    steps.group_fields("State", "restraints", &["cooldowns", "vetoes"]);
    steps.group_fields(
        "State",
        "goals",
        &[
            "slot",
            "slot_ends",
            "pursuit",
            "setbacks",
            "aside",
            "active",
            "strayed_from",
            "review_at",
            "restraints",
            "exploration",
            "appointment",
        ],
    );
}
