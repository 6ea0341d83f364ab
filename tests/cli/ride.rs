//! `jounce ride`, run as a user runs it.

use serde_json::Value;

use crate::workshop::Workshop;

/// A folder with the example's ride file changed.
pub fn workshop(changes: &[(&str, &str)]) -> Workshop {
    let workshop = Workshop::new();
    workshop.summary("new quarter-car .");
    let mut text = workshop.read("ride.toml");
    for (old, new) in changes {
        assert!(text.contains(old), "{old}");
        text = text.replacen(old, new, 1);
    }
    workshop.write("ride.toml", text);
    workshop
}

fn figure(workshop: &Workshop, pointer: &str) -> f64 {
    workshop.summary("ride ride.toml").pointer(pointer).unwrap().as_f64().unwrap()
}

pub const SHORT: (&str, &str) = ("[road]", "[road]\nduration_s = 5");

#[test]
fn the_example_gives_scipys_gain_and_deviations() {
    let workshop = workshop(&[SHORT]);
    let summary = workshop.summary("ride ride.toml --out drive");
    for (pointer, expected) in [
        ("/gain/0", -154_355.957_741_6),
        ("/stationary/body_displacement_m", 0.008_375_826_52),
        ("/stationary/force_N", 429.636_438_5),
        ("/limit_shares/dynamic_tire_load_N", 1.039_115_467),
        ("/passive/stationary/body_displacement_m", 0.031_915_372_36),
    ] {
        assert!(
            (summary.pointer(pointer).unwrap().as_f64().unwrap() / expected - 1.0).abs() < 1e-8,
            "{pointer}"
        );
    }
    assert!(summary["warnings"][0].as_str().unwrap().contains("over their limit, by 3.9%"));
    assert_eq!(workshop.column("drive/time.csv", "time_s")[5000], "5");
}

const CURVE: &str = "[[-1.0,-1100],[-0.3,-480],[-0.1,-230],[0,0],[0.1,420],[0.3,950],[1.0,2100]]";
const BUMP: &str = "speed_km_per_h = 40\nbump = { height_mm = 100, length_m = 2 }";
pub const CLASS_C: &str = "speed_km_per_h = 80\nclass = 'C'";

/// A folder with a passive car on the MacPherson example, whose corner weight is 3,899 N.
pub fn strut(road: &str, changes: &[(&str, &str)]) -> Workshop {
    let workshop = Workshop::new();
    workshop.summary("new macpherson strut");
    let mut text = format!(
        "[car]\nsuspension = 'strut/suspension.toml'\nbody_mass_kg = 355\nwheel_mass_kg = 42\n\
         tire_rate_N_per_mm = 230\ndamper_table = {CURVE}\n[road]\n{road}\n\
         [tuning]\nminimize = 'wk_acceleration'\nmax_tire_load_share = 0.75\n"
    );
    for (old, new) in changes {
        assert!(text.contains(old), "{old}");
        text = text.replacen(old, new, 1);
    }
    workshop.write("ride.toml", text);
    workshop
}

pub fn number(summary: &Value, pointer: &str) -> f64 {
    summary.pointer(pointer).unwrap().as_f64().unwrap()
}

#[test]
fn a_suspension_file_gives_the_wheel_rate_and_the_motion_ratio() {
    let gradients = &workshop(&[]).summary("analyze suspension.toml")["gradients"];
    let [rate, ratio, weight] = ["wheel_rate_N_per_mm", "motion_ratio", "vertical_force_N"]
        .map(|key| gradients[key].as_f64().unwrap());
    let body = ("400", &*(weight / 9.81 - 50.0).to_string());
    let linked =
        workshop(&[SHORT, body, ("spring_rate_N_per_mm = 20", "suspension = \"suspension.toml\"")]);
    let typed = workshop(&[
        SHORT,
        ("1300", &(1300.0 * ratio * ratio).to_string()),
        ("mm = 20", &format!("mm = {rate}")),
        body,
    ]);
    let [linked, typed] = [linked, typed].map(|workshop| figure(&workshop, "/stationary/travel_m"));
    assert!((linked / typed - 1.0).abs() < 1e-6);
}

#[test]
fn the_suspensions_stop_acts_unless_the_ride_file_has_its_own() {
    let peak = "/extremes/body_acceleration_m_per_s2/1";
    let own = strut(BUMP, &[]).summary("ride ride.toml");
    assert!((19.0..20.5).contains(&number(&own, peak)) && number(&own, "/on_stops_share") > 0.01);
    assert_eq!(own["judged_on"], "peak");
    let share = number(&own, "/extremes/dynamic_tire_load_N/1") / (0.75 * 397.0 * 9.81);
    assert!((number(&own, "/limit_shares/dynamic_tire_load_N") / share - 1.0).abs() < 1e-9);
    let with_stops = |gap: u32| {
        let stops =
            format!("[stops]\nbump_mm = {gap}\nrebound_mm = 80\nrate_N_per_mm = 135\n[road]");
        figure(&strut(BUMP, &[("[road]", &stops)]), peak)
    };
    assert!((with_stops(46) - 19.0).abs() < 0.5 && with_stops(200) < 11.5);
}

