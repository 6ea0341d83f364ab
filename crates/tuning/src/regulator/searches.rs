//! The two plain searches of the weights, and the choice of a search's best design.

use foundation::random::stream;
use rand::RngExt;
use search::{Run, Stop, fit};

/// The row with the lowest goal within the limits, or else the nearest to them.
pub(crate) fn best_row(run: &Run) -> Option<usize> {
    let rows = run.history().merits().iter().enumerate();
    rows.min_by(|a, b| a.1.by_standing_and_mean(b.1)).map(|(row, _)| row)
}

/// Descends from many starts, until the budget is spent.
pub(crate) fn direct(run: &mut Run, seed: u64) -> Result<(), Stop> {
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
