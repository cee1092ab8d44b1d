//! Changes made to a memory from outside, such as by a designer, a quest or a strong drink.

use std::collections::BTreeMap;

use townsfolk_core::{GameTime, Subject};

use crate::memory_clock::MemoryClock;
use crate::node::{Edge, NodeKey, RecentNode};
use crate::trace::{ClockReading, ForgettingCurve, NEVER, Trace};
use crate::{Link, Memory, MemoryParamError, MemoryParams, Strength};

/// Something that can be switched on or off for one belief.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BeliefFlag {
    /// The belief never fades. When the flag is cleared, the belief fades from full strength.
    Permanent(bool),
    /// It is never recalled wrongly.
    Exact(bool),
    /// It is never told.
    Secret(bool),
}

/// A clock that reads past this is wound back by half its range.
const LATE: ClockReading = ClockReading::MAX / 8 * 7;

impl Memory {
    /// Marks the belief that leads `from` one subject `to` another. False if it is not held.
    ///
    /// Clearing the permanent flag rewrites every page, to work out how long the belief's two nodes now last.
    pub fn mark(&mut self, now: GameTime, from: Subject, to: Subject, mark: BeliefFlag) -> bool {
        let curve = self.curve(now);
        self.mark_each(curve, self.edge(curve, from, to).map(|edge| (from, to, edge)), mark)
    }

    /// Marks every belief that leads to or from a subject that `chosen` accepts. False if there is
    /// none. It reads every page.
    pub fn mark_all(
        &mut self,
        now: GameTime,
        chosen: impl Fn(Subject) -> bool,
        mark: BeliefFlag,
    ) -> bool {
        let curve = self.curve(now);
        let edges = self.subjects(now).flat_map(|from| {
            self.edges(curve, from).filter_map(move |edge| Some((from, edge.target()?, edge)))
        });
        let mut edges: Vec<_> =
            edges.filter(|(from, to, _)| chosen(*from) || chosen(*to)).collect();
        // So that the outcome does not depend on which of them are in pages.
        edges.sort_by_key(|(from, ..)| *from);
        self.mark_each(curve, edges, mark)
    }

    fn mark_each(
        &mut self,
        curve: ForgettingCurve,
        edges: impl IntoIterator<Item = (Subject, Subject, Edge)>,
        mark: BeliefFlag,
    ) -> bool {
        let (mut marked, mut released) = (false, false);
        // A refuted belief takes no new flag, but it can still stop being permanent.
        for (from, to, edge) in edges
            .into_iter()
            .filter(|(.., edge)| !edge.refuted || mark == BeliefFlag::Permanent(false))
        {
            marked = true;
            match mark {
                BeliefFlag::Exact(exact) => self.put_edge(curve, from, to, Edge { exact, ..edge }),
                BeliefFlag::Secret(secret) => {
                    self.put_edge(curve, from, to, Edge { secret, ..edge })
                }
                BeliefFlag::Permanent(true) => {
                    self.adopt(curve, &Link::new(from, to), edge.source, Strength::Permanent)
                }
                BeliefFlag::Permanent(false) if edge.trace.is_permanent() => {
                    self.put_edge(
                        curve,
                        from,
                        to,
                        Edge { trace: edge.trace.with(curve.now, Strength::FULL), ..edge },
                    );
                    released = true;
                }
                BeliefFlag::Permanent(false) => {}
            }
        }
        if released {
            self.rewrite(curve, curve, |_, _| {});
        }
        marked
    }

    /// Forgets at once every subject that `erased` accepts, and any node that is left with no edges. It rewrites
    /// every page.
    pub fn erase(&mut self, now: GameTime, erased: impl Fn(Subject) -> bool) {
        self.sightings.erase(&erased);
        let (curve, erased) = (self.curve(now), |key| Subject::from_bits(key).is_none_or(&erased));
        self.rewrite(curve, curve, |key, recent| {
            recent.edges.retain(|edge| !erased(key) && !erased(edge.to))
        });
    }

    /// Sets how vivid `subject` itself is, if it is known. Its edges stay as they are.
    pub fn set_strength(&mut self, now: GameTime, subject: Subject, strength: Strength) {
        let curve = self.curve(now);
        if self.find_node(curve, subject).is_some() {
            let node = &mut self.recent_mut(curve, subject).node;
            node.trace = node.trace.with(curve.now, strength);
        }
    }

    /// Changes how this memory works from `now` on, and never backwards: what has been forgotten
    /// stays forgotten.
    ///
    /// A new half-life only changes the rate of the memory's clock, and must be within a factor of
    /// 1,000 of the first. A new forget threshold rewrites every page.
    pub fn set_params(
        &mut self,
        now: GameTime,
        params: MemoryParams,
    ) -> Result<(), MemoryParamError> {
        params.check()?;
        let rate = self.clock.rate_for(params.half_life);
        if !(1.0 / MemoryClock::RANGE..=MemoryClock::RANGE).contains(&rate) {
            let range = "within a factor of 1,000 of the character's first";
            return Err(MemoryParamError {
                name: "half_life",
                range,
                value: params.half_life.to_string(),
            });
        }
        self.apply_params(now, params);
        Ok(())
    }

