//! Damper models in a car, against passive dampers and against the quarter car.

use input::{Document, Source};
use jounce_vehicle::{Drive, Figure, HandlingOptions, Maneuver, Run, Test, Tracks, Vehicle};
use ride::{Car, Road, Sensed, Signal, Simulation, Strut};
use shock::{DamperFile, DamperTable, NamedFiles};

const VALVE: &str = include_str!("../../../examples/semi-active/damper.toml");
/// At 1 A this is a plain rate of 2500 N s/m.
const LINEAR_VALVE: &str = "current_A = [0, 2]\ndamping_Ns_per_m = [1000, 4000]\nknee_m_per_s = 1\n\
                            high_speed_slope = 1\ncompression_share = 1\nfriction_N = 0\nlag_s = 0";
/// The weights and the bias of an agent that reads every sensor.
const AGENT_PARAMETERS: [f64; 7] = [0.0, 0.0, 0.1, 1.0, 0.2, 0.2, 0.0];

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} against {expected}");
}

/// The example road car, with these keys in place of each axle's damper.
fn road_car(keys: &str, valve: &str) -> Result<Vehicle, input::Error> {
    let path = format!("{}/../../examples/road-car/vehicle.toml", env!("CARGO_MANIFEST_DIR"));
    let mut source = Source::read(path.as_ref())?.with_linked("valve.toml", valve);
    source = source.with_linked("dyno.csv", "velocity (mm/s),force (N)\n100,250\n1000,2500\n");
    source.remove("front.damper")?;
    source.remove("rear.damper")?;
    let text = source.text().replace("\nsuspension =", &format!("\n{keys}\nsuspension ="));
    Vehicle::from_source(&source.with_text(text)?)
}

fn on_road(vehicle: &Vehicle) -> Drive {
    let run = Run::Test { test: Test::Road, speed_km_per_h: None, measured: None, seed: 0 };
    vehicle.drive(&run).unwrap()
}

#[test]
fn a_linear_model_and_a_dyno_file_ride_as_the_same_plain_rate() {
    let plain = road_car("damping_Ns_per_m = 2500", "").unwrap();
    let handling = |it: &Vehicle| it.handling(HandlingOptions::default()).unwrap().summary.figures;
    for keys in [
        "damper = { model = 'valve.toml', command = 1 }",
        "damper = { command = 0, model = 'valve.toml' }\ndamping_Ns_per_m = 1500",
        "damper_table = 'dyno.csv'",
    ] {
        let other = road_car(keys, LINEAR_VALVE).unwrap();
        // The model's force comes half a millisecond late, which stiffens the wheel a little.
        for (figure, value) in on_road(&plain).summary.figures.iter() {
            assert_near(on_road(&other).summary.figures.get(figure), value, 0.025);
        }
        for figure in [Figure::FrontDampingRatio, Figure::BounceDamping, Figure::RollDamping] {
            assert_near(handling(&other).get(figure), handling(&plain).get(figure), 1e-3);
        }
    }
}

