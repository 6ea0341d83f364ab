//! Twins of the physical damper, and of systems with a known equation.

use damper::{RoadProgram, ValveDamper};
use foundation::progress::unobserved;
use foundation::random::stream;
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use jounce_twin::{Clock, Columns, Fit, Kind, Log, Preparation, Recipe, Scale, SplitBy};

/// The first column is the time.
fn log<const N: usize>(rows: &[[f64; N]], inputs: &[usize], output: usize) -> Log {
    Log {
        path: "log.csv".into(),
        times: rows.iter().map(|row| row[0]).collect(),
        inputs: rows.iter().flat_map(|row| inputs.iter().map(|&input| row[input])).collect(),
        outputs: rows.iter().map(|row| row[output]).collect(),
        units: vec![None; inputs.len() + 1],
    }
}

fn recipe(logs: &[Log], split: SplitBy) -> Recipe {
    let inputs = (0..logs[0].width()).map(|input| input.to_string()).collect();
    let columns = Columns { clock: Clock::Rate(1.0), inputs, output: "y".into() };
    let (settings, preparation) = Default::default();
    Recipe { columns, settings, split, kinds: Kind::WITH_MEMORY.into(), preparation, seed: 1 }
}

fn fit(logs: &[Log], recipe: Recipe) -> Fit {
    jounce_twin::fit(logs, recipe, &mut unobserved).unwrap().unwrap()
}

fn obstacle_logs() -> Vec<Log> {
    let run = |run| log(&ValveDamper::default().obstacle_run(run, 5).unwrap(), &[1, 2, 3], 4);
    (0..14).map(run).collect()
}

/// Displacement and current in, force out.
fn road_log(class: &str, duration: f64, [loss, onset]: [f64; 2], seed: u64) -> Log {
    let roughness = ride::class_roughness(class).unwrap();
    let program = RoadProgram { roughness, speed: 60.0 / 3.6, duration, loss, onset };
    log(&ValveDamper::default().road_run(&program, seed).unwrap(), &[1, 3], 4)
}

#[test]
fn one_step_ahead_over_the_obstacle_reaches_the_papers_figure() {
    let logs = obstacle_logs();
    let fit = fit(&logs, recipe(&logs, SplitBy::Run));
    assert_eq!(fit.test.rows, 3 * (11_786 - jounce_twin::WARM_UP));
    assert!(
        fit.one_step.r2 > 0.94 && fit.one_step.r2 > fit.baselines.last_value.r2,
        "{:?}",
        fit.one_step
    );
}

#[test]
fn shuffled_targets_are_not_learned_under_any_preparation() {
    let mut logs: Vec<_> = obstacle_logs().into_iter().step_by(4).collect();
    logs.iter_mut().for_each(|log| log.outputs.shuffle(&mut stream(2, 0)));
    let paper = Preparation {
        scale: Scale::MinMax,
        index: Some(0.15),
        noise: Some(0.05),
        oversample: Some(20),
    };
    let without = [Preparation { index: None, ..paper }, Preparation { noise: None, ..paper }];
    for preparation in [Preparation::default(), paper].into_iter().chain(without) {
        for (split, kind) in [(SplitBy::Run, Kind::Static), (SplitBy::Time, Kind::Linear)] {
            let fit = fit(&logs, Recipe { preparation, kinds: vec![kind], ..recipe(&logs, split) });
            assert!(fit.test.r2.max(fit.one_step.r2) < 0.05, "{preparation:?}");
        }
    }
    let columns = recipe(&logs, SplitBy::Run).columns;
    let steps = Preparation { noise: Some(0.01), ..paper };
    let variants =
        jounce_twin::ablate(&logs, &columns, SplitBy::Run, steps, 0).unwrap().figures.variants;
    assert!(variants.values().all(|variant| variant.held_out.r2 < 0.05));
    assert!(
        variants["oversampled"].nearest_row.r2 > 0.5,
        "splitting afterwards leaks, even with nothing to learn"
    );
}

#[test]
fn a_given_test_log_changes_nothing_that_is_learned() {
    let models = [1.0, -50.0].map(|factor| {
        let mut logs = [1, 2].map(|seed| road_log("C", 3.0, [0.0; 2], seed));
        let [_, Log { inputs, outputs, .. }] = &mut logs;
        inputs.iter_mut().chain(outputs).for_each(|value| *value *= factor);
        let preparation =
            Preparation { noise: Some(0.05), oversample: Some(5), ..Default::default() };
        let recipe =
            Recipe { preparation, kinds: vec![Kind::Linear], ..recipe(&logs, SplitBy::Given(1)) };
        let twin = fit(&logs, recipe).twin;
        input::versioned(&twin.model) + &input::versioned(&twin.trust)
    });
    assert_eq!(models[0], models[1]);
}

#[test]
fn a_ringing_system_gets_the_recurrent_kind() {
    // Duffing's oscillator, as a recurrence.
    let (mut random, mut y) = (stream(3, 0), [0.0_f64; 2]);
    let rows = (0..12_000).map(|step| {
        let force = random.random_range(-0.2..0.2);
        y = [1.6 * y[0] - 0.95 * y[1] - 0.05 * y[0].powi(3) + force, y[0]];
        [f64::from(step), force, y[0]]
    });
    let logs = [log(&rows.collect::<Vec<_>>(), &[1], 2)];
    let fit = fit(&logs, recipe(&logs, SplitBy::Time));
    assert!(fit.twin.model.kind == Kind::Recurrent && fit.test.r2 > 0.999, "{:?}", fit.test);
}

#[test]
fn a_jittering_clock_is_followed_and_jittering_stamps_are_not() {
    for sampling_jitters in [true, false] {
        let mut random = stream(4, 0);
        let rows = (0..4000).map(|step| {
            let stamp = 0.01 * (f64::from(step) + random.random_range(-0.3..0.3));
            let time = if sampling_jitters { stamp } else { 0.01 * f64::from(step) };
            let waves = [3.0, 7.1, 11.3_f64];
            let position: f64 = waves.iter().map(|rate| (rate * time).sin()).sum();
            [stamp, position, waves.iter().map(|rate| rate * (rate * time).cos()).sum()]
        });
        let logs = [log(&rows.collect::<Vec<_>>(), &[1], 2)];
        let fit = fit(&logs, Recipe { kinds: vec![Kind::Linear], ..recipe(&logs, SplitBy::Time) });
        assert!(fit.test.r2 > 0.9999, "{sampling_jitters}: {:?}", fit.test);
    }
}

#[test]
fn the_monitor_finds_a_loss_of_damping_and_nothing_in_a_healthy_hour() {
    let logs = [road_log("C", 60.0, [0.0; 2], 1), road_log("B", 30.0, [0.0; 2], 2)];
    let twin = fit(&logs, recipe(&logs, SplitBy::Time)).twin;
    let alarm = |log: &Log| twin.thresholds.unwrap().watch(log, &twin.predict(log).unwrap()).alarm;
    let class = |seed: u64| ["B", "C"][seed as usize % 2];
    let found = (100..120_u64).into_par_iter().filter(|&seed| {
        let onset = 6.0 + 0.37 * (seed - 100) as f64;
        let log = road_log(class(seed), onset + 10.0, [0.15, onset], seed);
        alarm(&log).is_some_and(|alarm| {
            let is_placed =
                (alarm.onset - onset).abs() < 1.5 && (-0.2..-0.08).contains(&alarm.gain);
            alarm.time > onset && is_placed
        })
    });
    assert!(found.count() >= 19);
    assert!((200..206).all(|seed| alarm(&road_log(class(seed), 600.0, [0.0; 2], seed)).is_none()));
}
