//! `jounce tune`, run as a user runs it.

use std::fs;

use crate::ride::{CLASS_C, SHORT, number, strut, workshop};
use crate::workshop::Workshop;

#[test]
fn the_tuned_file_keeps_its_comments_and_rides_as_reported() {
    let workshop = workshop(&[SHORT]);
    let summary = workshop.summary("tune ride.toml --out tuned");
    let displacement = summary["tuned"]["stationary"]["body_displacement_m"].as_f64().unwrap();
    assert!((displacement / 3.3655e-3 - 1.0).abs() < 1e-3);
    assert!(summary["q"][0] == 1e7 && summary["r"] == 1e-6);
    assert!(summary["warnings"][0].as_str().unwrap().contains("rides worse than the passive"));
    let (before, after) = (workshop.read("ride.toml"), workshop.read("tuned/best.toml"));
    let changed: Vec<_> =
        before.lines().zip(after.lines()).filter(|(old, new)| old != new).collect();
    assert!(changed.len() == 1 && changed[0].1.starts_with("q = ["), "{after}");
    assert_eq!(
        workshop.summary("ride tuned/best.toml")["stationary"],
        summary["tuned"]["stationary"]
    );
}

#[test]
fn another_controller_is_replaced_and_paths_stay_valid() {
    let workshop = workshop(&[
        SHORT,
        ("spring_rate_N_per_mm = 20", "suspension = \"suspension.toml\""),
        ("[controller.lqr]", "[controller.skyhook]"),
        ("q = [3e4, 100, 100, 0.01]\nr = 1e-6", "damping_Ns_per_m = 2000"),
        ("\"body_displacement\"", "\"wk_acceleration\""),
        ("share = 0.75", "share = 1"),
    ]);
    let summary = workshop.summary("tune ride.toml --out far/away");
    assert_eq!(summary["weights_key"], "outputs");
    assert_eq!(workshop.summary("ride far/away/best.toml")["gain"], summary["tuned"]["gain"]);
}

#[test]
fn a_seed_gives_the_same_weights_on_any_number_of_threads() {
    let workshop = workshop(&[SHORT]);
    let weights = |options: &str| {
        workshop.summary(&format!("tune ride.toml --evaluations 3000 {options}"))["q"].clone()
    };
    for method in ["direct", "dqn", "random"] {
        assert_eq!(
            weights(&format!("--method {method} --threads 1")),
            weights(&format!("--method {method} --threads 3"))
        );
    }
    assert_ne!(weights("--method dqn"), weights("--method dqn --seed 1"));
}

#[test]
fn limits_that_nothing_meets_are_named() {
    let alone = workshop(&[SHORT, ("share = 0.75", "share = 0.3")]);
    let message = alone.failure("tune ride.toml --out tuned", 1);
    assert!(message.contains("no weights meet `max_tire_load_share = 0.3`: the best reached is `max_tire_load_share = 0.63"), "{message}");
    assert!(alone.read("tuned/summary.json").contains("\"q\": null"));
    alone.failure("ride tuned/best.toml", 2);

    let pair = workshop(&[SHORT, ("share = 0.75", "share = 0.7"), ("N = 1800", "N = 100")]);
    let message = pair.failure("tune ride.toml --method random", 1);
    assert!(
        message.contains("`max_force_N = 100` conflicts with `max_tire_load_share = 0.7`"),
        "{message}"
    );
}

#[test]
fn what_cannot_be_tuned_is_refused() {
    for (change, options, cause) in [
        (
            ("roughness_m3 = 512e-6", "bump = { height_mm = 50, length_m = 2 }"),
            "",
            "needs a random road",
        ),
        (
            ("[tuning]", "[actuator]\nsemi_active_Ns_per_m = 3000\n[tuning]"),
            "",
            "needs an active actuator",
        ),
        (("r = 1e-6", "r = 1e-6\nn = [0, 0, 0, 0]"), "", "changes four weights"),
        (("[3e4", "[-3e4"), "", "indefinite"),
        (("q = [", "outputs = ["), " --method dqn --paper", "--paper: the paper's reward"),
        (SHORT, " --paper", "with --method dqn"),
        (SHORT, " --evaluations 0", "between 1 and"),
    ] {
        let message = workshop(&[change]).failure(&format!("tune ride.toml{options}"), 2);
        assert!(message.contains(cause), "{message}");
    }
    let bare = workshop(&[]);
    bare.write("ride.toml", bare.read("ride.toml").split("[tuning]").next().unwrap());
    assert!(bare.failure("tune ride.toml", 2).contains("add `[tuning]`"));
}

