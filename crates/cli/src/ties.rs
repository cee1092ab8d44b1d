//! `ties`: the same questions, of a world or of a spreadsheet.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use townsfolk::{Claim, GameTime, Subject, Tie, TieKind, TieQuery, World, spelling};
use townsfolk_sheets::{
    Grid, RowError, TieSheet, TieSheetOptions, decode, is_workbook, read_workbook,
};
use townsfolk_social::Society;

use crate::destination::{Destination, OutputKind};
use crate::graph::{GraphEdge, GraphFormat, GraphNode};
use crate::inspect;
use crate::output::{CommandOutput, table};

#[derive(clap::Args)]
pub(crate) struct TiesArgs {
    /// A world file, or a CSV, .xlsx or .ods file with the columns from, to and kind
    source: PathBuf,
    /// Only the ties that X holds
    #[arg(long, value_name = "X")]
    from: Option<String>,
    /// Only the ties to X
    #[arg(long, value_name = "X")]
    to: Option<String>,
    /// Only the ties of this kind. In a sheet with no kinds, the kind of every row [default: tie]
    #[arg(long, value_name = "K")]
    kind: Option<String>,
    /// Divide a sheet's weights by this, such as 5 for ratings out of 5
    #[arg(long, value_name = "N", value_parser = scale, allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Which tab of a workbook to read, if several hold ties
    #[arg(long, value_name = "NAME")]
    tab: Option<String>,
    /// What P believes of others' ties, in place of the truth
    #[arg(long, value_name = "P")]
    believer: Option<String>,
    /// Past ties too, each with the weight that it last had
    #[arg(long)]
    ever: bool,
    /// Print a file for another program, in place of a table
    #[arg(long)]
    format: Option<GraphFormat>,
    /// Write that file here, in UTF-8 whatever the shell
    #[arg(long, value_name = "FILE", requires = "format")]
    out: Option<PathBuf>,
}

/// Where the ties are.
enum TieSource {
    World(Box<World>),
    Sheet { society: Box<Society>, names: BTreeMap<Subject, String> },
}

/// How many bad rows are listed.
const FAULTS: usize = 20;

pub(crate) fn run(args: &TiesArgs, json: bool) -> Result<CommandOutput> {
    ensure!(!json || args.format.is_none(), "give `--json` or `--format`, not both");
    let destination =
        args.out.as_deref().map(|out| Destination::check(out, OutputKind::Export)).transpose()?;
    let source = TieSource::open(args)?;
    let entity =
        |name: &Option<String>| name.as_deref().map(|name| source.entity(name)).transpose();
    let mut query = entity(&args.from)?.into_iter().fold(TieQuery::all(), TieQuery::from);
    query = entity(&args.to)?.into_iter().fold(query, TieQuery::to);
    query = args
        .kind
        .as_deref()
        .map(|key| source.kind(key))
        .transpose()?
        .into_iter()
        .fold(query, TieQuery::kind);
    let believer = entity(&args.believer)?;

    let ends = |tie: Tie| (tie.from, tie.kind, tie.to);
    let present = source.claims(believer, query)?;
    let current = BTreeSet::from_iter(present.iter().map(|claim| ends(claim.tie)));
    let edge = |Claim { tie, certainty, teller, .. }| GraphEdge {
        from: source.node(tie.from),
        to: source.node(tie.to),
        kind: source.kind_key(tie.kind).to_owned(),
        weight: rounded(tie.weight),
        current: current.contains(&ends(tie)),
        certainty: rounded(certainty),
        teller: teller.map(|teller| source.node(teller.into()).id),
    };
    let found = if args.ever { source.claims(believer, query.ever())? } else { present };
    let mut edges = Vec::from_iter(found.into_iter().map(edge));
    edges.sort_by(|a, b| (&a.from.id, &a.to.id, &a.kind).cmp(&(&b.from.id, &b.to.id, &b.kind)));

    let believer = believer.map(|believer| source.node(believer).id);
    let Some(format) = args.format else { return Ok(listing(&edges, args)) };
    let lines = format.write(&edges, believer.as_deref())?;
    match destination {
        Some(destination) => destination.write_export(&lines),
        None => Ok(CommandOutput::new(lines, ())),
    }
}

fn listing(edges: &[GraphEdge], args: &TiesArgs) -> CommandOutput {
    let entry = |edge: &GraphEdge| {
        let mut entry = json!({ "from": edge.from.id, "to": edge.to.id, "kind": edge.kind, "weight": edge.weight });
        if args.ever {
            entry["current"] = edge.current.into();
        }
        if args.believer.is_some() {
            (entry["certainty"], entry["teller"]) =
                (edge.certainty.into(), edge.teller.clone().into());
        }
        entry
    };
    let row = |edge: &GraphEdge| {
        let told = edge
            .teller
            .as_ref()
            .map(|teller| format!("told by {teller}, {:.0}% sure", edge.certainty * 100.0));
        let remark =
            Vec::from_iter((!edge.current).then(|| "over".to_owned()).into_iter().chain(told))
                .join("; ");
        [
            edge.from.id.clone(),
            edge.to.id.clone(),
            edge.kind.clone(),
            format!("{:+.2}", edge.weight),
            remark,
        ]
    };
    let header = ["FROM", "TO", "KIND", "WEIGHT", ""].map(str::to_owned);
    let lines = match edges {
        [] => vec!["no ties".to_owned()],
        _ => table(&Vec::from_iter([header].into_iter().chain(edges.iter().map(row)))),
    };
    CommandOutput::new(lines, Vec::from_iter(edges.iter().map(entry)))
}

