//! Searches a car's dampers: a scan from soft to firm, a descent to the goal, descents along the
//! front of comfort against road holding, and last that front's widest gaps.
//!
//! Every design is driven over the same road, so its figures are smooth in its rates, and the fit
//! can descend on their logarithms.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use foundation::progress::{Observer, Progress};
use search::{Definition, Failure, Objective, Precision, Problem, Response, Run, Stop, fit};
use shock::FourRates;

use super::front::{distance, front_of};
use super::rig::{RideQuality, Rig};
use super::space::Space;
use crate::TuneError;

/// The search stays this share inside each limit, so that rounding the rates does not break it.
const MARGIN: f64 = 1e-3;
/// How many designs the scan has, besides the one that is nearest to the file's.
const SCANNED: usize = 11;
/// The shares of the remaining budget for the goal, and for the front. The rest fills gaps.
const GOAL_SHARE: f64 = 0.5;
const FRONT_SHARE: f64 = 0.38;
/// How many gaps are filled at once.
const GAPS_AT_ONCE: usize = 4;

/// A design that was driven.
#[derive(Clone, Debug)]
pub(crate) struct Tried {
    pub design: Vec<f64>,
    pub quality: RideQuality,
}

/// What one descent minimizes.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// The rig's goal, within every limit.
    Goal,
    /// Comfort and road holding, within the limit on travel.
    Front,
}

/// One descent's problem.
struct Descent<'a> {
    rig: &'a dyn Rig,
    aim: Aim,
    definition: Definition,
    tried: Mutex<Vec<Tried>>,
}

/// A search of one rig's dampers.
pub(crate) struct Search<'a, 'o> {
    rig: &'a dyn Rig,
    observer: Observer<'o>,
    budget: usize,
    seed: u64,
    /// The keys of the limits.
    limits: Vec<&'static str>,
    pub evaluations: usize,
    /// The designs whose drives did not fail, in their order.
    pub tried: Vec<Tried>,
}

/// The set of dampers that a design stands for.
pub(crate) fn dampers_of(rig: &dyn Rig, design: &[f64]) -> Vec<FourRates> {
    let parts = rig.spaces().iter().zip(design.chunks(Space::VARIABLES));
    parts.map(|(space, own)| space.damper(own)).collect()
}

/// Orders the better design first: by how far it is beyond the limits, and then by the goal.
pub(crate) fn by_goal(rig: &dyn Rig, a: &RideQuality, b: &RideQuality) -> std::cmp::Ordering {
    let excess = |it: &RideQuality| it.greatest_share().max(1.0);
    let cost = |it: &RideQuality| rig.goal().cost(it, it.tire_load_variation_pct);
    excess(a).total_cmp(&excess(b)).then(cost(a).total_cmp(&cost(b)))
}

fn drive(rig: &dyn Rig, designs: &[Vec<f64>]) -> Vec<Result<Tried, String>> {
    let sets: Vec<_> = designs.iter().map(|design| dampers_of(rig, design)).collect();
    let drives = rig.drive_all(&sets).into_iter().zip(designs);
    drives.map(|(drive, design)| Ok(Tried { design: design.clone(), quality: drive? })).collect()
}

impl<'a, 'o> Search<'a, 'o> {
    /// Spends the budget. `start` is how the file's own dampers ride.
    pub fn run(
        rig: &'a dyn Rig,
        start: &RideQuality,
        budget: usize,
        seed: u64,
        observer: Observer<'o>,
    ) -> Result<Self, TuneError> {
        let limits = start.limit_shares.keys().copied().collect();
        let mut search =
            Self { rig, observer, budget, seed, limits, evaluations: 0, tried: Vec::new() };
        search.scan()?;
        let remaining = budget - search.evaluations;
        let share = |share: f64| (share * remaining as f64) as usize;
        search.descend(Aim::Goal, share(GOAL_SHARE))?;
        search.descend(Aim::Front, share(FRONT_SHARE))?;
        search.fill_gaps()?;
        Ok(search)
    }

    /// Drives the design nearest to the file's, and others from the softest to the firmest. Firmness
    /// decides most of a ride, so these already outline the front, and the descents start near it.
    fn scan(&mut self) -> Result<(), TuneError> {
        let spaces = self.rig.spaces();
        let own = spaces.iter().flat_map(Space::variables).map(|variable| variable.start).collect();
        let scanned = (0..SCANNED).map(|step| {
            let share = step as f64 / (SCANNED - 1) as f64;
            spaces.iter().flat_map(|space| space.by_firmness(share)).collect()
        });
        let designs: Vec<_> = [own].into_iter().chain(scanned).take(self.budget).collect();
        let drives = drive(self.rig, &designs);
        if let (Err(cause), true) = (&drives[0], drives.iter().all(Result::is_err)) {
            return Err(TuneError::NoDrive(cause.clone()));
        }
        self.add(drives)
    }

