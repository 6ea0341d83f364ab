//! Slopes, places, changes from rest, one-sided bands, figures and musts.

use std::fmt::Write;

use foundation::random::stream;
use input::Document;
use jounce_study::Study;
use rand::RngExt;
use search::{Method, Problem};
use suspension::{LoadCase, Output, Suspension};

use crate::{LAYOUTS, example_suspension, example_text, optimize, study_from, study_of};

const TRAVEL: LoadCase = LoadCase::ParallelTravel;

/// An output in steps of 0.1 mm of travel, as `[travel, value]`.
fn dense(suspension: &Suspension, output: Output) -> Vec<[f64; 2]> {
    let ends = suspension.resampled(2).load_cases().inputs(TRAVEL);
    let fine = suspension.resampled((10.0 * (ends[1] - ends[0])).round() as usize + 1);
    let test = suspension::RigTest::new(&fine, [(TRAVEL, output)]);
    let values = test.run(fine.parameters().values()).values;
    fine.load_cases().inputs(TRAVEL).into_iter().zip(values).map(<[f64; 2]>::from).collect()
}

fn value_at(curve: &[[f64; 2]], travel: f64) -> f64 {
    curve.iter().find(|point| (point[0] - travel).abs() < 1e-6).unwrap()[1]
}

/// The least and the greatest slope between two travels.
fn slopes(curve: &[[f64; 2]], [from, to]: [f64; 2]) -> [f64; 2] {
    let within = curve.array_windows().filter(|[a, b]| a[0] > from - 1e-6 && b[0] < to + 1e-6);
    let slopes: Vec<_> = within.map(|[a, b]| (b[1] - a[1]) / (b[0] - a[0])).collect();
    [
        slopes.iter().copied().fold(f64::MAX, f64::min),
        slopes.iter().copied().fold(f64::MIN, f64::max),
    ]
}

fn figure(suspension: &Suspension, name: &str) -> f64 {
    suspension.gradients().iter().find(|figure| figure.name == name).unwrap().value
}

#[test]
fn slopes_and_places_are_confirmed_by_dense_sweeps_on_every_layout() {
    for (layout, name) in (0..).zip(LAYOUTS) {
        for seed in 0..2 {
            let (rng, given) = (&mut stream(seed, layout), example_suspension(name));
            let (mut values, mut text) =
                (given.parameters().values().to_vec(), "[variables]\n".to_owned());
            let is_free = |point: &&str| !point.contains("wheel") && !point.contains("rocker");
            for point in given.points().map(|(point, _)| point).filter(is_free).take(8) {
                writeln!(text, "\"points.{point}\" = {{ within = 8 }}").unwrap();
                let slots = given.parameters().slots(&format!("points.{point}")).unwrap();
                slots.for_each(|slot| values[slot] += rng.random_range(-6.0..6.0));
            }
            // The bands are drawn tightly around a hidden design.
            let hidden = given.variant(&values);
            let over = [-rng.random_range(5..30), rng.random_range(5..30)].map(f64::from);
            let place = f64::from(rng.random_range(10..30)) + 0.3;
            let [least, most] = slopes(&dense(&hidden, Output::Toe), over);
            let (lower, upper) = (least - 2e-4, most + 2e-4);
            let camber_change = |suspension: &Suspension| {
                let camber = dense(suspension, Output::Camber);
                value_at(&camber, place) - value_at(&camber, 0.0)
            };
            let most_camber = camber_change(&hidden) + 0.005;
            let least_height = figure(&hidden, "roll_center_height_mm") - 0.5;
            writeln!(
                text,
                "[targets]
                parallel_travel.toe_deg.slope = {{ lower = {lower}, upper = {upper}, over = {over:?} }}
                parallel_travel.camber_deg = {{ relative = true, over = {place}, upper = {most_camber} }}
                gradients.roll_center_height_mm.lower = {least_height}"
            )
            .unwrap();

            let study = study_of(&given, &text);
            let found = optimize(&study, Method::Fit, 500, seed);
            assert_eq!(found.summary.targets_met, 3, "{name} {seed}");
            let offered = found.selection.designs.iter();
            for offered in
                offered.filter(|own| !own.roles.is_empty() && own.score.merit.bands_met == 3)
            {
                let design = study.suspension_with(&offered.design).unwrap();
                let [least, most] = slopes(&dense(&design, Output::Toe), over);
                assert!(
                    least > lower - 2e-6 && most < upper + 2e-6,
                    "{name} {seed}: {least} {most}"
                );
                assert!(camber_change(&design) < most_camber + 1e-4, "{name} {seed}");
                assert!(
                    figure(&design, "roll_center_height_mm") >= least_height - 1e-6,
                    "{name} {seed}"
                );
            }
        }
    }
}

#[test]
fn a_band_with_one_edge_is_met_however_far_the_curve_is_on_its_other_side() {
    let verdicts = |edge: &str| {
        let text = format!(
            "targets.parallel_travel.caster_deg = {{ {edge} }}\ntargets.gradients.caster_deg = {{ {edge} }}"
        );
        let bands = study_of(&example_suspension("double-wishbone"), &text)
            .assess(&[Vec::new()])
            .remove(0)
            .bands;
        Vec::from_iter(bands.iter().map(|band| (band.is_met(), band.objective == 0.0)))
    };
    assert_eq!(verdicts("upper = 1000"), [(true, true); 2]);
    assert_eq!(verdicts("lower = -1000"), [(true, true); 2]);
    assert_eq!(verdicts("upper = 1"), [(false, false); 2]);
}

