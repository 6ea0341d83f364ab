//! Builds of a whole axle, in which each corner has errors of its own.

use std::collections::HashMap;

use foundation::random::Random;
use indexmap::IndexMap;
use search::tolerance::{Envelope, Tolerances};
use search::{Definition, Problem, ProductResponses, Response, Stop};
use serde::Serialize;
use suspension::{FigureTest, Suspension};

use crate::solver_model::SolverModel;
use crate::variables::Variables;

/// The spread of the cross angles is taken from at most this many builds, which gives its standard
/// deviation to 1%.
const BUILDS_FOR_ALIGNMENT: usize = 5000;

/// The solver, set up for an axle whose corners differ in every number.
#[derive(Debug)]
pub(crate) struct AxleBuilds {
    separate: Suspension,
    model: SolverModel,
    /// How many numbers the right corner has. Those that the file gives the left one follow them.
    right_numbers: usize,
}

/// How a figure of the whole axle spreads over the builds.
#[derive(Clone, Debug, Serialize)]
pub struct Spread {
    /// Its name in a table.
    #[serde(skip)]
    pub label: &'static str,
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub deviation: f64,
    /// The lowest value.
    pub least: f64,
    /// The highest value.
    pub most: f64,
}

impl AxleBuilds {
    /// It is `None` if the suspension as given is singular, and so has no builds.
    pub fn new(suspension: &Suspension, model: &SolverModel) -> Option<Self> {
        let separate = suspension.with_separate_corners().ok()?;
        let on_right = suspension.parameters().iter().filter(|(key, _)| !key.starts_with("left."));
        let right_numbers = on_right.map(|(_, numbers)| numbers.len()).sum();
        Some(Self { model: model.with_separate_corners(&separate), separate, right_numbers })
    }

    /// The responses of each axle, which takes its right and its left corner from two `copies` in turn.
    pub fn responses(&self, variables: &Variables, copies: &[Vec<f64>]) -> Vec<ProductResponses> {
        self.model.responses_of_wheels(&self.axles(variables, copies))
    }

    /// The right wheel's response of each axle, which has one of the `right` and one of the `left`
    /// corners. Each is given as all the numbers of the suspension.
    ///
    /// An error on the left does to the right wheel what the same error on the right does to the
    /// left wheel. So an axle that is the mirror image of another is read off that one.
    pub fn right_responses(&self, right: &[Vec<f64>], left: &[Vec<f64>]) -> Vec<Response> {
        let bits = |axle: &[f64]| Vec::from_iter(axle.iter().map(|value| value.to_bits()));
        let mut solved = Vec::new();
        // Each axle that is known, with its index among those to solve and the wheel to read there.
        let mut known = HashMap::new();
        let mut places = Vec::new();
        for (right, left) in right.iter().zip(left) {
            let axle = self.separate.with_corners_of(right, left);
            let place = known.get(&bits(&axle)).copied().unwrap_or((solved.len(), 0));
            if place.0 == solved.len() {
                if self.model.judges_both_wheels() {
                    let on_left = self.separate.values_on_left(&axle);
                    let mirrored = self.separate.with_corners_of(&on_left[..right.len()], right);
                    known.insert(bits(&mirrored), (place.0, 1));
                }
                known.insert(bits(&axle), place);
                solved.push(axle);
            }
            places.push(place);
        }
        let responses = self.model.responses_of_wheels(&solved);
        let read = |(index, wheel): (usize, usize)| match &responses[index] {
            Ok(wheels) => Ok(wheels[wheel].clone()),
            Err(failure) => Err(failure.clone()),
        };
        places.into_iter().map(read).collect()
    }

    fn axles(&self, variables: &Variables, copies: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let axle = |pair: &[Vec<f64>]| {
            self.separate.with_corners_of(&variables.apply(&pair[0]), &variables.apply(&pair[1]))
        };
        copies.chunks_exact(2).map(axle).collect()
    }

    /// The spread of cross camber, cross caster and total toe at rest, by their keys.
    pub fn alignment(
        &self,
        variables: &Variables,
        (tolerances, design): (&Tolerances, &[f64]),
        builds: usize,
        rng: &mut Random,
    ) -> IndexMap<&'static str, Spread> {
        let mut figures = self.separate.figures();
        figures.retain(|figure| figure.output.compares_wheels());
        let copies = 0..2 * builds.min(BUILDS_FOR_ALIGNMENT);
        let copies: Vec<_> = copies.map(|_| tolerances.draw(design, rng)).collect();
        let test = FigureTest::new(&self.separate, &figures);
        let measured = test.run_many(&self.axles(variables, &copies));
        let spreads = figures.iter().enumerate().map(|(index, figure)| {
            let values = measured.iter().map(|build| build.values[index]);
            let all = Envelope::of(values.filter(|value| value.is_finite()));
            let Envelope { least, most, mean, .. } = all;
            (
                figure.name,
                Spread { label: figure.label, mean, deviation: all.deviation(), least, most },
            )
        });
        spreads.collect()
    }
}

/// A study whose designs change the right corner, while the left one stays as it is drawn. Its rates
/// are those by one corner's errors, which also move a difference between the wheels.
pub(crate) struct OneCornerOff<'a> {
    pub definition: &'a Definition,
    pub variables: &'a Variables,
    pub axle: &'a AxleBuilds,
}

impl Problem for OneCornerOff<'_> {
    fn definition(&self) -> &Definition {
        self.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        let AxleBuilds { separate, model, right_numbers } = self.axle;
        let axle = |design: &Vec<f64>| {
            let changed = self.variables.apply(design);
            // A number that only the left corner has is changed there.
            let left =
                [&self.variables.values[..*right_numbers], &changed[*right_numbers..]].concat();
            separate.with_corners_of(&changed, &left)
        };
        Ok(model.responses(&Vec::from_iter(designs.iter().map(axle))))
    }
}
