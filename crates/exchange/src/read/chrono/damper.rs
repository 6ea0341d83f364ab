//! The damping of Chrono's shocks. Its velocity and force are positive in extension, as Jounce's are.

use serde_json::Value;

use super::bodies::locations;
use super::json::{optional, required};
use crate::curve::force_at;
use crate::rounding::significant;

/// The speeds at which a degressive damper's formula is sampled, in m/s.
const SPEEDS: [f64; 12] = [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1.2, 2.0, 4.0];

/// A damper's force.
#[derive(Clone, Debug)]
pub(crate) enum Damping {
    /// In N s/m.
    Rate(f64),
    /// Rows of m/s and N.
    Table(Vec<[f64; 2]>),
}

/// The damping of a suspension file's `Shock`, and the key that gives it.
pub(super) fn read(file: &Value) -> Result<Option<(Damping, &'static str)>, String> {
    let Some(shock) = file["Shock"].as_object() else { return Ok(None) };
    let number = |key| optional::<f64>(file, &["Shock", key]);
    if shock.contains_key("Map Data") {
        let ends: Vec<_> = locations(shock).collect();
        let length = ends.first().zip(ends.last()).map_or(0.0, |(a, b)| a.distance(*b));
        return Ok(Some((map_at(file, length)?, "Shock Map Data, at the design length")));
    }
    for key in ["Damping Curve Data", "Curve Data"] {
        if let Some(rows) = optional(file, &["Shock", key])? {
            return Ok(Some((Damping::Table(rows), "Shock Curve Data")));
        }
    }
    let Some(rate) = number("Damping Coefficient")? else { return Ok(None) };
    let degressivity = number("Degressivity Compression")?.zip(number("Degressivity Expansion")?);
    let Some((compression, expansion)) = degressivity else {
        return Ok(Some((Damping::Rate(rate), "Shock Damping Coefficient")));
    };
    let row = |velocity: f64| {
        let degressivity = if velocity < 0.0 { compression } else { expansion };
        [velocity, significant(rate * velocity / (1.0 + degressivity * velocity.abs()), 5)]
    };
    let velocities = SPEEDS.into_iter().rev().map(|speed| -speed).chain([0.0]).chain(SPEEDS);
    let table = Damping::Table(velocities.map(row).collect());
    Ok(Some((table, "Shock Damping Coefficient, with its degressivity")))
}

/// A map's force against speed at one length, less its force at rest, which belongs to the spring.
fn map_at(file: &Value, length: f64) -> Result<Damping, String> {
    let lengths: Vec<f64> = required(file, &["Shock", "Deformation"])?;
    let rows: Vec<Vec<f64>> = required(file, &["Shock", "Map Data"])?;
    let is_whole = rows.iter().all(|row| row.len() == lengths.len() + 1);
    if rows.len() < 2 || lengths.len() < 2 || !is_whole {
        return Err(
            "`Shock Map Data`: give rows of a speed and a force for each deformation".into()
        );
    }
    let at_length = |row: &Vec<f64>| {
        let by_length = lengths.iter().zip(&row[1..]).map(|(&at, &force)| [at, force]).collect();
        [row[0], force_at(&by_length, length)]
    };
    let curve: Vec<_> = rows.iter().map(at_length).collect();
    let at_rest = force_at(&curve, 0.0);
    let damping = |&[speed, force]: &[f64; 2]| [speed, significant(force - at_rest, 6)];
    Ok(Damping::Table(curve.iter().map(damping).collect()))
}
