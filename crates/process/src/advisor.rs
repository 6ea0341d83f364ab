//! A trained process, and its advice for a row.

use learn::Pass;
use learn::mompo::Policy;
use serde::{Deserialize, Serialize};

use crate::limits::{Limits, Room, dot};
use crate::objective::check_priority;
use crate::quality::{Forecast, Quality};
use crate::support::{Support, Surroundings};
use crate::{Inputs, Objective, Stationarity, agent};

/// The paper's exponent C on the closeness: in the reward that is reported, and in the one that
/// steers the agent. A range is about eight deviations, so at 2 hardly any move pays for its distance.
const REPORTED: f64 = 2.0;
pub(crate) const STEERING: f64 = 20.0;
/// Advice must remove this much deviation, in standard deviations and as a share, to be worth a change.
const LEAST_GAIN: (f64, f64) = (0.01, 0.03);

/// All that a process model's folder stores.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Advisor {
    /// What it takes from a table.
    pub inputs: Inputs,
    /// The column on which several tables are joined.
    pub join_on: Option<String>,
    /// The objectives on which the settings have an effect that the history shows.
    pub objectives: Vec<Objective>,
    /// The names of the others.
    pub left_out: Vec<String>,
    /// Those of the others that have a model with skill, but are predicted as well without the settings.
    #[serde(default)]
    pub without_effect: Vec<String>,
    /// Such objectives that a stored model advises on all the same. Training leaves this empty.
    pub in_doubt: Vec<String>,
    pub(crate) quality: Quality,
    pub(crate) limits: Limits,
    pub(crate) support: Support,
    /// The paper's K for each objective: twice the median size of its gradient.
    pub(crate) steep: Vec<f64>,
    /// None if no objective is left.
    pub(crate) policy: Option<Policy>,
}

/// How new settings are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The agent proposes, and the gradient polishes.
    Both,
    /// The agent alone, as in the paper.
    Agent,
    /// The gradient alone, from the row's own settings.
    Gradient,
}

/// What was found for a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is predicted to be within every tolerance, and is left alone.
    WithinTolerance,
    /// It has new settings.
    Advised,
    /// It is out of tolerance, and no allowed settings are predicted to be better.
    NoBetterSettings,
    /// This input is far beyond its range in the history, or is missing like most others. The
    /// models know nothing there.
    OutsideHistory(usize),
    /// Every objective is left out.
    NoSkill,
}

/// A row's new settings, and what explains them. Pairs are before and after.
#[derive(Clone, Debug)]
pub struct Advice {
    /// What was found.
    pub status: Status,
    /// The whole row, with its new settings.
    pub row: Vec<f64>,
    /// Each objective's level.
    pub levels: [Vec<f64>; 2],
    /// The mean size of the deviations, weighted by priority.
    pub deviation: [f64; 2],
    /// Gower's, between the settings.
    pub distance: f64,
    /// The paper's stability after, as the mean over the objectives.
    pub stability: f64,
    /// Likewise its reward.
    pub reward: f64,
    /// The check of the new settings.
    pub stationarity: Stationarity,
}

/// Settings, relative to a row.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    /// Of each continuous one, as a share of its range.
    pub changes: Vec<f64>,
    /// Of each categorical one.
    pub levels: Vec<f64>,
}

/// One row that is being worked on.
pub(crate) struct Case<'a> {
    pub advisor: &'a Advisor,
    pub start: &'a [f64],
    pub room: Room,
    pub priorities: Vec<f64>,
    /// The priorities as shares.
    pub weights: Vec<f64>,
    pub at_start: Surroundings<'a>,
    /// The most that each measure of the support may be: its limit, or what the row has already.
    pub fences: [f64; 2],
    pub passes: Vec<Pass<f32>>,
}

impl input::Model for Advisor {
    const FILE: &str = "process.json";
    const NOUN: &str = "process model";
    const MAKER: &str = "process train";

    fn is_whole(&self) -> bool {
        let Self { inputs, objectives, quality, .. } = self;
        inputs.is_whole()
            && quality.is_whole(inputs, objectives)
            && self.limits.is_whole(inputs)
            && self.support.is_whole(inputs, &quality.encoding)
            && self.steep.len() == objectives.len()
            && objectives.iter().all(|objective| {
                check_priority(objective.priority).is_ok() && objective.spread[1] > 0.0
            })
            && self.policy.as_ref().is_none_or(|policy| agent::fits(self, policy))
    }
}

