//! The paper's environment, and the agent that is trained in it by MO-MPO.
//!
//! An action changes the settings, and earns each objective's reward at the new ones. Any settings
//! can follow any others, so a step's worth is its own reward, and each objective's critic can be
//! that reward itself. The paper's learned critics are there for comparison.

use std::ops::ControlFlow;

use learn::mompo::{Actions, Actor, Critics, Policy};
use learn::{Pass, k_means};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::advisor::{Case, Point, STEERING};
use crate::limits::dot;
use crate::objective::PRIORITIES;
use crate::polish::fence;
use crate::{Advisor, History, stream};

/// An action of 1 changes a setting by this share of its range.
pub(crate) const STRIDE: f64 = 0.08;
/// The deviations matter most in a state, so the many features are scaled down by this.
pub(crate) const QUIET: f32 = 0.3;
/// The episodes that run side by side, those that one thread steps, and the actions drawn in each.
const BATCH: usize = 64;
const TASK: usize = 8;
const DRAWS: usize = 16;
const CLUSTERS: usize = 32;
/// The steps of an episode in training, at most in advice, and those after which advice that has not improved ends.
const EPISODE: usize = 8;
const MOST_STEPS: usize = 200;
const PATIENCE: usize = 5;
/// For learned critics.
const DISCOUNT: f32 = 0.5;

struct Episode<'a> {
    case: Case<'a>,
    point: Point,
    levels: Vec<f64>,
    steps_left: usize,
}

/// Each choice is to keep a category's level, or to take one.
fn actions(advisor: &Advisor) -> Actions {
    let inputs = &advisor.inputs;
    let choices =
        inputs.all[inputs.continuous..inputs.settings].iter().map(|input| input.levels.len() + 1);
    Actions { continuous: inputs.continuous, choices: choices.collect() }
}

fn state_width(advisor: &Advisor) -> usize {
    advisor.quality.encoding.width() + advisor.inputs.settings + 2 * advisor.objectives.len()
}

pub(crate) fn fits(advisor: &Advisor, policy: &Policy) -> bool {
    policy.actions == actions(advisor) && policy.is_whole(state_width(advisor))
}

impl Case<'_> {
    /// The row's features, how far each setting has moved, each deviation, and the priorities.
    pub(crate) fn state(&self, point: &Point, levels: &[f64]) -> Vec<f32> {
        let mut state = self.advisor.quality.encoding.features(&self.row(point));
        state.iter_mut().for_each(|feature| *feature *= QUIET);
        let switched = point
            .levels
            .iter()
            .zip(self.unchanged().levels)
            .map(|(now, first)| f64::from((now - first).abs() > 0.0));
        let moves = point.changes.iter().map(|change| 0.5 * change / STRIDE).chain(switched);
        let deviations = self
            .advisor
            .objectives
            .iter()
            .zip(levels)
            .map(|(objective, &level)| (3.0 * objective.deviation(level)).asinh());
        let priorities = self.priorities.iter().map(|priority| (10.0 * priority).log10());
        state.extend(moves.chain(deviations).chain(priorities).map(|value| value as f32));
        state
    }

    fn after(&self, point: &Point, action: &[f32], shape: &Actions) -> Point {
        let changes: Vec<_> = point
            .changes
            .iter()
            .zip(action)
            .map(|(change, &step)| change + STRIDE * f64::from(step))
            .collect();
        let level = |(head, &now): (std::ops::Range<usize>, &f64)| match action[head]
            .iter()
            .position(|&chosen| chosen > 0.0)
        {
            Some(chosen @ 1..) if !now.is_nan() => (chosen - 1) as f64,
            _ => now,
        };
        let mut next =
            Point { changes, levels: shape.heads().zip(&point.levels).map(level).collect() };
        if self.reach(&next.levels) < 0.0 {
            next.levels.clone_from(&point.levels);
        }
        self.project(&mut next, 0.0);
        next
    }

    /// What is taken from the logarithm of each reward for settings that are unusual together.
    fn strangeness(&self, point: &Point) -> f64 {
        let [_, (measure, _)] = self.at_start.after(&point.changes);
        fence(measure, self.fences[1])[0].ln_1p()
    }

    /// Follows a policy, and keeps the settings with the highest reward, weighted by priority.
    pub(crate) fn follow(&mut self, policy: &Policy, mut point: Point) -> Point {
        let (mut best, pass) = ((f64::NEG_INFINITY, 0, point.clone()), &mut Pass::default());
        for step in 0..=MOST_STEPS {
            let (advisor, forecast) = (self.advisor, self.forecast(&point, true));
            let (distance, stabilities) = (
                advisor.inputs.distance(self.start, &self.row(&point)),
                advisor.stabilities(&forecast),
            );
            let reward = dot(
                &advisor
                    .log_rewards(STEERING, &forecast.levels, distance, &stabilities)
                    .collect::<Vec<_>>(),
                &self.weights,
            );
            let reward = reward - self.strangeness(&point);
            if reward > best.0 + 5e-3 {
                best = (reward, step, point.clone());
            } else if step >= best.1 + PATIENCE {
                break;
            }
            point = self.after(
                &point,
                &policy.best(&self.state(&point, &forecast.levels), pass),
                &policy.actions,
            );
        }
        best.2
    }
}