/// Four quarter cars of 300 kg and 40 kg: long, level and parallel arms, a spring and a damper at
/// each wheel, and a pitch inertia that leaves the axles uncoupled.
fn four_quarter_cars(damper: &str, agent: &str) -> Source {
    let axle = |name: &str, tie_rod: &str| {
        format!(
            "layout = 'double_wishbone'\naxle = '{name}'\n[points]\nlca_front = [-200, 30, 200]\n\
             lca_rear = [200, 30, 200]\nlca_outer = [0, 750, 200]\nuca_front = [-200, 30, 400]\n\
             uca_rear = [200, 30, 400]\nuca_outer = [0, 750, 400]\ntierod_inner = [150, 30, 300]\n\
             tierod_outer = [150, 750, 300]\nwheel_center = [0, 750, 300]\nspring_lower = [0, 750, 200]\n\
             spring_top = [0, 750, 5200]\n[attachments]\ntierod_inner = '{tie_rod}'\n[wheel]\n\
             radius_mm = 300\n[spring]\nrate_N_per_mm = 25\ncorner_weight_N = 3000\n[vehicle]\n\
             wheelbase_mm = 2500\ncg_height_mm = 500\nfront_brake_share = 0.6\n"
        )
    };
    let table = |name: &str| {
        format!(
            "[{name}]\nsuspension = '{name}.toml'\nunsprung_mass_kg = 40\nwheel_inertia_kg_m2 = [0, 0.5]\n\
             [{name}.damper]\n{damper}\n[{name}.tire]\nunloaded_radius_mm = 316.7\n\
             vertical_rate_N_per_mm = 200\nload_N = 3335\nfriction = 1\ncornering_stiffness_N_per_deg = 800\n"
        )
    };
    let text =
        "wheelbase_mm = 2500\n[mass]\ntotal_kg = 1360\nfront_share = 0.5\ncg_height_mm = 300\n\
                body_inertia_kg_m2 = [400, 1875, 1900]\n"
            .to_owned()
            + &table("front")
            + &table("rear");
    let source = Source::new("car.toml", text).unwrap();
    (source.with_linked("front.toml", axle("front", "rack")))
        .with_linked("rear.toml", axle("rear", "chassis"))
        .with_linked("valve.toml", VALVE)
        .with_linked("policy.json", agent)
}

fn agent() -> shock::Agent {
    let random = &mut foundation::random::stream(0, 0);
    let mut network = learn::Network::new(6, &[(1, learn::Activation::Tanh)], random);
    network.parameters_mut().copy_from_slice(&AGENT_PARAMETERS);
    shock::Agent { sizes: [0.2, 0.01, 0.1, 1.5, 15.0], network, commands: [0.4, 1.6] }
}

#[test]
fn each_corner_under_each_law_moves_as_a_quarter_car() {
    let (speed, duration_s, agent) = (20.0, 20.0, agent());
    let track = Tracks::random(64e-6, 1.1 * speed * duration_s, 3).0[0].clone();
    let mut course = Road::Measured(track.clone()).course(speed, duration_s, 0);
    let step = course.step;
    course
        .heights
        .iter_mut()
        .enumerate()
        .for_each(|(at, it)| *it = track.at(at as f64 * step * speed));
    let run = Run::Inputs(Maneuver {
        start_speed_km_per_h: 3.6 * speed,
        duration_s,
        tracks: Some(Tracks([track.clone(), track])),
        ..Maneuver::default()
    });
    let quarter = Simulation::passive(Car {
        body_mass: 300.0,
        wheel_mass: 40.0,
        spring_rate: 25e3,
        damping: 0.0,
        tire_rate: 200e3,
    });
    let rms = |values: Vec<f64>| {
        (values.iter().map(|it| it * it).sum::<f64>() / values.len() as f64).sqrt()
    };
    for law in ["command = 0.7", "command = 0.6\nskyhook_gain = 0.8", "agent = 'policy.json'"] {
        let source =
            four_quarter_cars(&format!("model = 'valve.toml'\n{law}"), &input::versioned(&agent));
        let history = Vehicle::from_source(&source).unwrap().drive(&run).unwrap().history;

        let table: DamperTable = source.get("front.damper").unwrap().unwrap();
        let model = &DamperFile::open(&source.linked("valve.toml")).unwrap();
        let files =
            NamedFiles { model, judge: None, agent: table.agent.is_some().then_some(&agent) };
        let own = table.install(files, &source, "front.damper").unwrap();
        let mut controller = own.law.controller(own.model.commands());
        let strut = Strut {
            damper: &mut *own.model.start(),
            controller: &mut |sensed: &Sensed| controller(sensed),
            motion_ratio: 1.0,
        };
        let (trace, log) = quarter.run_with(&course, strut, |_| 0.0).unwrap();

        for wheel in ["fl", "rr"] {
            let channel = |name: &str| history.channel(&format!("{wheel}_{name}")).to_vec();
            let change =
                |name: &str| channel(name).iter().map(|it| it - channel(name)[0]).collect();
            let logged = |of: fn(&ride::Sample) -> f64| rms(log.iter().map(of).collect());
            let ratios = [
                rms(change("fz_N")) / rms(trace.signals[Signal::DynamicTireLoad].clone()),
                rms(change("travel_mm")) / 1e3 / rms(trace.signals[Signal::Travel].clone()),
                rms(channel("damper_force_N")) / logged(|it| it.force),
                rms(channel("damper_command")) / logged(|it| it.command[0]),
            ];
            println!("{law:?} {wheel} {ratios:?}");
            ratios.into_iter().for_each(|ratio| assert_near(ratio, 1.0, 0.04));
        }
    }
}

