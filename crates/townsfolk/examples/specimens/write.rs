//! Lives a world that has something of every sort in it, and checks that each is really there.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use townsfolk::{
    Action, Audience, Ban, Budget, CommitmentDef, Control, Cue, EventDef, EventId, GameTime,
    Glimpse, How, Message, NewsKind, NpcDef, NpcId, Outcome, PatchMode, PlaceId, Remark, Replay,
    ThingDef, Tie, TieKind, TieQuery, World, WorldDef,
};

use crate::content::{CLOCKMAKER, RELICS, village_with};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Writes `lived.world` and `played.run` in `folder`.
pub(crate) fn specimens(folder: &Path, seed: u64) -> Result {
    lived(seed)?.save(folder.join("lived.world"))?;
    played(seed, &folder.join("played.run"))
}

/// Three settlements, of which the last is dormant and the second half awake.
fn lived(seed: u64) -> Result<World> {
    let mut world = World::new(&village_with(&[RELICS, CLOCKMAKER])?, WorldDef::seeded(seed))?;
    let named = world.npcs().count();
    world.grow(2 * named + 2)?;
    world.live(GameTime::days(2) + GameTime::hours(seed % 4))?;
    let report = world.patch(&village_with(&[CLOCKMAKER])?, PatchMode::Lenient)?;
    assert!(report.changes().iter().any(|it| it.how == How::Removed), "the patch leaves a vacancy");
    world.live(GameTime::hours(8))?;

    let [home, abroad, remote] = [0, 1, 2].map(|settlement| {
        let there = world.npcs().filter(|npc| npc.home.settlement().index() == settlement);
        Vec::from_iter(there.filter(|npc| npc.key != "orla").map(|npc| npc.id))
    });
    let doings = meddle(&mut world, &home)?;
    world.witness(doings.theft, &[abroad[0], remote[0]])?;
    let place = world.npc(remote[1])?.home;
    let shelved = world.record(EventDef::new("brawl", place).by(remote[1]).to(remote[2]))?;
    world.witness(shelved, &[remote[2], remote[3]])?;
    world.set_settlement_control(place.settlement(), Control::Dormant)?;
    abroad[10..].iter().try_for_each(|npc| world.set_control(*npc, Control::Dormant))?;
    world.live(GameTime::hours(2))?;
    let (song, thinker) = stop_in_mid_thought(&mut world, &home)?;

    doings.check(&world)?;
    let knowers = world.who_knows(doings.theft)?;
    assert!([home[0], abroad[0], remote[0]].iter().all(|npc| knowers.contains(npc)));
    assert_eq!(world.control(remote[0])?, Control::Dormant);
    assert!(world.npcs().any(|npc| world.open_intent(npc.id).is_some()), "an intent is open");

    let mut copy = reopened(&world)?;
    copy.event(song)?;
    assert_eq!(copy.paging_stats().pages_read, 0, "an open event is read on opening");
    copy.event(shelved)?;
    assert!(copy.paging_stats().pages_read > 0, "a shelved event is read only when it is wanted");

    let believers = |world: &World| {
        world.npcs().filter(|npc| world.belief(npc.id, song).is_ok_and(|it| it.is_some())).count()
    };
    assert_eq!(turns_to_act(&mut copy, thinker)?, 1, "the search is paused just short of its end");
    assert_eq!(copy.explain(thinker)?.plan[0].0, "clockmaking", "it finds a plan");
    assert!(believers(&world) == 0 && believers(&copy) > 1, "accounts wait in inboxes");
    Ok(world)
}

/// A recording of a small world, with most kinds of input.
fn played(seed: u64, path: &Path) -> Result {
    let mut world = World::new(&village_with(&[CLOCKMAKER])?, WorldDef::seeded(seed).npcs(16))?;
    world.live(GameTime::hours(9))?;
    world.start_recording();
    let cast = Vec::from_iter(world.npcs().map(|npc| npc.id));
    let doings = meddle(&mut world, &cast)?;
    (0..30).try_for_each(|_| world.step(GameTime::minutes(1), Budget::units(400)).map(drop))?;
    doings.check(&world)?;
    world.recording().ok_or("no recording")?.save(path)?;

    let mut replay = Replay::load(path)?;
    while replay.step()? {}
    assert_eq!(replay.world().state_hash(), world.state_hash());
    Ok(())
}

