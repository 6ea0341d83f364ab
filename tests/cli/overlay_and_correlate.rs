//! Designs overlaid on each other, and on a rig's curves.

use crate::workshop::Workshop;

#[test]
fn an_overlay_has_each_designs_own_analysis_whatever_its_layout_and_sweeps() {
    let workshop = Workshop::new();
    workshop.summary("new macpherson strut");
    workshop.summary("new five-link rear");
    let files = ["strut/suspension.toml", "rear/suspension.toml", "suspension.toml"];
    let overlay = workshop.summary(&format!("overlay {} --out all", files.join(" ")));
    assert_eq!(overlay["designs"][1], "rear/suspension");

    let mut toe = Vec::new();
    for (design, file) in files.iter().enumerate() {
        let alone = workshop.summary(&format!("analyze {file} --out alone-{design}"));
        for (name, value) in alone["gradients"].as_object().unwrap() {
            assert_eq!(overlay["gradients"][name]["values"][design], *value, "{name}");
        }
        toe.extend(workshop.numbers(&format!("alone-{design}/parallel_travel.csv"), "toe_deg"));
    }
    assert_eq!(workshop.numbers("all/parallel_travel.csv", "toe_deg"), toe);
    assert!(overlay["points"]["strut_top"]["positions"][2].is_null());
}

#[test]
fn an_overlay_names_what_moved_and_the_design_that_locks_up() {
    let workshop = Workshop::new();
    workshop.summary("new macpherson strut");
    let changed = workshop
        .read("strut/suspension.toml")
        .replace("tierod_inner = [165, 330, 262]", "tierod_inner = [165, 333, 266]")
        .replace("rate_N_per_mm = 30", "rate_N_per_mm = 35")
        .replace("steering_mm = 60", "steering_mm = 300");
    workshop.write("far.toml", changed);
    let message = workshop.failure("overlay strut/suspension.toml far.toml --out both", 1);
    assert!(message.contains("far: lock-up in steering"), "{message}");
    assert_eq!(workshop.column("both/points.csv", "point"), ["tierod_inner"; 2]);
    assert_eq!(workshop.numbers("both/points.csv", "moved_mm"), [0.0, 5.0]);
    assert!(workshop.read("both/report.html").contains("spring.rate_N_per_mm"));
    assert!(workshop.failure("overlay far.toml", 2).contains("two or more"));
}

/// The example's tables were simulated with radial scales of 0.7 and 1.3.
#[test]
fn the_example_rig_gives_the_scales_that_made_it() {
    let workshop = Workshop::new();
    workshop.summary("new kc-rig rig");
    let summary = workshop.summary("correlate rig/study.toml --out fit");
    for (bushing, truth) in [("lca_front", 0.7), ("lca_rear", 1.3)] {
        let after = &summary["values"][format!("bushings.{bushing}.scale.x")]["after"];
        assert!((after.as_f64().unwrap() / truth - 1.0).abs() < 0.05, "{after}");
    }
    let overlay = workshop.summary("overlay rig/suspension.toml fit/fitted.toml");
    assert_eq!(overlay["values"].as_object().unwrap().len(), 2);
}

#[test]
fn a_run_on_measured_targets_resumes_unless_the_table_has_changed() {
    let workshop = Workshop::new();
    workshop.summary("new kc-rig rig");
    assert!(workshop.failure("optimize rig/study.toml", 2).contains("`within`"));
    let study =
        workshop.read("rig/study.toml").replace("Steer RF\",", "Steer RF\", within = 0.01,");
    workshop.write("rig/study.toml", study);
    for _ in 0..2 {
        let summary = workshop.summary("optimize rig/study.toml --out run --resume");
        assert_eq!(summary["targets_met"], 1);
    }
    workshop.write("rig/cornering.csv", workshop.read("rig/cornering.csv").replace("kN", "kip"));
    let message = workshop.failure("optimize rig/study.toml --out run --resume", 2);
    assert!(message.contains("cannot be resumed"), "{message}");
}
