//! The two simulations that Gymnasium environments step: a car on its road, and a damper on its rig.

use jounce::damper::{self, ActiveDamper, Scenario};
use jounce::input;
use jounce::tuning::{Episode, Ride};
use pyo3::prelude::*;

use crate::document::Document;
use crate::errors::{bad_argument, raised};

// An episode borrows its ride, and a Python object cannot hold a borrow, so the two are kept together.
self_cell::self_cell!(
    struct RideWithEpisode {
        owner: Ride,
        #[not_covariant]
        dependent: Episode,
    }
);

/// A ride file's car on its road.
#[pyclass(module = "jounce._native")]
pub struct Drive(RideWithEpisode);

#[pymethods]
impl Drive {
    #[classattr]
    const OBSERVED: [&str; 6] = Episode::OBSERVED;

    #[new]
    fn new(ride: &Document) -> PyResult<Self> {
        let ride = ride.model::<Ride>()?.clone();
        RideWithEpisode::try_new(ride, |ride| Episode::new(ride, 0)).map(Self).map_err(raised)
    }

    /// The least and the greatest value of each action.
    fn limits(&self) -> [[f64; 2]; 1] {
        [self.0.with_dependent(|_, episode| episode.actions)]
    }

    fn reset(&mut self, seed: u64) -> PyResult<Vec<f64>> {
        self.0.with_dependent_mut(|ride, episode| {
            *episode = Episode::new(ride, seed).map_err(raised)?;
            Ok(episode.observation())
        })
    }

    /// The observation, the reward, and whether the episode has ended.
    fn step(&mut self, action: [f64; 1]) -> PyResult<(Vec<f64>, f64, bool)> {
        self.0.with_dependent_mut(|_, episode| {
            let (reward, has_ended) = episode.step(action[0]).map_err(raised)?;
            Ok((episode.observation(), reward, has_ended))
        })
    }
}

/// The active damper on its rig.
#[pyclass(module = "jounce._native")]
pub struct Rig {
    damper: ActiveDamper,
    scenario: Scenario,
    rig: damper::ForceRig,
    /// The latest observation, which is given again once the scenario has ended.
    sensed: [f64; 4],
}

#[pymethods]
impl Rig {
    #[classattr]
    const OBSERVED: [&str; 4] = damper::ForceRig::SENSED;

    #[new]
    fn new(damper: Option<&Document>, scenario: &str) -> PyResult<Self> {
        let damper = damper.map(Document::model::<ActiveDamper>).transpose()?;
        let damper = damper.cloned().unwrap_or_default();
        let unknown = || {
            bad_argument(
                "scenario",
                format!(
                    "there is no scenario `{scenario}`; {}",
                    input::did_you_mean(scenario, Scenario::ALL.map(Scenario::name))
                ),
            )
        };
        let scenario =
            Scenario::ALL.into_iter().find(|known| known.name() == scenario).ok_or_else(unknown)?;
        Ok(Self {
            rig: damper::ForceRig::new(damper.clone(), scenario),
            damper,
            scenario,
            sensed: [0.0; 4],
        })
    }

    fn limits(&self) -> [[f64; 2]; 3] {
        self.damper.limits()
    }

    /// A scenario has nothing random in it.
    fn reset(&mut self, _seed: u64) -> [f64; 4] {
        self.rig = damper::ForceRig::new(self.damper.clone(), self.scenario);
        self.sensed = self.rig.sensed().unwrap_or_default();
        self.sensed
    }

    /// The observation, the reward, and whether the episode has ended. The reward is minus the square
    /// of the force's error in kN.
    fn step(&mut self, action: [f64; 3]) -> ([f64; 4], f64, bool) {
        self.rig.advance(action);
        let sensed = self.rig.sensed();
        self.sensed = sensed.unwrap_or(self.sensed);
        let [_position, _velocity, demand, force] = self.sensed;
        (self.sensed, -((demand - force) / 1e3).powi(2), sensed.is_none())
    }
}
