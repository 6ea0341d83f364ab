//! `jounce process`, run as a user runs it, and judged by the made-up plants' true functions.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use jounce::process::Plant;

use crate::workshop::Workshop;

const PINION: &str = r#"data = "history.csv"
controllable = ["force_kN"]
observed = ["billet_mass_g", "billet_C", "friction"]
objectives = { radius_mm = { target = 25 }, thickness_mm = { target = 12 } }
"#;

/// A table's inputs, with each level as its number.
fn rows(workshop: &Workshop, name: &str, plant: &Plant) -> Vec<Vec<f64>> {
    let value = |cell: &str| {
        cell.parse().unwrap_or_else(|_| {
            Plant::LEVELS.iter().position(|&level| level == cell).unwrap() as f64
        })
    };
    workshop
        .read(name)
        .lines()
        .skip(1)
        .map(|line| line.split(',').take(plant.inputs.len()).map(value).collect())
        .collect()
}

/// Each quality's mean distance from its target.
fn misses(plant: &Plant, rows: &[Vec<f64>]) -> Vec<f64> {
    let miss = |at: usize| {
        rows.iter().map(|row| (plant.truth(row)[at] - plant.targets[at]).abs()).sum::<f64>()
            / rows.len() as f64
    };
    (0..plant.targets.len()).map(miss).collect()
}

/// Writes the 100 truly worst new rows, and the 100 best with the settings of the worst.
fn write_cases(workshop: &Workshop, plant: &Plant, settings: usize) {
    let text = plant.history(4000, 99);
    workshop.write("new.csv", &text);
    let (header, lines) = text.split_once('\n').unwrap();
    let sizes = rows(workshop, "new.csv", plant)
        .into_iter()
        .map(|row| misses(plant, &[row]).iter().sum::<f64>());
    let mut ranked: Vec<_> = sizes.zip(lines.lines()).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let worst: Vec<_> = ranked[..100].iter().map(|(_, line)| *line).collect();
    workshop.write("worst.csv", format!("{header}\n{}", worst.join("\n")));
    let perturbed = ranked.iter().rev().zip(&ranked[200..300]).map(|((_, good), (_, other))| {
        other
            .split(',')
            .take(settings)
            .chain(good.split(',').skip(settings))
            .collect::<Vec<_>>()
            .join(",")
    });
    workshop
        .write("perturbed.csv", format!("{header}\n{}", perturbed.collect::<Vec<_>>().join("\n")));
}

/// The share of the true deviation that advice removes, each quality's miss after it, and its file.
fn advised(
    workshop: &Workshop,
    plant: &Plant,
    table: &str,
    options: &str,
) -> (f64, Vec<f64>, String) {
    let out = workshop.summary(format!("process advise model {table} {options}").trim())["out"]
        .as_str()
        .unwrap()
        .to_owned();
    let [before, after] = [table, &out].map(|name| misses(plant, &rows(workshop, name, plant)));
    let [was, is] =
        ["deviation_before", "deviation_after"].map(|column| workshop.numbers(&out, column));
    assert!(is.iter().zip(was).all(|(is, was)| *is <= was));
    (1.0 - after.iter().sum::<f64>() / before.iter().sum::<f64>(), after, out)
}

fn check_priorities_and_repair(workshop: &Workshop, plant: &Plant) {
    for method in ["--method both", "--method agent"] {
        let usual = advised(workshop, plant, "worst.csv", method).1;
        let raised = advised(
            workshop,
            plant,
            "worst.csv",
            &format!("{method} --priority {}=0.9", plant.qualities[1]),
        )
        .1;
        assert!(raised[1] < 0.95 * usual[1], "{method}: {raised:?} {usual:?}");
        let repaired = advised(workshop, plant, "perturbed.csv", method).0;
        assert!(repaired > 0.6, "{method}: {repaired}");
    }
}

#[test]
fn the_worst_sandpaper_is_mended_within_its_limits() {
    let (workshop, plant) = (Workshop::new(), Plant::sandpaper(3));
    workshop.summary("new sandpaper . --seed 3");
    write_cases(&workshop, &plant, 29);
    workshop.summary("process train process.toml --out model");
    for (method, least) in [("both", 0.8), ("agent", 0.6), ("gradient", 0.8)] {
        let (removed, _, out) =
            advised(&workshop, &plant, "worst.csv", &format!("--method {method}"));
        let distance = workshop.numbers(&out, "gower_distance").iter().sum::<f64>() / 100.0;
        println!("{method}: {removed:.3} removed, at {distance:.3}");
        assert!(removed > least && distance <= 0.19, "{method}: {removed} at {distance}");
        for (was, is) in
            rows(&workshop, "worst.csv", &plant).iter().zip(rows(&workshop, &out, &plant))
        {
            assert_eq!(was[29..], is[29..], "what is observed never changes");
            assert!((is == *was || is[0] <= 40.0) && (is[0] - was[0]).abs() <= 4.0 + 1e-9);
            assert!((9..12).map(|heater| is[heater] - was[heater]).sum::<f64>().abs() < 1e-6);
        }
    }
    check_priorities_and_repair(&workshop, &plant);
}

