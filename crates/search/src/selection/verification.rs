//! Judges designs on the most exact model that there is.

use crate::{Definition, Failure, Problem, Response, Score};

/// Exact responses are long, so only this many are held at a time.
const BATCH: usize = 64;

/// What the exact problem says of a design.
#[derive(Clone, Debug, PartialEq)]
pub struct Verified {
    /// Its score.
    pub score: Score,
    /// Each band's largest residual, anywhere along its sweep.
    pub worst_residuals: Vec<f64>,
    /// How far it is past each constraint; negative within it.
    pub excesses: Vec<f64>,
}

impl Verified {
    fn new(definition: &Definition, response: Response) -> Result<Self, Failure> {
        let response = response?;
        Ok(Self {
            score: definition.score(&response)?,
            worst_residuals: definition
                .band_rows()
                .map(|it| it.worst_residual(&response))
                .collect(),
            excesses: response[definition.constraint_range()].to_vec(),
        })
    }

    /// The least margin of any band that is met and of any constraint, in half-widths.
    pub(super) fn least_margin(&self, constraint_half_widths: &[f64]) -> f64 {
        let bands = self.worst_residuals.iter().map(|worst| 1.0 - worst).filter(|&it| it >= 0.0);
        let constraints = self.excesses.iter().zip(constraint_half_widths);
        let margins = bands.chain(constraints.map(|(excess, half_width)| -excess / half_width));
        margins.reduce(f64::min).map_or(0.0, |least| least.clamp(0.0, 1.0))
    }
}

/// Solves designs on the problem's [exact](Problem::exact) form, or on the problem itself if it has
/// none. A slow problem is expected to remember the designs that it has simulated.
pub fn verify(problem: &dyn Problem, designs: &[Vec<f64>]) -> Vec<Result<Verified, Failure>> {
    let exact = problem.exact();
    let problem = exact.as_deref().unwrap_or(problem);
    let verify_batch = |batch: &[Vec<f64>]| {
        let responses = (problem.simulate(batch))
            .unwrap_or_else(|stop| vec![Err(Failure(stop.to_string())); batch.len()]);
        responses.into_iter().map(|response| Verified::new(problem.definition(), response))
    };
    designs.chunks(BATCH).flat_map(verify_batch).collect()
}
