//! The semi-active damper, and dampers in the car.

use jounce_damper::ValveDamper;
use ride::{
    Car, Damper, DamperCurve, RandomRoad, Road, Sensed, Signal, Simulation, Spectrum, Strut,
};

#[test]
fn the_force_follows_its_equation_after_its_lag() {
    let mut valve = ValveDamper::default().start();
    let forces: Vec<_> = (0..200).map(|_| valve.step([0.0, -0.5], [1.0, 0.0, 0.0])).collect();
    let steady = -0.6 * 3600.0 * (0.15 + 0.175 * 2_f64.tanh()) - 50.0;
    assert!((forces[199] / steady - 1.0).abs() < 1e-9);
    assert!(
        (forces[6] / steady - (1.0 - (-1.0_f64).exp())).abs() < 1e-9,
        "3 ms is one time constant"
    );
}

#[test]
fn more_current_gives_less_travel_over_the_obstacle() {
    let span = |run| {
        let rows = ValveDamper::default().obstacle_run(run, 0).unwrap();
        rows.iter().map(|row| row[3]).fold(0.0, f64::max)
            - rows.iter().map(|row| row[3]).fold(0.0, f64::min)
    };
    for first in [0, 4, 8] {
        assert!((first..first + 4).map(span).is_sorted_by(|a, b| a > b));
    }
}

#[test]
fn a_strut_behind_a_motion_ratio_rides_as_the_exact_linear_car() {
    let car = Car {
        body_mass: 400.0,
        wheel_mass: 50.0,
        spring_rate: 20e3,
        damping: 1300.0,
        tire_rate: 180e3,
    };
    let road = RandomRoad { roughness: 64e-6, spectrum: Spectrum::FirstOrder };
    let course = Road::Random(road).course(20.0, 20.0, 1);
    let exact = Simulation::passive(car).run(&course).unwrap().deviations();
    let (damper, controller) = (&mut DamperCurve::linear(5200.0), &mut |_: &Sensed| [0.0; 3]);
    let bare = Simulation::passive(Car { damping: 0.0, ..car });
    let (trace, _) =
        bare.run_with(&course, Strut { damper, controller, motion_ratio: 0.5 }, |_| 0.0).unwrap();
    for signal in Signal::ALL.into_iter().filter(|&signal| signal != Signal::Force) {
        assert!((trace.deviations()[signal] / exact[signal] - 1.0).abs() < 0.015, "{signal:?}");
    }
}
