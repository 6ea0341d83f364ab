//! A dyno's table of a damper's force against its velocity.

use std::path::PathBuf;

use input::{Error, File};
use serde::{Deserialize, Serialize};
use table::{Column, Content, Csv, Quantity, Table};

const BUMP_WORDS: [&str; 9] =
    ["bump", "compression", "compress", "comp", "cmp", "jounce", "bound", "druck", "druckstufe"];
const REBOUND_WORDS: [&str; 9] =
    ["rebound", "reb", "extension", "extend", "ext", "tension", "droop", "zug", "zugstufe"];
const DIRECTION_WORDS: [&str; 3] = ["direction", "dir", "richtung"];

/// A damper's force against its velocity.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "give a file's name, or rows of m/s and N, as [[0.1, 400], [0.5, 800]]"
)]
pub enum DynoTable {
    /// The name of a dyno's table.
    File(PathBuf),
    /// Rows of velocity in m/s and force in N, both positive in extension.
    Rows(Vec<[f64; 2]>),
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Bump,
    Rebound,
}

/// A column of velocities or forces.
#[derive(Clone, Copy)]
struct Measurement {
    index: usize,
    /// The size of its unit in SI units.
    unit: f64,
    /// The direction that its name gives, as in `Rebound force (N)`.
    direction: Option<Direction>,
}

/// The table's rows in m/s and N, both positive in extension. A row's direction is told by a
/// column of words, by its force column's name, or else by its signs.
pub fn dyno_rows(file: &File) -> Result<Vec<[f64; 2]>, Error> {
    let path = file.path();
    let table = Table::open(file, None)?;
    let velocities = measurements(&table, Quantity::Velocity, ["velocity", "speed"])?;
    let forces = measurements(&table, Quantity::Force, ["force", "load"])?;
    let labels = direction_column(&table, velocities[0].index)?;
    let mut rows = Vec::new();
    for force in &forces {
        let velocity = match velocities[..] {
            [only] => Some(only),
            _ => velocities.iter().copied().find(|other| other.direction == force.direction),
        };
        let velocity = velocity.ok_or_else(|| {
            Error::in_file(
                path,
                "has a velocity for each direction, and needs a force for each too",
            )
        })?;
        let columns = [velocity.index, force.index];
        let rows_before = rows.len();
        for (row, pair) in table.numbers(&columns)?.chunks(2).enumerate() {
            // Side by side, one direction may have more rows than the other.
            if forces.len() > 1 && pair[1].is_nan() {
                continue;
            }
            if let Some(at) = pair.iter().position(|value| !value.is_finite()) {
                let advice = "is no finite number; fill it in, or delete the row";
                return Err(table.error(row, columns[at], advice));
            }
            let direction = force.direction.or(labels.as_ref().map(|labels| labels[row]));
            rows.push((direction, [pair[0] * velocity.unit, pair[1] * force.unit]));
        }
        // An empty column is refused, or the other direction's curve would be mirrored in its place.
        if rows.len() == rows_before && table.rows() > 0 {
            let name = &table.columns()[force.index].name;
            return Err(Error::in_file(
                path,
                format!("has no values under `{name}`; fill them in"),
            ));
        }
    }
    Ok(signed(&rows))
}

/// Rows of m/s and N as a table that [`dyno_rows`] reads back.
pub fn dyno_csv(rows: &[[f64; 2]]) -> String {
    let mut csv = Csv::with_header(["velocity_m_per_s", "force_N"]);
    rows.iter().for_each(|row| csv.numbers(row).end_row());
    csv.into_string()
}

