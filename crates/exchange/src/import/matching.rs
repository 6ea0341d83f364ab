//! Matches each row of a file to a hard point, and groups the rows by the corner that they name.

use std::collections::HashSet;

use indexmap::IndexMap;
use input::{Message, Remedy};

use super::options::Rename;
use super::resemblance::{Fit, Resemblance};
use crate::names::{Claim, CornerLabel, Name, words};
use crate::read::{ParsedFile, Row};
use crate::text::one_line;

/// Fewer points than this are no linkage.
pub(super) const FEWEST_POINTS: usize = 6;
/// A message lists no more rows than this as not understood.
const MOST_UNKNOWN: usize = 20;

/// A row that means a hard point.
#[derive(Clone, Copy)]
pub(super) struct MatchedRow {
    /// Its index among the file's rows.
    pub row: usize,
    pub claim: Claim,
    pub fit: Fit,
    /// The body that its name mentions.
    pub body: Option<&'static str>,
}

/// What the rows of one corner have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Group {
    /// The index of their sheet.
    pub sheet: usize,
    /// The index of their set of x, y and z columns.
    pub set: usize,
    pub label: CornerLabel,
}

/// A file's rows, matched.
#[derive(Default)]
pub(super) struct Matches {
    pub groups: IndexMap<Group, Vec<MatchedRow>>,
    /// The names of the first rows that mean no point.
    pub unknown: Vec<String>,
}

/// Matches every row by its name, unless one of the user's `renames` is about it.
pub(super) fn match_rows(parsed: &ParsedFile, renames: &[Rename]) -> Result<Matches, Message> {
    let mut matches = Matches::default();
    let mut used_renames = HashSet::new();
    let mut index = 0;
    for rows in parsed.rows.chunk_by(|a, b| a.sheet == b.sheet) {
        let mut names: Vec<_> = rows.iter().map(words_of).collect();
        let resemblance = Resemblance::among(&names);
        let labels = CornerLabel::take_from(&mut names);
        // With a set of columns for each point, the sets are not corners.
        let sets_are_points = rows.iter().any(|row| row.set >= FEWEST_POINTS);
        for ((row, own_words), label) in rows.iter().zip(names).zip(labels) {
            let name = meaning(row, &own_words);
            let rename = renames.iter().position(|rename| rename.is_for(row, &own_words));
            used_renames.extend(rename);
            let claim_and_fit = match rename {
                Some(at) => renames[at].ours.map(|point| (Claim::Point(point), Fit::Exact)),
                None => name
                    .claim()
                    .and_then(|claim| Some((claim, resemblance.fit(row, &name, claim)?))),
            };
            if let Some((claim, fit)) = claim_and_fit {
                // Nor are they where one has the members' inner ends, and one their outer ends.
                let is_of_ends = Name::of(&row.title).only_end().is_some();
                let set = if sets_are_points || is_of_ends { 0 } else { row.set };
                let group = Group { sheet: row.sheet, set, label: label.or(row.corner) };
                let matched = MatchedRow { row: index, claim, fit, body: name.body() };
                matches.groups.entry(group).or_default().push(matched);
            } else if matches.unknown.len() < MOST_UNKNOWN {
                matches.unknown.push(match row.names.is_empty() {
                    true => format!("{}, which has no name", row.place),
                    false => one_line(&row.name()),
                });
            }
            index += 1;
        }
    }
    let is_unused = |at: &usize| !used_renames.contains(at) && !renames[*at].is_optional;
    if let Some(unused) = (0..renames.len()).find(is_unused) {
        let theirs = &renames[unused].theirs;
        let advice =
            input::did_you_mean(theirs, parsed.rows.iter().map(|row| one_line(&row.name())));
        return Err(format!("has no row `{theirs}` to rename; {advice}").into());
    }
    Ok(matches)
}

/// The words of a row's name. A second cell may repeat the first with more in front, as
/// `front_top_mount` does `top_mount`. It then is the whole name.
fn words_of(row: &Row) -> Vec<String> {
    match &row.names[..] {
        [short, long] if words(short).len() > 1 && words(long).ends_with(&words(short)) => {
            words(long)
        }
        _ => words(&row.name()),
    }
}

/// What a row's words mean. Words that only give a place take their part from the row's heading,
/// and words that only give a member take its end from the title or the heading.
fn meaning(row: &Row, own_words: &[String]) -> Name {
    let wider = match Name::needs_part(own_words) {
        true => words(&row.heading),
        false => Vec::new(),
    };
    let name = Name::new(&[&wider, own_words].concat());
    let ends = [&row.heading, &row.title].into_iter().find_map(|text| Name::of(text).only_end());
    match ends {
        Some(end) => name.at_end(end),
        None => name,
    }
}

/// Adds to the `fault` that a `point` is missing what to do, given the rows that are `unknown`.
pub(super) fn with_naming_advice(fault: &str, point: &str, unknown: &[String]) -> Message {
    let mut unknown = unknown.to_vec();
    unknown.dedup();
    if unknown.is_empty() {
        return format!("{fault}; add it").into();
    }
    Message::from(format!("{fault} (not understood: {})", unknown.join(", ")))
        .with(Remedy::option_as("say which row it is", "name", format!("THEIRS={point}")))
        .with(mapping_remedy())
}

/// Adds to a `fault` of a row's name the two ways to overrule that name.
pub(super) fn with_renaming_advice(fault: String) -> Message {
    Message::from(fault)
        .with(Remedy::option_as("say what a row is", "name", "THEIRS=ours"))
        .with(Remedy::option_as("leave it out", "name", "THEIRS=none"))
        .with(mapping_remedy())
}

fn mapping_remedy() -> Remedy {
    Remedy::option_as("correct a table of all names", "map", "names.csv")
}