#[test]
fn the_body_feels_the_force_and_the_motion_ratio_that_analyze_gives() {
    let workshop = strut(BUMP, &[(&format!("damper_table = {CURVE}"), "damping_Ns_per_m = 1500")]);
    let suspension = workshop.read("strut/suspension.toml");
    workshop.write(
        "wide.toml",
        suspension.replace("[-80, 70]", "120").replace("samples = 21", "samples = 961"),
    );
    workshop.summary("analyze wide.toml --out rig");
    let rest = number(&workshop.summary("ride ride.toml --out drive"), "/ride_height_change_m");
    let [forces, ratios] = ["vertical_force_N", "motion_ratio"]
        .map(|name| workshop.numbers("rig/parallel_travel.csv", name));
    let [times, travels, accelerations] = ["time_s", "travel_m", "body_acceleration_m_per_s2"]
        .map(|name| workshop.numbers("drive/time.csv", name));
    let errors = (1..times.len() - 1).map(|at| {
        let velocity = (travels[at + 1] - travels[at - 1]) / (times[at + 1] - times[at - 1]);
        let place = (120.0 - 1000.0 * (travels[at] + rest)) / 0.25;
        let [force, ratio] = [&forces, &ratios].map(|column| {
            let row = place as usize;
            column[row] + place.fract() * (column[row + 1] - column[row])
        });
        force - 397.0 * 9.81 - 1500.0 * ratio * ratio * velocity - 355.0 * accelerations[at]
    });
    // The motion ratio jumps at each kink of the stop, so single samples depend on the grid.
    let error = (errors.map(|error| error * error).sum::<f64>() / times.len() as f64).sqrt();
    assert!(error < 2.0, "{error} N, where the peak is about 7,000");
}

#[test]
fn limits_are_judged_on_the_real_damper_curve() {
    let workshop = strut(CLASS_C, &[(CURVE, "[[-1,-814],[-0.1,-220],[0,0],[0.1,660],[1,2442]]")]);
    workshop.write("ride.toml", workshop.read("ride.toml") + "max_travel_mm = 40");
    let summary = workshop.summary("ride ride.toml --out drive");
    assert_eq!(summary["judged_on"], "simulated");
    assert!((number(&summary, "/limit_shares/dynamic_tire_load_N") - 1.009).abs() < 0.004);
    // The firm rebound draws the car down, toward one side of the travel's limit.
    let travels = workshop.numbers("drive/time.csv", "travel_m");
    let mean = travels.iter().sum::<f64>() / travels.len() as f64;
    let share = (3.0 * number(&summary, "/simulated/travel_m") - mean) / 0.04;
    assert!(mean < -0.005 && (number(&summary, "/limit_shares/travel_m") - share).abs() < 1e-6);
    let printed = String::from_utf8(workshop.run("ride ride.toml").stdout).unwrap();
    assert!(printed.starts_with("standard deviation, simulated"), "{printed}");
}

#[test]
fn a_car_rests_where_its_suspension_carries_it() {
    // `analyze` gives the 1,884 N of this body and wheel at 71.5 mm of rebound.
    let light = strut(BUMP, &[("355", "150")]).summary("ride ride.toml");
    assert!((number(&light, "/ride_height_change_m") - 0.0715).abs() < 1e-4);
    assert!(light["warnings"].to_string().contains("rests 71.5 mm above its design height"));
    for body in ["100", "900"] {
        let message = strut(BUMP, &[("355", body)]).failure("ride ride.toml", 2);
        assert!(
            message.contains("carries 3899 N") && message.contains("corner_weight_N"),
            "{message}"
        );
    }
}

