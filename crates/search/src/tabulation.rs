//! Many designs at once, for another program's optimizer.

use foundation::progress::unobserved;
use rayon::prelude::*;

use crate::{Problem, Stop, simulate_repaired};

/// How many designs a thread simulates and scores in one go.
const TASK: usize = 32;

/// For each row of `designs`, in the variables' own units: its objectives, its constraints and the
/// number of bands that it meets, and then its curves if those are wanted. A failed design's row is
/// all NaN.
pub fn tabulate(
    problem: &dyn Problem,
    designs: &[f64],
    with_curves: bool,
) -> Result<Vec<f64>, Stop> {
    let definition = problem.definition();
    let constraints = problem.definition().constraint_range();
    let variables = definition.variables.len();
    let curves = if with_curves { constraints.start } else { 0 };
    let width = definition.objectives.len() + constraints.len() + 1 + curves;
    let mut rows = vec![f64::NAN; designs.len() / variables * width];
    let tasks = designs.par_chunks(TASK * variables).zip(rows.par_chunks_mut(TASK * width));
    tasks.try_for_each(|(designs, rows)| {
        let mut designs: Vec<_> = designs.chunks(variables).map(<[f64]>::to_vec).collect();
        let responses = simulate_repaired(problem, &mut designs, &mut unobserved)?;
        for (response, row) in responses.into_iter().zip(rows.chunks_mut(width)) {
            let Ok(response) = response else { continue };
            let Ok(score) = definition.score(&response) else { continue };
            let bands_met = [score.merit.bands_met as f64];
            let parts = [
                &score.objectives,
                &response[constraints.clone()],
                &bands_met,
                &response[..curves],
            ];
            row.copy_from_slice(&parts.concat());
        }
        Ok(())
    })?;
    Ok(rows)
}
