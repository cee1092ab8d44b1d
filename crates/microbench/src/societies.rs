//! Societies whose ties are to others at random.

use rand::RngExt;
use townsfolk_core::{GameTime, NpcId, Purpose, Rng};
use townsfolk_social::{KindDef, Kinds, Society, Tie, TieError, TieKind};

/// One entity's tie to another, as O'Connor keeps it.
#[derive(Debug)]
pub struct Connection {
    /// The entity at the other end.
    pub other: u32,
    /// What the tie is today.
    pub current: Relationship,
    /// What the tie has been, oldest first.
    pub history: Vec<Relationship>,
}

/// What a connection is at one time.
#[derive(Clone, Copy, Debug)]
pub struct Relationship {
    /// Friend or enemy.
    pub kind: TieKind,
    weight: f32,
}

/// Two rival kinds, so that a connection has one relationship at a time, as the thesis's do.
fn kinds() -> Result<(Kinds, [TieKind; 2]), TieError> {
    let mut kinds = Kinds::default();
    let rivals = [kinds.define(KindDef::new("friend"))?, kinds.define(KindDef::new("enemy"))?];
    kinds.exclude(rivals[0], rivals[1]).map(|()| (kinds, rivals))
}

/// One entity's connections, to others at random. Each has changed its weight `pasts` times, and
/// two in three have changed their kind once.
pub fn connections(
    who: u32,
    entities: u32,
    ties: usize,
    pasts: usize,
    rivals: [TieKind; 2],
) -> Vec<Connection> {
    let (mut rng, mut connections) = (Rng::new(1, who, Purpose::Whim, 0), Vec::<Connection>::new());
    while connections.len() < ties {
        let (other, first) =
            (rng.random_range(0..u64::from(entities)) as u32, rng.random_range(0..2_u64) as usize);
        let turn = 1 + rng.random_range(0..pasts as u64 * 3 / 2) as usize;
        let mut value = |step: usize| Relationship {
            kind: rivals[first ^ usize::from(step >= turn)],
            weight: 0.1 + 0.9 * rng.random::<f32>(),
        };
        if other != who && connections.iter().all(|known| known.other != other) {
            connections.push(Connection {
                other,
                history: (0..pasts).map(&mut value).collect(),
                current: value(pasts),
            });
        }
    }
    connections
}

/// A society with no ties, and its two rival kinds.
pub fn crowd(entities: u32) -> Result<(Society, [TieKind; 2]), TieError> {
    let (kinds, rivals) = kinds()?;
    let mut society = Society::new(kinds);
    (0..entities)
        .try_for_each(|slot| society.add(NpcId::first_in(slot)))
        .map(|()| (society, rivals))
}

/// A [`crowd`] in which everyone has their [`connections`].
pub fn society(
    entities: u32,
    ties: usize,
    pasts: usize,
) -> Result<(Society, [TieKind; 2]), TieError> {
    let (mut society, rivals) = crowd(entities)?;
    for who in 0..entities {
        for Connection { other, current, history } in
            connections(who, entities, ties, pasts, rivals)
        {
            for (day, Relationship { kind, weight }) in
                (0..).zip(history.into_iter().chain([current]))
            {
                society.set(
                    GameTime::days(day),
                    Tie::new(NpcId::first_in(who), kind, NpcId::first_in(other), weight),
                )?;
            }
        }
    }
    Ok((society, rivals))
}
