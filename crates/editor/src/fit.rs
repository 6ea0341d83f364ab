//! A fit that runs beside the editor, and the choices that it gives.

use search::{Observer, Problem};
use serde::Serialize;
use study::{SearchOptions, Study};

use crate::files::Texts;
use crate::refusal::Refusal;

/// The page lists at most this many designs.
const MOST_CHOICES: usize = 12;

/// A fit that has not started. It borrows nothing, so it can run on another thread.
#[derive(Clone, Debug)]
pub struct FitTask {
    pub(crate) study: Study,
    /// The documents that it starts from.
    pub(crate) texts: Texts,
}

/// What a fit found.
#[derive(Clone, Debug)]
pub struct Fitted {
    pub(crate) choices: Vec<Choice>,
    pub(crate) texts: Texts,
}

/// One design that a fit offers. It is verified over its whole motion.
#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    /// What singles it out, such as `best` or `least moved`.
    pub roles: Vec<&'static str>,
    /// How many bands it meets.
    pub bands_met: usize,
    /// Whether it keeps every constraint.
    pub is_feasible: bool,
    /// The least margin of any band that it meets: 0 on an edge, and 1 in the middle of every band.
    pub least_margin: f64,
    /// The root mean square of its hard points' moves in mm, if the study varies any.
    pub moved_mm: Option<f64>,
    /// All the model's numbers.
    #[serde(skip)]
    pub(crate) values: Vec<f64>,
}

impl FitTask {
    /// Searches as `jounce optimize` does. If the observer stops it, the choices are those so far.
    pub fn run(self, observer: Observer) -> Result<Fitted, Refusal> {
        let Self { study, texts } = self;
        let found = study.optimize(SearchOptions::default(), observer);
        let mut designs = found.map_err(|error| Refusal::new(error.to_string()))?.selection.designs;
        designs.sort_by_key(|offered| offered.roles.is_empty());
        let definition = study.definition();
        let has_points = definition.variables.iter().any(|variable| variable.hard_point.is_some());
        let choices = designs.iter().take(MOST_CHOICES).map(|offered| Choice {
            roles: offered.roles.iter().map(|role| role.name()).collect(),
            bands_met: offered.score.merit.bands_met,
            is_feasible: offered.score.merit.is_feasible(),
            least_margin: offered.least_margin,
            moved_mm: has_points.then(|| definition.distance_moved(&offered.design)),
            values: study.values_with(&offered.design),
        });
        Ok(Fitted { choices: choices.collect(), texts })
    }
}
