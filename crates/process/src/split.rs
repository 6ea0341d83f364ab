//! Honest splits: a model is scored on rows that have no near copy among its training rows.

use std::collections::HashMap;

use input::Invalid;
use learn::Scores;
use rand::seq::SliceRandom;

use crate::{quantile, stream};

const FOLDS: usize = 5;
/// With this many rows, and a tenth as many groups, one fold is score enough.
const PLENTY: usize = 3000;
/// The share of the rows, from the latest, that is scored.
const LATEST: f64 = 0.25;

/// Which rows are held out together.
#[derive(Clone, Debug)]
pub struct Split {
    /// How they were chosen.
    pub name: &'static str,
    /// Each row's fold, from 1. A row of fold 0 is never scored.
    pub folds: Vec<u8>,
    /// Where the settings drift from row to row and no order is given, a second split into long
    /// stretches. Two things that both drift predict each other between neighbors, whatever their cause.
    pub(crate) stretches: Option<Box<Self>>,
}

impl Split {
    /// The latest rows if there is an `order`. Otherwise whole `groups`, or else rows with the same
    /// `settings`, go to each fold. The split does not depend on the seed.
    pub(crate) fn new(
        order: Option<&[f64]>,
        groups: &[Vec<f64>],
        settings: &[Vec<f64>],
        continuous: usize,
    ) -> Result<Self, Invalid> {
        let (keys, rows) = (if groups.is_empty() { settings } else { groups }, settings[0].len());
        let mut numbers = HashMap::new();
        let group = |row: usize| {
            let (key, next) = (
                keys.iter().map(|column| (column[row] + 0.0).to_bits()).collect::<Vec<_>>(),
                numbers.len(),
            );
            *numbers.entry(key).or_insert(next)
        };
        let membership: Vec<usize> = (0..rows).map(group).collect();
        if let Some(order) = order {
            let border = quantile(order.iter().copied(), 1.0 - LATEST);
            let mut is_late = vec![false; numbers.len()];
            (0..rows).for_each(|row| is_late[membership[row]] |= order[row] >= border);
            let fold = |row: usize| {
                u8::from(if groups.is_empty() {
                    order[row] >= border
                } else {
                    is_late[membership[row]]
                })
            };
            let folds: Vec<_> = (0..rows).map(fold).collect();
            let late = folds.iter().filter(|&&fold| fold == 1).count();
            let advice = "this does not set the latest rows apart from a quarter or more of earlier ones; name a finer column, or leave out `group_by`";
            Invalid::unless(late > 0 && 4 * late <= 3 * rows, "order_by", advice)?;
            return Ok(Self { name: "latest rows", folds, stretches: None });
        }
        if groups.is_empty() && continuous == 0 && numbers.len() < 2 * FOLDS {
            // A level that is held out whole cannot be predicted, and advice only chooses among these.
            return Ok(Self {
                name: "stretches of rows",
                folds: in_stretches(&membership, numbers.len()),
                stretches: None,
            });
        }
        Invalid::unless(
            numbers.len() > 1,
            "group_by",
            "this gives one group; name columns that differ between batches",
        )?;
        let mut shuffled: Vec<_> = (0..numbers.len()).collect();
        shuffled.shuffle(&mut stream(0, 0));
        let scored = if rows >= PLENTY && 10 * numbers.len() >= PLENTY { 1 } else { FOLDS };
        let fold = |&group: &usize| {
            Some(shuffled[group] % FOLDS + 1).filter(|&fold| fold <= scored).unwrap_or(0) as u8
        };
        let name = if groups.is_empty() { "whole settings" } else { "whole groups" };
        let stretches =
            (groups.is_empty() && drifts(&settings[..continuous], &membership)).then(|| {
                let folds =
                    (0..rows).map(|row| (1 + row * 2 * FOLDS / rows % FOLDS) as u8).collect();
                Box::new(Self { name: "long stretches", folds, stretches: None })
            });
        Ok(Self { name, folds: membership.iter().map(fold).collect(), stretches })
    }

    /// Each fold's training rows and scored rows.
    pub(crate) fn each(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let last = self.folds.iter().copied().max().unwrap_or(0);
        (1..=last)
            .map(|fold| (0..self.folds.len()).partition(|&row| self.folds[row] != fold))
            .collect()
    }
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
        moves > 20 && Scores::of(values.windows(2).map(|pair| (pair[0], pair[1]))).r2 > 0.6
    })
}
