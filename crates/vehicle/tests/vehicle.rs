//! A car against closed forms, against itself by other routes, and under abuse.

use std::f64::consts::TAU;

use input::{Document, Source};
use jounce_vehicle::{
    Figure, Handling, HandlingOptions, Maneuver, Run, Schedule, Test, Tracks, Vehicle,
};
use nalgebra::Complex;
use rand::RngExt;

const G: f64 = 9.81;

fn example(name: &str) -> Vehicle {
    Vehicle::read(
        format!("{}/../../examples/{name}/vehicle.toml", env!("CARGO_MANIFEST_DIR")).as_ref(),
    )
    .unwrap()
}

fn handling(vehicle: &Vehicle) -> Handling {
    vehicle.handling(HandlingOptions::default()).unwrap()
}

fn test(test: Test) -> Run {
    Run::Test { test, speed_km_per_h: None, measured: None, seed: 0 }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} against {expected}");
}

/// Equal, level and parallel arms keep each wheel upright and straight, and the springs stand at the
/// wheels. The mass is almost on the road, so no load moves. That leaves the bicycle model.
fn bicycle() -> Vehicle {
    let axle = |name: &str, tie_rod: &str| {
        format!(
            "layout = 'double_wishbone'\naxle = '{name}'\n[points]\nlca_front = [-200, 300, 200]\n\
             lca_rear = [200, 300, 200]\nlca_outer = [0, 750, 200]\nuca_front = [-200, 300, 400]\n\
             uca_rear = [200, 300, 400]\nuca_outer = [0, 750, 400]\ntierod_inner = [150, 300, 300]\n\
             tierod_outer = [150, 750, 300]\nwheel_center = [0, 750, 300]\nspring_lower = [0, 750, 200]\n\
             spring_top = [0, 750, 5200]\n[attachments]\ntierod_inner = '{tie_rod}'\n[wheel]\n\
             radius_mm = 300\n[spring]\nrate_N_per_mm = 30\ncorner_weight_N = 3000\n[vehicle]\n\
             wheelbase_mm = 2500\ncg_height_mm = 500\nfront_brake_share = 0.6\n"
        )
    };
    let table = |name: &str, load: f64, stiffness: f64| {
        format!(
            "[{name}]\nsuspension = '{name}.toml'\nunsprung_mass_kg = 1\nwheel_inertia_kg_m2 = [0, 0.01]\n\
             damping_Ns_per_m = 2000\n[{name}.tire]\nunloaded_radius_mm = {}\nvertical_rate_N_per_mm = 200\n\
             load_N = {load}\nfriction = 4\nload_sensitivity = 0\ncornering_stiffness_N_per_deg = {stiffness}\n",
            300.0 + load / 200.0
        )
    };
    let text = "wheelbase_mm = 2500\n[mass]\ntotal_kg = 1200\nfront_share = 0.6\ncg_height_mm = 5\n\
                body_inertia_kg_m2 = [400, 1794, 1800]\n"
        .to_owned()
        + &table("front", 360.0 * G, 800.0) + &table("rear", 240.0 * G, 900.0);
    let source = Source::new("car.toml", text).unwrap();
    let linked = source
        .with_linked("front.toml", axle("front", "rack"))
        .with_linked("rear.toml", axle("rear", "chassis"));
    Vehicle::from_source(&linked).unwrap()
}

#[test]
fn a_linear_car_gives_the_bicycle_model() {
    let result = handling(&bicycle());
    let figures = &result.summary.figures;
    let (mass, inertia, front, rear, speed) = (1200.0, 1808.75, 1.0, 1.5, 80.0 / 3.6);
    let (at_front, at_rear) = (1600_f64.to_degrees(), 1800_f64.to_degrees());
    let understeer = mass * (0.6 / at_front - 0.4 / at_rear);
    assert_near(figures.get(Figure::Understeer), (G * understeer).to_degrees(), 3e-3);
    assert_near(figures.get(Figure::YawGain), speed / (2.5 + understeer * speed * speed), 3e-3);
    let side_slip = rear / (speed * speed) - 0.4 * mass / at_rear;
    assert_near(figures.get(Figure::SideSlipGradient), (G * side_slip).to_degrees(), 5e-3);

    let moment = front * at_front - rear * at_rear;
    for (row, &frequency) in result.response.frequencies_hz.iter().enumerate() {
        let s = Complex::new(0.0, TAU * frequency);
        let lateral = mass * s + (at_front + at_rear) / speed;
        let yaw = inertia * s + (front * front * at_front + rear * rear * at_rear) / speed;
        let gain = (lateral * front * at_front - moment / speed * at_front)
            / (lateral * yaw - (mass * speed + moment / speed) * moment / speed);
        assert_near(result.response.gains[0][row], gain.norm(), 5e-3);
        assert!((result.response.phases_deg[0][row] - gain.arg().to_degrees()).abs() < 0.3);
    }
}

