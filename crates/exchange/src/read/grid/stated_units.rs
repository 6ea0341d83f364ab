//! The units that a row of text states for the rest of its sheet.

use crate::names::runs;
use crate::units;

/// The unit of length as it is written, known or not: in `Units: mm`, `Length | inch | in`,
/// `All dimensions in inches` or a row of units alone. `has_points` is whether some came before.
pub(super) fn length(texts: &[String], has_points: bool) -> Option<String> {
    let is_known = |text: &&String| units::length(text).is_some();
    let words = runs(&texts.join(" ").to_lowercase());
    let announces = |word: &String| {
        ["unit", "dimension", "coordinate", "measurement"].iter().any(|it| word.starts_with(it))
    };
    // A cell `Length`, and the unit in the next.
    let after_length = texts.iter().skip_while(|text| !text.eq_ignore_ascii_case("length")).nth(1);
    if let Some(unit) = after_length.filter(|unit| is_known(unit) || texts[0] == OPTIONS) {
        return Some(unit.clone());
    }
    // A sentence that speaks of units or dimensions.
    if let Some(at) = words.iter().position(announces) {
        // `in` is a unit only where it can be no preposition.
        let is_inch = words.last().is_some_and(|last| last == "in");
        let known = words.iter().filter(is_known).find(|word| *word != "in" || is_inch);
        let is_system = |word: &str| ["si", "metric", "imperial", "english", "us"].contains(&word);
        // Below the points, `Unit vectors` or `Unit loads` is the title of a calculation.
        let is_statement = words[0] == "units" || words[0].starts_with("unit") && !has_points;
        let only = (at == 0 && words.len() == 2 && is_statement).then(|| &words[1]);
        let unknown = only.filter(|word| !is_system(word) && units::degrees(word).is_none());
        if let Some(unit) = known.or(unknown) {
            return Some(unit.clone());
        }
    }
    // A remark below the points may be about something else, unless it says `all`.
    if let [_] = texts
        && let [first, .., unit] = words.as_slice()
        && (!has_points || first == "all")
        && is_known(&unit)
        && (words[words.len() - 2] == "in" || ["mm", "cm"].contains(&unit.as_str()))
        && !texts[0].contains('/')
    {
        return Some(unit.clone());
    }
    // A cell that is only a unit, or a unit in a title's brackets.
    let in_title = texts.first().and_then(|title| units::in_brackets(title));
    match texts.iter().find(is_known) {
        Some(unit) if !has_points || texts.iter().all(|text| is_known(&text)) => Some(unit.clone()),
        _ => in_title.filter(|unit| !has_points && units::length(unit).is_some()).map(String::from),
    }
}

/// The heading under which OptimumKinematics lists its units.
pub(super) const OPTIONS: &str = "User Options";

/// The unit of angles as it is written: in `Angle | radian | rad` or `Units: m, rad`.
pub(super) fn angle(texts: &[String], heading: &str) -> Option<String> {
    if let [label, unit, ..] = texts
        && heading == OPTIONS
        && label.eq_ignore_ascii_case("angle")
    {
        return Some(unit.clone());
    }
    let words = runs(&texts.join(" ").to_lowercase());
    let announces = words.iter().any(|word| word.starts_with("unit") || word.starts_with("angle"));
    let is_unit = |word: &String| word.contains("rad") || word.starts_with("deg");
    words.into_iter().find(|word| announces && is_unit(word) && units::degrees(word).is_some())
}
