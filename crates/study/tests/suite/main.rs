//! Studies and the band fit, through the public interface.

mod axles;
mod bad_input;
mod best;
mod constraints;
mod correlation;
mod fit;
mod in_memory;
mod quick_model;
mod rules;
mod targets;
mod whole_motion;

use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use foundation::progress::unobserved;
use foundation::random::stream;
use input::Source;
use jounce_study::{Optimization, SearchOptions, Study};
use rand::RngExt;
use search::{Method, Outcome, Problem, Progress, Run, Settings};
use suspension::{LoadCase, Output, Suspension};

/// A path from the repository's root.
fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The examples that have a suspension, one for each layout.
const LAYOUTS: [&str; 12] = [
    "double-wishbone",
    "macpherson",
    "five-link",
    "push-rod",
    "trailing-arm",
    "camber-links",
    "semi-trailing-arm",
    "integral-link",
    "double-pivot-strut",
    "twist-beam",
    "subframe",
    "solid-axle",
];

fn example_suspension(name: &str) -> Suspension {
    let path = repository(&format!("examples/{name}/suspension.toml"));
    Suspension::from_source(&Source::read(&path).unwrap()).unwrap()
}

fn study_of(suspension: &Suspension, text: &str) -> Study {
    let suspension = input::Document::to_source(suspension);
    Study::from_sources(Source::new("", text).unwrap(), Some(suspension)).unwrap()
}

/// Reads a study from its text.
fn study_from(text: &str) -> Result<Study, input::Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("study.toml"), text).unwrap();
    Study::read(&folder.path().join("study.toml"))
}

/// The example study's text, with its suspension named by an absolute path.
fn example_text() -> String {
    let text = std::fs::read_to_string(repository("examples/double-wishbone/study.toml")).unwrap();
    let suspension = repository("examples/double-wishbone/suspension.toml");
    text.replace("\"suspension.toml\"", &format!("{suspension:?}"))
}

/// Runs the default method.
fn fit(problem: &dyn Problem, budget: usize, seed: u64) -> (Progress, Outcome) {
    let observer = &mut |_: &Progress| ControlFlow::Continue(());
    let mut run = Run::new(problem, budget, observer);
    let outcome = Method::Fit.search(&mut run, &Settings::default(), seed);
    (*run.progress(), outcome)
}

/// Searches, and verifies the designs to offer.
fn optimize(study: &Study, method: Method, budget: usize, seed: u64) -> Optimization {
    let options = SearchOptions {
        method: Some(method),
        evaluations: Some(budget),
        seed,
        ..SearchOptions::default()
    };
    study.optimize(options, &mut unobserved).unwrap()
}

/// Each curve of a generated study, with its band's usual half-width.
const BANDS: [(LoadCase, Output, f64); 14] = {
    use {LoadCase::*, Output::*};
    [
        (ParallelTravel, Toe, 0.15),
        (ParallelTravel, Camber, 0.2),
        (ParallelTravel, Caster, 0.5),
        (ParallelTravel, TrackChange, 2.5),
        (ParallelTravel, WheelbaseChange, 1.5),
        (ParallelTravel, AntiDive, 8.0),
        (ParallelTravel, WheelRate, 2.0),
        (OppositeTravel, RollCenterHeight, 25.0),
        (OppositeTravel, RollCenterLateral, 250.0),
        (LongitudinalForce, Toe, 0.12),
        (LongitudinalForce, Camber, 0.1),
        (LongitudinalForce, WheelbaseChange, 0.7),
        (LateralForce, Toe, 0.1),
        (LateralForce, Camber, 0.1),
    ]
};

/// The text of a study whose bands are drawn, off center, around a hidden design in its box; and
/// that design.
fn generated(reference: &str, seed: u64) -> (String, Vec<f64>) {
    generated_in(&format!("crates/suspension/tests/reference/{reference}"), seed)
}

/// The same for the suspension in any folder of the repository.
fn generated_in(folder: &str, seed: u64) -> (String, Vec<f64>) {
    let path = repository(&format!("{folder}/suspension.toml"));
    let suspension = Suspension::from_source(&Source::read(&path).unwrap()).unwrap();
    let doubts = suspension.analyze().warnings().len();
    let (parameters, mut rng) = (suspension.parameters(), stream(seed, 99));
    let fixed =
        |key: &&str| ["wheel_center", "spring", "rocker"].iter().any(|name| key.contains(name));
    let keys: Vec<_> =
        parameters.keys().filter(|key| key.starts_with("points.") && !fixed(key)).collect();
    let within = rng.random_range(15.0..40.0_f64).round();
    let (analysis, hidden) = loop {
        let mut hidden = parameters.values().to_vec();
        for slot in keys.iter().flat_map(|key| parameters.slots(key).unwrap()) {
            hidden[slot] += rng.random_range(-within..within);
        }
        let analysis = suspension.variant(&hidden).analyze();
        if analysis.lock_ups.is_empty() && analysis.warnings().len() <= doubts {
            break (analysis, hidden);
        }
    };
    let mut text = format!("suspension = {path:?}\n[variables]\n");
    keys.iter().for_each(|key| writeln!(text, "\"{key}\" = {{ within = {within} }}").unwrap());
    let tightness = rng.random_range(0.1..1.0);
    for (case, output, half_width) in BANDS {
        let (half_width, offset) = (half_width * tightness, rng.random_range(-0.7..0.7));
        // A rear axle has no anti-dive.
        let Some(curve) = analysis.curve(case, output) else { continue };
        let edge = |side: f64| {
            curve.iter().map(|value| value + (offset + side) * half_width).collect::<Vec<_>>()
        };
        let (at, lower, upper) = (suspension.load_cases().inputs(case), edge(-1.0), edge(1.0));
        writeln!(
            text,
            "[targets.{}.{}]\nat = {at:?}\nlower = {lower:?}\nupper = {upper:?}",
            case.name(),
            output.name()
        )
        .unwrap();
    }
    let slots = keys.iter().flat_map(|key| parameters.slots(key).unwrap());
    (text, slots.map(|slot| hidden[slot]).collect())
}
