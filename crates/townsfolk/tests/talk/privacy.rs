//! What a character has not learnt changes nothing that they say.

use std::io::Cursor;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use townsfolk::{
    BriefDef, EventDef, GameTime, NpcId, Question, Remark, Subject, ThingDef, Tie, TieKind, World,
};

use crate::village;

static LIVED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut world, mut bytes) = (village(1), Vec::new());
    world.live(GameTime::days(12)).expect("time passes");
    world.save_to(&mut bytes).expect("it saves");
    bytes
});

/// Every question that can be put in `world`.
fn questions(world: &World) -> Vec<Question> {
    let people =
        world.npcs().flat_map(|it| [it.id.into(), Question::Why(it.id), Question::LastSeen(it.id)]);
    let subjects =
        world.places().map(|it| Subject::from(it.id)).chain(world.concepts().map(Subject::from));
    let subjects = subjects.chain(world.groups().map(Subject::from)).map(Question::About);
    let events = world.events().flat_map(|it| [it.into(), Question::Suspect(it)]);
    let times = (0..24).map(|hours| Question::Whereabouts(world.now() - GameTime::hours(hours)));
    people.chain(subjects).chain(events).chain(times).chain([Question::Greeting]).collect()
}

/// All that `npc` says to `listener`, as data and in words.
fn transcript(world: &World, [npc, listener]: [NpcId; 2], questions: &[Question]) -> Vec<String> {
    let replies = questions.iter().map(|it| world.ask_by(npc, *it, listener).expect("a reply"));
    let brief = world
        .brief(npc, BriefDef::default().to(listener).with_secrets().lines(99))
        .expect("a brief");
    let rest = [
        format!("{brief:?}"),
        world.say_brief(&brief),
        format!("{:?}", world.topics(npc, listener)),
    ];
    replies.map(|said| format!("{said:?} {}", world.say(&said))).chain(rest).collect()
}

/// Changes one fact about two others, in some way that no one else sees. It may fail, as a second death does.
fn change(
    world: &mut World,
    sort: u8,
    [one, other]: [NpcId; 2],
) -> Result<(), Box<dyn std::error::Error>> {
    let (home, work) = (world.npc(other)?.home, world.npc(one)?.work);
    match sort {
        0 => world.kill(one)?,
        1 => world.set_tie(Tie::new(one, TieKind::LIKES, other, -0.9))?,
        2 => world.set_coins(one, 999)?,
        3 => world.set_home(one, home)?,
        4 => world.set_archetype(one, "baker")?,
        5 => _ = world.add_thing(ThingDef::new("hammer", work).owner(one))?,
        6 => {
            let thing = world.carried_by(one)?.next().ok_or("they carry nothing")?.id;
            world.move_thing(thing, other)?;
        }
        7 => {
            let theft = world.record(EventDef::new("theft", work).by(one).to(other))?;
            world.witness(theft, &[one, other])?;
        }
        8 => {
            let event = world.events().last().ok_or("nothing has happened")?;
            world.lie(one, event, EventDef::new("brawl", work).by(other))?;
            world.tell(one, other, Remark::Event(event))?;
        }
        _ => world.stir(one, "anger", 1.0)?,
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_unlearnt_fact_changes_no_answer_and_no_brief(
        speaker in 0..42usize,
        changes in prop::collection::vec((0..10u8, 0..41usize, 0..41usize), 1..12),
    ) {
        let mut world = World::load_from(Cursor::new(&*LIVED)).unwrap();
        let mut others = Vec::from_iter(world.npcs().map(|it| it.id));
        let pair = [others.remove(speaker), others[changes[0].1]];
        let (questions, hash) = (questions(&world), world.state_hash());
        let before = transcript(&world, pair, &questions);
        prop_assert_eq!(world.state_hash(), hash, "asking changes nothing");
        let made = changes.iter().filter(|(sort, one, other)| change(&mut world, *sort, [others[*one], others[*other]]).is_ok()).count();
        prop_assume!(made > 0 && world.state_hash() != hash);
        for (before, after) in before.iter().zip(transcript(&world, pair, &questions)) {
            prop_assert_eq!(before, &after);
        }
    }
}
