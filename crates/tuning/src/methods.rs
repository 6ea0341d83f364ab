//! The ways to tune, and what they find.

use std::ops::ControlFlow;

use rand::RngExt;
use ride::Signal;
use search::sampling::stream;
use search::{Observer, Progress, Run, Stop, fit};

use crate::{Tuner, agent, paper};

/// A way to search the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Constrained descent on the exact statistics, from many starts.
    Direct,
    /// The paper's agent, with the repaired reward.
    Dqn,
    /// The paper's agent, with its own reward and steps, on a simulated road.
    PaperDqn,
    /// Ratios drawn evenly in their logarithms: the baseline.
    Random,
}

/// What a search found.
#[derive(Clone, Debug)]
pub struct Tuned {
    /// The chosen weights or, if none met the limits, the nearest.
    pub weights: [f64; 4],
    /// Whether they meet every limit, on the linear car, or on the real one once [verified](Tuner::verify).
    pub is_feasible: bool,
    /// The designs that were tried.
    pub evaluations: usize,
    /// The evaluations so far and the goal's deviation, each time that it fell within the limits.
    pub improvements: Vec<(f64, f64)>,
    /// Whether the observer stopped the search.
    pub interrupted: bool,
    /// Whether paper mode ended with no weights that earn a comfort bonus within the limits.
    pub missed_quality: bool,
}

impl Method {
    /// The budget, unless another is given.
    pub fn default_evaluations(self) -> usize {
        match self {
            Self::Direct | Self::Random => 12_000,
            Self::Dqn | Self::PaperDqn => paper::EPISODES * paper::STEPS,
        }
    }
}

impl Tuner {
    /// Searches the weights. It fails, with the cause, only if no design had a regulator.
    pub fn tune(
        &self,
        method: Method,
        budget: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<Tuned, String> {
        let kept = if method == Method::Direct { budget / 4 } else { 0 };
        // A merit speaks of bands, which mean nothing here.
        let mut report = |spent: usize, progress: &Progress| {
            observer(&Progress {
                evaluations: spent + progress.evaluations,
                budget,
                best: None,
                ..*progress
            })
        };
        let mut tuned =
            self.spend(method, budget - kept, seed, &mut |progress| report(0, progress))?;
        if kept == 0 || tuned.interrupted {
            return Ok(tuned);
        }
        // The fit stays off the limits by a share of its box, so a small box takes it closer.
        let spent = tuned.evaluations;
        let closer = self
            .around(tuned.weights)
            .spend(method, kept, seed, &mut |progress| report(spent, progress))?;
        let lowest = tuned.improvements.last().map_or(f64::INFINITY, |&(_, goal)| goal);
        for (evaluations, goal) in
            closer.improvements.into_iter().filter(|&(_, goal)| goal < lowest)
        {
            tuned.improvements.push((spent as f64 + evaluations, goal));
            (tuned.weights, tuned.is_feasible) = (closer.weights, true);
        }
        Ok(Tuned {
            evaluations: spent + closer.evaluations,
            interrupted: closer.interrupted,
            ..tuned
        })
    }

    fn spend(
        &self,
        method: Method,
        budget: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<Tuned, String> {
        let (mut run, mut stored) = (Run::new(self, budget, observer), Vec::new());
        let ending = match method {
            Method::Direct => direct(&mut run, seed),
            Method::Dqn => agent::search(&mut run, seed),
            Method::PaperDqn => paper::search(self, &mut run, seed, &mut stored),
            Method::Random => sample(&mut run, budget, seed),
        };
        let merits = run.history().merits();
        let row = paper::choose(&stored).or_else(|| best_row(&run)).ok_or_else(|| {
            let cause =
                run.first_failure().map_or("none was tried".to_owned(), ToString::to_string);
            format!("no weights gave a regulator: {cause}")
        })?;
        let improvements = run.improvements().iter().filter_map(|progress| {
            Some((progress.evaluations as f64, progress.lowest_mean_objective?.exp()))
        });
        Ok(Tuned {
            weights: self.weights(&run.history().design(row)),
            is_feasible: merits[row].is_feasible(),
            evaluations: run.progress().evaluations,
            improvements: improvements.collect(),
            interrupted: ending == Err(Stop::Interrupted),
            missed_quality: method == Method::PaperDqn && stored.is_empty(),
        })
    }

    /// The least deviations of the tire load and of another signal that go together, by
    /// rising tire load. Every limit but the tire's holds.
    pub fn trade_off(&self, other: Signal) -> Vec<(f64, f64)> {
        let mut limits = self.requirements.limits.clone();
        limits.retain(|(signal, _)| *signal != Signal::DynamicTireLoad);
        let mut points =
            self.asking(&[Signal::DynamicTireLoad, other], &limits).aside(5000, |run| {
                let pairs = run.history().all_objectives().chunks(2).zip(run.history().merits());
                let feasible = pairs.filter(|(_, merit)| merit.is_feasible());
                feasible.map(|(pair, _)| (pair[0].exp(), pair[1].exp())).collect::<Vec<_>>()
            });
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A gain of under 0.2% is not worth the rest of the axis.
        points.dedup_by(|later, kept| later.1 > 0.998 * kept.1);
        points
    }

    /// Reads a short direct search that explains a result.
    pub(crate) fn aside<R>(&self, budget: usize, read: impl FnOnce(&Run) -> R) -> R {
        let mut unwatched = |_: &Progress| ControlFlow::Continue(());
        let mut run = Run::new(self, budget, &mut unwatched);
        // It ends only when its budget is spent.
        let _ = direct(&mut run, 0);
        read(&run)
    }
}

/// The row with the lowest goal within the limits, or else the nearest to them.
pub(crate) fn best_row(run: &Run) -> Option<usize> {
    let rows = run.history().merits().iter().enumerate();
    rows.min_by(|a, b| a.1.by_standing_and_mean(b.1)).map(|(row, _)| row)
}

fn direct(run: &mut Run, seed: u64) -> Result<(), Stop> {
    fit::search(run, seed, &mut fit::Findings::default())
}

/// Evaluates random designs.
pub(crate) fn sample(run: &mut Run, count: usize, seed: u64) -> Result<(), Stop> {
    const BATCH: usize = 1024;
    let mut random = stream(seed, 1);
    for done in (0..count).step_by(BATCH) {
        let points = (done..count.min(done + BATCH)).map(|_| random.random::<[f64; 4]>().to_vec());
        run.evaluate(&points.collect::<Vec<_>>())?;
    }
    Ok(())
}
