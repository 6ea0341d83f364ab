//! What a search needs to know of the thing that it improves.

use std::ops::Range;

use crate::{Band, Merit, Observer};

/// Something that turns designs into curves: a solver, a program or a model of either.
pub trait Problem: Sync {
    /// The variables, objectives and constraints.
    fn definition(&self) -> &Definition;

    /// One response for each design, in order. A design has a value for each variable, in the
    /// variable's own unit. A response must not depend on the other designs in the call.
    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop>;

    /// As [`Self::simulate`]. A slow problem also tells the observer how many of the designs are
    /// done, and returns only the first responses if that asks it to stop.
    fn simulate_observed(
        &self,
        designs: &[Vec<f64>],
        _observer: Observer,
    ) -> Result<Vec<Response>, Stop> {
        self.simulate(designs)
    }

    /// The same problem solved far more finely, if this one is a quick approximation. It has the
    /// same variables, objectives and constraints, and may check its bands at more places.
    /// [`crate::selection`] verifies on it every design that a search offers.
    fn exact(&self) -> Option<Box<dyn Problem + '_>> {
        None
    }

    /// A quick approximation, if this problem is slow, has one, and has a band on every objective.
    /// It has the same definition, and gives whole responses. The [fit](crate::fit) searches it,
    /// corrected by its difference from this problem, and evaluates this one only to check.
    fn quick_model(&self) -> Option<Box<dyn Problem + '_>> {
        None
    }

    /// How exact its responses are. The fit chooses its finite-difference steps by this.
    fn precision(&self) -> Precision {
        Precision::Unknown
    }

    /// Moves a design, within the bounds, to a near one that keeps the problem's rules between its
    /// variables and has only [allowed values](Self::allowed_values). A [`Run`](crate::Run) does this
    /// to every design before it is simulated. A design that keeps the rules stays as it is.
    fn repair(&self, _design: &mut [f64]) -> Result<(), Failure> {
        Ok(())
    }

    /// The values that a variable may take, in rising order, if it may not take all within its bounds.
    fn allowed_values(&self, _variable: usize) -> Option<&[f64]> {
        None
    }

    /// How the builds of a design differ from it, under the problem's tolerances.
    fn scatter(&self, _design: &[f64]) -> Scatter {
        Scatter::None
    }

    /// One response for each build. Only a problem whose scatter is [`Scatter::Simulated`] is
    /// asked.
    fn simulate_builds(&self, builds: &[Build]) -> Vec<Response> {
        vec![Err(Failure("this problem has no tolerances".into())); builds.len()]
    }

    /// How many copies of a design go into one product, each made with errors of its own. An axle
    /// has two corners.
    fn copies_per_product(&self) -> usize {
        1
    }

    /// One result for each product. Each is made of [so many](Self::copies_per_product) of the
    /// `copies` in turn, which are designs with their errors in place.
    fn simulate_products(
        &self,
        copies: &[Vec<f64>],
        observer: Observer,
    ) -> Result<Vec<ProductResponses>, Stop> {
        Ok(each_alone(self.simulate_observed(copies, observer)?))
    }
}

/// The responses of one product, which passes only if they all do: an axle's two wheels', say.
pub type ProductResponses = Result<Vec<Vec<f64>>, Failure>;

/// Each response as that of a product of its own.
pub fn each_alone(responses: Vec<Response>) -> Vec<ProductResponses> {
    responses.into_iter().map(|response| response.map(|only| vec![only])).collect()
}

/// How many digits of a problem's responses can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// They may be rounded, as a program's printed outputs are, so the fit looks at their digits.
    Unknown,
    /// They are computed in double precision, and never rounded.
    Full,
}

/// [Repairs](Problem::repair) each design in place, and simulates it. One that cannot be repaired
/// fails, and is not simulated. If the observer stops this, only the first responses come back.
pub fn simulate_repaired(
    problem: &dyn Problem,
    designs: &mut [Vec<f64>],
    observer: Observer,
) -> Result<Vec<Response>, Stop> {
    let repairs: Vec<_> = designs.iter_mut().map(|design| problem.repair(design)).collect();
    if repairs.iter().all(Result::is_ok) {
        return problem.simulate_observed(designs, observer);
    }
    let repaired = designs.iter().zip(&repairs).filter(|(_, repair)| repair.is_ok());
    let repaired: Vec<_> = repaired.map(|(design, _)| design.clone()).collect();
    let mut responses = problem.simulate_observed(&repaired, observer)?.into_iter();
    let response = |repair: Result<(), Failure>| {
        repair.map_or_else(|failure| Some(Err(failure)), |()| responses.next())
    };
    Ok(repairs.into_iter().map_while(response).collect())
}

/// What a problem knows of the errors with which its designs are built.
#[derive(Clone, Debug, PartialEq)]
pub enum Scatter {
    /// The problem has no tolerances.
    None,
    /// The problem is quick enough to [simulate builds](Problem::simulate_builds).
    Simulated {
        /// How many independent sources of error a build has.
        sources: usize,
    },
    /// The variables of one build for each source of error, with that source one standard deviation
    /// off. The problem is slow, so a search predicts their responses.
    Designs(Vec<Vec<f64>>),
}

