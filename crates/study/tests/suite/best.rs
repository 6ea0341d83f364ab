//! The design to build: its yield, and what is said about it.

use foundation::progress::unobserved;
use input::Source;
use jounce_study::{SearchOptions, Study};
use search::selection::Role;
use search::{Method, Problem};

use crate::{example_text, optimize, repository, study_from};

#[test]
fn the_best_design_yields_nine_tenths_of_the_highest_yield() {
    let read =
        |name| Source::read(&repository(&format!("examples/double-wishbone/{name}"))).unwrap();
    let text = read("study.toml").text().to_owned() + "[tolerances]\npoints = 1.5\n";
    let (source, suspension) = (Source::new("", text).unwrap(), Some(read("suspension.toml")));
    let options = SearchOptions { maximize_yield: true, ..SearchOptions::default() };
    let found = Study::from_sources(source, suspension)
        .unwrap()
        .optimize(options, &mut unobserved)
        .unwrap();
    let yields = found.highest_yield.unwrap();
    let [highest, best, centered] =
        [yields.builds, yields.best, yields.centered].map(|builds| builds.together().share);
    assert!(best > 0.9 * highest && best > 1.5 * centered, "{highest} {best} {centered}");
}

#[test]
fn the_best_design_moves_no_more_than_its_tolerances_need() {
    let moved = |tolerance: f64| {
        let study =
            study_from(&format!("{}[tolerances]\npoints = {tolerance}", example_text())).unwrap();
        let selection = optimize(&study, Method::Fit, 20_000, 0).selection;
        [Role::LeastMoved, Role::Best, Role::BestCentered].map(|role| {
            study.definition().distance_moved(&selection.with_role(role).unwrap().design)
        })
    };
    let ([least, precise, centered], [_, rough, _]) = (moved(0.01), moved(1.0));
    assert!(precise < 1.2 * least && precise < 0.7 * centered, "{least} {precise} {centered}");
    assert!(rough > 1.2 * precise, "{rough} {precise}");
}

#[test]
fn a_constraint_that_keeps_a_band_out_of_reach_is_named_as_the_cause() {
    let limits = "[constraints]\n\"parallel_travel.caster_deg\" = { max = 5 }\n\
                  \"parallel_travel.scrub_radius_mm\" = { max = 500 }";
    let study = study_from(&(example_text() + limits)).unwrap();
    let conflicts = optimize(&study, Method::Fit, 3000, 0).selection.conflicts;
    let [conflict] = &conflicts[..] else { panic!("{conflicts:?}") };
    assert_eq!(study.targets()[conflict.objective].name, "parallel_travel.caster_deg");
    assert_eq!((&conflict.against[..], &conflict.constraints[..]), (&[][..], &[0][..]));
}

#[test]
fn a_figure_with_no_target_that_moves_a_lot_is_listed() {
    let suspension = repository("examples/double-wishbone/suspension.toml");
    let study = study_from(&format!(
        "suspension = {suspension:?}\nvariables.points.uca_outer.within = [40, 0, 0]
         targets.parallel_travel.toe_deg = {{ at = [-60, 60], lower = [-9, -9], upper = [9, 9] }}"
    ))
    .unwrap();
    assert_eq!(study.side_effects(&[308.0]), []);
    let effects = study.side_effects(&[347.0]);
    let caster = effects.iter().find(|effect| effect.name == "caster_deg").unwrap();
    // The steer axis runs from x = 267 at z = 130 to the moved point at z = 555.
    let expected = [307.0, 347.0_f64].map(|x| ((x - 267.0) / 425.0).atan().to_degrees());
    assert!(
        (caster.before - expected[0]).abs() < 0.2 && (caster.after - expected[1]).abs() < 0.2,
        "{caster:?}"
    );
    assert!(
        effects
            .iter()
            .all(|effect| !effect.name.contains("toe") && !effect.name.contains("bump_steer"))
    );
}
