//! Today's saved types. Every other saved type is found from these.

use townsfolk_content::{ContentKeys, Growth};

use townsfolk_mind::MindRecord;
use townsfolk_social::{Circle, SocietyRecord};
use townsfolk_stage::Stage;

use super::trace::{self, Record};
use crate::persist::Input;
use crate::persist::recording::InputLog;
use crate::persist::records::{Progress, Registers, Residents};

const HEADING: &str =
    "# Generated from the saved types, and not to be edited. See docs/format.md.\n\n";

/// The text of today's schema. A new kind of block needs a line here.
pub(super) fn traced() -> String {
    let records = [
        Record::of::<crate::defs::Definitions>("definitions"),
        Record::of::<Registers>("registers"),
        Record::of::<Progress>("progress"),
        Record::of::<Residents<'_>>("residents"),
        Record::of::<Stage>("stage"),
        Record::of::<crate::events::LocalEvents>("events"),
        Record::of::<SocietyRecord>("society"),
        Record::of::<Circle>("circle"),
        Record::of::<MindRecord<'_>>("mind"),
        Record::of::<InputLog>("log"),
        Record::of::<Input>("input"),
    ];
    // Fields of bytes that hold a record of their own, by the field's name.
    let nested = [Record::of::<Option<Growth>>("growth"), Record::of::<ContentKeys>("written")];
    HEADING.to_owned() + &trace::schema(&records, &nested)
}
