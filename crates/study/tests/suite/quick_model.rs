//! The fit on an outside simulator, with the built-in solver as its quick model. The simulators are
//! stand-ins: the built-in solver on other suspensions.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use foundation::progress::unobserved;
use foundation::random::stream;
use input::{Document, Source};
use jounce_study::file::Numbers;
use jounce_study::{Delegate, Optimization, SearchOptions, Study, Workplace};
use rand::RngExt;
use rand::seq::SliceRandom;
use search::selection::Role;
use search::{Problem, Progress};
use serde_json::{Value, json};
use suspension::Suspension;

use crate::{BANDS, repository};

/// A simulator's results, from each variable's move away from the file's value.
type Simulate = Arc<dyn Fn(&[f64]) -> Value + Send + Sync>;

struct StandIn {
    study: Study,
    simulate: Simulate,
    tasks: Mutex<Vec<(usize, String)>>,
    calls: AtomicUsize,
}

impl std::fmt::Debug for StandIn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a stand-in")
    }
}

impl Delegate for StandIn {
    fn is_model(&self) -> bool {
        true
    }

    fn start(&self, tasks: Vec<String>) {
        *self.tasks.lock().unwrap() = tasks.into_iter().enumerate().rev().collect();
    }

    fn next(&self) -> Result<Option<(usize, String)>, String> {
        let Some((place, task)) = self.tasks.lock().unwrap().pop() else { return Ok(None) };
        self.calls.fetch_add(1, Ordering::Relaxed);
        let design: BTreeMap<String, Numbers> = serde_json::from_str(&task).unwrap();
        let mut moves = Vec::new();
        for varied in self.study.varied_values() {
            let values = design[&varied.key].as_slice().iter();
            moves.extend(values.zip(varied.given).map(|(value, given)| value - given));
        }
        Ok(Some((place, (self.simulate)(&moves).to_string())))
    }
}

fn example(name: &str) -> Suspension {
    let source = Source::read(&repository(&format!("examples/{name}/suspension.toml")));
    Suspension::from_source(&source.unwrap()).unwrap()
}

/// The double-wishbone example's study of a `file`, with `more` tables.
fn study_of(file: &Suspension, more: &str) -> Study {
    let text = std::fs::read_to_string(repository("examples/double-wishbone/study.toml")).unwrap();
    Study::from_sources(Source::new("study.toml", text + more).unwrap(), Some(file.to_source()))
        .unwrap()
}

fn on_simulator(more: &str) -> Study {
    study_of(&example("double-wishbone"), &format!("{more}\n[simulator]\n"))
}

/// Where the example's variables are among its suspension's numbers.
fn varied_slots() -> Vec<usize> {
    let file = example("double-wishbone");
    let varied = study_of(&file, "").varied_values();
    varied.iter().flat_map(|own| file.parameters().slots(&own.key).unwrap()).collect()
}

/// A simulator of a `suspension` whose numbers in `slots` follow the variables.
fn solver_of(suspension: Suspension, slots: Vec<usize>) -> Simulate {
    Arc::new(move |moves| {
        let mut values = suspension.parameters().values().to_vec();
        slots.iter().zip(moves).for_each(|(&slot, moved)| values[slot] += moved);
        let analysis = suspension.variant(&values).analyze();
        let curves = BANDS.map(|(case, output, _)| {
            let at = suspension.load_cases().inputs(case);
            let curve = json!({ "at": at, "values": analysis.curve(case, output) });
            (format!("{}.{}", case.name(), output.name()), curve)
        });
        Value::Object(curves.into_iter().collect())
    })
}

/// The example with other rates, bushings and tire, and every point off by up to 3 mm.
fn differing(seed: u64) -> Suspension {
    let file = example("double-wishbone");
    let (parameters, mut rng) = (file.parameters(), stream(seed, 7));
    let mut values = parameters.values().to_vec();
    for key in parameters.keys() {
        for slot in parameters.slots(key).unwrap() {
            match key {
                "spring.rate_N_per_mm" => values[slot] *= rng.random_range(0.95..1.05),
                "wheel.radius_mm" => values[slot] *= rng.random_range(0.96..1.02),
                _ if key.starts_with("points.") => values[slot] += rng.random_range(-3.0..3.0),
                _ if key.ends_with(".stiffness_N_per_mm") => {
                    values[slot] *= rng.random_range(0.9..1.25);
                }
                _ => {}
            }
        }
    }
    file.variant(&values)
}

