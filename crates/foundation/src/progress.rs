//! How long work tells its caller where it stands, and how the caller stops it.

use std::cmp::Ordering;
use std::fmt;
use std::ops::ControlFlow;

/// Hears of progress now and then. It returns [`ControlFlow::Break`] to stop the work.
pub type Observer<'a> = &'a mut dyn FnMut(&Progress) -> ControlFlow<()>;

/// The observer that shows nothing and never stops the work: pass `&mut unobserved`.
pub fn unobserved(_: &Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Where some work stands. A search counts designs; other work, such as training, has only a stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// How many designs have been evaluated, failed ones too.
    pub evaluations: usize,
    /// The most that may be evaluated. It is zero for work that evaluates none.
    pub budget: usize,
    /// How many designs have failed.
    pub failures: usize,
    /// The best design so far, by [`Merit::by_standing_and_mean`].
    pub best: Option<Merit>,
    /// The lowest mean objective of a feasible design.
    pub lowest_mean_objective: Option<f64>,
    /// The evaluation at which a feasible design first met every band.
    pub evaluations_to_meet_targets: Option<usize>,
    /// The name of the work that is going on, if it takes no evaluations, and the share that is done.
    pub stage: Option<(&'static str, f64)>,
}

impl Progress {
    /// The progress of work that knows only the share of it that is `done`.
    pub fn of_stage(name: &'static str, done: f64) -> Self {
        Self { stage: Some((name, done)), ..Self::default() }
    }

    /// The progress of work that has evaluated some of a known number of designs.
    pub fn of_count(evaluations: usize, budget: usize) -> Self {
        Self { evaluations, budget, ..Self::default() }
    }

    /// How much of the work is done, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        match (self.budget, self.stage) {
            (0, Some((_, done))) => done,
            (0, None) => 0.0,
            (budget, _) => self.evaluations as f64 / budget as f64,
        }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count =
            (self.budget > 0).then(|| format!("{} of {} designs", self.evaluations, self.budget));
        let stage = self.stage.map(|(stage, done)| format!("{stage}, {:.0}%", 100.0 * done));
        let best = self.best.map(|Merit { bands_met, mean_objective, .. }| {
            format!("best so far: {bands_met} bands met, mean objective {mean_objective:.4}")
        });
        let parts: Vec<_> = [count, stage, best].into_iter().flatten().collect();
        f.write_str(&parts.join("; "))
    }
}

/// The figures that compare designs as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Merit {
    /// The sum of the constraints' excesses; zero if the design is feasible.
    pub violation: f64,
    /// How many curves lie wholly inside their bands.
    pub bands_met: usize,
    /// The mean of the objectives.
    pub mean_objective: f64,
    /// The farthest that any curve lies from its band's middle, in half-widths.
    pub worst_residual: f64,
}

impl Merit {
    /// Whether every constraint holds.
    pub fn is_feasible(&self) -> bool {
        self.violation == 0.0
    }

    /// Orders the better design first: by the smaller violation, and then by more bands met.
    pub fn by_standing(&self, other: &Self) -> Ordering {
        self.violation.total_cmp(&other.violation).then(other.bands_met.cmp(&self.bands_met))
    }

    /// As [`Self::by_standing`], and then by the lower mean objective.
    pub fn by_standing_and_mean(&self, other: &Self) -> Ordering {
        self.by_standing(other).then(self.mean_objective.total_cmp(&other.mean_objective))
    }
}
