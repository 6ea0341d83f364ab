//! The steps from a file's named points to one suspension file for each corner that differs.

use std::path::Path;

use indexmap::IndexSet;
use input::{Error, Message};
use suspension::Suspension;

use super::builder::Builder;
use super::corner_points::CornerPoints;
use super::draft::Provenance;
use super::finished::Finished;
use super::options::Options;
use super::result::Import;
use super::{
    anti_roll_bar, car, corners, extras, frame, linkage, loads, own_layout, parts, springs,
    vehicle, wheel,
};
use crate::names::{CornerLabel, words};
use crate::read::{self, ParsedFile, Quantity, Statement};

pub(super) fn import(path: &Path, parsed: &ParsedFile, options: &Options) -> Result<Import, Error> {
    let (corners, finished, mut warnings) = finish(path, parsed, options)?;
    let tire = options.tire.as_ref().map(read::tire).transpose()?.unwrap_or_default();
    // The car comes first, since the rows that it takes then count as used.
    let car = car::from_table(path, &corners, &finished, &tire, &mut warnings);
    let damper = |statement: &Statement| match statement {
        Statement::Damper(rows) => Some(shock::dyno_csv(rows)),
        _ => None,
    };
    let dyno_table = corners.iter().find_map(|corner| corner.fact(damper)).map(|(csv, _)| csv);
    let unused = unused(parsed, &corners);
    let mut import = Import { dyno_table, unused, warnings, ..Import::default() };
    for (index, one) in finished.iter().enumerate() {
        import.add(unique_name(index, &finished), &one.draft, path, parsed.kind)?;
    }
    if let Some(car) = car {
        import.set_vehicle(car, path, options.tire.is_some())?;
    }
    Ok(import)
}

/// A file's corners, the suspensions that they give, and warnings about the file.
type Outcome<'a> = (Vec<CornerPoints<'a>>, Vec<Finished>, Vec<Message>);

pub(super) fn finish<'a>(
    path: &Path,
    parsed: &'a ParsedFile,
    options: &Options,
) -> Result<Outcome<'a>, Error> {
    let in_file = |message: Message| Error::new(message).with_file(path);
    let (corners, warnings) = match &parsed.own_layout {
        Some(layout) => (vec![own_layout::corner(parsed, layout)], Vec::new()),
        None => {
            let (mut corners, warnings) =
                corners::assemble(parsed, &options.name).map_err(in_file)?;
            frame::convert(&mut corners, options).map_err(in_file)?;
            (corners, warnings)
        }
    };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let axle_in_file_name = CornerLabel::among(&words(&stem)).axle;

    let mut finished = Vec::<Finished>::new();
    for (index, corner) in corners.iter().enumerate() {
        let drafted = match &parsed.own_layout {
            Some(layout) => own_layout::draft(corner, layout, axle_in_file_name),
            None => draft_geometry(corner, &corners, axle_in_file_name),
        };
        let mut builder = drafted.map_err(in_file)?;
        let suspension = loads::complete(&mut builder, path)?;
        let suspension = extras::add_steering_ratio(&mut builder, suspension, path)?;
        corner.check_stated_numbers().map_err(in_file)?;
        let mirror_image = finished.iter_mut().find(|other| {
            other.label.axle == corner.label.axle && are_alike(&other.suspension, &suspension)
        });
        match mirror_image {
            Some(other) => {
                other.label.side = None;
                other.draft.conclusions.push(format!("{} is the same", corner.described()));
            }
            None => finished.push(Finished {
                label: corner.label,
                corner: index,
                draft: builder.draft,
                suspension,
            }),
        }
    }
    Ok((corners, finished, warnings))
}

/// Drafts everything but the spring's force and the load cases, which need the solver.
fn draft_geometry<'a>(
    corner: &'a CornerPoints<'a>,
    all: &[CornerPoints],
    axle_in_file_name: Option<&'static str>,
) -> Result<Builder<'a>, Message> {
    let mut builder = Builder::new(corner);
    linkage::add(&mut builder)?;
    wheel::add(&mut builder)?;
    linkage::add_axle(&mut builder, axle_in_file_name);
    springs::add(&mut builder)?;
    anti_roll_bar::add(&mut builder);
    parts::describe(&mut builder);
    extras::add(&mut builder);
    if let Some((rate, place)) = corner.number(Quantity::TieRodRate, f64::MIN_POSITIVE..=f64::MAX) {
        builder.draft.set("links.tierod.stiffness_N_per_mm", rate, &Provenance::Given(place));
    }
    vehicle::add(&mut builder, all);
    Ok(builder)
}

/// A suspension's label, with its number added if the label alone does not tell it from the others.
fn unique_name(index: usize, all: &[Finished]) -> String {
    let label = all[index].label;
    let name = label.name();
    if name.is_empty() && all.len() > 1 {
        (index + 1).to_string()
    } else if all.iter().filter(|other| other.label == label).count() > 1 {
        format!("{name}-{}", index + 1)
    } else {
        name
    }
}

/// Whether two corners agree to a hundredth in every number.
fn are_alike(first: &Suspension, second: &Suspension) -> bool {
    let [first, second] = [first, second].map(Suspension::parameters);
    first.keys().eq(second.keys())
        && first.values().iter().zip(second.values()).all(|(a, b)| (a - b).abs() < 0.01)
}

/// A description of everything in the file that no corner has used, each once.
pub(super) fn unused(parsed: &ParsedFile, corners: &[CornerPoints]) -> Vec<String> {
    let mut unused = IndexSet::new();
    for (index, row) in parsed.rows.iter().enumerate() {
        if !corners.iter().any(|corner| corner.has_used_row(index)) {
            unused.insert(row.described());
        }
    }
    for (index, fact) in parsed.facts.iter().enumerate() {
        if !corners.iter().any(|corner| corner.has_used_fact(index)) {
            unused.insert(fact.described.clone());
        }
    }
    unused.extend(parsed.unread.iter().cloned());
    unused.into_iter().collect()
}
