//! Lumps the bodies of a Chrono vehicle into a sprung mass and four unsprung ones, which together
//! have the same mass, center and moments of inertia.

use glam::DVec3;

use super::car::{AxleValues, CarValues, GRAVITY, TIRE_DEFLECTION};
use super::draft::Provenance;
use super::wheel::Sourced;
use crate::read::{Body, ParsedTire, ParsedVehicle};
use crate::rounding::{significant, two_digits};

/// A tire's mass over its radius cubed, in kg/m³: 10 kg at 320 mm.
const TIRE_DENSITY: f64 = 300.0;
/// A tire's inertia about a diameter and about its axle, over its mass times its radius squared.
const TIRE_INERTIA: [f64; 2] = [0.4, 0.7];

/// The car's masses, and the measures that its suspension files need too.
pub(super) struct Lumped {
    pub values: CarValues,
    pub wheelbase_mm: f64,
    pub cg_height_mm: Sourced,
    /// Of the front and the rear tire, under the car.
    pub loaded_radii_mm: [Sourced; 2],
    /// The sprung weight on a front and on a rear wheel.
    pub corner_weights_n: [f64; 2],
    /// How much higher the front patches lie than the rear ones, in the design position.
    pub patch_step_mm: f64,
}

pub(super) fn lump(vehicle: &ParsedVehicle, tires: &[ParsedTire; 2]) -> Lumped {
    let axles = &vehicle.axles;
    let [front, rear] = axles.each_ref().map(|axle| axle.wheel_center);
    let typical_radius = two_digits(0.2 * (front.y + rear.y));
    let radii =
        tires.each_ref().map(|it| it.unloaded_radius.as_ref().map_or(typical_radius, |it| it.0));
    let tire_masses =
        [0, 1].map(|i| tires[i].mass.unwrap_or(two_digits(TIRE_DENSITY * radii[i].powi(3))));
    let provenance = |source: &str| match tires.iter().all(|tire| tire.mass.is_some()) {
        true => Provenance::given(source),
        false => Provenance::Assumed(format!("{source}, with tires of {} kg", tire_masses[0])),
    };
    let rounded = |value: f64| significant(value, 6);

    let at_wheels = |masses: [f64; 2]| {
        [0, 1].map(|i| Body::point(masses[i], axles[i].wheel_center).with_mirror_image()).concat()
    };
    let wheels = [0, 1].map(|i| axles[i].wheel_mass + tire_masses[i]);
    let whole = Body::sum(&[&vehicle.bodies[..], &at_wheels(wheels)].concat());
    let unsprung = [0, 1].map(|i| axles[i].unsprung_mass + wheels[i]);
    let sprung = Body::sum(&[vec![whole], at_wheels(unsprung.map(|mass| -mass))].concat());
    let wheelbase = front.x - rear.x;
    let front_share = (whole.center.x - rear.x) / wheelbase;
    let loads = [front_share, 1.0 - front_share].map(|share| 0.5 * share * whole.mass * GRAVITY);

    let loaded = [0, 1].map(|i| loaded_radius(&tires[i], loads[i], typical_radius));
    let [front_patch, rear_patch] = [front.z - loaded[0].0 / 1e3, rear.z - loaded[1].0 / 1e3];
    let height = whole.center.z - (front_share * front_patch + (1.0 - front_share) * rear_patch);
    let of_height = match loaded.iter().all(|it| matches!(it.1, Provenance::Given(_))) {
        true => provenance("all bodies"),
        false => Provenance::assumed("all bodies, on the assumed radius of the wheels"),
    };

    let axle_values = |i: usize| {
        let as_ring = tire_masses[i] * radii[i].powi(2);
        let (tire, source) = match tires[i].inertia {
            Some(inertia) => (inertia, Provenance::given("spindle, wheel and tire")),
            None => (
                TIRE_INERTIA.map(|share| share * as_ring),
                Provenance::assumed("spindle and wheel, with a tire in scale"),
            ),
        };
        let inertia = [0, 1].map(|axis| significant(axles[i].wheel_inertia[axis] + tire[axis], 4));
        AxleValues {
            unsprung_kg: Some((
                rounded(unsprung[i]),
                provenance("wheel, upright and the links' share"),
            )),
            wheel_inertia: Some((inertia, source)),
            damping: axles[i]
                .damping
                .clone()
                .map(|(damping, key)| (damping, Provenance::given(key))),
            tire: tires[i].clone(),
            tire_rate: None,
        }
    };
    let right_mm = (-1e5 * whole.center.y).round() / 100.0;
    let inertia = DVec3::map(sprung.inertia, rounded).to_array();
    Lumped {
        values: CarValues {
            total_kg: Some((rounded(whole.mass), provenance("all bodies"))),
            front_share: Some((rounded(front_share), provenance("all bodies"))),
            cg_right_mm: (right_mm != 0.0).then(|| (right_mm, provenance("all bodies"))),
            // The tires are in the whole car and among the unsprung masses, so their guess cancels.
            body_inertia: inertia.map(|it| Some((it, Provenance::given("the sprung bodies")))),
            axles: [axle_values(0), axle_values(1)],
            conclusions: Vec::new(),
        },
        wheelbase_mm: significant(1e3 * wheelbase, 10),
        cg_height_mm: (rounded(1e3 * height), of_height),
        loaded_radii_mm: loaded,
        corner_weights_n: [0, 1].map(|i| loads[i] - GRAVITY * unsprung[i]),
        patch_step_mm: 1e3 * (front_patch - rear_patch),
    }
}

/// A tire's radius under a `load` in N, in mm. `typical` is in meters, as the tire's numbers are.
fn loaded_radius(tire: &ParsedTire, load: f64, typical: f64) -> Sourced {
    let (radius, provenance) = match (&tire.unloaded_radius, &tire.vertical_rate) {
        (Some((radius, _)), Some((rate, _))) => {
            (radius - load / rate, Provenance::given("the tire's, under the car's weight"))
        }
        (Some((radius, _)), None) => (
            radius / (1.0 + TIRE_DEFLECTION),
            Provenance::assumed("the tire's, less a usual deflection"),
        ),
        _ => (typical, Provenance::assumed("in scale with the track")),
    };
    (significant(1e3 * radius, 5), provenance)
}
