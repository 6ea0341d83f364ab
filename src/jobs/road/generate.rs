//! A random road, a bump or a sine, as a table.

use std::fmt;
use std::path::Path;

use input::Remedy;
use ride::{RandomRoad, Spectrum};
use serde::Deserialize;
use table::Csv;
use tuning::file::{Bump, Sine};
use tuning::{GeneratedFigures, GeneratedRoad, RoadRecipe, RoadShape};

use crate::Error;
use crate::jobs::{Saved, Summary};
use crate::store::NewFile;

/// The road to generate.
#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
pub struct Recipe {
    /// An ISO 8608 class, A to H, or a border such as C-D
    #[arg(long)]
    pub class: Option<String>,
    /// The spectral density at 0.1 cycle/m, in m³: class C is 256e-6
    #[arg(long, value_name = "M3")]
    pub roughness: Option<f64>,
    /// A raised cosine, 10 m from the start
    #[arg(long, value_name = "HEIGHT_MM,LENGTH_M", value_parser = pair, allow_hyphen_values = true)]
    pub bump: Option<[f64; 2]>,
    /// A sine
    #[arg(long, value_name = "AMPLITUDE_MM,WAVELENGTH_M", value_parser = pair)]
    pub sine: Option<[f64; 2]>,
    /// In meters [default: 1000, or 10 past a bump]
    #[arg(long, value_name = "M")]
    pub length: Option<f64>,
    /// The meters between two heights [default: 0.05, or less for a short bump or sine]
    #[arg(long, value_name = "M")]
    pub spacing: Option<f64>,
    /// A random road's spectrum: first-order, the default, or band-limited
    #[arg(long, value_name = "SHAPE", value_parser = spectrum)]
    pub spectrum: Option<Spectrum>,
}

/// The figures of a generated road, and its file.
pub type Generated = Saved<GeneratedFigures>;

/// Writes a table of `distance_m` and `height_m`.
pub fn save_generated(road: &GeneratedRoad, out: Option<&Path>) -> Result<Generated, Error> {
    let mut file = NewFile::create(out, "road", "csv")?;
    file.write(Csv::with_header(GeneratedRoad::COLUMNS).as_str())?;
    file.write_rows(road.profile.heights.len(), |row, csv| {
        csv.numbers(&road.row(row));
    })?;
    Ok(Saved { out: file.finish()?, figures: road.figures.clone() })
}

impl Recipe {
    /// The name of the first of these options that is given.
    pub(super) fn first_given(&self) -> Option<&'static str> {
        let options = [
            ("class", self.class.is_some()),
            ("roughness", self.roughness.is_some()),
            ("bump", self.bump.is_some()),
            ("sine", self.sine.is_some()),
            ("length", self.length.is_some()),
            ("spacing", self.spacing.is_some()),
            ("spectrum", self.spectrum.is_some()),
        ];
        options.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }

    /// The library's recipe, if these options name exactly one kind of road.
    pub fn to_library(&self) -> Result<RoadRecipe, input::Error> {
        if self.spectrum.is_some() && self.bump.or(self.sine).is_some() {
            return Err(input::Error::in_argument(
                "spectrum",
                "only a random road has one; leave this out",
            ));
        }
        let spectrum = self.spectrum.unwrap_or_default();
        let shape = match (&self.class, self.roughness, self.bump, self.sine) {
            (Some(class), None, None, None) => RoadShape::Class(class.clone(), spectrum),
            (None, Some(roughness), None, None) => {
                RoadShape::Random(RandomRoad { roughness, spectrum })
            }
            (None, None, Some([height_mm, length_m]), None) => {
                RoadShape::Bump(Bump { height_mm, length_m })
            }
            (None, None, None, Some([amplitude_mm, wavelength_m])) => {
                RoadShape::Sine(Sine { amplitude_mm, wavelength_m })
            }
            _ => {
                return Err(input::Error::new(
                    "give a profile to rate, or one kind of road to generate",
                )
                .with(Remedy::option("choose a class", "class"))
                .with(Remedy::option("any roughness", "roughness"))
                .with(Remedy::option("a bump", "bump"))
                .with(Remedy::option("a sine", "sine")));
            }
        };
        Ok(RoadRecipe { shape, length_m: self.length, spacing_m: self.spacing })
    }
}

/// Parses a height and a length, as `50,2`.
fn pair(text: &str) -> Result<[f64; 2], &'static str> {
    match text.split(',').map(|part| part.trim().parse::<f64>()).collect::<Vec<_>>()[..] {
        [Ok(height), Ok(length)] => Ok([height, length]),
        _ => Err("give a height in mm and a length in m, such as 50,2"),
    }
}

/// Parses a spectrum's name, in the spellings that a ride file takes too.
fn spectrum(text: &str) -> Result<Spectrum, &'static str> {
    Spectrum::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(text))
        .map_err(|_| "use first-order or band-limited")
}

impl Summary for Generated {}

impl fmt::Display for Generated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GeneratedFigures { length_m, spacing_m, .. } = self.figures;
        let out = self.out.display();
        write!(f, "Wrote {length_m:.1} m of road, a height every {spacing_m} m, to {out}")
    }
}
