//! The methods against optima that SciPy's SLSQP found from many starts.

use std::ops::ControlFlow;

use foundation::progress::unobserved;
use input::{Document, Source};
use jounce_tuning::{Method, Ride, Tuner};
use serde_json::Value;

const EXAMPLE: &str = include_str!("../../../examples/quarter-car/ride.toml");

fn read(text: &str) -> Ride {
    Ride::from_source(Source::new("ride.toml", text).unwrap()).unwrap()
}

/// The goal's deviation under the tuned weights, which must meet the limits and keep their range.
fn tuned(file: &str, method: Method, budget: usize) -> f64 {
    let ride = read(file);
    let tuner = Tuner::new(&ride).unwrap();
    let found = tuner.tune(method, budget, 0, &mut unobserved).unwrap();
    assert!(found.is_feasible && found.evaluations <= budget);
    let [least, most] = tuner.weight_ratio.map(|ratio| ratio * tuner.r);
    assert!(found.weights.iter().all(|weight| (least..=most).contains(weight)));

    let mut written = ride;
    written.set(&format!("controller.lqr.{}", tuner.form.key()), found.weights).unwrap();
    let exact = written.closed_loop().unwrap().stationary(&tuner.road, tuner.speed);
    assert!(tuner.requirements.shares(&exact).all(|(_, share)| share <= 1.0));
    exact[tuner.requirements.goal]
}

fn direct(file: &str) -> f64 {
    tuned(file, Method::Direct, Method::Direct.default_evaluations())
}

#[test]
fn direct_finds_the_examples_optimum_under_each_cap() {
    let reference: Value =
        serde_json::from_str(include_str!("../../ride/tests/scipy.json")).unwrap();
    let optima = reference["cars"]
        .as_object()
        .unwrap()
        .values()
        .find_map(|car| car.get("tuning_optimum"))
        .unwrap();
    for optimum in
        optima["best_with_other_caps"].as_array().unwrap().iter().chain([&optima["best"]])
    {
        let cap = format!("max = 1e{}", optimum["log10_q_cap"].as_f64().unwrap() + 6.0);
        let ratio = direct(&EXAMPLE.replace("max = 1e13", &cap))
            / optimum["std_body_displacement"].as_f64().unwrap();
        assert!((ratio - 1.0).abs() < 1e-3, "{cap}: {ratio}");
    }
}

#[test]
fn both_methods_find_the_optima_of_other_cars_goals_and_limits() {
    // The car; km/h and roughness; the weights; the goal; force, tire and travel limits; the optimum.
    let cases = [
        ([250, 35, 16, 1000, 160], [90, 64], "q", "wk_acceleration", [500.0, 0.5, 30.0], 0.505_051),
        (
            [400, 50, 20, 1300, 180],
            [60, 512],
            "outputs",
            "wk_acceleration",
            [1800.0, 0.9, 70.0],
            0.848_297,
        ),
        (
            [600, 70, 35, 2500, 250],
            [100, 128],
            "outputs",
            "body_displacement",
            [1500.0, 0.5, 45.0],
            2.199_44e-3,
        ),
        (
            [400, 50, 20, 1300, 180],
            [60, 512],
            "q",
            "body_displacement",
            [900.0, 0.76, 80.0],
            15.228_6e-3,
        ),
    ];
    for (
        [body, wheel, spring, damping, tire],
        [speed, roughness],
        key,
        goal,
        [force, load, travel],
        optimum,
    ) in cases
    {
        let file = format!(
            "[car]\nbody_mass_kg = {body}\nwheel_mass_kg = {wheel}\nspring_rate_N_per_mm = {spring}\n\
             damping_Ns_per_m = {damping}\ntire_rate_N_per_mm = {tire}\n\
             [road]\nspeed_km_per_h = {speed}\nroughness_m3 = {roughness}e-6\n\
             [controller.lqr]\n{key} = [3e4, 100, 100, 0.01]\nr = 1e-6\n\
             [tuning]\nminimize = '{goal}'\nmax_force_N = {force}\nmax_tire_load_share = {load}\nmax_travel_mm = {travel}"
        );
        let [direct, dqn] =
            [direct(&file), tuned(&file, Method::Dqn, 15_000)].map(|found| found / optimum);
        assert!((direct - 1.0).abs() < 1e-3 && dqn < 1.15, "{direct} and {dqn} for\n{file}");
    }
}

#[test]
fn paper_mode_stops_once_it_has_its_quality() {
    // On so smooth a road the starting weights are nearly good enough.
    let file = EXAMPLE.replace("512e-6", "128e-6");
    let found =
        Tuner::new(&read(&file)).unwrap().tune(Method::PaperDqn, 5000, 0, &mut unobserved).unwrap();
    assert!(found.evaluations == 250 && !found.missed_quality && !found.interrupted);
    assert!(tuned(&file, Method::PaperDqn, 5000) < 0.004);
}

#[test]
fn an_interrupted_search_keeps_its_best_design() {
    for method in [Method::Direct, Method::Dqn, Method::Random] {
        let found = Tuner::new(&read(EXAMPLE)).unwrap().tune(method, 100_000, 0, &mut |progress| {
            if progress.evaluations < 2000 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        assert!(
            found.is_ok_and(|found| found.interrupted
                && found.is_feasible
                && found.evaluations < 3000)
        );
    }
}
