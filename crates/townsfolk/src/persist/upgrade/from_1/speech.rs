//! Steps for speech.

use super::{SavedValue, Steps};

/// How format 1's own copy of the engine's English begins. Today's lies under every world, and is not saved.
const OLD_ENGLISH: &str = "# How statements are put in English. Content's own .ftl files replace";

pub(super) fn steps(steps: &mut Steps) {
    steps.add_field("State", "plan.greeted", SavedValue::EMPTY);
    steps.change("Frozen", |definitions| {
        let texts = definitions.get_mut("speech")?.items_mut()?;
        if matches!(texts.first(), Some(SavedValue::Text(text)) if text.starts_with(OLD_ENGLISH)) {
            texts.remove(0);
        }
        Ok(())
    });
}
