//! The rates of a response by central differences.

use crate::{Definition, Failure, Observer, Problem, Progress, Stop};

/// A design on each side of the one that is studied.
#[derive(Clone, Debug)]
pub struct Probe {
    /// Each design, after its signed distance from the studied one. That may be zero on one side.
    pub sides: [(f64, Vec<f64>); 2],
}

impl Probe {
    /// One variable a `step` up and down, but no farther out of its bounds than the design is.
    pub fn along(definition: &Definition, design: &[f64], variable: usize, step: f64) -> Self {
        let value = design[variable];
        let bounds = &definition.variables[variable];
        let side = |step: f64| {
            let mut moved = design.to_vec();
            moved[variable] =
                (value + step).clamp(bounds.lower.min(value), bounds.upper.max(value));
            (moved[variable] - value, moved)
        };
        Self { sides: [side(-step), side(step)] }
    }
}

/// A design's response, and how it changes.
#[derive(Clone, Debug)]
pub struct Rates {
    /// The design's own response.
    pub response: Vec<f64>,
    /// For each probe, the rate of each number of the response. Where one side fails the
    /// difference is one-sided, and where both do the rates are NaN.
    pub by_probe: Vec<Vec<f64>>,
    /// How many designs were simulated.
    pub evaluations: usize,
    /// Why each of those that failed did so.
    pub failures: Vec<Failure>,
}

impl Rates {
    /// Simulates a design, and then its probes. A design that fails has no rates.
    pub fn measure(
        problem: &dyn Problem,
        design: &[f64],
        probes: &[Probe],
        observer: Observer,
    ) -> Result<Self, Stop> {
        let sides = probes.iter().flat_map(|probe| &probe.sides).filter(|side| side.0 != 0.0);
        let designs: Vec<_> = sides.map(|(_, design)| design.clone()).collect();
        let evaluations = 1 + designs.len();
        let mut simulate = |designs: &[Vec<f64>], before: usize| {
            let in_batch = &mut |batch: &Progress| {
                observer(&Progress::of_count(before + batch.evaluations, evaluations))
            };
            let responses = problem.simulate_observed(designs, in_batch)?;
            if responses.len() < designs.len() {
                return Err(Stop::Interrupted);
            }
            let whole =
                |response: Vec<f64>| problem.definition().score(&response).map(|_| response);
            Ok(Vec::from_iter(responses.into_iter().map(|response| response.and_then(whole))))
        };
        let response = (simulate(&[design.to_vec()], 0)?.remove(0))
            .map_err(|failure| Stop::Broken(format!("the design itself fails: {failure}")))?;
        let responses = simulate(&designs, 1)?;
        let failures =
            responses.iter().filter_map(|response| response.as_ref().err().cloned()).collect();
        let mut responses = responses.into_iter();
        let rates = |probe: &Probe| {
            let [(from, below), (to, above)] = probe.sides.each_ref().map(|&(distance, _)| {
                let moved = if distance == 0.0 { None } else { responses.next() };
                moved.and_then(Result::ok).map_or((0.0, response.clone()), |it| (distance, it))
            });
            below.iter().zip(above).map(|(below, above)| (above - below) / (to - from)).collect()
        };
        let by_probe = probes.iter().map(rates).collect();
        Ok(Self { response, by_probe, evaluations, failures })
    }

    /// The row of an objective on which a probe has the most effect, and the signed effect there:
    /// in half-widths of the band or, with no band, as a share of the objective itself.
    pub fn largest(&self, definition: &Definition, objective: usize, probe: usize) -> (usize, f64) {
        let (objective, rows) =
            definition.curves().nth(objective).expect("the objective is the problem's");
        let unit = |sample: usize| match &objective.band {
            Some(band) => 0.5 * (band.upper()[sample] - band.lower()[sample]),
            None => self.response[rows.start].abs(),
        };
        let rates = self.by_probe[probe][rows.clone()].iter().enumerate();
        let effects = rates.map(|(sample, rate)| (rows.start + sample, rate / unit(sample)));
        effects.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).expect("a curve has a sample")
    }
}
