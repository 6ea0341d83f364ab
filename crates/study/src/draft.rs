//! A first study of any suspension or car, which holds its figures as they are.

use std::collections::BTreeMap;

use glam::DVec3;
use input::Error;
use suspension::{Gradient, Part, Suspension};
use vehicle::{AXLES, Figure, Vehicle};

use crate::rules::is_seat;
use crate::target_tables::{USUAL_RADIUS_MM, magnitude};

/// The figures that get a line of their own, in this order.
const LISTED: [&str; 12] = [
    "bump_steer_deg_per_m",
    "camber_gain_deg_per_m",
    "roll_center_height_mm",
    "caster_deg",
    "kingpin_inclination_deg",
    "scrub_radius_mm",
    "caster_trail_mm",
    "anti_dive_pct",
    "anti_squat_pct",
    "ackermann_pct",
    "motion_ratio",
    "wheel_rate_N_per_mm",
];
/// The half-width of their bands, as a share of each figure's magnitude.
const LISTED_HALF_WIDTH: f64 = 0.2;
/// The points of a rocker's linkage, which move in one plane.
const ROCKER_POINTS: [&str; 4] = ["pushrod_outer", "pushrod_inner", "spring_lower", "spring_top"];

/// The figures of a car that get a band, each with the band's half-width.
const OF_CAR: [(Figure, f64); 4] = [
    (Figure::Understeer, 0.2),
    (Figure::RollGradient, 0.2),
    (Figure::FrontRideFrequency, 0.1),
    (Figure::RearRideFrequency, 0.1),
];

const SLOPE_EXAMPLE: &str = "\
# A band may also hold a whole curve, a part of it, its change from rest, or its slope:
# [targets.parallel_travel.toe_deg.slope] # bump steer under 0.02 deg per 10 mm
# lower = -0.002
# upper = 0.002
";

/// The text of a commented study that the suspension already meets. The study names its file as `path`.
pub fn draft(suspension: &Suspension, path: &str) -> String {
    let scale = suspension.wheel_radius_mm() / USUAL_RADIUS_MM;
    let [within, tolerance] = [25.0, 0.25].map(|length| rounded(length * scale, length * scale));
    let parts = [
        format!(
            "# The suspension meets every band below as it is. Change those that you want changed.\n{}\
             keep_others_within_pct = 50 # holds each quoted figure that has no target here\n",
            input::to_toml(&BTreeMap::from([("suspension", path)]))
        ),
        table(
            "[variables] # mm, plus or minus; write within = [10, 0, 5] for x, y and z, and delete a point that is fixed",
            variables(suspension, within),
        ),
        table("[rules] # what must hold between the points", rules(suspension)),
        table(
            "[targets.gradients] # either edge may be left out; add must = true to one that may never give way",
            targets(suspension),
        ),
        SLOPE_EXAMPLE.into(),
        rim_example(suspension).unwrap_or_default(),
        table(
            "[tolerances] # how well you can build it; the best design gets margin for this",
            vec![format!("points = {tolerance}")],
        ),
    ];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n")
}

/// The same for a car, which the study names as `path`. Its springs and bars may change.
pub fn draft_of_car(vehicle: &Vehicle, path: &str) -> Result<String, Error> {
    let figures = vehicle
        .figures(&OF_CAR.map(|(figure, _)| figure))
        .map_err(|cause| Error::in_file(vehicle.path(), cause))?;
    let targets = OF_CAR
        .map(|(figure, half_width)| band_line(figure.name(), figures.get(figure), half_width));
    let rate_keys = AXLES.iter().flat_map(|axle| {
        ["spring.rate_N_per_mm", "anti_roll_bar.rate_Nm_per_deg"].map(|key| format!("{axle}.{key}"))
    });
    let variables = rate_keys.filter_map(|key| {
        let [min, max] = rate_bounds(*vehicle.parameters().get(&key)?.first()?)?;
        Some(format!("{key:?} = {{ min = {min}, max = {max} }}"))
    });
    let parts = [
        format!(
            "# The car meets every band below as it is. Change those that you want changed.\n{}",
            input::to_toml(&BTreeMap::from([("vehicle", path)]))
        ),
        table(
            "[variables] # a hard point is freed as \"front.points.tierod_inner\" = { within = 10 }",
            variables.collect(),
        ),
        table(
            "[targets.handling] # any figure of the car's handling or of its tests",
            targets.into(),
        ),
    ];
    Ok(parts.join("\n"))
}

/// How far a first study lets a rate change. A rate of zero stays.
fn rate_bounds(rate: f64) -> Option<[f64; 2]> {
    (rate > 0.0).then(|| [0.6, 1.6].map(|factor| rounded(factor * rate, rate)))
}