/// Gives each direction's rows their signs, whichever the dyno used.
fn signed(rows: &[(Option<Direction>, [f64; 2])]) -> Vec<[f64; 2]> {
    let of = |direction| rows.iter().filter(move |row| row.0 == direction).map(|row| row.1);
    let mut signed: Vec<_> = of(None).collect();
    let mut at_rest = Vec::new();
    for (direction, sign) in [(Direction::Bump, -1.0), (Direction::Rebound, 1.0)] {
        // All of a direction's forces change sign together, since gas pressure reverses some near rest.
        let force_sign = sign * of(Some(direction)).map(|[_, force]| force).sum::<f64>().signum();
        for [velocity, force] in of(Some(direction)) {
            match velocity {
                0.0 => at_rest.push(force_sign * force),
                _ => signed.push([sign * velocity.abs(), force_sign * force]),
            }
        }
    }
    // Each direction may start with a row at rest.
    if !at_rest.is_empty() {
        signed.push([0.0, at_rest.iter().sum::<f64>() / at_rest.len() as f64]);
    }
    signed
}

/// The one column of a quantity, or one for each direction.
fn measurements(
    table: &Table,
    quantity: Quantity,
    names: [&str; 2],
) -> Result<Vec<Measurement>, Error> {
    let measurement = |(index, column): (usize, &Column)| {
        let unit = column.si_unit().filter(|unit| unit.quantity == quantity)?.size;
        let name = column.name.to_lowercase();
        let direction = Direction::named_in(&column.name);
        let is_named = direction.is_some() || names.iter().any(|word| name.contains(word));
        is_named.then_some(Measurement { index, unit, direction })
    };
    let found: Vec<_> = table.columns().iter().enumerate().filter_map(measurement).collect();
    match found.iter().map(|found| found.direction).collect::<Vec<_>>()[..] {
        [_] => Ok(found),
        [Some(first), Some(second)] if first != second => Ok(found),
        _ => Err(Error::in_file(
            table.path(),
            format!(
                "needs one column of {} with its unit, as `velocity_m_per_s` and `force_N`, or one each for bump and rebound",
                names[0]
            ),
        )),
    }
}

/// Each row's direction, if a column gives it. An empty cell continues the one above, as a
/// spreadsheet's merged cells do.
fn direction_column(table: &Table, velocities: usize) -> Result<Option<Vec<Direction>>, Error> {
    let mut unreadable = None;
    for (index, column) in table.columns().iter().enumerate() {
        let is_named = words(&column.name).any(|word| DIRECTION_WORDS.contains(&word.as_str()));
        if !is_named && column.content != Content::Text {
            continue;
        }
        let mut above = None;
        let directions = table.labels(index).into_iter().map(|label| {
            above = label.map_or(above, |label| Direction::of_label(&label, is_named));
            above
        });
        let directions: Vec<_> = directions.collect();
        // A row at rest needs no direction.
        let speeds = table.numbers(&[velocities])?;
        let lacks = |row: &usize| directions[*row].is_none() && speeds[*row] != 0.0;
        let is_signed = speeds.iter().any(|&v| v > 0.0) && speeds.iter().any(|&v| v < 0.0);
        let names_some = directions.iter().any(Option::is_some);
        match (0..table.rows()).find(lacks) {
            None if names_some => {
                let or_rebound = |given: Option<_>| given.unwrap_or(Direction::Rebound);
                return Ok(Some(directions.into_iter().map(or_rebound).collect()));
            }
            Some(row) if (is_named || names_some) && !is_signed => {
                unreadable = unreadable.or(Some((row, index)));
            }
            _ => {}
        }
    }
    match unreadable {
        Some((row, column)) => {
            Err(table.error(row, column, "is no known direction; write `bump` or `rebound`"))
        }
        None => Ok(None),
    }
}

impl Direction {
    /// The one direction that a text names.
    fn named_in(text: &str) -> Option<Self> {
        let names = |known: &[&str]| words(text).any(|word| known.contains(&word.as_str()));
        match (names(&BUMP_WORDS), names(&REBOUND_WORDS)) {
            (true, false) => Some(Self::Bump),
            (false, true) => Some(Self::Rebound),
            _ => None,
        }
    }

    /// A single letter counts only in a column that is called the direction.
    fn of_label(label: &str, takes_letters: bool) -> Option<Self> {
        match label.trim() {
            "B" | "b" | "C" | "c" if takes_letters => Some(Self::Bump),
            "R" | "r" | "E" | "e" if takes_letters => Some(Self::Rebound),
            label => Self::named_in(label),
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase)
}
