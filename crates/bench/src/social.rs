//! Ties beside O'Connor's design, written plainly: finding them, keeping them, and broadcasting.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::time::Duration;

use rand::RngExt;
use townsfolk_core::{GameTime, NpcId, Purpose, Rng, Subject};
use townsfolk_social::{Audience, Claim, KindDef, Kinds, Society, Tie, TieError, TieKind};

use crate::Options;
use crate::measure::{MB, timed, weighed};
use crate::sheet::Sheet;

/// O'Connor 4.2: each entity has a list of connections, each with its relationship and its history.
struct Plain(Vec<Vec<Connection>>);

struct Connection {
    other: u32,
    current: Relationship,
    history: Vec<Relationship>,
}

#[derive(Clone, Copy)]
struct Relationship {
    kind: TieKind,
    weight: f32,
}

impl Plain {
    /// Kinder to the baseline than the thesis: kinds are numbers, and a history is read only if its
    /// connection is to the right entity.
    fn ever_tied(&self, kind: TieKind, to: u32) -> impl Iterator<Item = u32> {
        let is_of_kind = move |relationship: &Relationship| relationship.kind == kind;
        let fits = move |tie: &Connection| {
            tie.other == to && (is_of_kind(&tie.current) || tie.history.iter().any(is_of_kind))
        };
        (0..).zip(&self.0).filter(move |(_, ties)| ties.iter().any(fits)).map(|(entity, _)| entity)
    }
}

/// Two rival kinds, so that a connection has one relationship at a time, as the thesis's do.
fn kinds() -> Result<(Kinds, [TieKind; 2]), TieError> {
    let mut kinds = Kinds::default();
    let rivals = [kinds.define(KindDef::new("friend"))?, kinds.define(KindDef::new("enemy"))?];
    kinds.exclude(rivals[0], rivals[1]).map(|()| (kinds, rivals))
}

/// One entity's connections, to others at random. Each has changed its weight `pasts` times, and
/// two in three have changed their kind once.
fn connections(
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

fn crowd(entities: u32) -> Result<(Society, [TieKind; 2]), TieError> {
    let (kinds, rivals) = kinds()?;
    let mut society = Society::new(kinds);
    (0..entities)
        .try_for_each(|slot| society.add(NpcId::first_in(slot)))
        .map(|()| (society, rivals))
}

fn society(entities: u32, ties: usize, pasts: usize) -> Result<(Society, [TieKind; 2]), TieError> {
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

/// In both sizes of society, `few` entities are asked about in turn.
fn query(few: u32, many: u32, sheet: &mut Sheet) -> Result<(), TieError> {
    let ((small, rivals), (large, _)) = (society(few, 50, 5)?, society(many, 50, 5)?);
    let plain = Plain((0..few).map(|who| connections(who, few, 50, 5, rivals)).collect());
    let ours = |society: &Society, to: u32| -> Vec<Subject> {
        society.ever_tied(rivals[0], NpcId::first_in(to)).expect("they are there")
    };
    for to in 0..few {
        assert!(
            BTreeSet::from_iter(ours(&small, to))
                .into_iter()
                .eq(plain.ever_tied(rivals[0], to).map(|slot| NpcId::first_in(slot).into()))
        );
    }

    let mut best = [Duration::MAX; 4];
    for _ in 0..9 {
        // A prime stride, so that the hardware cannot see the next target coming.
        let each = |rounds: u32, targets: u32, of: u32, ask: &dyn Fn(u32)| {
            timed(|| {
                (0..rounds).for_each(|round| {
                    ask((u64::from(round % targets) * 7_919 % u64::from(of)) as u32)
                })
            }) / rounds
        };
        let times = [
            each(few, few, few, &|to| {
                _ = black_box(Vec::from_iter(plain.ever_tied(rivals[0], to)))
            }),
            each(many, few, few, &|to| _ = black_box(ours(&small, to))),
            each(many, few, many, &|to| _ = black_box(ours(&large, to))),
            each(many, many, many, &|to| _ = black_box(ours(&large, to))),
        ];
        best.iter_mut().zip(times).for_each(|(best, time)| *best = time.min(*best));
    }
    let [scan, small, large, cold] = best.map(|time| time.as_nanos() as f64);
    sheet
        .add(format!("who has or ever had a tie to X, of {few}, ns"), small)
        .beside("a full scan", scan);
    sheet
        .add(format!("of {many}, asking about {few} of them, ns"), large)
        .beside(format!("of {few}"), small);
    sheet
        .add(format!("of {many}, asking about them all, ns"), cold)
        .beside(format!("of {few}"), small);
    Ok(())
}

fn size(entities: u32, sheet: &mut Sheet) -> Result<(), TieError> {
    let (made, bytes) = weighed(|| society(entities, 100, 10));
    let ((society, rivals), at) = (made?, GameTime::days(10));
    assert_eq!(society.count(at), Ok(100 * entities as usize));
    let circle = society.circle(NpcId::first_in(0))?;
    for tie in circle.ties(society.customs().at(at), None, None) {
        assert!(
            rivals
                .iter()
                .map(|kind| circle.history(society.customs().at(at), *kind, tie.to).len())
                .sum::<usize>()
                >= 9
        );
    }
    sheet.add(
        format!("{entities} entities with 100 ties of 10 past weights, MB"),
        bytes as f64 / MB,
    );
    Ok(())
}

fn broadcast(many: u32, sheet: &mut Sheet) -> Result<(), TieError> {
    for (entities, members) in [(1_000, 100), (many, 100), (many, many / 100), (many, many / 10)] {
        let ((mut society, rivals), now) = (crowd(entities)?, GameTime::ZERO);
        let group = society.add_group("group", "")?;
        for slot in (0..entities).step_by((entities / members) as usize) {
            society.set(now, Tie::new(NpcId::first_in(slot), TieKind::MEMBER, group, 1.0))?;
        }
        let [teller, one, other] = [1, 2, 3].map(NpcId::first_in);
        let claim = Claim::new(Tie::new(one, rivals[0], other, 1.0)).told_by(teller);
        let mut send = || {
            assert_eq!(
                society.broadcast(now, Audience::Members(group), claim).map(|heard| heard.len()),
                Ok(members as usize)
            )
        };
        let best = (0..50).map(|_| timed(&mut send)).min().unwrap_or_default();
        sheet.add(
            format!("a broadcast to {members} of {entities}, ns each"),
            (best / members).as_nanos() as f64,
        );
    }
    Ok(())
}

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> anyhow::Result<()> {
    let (few, many) = options.size((1_000, 100_000), (120, 1_000));
    size(options.size(10_000, 120), sheet)?;
    broadcast(many, sheet)?;
    Ok(query(few, many, sheet)?)
}