#[test]
fn ride_frequencies_are_those_of_a_spring_and_a_tire_in_series() {
    let figures = handling(&bicycle()).summary.figures;
    let frequency = |mass: f64| (30e3 * 200e3 / 230e3 / mass).sqrt() / TAU;
    assert_near(figures.get(Figure::FrontRideFrequency), frequency(359.0), 2e-3);
    assert_near(figures.get(Figure::RearRideFrequency), frequency(239.0), 2e-3);
    assert_near(figures.get(Figure::FrontDampingRatio), 1000.0 / (30e3 * 359_f64).sqrt(), 2e-3);
    // With this pitch inertia each axle bounces on its own, so those are the body's two modes.
    let mut modes = [Figure::BounceFrequency, Figure::PitchFrequency].map(|mode| figures.get(mode));
    modes.sort_by(f64::total_cmp);
    assert_near(modes[0], frequency(359.0), 0.04);
    assert_near(modes[1], frequency(239.0), 0.06);
}

#[test]
fn steady_states_balance_and_the_budgets_add_up() {
    for name in ["road-car", "formula-student"] {
        let vehicle = example(name);
        let Handling { summary, steady, .. } = handling(&vehicle);
        let (file, figures) = (vehicle.file(), &summary.figures);
        let downforce =
            0.602 * file.aero.downforce_area_m2 * (summary.speed_km_per_h / 3.6).powi(2);
        let lateral = steady.channel("lateral_acceleration_g");
        assert!(
            lateral.windows(2).all(|pair| pair[1] > pair[0] && pair[1] < pair[0] + 0.05 + 1e-6)
        );
        for row in 0..lateral.len() {
            let loads =
                ["fl", "fr", "rl", "rr"].map(|wheel| steady.channel(&format!("{wheel}_fz_N"))[row]);
            assert_near(loads.iter().sum(), file.mass.total_kg * G + downforce, 1e-3);
        }
        let parts = summary.understeer_budget_deg_per_g.values().flat_map(|budget| budget.parts());
        assert!(
            (parts.map(|part| part.1).sum::<f64>() - figures.get(Figure::Understeer)).abs() < 0.01
        );
        let front_weight =
            figures.get(Figure::FrontLeftWeight) + figures.get(Figure::FrontRightWeight);
        assert_near(front_weight, file.mass.front_share * file.mass.total_kg * G, 1e-3);
        assert!(
            figures.get(Figure::FrontTravel).abs() < 1.0,
            "a spring is trimmed to carry the car"
        );
    }
}

#[test]
fn the_limit_of_a_car_with_no_load_transfer_is_its_friction() {
    let mut vehicle = bicycle();
    let changes =
        [("front.tire.friction", 0.8), ("rear.tire.friction", 0.8), ("front.brake_share", 0.6)];
    vehicle
        .edit(|source| changes.iter().try_for_each(|(key, value)| source.set(key, value)))
        .unwrap();
    let figures = handling(&vehicle).summary.figures;
    assert_near(figures.get(Figure::BrakingLimit), 0.8, 0.02);
    assert_near(figures.get(Figure::TractionLimit), 0.4 * 0.8, 0.01);
    assert_near(figures.get(Figure::LateralLimit), 0.8, 0.03);
}

#[test]
fn a_circle_and_a_constant_speed_meet_in_the_same_state() {
    let vehicle = example("road-car");
    let circle = vehicle
        .handling(HandlingOptions { radius_m: Some(50.0), ..Default::default() })
        .unwrap()
        .steady;
    let row = circle
        .channel("lateral_acceleration_g")
        .iter()
        .position(|g| (g - 0.5).abs() < 1e-6)
        .unwrap();
    let speed_km_per_h = Some(circle.channel("speed_km_per_h")[row]);
    let straight =
        vehicle.handling(HandlingOptions { speed_km_per_h, radius_m: None }).unwrap().steady;
    assert_near(straight.channel("rack_mm")[10], circle.channel("rack_mm")[row], 2e-3);
}

#[test]
fn a_gentle_swept_steer_gives_the_linearized_response() {
    let mut vehicle = example("road-car");
    vehicle.set("tests.lateral_acceleration_g", 0.02).unwrap();
    let (linear, swept) = (
        handling(&vehicle).response,
        vehicle.drive(&test(Test::SweptSteer)).unwrap().response.unwrap(),
    );
    for row in (0..linear.frequencies_hz.len()).filter(|&row| linear.frequencies_hz[row] <= 2.0) {
        assert_near(swept.gains[0][row], linear.gains[0][row], 0.02);
        assert!((swept.phases_deg[0][row] - linear.phases_deg[0][row]).abs() < 1.5);
    }
}