/// The study with a stand-in as its simulator.
fn joined(study: &Study, simulate: &Simulate) -> (Study, Arc<StandIn>) {
    let stand_in = Arc::new(StandIn {
        study: study.clone(),
        simulate: simulate.clone(),
        tasks: Mutex::default(),
        calls: AtomicUsize::new(0),
    });
    let place = Workplace { delegate: Some(stand_in.clone()), ..Workplace::default() };
    (study.working_in(place).unwrap(), stand_in)
}

/// A whole run, and how often it called the simulator.
fn optimized(study: &Study, simulate: &Simulate, budget: Option<usize>) -> (Optimization, usize) {
    let (study, stand_in) = joined(study, simulate);
    let options = SearchOptions { evaluations: budget, ..SearchOptions::default() };
    let found = study.optimize(options, &mut unobserved).unwrap();
    (found, stand_in.calls.load(Ordering::Relaxed))
}

fn calls_to_meet_the_bands(study: &Study, simulate: &Simulate) -> Option<usize> {
    let until_met = &mut |progress: &Progress| match progress.evaluations_to_meet_targets {
        Some(_) => ControlFlow::Break(()),
        None => ControlFlow::Continue(()),
    };
    let found = joined(study, simulate).0.optimize(SearchOptions::default(), until_met);
    found.unwrap().summary.evaluations_to_meet_targets
}

fn moves_of(study: &Study, design: &[f64]) -> Vec<f64> {
    design.iter().zip(study.given_design()).map(|(value, given)| value - given).collect()
}

#[test]
fn a_simulator_that_differs_from_the_file_takes_a_handful_of_calls() {
    let study = on_simulator("");
    for seed in 0..20 {
        let (found, calls) = optimized(&study, &solver_of(differing(seed), varied_slots()), None);
        let summary = &found.summary;
        println!("{seed}: met after {:?} of {calls} calls", summary.evaluations_to_meet_targets);
        assert_eq!(summary.evaluations, calls);
        assert!(summary.evaluations_to_meet_targets.unwrap() <= 8 && calls <= 16);
    }
}

/// The same simulator with its curves shifted, so that the `hidden` moves give the bands' middles.
fn centered_on(simulate: Simulate, hidden: &[f64]) -> Simulate {
    let (at_hidden, study) = (simulate(hidden), on_simulator(""));
    Arc::new(move |moves| {
        let mut results = simulate(moves);
        for target in study.targets() {
            for (sample, &at) in target.inputs.iter().enumerate() {
                let band = target.band_at(at);
                let shift = band.lower.midpoint(band.upper)
                    - at_hidden[&target.name]["values"][sample].as_f64().unwrap();
                let value = &mut results[&target.name]["values"][sample];
                *value = json!(value.as_f64().map(|value| value + shift));
            }
        }
        results
    })
}

/// The same simulator with the opposite sign on each curve whose name has this `part`.
fn mirrored(simulate: Simulate, part: &'static str) -> Simulate {
    Arc::new(move |moves| {
        let mut results = simulate(moves);
        for (_, curve) in
            results.as_object_mut().unwrap().iter_mut().filter(|it| it.0.contains(part))
        {
            for value in curve["values"].as_array_mut().unwrap() {
                *value = json!(value.as_f64().map(|value| -value));
            }
        }
        results
    })
}

