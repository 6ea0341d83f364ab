//! Assembles a file's matched rows into corners, each with one row for each of its hard points.

use indexmap::IndexMap;
use input::{Message, Remedy};

use super::blocks::{self, Block};
use super::corner_points::{CornerPoints, HardPoint};
use super::matching::{
    FEWEST_POINTS, Group, MatchedRow, Matches, match_rows, with_naming_advice, with_renaming_advice,
};
use super::options::Rename;
use super::resemblance::Fit;
use crate::names::{
    BAR_AXIS, Claim, DROP_LINK, LCA, LINKS, Name, ROCKER, STRUT, TIE_ROD, TRAILING_PIVOT, UCA,
};
use crate::read::ParsedFile;

const MOST_CORNERS: usize = 16;

type Groups = IndexMap<Group, Vec<MatchedRow>>;

/// The corners, and warnings about blocks of coordinates that are no corner.
pub(super) fn assemble<'a>(
    parsed: &'a ParsedFile,
    renames: &[Rename],
) -> Result<(Vec<CornerPoints<'a>>, Vec<Message>), Message> {
    let Matches { mut groups, unknown } = match_rows(parsed, renames)?;
    let largest = groups.values().map(Vec::len).max().ok_or_else(|| no_points(parsed, &unknown))?;
    // The tie rod's names help to tell the axles apart, so its absence would show as some other fault.
    let is_tie_rod = |row: &MatchedRow| match row.claim {
        Claim::Point(point) => TIE_ROD.contains(&point),
        Claim::Either(pair) => pair == TIE_ROD,
    };
    for rows in groups.values_mut().filter(|rows| !rows.iter().any(is_tie_rod)) {
        find_trailing_pivot(parsed, rows);
    }
    let locates_toe =
        |row: &MatchedRow| is_tie_rod(row) || row.claim == Claim::Point(TRAILING_PIVOT);
    if largest >= FEWEST_POINTS && !groups.values().flatten().any(locates_toe) {
        let fault = "has no tie rod or toe link, so no row for `tierod_inner` or `tierod_outer`";
        return Err(with_naming_advice(fault, TIE_ROD[0], &unknown));
    }
    share_small_groups(&mut groups, FEWEST_POINTS.min(largest));
    refuse_corner_on_several_sheets(parsed, &groups)?;

    let blocks: Vec<_> =
        groups.iter().flat_map(|(&group, rows)| blocks::split(group, rows)).collect();
    if blocks.len() > MOST_CORNERS {
        let fault = Message::from(format!("has over {MOST_CORNERS} corners; split it"));
        return Err(fault.with(Remedy::option("or choose one sheet", "sheet")));
    }
    let (blocks, warnings) = blocks::corners(parsed, blocks);
    let (mut corners, mut faults) = (Vec::new(), Vec::new());
    for Block { group, mut rows } in blocks {
        let mut corner = CornerPoints::new(parsed, group, &unknown);
        // The surest names choose first.
        rows.sort_by_key(|row| {
            (row.fit == Fit::Padded, matches!(row.claim, Claim::Either(_)), row.fit)
        });
        faults.extend(rows.into_iter().filter_map(|row| assign(&mut corner, row).err()));
        corners.push(corner);
    }
    let missing = corners.iter().flat_map(|corner| {
        missing_joints(corner)
            .map(|point| format!("{} has no row for `{point}`", corner.described()))
    });
    let (clashes, faults) = (faults.len(), Vec::from_iter(faults.into_iter().chain(missing)));
    match (clashes, &faults[..]) {
        // One missing joint is named later, once its corner and its layout are known.
        (0, [] | [_]) => Ok((corners, warnings)),
        (1, [clash]) => Err(with_renaming_advice(clash.clone())),
        _ => Err(listed(&faults, &unknown)),
    }
}

/// The joints that a corner with A-arms lacks. What other layouts need shows only as they are drafted.
fn missing_joints(corner: &CornerPoints) -> impl Iterator<Item = &'static str> {
    let has = |point: &str| corner.at(point).is_some();
    let has_links = LINKS.as_flattened().iter().any(|it| has(it)) || has(TRAILING_PIVOT);
    let has_upper = ["uca_outer", UCA[0], UCA[1]].into_iter().any(has);
    let lower = [LCA[0], LCA[1], "lca_outer", TIE_ROD[0], TIE_ROD[1]];
    let upper = [UCA[0], UCA[1], "uca_outer"].into_iter().filter(move |_| has_upper);
    lower.into_iter().chain(upper).filter(move |point| !has_links && !has(point))
}

/// One message for several faults, with the rows that may be their cause.
fn listed(faults: &[String], unknown: &[String]) -> Message {
    const MOST_LISTED: usize = 20;
    let mut lines: Vec<_> = faults.iter().take(MOST_LISTED).cloned().collect();
    if !unknown.is_empty() {
        lines.push(format!("not understood: {}", unknown.join(", ")));
    }
    with_renaming_advice(format!("has {} problems:\n  {}", faults.len(), lines.join("\n  ")))
}

