//! A car's handling at one speed: every steady figure, curve and diagram.

use std::f64::consts::PI;
use std::path::PathBuf;

use foundation::frame::{Frame, Tables};
use indexmap::IndexMap;
use input::Error;
use ride::GRAVITY;
use serde::Serialize;
use suspension::file::DesignCase;

use crate::bench::{self, Bench, ROW_G};
use crate::budget::{Budget, LoadTransfer};
use crate::car::Car;
use crate::checks::SPEEDS_KM_PER_H;
use crate::figures::Figures;
use crate::history::History;
use crate::limit::Approach;
use crate::limit_loads::load_cases;
use crate::linear::Mode;
use crate::response::Response;
use crate::rest;
use crate::steady::{Balance, Condition, FORWARD, LEFT};
use crate::vehicle::{AXLES, Vehicle};

/// The g-g envelope has this many directions on each side.
const DIRECTIONS: usize = 12;
/// The yaw moment diagram has lines this many steps to each side, a degree apart.
const DIAGRAM_STEPS: i32 = 6;
/// A mode that grows faster than this, in 1/s, makes the car unstable. The speed itself may drift.
const FASTEST_DRIFT: f64 = 0.02;

/// Where a car's handling is measured.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandlingOptions {
    /// The speed, in place of the vehicle file's.
    pub speed_km_per_h: Option<f64>,
    /// Steady cornering holds this radius, and not the speed.
    pub radius_m: Option<f64>,
}

/// A car's handling.
#[derive(Clone, Debug)]
pub struct Handling {
    /// The vehicle file.
    pub path: PathBuf,
    /// Its figures.
    pub summary: HandlingSummary,
    /// A left turn, from straight running to the limit. Its first channel is `understeer_angle_deg`.
    pub steady: History,
    /// The limit in each direction, from full traction by the left to full braking, and back by the right.
    pub envelope: Vec<SteadyState>,
    /// The yaw moment diagram, by side slip and then by steer.
    pub yaw_moments: Vec<MomentPoint>,
    /// The response to steering.
    pub response: Response,
    /// For the front and the rear suspension, the limits as cases for its `[loads]`.
    pub load_cases: [IndexMap<String, DesignCase>; 2],
    /// The `spring.corner_weight_N` with which each suspension carries this car, if it has that key.
    pub corner_weights_n: [Option<f64>; 2],
}

/// What is said of a car's handling.
#[derive(Clone, Debug, Serialize)]
pub struct HandlingSummary {
    /// The speed.
    pub speed_km_per_h: f64,
    /// The radius of the steady cornering, if that was held.
    pub radius_m: Option<f64>,
    /// The figures.
    #[serde(flatten)]
    pub figures: Figures,
    /// The parts of the understeer, by axle.
    pub understeer_budget_deg_per_g: IndexMap<&'static str, Budget>,
    /// The parts of the load transfer, by axle.
    #[serde(rename = "load_transfer_N_per_g")]
    pub load_transfer_n_per_g: IndexMap<&'static str, LoadTransfer>,
    /// The modes of straight running, slowest first.
    pub modes: Vec<Mode>,
    /// Whether straight running is stable at this speed.
    pub is_stable: bool,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// The acceleration of a steady state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SteadyState {
    /// The rate of the forward speed.
    pub longitudinal_g: f64,
    /// The acceleration to the left.
    pub lateral_g: f64,
}

/// A car that is held at a side slip and a steer. A point that has no balance is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MomentPoint {
    /// The side slip.
    pub side_slip_deg: f64,
    /// The steer that the rack demands, to the left.
    pub steer_deg: f64,
    /// The lateral acceleration.
    pub lateral_g: f64,
    /// The yaw moment that is left over, to the left.
    pub yaw_moment_nm: f64,
}

impl Vehicle {
    /// A speed in m/s: the one that is given in km/h, or else the file's.
    pub(crate) fn speed(&self, given: Option<f64>) -> Result<f64, Error> {
        let speed = given.unwrap_or(self.file.tests.speed_km_per_h);
        let advice = format!(
            "make this between {} and {} km/h",
            SPEEDS_KM_PER_H.start(),
            SPEEDS_KM_PER_H.end()
        );
        SPEEDS_KM_PER_H
            .contains(&speed)
            .then_some(speed / 3.6)
            .ok_or(Error::in_argument("speed", advice))
    }