    /// Counts and keeps some drives, and tells the observer.
    fn add(&mut self, drives: Vec<Result<Tried, String>>) -> Result<(), TuneError> {
        self.evaluations += drives.len();
        self.tried.extend(drives.into_iter().flatten());
        match (self.observer)(&Progress::of_count(self.evaluations, self.budget)) {
            ControlFlow::Break(()) => Err(TuneError::Interrupted),
            ControlFlow::Continue(()) => Ok(()),
        }
    }

    /// Runs the fit from the best design so far.
    fn descend(&mut self, aim: Aim, budget: usize) -> Result<(), TuneError> {
        if budget == 0 {
            return Ok(());
        }
        let mut variables: Vec<_> = self.rig.spaces().iter().flat_map(Space::variables).collect();
        let best = self.tried.iter().min_by(|a, b| by_goal(self.rig, &a.quality, &b.quality));
        for (variable, &value) in variables.iter_mut().zip(best.iter().flat_map(|it| &it.design)) {
            variable.start = value.clamp(variable.lower, variable.upper);
        }
        let objectives: &[&str] = match aim {
            Aim::Goal => &["the goal"],
            Aim::Front => &["the Wk acceleration", "the tire load's variation"],
        };
        let objective = |name: &&str| Objective { name: (*name).to_owned(), band: None };
        let held =
            self.limits.iter().filter(|&&key| aim == Aim::Goal || key != RideQuality::TIRE_LIMIT);
        let definition = Definition {
            variables,
            objectives: objectives.iter().map(objective).collect(),
            constraints: held.map(|&key| key.to_owned()).collect(),
        };
        let problem = Descent { rig: self.rig, aim, definition, tried: Mutex::default() };
        let (spent, whole) = (self.evaluations, self.budget);
        let observer = &mut |own: &Progress| {
            (self.observer)(&Progress::of_count(spent + own.evaluations, whole))
        };
        let mut run = Run::new(&problem, budget, observer);
        let ending = fit::search(&mut run, self.seed, &mut fit::Findings::default());
        let evaluations = run.progress().evaluations;
        drop(run);
        self.evaluations += evaluations;
        self.tried.extend(problem.tried.into_inner().unwrap_or_else(PoisonError::into_inner));
        if ending == Err(Stop::Interrupted) { Err(TuneError::Interrupted) } else { Ok(()) }
    }

    /// Tries the design halfway between the neighbors on the front that are farthest apart.
    fn fill_gaps(&mut self) -> Result<(), TuneError> {
        let mut halved = Vec::new();
        while self.evaluations < self.budget {
            let qualities: Vec<_> = self.tried.iter().map(|it| &it.quality).collect();
            let front = front_of(&qualities);
            let neighbors = front.windows(2).map(|pair| [pair[0], pair[1]]);
            let mut gaps: Vec<_> = neighbors.filter(|gap| !halved.contains(gap)).collect();
            let width = |&[from, to]: &[usize; 2]| distance(qualities[from], qualities[to]);
            gaps.sort_by(|a, b| width(b).total_cmp(&width(a)));
            gaps.truncate(GAPS_AT_ONCE.min(self.budget - self.evaluations));
            if gaps.is_empty() {
                break;
            }
            let halfway = |gap: &[usize; 2]| {
                let [from, to] = gap.map(|index| &self.tried[index].design);
                from.iter().zip(to).map(|(from, to)| 0.5 * (from + to)).collect()
            };
            let designs: Vec<_> = gaps.iter().map(halfway).collect();
            self.add(drive(self.rig, &designs))?;
            halved.extend(gaps);
        }
        Ok(())
    }
}

impl Descent<'_> {
    fn response(&self, quality: &RideQuality) -> Vec<f64> {
        let load_variation = quality.smooth_load_variation;
        let objectives = match self.aim {
            Aim::Goal => vec![self.rig.goal().cost(quality, load_variation)],
            Aim::Front => vec![quality.wk_acceleration_m_per_s2, load_variation],
        };
        let held = self.definition.constraints.iter();
        let shares = held.map(|key| quality.limit_shares[key.as_str()] * (1.0 + MARGIN));
        objectives.into_iter().chain(shares).map(f64::ln).collect()
    }
}

impl Problem for Descent<'_> {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn precision(&self) -> Precision {
        Precision::Full
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        let drives = drive(self.rig, designs);
        let respond = |drive: &Result<Tried, String>| match drive {
            Ok(tried) => Ok(self.response(&tried.quality)),
            Err(cause) => Err(Failure(cause.clone())),
        };
        let responses = drives.iter().map(respond).collect();
        self.tried
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(drives.into_iter().flatten());
        Ok(responses)
    }
}
