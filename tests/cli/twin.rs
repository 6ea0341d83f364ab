//! `jounce twin`, and twins in a ride file, run as a user runs them.

use foundation::frame::Tables;
use foundation::progress::unobserved;
use jounce::jobs::{self, Common};
use serde_json::{Value, json};

use crate::workshop::Workshop;

const FORCE: &str = "--inputs displacement_mm,velocity_m_per_s,current_A --output force_N";

/// A spring and a damper whose rate is `clicks`, stroked at 100 Hz.
fn dyno(clicks: f64, speed: f64, stamp: impl Fn(f64) -> String) -> String {
    let row = |step: i32| {
        let time = f64::from(step) / 100.0;
        let (sine, cosine) = (speed * time).sin_cos();
        format!(
            "{},{:.6},{:.6}\n",
            stamp(time),
            20.0 * sine,
            30.0 * sine + 10.0 * clicks * speed * cosine
        )
    };
    "Time,Stroke (mm),Load (N)\n".to_owned() + &(0..1500).map(row).collect::<String>()
}

#[test]
fn a_log_gives_the_same_twin_however_it_was_saved() {
    let workshop = Workshop::new();
    let clean = dyno(2.0, 5.0, |time| time.to_string());
    let stamped = dyno(2.0, 5.0, |time| format!("31.12.2025 23:59:{:05.2}", 40.0 + time));
    let lines: Vec<_> = clean.lines().collect();
    let logs = [
        ("--time Time", clean.clone()),
        ("--rate 100", clean.clone()),
        (
            "--time time",
            format!("Dyno 3\n\n{}", stamped.replace(',', ";").replace('\n', "\r\n\r\n")),
        ),
        (
            "--time time_ms",
            dyno(2.0, 5.0, |time| (1e3 * time).round().to_string()).replace("Time", "Time (ms)"),
        ),
    ];
    let predicted = |(index, (clock, text)): (usize, &(&str, String))| {
        workshop.write("log.csv", text);
        workshop.summary(&format!("twin fit log.csv {clock} --inputs stroke_mm --output load_N --kind linear --out m{index}"));
        workshop.summary(&format!("twin predict m{index} log.csv --out p{index}.csv"));
        workshop.numbers(&format!("p{index}.csv"), "predicted")
    };
    let all: Vec<_> = logs.iter().enumerate().map(predicted).collect();
    assert!(all.iter().all(|own| own.len() == 1500));
    assert!(all.iter().all(|own| own.iter().zip(&all[0]).all(|(a, b)| (a - b).abs() < 1e-6)));

    // Newest first, at half the rate, and with no output: the rows keep their order.
    let rows = lines[1..].iter().step_by(2).rev().map(|line| line.rsplit_once(',').unwrap().0);
    workshop.write(
        "other.csv",
        ["Time,Stroke (mm)"].into_iter().chain(rows).collect::<Vec<_>>().join("\n"),
    );
    workshop.summary("twin predict m0 other.csv --out other-p.csv");
    let other = workshop.numbers("other-p.csv", "predicted");
    assert!((50..700).all(|row| (other[749 - row] - all[0][2 * row]).abs() < 3.0));

    // A column of codes that the twin does not use is copied as it was typed.
    let coded = lines[1..].iter().map(|line| format!("{line},(5)\n")).collect::<String>();
    workshop.write("coded.csv", format!("{},valve\n{coded}", lines[0]));
    workshop.summary("twin predict m0 coded.csv --out coded-p.csv");
    assert_eq!(workshop.column("coded-p.csv", "valve"), ["(5)"; 1500]);

    for (text, options, cause) in [
        (clean.clone(), "--inputs load_N --output load_N", "named twice"),
        (clean.clone(), "--inputs stroke_mm --output load_N --noise 2", "--noise: make"),
        (clean.clone(), "--inputs stroke_mm --output load_N --time Time --rate 9", "--rate: "),
        (
            clean.clone(),
            "--inputs stroke_mm --output load_N --split time --test log.csv",
            "--split: ",
        ),
        (lines[..60].join("\n"), "--inputs stroke_mm --output load_N", "300 unbroken rows"),
        (clean.replace("Time", "n"), "--inputs stroke_mm --output load_N", "--rate"),
        (dyno(2.0, 5.0, |_| "7".into()), "--inputs stroke_mm --output load_N", "never changes"),
        (clean.clone(), "--inputs stroke_mm --output load_N --index 1e9", "no twin can be learned"),
    ] {
        workshop.write("bad.csv", text);
        assert!(
            workshop.failure(&format!("twin fit bad.csv {options}"), 2).contains(cause),
            "{cause}"
        );
    }
    workshop.write(
        "m0/twin.json",
        workshop.read("m0/twin.json").replace("\"filters\":7", "\"filters\":8"),
    );
    assert!(workshop.failure("twin predict m0 other.csv", 2).contains("twin.json: is damaged"));
}

