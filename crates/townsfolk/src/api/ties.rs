//! Relationships: what is so, and what is believed. `docs/ties.md` has the model.

use townsfolk_core::{Concept, NpcId, Subject, is_vacant};
use townsfolk_social::{Claim, PastWeight, SocialParams, Tie, TieError, TieKind, TieQuery};

use crate::{Stale, World};

impl World {
    /// The kind of tie that content calls `key`.
    pub fn tie_kind(&self, key: &str) -> Result<TieKind, TieError> {
        self.society.kinds().find(key)
    }

    /// What content calls `kind`.
    pub fn tie_kind_key(&self, kind: TieKind) -> Option<&str> {
        self.society.kinds().get(kind).ok().map(|def| def.key.as_str())
    }

    /// Every kind of tie, the built-in ones first.
    pub fn tie_kinds(&self) -> impl Iterator<Item = TieKind> {
        self.society.kinds().iter().filter(|(_, def)| !is_vacant(&def.key)).map(|(kind, _)| kind)
    }

    /// Makes `tie` true, in place of any of its kind or of a rival kind. A weight of 0 ends it.
    ///
    /// Only its holder knows. To join a group is to have a [`TieKind::MEMBER`] tie to it.
    pub fn set_tie(&mut self, tie: Tie) -> Result<(), TieError> {
        recorded!(self.set_tie(tie));
        self.admitting(&[tie.from, tie.to], |world| world.society.set(world.now(), tie))
    }

    /// Moves a tie by `step`'s weight, from where it stands or from what is inherited. It wears down a
    /// tie of a rival kind first, and steps shrink as the weight nears 1 or -1.
    pub fn nudge_tie(&mut self, step: Tie) -> Result<(), TieError> {
        recorded!(self.nudge_tie(step));
        self.admitting(&[step.from, step.to], |world| world.society.nudge(world.now(), step))
    }

    /// The true ties that fit `query`, in a time that follows their number. What a group holds is
    /// listed as the group's, and not as its members'.
    pub fn ties(&self, query: TieQuery) -> Result<Vec<Tie>, TieError> {
        self.asking(query.entities(), || self.society.ties(self.now, query))
    }

    /// The last ten weights that a tie had before its present one, oldest first, and then its last
    /// if it is over.
    pub fn tie_history(
        &self,
        from: impl Into<Subject>,
        kind: TieKind,
        to: impl Into<Subject>,
    ) -> Result<Vec<PastWeight>, TieError> {
        let (from, to, at) = (from.into(), to.into(), self.society.common_knowledge().at(self.now));
        self.society.kinds().get(kind)?;
        self.asking([from, to], || Ok(self.society.circle(from)?.history(at, kind, to)))
    }

    /// The ties that decide how `from` stands towards `to`, one of each kind: their own or their
    /// groups', to `to` or to a group that they believe `to` is in.
    pub fn stance(
        &self,
        from: impl Into<Subject>,
        to: impl Into<Subject>,
    ) -> Result<Vec<Tie>, TieError> {
        let (from, to, at) = (from.into(), to.into(), self.society.common_knowledge().at(self.now));
        self.asking([from, to], || Ok(self.society.circle(from)?.stance(at, to).into_vec()))
    }

    /// How well `from` thinks of `to`, from -1 to 1: over their [`stance`](Self::stance), the sum of
    /// each weight times its kind's warmth. A friend is 0.25 or more, and an enemy -0.25 or less.
    pub fn regard(
        &self,
        from: impl Into<Subject>,
        to: impl Into<Subject>,
    ) -> Result<f32, TieError> {
        let (from, to) = (from.into(), to.into());
        self.asking([from, to], || self.society.regard(self.now, from, to))
    }

    /// The ties of others that `believer` believes in, among those that fit `query`.
    pub fn believed_ties(
        &self,
        believer: impl Into<Subject>,
        query: TieQuery,
    ) -> Result<Vec<Claim>, TieError> {
        let believer = believer.into();
        self.asking(query.entities().chain([believer]), || {
            self.society.beliefs(self.now, believer, query)
        })
    }

