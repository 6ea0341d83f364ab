//! A study judged over its whole motion, whatever its number of samples.

use foundation::frame::Frame;
use search::{Definition, Problem};

use crate::between;
use crate::study::{Model, Study};

/// How one design stands against a study's bands and constraints. Whatever is not known, because
/// the design locks or has not been simulated, is NaN.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// Each objective's samples, and then each constraint's excess, as in a
    /// [`search::Response`].
    pub response: Vec<f64>,
    /// One for each target.
    pub bands: Vec<BandAssessment>,
}

impl Assessment {
    /// The assessment of a design of which nothing is known.
    pub fn unknown(definition: &Definition) -> Self {
        let band = BandAssessment {
            objective: f64::NAN,
            worst_residual: f64::NAN,
            worst_at: f64::NAN,
            leaves_between_samples: false,
        };
        Self {
            response: vec![f64::NAN; definition.constraint_range().end],
            bands: vec![band; definition.bands()],
        }
    }

    /// How many of the bands it meets.
    pub fn bands_met(&self) -> usize {
        self.bands.iter().filter(|band| band.is_met()).count()
    }
}

/// How a curve lies in its band.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BandAssessment {
    /// The mean score of its samples.
    pub objective: f64,
    /// Its farthest distance from the band's middle, in half-widths, over the whole sweep.
    pub worst_residual: f64,
    /// The swept input at or near that place.
    pub worst_at: f64,
    /// Whether it leaves the band although every sample is inside.
    pub leaves_between_samples: bool,
}

impl BandAssessment {
    /// Whether the curve is inside its band everywhere.
    pub fn is_met(&self) -> bool {
        self.worst_residual <= 1.0
    }
}

impl Study {
    /// A design's targeted curves beside their bands: a row for each sample of each. That costs no
    /// outside simulation.
    pub fn curves(&self, design: &[f64]) -> Frame {
        let samples = || {
            self.targets().iter().flat_map(|target| {
                target.inputs.iter().map(move |&at| (target, target.limits_at(at)))
            })
        };
        Frame::default()
            .texts("target", samples().map(|(target, _)| &target.name))
            .numbers("at", samples().map(|(_, edges)| edges.at))
            .numbers("lower", samples().map(|(_, edges)| edges.lower))
            .numbers("upper", samples().map(|(_, edges)| edges.upper))
            .numbers("value", self.known_response(design).into_iter().take(samples().count()))
    }

    /// Judges designs over their whole motion. That costs no outside simulation.
    pub fn assess(&self, designs: &[Vec<f64>]) -> Vec<Assessment> {
        let study = self.at_exact_resolution().unwrap_or_else(|| self.clone());
        study.known_responses(designs).iter().map(|response| study.assessment(response)).collect()
    }

    /// Judges any variant of its suspension or its car, given by all its numbers, as a search would.
    /// That is many times faster than [`Self::assess`], and interpolates between fewer rows.
    pub fn assess_quickly(&self, values: &[f64]) -> Assessment {
        match &self.model {
            Model::Solver { quick, .. } => {
                self.assessment(&quick.partial_responses(&[values.to_vec()])[0])
            }
            Model::Outside(_) => Assessment::unknown(self.definition()),
        }
    }

    /// The assessment of one of its own responses.
    fn assessment(&self, response: &[f64]) -> Assessment {
        let definition = self.definition();
        // The swept input at each of a target's samples, and then at each of its checks between them.
        let places = |index: usize| {
            let target = &self.targets()[index];
            let mut places = target.inputs.clone();
            match &self.model {
                Model::Solver { quick, .. } => places.extend(quick.places_between(index)),
                Model::Outside(_) => places.extend(between::returned::places(target)),
            }
            places
        };
        let bands = definition.band_rows().map(|rows| {
            let worst_residual = rows.worst_residual(response);
            let worst = rows.residuals(response).position(|own| own.abs() == worst_residual);
            let (objective, worst_sample) = rows.band.score(&response[rows.samples.clone()]);
            BandAssessment {
                objective: if worst_residual.is_nan() { f64::NAN } else { objective },
                worst_residual,
                worst_at: worst.map_or(f64::NAN, |place| places(rows.objective)[place]),
                leaves_between_samples: worst_sample <= 1.0 && worst_residual > 1.0,
            }
        });
        let known = response[..definition.constraint_range().end].to_vec();
        Assessment { response: known, bands: bands.collect() }
    }
}
