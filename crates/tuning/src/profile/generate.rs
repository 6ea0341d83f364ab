//! Generates the profile of a random road, a bump or a sine.

use foundation::frame::{Frame, Tables};
use input::Error;
use ride::{Profile, RandomRoad, Road, Spectrum, class_roughness};
use serde::Serialize;

use crate::MOST_HEIGHTS;
use crate::file::{Bump, Sine};

/// The level road before a bump, and by default after it, in m.
const LEAD_M: f64 = 10.0;
const DEFAULT_LENGTH_M: f64 = 1000.0;
const FINEST_SPACING_M: f64 = 1e-4;

/// A road to generate.
#[derive(Clone, Debug, PartialEq)]
pub struct RoadRecipe {
    /// The kind of road.
    pub shape: RoadShape,
    /// Its length. By default that is 1000 m, or up to 10 m past a bump.
    pub length_m: Option<f64>,
    /// The distance between two heights. By default that is 0.05 m, or less for a short bump or sine.
    pub spacing_m: Option<f64>,
}

/// A kind of road.
#[derive(Clone, Debug, PartialEq)]
pub enum RoadShape {
    /// A random road of an ISO 8608 class, `A` to `H`, or of a border such as `C-D`.
    Class(String, Spectrum),
    /// A random road of any roughness.
    Random(RandomRoad),
    /// A bump, 10 m from the start.
    Bump(Bump),
    /// A sine wave.
    Sine(Sine),
}

/// The result of [`RoadRecipe::generate`].
#[derive(Clone, Debug)]
pub struct GeneratedRoad {
    /// The heights, from the distance zero.
    pub profile: Profile,
    /// Its size and its roughness.
    pub figures: GeneratedFigures,
}

/// The figures of a [`GeneratedRoad`].
#[derive(Clone, Debug, Serialize)]
pub struct GeneratedFigures {
    /// The distance from the first height to the last.
    pub length_m: f64,
    /// The distance between two heights.
    pub spacing_m: f64,
    /// The roughness that a random road was drawn with.
    pub roughness_m3: Option<f64>,
}

impl RoadRecipe {
    /// Generates the road. The seed matters only for a random one.
    pub fn generate(&self, seed: u64) -> Result<GeneratedRoad, Error> {
        let road = self.shape.road()?;
        let (wavelength, default_length) = match &self.shape {
            RoadShape::Bump(bump) => (bump.length_m, bump.length_m + 2.0 * LEAD_M),
            RoadShape::Sine(sine) => (sine.wavelength_m, DEFAULT_LENGTH_M),
            RoadShape::Class(..) | RoadShape::Random(_) => (f64::INFINITY, DEFAULT_LENGTH_M),
        };
        let spacing = self.spacing_m.unwrap_or((wavelength / 100.0).clamp(FINEST_SPACING_M, 0.05));
        let widest = (wavelength / 4.0).min(1.0);
        if !(FINEST_SPACING_M..=widest).contains(&spacing) {
            return Err(Error::in_argument(
                "spacing",
                format!("make this between {FINEST_SPACING_M} and {widest}"),
            ));
        }
        let length = self.length_m.unwrap_or(default_length);
        let shortest =
            if matches!(road, Road::Bump { .. }) { LEAD_M + wavelength } else { spacing };
        let longest = (spacing * (MOST_HEIGHTS - 1) as f64).floor();
        if !(shortest..=longest).contains(&length) {
            let advice =
                format!("at a spacing of {spacing} m, make this between {shortest} and {longest}");
            return Err(Error::in_argument("length", advice));
        }
        let steps = (length / spacing).round() as usize;
        // A bump is met after half a second, so this speed puts it at the end of the lead.
        let heights = road.heights(2.0 * LEAD_M, spacing, steps + 1, seed);
        let roughness_m3 = match road {
            Road::Random(random) => Some(random.roughness),
            _ => None,
        };
        let figures = GeneratedFigures {
            length_m: distance(steps, spacing),
            spacing_m: spacing,
            roughness_m3,
        };
        Ok(GeneratedRoad { profile: Profile { spacing, heights }, figures })
    }
}

impl RoadShape {
    fn road(&self) -> Result<Road, Error> {
        match *self {
            Self::Class(ref class, spectrum) => match class_roughness(class) {
                Some(roughness) => Ok(Road::Random(RandomRoad { roughness, spectrum })),
                None => Err(Error::in_argument("class", "use A to H, or a border such as C-D")),
            },
            Self::Random(road) if road.roughness > 0.0 && road.roughness <= 1.0 => {
                Ok(Road::Random(road))
            }
            Self::Random(_) => Err(Error::in_argument(
                "roughness",
                "give this in m³, above zero and at most 1: class C is 256e-6",
            )),
            Self::Bump(Bump { height_mm, length_m }) => {
                check_wave("bump", height_mm, length_m)?;
                Ok(Road::Bump { height: height_mm / 1000.0, length: length_m })
            }
            Self::Sine(Sine { amplitude_mm, wavelength_m }) => {
                check_wave("sine", amplitude_mm, wavelength_m)?;
                Ok(Road::Sine { amplitude: amplitude_mm / 1000.0, wavelength: wavelength_m })
            }
        }
    }
}

fn check_wave(option: &'static str, height_mm: f64, length_m: f64) -> Result<(), Error> {
    if height_mm.abs() <= 1e4 && (0.001..=1e4).contains(&length_m) {
        return Ok(());
    }
    Err(Error::in_argument(
        option,
        "give a height of at most 10000 mm, and a length of 0.001 to 10000 m",
    ))
}

/// The distance of a row. Dividing gives 0.15, where multiplying gives 0.15000000000000002.
fn distance(row: usize, spacing: f64) -> f64 {
    row as f64 / spacing.recip()
}

impl GeneratedRoad {
    /// The columns of its table.
    pub const COLUMNS: [&str; 2] = ["distance_m", "height_m"];

    /// One row of its table, which has a row for each height.
    pub fn row(&self, index: usize) -> [f64; 2] {
        // Adding zero turns -0 into 0.
        [distance(index, self.profile.spacing), self.profile.heights[index] + 0.0]
    }
}

impl Tables for GeneratedRoad {
    fn tables(&self) -> Vec<(String, Frame)> {
        let mut frame = Frame::default();
        for (column, name) in Self::COLUMNS.into_iter().enumerate() {
            frame = frame
                .numbers(name, (0..self.profile.heights.len()).map(|row| self.row(row)[column]));
        }
        vec![("road".to_owned(), frame)]
    }
}
