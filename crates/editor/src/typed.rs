//! Reads what a user types or pastes.

use input::Source;
use serde_json::Value;

/// A number as it is typed. `has_decimal_commas` says that others beside it have shown what a comma is.
pub(crate) fn number(text: &str, has_decimal_commas: bool) -> Result<f64, String> {
    let text = text.trim().replace('\u{2212}', "-");
    if !has_decimal_commas && may_group_thousands(&text) {
        let (whole, decimal) = (text.replace(',', ""), text.replace(',', "."));
        return Err(format!("`{text}` could be {whole} or {decimal}; type one of those"));
    }
    let parsed = text.replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
    parsed.ok_or(format!("`{text}` is no number"))
}

/// Whether a number's comma could stand after its thousands, as in `1,250`.
fn may_group_thousands(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(before, after)| {
        (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
    })
}

/// The numbers of a list that is typed without its brackets. Commas part them unless semicolons do.
pub(crate) fn numbers(text: &str) -> Result<Vec<f64>, String> {
    let separator = if text.contains(';') { ';' } else { ',' };
    let cells = text.trim().trim_matches(['[', ']']).split([separator, ' ', '\t']);
    cells.filter(|cell| !cell.is_empty()).map(|cell| number(cell, true)).collect()
}

/// A value for a key that has had the value `old`: any TOML value, a number or a list as people type
/// them, or else a text.
pub(crate) fn value(text: &str, old: Option<&Value>) -> Result<Value, String> {
    let as_toml = Source::new("", format!("value = {text}")).and_then(|it| it.get("value"));
    if let Ok(Some(value)) = as_toml {
        return Ok(value);
    }
    let is_list = old.is_some_and(Value::is_array) || text.contains([' ', ';']);
    match (number(text, false), numbers(text)) {
        (_, Ok(list)) if is_list && list.len() > 1 => Ok(list.into()),
        (Ok(number), _) => Ok(number.into()),
        (Err(_), Ok(list)) if list.len() > 2 => Ok(list.into()),
        (Err(cause), _) if old.is_some_and(Value::is_number) => Err(cause),
        (_, Err(cause)) if old.is_some_and(Value::is_array) => Err(cause),
        _ => Ok(text.into()),
    }
}

/// One row of a paste.
#[derive(Debug, PartialEq)]
pub(crate) struct Row {
    /// The text before its numbers, if it has one.
    pub name: Option<String>,
    /// Its numbers from left to right. An empty cell has none.
    pub numbers: Vec<Option<f64>>,
}

/// The rows of cells from a spreadsheet. A row with no number, such as a header, is left out.
pub(crate) fn rows(text: &str) -> Result<Vec<Row>, String> {
    let has_lists = text.lines().any(|line| line.matches(',').count() > 1 && !line.contains(' '));
    let separator = ['\t', ';'].into_iter().find(|&mark| text.contains(mark));
    let separator = separator.or((has_lists || text.contains(", ")).then_some(','));
    let cells_of = |line| -> Vec<&str> {
        separator
            .map_or(str::split_whitespace(line).collect(), |mark| str::split(line, mark).collect())
    };
    let lines: Vec<_> = text.lines().map(cells_of).collect();
    let shows_decimal_comma = |cell: &&str| cell.contains(',') && number(cell, false).is_ok();
    let has_decimal_commas = lines.iter().flatten().any(shows_decimal_comma);

    let is_text = |cell: &&str| !cell.trim().is_empty() && number(cell, true).is_err();
    let mut rows = Vec::new();
    for cells in lines.iter().filter(|cells| cells.iter().any(|cell| number(cell, true).is_ok())) {
        let (name, rest) = cells.split_at(cells.iter().take_while(|cell| is_text(cell)).count());
        let read = |cell: &&str| {
            (!cell.trim().is_empty()).then(|| number(cell, has_decimal_commas)).transpose()
        };
        rows.push(Row {
            name: (!name.is_empty()).then(|| name.join(" ").trim().to_owned()),
            numbers: rest.iter().map(read).collect::<Result<_, _>>()?,
        });
    }
    if rows.is_empty() { Err(format!("`{}` is no number", text.trim())) } else { Ok(rows) }
}
