//! Splitting a history into folds, so that a model is scored on rows that have no near copy among
//! its training rows.

use std::collections::{HashMap, HashSet};

use foundation::random::stream;
use foundation::statistics::quantile;
use input::Invalid;
use learn::Scores;
use rand::seq::SliceRandom;

const FOLDS: usize = 5;
/// With this many rows, and a tenth as many groups, only one fold is scored.
const PLENTY: usize = 3000;
/// With this many distinct settings, the rows that share them count as one observation.
const MANY_SETTINGS: usize = 20;
/// A setting that changes no more often than this is stepped through, and does not drift.
pub(crate) const LEAST_MOVES: usize = 20;
/// The share of the rows, from the latest, that is scored.
const LATEST: f64 = 0.25;

/// Which rows are held out together.
#[derive(Clone, Debug)]
pub struct Split {
    /// How they were chosen.
    pub name: &'static str,
    /// Each row's fold, from 1. A row of fold 0 is never scored.
    pub folds: Vec<u8>,
    /// Each row's group, from 0. The errors within a group go together, so it counts as one observation.
    pub(crate) groups: Vec<usize>,
    /// Whether the settings drift from row to row and no order is given. The folds are then long
    /// stretches, since a row's neighbors are near copies of it.
    pub(crate) has_drift: bool,
}

/// The rows on which a model is trained, and those on which it is then scored.
pub(crate) struct Fold {
    pub training: Vec<usize>,
    pub scored: Vec<usize>,
}

impl Split {
    /// `groups` and `settings` are lists of columns, and the first `continuous` settings are numbers.
    ///
    /// The latest rows are held out if there is an `order`.
    /// Otherwise each fold gets whole `groups`, long stretches
    /// if the `settings` drift, or else rows with the same settings. The split does not depend on the seed.
    pub(crate) fn new(
        order: Option<&[f64]>,
        groups: &[Vec<f64>],
        settings: &[Vec<f64>],
        continuous: usize,
    ) -> Result<Self, Invalid> {
        let rows = settings[0].len();
        let membership = group_numbers(if groups.is_empty() { settings } else { groups });
        let group_count = membership.iter().max().map_or(0, |last| last + 1);
        // A few settings that were each run many times are no batches.
        let is_grouped = !groups.is_empty() || group_count >= MANY_SETTINGS;
        let observations = if is_grouped { membership.clone() } else { (0..rows).collect() };
        if let Some(order) = order {
            let folds = latest_rows(order, (!groups.is_empty()).then_some(&membership))?;
            return Ok(Self { name: "latest rows", folds, groups: observations, has_drift: false });
        }
        if groups.is_empty() && continuous == 0 && group_count < 2 * FOLDS {
            // A level that is held out whole cannot be predicted, and advice only chooses among these.
            return Ok(Self {
                name: "stretches of rows",
                folds: in_stretches(&membership, group_count),
                groups: observations,
                has_drift: false,
            });
        }
        if groups.is_empty() && drifts(&settings[..continuous], &membership) {
            // Ten stretches are dealt to the folds in turn, and each half of one is an observation.
            return Ok(Self {
                name: "long stretches",
                folds: (0..rows).map(|row| (1 + row * 2 * FOLDS / rows % FOLDS) as u8).collect(),
                groups: (0..rows).map(|row| row * 4 * FOLDS / rows).collect(),
                has_drift: true,
            });
        }
        Invalid::unless(
            group_count > 1,
            "group_by",
            "this gives one group; name columns that differ between batches",
        )?;
        let mut shuffled: Vec<_> = (0..group_count).collect();
        shuffled.shuffle(&mut stream(0, 0));
        let scored_folds = if rows >= PLENTY && 10 * group_count >= PLENTY { 1 } else { FOLDS };
        let fold = |&group: &usize| {
            let fold = shuffled[group] % FOLDS + 1;
            if fold <= scored_folds { fold as u8 } else { 0 }
        };
        let name = if groups.is_empty() { "whole settings" } else { "whole groups" };
        let folds = membership.iter().map(fold).collect();
        Ok(Self { name, folds, groups: observations, has_drift: false })
    }

    /// Each fold's training rows and scored rows.
    pub(crate) fn each_fold(&self) -> Vec<Fold> {
        let last = self.folds.iter().copied().max().unwrap_or(0);
        let fold = |number| {
            let (scored, training) =
                (0..self.folds.len()).partition(|&row| self.folds[row] == number);
            Fold { training, scored }
        };
        (1..=last).map(fold).collect()
    }
}

/// Each row's group, from 0. Rows are in one group if they agree in all of these columns.
fn group_numbers(columns: &[Vec<f64>]) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let group = |row: usize| {
        // Adding zero gives −0 the bits of 0.
        let key: Vec<_> = columns.iter().map(|column| (column[row] + 0.0).to_bits()).collect();
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    (0..columns[0].len()).map(group).collect()
}

/// Fold 1 for the latest rows by `order`, and 0 for the others. Given each row's group, a group with
/// one late row is late as a whole.
fn latest_rows(order: &[f64], membership: Option<&[usize]>) -> Result<Vec<u8>, Invalid> {
    let border = quantile(order.iter().copied(), 1.0 - LATEST);
    let mut is_late: Vec<_> = order.iter().map(|&time| time >= border).collect();
    if let Some(membership) = membership {
        let late_groups: HashSet<_> =
            (0..order.len()).filter(|&row| is_late[row]).map(|row| membership[row]).collect();
        is_late = membership.iter().map(|group| late_groups.contains(group)).collect();
    }
    let late = is_late.iter().filter(|&&is_late| is_late).count();
    let advice = "this does not set the latest rows apart from a quarter or more of earlier ones; name a finer column, or leave out `group_by`";
    Invalid::unless(late > 0 && 4 * late <= 3 * order.len(), "order_by", advice)?;
    Ok(is_late.into_iter().map(u8::from).collect())
}

/// Each group's rows, in their order, cut into one stretch for each fold.
fn in_stretches(membership: &[usize], groups: usize) -> Vec<u8> {
    let (mut sizes, mut seen) = (vec![0; groups], vec![0; groups]);
    membership.iter().for_each(|&group| sizes[group] += 1);
    let fold = |&group: &usize| {
        seen[group] += 1;
        (1 + (seen[group] - 1) * FOLDS / sizes[group]) as u8
    };
    membership.iter().map(fold).collect()
}

/// Whether any setting is mostly where it was the time before. A designed experiment steps through
/// its few values in order, which is no drift.
fn drifts(settings: &[Vec<f64>], membership: &[usize]) -> bool {
    let is_new = |&row: &usize| row == 0 || membership[row] != membership[row - 1];
    settings.iter().any(|setting| {
        let values: Vec<_> = (0..setting.len())
            .filter(is_new)
            .map(|row| setting[row])
            .filter(|value| !value.is_nan())
            .collect();
        let moves = values.windows(2).filter(|pair| pair[0] != pair[1]).count();
        moves > LEAST_MOVES && Scores::of(values.windows(2).map(|pair| (pair[0], pair[1]))).r2 > 0.6
    })
}