/// What a game has done to a world.
struct Doings {
    cast: Vec<NpcId>,
    theft: EventId,
    fiction: EventId,
    player: NpcId,
    newcomer: NpcId,
}

/// Makes most of the calls that a game can make. It needs 14 people.
fn meddle(world: &mut World, cast: &[NpcId]) -> Result<Doings> {
    let [victim, thief, witness, keeper, dead, gone, scapegoat, friend, asker, ..] = *cast else {
        return Err("too few people".into());
    };
    let [square, inn, mine] = ["square", "inn", "mine"].map(|key| place(world, key));
    let (square, inn, mine, now) = (square?, inn?, mine?, world.now());

    let player = world.spawn(NpcDef::player("hero").name("The Hero").coins(30))?;
    world.move_to(player, square)?;
    let theft = EventDef::new("theft", square).by(thief).to(victim).object("bread").count(2);
    let theft = world.record(theft.part(EventDef::new("brawl", square).by(victim).to(thief)))?;
    world.witness(theft, &[victim, witness, keeper, dead, gone, player])?;
    world.glimpse(theft, friend, Glimpse::of_parts([0]).recognised(false))?;
    assert!(world.frame(thief, theft, scapegoat)?);
    let fiction = world.invent(witness, EventDef::new("murder", mine).by(scapegoat))?;
    assert!(world.tell(witness, friend, Remark::Event(fiction))?);
    assert!(world.forbid_telling(keeper, theft, true)? && world.pin(victim, theft, true)?);
    assert!(world.make_exact(victim, theft, true)?);
    world.implant(friend, inn, scapegoat, -0.6)?;
    world.perceive(friend, Cue::person(player, square).opinion(0.4))?;

    world.set_tie(Tie::new(friend, TieKind::LIKES, player, 0.7))?;
    world.nudge_tie(Tie::new(friend, TieKind::LIKES, thief, -0.4))?;
    world.believe(keeper, Tie::new(victim, TieKind::LIKES, thief, -0.9))?;
    world.pretend(thief, Tie::new(thief, TieKind::LIKES, victim, 0.9))?;
    let [band, disbanded] =
        [world.add_group("band", "the Band")?, world.add_group("mob", "a mob")?];
    world.remove_group(disbanded)?;
    world.stir(victim, "anger", 0.6)?;
    world.give_role(friend, "friend", player, 0.8)?;

    let loaves = world.add_thing(ThingDef::new("bread", player).count(3).owner(player))?;
    world.move_some(loaves, 1, friend)?;
    let hammer = world.add_thing(ThingDef::new("hammer", inn).condition(0.5).on_sale())?;
    world.reserve(hammer, Some(keeper))?;
    world.set_coins(asker, 77)?;

    let tomorrow = now + GameTime::hours(20);
    world.commit(
        CommitmentDef::new(keeper, inn, tomorrow).lasting(GameTime::hours(1)).priority(3),
    )?;
    world.commit(CommitmentDef::new(keeper, mine, tomorrow))?;
    let released = world.commit(CommitmentDef::new(friend, mine, tomorrow))?;
    world.release(released.id)?;
    world.set_banned(Ban::on(world.find_concept("theft").ok_or("no theft")?).by(friend), true)?;
    world.set_closed(place(world, "copse")?, true)?;
    world.set_travel_time(square, inn, Some(GameTime::minutes(9)))?;
    world.set_patience(Some(GameTime::hours(5)));
    world.veto(scapegoat, "carouse", GameTime::days(3))?;
    world.interrupt(asker, "asking_around")?;
    world.send(Some(player), Audience::One(friend.into()), Message::Payload(7))?;

    world.set_game_id(player, Some(1))?;
    world.set_game_id(hammer, Some(2))?;
    world.set_game_id(inn, Some(3))?;
    world.set_game_id(band, Some(u64::MAX))?;
    world.set_game_id(dead, Some(5))?;
    world.kill(dead)?;
    world.despawn(gone)?;
    world.despawn(cast[13])?;
    let newcomer = world.spawn(NpcDef::new("newcomer", "farmer").home(inn).stranger())?;
    world.give_past(newcomer, GameTime::days(40))?;
    Ok(Doings { cast: cast.to_vec(), theft, fiction, player, newcomer })
}

