//! Methods against each other: runs at one budget, and k on their pooled designs.

use std::collections::HashSet;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use foundation::random::stream;

use crate::choice::choose;
use crate::sampling::latin_hypercube;
use crate::selection::verify;
use crate::{
    Definition, History, Method, Observer, Outcome, Precision, Problem, Response, Run, Stop,
};

/// A method, or the baseline that any should beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Entrant {
    /// A way to search.
    Method(Method),
    /// Latin hypercubes over the whole box.
    Random,
}

impl Entrant {
    /// Every method, and then the baseline.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Method::ALL.map(Self::Method).into_iter().chain([Self::Random])
    }

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Method(method) => method.name(),
            Self::Random => "random",
        }
    }
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::all().find(|entrant| entrant.name().eq_ignore_ascii_case(name.trim()));
        known.ok_or_else(|| {
            format!("unknown method; {}", input::did_you_mean(name, Self::all().map(Self::name)))
        })
    }
}

impl TryFrom<String> for Entrant {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

/// Spends a run on [`Entrant::Random`].
pub fn sample_at_random(run: &mut Run, seed: u64) -> Outcome {
    const BATCH: usize = 4096;
    let variables = run.definition().variables.len();
    let random = &mut stream(seed, 0);
    let mut stop = None;
    while run.remaining() > 0 && stop.is_none() {
        stop = run.evaluate(&latin_hypercube(run.remaining().min(BATCH), variables, random)).err();
    }
    Outcome { stop, ..Outcome::default() }
}

/// A problem with a stopwatch, which tells a model's time from a method's own.
pub struct Timed<'a> {
    problem: &'a dyn Problem,
    nanoseconds: AtomicU64,
}

impl<'a> Timed<'a> {
    /// The problem, with the stopwatch at zero.
    pub fn new(problem: &'a dyn Problem) -> Self {
        Self { problem, nanoseconds: AtomicU64::new(0) }
    }

    /// The wall time spent in simulating so far.
    pub fn seconds(&self) -> f64 {
        self.nanoseconds.load(Ordering::Relaxed) as f64 * 1e-9
    }

    fn time<R>(&self, work: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = work();
        self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }
}

impl Problem for Timed<'_> {
    fn definition(&self) -> &Definition {
        self.problem.definition()
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        self.time(|| self.problem.simulate(designs))
    }

    fn simulate_observed(
        &self,
        designs: &[Vec<f64>],
        observer: Observer,
    ) -> Result<Vec<Response>, Stop> {
        self.time(|| self.problem.simulate_observed(designs, observer))
    }

    fn exact(&self) -> Option<Box<dyn Problem + '_>> {
        self.problem.exact()
    }

    fn precision(&self) -> Precision {
        self.problem.precision()
    }

    fn repair(&self, design: &mut [f64]) -> Result<(), crate::Failure> {
        self.problem.repair(design)
    }

    fn allowed_values(&self, variable: usize) -> Option<&[f64]> {
        self.problem.allowed_values(variable)
    }
}

/// The designs that several runs offer. k is relative to a set, so only here can theirs be
/// compared.
pub struct Pool<'a> {
    definition: &'a Definition,
    history: History,
    /// Each row's entrant and seed.
    origins: Vec<(Entrant, u64)>,
    seen: HashSet<(Entrant, Vec<u64>)>,
}

/// One design of a pool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pooled {
    /// Its row in the pool's history.
    pub row: usize,
    /// Who found it.
    pub entrant: Entrant,
    /// The first seed with which it was found.
    pub seed: u64,
    /// Its k among the pool's feasible designs. An infeasible one has none.
    pub k: Option<i32>,
}

impl<'a> Pool<'a> {
    /// An empty pool.
    pub fn new(definition: &'a Definition) -> Self {
        let history = History::new(definition);
        Self { definition, history, origins: Vec::new(), seen: HashSet::new() }
    }

    /// Verifies and adds the top `count` designs of a run. One that the entrant has found before,
    /// with this seed or another, counts once.
    pub fn add(&mut self, entrant: Entrant, seed: u64, run: &Run, outcome: &Outcome, count: usize) {
        let history = run.history();
        let findings = outcome.findings.as_ref();
        let shortlist = findings.map(|findings| findings.shortlist.as_slice());
        let chosen = choose(self.definition, history, shortlist, count);
        let designs: Vec<_> = chosen.iter().map(|own| history.design(own.row)).collect();
        for (design, verified) in designs.iter().zip(verify(run.problem(), &designs)) {
            let Ok(verified) = verified else { continue };
            if self.seen.insert((entrant, design.iter().map(|value| value.to_bits()).collect())) {
                self.history.push(design, &verified.score);
                self.origins.push((entrant, seed));
            }
        }
    }

    /// The designs and their scores.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Every design, in the order of [`choose`].
    pub fn ranked(&self) -> Vec<Pooled> {
        let merits = self.history.merits();
        let chosen = choose(self.definition, &self.history, None, merits.len());
        let feasible = chosen.iter().filter(|design| merits[design.row].is_feasible());
        let mut others: Vec<_> =
            (0..merits.len()).filter(|&row| !merits[row].is_feasible()).collect();
        others.sort_by(|&a, &b| merits[a].by_standing_and_mean(&merits[b]));
        let rows = feasible.map(|design| (design.row, Some(design.k)));
        (rows.chain(others.into_iter().map(|row| (row, None))))
            .map(|(row, k)| Pooled {
                row,
                entrant: self.origins[row].0,
                seed: self.origins[row].1,
                k,
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::{Objective, Progress, Variable};

    /// The variables are four objectives and a constraint.
    struct Echo(Definition);

    impl Problem for Echo {
        fn definition(&self) -> &Definition {
            &self.0
        }

        fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
            Ok(designs.iter().cloned().map(Ok).collect())
        }
    }

    #[test]
    fn k_is_taken_across_runs_and_only_among_feasible_designs() {
        let variable =
            Variable { name: "x".into(), lower: 0.0, upper: 1.0, start: 0.0, hard_point: None };
        let echo = Echo(Definition {
            variables: vec![variable; 5],
            objectives: vec![Objective { name: "f".into(), band: None }; 4],
            constraints: vec!["g".into()],
        });
        let [fit, kemoga] = [Method::Fit, Method::Kemoga].map(Entrant::Method);
        let mut pool = Pool::new(&echo.0);
        // Alone in its run, each has k = 3.
        for (entrant, seed, design) in [
            (Entrant::Random, 0, [0.0, 0.0, 0.0, 0.0, 1.0]),
            (kemoga, 0, [0.5, 0.5, 0.5, 0.25, 0.0]),
            (kemoga, 1, [0.5, 0.5, 0.5, 0.75, 0.0]),
            (fit, 0, [0.25, 0.25, 0.25, 1.0, 0.0]),
            (fit, 1, [0.25, 0.25, 0.25, 1.0, 0.0]),
        ] {
            let observer = &mut |_: &Progress| ControlFlow::Continue(());
            let mut run = Run::new(&echo, 1, observer);
            run.evaluate(&[design.into()]).unwrap();
            pool.add(entrant, seed, &run, &Outcome::default(), 10);
        }
        let ranked: Vec<_> =
            pool.ranked().iter().map(|one| (one.entrant, one.seed, one.k)).collect();
        let baseline = (Entrant::Random, 0, None);
        assert_eq!(
            ranked,
            [(fit, 0, Some(2)), (kemoga, 0, Some(0)), (kemoga, 1, Some(-1)), baseline]
        );
    }
}