#[test]
fn settings_are_inputs_and_rows_beyond_the_training_are_flagged() {
    let workshop = Workshop::new();
    for (name, clicks, speed) in
        [("a", 1.0, 5.0), ("b", 2.0, 5.0), ("c", 4.0, 5.0), ("new", 3.0, 5.0), ("fast", 2.0, 8.0)]
    {
        workshop.write(&format!("{name}.csv"), dyno(clicks, speed, |time| time.to_string()));
    }
    workshop.write(
        "set.csv",
        "file;clicks;bar\nC.csv;4;3\nnew;3;2\na.csv;1;1\nb.csv;2;1\nfast.csv;2;1\n",
    );
    workshop.summary("twin fit a.csv b.csv c.csv --inputs stroke_mm --output load_N --settings set.csv --kind hysteresis --out m");
    assert_eq!(workshop.summary("twin predict m new.csv --out p.csv")["rows_outside_range"], 0);
    let pairs = workshop
        .numbers("p.csv", "predicted")
        .into_iter()
        .zip(workshop.numbers("p.csv", "Load (N)"));
    assert!(learn::Scores::of(pairs.skip(50)).r2 > 0.98);
    workshop.summary("twin predict m fast.csv --out f.csv");
    assert!(workshop.column("f.csv", "outside_range").contains(&"rate of stroke_mm".to_owned()));

    workshop.write("unknown.csv", workshop.read("a.csv"));
    assert!(workshop.failure("twin predict m unknown.csv", 2).contains("`clicks`"));
    workshop.write("one.csv", "clicks,bar\n1,3\n");
    workshop.summary("twin predict m unknown.csv --settings one.csv --out u.csv");
    assert_eq!(workshop.column("u.csv", "outside_range")[700], "combination of settings");
}

#[test]
fn a_log_in_memory_is_fitted_predicted_and_monitored_with_no_file() {
    let mut common = Common::default();
    common.memory.insert("log", dyno(2.0, 5.0, |time| time.to_string()));
    let options = json!({
        "tables": ["log"], "inputs": ["stroke_mm"], "output": "load_N", "kind": ["linear"], "rate": 100,
    });
    let options: jobs::twin::fit::Options = serde_json::from_value(options).unwrap();
    let (logs, recipe) = options.read(&common).unwrap();
    let fit = twin::fit(&logs, recipe, &mut unobserved).unwrap().unwrap();
    assert!(fit.figures().test.r2 > 0.999);

    let reader = twin::LogReader::default();
    let predicted = twin::predict(&fit.twin, &common.open("log".as_ref()), &reader).unwrap();
    assert_eq!(predicted.tables()[0].1.rows(), 1500);
    assert!((predicted.prediction.values[700] - logs[0].outputs[700]).abs() < 1.0);

    let mut worn = logs[0].clone();
    worn.outputs[800..].iter_mut().for_each(|force| *force *= 0.7);
    let monitoring = twin::monitor(&fit.twin, worn, &[]).unwrap();
    assert!((monitoring.figures.onset_s.unwrap() - 8.0).abs() < 0.5);
    assert!(jounce::report::twin::monitoring(&monitoring).contains("ALARM"));
}

#[test]
fn a_twin_with_no_skill_says_so_first() {
    let workshop = Workshop::new();
    let noise = |row: u64| (row * row * 2_654_435_761 % 1009, row * row * row % 997);
    workshop.write(
        "log.csv",
        (0..2000).fold("x,y\n".to_owned(), |text, row| {
            text + &format!("{},{}\n", noise(row).0, noise(row).1)
        }),
    );
    let output = workshop.run("twin fit log.csv --rate 10 --inputs x --output y");
    assert!(String::from_utf8(output.stdout).unwrap().starts_with("This twin does NOT beat"));
}