#[test]
fn a_car_stops_stays_stopped_and_drives_off() {
    let maneuver = Maneuver {
        start_speed_km_per_h: 30.0,
        duration_s: 8.0,
        brake_nm: Schedule(vec![[0.0, 2000.0], [5.0, 2000.0], [5.1, 0.0]]),
        drive_nm: Schedule(vec![[5.0, 0.0], [5.1, 900.0]]),
        ..Maneuver::default()
    };
    let history = example("road-car").drive(&Run::Inputs(maneuver)).unwrap().history;
    let (speed, forward) = (history.channel("speed_km_per_h"), history.channel("x_m"));
    assert!(
        speed[400..500].iter().all(|speed| speed.abs() < 0.1)
            && (forward[500] - forward[400]).abs() < 0.01
    );
    // The torque accelerates the mass and the wheels' inertia, against the rolling resistance.
    let expected = (900.0 / 0.3 - 0.0095 * 1480.0 * G) / (1480.0 + 4.3 / 0.093);
    assert_near((speed[800] - speed[700]) / 3.6, expected, 0.02);
}

#[test]
fn wild_inputs_lift_wheels_and_spin_the_car_but_give_no_nan() {
    let mut rng = foundation::random::stream(3, 0);
    let (mut spins, mut lifts) = (0, 0);
    for trial in 0..24 {
        let vehicle = example(["road-car", "formula-student"][trial % 2]);
        let torque = 4.0 * vehicle.file().mass.total_kg;
        let mut schedule = |least: f64, most: f64| {
            Schedule((1..8).map(|time| [f64::from(time), rng.random_range(least..most)]).collect())
        };
        let brake_nm = Schedule(
            schedule(-torque, torque).0.iter().map(|&[at, it]| [at, it.max(0.0)]).collect(),
        );
        let maneuver = Maneuver {
            start_speed_km_per_h: 7.0 * trial as f64,
            duration_s: 8.0,
            rack_mm: schedule(-25.0, 25.0),
            drive_nm: schedule(0.0, torque),
            brake_nm,
            tracks: Some(Tracks::random(256e-6, 500.0, trial as u64)),
            ..Maneuver::default()
        };
        let drive = vehicle.drive(&Run::Inputs(maneuver)).unwrap();
        assert!(
            drive.summary.ended_early.as_ref().is_none_or(|why| why.contains("turns over")),
            "{trial}"
        );
        assert!(
            drive.history.channels.iter().flat_map(|it| &it.values).all(|value| value.is_finite())
        );
        spins += usize::from(drive.summary.spun);
        lifts += usize::from(!drive.summary.lifted_wheels.is_empty());
    }
    assert!(spins > 2 && lifts > 2, "{spins} spins and {lifts} lifts");
}

#[test]
fn a_car_in_a_batch_drives_as_it_does_alone() {
    let cars = ["road-car", "formula-student", "road-car"].map(example);
    let run = Run::Test { test: Test::Bump, speed_km_per_h: Some(50.0), measured: None, seed: 0 };
    for (car, in_batch) in cars.iter().zip(Vehicle::drive_all(&cars, &run)) {
        assert_eq!(in_batch.unwrap().history.channels, car.drive(&run).unwrap().history.channels);
    }
}

#[test]
fn each_random_track_has_its_class_and_a_skyhook_calms_the_body() {
    for track in Tracks::random(64e-6, 4000.0, 1).0 {
        assert_near(ride::Roughness::new(&track).unwrap().level, 64e-6, 0.1);
    }
    let mut vehicle = example("road-car");
    let body_motion = |vehicle: &Vehicle| {
        let history = vehicle.drive(&test(Test::Bump)).unwrap().history;
        let height = history.channel("height_mm");
        height.iter().map(|it| (it - height[0]).powi(2)).sum::<f64>()
    };
    let passive = body_motion(&vehicle);
    let skyhook = indexmap::indexmap! { "gain_Ns_per_m" => 4000, "range_Ns_per_m" => 4000 };
    ["front.skyhook", "rear.skyhook"].iter().for_each(|key| vehicle.set(key, &skyhook).unwrap());
    assert!(body_motion(&vehicle) < 0.9 * passive);
}