fn band_line(name: &str, value: f64, half_width: f64) -> String {
    let [lower, now, upper] =
        [value - half_width, value, value + half_width].map(|own| rounded(own, half_width));
    format!("{name} = {{ lower = {lower}, upper = {upper} }} # now {now}")
}

/// The rim that the suspension's file states. It is commented out, since the parts may not clear it yet.
fn rim_example(suspension: &Suspension) -> Option<String> {
    let size = |key: &str| suspension.parameters().get(key).map(|it| it[0]);
    let diameter = size("wheel.rim_diameter_mm")?;
    let [radius, width] = [0.5 * diameter, size("wheel.width_mm").unwrap_or(0.5 * diameter)];
    Some(format!(
        "# To keep the parts clear of your rim, correct these to its inside:\n# [rim]\n\
         # radius_mm = {radius:.0}\n# width_mm = {width:.0}\n# clearance_mm = 5\n"
    ))
}

/// A heading over its lines, or nothing if there are none.
fn table(heading: &str, lines: Vec<String>) -> String {
    if lines.is_empty() { String::new() } else { format!("{heading}\n{}\n", lines.join("\n")) }
}

/// Whether the draft lets a point move: those that locate the wheel do, and a planar rocker's.
fn is_varied(suspension: &Suspension, point: &str) -> bool {
    let locates_wheel = point != "wheel_center" && !is_seat(point) && !point.starts_with("rocker");
    locates_wheel || ROCKER_POINTS.contains(&point) && has_planar_rocker(suspension)
}

/// Whether it has a rocker whose rod and spring lie within a millimeter of one plane square to its axis.
fn has_planar_rocker(suspension: &Suspension) -> bool {
    let point = |name: &str| suspension.point(name).ok().map(DVec3::from);
    let Some((front, rear)) = point("rocker_front").zip(point("rocker_rear")) else { return false };
    let along_axis = ROCKER_POINTS
        .map(|name| point(name).map_or(f64::NAN, |point| point.dot((rear - front).normalize())));
    along_axis.iter().all(|along| (along - along_axis[0]).abs() < 1.0)
}

fn variables(suspension: &Suspension, within: f64) -> Vec<String> {
    let varied = suspension.points().filter(|(name, _)| is_varied(suspension, name));
    let mut lines: Vec<_> = varied
        .map(|(name, _)| format!("{:?} = {{ within = {within} }}", format!("points.{name}")))
        .collect();
    if let Some(&[rate]) = suspension.parameters().get("spring.rate_N_per_mm")
        && let Some([min, max]) = rate_bounds(rate)
    {
        lines.push(format!("\"spring.rate_N_per_mm\" = {{ min = {min}, max = {max} }} # or from a catalog: {{ values = [{min}, {rate}, {max}] }}"));
    }
    lines
}

fn rules(suspension: &Suspension) -> Vec<String> {
    let mut lines = Vec::new();
    if has_planar_rocker(suspension) {
        lines.push(format!("rocker = {{ coplanar = {ROCKER_POINTS:?}, normal = [\"rocker_front\", \"rocker_rear\"] }}"));
        lines.push("damper = { fixed_length = [\"spring_lower\", \"spring_top\"] }".to_owned());
    }
    let is_arm =
        |part: &Part| part.rotation.is_some() && part.name != "rocker" && part.name != "upright";
    for arm in suspension.parts().into_iter().filter(is_arm) {
        let names = || arm.points.iter().map(|point| point.name.as_str());
        if names().any(|name| is_varied(suspension, name)) {
            let seats = names().filter(|name| is_seat(name) && !is_varied(suspension, name));
            lines.extend(seats.map(|seat| {
                format!(
                    "{:?} = {{ point = {seat:?}, moves_with = {:?} }}",
                    format!("{seat} on {}", arm.name),
                    arm.name
                )
            }));
        }
    }
    lines
}

fn targets(suspension: &Suspension) -> Vec<String> {
    let figures = suspension.gradients();
    let line = |figure @ &Gradient { name, value, .. }: &Gradient| {
        Some(band_line(name, value, LISTED_HALF_WIDTH * magnitude(figure, suspension)?))
    };
    LISTED
        .iter()
        .filter_map(|name| line(figures.iter().find(|figure| figure.name == *name)?))
        .collect()
}

/// A value to the decimal place of the second digit of `scale`.
pub fn rounded(value: f64, scale: f64) -> f64 {
    let decimals = (1.0 - scale.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}").parse::<f64>().unwrap_or(value) + 0.0
}
