//! A conversation is a question and an answer, each a percept, so no job ever holds two minds.

use smallvec::SmallVec;
use townsfolk_core::{Concept, GameTime, Holder, NpcId, Subject};
use townsfolk_memory::Telling;

use crate::Mind;
use crate::beliefs::FRIEND;
use crate::mind::Stance;
use crate::think::Thinker;
use crate::{Lead, Note, Percept};

/// How long an answer is waited for.
const PATIENCE: GameTime = GameTime::minutes(10);

/// The credence that is given to someone of whom nothing is known.
const STRANGER: f32 = 0.65;

impl Mind {
    /// Whether they are waiting for an answer from `who`.
    pub fn is_listening_to(&self, who: NpcId) -> bool {
        matches!(self.state.stance, Stance::Listening { to, .. } if to == who)
    }
}

impl Thinker<'_> {
    /// Greets `who`.
    pub fn greet(&mut self, who: NpcId) {
        self.take_steps(&self.at.rules.manners.greeting, who);
        self.thought.said.push((who, Percept::Greeting(self.state.me.id)));
    }

    /// What they can tell of things of the kind `topic`, and where those are.
    pub fn knowledge_of(&mut self, topic: Concept) -> Telling {
        let (me, at) = (self.state.me.id, self.at);
        // Patting their pockets, lest they claim to have what they have mislaid.
        self.write_off_unseen(topic, Holder::Npc(me), &at.view.carried);
        let family = at.catalog.concepts.family(topic);
        self.memory.tell(
            at.now,
            family.iter().map(|kind| Subject::from(*kind)),
            at.recall_noise(me),
        )
    }

    pub(crate) fn put_question(&mut self, to: NpcId, topic: Concept, need: bool) {
        self.thought.said.push((to, Percept::Question { from: self.state.me.id, topic, need }));
        if need {
            self.note_enquiry(to.into(), topic);
        } else {
            self.chat(to);
        }
        self.state.stance = Stance::Listening { to, until: self.at.now + PATIENCE };
    }

    /// Answers without breaking off what they are doing. Enemies get nothing; a friend in need, or
    /// the owner, gets the thing itself if it is not in use.
    pub(crate) fn answer(&mut self, asker: NpcId, topic: Concept, need: bool) {
        let (me, at) = (self.state.me.id, self.at);
        let opinion = self.witness().regard(asker);
        let telling = (opinion > -FRIEND).then(|| self.knowledge_of(topic));

        let spare = at.carried(topic).find(|thing| {
            let promised = self.thought.loans.iter().any(|(_, lent)| *lent == thing.id);
            let free = !promised
                && Some(thing.id) != self.state.in_hand
                && !at.catalog.concepts.goods(thing.looks.kind).bulk;
            free && (opinion >= FRIEND || thing.looks.owner == Some(asker))
        });
        if let Some(thing) = spare.filter(|_| need && telling.is_some()) {
            self.thought.loans.push((asker, thing.id));
        }
        if !need && telling.is_some() {
            self.chat(asker);
            self.take_steps(&at.rules.manners.chat, asker);
        }
        self.thought.said.push((asker, Percept::Answer { from: me, topic, telling }));
    }

    pub(crate) fn listen(&mut self, teller: NpcId, topic: Concept, telling: Option<Telling>) {
        if matches!(self.state.stance, Stance::Listening { to, .. } if to == teller) {
            self.state.stance = Stance::Deciding;
        }
        let Some(mut telling) = telling else {
            self.take_steps(&self.at.rules.manners.snub, teller);
            return self.thought.notes.push(Note::Snubbed(teller));
        };

        let now = self.at.now;
        telling.omit(self.state.me.id);
        telling.discount(self.circle.credence(self.at.moment(), Some(teller)) / STRANGER);
        let placed = telling.links().filter_map(|(from, to)| Some((from.thing()?, to.holder()?)));
        let unknown: SmallVec<[_; 8]> = placed
            .filter(|(thing, at)| self.memory.whereabouts(now, *thing) != Some(*at))
            .collect();

        self.memory.hear(now, teller, &telling);
        if self.state.enquiries.contains(&(teller.into(), topic)) {
            // They asked, so they are listening hard.
            let params = self.memory.params();
            let gain = params.attention_span.as_seconds() as f32 * params.scale
                / 10.0
                / (2 * unknown.len()) as f32;
            unknown.iter().for_each(|(thing, at)| {
                self.memory.rehearse(now, (*thing).into(), (*at).into(), gain)
            });
        } else {
            self.take_steps(&self.at.rules.manners.chat, teller);
        }
        // What they carry is no news, wherever the teller last saw it.
        self.at.carried(topic).for_each(|thing| self.note_carried(*thing));

        let believed = unknown
            .into_iter()
            .filter(|(thing, at)| self.memory.whereabouts(now, *thing) == Some(*at));
        let leads = believed.filter(|(_, at)| {
            *at != Holder::Npc(self.state.me.id) && self.at.roster.admits((*at).into())
        });
        let leads = leads.filter_map(|(thing, at)| {
            Some(Lead { thing, kind: self.memory.looks(now, thing)?.kind, at })
        });
        // The most useful is one that they are after, and that lies where it can be fetched.
        let lead = leads
            .min_by_key(|lead| (!self.is_wanted(lead.kind), matches!(lead.at, Holder::Npc(_))));
        if lead.is_some_and(|lead| self.is_wanted(lead.kind)) {
            self.try_again();
        }
        self.thought.notes.push(Note::Heard { from: teller, topic, lead });
    }
}
