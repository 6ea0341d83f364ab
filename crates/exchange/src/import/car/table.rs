//! The car of a table that has both axles.

use std::ops::RangeInclusive;
use std::path::Path;

use input::{Error, Message};

use super::axle::CarAxle;
use super::proof::proved;
use super::values::{AxleValues, CarValues};
use crate::import::corner_points::CornerPoints;
use crate::import::draft::Provenance;
use crate::import::finished::Finished;
use crate::import::result::ImportedVehicle;
use crate::import::wheel::Sourced;
use crate::read::{Damping, ParsedTire, Quantity, Statement};
use crate::rounding::significant;

const POSITIVE: RangeInclusive<f64> = f64::MIN_POSITIVE..=f64::MAX;

/// The car that the `finished` suspensions make, or `None` unless there are two axles among them.
/// The error says why that car does not run.
pub(crate) fn from_table(
    path: &Path,
    corners: &[CornerPoints],
    finished: &[Finished],
    tire: &ParsedTire,
    warnings: &mut Vec<Message>,
) -> Option<Result<ImportedVehicle, Error>> {
    let sides = ["front", "rear"].map(|axle| {
        let mut sides = Vec::from_iter(finished.iter().filter(|it| it.label.axle == Some(axle)));
        sides.sort_by_key(|it| it.label.side == Some("left"));
        sides
    });
    let firsts = [*sides[0].first()?, *sides[1].first()?];
    let mut values = stated_values(firsts.map(|it| &corners[it.corner]), tire);
    let mut axle = |index: usize| axle_of(&sides[index], path, &mut values.conclusions, warnings);
    let axles = axle(0).and_then(|front| Ok([front, axle(1)?]));
    Some(axles.and_then(|axles| proved(path, corners[0].parsed.kind, &values, &axles)))
}

/// The axle of one suspension, or of a right and a left one.
fn axle_of(
    sides: &[&Finished],
    path: &Path,
    conclusions: &mut Vec<String>,
    warnings: &mut Vec<Message>,
) -> Result<CarAxle, Error> {
    let alone = |it: &Finished| CarAxle {
        name: it.label.name(),
        draft: it.draft.clone(),
        suspension: it.suspension.clone(),
        is_joined: false,
    };
    let name = sides[0].label.axle.unwrap_or_default();
    match *sides {
        [only] => Ok(alone(only)),
        [right, left] if (right.label.side, left.label.side) == (Some("right"), Some("left")) => {
            let joined = alone(right).joined(&alone(left), name, path);
            let remark = match joined {
                Some(_) => format!("the {name} corners differ, so that axle's file has a [left]"),
                None => format!(
                    "the {name} corners are too unlike for one axle, so the car has the right one \
                     on both sides"
                ),
            };
            warnings.extend(joined.is_none().then(|| remark.clone().into()));
            conclusions.push(remark);
            Ok(joined.unwrap_or(alone(right)))
        }
        _ => Err(Error::new(format!("it has several versions of the {name} axle; keep one"))),
    }
}

/// What the table says of the car, and of the axles of these two corners.
fn stated_values(corners: [&CornerPoints; 2], tire: &ParsedTire) -> CarValues {
    let car = corners[0];
    let share = |quantity| {
        let in_percent = || car.number(quantity, 5.0..=95.0).map(|(it, place)| (it / 100.0, place));
        car.number(quantity, 0.05..=0.95).or_else(in_percent)
    };
    let rest_of_rear = || share(Quantity::RearWeightShare).map(|(rear, place)| (1.0 - rear, place));
    let inertias = [Quantity::RollInertia, Quantity::PitchInertia, Quantity::YawInertia];
    CarValues {
        total_kg: with_unit(car, Quantity::TotalMass),
        front_share: (share(Quantity::FrontWeightShare).or_else(rest_of_rear))
            .map(|(share, place)| (significant(share, 7), Provenance::Given(place))),
        body_inertia: inertias.map(|quantity| with_unit(car, quantity)),
        axles: corners.map(|corner| AxleValues {
            unsprung_kg: with_unit(corner, Quantity::UnsprungMass),
            damping: with_unit(corner, Quantity::DampingRate)
                .map(|(rate, provenance)| (Damping::Rate(rate), provenance)),
            tire_rate: tire
                .vertical_rate
                .is_none()
                .then(|| with_unit(corner, Quantity::TireRate))
                .flatten(),
            tire: tire.clone(),
            wheel_inertia: None,
        }),
        ..CarValues::default()
    }
}

/// A stated number. One that names no unit is marked as assumed, since its unit is.
fn with_unit(corner: &CornerPoints, wanted: Quantity) -> Option<Sourced> {
    let ((value, usual), place) = corner.fact(|statement| match *statement {
        Statement::Number { quantity, value, factor } if quantity == wanted => {
            let usual = quantity.usual_unit(corner.unit);
            let factor = factor.map(|factor| (factor, None));
            let (factor, usual) = factor.or(Some((quantity.factor(usual)?, Some(usual))))?;
            Some((significant(value * factor, 7), usual)).filter(|it| POSITIVE.contains(&it.0))
        }
        _ => None,
    })?;
    let guessed = usual.map(|unit| Provenance::Assumed(format!("the file's number is in {unit}")));
    Some((value, guessed.unwrap_or(Provenance::Given(place))))
}