#[test]
fn a_must_is_kept_at_the_cost_of_two_other_bands() {
    let suspension = example_suspension("double-wishbone");
    for (must, met) in [(false, [false, true, true]), (true, [true, false, false])] {
        let study = study_of(
            &suspension,
            &format!(
                "variables.points.uca_outer.within = [40, 0, 0]\n[targets]
                gradients.caster_deg = {{ upper = 3, must = {must} }}
                parallel_travel.caster_deg = [{{ over = 0, lower = 6 }}, {{ over = 10, lower = 6 }}]"
            ),
        );
        for method in Method::ALL {
            let summary = optimize(&study, method, 400, 0).summary;
            assert!(
                summary.objectives.values().map(|own| own.met.unwrap()).eq(met),
                "{must} {method:?}"
            );
        }
    }
    let text = "variables.points.uca_outer.within = 1\ntargets.gradients.caster_deg = { upper = 3, must = true }";
    let summary = optimize(&study_of(&suspension, text), Method::Fit, 200, 0).summary;
    assert!(
        !summary.feasible
            && summary.broken_constraints.contains_key("the must gradients.caster_deg")
    );
}

#[test]
fn a_drafted_study_is_met_as_it_is_and_after_one_edit() {
    for name in LAYOUTS {
        let suspension = example_suspension(name);
        let mut study = study_of(&suspension, &jounce_study::draft(&suspension, "suspension.toml"));
        let bands = study.definition().bands();
        assert!(bands > 12, "{name}");
        assert_eq!(study.assess(&[study.given_design()])[0].bands_met(), bands, "{name}");

        let rate = 1.4 * figure(&suspension, "wheel_rate_N_per_mm");
        study.set("targets.gradients.wheel_rate_N_per_mm.upper", rate * 1.1).unwrap();
        study.set("targets.gradients.wheel_rate_N_per_mm.lower", rate).unwrap();
        assert_eq!(optimize(&study, Method::Fit, 300, 0).summary.targets_met, bands, "{name}");
    }
}

#[test]
fn other_figures_are_kept_around_the_studys_own_suspension() {
    let given = example_suspension("double-wishbone");
    let text = "keep_others_within_pct = 10\ntargets.gradients.caster_deg.lower = 0";
    let study = study_of(&given, text);
    let band = |study: &Study, name: &str| {
        study.targets().iter().find(|target| target.column == name).unwrap().corners[0]
    };
    let inclination = figure(&given, "kingpin_inclination_deg");
    assert!(
        (band(&study, "kingpin_inclination_deg").upper - inclination - 0.1 * inclination.max(10.0))
            .abs()
            < 1e-9
    );
    assert_eq!(study.targets().iter().filter(|target| target.column == "caster_deg").count(), 1);

    let mut moved = given.clone();
    moved.set("points.uca_outer", [307.0, 650.0, 555.0]).unwrap();
    let at_design = study.at(moved.to_source()).unwrap();
    assert_eq!(
        band(&at_design, "kingpin_inclination_deg"),
        band(&study, "kingpin_inclination_deg")
    );
    assert!(at_design.assess(&[Vec::new()])[0].bands_met() < study.definition().bands());
}

#[cfg(unix)]
#[test]
fn a_simulators_curve_has_slopes_and_places_too() {
    // y = x² + 1, whose chords have the slope 2x at their middles.
    let text = r#"simulator.command = ["sh", "-c", '''echo '{"g.y": {"at": [-1, 0, 1, 2, 3], "values": [2, 1, 2, 5, 10]}}' > result.json''']
        variables.x = { min = 0, max = 1 }
        targets.g.y = { over = 2, relative = true, upper = 9, slope = { over = [0, 3], samples = 4, upper = 9 } }"#;
    let study = Study::from_source(&input::Source::new("", text).unwrap()).unwrap();
    assert_eq!(
        study.simulate(&[vec![0.5]]).unwrap()[0].as_ref().unwrap()[..5],
        [4.0, 0.0, 2.0, 4.0, 6.0]
    );
}

#[test]
fn mistakes_in_targets_are_named() {
    for (table, cause) in [
        ("[targets.gradients]\ncastor_deg.lower = 1", "did you mean `caster_deg`"),
        ("[targets.gradients]\ncaster_deg = { lower = 1, over = 2 }", "a figure is one number"),
        ("[targets.gradients]\ncaster_deg = 5", "expected a band"),
        ("[targets.steering.toe_deg]\nover = 900\nupper = 1", "the sweep runs from"),
        ("[targets.steering.toe_deg]\nupper = [1, 2]", "list the places"),
        ("[targets.steering.toe_deg]\nrelative = true", "give `lower`, `upper` or both"),
        ("[targets.steering.toe_deg]\nuper = 1", "did you mean `upper`"),
        ("[targets.steering.toe_deg]\nover = 5\nslope.upper = 1", "under `slope`"),
    ] {
        let error = study_from(&(example_text() + table)).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(" | "), "{error}");
    }
}
