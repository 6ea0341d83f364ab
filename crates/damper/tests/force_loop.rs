//! The physical damper against closed forms, and the force loop that is trained on it.

use jounce_damper::{
    ActiveDamper, Controller, Excitation, Hydraulics, Inverse, Mode, RoadTest, Scenario,
};

#[test]
fn a_steady_pressure_passes_the_flow_that_makes_it() {
    let damper = ActiveDamper::default();
    // With the rod at rest, the pump's flow leaves one chamber by bleed and relief valve, and
    // enters the other by its check valve.
    for (pressure, current) in [(1e6, 0.1), (4e6, 0.6), (5e6, 1.8)] {
        let relief = f64::max(0.0, pressure - 1.5e5 - 6e6 * current) / 3e9;
        let flow = 1.5e-8 * pressure / f64::sqrt(pressure + 2e5) + relief;
        let mut state = Hydraulics::default();
        (0..3000).for_each(|_| damper.advance(&mut state, [current, 0.0, flow], [0.0; 2]));
        let expected = 5e-4 * pressure + 7e-4 * 5e8 * flow;
        assert!((damper.force(&state, 0.0) / expected - 1.0).abs() < 1e-9, "{pressure}");
    }
}

#[test]
fn only_the_pump_adds_energy() {
    let work = |command| {
        let samples = ActiveDamper::default().dyno_loop(command);
        samples.iter().map(|at| at.force * at.velocity).sum::<f64>()
    };
    let absorbed = [0.0, 0.2, 0.4].map(|current| work([current, current, 0.0]));
    assert!(absorbed[0] > 0.0 && absorbed.is_sorted(), "{absorbed:?}");
    let pumped = ActiveDamper::default().dyno_loop([0.9, 0.9, 4e-4]);
    assert!(pumped.iter().any(|at| at.velocity < -0.2 && at.force > 1000.0));
}

#[test]
fn the_passive_car_on_waves_has_its_frequency_response() {
    // |z̈_b / z_r| = ω² k_t |s| / |(s - m_b ω²)(s + k_t - m_w ω²) - s²|, with s = k_s + i c_s ω.
    let omega = 4.0 * std::f64::consts::TAU;
    let (body, wheel) = (375.0 * omega * omega, 200e3 - 29.5 * omega * omega);
    let (real, imaginary) = (20_580.0, 772.0 * omega);
    let below = f64::hypot(real * (wheel - body) - body * wheel, imaginary * (wheel - body));
    let expected = 0.03 * omega * omega * 200e3 * f64::hypot(real, imaginary) / below;
    let steady = &RoadTest::Waves.drive(None).unwrap().accelerations[4000..];
    let amplitude = (2.0 * steady.iter().map(|value| value * value).sum::<f64>() / 1000.0).sqrt();
    assert!((amplitude / expected - 1.0).abs() < 5e-3, "{amplitude} {expected}");
}

#[test]
fn the_loop_learns_to_track_and_beats_its_parts() {
    let damper = ActiveDamper::default();
    let log = damper.training_log(Excitation::Ruled);
    for seed in 0..5 {
        let (inverse, learning) = Inverse::train(&log, seed);
        assert!(*learning.test.errors.last().unwrap() < 0.2 * learning.test.errors[0]);
        let controller = Controller::new(damper.clone(), inverse, seed);
        for scenario in [Scenario::Chirp, Scenario::Sine] {
            let [both, pid, network] = [Mode::NetworkAndPid, Mode::PidAlone, Mode::NetworkAlone]
                .map(|mode| scenario.run(&controller, mode).rms_error_share());
            assert!(both < 0.01 && both < pid && both < network, "{seed} {scenario:?}");
        }
        let settling = Scenario::Step.run(&controller, Mode::NetworkAndPid).settling_time();
        assert!(settling.is_some_and(|time| time <= 0.06), "{seed}");
        assert!(
            RoadTest::Bump.drive(Some(&controller)).unwrap().peak()
                < 0.5 * RoadTest::Bump.drive(None).unwrap().peak(),
            "{seed}"
        );

        let mut force_loop = controller.start(Mode::NetworkAndPid);
        force_loop.step([0.0; 2], 0.0, 0.0);
        let steps = || {
            for at in &log[..1000] {
                let command = force_loop.step([at.position, at.velocity], 1e9 * at.force, at.force);
                assert_eq!(damper.clamped(command), command);
            }
        };
        assert_eq!(allocation_counter::measure(steps).count_total, 0);
    }
}
