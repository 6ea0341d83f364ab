//! A study judged over its whole motion, whatever its number of samples.

use search::{Build, Definition, Problem, Response, Scatter, Stop};

use crate::rig::Rig;
use crate::study::Model;
use crate::{Study, between};

/// A study on the built-in solver, with its sweeps solved in many more steps.
pub(crate) struct ExactStudy<'a> {
    study: &'a Study,
    rig: &'a Rig,
    definition: Definition,
}

impl<'a> ExactStudy<'a> {
    /// There is none for an outside simulator, whose results are all that is known.
    pub fn new(study: &'a Study) -> Option<Self> {
        let Model::Solver { exact: rig, .. } = &study.model else { return None };
        let objectives = rig.objectives(study.targets());
        Some(Self { study, rig, definition: Definition { objectives, ..study.definition.clone() } })
    }
}

impl Problem for ExactStudy<'_> {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        Ok(self.rig.respond(&self.study.variables.apply_all(designs)))
    }

    fn scatter(&self, design: &[f64]) -> Scatter {
        self.study.scatter(design)
    }

    fn simulate_builds(&self, builds: &[Build]) -> Vec<Response> {
        self.rig.respond(&self.study.tolerances.apply(&self.study.variables, builds))
    }
}

/// How one design stands against a study's bands and constraints. Whatever is not known, because
/// the design locks or has not been simulated, is NaN.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// Each objective's samples, and then each constraint's excess, as in a [`Response`].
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
    /// Judges designs over their whole motion. That costs no outside simulation.
    pub fn assess(&self, designs: &[Vec<f64>]) -> Vec<Assessment> {
        let exact = ExactStudy::new(self);
        let definition = exact.as_ref().map_or(&self.definition, |exact| &exact.definition);
        let responses = match &exact {
            Some(ExactStudy { rig, .. }) => {
                let measured = rig.measure(&self.variables.apply_all(designs));
                measured.into_iter().map(|curves| curves.values).collect()
            }
            None => self.known_responses(designs),
        };
        let places = |index: usize| {
            let target = &self.targets()[index];
            let mut places = target.inputs.clone();
            match &exact {
                Some(ExactStudy { rig, .. }) => places.extend(rig.between[index].places()),
                None => places.extend(between::returned::places(target)),
            }
            places
        };
        let assess = |response: &Vec<f64>| {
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
        };
        responses.iter().map(assess).collect()
    }
}
