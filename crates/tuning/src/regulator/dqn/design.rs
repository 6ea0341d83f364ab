//! An evaluated design, and its cost to the agent.

use search::{Run, Stop};

/// What breaking a limit by 1% costs, in percent of the goal.
const PENALTY: f64 = 12.0;

/// Weights that have a regulator, and their response.
#[derive(Clone)]
pub(super) struct Design {
    /// Each ratio's logarithm, scaled to run from 0 to 1 between its bounds.
    pub point: Vec<f64>,
    /// The logarithm of the goal's deviation.
    pub goal: f64,
    /// The logarithm of each limit's share, which is positive if the limit is broken.
    pub excesses: Vec<f64>,
}

impl Design {
    /// Spends one evaluation. There is no design if the weights have no regulator.
    pub fn evaluate(run: &mut Run, point: Vec<f64>) -> Result<Option<Self>, Stop> {
        let trial = run.evaluate(std::slice::from_ref(&point))?.pop().and_then(Result::ok);
        Ok(trial.map(|trial| Self {
            point,
            goal: trial.response[0],
            excesses: trial.response[1..].to_vec(),
        }))
    }

    /// The sum of the broken limits' excesses.
    fn violation(&self) -> f64 {
        self.excesses.iter().map(|excess| excess.max(0.0)).sum()
    }

    /// The goal's logarithm, plus a penalty for broken limits.
    pub fn cost(&self) -> f64 {
        self.goal + PENALTY * self.violation()
    }

    /// Whether it is nearer to the limits than another design or, within them, has a lower goal.
    pub fn beats(&self, other: &Self) -> bool {
        (self.violation(), self.goal) < (other.violation(), other.goal)
    }
}
