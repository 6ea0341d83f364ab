//! `jounce force`, run as a user runs it.

use crate::workshop::Workshop;

#[test]
fn a_controller_is_trained_on_the_model_or_on_a_log_and_tested() {
    let workshop = Workshop::new();
    workshop.summary("new active-damper .");
    let trained = workshop.summary("force train --damper damper.toml --out model");
    assert!(trained["regression_r"].as_f64().unwrap() > 0.98);
    let tested = workshop.summary("force test model --out tested");
    let [demanded, delivered] =
        ["demanded_N", "delivered_N"].map(|name| workshop.column("tested/chirp.csv", name));
    let errors = demanded
        .iter()
        .zip(&delivered)
        .map(|(a, b)| a.parse::<f64>().unwrap() - b.parse::<f64>().unwrap());
    assert_eq!(errors.len(), 10_000);
    let share = (errors.map(|error| error * error).sum::<f64>() / 1e4).sqrt() / 5000.0;
    let reported = tested["scenarios"]["chirp"]["rms_error_share"].as_f64().unwrap();
    assert!(share < 0.01 && (reported / share - 1.0).abs() < 1e-3);

    // At half the rate, and as a German spreadsheet saves it.
    let log = workshop.read("model/training.csv");
    let rows: Vec<_> = log.lines().step_by(2).collect();
    workshop.write("log.csv", rows.join("\r\n").replace(',', ";").replace('.', ","));
    workshop.summary("force train --log log.csv --out from-log");
    let tested = workshop.summary("force test from-log");
    assert!(
        tested["scenarios"]["chirp"]["network_alone"]["rms_error_share"].as_f64().unwrap() < 0.03
    );

    let with_force = |factor: f64| {
        let row = |row: &&str| {
            let mut cells: Vec<_> = row.split(',').map(String::from).collect();
            cells[3] = cells[3]
                .parse()
                .map_or(cells[3].clone(), |force: f64| (factor * force).to_string());
            cells.join(",") + "\n"
        };
        rows.iter().map(row).collect()
    };
    for (text, cause) in [
        (with_force(-1.0), "seems reversed"),
        (with_force(1e-3), "in kN"),
        (rows[..500].join("\n"), "lasts 1.0 s"),
        ([&rows[..2000], &rows[3000..]].concat().join("\n"), "has a break after"),
        (log.replacen("force_N", "load", 1), "force_N"),
    ] {
        workshop.write("bad.csv", text);
        assert!(workshop.failure("force train --log bad.csv", 2).contains(cause), "{cause}");
    }
    assert!(workshop.failure("force train --log log.csv --paper", 2).contains("--paper: "));
    assert!(workshop.failure("force test tested", 2).contains("holds no controller"));
    let stored = workshop.read("model/controller.json");
    workshop.write(
        "model/controller.json",
        stored.replace("\"max_current_A\":1.8", "\"max_current_A\":-1.8"),
    );
    assert!(workshop.failure("force test model", 2).contains("damaged"));
}
