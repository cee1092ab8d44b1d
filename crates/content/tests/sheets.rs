//! A cast, its ties and its memories, as spreadsheets really save them.

use std::fs;

use townsfolk_content::{Content, ContentError};

const BASE: &str = "[concept]\nhouse = {}\nhammer = {}\n[place.cottage]\nkind = 'house'\n[archetype.smith]\n[role.elder]\n[role.host]\n[thing.old]\nkind = 'hammer'\nat = 'cottage'";

/// Each sheet's rows. A `|` is between cells, and a `.` is always a decimal point.
const SHEETS: [(&str, &str); 3] = [
    (
        "cast.csv",
        "id|name|archetype|home|coins|gender|stranger|roles|trait_openness\nzoe|Zoë Müller, the elder|smith|cottage|12|feminine|yes|elder host|0.25\nrene|René|smith|cottage|||no||",
    ),
    (
        "memories.csv",
        "who|thing|place|at|opinion|permanent\nzoe|old||cottage|-0.5|\nrene||cottage||0.75|yes",
    ),
    ("ties.csv", "from|to|kind|weight\nzoe|rene|likes|0.5\nrene|zoe|trusts|-0.25"),
];

const AS_TOML: &str = "[person]
zoe = { name = 'Zoë Müller, the elder', archetype = 'smith', home = 'cottage', coins = 12, gender = 'feminine', stranger = true, roles = ['elder', 'host'], traits.openness = 0.25, likes.rene = 0.5, remembers = [{ thing = 'old', at = 'cottage', opinion = -0.5 }] }
rene = { name = 'René', archetype = 'smith', home = 'cottage', ties.trusts.zoe = -0.25, remembers = [{ place = 'cottage', opinion = 0.75, permanent = true }] }";

type Rows = Vec<Vec<String>>;

fn load(files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Result<Content, ContentError> {
    let folder = tempfile::tempdir().expect("a folder");
    for (name, bytes) in files.into_iter().chain([("base.toml", BASE.into())]) {
        fs::write(folder.path().join(name), bytes).expect("a file");
    }
    Content::from_folder(&folder)
}

fn joined(rows: &Rows, delimiter: &str) -> String {
    let cell = |cell: &String| {
        if cell.contains([',', '\n']) { format!("\"{cell}\"") } else { cell.clone() }
    };
    rows.iter().map(|row| Vec::from_iter(row.iter().map(cell)).join(delimiter) + "\n").collect()
}

#[test]
fn every_way_of_saving_them_gives_what_the_same_toml_does() {
    let changed = |change: fn(usize, &mut Vec<String>)| {
        move |mut rows: Rows| {
            rows.iter_mut().enumerate().for_each(|(number, row)| change(number, row));
            joined(&rows, ",").into_bytes()
        }
    };
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        move |rows: Rows| {
            Vec::from_iter(
                format!("\u{feff}{}", joined(&rows, "\t")).encode_utf16().flat_map(order),
            )
        }
    };
    type Form<'a> = (&'a str, &'a dyn Fn(Rows) -> Vec<u8>);
    let forms: [Form<'_>; 20] = [
        ("clean", &|rows| joined(&rows, ",").into()),
        ("a byte-order mark", &|rows| format!("\u{feff}{}", joined(&rows, ",")).into()),
        ("CRLF", &|rows| joined(&rows, ",").replace('\n', "\r\n").into()),
        ("CR alone", &|rows| joined(&rows, ",").replace('\n', "\r").into()),
        ("UTF-16, little end first", &utf16(u16::to_le_bytes)),
        ("UTF-16, big end first", &utf16(u16::to_be_bytes)),
        ("Windows-1252", &|rows| joined(&rows, ",").chars().map(|letter| letter as u8).collect()),
        ("tabs", &|rows| joined(&rows, "\t").into()),
        ("semicolons and decimal commas", &|rows| joined(&rows, ";").replace('.', ",").into()),
        ("Excel's sep line", &|rows| format!("sep=;\n{}", joined(&rows, ";")).into()),
        (
            "header case and spacing",
            &changed(|number, row| {
                row.iter_mut().filter(|_| number == 0).for_each(|name| {
                    *name = format!(" {} ", name.to_uppercase().replace('_', ": "))
                })
            }),
        ),
        ("a trait as TOML has it", &|rows| joined(&rows, ",").replace("trait_", "traits.").into()),
        ("a trait run together", &|rows| joined(&rows, ",").replace("trait_o", "TraitO").into()),
        (
            "a column that another sort of sheet has",
            &changed(|number, row| {
                row.push(
                    match (number, row[0].as_str()) {
                        (0, "from") => "who",
                        (0, _) => "from",
                        _ => "",
                    }
                    .to_owned(),
                )
            }),
        ),
        ("column order", &changed(|_, row| row.reverse())),
        (
            "extra columns",
            &changed(|number, row| {
                row.insert(
                    1,
                    if number == 0 { "Writer's notes" } else { "two\nlines, with commas, too" }
                        .to_owned(),
                );
                row.push(String::new());
            }),
        ),
        ("TRUE and FALSE, and whole numbers with a fraction", &|rows| {
            joined(&rows, ",")
                .replace("yes", "TRUE")
                .replace(",no,", ",FALSE,")
                .replace("12", "12.00")
                .into()
        }),
        ("blank rows", &|rows| {
            format!("\n{}", joined(&rows, ",").replace('\n', "\n\n,,,\n")).into()
        }),
        ("a title", &|rows| {
            format!("Aldermere, second draft;;\nfrom the writers' room\n\n{}", joined(&rows, ";"))
                .into()
        }),
        ("people by name", &|rows| {
            joined(&rows, ",")
                .replace(",rene,likes", ",René,likes")
                .replace("rene,,cottage", "René,,cottage")
                .into()
        }),
    ];
    let world = |content: Result<Content, ContentError>| {
        content.map(|content| format!("{:?}", content.definitions()))
    };
    let expected = world(load([("cast.toml", AS_TOML.into())]));
    assert!(expected.is_ok(), "{expected:?}");
    for (form, save) in forms {
        let rows = |sheet: &str| {
            sheet.lines().map(|line| line.split('|').map(str::to_owned).collect()).collect()
        };
        let loaded = world(load(SHEETS.map(|(name, sheet)| (name, save(rows(sheet))))));
        assert!(loaded == expected, "{form}: {:?}", loaded.err());
    }
}

