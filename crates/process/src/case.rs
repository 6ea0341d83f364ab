//! One row whose settings are being improved: what may be changed, and what a change costs.

use learn::Pass;

use crate::quality::Forecast;
use crate::region::{FeasibleRegion, dot};
use crate::support::LocalSupport;
use crate::{Advisor, Inputs};

/// Where the loss turns from a square to a size, in standard deviations.
const KNEE: f64 = 0.3;

/// Settings, relative to a case's row.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    /// The change of each continuous setting, as a share of its range.
    pub changes: Vec<f64>,
    /// The level of each categorical setting.
    pub levels: Vec<f64>,
}

/// One row that is being worked on.
pub(crate) struct Case<'a> {
    pub advisor: &'a Advisor,
    /// The row as it was given.
    pub start: &'a [f64],
    pub region: FeasibleRegion,
    pub priorities: Vec<f64>,
    /// The priorities as shares of their sum.
    pub weights: Vec<f64>,
    /// How near the given row is to the history.
    pub at_start: LocalSupport<'a>,
    /// The most that each measure of the support may be: its limit, or what the row has already.
    pub support_limits: [f64; 2],
    /// The workspace of the quality models.
    pub passes: Vec<Pass<f32>>,
}

/// How bad some levels of the objectives are.
pub(crate) struct Loss {
    pub value: f64,
    /// Its slope by each objective's level.
    pub slopes: Vec<f64>,
}

impl<'a> Case<'a> {
    pub fn new(advisor: &'a Advisor, start: &'a [f64], priorities: Vec<f64>) -> Self {
        let total: f64 = priorities.iter().sum();
        let weights = priorities.iter().map(|priority| priority / total).collect();
        let region = advisor.limits.region(&advisor.inputs, start);
        let at_start = advisor.support.around(&advisor.inputs, &advisor.quality.encoding, start);
        let support_limits = at_start.measures().map(|measure| measure.max(1.0));
        Self {
            advisor,
            start,
            region,
            priorities,
            weights,
            at_start,
            support_limits,
            passes: Vec::new(),
        }
    }

    /// The row's own settings.
    pub fn unchanged(&self) -> Point {
        let Inputs { continuous, settings, .. } = self.advisor.inputs;
        Point { changes: vec![0.0; continuous], levels: self.start[continuous..settings].into() }
    }

    /// The whole row with a point's settings.
    pub fn row(&self, point: &Point) -> Vec<f64> {
        let inputs = &self.advisor.inputs;
        let mut row = self.start.to_vec();
        for (setting, change) in point.changes.iter().enumerate() {
            row[setting] += change * inputs.all[setting].span();
        }
        row[inputs.continuous..inputs.settings].copy_from_slice(&point.levels);
        row
    }

    /// The distance that is left for the continuous settings once the categories have these levels,
    /// as a sum of shares of their ranges. Each switched category takes 1.
    pub fn distance_left(&self, levels: &[f64]) -> f64 {
        let given = &self.start[self.advisor.inputs.continuous..];
        let switched = levels.iter().zip(given).filter(|(now, given)| (*now - *given).abs() > 0.0);
        self.region.distance_budget - switched.count() as f64
    }

    /// Moves a point to the nearest one that is allowed.
    pub fn project(&self, point: &mut Point) {
        self.region.project(&mut point.changes, 0.0, self.distance_left(&point.levels));
    }

    pub fn forecast(&mut self, point: &Point, with_slopes: bool) -> Forecast {
        self.advisor.forecast(&self.row(point), with_slopes, &mut self.passes)
    }

    /// How near a point is to the history.
    pub fn around(&self, point: &Point) -> LocalSupport<'a> {
        let Advisor { support, inputs, quality, .. } = self.advisor;
        support.around(inputs, &quality.encoding, &self.row(point))
    }

    /// The mean size of the objectives' deviations at these levels, weighted by priority.
    pub fn deviation(&self, levels: &[f64]) -> f64 {
        let objectives = self.advisor.objectives.iter().zip(levels);
        let sizes: Vec<_> =
            objectives.map(|(objective, &level)| objective.deviation(level).abs()).collect();
        dot(&sizes, &self.weights)
    }

    /// The pseudo-Huber loss Σ wₖ (√(deviationₖ² + knee²) − knee). It is a square near zero and a size
    /// far from it, so that a priority moves a compromise smoothly and a hopeless objective does not take all.
    pub fn loss(&self, levels: &[f64]) -> Loss {
        let mut loss = Loss { value: 0.0, slopes: Vec::with_capacity(levels.len()) };
        for ((objective, weight), &level) in
            self.advisor.objectives.iter().zip(&self.weights).zip(levels)
        {
            let deviation = objective.deviation(level);
            let size = deviation.hypot(KNEE);
            loss.value += weight * (size - KNEE);
            loss.slopes.push(weight * objective.steepness() * deviation / size);
        }
        loss
    }
}
