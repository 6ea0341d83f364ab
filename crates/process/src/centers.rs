//! Stand-ins for a history's settings, so that a stored model shows where production has been without
//! holding any of its rows.
//!
//! Each row's settings are replaced by the mean of a small group: they and their nearest neighbors.
//! The means are then rounded, or a value that a whole group shares would show exactly, and so would the
//! difference between two groups that overlap. Groups that do not overlap would be fewer, but their
//! means lie too far inside the history, where advice cannot reach its best corners.

use std::cmp::Ordering;

use learn::squared_distance;
use rayon::prelude::*;

/// The fewest rows that anything stored may describe.
pub(crate) const GROUP_SIZE: usize = 3;
/// Stands for the level of a category in a group whose members differ in it.
const MIXED: f32 = -1.0;

/// Continuous settings as shares of their ranges, and then levels by their numbers.
pub(crate) type Settings = Vec<f32>;

/// The squared distance between two settings. Another level counts as a whole range.
pub(crate) fn squared_gap(continuous: usize, a: &[f32], b: &[f32]) -> f32 {
    let mismatches = a[continuous..].iter().zip(&b[continuous..]).filter(|(a, b)| a != b).count();
    squared_distance(&a[..continuous], &b[..continuous]) + mismatches as f32
}

/// The centers of groups of `distinct` settings, rounded to the middles of cells `step` wide.
/// Settings are grouped with others of the same levels wherever those levels pass `is_common`. The
/// rest form one pool, which is left out if it is too small for a group and there are other pools.
pub(crate) fn centers(
    distinct: &[Settings],
    continuous: usize,
    step: f32,
    is_common: impl Fn(&[f32]) -> bool,
) -> Vec<Settings> {
    // With no continuous setting, a combination of levels is all of a row's settings.
    let (mut common, rare): (Vec<_>, Vec<_>) =
        distinct.iter().partition(|settings| continuous > 0 && is_common(&settings[continuous..]));
    common.sort_by(|a, b| a[continuous..].partial_cmp(&b[continuous..]).unwrap_or(Ordering::Equal));
    let rare = (rare.len() >= GROUP_SIZE || common.is_empty()).then_some(rare.as_slice());
    let pools = common.chunk_by(|a, b| a[continuous..] == b[continuous..]).chain(rare);
    let center = |group: Vec<&Settings>| {
        let coordinate = |at: usize| {
            if at < continuous {
                ((mean(&group, at) / step).floor() + 0.5) * step
            } else if group.iter().all(|member| member[at] == group[0][at]) {
                group[0][at]
            } else {
                MIXED
            }
        };
        (0..group[0].len()).map(coordinate).collect()
    };
    let mut centers: Vec<Settings> =
        pools.flat_map(|pool| groups(pool, continuous)).map(center).collect();
    centers.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    centers.dedup();
    centers
}

fn mean(members: &[&Settings], at: usize) -> f32 {
    members.iter().map(|member| member[at]).sum::<f32>() / members.len() as f32
}

/// Each of the settings with its nearest neighbors.
fn groups<'a>(pool: &[&'a Settings], continuous: usize) -> Vec<Vec<&'a Settings>> {
    let size = GROUP_SIZE.min(pool.len());
    let group = |own: &&Settings| {
        let mut others: Vec<_> =
            pool.iter().map(|&other| (squared_gap(continuous, own, other), other)).collect();
        others.select_nth_unstable_by(size - 1, |a, b| a.0.total_cmp(&b.0));
        others[..size].iter().map(|&(_, other)| other).collect()
    };
    pool.par_iter().map(group).collect()
}
