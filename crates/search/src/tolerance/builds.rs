//! Monte Carlo: a tally of builds that takes the same memory however many there are.

use foundation::random::Random;
use serde::Serialize;

use super::Tolerances;
use crate::sensitivity::Rates;
use crate::{BandRows, Definition, Failure, Observer, Problem, ProductResponses, Progress, Stop};

/// Builds are simulated in blocks whose responses have about this many numbers in all.
const NUMBERS_PER_BLOCK: usize = 1 << 19;

/// The share of builds that pass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Yield {
    /// The share among those that were simulated.
    pub share: f64,
    /// Wilson's 95% confidence interval of the true share.
    pub interval: [f64; 2],
}

impl Yield {
    /// The yield if `passed` of `builds` pass.
    pub fn new(passed: usize, builds: usize) -> Self {
        const Z: f64 = 1.959_963_984_540_054;
        let good = passed as f64;
        let all = builds as f64;
        let share = good / all;
        let middle = (good + 0.5 * Z * Z) / (all + Z * Z);
        let half = Z * (good * (1.0 - share) + 0.25 * Z * Z).sqrt() / (all + Z * Z);
        Self {
            share,
            interval: [(middle - half).clamp(0.0, share), (middle + half).clamp(share, 1.0)],
        }
    }
}

/// The spread of one number of the response, over the builds that have one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Envelope {
    /// The lowest value.
    pub least: f64,
    /// The highest value.
    pub most: f64,
    /// The mean.
    pub mean: f64,
    /// The mean square distance from the mean.
    variance: f64,
}

impl Envelope {
    const EMPTY: Self = Self { least: f64::NAN, most: f64::NAN, mean: 0.0, variance: 0.0 };

    /// The spread of some values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut envelope = Self::EMPTY;
        for (count, value) in (1..).zip(values) {
            envelope.add(value, 1.0 / f64::from(count));
        }
        envelope
    }

    /// The standard deviation.
    pub fn deviation(&self) -> f64 {
        self.variance.sqrt()
    }

    /// Welford's update, with a value whose `weight` is one over the count.
    fn add(&mut self, value: f64, weight: f64) {
        let difference = value - self.mean;
        self.mean += weight * difference;
        self.variance += weight * (difference * (value - self.mean) - self.variance);
        (self.least, self.most) = (self.least.min(value), self.most.max(value));
    }
}

/// Where a band or a constraint is most at risk, and from what.
#[derive(Clone, Debug, PartialEq)]
pub struct Blame {
    /// The row of the response whose mean and three deviations extend farthest out.
    pub row: usize,
    /// Each tolerance's share of the variance there, by a linear model.
    pub shares: Vec<f64>,
}

/// What came of a design's builds. A *check* is a band or, after the bands, a constraint.
#[derive(Clone, Debug, PartialEq)]
pub struct Builds {
    /// How many were simulated.
    pub count: usize,
    /// How many pass every check that is required.
    pub passed: usize,
    /// How many have no response. They pass no check.
    pub failures: usize,
    /// The cause of the first of those.
    pub first_failure: Option<Failure>,
    /// How many break a constraint.
    pub infeasible: usize,
    /// How many pass each check.
    pub passed_by_check: Vec<usize>,
    /// The spread of each number of the response.
    pub envelopes: Vec<Envelope>,
    /// How many responses those hold. A build may have several.
    responses: usize,
}

/// Something that a build must pass.
pub(super) enum Check<'a> {
    Band(BandRows<'a>),
    /// A constraint, by its row of the response.
    Constraint(usize),
}

impl<'a> Check<'a> {
    pub fn all(definition: &'a Definition) -> Vec<Self> {
        let constraints = definition.constraint_range().map(Self::Constraint);
        definition.band_rows().map(Self::Band).chain(constraints).collect()
    }

    pub fn holds(&self, response: &[f64]) -> bool {
        match self {
            Self::Band(band) => band.residuals(response).all(|residual| residual.abs() <= 1.0),
            Self::Constraint(row) => response[*row] <= 0.0,
        }
    }
}

