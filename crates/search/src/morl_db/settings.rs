//! The `[morl-db]` table of a study.

use input::Invalid;
use serde::{Deserialize, Serialize};

use crate::Preset;
use crate::range_check::within;

/// The designs that a new design's k is taken against.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Rivals {
    /// The latest 200 feasible designs.
    Recent,
    /// Every feasible design so far.
    All,
}

/// What the critic is shown.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum CriticInput {
    /// The design that is evaluated. The actor is then also penalized for aiming past a bound.
    FinalDesign,
    /// The start and the action.
    StartAndAction,
}

/// A preset, and departures from it.
#[derive(Clone, Debug, Default, Deserialize, Serialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Gives a value to every key that has none.
    pub preset: Preset,
    /// The designs that k is taken against.
    pub rivals: Option<Rivals>,
    /// The weight of the reward's scalarized term; 0 leaves plain k.
    pub mean_weight: Option<f64>,
    /// Whether, with two or three objectives, episodes are aimed along the front and k is not the
    /// reward.
    pub spread: Option<bool>,
    /// What the critic is shown.
    pub critic_input: Option<CriticInput>,
    /// The units in each of the two hidden layers.
    pub hidden_units: Option<usize>,
    /// Adam's rate for the actor.
    pub actor_learning_rate: Option<f64>,
    /// Adam's rate for the critic.
    pub critic_learning_rate: Option<f64>,
    /// The episodes that are remembered.
    pub replay_length: Option<usize>,
    /// The episodes in one gradient step.
    pub batch_size: Option<usize>,
    /// The episodes with random actions, before learning starts.
    pub warm_up_episodes: Option<usize>,
    /// The episodes between learning phases.
    pub episodes_per_update: Option<usize>,
    /// The critic's gradient steps in a learning phase.
    pub critic_steps: Option<usize>,
    /// The critic's steps for each one of the actor.
    pub policy_update_frequency: Option<usize>,
    /// The first standard deviation of the noise on actions.
    pub noise: Option<f64>,
    /// The share of the noise that is lost in each episode after the warm-up.
    pub noise_decay: Option<f64>,
}

/// [`Settings`] with a value for every key.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub rivals: Rivals,
    pub mean_weight: f64,
    pub critic_input: CriticInput,
    pub hidden_units: usize,
    pub actor_learning_rate: f64,
    pub critic_learning_rate: f64,
    pub replay_length: usize,
    pub batch_size: usize,
    pub warm_up_episodes: usize,
    pub episodes_per_update: usize,
    pub critic_steps: usize,
    pub policy_update_frequency: usize,
    pub noise: f64,
    pub noise_decay: f64,
}

impl Settings {
    /// Refuses a value that is out of range, by its key within the study file.
    pub fn check(&self) -> Result<(), Invalid> {
        within("morl-db.mean_weight", self.mean_weight, 0.0, 100.0)?;
        within("morl-db.hidden_units", self.hidden_units, 1, 1024)?;
        within("morl-db.actor_learning_rate", self.actor_learning_rate, 1e-8, 0.1)?;
        within("morl-db.critic_learning_rate", self.critic_learning_rate, 1e-8, 0.1)?;
        within("morl-db.replay_length", self.replay_length, 1, 1_000_000)?;
        within("morl-db.batch_size", self.batch_size, 1, 4096)?;
        within("morl-db.warm_up_episodes", self.warm_up_episodes, 0, 1_000_000)?;
        within("morl-db.episodes_per_update", self.episodes_per_update, 2, 10_000)?;
        within("morl-db.critic_steps", self.critic_steps, 1, 1000)?;
        within("morl-db.policy_update_frequency", self.policy_update_frequency, 1, 100)?;
        within("morl-db.noise", self.noise, 0.0, 1.0)?;
        within("morl-db.noise_decay", self.noise_decay, 0.0, 1.0)
    }