#[test]
fn the_pinions_two_targets_are_traded_and_its_intervals_hold() {
    let (workshop, plant) = (Workshop::new(), Plant::pinion());
    workshop.write("history.csv", plant.history(800, 1));
    workshop.write("process.toml", PINION);
    write_cases(&workshop, &plant, 1);
    let trained = workshop.summary("process train process.toml --out model");
    assert!(trained["worst_rows"]["both"]["stationary_share"].as_f64().unwrap() > 0.5, "{trained}");
    check_priorities_and_repair(&workshop, &plant);

    let out = advised(&workshop, &plant, "new.csv", "").2;
    let [low, measured, high] = ["radius_mm_before_low", "radius_mm", "radius_mm_before_high"]
        .map(|name| workshop.numbers(&out, name));
    let covered = (0..4000).filter(|&row| (low[row]..=high[row]).contains(&measured[row])).count();
    assert!((3450..3800).contains(&covered), "{covered}");

    // Each answer comes before the next line is sent, and a bad line stops nothing.
    let mut child = workshop
        .command("process advise model -")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut to, mut from) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap),
    );
    let (sent, expected) = (workshop.read("new.csv"), workshop.read(&out));
    for (row, (line, answer)) in sent.lines().zip(expected.lines()).take(30).enumerate() {
        writeln!(to, "{line}").unwrap();
        assert_eq!(from.next().unwrap(), answer);
        writeln!(to, "{}", ["900,180,hot,0.3,1,1", "950,180"][row % 2]).unwrap();
        assert!(from.next().unwrap().starts_with(",,,,,,unreadable,"));
    }
    drop(to);
    assert!(child.wait().unwrap().success());

    workshop.write(
        "model/process.json",
        workshop.read("model/process.json").replace("\"settings\":1", "\"settings\":2"),
    );
    assert!(workshop.failure("process advise model new.csv", 2).contains("damaged"));
}

#[test]
fn learned_critics_train_an_agent_too() {
    let (workshop, plant) = (Workshop::new(), Plant::pinion());
    workshop.write("history.csv", plant.history(300, 1));
    workshop.write("process.toml", format!("{PINION}agent = {{ learned_critics = true }}"));
    write_cases(&workshop, &plant, 1);
    workshop.summary("process train process.toml --out model");
    assert!(advised(&workshop, &plant, "perturbed.csv", "--method agent").0 > 0.6);
}

#[test]
fn joined_tables_with_gaps_a_class_and_dates_give_advice() {
    let workshop = Workshop::new();
    let (mut settings, mut results) =
        ("Batch;Day;Oven, °C;Flour\n".to_owned(), "verdict,batch,luck\n".to_owned());
    for batch in 0..400_u64 {
        let (heat, flour) =
            (150 + batch * 37 % 100, ["rye", "Ｗheat.", "wheat"][batch as usize % 3]);
        let verdict = match heat + if flour == "rye" { 15 } else { 0 } {
            ..190 => "raw",
            190..220 => "good",
            _ => "burnt",
        };
        let logged = if batch % 20 == 7 { String::new() } else { format!("{heat},0") };
        settings +=
            &format!("{batch};{}.{}.2025;{logged};{flour}\n", 1 + batch % 28, 1 + batch / 34);
        results += &format!("{verdict},{batch},{}\n", batch * batch * 7919 % 101);
    }
    workshop.write("settings.csv", settings);
    workshop.write("results.csv", results);
    let file = "data = ['settings.csv', 'results.csv']\njoin_on = 'batch'\norder_by = 'day'\ncontrollable = ['oven °C']\nobserved = ['flour']\n\
        [objectives]\nluck = { goal = 'maximize' }\n";
    workshop.write("process.toml", format!("{file}verdict = {{ class = 'Good' }}"));
    let trained = workshop.summary("process train process.toml --out model");
    assert!(
        trained["split"] == "latest rows"
            && trained["objectives"]["verdict"]["score"].as_f64().unwrap() > 0.9
    );
    assert_eq!(workshop.column("model/split.csv", "fold")[..270], ["0"; 270]);
    let advice = workshop.summary("process advise model settings.csv results.csv --out advice.csv");
    assert_eq!(advice["left_out"][0], "luck");
    for line in workshop.read("advice.csv").lines().skip(1).filter(|line| line.contains("changed"))
    {
        let cells: Vec<_> = line.split(',').collect();
        assert!(
            (189.0..220.0).contains(
                &(cells[2].parse::<f64>().unwrap() + if cells[3] == "rye" { 15.0 } else { 0.0 })
            ),
            "{line}"
        );
    }
    assert!(advice["changed"].as_u64().unwrap() > 230);

    workshop.write("process.toml", file);
    assert!(
        workshop.failure("process train process.toml --out none", 1).contains("there is no advice")
    );
    assert!(
        workshop
            .failure("process advise none settings.csv --out none.csv", 1)
            .contains("there is no advice")
    );
    assert_eq!(workshop.column("none.csv", "Batch").len(), 400);
    for (addition, cause) in [
        ("verdict = { class = 'god' }", "did you mean `good`"),
        ("flour = { class = 'rye' }", "named twice"),
        ("verdict = { target = 1 }", "is not a number"),
        ("[limits]\n'oven °C' = { min = 400 }", "the history's range"),
    ] {
        workshop.write("process.toml", format!("{file}{addition}"));
        assert!(workshop.failure("process train process.toml", 2).contains(cause), "{cause}");
    }
}

