//! An agent that sets a semi-active damper's command, beside the laws that it has to beat.

mod bench;
mod law;

use std::ops::ControlFlow;

use input::{Error, Invalid};
use learn::{Activation, Evolution, Network};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use ride::{ClosedLoop, Diverged, LinearDrive, RandomRoad, Road, Signal, Signals, Simulation};

use self::bench::Bench;
pub use self::law::{Agent, ValveLaw};
use crate::{Drive, Fitted, Requirements, Ride};

/// The mirrored pairs of trials in a generation, and the seconds of the one new road that they drive.
const PAIRS: usize = 12;
const EPISODE: f64 = 3.0;
/// The roads that the laws are judged on.
pub const JUDGED_ROADS: usize = 10;
/// The share of each limit that the agent uses on its own roads. The rest is for the scatter
/// between roads, and for the twin's error.
const AIM: f64 = 0.988;

/// A ride whose damper's command is to be tuned.
pub struct ValveTuner<'a> {
    /// The goal and the limits.
    pub requirements: &'a Requirements,
    /// With the judge for its model.
    pub judge: Fitted,
    damper: &'a Fitted,
    commands: [f64; 2],
    car: Simulation,
    linear: ClosedLoop,
    /// The linear car's exact deviation.
    tire_load: f64,
    road: RandomRoad,
    drive: &'a Drive,
}

/// One law on some roads. Each figure is the mean over them.
#[derive(Clone, Debug)]
pub struct Contestant {
    /// What commands the damper.
    pub law: ValveLaw,
    /// Each signal's standard deviation.
    pub deviations: Signals,
    /// How much of each limit is used: at most 1 if it holds.
    pub shares: Vec<(Signal, f64)>,
}

/// The three laws, from the simplest.
#[derive(Clone, Debug)]
pub struct Contest {
    /// The best fixed command, the best skyhook and the agent, on the judge.
    pub laws: [Contestant; 3],
    /// In each generation, the trials' mean goal over that of the middle command on the same road.
    pub learning: Vec<f64>,
}