    /// The values for a run of `budget` episodes.
    pub(super) fn plan(&self, budget: usize) -> Plan {
        let preset = match self.preset {
            Preset::Repaired => Plan::repaired(budget),
            Preset::Paper => Plan::paper(budget),
        };
        Plan {
            rivals: self.rivals.unwrap_or(preset.rivals),
            mean_weight: self.mean_weight.unwrap_or(preset.mean_weight),
            critic_input: self.critic_input.unwrap_or(preset.critic_input),
            hidden_units: self.hidden_units.unwrap_or(preset.hidden_units),
            actor_learning_rate: self.actor_learning_rate.unwrap_or(preset.actor_learning_rate),
            critic_learning_rate: self.critic_learning_rate.unwrap_or(preset.critic_learning_rate),
            replay_length: self.replay_length.unwrap_or(preset.replay_length),
            batch_size: self.batch_size.unwrap_or(preset.batch_size),
            warm_up_episodes: self.warm_up_episodes.unwrap_or(preset.warm_up_episodes),
            episodes_per_update: self.episodes_per_update.unwrap_or(preset.episodes_per_update),
            critic_steps: self.critic_steps.unwrap_or(preset.critic_steps),
            policy_update_frequency: (self.policy_update_frequency)
                .unwrap_or(preset.policy_update_frequency),
            noise: self.noise.unwrap_or(preset.noise),
            noise_decay: self.noise_decay.unwrap_or(preset.noise_decay),
        }
    }
}

impl Plan {
    fn repaired(budget: usize) -> Self {
        Self {
            rivals: Rivals::Recent,
            mean_weight: 2.0,
            critic_input: CriticInput::FinalDesign,
            hidden_units: 64,
            actor_learning_rate: 2e-4,
            critic_learning_rate: 2e-3,
            // Rewards are relative to the designs of their time, so old ones mislead.
            replay_length: (budget / 50).clamp(250, 10_000),
            batch_size: 128,
            warm_up_episodes: (budget / 20).min(5000),
            episodes_per_update: (budget / 200).clamp(10, 100),
            critic_steps: 20,
            policy_update_frequency: 2,
            noise: 0.2,
            // To a fiftieth over the run.
            noise_decay: 1.0 - 0.02_f64.powf((budget as f64).recip()),
        }
    }

    fn paper(budget: usize) -> Self {
        Self {
            rivals: Rivals::All,
            mean_weight: 0.0,
            critic_input: CriticInput::StartAndAction,
            hidden_units: 128,
            actor_learning_rate: 5e-4,
            critic_learning_rate: 5e-4,
            replay_length: 10_000,
            batch_size: 256,
            warm_up_episodes: (budget / 4).min(15_000),
            episodes_per_update: 100,
            // Two epochs over the replay buffer.
            critic_steps: 78,
            policy_update_frequency: 2,
            noise: 0.1,
            noise_decay: 7.5e-4,
        }
    }

    /// The noise's standard deviation, at an episode after the warm-up.
    pub fn noise_at(&self, episode: usize) -> f64 {
        self.noise * (1.0 - self.noise_decay).powf((episode - self.warm_up_episodes) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Settings, input::Error> {
        input::Source::new("study.toml", text)?.parse()
    }

    #[test]
    fn the_printed_keys_one_by_one_make_the_paper_preset() {
        let printed = "rivals = 'all'\nmean_weight = 0\ncritic_input = 'start-and-action'
            hidden_units = 128\nactor_learning_rate = 5e-4\ncritic_learning_rate = 5e-4
            replay_length = 10_000\nbatch_size = 256\nwarm_up_episodes = 15_000
            episodes_per_update = 100\ncritic_steps = 78\npolicy_update_frequency = 2
            noise = 0.1\nnoise_decay = 7.5e-4";
        let paper = read("preset = 'paper'").unwrap().plan(400_000);
        assert_eq!(read(printed).unwrap().plan(400_000), paper);
        assert!(read(printed).unwrap().check().is_ok());
        assert!((paper.noise_at(15_924) - 0.05).abs() < 1e-4);
    }

    #[test]
    fn bad_keys_and_values_are_named() {
        assert!(read("hiden_units = 3").unwrap_err().to_string().contains("hidden_units"));
        for line in ["hidden_units = 0", "batch_size = 1_000_000_000", "noise_decay = -0.1"] {
            let key = read(line).unwrap().check().unwrap_err().key;
            assert!(line.starts_with(key.strip_prefix("morl-db.").unwrap()));
        }
    }
}