/// Numbers from 0 to 1 that follow no pattern.
pub fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut state = seed;
    move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1_u64 << 53) as f64
    }
}

#[test]
fn copies_drift_and_other_classes_are_not_taken_for_skill() {
    let (workshop, mut next) = (Workshop::new(), noise(5));
    let (mut log, mut lab, mut walks, mut classes) =
        ["batch,a,b\n", "batch,y\n", "a,b,y\n", "a,b,y\n"].map(String::from).into();
    let mut walk = [0.0; 3];
    for batch in 0..30 {
        let [a, b] = [next(), next()];
        lab += &format!("{batch},{}\n", next());
        for _ in 0..15 {
            log += &format!("{batch},{},{}\n", a + 0.002 * next(), b + 0.002 * next());
            walk = walk.map(|value| value + next() - 0.5);
            walks += &format!("{},{},{}\n", walk[0], walk[1], walk[2]);
            let a = next();
            classes += &format!(
                "{a},{},{}\n",
                next(),
                if next() < 0.3 {
                    "good"
                } else if a < 0.5 {
                    "raw"
                } else {
                    "burnt"
                }
            );
        }
    }
    for (name, text) in [("log", log), ("lab", lab), ("walks", walks), ("classes", classes)] {
        workshop.write(&format!("{name}.csv"), text);
    }
    for (data, aim) in [
        ("['log.csv', 'lab.csv']\njoin_on = 'batch'", "target = 0.5"),
        ("'walks.csv'", "target = 0"),
        ("'classes.csv'", "class = 'good'"),
    ] {
        workshop.write(
            "process.toml",
            format!("data = {data}\ncontrollable = ['a', 'b']\nobjectives.y.{aim}"),
        );
        assert!(workshop.failure("process train process.toml", 1).contains("no advice"), "{data}");
    }
}

#[test]
fn a_glitch_widens_no_bound_and_a_row_far_from_the_history_is_not_judged() {
    let (workshop, mut next) = (Workshop::new(), noise(6));
    let row = |row| {
        let [heat, wear] = [100.0 + 100.0 * next(), next()];
        format!("{},{wear},{}\n", if row == 7 { 9999.0 } else { heat }, heat + 50.0 * wear)
    };
    workshop
        .write("history.csv", "heat,wear,y\n".to_owned() + &(0..200).map(row).collect::<String>());
    workshop.write("process.toml", "data = 'history.csv'\ncontrollable = ['heat']\nobserved = ['wear']\nobjectives.y.goal = 'maximize'");
    assert!(
        workshop.summary("process train process.toml --out model")["warnings"][0]
            .as_str()
            .unwrap()
            .contains("9999 in row 8")
    );
    workshop.write("new.csv", "heat,wear\n150,0.1\n150,40\nNA,0.5\n");
    workshop.summary("process advise model new.csv --out advice.csv");
    assert!(
        (190.0..200.0).contains(&workshop.column("advice.csv", "heat")[0].parse::<f64>().unwrap())
    );
    assert_eq!(workshop.column("advice.csv", "outside_history"), ["", "wear", "heat"]);
}