/// A trailing link that has one end only, in a corner with no tie rod, is an arm that is one piece
/// with the upright.
fn find_trailing_pivot(parsed: &ParsedFile, rows: &mut [MatchedRow]) {
    let is_trailing = |row: &&mut MatchedRow| {
        let name = Name::of(&parsed.rows[row.row].name());
        name.is_trailing() && !name.is_of_spring()
    };
    if let [only] = &mut Vec::from_iter(rows.iter_mut().filter(is_trailing))[..] {
        only.claim = Claim::Point(TRAILING_PIVOT);
    }
}

/// The error for a file in which no row means a hard point.
fn no_points(parsed: &ParsedFile, unknown: &[String]) -> Message {
    if unknown.is_empty() {
        "has no hard points: give each a row with its name and its x, y and z".into()
    } else if parsed.rows.iter().all(|row| row.names.is_empty()) {
        "has coordinates, but no names; start each row with its point's name, such as `lca_front`"
            .into()
    } else {
        with_naming_advice("has no point with a known name", "lca_front", unknown)
    }
}

/// Gives the rows of each group that has fewer than `fewest` to the corners around it. One rack
/// end that is given for both sides is such a group.
fn share_small_groups(groups: &mut Groups, fewest: usize) {
    let small: Vec<_> = groups.extract_if(.., |_, rows| rows.len() < fewest).collect();
    for (group, rows) in groups {
        for (from, extra_rows) in &small {
            if from.sheet != group.sheet || from.label.or(group.label) != group.label {
                continue;
            }
            // Other columns beside a point's own coordinates only say more about that point.
            let is_new = |row: &&MatchedRow| {
                from.set == group.set || rows.iter().all(|own| own.claim != row.claim)
            };
            let new: Vec<_> = extra_rows.iter().filter(is_new).collect();
            rows.extend(new);
        }
    }
}

/// Sheets that may describe the same corner are versions of it, and only the user can choose one.
fn refuse_corner_on_several_sheets(parsed: &ParsedFile, groups: &Groups) -> Result<(), Message> {
    let mut sheets = Vec::new();
    for group in groups.keys() {
        let may_be_same =
            |other: &Group| other.label.or(group.label) == group.label.or(other.label);
        if groups.keys().any(|other| other.sheet != group.sheet && may_be_same(other)) {
            sheets.extend(parsed.sheets.get(group.sheet).map(String::as_str));
        }
    }
    sheets.dedup();
    if sheets.is_empty() {
        return Ok(());
    }
    let fault = Message::from(format!("has one corner on several sheets: {}", sheets.join(", ")));
    Err(fault.with(Remedy::option("choose one", "sheet")))
}

/// Gives a row the point that it claims. A row that adds nothing is left out, and later listed as
/// not used. One that contradicts another is an error.
fn assign(corner: &mut CornerPoints, matched: MatchedRow) -> Result<(), String> {
    let MatchedRow { row: index, claim, fit, body } = matched;
    let rows = &corner.parsed.rows;
    let row = &rows[index];
    let claimed = match &claim {
        Claim::Point(point) => std::slice::from_ref(point),
        Claim::Either(pair) => pair,
    };
    // The earlier rows that hold the claimed points.
    let holders: Vec<_> = claimed.iter().filter_map(|point| corner.points.get(point)).collect();
    // Tables that go part by part list a joint once for each of its parts.
    if holders.iter().any(|holder| holder.at == row.at) {
        return Ok(());
    }
    // A name that fits more closely keeps its point.
    let closer = holders.iter().filter(|holder| holder.fit < fit).count();
    if closer == claimed.len() || closer > 0 && fit == Fit::Padded {
        return Ok(());
    }
    if let Some(free) = claimed.iter().find(|point| !corner.points.contains_key(*point)) {
        if let Claim::Either(pair) = claim
            && holders.is_empty()
        {
            corner.unsorted.push(pair);
        }
        corner
            .points
            .insert(free, HardPoint { at: row.at, name: row.name(), body, row: index, fit });
        return Ok(());
    }

    // The sine of the angle at this row between a pair's two points: zero if all three are in line.
    let off_line = || {
        (holders[0].at - row.at).normalize().cross((holders[1].at - row.at).normalize()).length()
    };
    match claim {
        // A bar with further points is not one that the model has.
        Claim::Either(DROP_LINK | BAR_AXIS) => {
            corner.has_other_bar = true;
            return Ok(());
        }
        // Two points fix an axis, so a third on it adds nothing.
        Claim::Either(ROCKER | STRUT | LCA | UCA) if off_line() < 0.01 => return Ok(()),
        // Beside an arm's named pivots, a point well off their line is its ball joint.
        Claim::Either(pair @ (LCA | UCA)) if off_line() > 0.2 => {
            let ball = if pair == LCA { "lca_outer" } else { "uca_outer" };
            let is_named = |holder: &&HardPoint| {
                matches!(Name::of(&holder.name).claim(), Some(Claim::Point(_)))
            };
            if holders.iter().all(is_named) && !corner.points.contains_key(ball) {
                return assign(corner, MatchedRow { claim: Claim::Point(ball), ..matched });
            }
        }
        _ => {}
    }
    let rivals: Vec<_> = holders.iter().map(|holder| rows[holder.row].described()).collect();
    Err(format!(
        "({}) and ({}) both claim `{}`; delete one, or label their corners",
        rivals.join("), ("),
        row.described(),
        claimed.join("` or `")
    ))
}
