//! The family of cars, goals and limits that the agent is trained on.

use std::f64::consts::TAU;

use foundation::random::Random;
use input::Source;
use rand::RngExt;
use ride::{Car, ClosedLoop, Feedback, RandomRoad, Signal, Spectrum};

use super::observation::critical_damping;
use crate::Ride;
use crate::requirements::SIGMAS;

/// A random active quarter car, from a light racing car's to a van's, with a goal and limits.
/// For some, no weights meet the limits.
pub fn draw_ride(random: &mut Random) -> Ride {
    let car = draw_car(random);
    let speed = between(random, 30.0, 130.0);
    // The limits scale with the road, so one roughness stands for all. This one is smooth enough to
    // keep every limit on the tire within what a ride file accepts.
    let road = RandomRoad { roughness: 4e-6, spectrum: Spectrum::FirstOrder };
    let passive = ClosedLoop::new(car, Feedback::default()).expect("a damped car is stable");
    let passive = passive.stationary(&road, speed / 3.6);
    let tire_load = SIGMAS * passive[Signal::DynamicTireLoad];
    let travel_mm = 1e3 * SIGMAS * passive[Signal::Travel];

    let goal = if random.random() { "body_displacement" } else { "wk_acceleration" };
    let mut tuning = format!("minimize = '{goal}'\n");
    // Each limit with the chance that it is set, and its range in multiples of the passive car's figure.
    for (key, chance, scale, [least, most]) in [
        ("max_force_N", 0.9, tire_load, [0.15, 1.5]),
        ("max_tire_load_share", 0.8, tire_load / car.static_load(), [0.95, 1.5]),
        ("max_travel_mm", 0.6, travel_mm, [0.9, 2.5]),
    ] {
        if random.random_bool(chance) {
            tuning += &format!("{key} = {:e}\n", scale * between(random, least, most));
        }
    }
    if random.random_bool(0.3) {
        let (min, max) = (between(random, 1e1, 1e5), between(random, 1e11, 1e15));
        tuning += &format!("weight_ratio = {{ min = {min:e}, max = {max:e} }}\n");
    }
    let weights = if random.random() {
        "q = [3e4, 100, 100, 0.01]"
    } else {
        "outputs = [100, 0.1, 100, 100]"
    };
    let text = format!(
        "[car]\nbody_mass_kg = {}\nwheel_mass_kg = {}\nspring_rate_N_per_mm = {}\n\
         damping_Ns_per_m = {}\ntire_rate_N_per_mm = {}\n\
         [road]\nspeed_km_per_h = {speed}\nroughness_m3 = {}\n\
         [controller.lqr]\n{weights}\nr = 1e-6\n[tuning]\n{tuning}",
        car.body_mass,
        car.wheel_mass,
        car.spring_rate / 1e3,
        car.damping,
        car.tire_rate / 1e3,
        road.roughness,
    );
    Source::new("ride.toml", text).and_then(Ride::from_source).expect("the ranges give valid files")
}

fn draw_car(random: &mut Random) -> Car {
    let body_mass = between(random, 100.0, 1000.0);
    let wheel_mass = body_mass * between(random, 0.08, 0.2);
    let rate = |mass: f64, frequency_hz: f64| mass * (TAU * frequency_hz).powi(2);
    let spring_rate = rate(body_mass, between(random, 0.9, 2.0));
    let tire_rate = rate(wheel_mass, between(random, 8.0, 15.0));
    let undamped = Car { body_mass, wheel_mass, spring_rate, damping: 0.0, tire_rate };
    Car { damping: critical_damping(&undamped) * between(random, 0.12, 0.5), ..undamped }
}

/// A number whose logarithm is uniform.
fn between(random: &mut Random, least: f64, most: f64) -> f64 {
    least * (most / least).powf(random.random())
}
