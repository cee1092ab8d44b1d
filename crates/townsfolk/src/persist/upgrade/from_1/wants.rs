//! Steps for what shapes a want: thresholds, coping, novelty, pleasure and refused sales. Format 1 had none of
//! these, so each is off.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    for field in ["novelty", "savouring", "absorption", "opportunism"] {
        steps.add_field("Temper", field, 0.0f32);
    }
    steps.add_field("Temper", "daring", 0.4f32);
    steps.add_field("Concern", "at_least", SavedValue::EMPTY);
    steps.add_field("Concern", "gives_way", SavedValue::NONE);
    steps.add_field("Heart", "concessions", SavedValue::EMPTY);
    steps.add_field("Goods", "least_favour", SavedValue::NONE);
}
