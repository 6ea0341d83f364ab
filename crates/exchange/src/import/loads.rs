//! Drafts the spring's force, the stops, and load cases that suit the car's size.

use std::path::Path;

use input::Error;
use suspension::{LoadCase, Output, Suspension};

use super::builder::Builder;
use super::corner_points::CornerPoints;
use super::draft::{Draft, Provenance, SPRING_RATE, table};
use super::load_cases::fit_limits;
use crate::LengthUnit;
use crate::read::{Quantity, Statement};
use crate::rounding::{six_decimals, two_digits};

/// How the warning about a spring in tension starts.
pub(super) const PULLING_SPRING: &str = "the spring pulls the wheel up";

/// What a car of a corner's size would have.
#[derive(Clone, Copy)]
struct Typical {
    corner_weight_n: f64,
    travel_mm: f64,
    rack_travel_mm: f64,
}

impl Typical {
    fn of(builder: &Builder) -> Self {
        let corner = builder.corner;
        let at = |name| builder.draft.point(name).unwrap_or_default();
        let kingpin = corner.upper_ball().unwrap_or(at("strut_top")) - corner.lower_ball();
        let steering_arm = (at("tierod_outer") - corner.lower_ball()).reject_from(kingpin).length();
        // A passenger car has a half track of 780 mm, a radius of 320 mm and 4 kN on each wheel.
        let relative_size = at("wheel_center").y / 780.0 * builder.tire_radius_mm / 320.0;
        Self {
            corner_weight_n: two_digits(4000.0 * relative_size.powi(2)),
            travel_mm: two_digits(0.2 * builder.tire_radius_mm),
            rack_travel_mm: two_digits((0.3 * steering_arm).clamp(1.0, 60.0)),
        }
    }

    /// The load cases that an imported file gets, each with how far it sweeps.
    fn limits(self, is_steered: bool) -> Vec<(LoadCase, f64)> {
        let mut limits = vec![
            (LoadCase::ParallelTravel, self.travel_mm),
            (LoadCase::OppositeTravel, self.travel_mm),
            (LoadCase::LongitudinalForce, self.corner_weight_n),
            (LoadCase::LateralForce, self.corner_weight_n),
        ];
        if is_steered {
            limits.push((LoadCase::Steering, self.rack_travel_mm));
        }
        limits
    }
}

/// Adds the spring's force and the load cases, and proves the result on the solver.
pub(super) fn complete(builder: &mut Builder, path: &Path) -> Result<Suspension, Error> {
    let typical = Typical::of(builder);
    let corner = builder.corner;
    let draft = &mut builder.draft;
    add_spring_force(corner, draft, typical, path)?;
    add_stops(corner, draft);
    if motion_ratio(draft, path)? < 0.0 {
        draft
            .warnings
            .push("the spring lengthens in bump; check its points and what carries them".into());
    }
    let is_steered = draft.has("points.tierod_inner") && !draft.has("attachments.tierod_inner");
    let suspension = fit_limits(draft, typical.limits(is_steered), path)?;
    if let Some(force) = at_rest(&suspension, Output::VerticalForce).filter(|&force| force < 0.0) {
        let warning = format!(
            "{PULLING_SPRING} with {:.0} N at zero travel: its free length is too short to carry a \
             car, so give `corner_weight_N` in its place",
            -force
        );
        draft.warnings.push(warning.into());
    }
    Ok(suspension)
}

/// Sets the spring's rate or curve, and what fixes its load in the design position.
fn add_spring_force(
    corner: &CornerPoints,
    draft: &mut Draft,
    typical: Typical,
    path: &Path,
) -> Result<(), Error> {
    let preload = corner.number(Quantity::Preload, f64::MIN..=f64::MAX);
    let curve = corner.fact(|statement| match statement {
        Statement::SpringCurve(curve) => Some(curve.clone()),
        _ => None,
    });
    match (curve, corner.number(Quantity::SpringRate, corner.scaled_range(1.0..=1e4))) {
        (Some((curve, place)), _) => draft.set_spring_curve(&curve, &Provenance::Given(place)),
        (None, Some((rate, place))) => {
            draft.set(SPRING_RATE, rate, &provenance_of_rate(corner, place))
        }
        (None, None) => {
            // The weight sinks the wheel by twice the travel, so the spring never goes slack.
            let ratio = motion_ratio(draft, path)?.abs().clamp(0.2, 3.0);
            let carried = preload.as_ref().map(|(force, _)| force * ratio);
            let weight = carried.filter(|&force| force > 0.0).unwrap_or(typical.corner_weight_n);
            let rate = two_digits(weight / (2.0 * typical.travel_mm) / ratio.powi(2));
            draft.set(SPRING_RATE, rate, &Provenance::assumed("in scale with the weight"));
        }
    }
    match (preload, corner.number(Quantity::FreeLength, 1.0..=5000.0)) {
        (Some((force, place)), _) => {
            draft.set("spring.preload_N", force, &Provenance::Given(place))
        }
        (_, Some((length, place))) => {
            draft.set("spring.free_length_mm", length, &Provenance::Given(place))
        }
        _ => draft.set(
            "spring.corner_weight_N",
            typical.corner_weight_n,
            &Provenance::assumed("in scale with the car"),
        ),
    }
    Ok(())
}

/// A spring rate that names no unit was converted on the assumption that it goes with the points' unit.
fn provenance_of_rate(corner: &CornerPoints, place: String) -> Provenance {
    let without_unit = corner.fact(|statement| {
        matches!(statement, Statement::Number { quantity: Quantity::SpringRate, factor: None, .. })
            .then_some(())
    });
    match without_unit {
        Some(_) if corner.unit == LengthUnit::Inch.unit() => {
            Provenance::assumed("the file's rate is in lbf/in")
        }
        Some(_) if corner.unit == LengthUnit::Meter.unit() => {
            Provenance::assumed("the file's rate is in N/m")
        }
        _ => Provenance::Given(place),
    }
}

fn add_stops(corner: &CornerPoints, draft: &mut Draft) {
    for name in ["bump_stop", "rebound_stop"] {
        let stop = corner.fact(|statement| match statement {
            Statement::Stop { name: of, gap_mm, curve } if *of == name => {
                Some((six_decimals(*gap_mm), table(curve)))
            }
            _ => None,
        });
        if let Some(((gap, curve), place)) = stop {
            let provenance = Provenance::Given(place);
            draft.set(&format!("{name}.gap_mm"), gap, &provenance);
            draft.set(&format!("{name}.table_mm_N"), curve, &provenance);
        }
    }
}

/// An output at zero travel.
pub(super) fn at_rest(suspension: &Suspension, output: Output) -> Option<f64> {
    let analysis = suspension.resampled(3).analyze();
    Some(analysis.curve(LoadCase::ParallelTravel, output)?[1]).filter(|value| value.is_finite())
}

/// The spring's travel per wheel travel at zero travel. A soft spring without preload or stops
/// stands in for the draft's, so that only the linkage counts.
fn motion_ratio(draft: &Draft, path: &Path) -> Result<f64, Error> {
    let mut trial = draft.clone();
    let provenance = Provenance::given("");
    ["spring", "bump_stop", "rebound_stop"].into_iter().for_each(|key| trial.remove(key));
    trial.set(SPRING_RATE, 1.0, &provenance);
    trial.set("spring.preload_N", 0.0, &provenance);
    Ok(at_rest(&trial.compile(path)?, Output::MotionRatio).unwrap_or(1.0))
}
