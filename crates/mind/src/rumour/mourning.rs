//! Taking someone for dead, and finding that they are not.

use smallvec::SmallVec;
use townsfolk_core::{EventId, GameTime, NpcId, Part};
use townsfolk_memory::{Account, Source};
use townsfolk_social::TieKind;

use super::{HeldAccount, findings};
use crate::MindView;
use crate::context::ThinkContext;

/// The least that a death is mourned, even that of someone who meant nothing.
const LEAST_GRIEF: f32 = 0.01;
/// How long a game has to kill a victim whom it drives, before onlookers take them to have survived.
const DYING: GameTime = GameTime::minutes(10);

impl<'a> MindView<'a> {
    /// Whether they believe that `who` is dead, and would let that be known.
    pub(crate) fn speaks_of_as_dead(self, who: NpcId) -> bool {
        let is_hidden = || {
            let mut deaths = self.deaths_of(who).peekable();
            deaths.peek().is_some() && deaths.all(|(_, held)| held.is_withheld(self))
        };
        self.mourns(who) && !is_hidden()
    }

    /// Each death of `who` that they believe in, with the account that it mostly rests on. One can come more than once.
    fn deaths_of(self, who: NpcId) -> impl Iterator<Item = (Part, HeldAccount<'a>)> {
        let kills =
            move |part: &Part| part.victim == Some(who) && self.at.rules.is_fatal(part.kind);
        let told = HeldAccount::telling_of(self, kills);
        let believed = told.flat_map(move |held| findings(self, held.id.event));
        believed.filter(move |(part, ..)| kills(part)).map(|(part, held, _)| (part, held))
    }
}

pub(super) fn start_mourning(cx: &mut ThinkContext<'_>, dead: NpcId) {
    let grief = cx.mind().regard(dead).max(LEAST_GRIEF);
    cx.circle.set(cx.at.tie_context(), TieKind::MOURNS, dead.into(), grief);
}

/// Stops mourning `who`, unless they still believe in some death of theirs.
pub(super) fn reprieve(cx: &mut ThinkContext<'_>, who: NpcId) {
    if cx.mind().deaths_of(who).next().is_none() {
        cx.circle.set(cx.at.tie_context(), TieKind::MOURNS, who.into(), 0.0);
    }
}

/// Stops mourning anyone who is in view.
pub(crate) fn notice_the_living(cx: &mut ThinkContext<'_>) {
    let mourned = cx.circle.ties(cx.at.tie_context(), Some(TieKind::MOURNS), None);
    let met = mourned.filter_map(|tie| tie.to.npc()).filter(|who| cx.at.view.people.contains(who));
    SmallVec::<[_; 2]>::from_iter(met).into_iter().for_each(|who| disprove_death(cx, who));
}

/// Knows for themselves that `who` is alive, and starts to say so of each story that says otherwise.
pub(super) fn disprove_death(cx: &mut ThinkContext<'_>, who: NpcId) {
    let now = cx.at.now;
    let deaths = cx.mind().deaths_of(who).map(|(part, held)| (held.id.event, part));
    let mut deaths: Vec<(EventId, Part)> = deaths.collect();
    if deaths.iter().any(|(_, part)| part.age(now) < DYING && who != cx.me.id) {
        return;
    }
    deaths.sort_by_key(|(event, _)| *event);
    deaths.dedup_by_key(|(event, _)| *event);
    for (event, part) in deaths {
        let proof =
            Account { retracts: true, disproves: true, ..Account::own(event, [part].into(), now) };
        cx.thought.accounts.push((cx.me.id, proof, Source::Seen));
    }
    cx.circle.set(cx.at.tie_context(), TieKind::MOURNS, who.into(), 0.0);
}
