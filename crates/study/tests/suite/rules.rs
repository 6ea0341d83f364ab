//! Rules between variables, and the numbers that can vary.

use foundation::progress::unobserved;
use glam::DVec3;
use input::{Document, Source};
use jounce_study::{SampleOptions, SearchOptions};
use search::{Method, Problem};
use suspension::Suspension;

use crate::{LAYOUTS, example_suspension, repository, study_of};

const STUDY: &str = r#"
    targets.gradients.motion_ratio_progression_pct = { lower = 0, upper = 40 }
    targets.gradients.wheel_rate_N_per_mm = { lower = 1.15, upper = 1.2 }
    targets.parallel_travel.toe_deg.slope = { lower = -0.01, upper = 0.01 }
    surrogate = { rounds = 1, evaluations = 300 }
    tolerances.points = 0.1
    [variables]
    "points.lca_front, lca_outer, pushrod_inner, spring_lower, spring_top" = { within = 12 }
    "points.uca_front.z" = { within = 10, step = 2.5 }
    "links.tierod.shim_mm" = { min = -0.3, max = 0.3, step = 0.1 }
    "spring.rate_N_per_mm" = { values = [CATALOG] }
    [rules]
    rocker = { coplanar = ["rocker_front", "pushrod_inner", "spring_lower", "spring_top"] }
    damper = { fixed_length = ["spring_lower", "spring_top"] }
    rod = { point = "pushrod_outer", moves_with = "lca" }
    pivots = { equal = ["points.uca_front.z", "points.uca_rear.z"] }
"#;

fn assert_rules_hold(given: &Suspension, design: &Suspension, catalog: &[f64]) {
    let point = |suspension: &Suspension, name| DVec3::from(suspension.point(name).unwrap());
    let [pivot, rod, lower, top] = ["rocker_front", "pushrod_inner", "spring_lower", "spring_top"]
        .map(|name| point(design, name));
    assert!((rod - pivot).dot((lower - pivot).cross(top - pivot).normalize()).abs() < 1e-6);
    assert!(
        (lower.distance(top) - point(given, "spring_lower").distance(point(given, "spring_top")))
            .abs()
            < 1e-6
    );
    let height_above_arm = |suspension: &Suspension| {
        let [a, b, c, rod] = ["lca_outer", "lca_front", "lca_rear", "pushrod_outer"]
            .map(|name| point(suspension, name));
        (rod - a).dot((b - a).cross(c - a).normalize())
    };
    assert!((height_above_arm(design) - height_above_arm(given)).abs() < 1e-6);
    assert_eq!(point(design, "uca_front").z, point(design, "uca_rear").z);
    assert_eq!((point(design, "uca_front").z - point(given, "uca_front").z) % 2.5, 0.0);
    let number = |key| design.parameters().get(key).unwrap()[0];
    assert!([-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3].contains(&number("links.tierod.shim_mm")));
    assert!(catalog.contains(&number("spring.rate_N_per_mm")));
}

#[test]
fn every_method_honors_every_kind_of_rule() {
    let given = example_suspension("push-rod");
    let rate = given.parameters().get("spring.rate_N_per_mm").unwrap()[0];
    let catalog = [0.5, 1.0, 1.5, 2.0, 2.5].map(|factor| factor * rate);
    // Twice the wheel rate takes another spring from the catalog.
    let wheel_rate =
        given.gradients().iter().find(|figure| figure.name == "wheel_rate_N_per_mm").unwrap().value;
    let text = STUDY.replace("[CATALOG]", &format!("{catalog:?}"));
    let text = text.replace(
        "1.15, upper = 1.2",
        &format!("{}, upper = {}", 1.95 * wheel_rate, 2.05 * wheel_rate),
    );
    let study = study_of(&given, &text);

    let methods = Method::ALL.map(|method| SearchOptions {
        method: Some(method),
        evaluations: Some(400),
        ..SearchOptions::default()
    });
    let on_surrogate = SearchOptions { surrogate: true, evaluations: Some(60), ..methods[0] };
    let for_yield = SearchOptions { maximize_yield: true, ..methods[0] };
    for options in methods.into_iter().chain([on_surrogate, for_yield]) {
        let found = study.optimize(options, &mut unobserved).unwrap();
        if options.method == Some(Method::Fit) && !options.surrogate {
            assert_eq!(found.summary.targets_met, 3);
        }
        for offered in &found.selection.designs {
            assert_rules_hold(&given, &study.suspension_with(&offered.design).unwrap(), &catalog);
        }
        for (_, text) in found.design_files() {
            assert_rules_hold(
                &given,
                &Suspension::from_source(&Source::new("", text).unwrap()).unwrap(),
                &catalog,
            );
        }
    }
    let sample = study.sample(SampleOptions { count: 200, seed: 0 }, &mut unobserved).unwrap();
    assert!(sample.summary.failures < 20, "{:?}", sample.summary);
}

