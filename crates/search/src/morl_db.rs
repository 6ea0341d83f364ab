//! MORL-DB: a DDPG agent whose reward is each design's k. From "An Application of Reinforcement
//! Learning to the Optimal Design of Road Vehicle Suspension Systems"; docs/morl-db.md lists the
//! departures from it.

mod moves;
mod policy;
mod reward;
mod settings;

use foundation::random::stream;
use learn::Pass;
use learn::ddpg::{Agent, Sizes, StateAndAction, View};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::front::{Front, is_sought};
use crate::{Run, Stop};
use moves::{FinalDesign, Moves};
pub use policy::Policy;
use reward::Reward;
pub use settings::{CriticInput, Rivals, Settings};

/// Trains an agent until the run's budget is spent. Each episode is one evaluation. Returns what
/// it has learned, and what stopped it early.
///
/// # Panics
/// May panic on settings that [`Settings::check`] refuses.
pub fn search(run: &mut Run, settings: &Settings, seed: u64) -> (Policy, Option<Stop>) {
    let definition = run.definition();
    let budget = run.remaining();
    let plan = settings.plan(budget);
    let random = &mut stream(seed, 0);
    let m = definition.objectives.len();
    let aimed = is_sought(definition, settings.preset, settings.spread).then_some(m);
    let moves = Moves::new(&definition.unit_start(), aimed);
    let state = moves.state_width();
    let width = definition.variables.len();
    let view: Box<dyn View> = match plan.critic_input {
        CriticInput::FinalDesign => Box::new(FinalDesign(moves.clone())),
        CriticInput::StartAndAction => Box::new(StateAndAction(state + width)),
    };
    let sizes = Sizes {
        state,
        action: width,
        hidden: plan.hidden_units,
        replay: plan.replay_length,
        batch: plan.batch_size,
    };
    let mut agent = Agent::new(sizes, view, random);
    let mut reward = match aimed {
        Some(m) => Reward::Aimed(Front::new(m)),
        None => Reward::new(m, plan.rivals, plan.mean_weight),
    };
    let mut pass = Pass::default();
    let mut critic_steps = 0;

    let mut stop = None;
    while run.remaining() > 0 {
        let episode = budget - run.remaining();
        let count = plan.episodes_per_update.min(run.remaining());
        let states = moves.draw_states(count, random);
        // Even without a warm-up, the first batch has nothing to learn from.
        let actions: Vec<f32> = if episode < plan.warm_up_episodes.max(1) {
            (0..count * width).map(|_| random.random_range(-1.0..=1.0)).collect()
        } else {
            for _ in 0..plan.critic_steps {
                agent.train_critic(plan.critic_learning_rate, random);
                critic_steps += 1;
                if critic_steps % plan.policy_update_frequency == 0 {
                    agent.train_actor(plan.actor_learning_rate, random);
                }
            }
            let noise = plan.noise_at(episode) as f32;
            (agent.actor().forward(&states, &mut pass).iter())
                .map(|action| action + noise * random.sample::<f32, _>(StandardNormal))
                .map(|action| action.clamp(-1.0, 1.0))
                .collect()
        };
        let episodes = states.chunks_exact(state).zip(actions.chunks_exact(width));
        let designs: Vec<_> =
            episodes.clone().map(|(state, action)| moves.design(state, action)).collect();
        let trials = match run.evaluate(&designs) {
            Ok(trials) => trials,
            Err(cause) => {
                stop = Some(cause);
                break;
            }
        };
        let rewards = reward.of_batch(&trials, &moves.aims(&states));
        for ((state, action), reward) in episodes.zip(rewards) {
            agent.remember(state, action, reward as f32);
        }
    }
    (Policy { actor: agent.actor().clone(), aimed }, stop)
}
