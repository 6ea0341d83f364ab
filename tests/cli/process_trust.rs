//! What `jounce process` must not do: respell a code, advise without an effect, or store a row.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::process::noise;
use crate::workshop::Workshop;

/// Few updates, since the gradient finds these simple optima from any start.
const QUICK_AGENT: &str = "agent.updates = 20\n";

fn write_history(workshop: &Workshop, header: &str, rows: usize, row: impl FnMut(usize) -> String) {
    let lines: Vec<_> = (0..rows).map(row).collect();
    workshop.write("history.csv", format!("{header}\n{}\n", lines.join("\n")));
}

fn write_process(workshop: &Workshop, keys: &str) {
    workshop.write("process.toml", format!("data = 'history.csv'\n{QUICK_AGENT}{keys}"));
}

#[test]
fn codes_are_advised_and_copied_as_they_were_typed() {
    // In each list the first code is the best, by far.
    for (codes, declared) in [
        (["1.10", "1.1", "1.2"], "categorical = ['code']"),
        (["1e5", "100000", "2e3"], ""),
        (["007", "7", "12"], ""),
        (["NA", "None", "K10"], ""),
        (["-", "+", "center"], ""),
    ] {
        let (workshop, mut next) = (Workshop::new(), noise(1));
        write_history(&workshop, "batch,code,heat,rough", 90, |row| {
            let rough = if row % 3 == 0 { 0.3 } else { 1.3 } + 0.05 * next();
            format!("({row}),{},{:.1},{rough:.3}", codes[row % 3], 150.0 + 50.0 * next())
        });
        let keys = "controllable = ['code', 'heat']\nobjectives.rough = { goal = 'minimize', limit = 0.5 }";
        write_process(&workshop, &format!("{keys}\n{declared}"));
        workshop.summary("process train process.toml --out model");
        let summary = workshop.summary("process advise model history.csv --out advice.csv");
        // The writer keeps a spreadsheet from running `+`.
        let written = |name| workshop.column("advice.csv", name).join(" ").replace("'+", "+");
        assert_eq!(written("code"), [codes[0]; 90].join(" "));
        for (own, copy) in [("code", "code_was"), ("batch", "batch"), ("rough", "rough")] {
            assert_eq!(written(copy), workshop.column("history.csv", own).join(" "));
        }
        assert_eq!(summary["text_columns"].as_array().unwrap()[..3], ["batch", "code", "code_was"]);

        workshop.write("new.csv", "code,heat\n01.100,170\n");
        workshop.summary("process advise model new.csv --out new-advice.csv");
        assert_eq!(workshop.column("new-advice.csv", "advice"), ["outside the history"]);
        assert_eq!(workshop.column("new-advice.csv", "code_was"), ["01.100"]);
    }
}

#[test]
fn advice_names_only_codes_that_the_history_has() {
    let advised = |history: &str, keys: &str| {
        let workshop = Workshop::new();
        workshop.write("history.csv", history);
        write_process(&workshop, &format!("categorical = ['recipe']\n{keys}"));
        workshop.summary("process train process.toml --out model");
        workshop.summary("process advise model history.csv --out advice.csv");
        move |name: &str| {
            let levels = BTreeSet::from_iter(workshop.column("advice.csv", name));
            Vec::from_iter(levels).join(" ")
        }
    };
    let levels = advised(
        include_str!("process_cases/codes.csv"),
        "controllable = ['a', 'b', 'c', 'speed', 'recipe', 'tool']\nobserved = ['wear']\nobjectives.rough.target = 0.9",
    );
    assert_eq!([levels("recipe"), levels("tool")], ["007 1e5 2e3", "K10 NA None"]);
    let levels = advised(
        include_str!("process_cases/versions.csv"),
        "controllable = ['recipe', 'temp']\nobjectives.rough.goal = 'minimize'",
    );
    assert_eq!([levels("recipe_was"), levels("recipe")], ["1.1 1.10 1.2", "1.10"]);
}

