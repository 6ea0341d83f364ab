//! Tells from a value's keys which point or quantity it is, and of which corner and which car.
//!
//! A key that has a linkage's worth of points under it is a container, such as `hardpoints` or
//! `front`. It may name their corner. The keys below it make up each point's name.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::leaf::{Leaf, Value};
use crate::names::{Claim, CornerLabel, Name, alphanumeric, runs, words};
use crate::read::facts::{Fact, Quantity, Statement};
use crate::read::parsed::{ParsedFile, Row};
use crate::text::described;
use crate::units;

/// No part has this many points, and every corner has.
const IN_CONTAINER: usize = 6;
/// Keys that only hold their parent's coordinates or its number.
const HOLDERS: [&str; 10] =
    ["coordinates", "coord", "coords", "loc", "location", "pos", "position", "value", "vec", "xyz"];

/// The points under each run of keys, by the rest of their keys.
type Contents<'a> = HashMap<&'a [String], Vec<&'a [String]>>;

/// The points and the facts among some leaves. Each car of a file that has several is a sheet, and
/// `wanted` may name one.
pub(super) fn parsed(leaves: Vec<Leaf>, wanted: Option<&str>) -> Result<ParsedFile, String> {
    let mut contents = Contents::new();
    for Leaf { path, .. } in leaves.iter().filter(|leaf| matches!(leaf.value, Value::Point(_))) {
        (1..path.len()).for_each(|at| contents.entry(&path[..at]).or_default().push(&path[at..]));
    }
    let cars = cars(&leaves, &contents);
    // The first sheet has what belongs to no one car.
    let names = cars.iter().map(|path| path[path.len() - 1].clone());
    let mut parsed = ParsedFile {
        sheets: [String::new()].into_iter().chain(names).collect(),
        ..ParsedFile::default()
    };
    let wanted = match wanted {
        Some(name) if cars.is_empty() => {
            return Err(format!("has one car and no sheets, so no `{name}`; leave that out"));
        }
        Some(name) => {
            Some(table::find_name("sheet", name, parsed.sheets.iter().map(String::as_str))?)
        }
        None => None,
    };
    for leaf in &leaves {
        let car = (1..leaf.path.len()).find_map(|at| cars.get_index_of(&leaf.path[..at]));
        let sheet = car.map_or(0, |index| index + 1);
        if sheet != 0 && wanted.is_some_and(|wanted| wanted != sheet) {
            continue;
        }
        match &leaf.value {
            &Value::Point(at) => parsed.rows.push(Row { at, sheet, ..row(leaf, &contents) }),
            &Value::Number(value) => parsed.facts.extend(fact(leaf, value, sheet)),
            Value::Text(text) if parsed.unit.is_none() => parsed.unit = stated_unit(leaf, text),
            Value::Text(_) => {}
        }
    }
    if cars.is_empty() {
        parsed.sheets.clear();
    }
    Ok(parsed)
}

/// The containers that are whole designs: they name no corner, and a sibling has the same points.
fn cars<'a>(leaves: &'a [Leaf], contents: &Contents<'a>) -> IndexSet<&'a [String]> {
    let prefixes = leaves.iter().flat_map(|leaf| (1..leaf.path.len()).map(|at| &leaf.path[..at]));
    let is_candidate = |path: &&[String]| {
        contents.get(path).is_some_and(|points| points.len() >= IN_CONTAINER)
            && corner_of(&path[path.len() - 1]) == CornerLabel::default()
    };
    let candidates: IndexSet<_> = prefixes.filter(is_candidate).collect();
    let mut counts = HashMap::<_, usize>::new();
    for path in &candidates {
        for point in HashSet::<_>::from_iter(&contents[path]) {
            *counts.entry((&path[..path.len() - 1], point)).or_default() += 1;
        }
    }
    let is_repeated = |path: &&[String]| {
        let is_shared = |point: &&&[String]| counts[&(&path[..path.len() - 1], *point)] > 1;
        !path[path.len() - 1].starts_with('#')
            && contents[path].iter().filter(is_shared).count() >= IN_CONTAINER
    };
    candidates.iter().copied().filter(is_repeated).collect()
}

fn corner_of(key: &str) -> CornerLabel {
    CornerLabel::among(&words(key))
}

/// Whether a key only holds its parent's coordinates or its number.
pub(super) fn is_holder(key: &str) -> bool {
    let words = runs(&key.to_lowercase());
    key.starts_with('#')
        || words
            .iter()
            .all(|word| HOLDERS.contains(&word.as_str()) || units::length(word).is_some())
}