/// To the four places that a weight is kept to.
fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}

fn scale(text: &str) -> Result<f64> {
    let scale = text.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
    scale.context("it must be a number, more than 0")
}

/// The cells of a CSV file, or of the workbook's `tab`, which by default is the one that holds ties.
fn read_grid(bytes: &[u8], path: &Path, tab: Option<&str>) -> Result<Grid> {
    let (path, parse) = (path.display(), |text: &str| Grid::parse(text, &TieSheet::HEADINGS));
    if !is_workbook(bytes) {
        let text = decode(bytes);
        ensure!(tab.is_none(), "`--tab` is for workbooks, and {path} is not one");
        ensure!(
            !text.contains('\0'),
            "{path} is not text that can be read; save it as CSV UTF-8, .xlsx or .ods"
        );
        return Ok(parse(&text));
    }
    let tabs = read_workbook(bytes).with_context(|| format!("cannot read {path}"))?;
    let is_wanted = |name: &str, grid: &Grid| {
        tab.map_or(tabs.len() == 1 || TieSheet::fits(grid), |wanted| spelling::same(name, wanted))
    };
    let grids = tabs.iter().map(|it| (it.name.as_str(), parse(&it.csv)));
    let mut wanted = grids.filter(|(name, grid)| is_wanted(name, grid));
    match (wanted.next(), wanted.next()) {
        (Some((_, grid)), None) => Ok(grid),
        _ if tabs.is_empty() => bail!("{path} has nothing in it"),
        _ => {
            let names = Vec::from_iter(tabs.iter().map(|it| it.name.as_str())).join("`, `");
            bail!("{path} has the tabs `{names}`; say which holds the ties with `--tab`")
        }
    }
}

impl TieSource {
    fn open(args: &TiesArgs) -> Result<Self> {
        let path = &args.source;
        let cannot = || format!("cannot read {}", path.display());
        let mut file = BufReader::new(File::open(path).with_context(cannot)?);
        // No text begins with the byte that a world file does.
        if file.fill_buf().with_context(cannot)?.starts_with(b"\x89")
            || path.extension().is_some_and(|it| it == "world")
        {
            ensure!(
                args.scale.is_none() && args.tab.is_none(),
                "`--scale` and `--tab` are for sheets, and {} is a world",
                path.display()
            );
            return Ok(Self::World(Box::new(World::load(path)?)));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).with_context(cannot)?;
        let faulty = |errors: Vec<RowError>| {
            let listed = errors.iter().take(FAULTS).map(|error| {
                format!("{}, {error}", path.display()).replace("a `scale`", "a `--scale`")
            });
            let more =
                (errors.len() > FAULTS).then(|| format!("and {} more", errors.len() - FAULTS));
            anyhow!(Vec::from_iter(listed.chain(more)).join("\n       "))
        };
        let grid = read_grid(&bytes, path, args.tab.as_deref())?;
        let options =
            TieSheetOptions { kind: args.kind.as_deref().or(Some("tie")), scale: args.scale };
        let sheet = TieSheet::new(grid, options).map_err(faulty)?;
        for warning in sheet.warnings() {
            writeln!(io::stderr(), "warning: {}, {warning}", path.display())?;
        }
        let (society, names) = sheet.society().map_err(|error| faulty(vec![error]))?;
        Ok(Self::Sheet {
            society: Box::new(society),
            names: names.into_iter().map(|(entity, name)| (entity, name.to_owned())).collect(),
        })
    }

    fn claims(&self, believer: Option<Subject>, query: TieQuery) -> Result<Vec<Claim>> {
        let as_claims = |ties: Vec<Tie>| ties.into_iter().map(Claim::new).collect();
        Ok(match (self, believer) {
            (Self::World(world), Some(believer)) => world.believed_ties(believer, query),
            (Self::World(world), None) => world.ties(query).map(as_claims),
            (Self::Sheet { society, .. }, Some(believer)) => {
                society.beliefs(GameTime::ZERO, believer, query)
            }
            (Self::Sheet { society, .. }, None) => {
                society.ties(GameTime::ZERO, query).map(as_claims)
            }
        }?)
    }

    fn entity(&self, name: &str) -> Result<Subject> {
        match self {
            Self::World(world) => inspect::entity(world, name),
            Self::Sheet { names, .. } => {
                spelling::find(name, names.iter().map(|(entity, known)| (*entity, known.as_str())))
                    .with_context(|| format!("no row of the file names `{name}`"))
            }
        }
    }

    fn kind(&self, key: &str) -> Result<TieKind> {
        Ok(match self {
            Self::World(world) => world.tie_kind(key),
            Self::Sheet { society, .. } => society.kinds().find(key),
        }?)
    }

    fn kind_key(&self, kind: TieKind) -> &str {
        match self {
            Self::World(world) => world.tie_kind_key(kind).unwrap_or_default(),
            Self::Sheet { society, .. } => society.kinds().get(kind).map_or("", |def| &def.key),
        }
    }

    fn node(&self, entity: Subject) -> GraphNode {
        let (id, name) = match self {
            Self::World(world) => (world.entity_key(entity), world.entity_name(entity)),
            Self::Sheet { names, .. } => (names.get(&entity).cloned(), None),
        };
        let id = id.unwrap_or_else(|| format!("{entity:?}"));
        GraphNode { name: name.unwrap_or(&id).to_owned(), id, is_group: entity.group().is_some() }
    }
}