impl Builds {
    /// Simulates `count` builds of a design, or fewer if the observer stops it. A build need not
    /// pass the checks that are `waived`.
    pub fn simulate(
        problem: &dyn Problem,
        tolerances: &Tolerances,
        design: &[f64],
        waived: &[usize],
        count: usize,
        rng: &mut Random,
        observer: Observer,
    ) -> Result<Self, Stop> {
        let definition = problem.definition();
        let checks = Check::all(definition);
        let rows = definition.constraint_range().end;
        let mut builds = Self {
            count: 0,
            passed: 0,
            failures: 0,
            first_failure: None,
            infeasible: 0,
            passed_by_check: vec![0; checks.len()],
            envelopes: vec![Envelope::EMPTY; rows],
            responses: 0,
        };
        let block = (NUMBERS_PER_BLOCK / rows).clamp(256, 1024);
        while builds.count < count {
            let first = builds.count;
            let size = block.min(count - builds.count);
            let copies = 0..size * problem.copies_per_product();
            let drawn: Vec<_> = copies.map(|_| tolerances.draw(design, rng)).collect();
            let in_block = &mut |block: &Progress| {
                observer(&Progress::of_count(first + block.evaluations, count))
            };
            for responses in problem.simulate_products(&drawn, in_block)? {
                builds.add(definition, &checks, waived, responses);
            }
            if observer(&Progress::of_count(builds.count, count)).is_break()
                || builds.count < first + size
            {
                break;
            }
        }
        Ok(builds)
    }

    fn add(
        &mut self,
        definition: &Definition,
        checks: &[Check],
        waived: &[usize],
        got: ProductResponses,
    ) {
        self.count += 1;
        let whole = |response: Vec<f64>| match response.iter().sum::<f64>().is_finite() {
            true => Ok(response),
            false => definition.score(&response).map(|_| response),
        };
        let responses: Vec<_> = match got.and_then(|all| all.into_iter().map(whole).collect()) {
            Ok(responses) => responses,
            Err(failure) => {
                self.failures += 1;
                self.first_failure.get_or_insert(failure);
                return;
            }
        };
        let mut passes = true;
        let mut is_feasible = true;
        for (index, check) in checks.iter().enumerate() {
            let holds = responses.iter().all(|response| check.holds(response));
            self.passed_by_check[index] += usize::from(holds);
            passes &= holds || waived.contains(&index);
            is_feasible &= holds || matches!(check, Check::Band(_));
        }
        self.passed += usize::from(passes);
        self.infeasible += usize::from(!is_feasible);
        for response in responses {
            self.responses += 1;
            let weight = 1.0 / self.responses as f64;
            self.envelopes.iter_mut().zip(response).for_each(|(all, value)| all.add(value, weight));
        }
    }

    /// The yield of all checks together.
    pub fn together(&self) -> Yield {
        Yield::new(self.passed, self.count)
    }

    /// The yield of one check.
    pub fn of_check(&self, check: usize) -> Yield {
        Yield::new(self.passed_by_check[check], self.count)
    }

    /// The sample whose mean and three deviations extend farthest toward the band's edges, or past
    /// them.
    fn most_at_risk(&self, BandRows { band, samples, .. }: &BandRows) -> usize {
        let risk = |&row: &usize| {
            let envelope = &self.envelopes[row];
            let sample = row - samples.start;
            let lower = band.lower()[sample];
            let upper = band.upper()[sample];
            let size = |deviations: f64| {
                band.edges()
                    .residual(envelope.mean + deviations * envelope.deviation(), lower, upper)
                    .abs()
            };
            size(-3.0).max(size(3.0))
        };
        samples.clone().max_by(|a, b| risk(a).total_cmp(&risk(b))).unwrap_or_default()
    }

    /// Each check's blame, from the rates along [`Tolerances::probes`].
    pub fn blame(&self, definition: &Definition, rates: &Rates) -> Vec<Blame> {
        let blame = |check: Check| {
            let row = match check {
                Check::Band(band) => self.most_at_risk(&band),
                Check::Constraint(row) => row,
            };
            // Every source has the same distribution, so variances go as the squared rates. A
            // source that fails at both its ends has none.
            let squares = || rates.by_probe.iter().map(|rates| rates[row].powi(2).max(0.0));
            let total = squares().sum::<f64>().max(f64::MIN_POSITIVE);
            Blame { row, shares: squares().map(|square| square / total).collect() }
        };
        Check::all(definition).into_iter().map(blame).collect()
    }
}

/// Whether a response passes each check.
pub fn checks_passed(definition: &Definition, response: &[f64]) -> Vec<bool> {
    Check::all(definition).iter().map(|check| check.holds(response)).collect()
}