    /// Measures its handling. It fails for a car that cannot stand, or cannot run straight.
    pub fn handling(&self, options: HandlingOptions) -> Result<Handling, Error> {
        let speed = self.speed(options.speed_km_per_h)?;
        let least_radius = 2e-3 * self.file.wheelbase_mm;
        if options.radius_m.is_some_and(|radius| !(least_radius..=1000.0).contains(&radius)) {
            return Err(Error::in_argument(
                "radius",
                format!("make this between {least_radius:.1} and 1000 m"),
            ));
        }
        self.measure_handling(speed, options.radius_m)
            .map_err(|cause| Error::in_file(self.path(), cause))
    }

    fn measure_handling(&self, speed: f64, radius_m: Option<f64>) -> Result<Handling, String> {
        let mut reach = bench::reach_at(self.file.wheelbase_mm, speed);
        let on_circle =
            radius_m.map(|radius| bench::reach_for(self.file.wheelbase_mm, radius.recip()));
        reach.steer_deg = reach.steer_deg.max(on_circle.map_or(0.0, |it| it.steer_deg));
        let car = Car::new(self, reach)?;
        let (mut bench, mut figures) = (Bench::new(&car, speed)?, Figures::default());
        rest::add_figures(&bench.balancer, &bench.rest, &mut figures);
        let axles = bench.add_gradients(&mut figures)?;

        let (path, states) = match radius_m {
            Some(radius) => (Condition::Radius(radius), on_radius(&mut bench, radius)?),
            None => (Condition::Speed(speed), bench.up_to_limit(LEFT, ROW_G)),
        };
        bench.add_limit(&states, path, &mut figures);
        let steady = bench.history_of(&states);

        bench.add_grip(&mut figures);
        let angles = (0..2 * DIRECTIONS).map(|step| PI * step as f64 / DIRECTIONS as f64);
        let limits: Vec<_> = angles.map(|angle| bench.limit([angle.cos(), angle.sin()])).collect();
        let in_g = |limit: &Balance| SteadyState {
            longitudinal_g: limit.acceleration(FORWARD) / GRAVITY,
            lateral_g: limit.acceleration(LEFT) / GRAVITY,
        };

        let linear = bench.linear();
        let (mut modes, growth) = linear.modes(&bench.balancer);
        bench::add_modes(&mut modes, &mut figures);
        let response = bench.response(&linear, bench::ALL_HZ);
        response.add_figures(&mut figures);
        let mut warnings = steady.warnings(self, &car);
        if growth > FASTEST_DRIFT {
            warnings.push(format!(
                "straight running is unstable at this speed: a disturbance doubles in {:.1} s, so the \
                 car holds its steady states only with a driver's help",
                std::f64::consts::LN_2 / growth
            ));
        }
        let summary = HandlingSummary {
            speed_km_per_h: (3.6e6 * speed).round() / 1e6,
            radius_m,
            figures,
            understeer_budget_deg_per_g: AXLES.into_iter().zip(axles.map(|it| it.0)).collect(),
            load_transfer_n_per_g: AXLES.into_iter().zip(axles.map(|it| it.1)).collect(),
            modes,
            is_stable: growth <= FASTEST_DRIFT,
            warnings,
        };
        Ok(Handling {
            path: self.path().to_owned(),
            summary,
            steady,
            envelope: limits.iter().map(in_g).collect(),
            yaw_moments: yaw_moments(&mut bench),
            response,
            load_cases: [0, 1].map(|axle| load_cases(&car, axle, &limits)),
            corner_weights_n: (self.suspensions.each_ref())
                .map(|axle| Some(axle.parameters().get("spring.corner_weight_N")?[0])),
        })
    }
}

