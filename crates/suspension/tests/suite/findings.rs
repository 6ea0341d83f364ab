//! Physical nonsense is named, and sound suspensions are left alone.

use input::Source;
use jounce_suspension::{Analysis, Fault, LoadCase, Output};

use crate::{load, text_of, with_text};

/// A parallelogram with level arms of 300 mm, and a spring that stands on the upright and is so long
/// that it stays vertical. The vertical force is then `preload + rate travel`.
fn parallelogram(changes: &[(&str, &[f64])]) -> Analysis {
    let text = "layout = 'double_wishbone'
        attachments.spring_lower = 'upright'
        wheel.radius_mm = 300
        spring = { rate_N_per_mm = 50, preload_N = 2000 }
        vehicle = { wheelbase_mm = 2700, cg_height_mm = 550, front_brake_share = 0.65 }
        load_cases = { longitudinal_force_N = 100, lateral_force_N = 100, opposite_travel_mm = 20 }
        [points]
        lca_front = [-150, 400, 150]
        lca_rear = [150, 400, 150]
        lca_outer = [0, 700, 150]
        uca_front = [-150, 400, 500]
        uca_rear = [150, 400, 500]
        uca_outer = [0, 700, 500]
        tierod_inner = [150, 400, 330]
        tierod_outer = [150, 700, 330]
        wheel_center = [0, 760, 300]
        spring_lower = [0, 700, 200]
        spring_top = [0, 700, 4000]";
    let text = Source::new("car.toml", text).unwrap().with_numbers(changes.iter().copied());
    with_text(&text).unwrap().analyze()
}

#[test]
fn a_pulled_wheel_and_a_coil_in_tension_are_named_where_the_closed_form_has_them() {
    for samples in ["samples = 2", "samples = 21"] {
        let text =
            text_of("double-wishbone-rigid/suspension.toml").replace("samples = 21", samples);
        let analysis = with_text(&text.replace("7650", "1000")).unwrap().analyze();
        assert!(analysis.finding(Fault::CoilInTension).is_some(), "{samples}");
    }
    let analysis = parallelogram(&[]);
    for fault in [Fault::WheelPulledDown, Fault::CoilInTension] {
        let finding = analysis.finding(fault).unwrap();
        assert_eq!(
            (finding.case, finding.at, finding.at_rest),
            (LoadCase::ParallelTravel, -60.0, None)
        );
        assert!(
            (finding.value + 1000.0).abs() < 1.0 && (finding.onset + 40.0).abs() < 0.01,
            "{finding}"
        );
        assert!(analysis.warnings().contains(&finding.to_string()));
    }
    assert_eq!(analysis.findings.len(), 2);
    assert_eq!(parallelogram(&[("spring.preload_N", &[3100.0])]).findings, []);
    let hanging = parallelogram(&[("spring.preload_N", &[-100.0])]);
    assert!((hanging.findings[0].at_rest.unwrap() + 100.0).abs() < 1e-6);
}

#[test]
fn a_negative_wheel_rate_is_named_as_unstable() {
    let analysis = load("negative-wheel-rate.toml").analyze();
    let [finding] = &analysis.findings[..] else { panic!("{:?}", analysis.findings) };
    assert_eq!(finding.fault, Fault::NegativeWheelRate);
    assert!((finding.at_rest.unwrap() + 0.186).abs() < 5e-4);
    assert!(
        finding.to_string().contains("unstable") && finding.to_string().contains("-0.186 N/mm")
    );
}

#[test]
fn a_spring_that_is_built_to_pull_is_no_fault() {
    let hung: [(&str, &[f64]); 2] =
        [("points.spring_top", &[0.0, 700.0, -3000.0]), ("spring.preload_N", &[-4000.0])];
    assert_eq!(parallelogram(&hung).findings, []);
}

#[test]
fn the_reference_cars_have_no_findings() {
    for name in ["double-wishbone-compliant", "macpherson-compliant", "five-link-compliant"] {
        assert_eq!(load(format!("{name}/suspension.toml")).analyze().findings, [], "{name}");
    }
}

/// The arm has one link more than a ball at its pivot would allow, so its bushing must deflect.
#[test]
fn a_stiff_bushing_that_has_to_deflect_is_no_lock_up() {
    let source = Source::new("car.toml", text_of("stiff-trailing-arm.toml")).unwrap();
    let analyze = |scale: f64, travel: f64| {
        let changes: [(&str, &[f64]); 2] = [
            ("bushings.arm_pivot.scale", &[scale; 3]),
            ("load_cases.parallel_travel_mm", &[travel]),
        ];
        with_text(&source.with_numbers(changes)).unwrap().analyze()
    };
    for scale in [0.01, 0.1, 1.0, 10.0, 100.0] {
        assert_eq!(analyze(scale, 100.0).lock_ups, [], "{scale}");
        // The shortest link is 280 mm long.
        let ends: Vec<_> =
            analyze(scale, 500.0).lock_ups.iter().map(|it| it.reached.unwrap().2).collect();
        assert!(ends.len() == 2 && ends.iter().all(|end| end.abs() < 330.0), "{scale}: {ends:?}");
    }
}

/// Engineers type a huge stiffness to mean a ball joint.
#[test]
fn very_stiff_bushings_give_the_rigid_curves() {
    for layout in ["double-wishbone", "macpherson", "five-link"] {
        let rigid = load(format!("{layout}-rigid/suspension.toml")).analyze();
        for stiffness in [1e7, 1e9, 1e10, 1e12] {
            let mut text = text_of(format!("{layout}-rigid/suspension.toml"));
            let compliant = text_of(format!("{layout}-compliant/suspension.toml"));
            for table in compliant.lines().filter(|line| line.starts_with("[bushings.")) {
                text += &format!("\n{table}\nstiffness_N_per_mm = {:?}\n", [stiffness; 3]);
            }
            let stiff = with_text(&text).unwrap().analyze();
            assert_eq!(stiff.lock_ups, [], "{layout}, {stiffness}");
            let [rigid, stiff] =
                [&rigid, &stiff].map(|it| it.curve(LoadCase::ParallelTravel, Output::Toe).unwrap());
            assert!(
                rigid.iter().zip(stiff).all(|(a, b)| (a - b).abs() < 1e-3),
                "{layout}, {stiffness}"
            );
        }
    }
}

/// A bushing that resists turning makes its arm pry at it, far from the end of any link's reach.
#[test]
fn a_bushing_that_is_stiff_in_torsion_is_no_lock_up() {
    let text = text_of("double-wishbone-compliant/suspension.toml");
    let source = Source::new("car.toml", text).unwrap();
    for rate in [1e4, 3e4, 1e5, 3e5, 1e6, 3e6] {
        let change = ("bushings.uca_front.rotational_Nmm_per_deg", &[4000.0, 3500.0, rate][..]);
        let analysis = with_text(&source.with_numbers([change])).unwrap().analyze();
        assert_eq!(analysis.lock_ups, [], "{rate}");
    }
}
