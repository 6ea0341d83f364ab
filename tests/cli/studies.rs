//! The commands of the main job, run as a user runs them.

use std::fs;
use std::path::Path;
#[cfg(unix)]
use std::process::Command;

use serde_json::Value;

use crate::workshop::Workshop;

fn reference(name: &str) -> String {
    fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/suspension/tests/reference").join(name),
    )
    .unwrap()
}

#[test]
fn optimize_offers_a_choice_and_keeps_the_files_comments() {
    let workshop = Workshop::new();
    let mut summary = workshop.summary("optimize study.toml");
    assert_eq!((&summary["targets"], &summary["targets_met"]), (&14.into(), &14.into()));
    summary["out"] = ".".into();
    assert_eq!(
        summary,
        serde_json::from_str::<Value>(&workshop.read("jounce-optimize-1/summary.json")).unwrap()
    );

    let figure = |role: &str, key: &str| summary["choices"][role][key].as_f64().unwrap();
    assert!(
        figure("best centered", "worst_residual") < 0.9 * figure("highest k", "worst_residual")
    );
    assert!(figure("least moved", "moved") < 0.7 * figure("highest k", "moved"));
    assert!(figure("highest k", "k") >= figure("best", "k"));
    assert_eq!(figure("least moved", "targets_met"), 14.0);
    assert_eq!(summary["lowest_mean_objective"], figure("lowest mean", "mean_objective"));

    let (before, after) =
        (workshop.read("suspension.toml"), workshop.read("jounce-optimize-1/best.toml"));
    let changed = before.lines().zip(after.lines()).filter(|(before, after)| before != after);
    assert_eq!((changed.count(), after.lines().count()), (10, before.lines().count()));
    let designs = |column| workshop.column("jounce-optimize-1/designs.csv", column);
    assert!(designs("role").len() > 20 && designs("role")[0].starts_with("best"));
    assert!(after.contains(&designs("points.uca_outer.x")[0]));

    let ranking: Vec<(i32, i32)> = (designs("targets_met").iter().zip(designs("k")))
        .map(|(met, k)| (met.parse().unwrap(), k.parse().unwrap()))
        .collect();
    assert!(ranking[1..].is_sorted_by(|a, b| a >= b));
    assert_eq!(designs("id")[..3], ["1", "2", "3"]);
}

#[test]
fn a_seed_gives_the_same_designs_on_any_number_of_threads() {
    let workshop = Workshop::new();
    for (job, (command, file)) in [
        ("optimize study.toml", "/designs.csv"),
        ("optimize study.toml --method morl-db --evaluations 3000", "/designs.csv"),
        ("sample study.toml --count 17000", ""),
    ]
    .iter()
    .enumerate()
    {
        let [one, three, other_seed] = [(1, 5), (3, 5), (3, 6)].map(|(threads, seed)| {
            let out = format!("{job}-{threads}-{seed}");
            workshop.summary(&format!("{command} --threads {threads} --seed {seed} --out {out}"));
            workshop.read(&(out + file))
        });
        assert!(one == three && one != other_seed, "{command}");
    }
}

#[test]
fn sample_records_failures_without_made_up_objectives() {
    let workshop = Workshop::new();
    workshop.write("study.toml", workshop.read("study.toml").replace("within = 40", "within = 70"));
    let summary = workshop.summary("sample study.toml --count 300 --out sample.csv");
    let [status, toe] =
        ["status", "parallel_travel.toe_deg"].map(|column| workshop.column("sample.csv", column));
    assert_eq!(status.len(), 300);
    assert_eq!(summary["failures"], status.iter().filter(|status| *status != "ok").count());
    assert!(status.iter().any(|status| status.contains("lock-up in parallel_travel")));
    assert!(status.iter().zip(toe).all(|(status, toe)| (status == "ok") != toe.is_empty()));
}

#[test]
fn analyze_writes_the_solved_rows_of_a_linkage_that_locks() {
    let workshop = Workshop::new();
    workshop.write("locks.toml", reference("locks-in-rebound.toml"));
    let message = workshop.failure("analyze locks.toml --out locked", 1);
    assert!(message.contains("-65.2 mm of travel") && message.contains("`uca`"), "{message}");
    let toe = workshop.column("locked/parallel_travel.csv", "toe_deg");
    assert!(toe.iter().map(String::is_empty).eq((0..21).map(|row| row < 2)));
    for case in ["opposite_travel", "steering"] {
        let expected = reference(&format!("double-wishbone-rigid/{case}.csv"));
        assert_eq!(
            workshop.read(&format!("locked/{case}.csv")).lines().next(),
            expected.lines().next()
        );
    }
}

