//! Headers whose names are numbers, such as `name,2023,2024`. They look like a first row of data.

use crate::cells::Cell;
use crate::names::names_labels;
use crate::number::Reading;

const YEARS: std::ops::RangeInclusive<f64> = 1900.0..=2100.0;
/// A number is unlike those below it if it lies this many times their range away from them.
const FAR: f64 = 5.0;

/// What a table's first row with numbers is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FirstRow {
    Header,
    Data,
    /// It is unlike the other rows, but nothing shows that it is a header.
    InDoubt,
}

type Cells<'a> = [(Cell<'a>, Reading)];

fn number_in(row: &Cells, column: usize) -> Option<f64> {
    match row.get(column)?.1 {
        Reading::Plain(value) | Reading::Spelled(value, _) => Some(value),
        Reading::Ambiguous { as_decimal, .. } => Some(as_decimal),
        _ => None,
    }
}

/// Judges the `first` row by the rows `below` it, whose `numeric` columns hold numbers.
pub(crate) fn judge(first: &Cells, below: &[&Cells], numeric: &[usize]) -> FirstRow {
    // The first row's numbers, each with its column. In a header they would be the names.
    let names: Vec<_> =
        numeric.iter().filter_map(|&column| Some((column, number_in(first, column)?))).collect();
    if names.is_empty() {
        return FirstRow::Data;
    }
    let values = |column| below.iter().filter_map(move |row| number_in(row, column));
    let words = || (0..first.len()).filter(|&column| first[column].1 == Reading::Word);
    let is_series = names.is_sorted_by(|a, b| a.1 < b.1) || names.is_sorted_by(|a, b| a.1 > b.1);
    let is_labeled = words().next().is_some();
    let is_year = |value: f64| value.fract() == 0.0 && YEARS.contains(&value);

    // A word such as `name` or `id` heads a column of labels, unless it also stands below.
    let has_heading = words().any(|column| {
        let is_repeated =
            |row: &&Cells| row.get(column).is_some_and(|cell| cell.0.raw == first[column].0.raw);
        let word = first[column].0.raw;
        (names_labels(word) || word.eq_ignore_ascii_case("id")) && !below.iter().any(is_repeated)
    });
    // pandas leaves the cell above its index empty.
    let has_blank_corner =
        first[0].0.raw.is_empty() && below.iter().all(|row| row[0].1 == Reading::Word);
    let has_word_above_numbers = words().any(|column| numeric.contains(&column));
    // R quotes its header and no number, and a workbook's text is held in quotes.
    let is_quoted_alone = names.iter().all(|&(column, _)| {
        first[column].0.quoted
            && below.iter().all(|row| row.get(column).is_none_or(|cell| !cell.0.quoted))
    });
    let has_several_names = names.len() > 1;
    let are_whole = names.iter().all(|&(_, name)| name.fract() == 0.0);
    // Masses or rates near 2000 are seldom consecutive, and have their like below them.
    let are_consecutive = names.windows(2).all(|pair| (pair[0].1 - pair[1].1).abs() == 1.0);
    let have_none_alike_below = names
        .iter()
        .all(|&(column, _)| values(column).all(|value| !(1000.0..4000.0).contains(&value)));
    let are_years = names.iter().all(|&(_, name)| is_year(name))
        && (has_several_names && is_labeled && are_consecutive
            || (has_several_names || is_labeled) && have_none_alike_below);
    let is_named_series =
        has_several_names && (has_blank_corner || has_word_above_numbers && are_whole);
    if below.is_empty() {
        return if has_heading && has_several_names && are_whole {
            FirstRow::Header
        } else {
            FirstRow::Data
        };
    }
    if has_heading || is_quoted_alone && is_labeled || is_series && (are_years || is_named_series) {
        return FirstRow::Header;
    }
    // A number stands out if it is far from those below it, or is whole above fractions only.
    let is_unlike = |&(column, name): &(usize, f64)| {
        !is_among(name, values(column), FAR)
            || name.fract() == 0.0
                && name != 0.0
                && values(column).all(|value| value.fract() != 0.0)
    };
    if is_labeled
        && is_series
        && has_several_names
        && below.len() >= 3
        && names.iter().all(is_unlike)
    {
        FirstRow::InDoubt
    } else {
        FirstRow::Data
    }
}

/// Whether a number is within the range of some values, widened at each end by `margin` times its width.
fn is_among(number: f64, values: impl Iterator<Item = f64> + Clone, margin: f64) -> bool {
    let [least, most] = [f64::min, f64::max].map(|pick| values.clone().fold(f64::NAN, pick));
    (least - number).max(number - most) <= margin * (most - least)
}
