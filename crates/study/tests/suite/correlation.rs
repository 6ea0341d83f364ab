//! Correlation with rigs whose true suspension is known.

use std::fmt::Write;

use foundation::progress::unobserved;
use foundation::random::stream;
use input::{Document, Source};
use jounce_study::{Correlation, Error, Study};
use rand::RngExt;
use rand_distr::StandardNormal;
use search::{Method, Problem};
use suspension::{LoadCase, Output, RigTest, Suspension};

use crate::{optimize, repository};

const FRONT: &str = "bushings.lca_front.scale";
const REAR: &str = "bushings.lca_rear.scale";

fn strut() -> Suspension {
    let path = repository("crates/study/tests/correlation/strut.toml");
    Suspension::from_source(&Source::read(&path).unwrap()).unwrap()
}

/// A study of the strut, with tables in memory.
fn study_of(text: &str, tables: &[(&str, String)]) -> Result<Study, input::Error> {
    let mut source = Source::new("study.toml", text).unwrap();
    for (name, contents) in tables {
        source = source.with_linked(name, contents.as_str());
    }
    Study::from_sources(source, Some(strut().to_source()))
}

fn correlate(text: &str, tables: &[(&str, String)]) -> Result<Correlation, input::Error> {
    study_of(text, tables)?.correlate(&mut unobserved).map_err(|error| match error {
        Error::Input(error) => error,
        other => panic!("{other}"),
    })
}

/// A rig's table of one load case, zeroed at rest. It goes from rest to each end and back, with a
/// friction of three times each output's noise.
fn rig_table(truth: &Suspension, case: LoadCase, noisy: &[(Output, f64)], seed: u64) -> String {
    let mut random = stream(seed, case as u64);
    let test = RigTest::new(truth, noisy.iter().map(|&(output, _)| (case, output)));
    let (values, inputs) =
        (test.run(truth.parameters().values()).values, truth.load_cases().inputs(case));
    let rest = inputs.iter().position(|&at| at == 0.0).unwrap();
    let mut text = case.input().name().to_owned();
    noisy.iter().for_each(|(output, _)| write!(text, ",{}", output.name()).unwrap());
    let mut previous = rest;
    for row in (rest..inputs.len()).chain((0..inputs.len() - 1).rev()).chain(1..=rest) {
        write!(text, "\n{}", inputs[row]).unwrap();
        for (curve, (_, noise)) in values.chunks(inputs.len()).zip(noisy) {
            let friction = -3.0 * (row as f64 - previous as f64);
            let error = noise * (friction + random.sample::<f64, _>(StandardNormal));
            write!(text, ",{}", curve[row] - curve[rest] + error).unwrap();
        }
        previous = row;
    }
    text
}

const BOTH_BUSHINGS: &str = r#"
[variables]
"bushings.lca_front.scale" = { min = 0.3, max = 3 }
"bushings.lca_rear.scale" = { min = 0.3, max = 3 }
[measured.lateral_force]
table = "lateral.csv"
[measured.longitudinal_force]
table = "braking.csv"
"#;

