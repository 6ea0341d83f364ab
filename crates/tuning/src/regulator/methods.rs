//! The ways to tune, and what they find.

use foundation::progress::{Observer, Progress, unobserved};
use input::Error;
use ride::Signal;
use search::{Failure, Run, Stop};

use super::dqn::{WeightAgent, paper};
use super::searches::{best_row, direct, sample};
use crate::{TuneError, Tuner, WeightedSquares};

/// A way to search the weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Constrained descent on the exact statistics, from many starts.
    #[default]
    Direct,
    /// The [built-in agent](WeightAgent::built_in), which was trained on other cars.
    Dqn,
    /// The paper's agent, with its own reward and steps, on a simulated road.
    PaperDqn,
    /// Ratios drawn evenly in their logarithms: the baseline.
    Random,
}

/// What a search found.
#[derive(Clone, Debug)]
pub struct FoundWeights {
    /// The chosen weights or, if none met the limits, the nearest.
    pub weights: [f64; 4],
    /// Whether they meet every limit, on the linear car, or on the real one once [verified](Tuner::verify).
    pub is_feasible: bool,
    /// How many designs were tried.
    pub evaluations: usize,
    /// The evaluations so far and the goal's deviation, each time that it fell within the limits.
    pub improvements: Vec<(f64, f64)>,
    /// Whether the observer stopped the search.
    pub interrupted: bool,
    /// Whether paper mode ended with no weights that earn a comfort bonus within the limits.
    pub missed_quality: bool,
}

impl FoundWeights {
    /// How many evaluations it took to bring the goal's deviation down to this within the limits.
    pub fn evaluations_to_reach(&self, goal: f64) -> Option<f64> {
        self.improvements.iter().find(|(_, reached)| *reached <= goal).map(|&(count, _)| count)
    }
}

impl Method {
    /// Its name in a summary. Paper mode has the same name as the built-in agent.
    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Dqn | Self::PaperDqn => "dqn",
            Self::Random => "random",
        }
    }

    /// The budget, unless another is given.
    pub fn default_evaluations(self) -> usize {
        match self {
            Self::Direct | Self::Random => 12_000,
            Self::Dqn | Self::PaperDqn => paper::EPISODES * paper::STEPS,
        }
    }
}

impl Tuner {
    /// Refuses paper mode for any task but the paper's.
    pub(crate) fn check_method(&self, method: Method) -> Result<(), Error> {
        let is_papers_task = self.form == WeightedSquares::States
            && self.requirements.goal == Signal::BodyDisplacement;
        if method == Method::PaperDqn && !is_papers_task {
            let cause =
                "the paper's reward and steps are for body displacement, with the weights `q`";
            return Err(Error::in_argument("paper", format!("{cause}; leave this out")));
        }
        Ok(())
    }

    /// Searches the weights. It fails, with the cause, only if no design had a regulator.
    pub fn tune(
        &self,
        method: Method,
        budget: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<FoundWeights, TuneError> {
        // The direct method keeps a quarter of its budget for a second search near its best weights.
        let kept = if method == Method::Direct { budget / 4 } else { 0 };
        // Progress counts both searches. It drops `best`, which counts bands, and here there are none.
        let mut report = |spent: usize, progress: &Progress| {
            observer(&Progress {
                evaluations: spent + progress.evaluations,
                budget,
                best: None,
                ..*progress
            })
        };
        let mut tuned =
            self.search_once(method, budget - kept, seed, &mut |progress| report(0, progress))?;
        if kept == 0 || tuned.interrupted {
            return Ok(tuned);
        }
        // The fit stays off the limits by a share of its box, so a small box takes it closer.
        let spent = tuned.evaluations;
        let closer =
            self.around(tuned.weights)
                .search_once(method, kept, seed, &mut |progress| report(spent, progress))?;
        let lowest = tuned.improvements.last().map_or(f64::INFINITY, |&(_, goal)| goal);
        for (evaluations, goal) in
            closer.improvements.into_iter().filter(|&(_, goal)| goal < lowest)
        {
            tuned.improvements.push((spent as f64 + evaluations, goal));
            (tuned.weights, tuned.is_feasible) = (closer.weights, true);
        }
        Ok(FoundWeights {
            evaluations: spent + closer.evaluations,
            interrupted: closer.interrupted,
            ..tuned
        })
    }

    /// One search, until its budget is spent or it ends by itself.
    fn search_once(
        &self,
        method: Method,
        budget: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<FoundWeights, TuneError> {
        let mut run = Run::new(self, budget, observer);
        let mut stored = Vec::new();
        let ending = match method {
            Method::Direct => direct(&mut run, seed),
            Method::Dqn => WeightAgent::built_in().search(self, &mut run, seed),
            Method::PaperDqn => paper::search(self, &mut run, seed, &mut stored),
            Method::Random => sample(&mut run, budget, seed),
        };
        let found = self.found(&run, paper::choose(&stored), ending)?;
        Ok(FoundWeights {
            missed_quality: method == Method::PaperDqn && stored.is_empty(),
            ..found
        })
    }

    /// Searches the weights as [`Method::Dqn`] does, but with this agent.
    pub fn tune_with(
        &self,
        agent: &WeightAgent,
        budget: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<FoundWeights, TuneError> {
        let mut run = Run::new(self, budget, observer);
        let ending = agent.search(self, &mut run, seed);
        self.found(&run, None, ending)
    }

    /// The result of a run that has ended: the `chosen` row of its history, or else the best.
    fn found(
        &self,
        run: &Run,
        chosen: Option<usize>,
        ending: Result<(), Stop>,
    ) -> Result<FoundWeights, TuneError> {
        let merits = run.history().merits();
        let row = chosen.or_else(|| best_row(run)).ok_or_else(|| {
            let untried = || Failure("none was tried".to_owned());
            TuneError::NoRegulator(run.first_failure().cloned().unwrap_or_else(untried))
        })?;
        let improvements = run.improvements().iter().filter_map(|progress| {
            Some((progress.evaluations as f64, progress.lowest_mean_objective?.exp()))
        });
        Ok(FoundWeights {
            weights: self.weights(&run.history().design(row)),
            is_feasible: merits[row].is_feasible(),
            evaluations: run.progress().evaluations,
            improvements: improvements.collect(),
            interrupted: ending == Err(Stop::Interrupted),
            missed_quality: false,
        })
    }

    /// The least deviations of the tire load and of another signal that go together, by
    /// rising tire load. Every limit but the tire's holds.
    pub fn trade_off(&self, other: Signal) -> Vec<(f64, f64)> {
        let mut limits = self.requirements.limits.clone();
        limits.retain(|(signal, _)| *signal != Signal::DynamicTireLoad);
        let mut points =
            self.with_goals(&[Signal::DynamicTireLoad, other], &limits).short_search(5000, |run| {
                let pairs = run.history().all_objectives().chunks(2).zip(run.history().merits());
                let feasible = pairs.filter(|(_, merit)| merit.is_feasible());
                feasible.map(|(pair, _)| (pair[0].exp(), pair[1].exp())).collect::<Vec<_>>()
            });
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A gain of under 0.2% is not worth the rest of the axis.
        points.dedup_by(|later, kept| later.1 > 0.998 * kept.1);
        points
    }

    /// Runs a short direct search that explains a result, and returns what `read` takes from it.
    pub(crate) fn short_search<R>(&self, budget: usize, read: impl FnOnce(&Run) -> R) -> R {
        let observer = &mut unobserved;
        let mut run = Run::new(self, budget, observer);
        // It ends only when its budget is spent.
        let _ = direct(&mut run, 0);
        read(&run)
    }
}
