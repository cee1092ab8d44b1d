//! How far word of the player's crimes has got.

use std::collections::BTreeMap;

use crate::game::{Game, Result};
use crate::words::list;

impl Game {
    /// What only a game could know: who believes what.
    pub(crate) fn word(&self) -> Result {
        let mut lines = Vec::new();
        for crime in self.your_crimes() {
            let mut blame = BTreeMap::<_, Vec<_>>::new();
            for npc in self.world.who_knows(crime.id)?.into_iter().filter(|npc| *npc != self.you) {
                blame
                    .entry(self.world.belief(npc, crime.id)?.and_then(|belief| belief.doer()))
                    .or_default()
                    .push(self.name(npc));
            }
            let unknown = if blame.is_empty() { " no one knows." } else { "" };
            lines.push(format!("You are guilty of {}:{unknown}", self.title(&crime)));
            let muddled = blame.extract_if(.., |doer, believers| {
                *doer != Some(self.you) && believers.len() < 3 && doer.is_some()
            });
            let muddled = Vec::from_iter(muddled);
            for (doer, believers) in blame.into_iter().chain(muddled.iter().take(2).cloned()) {
                let suspect =
                    doer.map_or(
                        "no one",
                        |doer| if doer == self.you { "you" } else { self.name(doer) },
                    );
                let names = if believers.len() > 4 {
                    format!("{} people", believers.len())
                } else {
                    list(believers)
                };
                lines.push(format!("  blaming {suspect}: {names}"));
            }
            let others: usize = muddled.iter().skip(2).map(|(_, believers)| believers.len()).sum();
            lines.extend((others > 0).then(|| format!("  blaming all sorts: {others} more")));
        }
        let village = self
            .world
            .find_group(self.world.place(self.here()?)?.settlement_key)
            .ok_or("no village")?;
        let standing = self.world.reputation(self.you, village)?;
        lines.push(format!(
            "Of {} villagers, {} think well of you and {} ill.",
            standing.members, standing.well, standing.ill
        ));
        Ok(lines.join("\n"))
    }
}
