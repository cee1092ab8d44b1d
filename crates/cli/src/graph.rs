//! Ties as files for other programs: Gephi, yEd, NetworkX, Graphviz, or a spreadsheet.

use std::collections::BTreeSet;

use anyhow::Result;
use townsfolk_sheets::escape_formula;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum GraphFormat {
    Graphml,
    Dot,
    Csv,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GraphNode {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) is_group: bool,
}

pub(crate) struct GraphEdge {
    pub(crate) from: GraphNode,
    pub(crate) to: GraphNode,
    pub(crate) kind: String,
    pub(crate) weight: f64,
    /// False for a tie that is over.
    pub(crate) current: bool,
    pub(crate) certainty: f64,
    pub(crate) teller: Option<String>,
}

impl GraphFormat {
    /// The lines of a file of `edges`, which are what `believer` believes if there is one.
    pub(crate) fn write(self, edges: &[GraphEdge], believer: Option<&str>) -> Result<Vec<String>> {
        let nodes = BTreeSet::from_iter(edges.iter().flat_map(|edge| [&edge.from, &edge.to]));
        match self {
            Self::Graphml => Ok(graphml(&nodes, edges)),
            Self::Dot => Ok(dot(&nodes, edges)),
            Self::Csv => csv(edges, believer),
        }
    }
}

fn graphml(nodes: &BTreeSet<&GraphNode>, edges: &[GraphEdge]) -> Vec<String> {
    let escaped = |text: &str| {
        let text = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('"', "&quot;");
        // XML has no way to write most of these.
        let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        text.chars()
            .map(|c| if is_unwritable(c) { c.escape_unicode().to_string() } else { c.to_string() })
            .collect::<String>()
    };
    let data = |key: &str, value: &dyn ToString| {
        format!(r#"<data key="{key}">{}</data>"#, escaped(&value.to_string()))
    };
    let keys = [
        ("node", "label", "string"),
        ("node", "group", "boolean"),
        ("edge", "kind", "string"),
        ("edge", "weight", "double"),
        ("edge", "current", "boolean"),
    ];
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#.to_owned(),
    ];
    lines.extend(keys.map(|(on, key, sort)| {
        format!(r#"  <key id="{key}" for="{on}" attr.name="{key}" attr.type="{sort}"/>"#)
    }));
    lines.push(r#"  <graph id="ties" edgedefault="directed">"#.to_owned());
    lines.extend(nodes.iter().map(|node| {
        let values = data("label", &node.name) + &data("group", &node.is_group);
        format!(r#"    <node id="{}">{values}</node>"#, escaped(&node.id))
    }));
    lines.extend(edges.iter().map(|edge| {
        let values = data("kind", &edge.kind)
            + &data("weight", &edge.weight)
            + &data("current", &edge.current);
        format!(
            r#"    <edge source="{}" target="{}">{values}</edge>"#,
            escaped(&edge.from.id),
            escaped(&edge.to.id)
        )
    }));
    lines.extend(["  </graph>", "</graphml>"].map(str::to_owned));
    lines
}

fn dot(nodes: &BTreeSet<&GraphNode>, edges: &[GraphEdge]) -> Vec<String> {
    let quoted = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let node = |node: &&GraphNode| {
        format!(
            "  {} [label={}{}];",
            quoted(&node.id),
            quoted(&node.name),
            if node.is_group { ", shape=box" } else { "" }
        )
    };
    // Graphviz has its own use for `weight`, which must not be negative, so ours is in the label.
    let edge = |edge: &GraphEdge| {
        let label = quoted(&format!("{} {:.2}", edge.kind, edge.weight));
        let colour = if edge.weight < 0.0 { ", color=red" } else { "" };
        let style = if edge.current { "" } else { ", style=dashed" };
        format!(
            "  {} -> {} [label={label}{colour}{style}];",
            quoted(&edge.from.id),
            quoted(&edge.to.id)
        )
    };
    let body = nodes.iter().map(node).chain(edges.iter().map(edge));
    ["digraph ties {".to_owned()].into_iter().chain(body).chain(["}".to_owned()]).collect()
}

/// It reads back as the same ties: one that is over is followed by a row that ends it.
fn csv(edges: &[GraphEdge], believer: Option<&str>) -> Result<Vec<String>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(
        ["from", "to", "kind", "weight"].into_iter().chain(believer.map(|_| "believer")),
    )?;
    let believer = believer.map(escape_formula);
    for edge in edges {
        let [from, to, kind] =
            [&edge.from.id, &edge.to.id, &edge.kind].map(|text| escape_formula(text));
        for weight in [edge.weight].into_iter().chain((!edge.current).then_some(0.0)) {
            writer.write_record(
                [&*from, &to, &kind, &weight.to_string()].into_iter().chain(believer.as_deref()),
            )?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?.lines().map(str::to_owned).collect())
}
