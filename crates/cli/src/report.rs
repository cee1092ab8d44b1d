//! `report`: a day lived on a copy, as one page that needs nothing beside it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use townsfolk::{World, spelling};
use townsfolk_inspector::{Report, ReportDef};

use crate::destination::{Destination, OutputKind};
use crate::output::CommandOutput;
use crate::{inspect, unattended};

#[derive(clap::Args)]
pub(crate) struct ReportArgs {
    /// A world file
    file: PathBuf,
    /// The page to write
    #[arg(long, value_name = "PAGE")]
    out: PathBuf,
    /// Whose people and map to show, by its key or its name [default: the first]
    #[arg(long, value_name = "KEY")]
    settlement: Option<String>,
    /// Show only these people, by id or name, with commas between
    #[arg(long, value_name = "NPC,..", value_delimiter = ',')]
    cast: Vec<String>,
}

pub(crate) fn run(args: &ReportArgs) -> Result<CommandOutput> {
    let destination = Destination::check(&args.out, OutputKind::Page)?;
    let mut world = World::load(&args.file)?;
    let mut cast = Vec::new();
    for name in &args.cast {
        let npc = inspect::find(&world, name.trim())?;
        cast.extend((!cast.contains(&npc)).then_some(npc));
    }
    let mut def = ReportDef::default().cast(cast);
    if let Some(name) = &args.settlement {
        let found = world.places().find(|place| {
            [place.settlement_key, place.settlement_name]
                .iter()
                .any(|own| spelling::same(own, name))
        });
        let found = found.with_context(|| {
            format!("there is no settlement `{name}`; `townsfolk cast` lists them")
        })?;
        def = def.settlement(found.id.settlement());
    }
    unattended(&mut world, None)?;
    let Report { html, people, note, .. } = Report::new(world, def)?;
    let path = destination.write_page(&html)?;
    let lines = [format!("Wrote {}.", path.display())].into_iter().chain(note.clone()).collect();
    Ok(CommandOutput::new(
        lines,
        json!({ "path": path.to_string_lossy(), "people": people, "note": note }),
    ))
}
