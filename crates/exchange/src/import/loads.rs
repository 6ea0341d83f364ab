//! The spring's force, and load cases that suit the car and do not lock it.

use std::path::Path;

use input::Error;
use suspension::{LoadCase, Output, Suspension};

use super::linkage::Build;
use crate::Unit;
use crate::draft::{Basis, Draft, fine, rough, table};
use crate::read::{Quantity, Says};

pub(super) const SPRING_LAW: [&str; 2] = ["spring.rate_N_per_mm", "spring.table_mm_N"];

/// Adds the spring and the load cases, and proves the result on the solver.
pub(super) fn complete(build: &mut Build, path: &Path) -> Result<Suspension, Error> {
    let (corner, file) = (build.corner, &mut build.file);
    let at = |name| file.point(name).unwrap_or_default();
    // A passenger car has a half track of 780 mm, a radius of 320 mm and 4 kN on each wheel.
    let weight = rough(4000.0 * (at("wheel_center").y / 780.0 * build.radius / 320.0).powi(2));
    let travel = rough(0.2 * build.radius);
    let kingpin = corner.upper_ball().unwrap_or(at("strut_top")) - corner.lower_ball();
    let steering_arm = (at("tierod_outer") - corner.lower_ball()).reject_from(kingpin).length();

    let preload = corner.number(Quantity::Preload, f64::MIN..=f64::MAX);
    let curve = corner
        .fact(|says| if let Says::SpringCurve(curve) = says { Some(curve.clone()) } else { None });
    match (curve, corner.number(Quantity::SpringRate, corner.sizes(1.0..=1e4))) {
        (Some((curve, place)), _) => file.set_curve(SPRING_LAW, &curve, &Basis::Given(place)),
        (None, Some((rate, place))) => {
            let is_bare = |says: &Says| {
                matches!(says, Says::Number(Quantity::SpringRate, _, None)).then_some(())
            };
            let basis = match corner.fact(is_bare) {
                Some(_) if corner.unit == Unit::Inch.into() => {
                    Basis::assumed("the file's rate is in lbf/in")
                }
                Some(_) if corner.unit == Unit::Meter.into() => {
                    Basis::assumed("the file's rate is in N/m")
                }
                _ => Basis::Given(place),
            };
            file.set(SPRING_LAW[0], rate, &basis);
        }
        (None, None) => {
            // The weight sinks the wheel by twice the travel, so the spring never goes slack.
            let ratio = motion_ratio(file, path)?.abs().clamp(0.2, 3.0);
            let carried = preload.as_ref().map(|(force, _)| force * ratio);
            let weight = carried.filter(|&force| force > 0.0).unwrap_or(weight);
            let rate = rough(weight / (2.0 * travel) / ratio.powi(2));
            file.set(SPRING_LAW[0], rate, &Basis::assumed("in scale with the weight"));
        }
    }
    match (preload, corner.number(Quantity::FreeLength, 1.0..=5000.0)) {
        (Some((force, place)), _) => file.set("spring.preload_N", force, &Basis::Given(place)),
        (_, Some((length, place))) => {
            file.set("spring.free_length_mm", length, &Basis::Given(place))
        }
        _ => file.set("spring.corner_weight_N", weight, &Basis::assumed("in scale with the car")),
    }
    for name in ["bump_stop", "rebound_stop"] {
        let stop = corner.fact(|says| match says {
            Says::Stop(of, gap, curve) if *of == name => Some((fine(*gap), table(curve))),
            _ => None,
        });
        if let Some(((gap, curve), place)) = stop {
            let basis = Basis::Given(place);
            file.set(&format!("{name}.gap_mm"), gap, &basis);
            file.set(&format!("{name}.table_mm_N"), curve, &basis);
        }
    }
    if motion_ratio(file, path)? < 0.0 {
        file.warnings
            .push("the spring lengthens in bump; check its points and what carries them".into());
    }
    let steering = rough((0.3 * steering_arm).clamp(1.0, 60.0));
    let limits = [travel, travel, weight, weight, steering];
    let is_steered = !file.has("attachments.tierod_inner");
    let limits = LoadCase::ALL
        .into_iter()
        .zip(limits)
        .filter(|&(case, _)| is_steered || case != LoadCase::Steering);
    let suspension = fit_limits(file, limits.collect(), path)?;
    if let Some(force) = at_rest(&suspension, Output::VerticalForce).filter(|&force| force < 0.0) {
        file.warnings.push(format!(
            "the spring pulls the wheel up with {:.0} N at zero travel: its free length is too \
             short to carry a car, so give `corner_weight_N` in its place",
            -force
        ));
    }
    Ok(suspension)
}

/// An output at zero travel.
fn at_rest(suspension: &Suspension, output: Output) -> Option<f64> {
    let analysis = suspension.resampled(3).analyze();
    Some(analysis.curve(LoadCase::ParallelTravel, output)?[1]).filter(|value| value.is_finite())
}

/// At zero travel, on the linkage alone.
fn motion_ratio(file: &Draft, path: &Path) -> Result<f64, Error> {
    let (mut trial, basis) = (file.clone(), Basis::given(""));
    ["spring", "bump_stop", "rebound_stop"].into_iter().for_each(|key| trial.remove(key));
    trial.set(SPRING_LAW[0], 1.0, &basis);
    trial.set("spring.preload_N", 0.0, &basis);
    Ok(at_rest(&trial.compile(path)?, Output::MotionRatio).unwrap_or(1.0))
}

/// Sets each load case's limit, and draws in those at which the linkage locks.
pub(super) fn fit_limits(
    file: &mut Draft,
    limits: Vec<(LoadCase, f64)>,
    path: &Path,
) -> Result<Suspension, Error> {
    const ROUNDS: usize = 6;
    let key = |case: LoadCase| format!("load_cases.{}", case.key());
    for (case, limit) in limits {
        file.set(&key(case), limit, &Basis::assumed("in scale with the car"));
    }
    let mut round = 0;
    loop {
        let suspension = file.compile(path)?;
        let mut lock_ups = suspension.analyze().lock_ups;
        if lock_ups.is_empty() {
            return Ok(suspension);
        }
        round += 1;
        // Of a load case's two ends, the nearer comes last and stays.
        let reach =
            |lock_up: &suspension::LockUp| lock_up.reached.map_or(0.0, |(.., value)| value.abs());
        lock_ups.sort_by(|a, b| reach(b).total_cmp(&reach(a)));
        for lock_up in &lock_ups {
            let Some((case, input, _)) =
                lock_up.reached.filter(|_| round < ROUNDS && reach(lock_up) > 1.0)
            else {
                let advice = "check the points, and the attachments and rates that the file gives";
                return Err(Error::in_file(
                    path,
                    format!("its linkage cannot move ({lock_up}); {advice}"),
                ));
            };
            let reason = format!("short of a lock-up at {:.0} {}", reach(lock_up), input.unit());
            file.set(&key(case), rough(0.8 * reach(lock_up)), &Basis::Assumed(reason));
        }
    }
}
