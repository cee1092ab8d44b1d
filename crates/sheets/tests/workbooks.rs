//! Workbooks, each tab as CSV.

use std::io::{Cursor, Write};

use townsfolk_sheets::{WorkbookError, read_workbook};
use zip::write::{SimpleFileOptions, ZipWriter};

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in parts {
        archive.start_file(*name, stored).expect("a part");
        archive.write_all(text.as_bytes()).expect("its text");
    }
    archive.finish().expect("an archive").into_inner()
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="Kin">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    archive(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

fn ods_row(rows: u32, columns: u32, text: &str) -> String {
    let cell = match text {
        "" => "/>".to_owned(),
        _ => format!(r#" office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#),
    };
    format!(
        r#"<table:table-row table:number-rows-repeated="{rows}"><table:table-cell table:number-columns-repeated="{columns}"{cell}</table:table-row>"#
    )
}

fn xlsx(rows: &str, shared: &str) -> Vec<u8> {
    let relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="{relations}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let tabs = r#"<sheets><sheet name="Kin" sheetId="1" r:id="a"/></sheets>"#;
    archive(&[
        ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{relations}">{tabs}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/a.xml")),
        ("xl/sharedStrings.xml", &format!("<sst><si><t>{shared}</t></si></sst>")),
        ("xl/worksheets/a.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

#[track_caller]
fn csv(workbook: &[u8]) -> String {
    read_workbook(workbook).expect("a workbook").remove(0).csv
}

#[test]
fn each_row_is_on_the_line_of_its_number() {
    let rows = r#"<row r="2"><c r="B2" t="s"><v>0</v></c><c r="D2"><v>0.5</v></c></row>
        <row r="4"><c r="A4"><f>D2*2</f><v>1</v></c><c r="B4"><f>D2</f></c></row>"#;
    assert_eq!(csv(&xlsx(rows, "Smith, \"J\"")), "\n,\"Smith, \"\"J\"\"\",,0.5\n\n1,#N/A");
    // LibreOffice pads a tab with a million empty rows.
    let rows = [ods_row(1, 2, ""), ods_row(2, 2, "Věra"), ods_row(1_048_000, 16_384, "")];
    assert_eq!(csv(&ods(&rows.concat())), "\nVěra,Věra\nVěra,Věra");
}

#[test]
fn a_small_workbook_that_unpacks_to_a_huge_one_is_refused() {
    let rows = |column: &str| {
        String::from_iter(
            (1..1_000)
                .map(|n| format!(r#"<row r="{n}"><c r="{column}{n}" t="s"><v>0</v></c></row>"#)),
        )
    };
    for workbook in [
        ods(&ods_row(1_000_000, 16_000, "x")),
        ods(&ods_row(1_000, 100, &"x".repeat(1_000))),
        ods(&ods_row(1_000, 100, r#"<text:s text:c="30000"/>"#)),
        ods(&[ods_row(1, 90, "x"), ods_row(1_000_000, 1, ""), ods_row(1, 1, "x")].concat()),
        xlsx(&rows("A"), &"x".repeat(100_000)),
        xlsx(&rows("XFD"), "x"),
        xlsx("", &" ".repeat(33 << 20)),
    ] {
        assert!(matches!(read_workbook(&workbook), Err(WorkbookError::TooLarge)));
    }
}

#[test]
fn a_damaged_workbook_is_refused() {
    let whole = xlsx("", "x");
    for bytes in [&whole[..whole.len() / 2], b"", &archive(&[("notes.txt", "to do")])] {
        assert!(matches!(read_workbook(bytes), Err(WorkbookError::Unreadable(_))));
    }
}
