//! The constants of two cars in eight SIMD lanes, a wheel to a lane.
//!
//! A value of a car's body stands in all four of its lanes. So the equations are written once, for
//! one wheel, and only sums over the wheels and the two sides of an axle reach across lanes.

use std::array::from_fn;

use enum_map::Enum;
use lanes::{Real, Vec3, vec3};
use nalgebra::Vector3;
use tire::Coefficients;

use crate::axle_map::Mapped;
use crate::car::{Car, Corner};
use crate::force_law::{self, Ramp};
use crate::polynomial::TERMS;

/// How the equations take a damper that has a state of its own.
#[derive(Clone, Copy)]
pub(crate) enum Modeled {
    /// As its equivalent rate.
    AsRate,
    /// As a force among the inputs, from whoever steps it through time.
    AsInput,
}

/// The fields are those of [`Car`] and [`Corner`], unless they say otherwise. A switch is 1 or 0.
pub(crate) struct Constants<T> {
    pub center: Vec3<T>,
    pub spin_axis: Vec3<T>,
    pub map: [[T; TERMS]; Mapped::LENGTH],
    pub middle_travel: T,
    /// The map's coordinate for each meter of travel.
    pub per_travel: T,
    pub per_rack: T,
    pub spring_push: T,
    pub spring_rate: T,
    pub spring: Vec<Ramp<T>>,
    pub stops: Vec<Ramp<T>>,
    pub heave_spring: Vec<Ramp<T>>,
    pub damper: Vec<Ramp<T>>,
    /// The damper's highest rate, with all that the skyhook may add.
    pub firmest_damping: T,
    pub skyhook_gain: T,
    pub skyhook_range: T,
    /// Whether any wheel gives way to loads.
    pub is_compliant: bool,
    pub own_compliance: [[T; 5]; 5],
    pub other_compliance: [[T; 5]; 5],
    pub curvature: [[T; 4]; 5],
    pub largest_force: T,
    pub lateral_compliance: T,
    pub mass: T,
    pub spin_inertia: T,
    pub diametral_inertia: T,
    pub path_curvature: Vec3<T>,
    pub drive_share: T,
    pub brake_share: T,
    pub is_driven_from_upright: T,
    pub tire: Coefficients<T>,
    pub mirror: T,
    pub pressure: T,
    pub tire_rate: T,
    pub has_lag: T,
    /// Whether the tire's own relaxation length holds, and otherwise the one that does.
    pub has_own_relaxation: T,
    pub relaxation_length: T,
    pub sprung_mass: T,
    pub inertia: Vec3<T>,
    pub drag: T,
    pub downforce: T,
    pub center_of_pressure: Vec3<T>,
    pub least_speed: T,
    /// The blocks of the inverse mass matrix: the body's accelerations by its six loads; those by
    /// this wheel's force, which are also this wheel's by the body's loads; and this wheel's by the
    /// force of the wheel whose index differs from its own by an exclusive or with 0, 1, 2 and 3.
    pub body_by_body: [[T; 6]; 6],
    pub body_by_wheel: [T; 6],
    pub wheel_by_wheel: [T; 4],
}