#[test]
fn the_actuators_force_is_the_limit_unless_another_is_given() {
    let workshop = workshop(&[
        SHORT,
        ("max_force_N = 1800\n", ""),
        ("[tuning]", "[actuator]\nmax_force_N = 1200\n[tuning]"),
    ]);
    let force = workshop.summary("tune ride.toml")["tuned"]["stationary"]["force_N"].as_f64();
    assert!((399.0..=400.0).contains(&force.unwrap()));
}

#[test]
fn a_passive_car_gets_its_damper_tuned_and_no_actuator() {
    let workshop = strut(CLASS_C, &[("0.75", "0.95")]);
    let tuned = &workshop.summary("tune ride.toml --evaluations 40 --out tuned")["tuned"];
    let driven = workshop.summary("ride tuned/best.toml");
    let key = "wk_acceleration_m_per_s2";
    let comfort = number(&driven, &format!("/simulated/{key}"));
    assert!((comfort / number(tuned, &format!("/{key}")) - 1.0).abs() < 1e-6);
    assert_eq!(number(&driven, "/simulated/force_N"), 0.0);
    assert!(workshop.numbers("tuned/front.csv", key).is_sorted());
    assert!(workshop.failure("tune ride.toml --method dqn", 2).contains("searched one way"));
}

#[test]
fn a_car_with_one_damper_model_has_the_other_axle_tuned() {
    let workshop = Workshop::new();
    workshop.summary("new road-car car");
    workshop.summary("new semi-active suv");
    let text = workshop.read("car/vehicle.toml");
    let (from, to) = (text.find("[front.damper]").unwrap(), text.find("[rear]").unwrap());
    let model = "[front.damper]\nmodel = '../suv/damper.toml'\n";
    workshop.write("car/vehicle.toml", [&text[..from], model, &text[to..]].concat());
    let summary = workshop.summary("tune car/vehicle.toml --evaluations 20 --out tuned");
    assert!(summary["tuned"]["dampers"]["front"].is_null());
    assert_eq!(
        workshop.read("tuned/best/front-damper-model.toml"),
        workshop.read("suv/damper.toml")
    );
    let driven = workshop.summary("drive tuned/best/vehicle.toml --test road");
    let comfort = number(&summary, "/tuned/wk_acceleration_m_per_s2");
    assert!((number(&driven, "/seat_vertical_rms_m_per_s2") / comfort - 1.0).abs() < 1e-4);
}

#[test]
fn tuned_weights_meet_the_limits_on_the_real_car_and_keep_within_its_travel() {
    for (goal, share) in [("wk_acceleration", "0.75"), ("body_displacement", "0.9")] {
        let actuator = ("[tuning]", "[actuator]\nmax_force_N = 3000\n[tuning]");
        let workshop = strut(CLASS_C, &[actuator, ("wk_acceleration", goal), ("0.75", share)]);
        let tuned = &workshop.summary("tune ride.toml --out tuned")["tuned"];
        let driven = workshop.summary("ride tuned/best.toml");
        assert_eq!(driven["simulated"], tuned["simulated"]);
        let most = share.parse::<f64>().unwrap() * 397.0 * 9.81;
        assert!(3.0 * number(&driven, "/simulated/dynamic_tire_load_N") <= most);
        // The bump stop is touched after 49 mm.
        assert!(3.0 * number(&driven, "/simulated/travel_m") < 0.05);
        assert!((0.97..=1.0).contains(&number(tuned, "/limit_shares/travel_m")), "{tuned}");
    }
}