/// A design as it is built, with errors.
#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    /// The design's variables.
    pub design: Vec<f64>,
    /// The error of each source, in its standard deviations.
    pub errors: Vec<f64>,
}

impl Build {
    /// A design's builds with each source of error alone one standard deviation off.
    pub fn one_for_each_source(design: &[f64], sources: usize) -> Vec<Self> {
        let one_off = |source| {
            let errors = (0..sources).map(|other| f64::from(other == source)).collect();
            Self { design: design.to_vec(), errors }
        };
        (0..sources).map(one_off).collect()
    }
}

/// Each objective's curve in turn (one value for an objective without a band), and then each
/// constraint's value. Last come each band's residuals [between its
/// samples](Band::with_checks_between). A model that knows nothing of those, as a surrogate does,
/// may leave them all out.
pub type Response = Result<Vec<f64>, Failure>;

/// Why one design has no response. The search goes on without it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Failure(pub String);

/// Why a search can evaluate no more designs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The evaluations are spent.
    #[error("the budget is spent")]
    Budget,
    /// The observer asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// The problem cannot go on, whatever the design.
    #[error("{0}")]
    Broken(String),
}

/// One number that a search may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its column in tables.
    pub name: String,
    /// The least value, which is below `upper`.
    pub lower: f64,
    /// The greatest value.
    pub upper: f64,
    /// Its value in the starting design, within the bounds.
    pub start: f64,
    /// The coordinates of one hard point share a number here.
    pub hard_point: Option<usize>,
}

impl Variable {
    /// A value as a share of the range: 0 at `lower` and 1 at `upper`.
    pub fn to_unit(&self, value: f64) -> f64 {
        (value - self.lower) / (self.upper - self.lower)
    }

    /// The inverse of [`Self::to_unit`], held within the bounds. The start comes back exactly.
    pub fn from_unit(&self, share: f64) -> f64 {
        let moved = (share - self.to_unit(self.start)) * (self.upper - self.lower);
        (self.start + moved).clamp(self.lower, self.upper)
    }
}

/// One quantity to minimize.
#[derive(Clone, Debug, PartialEq)]
pub struct Objective {
    /// Its column in tables.
    pub name: String,
    /// The band that scores its curve. Without one, the response is the objective itself.
    pub band: Option<Band>,
}

/// The shape of a problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// What may change.
    pub variables: Vec<Variable>,
    /// What to minimize.
    pub objectives: Vec<Objective>,
    /// The names of values that a feasible design keeps at or below zero.
    pub constraints: Vec<String>,
}

/// A band, and where its curve is in a response.
#[derive(Clone, Debug)]
pub struct BandRows<'a> {
    /// Its place among the objectives.
    pub objective: usize,
    /// The band.
    pub band: &'a Band,
    /// The rows of the curve's samples.
    pub samples: Range<usize>,
    /// The rows of its residuals between the samples.
    pub between: Range<usize>,
}

impl<'a> BandRows<'a> {
    /// Every row that decides whether the band is met.
    pub fn rows(&self) -> impl Iterator<Item = usize> + use<> {
        self.samples.clone().chain(self.between.clone())
    }

    /// The residual in each of [`Self::rows`] that the response has.
    pub fn residuals(&self, response: &'a [f64]) -> impl Iterator<Item = f64> + use<'a> {
        let between = response.get(self.between.clone()).unwrap_or_default();
        self.band.residuals(&response[self.samples.clone()]).chain(between.iter().copied())
    }

    /// The size of the largest residual. The band is met if this is at most 1. It is NaN for a
    /// curve with a gap.
    pub fn worst_residual(&self, response: &'a [f64]) -> f64 {
        let larger =
            |worst: f64, size: f64| if size > worst || size.is_nan() { size } else { worst };
        self.residuals(response).map(f64::abs).fold(0.0, larger)
    }
}

/// How good a response is.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// One value for each objective; lower is better.
    pub objectives: Vec<f64>,
    /// The figures that compare designs as a whole.
    pub merit: Merit,
}

impl Definition {
    /// The starting design in the unit box, where methods work.
    pub fn unit_start(&self) -> Vec<f64> {
        self.variables.iter().map(|variable| variable.to_unit(variable.start)).collect()
    }

    /// A design as a point of the unit box: the inverse of [`Self::design_at`].
    pub fn point_of(&self, design: &[f64]) -> Vec<f64> {
        self.variables.iter().zip(design).map(|(variable, &x)| variable.to_unit(x)).collect()
    }

    /// A point of the unit box as a design in the variables' own units.
    pub fn design_at(&self, unit: &[f64]) -> Vec<f64> {
        self.variables.iter().zip(unit).map(|(variable, &u)| variable.from_unit(u)).collect()
    }

