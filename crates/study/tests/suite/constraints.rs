//! Constraints: their values against closed forms, and every method keeping them.

use std::ops::ControlFlow;

use jounce_study::Study;
use search::choice::choose;
use search::{Method, Problem, Progress, Run};

use crate::{example_text, fit, generated, repository, study_from};

/// Each constraint's rule and excess in a design.
pub fn excesses(study: &Study, design: &[f64]) -> Vec<(String, f64)> {
    let (definition, response) = (study.definition(), study.known_response(design));
    definition
        .constraints
        .iter()
        .cloned()
        .zip(response[definition.constraint_range()].iter().copied())
        .collect()
}

/// Level arms and tie rod, all 300 mm long, with ±60 mm of travel: every part's place is known.
#[test]
fn each_kind_has_its_closed_form_on_a_parallelogram() {
    let points: [(&str, &[f64]); 8] = [
        ("points.lca_front", &[100.0, 400.0, 200.0]),
        ("points.lca_rear", &[400.0, 400.0, 200.0]),
        ("points.lca_outer", &[267.0, 700.0, 200.0]),
        ("points.uca_front", &[100.0, 400.0, 450.0]),
        ("points.uca_rear", &[400.0, 400.0, 450.0]),
        ("points.uca_outer", &[267.0, 700.0, 450.0]),
        ("points.tierod_inner", &[380.0, 400.0, 330.0]),
        ("points.tierod_outer", &[380.0, 700.0, 330.0]),
    ];
    let rigid = input::Source::read(&repository(
        "crates/suspension/tests/reference/double-wishbone-rigid/suspension.toml",
    ))
    .unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, rigid.with_numbers(points)).unwrap();
    let study = study_from(&format!(
        "suspension = {:?}
        variables = {{ \"wheel.toe_deg\" = {{ within = 1 }} }}
        targets.parallel_travel.toe_deg = {{ at = [-60, 60], lower = [-1, -1], upper = [1, 1] }}
        constraints.parallel_travel.track_change_mm = {{ min = -5 }}
        keep_in.bay = {{ points = [\"lca_front\"], min = [0, 0, 0], max = [500, 390, 500] }}
        keep_out.floor = {{ parts = [\"tierod\"], min = [0, 0, 0], max = [900, 900, 250], margin_mm = 5 }}
        keep_in.tube = {{ parts = [\"tierod\"], from = [380, 0, 330], to = [380, 900, 330], radius_mm = 70 }}
        rim = {{ radius_mm = 190, width_mm = 200, parts = [\"tierod\"], clearance_mm = 10 }}
        clearances.tierod = {{ uca = 100 }}
        ball_joints = {{ lca_outer = {{ max_deg = 10 }}, tierod_inner = {{ max_deg = 12 }} }}",
        file.path()
    ))
    .unwrap();
    let (swing, found) = (0.2_f64.asin(), excesses(&study, &[0.0]));
    let lowest_in_rim = 113_f64.hypot(40.0 * swing.tan());
    for (rule, expected) in [
        ("parallel_travel.track_change_mm >= -5", 300.0 * (1.0 - swing.cos()) - 5.0),
        ("lca_front inside bay", 10.0),
        ("tierod outside floor in parallel_travel", 5.0 - 20.0),
        ("tierod inside tube in parallel_travel", 60.0 - 70.0),
        ("tierod clear of the rim in parallel_travel", 10.0 - (190.0 - lowest_in_rim)),
        ("tierod 100 mm from uca in parallel_travel", 100.0 - 120.0 * swing.cos()),
        ("lca_outer within 10 deg in parallel_travel", swing.to_degrees() - 10.0),
        ("tierod_inner within 12 deg in parallel_travel", swing.to_degrees() - 12.0),
    ] {
        let excess = found.iter().find(|(other, _)| other == rule).unwrap().1;
        // The rim's nearest point lies a little beyond its edge.
        let tolerance = if rule.contains("rim") { 0.1 } else { 1e-4 };
        assert!((excess - expected).abs() < tolerance, "{rule}: {excess} against {expected}");
    }
}

/// The same study, with constraints that its hidden design only just keeps.
fn constrained(text: &str, hidden: &[f64], other_part: &str) -> Study {
    let with_limits = |[scrub, tension, floor, rim, apart, angle]: [f64; 6]| {
        study_from(&format!(
            "{text}[constraints]\nparallel_travel.scrub_radius_mm = {{ max = {scrub} }}\nlateral_force.tierod_tension_N = {{ max = {tension} }}
            [keep_out.floor]\nparts = [\"tierod\"]\nmin = [-900, 0, -900]\nmax = [900, 900, 0]\nmargin_mm = {floor}
            [rim]\nradius_mm = 200\nwidth_mm = 200\nparts = [\"tierod\"]\nclearance_mm = {rim}
            [clearances]\ntierod = {{ {other_part} = {apart} }}\n[ball_joints]\ntierod_outer = {{ max_deg = {angle} }}"
        ))
        .unwrap()
    };
    let at_zero = excesses(&with_limits([0.0; 6]), hidden);
    let worst = |word: &str| {
        at_zero
            .iter()
            .filter(|(rule, _)| rule.contains(word))
            .map(|(_, excess)| *excess)
            .fold(f64::MIN, f64::max)
    };
    with_limits([
        worst("scrub") + 1.0,
        worst("tension") + 20.0,
        -worst("floor") - 1.0,
        -worst("rim") - 1.0,
        -worst("from") - 1.0,
        worst("within") + 0.1,
    ])
}

#[test]
fn fit_solves_constrained_studies_around_a_hidden_design_on_every_layout() {
    for (reference, part) in [
        ("double-wishbone-compliant", "lca"),
        ("macpherson-compliant", "lca"),
        ("five-link-compliant", "lower_a"),
        ("push-rod-rigid", "pushrod"),
    ] {
        for seed in 0..6 {
            let (text, hidden) = generated(reference, seed);
            let (progress, _) = fit(&constrained(&text, &hidden, part), 600, seed);
            assert!(
                progress.evaluations_to_meet_targets.is_some(),
                "{reference} {seed}: {progress:?}"
            );
        }
    }
}

/// The best design of a search, with its excesses.
fn best(study: &Study, method: Method, budget: usize) -> Vec<(String, f64)> {
    let observer = &mut |_: &Progress| ControlFlow::Continue(());
    let mut run = Run::new(study, budget, observer);
    method.search(&mut run, &study.settings, 1);
    excesses(
        study,
        &run.history().design(choose(study.definition(), run.history(), None, 10)[0].row),
    )
}

#[test]
fn every_method_keeps_constraints_that_the_start_and_the_free_optimum_break() {
    let limits = "[constraints]\nparallel_travel.scrub_radius_mm = { min = 5 }\n\
                  [keep_in.slot]\npoints = [\"tierod_outer\"]\nmin = [0, 0, 0]\nmax = [900, 900, 320]";
    let study = study_from(&(example_text() + limits)).unwrap();
    assert!(excesses(&study, &study.given_design()).iter().all(|(_, excess)| *excess > 0.0));
    for method in Method::ALL {
        assert!(best(&study, method, 1500).iter().all(|(_, excess)| *excess <= 0.0), "{method:?}");
    }
}

#[test]
fn with_nothing_feasible_the_least_infeasible_design_comes_back() {
    let limits =
        "[keep_in.slot]\npoints = [\"tierod_outer\"]\nmin = [0, 0, 0]\nmax = [900, 900, 280]";
    let broken = best(&study_from(&(example_text() + limits)).unwrap(), Method::Fit, 600);
    assert_eq!(broken[0].0, "tierod_outer inside slot");
    assert!((broken[0].1 - 10.0).abs() < 1e-6, "its bound leaves it 10 mm out: {broken:?}");
}

#[test]
fn mistakes_are_named_at_their_line() {
    for (tables, cause) in [
        (
            "[keep_out.a]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nparts = [\"tie_rod\"]",
            "did you mean `tierod`",
        ),
        ("[keep_in.a]\npoints = [\"lca_outer\"]\nmin = [0, 0, 0]\nradius_mm = 5", "give a box"),
        ("[clearances]\nlca = { upright = 5 }", "are joined"),
        (
            "[constraints]\n\"steering.tierod_tensoin_N\" = { max = 1 }",
            "did you mean `tierod_tension_N`",
        ),
        ("[constraints]\n\"body_roll.toe_deg\" = { max = 1 }", "add `body_roll_deg`"),
        ("[constraints]\n\"steering.toe_deg\" = { most = 1 }", "give `min`, `max`"),
        ("[rim]\nradius_mm = 330\nwidth_mm = 200", "less than the wheel's"),
    ] {
        let error = study_from(&(example_text() + tables)).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(" | "), "{error}");
    }
}
