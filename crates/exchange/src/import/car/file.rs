//! Drafts a vehicle file: each value as stated, or else in scale with the car.

use suspension::Output;
use toml_edit::Value;

use super::axle::CarAxle;
use super::values::{AxleValues, CarValues};
use crate::import::draft::{Draft, Provenance, list, table};
use crate::import::loads::at_rest;
use crate::import::wheel::Sourced;
use crate::read::{Damping, Keyed};
use crate::rounding::{significant, two_digits};

/// The vehicle model's gravity, in m/s².
pub(crate) const GRAVITY: f64 = 9.81;
/// A car's mass over its wheelbase, its track and the height of its center of gravity, in kg/m³.
/// A 1,480 kg road car has 650, and a 280 kg Formula Student car 515.
const DENSITY: f64 = 600.0;
/// The body's radii of gyration: in roll over the track, and in pitch and yaw over the wheelbase.
const GYRATION: [f64; 3] = [0.33, 0.42, 0.45];
/// One corner's unsprung mass over the car's mass.
const UNSPRUNG_SHARE: f64 = 0.03;
/// A wheel's inertia about a diameter and about its axle, over the unsprung mass times its radius squared.
const WHEEL_INERTIA: [f64; 2] = [0.17, 0.3];
const DAMPING_RATIO: f64 = 0.35;
/// A tire's deflection under the car over its radius.
pub(crate) const TIRE_DEFLECTION: f64 = 0.05;
/// The tests' defaults suit a car of this wheelbase, in mm.
const USUAL_WHEELBASE: f64 = 2700.0;

/// The vehicle file, and the `.tir` files that it names, each by its name and with its text.
pub(super) fn draft(values: &CarValues, axles: &[CarAxle; 2]) -> (Draft, Vec<(String, String)>) {
    let mut draft = Draft::default();
    draft.conclusions.clone_from(&values.conclusions);
    let front = &axles[0].draft;
    let [wheelbase_mm, height_mm] = ["vehicle.wheelbase_mm", "vehicle.cg_height_mm"]
        .map(|key| front.number(key).unwrap_or_default());
    let half_track = |axle: &CarAxle| axle.draft.point("wheel_center").unwrap_or_default().y;
    let track_mm: f64 = axles.iter().map(half_track).sum();

    draft.copy("wheelbase_mm", front, "vehicle.wheelbase_mm");
    let in_scale = |value| (two_digits(value), Provenance::assumed("in scale with the car"));
    let typical_kg = DENSITY * wheelbase_mm * track_mm * height_mm / 1e9;
    let total_kg = set(&mut draft, "mass.total_kg", &values.total_kg, in_scale(typical_kg));
    let even = (0.5, Provenance::assumed(""));
    let front_share = set(&mut draft, "mass.front_share", &values.front_share, even);
    draft.copy("mass.cg_height_mm", front, "vehicle.cg_height_mm");
    if let Some((right, provenance)) = &values.cg_right_mm {
        draft.set("mass.cg_right_mm", *right, provenance);
    }

    let (mut sprung_kg, mut tire_files) = (total_kg, Vec::new());
    for (index, name) in ["front", "rear"].into_iter().enumerate() {
        let (axle, stated) = (&axles[index], &values.axles[index]);
        let key = |key: &str| format!("{name}.{key}");
        let corner_kg = 0.5 * total_kg * [front_share, 1.0 - front_share][index];
        draft.set(&key("suspension"), format!("{}.toml", axle.name), &Provenance::given(""));
        if let Some((source, text)) = &stated.tire.tir {
            let is_shared = values.axles[0].tire.tir == values.axles[1].tire.tir;
            let file = format!("{}.tir", if is_shared { "tire" } else { name });
            draft.set(&key("tire"), &file, &Provenance::Given(format!("a copy of {source}")));
            tire_files.push((file, text.clone()));
        }

        let typical = in_scale(UNSPRUNG_SHARE * total_kg);
        let unsprung_kg = set(&mut draft, &key("unsprung_mass_kg"), &stated.unsprung_kg, typical);
        sprung_kg -= 2.0 * unsprung_kg;
        let as_ring = unsprung_kg * (axle.suspension.wheel_radius_mm() / 1e3).powi(2);
        let (inertia, provenance) = stated.wheel_inertia.clone().unwrap_or((
            WHEEL_INERTIA.map(|share| two_digits(share * as_ring)),
            Provenance::assumed("in scale with the wheel"),
        ));
        draft.set(&key("wheel_inertia_kg_m2"), Value::from_iter(inertia), &provenance);
        match stated.damping.clone().unwrap_or_else(|| damping(axle, corner_kg - unsprung_kg)) {
            (Damping::Rate(rate), source) => draft.set(&key("damping_Ns_per_m"), rate, &source),
            (Damping::Table(rows), source) => {
                draft.set(&key("damper_table"), table(&rows), &source)
            }
        }
        if stated.tire.tir.is_none() {
            let loads_n = [corner_kg, 0.25 * total_kg].map(|mass| GRAVITY * mass);
            add_simple_tire(&mut draft, name, stated, axle, loads_n);
        }
    }
    tire_files.dedup();
    let spans_mm = [track_mm, wheelbase_mm, wheelbase_mm];
    let typical = [0, 1, 2].map(|axis| sprung_kg * (GYRATION[axis] * spans_mm[axis] / 1e3).powi(2));
    add_body_inertia(&mut draft, &values.body_inertia, typical);

    draft.copy("front.brake_share", front, "vehicle.front_brake_share");
    if !draft.copy("front.drive_share", front, "vehicle.drive_share") {
        draft.set("front.drive_share", 0.0, &Provenance::assumed("the rear wheels drive"));
    }
    add_tests(&mut draft, wheelbase_mm);
    (draft, tire_files)
}

