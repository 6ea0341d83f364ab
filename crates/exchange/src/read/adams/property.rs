//! Reads a property file of ADAMS Car: in TeimOrbit here, and else by way of `xml`.

use std::path::Path;

use super::part::{self, Property, Spring};
use super::teim_orbit::{TeimOrbit, factor, number};
use super::xml;
use crate::curve::{Bushing, Curve};
use crate::rounding::without_noise;

impl Property {
    /// The part in the `text` of the file at `path`.
    pub fn read(text: &str, path: &Path) -> Result<Self, String> {
        if xml::is_xml(text) {
            return xml::read(text, path);
        }
        let file = &TeimOrbit::parse(text);
        let of_force = |per: f64| {
            curve(file, "CURVE", [per * factor(file, "LENGTH")?, factor(file, "FORCE")?])
        };
        match file.value("MDI_HEADER", "FILE_TYPE").unwrap_or_default().to_lowercase().as_str() {
            _ if file.has("SPRING_DATA") => spring(file).map(Self::Spring),
            _ if file.has("FX_CURVE") => bushing(file).map(Self::Bushing),
            "dpr" => of_force(1e-3 / factor(file, "TIME")?).map(Self::Damper),
            "bum" => Ok(Self::Stop { name: "bump_stop", curve: of_force(1.0)? }),
            "reb" => Ok(Self::Stop { name: "rebound_stop", curve: of_force(1.0)? }),
            _ => {
                Err("has no [HARDPOINT], [SPRING_DATA] or [FX_CURVE]; give a subsystem (.sub), a \
                      spring (.spr), a bushing (.bus), a damper (.dpr) or a stop (.bum, .reb)"
                    .to_owned())
            }
        }
    }
}

fn spring(file: &TeimOrbit) -> Result<Spring, String> {
    let (length, force) = (factor(file, "LENGTH")?, factor(file, "FORCE")?);
    let stated =
        |key| file.value("SPRING_DATA", key)?.parse::<f64>().ok().filter(|it| it.is_finite());
    let free_length_mm = stated("FREE_LENGTH").map(|free| without_noise(free * length));
    let linear = stated("STIFFNESS").filter(|_| !file.has("CURVE"));
    let curve =
        match linear.and_then(|rate| part::curve(vec![[0.0; 2], [1.0, rate]], [length, force])) {
            Some(line) => line,
            None => curve(file, "CURVE", [length, force])?,
        };
    // A force that falls from row to row is given against the spring's length.
    let is_against_length = curve[0][1] > curve[curve.len() - 1][1] && curve[0][0] > 0.0;
    let spring = Spring { curve, free_length_mm };
    Ok(spring.against_compression().filter(|_| is_against_length).unwrap_or(spring))
}

fn bushing(file: &TeimOrbit) -> Result<Bushing, String> {
    let (length, force, angle) =
        (factor(file, "LENGTH")?, factor(file, "FORCE")?, factor(file, "ANGLE")?);
    let curves = |kind, factors| {
        let [x, y, z] =
            ['X', 'Y', 'Z'].map(|axis| curve(file, &format!("{kind}{axis}_CURVE"), factors));
        Ok::<_, String>([x?, y?, z?])
    };
    Ok(Bushing {
        forces: curves('F', [length, force])?,
        moments: curves('T', [angle, force * length])?,
    })
}

/// A block's table of two columns, each multiplied by its factor.
fn curve(file: &TeimOrbit, block: &str, factors: [f64; 2]) -> Result<Curve, String> {
    let row = |(line, fields): (usize, Vec<&str>)| match fields.as_slice() {
        [x, y] => Ok([number(line, x)?, number(line, y)?]),
        _ => Err(format!("line {line}: give two numbers, a deflection and a force")),
    };
    let rows = file.rows(block).map(row).collect::<Result<_, _>>()?;
    part::curve(rows, factors)
        .ok_or(format!("[{block}] needs at least two rows of deflection and force"))
}
