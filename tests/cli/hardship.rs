//! Inputs past their limits, wild numbers, a full disk, a kill, and damaged models.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

use crate::workshop::Workshop;

/// Runs a command under a shell's `ulimit`.
fn limited(workshop: &Workshop, limit: &str, arguments: &str) -> Output {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {arguments} --threads 1");
    let mut shell = Command::new("sh");
    shell
        .current_dir(&workshop.0)
        .args(["-c", &script, env!("CARGO_BIN_EXE_jounce")])
        .output()
        .unwrap()
}

/// Until the job has begun to write in the folder `to`.
fn wait_for_draft(workshop: &Workshop, job: &mut Child) {
    let files = || fs::read_dir(workshop.0.path().join("to")).into_iter().flatten().flatten();
    while !files().any(|file| file.metadata().is_ok_and(|file| file.len() > 1000)) {
        assert_eq!(job.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

const MEMORY: &str = "-v 1000000";

#[test]
fn past_a_limit_the_refusal_needs_little_memory() {
    let workshop = Workshop::new();
    workshop.summary("new quarter-car .");
    let outside = "[simulator]\ncommand = ['true']\n[variables]\n";
    let names = |count: usize, name: fn(usize) -> String| (0..count).map(name).collect::<String>();
    for (name, text) in [
        ("deep.toml", format!("a = {}", "[".repeat(100_000))),
        ("key.toml", format!("'{}' = 1", "a.".repeat(100_000))),
        (
            "variables.toml",
            format!(
                "objectives = ['f']\n{outside}{}",
                names(20_000, |n| format!("x{n} = {{ min = 0, max = 1 }}\n"))
            ),
        ),
        (
            "objectives.toml",
            format!(
                "objectives = [{}]\n{outside}x = {{ min = 0, max = 1 }}",
                names(40_000, |n| format!("'f{n}',"))
            ),
        ),
        ("long.toml", workshop.read("ride.toml").replace("[road]", "[road]\nduration_s = 1e12")),
        ("wide.csv", names(20_000, |n| format!("c{n},")) + "\n" + &"1,".repeat(20_000)),
    ] {
        workshop.write(name, text);
    }
    fs::File::create(workshop.0.path().join("huge")).unwrap().set_len(5 << 30).unwrap();
    for (arguments, cause) in [
        ("analyze huge", "limit of 4 MiB"),
        ("rank huge", "limit"),
        ("analyze deep.toml", "recurs"),
        ("analyze key.toml", "1,000 characters"),
        ("optimize variables.toml", "at most 500"),
        ("optimize objectives.toml", "at most 1000"),
        ("ride long.toml", "duration_s"),
        ("rank wide.csv", "columns"),
        ("optimize study.toml --evaluations 1000000000000", "evaluations"),
        ("sample study.toml --count 1000000000000", "count"),
        ("tolerance study.toml --builds 1000000000000", "builds"),
        ("road --class C --length 1e15", "length"),
        ("twin simulate road --duration 1e12", "duration"),
    ] {
        let output = limited(&workshop, MEMORY, arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains(cause) && message.len() < 1000,
            "{arguments}: {message}"
        );
    }
}

#[test]
fn a_workbook_of_the_most_samples_fits_in_a_gigabyte() {
    let workshop = Workshop::new();
    workshop.summary("new double-wishbone car");
    let finest = workshop.read("car/suspension.toml").replace("samples = 21", "samples = 100000");
    workshop.write("finest.toml", finest);
    let output = limited(&workshop, MEMORY, "export finest.toml --format xlsx --out all.xlsx");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    // Half a million rows of numbers cannot be packed into less.
    assert!(fs::metadata(workshop.0.path().join("all.xlsx")).unwrap().len() > 50 << 20);
}

#[test]
fn no_number_in_a_file_causes_a_panic() {
    let (mut wild, mut runs) = (["0", "-1", "1e300", "1e-300", "-1e300"].into_iter().cycle(), 0);
    for (example, file, command) in [
        ("macpherson", "suspension.toml", "analyze suspension.toml"),
        ("push-rod", "suspension.toml", "analyze suspension.toml"),
        ("macpherson", "study.toml", "sample study.toml --count 4"),
        ("quarter-car", "ride.toml", "ride ride.toml"),
        ("semi-active", "damper.toml", "ride ride.toml"),
    ] {
        let workshop = Workshop::new();
        workshop.summary(&format!("new {example} in"));
        if command.starts_with("ride") {
            workshop.write(
                "in/ride.toml",
                workshop.read("in/ride.toml").replace("[road]", "[road]\nduration_s = 2"),
            );
        }
        let (path, command) = (format!("in/{file}"), command.replacen(' ', " in/", 1));
        let text: String = workshop
            .read(&path)
            .lines()
            .map(|line| line.split('#').next().unwrap().to_owned() + "\n")
            .collect();
        let words: Vec<_> = text.split_inclusive([' ', '\n', ',', '[', ']']).collect();
        for (place, word) in words.iter().enumerate() {
            let (number, end) = word.split_at(word.len() - 1);
            if number.parse::<f64>().is_err() {
                continue;
            }
            let value = wild.next().unwrap();
            workshop.write(
                &path,
                [&words[..place], &[value, end], &words[place + 1..]].concat().concat(),
            );
            let output = limited(&workshop, MEMORY, &format!("{command} --out out"));
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(
                matches!(output.status.code(), Some(0..=2)) && !message.contains("panicked"),
                "{example}/{file}, {value} after `{}`: {message}",
                words[place.saturating_sub(9)..place].concat()
            );
            let out = workshop.0.path().join("out");
            drop(fs::remove_dir_all(&out).or_else(|_| fs::remove_file(&out)));
            runs += 1;
        }
    }
    assert!(runs > 200);
}

#[test]
fn a_full_disk_leaves_only_whole_files() {
    let workshop = Workshop::new();
    for (arguments, unwritten) in [
        ("sample study.toml --count 2000 --out sample.csv", "sample.csv"),
        ("analyze suspension.toml --out analysis", "analysis/report.html"),
        ("road --class C --out road.csv", "road.csv"),
        ("twin simulate road --duration 10 --out log.csv", "log.csv"),
    ] {
        let output = limited(&workshop, "-f 100", arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(unwritten), "{message}");
        assert!(!workshop.0.path().join(unwritten).exists());
    }
}

#[test]
fn a_kill_leaves_nothing_under_the_final_name() {
    let workshop = Workshop::new();
    let mut job = workshop
        .command("sample study.toml --count 10000000 --quiet --out to/sample.csv")
        .spawn()
        .unwrap();
    wait_for_draft(&workshop, &mut job);
    job.kill().and_then(|()| job.wait()).unwrap();
    assert!(!workshop.0.path().join("to/sample.csv").exists());
}

#[test]
fn a_damaged_or_newer_model_is_refused_by_name() {
    let workshop = Workshop::new();
    fs::create_dir(workshop.0.path().join("m")).unwrap();
    for (file, arguments) in [
        ("twin.json", "twin predict m study.toml"),
        ("controller.json", "force test m"),
        ("process.json", "process advise m study.toml"),
        ("run.json", "infer m --count 1"),
        ("surrogate.json", "export m/surrogate.json --format c"),
    ] {
        for (text, cause) in [
            ("{\"version\":1,\"a\":[0.", "is damaged"),
            ("{\"version\":1}", "is damaged"),
            ("{\"version\":2}", "use a newer one"),
        ] {
            workshop.write(&format!("m/{file}"), text);
            let message = workshop.failure(arguments, 2);
            assert!(message.contains(file) && message.contains(cause), "{arguments}: {message}");
        }
        fs::remove_file(workshop.0.path().join("m").join(file)).unwrap();
    }
}

#[test]
fn ctrl_c_keeps_the_advice_of_a_stream() {
    let workshop = Workshop::new();
    let history = workshop.train_small_process();
    let mut command = workshop.command("process advise model - --quiet --out to/advice.csv");
    let mut job = command.stdin(Stdio::piped()).spawn().unwrap();
    job.stdin.as_mut().unwrap().write_all(history.as_bytes()).unwrap();
    wait_for_draft(&workshop, &mut job);
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}; sleep 0.2", job.id())])
        .status()
        .unwrap();
    assert!(job.wait().unwrap().success());
    assert_eq!(workshop.column("to/advice.csv", "advice").len(), 100);
}