#[test]
fn a_dyno_table_may_name_its_directions() {
    let workshop = workshop(&[]);
    workshop.write(
        "ride.toml",
        "[car]\nbody_mass_kg = 400\nwheel_mass_kg = 50\nspring_rate_N_per_mm = 20\ndamper_table = 'dyno.csv'\n\
         tire_rate_N_per_mm = 180\n[road]\nspeed_km_per_h = 60\nclass = 'C'\nduration_s = 20",
    );
    let comfort = |table: &str| {
        workshop.write("dyno.csv", table);
        figure(&workshop, "/simulated/wk_acceleration_m_per_s2")
    };
    let signed = comfort("Velocity (mm/s),Force (N)\n-1001,-1250\n-499,-810\n502,1320\n998,2100\n");
    assert!((signed - 0.973).abs() < 5e-4);
    for table in [
        "Direction,Velocity (mm/s),Force (N)\nbump,1001,1250\nbump,499,810\nrebound,502,1320\nrebound,998,2100",
        "Velocity (mm/s),Force (N),Stroke\n1001,1250,Compression\n499,810,\n-502,-1320,Extension\n-998,-2100,",
        "Dir,Speed (mm/s),Load (N)\nC,0,0\nC,499,-810\nC,1001,-1250\nR,0,0\nR,502,1320\nR,998,2100",
        "Velocity (mm/s),Bump (N),Rebound force (N)\n499,810,\n502,,-1320\n998,,-2100\n1001,1250,",
        "Comp speed (mm/s),Comp force (N),Reb speed (mm/s),Reb force (N)\n499,810,502,1320\n1001,1250,998,2100",
    ] {
        assert_eq!(comfort(table), signed, "{table}");
    }
    for (table, cause) in [
        ("Direction,Velocity (mm/s),Force (N)\nup,499,810\ndown,998,2100", "no known direction"),
        ("Direction,Velocity (mm/s),Force (N)\n1,499,810\n-1,998,2100", "no known direction"),
        ("Velocity (mm/s),Force (N)\n1001,1250\n499,810\n502,1320\n998,2100", "were mixed"),
        ("Speed (mm/s),Bump (N),Rebound (N)\n499,810,\n1001,1250,", "no values under `Rebound"),
    ] {
        workshop.write("dyno.csv", table);
        assert!(workshop.failure("ride ride.toml", 2).contains(cause), "{table}");
    }
}

#[test]
fn a_dyno_file_in_other_units_is_the_same_damper() {
    let typed =
        workshop(&[SHORT, ("damping_Ns_per_m = 1300", "damper_table = [[0.1, 400], [0.5, 800]]")]);
    let saved = workshop(&[SHORT, ("damping_Ns_per_m = 1300", "damper_table = \"dyno.csv\"")]);
    saved.write("dyno.csv", "Dyno run 4;\r\n\r\nForce;Speed\r\nkN;mm/s\r\n0,4;100\r\n0,8;500\r\n");
    let [typed, from_file] =
        [&typed, &saved].map(|workshop| figure(workshop, "/simulated/travel_m"));
    assert!((typed / from_file - 1.0).abs() < 1e-12);
    saved.write("dyno.csv", "force,velocity\n400,100\n800,500\n");
    assert!(saved.failure("ride ride.toml", 2).contains("with its unit"));
}

#[test]
fn a_clipped_regulator_has_no_stationary_figures() {
    let summary =
        workshop(&[SHORT, ("[tuning]", "[actuator]\nsemi_active_Ns_per_m = 3000\n[tuning]")])
            .summary("ride ride.toml");
    assert!(
        summary["stationary"].is_null()
            && summary["margins"].is_null()
            && summary["saturated_share"].as_f64().unwrap() > 0.1
    );
}

#[test]
fn gains_too_high_to_simulate_keep_their_exact_figures() {
    let workshop = workshop(&[
        SHORT,
        ("3e4, 100, 100, 0.01", "1e9, 1e9, 1e9, 1e9"),
        ("r = 1e-6", "r = 1e-12"),
    ]);
    let summary = workshop.summary("ride ride.toml");
    assert!(summary["stationary"]["force_N"].is_f64() && summary["simulated"]["force_N"].is_null());
    assert!(summary["warnings"].to_string().contains("too fast to simulate"));
}

#[test]
fn bad_input_gets_its_cause_named_at_its_line() {
    let lqr = "q = [3e4, 100, 100, 0.01]\nr = 1e-6";
    for (changes, line, cause) in [
        (&[("400", "-400")][..], "body_mass", "above zero"),
        (&[("3e4, 100,", "3e4, -100,")], "q =", "indefinite"),
        (&[("r = 1e-6", "r = 0")], "r = 0", "above zero"),
        (&[("mm = 180", "mm = 0")], "tire_rate", "unstabilizable"),
        (&[("mm = 180", "mm = 180000")], "tire_rate", "as if in N/m"),
        (&[("512e-6", "512")], "roughness", "class C is 256e-6"),
        (&[("roughness_m3 = 512e-6", "class = \"C-E\"")], "class", "a border such as"),
        (&[("1300", "0"), ("3e4, 100, 100, 0.01", "0, 0, 0, 0")], "q =", "no damping"),
        (
            &[("controller.lqr", "controller.pid"), (lqr, "proportional_N_per_m = -30000")],
            "controller",
            "not stable",
        ),
    ] {
        let message = workshop(changes).failure("ride ride.toml", 2);
        assert!(
            message
                .split_once('\n')
                .is_some_and(|(first, quoted)| first.contains(cause) && quoted.contains(line)),
            "{message}"
        );
    }
}
