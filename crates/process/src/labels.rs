//! The labels of categories and of keys, and when two of them are the same.
//!
//! Within one table, `1.1` and `1.10` are two labels, and so are `7` and `007`. Another table may have
//! passed through a spreadsheet, which drops such zeros, so between tables a label that has no exact
//! match may be matched by its value.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

/// When a label may stand for a known one that spells the same number in another way.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Respelling {
    /// If a program would have rewritten the known one so, as `007` to `7` or `3` to `3.0`.
    OfKnown,
    /// If either may be the rewritten one.
    OfEither,
    /// Always.
    Any,
}

/// What the spellings of one word have in common.
fn folded(label: &str) -> String {
    label.trim_end_matches('.').nfkc().collect::<String>().to_lowercase()
}

/// The number that a label spells, if a float holds all of its digits.
fn value_of(label: &str) -> Option<f64> {
    label.replace(',', ".").parse().ok().filter(|value: &f64| value.abs() < 1e15)
}

/// Whether a label is a number as a spreadsheet or pandas writes it.
pub(crate) fn is_plain_number(label: &str) -> bool {
    let label = label.replace(',', ".");
    value_of(&label)
        .is_some_and(|value| value.to_string() == label.strip_suffix(".0").unwrap_or(&label))
}

/// A column's distinct labels from the commonest, whatever their letter case, each with its count.
pub(crate) fn counted(labels: &[Option<String>]) -> Vec<(String, usize)> {
    let mut counts = IndexMap::new();
    for label in labels.iter().flatten() {
        counts.entry(folded(label)).or_insert((label, 0)).1 += 1;
    }
    counts.sort_by(|_, a, _, b| b.1.cmp(&a.1));
    counts.into_values().map(|(label, count)| (label.clone(), count)).collect()
}

/// A column's distinct labels, from the commonest.
pub(crate) fn levels_of(labels: &[Option<String>]) -> Vec<String> {
    counted(labels).into_iter().map(|(level, _)| level).collect()
}

/// Each label's place among the levels of its own column, or NaN.
pub(crate) fn numbered(labels: &[Option<String>], levels: &[String]) -> Vec<f64> {
    exact_places(labels, levels)
        .into_iter()
        .map(|place| place.map_or(f64::NAN, |place| place as f64))
        .collect()
}

fn exact_places(labels: &[Option<String>], known: &[String]) -> Vec<Option<usize>> {
    let places: HashMap<_, _> = known.iter().map(|label| folded(label)).zip(0..).collect();
    labels.iter().map(|label| places.get(&folded(label.as_ref()?)).copied()).collect()
}

/// Each label's place among those that are `known` from another table. A match by value needs just one
/// known label with that value, whose own spelling is not among `labels`.
pub(crate) fn matched(
    labels: &[Option<String>],
    known: &[String],
    respelling: Respelling,
) -> Vec<Option<usize>> {
    let exact = exact_places(labels, known);
    let spelled_exactly: HashSet<_> = exact.iter().flatten().collect();
    let mut by_value = HashMap::new();
    for (place, label) in known.iter().enumerate() {
        if let Some(value) = value_of(label) {
            by_value.entry(value.to_bits()).and_modify(|only| *only = None).or_insert(Some(place));
        }
    }
    let by_its_value = |label: &String| {
        let place = (*by_value.get(&value_of(label)?.to_bits())?)?;
        let is_rewritten = is_plain_number(label)
            || label.replace(',', ".") == known[place].replace(',', ".")
            || respelling == Respelling::OfEither && is_plain_number(&known[place]);
        (respelling == Respelling::Any || is_rewritten && !spelled_exactly.contains(&place))
            .then_some(place)
    };
    exact
        .iter()
        .zip(labels)
        .map(|(place, label)| place.or_else(|| by_its_value(label.as_ref()?)))
        .collect()
}

/// The first row whose label an earlier row has too.
pub(crate) fn first_repeat(labels: &[Option<String>]) -> Option<usize> {
    let mut seen = HashSet::new();
    labels.iter().position(|label| label.as_ref().is_some_and(|label| !seen.insert(folded(label))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(labels: &str, known: &str, respelling: Respelling) -> Vec<Option<usize>> {
        let labels: Vec<_> = labels.split(' ').map(|label| Some(label.to_owned())).collect();
        matched(&labels, &known.split(' ').map(String::from).collect::<Vec<_>>(), respelling)
    }

    #[test]
    fn a_rewritten_number_is_matched_only_where_no_other_code_may_be_meant() {
        use Respelling::{Any, OfEither, OfKnown};
        assert_eq!(places("7 3.0 0,40", "007 3 0.40", OfKnown), [Some(0), Some(1), Some(2)]);
        assert_eq!(places("1.10 007", "1.1 7", OfKnown), [None, None]);
        assert_eq!(places("7", "07 007", OfKnown), [None]);
        assert_eq!(places("1.1 1.10", "1.10", OfEither), [None, Some(0)]);
        assert_eq!(places("007", "7", OfEither), [Some(0)]);
        assert_eq!(places("1.1 1.10", "1.1", Any), [Some(0), Some(0)]);
    }
}
