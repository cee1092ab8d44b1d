//! The values in single cells. Each error names the `column`.

use std::borrow::Cow;

use townsfolk_core::spelling::fold;

/// What makes a spreadsheet take a cell for a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A finite number, with a point or a comma before its fraction. `75%` is 0.75.
pub fn number(column: &str, text: &str) -> Result<f64, String> {
    // Folding makes the wide digits of East Asian keyboards plain, and a space into `_`.
    let plain = fold(text);
    let (digits, scale) =
        plain.strip_suffix('%').map_or((&*plain, 1.0), |it| (it.trim_end_matches('_'), 100.0));
    let number = digits.replacen(',', ".", 1).replacen(['\u{2212}', '–'], "-", 1).parse::<f64>();
    // Adding 0 turns -0, which would sort before 0, into 0.
    let number = number.ok().filter(|number| number.is_finite()).map(|it| it / scale + 0.0);
    number.ok_or_else(|| format!("`{column}` must be a number, not `{text}`"))
}

/// A count, such as of coins. Spaces may stand between its thousands.
pub fn whole_number(column: &str, text: &str) -> Result<u32, String> {
    if text.split_once([',', '.']).is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3) {
        return Err(format!(
            "`{text}` can be read two ways; write `{column}` with no comma or point"
        ));
    }
    let is_grouped = text.split_whitespace().skip(1).all(|group| group.len() == 3);
    let digits = if is_grouped { text.split_whitespace().collect() } else { text.to_owned() };
    let number = number(column, &digits)?;
    (f64::from(number as u32) == number).then_some(number as u32).ok_or_else(|| {
        format!(
            "`{text}` will not do for `{column}`, which is a whole number from 0 to {}",
            u32::MAX
        )
    })
}

/// A yes or a no, as people and spreadsheets write them.
pub fn yes_or_no(column: &str, text: &str) -> Result<bool, String> {
    match &*fold(text) {
        "yes" | "y" | "true" | "1" | "x" => Ok(true),
        "no" | "n" | "false" | "0" => Ok(false),
        _ => Err(format!("`{text}` will not do for `{column}`, which is `yes` or `no`")),
    }
}

/// `text` as a cell that no spreadsheet will take for a formula, and that a [`Grid`](crate::Grid) reads back.
pub fn escape_formula(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub(crate) fn unescape_formula(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
}

fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA)
}

/// Whether this is what a spreadsheet shows for a formula that has failed.
pub(crate) fn is_failed_formula(cell: &str) -> bool {
    ["#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"].contains(&cell)
}