    /// How far a design is from the start: the root mean square of its hard points' moves, or,
    /// with no hard points, of its variables' moves as shares of their ranges.
    pub fn distance_moved(&self, design: &[f64]) -> f64 {
        let moves = self
            .variables
            .iter()
            .zip(design)
            .map(|(variable, value)| (variable, value - variable.start));
        let mut points: Vec<_> =
            self.variables.iter().filter_map(|variable| variable.hard_point).collect();
        points.dedup();
        if points.is_empty() {
            let shares =
                moves.map(|(variable, moved)| (moved / (variable.upper - variable.lower)).powi(2));
            return (shares.sum::<f64>() / design.len() as f64).sqrt();
        }
        let squares = moves
            .filter(|(variable, _)| variable.hard_point.is_some())
            .map(|(_, moved)| moved * moved);
        (squares.sum::<f64>() / points.len() as f64).sqrt()
    }

    /// Each variable's weight in the squared [`Self::distance_moved`] of a point of the unit box,
    /// scaled to sum to 1.
    pub(crate) fn distance_weights(&self) -> Vec<f64> {
        let any_point = self.variables.iter().any(|variable| variable.hard_point.is_some());
        let weight = |variable: &Variable| match variable.hard_point {
            Some(_) => (variable.upper - variable.lower).powi(2),
            None => f64::from(!any_point),
        };
        let total: f64 = self.variables.iter().map(weight).sum();
        self.variables.iter().map(|variable| weight(variable) / total).collect()
    }

    /// How many objectives have a band.
    pub fn bands(&self) -> usize {
        self.objectives.iter().filter(|objective| objective.band.is_some()).count()
    }

    /// Each objective with its place in a response.
    pub fn curves(&self) -> impl Iterator<Item = (&Objective, Range<usize>)> {
        self.objectives.iter().scan(0, |end, objective| {
            let start = *end;
            *end += objective.band.as_ref().map_or(1, Band::samples);
            Some((objective, start..*end))
        })
    }

    /// The constraints' place in a response.
    pub fn constraint_range(&self) -> Range<usize> {
        let start = self.curves().last().map_or(0, |(_, range)| range.end);
        start..start + self.constraints.len()
    }

    /// Each band with its place in a response.
    pub fn band_rows(&self) -> impl Iterator<Item = BandRows<'_>> {
        let mut end = self.constraint_range().end;
        self.curves().enumerate().filter_map(move |(objective, (own, samples))| {
            let band = own.band.as_ref()?;
            let between = end..end + band.checks_between();
            end = between.end;
            Some(BandRows { objective, band, samples, between })
        })
    }

    /// How many numbers a whole response has.
    pub fn response_len(&self) -> usize {
        self.band_rows().last().map_or(self.constraint_range().end, |rows| rows.between.end)
    }

    /// A whole response with each band's samples turned into residuals. Residuals between the
    /// samples that the response leaves out are zero.
    pub fn residuals(&self, response: &[f64]) -> Vec<f64> {
        let mut residuals = response.to_vec();
        residuals.resize(self.response_len(), 0.0);
        for BandRows { band, samples, .. } in self.band_rows() {
            residuals.splice(samples.clone(), band.residuals(&response[samples]));
        }
        residuals
    }

    /// Scores a response. One with a NaN or an infinity is a failure, never a made-up penalty.
    pub fn score(&self, response: &[f64]) -> Result<Score, Failure> {
        let undefined = |name: &str| Failure(format!("{name} is undefined"));
        // With no early exit, this loop compiles to SIMD.
        let is_finite = |values: &[f64]| values.iter().fold(true, |all, it| all & it.is_finite());
        let mut objectives = Vec::with_capacity(self.objectives.len());
        for (objective, rows) in self.curves() {
            if !is_finite(&response[rows.clone()]) {
                return Err(undefined(&objective.name));
            }
            // The loop below replaces this with the score of a curve that has a band.
            objectives.push(response[rows.start]);
        }
        let mut merit = Merit::default();
        for BandRows { objective, band, samples, between } in self.band_rows() {
            let between = response.get(between).unwrap_or_default();
            if !is_finite(between) {
                return Err(undefined(&self.objectives[objective].name));
            }
            let (value, worst_sample) = band.score(&response[samples]);
            let further = |worst: f64, it: &f64| if it.abs() > worst { it.abs() } else { worst };
            let worst = between.iter().fold(worst_sample, further);
            objectives[objective] = value;
            merit.bands_met += usize::from(worst <= 1.0);
            merit.worst_residual = merit.worst_residual.max(worst);
            if band.is_must() {
                merit.violation += (worst - 1.0).max(0.0);
            }
        }
        for (name, value) in self.constraints.iter().zip(&response[self.constraint_range()]) {
            if !value.is_finite() {
                return Err(undefined(name));
            }
            merit.violation += value.max(0.0);
        }
        merit.mean_objective = objectives.iter().sum::<f64>() / objectives.len() as f64;
        Ok(Score { objectives, merit })
    }
}
