//! The default method on real linkages.

use jounce_study::Study;
use search::{Definition, Problem, Response, Stop};

use crate::{example_text, fit, generated, generated_in, study_from};

#[test]
fn the_example_is_met_in_120_evaluations() {
    let (progress, _) = fit(&study_from(&example_text()).unwrap(), 20_000, 0);
    assert!(progress.evaluations_to_meet_targets.unwrap() <= 120, "{progress:?}");
    assert!(progress.lowest_mean_objective.unwrap() <= 0.076, "{progress:?}");
}

#[test]
fn studies_around_a_hidden_design_are_solved_on_every_layout() {
    for reference in [
        "double-wishbone-compliant",
        "macpherson-compliant",
        "five-link-compliant",
        "push-rod-rigid",
    ] {
        for seed in 0..8 {
            let (progress, _) = fit(&study_from(&generated(reference, seed).0).unwrap(), 300, seed);
            assert!(
                progress.evaluations_to_meet_targets.is_some(),
                "{reference} {seed}: {progress:?}"
            );
        }
    }
}

#[test]
fn studies_around_a_hidden_design_are_solved_on_every_example() {
    for name in &crate::LAYOUTS[4..] {
        for seed in 0..4 {
            let (text, _) = generated_in(&format!("examples/{name}"), seed);
            let (progress, _) = fit(&study_from(&text).unwrap(), 2000, seed);
            assert!(progress.evaluations_to_meet_targets.is_some(), "{name} {seed}: {progress:?}");
        }
    }
}

#[test]
fn an_impossible_band_is_named_and_drags_no_other_out() {
    let text = example_text()
        .replace("[5.3, 6.0, 6.7]", "[45, 46, 47]")
        .replace("[6.3, 7.0, 7.7]", "[46, 47, 48]");
    let study = study_from(&text).unwrap();
    let (progress, outcome) = fit(&study, 3000, 0);
    assert_eq!(
        (progress.best.unwrap().bands_met, progress.evaluations_to_meet_targets),
        (13, None)
    );
    let conflicts = outcome.findings.unwrap().conflicts;
    assert_eq!(conflicts.len(), 1);
    assert_eq!(
        study.definition().objectives[conflicts[0].objective].name,
        "parallel_travel.caster_deg"
    );
}

#[test]
fn two_bands_that_exclude_each_other_are_named_together() {
    // The toe at zero travel and at zero force is one number.
    let text = example_text()
        .replace("[-0.2, -0.08, -0.2]", "[-0.2, 0.12, -0.2]")
        .replace("[0.1, 0.08, 0.1]", "[0.6, 0.2, 0.6]");
    let study = study_from(&text).unwrap();
    let (progress, outcome) = fit(&study, 3000, 0);
    let conflict = &outcome.findings.unwrap().conflicts[0];
    let name = |&objective: &usize| study.definition().objectives[objective].name.as_str();
    assert_eq!(
        (progress.best.unwrap().bands_met, name(&conflict.objective)),
        (13, "longitudinal_force.toe_deg")
    );
    assert!(
        conflict.against.iter().map(name).any(|name| name.ends_with("toe_deg")),
        "{conflict:?}"
    );
}

#[test]
fn a_start_that_locks_is_recorded_and_the_search_goes_on() {
    let locking = crate::repository("crates/suspension/tests/reference/locks-in-rebound.toml");
    let text = format!(
        "suspension = {locking:?}\n[variables]\npoints.uca_outer = {{ within = 40 }}\n\
         [targets.parallel_travel.camber_deg]\nat = [-80, 80]\nlower = [-9, -9]\nupper = [9, 9]"
    );
    let (progress, _) = fit(&study_from(&text).unwrap(), 500, 0);
    assert!(
        progress.failures > 0 && progress.evaluations_to_meet_targets.is_some(),
        "{progress:?}"
    );
}

/// A model that prints five digits.
struct Rounded(Study);

impl Problem for Rounded {
    fn definition(&self) -> &Definition {
        self.0.definition()
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        let round = |curves: Vec<f64>| {
            curves.iter().map(|value| format!("{value:.4e}").parse().unwrap()).collect()
        };
        Ok(self.0.simulate(designs)?.into_iter().map(|response| response.map(round)).collect())
    }
}

#[test]
fn outputs_rounded_to_five_digits_are_met_in_150_evaluations() {
    let texts = (0..4).map(|seed| generated("double-wishbone-compliant", seed).0);
    for text in texts.chain([example_text()]) {
        let (progress, _) = fit(&Rounded(study_from(&text).unwrap()), 150, 0);
        assert!(progress.evaluations_to_meet_targets.is_some(), "{progress:?}");
    }
}

#[test]
fn every_example_meets_its_bands_within_its_constraints() {
    for name in crate::LAYOUTS {
        let study =
            Study::read(&crate::repository(&format!("examples/{name}/study.toml"))).unwrap();
        let (progress, _) = fit(&study, 2000, 0);
        assert!(progress.evaluations_to_meet_targets > Some(1), "{name}: {progress:?}");
    }
}
