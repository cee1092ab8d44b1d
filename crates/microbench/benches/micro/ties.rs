//! Ties beside O'Connor's design, written plainly: finding them, and broadcasting.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use criterion::{Bencher, Criterion, Throughput};
use townsfolk_core::{GameTime, NpcId, Subject};
use townsfolk_microbench::societies::{Connection, Relationship, connections, crowd, society};
use townsfolk_social::{Audience, Claim, Society, Tie, TieKind};

use crate::size;

/// O'Connor 4.2: each entity has a list of connections, each with its relationship and its history.
struct Plain(Vec<Vec<Connection>>);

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

/// Asks about `targets` of the `entities` in turn, by a prime stride, so that the hardware cannot see
/// the next target coming.
fn ask_in_turn<T>(
    bencher: &mut Bencher,
    round: &mut u32,
    targets: u32,
    entities: u32,
    ask: impl Fn(u32) -> T,
) {
    bencher.iter(|| {
        *round = (*round + 1) % targets;
        ask((u64::from(*round) * 7_919 % u64::from(entities)) as u32)
    });
}

/// Who has or ever had one kind of tie to someone.
pub(crate) fn ever_tied(criterion: &mut Criterion) {
    let (few, many) = size((1_000, 100_000), (120, 300));
    let (small, rivals) = society(few, 50, 5).unwrap();
    // It takes long to make, and a filter may leave out all that uses it.
    let large = LazyCell::new(|| society(many, 50, 5).unwrap().0);
    let plain = Plain((0..few).map(|who| connections(who, few, 50, 5, rivals)).collect());
    let ours = |society: &Society, to: u32| -> Vec<Subject> {
        society.ever_tied(rivals[0], NpcId::first_in(to)).expect("they are there")
    };
    let scan = |to| Vec::from_iter(plain.ever_tied(rivals[0], to));
    for to in 0..few {
        let scanned = scan(to).into_iter().map(|slot| NpcId::first_in(slot).into());
        assert!(BTreeSet::from_iter(ours(&small, to)).into_iter().eq(scanned));
    }

    let (mut group, mut round) = (criterion.benchmark_group("ties/ever tied"), 0);
    group.bench_function(format!("full scan of {few}"), |bencher| {
        ask_in_turn(bencher, &mut round, few, few, scan);
    });
    group.bench_function(format!("index of {few}"), |bencher| {
        ask_in_turn(bencher, &mut round, few, few, |to| ours(&small, to));
    });
    for targets in [few, many] {
        group.bench_function(format!("index of {many}, asking about {targets}"), |bencher| {
            let large = &*large;
            ask_in_turn(bencher, &mut round, targets, many, |to| ours(large, to));
        });
    }
}

/// A claim sent to the members of a group. The throughput is in recipients.
pub(crate) fn broadcast(criterion: &mut Criterion) {
    let (many, mut group) = (size(100_000, 2_000), criterion.benchmark_group("ties/broadcast"));
    for (entities, members) in [(1_000, 100), (many, 100), (many, many / 100), (many, many / 10)] {
        let ((mut society, rivals), now) = (crowd(entities).unwrap(), GameTime::ZERO);
        let audience = society.add_group("group", "").unwrap();
        for slot in (0..entities).step_by((entities / members) as usize) {
            let membership = Tie::new(NpcId::first_in(slot), TieKind::MEMBER, audience, 1.0);
            society.set(now, membership).unwrap();
        }
        let [teller, one, other] = [1, 2, 3].map(NpcId::first_in);
        let claim = Claim::new(Tie::new(one, rivals[0], other, 1.0)).told_by(teller);
        group.throughput(Throughput::Elements(members.into()));
        group.bench_function(format!("to {members} of {entities}"), |bencher| {
            bencher.iter(|| {
                let heard = society.broadcast(now, Audience::Members(audience), claim);
                assert_eq!(heard.unwrap().len(), members as usize);
            });
        });
    }
}
