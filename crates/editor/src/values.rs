//! Each document's values, as rows that can be typed in.

use serde::Serialize;

use crate::design::Design;
use crate::files::Role;
use crate::typed;

/// The words of a key that start its unit.
const UNITS: [&str; 14] =
    ["mm", "m", "m2", "km", "N", "Nm", "Nmm", "Ns", "deg", "kg", "kPa", "s", "g", "pct"];

/// One document.
#[derive(Clone, Debug, Serialize)]
pub struct FileView {
    /// What it is.
    pub role: Role,
    /// Its file's name.
    pub name: String,
    /// Its whole text.
    pub text: String,
    /// Its values, and then the numbers that it leaves at their defaults. Hard points and bands are
    /// not among them.
    pub values: Vec<ValueRow>,
}

/// One value of a document.
#[derive(Clone, Debug, Serialize)]
pub struct ValueRow {
    /// Its dotted key.
    pub key: String,
    /// Its value, as it would be typed.
    pub text: String,
    /// Its unit, if it has one.
    pub unit: String,
    /// Whether the document leaves it out.
    pub is_default: bool,
    /// Its key among the model's numbers, if a study could vary it.
    pub parameter: Option<String>,
}

impl FileView {
    pub(crate) fn new(design: &Design, role: Role, text: &str) -> Self {
        let model = &design.model;
        let numbers = model.parameters().iter().filter(|(key, _)| model.in_file(key).0 == role);
        let numbers: Vec<_> = numbers.map(|(key, own)| (model.in_file(key).1, key, own)).collect();
        let given = design.files.source(role).map_or(Vec::new(), |source| source.values());
        let row = |key: &str, text: &str, is_default| ValueRow {
            key: key.into(),
            text: as_typed(text).into(),
            unit: unit_of(key),
            is_default,
            parameter: numbers.iter().find(|it| it.0 == key).map(|it| it.1.to_owned()),
        };
        let mut values: Vec<_> = given.iter().map(|(key, text)| row(key, text, false)).collect();
        for (key, _, own) in numbers.iter().filter(|it| given.iter().all(|(key, _)| key != it.0)) {
            values.push(row(key, &Vec::from_iter(own.iter().map(f64::to_string)).join(", "), true));
        }
        let has_own_table = |key: &str| {
            ["points.", "left.points.", "targets."].iter().any(|it| key.starts_with(it))
        };
        values.retain(|row| !has_own_table(&row.key));
        Self { role, name: design.files.name_of(role), text: text.into(), values }
    }
}

/// A TOML value as it would be typed: a flat list without its brackets, and a word without its quotes.
fn as_typed(text: &str) -> &str {
    let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let reads_back = |word: &&str| typed::value(word, None) == Ok((*word).into());
    match unquoted.filter(|word| !word.is_empty() && !word.contains('\\')).filter(reads_back) {
        Some(word) => word,
        None if text.contains("[[") || text.contains(['{', '"', '\'']) => text,
        None => text.trim_matches(['[', ']']),
    }
}

/// The unit that a key carries in its name: `N/mm` for `spring.rate_N_per_mm`. A study's bounds
/// have the unit of the value that they are for.
fn unit_of(key: &str) -> String {
    let of_name = |name: &str| {
        let words: Vec<_> = name.split('_').collect();
        match words.iter().skip(1).position(|word| UNITS.contains(word)) {
            Some(first) => Some(words[first + 1..].join(" ")),
            None => (name == "points" || name == "percent")
                .then(|| if name == "points" { "mm" } else { "pct" }.into()),
        }
    };
    let unit = key.rsplit('.').find_map(of_name).unwrap_or_default();
    unit.replace(" per ", "/").replace("pct", "%").replace('2', "²").replace('3', "³")
}