/// Moves a folder of results to a fresh place, having checked that it does not show its old one.
fn sent(workshop: Workshop, folder: &str) -> Workshop {
    let (elsewhere, home) = (Workshop::new(), workshop.0.path());
    let moved = elsewhere.0.path().join("sent");
    fs::rename(home.join(folder), &moved).unwrap();
    let name = home.file_name().unwrap().to_str().unwrap();
    let inputs = fs::read_dir(moved.join("inputs")).into_iter().flatten();
    for file in fs::read_dir(&moved).unwrap().chain(inputs).map(|entry| entry.unwrap().path()) {
        let shows_home = file.is_file() && fs::read_to_string(&file).unwrap().contains(name);
        assert!(!shows_home, "{}", file.display());
    }
    elsewhere
}

#[test]
fn a_tuned_folder_works_after_it_is_sent() {
    let workshop = workshop(&[
        ("spring_rate_N_per_mm = 20", "suspension = 'HOME/suspension.toml'"),
        ("damping_Ns_per_m = 1300", "damper_table = 'dyno.csv' # run 4"),
        ("roughness_m3 = 512e-6", "profile = 'HOME/road.csv'\ncolumn = 'height (m)'"),
    ]);
    let home = workshop.0.path().to_str().unwrap();
    workshop.write("ride.toml", workshop.read("ride.toml").replace("HOME", home));
    workshop.write("dyno.csv", "way,speed (in/s),force (lbf)\nbump,10,200\nrebound,10,350\n");
    workshop.write("road.csv", include_str!("roads/uneven.csv"));
    let tuned = workshop.summary("tune ride.toml --evaluations 2000 --out tuned");
    let elsewhere = sent(workshop, "tuned");
    assert!(elsewhere.read("sent/best.toml").contains("\"inputs/damper.csv\" # run 4"));
    assert_eq!(elsewhere.summary("ride sent/best.toml")["simulated"], tuned["tuned"]["simulated"]);
}

#[test]
fn a_valves_folder_has_the_best_law_and_works_after_it_is_sent() {
    let workshop = Workshop::new();
    workshop.summary("new semi-active .");
    let home = workshop.0.path().to_str().unwrap();
    workshop.summary("twin simulate road --duration 10 --out drive.csv");
    let inputs = "displacement_mm,velocity_m_per_s,current_A";
    workshop.summary(&format!(
        "twin fit drive.csv --inputs {inputs} --output force_N --kind linear --out twin"
    ));
    let dampers = format!("judge = '{home}/damper.toml'\nmodel = '{home}/twin'");
    let ride = workshop.read("ride.toml").replace("model = \"damper.toml\"", &dampers);
    workshop.write(
        "ride.toml",
        ride.replace("[road]", "[road]\nduration_s = 3").replace("0.75", "1.0"),
    );
    // One generation teaches the agent next to nothing.
    let tuned = workshop.summary("tune ride.toml --evaluations 24 --out tuned");
    assert_eq!(tuned["best"], "skyhook");
    let before = workshop.summary("ride tuned/best.toml");
    let after = sent(workshop, "tuned").summary("ride sent/best.toml");
    assert!(after["controller"] == "skyhook" && after["simulated"] == before["simulated"]);
}

#[test]
fn a_twins_folder_does_not_show_where_its_logs_were() {
    let workshop = Workshop::new();
    let logs = [0, 1, 2].map(|run| format!("{}/run-{run}.csv", workshop.0.path().display()));
    let mut settings = "file,clicks\n".to_owned();
    for (run, log) in logs.iter().enumerate() {
        workshop.summary(&format!("twin simulate road --duration 2 --seed {run} --out {log}"));
        settings += &format!("{log},{run}\n");
    }
    workshop.write("settings.csv", settings);
    let options =
        "--inputs velocity_m_per_s --output force_N --kind linear --settings settings.csv";
    let fit = workshop.summary(&format!("twin fit {} {options} --out twin", logs.join(" ")));
    assert_eq!(fit["settings"]["run-2.csv"]["clicks"], 2.0);
    let log = workshop.read("run-2.csv");
    let elsewhere = sent(workshop, "twin");
    elsewhere.write("run-2.csv", log);
    assert_eq!(elsewhere.summary("twin predict sent run-2.csv")["rows"], 2001);
}