#[test]
fn wheel_load_is_estimated_from_a_production_cars_sensors() {
    let workshop = Workshop::new();
    workshop.summary("twin simulate road --duration 20 --out drive.csv");
    let inputs = "displacement_mm,current_A,body_acceleration_m_per_s2";
    let fit =
        workshop.summary(&format!("twin fit drive.csv --inputs {inputs} --output wheel_load_N"));
    assert!(
        fit["beats_baselines"].as_bool().unwrap() && fit["test"]["r2"].as_f64().unwrap() > 0.8,
        "{fit}"
    );
}

#[test]
fn an_agent_that_is_trained_on_the_twin_beats_skyhook_on_the_physical_damper() {
    let workshop = Workshop::new();
    workshop.summary("new semi-active .");
    workshop.summary("twin simulate road --out drive.csv");
    workshop.summary(&format!("twin fit drive.csv {FORCE} --out twin"));
    let physical = workshop.read("ride.toml");
    workshop.write(
        "twin.toml",
        physical.replace("model = \"damper.toml\"", "judge = \"damper.toml\"\nmodel = \"twin\""),
    );
    let comfort =
        |figures: &Value| figures["simulated"]["wk_acceleration_m_per_s2"].as_f64().unwrap();
    let [real, learned] =
        ["ride", "twin"].map(|name| comfort(&workshop.summary(&format!("ride {name}.toml"))));
    assert!((learned / real - 1.0).abs() < 0.02, "{learned} {real}");

    let laws = &workshop.summary("tune twin.toml --out tuned")["laws"];
    assert!(
        comfort(&laws["agent"]) < comfort(&laws["skyhook"])
            && comfort(&laws["skyhook"]) < comfort(&laws["fixed"])
    );
    let share = |law: &str| laws[law]["limit_shares"]["dynamic_tire_load_N"].as_f64().unwrap();
    assert!(
        share("agent") <= 1.0
            && ["fixed", "skyhook"].map(share).iter().all(|share| (0.998..=1.0).contains(share))
    );
    assert!(comfort(&workshop.summary("ride tuned/best.toml")) < 0.95 * learned);

    workshop.summary(
        "twin simulate road --class B --duration 30 --loss 0.15 --onset 20 --seed 1 --out worn.csv",
    );
    let watched = workshop.summary("twin monitor twin worn.csv");
    assert!(
        (watched["onset_s"].as_f64().unwrap() - 20.0).abs() < 1.0
            && watched["alarm_s"].as_f64().unwrap() < 30.0
    );
}

#[test]
fn a_rigs_units_and_signs_are_converted_in_the_car() {
    let workshop = Workshop::new();
    workshop.summary("new quarter-car .");
    // 1,300 N s/m and a gas force, in inches and in pounds of compression.
    let row = |step: i32| {
        let time = f64::from(step) / 1000.0;
        let speed: f64 = [7.0, 31.0, 83.0_f64].iter().map(|rate| 0.5 * (rate * time).sin()).sum();
        format!("{time},{},{}\n", speed / 0.0254, 40.0 - 1300.0 * speed / 4.448_221_615)
    };
    workshop.write("rig.csv", "t,V,F\n".to_owned() + &(0..4000).map(row).collect::<String>());
    workshop.summary("twin fit rig.csv --inputs V --output F --kind linear --out twin");
    let passive = workshop.read("ride.toml").split("[controller").next().unwrap().to_owned();
    let twin = passive.replace("damping_Ns_per_m = 1300", "") + "[damper]\nmodel = \"twin\"\n";
    workshop.write("twin.toml", &twin);
    assert!(workshop.failure("ride twin.toml", 2).contains("a unit in `units`"));
    workshop.write("twin.toml", twin + "units = { V = \"in/s\", F = \"lbf\" }\n");
    workshop.write("ride.toml", passive);
    let [exact, learned] =
        ["ride", "twin"].map(|name| workshop.summary(&format!("ride {name}.toml")));
    for signal in ["travel_m", "wk_acceleration_m_per_s2"] {
        let ratio = learned["simulated"][signal].as_f64().unwrap()
            / exact["simulated"][signal].as_f64().unwrap();
        assert!((ratio - 1.0).abs() < 0.03, "{signal}: {ratio}");
    }
}

