//! The `[surrogate]` table of a study.

use std::path::PathBuf;

use input::Invalid;
use serde::{Deserialize, Serialize};

use super::Sample;
use crate::range_check::within;

// The paper's numbers of designs: sampled to train on, validated, and evaluated on the surrogate.
const SAMPLES: usize = 10_000;
const VALIDATED: usize = 2000;
const SEARCHED: usize = 400_000;

/// Which networks stand in for the problem.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A network for each curve, with the bands applied to its prediction.
    #[default]
    Curves,
    /// A network for each objective, as in the paper's Table A1.
    Paper,
}

/// How a search uses surrogates. Keys that are left out follow from the budget.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Which networks.
    pub kind: Kind,
    /// The designs that are simulated to train on.
    pub samples: Option<usize>,
    /// The designs that the method evaluates on the surrogate, in each round.
    pub evaluations: Option<usize>,
    /// The most promising designs that are simulated, over all rounds.
    pub validated: Option<usize>,
    /// How often to train, search and validate. Each round learns from those before.
    pub rounds: Option<usize>,
    /// The work of all training, as the time that it takes on two current cores. No clock is read.
    pub training_seconds: Option<f64>,
    /// A table of designs already simulated, which takes the place of new samples.
    pub table: Option<PathBuf>,
    /// That table's rows, once they are read.
    #[serde(skip)]
    pub table_rows: Option<Sample>,
}

/// How a budget is spent: the [`Settings`] of the same names, each with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    pub samples: usize,
    pub evaluations: usize,
    pub validated: usize,
    pub rounds: usize,
}

impl Settings {
    /// Refuses a value that is out of range, by its key within the study file.
    pub fn check(&self) -> Result<(), Invalid> {
        within("surrogate.samples", self.samples, Sample::LEAST, Sample::MOST)?;
        within("surrogate.evaluations", self.evaluations, 1, 5_000_000)?;
        within("surrogate.validated", self.validated, 1, 100_000)?;
        within("surrogate.rounds", self.rounds, 1, 100)?;
        within("surrogate.training_seconds", self.training_seconds, 0.01, 1e6)?;
        Invalid::unless(
            self.table.is_none() || self.samples.is_none(),
            "surrogate.samples",
            "`table` is the sample; remove one of the two",
        )
    }

    /// The real evaluations, unless another budget is given.
    pub(crate) fn default_budget(&self) -> usize {
        let samples = self.table.as_ref().map_or(self.samples.unwrap_or(SAMPLES), |_| 0);
        let in_proportion = self.samples.map_or(VALIDATED, |count| count * VALIDATED / SAMPLES);
        samples + self.validated.unwrap_or(in_proportion)
    }

    /// Splits `budget` real evaluations. Sizes that ask for more shrink in proportion.
    pub(super) fn plan(&self, budget: usize) -> Plan {
        let rest = |given: usize| budget.checked_sub(given).filter(|&rest| rest > 0);
        let (samples, validated) = match (self.samples, self.validated) {
            _ if self.table_rows.is_some() => (0, self.validated.unwrap_or(budget)),
            (Some(samples), Some(validated)) => (samples, validated),
            (Some(samples), None) if let Some(rest) = rest(samples) => (samples, rest),
            (None, Some(validated)) if let Some(rest) = rest(validated) => (rest, validated),
            // Only their ratio counts, since both are scaled down to the budget below.
            _ => (SAMPLES * budget, VALIDATED * budget),
        };
        let total = (samples + validated).min(budget);
        let validated =
            (validated as u128 * total as u128 / (samples + validated).max(1) as u128) as usize;
        let samples = (total - validated).min(Sample::MOST);
        let rows = self.table_rows.as_ref().map_or(samples, Sample::rows);
        // A small sample leaves a rough surrogate, which gains much from seeing where it led.
        let rounds = self.rounds.unwrap_or(if rows < SAMPLES / 2 { 4 } else { 1 });
        let in_proportion = (rows * (SEARCHED / SAMPLES) / rounds).clamp(SEARCHED / 20, SEARCHED);
        let evaluations = self.evaluations.unwrap_or(in_proportion);
        Plan { samples, evaluations, validated, rounds: rounds.min(validated) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_is_split_as_in_the_paper_and_never_passed() {
        let split = |samples, validated, budget: Option<usize>| {
            let settings = Settings { samples, validated, ..Settings::default() };
            let plan = settings.plan(budget.unwrap_or(settings.default_budget()));
            (plan.samples, plan.validated)
        };
        let paper = Plan { samples: 10_000, evaluations: 400_000, validated: 2000, rounds: 1 };
        assert_eq!(Settings::default().plan(Settings::default().default_budget()), paper);
        assert_eq!(split(None, None, Some(120)), (100, 20));
        assert_eq!(split(Some(500), None, None), (500, 100));
        assert_eq!(split(Some(50), None, Some(120)), (50, 70));
        assert_eq!(split(None, Some(30), Some(120)), (90, 30));
        assert_eq!(split(Some(50), Some(10), Some(120)), (50, 10));
        assert_eq!(split(Some(300), Some(100), Some(120)), (90, 30));
        assert_eq!(split(Some(300), None, Some(120)), (100, 20));
        assert_eq!(split(None, None, Some(0)), (0, 0));
    }
}