/// Where episodes start: each cluster of the history equally often, with bad rows favored.
struct Starts<'a> {
    advisor: &'a Advisor,
    history: &'a History,
    rows: Vec<usize>,
    levels: Vec<f64>,
    clusters: Vec<Vec<usize>>,
}

impl<'a> Starts<'a> {
    fn new(advisor: &'a Advisor, history: &'a History, random: &mut ChaCha8Rng) -> Self {
        let rows: Vec<_> =
            (0..history.places.len()).step_by(history.places.len().div_ceil(20_000)).collect();
        let (values, encoding) = (history.picked(&rows), &advisor.quality.encoding);
        let clusters = k_means(&encoding.features(&values), encoding.width(), CLUSTERS, random);
        Self { advisor, history, levels: advisor.levels(&values), rows, clusters }
    }

    fn draw(&self, random: &mut ChaCha8Rng) -> Episode<'a> {
        let (count, [least, most]) = (self.advisor.objectives.len(), PRIORITIES);
        // Half the priorities are one common value, since users seldom set them all apart.
        let mut priority = || least * (most / least).powf(random.random());
        let (common, own): (_, Vec<_>) = (priority(), (0..count).map(|_| priority()).collect());
        let priorities =
            own.into_iter().map(|own| if random.random() { common } else { own }).collect();
        let cluster = &self.clusters[random.random_range(0..self.clusters.len())];
        let levels = |member: usize| &self.levels[member * count..][..count];
        let badness = |member| {
            self.advisor
                .objectives
                .iter()
                .zip(levels(member))
                .map(|(own, &level)| own.deviation(level).abs())
                .sum::<f64>()
        };
        let tries = random.random_range(1..=8);
        let member = cluster
            .sample(random, tries)
            .copied()
            .max_by(|&a, &b| badness(a).total_cmp(&badness(b)))
            .unwrap_or(0);
        let case = Case::new(self.advisor, self.history.row(self.rows[member]), priorities);
        Episode {
            point: case.unchanged(),
            case,
            levels: levels(member).into(),
            steps_left: random.random_range(1..=EPISODE),
        }
    }
}