#[test]
fn a_settings_table_is_paired_by_name_or_number_and_never_by_a_doubtful_order() {
    let workshop = Workshop::new();
    for run in 1..=3 {
        workshop.write(&format!("run-0{run}.csv"), dyno(run.into(), 5.0, |time| time.to_string()));
    }
    let fit = "twin fit run-01.csv run-02.csv run-03.csv --inputs stroke_mm --output load_N --kind linear --settings set.csv";
    for table in [
        "Run #,clicks,date\n3,30,45000\n2,20,45001\n1,10,45002\n9,,1\n",
        "test,clicks,note\nRun 3,30,ok\nRun 1,10,7\nRun 2,20,\n",
        "clicks\n10\n20\n30\n",
    ] {
        workshop.write("set.csv", table);
        assert_eq!(workshop.summary(fit)["settings"]["run-01.csv"], json!({ "clicks": 10.0 }));
    }
    for (table, cause) in [
        ("run,clicks\n7,1\n6,2\n5,3\n", "not clear which"),
        ("clicks,valve profile\n1,soft\n2,firm\n3,soft\n", "is a word"),
    ] {
        workshop.write("set.csv", table);
        assert!(workshop.failure(fit, 2).contains(cause));
    }
}

#[test]
fn the_monitor_says_what_it_could_not_judge() {
    let workshop = Workshop::new();
    workshop.summary("twin simulate road --duration 30 --out drive.csv");
    workshop.summary(&format!("twin fit drive.csv {FORCE} --kind hysteresis --out twin"));
    workshop.summary(
        "twin simulate road --class C --duration 30 --loss 0.3 --onset 15 --seed 1 --out worn.csv",
    );
    let text = workshop.read("worn.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    let watch = |rows: Vec<String>| {
        workshop.write("log.csv", format!("{header}\n{}", rows.join("\n")));
        workshop.run("twin monitor twin log.csv --json")
    };
    let without = |column: usize, gap: std::ops::Range<usize>| {
        let blank = |(row, line): (usize, &str)| {
            let cells = line
                .split(',')
                .enumerate()
                .map(|(at, cell)| if at == column && gap.contains(&row) { "" } else { cell });
            cells.collect::<Vec<_>>().join(",")
        };
        rows.lines().enumerate().map(blank).collect()
    };
    let summary = |rows| serde_json::from_slice::<Value>(&watch(rows).stdout).unwrap();
    let dead = summary(without(4, 12_000..40_000));
    assert!(
        !dead["alarm"].as_bool().unwrap()
            && dead["warnings"][0].as_str().unwrap().contains("18 s at a stretch")
    );
    for rows in [without(2, 5000..5400), rows.lines().rev().map(String::from).collect()] {
        assert!((summary(rows)["onset_s"].as_f64().unwrap() - 15.0).abs() < 0.6);
    }
    assert_eq!(watch(rows.lines().step_by(5).map(String::from).collect()).status.code(), Some(2));
}

#[test]
fn a_slow_sweep_is_learned_and_an_idle_log_is_named_as_idle() {
    let workshop = Workshop::new();
    let write_log = |rows: u32, position: fn(f64) -> f64| {
        let row = |time: f64| format!("{time},{},{}\n", position(time), 2.0 * position(time));
        let rows: String = (0..rows).map(|at| row(f64::from(at) / 40.0)).collect();
        workshop.write("log.csv", format!("time,x,F\n{rows}"));
    };
    let fit = "twin fit log.csv --inputs x --output F --kind linear";
    write_log(370, |time| time);
    // The force rises to 18.
    assert!(workshop.summary(fit)["test"]["rmse"].as_f64().unwrap() < 0.2);
    write_log(1000, |time| if time < 1.0 { (9.0 * time).sin() } else { 0.0 });
    assert!(workshop.failure(fit, 2).contains("moves in only 40 of 1000 rows"));
}