    /// Goes from the parameters `old` to `new`, both [checked](MemoryParams::check), unless this memory
    /// has parameters of its own. A half-life that is out of its clock's range becomes the nearest within it.
    pub fn follow_params(&mut self, now: GameTime, old: MemoryParams, new: MemoryParams) {
        let within_range = |params: MemoryParams| {
            let rate = self.clock.rate_for(params.half_life);
            // A little inside the range, so that rounding cannot take it out again.
            let nearest = rate.clamp(1.01 / MemoryClock::RANGE, MemoryClock::RANGE / 1.01);
            let is_within = (1.0 / MemoryClock::RANGE..=MemoryClock::RANGE).contains(&rate);
            let half_life =
                if is_within { params.half_life } else { params.half_life.scaled(rate / nearest) };
            MemoryParams { half_life, ..params }
        };
        if self.params == within_range(old) {
            self.apply_params(now, within_range(new));
        }
    }

    fn apply_params(&mut self, now: GameTime, params: MemoryParams) {
        let before = self.curve(now);
        let old = std::mem::replace(&mut self.params, params);
        if old.half_life != params.half_life {
            self.clock.change_half_life(now, old.half_life, params.half_life);
        }
        if old.forget_threshold != params.forget_threshold {
            self.rewrite(before, self.curve(now), |_, _| {});
        }
    }

    /// Has everything fade `factor` times faster from `now` for `span`, in place of any earlier fog.
    pub fn fog(&mut self, now: GameTime, factor: f32, span: GameTime) {
        let usual_rate = self.clock.rate_for(self.params.half_life);
        if factor > 0.0 {
            self.clock.set_rate(now, usual_rate * factor);
            self.clock.set_rate(now + span, usual_rate);
        }
    }

    /// Restores the beliefs that lead from `cues` to a `wanted` subject to the strength that they had at `since`,
    /// as if they had been used daily until `now`. The memory must not have been changed in between.
    pub fn keep_up(
        &mut self,
        since: GameTime,
        now: GameTime,
        cues: impl IntoIterator<Item = Subject>,
        wanted: impl Fn(Subject) -> bool,
    ) {
        let (then, curve) = (self.curve(since), self.curve(now));
        let renewed = |trace: Trace| trace.with(curve.now, then.strength(trace));
        let (mut edges, mut nodes) = (Vec::new(), BTreeMap::new());
        for from in cues {
            for edge in
                self.edges(then, from).filter(|edge| !edge.refuted && !edge.trace.is_permanent())
            {
                let Some(to) = edge.target().filter(|to| wanted(*to)) else { continue };
                edges.push((from, to, Edge { trace: renewed(edge.trace), ..edge }));
                nodes.extend(
                    [from, to]
                        .into_iter()
                        .filter_map(|end| Some((end, self.find_node(then, end)?.node().trace))),
                );
            }
        }
        // In reverse, because each edge is inserted ahead of those of equal opinion, and their order must be kept.
        edges.into_iter().rev().for_each(|(from, to, edge)| self.put_edge(curve, from, to, edge));
        nodes.into_iter().for_each(|(subject, trace)| {
            self.recent_mut(curve, subject).node.trace = renewed(trace)
        });
    }

    /// Winds the clock and every stamp back if the clock is about to overflow, as one that has run fast for years
    /// can.
    pub fn wind_back(&mut self, now: GameTime) {
        while self.curve(now).now >= LATE {
            let before = self.curve(now);
            let by = ClockReading::MAX / 2;
            self.clock.wind_back(by);
            self.rewrite(before, self.curve(now), |_, recent| {
                let traces = recent
                    .edges
                    .iter_mut()
                    .map(|edge| &mut edge.trace)
                    .chain([&mut recent.node.trace]);
                traces.for_each(|trace| trace.touched = trace.touched.saturating_sub(by));
            });
        }
    }

    /// Rewrites the whole memory into new pages. It keeps what the curve `before` remembers, applies `change` to
    /// each node, drops what the curve `after` forgets, and works out again when each node expires.
    fn rewrite(
        &mut self,
        before: ForgettingCurve,
        after: ForgettingCurve,
        change: impl Fn(NodeKey, &mut RecentNode),
    ) {
        let living = self.all_nodes().filter(|(_, entry)| before.now < entry.node().held_until);
        let mut nodes: Vec<(NodeKey, RecentNode)> =
            living.map(|(key, entry)| (key, entry.to_recent())).collect();
        let mut holds = BTreeMap::<NodeKey, ClockReading>::new();
        for (key, recent) in &mut nodes {
            recent.edges.retain(|edge| before.keeps(edge.trace));
            change(*key, recent);
            recent.edges.retain(|edge| after.keeps(edge.trace));
            for (edge, end) in recent.edges.iter().flat_map(|edge| [(edge, *key), (edge, edge.to)])
            {
                let hold = holds.entry(end).or_default();
                *hold = after.expiry(edge.trace).max(*hold);
            }
        }
        nodes.retain_mut(|(key, RecentNode { node, .. })| {
            node.held_until = holds.get(key).copied().unwrap_or(0);
            if node.trace.is_permanent() && node.held_until != NEVER {
                node.trace = node.trace.with(after.now, Strength::FULL);
            }
            node.held_until > 0
        });
        nodes.sort_unstable_by_key(|(key, _)| *key);
        (self.keys, self.recent_nodes, self.directory) = Default::default();
        self.write_pages(0, nodes);
    }
}