/// Tries each episode's first `tried` actions, gives their rewards, and takes the first.
fn try_actions(
    episodes: &mut [Episode],
    actions: &[f32],
    shape: &Actions,
    tried: usize,
) -> Vec<f32> {
    let advisor = episodes[0].case.advisor;
    let (width, count) = (advisor.inputs.all.len(), advisor.objectives.len());
    let (mut rows, mut costs, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
    for (Episode { case, point, .. }, actions) in
        episodes.iter().zip(actions.chunks(DRAWS * shape.width()))
    {
        for (draw, action) in actions.chunks(shape.width()).take(tried).enumerate() {
            let next = case.after(point, action, shape);
            rows.extend(case.row(&next));
            costs.push(case.strangeness(&next));
            firsts.extend((draw == 0).then_some(next));
        }
    }
    let forecast = advisor.forecast(&rows, true, &mut Vec::new());
    let stabilities = advisor.stabilities(&forecast);
    let mut rewards = Vec::new();
    for (index, ((row, levels), stabilities)) in rows
        .chunks(width)
        .zip(forecast.levels.chunks(count))
        .zip(stabilities.chunks(count))
        .enumerate()
    {
        let distance = advisor.inputs.distance(episodes[index / tried].case.start, row);
        rewards.extend(
            advisor
                .log_rewards(STEERING, levels, distance, stabilities)
                .map(|reward| (reward - costs[index]) as f32),
        );
    }
    for ((episode, point), levels) in
        episodes.iter_mut().zip(firsts).zip(forecast.levels.chunks(tried * count))
    {
        (episode.point, episode.levels, episode.steps_left) =
            (point, levels[..count].into(), episode.steps_left - 1);
    }
    rewards
}

/// The policy, and the mean logarithm of its reward in each hundredth of its training.
pub(crate) fn train(
    advisor: &Advisor,
    history: &History,
    seed: u64,
    observer: &mut dyn FnMut(f64) -> ControlFlow<()>,
) -> Option<(Policy, Vec<f64>)> {
    let (random, shape, count) =
        (&mut stream(seed, usize::MAX), actions(advisor), advisor.objectives.len());
    let (starts, width) = (Starts::new(advisor, history, random), state_width(advisor));
    let updates = history.agent.updates.unwrap_or((500 + 120 * advisor.inputs.settings).min(4000));
    let mut actor = Actor::new(Policy::new(width, shape.clone(), 96, random));
    let mut critics = history
        .agent
        .learned_critics
        .then(|| Critics::new(actor.policy(), count, 64, DISCOUNT, random));
    let mut episodes: Vec<_> = (0..BATCH).map(|_| starts.draw(random)).collect();
    let states_of = |episodes: &[Episode]| {
        episodes.iter().flat_map(|own| own.case.state(&own.point, &own.levels)).collect::<Vec<_>>()
    };
    let (mut earned, tried) = (Vec::new(), if critics.is_some() { 1 } else { DRAWS });
    for update in 0..updates {
        let done = update as f64 / updates as f64;
        observer(done).continue_value()?;
        let states = states_of(&episodes);
        let priorities: Vec<_> = episodes
            .iter()
            .flat_map(|own| &own.case.priorities)
            .map(|&priority| priority as f32)
            .collect();
        let actions = actor.policy().draw(&states, DRAWS, random);
        let tasks =
            episodes.par_chunks_mut(TASK).zip(actions.par_chunks(TASK * DRAWS * shape.width()));
        let mut values: Vec<_> = tasks
            .flat_map_iter(|(episodes, actions)| try_actions(episodes, actions, &shape, tried))
            .collect();
        earned.push(f64::from(values.iter().sum::<f32>()) / values.len() as f64);
        if let Some(critics) = &mut critics {
            let nexts = states_of(&episodes);
            for (index, rewards) in values.chunks(count).enumerate() {
                let action = &actions[index * DRAWS * shape.width()..][..shape.width()];
                critics.remember(
                    &states[index * width..][..width],
                    action,
                    &nexts[index * width..][..width],
                    rewards,
                );
            }
            critics.train(actor.policy(), 3e-3, random);
            values = critics.values(&states, &actions);
        }
        actor.improve(&states, &actions, &values, &priorities, 2e-3 * (1.0 - done));
        episodes
            .iter_mut()
            .filter(|own| own.steps_left == 0)
            .for_each(|own| *own = starts.draw(random));
    }
    let means = earned
        .chunks(updates.div_ceil(100))
        .map(|part| part.iter().sum::<f64>() / part.len() as f64);
    Some((actor.policy().clone(), means.collect()))
}