#[test]
fn the_latest_rows_show_that_a_heater_has_no_effect() {
    let workshop = Workshop::new();
    workshop.write("history.csv", include_str!("process_cases/no-effect.csv"));
    let keys = "order_by = 'n'\ncontrollable = ['heater', 'speed']\nobserved = ['humidity']";
    write_process(&workshop, &format!("{keys}\nobjectives.width.target = 10"));
    assert!(workshop.failure("process train process.toml", 1).contains("without the settings"));
}

/// A line whose heater follows the humidity. `width` takes the humidity, the heater and some noise.
fn write_humid_line(workshop: &Workshop, seed: u64, width: impl Fn(f64, f64, f64) -> f64) {
    let mut next = noise(seed);
    write_history(workshop, "humidity,heater,speed,width", 400, |_| {
        let humidity = next();
        let heater = (6.0 * humidity).sin() + 0.3 * (next() - 0.5);
        format!("{humidity},{heater},{},{}", next(), width(humidity, heater, next() - 0.5))
    });
    let keys =
        "controllable = ['heater', 'speed']\nobserved = ['humidity']\nobjectives.width.target = 0";
    write_process(workshop, keys);
}

#[test]
fn settings_that_only_follow_what_is_observed_get_no_advice() {
    let causes: [fn(f64) -> f64; 3] =
        [|x| x - 0.5, |x| (6.0 * x).sin(), |x| (6.0 * x).sin().signum()];
    for (seed, cause) in (1..).zip(causes) {
        let workshop = Workshop::new();
        write_humid_line(&workshop, seed, |humidity, _, noise| cause(humidity) + 0.1 * noise);
        let message = workshop.failure("process train process.toml --out model", 1);
        assert!(
            message.contains("explain `width` about as well without the settings"),
            "{message}"
        );
        workshop.failure("process advise model history.csv --out advice.csv", 1);
        assert_eq!(
            workshop.column("advice.csv", "heater"),
            workshop.column("history.csv", "heater")
        );
    }
}

#[test]
fn a_real_effect_gets_advice_though_what_is_observed_explains_nearly_all() {
    let workshop = Workshop::new();
    let width = |humidity: f64, heater: f64| 2.0 * (humidity - 0.5) + 0.5 * heater;
    write_humid_line(&workshop, 4, |humidity, heater, noise| {
        width(humidity, heater) + 0.05 * noise
    });
    let trained = workshop.summary("process train process.toml --out model");
    assert!(trained["objectives"]["width"]["observed_alone"].as_f64().unwrap() > 0.97, "{trained}");
    workshop.summary("process advise model history.csv --out advice.csv");
    let [humidity, was, is] =
        ["humidity", "heater_was", "heater"].map(|name| workshop.numbers("advice.csv", name));
    let changed: Vec<_> = (0..400).filter(|&row| is[row] != was[row]).collect();
    assert!(changed.len() > 200, "{}", changed.len());
    for row in changed {
        assert!(width(humidity[row], is[row]).abs() < width(humidity[row], was[row]).abs());
    }
}

#[test]
fn settings_that_drift_get_advice_only_if_the_quality_follows_their_changes() {
    for (seed, has_effect) in (1..=4).flat_map(|seed| [(seed, false), (seed, true)]) {
        let (workshop, mut next, mut walks) = (Workshop::new(), noise(seed), [0.0; 3]);
        write_history(&workshop, "a,b,y", 300, |_| {
            walks = walks.map(|value| value + next() - 0.5);
            let [a, b, unrelated] = walks;
            format!("{a},{b},{}", if has_effect { a + 2.0 * next() } else { unrelated })
        });
        write_process(&workshop, "controllable = ['a', 'b']\nobjectives.y.target = 0");
        let output = workshop.run("process train process.toml --json");
        let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(summary["split"], "long stretches");
        assert_eq!(output.status.success(), has_effect, "{seed}: {summary}");
    }
}

