//! Why one character thinks well or ill of another.

use townsfolk::{Blame, Cause, NpcId, Stale, Subject, Tie};

use crate::Narrator;

/// A regard that is nearer to 0 than this needs no reason.
const SLIGHT: f32 = 0.1;

impl Narrator<'_> {
    /// The reasons for the regard of `npc` for `who`: the events that they hold for or against them, and the ties of
    /// groups that they take on. `stance` is what [`World::stance`](townsfolk::World::stance) gives for the two.
    pub fn grounds_for_regard(
        &self,
        npc: NpcId,
        who: NpcId,
        stance: &[Tie],
    ) -> Result<Vec<String>, Stale> {
        let causes = crate::unless_gone(self.world.causes(npc, who))?.unwrap_or_default();
        let mut grounds = Vec::from_iter(causes.iter().map(|cause| self.cause(cause)));
        let regard = self.world.regard(npc, who).unwrap_or_default();
        let mut is_accounted_for = causes.iter().any(|cause| cause.step < 0.0);
        for tie in stance.iter().filter(|tie| [tie.from, tie.to] != [npc, who].map(Subject::from)) {
            let handed_down = self.world.regard(tie.from, tie.to).unwrap_or_default();
            let ground = (handed_down != 0.0).then(|| self.inheritance(tie, npc, who, handed_down));
            grounds.extend(ground.filter(|ground| !grounds.contains(ground)));
            is_accounted_for |= handed_down < 0.0;
        }
        if regard <= -SLIGHT && !is_accounted_for {
            grounds.push(format!(
                "Against: no one event that {} remembers. It was so from the start, or has grown from small dealings and hearsay.",
                self.name(npc)
            ));
        }
        Ok(grounds)
    }

    /// Such as `They think well of Tam.`, unless they care little either way.
    pub(crate) fn standing_with(&self, npc: NpcId, who: NpcId) -> Option<String> {
        let regard = self.world.regard(npc, who).ok().filter(|regard| regard.abs() >= SLIGHT)?;
        Some(format!(
            "They think {} of {}.",
            if regard > 0.0 { "well" } else { "ill" },
            self.name(who)
        ))
    }

    fn cause(&self, cause: &Cause) -> String {
        let (who, kind) = (self.name(cause.who), self.kind(cause.kind));
        let gist = cause.gist().map(|part| self.world.say_part(&part)).unwrap_or_default();
        let what = match cause.blame {
            Blame::Lied => format!("{who} lied about {kind}."),
            Blame::Betrayed => format!("{who} gave away the secret of {kind}."),
            Blame::Descends => format!("{who} descends from {}. {gist}", self.name(cause.doer)),
            _ => gist,
        };
        let days = cause.age(self.world.now()).as_days();
        let when = match (days, days / self.world.year().as_days()) {
            (0, _) => "within the last day".to_owned(),
            (1, _) => "a day ago".to_owned(),
            (_, ..2) => format!("{days} days ago"),
            (_, years) => format!("{years} years ago"),
        };
        let teller =
            cause.teller.map(|teller| format!(", says {}", self.name(teller))).unwrap_or_default();
        format!("{}: {} ({when}{teller}).", side(cause.step), what.trim_end_matches('.'))
    }

    /// `tie` is held by a group of `npc`'s, or is to a group of `who`'s, or both. It makes for this `regard` between its ends.
    fn inheritance(&self, tie: &Tie, npc: NpcId, who: NpcId, regard: f32) -> String {
        let name = |entity: Subject| self.world.entity_name(entity).unwrap_or("a group");
        let (from, to, feeling) =
            (name(tie.from), name(tie.to), if regard < 0.0 { "ill will" } else { "good will" });
        let ground = match (tie.from == npc.into(), tie.to == who.into()) {
            _ if tie.from == tie.to => format!("both belong to {from}"),
            (true, _) => {
                format!("{} belongs to {to}, for whom {from} has {feeling}", self.name(who))
            }
            (_, true) => {
                format!("{} belongs to {from}, who have {feeling} for {to}", self.name(npc))
            }
            _ => format!(
                "{} belongs to {from}, who have {feeling} for {to}, to which {} belongs",
                self.name(npc),
                self.name(who)
            ),
        };
        format!("{}: {ground}.", side(regard))
    }
}

fn side(step: f32) -> &'static str {
    if step < 0.0 { "Against" } else { "For" }
}