fn both_tables(truth: &Suspension, seed: u64) -> [(&'static str, String); 2] {
    use Output::*;
    let lateral = [(Toe, 0.003), (Camber, 0.004), (TrackChange, 0.02)];
    let braking = [(Toe, 0.002), (WheelbaseChange, 0.06)];
    [
        ("lateral.csv", rig_table(truth, LoadCase::LateralForce, &lateral, seed)),
        ("braking.csv", rig_table(truth, LoadCase::LongitudinalForce, &braking, seed)),
    ]
}

fn with_scales(front: [f64; 3], rear: [f64; 3]) -> Suspension {
    let mut truth = strut();
    truth.set(FRONT, front).unwrap();
    truth.set(REAR, rear).unwrap();
    truth
}

/// Their rig had 0.6 times the linear x rates, and the cubic ones of the file.
#[test]
fn bands_from_a_rig_give_the_radial_scales_and_leave_the_axial_ones() {
    for name in ["absolute", "zeroed"] {
        let study =
            Study::read(&repository(&format!("crates/study/tests/correlation/{name}.toml")));
        let found = study.unwrap().correlate(&mut unobserved).unwrap();
        for key in [FRONT, REAR] {
            let scale = found.fitted.parameters().get(key).unwrap();
            assert!((scale[0] / 0.6 - 1.0).abs() < 0.05, "{name}: {key} is {scale:?}");
            assert_eq!(scale[2], 1.0);
            assert!(found.summary.unidentified.contains(&format!("{key}.z")));
        }
        assert!(
            found.summary.combinations.contains(&vec![format!("{FRONT}.z"), format!("{REAR}.z")])
        );
    }
}

/// The unidentified values are not the file's either, so holding them would bias the others.
#[test]
fn the_intervals_hold_the_truth_nine_times_in_ten() {
    let mut held = [0; 2];
    for seed in 0..100 {
        let mut random = stream(seed, 100);
        let mut scales = || [(); 3].map(|()| random.random_range(-0.5..0.5_f64).exp());
        let (front, rear) = (scales(), scales());
        let tables = both_tables(&with_scales(front, rear), seed);
        let values = correlate(BOTH_BUSHINGS, &tables).unwrap().summary.values;
        for (count, (key, truth)) in held.iter_mut().zip([(FRONT, front[0]), (REAR, rear[0])]) {
            let value = values[&format!("{key}.x")];
            let interval = value.interval[0]..=value.interval[1];
            assert!(value.identified && interval.contains(&value.after), "{seed}: {value:?}");
            *count += usize::from(interval.contains(&truth));
        }
    }
    println!("held {held:?}");
    assert!(held.iter().all(|count| (85..=95).contains(count)), "{held:?}");
}

#[test]
fn a_combination_that_differs_from_the_file_is_left_and_warned_of() {
    let tables = both_tables(&with_scales([0.7, 1.0, 0.6], [0.7, 1.0, 0.6]), 0);
    let summary = correlate(BOTH_BUSHINGS, &tables).unwrap().summary;
    assert_eq!(summary.values[&format!("{FRONT}.z")].after, 1.0);
    assert!((summary.values[&format!("{FRONT}.x")].after / 0.7 - 1.0).abs() < 0.05);
    assert!(summary.warnings.iter().any(|warning| warning.contains("over twice its noise")));
}

const RADIAL: &str = r#"
[variables]
"bushings.lca_front.scale" = { min = [0.3, 1, 1], max = [3, 1, 1] }
[measured.lateral_force]
table = "rig.csv"
"#;

/// One curve in the model's terms, and the same as a rig in another country exports it.
fn plain_and_exported() -> [String; 2] {
    let truth = with_scales([0.6, 1.0, 1.0], [1.0; 3]);
    let plain = rig_table(&truth, LoadCase::LateralForce, &[(Output::Toe, 0.002)], 1);
    let mut exported = "K&C test 12\n\nTime;Fy RF;Steer RF;Load\ns;kN;min;N\n".to_owned();
    for (time, line) in plain.lines().skip(1).enumerate() {
        let numbers: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        let row = format!("{time};{:.4};{:.9};4100\n", numbers[0] / 1e3, -60.0 * numbers[1]);
        exported += &row.replace('.', ",");
    }
    [plain, exported]
}

#[test]
fn an_export_with_its_own_names_units_and_signs_gives_the_plain_tables_result() {
    let [plain, exported] = plain_and_exported();
    let mapped = "input.name = 'Fy RF'\ncolumns.toe_deg = { name = 'steer rf', flip = true }";
    let after =
        |text: &str, table| correlate(text, &[("rig.csv", table)]).unwrap().summary.values[0].after;
    let expected = after(RADIAL, plain);
    assert!((expected - 0.6).abs() < 0.01);
    assert_eq!(after(&format!("{RADIAL}{mapped}"), exported), expected);
}

#[test]
fn mistakes_in_reading_a_table_are_named() {
    let [_, exported] = plain_and_exported();
    let mistakes = [
        ("", "input", "give its `name`, which is one of Time, Fy RF"),
        ("input.name = 'Fy RF'", "columns", "no column of the table is named as an output"),
        ("input.name = 'Time'", "input", "`s`, which does not convert to N"),
        (
            "input.name = 'Load'\ncolumns.toe_deg.name = 'Steer RF'",
            "columns.toe_deg",
            "5 are needed",
        ),
        ("input.name = 'Fy RF'\ncolumns.toe.name = 'Steer RF'", "columns.toe", "`toe_deg`?"),
        ("input.name = 'Fy RF'\ncolumns.toe_deg.name = 'Steer RF'", "columns.toe_deg", "opposite"),
    ];
    for (keys, key, words) in mistakes {
        let error =
            correlate(&format!("{RADIAL}{keys}"), &[("rig.csv", exported.clone())]).unwrap_err();
        assert_eq!(error.key(), Some(format!("measured.lateral_force.{key}").as_str()), "{error}");
        assert!(error.message().text.contains(words), "{error}");
    }
}

#[test]
fn bump_steer_that_truly_runs_the_other_way_finds_its_point_beyond_the_files_sweep() {
    let bump_steer = |suspension: &Suspension| {
        let mut gradients = suspension.gradients().into_iter();
        gradients.find(|it| it.name == "bump_steer_deg_per_m").unwrap().value
    };
    let moved = |height: f64| {
        let mut truth = strut();
        truth.set_point("tierod_inner", [165.0, 330.0, height]).unwrap();
        truth.set("load_cases.parallel_travel_mm", 85).unwrap();
        truth
    };
    let is_opposite = |&height: &f64| bump_steer(&moved(height)) * bump_steer(&strut()) < 0.0;
    let height = [247.0, 277.0].into_iter().find(is_opposite).unwrap();
    let table = rig_table(&moved(height), LoadCase::ParallelTravel, &[(Output::Toe, 0.005)], 2);
    let text = "variables.'points.tierod_inner'.within = [0, 0, 25]\n\
                measured.parallel_travel.table = 'rig.csv'";
    let found = correlate(text, &[("rig.csv", table)]).unwrap();
    assert!((found.fitted.point("tierod_inner").unwrap()[2] - height).abs() < 0.05);
    assert_eq!(found.fitted.load_cases(), strut().load_cases());
}

#[test]
fn an_absolute_curve_gives_the_static_toe_and_a_zeroed_one_does_not() {
    let mut truth = strut();
    truth.set("wheel.toe_deg", 0.2).unwrap();
    let (case, analysis) = (LoadCase::LateralForce, truth.analyze());
    let mut table = "Lateral force (N),Toe [deg]\n".to_owned();
    let toe = analysis.curve(case, Output::Toe).unwrap();
    for (at, toe) in truth.load_cases().inputs(case).iter().zip(toe) {
        writeln!(table, "{at},{toe:.3}").unwrap();
    }
    let text =
        "variables.'wheel.toe_deg'.within = 0.3\n[measured.lateral_force]\ntable = 'rig.csv'\n";
    let value = |keys: &str| {
        correlate(&format!("{text}{keys}"), &[("rig.csv", table.clone())]).unwrap().summary.values
            [0]
    };
    assert!((value("columns.toe_deg.absolute = true").after - 0.2).abs() < 1e-3);
    assert!(!value("").identified);
}

#[test]
fn a_measured_curve_is_a_target_that_only_designs_near_the_truth_meet() {
    let [plain, _] = plain_and_exported();
    let study = study_of(&format!("{RADIAL}columns.toe_deg.within = 0.008"), &[("rig.csv", plain)]);
    let study = study.unwrap();
    let found = optimize(&study, Method::Fit, 200, 0);
    assert_eq!((found.summary.targets, found.summary.targets_met), (1, 1));
    assert!((found.best().design[0] / 0.6 - 1.0).abs() < 0.05);
    assert_eq!(study.assess(&[study.given_design()])[0].bands_met(), 0);

    let text = study.source_without_measured().unwrap().text().to_owned();
    let without_table = study_of(&text, &[]).unwrap();
    assert_eq!(without_table.targets()[0].corners, study.targets()[0].corners);
    assert_eq!(without_table.known_response(&[0.7]), study.known_response(&[0.7]));
    assert_eq!(without_table.definition().bands(), 1);
}

#[test]
fn a_search_says_when_the_bands_that_it_misses_look_zeroed() {
    for (name, is_said) in [("absolute", false), ("zeroed", true)] {
        let study =
            Study::read(&repository(&format!("crates/study/tests/correlation/{name}.toml")));
        let warnings = optimize(&study.unwrap(), Method::Fit, 500, 0).summary.warnings;
        assert_eq!(
            warnings.iter().any(|it| it.contains("relative = true")),
            is_said,
            "{warnings:?}"
        );
    }
}