impl Advisor {
    /// Changes an objective's priority. The agent was trained for all of them. An error is advice.
    pub fn set_priority(&mut self, name: &str, priority: f64) -> Result<(), String> {
        let names = self.objectives.iter().map(|objective| &objective.name).chain(&self.left_out);
        let at = table::find_name("objective", name, names.map(String::as_str))?;
        let objective = self.objectives.get_mut(at).ok_or(format!(
            "`{name}` is left out, since the history shows no effect of the settings on it"
        ))?;
        check_priority(priority).map(|priority| objective.priority = priority)
    }

    /// The names of the objectives that are out of tolerance at these levels.
    pub fn unmet(&self, levels: &[f64]) -> impl Iterator<Item = &str> {
        self.objectives
            .iter()
            .zip(levels)
            .filter(|(objective, level)| !objective.is_met(**level))
            .map(|(objective, _)| objective.name.as_str())
    }

    /// Each objective's level for each row.
    pub fn levels(&self, rows: &[f64]) -> Vec<f64> {
        self.forecast(rows, false, &mut Vec::new()).levels
    }

    pub(crate) fn forecast(
        &self,
        rows: &[f64],
        with_slopes: bool,
        passes: &mut Vec<Pass<f32>>,
    ) -> Forecast {
        self.quality.forecast(&self.inputs, &self.objectives, rows, with_slopes, passes)
    }

    /// The paper's S = 1/(1 + (|∇P|/K)²) for each level of a forecast that has slopes.
    pub(crate) fn stabilities(&self, forecast: &Forecast) -> Vec<f64> {
        let count = self.inputs.continuous;
        let stability = |(at, steep): (usize, &f64)| {
            let slopes = &forecast.slopes[at * count..][..count];
            (1.0 + dot(slopes, slopes) / (steep * steep)).recip()
        };
        self.steep.iter().cycle().take(forecast.levels.len()).enumerate().map(stability).collect()
    }

    /// The logarithm of the paper's reward Oᶜ (1 − d) S, for each objective of one row. It ranks
    /// settings alike, and is as steep far from a target as near it.
    pub(crate) fn log_rewards(
        &self,
        exponent: f64,
        levels: &[f64],
        distance: f64,
        stabilities: &[f64],
    ) -> impl Iterator<Item = f64> {
        let terms = self.objectives.iter().zip(levels).zip(stabilities);
        terms.map(move |((objective, &level), stability)| {
            exponent * objective.closeness(level).max(1e-9).ln()
                + ((1.0 - distance) * stability).max(1e-9).ln()
        })
    }

    /// Advice for one row. It is never predicted to be worse than the row, and never further from
    /// real rows than the support's limits or the row itself.
    pub fn advise(&self, row: &[f64], method: Method) -> Advice {
        let mut case = Case::new(
            self,
            row,
            self.objectives.iter().map(|objective| objective.priority).collect(),
        );
        let unchanged = case.unchanged();
        let before = case.forecast(&unchanged, false).levels;
        if let Some(input) = self.inputs.first_unknown(row).filter(|_| !self.objectives.is_empty())
        {
            return case.explained(Status::OutsideHistory(input), &unchanged, before);
        }
        if self.unmet(&before).next().is_none() {
            let status =
                if self.objectives.is_empty() { Status::NoSkill } else { Status::WithinTolerance };
            return case.explained(status, &unchanged, before);
        }
        // A row may break a limit or a constraint, which advice then mends.
        let mut allowed = unchanged.clone();
        case.project(&mut allowed, 0.0);
        let proposal = match &self.policy {
            Some(policy) if method != Method::Gradient => case.follow(policy, allowed.clone()),
            _ => allowed.clone(),
        };
        let proposal = if method == Method::Agent { proposal } else { case.polish(proposal).1 };
        let found = case.made_safe(&allowed, proposal, &before).or_else(|| {
            let own = (method == Method::Both).then(|| case.polish(allowed.clone()).1)?;
            case.made_safe(&allowed, own, &before)
        });
        match found {
            Some(point) => case.explained(Status::Advised, &point, before),
            None => case.explained(Status::NoBetterSettings, &unchanged, before),
        }
    }
}

impl<'a> Case<'a> {
    pub fn new(advisor: &'a Advisor, start: &'a [f64], priorities: Vec<f64>) -> Self {
        let weights =
            priorities.iter().map(|priority| priority / priorities.iter().sum::<f64>()).collect();
        let room = advisor.limits.room(&advisor.inputs, start);
        let at_start = advisor.support.around(&advisor.inputs, &advisor.quality.encoding, start);
        let fences = at_start.measures().map(|measure| measure.max(1.0));
        Self { advisor, start, room, priorities, weights, at_start, fences, passes: Vec::new() }
    }

