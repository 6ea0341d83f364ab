//! Tells a table's corners from its other blocks of coordinates, such as bolt axes or tolerances.

use glam::DVec3;

use super::corners::{Claimant, FEWEST_POINTS, Key};
use crate::read::{Row, Survey, plain};
use crate::resemblance::Fit;
use crate::words::runs;

/// Rows that may be one corner, and where they stand.
pub(super) type Block = (Key, Vec<Claimant>);

/// Whole corners that follow one another without labels. Anything less is left as one.
pub(super) fn split(rows: &[Claimant]) -> Vec<Vec<Claimant>> {
    let is_outranked = |row: &&Claimant| {
        row.fit == Fit::Padded
            && rows.iter().any(|other| other.claim == row.claim && other.fit < Fit::Padded)
    };
    let rows: Vec<_> = rows.iter().filter(|row| !is_outranked(row)).copied().collect();
    let mut blocks = vec![Vec::<Claimant>::new()];
    for &row in &rows {
        let is_repeat = |block: &Vec<Claimant>| {
            block.first().is_some_and(|first| first.claim == row.claim)
                && block.len() >= FEWEST_POINTS
        };
        if blocks.last().is_some_and(is_repeat) {
            blocks.push(Vec::new());
        }
        blocks.last_mut().into_iter().for_each(|block| block.push(row));
    }
    let is_corner = |block: &Vec<Claimant>| {
        let is_shared = |row: &&Claimant| blocks[0].iter().any(|first| first.claim == row.claim);
        block.iter().filter(is_shared).take(FEWEST_POINTS).count() == FEWEST_POINTS
    };
    if blocks.iter().all(is_corner) { blocks } else { vec![rows] }
}

/// Whether the title over a row says that its numbers are something other than positions.
pub(super) fn is_auxiliary(row: &Row) -> bool {
    const WORDS: &str = "alignment axis bolt delta deviation direction force offset orientation \
                         stiffness tol tolerance vector";
    let title = runs(&format!("{} {}", row.title, row.heading).to_lowercase());
    title.iter().any(|word| {
        WORDS.split(' ').any(|known| [word.as_str(), word.trim_end_matches('s')].contains(&known))
    })
}

/// The blocks that are corners, and a warning for each that is left out on its numbers alone.
pub(super) fn corners(survey: &Survey, mut blocks: Vec<Block>) -> (Vec<Block>, Vec<String>) {
    let first_row = |(_, rows): &Block| &survey.rows[rows[0].row];
    blocks.sort_by_key(|block| is_auxiliary(first_row(block)));
    let (mut kept, mut warnings) = (Vec::<Block>::new(), Vec::new());
    for block in blocks {
        let ((sheet, set, corner), row) = (block.0, first_row(&block));
        // A block whose label names another axle or side is always a corner.
        let mut rivals = kept
            .iter()
            .filter(|((from, _, other), _)| *from == sheet && corner.or(*other) == *other);
        if is_auxiliary(row) && rivals.clone().any(|rival| !is_auxiliary(first_row(rival))) {
            continue;
        }
        let is_extra = rivals.any(|rival| {
            let is_set_apart = rival.0.1 != set || first_row(rival).heading != row.heading;
            repeats(&paired(survey, &rival.1, &block.1), is_set_apart)
        });
        if is_extra {
            let title = [&row.title, &row.heading].into_iter().find(|title| !title.is_empty());
            warnings.push(format!(
                "the further coordinates from {}{} are no other corner, so the first ones are used",
                row.place,
                title.map(|title| format!(" (`{}`)", plain(title))).unwrap_or_default()
            ));
        } else {
            kept.push(block);
        }
    }
    (kept, warnings)
}

/// Each point that two blocks share, as either has it.
fn paired(survey: &Survey, first: &[Claimant], second: &[Claimant]) -> Vec<[DVec3; 2]> {
    let mut unpaired = second.to_vec();
    let pair = |one: &Claimant| {
        let other = unpaired.remove(unpaired.iter().position(|other| other.claim == one.claim)?);
        let rows = [one, &other].map(|claimant| &survey.rows[claimant.row]);
        let units = rows.map(|row| survey.millimeters_of(row));
        let factor = units[1].zip(units[0]).map_or(1.0, |(second, first)| second / first);
        Some([rows[0].at, rows[1].at * factor])
    };
    first.iter().filter_map(pair).collect()
}

/// Whether the second of each pair only says more about the first one's corner.
///
/// Another corner has about the same size, and lies across the car or a wheelbase away. Two axles
/// with their own origins overlap, though, so overlapping counts only in a block that is set apart
/// by its columns or its heading, or whose points are all one distance from the first ones.
fn repeats(pairs: &[[DVec3; 2]], is_set_apart: bool) -> bool {
    let count = pairs.len() as f64;
    let middles = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<DVec3>() / count);
    let [size, other_size] = [0, 1].map(|side| {
        pairs.iter().map(|pair| pair[side].distance(middles[side])).sum::<f64>() / count
    });
    if pairs.len() < 3 {
        return false;
    }
    let shift = pairs[0][0].distance(pairs[0][1]);
    let is_even = pairs.iter().all(|[a, b]| (a.distance(*b) - shift).abs() < 0.02 * shift);
    let is_copy = pairs.iter().all(|[a, b]| a == b);
    let overlaps = middles[0].distance(middles[1]) < size;
    !(0.5..2.0).contains(&(other_size / size)) || overlaps && !is_copy && (is_set_apart || is_even)
}
