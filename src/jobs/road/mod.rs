//! `jounce road`: a measured profile's spectrum, class and IRI, or a generated profile.

mod generate;

use std::fmt;
use std::path::{Path, PathBuf};

use ride::Roughness;
use serde::Serialize;
use table::Csv;
use tuning::{Measured, ProfileChoices};

pub use self::generate::{Generated, Recipe, generate};
use super::Common;
use crate::store::Folder;
use crate::{Error, report};

/// Which profile, and how to read it.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// A table of distances and heights, or an OpenCRG file (.crg)
    #[arg(conflicts_with = "Recipe")]
    pub profile: Option<PathBuf>,
    /// The column of heights, if there are several
    #[arg(long, value_name = "NAME", conflicts_with = "Recipe")]
    pub column: Option<String>,
    /// The column of distances, if its name does not tell
    #[arg(long, value_name = "NAME", conflicts_with = "Recipe")]
    pub distance_column: Option<String>,
    /// m, cm, mm, in or ft [default: as the header says]
    #[arg(long, value_name = "UNIT", conflicts_with = "Recipe")]
    pub height_unit: Option<String>,
    /// Likewise, or km or mi
    #[arg(long, value_name = "UNIT", conflicts_with = "Recipe")]
    pub distance_unit: Option<String>,
    /// The sheet, if several in the workbook hold a table
    #[arg(long, value_name = "NAME", conflicts_with = "Recipe")]
    pub sheet: Option<String>,
    /// Meters to the left of an OpenCRG file's reference line [default: 0]
    #[arg(long, value_name = "M", allow_negative_numbers = true, conflicts_with = "Recipe")]
    pub track: Option<f64>,
    /// The length of the IRI's segments, in meters
    #[arg(long, value_name = "M", default_value_t = 20.0, conflicts_with = "Recipe")]
    pub segment: f64,
    /// Without a profile, the road to generate.
    #[command(flatten, next_help_heading = "To generate a road")]
    pub recipe: Recipe,
}

/// How rough a measured road is.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// The mean of the whole segments' IRI.
    pub iri_m_per_km: f64,
    /// The length of those segments together.
    pub iri_length_m: f64,
    /// The IRI with the rest that fills no segment, too.
    pub whole_length_iri_m_per_km: f64,
    /// The ISO 8608 class.
    pub iso_class: char,
    /// The spectral density at 0.1 cycle/m.
    pub roughness_m3: f64,
    /// The spectrum's exponent.
    pub waviness: f64,
    /// The wavenumbers that those two are fitted to.
    pub fitted_cycles_per_m: [f64; 2],
    /// Where the judged stretch starts, in the file's distances. A level lead-in is left out.
    pub start_m: f64,
    /// Its length, without a level lead-out.
    pub length_m: f64,
    /// The distance between two heights.
    pub spacing_m: f64,
    /// The length of a segment.
    pub segment_m: f64,
    /// Each whole segment's IRI.
    pub segment_iri_m_per_km: Vec<f64>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// Writes the spectrum, the IRI by segment, the summary and the report.
pub fn measure(path: &Path, options: &Options, common: &Common) -> Result<Summary, Error> {
    let choices = ProfileChoices {
        column: options.column.as_deref(),
        distance_column: options.distance_column.as_deref(),
        height_unit: options.height_unit.as_deref(),
        distance_unit: options.distance_unit.as_deref(),
        sheet: options.sheet.as_deref(),
        track: options.track,
    };
    let measured = Measured::read(path, &choices)?;
    let (lead_in, stretch) = measured.profile.uneven_stretch();
    let roughness = Roughness::new(&stretch).map_err(|cause| {
        input::Error::in_file(path, format!("{cause}; a ride file can still drive over it"))
    })?;
    let (iri, length, segment) =
        (measured.iri(lead_in, &stretch), stretch.length(), options.segment);
    if !(1.0..=length + 1e-6).contains(&segment) {
        return Err(Error::option(format!("make --segment between 1 and {:.0}", length.floor())));
    }
    let segments: Vec<_> = iri.segments(segment).into_iter().map(|iri| 1e3 * iri).collect();
    let (start, covered) = (measured.start + lead_in, segments.len() as f64 * segment);

    let mut warnings = measured.warnings.clone();
    if stretch.heights.len() < measured.profile.heights.len() {
        let end = start + length;
        warnings.push(format!("only {start:.1} to {end:.1} m is judged; the rest is dead level"));
    }
    if stretch.spacing > 0.305 {
        warnings.push("the IRI is meant for a height every 0.3 m or less".to_owned());
    }
    if !(1.5..=3.0).contains(&roughness.waviness) {
        warnings.push(format!(
            "the waviness is {:.1} and the classes' is 2, so no one class fits every wavelength",
            roughness.waviness
        ));
    }
    let files = ["spectrum.csv", "iri.csv", "summary.json", "report.html"];
    let folder = Folder::create(common.out.as_deref(), "road", files)?;
    let summary = Summary {
        out: folder.path().to_owned(),
        iri_m_per_km: 1e3 * iri.between(0.0, covered),
        iri_length_m: covered,
        whole_length_iri_m_per_km: 1e3 * iri.between(0.0, length),
        iso_class: roughness.class(),
        roughness_m3: roughness.level,
        waviness: roughness.waviness,
        fitted_cycles_per_m: roughness.fitted,
        start_m: start,
        length_m: length,
        spacing_m: stretch.spacing,
        segment_m: segment,
        segment_iri_m_per_km: segments,
        warnings,
    };
    let mut spectrum = Csv::with_header(["wavenumber_cycles_per_m", "density_m3"]);
    roughness.bands.iter().for_each(|band| spectrum.numbers(band).end_row());
    folder.write("spectrum.csv", spectrum.as_str())?;
    let mut table = Csv::with_header(["from_m", "to_m", "iri_m_per_km"]);
    for (at, &iri) in summary.segment_iri_m_per_km.iter().enumerate() {
        table.numbers(&[summary.segment_start(at), summary.segment_start(at + 1), iri]).end_row();
    }
    folder.write("iri.csv", table.as_str())?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::road(path, &measured, &roughness, &summary))?;
    Ok(summary)
}

impl Summary {
    /// Where a segment starts, in the file's distances.
    pub fn segment_start(&self, segment: usize) -> f64 {
        self.start_m + segment as f64 * self.segment_m
    }
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (class, roughness, waviness) = (self.iso_class, self.roughness_m3 * 1e6, self.waviness);
        writeln!(
            f,
            "ISO 8608 class {class}: roughness {roughness:.1}e-6 m³, waviness {waviness:.2}"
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
