//! A measured road's spectrum, ISO 8608 class and International Roughness Index.

use foundation::frame::{Frame, Tables};
use input::Error;
use ride::Roughness;
use serde::Serialize;

use crate::MeasuredProfile;

/// The widest spacing of heights that the IRI's procedure allows, one foot, in m.
const WIDEST_IRI_SPACING: f64 = 0.305;

/// The result of [`MeasuredProfile::rate`].
#[derive(Clone, Debug)]
pub struct RoadRating {
    /// The profile that was rated.
    pub measured: MeasuredProfile,
    /// Its spectrum, and the line fitted to that.
    pub roughness: Roughness,
    /// Its class and its IRI.
    pub figures: RoadFigures,
}

/// How rough a measured road is.
#[derive(Clone, Debug, Serialize)]
pub struct RoadFigures {
    /// The mean of the whole segments' IRI.
    pub iri_m_per_km: f64,
    /// The length of those segments together.
    pub iri_length_m: f64,
    /// The IRI of the whole length, with the rest that fills no segment.
    pub whole_length_iri_m_per_km: f64,
    /// The ISO 8608 class.
    pub iso_class: char,
    /// The spectral density at 0.1 cycle/m.
    pub roughness_m3: f64,
    /// The spectrum's exponent.
    pub waviness: f64,
    /// The wavenumbers that the roughness and the waviness are fitted to.
    pub fitted_cycles_per_m: [f64; 2],
    /// Where the judged stretch starts, in the file's distances. A level lead-in is left out.
    pub start_m: f64,
    /// That stretch's length, without a level lead-out.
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

impl RoadFigures {
    /// Where a segment starts, in the file's distances.
    pub fn segment_start(&self, segment: usize) -> f64 {
        self.start_m + segment as f64 * self.segment_m
    }
}

impl MeasuredProfile {
    /// The usual length of the IRI's segments, in m.
    pub const DEFAULT_SEGMENT_M: f64 = 20.0;

    /// Rates the profile without any level lead-in and lead-out, with an IRI for each `segment_m` meters.
    pub fn rate(self, segment_m: f64) -> Result<RoadRating, Error> {
        let (lead_in, stretch) = self.profile.uneven_stretch();
        let roughness = Roughness::new(&stretch).map_err(|cause| {
            Error::in_file(&self.path, format!("{cause}; a ride file can still drive over it"))
        })?;
        let start_m = self.start + lead_in;
        let length_m = stretch.length();
        if !(1.0..=length_m + 1e-6).contains(&segment_m) {
            return Err(Error::in_argument(
                "segment",
                format!("make this between 1 and {:.0}", length_m.floor()),
            ));
        }
        let iri = self.iri(lead_in, &stretch);
        let segments: Vec<_> = iri.segments(segment_m).into_iter().map(|iri| 1e3 * iri).collect();
        let iri_length_m = segments.len() as f64 * segment_m;

        let mut warnings = self.warnings.clone();
        if stretch.heights.len() < self.profile.heights.len() {
            let end_m = start_m + length_m;
            warnings.push(format!(
                "only {start_m:.1} to {end_m:.1} m is judged; the rest is dead level"
            ));
        }
        if stretch.spacing > WIDEST_IRI_SPACING {
            warnings.push("the IRI is meant for a height every 0.3 m or less".to_owned());
        }
        if !(1.5..=3.0).contains(&roughness.waviness) {
            warnings.push(format!(
                "the waviness is {:.1} and the classes' is 2, so no one class fits every wavelength",
                roughness.waviness
            ));
        }
        let figures = RoadFigures {
            iri_m_per_km: 1e3 * iri.between(0.0, iri_length_m),
            iri_length_m,
            whole_length_iri_m_per_km: 1e3 * iri.between(0.0, length_m),
            iso_class: roughness.class(),
            roughness_m3: roughness.level,
            waviness: roughness.waviness,
            fitted_cycles_per_m: roughness.fitted,
            start_m,
            length_m,
            spacing_m: stretch.spacing,
            segment_m,
            segment_iri_m_per_km: segments,
            warnings,
        };
        Ok(RoadRating { measured: self, roughness, figures })
    }
}

impl Tables for RoadRating {
    fn tables(&self) -> Vec<(String, Frame)> {
        let bands = &self.roughness.bands;
        let spectrum = Frame::default()
            .numbers("wavenumber_cycles_per_m", bands.iter().map(|&[wavenumber, _]| wavenumber))
            .numbers("density_m3", bands.iter().map(|&[_, density]| density));
        let figures = &self.figures;
        let segments = 0..figures.segment_iri_m_per_km.len();
        let iri = Frame::default()
            .numbers("from_m", segments.clone().map(|segment| figures.segment_start(segment)))
            .numbers("to_m", segments.map(|segment| figures.segment_start(segment + 1)))
            .numbers("iri_m_per_km", figures.segment_iri_m_per_km.iter().copied());
        vec![("spectrum".to_owned(), spectrum), ("iri".to_owned(), iri)]
    }
}