impl Contest {
    /// The law with the lowest goal among those that meet every limit.
    pub fn winner(&self, goal: Signal) -> Option<&Contestant> {
        let within = self.laws.iter().filter(|law| law.shares.iter().all(|share| share.1 <= 1.0));
        within.min_by(|a, b| a.deviations[goal].total_cmp(&b.deviations[goal]))
    }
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
        let (judge, linear) = (Fitted { model, ..damper.clone() }, ride.closed_loop()?);
        let (car, tire_load) = (
            ride.simulation(linear.feedback()),
            linear.stationary(&road, ride.drive.speed)[Signal::DynamicTireLoad],
        );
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
        observer: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<Contest>, Diverged> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let judged = self.bench(&self.judge, JUDGED_ROADS, self.drive.duration, &mut random);
        let Some((agent, learning)) = self.train(episodes, &mut random, observer)? else {
            return Ok(None);
        };
        // Short episodes know the limits only roughly, so the agent's firmness is set on long roads.
        let firmer = |[offset]: [f64; 1]| {
            let mut agent = agent.clone();
            agent.network.parameters_mut().last_mut().into_iter().for_each(|bias| *bias += offset);
            ValveLaw::Agent(agent)
        };
        let agent =
            self.bench(self.damper, 4, 100.0, &mut random).best([[-0.2, 0.2]], AIM, 3, firmer)?;
        if observer(0.9).is_break() {
            return Ok(None);
        }
        let ([least, most], limit) = (self.commands, 0.9995);
        let fixed = judged.best([self.commands], limit, 4, |[command]| ValveLaw::Fixed(command))?;
        let bounds = [[least - 0.25 * (most - least), most], [0.0, most - least]];
        let skyhook =
            judged.best(bounds, limit, 4, |[base, gain]| ValveLaw::Skyhook { base, gain })?;
        let laws = [judged.judge(&fixed)?, judged.judge(&skyhook)?, judged.judge(&agent)?];
        Ok(Some(Contest { laws, learning }))
    }

    fn bench<'b>(
        &'b self,
        damper: &'b Fitted,
        roads: usize,
        duration: f64,
        random: &mut ChaCha8Rng,
    ) -> Bench<'b> {
        let seeds: Vec<u64> = (0..roads).map(|_| random.random()).collect();
        let courses =
            seeds
                .into_par_iter()
                .map(|seed| {
                    let mut course =
                        Road::Random(self.road).course(self.drive.speed, duration, seed);
                    // A road's roughness scatters by 2% in 100 s, which would decide between the laws. So it
                    // is scaled to give the linear car its exact tire load.
                    let states = &mut Vec::new();
                    LinearDrive::new(&self.linear.car(), self.linear.feedback().gain, course.step)
                        .run([0.0; 4], &course.heights, states);
                    let squares = states
                        .iter()
                        .zip(&course.heights)
                        .map(|(state, road)| (road - state[1]).powi(2));
                    let load = self.car.car.tire_rate
                        * (squares.sum::<f64>() / states.len() as f64).sqrt();
                    course.heights.iter_mut().for_each(|height| *height *= self.tire_load / load);
                    course
                })
                .collect();
        Bench { car: &self.car, damper, requirements: self.requirements, courses }
    }

    /// Minimizes ln goal + Σ λ ln share, and raises each λ while its limit is passed.
    fn train(
        &self,
        episodes: usize,
        random: &mut ChaCha8Rng,
        observer: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<(Agent, Vec<f64>)>, Diverged> {
        let (middle, long) = (
            ValveLaw::Fixed(0.5 * (self.commands[0] + self.commands[1])),
            self.bench(self.damper, 2, 100.0, random),
        );
        let usual = long.logarithms(&middle)?;
        let network = Network::new(6, &[(12, Activation::Tanh), (1, Activation::Linear)], random);
        let mut agent =
            Agent { sizes: self.sizes(&long, &middle)?, network, commands: self.commands };
        agent.network.scale_outputs(0.0);
        let with = |parameters: &[f64]| {
            let mut agent = agent.clone();
            agent.network.parameters_mut().copy_from_slice(parameters);
            agent
        };
        let mut evolution = Evolution::new(agent.network.parameters().to_vec());
        let (mut weights, mut learning) = (vec![1.0; usual.len()], Vec::new());
        let quick = Fitted { model: self.damper.model.sketch(), ..self.damper.clone() };
        let generations = episodes.div_ceil(2 * PAIRS);
        for generation in 0..generations {
            let done = generation as f64 / generations as f64;
            if observer(0.7 * done).is_break() {
                return Ok(None);
            }
            let bench = self.bench(&quick, 1, EPISODE, random);
            let trials = evolution.ask(PAIRS, 0.1 - 0.07 * done, random).par_iter();
            let laws = trials.map(|trial| ValveLaw::Agent(with(trial))).chain([middle.clone()]);
            let driven: Vec<_> = laws.map(|law| bench.logarithms(&law)).collect();
            let mut driven = driven.into_iter().collect::<Result<Vec<_>, _>>()?;
            // Against the middle command on the same road, that road's own roughness drops out.
            let here = driven.pop().unwrap_or_default();
            let gain = |at: usize| {
                driven.iter().map(|row| row[at] - here[at]).sum::<f64>() / driven.len() as f64
            };
            let cost = |row: &Vec<f64>| {
                row.iter().zip(&weights).map(|(figure, weight)| figure * weight).sum()
            };
            evolution.tell(&driven.iter().map(cost).collect::<Vec<_>>(), 0.04 * (1.0 - done));
            for (at, weight) in weights.iter_mut().enumerate().skip(1) {
                *weight = (*weight + 0.5 * (usual[at] + gain(at) - AIM.ln())).clamp(0.0, 20.0);
            }
            learning.push(gain(0).exp());
        }
        Ok(Some((with(evolution.parameters()), learning)))
    }

    /// The usual size of each of the agent's sensors.
    fn sizes(&self, bench: &Bench, law: &ValveLaw) -> Result<[f64; 5], Diverged> {
        let course = &bench.courses[0];
        let (trace, _) = self.damper.drive(&self.car, law, course)?;
        let (deviations, ratio) = (trace.deviations(), self.damper.motion_ratio);
        let rate = |signal| {
            let record = &trace.signals[signal];
            let squares = record.windows(2).map(|pair: &[f64]| (pair[1] - pair[0]).powi(2));
            (squares.sum::<f64>() / record.len() as f64).sqrt() / course.step
        };
        Ok([
            ratio * rate(Signal::Travel),
            ratio * deviations[Signal::Travel],
            rate(Signal::BodyDisplacement),
            deviations[Signal::BodyAcceleration],
            deviations[Signal::DynamicTireLoad] / self.car.car.wheel_mass,
        ])
    }
}