    pub fn unchanged(&self) -> Point {
        let Inputs { continuous, settings, .. } = self.advisor.inputs;
        Point { changes: vec![0.0; continuous], levels: self.start[continuous..settings].into() }
    }

    pub fn row(&self, point: &Point) -> Vec<f64> {
        let (inputs, mut row) = (&self.advisor.inputs, self.start.to_vec());
        row.iter_mut()
            .zip(&point.changes)
            .zip(&inputs.all)
            .for_each(|((value, change), input)| *value += change * input.span());
        row[inputs.continuous..inputs.settings].copy_from_slice(&point.levels);
        row
    }

    /// The distance that is left for the continuous settings, as a sum of shares of their ranges.
    pub fn reach(&self, levels: &[f64]) -> f64 {
        let first = &self.start[self.room.bounds.len()..];
        self.room.reach
            - levels.iter().zip(first).filter(|(now, first)| (*now - *first).abs() > 0.0).count()
                as f64
    }

    /// See [`Room::project`].
    pub fn project(&self, point: &mut Point, shrink: f64) {
        self.room.project(&mut point.changes, shrink, self.reach(&point.levels));
    }

    pub fn forecast(&mut self, point: &Point, with_slopes: bool) -> Forecast {
        self.advisor.forecast(&self.row(point), with_slopes, &mut self.passes)
    }

    pub fn around(&self, point: &Point) -> Surroundings<'a> {
        self.advisor.support.around(
            &self.advisor.inputs,
            &self.advisor.quality.encoding,
            &self.row(point),
        )
    }

    pub fn deviation(&self, levels: &[f64]) -> f64 {
        let sizes = self
            .advisor
            .objectives
            .iter()
            .zip(levels)
            .map(|(objective, &level)| objective.deviation(level).abs());
        dot(&sizes.collect::<Vec<_>>(), &self.weights)
    }

    /// The furthest point on the way from `allowed` to a proposal that is near real rows and better
    /// than doing nothing. If none is, the same is tried with the row's own levels.
    fn made_safe(&mut self, allowed: &Point, proposal: Point, before: &[f64]) -> Option<Point> {
        for levels in [&proposal.levels, &allowed.levels] {
            for share in (1..=10).rev().map(|tenths| f64::from(tenths) / 10.0) {
                let changes = allowed
                    .changes
                    .iter()
                    .zip(&proposal.changes)
                    .map(|(from, to)| from + share * (to - from));
                let point = Point { changes: changes.collect(), levels: levels.clone() };
                let after = self.forecast(&point, false).levels;
                if self.deviation(&after)
                    < (self.deviation(before) - LEAST_GAIN.0)
                        .min((1.0 - LEAST_GAIN.1) * self.deviation(before))
                    && self.loss(&after).0 < self.loss(before).0
                    && self.room.allows(&point.changes, self.reach(&point.levels))
                    && self
                        .around(&point)
                        .measures()
                        .iter()
                        .zip(self.fences)
                        .all(|(measure, fence)| *measure <= fence)
                {
                    return Some(point);
                }
            }
        }
        None
    }

    fn explained(&mut self, status: Status, point: &Point, before: Vec<f64>) -> Advice {
        let (advisor, forecast, mut row) =
            (self.advisor, self.forecast(point, true), self.row(point));
        if status == Status::Advised {
            advisor.limits.round_onto_bounds(&mut row);
        }
        let (distance, stabilities) =
            (advisor.inputs.distance(self.start, &row), advisor.stabilities(&forecast));
        let gradient = |(at, (objective, &level)): (usize, (&Objective, &f64))| {
            let slopes = &forecast.slopes[at * point.changes.len()..][..point.changes.len()];
            (
                slopes.iter().map(|slope| slope * objective.deviation(level).signum()).collect(),
                objective.is_met(level),
            )
        };
        let gradients: Vec<_> =
            advisor.objectives.iter().zip(&forecast.levels).enumerate().map(gradient).collect();
        let count = stabilities.len() as f64;
        Advice {
            status,
            row,
            deviation: [&before, &forecast.levels].map(|levels| self.deviation(levels)),
            distance,
            stability: stabilities.iter().sum::<f64>() / count,
            reward: advisor
                .log_rewards(REPORTED, &forecast.levels, distance, &stabilities)
                .map(f64::exp)
                .sum::<f64>()
                / count,
            stationarity: Stationarity::check(&gradients, &self.room, &point.changes),
            levels: [before, forecast.levels],
        }
    }
}
