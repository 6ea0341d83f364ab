//! The simulation, the margins and the regulator against each other and against closed forms.

use foundation::random::stream;
use jounce_ride::*;
use rand::RngExt;

const CAR: Car =
    Car { body_mass: 400.0, wheel_mass: 50.0, spring_rate: 2e4, damping: 1300.0, tire_rate: 1.8e5 };
const SPEED: f64 = 60.0 / 3.6;

fn hand_tuned() -> Feedback {
    Lqr::new(&CAR, &Weights::on_states([3e4, 100.0, 100.0, 0.01], 1e-6)).unwrap().feedback()
}

fn ideal(feedback: Feedback) -> Simulation {
    let actuator = Actuator::Active { max_force: f64::INFINITY };
    Simulation {
        car: CAR,
        damper: DamperCurve::linear(CAR.damping),
        feedback,
        actuator,
        stops: None,
        wheel_curve: None,
    }
}

fn class(name: &str, spectrum: Spectrum) -> RandomRoad {
    RandomRoad { roughness: class_roughness(name).unwrap(), spectrum }
}

#[test]
fn long_simulations_converge_on_the_stationary_values() {
    for spectrum in [Spectrum::FirstOrder, Spectrum::BandLimited] {
        let road = class("B", spectrum);
        let heights = Road::Random(road).course(SPEED, 3000.0, 1);
        for feedback in [
            Feedback::default(),
            hand_tuned(),
            Feedback::pid(-15e3, 2e3, -100.0),
            Feedback::skyhook(2500.0),
        ] {
            let (exact, found) = (
                ClosedLoop::new(CAR, feedback).unwrap().stationary(&road, SPEED),
                ideal(feedback).run(&heights).unwrap().deviations(),
            );
            for signal in Signal::ALL {
                assert!(
                    (found[signal] - exact[signal]).abs() <= 0.03 * exact[signal],
                    "{feedback:?}: {found:?} against {exact:?}"
                );
            }
        }
    }
}

#[test]
fn the_tire_never_pulls_and_stops_and_the_actuator_hold_their_limits() {
    let road = Road::Bump { height: 0.1, length: 1.0 }.course(SPEED, 3.0, 0);
    let free = ideal(hand_tuned()).run(&road).unwrap();
    assert!(
        free.airborne > 0.0 && free.extremes()[Signal::DynamicTireLoad][0] == -CAR.static_load()
    );

    let (stops, actuator) = (
        Some(Stops { bump: 0.05, rebound: 0.05, rate: 5e6 }),
        Actuator::Active { max_force: 500.0 },
    );
    let limited = Simulation { stops, actuator, ..ideal(hand_tuned()) }.run(&road).unwrap();
    assert_eq!(limited.extremes()[Signal::Force], [-500.0, 500.0]);
    assert!(limited.on_stops > 0.0 && limited.saturated > 0.0);
    assert!(
        free.extremes()[Signal::Travel][0] < -0.1 && limited.extremes()[Signal::Travel][0] > -0.07
    );
}

#[test]
fn a_semi_active_damper_only_absorbs_and_still_calms_the_body() {
    let (road, soft) = (
        Road::Random(class("C", Spectrum::FirstOrder)).course(SPEED, 100.0, 2),
        DamperCurve::linear(300.0),
    );
    let passive = ideal(Feedback::default()).run(&road).unwrap().deviations();
    let actuator = Actuator::SemiActive { max_damping: 4000.0 };
    let skyhook = Simulation { damper: soft, actuator, ..ideal(Feedback::skyhook(3000.0)) }
        .run(&road)
        .unwrap();
    let (travel, force) = (&skyhook.signals[Signal::Travel], &skyhook.signals[Signal::Force]);
    assert!(
        (1..travel.len() - 1)
            .all(|sample| force[sample] * (travel[sample + 1] - travel[sample - 1]) > -1e-4)
    );
    assert!(
        skyhook.deviations()[Signal::BodyAcceleration] < 0.95 * passive[Signal::BodyAcceleration]
    );
}

#[test]
fn a_dyno_table_with_a_knee_gives_its_own_force() {
    let damper = DamperCurve::from_table(vec![[0.1, 400.0], [0.5, 800.0]]).unwrap();
    for (velocity, force) in [(0.05, 200.0), (0.2, 500.0), (-0.2, -500.0), (1.0, 1300.0)] {
        assert!((damper.force(velocity) - force).abs() < 1e-9);
    }
    assert!((damper.at_wheel(0.5).force(0.4) - 250.0).abs() < 1e-9);
    assert!(
        (damper.equivalent_rate(0.01) - 4000.0).abs() < 1e-6
            && (damper.equivalent_rate(100.0) - 1000.0).abs() < 5.0
    );
}