#[test]
fn a_variant_is_the_car_of_its_own_files() {
    let vehicle = example("road-car");
    let mut values = vehicle.parameters().values().to_vec();
    for (key, factor) in [
        ("mass.total_kg", 1.1),
        ("rear.points.tierod_inner", 1.05),
        ("front.damper.knee_m_per_s", 2.0),
    ] {
        values[vehicle.parameters().slots(key).unwrap().start] *= factor;
    }
    let (variant, files) = (vehicle.variant(&values), vehicle.variant(&values).files());
    let link =
        |source: Source, (name, text): &(String, String)| source.with_linked(name, text.as_str());
    let source = files.iter().fold(Source::new("vehicle.toml", &files[0].1).unwrap(), link);
    let reread = handling(&Vehicle::from_source(&source).unwrap()).summary.figures;
    for (figure, value) in handling(&variant).summary.figures.iter() {
        assert!((reread.get(figure) - value).abs() <= 1e-4 * (1.0 + value.abs()), "{figure:?}");
    }
}

#[test]
fn bad_input_gets_its_cause() {
    let refusal =
        |key: &str, value: f64| example("formula-student").set(key, value).unwrap_err().to_string();
    assert!(refusal("front.unsprung_mass_kg", 70.0).contains("masses do not add up"));
    assert!(refusal("mass.total_kg", 1900.0).contains("fitted around 750 N"));
    assert!(refusal("rear.brake_share", 0.5).contains("add up to"));
    assert!(refusal("front.tire.cornering_stiffness_N_per_deg", 27_000.0).contains("per radian"));
    assert!(refusal("mass.front_share", 47.0).contains("between 0.05 and 0.95"));
    let two_fronts = example("road-car").set("rear.suspension", "front.toml").unwrap_err();
    assert!(two_fronts.to_string().contains("second front axle"));
}

#[test]
fn the_limits_load_cases_move_each_wheel_as_far_as_the_car_does() {
    let vehicle = example("road-car");
    let result = handling(&vehicle);
    for (axle, wheels) in [["fr", "fl"], ["rr", "rl"]].into_iter().enumerate() {
        let mut suspension = vehicle.suspensions()[axle].clone();
        suspension.set("loads", &result.load_cases[axle]).unwrap();
        let loads = suspension.design_loads().unwrap();
        let in_turn: Vec<_> =
            loads.figures.corners.iter().filter(|it| it.case == "left_turn").collect();
        assert_eq!(in_turn.len(), 2);
        for (corner, wheel) in in_turn.into_iter().zip(wheels) {
            let in_car = result.steady.channel(&format!("{wheel}_travel_mm")).last().unwrap();
            assert_near(corner.travel_mm, *in_car, 0.1);
        }
    }
}

#[test]
fn understeer_does_not_turn_into_oversteer_at_large_steer_angles() {
    let vehicle = example("road-car");
    let at = |speed| {
        let options = HandlingOptions { speed_km_per_h: Some(speed), radius_m: None };
        vehicle.handling(options).unwrap().summary
    };
    assert!(at(25.0).figures.get(Figure::UndersteerNearLimit) > 1.0);
    // A slow car steers further for each g, so its caster gives it more camber. Nothing else changes.
    let [slow, fast] = [15.0, 80.0].map(at).map(|summary| {
        summary.figures.get(Figure::Understeer) - summary.understeer_budget_deg_per_g[0].camber
    });
    assert!((slow - fast).abs() < 0.1, "{slow} against {fast}");
}

#[test]
fn a_step_steer_above_the_critical_speed_is_refused() {
    let mut vehicle = bicycle();
    vehicle.set("rear.tire.cornering_stiffness_N_per_deg", 400.0).unwrap();
    // The bicycle model's critical speed is the root of the wheelbase over the oversteer.
    let oversteer = 1200.0 * (0.4 / 800_f64.to_degrees() - 0.6 / 1600_f64.to_degrees());
    let critical = 3.6 * (2.5 / oversteer).sqrt();
    let step = |share: f64| {
        let speed_km_per_h = Some(share * critical);
        vehicle.drive(&Run::Test { test: Test::StepSteer, speed_km_per_h, measured: None, seed: 0 })
    };
    assert!(step(0.9).is_ok());
    assert!(step(1.1).unwrap_err().to_string().contains("unstable"));
}

#[test]
fn a_tire_that_lifts_the_car_says_by_how_much() {
    let mut vehicle = bicycle();
    assert_eq!(handling(&vehicle).summary.warnings.iter().find(|it| it.contains("drawn")), None);
    vehicle.set("rear.tire.unloaded_radius_mm", 320.0 + 240.0 * G / 200.0).unwrap();
    let warnings = handling(&vehicle).summary.warnings.join("\n");
    assert!(warnings.contains("the rear tires hold the car 20 mm higher"), "{warnings}");
}
