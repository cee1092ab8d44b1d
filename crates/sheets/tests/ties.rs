//! Ties from CSV.

use townsfolk_core::GameTime;
use townsfolk_sheets::{TieSheet, decode};
use townsfolk_social::TieQuery;

/// The true ties as `from kind to weight`, or else the errors.
fn read(bytes: &[u8], query: TieQuery) -> Result<Vec<String>, Vec<String>> {
    let sheet = TieSheet::parse(&decode(bytes), Default::default())
        .map_err(|errors| Vec::from_iter(errors.iter().map(ToString::to_string)))?;
    let (society, names) = sheet.society().map_err(|error| vec![error.to_string()])?;
    let name = |entity| names[&entity];
    let ties = society.ties(GameTime::LIMIT, query).into_iter().flatten();
    let kind = |kind| society.kinds().get(kind).map_or("", |def| &def.key);
    let mut lines = Vec::from_iter(ties.map(|tie| {
        format!("{} {} {} {}", name(tie.from), kind(tie.kind), name(tie.to), tie.weight)
    }));
    lines.sort();
    Ok(lines)
}

#[test]
fn the_latest_row_counts_whatever_the_order_and_nothing_fades() {
    let text = b"from,to,kind,weight,time,believer
        a,b,likes,0.5,10,
        a,b,likes,1,9,
        a,c,likes,0,2,
        a,c,likes,-0.25,-1.5,
        a,d,likes,0,1,
        b,a,likes,1,1,c
        b,c,owes,0.1,3,
        b,c,owes,0.2,3,";
    assert_eq!(read(text, TieQuery::all()).unwrap(), ["a likes b 0.5", "b owes c 0.2"]);
    assert_eq!(
        read(text, TieQuery::all().ever()).unwrap(),
        ["a likes b 0.5", "a likes c -0.25", "b owes c 0.2"]
    );
}

#[test]
fn files_are_read_as_spreadsheets_write_them() {
    let plain = "from,to,kind,weight\nZoë,\"Smith, J\",likes,0.5\n";
    let utf16 = Vec::from_iter(
        "\u{feff}".encode_utf16().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes),
    );
    for bytes in [
        plain.as_bytes(),
"from; to; kind; weight; height; tie; believer\n\"Zoë\"; \"Smith, J\"; \"likes\"; 0.5; 2; 3; NA".as_bytes(),
"from;to;kind;weight;time\nZoë;Smith, J;likes;0.5;1700000000000000002\nZoë;Smith, J;likes;1;1700000000000000001".as_bytes(),
        &utf16,
        "\u{feff}Kind,Notes, FROM ,To,Weight\r\n\r\nlikes,old friends,Zoë,\"Smith, J\",0.5,\r\n,,,,\r\n".as_bytes(),
        b"from;to;kind;weight\rZo\xeb;Smith, J;likes;0,5",
"from, to, Type, weight\nZoë, \"Smith, J\", likes, ５０ %".as_bytes(),
"from|to|kind|weight|time\nZoë|Smith, J|likes|0.5|1968-10-01\nzoe\u{308}|SMITH,\u{a0}J|Likes|1|1968-9-30 14:30\nZoë|Smith, J|likes|0|".as_bytes(),
        "from\tto\tkind\tweight\nZoë\tSmith, J\tlikes\t5e-1".as_bytes(),
    ] {
        assert_eq!(read(bytes, TieQuery::all()).unwrap(), ["Zoë likes Smith, J 0.5"]);
    }
}

#[test]
fn every_bad_row_is_named() {
    let text = b"from,to,kind,weight,time\na,b,likes,2\n\n\na,,likes\na,b,likes,much\na,b,likes,1,NaN\na,b,likes,0,5,1\n\"a,b,likes\nc\",d,e";
    assert_eq!(
        read(text, TieQuery::all()).unwrap_err(),
        [
            "row 2: `weight` must be from -1 to 1, not 2; or give the sheet a `scale`",
            "row 5: `to` is empty",
            "row 6: `weight` must be a number, not `much`",
            "row 7: `time` must be a number or a date such as 1968-03-01, not `NaN`",
            "row 8: it has 6 cells, and the header has 5",
            "row 9: a cell runs on to the next line; is a quotation mark missing?",
        ]
    );
    for (text, message) in [
        ("from,to,kind,note\na,b,x,\"hello\nc,d,x,", "row 2: a cell runs on"),
        (
            "from,to,kind,time\na,b,x,\"1,000\"",
            "row 2: `time` is `1,000`, which can be read two ways",
        ),
        ("", "row 1: there is no column `from`"),
        ("from,to,kind,beleiver", "row 1: there is a column `beleiver`; did you mean `believer`?"),
        ("from,to,kind,to", "row 1: there are two columns `to`"),
        (
            "from,to,kind\na,b,member\nb,c,member\nc,a,member",
            "row 4: groups cannot go round in a circle: c is in a is in b is in c",
        ),
    ] {
        let errors = read(text.as_bytes(), TieQuery::all()).unwrap_err();
        assert!(errors[0].starts_with(message), "{errors:?}");
    }
}
