//! Reads a header: a line whose cells name the axes, such as `Point | X (mm) | Y (mm) | Z (mm)`.

use super::line::Line;
use super::state::{Context, CoordinateSet, Findings};
use crate::names::{CornerLabel, Name, alphanumeric, runs};
use crate::units;

/// Each axis's letter and word.
const AXIS_LETTERS: [&str; 3] = ["x", "y", "z"];
const AXIS_WORDS: [&str; 3] = ["longitudinal", "lateral", "vertical"];

/// A header's cell that names an axis, such as `Front left X (mm)`.
struct AxisCell {
    column: usize,
    /// 0 for x, 1 for y and 2 for z.
    axis: usize,
    /// The words before the axis: `front left`.
    name: String,
    /// What stands where a unit would: `mm`.
    unit: Option<String>,
}

/// If the line is a header, makes it the current one. The lines `above` it may hold titles.
pub(super) fn read(
    line: &Line,
    above: &[Line],
    context: &mut Context,
    findings: &mut Findings,
) -> bool {
    let axis_cells: Vec<_> =
        (0..line.cells.len()).filter_map(|column| axis_cell(column, line.text(column))).collect();
    let of_axis = |axis| axis_cells.iter().filter(move |cell| cell.axis == axis);
    let mut sets = Vec::<CoordinateSet>::new();
    for ((x, y), z) in of_axis(0).zip(of_axis(1)).zip(of_axis(2)) {
        let mut set = CoordinateSet {
            columns: [x.column, y.column, z.column],
            corner: CornerLabel::of_title(&x.name),
            name: x.name.clone(),
            title: x.name.clone(),
            unit: shared_unit([x, y, z], findings),
        };
        for titles in above.iter().rev().filter(|line| !line.has_numbers()) {
            complete_from_title(&mut set, titles);
        }
        if !sets.iter().any(|earlier| differs_only_in_unit(earlier, &set)) {
            sets.push(set);
        }
    }
    if sets.is_empty() {
        return false;
    }

    let shared = take_shared_corner(&mut sets);
    context.section = CornerLabel::of_title(line.text(0)).or(shared).or(context.section);
    // The title over one of several sets is no heading for the others.
    let titled = sets.iter().filter(|set| set.title == context.heading).count();
    if titled > 0 && titled < sets.len() {
        context.heading.clear();
    }
    let is_unit_title = |text: &str| ["unit", "units"].contains(&alphanumeric(text).as_str());
    context.unit_column = line.cells.iter().position(|cell| is_unit_title(&cell.text));
    context.sets = sets;
    context.header_width = line.cells.len();
    context.named_width =
        line.cells.iter().rposition(|it| !it.text.is_empty()).map_or(0, |it| it + 1);
    context.texts_above.clear();
    context.column_corners.clear();
    true
}

/// The unit that a set's three cells state. It is a fault if they state different ones.
fn shared_unit(cells: [&AxisCell; 3], findings: &mut Findings) -> Option<String> {
    let stated = cells.iter().filter_map(|cell| cell.unit.as_ref());
    let known: Vec<_> = stated.filter(|unit| units::length(unit).is_some()).collect();
    if let Some(&first) = known.first() {
        if known.iter().any(|other| units::length(other) != units::length(first)) {
            findings.note_fault("its x, y and z are in different units; use one".into());
        }
        return Some(first.clone());
    }
    // An unknown word that differs from axis to axis is a direction, and no unit.
    let is_shared = cells.iter().all(|cell| cell.unit == cells[0].unit);
    cells[0].unit.clone().filter(|_| is_shared)
}

/// Fills in what a set lacks from its title in a line above the header. A merged cell has its text
/// in its first column, so the title is the last text that starts at or before the set's end.
fn complete_from_title(set: &mut CoordinateSet, titles: &Line) {
    let title = titles.cells.iter().take(set.span().end).rfind(|cell| cell.is_text());
    let title = title.map_or("", |cell| cell.text.as_str());
    set.corner = set.corner.or(CornerLabel::of_title(title));
    if set.title.is_empty() {
        set.title = title.to_owned();
    }
    let unit = units::in_brackets(title).unwrap_or(title);
    if set.unit.is_none() && units::length(unit).is_some() {
        set.unit = Some(unit.to_owned());
    }
    if set.name.is_empty() && Name::of(title).claim().is_some() {
        set.name = title.to_owned();
    }
}

/// Whether two sets give the same points, as a table does that has both mm and inches.
fn differs_only_in_unit(first: &CoordinateSet, second: &CoordinateSet) -> bool {
    let unit = |set: &CoordinateSet| set.unit.as_deref().and_then(units::length);
    first.corner == second.corner
        && first.name == second.name
        && unit(first).zip(unit(second)).is_some_and(|(first, second)| first != second)
}

/// Takes from the sets the axle or the side that all of them name. That belongs to the section,
/// where a later title can change it.
fn take_shared_corner(sets: &mut [CoordinateSet]) -> CornerLabel {
    let first = sets[0].corner;
    let shared = CornerLabel {
        axle: first.axle.filter(|_| sets.iter().all(|set| set.corner.axle == first.axle)),
        side: first.side.filter(|_| sets.iter().all(|set| set.corner.side == first.side)),
    };
    for set in sets {
        if shared.axle.is_some() {
            set.corner.axle = None;
        }
        if shared.side.is_some() {
            set.corner.side = None;
        }
    }
    shared
}

/// Reads a cell as the name of an axis, if it is one.
fn axis_cell(column: usize, text: &str) -> Option<AxisCell> {
    let words = runs(&text.to_lowercase());
    // `Lateral` is an axis in `Lateral (mm)`, but not in `Lateral link inner`.
    let by_word =
        || only_axis(&words, AXIS_WORDS).filter(|&(index, _)| index == 0 && words.len() < 3);
    let (index, axis) = only_axis(&words, AXIS_LETTERS).or_else(by_word)?;
    let (before, after) = (&words[..index], &words[index + 1..]);
    // `X left` is a side, and `Y (left)` a direction.
    let is_side = !text.contains(['(', '[', '+']) && CornerLabel::is_all(after) && axis == 0;
    let name = if before.is_empty() && is_side { after } else { before };
    Some(AxisCell {
        column,
        axis,
        name: name.join(" "),
        unit: unit_after_axis(text, after).map(String::from),
    })
}

/// The index of the word that names an axis, and that axis, if exactly one word does.
fn only_axis(words: &[String], axis_names: [&str; 3]) -> Option<(usize, usize)> {
    let mut found = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let mut bare = word.as_str();
        // `xcoord` and `posx` are x too.
        for affix in ["value", "coord", "pos", "loc"] {
            bare = bare.trim_start_matches(affix).trim_end_matches(affix);
        }
        if let Some(axis) = axis_names.iter().position(|&name| name == bare) {
            found.push((index, axis));
        }
    }
    match found[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The unit in a cell's `text`, among the words `after` its axis: a known one, or else whatever
/// stands in a unit's place.
fn unit_after_axis<'a>(text: &'a str, after: &'a [String]) -> Option<&'a str> {
    // In `X (positive in front)`, `in` is no unit.
    let is_known = |word: &&String| {
        units::length(word).is_some() && (*word != "in" || after.last() == Some(word))
    };
    let lone_word = match after {
        [word] if units::may_be_unit(word) => Some(word.as_str()),
        _ => None,
    };
    after.iter().rfind(is_known).map(String::as_str).or(units::in_brackets(text)).or(lone_word)
}
