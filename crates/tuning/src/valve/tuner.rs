//! An agent that sets a semi-active damper's command, beside the laws that it has to beat.

use foundation::progress::{Observer, Progress};
use foundation::random::{Random, stream};
use input::{Error, Invalid};
use learn::{Activation, Evolution, Network};
use rand::RngExt;
use rayon::prelude::*;
use ride::{
    CarState, ClosedLoop, Course, Diverged, LinearStepper, RandomRoad, Road, Signal, Simulation,
};

use super::road_set::{LawPerformance, RoadSet};
use crate::{Agent, InstalledDamper, Requirements, Ride, RoadInput, TuneError, ValveLaw};

/// The mirrored pairs of trials in a generation.
const PAIRS: usize = 12;
/// The length of the one new road that a generation drives, in s.
const EPISODE_S: f64 = 3.0;
/// How many roads the laws are judged on.
pub const JUDGED_ROADS: usize = 10;
/// The share of each limit that the agent uses on its own roads. The rest is for the scatter
/// between roads, and for the twin's error.
const AGENT_LIMIT_SHARE: f64 = 0.988;
/// The share of each limit that the simpler laws use. They are tuned on the very roads that judge them.
const RIVAL_LIMIT_SHARE: f64 = 0.9995;

/// A ride whose damper's command is to be tuned.
pub(crate) struct ValveTuner<'a> {
    /// The goal and the limits.
    pub requirements: &'a Requirements,
    /// The damper on which the laws are judged: the file's `judge`, or else its `model`.
    pub judge: InstalledDamper,
    /// The damper on which the agent trains.
    damper: &'a InstalledDamper,
    /// The least and the greatest command.
    commands: [f64; 2],
    car: Simulation,
    linear: ClosedLoop,
    /// The exact standard deviation of the linear car's tire load.
    tire_load: f64,
    road: RandomRoad,
    drive: &'a RoadInput,
}

/// What a training gave.
pub(crate) struct LawComparison {
    /// The best fixed command, the best skyhook law and the trained agent, each on the judge.
    pub laws: [LawPerformance; 3],
    /// The agent of the last of those laws.
    pub agent: Agent,
    /// In each generation, the trials' mean goal over that of the middle command on the same road.
    pub learning_curve: Vec<f64>,
    pub episodes: usize,
}

impl<'a> ValveTuner<'a> {
    /// The episodes of a training, unless told otherwise.
    pub const EPISODES: usize = 400 * 2 * PAIRS;

    /// The problem that a ride file states, if its damper takes a command.
    pub fn new(ride: &'a Ride) -> Result<Option<Self>, Error> {
        let Some((damper, commands)) =
            ride.damper.as_ref().and_then(|damper| Some((damper, damper.model.commands()?)))
        else {
            return Ok(None);
        };
        let refusal = |key, advice: &str| ride.source.error(Invalid::new(key, advice));
        let requirements = ride.requirements.as_ref().ok_or_else(|| {
            refusal("tuning", "this table is missing; add `[tuning]` with `minimize` and limits such as `max_tire_load_share`")
        })?;
        let road = ride.drive.random.ok_or_else(|| {
            refusal("road", "an agent trains on random roads; give `class`, `roughness_m3` or a longer `profile`")
        })?;
        let model = damper.judge.clone().unwrap_or_else(|| damper.model.clone());
        let judge = InstalledDamper { model, ..damper.clone() };
        let linear = ride.closed_loop()?;
        let car = ride.simulation(linear.feedback());
        let tire_load = linear.stationary(&road, ride.drive.speed)[Signal::DynamicTireLoad];
        Ok(Some(Self {
            requirements,
            judge,
            damper,
            commands,
            car,
            linear,
            tire_load,
            road,
            drive: &ride.drive,
        }))
    }

