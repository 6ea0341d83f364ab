//! Finds limits for the load cases at which the linkage does not lock.

use std::path::Path;

use input::Error;
use suspension::{LoadCase, Suspension};

use super::draft::{Draft, Provenance};
use crate::rounding::two_digits;

/// Sets each load case's limit, and returns the suspension. Where the linkage locks, the limit
/// becomes 80% of how far it got, for a few rounds.
pub(super) fn fit_limits(
    draft: &mut Draft,
    limits: Vec<(LoadCase, f64)>,
    path: &Path,
) -> Result<Suspension, Error> {
    const ROUNDS: usize = 6;
    let key = |case: LoadCase| format!("load_cases.{}", case.key());
    for (case, limit) in limits {
        draft.set(&key(case), limit, &Provenance::assumed("in scale with the car"));
    }
    let mut round = 0;
    loop {
        let suspension = draft.compile(path)?;
        let mut lock_ups = suspension.analyze().lock_ups;
        if lock_ups.is_empty() {
            return Ok(suspension);
        }
        round += 1;
        // Of a load case's two ends, the nearer comes last and stays.
        let extent =
            |lock_up: &suspension::LockUp| lock_up.reached.map_or(0.0, |(.., value)| value.abs());
        lock_ups.sort_by(|a, b| extent(b).total_cmp(&extent(a)));
        for lock_up in &lock_ups {
            let Some((case, input, _)) =
                lock_up.reached.filter(|_| round < ROUNDS && extent(lock_up) > 1.0)
            else {
                let advice = "check the points, and the attachments and rates that the file gives";
                return Err(Error::in_file(
                    path,
                    format!("its linkage cannot move ({lock_up}); {advice}"),
                ));
            };
            let reason = format!("short of a lock-up at {:.0} {}", extent(lock_up), input.unit());
            draft.set(&key(case), two_digits(0.8 * extent(lock_up)), &Provenance::Assumed(reason));
        }
    }
}