    /// Who believes in a tie of `kind` from `from` to `to`, and what each believes of it.
    pub fn believers(
        &self,
        from: impl Into<Subject>,
        kind: TieKind,
        to: impl Into<Subject>,
    ) -> Result<Vec<(Subject, Claim)>, TieError> {
        let (from, to) = (from.into(), to.into());
        self.asking([from, to], || self.society.believers(self.now, from, kind, to))
    }

    /// Has `npc` be sure of `tie`, true or not; with a weight of 0, sure that it is not so.
    /// To have them weigh it as a claim, [`send`](Self::send) it.
    pub fn believe(&mut self, npc: NpcId, tie: Tie) -> Result<(), TieError> {
        recorded!(self.believe(npc, tie));
        self.admitting(&[tie.from, tie.to], |world| world.society.believe(world.now(), npc, tie))
    }

    /// Has `liar` tell `tie` from now on, in chat and when asked, in place of what they know of it.
    /// They keep up at most 16 such lies, and drop the oldest.
    pub fn pretend(&mut self, liar: NpcId, tie: Tie) -> Result<(), TieError> {
        recorded!(self.pretend(liar, tie));
        self.admitting(&[tie.from, tie.to], |world| world.society.lie(world.now(), liar, tie))
    }

    /// Has `liar` stop lying about `tie`, whatever its weight. False if they were not.
    pub fn stop_pretending(&mut self, liar: NpcId, tie: Tie) -> Result<bool, TieError> {
        recorded!(self.stop_pretending(liar, tie));
        Ok(self.are_in_society([liar.into(), tie.from, tie.to])?
            && self.society.stop_lying(self.now, liar, tie)?)
    }

    /// What `seller` asks of `buyer` for one thing of `kind`: less for someone whom they like or
    /// believe to be their friends' friend, and more for an enemy.
    pub fn price(&self, seller: NpcId, buyer: NpcId, kind: Concept) -> Result<u32, Stale> {
        self.npcs.state(seller).and(self.npcs.state(buyer))?;
        let (at, usual) = (
            self.society.common_knowledge().at(self.now),
            self.defs.catalog().concepts.goods(kind).price,
        );
        // The dormant are not there to haggle, and their stock sells at the usual price.
        let circle = self.npcs.is_awake(seller).then(|| self.circle(seller)).transpose()?;
        Ok(circle.map_or(usual, |circle| circle.price(at, buyer.into(), usual)))
    }

    /// Whether `seller` would sell things of `kind` to `buyer`. They refuse if the kind has a `least_favour`,
    /// and they favour the buyer less than that. A dormant seller treats everyone as a stranger.
    pub fn will_sell(&self, seller: NpcId, buyer: NpcId, kind: Concept) -> Result<bool, Stale> {
        self.npcs.state(seller).and(self.npcs.state(buyer))?;
        let least = self.defs.catalog().concepts.goods(kind).least_favour;
        let Some(least) = least.filter(|_| seller != buyer) else { return Ok(true) };
        let at = self.society.common_knowledge().at(self.now);
        let circle = self.npcs.is_awake(seller).then(|| self.circle(seller)).transpose()?;
        Ok(circle.map_or(0.0, |circle| circle.favour(at, buyer.into())) >= least)
    }

    /// How `npc` deals with others.
    pub fn social_params(&self, npc: NpcId) -> Result<SocialParams, TieError> {
        Ok(self.society.circle(npc)?.params())
    }

    /// Changes how `npc` deals with others.
    pub fn set_social_params(&mut self, npc: NpcId, params: SocialParams) -> Result<(), TieError> {
        recorded!(self.set_social_params(npc, params));
        self.society.set_params(npc, params)
    }

    /// The `answer` to a question about `entities`, which is nothing if one has never had a tie.
    pub(super) fn asking<T: Default>(
        &self,
        entities: impl IntoIterator<Item = Subject>,
        answer: impl FnOnce() -> Result<T, TieError>,
    ) -> Result<T, TieError> {
        if self.are_in_society(entities)? { answer() } else { Ok(T::default()) }
    }
}
