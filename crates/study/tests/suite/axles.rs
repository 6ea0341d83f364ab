//! Studies of a whole axle: its yield, its left wheel, and the loads of its own cases.

use foundation::progress::unobserved;
use input::{Document, Source};
use jounce_study::{Study, ToleranceOptions, ToleranceSummary};
use search::Method;
use search::selection::Role;
use suspension::Suspension;

use crate::{example_suspension, optimize, study_of};

fn built(suspension: &Suspension, text: &str) -> ToleranceSummary {
    let options = ToleranceOptions { builds: Some(8000), seed: 1 };
    study_of(suspension, text).tolerance(options, &mut unobserved).unwrap().summary
}

fn best(study: &Study) -> Suspension {
    let found = optimize(study, Method::Fit, 2000, 0);
    let offer = found.selection.with_role(Role::Best).unwrap();
    assert!(offer.score.merit.is_feasible());
    study.suspension_with(&offer.design).unwrap()
}

fn figure(suspension: &Suspension, name: &str) -> f64 {
    suspension.gradients().iter().find(|figure| figure.name == name).unwrap().value
}

#[test]
fn an_axle_passes_only_if_both_of_its_independent_corners_do() {
    // With and without a bar between the corners.
    for name in ["push-rod", "macpherson"] {
        let suspension = example_suspension(name);
        let camber = figure(&suspension, "camber_deg");
        // Camber is uniform within 0.3 deg, and half of that range passes.
        let study = format!(
            "targets.gradients.camber_deg = {{ lower = {}, upper = {} }}\n\
             [tolerances]\nwheel.camber_deg = 0.3\nwheel.toe_deg = 0.06\n",
            camber - 0.15,
            camber + 0.15
        );
        let axle = built(&suspension, &study);
        let mirrored = built(&suspension, &format!("{study}corners = 'mirrored'"));
        assert!((axle.together.share - 0.25).abs() < 0.015, "{name}: {:?}", axle.together);
        assert!((mirrored.together.share - 0.5).abs() < 0.02, "{name}: {:?}", mirrored.together);
        assert!(mirrored.alignment.is_empty());
        for (key, tolerance) in [("cross_camber_deg", 0.3), ("total_toe_deg", 0.06)] {
            let expected = tolerance * (2.0_f64 / 3.0).sqrt();
            let found = axle.alignment[key].deviation;
            assert!((found / expected - 1.0).abs() < 0.04, "{name} {key}: {found}");
        }
    }
}

#[test]
fn a_band_on_cross_camber_has_the_yield_of_a_triangular_spread() {
    let study = "targets.gradients.cross_camber_deg = { lower = -0.3, upper = 0.3 }\n\
                 [tolerances]\nwheel.camber_deg = 0.3\nspring.rate_N_per_mm = 1";
    let summary = built(&example_suspension("push-rod"), study);
    assert!((summary.together.share - 0.75).abs() < 0.015, "{:?}", summary.together);
    assert!(summary.bands[0].blame["wheel.camber_deg"] > 0.99);
}

#[test]
fn each_wheel_of_an_oval_car_meets_its_own_bands_and_has_its_own_errors() {
    let mut oval = example_suspension("push-rod");
    oval.set("left.points.uca_outer", oval.point("uca_outer").unwrap()).unwrap();
    oval.set("left.wheel.camber_deg", 2).unwrap();
    let study = "[variables]\npoints.uca_outer = { within = 30 }\nleft.points.uca_outer = { within = 30 }\n\
        [targets.gradients]\ncaster_deg = { lower = 7.5, upper = 8 }\nleft_caster_deg = { lower = 3, upper = 3.5 }\n\
        [targets.parallel_travel]\nleft_camber_deg = { over = 0, lower = 1.85, upper = 2.15 }\n";
    let found = best(&study_of(&oval, study));
    assert!((7.5..8.0).contains(&figure(&found, "caster_deg")));
    assert!((3.0..3.5).contains(&figure(&found.mirror_image(), "caster_deg")));

    let summary = built(&found, &format!("{study}[tolerances]\nwheel.camber_deg = 0.3"));
    assert!((summary.together.share - 0.5).abs() < 0.03, "{:?}", summary.together);
    assert!(summary.bands[2].blame["left.wheel.camber_deg"] > 0.99);
}

#[test]
fn a_load_of_the_suspensions_own_cases_is_a_constraint() {
    let mut given = example_suspension("push-rod");
    given.set("loads.brake.longitudinal_g", 1.5).unwrap();
    given.set("loads.corner.lateral_g", -1.4).unwrap();
    let worst = |suspension: &Suspension| {
        let loads = suspension.design_loads().unwrap().figures;
        loads.parts["lca_rear_leg"].compression_n.as_ref().unwrap().value
    };
    let limit = 0.9 * worst(&given);
    let text = |name: &str| {
        format!(
            "variables.points.lca_rear = {{ within = 80 }}\n\
             targets.gradients.caster_deg = {{ lower = 5, upper = 7 }}\n\
             constraints.'{name}' = {{ max = {limit} }}"
        )
    };
    for name in ["loads.lca_rear_leg.compression_N", "loads.brake.lca_rear_leg.compression_N"] {
        assert!(worst(&best(&study_of(&given, &text(name)))) <= limit, "{name}");
    }
    for (name, cause) in [
        ("loads.lca_rear_lg.compression_N", "did you mean `lca_rear_leg`"),
        ("loads.brak.tierod.compression_N", "did you mean `brake`"),
        ("loads.tierod.compression", "did you mean `compression_N`"),
        ("loads.tierod.buckling_factor", "`tierod` is no part with a tube"),
    ] {
        let study =
            Study::from_sources(Source::new("", text(name)).unwrap(), Some(given.to_source()));
        let refusal = study.unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn packaging_holds_for_an_unequal_left_corner_and_along_a_beam() {
    let broken = |suspension: &Suspension, table: &str| {
        let study = study_of(suspension, &format!("targets.gradients.toe_deg.upper = 9\n{table}"));
        let excesses = crate::constraints::excesses(&study, &[]).into_iter();
        Vec::from_iter(excesses.filter(|(_, excess)| *excess > 0.0).map(|(rule, _)| rule))
    };
    let mut oval = example_suspension("push-rod");
    oval.set("left.points.tierod_outer", [-125, 725, 130]).unwrap();
    let rules = broken(&oval, "rim = { radius_mm = 200, width_mm = 200, parts = ['tierod'] }");
    assert!(
        !rules.is_empty() && rules.iter().all(|rule| rule.ends_with("on the left")),
        "{rules:?}"
    );

    let exhaust = "keep_out.exhaust = { parts = ['beam'], from = [-900, 100, 370], to = [0, 100, 370], radius_mm = 25 }";
    assert_eq!(
        broken(&example_suspension("twist-beam"), exhaust),
        ["beam outside exhaust in parallel_travel"]
    );
}