/// Sets a number as stated or else as estimated, and returns it.
fn set(draft: &mut Draft, key: &str, stated: &Option<Sourced>, estimate: Sourced) -> f64 {
    let (value, provenance) = stated.clone().unwrap_or(estimate);
    draft.set(key, value, &provenance);
    value
}

/// Sets the three inertias, which share one line and so one comment.
fn add_body_inertia(draft: &mut Draft, stated: &[Option<Sourced>; 3], typical: [f64; 3]) {
    let numbers =
        [0, 1, 2].map(|axis| stated[axis].as_ref().map_or(two_digits(typical[axis]), |it| it.0));
    let (mut reasons, mut sources, mut lacking) = (Vec::new(), Vec::new(), Vec::new());
    for (axis, stated) in ["roll", "pitch", "yaw"].into_iter().zip(stated) {
        match stated {
            Some((_, Provenance::Given(source))) => sources.push(source.clone()),
            Some((_, Provenance::Assumed(reason))) => reasons.push(reason.clone()),
            None => lacking.push(axis),
        }
    }
    reasons.dedup();
    sources.dedup();
    if !lacking.is_empty() {
        reasons.push(format!("{} in scale with the car", lacking.join(", ")));
    }
    let provenance = match reasons.is_empty() {
        true => Provenance::Given(sources.join("; ")),
        false => Provenance::Assumed(reasons.join("; ")),
    };
    draft.set("mass.body_inertia_kg_m2", list(numbers), &provenance);
}

/// A linear damper that gives a corner of this sprung mass a usual damping ratio.
fn damping(axle: &CarAxle, sprung_kg: f64) -> (Damping, Provenance) {
    let of = |output| at_rest(&axle.suspension, output);
    let wheel_rate = 1e3 * of(Output::WheelRate).unwrap_or_default();
    let ratio = of(Output::DamperMotionRatio).or_else(|| of(Output::MotionRatio)).unwrap_or(1.0);
    let at_wheel = 2.0 * DAMPING_RATIO * (wheel_rate * sprung_kg).max(0.0).sqrt();
    let rate = two_digits(at_wheel / ratio.abs().clamp(0.1, 5.0).powi(2));
    (Damping::Rate(rate), Provenance::Assumed(format!("a damping ratio of {DAMPING_RATIO}")))
}

/// Sets a road tire of the car's size. The loads are this axle's on a wheel, and the mean of all
/// four. Both axles' tires are made for that mean, so that the car's balance shows in its handling.
fn add_simple_tire(
    draft: &mut Draft,
    name: &str,
    stated: &AxleValues,
    axle: &CarAxle,
    [own_n, mean_n]: [f64; 2],
) {
    let (tire, radius_mm) = (&stated.tire, axle.suspension.wheel_radius_mm());
    let keyed = |number: &Keyed, factor: f64| {
        let (value, key) = number.as_ref()?;
        Some((significant(value * factor, 7), Provenance::given(key)))
    };
    let usual = |value| (two_digits(value), Provenance::assumed("a road tire"));
    let mut add = |key: &str, stated: Option<Sourced>, estimate| {
        set(draft, &format!("{name}.tire.{key}"), &stated, estimate)
    };
    let rate = keyed(&tire.vertical_rate, 1e-3).or(stated.tire_rate.clone());
    let rate = add("vertical_rate_N_per_mm", rate, usual(mean_n / (TIRE_DEFLECTION * radius_mm)));
    let unloaded_mm = significant(radius_mm + own_n / rate, 4);
    let from_loaded = (unloaded_mm, Provenance::assumed("the loaded radius and the deflection"));
    add("unloaded_radius_mm", keyed(&tire.unloaded_radius, 1e3), from_loaded);
    add("load_N", None, (two_digits(mean_n), Provenance::assumed("a quarter of the car's weight")));
    add("friction", keyed(&tire.friction, 1.0), usual(1.0));
    add("load_sensitivity", None, usual(0.1));
    let cornering = keyed(&tire.cornering_stiffness, 1.0_f64.to_radians());
    add("cornering_stiffness_N_per_deg", cornering, usual(0.3 * mean_n));
    add("camber_stiffness_N_per_deg", None, usual(0.015 * mean_n));
    add("trail_mm", None, usual(0.1 * radius_mm));
    add("relaxation_length_mm", None, usual(1.5 * radius_mm));
    add("rolling_resistance", keyed(&tire.rolling_resistance, 1.0), usual(0.01));
}

/// Scales the tests to a small car. Speed goes with the root of length, which keeps accelerations alike.
fn add_tests(draft: &mut Draft, wheelbase_mm: f64) {
    let scale = wheelbase_mm / USUAL_WHEELBASE;
    if scale > 0.75 {
        return;
    }
    let usual = vehicle::file::Tests::default();
    for (key, value) in [
        ("speed_km_per_h", usual.speed_km_per_h * scale.sqrt()),
        ("bump_height_mm", usual.bump_height_mm * scale),
        ("bump_length_m", (usual.bump_length_m * scale).max(0.2)),
    ] {
        let provenance = Provenance::assumed("in scale with the car");
        draft.set(&format!("tests.{key}"), two_digits(value), &provenance);
    }
}