#[test]
fn mistakes_in_rules_are_named() {
    let suspension = example_suspension("push-rod").to_source();
    for (rule, cause) in [
        ("coplanar = ['lca_front', 'lca_rear', 'lca_outer']", "at least four"),
        ("fixed_length = ['lca_front', 'lca_outr']", "did you mean `points.lca_outer`"),
        (
            "fixed_length = ['lca_front', 'lca_outer'], length_mm = 5",
            "cannot hold within the bounds",
        ),
        ("point = 'pushrod_outer', moves_with = 'lcaa'", "did you mean `lca`"),
        ("equal = ['points.lca_front', 'points.lca_rear.z']", "as many numbers"),
        ("normal = ['lca_front', 'lca_rear']", "give one of"),
    ] {
        let text = format!(
            "variables.points.lca_front.within = 5\ntargets.gradients.caster_deg.lower = 0\nrules.a = {{ {rule} }}"
        );
        let error = jounce_study::Study::from_sources(
            Source::new("", text).unwrap(),
            Some(suspension.clone()),
        )
        .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// Each number that a file gives or leaves at its default is varied by a study, and the curves are
/// held against those of a file that has the new number.
#[test]
fn every_number_of_a_suspension_varies_as_its_file_would() {
    let others =
        ["double-wishbone-equipped", "heave-spring", "front-subframe", "t-bar"].map(|name| {
            let path =
                repository(&format!("crates/suspension/tests/reference/{name}/suspension.toml"));
            Suspension::from_source(&Source::read(&path).unwrap()).unwrap()
        });
    let mut faults = Vec::new();
    for given in LAYOUTS.map(example_suspension).into_iter().chain(others) {
        let is_number = |value: &str| {
            value.trim_matches(['[', ']']).split(", ").all(|part| part.parse::<f64>().is_ok())
        };
        for (key, value) in given.to_source().values() {
            let is_physical =
                !key.starts_with("load") && !key.contains("table_") && is_number(&value);
            if is_physical && given.parameters().get(&key).is_none() {
                faults.push(format!("{key} cannot vary"));
            }
        }
        for (key, numbers) in
            given.parameters().iter().filter(|(key, _)| !key.starts_with("points."))
        {
            let text = format!(
                "variables.{key:?} = {{ minus = 0, plus = {:?} }}\n[targets]
                parallel_travel.vertical_force_N.lower = 0\nopposite_travel.vertical_force_N.lower = 0
                longitudinal_force.toe_deg.lower = 0\nlateral_force.camber_deg.lower = 0",
                Vec::from_iter(numbers.iter().map(|number| 0.02 * number.abs().max(1.0)))
            );
            let Ok(study) = jounce_study::Study::from_sources(
                Source::new("", text).unwrap(),
                Some(given.to_source()),
            ) else {
                // A share that is already 1 cannot grow, and a table takes the place of a stiffness.
                let table = given.to_source().values().iter().any(|(own, _)| {
                    own.contains("table_")
                        && own.rsplit_once('.').is_some_and(|(part, _)| key.starts_with(part))
                });
                assert!(key.ends_with("_share") || table, "{key}");
                continue;
            };
            let design: Vec<_> =
                study.definition().variables.iter().map(|variable| variable.upper).collect();
            let from_file = study.at(Source::new("", study.file_with(&design)).unwrap());
            let Ok(from_file) = from_file else {
                faults.push(format!(
                    "{key} gives a file that is refused: {}",
                    from_file.unwrap_err()
                ));
                continue;
            };
            let [varied, expected] =
                [study.known_response(&design), from_file.known_response(&design)];
            if varied.iter().zip(expected).any(|(varied, expected)| {
                (varied - expected).abs() > 1e-4 * expected.abs().max(1.0)
            }) {
                faults.push(format!("{key} gives other curves than its file"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