#[test]
fn a_file_saved_by_windows_gives_the_same_curves() {
    let workshop = Workshop::new();
    let text = format!(
        "\u{feff}# 5° caster\r\n{}",
        workshop.read("suspension.toml").replace('\n', "\r\n")
    );
    workshop
        .write("windows.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let [plain, windows] =
        ["suspension", "windows"].map(|name| workshop.summary(&format!("analyze {name}.toml")));
    assert_eq!(plain["gradients"], windows["gradients"]);
}

#[test]
fn nothing_is_overwritten_and_bad_input_leaves_nothing() {
    let workshop = Workshop::new();
    workshop.write("best.toml", "mine");
    for command in [
        "optimize study.toml --out .",
        "sample study.toml --out best.toml",
        "new double-wishbone .",
        "analyze suspension.toml --out best.toml",
    ] {
        assert!(workshop.failure(command, 2).contains("is never replaced"), "{command}");
    }
    for command in [
        "analyze study.toml",
        "optimize nothing.toml",
        "sample study.toml --count 0",
        "new wishbone",
    ] {
        workshop.failure(command, 2);
    }
    assert_eq!(
        (workshop.read("best.toml").as_str(), fs::read_dir(&workshop.0).unwrap().count()),
        ("mine", 3)
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_writes_what_has_been_found() {
    use std::io::{BufRead, BufReader};

    let workshop = Workshop::new();
    let mut command =
        workshop.command("optimize study.toml --method morl-db --evaluations 9000000 --out run");
    let mut child = command
        .stderr(std::process::Stdio::piped())
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().contains("best so far"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(workshop.read("run/summary.json").contains("\"stopped\": \"interrupted\""));
    assert_eq!(workshop.column("run/designs.csv", "k").len().min(100), 100);
    workshop.summary("analyze run/best.toml");
}

#[test]
fn infer_asks_a_saved_agent_after_its_study_is_gone() {
    let workshop = Workshop::new();
    let trained =
        workshop.summary("optimize study.toml --method morl-db --evaluations 6000 --out run");
    workshop.summary("optimize study.toml --out fitted");
    workshop.write("suspension.toml", "");
    let inferred = workshop.summary("infer run --count 500 --out more");
    assert_eq!(inferred["evaluations"], 500);
    assert!(inferred["targets_met"].as_u64().unwrap() >= trained["targets_met"].as_u64().unwrap());
    let [before, after] = ["run", "more"]
        .map(|folder| workshop.column(&format!("{folder}/designs.csv"), "mean_objective"));
    let kept = after.iter().filter(|design| before.contains(design)).count();
    assert!(kept > 100 && kept < 900, "both the run's designs and the new ones rank: {kept}");

    workshop.summary("infer more --count 1");
    assert!(workshop.failure("infer fitted", 2).contains("has no agent"));
    workshop.write("run/agent.json", workshop.read("run/agent.json").replace("[64,", "[65,"));
    assert!(workshop.failure("infer run", 2).contains("agent.json: is damaged"));
}

#[test]
fn a_surrogate_learns_from_new_designs_or_from_a_table() {
    let workshop = Workshop::new();
    let study = workshop.read("study.toml") + "[surrogate]\nrounds = 1\nevaluations = 2000\n";
    workshop.write("new.toml", &study);
    let summary = workshop.summary("optimize new.toml --surrogate --evaluations 360 --out a");
    let figures = &summary["surrogate"];
    assert_eq!(figures["phases"]["sample"]["designs"], 300);
    assert!(figures["r2"]["parallel_travel.caster_deg"].as_f64().unwrap() > 0.95, "{figures}");
    assert!(figures["k_spearman"].is_f64() && summary["targets_met"].as_u64().unwrap() >= 11);
    assert!(workshop.read("a/report.html").contains("Spearman correlation"));
    let resume = "optimize new.toml --surrogate --evaluations 400 --out a --resume";
    assert!(workshop.failure(resume, 2).contains("was on with 360 evaluations"));

    workshop.write("old.toml", study + "table = 'old.csv'\n");
    let optimize = "optimize old.toml --surrogate --method morl-db --evaluations 20";
    assert!(workshop.failure(optimize, 2).contains("old.csv"));
    let sampled = workshop.summary("sample old.toml --count 600 --out old.csv");
    let summary = workshop.summary(optimize);
    let (phases, failures) =
        (&summary["surrogate"]["phases"], sampled["failures"].as_u64().unwrap());
    // The starting design is simulated too.
    assert!(failures > 0 && phases["training"]["designs"] == 601 - failures, "{sampled} {phases}");
    assert!(summary["evaluations"] == 20 && phases["validation"]["designs"] == 19);

    let table = workshop.read("old.csv");
    workshop.write("old.csv", table.replacen("points.lca_front.y", "y", 1));
    assert!(workshop.failure(optimize, 2).contains("no column `points.lca_front.y`"));
    workshop.write("old.csv", table.lines().take(5).collect::<Vec<_>>().join("\n"));
    assert!(workshop.failure(optimize, 2).contains("a surrogate needs 10"));
}

#[test]
fn compare_gives_each_method_what_optimize_would_and_ranks_them_together() {
    let workshop = Workshop::new();
    let options = "study.toml --evaluations 1500";
    let summary = workshop.summary(&format!("compare {options} --seeds 2 --seed 4 --out all"));
    let methods = summary["methods"].as_object().unwrap();
    assert!(methods.keys().eq(["fit", "morl-db", "kemoga", "spheres", "random"]));
    let lowest = |run: &Value| run["lowest_mean_objective"].as_f64().unwrap();
    let alone = workshop.summary(&format!("optimize {options} --method kemoga --seed 5"));
    // `optimize` goes on from the method's result to give it margin, which may lower the mean.
    assert!(lowest(&alone) < lowest(&methods["kemoga"]["runs"][1]) + 1e-6);
    let fitted = workshop.summary(&format!("optimize {options} --seed 5"));
    for key in ["evaluations", "evaluations_to_meet_targets"] {
        assert_eq!(methods["fit"]["runs"][1][key], fitted[key]);
    }
    assert!(lowest(&alone) < 0.5 * lowest(&methods["random"]["runs"][1]));
    assert_eq!(methods["random"]["runs"][0]["evaluations"], 1500);
    assert_eq!(methods["fit"]["top"]["targets_met"], 14);
    workshop.summary("analyze all/best-kemoga.toml");

    // `rank` finds the same k from the pooled table alone.
    let objectives: Vec<_> = alone["objectives"].as_object().unwrap().keys().cloned().collect();
    let table = workshop.read("all/designs.csv");
    workshop.write("pooled.csv", table.replacen(",k,", ",pooled,", 1));
    workshop.summary(&format!("rank pooled.csv --columns {} --out k.csv", objectives.join(",")));
    let [levels, owners] = ["k", "method"].map(|column| workshop.column("k.csv", column));
    assert_eq!(levels, workshop.column("all/designs.csv", "k"));
    for (name, method) in methods {
        for (k, count) in method["designs_by_k"].as_array().unwrap().iter().enumerate() {
            let rows = levels.iter().zip(&owners);
            assert_eq!(rows.filter(|&row| row == (&k.to_string(), name)).count(), *count);
        }
    }
}

#[test]
fn compare_counts_only_real_evaluations_on_surrogates_and_refuses_bad_options() {
    let workshop = Workshop::new();
    let command = "compare study.toml --methods Spheres,random,spheres --surrogate";
    let summary = workshop.summary(&format!("{command} --seeds 1 --evaluations 300"));
    assert!(summary["methods"].as_object().unwrap().keys().eq(["spheres", "random"]));
    let run = &summary["methods"]["spheres"]["runs"][0];
    let designs = |phase: &str| run["phases"][phase]["designs"].as_u64().unwrap();
    assert_eq!(run["evaluations"], designs("sample") + designs("validation"));
    assert!(run["evaluations"].as_u64().unwrap() <= 300 && designs("search") > 300);
    assert!(workshop.failure("compare study.toml --methods fit,kemoga2", 2).contains("kemoga"));
    assert!(workshop.failure("compare study.toml --seeds 0", 2).contains("--seeds"));
}

#[test]
fn a_roll_center_that_is_met_with_nearly_parallel_arms_is_warned_of() {
    let workshop = Workshop::new();
    let level: [(&str, &[f64]); 4] = [
        ("points.lca_front", &[67.0, 400.0, 130.0]),
        ("points.lca_rear", &[467.0, 400.0, 130.0]),
        ("points.uca_front", &[167.0, 325.0, 553.0]),
        ("points.uca_rear", &[517.0, 325.0, 553.0]),
    ];
    let rigid =
        jounce::input::Source::new("", reference("double-wishbone-rigid/suspension.toml")).unwrap();
    workshop.write("suspension.toml", rigid.with_numbers(level));
    let study = "suspension = \"suspension.toml\"\nvariables.points.uca_outer = { within = [0, 0, 1] }\n\
                 targets.opposite_travel.roll_center_height_mm = { at = [-60, 60], lower = [-9e3, -9e3], upper = [9e3, 9e3] }";
    workshop.write("study.toml", study);
    assert_eq!(workshop.summary("optimize study.toml --out run")["targets_met"], 1);
    assert!(workshop.read("run/report.html").contains("roll center wanders"));
}

#[test]
fn nothing_feasible_gives_the_least_infeasible_design_and_what_it_breaks() {
    let workshop = Workshop::new();
    workshop.write(
        "study.toml",
        workshop.read("study.toml")
            + "[constraints]\n\"parallel_travel.motion_ratio\" = { min = 3 }",
    );
    let message = workshop.failure("optimize study.toml --evaluations 300 --out run", 1);
    assert!(message.contains("breaks parallel_travel.motion_ratio >= 3"), "{message}");
    assert!(
        workshop.read("run/best.toml").contains("lca_front")
            && workshop.read("run/report.html").contains("broken")
    );
}

#[test]
fn a_suspension_with_no_equilibrium_is_reported() {
    let workshop = Workshop::new();
    workshop
        .write("long.toml", workshop.read("suspension.toml") + "[links.tierod]\nshim_mm = 300\n");
    assert!(workshop.failure("analyze long.toml --out a", 1).contains("no equilibrium"));
    assert!(workshop.read("a/report.html").contains("no equilibrium"));
}

#[test]
fn a_rate_in_other_units_is_questioned() {
    let workshop = Workshop::new();
    let text =
        workshop.read("suspension.toml").replace("rate_N_per_mm = 100", "rate_N_per_mm = 1e5");
    workshop.write(
        "hard.toml",
        text.split("[bushings").next().unwrap().to_owned()
            + &text[text.find("[vehicle]").unwrap()..],
    );
    assert!(workshop.summary("analyze hard.toml")["warnings"].to_string().contains("N/m?"));
}

#[cfg(unix)]
#[test]
fn a_spike_that_a_simulator_returns_between_samples_misses_the_band() {
    let workshop = Workshop::new();
    let result = r#"{"sweep.y": {"at": [0, 0.51, 0.52, 0.53, 1], "values": [0, 0, 7, 0, 0]}}"#;
    workshop.write("model.sh", format!("echo '{result}' > result.json"));
    workshop.write(
        "study.toml",
        "simulator.command = ['sh', 'model.sh']\nvariables.x = { min = 0, max = 1 }\n\
         targets.sweep.y = { at = [0, 1], lower = [-1, -1], upper = [1, 1] }",
    );
    let summary = workshop.summary("optimize study.toml --evaluations 5");
    let band = &summary["objectives"]["sweep.y"];
    assert_eq!((&summary["targets_met"], &band["worst_residual"]), (&0.into(), &7.0.into()));
    assert_eq!(band["value"], 0.0, "the objective stays the mean over the samples");
}

#[test]
fn the_summary_names_failures_and_the_constraint_that_costs_a_band() {
    let workshop = Workshop::new();
    let study = workshop.read("study.toml");
    workshop.write("wide.toml", study.replace("within = 40", "within = 90"));
    let output = workshop.run("optimize wide.toml --method kemoga --evaluations 400");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("designs failed; the first: lock-up"), "{text}");

    workshop.write("held.toml", study + "[constraints]\nparallel_travel.caster_deg = { max = 5 }");
    let output = workshop.run("optimize held.toml --evaluations 3000");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("because of the constraint \"parallel_travel.caster_deg <= 5\""),
        "{text}"
    );
}
