//! ADAMS Car's property files for springs (.spr) and bushings (.bus).

use super::teim_orbit::{TeimOrbit, factor, number};
use crate::curve::Curve;
use crate::rounding::without_noise;

/// A part's measured curves.
pub(crate) enum Property {
    Spring(Spring),
    /// The forces along x, y and z in N against mm, and the moments about them in N mm against degrees.
    Bushing {
        forces: [Curve; 3],
        moments: [Curve; 3],
    },
}

pub(crate) struct Spring {
    /// The force against the compression.
    pub curve: Curve,
    pub free_length_mm: Option<f64>,
}

impl Property {
    pub fn read(file: &TeimOrbit) -> Result<Self, String> {
        if file.has("SPRING_DATA") {
            Spring::read(file).map(Self::Spring)
        } else if file.has("FX_CURVE") {
            bushing(file)
        } else {
            Err("has no [HARDPOINT], [SPRING_DATA] or [FX_CURVE]; give a subsystem (.sub), a spring \
                 (.spr) or a bushing (.bus)".to_owned())
        }
    }
}

impl Spring {
    pub(super) fn read(file: &TeimOrbit) -> Result<Self, String> {
        let (length, force) = (factor(file, "LENGTH")?, factor(file, "FORCE")?);
        let stated =
            file.value("SPRING_DATA", "FREE_LENGTH").and_then(|text| text.parse::<f64>().ok());
        let free_length_mm =
            stated.filter(|free| free.is_finite()).map(|free| without_noise(free * length));
        let mut curve = curve(file, "CURVE", [length, force])?;
        // A force that falls from row to row is given against the spring's length.
        let falls = curve[0][1] > curve[curve.len() - 1][1];
        if let Some(free) = free_length_mm.filter(|_| falls && curve[0][0] > 0.0) {
            curve = curve
                .iter()
                .rev()
                .map(|&[length, force]| [without_noise(free - length), force])
                .collect();
        }
        Ok(Self { curve, free_length_mm })
    }
}

fn bushing(file: &TeimOrbit) -> Result<Property, String> {
    let (length, force, angle) =
        (factor(file, "LENGTH")?, factor(file, "FORCE")?, factor(file, "ANGLE")?);
    let curves = |kind, factors| {
        let [x, y, z] =
            ['X', 'Y', 'Z'].map(|axis| curve(file, &format!("{kind}{axis}_CURVE"), factors));
        Ok::<_, String>([x?, y?, z?])
    };
    Ok(Property::Bushing {
        forces: curves('F', [length, force])?,
        moments: curves('T', [angle, force * length])?,
    })
}

/// A block's table of two columns, each multiplied by its factor.
fn curve(file: &TeimOrbit, block: &str, factors: [f64; 2]) -> Result<Curve, String> {
    let row = |(line, fields): (usize, Vec<&str>)| match fields.as_slice() {
        [x, y] => Ok([
            without_noise(number(line, x)? * factors[0]),
            without_noise(number(line, y)? * factors[1]),
        ]),
        _ => Err(format!("line {line}: give two numbers, a deflection and a force")),
    };
    let mut curve: Curve = file.rows(block).map(row).collect::<Result<_, _>>()?;
    curve.sort_by(|a, b| a[0].total_cmp(&b[0]));
    match curve.as_slice() {
        [first, .., last] if first[0] < last[0] => Ok(curve),
        _ => Err(format!("[{block}] needs at least two rows of deflection and force")),
    }
}
