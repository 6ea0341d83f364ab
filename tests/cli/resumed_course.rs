//! A run of a study with both a suspension and a simulator resumes on the course that it began.
//!
//! `direct_run` was written before `run.json` recorded the way of searching. Never regenerate it.

use std::path::Path;

use crate::workshop::{Workshop, copy_folder};

fn workshop() -> Workshop {
    let workshop = Workshop::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/direct_run");
    copy_folder(&stored, workshop.0.path());
    workshop
}

/// The study's command does not exist, so any design off the stored course would stop the run.
#[test]
fn a_run_that_records_no_way_of_searching_goes_on_by_differences() {
    let workshop = workshop();
    let stored = workshop.read("run/evaluations.jsonl");
    for _ in 0..2 {
        let summary = workshop.summary("optimize study.toml --evaluations 8 --out run --resume");
        assert_eq!(summary["evaluations_to_meet_targets"], 8);
        assert_eq!(workshop.read("run/evaluations.jsonl"), stored);
    }
}

#[test]
fn a_run_on_the_corrected_model_ends_as_an_unbroken_one() {
    let workshop = workshop();
    let command = [env!("CARGO_BIN_EXE_jounce"), "analyze", "suspension.toml", "--out", "."];
    let study = workshop.read("study.toml").replace("[\"rig\"]", &format!("{command:?}"));
    workshop.write("study.toml", study);

    let unbroken = workshop.summary("optimize study.toml --out unbroken");
    assert_eq!(unbroken["evaluations_to_meet_targets"], 2);
    workshop.summary("optimize study.toml --evaluations 2 --out broken");
    let resumed = workshop.summary("optimize study.toml --out broken --resume");
    assert_eq!(resumed["evaluations"], unbroken["evaluations"]);
    for file in ["evaluations.jsonl", "designs.csv"] {
        let [resumed, unbroken] = ["broken", "unbroken"].map(|run| format!("{run}/{file}"));
        assert_eq!(workshop.read(&resumed), workshop.read(&unbroken));
    }
}
