//! Agreement with `scipy.json`, which SciPy's Riccati, Lyapunov and ODE solvers computed.

use jounce_ride::*;
use serde_json::Value;

const SPEED: f64 = 60.0 / 3.6;

fn reference() -> Value {
    serde_json::from_str(include_str!("scipy.json")).unwrap()
}

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().unwrap().iter()
}

fn car_of(entry: &Value) -> Car {
    let [body_mass, wheel_mass, spring_rate, damping, tire_rate] =
        ["m_b", "m_w", "k_s", "c_s", "k_t"].map(|key| read(&entry["parameters"][key]));
    Car { body_mass, wheel_mass, spring_rate, damping, tire_rate }
}

fn signal(name: &str) -> Signal {
    Signal::ALL.into_iter().find(|signal| signal.name().starts_with(name)).unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: &Value, tolerance: f64, context: &str) {
    let expected: f64 = read(expected);
    assert!(
        (found - expected).abs() <= tolerance * expected.abs(),
        "{context}: {found} against {expected}"
    );
}

fn check_loop(closed: &ClosedLoop, expected: &Value, frequencies: &[f64], context: &str) {
    let (modes, listed) = (closed.modes(), expected["modes"].as_array().unwrap());
    assert_eq!(modes.len(), listed.len(), "{context}");
    for (mode, listed) in modes.iter().zip(listed) {
        assert_close(mode.frequency_hz, &listed["frequency_hz"], 1e-6, context);
        assert_close(mode.damping_ratio, &listed["damping_ratio"], 1e-6, context);
    }
    for (name, gains) in entries(&expected["transmissibility"]) {
        for (index, &frequency) in frequencies.iter().enumerate() {
            assert_close(
                closed.transmissibility(signal(name), frequency),
                &gains[index],
                1e-6,
                context,
            );
        }
    }
    for (key, spectrum) in [
        ("std_road_first_order", Spectrum::FirstOrder),
        ("std_road_band_limited", Spectrum::BandLimited),
    ] {
        for (class, deviations) in entries(&expected[key]) {
            let found = closed.stationary(
                &RandomRoad { roughness: class_roughness(class).unwrap(), spectrum },
                SPEED,
            );
            for (name, deviation) in entries(deviations) {
                assert_close(
                    found[signal(name)],
                    deviation,
                    1e-6,
                    &format!("{context} {key} {name}"),
                );
            }
        }
    }
}

#[test]
fn gains_costs_modes_transmissibilities_and_deviations_agree() {
    let reference = reference();
    let frequencies: Vec<f64> = read(&reference["conventions"]["frequencies_hz"]);
    for (name, entry) in entries(&reference["cars"]) {
        let car = car_of(entry);
        assert_close(car.static_load(), &entry["static_load"], 1e-12, name);
        let undamped =
            ClosedLoop::new(Car { damping: 1e-4, ..car }, Feedback::default()).unwrap().modes();
        (0..2).for_each(|mode| {
            assert_close(
                undamped[mode].frequency_hz,
                &entry["undamped_frequencies_hz"][mode],
                1e-6,
                name,
            )
        });
        check_loop(
            &ClosedLoop::new(car, Feedback::default()).unwrap(),
            &entry["passive"],
            &frequencies,
            name,
        );
        for (kind, case) in entries(&entry["lqr"]) {
            let context = format!("{name} {kind}");
            let lqr = Lqr::new(
                &car,
                &Weights { q: read(&case["Q"]), n: read(&case["N"]), r: read(&case["R"]) },
            )
            .unwrap();
            for row in 0..4 {
                assert_close(lqr.gain[row], &case["K"][row], 1e-6, &context);
                (0..4).for_each(|column| {
                    assert_close(lqr.cost[row][column], &case["P"][row][column], 1e-6, &context)
                });
            }
            check_loop(
                &ClosedLoop::new(car, lqr.feedback()).unwrap(),
                case,
                &frequencies,
                &context,
            );
        }
        let outputs =
            Lqr::new(&car, &Weights::on_outputs(&car, [0.0, 1.0, 1e3, 1e4], 1e-6)).unwrap();
        (0..4).for_each(|row| {
            assert_close(outputs.gain[row], &entry["lqr"]["cross_term"]["K"][row], 1e-6, name)
        });
    }
}

#[test]
fn the_extremes_over_bumps_agree() {
    let (reference, mut checked) = (reference(), 0);
    for (_, entry) in
        entries(&reference["cars"]).filter(|(_, entry)| entry.get("passive_bumps").is_some())
    {
        for (name, bump) in entries(&entry["passive_bumps"]) {
            let [half_height, length, speed, end] = ["half_height", "width", "speed", "end"]
                .map(|key| read::<f64>(&bump["inputs"][key]));
            let (car, road) = (
                car_of(entry),
                Road::Bump { height: 2.0 * half_height, length }.course(speed, end, 0),
            );
            // A table takes the nonlinear path.
            for damper in [
                DamperCurve::linear(car.damping),
                DamperCurve::from_table(vec![[1.0, car.damping]]).unwrap(),
            ] {
                let actuator = Actuator::Active { max_force: f64::INFINITY };
                let simulation = Simulation {
                    car,
                    damper,
                    feedback: Feedback::default(),
                    actuator,
                    stops: None,
                    wheel_curve: None,
                };
                let extremes = simulation.run(&road).unwrap().extremes();
                for (key, expected) in entries(&bump["extremes"]) {
                    assert_close(extremes[signal(key)][0], &expected["min"], 1e-3, name);
                    assert_close(extremes[signal(key)][1], &expected["max"], 1e-3, name);
                    checked += 1;
                }
            }
        }
    }
    assert!(checked >= 16);
}

#[test]
fn the_comfort_filter_and_the_roads_heights_agree() {
    let standards = &reference()["standards"];
    for row in standards["wk"].as_array().unwrap() {
        let gain = wk_gain(read(&row["frequency_hz"]));
        assert_close(gain, &row["filter"], 1e-6, "wk");
        assert!((gain - read::<f64>(&row["table"])).abs() < 1.5e-3);
    }
    for (key, spectrum) in [
        ("road_height_std_first_order", Spectrum::FirstOrder),
        ("road_height_std_band_limited", Spectrum::BandLimited),
    ] {
        for (class, deviation) in entries(&standards[key]) {
            assert_close(
                RandomRoad { roughness: class_roughness(class).unwrap(), spectrum }.deviation(),
                deviation,
                1e-6,
                key,
            );
        }
    }
}