impl<T: Real> Constants<T> {
    /// `like` is any number of eight lanes.
    pub fn new(like: T, cars: [&Car; 2], modeled: Modeled) -> Self {
        let corners: [&Corner; 8] = from_fn(|lane| &cars[lane / 4].corners[lane % 4]);
        let wheel = |of: &dyn Fn(&Corner) -> f64| like.with_lanes(|lane| of(corners[lane]));
        let body = |of: &dyn Fn(&Car) -> f64| like.with_lanes(|lane| of(cars[lane / 4]));
        let vector = |of: &dyn Fn(usize) -> Vector3<f64>| {
            let [x, y, z] = from_fn(|axis| like.with_lanes(|lane| of(lane)[axis]));
            vec3(x, y, z)
        };
        let ramps = |of: fn(&Corner) -> &[Ramp]| force_law::in_lanes(like, &corners.map(of));
        let inverse_mass = |entry: &dyn Fn(usize) -> (usize, usize)| {
            like.with_lanes(|lane| cars[lane / 4].inverse_mass[entry(lane % 4)])
        };
        let dampers = corners.map(|corner| match modeled {
            Modeled::AsRate => corner.equivalent_damper(),
            Modeled::AsInput => corner.damper.clone(),
        });
        let curvatures = corners.map(Corner::path_curvature);
        Self {
            center: vector(&|lane| corners[lane].center),
            spin_axis: vector(&|lane| corners[lane].spin_axis),
            map: from_fn(|column| {
                from_fn(|term| like.with_lanes(|lane| corners[lane].map[column][term]))
            }),
            middle_travel: wheel(&|it| it.middle_travel),
            per_travel: wheel(&|it| it.travel_reach.recip()),
            per_rack: wheel(&|it| it.per_rack),
            spring_push: wheel(&|it| it.spring_push),
            spring_rate: wheel(&|it| it.spring_rate),
            spring: ramps(|it| &it.spring),
            stops: ramps(|it| &it.stops),
            heave_spring: ramps(|it| &it.heave_spring),
            damper: force_law::in_lanes(like, &dampers.each_ref().map(Vec::as_slice)),
            firmest_damping: wheel(&|it| force_law::steepest(&it.damper) + it.skyhook.range),
            skyhook_gain: wheel(&|it| it.skyhook.gain),
            skyhook_range: wheel(&|it| it.skyhook.range),
            is_compliant: cars.iter().any(|car| car.is_compliant.contains(&true)),
            own_compliance: from_fn(|row| {
                from_fn(|load| wheel(&|it| it.compliance.own[(row, load)]))
            }),
            other_compliance: from_fn(|row| {
                from_fn(|load| wheel(&|it| it.compliance.other[(row, load)]))
            }),
            curvature: from_fn(|row| {
                from_fn(|term| wheel(&|it| it.compliance.curvature[(row, term)]))
            }),
            largest_force: wheel(&|it| it.compliance.largest_force_n),
            lateral_compliance: wheel(&Corner::lateral_compliance),
            mass: wheel(&|it| it.mass),
            spin_inertia: wheel(&|it| it.spin_inertia),
            diametral_inertia: wheel(&|it| it.diametral_inertia),
            path_curvature: vector(&|lane| curvatures[lane]),
            drive_share: wheel(&|it| it.drive_share),
            brake_share: wheel(&|it| it.brake_share),
            is_driven_from_upright: wheel(&|it| it.is_driven_from_upright.into()),
            tire: Coefficients::in_lanes(like, &corners.map(|corner| &corner.tire)),
            mirror: wheel(&|it| it.mirror),
            pressure: wheel(&|it| it.pressure),
            tire_rate: wheel(&|it| it.tire_rate),
            has_lag: wheel(&|it| it.has_lag().into()),
            has_own_relaxation: wheel(&|it| it.relaxation_length.is_none().into()),
            relaxation_length: wheel(&|it| it.relaxation_length.unwrap_or(0.0)),
            sprung_mass: body(&|it| it.sprung_mass),
            inertia: vector(&|lane| cars[lane / 4].inertia),
            drag: body(&|it| it.drag),
            downforce: body(&|it| it.downforce),
            center_of_pressure: vector(&|lane| cars[lane / 4].center_of_pressure),
            least_speed: body(&|it| it.least_speed),
            body_by_body: from_fn(|row| from_fn(|column| inverse_mass(&|_| (row, column)))),
            body_by_wheel: from_fn(|row| inverse_mass(&|own| (row, 6 + own))),
            wheel_by_wheel: from_fn(|apart| inverse_mass(&|own| (6 + own, 6 + (own ^ apart)))),
        }
    }
}
