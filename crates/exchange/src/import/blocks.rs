//! Tells a table's corners from its other blocks of coordinates, such as bolt axes or tolerances.

use glam::DVec3;

use input::Message;

use super::matching::{FEWEST_POINTS, Group, MatchedRow};
use super::resemblance::Fit;
use crate::names::runs;
use crate::read::{ParsedFile, Row};
use crate::text::one_line;

/// Rows that may be one corner, and where they stand.
pub(super) struct Block {
    pub group: Group,
    pub rows: Vec<MatchedRow>,
}

/// Splits a group's rows where whole corners follow one another without labels: each starts with
/// the same point, and shares a linkage's worth with the first. Otherwise the group is one block.
pub(super) fn split(group: Group, rows: &[MatchedRow]) -> Vec<Block> {
    let is_outranked = |row: &&MatchedRow| {
        row.fit == Fit::Padded
            && rows.iter().any(|other| other.claim == row.claim && other.fit < Fit::Padded)
    };
    let rows: Vec<_> = rows.iter().filter(|row| !is_outranked(row)).copied().collect();
    let mut blocks = vec![Vec::<MatchedRow>::new()];
    for &row in &rows {
        let is_repeat = |block: &Vec<MatchedRow>| {
            block.first().is_some_and(|first| first.claim == row.claim)
                && block.len() >= FEWEST_POINTS
        };
        if blocks.last().is_some_and(is_repeat) {
            blocks.push(Vec::new());
        }
        blocks.last_mut().into_iter().for_each(|block| block.push(row));
    }
    let is_corner = |block: &Vec<MatchedRow>| {
        let is_shared = |row: &&MatchedRow| blocks[0].iter().any(|first| first.claim == row.claim);
        block.iter().filter(is_shared).take(FEWEST_POINTS).count() == FEWEST_POINTS
    };
    let blocks = if blocks.iter().all(is_corner) { blocks } else { vec![rows] };
    blocks.into_iter().map(|rows| Block { group, rows }).collect()
}

/// Whether the title over a row says that its numbers are something other than positions.
fn is_auxiliary(row: &Row) -> bool {
    const WORDS: &str = "alignment axis bolt delta deviation direction force offset orientation \
                         stiffness tol tolerance vector";
    let title = runs(&format!("{} {}", row.title, row.heading).to_lowercase());
    title.iter().any(|word| {
        WORDS.split(' ').any(|known| [word.as_str(), word.trim_end_matches('s')].contains(&known))
    })
}

/// The blocks that are corners, and a warning for each that is left out on its numbers alone.
pub(super) fn corners(parsed: &ParsedFile, mut blocks: Vec<Block>) -> (Vec<Block>, Vec<Message>) {
    let first_row = |block: &Block| &parsed.rows[block.rows[0].row];
    blocks.sort_by_key(|block| is_auxiliary(first_row(block)));
    let (mut kept, mut warnings) = (Vec::<Block>::new(), Vec::new());
    for block in blocks {
        let Group { sheet, set, label } = block.group;
        let row = first_row(&block);
        // A block whose label names another axle or side is always a corner.
        let mut rivals = kept.iter().filter(|other| {
            other.group.sheet == sheet && label.or(other.group.label) == other.group.label
        });
        if is_auxiliary(row) && rivals.clone().any(|rival| !is_auxiliary(first_row(rival))) {
            continue;
        }
        let is_extra = rivals.any(|rival| {
            let is_set_apart = rival.group.set != set || first_row(rival).heading != row.heading;
            repeats(&paired(parsed, &rival.rows, &block.rows), is_set_apart)
        });
        if is_extra {
            let title = [&row.title, &row.heading].into_iter().find(|title| !title.is_empty());
            warnings.push(format!(
                "the further coordinates from {}{} are no other corner, so the first ones are used",
                row.place,
                title.map(|title| format!(" (`{}`)", one_line(title))).unwrap_or_default()
            ).into());
        } else {
            kept.push(block);
        }
    }
    (kept, warnings)
}

/// Each point that two blocks share, as the first and as the second has it, both in the first one's
/// unit.
fn paired(parsed: &ParsedFile, first: &[MatchedRow], second: &[MatchedRow]) -> Vec<[DVec3; 2]> {
    let mut unpaired = second.to_vec();
    let pair = |one: &MatchedRow| {
        let other = unpaired.remove(unpaired.iter().position(|other| other.claim == one.claim)?);
        let rows = [one, &other].map(|claimant| &parsed.rows[claimant.row]);
        let units = rows.map(|row| parsed.millimeters_of(row));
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