#[test]
fn a_table_that_is_sorted_by_a_setting_or_a_quality_gets_advice() {
    for column in [0, 2] {
        let (workshop, mut next) = (Workshop::new(), noise(3));
        let row = |_| {
            let a = next();
            [a, next(), a + 0.3 * next()]
        };
        let mut rows: Vec<_> = (0..200).map(row).collect();
        rows.sort_by(|a, b| a[column].total_cmp(&b[column]));
        write_history(&workshop, "a,b,y", 200, |at| rows[at].map(|own| own.to_string()).join(","));
        write_process(&workshop, "controllable = ['a', 'b']\nobjectives.y.target = 0.5");
        let summary = workshop.summary("process train process.toml");
        assert_eq!(summary["objectives"]["y"]["settings_add_skill"], true);
    }
}

#[test]
fn a_stored_model_holds_no_row_and_its_folder_names_no_other() {
    // Scattered settings, and a designed experiment whose few settings are run again and again.
    for is_designed in [false, true] {
        let (workshop, mut next) = (Workshop::new(), noise(2));
        write_history(&workshop, "a,b,c,customer,y", 108, |row| {
            let levels = [row % 3, row / 3 % 3, row / 9 % 3].map(|level| level as f64);
            let [a, b, c] = levels.map(|level| if is_designed { level } else { next() });
            let customer = if row == 5 { "Secret Ltd" } else { ["x", "y"][row % 2] };
            format!("{a},{b},{c},{customer},{}", a + b - c + 0.01 * next())
        });
        write_process(
            &workshop,
            "controllable = ['a', 'b', 'c']\nobserved = ['customer']\nobjectives.y.target = 0.5",
        );
        let home = workshop.0.path();
        let mut command = workshop.command("process train --out");
        assert!(
            command
                .args([home.join("model"), home.join("process.toml")])
                .output()
                .unwrap()
                .status
                .success()
        );
        for name in ["process.json", "split.csv", "summary.json", "report.html"] {
            let text = workshop.read(&format!("model/{name}"));
            assert!(
                !text.contains(home.file_name().unwrap().to_str().unwrap())
                    && !text.contains("Secret"),
                "{name}"
            );
        }

        let model: Value = serde_json::from_str(&workshop.read("model/process.json")).unwrap();
        let stored: Vec<f64> = serde_json::from_value(model["support"]["real"].clone()).unwrap();
        let shares = ["a", "b", "c"].map(|name| {
            let values = workshop.numbers("history.csv", name);
            let [least, most] =
                [f64::min, f64::max].map(|pick| values.iter().copied().fold(f64::NAN, pick));
            values.iter().map(|value| (value - least) / (most - least)).collect::<Vec<_>>()
        });
        for center in stored.chunks(3) {
            let is_row = |row: usize| (0..3).all(|at| (center[at] - shares[at][row]).abs() < 0.005);
            assert!(!(0..108).any(is_row), "{center:?}");
        }
    }
}

#[test]
fn advice_in_memory_is_the_table_that_the_command_writes() {
    use jounce::foundation::frame::Tables;
    use jounce::input::Model;
    use jounce::process::{Advisor, Method, advise};
    use jounce::table::{Csv, Table};

    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/released");
    let advisor = Advisor::load(&stored.join("process")).unwrap();
    let table = Table::read(&stored.join("history.csv"), None).unwrap();
    let observer = &mut jounce::foundation::progress::unobserved;
    let advised = advise(advisor.into(), vec![table], Method::Both, observer).unwrap().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let saved =
        jounce::jobs::process::advise::save(&advised, Some(&folder.path().join("a.csv"))).unwrap();
    assert!(saved.changed > 0);

    let written = Table::read(&saved.out, None).unwrap();
    let text = Csv::from(&advised.tables()[0].1).into_string();
    let framed = Table::open(&jounce::input::File::in_memory("frame", text), None).unwrap();
    for (index, column) in written.columns().iter().enumerate() {
        if saved.text_columns.contains(&column.name) {
            assert_eq!(framed.labels(index), written.labels(index));
        } else {
            let numbers = |table: &Table| format!("{:?}", table.numbers(&[index]).unwrap());
            assert_eq!(numbers(&framed), numbers(&written));
        }
    }
}