#[test]
fn names_can_be_in_any_script_and_stand_in_for_ids() {
    let names = ["山田 花子", "Юрий", "نور حداد", "देवी प्रिया", "O'Neil \"Red\" \\", "=1+1"];
    let rows = String::from_iter(
        names.map(|name| format!("\"{}\",smith,cottage\n", name.replace('"', "\"\""))),
    );
    let ties = "from,to,kind\n山田 花子,Юрий,likes\n'=1+1,نور_حداد,likes";
    let content = load([
        ("cast.csv", format!("Name,Archetype,Home\n{rows}").into()),
        ("ties.csv", ties.into()),
    ])
    .unwrap();
    let founding = &content.definitions().population_plan;
    assert_eq!(Vec::from_iter(founding.people.iter().map(|person| &person.name)), names);
    assert_eq!((founding.people[0].key.as_str(), founding.ties.len()), ("山田_花子", 2));
}

#[test]
fn what_is_ambiguous_or_unreadable_is_named() {
    let cast = |rows: &[u8]| [b"name;archetype;home;coins;stranger\n", rows].concat();
    for (bytes, line, message) in [
        (cast(b"Al;smith;cottage;1.000"), 2, "`1.000` can be read two ways"),
        (cast(b"Al;smith;cottage;1,5"), 2, "`1,5` will not do for `coins`"),
        (
            cast(b"Al;smith;cottage;;WAHR"),
            2,
            "`WAHR` will not do for `stranger`, which is `yes` or `no`",
        ),
        (cast(b"Al;smith;cottage\n\nal;smith;cottage"), 4, "`al` is on line 2 too"),
        (cast(b"\n\nAl;Smyth;cottage"), 4, "there is no archetype `Smyth`; did you mean `smith`?"),
        (cast(b"Al;smith;"), 2, "`home` is empty"),
        (cast(b"#REF!;smith;cottage"), 2, "`#REF!` is a formula that has no value"),
        (
            b"name,archetype,home,triat power\nAl,smith,cottage,1".to_vec(),
            1,
            "did you mean `trait power`?",
        ),
        (
            b"name,archtype,home\nAl,smith,cottage".to_vec(),
            1,
            "there is a column `archtype`; did you mean `archetype`?",
        ),
        (b"Prices\nitem,price\nale,1".to_vec(), 1, "this is no sheet that content has"),
        (b"who,thing,at\nnobody,old,cottage".to_vec(), 2, "there is no person `nobody`"),
    ] {
        let error = load([("sheet.csv", bytes)]).unwrap_err();
        assert!(
            matches!(error.problems(), [it] if it.line == Some(line) && it.message.contains(message)),
            "{message}: {error}"
        );
    }
    let error = load([("sheet.csv", b"n\0a\0m\0e\0".to_vec())]).unwrap_err();
    assert!(error.to_string().contains("not text that can be read"), "{error}");
}

#[test]
fn levels_under_a_bare_trait_name_are_refused_and_notes_are_not() {
    let cast = "name;archetype;home;Social Contact;status;order;power;trait honour;done
        Al;smith;cottage;0,9;draft;1;;0,5;1\nBo;smith;cottage;;final;2;;0,5;0";
    let error = load([("cast.csv", cast.into())]).unwrap_err();
    let message = "there is a column `social_contact` and no column `trait social_contact`";
    assert!(matches!(error.problems(), [it] if it.message.starts_with(message)), "{error}");
}

#[test]
fn a_file_that_looks_meant_for_content_and_is_not_read_is_warned_of() {
    let files = [
        ("cast.xls", ""),
        ("more.toml.txt", ""),
        ("notes.txt", "to do"),
        ("ties.txt", "from\tto\tkind\n"),
        ("kin.numbers", ""),
        ("kin.csv", "from,to,kind"),
    ];
    let content = load(files.map(|(name, text)| (name, text.into()))).unwrap();
    let names = content
        .warnings()
        .iter()
        .filter(|it| it.message.starts_with("this file is not read"))
        .map(|it| it.file.rsplit(['/', '\\']).next().unwrap());
    assert_eq!(Vec::from_iter(names), ["cast.xls", "more.toml.txt", "ties.txt"]);
}