#[test]
fn skyhook_has_more_comfort_than_the_fixed_command_that_holds_the_road_as_well() {
    let figures = |law: &str| {
        let car = road_car(&format!("damper = {{ model = 'valve.toml', {law} }}"), VALVE).unwrap();
        let figures = on_road(&car).summary.figures;
        [Figure::VerticalComfort, Figure::LoadVariation].map(|figure| figures.get(figure))
    };
    let [comfort, holding] = figures("command = 0.6, skyhook_gain = 0.8");
    for command in [0.4, 0.5, 0.6, 0.7, 0.8, 1.0, 1.3, 1.6] {
        let [fixed_comfort, fixed_holding] = figures(&format!("command = {command}"));
        assert!(fixed_holding > holding || fixed_comfort > comfort, "{command}");
    }
}

#[test]
fn a_variant_has_its_own_gains_and_its_files_stand_alone() {
    let keys = "damper = { model = 'valve.toml', command = 0.6, skyhook_gain = 0.3 }\ndamper_table = 'dyno.csv'";
    let vehicle = road_car(keys, VALVE).unwrap();
    let mut values = vehicle.parameters().values().to_vec();
    for key in ["front.damper.command", "rear.damper.skyhook_gain"] {
        values[vehicle.parameters().slots(key).unwrap().start] = 0.9;
    }
    let variant = vehicle.variant(&values);
    let files = variant.files();
    let link =
        |source: Source, (name, text): &(String, String)| source.with_linked(name, text.as_str());
    let source = files.iter().fold(Source::new("nowhere/vehicle.toml", &files[0].1).unwrap(), link);
    let wanted = [Figure::VerticalComfort, Figure::FrontDampingRatio, Figure::RearDampingRatio];
    let [given, varied, reread] = [vehicle, variant, Vehicle::from_source(&source).unwrap()]
        .map(|it| it.figures(&wanted).unwrap());
    for figure in wanted {
        assert_near(reread.get(figure), varied.get(figure), 1e-3);
        assert!(varied.get(figure) > 1.01 * given.get(figure), "{figure:?}");
    }
}

#[test]
fn a_bad_damper_gets_its_key_and_its_cause() {
    for (keys, cause) in [
        (
            "damper = { model = 'valve.toml', command = 3 }",
            "front.damper.command: make this between 0.400",
        ),
        ("damper = { model = 'valve.toml', skyhook_gain = 3 }", "give `command`"),
        ("damper = { model = 'missing.toml' }", "front.damper.model: there is no file"),
        ("damper = { modle = 'valve.toml' }", "`model`"),
        ("damper = { command = 1 }", "model"),
        ("damper = { knee_m_per_s = 0.1 }", "low_speed_bump_Ns_per_m"),
        ("damper = 'valve.toml'", "front.damper: found the text"),
        ("damper = { model = 'valve.toml', agent = 'valve.toml' }", "is damaged"),
        (
            "damper.model = 'valve.toml'\nskyhook = { gain_Ns_per_m = 1, range_Ns_per_m = 1 }",
            "`skyhook_gain`",
        ),
        ("damper_table = 'valve.toml'", "valve.toml"),
        ("", "give one of"),
    ] {
        let message = road_car(keys, VALVE).unwrap_err().to_string();
        assert!(message.contains(cause), "{keys}: {message}");
    }
}
