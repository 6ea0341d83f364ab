//! Which columns of a table hold a road's distances and heights, and in which units.

use foundation::units::{Quantity, Unit};
use input::{Error, Remedy};
use table::{Column, Content, Table};

/// Columns with these words number the rows, and are neither a distance nor a height.
const COUNTER_WORDS: [&str; 6] = ["time", "t", "index", "sample", "id", "date"];
const DISTANCE_WORDS: [&str; 7] = ["distance", "dist", "station", "chainage", "position", "x", "u"];
const HEIGHT_WORDS: [&str; 8] =
    ["height", "elevation", "elev", "z", "profile", "road", "left", "right"];

/// What a file may leave open. A ride file's `[road]` table has a key for each field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProfileChoices {
    /// The column of heights.
    pub column: Option<String>,
    /// The column of distances.
    pub distance_column: Option<String>,
    /// The unit of the heights, such as `mm`.
    pub height_unit: Option<String>,
    /// The unit of the distances, such as `ft`.
    pub distance_unit: Option<String>,
    /// A workbook's sheet.
    pub sheet: Option<String>,
    /// How far left of an OpenCRG reference line, in m.
    pub track: Option<f64>,
}

/// The indices of the column of distances and of that of heights.
pub(super) fn find_columns(table: &Table, choices: &ProfileChoices) -> Result<[usize; 2], Error> {
    let columns = table.columns();
    let has_header = columns.iter().any(|column| column.is_named);
    let distance = choices.distance_column.as_deref().map(|name| table.find(name)).transpose()?;
    let height = choices.column.as_deref().map(|name| table.find(name)).transpose()?;
    let mut candidates: Vec<_> = (0..columns.len())
        .filter(|&index| matches!(columns[index].content, Content::Numbers | Content::Mixed))
        // A nameless column under a header counts the rows.
        .filter(|&index| columns[index].is_named == has_header)
        .filter(|&index| ![distance, height].contains(&Some(index)))
        .filter(|&index| !has_word(&columns[index], &COUNTER_WORDS))
        .collect();
    if candidates.len() + distance.iter().chain(&height).count() < 2 {
        let advice =
            "needs a column of distances and one of heights, such as `distance_m` and `height_mm`";
        return Err(Error::in_file(table.path(), advice));
    }
    let distance = match distance {
        Some(index) => index,
        None => {
            let may_take_first = !has_header || candidates.len() <= 2;
            pick(table, &candidates, &DISTANCE_WORDS, may_take_first, "distance_column")?
        }
    };
    candidates.retain(|&index| index != distance);
    let height = match height {
        Some(index) => index,
        None => pick(table, &candidates, &HEIGHT_WORDS, candidates.len() == 1, "column")?,
    };
    Ok([distance, height])
}

/// The one candidate whose name has one of the `known` words, or else perhaps the first if none
/// has. An error advises the `option` that names the column.
fn pick(
    table: &Table,
    candidates: &[usize],
    known: &[&str],
    may_take_first: bool,
    option: &'static str,
) -> Result<usize, Error> {
    let columns = table.columns();
    let named: Vec<_> =
        candidates.iter().filter(|&&index| has_word(&columns[index], known)).collect();
    match named[..] {
        [&index] => Ok(index),
        [] if may_take_first => Ok(candidates[0]),
        _ => {
            let names: Vec<_> =
                candidates.iter().map(|&index| columns[index].name.as_str()).collect();
            let error = Error::in_file(table.path(), format!("has `{}`", names.join("`, `")));
            Err(error.with(Remedy::option("pick one", option)))
        }
    }
}

/// The meters in one unit of a column, if the `chosen` unit or else the header tells. A choice
/// against the header adds a warning.
pub(super) fn meters_per_unit(
    table: &Table,
    index: usize,
    chosen: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Option<f64>, Error> {
    let meters_in = |text: &str| Unit::of(Quantity::Length, text).map(|unit| unit.si_size());
    let refuse = |message: String| Error::in_file(table.path(), message);
    let column = &table.columns()[index];
    let labeled = words(column).iter().rev().find_map(|word| meters_in(word));
    let Some(chosen) = chosen else {
        return match (labeled, &column.unit) {
            (None, Some(unit)) => Err(refuse(format!(
                "gives `{}` in `{unit}`, which is no known unit of length",
                column.name
            ))),
            _ => Ok(labeled),
        };
    };
    let unknown = || {
        refuse(format!(
            "cannot be read in `{chosen}`; use a unit of length, such as m, mm, in or ft"
        ))
    };
    let meters = meters_in(chosen).ok_or_else(unknown)?;
    if labeled.is_some_and(|labeled| labeled != meters) {
        warnings.push(format!("`{}` is read in {chosen}, against its header", column.name));
    }
    Ok(Some(meters))
}

fn has_word(column: &Column, known: &[&str]) -> bool {
    words(column).iter().any(|word| known.contains(&word.as_str()))
}

/// The words of a column's name and unit, in lower case.
fn words(column: &Column) -> Vec<String> {
    let label = format!("{} {}", column.name, column.unit.as_deref().unwrap_or_default());
    let words = label.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