#[test]
fn a_simulator_that_is_unlike_the_file_costs_little_more_than_differences_alone() {
    let study = on_simulator("");
    let mut five_link = example("five-link");
    five_link.set("axle", "front").unwrap();
    let parameters = five_link.parameters();
    let links = parameters.keys().filter(|key| key.ends_with("_inner") || key.ends_with("_outer"));
    let link_slots: Vec<_> = links.flat_map(|key| parameters.slots(key).unwrap()).collect();
    let mut ratios = Vec::new();
    for seed in 0..4 {
        let rng = &mut stream(seed, 8);
        let half_ranges = study.definition().variables.iter().map(|it| 0.5 * (it.upper - it.lower));
        let hidden: Vec<_> = half_ranges.map(|half| half * rng.random_range(-0.9..0.9)).collect();
        let alike = solver_of(differing(seed), varied_slots());
        // The first 24 variables are coordinates.
        let mut shuffled = varied_slots();
        shuffled[..24].shuffle(rng);
        for (name, simulate) in [
            ("every sign mirrored", mirrored(alike.clone(), "")),
            ("toe mirrored", mirrored(alike.clone(), "toe")),
            ("caster mirrored", mirrored(alike.clone(), "caster")),
            ("another layout", solver_of(five_link.clone(), link_slots.clone())),
            ("unrelated curves", solver_of(differing(seed), shuffled)),
        ] {
            let simulate = centered_on(simulate, &hidden);
            let [with, without] = [&study, &study.without_quick_model()]
                .map(|study| calls_to_meet_the_bands(study, &simulate).unwrap());
            println!("{name}, {seed}: {with} calls, and {without} by differences alone");
            ratios.push(with as f64 / without as f64);
        }
    }
    assert!(ratios.iter().all(|&ratio| ratio <= 1.3), "{ratios:?}");
}

#[test]
fn a_file_that_locks_up_costs_no_call() {
    let mut file = example("double-wishbone");
    file.set("points.uca_outer", [367, 480, 555]).unwrap();
    assert!(!file.analyze().lock_ups.is_empty());
    let study = study_of(&file, "[simulator]");
    let simulate = solver_of(example("double-wishbone"), varied_slots());
    let [with, without] = [&study, &study.without_quick_model()]
        .map(|study| calls_to_meet_the_bands(study, &simulate).unwrap());
    assert_eq!(with, without);
}

#[test]
fn the_offered_designs_are_as_good_as_those_from_a_search_of_the_true_model() {
    for seed in 12..16 {
        let truth = study_of(&differing(seed), "");
        let yield_of = |design: &[f64]| {
            let at_design = study_of(&truth.suspension_with(design).unwrap(), "");
            let options =
                jounce_study::ToleranceOptions { builds: Some(2000), ..Default::default() };
            at_design.tolerance(options, &mut unobserved).unwrap().summary.together.share
        };
        let direct = truth.optimize(SearchOptions::default(), &mut unobserved).unwrap();
        let (found, _) =
            optimized(&on_simulator(""), &solver_of(differing(seed), varied_slots()), None);
        let moves = moves_of(&found.study, &found.best().design);
        let design: Vec<_> = truth.given_design().iter().zip(moves).map(|(a, b)| a + b).collect();
        let yields = [&design, &direct.best().design].map(|design| yield_of(design));
        let [moves, margins] = [Role::LeastMoved, Role::BestCentered]
            .map(|role| [&found, &direct].map(|run| &run.summary.choices[role.name()]));
        let (moves, margins) = (moves.map(|own| own.moved), margins.map(|own| own.least_margin));
        println!("{seed}: yields {yields:?}, least moves {moves:?}, largest margins {margins:?}");
        assert!(yields[0] > yields[1] - 0.01);
        assert!(moves[0] < 1.1 * moves[1] && margins[0] > 0.8 * margins[1]);
    }
}

/// A simulator that also returns one plain value, which it computes from its curves and the moves.
fn with_value(name: &'static str, value: fn(&Value, &[f64]) -> f64) -> Simulate {
    let simulate = solver_of(differing(0), varied_slots());
    Arc::new(move |moves| {
        let mut results = simulate(moves);
        results[name] = json!(value(&results, moves));
        results
    })
}

#[test]
fn a_constraint_that_the_solver_has_is_kept_in_a_handful_of_calls() {
    const CASTER: &str = "parallel_travel.caster_deg";
    const PEAK: &str = "opposite_travel.caster_deg";
    let study = on_simulator(&format!("[constraints]\n'{PEAK}' = {{ max = 7.0 }}"));
    let simulate = with_value(PEAK, |results, _| results[CASTER]["values"][20].as_f64().unwrap());
    let (found, calls) = optimized(&study, &simulate, None);
    assert!(found.summary.targets_met == 14 && calls <= 16, "{calls}");
    assert!(simulate(&moves_of(&study, &found.best().design))[PEAK].as_f64().unwrap() <= 7.0);
}