impl Doings {
    fn check(&self, world: &World) -> Result {
        let [victim, thief, witness, keeper, dead, gone, _, _, asker, ..] = self.cast[..] else {
            return Err("too few people".into());
        };
        assert_eq!(Vec::from_iter(world.players().map(|npc| npc.id)), [self.player]);
        assert!(world.is_dead(dead) && world.npc(gone).is_err() && !world.is_dead(gone));
        assert!(world.npc(self.newcomer).is_ok());
        assert!(world.event(self.fiction)?.is_empty(), "a lie is told of what never happened");
        assert!(world.who_knows(self.fiction)?.iter().any(|npc| *npc != witness));
        assert!(world.belief(keeper, self.theft)?.is_some_and(|it| it.secret), "a secret");
        let mut later = reopened(world)?;
        for npc in world.npcs().chain(world.animals()) {
            later.set_control(npc.id, Control::Dormant)?;
        }
        later.despawn(self.player)?;
        later.step(GameTime::days(30_000), Budget::UNLIMITED)?;
        assert!(
            later.knows_of(victim, self.theft)? && !later.knows_of(witness, self.theft)?,
            "a pin"
        );
        assert!(!world.believed_ties(keeper, TieQuery::all().from(victim).to(thief))?.is_empty());
        assert_eq!((world.commitments().count(), world.bans().count()), (2, 1));
        assert!(world.commitments().any(|it| it.risk.is_some()), "one is outranked");
        assert_eq!(world.find_by_game_id(1), Some(self.player.into()));
        assert!(world.quests().any(|quest| quest.giver == asker), "a quest");
        Ok(())
    }
}

/// Leaves the world just after an event that its onlookers have yet to take in, with one character in the
/// middle of a search and others in the middle of driven actions. Returns the event and the searcher.
fn stop_in_mid_thought(world: &mut World, cast: &[NpcId]) -> Result<(EventId, NpcId)> {
    let (singer, inn) = (cast[9], place(world, "inn")?);
    for npc in &cast[9..13] {
        world.move_to(*npc, inn)?;
        world.set_control(*npc, Control::Driven)?;
    }
    world.interrupt(singer, "striking_up")?;
    (0..50).try_for_each(|_| tick(world))?;
    let intent = world.open_intent(singer).ok_or("the singer has no intent")?;
    assert!(matches!(intent.action, Action::Cause { .. }));

    let thinker = world.find_npc("orla").ok_or("no Orla")?;
    let smithy = place(world, "smithy")?;
    world.move_to(thinker, smithy)?;
    world.interrupt(thinker, "clockmaking")?;
    // Taking these in leaves her few units a turn to think with.
    while world.leave_view(thinker, Cue::place(inn)).is_ok() {}
    let turns = turns_to_act(&mut reopened(world)?, thinker)?;
    assert!(turns >= 4, "the search takes several turns, and not {turns}");
    (2..turns).try_for_each(|_| tick(world))?;
    world.report(intent.id, Outcome::Done)?;
    tick(world)?;
    let song = world.news().iter().find_map(|news| match news.kind {
        NewsKind::Caused { event, .. } if news.npc == singer => Some(event),
        _ => None,
    });
    assert!(world.npc(thinker)?.action.is_none(), "the search is not over");
    Ok((song.ok_or("no song")?, thinker))
}

/// Gives turns until `npc` does something, and says how many.
fn turns_to_act(world: &mut World, npc: NpcId) -> Result<u32> {
    let mut turns = 0;
    while world.npc(npc)?.action.is_none() {
        turns += 1;
        tick(world)?;
    }
    Ok(turns)
}

/// Gives one turn to everyone who is due.
fn tick(world: &mut World) -> Result {
    Ok(world.step(GameTime::millis(1), Budget::UNLIMITED).map(drop)?)
}

fn place(world: &World, key: &str) -> Result<PlaceId> {
    Ok(world.find_place(key).ok_or_else(|| format!("no place `{key}`"))?)
}

fn reopened(world: &World) -> Result<World> {
    let mut bytes = Vec::new();
    world.save_to(&mut bytes)?;
    Ok(World::open(Cursor::new(bytes))?)
}
