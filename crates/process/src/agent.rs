//! Training the agent by MO-MPO, on the quality models.
//!
//! An action changes the settings, and earns each objective's reward at the new ones. Any settings
//! can follow any others, so a step's worth is its own reward, and each objective's critic can be
//! that reward itself. The paper's learned critics are there for comparison.

use foundation::random::{Random, stream};
use learn::k_means;
use learn::mompo::{Actions, Actor, Critics, Policy};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::case::{Case, Point};
use crate::environment::{STEERING_EXPONENT, after_action, state, unusual_settings_penalty};
use crate::objective::PRIORITIES;
use crate::stage::Stage;
use crate::{Advisor, History};

/// How many episodes run side by side.
const BATCH: usize = 64;
/// How many of them one thread steps.
const TASK: usize = 16;
/// How many actions are drawn in each state.
const DRAWS: usize = 8;
/// How many clusters of the history the episodes start from.
const CLUSTERS: usize = 32;
/// The most steps of an episode.
const EPISODE: usize = 8;
/// Adam's first rate for the policy. It falls linearly to zero.
const RATE: f64 = 3e-3;
/// The discount of later rewards, for learned critics.
const DISCOUNT: f32 = 0.5;

/// One row on which the agent practices, with its present settings and the objectives' levels there.
struct Episode<'a> {
    case: Case<'a>,
    point: Point,
    levels: Vec<f64>,
    steps_left: usize,
}

/// Where episodes start: each cluster of the history equally often, with bad rows favored.
struct Starts<'a> {
    advisor: &'a Advisor,
    history: &'a History,
    /// An even sample of the history's rows.
    rows: Vec<usize>,
    /// Each objective's level in each of them.
    levels: Vec<f64>,
    /// Each cluster's members, as places in `rows`.
    clusters: Vec<Vec<usize>>,
}

impl<'a> Starts<'a> {
    fn new(advisor: &'a Advisor, history: &'a History, random: &mut Random) -> Self {
        let rows: Vec<_> =
            (0..history.places.len()).step_by(history.places.len().div_ceil(20_000)).collect();
        let (values, encoding) = (history.picked(&rows), &advisor.quality.encoding);
        let clusters = k_means(&encoding.features(&values), encoding.width(), CLUSTERS, random);
        Self { advisor, history, levels: advisor.levels(&values), rows, clusters }
    }

    fn draw(&self, random: &mut Random) -> Episode<'a> {
        let count = self.advisor.objectives.len();
        let [least, most] = PRIORITIES;
        // Half the priorities are one common value, since users seldom set them all apart.
        let mut priority = || least * (most / least).powf(random.random());
        let common = priority();
        let own: Vec<_> = (0..count).map(|_| priority()).collect();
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
        // The worst of a few random members of the cluster.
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
            let next = after_action(case, point, action, shape);
            rows.extend(case.row(&next));
            costs.push(unusual_settings_penalty(case, &next));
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
                .log_rewards(STEERING_EXPONENT, levels, distance, stabilities)
                .map(|reward| (reward - costs[index]) as f32),
        );
    }
    for ((episode, point), levels) in
        episodes.iter_mut().zip(firsts).zip(forecast.levels.chunks(tried * count))
    {
        episode.point = point;
        episode.levels = levels[..count].into();
        episode.steps_left -= 1;
    }
    rewards
}

/// How many updates are made unless the file says so. Learned critics need more, since each episode
/// tries only one action for them.
fn usual_updates(history: &History) -> usize {
    let per_setting = if history.agent.learned_critics { 120 } else { 40 };
    (per_setting * history.inputs.settings).clamp(1000, 4000)
}

/// The policy, and the mean logarithm of its reward in each hundredth of its training.
pub(crate) fn train(
    advisor: &Advisor,
    history: &History,
    seed: u64,
    stage: &mut Stage,
) -> Option<(Policy, Vec<f64>)> {
    let random = &mut stream(seed, u64::MAX);
    let shape = advisor.actions();
    let count = advisor.objectives.len();
    let width = advisor.state_width();
    let starts = Starts::new(advisor, history, random);
    let updates = history.agent.updates.unwrap_or_else(|| usual_updates(history));
    let mut actor = Actor::new(Policy::new(width, shape.clone(), 96, random));
    let mut critics = history
        .agent
        .learned_critics
        .then(|| Critics::new(actor.policy(), count, 64, DISCOUNT, random));
    let mut episodes: Vec<_> = (0..BATCH).map(|_| starts.draw(random)).collect();
    let states_of = |episodes: &[Episode]| {
        episodes
            .iter()
            .flat_map(|own| state(&own.case, &own.point, &own.levels))
            .collect::<Vec<_>>()
    };
    let mut earned = Vec::new();
    // Learned critics value the drawn actions themselves, so only the one that is taken is tried.
    let tried = if critics.is_some() { 1 } else { DRAWS };
    for update in 0..updates {
        let done = update as f64 / updates as f64;
        stage.report(done)?;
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
        actor.improve(&states, &actions, &values, &priorities, RATE * (1.0 - done));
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