/// How much a disturbance grows from the third second to the sixth, with the force this late.
fn growth_with_delay(feedback: Feedback, delay: f64) -> f64 {
    let ((a, b), step) = (CAR.state_space(), 2e-6);
    let (mut state, mut peaks) = (nalgebra::Vector4::new(0.01, 0.0, 0.0, 0.0), [0.0_f64; 6]);
    let mut forces = std::collections::VecDeque::from(vec![0.0; (delay / step) as usize]);
    for index in 0..3_000_000 {
        forces.push_back(feedback.force(&<[f64; 4]>::from(state).into(), 0.0));
        state += step * (a * state + b * forces.pop_front().unwrap());
        peaks[index / 500_000] = peaks[index / 500_000].max(state.amax());
    }
    peaks[5] / peaks[2]
}

#[test]
fn the_margins_are_where_the_loop_turns_unstable() {
    let margins = ClosedLoop::new(CAR, hand_tuned()).unwrap().margins();
    let delay = margins.delay_ms.unwrap() / 1000.0;
    assert!(
        growth_with_delay(hand_tuned(), 0.95 * delay) < 1.0
            && growth_with_delay(hand_tuned(), 1.05 * delay) > 1.0
    );
    // Any regulator without a cross term has these.
    assert!(margins.phase_deg.unwrap() >= 60.0 && margins.gain_factor[1].is_none());
    // This law cancels three quarters of the spring.
    let softening = ClosedLoop::new(CAR, Feedback::pid(-15e3, 0.0, 0.0)).unwrap().margins();
    assert!((softening.gain_factor[1].unwrap() - 4.0 / 3.0).abs() < 1e-6);
    assert_eq!(ClosedLoop::new(CAR, Feedback::default()).unwrap().margins().delay_ms, None);
}

/// Kalman's identity, `R |1 + L|² = R + xᴴQx`, holds for the optimal gain alone.
#[test]
fn weights_over_sixteen_decades_give_the_optimal_gain() {
    let mut rng = stream(3, 0);
    for _ in 0..5000 {
        let mut factor = || rng.random_range(0.3..3.0);
        let car = Car {
            body_mass: 400.0 * factor(),
            wheel_mass: 50.0 * factor(),
            spring_rate: 2e4 * factor(),
            damping: 1300.0 * factor(),
            tire_rate: 1.8e5 * factor(),
        };
        let q = [0; 4].map(|_| 10_f64.powf(rng.random_range(0.0..16.0)));
        let lqr = Lqr::new(&car, &Weights::on_states(q, 1.0))
            .unwrap_or_else(|error| panic!("{car:?} {q:?}: {error}"));
        let (a, b) = car.state_space();
        for omega in [0.1, 7.0, 60.0, 900.0] {
            let shifted = nalgebra::Matrix4::identity() * nalgebra::Complex::new(0.0, omega)
                - a.map(nalgebra::Complex::from);
            let x = shifted.lu().solve(&b.map(nalgebra::Complex::from)).unwrap();
            let difference =
                (0..4).map(|i| x[i] * lqr.gain[i]).sum::<nalgebra::Complex<f64>>() + 1.0;
            let expected = 1.0 + (0..4).map(|i| q[i] * x[i].norm_sqr()).sum::<f64>();
            assert!(
                (difference.norm_sqr() / expected - 1.0).abs() < 1e-6,
                "{car:?} {q:?} at {omega}"
            );
        }
    }
}

#[test]
fn each_way_to_have_no_regulator_is_named() {
    let solve = |car, q, r| Lqr::new(&car, &Weights::on_states(q, r)).map(|lqr| lqr.gain);
    assert_eq!(solve(CAR, [1.0, -1e-9, 1.0, 1.0], 1.0), Err(LqrError::Indefinite));
    assert_eq!(solve(CAR, [1.0; 4], 0.0), Err(LqrError::FreeForce));
    assert_eq!(solve(Car { tire_rate: 0.0, ..CAR }, [1.0; 4], 1.0), Err(LqrError::Unstabilizable));
    assert_eq!(solve(Car { damping: 0.0, ..CAR }, [0.0; 4], 1.0), Err(LqrError::Undamped));
    assert!(solve(CAR, [0.0; 4], 1.0).unwrap().iter().all(|gain| gain.abs() < 1e-6));
    assert!(
        solve(Car { damping: 0.0, spring_rate: 0.0, ..CAR }, [1e9, 1e9, 0.0, 0.0], 1.0).is_ok()
    );
    let crossed = Weights { n: [2.0, 0.0, 0.0, 0.0], ..Weights::on_states([1.0; 4], 1.0) };
    assert_eq!(Lqr::new(&CAR, &crossed), Err(LqrError::Indefinite));
}
