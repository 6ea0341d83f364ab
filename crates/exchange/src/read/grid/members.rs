//! Finds which end is which in a table of members, whose two sets of columns have titles such as
//! `Point A` and `Point B`, or none.

use crate::names::{Claim, CornerLabel, Name};
use crate::read::parsed::Row;

/// An A-arm's two legs meet at its ball joint, and are apart at the chassis. So if the rows of two arms
/// meet in one set of columns and none meet in the other, the first set has the outboard ends.
pub(super) fn title_ends(rows: &mut [Row]) {
    let is_leg = |row: &&Row| Name::of(&row.name()).is_of_leg();
    let legs: Vec<_> = rows.iter().filter(is_leg).collect();
    let is_titled = |row: &&Row| row.set > 1 || Name::of(&row.title).only_end().is_some();
    let has_corners =
        |row: &&Row| row.corner != legs[0].corner && row.corner != CornerLabel::default();
    // A table that has a row for a ball joint lists points, and its second set is something else.
    let is_ball = |row: &Row| matches!(row.claim(), Some(Claim::Point("lca_outer" | "uca_outer")));
    if rows.iter().any(is_ball) {
        return;
    }
    // No car has this many legs, and the comparison below takes every pair.
    if legs.len() > 64 || legs.iter().any(|row| is_titled(row) || has_corners(row)) {
        return;
    }
    let meetings = |set: usize| {
        let own: Vec<_> = legs.iter().filter(|row| row.set == set).collect();
        let meets = |row: &&&&Row| own.iter().any(|it| it.at == row.at && it.names != row.names);
        (!own.is_empty()).then(|| own.iter().filter(meets).count())
    };
    let outboard = match [0, 1].map(meetings) {
        [Some(4..), Some(0)] => 0,
        [Some(0), Some(4..)] => 1,
        _ => return,
    };
    for row in rows {
        row.title = if row.set == outboard { "Outboard" } else { "Inboard" }.into();
    }
}
