//! A folder of results works wherever it is moved, and does not show where it was made.

use std::fs;
use std::path::Path;

use crate::workshop::{Workshop, copy_folder, files_in};

const PRIVATE: &str = "secret-client";

/// Runs every job with absolute paths, in a private folder. Then sends the results alone to
/// another workshop, and deletes the first.
fn sent(author: Workshop, private: &Path, more: &[&str]) -> Workshop {
    let (study, results) = (private.join("study.toml"), private.join("results"));
    let (study, results) = (study.display(), results.display());
    let jobs = [
        format!("optimize {study} --method morl-db --evaluations 40 --out {results}/run"),
        format!("infer {results}/run --count 3 --out {results}/inferred"),
        format!("compare {study} --methods random --seeds 1 --evaluations 9 --out {results}/all"),
        format!("sample {study} --count 9 --out {results}/sample.csv"),
        format!("sensitivity {study} --out {results}/rates"),
        format!(
            "tolerance {study} --builds 9 --design {results}/run/best.toml --out {results}/yield"
        ),
    ];
    for job in jobs.iter().map(String::as_str).chain(more.iter().copied()) {
        author.summary(job);
    }
    let receiver = Workshop(tempfile::tempdir().unwrap());
    copy_folder(&private.join("results"), &receiver.0.path().join("mail"));
    let home = author.0.path().file_name().unwrap().to_str().unwrap();
    for file in files_in(receiver.0.path()) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains(PRIVATE) && !text.contains(home), "{}", file.display());
    }
    receiver
}

#[test]
fn results_of_the_built_in_solver_can_be_sent() {
    let author = Workshop::new();
    author.summary(&format!("new double-wishbone {PRIVATE}"));
    let private = author.0.path().join(PRIVATE);
    let (study, suspension) = (format!("{PRIVATE}/study.toml"), private.join("suspension.toml"));
    let absolute = format!("'{}'", suspension.display());
    author.write(&study, author.read(&study).replace("\"suspension.toml\"", &absolute));
    let analyze =
        format!("analyze {} --out {}/results/curves", suspension.display(), private.display());

    let receiver = sent(author, &private, &[&analyze]);
    assert_eq!(receiver.summary("infer mail/run --count 5")["evaluations"], 5);
    receiver.summary("export mail/run --format onnx");
    receiver.summary("export mail/run --format csv");
    receiver.summary("export mail/curves --format xlsx");
    receiver.summary("new double-wishbone own");
    let resume =
        "optimize own/study.toml --method morl-db --evaluations 50 --out mail/run --resume";
    assert_eq!(receiver.summary(resume)["evaluations"], 50);
}

/// It fails for x above 0.8, with a message that names its own path and its folder.
#[cfg(unix)]
const MODEL: &str = r#"x=$(tr -cd '0-9.e-' < design.json); echo "$0 in $PWD"
awk -v x="$x" -v a="$(cat aim.txt)" 'BEGIN { if (x > 0.8) exit 1; print "{\"f\": " (x-a)^2 ", \"g\": " x "}" }' > result.json"#;

#[cfg(unix)]
fn write_outside_study(workshop: &Workshop, folder: &str) -> std::path::PathBuf {
    let place = workshop.0.path().join(folder);
    fs::create_dir(&place).unwrap();
    let study = format!(
        "objectives = ['f']\nvariables.x = {{ min = 0, max = 1 }}\nconstraints.g = {{ max = 0.9 }}
         tolerances.x = 0.01\nsimulator.command = ['sh', '{0}/model.sh']\nsimulator.files = ['{0}/aim.txt']",
        place.display()
    );
    for (name, text) in [("study.toml", study.as_str()), ("model.sh", MODEL), ("aim.txt", "0.3")] {
        fs::write(place.join(name), text).unwrap();
    }
    place
}

#[cfg(unix)]
#[test]
fn results_of_an_outside_simulator_can_be_sent() {
    let author = Workshop::new();
    let private = write_outside_study(&author, PRIVATE);
    let receiver = sent(author, &private, &[]);
    assert!(receiver.read("mail/sample.csv").contains("its log ends: model.sh in simulations/"));
    assert_eq!(receiver.summary("infer mail/run --count 5 --seed 7 --out more")["evaluations"], 5);
    receiver.summary("infer more --count 1");

    write_outside_study(&receiver, "own");
    let before = receiver.read("mail/run/evaluations.jsonl").matches("response").count();
    receiver.summary(
        "optimize own/study.toml --method morl-db --evaluations 40 --out mail/run --resume",
    );
    assert_eq!(receiver.read("mail/run/evaluations.jsonl").matches("response").count(), before);

    fs::remove_dir_all(receiver.0.path().join("mail/run/simulator-files")).unwrap();
    receiver.summary("export mail/run --format c");
    assert!(receiver.failure("infer mail/run", 2).contains("aim.txt, model.sh"));
}
