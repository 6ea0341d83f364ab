//! What users stored with a released version opens, whole, and gives what it gave then.

use std::fs;
use std::path::Path;

use crate::workshop::{Workshop, copy_folder};

#[test]
fn the_projects_copies_open() {
    check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/released"));
}

#[test]
#[ignore = "needs the full-size files, in the folder that JOUNCE_RELEASED names"]
fn the_full_size_files_open() {
    check(std::env::var("JOUNCE_RELEASED").unwrap().as_ref());
}

fn check(folder: &Path) {
    let workshop = Workshop::new();
    copy_folder(folder, workshop.0.path());
    an_agent_infers_and_resumes(&workshop);
    a_simulators_results_are_not_simulated_again(&workshop);
    a_twin_predicts_the_same(&workshop);
    a_process_model_advises_the_same(&workshop);
    for model in ["agent-run", "surrogate-run", "twin", "force", "valve", "process"] {
        workshop.summary(&format!("export {model} --format onnx"));
    }
    workshop.summary("force test force");
    let [fixed, agent] =
        ["semi/ride.toml", "valve/best.toml"].map(|file| workshop.summary(&format!("ride {file}")));
    assert_ne!(fixed["simulated"], agent["simulated"], "the stored agent works the valve");
}

fn an_agent_infers_and_resumes(workshop: &Workshop) {
    assert_eq!(workshop.summary("infer agent-run --count 5")["evaluations"], 5);
    copy_folder(&workshop.0.path().join("agent-run"), &workshop.0.path().join("resumed"));
    workshop.summary("optimize study.toml --method morl-db --evaluations 9 --out resumed --resume");
}

/// The first designs are stored, so no Python is needed to simulate them.
fn a_simulators_results_are_not_simulated_again(workshop: &Workshop) {
    let record = workshop.read("coil/run/run.json");
    workshop.write("coil/run/run.json", record.replace("\"study.toml\"", "\"/gone/study.toml\""));
    let stored = workshop.read("coil/run/evaluations.jsonl");
    workshop.run("optimize coil/study.toml --evaluations 6 --out coil/run --resume");
    assert!(workshop.read("coil/run/summary.json").contains("\"evaluations\": 6"));
    assert_eq!(workshop.read("coil/run/evaluations.jsonl"), stored);
    assert!(!fs::exists(workshop.0.path().join("coil/run/simulations")).unwrap());
}

fn a_twin_predicts_the_same(workshop: &Workshop) {
    workshop.summary("twin predict twin log.csv --out predicted.csv");
    let [now, then] =
        ["predicted.csv", "twin-predicted.csv"].map(|file| workshop.numbers(file, "predicted"));
    assert_eq!(now.len(), then.len());
    assert!(now.iter().zip(then).all(|(now, then)| (now - then).abs() < 0.05), "within 0.05 N");
}

fn a_process_model_advises_the_same(workshop: &Workshop) {
    workshop.summary("process advise process history.csv --out advice.csv");
    let files = ["advice.csv", "process-advice.csv"];
    assert_eq!(workshop.column(files[0], "advice"), workshop.column(files[1], "advice"));
    for name in ["speed", "feed", "rough_after"] {
        let [now, then] = files.map(|file| workshop.numbers(file, name));
        // The networks' single precision rounds differently from one processor to another.
        assert!(now.iter().zip(then).all(|(now, then)| (now - then).abs() < 1e-3 * then), "{name}");
    }
}