/// A point's row, with no coordinates yet.
fn row(leaf: &Leaf, contents: &Contents) -> Row {
    let mut row = Row { place: leaf.place(), ..Row::default() };
    for (index, key) in leaf.path.iter().enumerate() {
        let last_word = runs(key).pop().filter(|word| word != "in" && word.len() > 1);
        row.unit = last_word.filter(|word| units::length(word).is_some()).or(row.unit);
        if contents.get(&leaf.path[..=index]).is_some_and(|points| points.len() >= IN_CONTAINER) {
            row.corner = corner_of(key).or(row.corner);
            // A container such as `chassis` or `outboard` says which end of its part each point is.
            let is_place = Name::needs_part(&words(key)) && Name::of(key).meanings() > 0;
            if is_place && corner_of(key) == CornerLabel::default() {
                row.names.push(key.clone());
            }
        } else if !is_holder(key) {
            row.names.push(key.clone());
        }
    }
    // A spring has two ends. With more points, its key stands for all that works it.
    let siblings =
        contents.get(&leaf.path[..leaf.path.len().saturating_sub(1)]).map_or(0, Vec::len);
    if let [.., parent, own] = &mut row.names[..]
        && Name::of(parent).is_of_spring()
        && Name::of(own).has_part()
        && siblings > 3
    {
        *parent = if Name::of(own).is_of_link() { "pushrod".into() } else { String::new() };
        row.names.retain(|name| !name.is_empty());
    }
    if let Some(explained) = explanation(&leaf.comment, row.claim()) {
        row.names = vec![explained.trim().to_owned()];
    }
    row
}

/// The opening words of a `comment`, if they say more than the `claim` of the point's own name.
/// They run past a comma only where that is needed, as in `Upper arm, front pivot`.
fn explanation(comment: &str, claim: Option<Claim>) -> Option<&str> {
    let sentence = comment.split(['(', '[', ';']).next()?;
    let clause = sentence.split(',').next()?;
    let point_of = |text| Name::of(text).claim().filter(|it| matches!(it, Claim::Point(_)));
    match (claim, Name::of(clause).claim()?) {
        (Some(Claim::Point(_)), _) => None,
        (_, Claim::Either(_)) if point_of(sentence).is_some() => Some(sentence),
        (None, _) => Some(clause),
        (Some(Claim::Either(_)), _) => None,
    }
}

/// What a number says, by its own key or by that with its parent's, as in `tire.radius`.
fn fact(leaf: &Leaf, value: f64, sheet: usize) -> Option<Fact> {
    let keys: Vec<_> = leaf.path.iter().filter(|key| !is_holder(key)).map(String::as_str).collect();
    let unit = leaf.comment.trim().trim_matches(['[', ']']);
    let unit = units::in_brackets(&leaf.comment).unwrap_or(unit);
    let (name, (quantity, factor)) = [2, 1].into_iter().find_map(|count| {
        let name = keys[keys.len().checked_sub(count)?..].join(" ");
        Quantity::named(&name, unit).map(|found| (name, found))
    })?;
    let corner = keys.iter().fold(CornerLabel::default(), |outer, key| corner_of(key).or(outer));
    let (quantity, value) = match (quantity, is_positive_inward(&leaf.comment)) {
        (Quantity::Camber, Some(true)) => (quantity, -value),
        (Quantity::Toe, Some(true)) => (Quantity::ToeIn, value),
        (Quantity::Toe, Some(false)) => (Quantity::ToeOut, value),
        _ => (quantity, value),
    };
    let statement = Statement::Number { quantity, value, factor };
    Some(Fact { sheet, ..Fact::new(described(&leaf.place(), &name), corner, statement) })
}

/// Which way a comment such as `positive is toe-out` says that an angle counts, if it says so.
fn is_positive_inward(comment: &str) -> Option<bool> {
    let comment = comment.to_lowercase();
    let (_, rest) = comment.split_once("positive")?;
    let words = runs(rest.split([',', ';', '.', ')']).next()?);
    let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    // Elsewhere than at the end, `in` is a preposition.
    let is_inward = has(&["inward", "inwards", "inboard"])
        || words.last()? == "in"
        || has(&["toward", "towards"]) && has(&["car", "chassis", "body", "vehicle"]);
    let is_outward = has(&["out", "outward", "outwards", "outboard", "away"]);
    (is_inward != is_outward && !has(&["negative"])).then_some(is_inward)
}

/// The unit of length in a text such as `units: mm` or `units.length = "inch"`.
fn stated_unit(leaf: &Leaf, text: &str) -> Option<String> {
    let keys = alphanumeric(&leaf.path[leaf.path.len().saturating_sub(2)..].concat());
    let endings = ["unit", "units", "unitlength", "unitslength", "unitsdistance"];
    let is_stated = endings.iter().any(|ending| keys.ends_with(ending)) && leaf.path.len() <= 3;
    (is_stated && units::length(text).is_some()).then(|| text.to_owned())
}
