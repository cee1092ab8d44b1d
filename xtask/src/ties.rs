//! Two published social networks, and the counts that are known for them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use townsfolk_core::GameTime;
use townsfolk_sheets::{TieSheet, decode};
use townsfolk_social::TieQuery;

/// One thing to count.
#[derive(Clone, Copy, Debug)]
enum Count {
    /// The true ties, to this entity if one is named.
    Now(Option<&'static str>),
    /// The same, and those that are over.
    Ever(Option<&'static str>),
    /// The beliefs of this believer, or else of everyone.
    Beliefs(Option<&'static str>),
    /// Those of them that are not true.
    False(Option<&'static str>),
}

use Count::{Beliefs, Ever, False, Now};

const KNOWN: [(&str, &[(Count, usize)]); 2] = [
    // D. Krackhardt, Cognitive social structures, 1987.
    (
        "krackhardt.csv",
        &[
            (Now(None), 89),
            (Now(Some("m2")), 10),
            (Beliefs(None), 688),
            (False(None), 281),
            (Beliefs(Some("m5")), 62),
            (False(Some("m5")), 30),
        ],
    ),
    // F. S. Sampson, A novitiate in a period of change, 1968.
    (
        "sampson.csv",
        &[
            (Now(None), 56),
            (Ever(None), 88),
            (Now(Some("ROMUL_10")), 4),
            (Ever(Some("ROMUL_10")), 11),
        ],
    ),
];

pub(crate) fn verdicts(dir: &Path) -> Vec<(String, Result<String>)> {
    let verdict = |file: &str, known: &[(Count, usize)]| {
        let path = dir.join(file);
        check(&fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?, known)
    };
    KNOWN.iter().map(|(file, known)| (format!("ties/{file}"), verdict(file, known))).collect()
}

fn check(bytes: &[u8], known: &[(Count, usize)]) -> Result<String> {
    let sheet = TieSheet::parse(&decode(bytes), Default::default())
        .map_err(|errors| anyhow!("{errors:?}"))?;
    let ((society, names), now) = (sheet.society()?, GameTime::ZERO);
    let mut remarks = Vec::new();
    for &(count, expected) in known {
        let (Now(name) | Ever(name) | Beliefs(name) | False(name)) = count;
        let entity = name
            .map(|name| {
                names
                    .iter()
                    .find(|(_, own)| **own == name)
                    .map(|(entity, _)| *entity)
                    .with_context(|| format!("no row names `{name}`"))
            })
            .transpose()?;
        let to_entity = entity.into_iter().fold(TieQuery::all(), TieQuery::to);
        let believers = names.keys().filter(|each| entity.is_none_or(|entity| entity == **each));
        let beliefs = believers
            .flat_map(|believer| society.beliefs(now, *believer, TieQuery::all()))
            .flatten();
        let is_false = |tie: &townsfolk_social::Tie| {
            society.ties(now, TieQuery::all().from(tie.from).kind(tie.kind).to(tie.to))
                == Ok(Vec::new())
        };
        let (found, what, relation) = match count {
            Now(_) => (society.ties(now, to_entity)?.len(), "ties", "to"),
            Ever(_) => (society.ties(now, to_entity.ever())?.len(), "ever", "to"),
            Beliefs(_) => (beliefs.count(), "beliefs", "held by"),
            False(_) => (beliefs.filter(|claim| is_false(&claim.tie)).count(), "false", "held by"),
        };
        let remark = format!(
            "{found} {what}{}",
            name.map(|name| format!(" {relation} {name}")).unwrap_or_default()
        );
        ensure!(found == expected, "{remark}, and there should be {expected}");
        remarks.push(remark);
    }
    Ok(remarks.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_known_counts_pass() {
        let text =
            b"from,to,kind,weight,believer\na,b,k,1,\nb,a,k,1,\nb,a,k,0,\na,b,k,1,c\nb,a,k,1,c";
        let known =
            [(Now(None), 1), (Ever(Some("a")), 1), (Beliefs(None), 2), (False(Some("c")), 1)];
        assert_eq!(
            check(text, &known).unwrap(),
            "1 ties, 1 ever to a, 2 beliefs, 1 false held by c"
        );
        assert!(check(text, &[(Now(None), 2)]).is_err());
    }
}
