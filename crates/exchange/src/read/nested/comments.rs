//! Finds what a file says about each value, which may explain a short name or give a unit.

use std::collections::HashMap;

use super::leaf::{Leaf, Value};
use super::naming::is_holder;
use crate::text::one_line;

/// Gives each leaf the comment that follows it on its line, after the `mark`.
///
/// The parsers drop comments and lines, so a leaf's line is known by its key and its first number.
/// Where such lines differ in their comments, none counts.
pub(super) fn from_lines(leaves: &mut [Leaf], text: &str, mark: &str) {
    let mut comments = HashMap::new();
    for line in text.lines() {
        let (code, comment) = line.split_once(mark).unwrap_or((line, ""));
        let Some((key, value)) = code.split_once([':', '=']) else { continue };
        let first = value.trim_start_matches([' ', '\t', '[']).split([',', ']']).next();
        if let Some(Ok(number)) = first.map(|word| word.trim().parse::<f64>()) {
            let key = key.trim_matches([' ', '\t', '"', '\'', '-']);
            let known = comments.entry((key, number.to_bits())).or_insert(comment.trim());
            if *known != comment.trim() {
                *known = "";
            }
        }
    }
    for Leaf { path, comment, value, .. } in leaves {
        let number = match value {
            Value::Number(number) => *number,
            Value::Point(point) => point.x,
            Value::Text(_) => continue,
        };
        let found = path.last().and_then(|key| comments.get(&(key.as_str(), number.to_bits())));
        *comment = one_line(found.unwrap_or(&""));
    }
}

/// Gives each point that has no comment the text that stands under its key elsewhere in the file,
/// as in `descriptions: { UAF: Upper arm front }`.
pub(super) fn from_glossary(leaves: &mut [Leaf]) {
    let entry = |leaf: &Leaf| match &leaf.value {
        // A key such as `Value` recurs throughout a file, and names nothing.
        Value::Text(text) => {
            leaf.path.last().filter(|key| !is_holder(key)).map(|key| (key.clone(), text.clone()))
        }
        _ => None,
    };
    let glossary: HashMap<_, _> = leaves.iter().filter_map(entry).collect();
    for leaf in leaves.iter_mut().filter(|leaf| leaf.comment.is_empty()) {
        let text = leaf.path.last().and_then(|key| glossary.get(key));
        if let (Value::Point(_), Some(text)) = (&leaf.value, text) {
            leaf.comment.clone_from(text);
        }
    }
}

/// Gives each number that stands as `{ value: 5, unit: in }` its unit as a comment.
pub(super) fn from_unit_keys(leaves: &mut [Leaf]) {
    let entry = |leaf: &Leaf| match (&leaf.path[..], &leaf.value) {
        ([parent @ .., key], Value::Text(text)) if key.eq_ignore_ascii_case("unit") => {
            Some((parent.to_vec(), text.clone()))
        }
        _ => None,
    };
    let units: HashMap<_, _> = leaves.iter().filter_map(entry).collect();
    for leaf in leaves {
        if let ([parent @ .., key], Value::Number(_)) = (&leaf.path[..], &leaf.value)
            && let Some(unit) = units.get(parent).filter(|_| is_holder(key))
        {
            leaf.comment = one_line(unit);
        }
    }
}