/// The steady states on a circle, from the slowest at which the tires' slips hold to the limit.
fn on_radius(bench: &mut Bench, radius: f64) -> Result<Vec<Balance>, String> {
    let balancer = &mut bench.balancer;
    let least_g = balancer.car.least_speed.powi(2) / (radius * GRAVITY);
    let first = GRAVITY * ROW_G * (least_g / ROW_G).ceil();
    let speed = (first * radius).sqrt();
    let approach =
        Approach { path: Condition::Speed(speed), direction: LEFT, step_g: first / GRAVITY / 8.0 };
    let path = Condition::Radius(radius);
    let start = balancer
        .straight(speed)
        .and_then(|straight| balancer.reach(approach, &straight, first / GRAVITY))
        .and_then(|turn| {
            balancer.near(Condition::along(path, LEFT, Condition::Acceleration(LEFT, first)), &turn)
        });
    let start = start.ok_or(format!("the car cannot steer onto a circle of {radius} m"))?;
    Ok(balancer.up_to_limit(Approach { path, direction: LEFT, step_g: ROW_G }, start))
}

/// Milliken's moment method: the yaw moment and the lateral acceleration over side slip and steer.
fn yaw_moments(bench: &mut Bench) -> Vec<MomentPoint> {
    let (car, speed) = (bench.balancer.car, bench.speed);
    let yaw_inertia = car.inertia.z
        + car.corners.iter().map(|it| it.mass * it.center.xy().norm_squared()).sum::<f64>();
    // It reaches a point in so many equal steps from a neighbor.
    let mut solve = |to: [i32; 2], from: [i32; 2], start: &Balance, steps: u8| {
        (1..=steps).try_fold(start.clone(), |last, step| {
            let share = f64::from(step) / f64::from(steps);
            let [side_slip, steer] = [0, 1].map(|it| {
                (f64::from(from[it]) + share * f64::from(to[it] - from[it])).to_radians()
            });
            let conditions = [
                Condition::Speed(speed),
                Condition::Acceleration(FORWARD, 0.0),
                Condition::SideSlip(side_slip),
                Condition::Rack(steer / car.steer_gain),
            ];
            bench.balancer.near(conditions, &last)
        })
    };
    let outward = || (0..=DIAGRAM_STEPS).chain((-DIAGRAM_STEPS..0).rev());
    let mut solved = IndexMap::from([([0, 0], Some(bench.straight.clone()))]);
    for point @ [side_slip, steer] in
        outward().flat_map(|side_slip| outward().map(move |steer| [side_slip, steer]))
    {
        // A point starts from either of its neighbors toward the middle.
        let inner = [[side_slip, steer - steer.signum()], [side_slip - side_slip.signum(), steer]];
        let mut tries = [1, 4].into_iter().flat_map(|steps| inner.map(|from| (from, steps)));
        let found =
            tries.find_map(|(from, steps)| solve(point, from, solved.get(&from)?.as_ref()?, steps));
        solved.insert(point, found);
    }
    solved.sort_keys();
    let point = |([side_slip, steer], balance): ([i32; 2], Option<Balance>)| MomentPoint {
        side_slip_deg: side_slip.into(),
        steer_deg: steer.into(),
        lateral_g: balance.as_ref().map_or(f64::NAN, |it| it.acceleration(LEFT) / GRAVITY),
        yaw_moment_nm: balance.as_ref().map_or(f64::NAN, |it| yaw_inertia * it.yaw_acceleration()),
    };
    solved.into_iter().map(point).collect()
}

impl Tables for Handling {
    fn tables(&self) -> Vec<(String, Frame)> {
        let envelope = Frame::default()
            .numbers(
                "longitudinal_acceleration_g",
                self.envelope.iter().map(|it| it.longitudinal_g),
            )
            .numbers("lateral_acceleration_g", self.envelope.iter().map(|it| it.lateral_g));
        let points = || self.yaw_moments.iter();
        let yaw_moments = Frame::default()
            .numbers("side_slip_deg", points().map(|it| it.side_slip_deg))
            .numbers("steer_deg", points().map(|it| it.steer_deg))
            .numbers("lateral_acceleration_g", points().map(|it| it.lateral_g))
            .numbers("yaw_moment_Nm", points().map(|it| it.yaw_moment_nm));
        let tables = [
            ("steady", self.steady.table()),
            ("envelope", envelope),
            ("yaw_moment", yaw_moments),
            ("response", self.response.table()),
        ];
        tables.map(|(name, frame)| (name.to_owned(), frame)).into()
    }
}
