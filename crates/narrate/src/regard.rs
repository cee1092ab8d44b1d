//! Why one character thinks well or ill of another.

use townsfolk::{Blame, Cause, NpcId, Stale, Subject, Tie};

use crate::{Narrator, capitalised, spaced};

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
        let inherited =
            stance.iter().filter(|tie| [tie.from, tie.to] != [npc, who].map(Subject::from));
        let inherited = Vec::from_iter(inherited.filter(|_| regard.abs() >= SLIGHT));
        grounds.extend(inherited.iter().map(|tie| self.inheritance(tie, npc, who)));
        let is_accounted_for = !inherited.is_empty() || causes.iter().any(|cause| cause.step < 0.0);
        if regard <= -SLIGHT && !is_accounted_for {
            grounds.push(format!(
                "{} remembers no one event for it. It was so from the start, or has grown from small dealings and hearsay.",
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
            (0, _) => "That was within the last day".to_owned(),
            (1, _) => "That was a day ago".to_owned(),
            (_, ..2) => format!("That was {days} days ago"),
            (_, years) => format!("That was {years} years ago"),
        };
        let teller = cause.teller.map(|teller| format!(", by the word of {}", self.name(teller)));
        format!("{what} {when}{}.", teller.unwrap_or_default())
    }

    fn inheritance(&self, tie: &Tie, npc: NpcId, who: NpcId) -> String {
        let name = |entity: Subject| self.world.entity_name(entity).unwrap_or("a group");
        let kind = spaced(self.world.tie_kind_key(tie.kind).unwrap_or_default());
        let membership = |member: NpcId, group: Subject| {
            (group != member.into())
                .then(|| format!("{} belongs to {}. ", self.name(member), name(group)))
        };
        let memberships = String::from_iter(
            [membership(npc, tie.from), membership(who, tie.to)].into_iter().flatten(),
        );
        let verb = if tie.weight < 0.0 { "against" } else { "to" };
        format!(
            "{memberships}{} has a tie of “{kind}” {verb} {}.",
            capitalised(name(tie.from)),
            name(tie.to)
        )
    }
}
