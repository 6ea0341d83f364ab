//! From another program's file to suspension files that analyze.

mod blocks;
mod corners;
mod frame;
mod linkage;
mod loads;
mod parts;
mod property;
mod restore;
mod rods;
mod seat;
mod wheel;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use indexmap::IndexSet;
use input::{Error, Source};
use serde::Serialize;
use suspension::Suspension;

use self::corners::Assembly;
use crate::draft::Draft;
use crate::names::Corner;
use crate::read::{self, Contents, Row, Survey, plain};
use crate::{Axes, Unit};

/// What settles a file that is ambiguous.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The unit of the file's lengths.
    pub units: Option<Unit>,
    /// Where the file's axes point.
    pub axes: Option<Axes>,
    /// The one sheet to read.
    pub sheet: Option<String>,
    /// What rows are.
    pub names: Vec<Rename>,
    /// The suspension file that takes a spring or a bushing.
    pub into: Option<PathBuf>,
    /// The points that take a bushing.
    pub bushings: Vec<String>,
}

/// `THEIRS=ours`: the point that a row is, or `none`.
#[derive(Clone, Debug)]
pub struct Rename {
    theirs: String,
    ours: Option<&'static str>,
}

impl FromStr for Rename {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (theirs, ours) = text.rsplit_once('=').ok_or("give THEIRS=ours, as 'P3=lca_outer'")?;
        let known = || crate::names::points().chain(["none"]);
        let ours =
            known().find(|known| known.eq_ignore_ascii_case(ours.trim())).ok_or_else(|| {
                format!("there is no point `{ours}`; {}", input::did_you_mean(ours, known()))
            })?;
        Ok(Self { theirs: theirs.to_owned(), ours: Some(ours).filter(|&ours| ours != "none") })
    }
}

/// What a file gave.
#[derive(Clone, Debug)]
pub struct Import {
    /// One for each axle, or for each corner where they differ.
    pub suspensions: Vec<Imported>,
    /// The rows that went into none of them.
    pub unused: Vec<String>,
    /// What to know before trusting them.
    pub warnings: Vec<String>,
}

/// One suspension.
#[derive(Clone, Debug, Serialize)]
pub struct Imported {
    /// What tells it from the others, such as `front-left`.
    pub corner: String,
    /// What was worked out.
    pub conclusions: Vec<String>,
    /// Each value that the file lacks, with the one chosen.
    pub assumed: Vec<String>,
    /// The suspension file.
    #[serde(skip)]
    pub text: String,
}

/// Reads a file of any known kind. A spring or a bushing with nowhere else to go is put on `example`.
pub fn import(path: &Path, options: &Options, example: &Source) -> Result<Import, Error> {
    let survey = match read::read(path, options.sheet.as_deref())? {
        Contents::Points(survey) => survey,
        Contents::Property(property) => return property::import(path, &property, options, example),
    };
    if options.into.is_some() || !options.bushings.is_empty() {
        let advice = "holds hard points; --into and --bushing are for a spring or a bushing file";
        return Err(Error::in_file(path, advice));
    }
    match survey.carried.is_empty() {
        true => from_points(path, &survey, options),
        false => restore::import(path, &survey, options),
    }
}

fn from_points(path: &Path, survey: &Survey, options: &Options) -> Result<Import, Error> {
    let in_file = |message| Error::in_file(path, message);
    let (mut assemblies, warnings) = corners::assemble(survey, &options.names).map_err(in_file)?;
    frame::settle(&mut assemblies, options).map_err(in_file)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let named_axle = Corner::among(&crate::words::words(&stem)).axle;

    let mut built: Vec<(&Assembly, Corner, Draft, Suspension)> = Vec::new();
    for assembly in &assemblies {
        let mut draft = linkage::draft(assembly, &assemblies, named_axle).map_err(in_file)?;
        let suspension = loads::complete(&mut draft, path)?;
        assembly.check_stated_numbers().map_err(in_file)?;
        let twin = built.iter_mut().find(|(other, _, _, compiled)| {
            other.corner.axle == assembly.corner.axle && are_alike(compiled, &suspension)
        });
        match twin {
            Some((_, corner, draft, _)) => {
                corner.side = None;
                draft.conclusions.push(format!("{} is the same", assembly.described()));
            }
            None => built.push((assembly, assembly.corner, draft.file, suspension)),
        }
    }

    let unused = unused(survey, &assemblies);
    let mut import = Import { suspensions: Vec::new(), unused, warnings };
    for (index, (_, corner, draft, _)) in built.iter().enumerate() {
        let mut label = corner.label();
        if built.iter().filter(|(_, other, ..)| other == corner).count() > 1
            || label.is_empty() && built.len() > 1
        {
            label = format!("{label}-{}", index + 1).trim_start_matches('-').to_owned();
        }
        import.add(label, draft, &format!("{}, {}", file_name(path), survey.kind));
    }
    Ok(import)
}

/// Whether two corners agree to a hundredth in every number.
fn are_alike(first: &Suspension, second: &Suspension) -> bool {
    let [first, second] = [first, second].map(Suspension::parameters);
    first.keys().eq(second.keys())
        && first.values().iter().zip(second.values()).all(|(a, b)| (a - b).abs() < 0.01)
}

fn unused(survey: &Survey, assemblies: &[Assembly]) -> Vec<String> {
    let rows = survey.rows.iter().enumerate();
    let rows =
        rows.filter(|&(index, _)| !assemblies.iter().any(|corner| corner.has_used_row(index)));
    let facts = survey.facts.iter().enumerate();
    let facts =
        facts.filter(|&(index, _)| !assemblies.iter().any(|corner| corner.has_used_fact(index)));
    let all = (rows.map(|(_, row)| Row::described(row)))
        .chain(facts.map(|(_, fact)| fact.described.clone()))
        .chain(survey.unread.iter().cloned());
    all.collect::<IndexSet<_>>().into_iter().collect()
}

fn file_name(path: &Path) -> String {
    plain(&path.file_name().unwrap_or_default().to_string_lossy())
}

impl Import {
    /// Adds a suspension, under comments that say how it came from its `source`.
    fn add(&mut self, corner: String, draft: &Draft, source: &str) {
        let mut text = format!("# Imported from {source}.\n");
        let mut list = |title: &str, lines: &[String]| {
            if !lines.is_empty() {
                text += &format!("# {title}:\n");
                lines.iter().for_each(|line| text += &format!("#   {line}\n"));
            }
        };
        list("Concluded", &draft.conclusions);
        list("Warnings", &draft.warnings);
        list("Not used", &self.unused);

        let prefix = if corner.is_empty() { String::new() } else { format!("{corner}: ") };
        self.warnings.extend(draft.warnings.iter().map(|warning| format!("{prefix}{warning}")));
        self.suspensions.push(Imported {
            corner,
            conclusions: draft.conclusions.clone(),
            assumed: draft.assumptions(),
            text: text + "\n" + &draft.text(),
        });
    }
}
