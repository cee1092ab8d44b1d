//! What comes of those whom a character runs into in a stride.

use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_core::{GameTime, NpcId, halved};

use crate::context::ThinkContext;
use crate::converse;
use crate::rumour::Tellings;
use crate::view::FRIEND;

/// How often they chat with someone who is no friend, as a share of how often they would with a friend.
const NODDING: f32 = 0.3;
/// How much they must dislike someone to have no word for them.
const COOL: f32 = 0.05;
/// The most chats of one stride in which news is really passed on. The rest only move ties.
const TALKS: usize = 7;
/// The same for a long stride, which has fewer events to tell of.
const LONG_TALKS: usize = 3;

/// Has them chat with those in view, as much as they would in a `span` of ordinary days.
pub(crate) fn keep_company(tellings: &mut Tellings, cx: &mut ThinkContext<'_>, span: GameTime) {
    let (people, rules) = (&cx.at.view.people, cx.at.rules);
    let with_a_friend =
        rules.history.chats * span.ratio(GameTime::days(1)) / people.len().max(1) as f32;
    let mut company = SmallVec::<[(NpcId, f32); 32]>::new();
    for &who in people {
        let chats = match cx.mind().regard(who) {
            regard if regard <= -COOL => continue,
            regard if regard >= FRIEND => with_a_friend,
            _ => NODDING * with_a_friend,
        };
        for &(kind, step) in &rules.manners.chat {
            // Each chat closes the same share of the gap that is left.
            let closed = 1.0 - halved(chats * step.abs() * std::f32::consts::LOG2_E);
            cx.circle.nudge(cx.at.tie_context(), kind, who.into(), closed * step.signum());
        }
        company.push((who, chats));
    }
    let chats: f32 = company.iter().map(|(_, chats)| chats).sum();
    let talks = ((chats + cx.rng.random::<f32>()) as usize).min(if cx.at.pace > 1.0 {
        LONG_TALKS
    } else {
        TALKS
    });
    let listeners = cx.rng.draw(&mut company, talks, |(_, chats)| *chats).iter().map(|it| it.0);
    let listeners = SmallVec::<[NpcId; TALKS]>::from_iter(listeners);
    listeners.iter().for_each(|who| tellings.gossip(cx, *who));
    listeners.into_iter().for_each(|who| converse::mention_a_tie(cx, who));
}
