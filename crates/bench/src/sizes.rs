//! The bytes and the work units of the workloads that `cargo bench` times. They are the same in every run.

use anyhow::Result;
use townsfolk_core::{GameTime, Meter, NpcId};
use townsfolk_microbench::minds::{NODES, links, mind};
use townsfolk_microbench::societies::society;
use townsfolk_microbench::{errands, network};
use townsfolk_planner::{Search, Status};

use crate::Options;
use crate::measure::{MB, weighed};
use crate::sheet::Sheet;

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    memories(sheet);
    ties(options.size(10_000, 120), sheet)?;
    plans(sheet);
    Ok(())
}

fn memories(sheet: &mut Sheet) {
    for nodes in [NODES, 10_000] {
        let links = links(nodes, 0);
        // rkyv keeps a scratch buffer for each thread, which is no part of a mind.
        drop(mind(&links));
        let (memory, bytes) = weighed(|| Box::new(mind(&links)));
        assert_eq!(
            (memory.subjects(GameTime::ZERO).count(), links.len()),
            (nodes as usize, 2 * nodes as usize)
        );
        sheet.add(
            format!("a node with two edges, in a mind of {nodes}, bytes"),
            bytes as f64 / f64::from(nodes),
        );
    }
}

fn ties(entities: u32, sheet: &mut Sheet) -> Result<()> {
    let (made, bytes) = weighed(|| society(entities, 100, 10));
    let ((society, rivals), at) = (made?, GameTime::days(10));
    assert_eq!(society.count(at), Ok(100 * entities as usize));
    let circle = society.circle(NpcId::first_in(0))?;
    for tie in circle.ties(society.common_knowledge().at(at), None, None) {
        assert!(
            rivals
                .iter()
                .map(|kind| circle.history(society.common_knowledge().at(at), *kind, tie.to).len())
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

fn plans(sheet: &mut Sheet) {
    for (name, problem) in errands::all() {
        let mut meter = Meter::new(u32::MAX);
        assert_eq!(Search::new(problem).run(&mut meter), Status::Found);
        sheet.add(format!("{name}, units"), meter.spent().into());
    }
    for (name, domain) in network::all() {
        let mut meter = Meter::new(u32::MAX);
        network::carry_out(&domain, &mut meter);
        sheet.add(format!("tasks, {name}, units"), meter.spent().into());
    }
}
