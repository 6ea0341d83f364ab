//! The top designs of a history: by standing, then by k, then by mean objective.
//!
//! A design's *standing* is its feasibility and the bands that it meets. A *row* is an index in the
//! history, and a *place* is an index among the rows that are considered.

use std::borrow::Cow;

use crate::rank::highest_k;
use crate::{Definition, History, front};

/// One of the top designs.
#[derive(Clone, Debug, PartialEq)]
pub struct Chosen {
    /// Its row in the history.
    pub row: usize,
    /// Its k among all the designs that were considered.
    pub k: i32,
}

/// The top `count` designs: feasible, with the most bands met; then the highest k; then the lowest
/// mean objective. The best centered, the least moved and the lowest mean design are among them.
/// With two or three objectives, designs of one standing are picked to spread along the front.
///
/// A method whose history is mostly probes gives a `shortlist` of rows to consider in place of
/// all. Infeasible designs are considered only if none is feasible.
pub fn choose(
    definition: &Definition,
    history: &History,
    shortlist: Option<&[usize]>,
    count: usize,
) -> Vec<Chosen> {
    choose_with(definition, history, shortlist, count, &[])
}

/// As [`choose`], with the `required` rows among the designs, if they are as feasible as any.
pub(crate) fn choose_with(
    definition: &Definition,
    history: &History,
    shortlist: Option<&[usize]>,
    count: usize,
    required: &[usize],
) -> Vec<Chosen> {
    let merits = history.merits();
    let by_standing_and_mean = |a: &usize, b: &usize| merits[*a].by_standing_and_mean(&merits[*b]);
    let mut rows: Vec<_> = (0..merits.len()).filter(|&row| merits[row].is_feasible()).collect();
    if rows.is_empty() {
        rows.extend(0..merits.len());
        rows.sort_by(by_standing_and_mean);
        rows.truncate(count);
        rows.sort_unstable();
    }
    let mut notable = outstanding(definition, history, &rows);
    notable.extend(required.iter().filter(|row| rows.binary_search(row).is_ok()));
    if let Some(shortlist) = shortlist {
        let top = rows.iter().copied().min_by(by_standing_and_mean);
        rows.retain(|row| Some(*row) == top || shortlist.contains(row) || notable.contains(row));
    }
    let objectives: Cow<[f64]> = if rows.len() == merits.len() {
        history.all_objectives().into()
    } else {
        rows.iter().flat_map(|&row| history.objectives(row)).copied().collect()
    };
    let m = definition.objectives.len();
    let rank = |places: &[usize], count| {
        let ranked = highest_k(&objectives, m, places, count);
        ranked.into_iter().map(|(place, k)| Chosen { row: rows[place], k })
    };

    let mut places: Vec<_> = (0..rows.len()).collect();
    places.sort_by(|a, b| by_standing_and_mean(&rows[*a], &rows[*b]));
    let mut chosen = Vec::new();
    // Fills the list from one standing after another, the best first.
    for tier in places.chunk_by(|a, b| merits[rows[*a]].by_standing(&merits[rows[*b]]).is_eq()) {
        let vacancies = count - chosen.len();
        if front::needs_spreading(m) && (1..tier.len()).contains(&vacancies) {
            let best = highest_k(&objectives, m, tier, 1)[0].0;
            let own: Vec<_> =
                tier.iter().flat_map(|place| &objectives[place * m..][..m]).copied().collect();
            let first = tier.iter().position(|&place| place == best).unwrap_or(tier.len());
            let mut picked = front::spread(&own, m, first, vacancies);
            picked.sort_unstable();
            let picked: Vec<_> = picked.iter().map(|&index| tier[index]).collect();
            chosen.extend(rank(&picked, vacancies));
        } else {
            chosen.extend(rank(tier, vacancies));
        }
    }
    for row in &notable {
        if chosen.iter().all(|design| design.row != *row) {
            // It takes the place of the last design that is neither the first nor notable itself.
            let last = chosen.iter().rposition(|design| !notable.contains(&design.row));
            if let Some(last) = last.filter(|&last| last > 0) {
                chosen.remove(last);
            }
            let place = rows.partition_point(|other| other < row);
            chosen.extend(rank(&[place], 1));
        }
    }
    chosen.sort_by(|a, b| {
        let first = &merits[a.row];
        let second = &merits[b.row];
        first.by_standing(second).then(b.k.cmp(&a.k)).then(first.by_standing_and_mean(second))
    });
    chosen
}

/// The row with the lowest mean objective; and, of those that stand best, the best centered and the
/// least moved.
fn outstanding(definition: &Definition, history: &History, rows: &[usize]) -> Vec<usize> {
    let merits = history.merits();
    let Some(top) = rows.iter().map(|&row| merits[row]).min_by(|a, b| a.by_standing(b)) else {
        return Vec::new();
    };
    let least = |top_only: bool, figure: &dyn Fn(usize) -> f64| {
        let rows = rows.iter().filter(|&&row| !top_only || merits[row].by_standing(&top).is_eq());
        rows.map(|&row| (figure(row), row)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row)
    };
    let mut found = Vec::from_iter(least(false, &|row| merits[row].mean_objective));
    if top.bands_met > 0 {
        found.extend(least(true, &|row| merits[row].worst_residual));
        found.extend(least(true, &|row| definition.distance_moved(&history.design(row))));
    }
    found
}