    /// Trains the agent on the model, and judges it on roads that it has not seen. The other two
    /// laws are tuned on those very roads and on the judge, so that none of their kind is better there.
    pub fn tune(
        &self,
        episodes: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<LawComparison, TuneError> {
        let random = &mut stream(seed, 0);
        let judged = self.roads(&self.judge, JUDGED_ROADS, self.drive.duration, random);
        let (trained, learning_curve) = self.train(episodes, random, observer)?;

        // Short episodes know the limits only roughly, so the output's bias, which makes the whole
        // law firmer or softer, is set on long roads.
        let with_bias = |[offset]: [f64; 1]| {
            let mut agent = trained.clone();
            if let Some(bias) = agent.network.parameters_mut().last_mut() {
                *bias += offset;
            }
            agent
        };
        let long_roads = self.roads(self.damper, 4, 100.0, random);
        let offset = long_roads.best_gains([[-0.2, 0.2]], AGENT_LIMIT_SHARE, 3, |offset| {
            ValveLaw::Agent(with_bias(offset))
        })?;
        let agent = with_bias(offset);
        report(observer, 0.9)?;

        let [least, most] = self.commands;
        let fixed = |[command]: [f64; 1]| ValveLaw::Fixed(command);
        let fixed = fixed(judged.best_gains([self.commands], RIVAL_LIMIT_SHARE, 4, fixed)?);
        let bounds = [[least - 0.25 * (most - least), most], [0.0, most - least]];
        let skyhook = |[base, gain]: [f64; 2]| ValveLaw::Skyhook { base, gain };
        let skyhook = skyhook(judged.best_gains(bounds, RIVAL_LIMIT_SHARE, 4, skyhook)?);
        let laws = [
            judged.judge(&fixed)?,
            judged.judge(&skyhook)?,
            judged.judge(&ValveLaw::Agent(agent.clone()))?,
        ];
        Ok(LawComparison { laws, agent, learning_curve, episodes })
    }

    /// The car with this damper, on `count` new roads of `duration` seconds each.
    fn roads<'b>(
        &'b self,
        damper: &'b InstalledDamper,
        count: usize,
        duration: f64,
        random: &mut Random,
    ) -> RoadSet<'b> {
        let seeds: Vec<u64> = (0..count).map(|_| random.random()).collect();
        let courses =
            seeds.into_par_iter().map(|seed| self.scaled_course(duration, seed)).collect();
        RoadSet { car: &self.car, damper, requirements: self.requirements, courses }
    }

    /// A random road, scaled to give the linear car its exact tire load. Unscaled, its roughness
    /// would scatter by 2% in 100 s, which is enough to decide between the laws.
    fn scaled_course(&self, duration: f64, seed: u64) -> Course {
        let mut course = Road::Random(self.road).course(self.drive.speed, duration, seed);
        let stepper =
            LinearStepper::new(&self.linear.car(), self.linear.feedback().gain, course.step);
        let mut states = Vec::new();
        stepper.run(CarState::default(), &course.heights, &mut states);
        let deflections =
            states.iter().zip(&course.heights).map(|(state, road)| road - state.wheel_height_m);
        let mean_square =
            deflections.map(|deflection| deflection.powi(2)).sum::<f64>() / states.len() as f64;
        let load = self.car.car.tire_rate * mean_square.sqrt();
        course.heights.iter_mut().for_each(|height| *height *= self.tire_load / load);
        course
    }

    /// An agent trained by an evolution strategy, with its learning curve. It minimizes
    /// `ln goal + Σ λ ln share`, and raises each multiplier `λ` while its limit is passed.
    fn train(
        &self,
        episodes: usize,
        random: &mut Random,
        observer: Observer,
    ) -> Result<(Agent, Vec<f64>), TuneError> {
        let middle = ValveLaw::Fixed(0.5 * (self.commands[0] + self.commands[1]));
        let long_roads = self.roads(self.damper, 2, 100.0, random);
        let middle_on_long_roads = long_roads.logarithms(&middle)?;
        let network = Network::new(6, &[(12, Activation::Tanh), (1, Activation::Linear)], random);
        let sizes = self.sensor_sizes(&long_roads.courses[0], &middle)?;
        let mut untrained = Agent { sizes, network, commands: self.commands };
        // With an output of zero, training starts from the middle command.
        untrained.network.scale_outputs(0.0);
        let agent_with = |parameters: &[f64]| {
            let mut agent = untrained.clone();
            agent.network.parameters_mut().copy_from_slice(parameters);
            agent
        };
        let mut evolution = Evolution::new(untrained.network.parameters().to_vec());
        // The first multiplier is the goal's, and stays 1.
        let mut multipliers = vec![1.0; middle_on_long_roads.len()];
        let mut learning_curve = Vec::new();
        let quick_damper =
            InstalledDamper { model: self.damper.model.for_training(), ..self.damper.clone() };
        let generations = episodes.div_ceil(2 * PAIRS);
        for generation in 0..generations {
            let done = generation as f64 / generations as f64;
            report(observer, 0.7 * done)?;
            let road = self.roads(&quick_damper, 1, EPISODE_S, random);
            let trials = evolution.ask(PAIRS, 0.1 - 0.07 * done, random).par_iter();
            let laws =
                trials.map(|trial| ValveLaw::Agent(agent_with(trial))).chain([middle.clone()]);
            let driven: Vec<_> = laws.map(|law| road.logarithms(&law)).collect();
            let mut driven = driven.into_iter().collect::<Result<Vec<_>, _>>()?;
            let middle_on_this_road = driven.pop().unwrap_or_default();

            let cost = |row: &Vec<f64>| {
                row.iter().zip(&multipliers).map(|(figure, multiplier)| figure * multiplier).sum()
            };
            evolution.tell(&driven.iter().map(cost).collect::<Vec<_>>(), 0.04 * (1.0 - done));
            // Against the middle command on the same road, that road's own roughness drops out.
            let mean_change = |at: usize| {
                driven.iter().map(|row| row[at] - middle_on_this_road[at]).sum::<f64>()
                    / driven.len() as f64
            };
            for (at, multiplier) in multipliers.iter_mut().enumerate().skip(1) {
                let excess = middle_on_long_roads[at] + mean_change(at) - AGENT_LIMIT_SHARE.ln();
                *multiplier = (*multiplier + 0.5 * excess).clamp(0.0, 20.0);
            }
            learning_curve.push(mean_change(0).exp());
        }
        Ok((agent_with(evolution.parameters()), learning_curve))
    }

    /// The usual size of each of the [agent's sensors](Agent::sensors), from a drive under this law.
    fn sensor_sizes(&self, course: &Course, law: &ValveLaw) -> Result<[f64; 5], Diverged> {
        let (trace, _) = self.damper.drive(&self.car, law, course)?;
        let deviations = trace.deviations();
        Ok([
            self.damper.motion_ratio * trace.rms_rate(Signal::Travel, course.step),
            self.damper.motion_ratio * deviations[Signal::Travel],
            trace.rms_rate(Signal::BodyDisplacement, course.step),
            deviations[Signal::BodyAcceleration],
            deviations[Signal::DynamicTireLoad] / self.car.car.wheel_mass,
        ])
    }
}

/// Tells the observer the share of the work that is `done`, and fails if it says to stop.
fn report(observer: Observer, done: f64) -> Result<(), TuneError> {
    observer(&Progress::of_stage("training", done)).continue_value().ok_or(TuneError::Interrupted)
}
