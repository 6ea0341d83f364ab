//! The tutorial's commands, as it prints them, and what it says of their results.

use crate::workshop::Workshop;

#[test]
fn the_tutorial_leads_from_a_spreadsheet_to_a_design_that_can_be_built() {
    let workshop = Workshop(tempfile::tempdir().unwrap());
    let lines = include_str!("../../docs/tutorial.md").lines();
    let commands = lines.filter_map(|line| line.strip_prefix("jounce "));
    let summaries: Vec<_> = commands.map(|command| workshop.summary(command)).collect();
    let [_, _, analyzed, optimized, built, _] = &summaries[..] else { panic!("{summaries:?}") };
    let rounded = |name: &str| analyzed["gradients"][name].as_f64().map(f64::round);
    assert_eq!(rounded("bump_steer_deg_per_m"), Some(-9.0));
    assert_eq!(rounded("roll_center_height_mm"), Some(46.0));
    assert_eq!(optimized["targets_met"], 9);
    assert!(built["yield"]["share"].as_f64().unwrap() > 0.99);
    let blame = &built["bands"]["parallel_travel.toe_deg.slope"]["blame"]["points.tierod_inner.z"];
    assert!((0.38..0.5).contains(&blame.as_f64().unwrap()));
    assert!(workshop.read("cad.csv").contains("\nwheel_center,0,-605,228\n"));
}
