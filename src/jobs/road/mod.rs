//! `jounce road`: a measured profile's spectrum, class and IRI, or a generated profile.

mod generate;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tuning::{MeasuredProfile, ProfileChoices, RoadFigures, RoadRating};

pub use self::generate::{Generated, Recipe, save_generated};
use super::{Common, Saved};
use crate::store::Folder;
use crate::{Error, report};

/// Which profile, and how to read it.
#[derive(Clone, Debug, clap::Args, Deserialize)]
pub struct Options {
    /// A table of distances and heights, or an OpenCRG file (.crg)
    pub profile: Option<PathBuf>,
    /// The column of heights, if there are several
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
    /// The column of distances, if its name does not tell
    #[arg(long, value_name = "NAME")]
    pub distance_column: Option<String>,
    /// m, cm, mm, in or ft [default: as the header says]
    #[arg(long, value_name = "UNIT")]
    pub height_unit: Option<String>,
    /// m, cm, mm, in, ft, km or mi [default: as the header says]
    #[arg(long, value_name = "UNIT")]
    pub distance_unit: Option<String>,
    /// The sheet, if several in the workbook hold a table
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// Meters to the left of an OpenCRG file's reference line [default: 0]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub track: Option<f64>,
    /// The length of the IRI's segments, in meters
    #[arg(long, value_name = "M", default_value_t = default_segment())]
    #[serde(default = "default_segment")]
    pub segment: f64,
    /// Without a profile, the road to generate.
    #[command(flatten, next_help_heading = "To generate a road")]
    #[serde(flatten)]
    pub recipe: Recipe,
}

fn default_segment() -> f64 {
    MeasuredProfile::DEFAULT_SEGMENT_M
}

/// The figures of a rated road, and its folder.
pub type Summary = Saved<RoadFigures>;

/// What was done with a road.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Outcome {
    /// A measured profile was rated.
    Rated(Summary),
    /// A profile was generated, since none was given.
    Generated(Generated),
}

/// Rates the profile if there is one, and otherwise generates a road. It saves the result.
pub fn run(options: &Options, common: &Common) -> Result<Outcome, Error> {
    options.check_one_task()?;
    let out = common.out.as_deref();
    match &options.profile {
        Some(profile) => {
            let measured = MeasuredProfile::open(&common.open(profile), &options.choices())?;
            save(&measured.rate(options.segment)?, out).map(Outcome::Rated)
        }
        None => {
            let road = options.recipe.to_library()?.generate(common.seed)?;
            save_generated(&road, out).map(Outcome::Generated)
        }
    }
}

/// Writes the spectrum, the IRI by segment, the summary and the report.
pub fn save(rating: &RoadRating, out: Option<&Path>) -> Result<Summary, Error> {
    let files = ["spectrum.csv", "iri.csv", "summary.json", "report.html"];
    let folder = Folder::create(out, "road", files)?;
    let summary = Saved { out: folder.path().to_owned(), figures: rating.figures.clone() };
    folder.write_tables(rating)?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::road(rating))?;
    Ok(summary)
}

impl Options {
    /// How to read the profile.
    pub fn choices(&self) -> ProfileChoices {
        ProfileChoices {
            column: self.column.clone(),
            distance_column: self.distance_column.clone(),
            height_unit: self.height_unit.clone(),
            distance_unit: self.distance_unit.clone(),
            sheet: self.sheet.clone(),
            track: self.track,
        }
    }

    /// Refuses options for rating a road beside options for generating one.
    fn check_one_task(&self) -> Result<(), input::Error> {
        let rates = self.profile.is_some()
            || self.choices() != ProfileChoices::default()
            || self.segment != default_segment();
        match self.recipe.first_given() {
            Some(option) if rates => Err(input::Error::in_argument(
                option,
                "this generates a road, so it cannot be used with a profile or with the options for reading one",
            )),
            _ => Ok(()),
        }
    }
}

impl super::Summary for Outcome {
    fn warnings(&self) -> &[String] {
        match self {
            Self::Rated(summary) => &summary.warnings,
            Self::Generated(_) => &[],
        }
    }
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rated(summary) => summary.fmt(f),
            Self::Generated(summary) => summary.fmt(f),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "ISO 8608 class {}: roughness {:.1}e-6 m³, waviness {:.2}",
            self.iso_class,
            self.roughness_m3 * 1e6,
            self.waviness
        )?;
        writeln!(
            f,
            "IRI {:.3} m/km over {} segments of {} m, and {:.3} m/km over all {:.1} m",
            self.iri_m_per_km,
            self.segment_iri_m_per_km.len(),
            self.segment_m,
            self.whole_length_iri_m_per_km,
            self.length_m
        )?;
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