#[test]
fn a_constraint_that_the_solver_lacks_is_kept_by_differences() {
    let study = on_simulator("[constraints]\nstress = { max = -5 }");
    let (found, _) = optimized(&study, &with_value("stress", |_, moves| moves[0]), Some(200));
    assert_eq!(found.summary.targets_met, 14);
    assert!(moves_of(&study, &found.best().design)[0] <= -5.0);
}

#[test]
fn a_curve_or_an_objective_that_the_solver_lacks_leaves_no_quick_model() {
    let band = "at = [-60, 60]\nlower = [0, 0]\nupper = [1, 1]";
    assert!(on_simulator(&format!("[targets.travel.stress]\n{band}")).quick_model().is_none());
    let mut study = on_simulator("");
    study.set("objectives", ["mass"]).unwrap();
    assert!(study.quick_model().is_none());
}

#[test]
fn a_target_with_samples_of_its_own_takes_a_handful_of_calls() {
    let mut study = on_simulator("");
    study.set("targets.parallel_travel.toe_deg.samples", 4).unwrap();
    study.set("targets.parallel_travel.camber_deg.samples", 50).unwrap();
    let (found, calls) = optimized(&study, &solver_of(differing(1), varied_slots()), None);
    assert!(found.summary.targets_met == 14 && calls <= 16, "{calls}");
}

#[test]
fn a_failed_check_is_followed_by_a_shorter_step() {
    let (inner, tried) =
        (solver_of(differing(2), varied_slots()), Arc::new(Mutex::new(Vec::new())));
    let lengths = tried.clone();
    let simulate: Simulate = Arc::new(move |moves| {
        let mut lengths = lengths.lock().unwrap();
        lengths.push(moves.iter().map(|moved| moved * moved).sum::<f64>().sqrt());
        if lengths.len() == 2 { json!("no convergence") } else { inner(moves) }
    });
    let (found, calls) = optimized(&on_simulator(""), &simulate, None);
    assert!(
        found.summary.targets_met == 14 && found.summary.failures == 1 && calls <= 16,
        "{calls}"
    );
    let lengths = tried.lock().unwrap();
    assert!((lengths[2] / lengths[1] - 0.5).abs() < 1e-6, "{lengths:?}");
}

#[test]
fn a_band_out_of_reach_leaves_the_others_met_within_a_small_budget() {
    let mut study = on_simulator("");
    study.set("targets.parallel_travel.wheel_rate_N_per_mm.upper", [304, 304, 304]).unwrap();
    study.set("targets.parallel_travel.wheel_rate_N_per_mm.lower", [300, 300, 300]).unwrap();
    let (found, calls) = optimized(&study, &solver_of(differing(3), varied_slots()), Some(8));
    assert_eq!((found.summary.targets_met, calls), (13, 8));
}

#[test]
fn the_observer_stops_the_search_of_the_quick_model() {
    let (study, stand_in) = joined(&on_simulator(""), &solver_of(differing(4), varied_slots()));
    let at_first_stage = &mut |progress: &Progress| match progress.stage {
        Some(_) => ControlFlow::Break(()),
        None => ControlFlow::Continue(()),
    };
    let found = study.optimize(SearchOptions::default(), at_first_stage).unwrap();
    assert_eq!(found.summary.stopped.as_deref(), Some("interrupted"));
    assert_eq!(stand_in.calls.load(Ordering::Relaxed), 1);
}

#[test]
fn slopes_places_limits_and_steps_take_a_handful_of_calls() {
    let mut study = on_simulator("");
    study.set("variables.points.tierod_inner.step", 0.5).unwrap();
    for (output, band) in [
        ("toe_deg", json!({ "slope": { "lower": -0.012, "upper": 0.0 } })),
        ("camber_deg", json!({ "over": 60, "lower": -1.55, "upper": -1.05 })),
        ("caster_deg", json!({ "over": [-45, 45], "upper": 7.2 })),
    ] {
        study.set(&format!("targets.parallel_travel.{output}"), band).unwrap();
    }
    let (found, calls) = optimized(&study, &solver_of(differing(5), varied_slots()), None);
    assert!(found.summary.targets_met == 14 && calls <= 16, "{calls}");
    let tierod_inner = &moves_of(&study, &found.best().design)[18..21];
    assert!(tierod_inner.iter().all(|moved| (2.0 * moved).fract() == 0.0), "{tierod_inner:?}");
}
