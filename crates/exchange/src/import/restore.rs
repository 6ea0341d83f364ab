//! Imports one of Jounce's own exports: the file that it carries, with the table's points.

use std::path::Path;

use glam::DVec3;
use input::{Error, Source};
use suspension::Suspension;

use super::draft::Draft;
use super::options::Options;
use super::result::{Import, Imported};
use crate::axes::LATERAL;
use crate::export::{NamedPoint, adams_name, points_of};
use crate::names::alphanumeric;
use crate::read::{ParsedFile, Row};
use crate::text::one_line;
use crate::units::to_millimeters;
use crate::{Axes, LengthUnit, carried};

/// The way out of every refusal here.
const ALTERNATIVE: &str = "or delete all that starts with `jounce` to import the points alone";

pub(super) fn import(path: &Path, parsed: &ParsedFile, options: &Options) -> Result<Import, Error> {
    let text = carried::joined(&parsed.carried).ok_or_else(|| {
        Error::in_file(
            path,
            format!(
                "the suspension file that it carries is damaged; export it again, {ALTERNATIVE}"
            ),
        )
    })?;
    let source = Source::new(path, text)?;
    let exported = points_of(&Suspension::from_source(&source)?);

    let mut is_used = vec![false; parsed.rows.len()];
    let mut in_table = Vec::new();
    for point in &exported {
        let indices = rows_of(&point.name, &adams_name(&point.name, &exported), parsed);
        let rows: Vec<_> = indices.iter().map(|&index| &parsed.rows[index]).collect();
        in_table.push(position(&point.name, &rows).map_err(|fault| Error::in_file(path, fault))?);
        for index in indices {
            is_used[index] = true;
        }
    }

    let (axes, unit) = best_frame(&in_table, &exported, options);
    let mut conclusions =
        vec![format!("this is Jounce's own export, in {} with {axes}", unit.unit().name)];
    let mut changes = Vec::new();
    for (at, NamedPoint { name, at: was }) in in_table.into_iter().zip(&exported) {
        let now = axes.read(at).map(|length| to_millimeters(length, unit.unit()));
        // Conversion, or a spreadsheet's fifteen digits, may have cost the last digits.
        let now = DVec3::select((now - was).abs().cmplt(DVec3::splat(1e-8)), *was, now);
        if now != *was {
            conclusions.push(format!(
                "`{}` has moved by {:.3} mm",
                one_line(name),
                now.distance(*was)
            ));
            changes.push((format!("points.{name}"), now.to_array()));
        }
    }
    let text = match changes.is_empty() {
        true => source.text().to_owned(),
        false => source.with_numbers(changes.iter().map(|(key, at)| (key.as_str(), &at[..]))),
    };
    let mut draft = Draft::of(&Source::new(path, text.as_str())?);
    draft.conclusions = conclusions;
    draft.warn_of_lock_ups(path)?;

    let rows = parsed.rows.iter().zip(is_used).filter(|(_, is_used)| !is_used);
    let mut unused: Vec<_> = rows.map(|(row, _)| row.described()).collect();
    unused.extend(parsed.facts.iter().map(|fact| fact.described.clone()));
    unused.extend(parsed.unread.iter().cloned());
    Ok(Import {
        dyno_table: None,
        suspensions: vec![Imported::new(String::new(), &draft, text)?],
        vehicle: None,
        unused,
        warnings: draft.warnings,
    })
}

/// The indices of the rows that have a point's name: exactly, or else in any case and punctuation.
fn rows_of(name: &str, adams_name: &str, parsed: &ParsedFile) -> Vec<usize> {
    let rows_with = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..parsed.rows.len())
            .filter(|&index| parsed.rows[index].names.iter().any(|cell| is_it(cell)))
            .collect()
    };
    let exact = rows_with(&|cell| cell == name.trim() || cell == adams_name);
    match exact.is_empty() {
        true => rows_with(&|cell| alphanumeric(cell) == alphanumeric(name)),
        false => exact,
    }
}

/// Where the `rows` with a point's name put it.
fn position(name: &str, rows: &[&Row]) -> Result<DVec3, String> {
    match rows {
        [row] => Ok(row.at),
        // One line of an ADAMS file gives a point for both sides.
        [left, right] if left.place == right.place && left.set == right.set => Ok(right.at),
        [] => Err(format!("has no row for `{name}`; put it back, {ALTERNATIVE}")),
        [first, second, ..] => Err(format!(
            "({}) and ({}) both claim `{name}`; delete one, {ALTERNATIVE}",
            first.described(),
            second.described()
        )),
    }
}

/// The axes and the unit in which the table's points best fit the exported ones, wherever the
/// table's origin is. Only those that the options allow are tried.
fn best_frame(
    in_table: &[DVec3],
    exported: &[NamedPoint],
    options: &Options,
) -> (Axes, LengthUnit) {
    let mut candidates = Vec::new();
    for unit in
        LengthUnit::ALL.into_iter().filter(|&unit| options.units.is_none_or(|given| unit == given))
    {
        let size = unit.unit().size;
        for axes in Axes::all() {
            if options.axes.is_some_and(|given| axes != given && axes != given.flipped(LATERAL)) {
                continue;
            }
            let shifts: Vec<_> = in_table
                .iter()
                .zip(exported)
                .map(|(&at, was)| axes.read(at) * size - was.at)
                .collect();
            let mean = shifts.iter().sum::<DVec3>() / shifts.len() as f64;
            let misfit: f64 = shifts.iter().map(|shift| shift.distance(mean)).sum();
            candidates.push((misfit, (axes, unit)));
        }
    }
    let best = candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, frame)| frame).unwrap_or_default()
}
