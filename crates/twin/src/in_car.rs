//! A twin whose output is a force, as a car's damper.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use input::Invalid;
use ride::{Command, Damper};
use table::{Quantity, Unit, find_name};

use crate::{Running, Twin};

/// The lowest rate of a twin that can drive a car. A held force comes half a step late, and a wheel hops at about 12 Hz.
const SLOWEST_HZ: f64 = 100.0;

/// Where one of the twin's inputs comes from.
#[derive(Clone, Copy, Debug)]
enum Feed {
    /// The rod's position in m times `factor`, plus the input's value at `rest`.
    Position { factor: f64, rest: f64 },
    /// The rod's velocity in m/s times `factor`.
    Velocity { factor: f64 },
    /// The command, within the range of the training.
    Command([f64; 2]),
    /// A value that never changes.
    Setting(f64),
}

/// A twin whose columns have been given their meaning.
#[derive(Clone, Debug)]
pub struct Mounted {
    twin: Twin,
    feeds: Vec<Feed>,
    /// The factor from its output to newtons of tension.
    to_newtons: f64,
    /// Its output at rest, such as the gas spring's, which the car's spring is taken to balance.
    preload: f64,
}

/// A mounted twin at work.
struct Working<'a> {
    mounted: &'a Mounted,
    running: Running<'a>,
    inputs: Vec<f64>,
}

impl Mounted {
    /// An input's unit tells what it is: a length is the rod's position, a speed its velocity, and
    /// amperes or volts the command, which stays in that unit. `units` gives those that the logs did not,
    /// and `settings` the values of all other inputs. With `reversed`, the logs count compression
    /// as positive. An error's key is one of those three.
    pub fn new(
        twin: Twin,
        units: &BTreeMap<String, String>,
        settings: &BTreeMap<String, f64>,
        reversed: bool,
    ) -> Result<Self, Invalid> {
        let names: Vec<_> = twin.columns.inputs.iter().chain([&twin.columns.output]).collect();
        let column_of = |key: &str, name: &str| {
            find_name("column", name, names.iter().map(|name| name.as_str()))
                .map_err(|advice| Invalid::new(key, advice))
        };
        let advice = format!(
            "the twin steps at {:.3} Hz, and a car needs {SLOWEST_HZ} or more; check its logs' unit of time",
            twin.step.recip()
        );
        Invalid::unless(twin.step * SLOWEST_HZ < 1.001, "model", &advice)?;
        let mut known = twin.units.clone();
        let mut fixed = vec![None; names.len()];
        for (name, unit) in units {
            let unknown = || {
                Invalid::new(
                    "units",
                    format!("`{unit}` is no unit of length, speed, force, current or voltage"),
                )
            };
            known[column_of("units", name)?] = Some(Unit::named(unit).ok_or_else(unknown)?);
        }
        for (name, &value) in settings {
            fixed[column_of("settings", name)?] = Some(value);
        }
        let sign = if reversed { -1.0 } else { 1.0 };
        let feed = |(input, range): (usize, &crate::Range)| {
            let name = names[input];
            let [least, most] = range.values;
            Ok(match (fixed[input], known[input].map(|unit| (unit.quantity, sign / unit.size))) {
                (Some(value), _) if (least..=most).contains(&value) => Feed::Setting(value),
                (Some(_), _) => {
                    let advice = format!("the twin knows `{name}` only from {least} to {most}");
                    return Err(Invalid::new("settings", advice));
                }
                _ if least == most => Feed::Setting(least),
                (_, Some((Quantity::Length, factor))) => {
                    Feed::Position { factor, rest: range.mean }
                }
                (_, Some((Quantity::Velocity, factor))) => Feed::Velocity { factor },
                (_, Some((Quantity::Current | Quantity::Voltage, _))) => {
                    Feed::Command(range.values)
                }
                _ => {
                    let advice = format!(
                        "give the twin's input `{name}` a unit in `units`, or a value in `settings`"
                    );
                    return Err(Invalid::new("model", advice));
                }
            })
        };
        let feeds =
            twin.trust.ranges.iter().enumerate().map(feed).collect::<Result<Vec<_>, _>>()?;
        let count = |is: fn(&Feed) -> bool| feeds.iter().filter(|feed| is(feed)).count();
        let [positions, velocities, commands] = [
            count(|feed| matches!(feed, Feed::Position { .. })),
            count(|feed| matches!(feed, Feed::Velocity { .. })),
            count(|feed| matches!(feed, Feed::Command(_))),
        ];
        let advice = "a damper's twin takes the rod's position, its velocity or both, and at most one command; give other inputs a value in `settings`";
        Invalid::unless(
            positions + velocities > 0 && positions.max(velocities).max(commands) == 1,
            "model",
            advice,
        )?;
        let Some(Unit { quantity: Quantity::Force, size }) = known[feeds.len()] else {
            let advice = format!(
                "the twin's output `{}` must be a force; give its unit in `units`",
                twin.columns.output
            );
            return Err(Invalid::new("model", advice));
        };
        let mut mounted = Self { twin, feeds, to_newtons: size, preload: 0.0 };
        mounted.find_preload_and_sign();
        Ok(mounted)
    }

    /// Holds the twin still to find its preload, and strokes it to find its sign of force.
    fn find_preload_and_sign(&mut self) {
        let command = self.commands().map_or(0.0, |[least, most]| 0.5 * (least + most));
        let force_at_rest = self.stroke(0.0, command).last().map_or(0.0, |(_, force)| force);
        self.preload = force_at_rest / self.to_newtons;
        // Rigs differ in their sign of force, but every damper absorbs energy.
        let stroke = self.stroke(self.gentle_stroke(), command);
        let power: f64 = stroke.map(|(velocity, force)| velocity * force).sum();
        self.to_newtons *= power.signum();
    }

    /// The least and the greatest command of its training, if it has one.
    pub fn commands(&self) -> Option<[f64; 2]> {
        self.feeds
            .iter()
            .find_map(|feed| if let Feed::Command(range) = feed { Some(*range) } else { None })
    }

    /// Whether its training had the rod at this position, and as fast.
    pub fn knows(&self, [position, velocity]: [f64; 2]) -> bool {
        let has_been = |(feed, range): (&Feed, &crate::Range)| match *feed {
            Feed::Position { factor, rest } => {
                (range.values[0]..=range.values[1]).contains(&(rest + factor * position))
            }
            _ => true,
        };
        velocity.abs() <= self.fastest()
            && self.feeds.iter().zip(&self.twin.trust.ranges).all(has_been)
    }

    /// What to know before trusting a drive with it.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        let rate = self.twin.step.recip();
        let coarse = (rate < 4.0 * SLOWEST_HZ).then(|| format!("the twin steps at only {rate:.0} Hz and its force is held in between, which weakens the wheel's damping"));
        self.twin.doubt().into_iter().chain(coarse)
    }

    /// The greatest speed of the rod in its training, in m/s.
    fn fastest(&self) -> f64 {
        let speeds = self.feeds.iter().zip(&self.twin.trust.ranges).filter_map(|(feed, range)| {
            let (factor, [least, most]) = match *feed {
                Feed::Position { factor, .. } => (factor, range.rates),
                Feed::Velocity { factor } => (factor, range.values),
                Feed::Command(_) | Feed::Setting(_) => return None,
            };
            Some(most.max(-least) / factor.abs())
        });
        speeds.fold(0.0, f64::max)
    }

    /// The damper at rest, to be stepped in a car.
    pub fn start(&self) -> impl Damper {
        Working { mounted: self, running: self.twin.model.start(), inputs: Vec::new() }
    }

    /// A quicker and rougher copy, with two of its networks if it is the mean of more.
    pub fn sketch(&self) -> Self {
        let mut sketch = self.clone();
        let networks = &mut sketch.twin.model.networks;
        let factor = (networks.len() as f64 / 2.0).max(1.0);
        networks.truncate(2);
        networks.iter_mut().for_each(|network| network.scale_outputs(factor));
        sketch
    }

    /// The amplitude of a stroke that stays well within its training.
    fn gentle_stroke(&self) -> f64 {
        0.3 * self.fastest() * 100.0 * self.twin.step / TAU
    }

    /// The velocity and the force in four cycles of 100 steps each.
    fn stroke(&self, amplitude: f64, command: f64) -> impl Iterator<Item = (f64, f64)> {
        let mut damper = self.start();
        let speed = amplitude * TAU / (100.0 * self.twin.step);
        (0..400).map(move |step| {
            let (sine, cosine) = (TAU * f64::from(step) / 100.0).sin_cos();
            (speed * cosine, damper.step([amplitude * sine, speed * cosine], [command; 3]))
        })
    }
}

impl Damper for Working<'_> {
    fn period(&self) -> f64 {
        self.mounted.twin.step
    }

    fn step(&mut self, [position, velocity]: [f64; 2], [command, ..]: Command) -> f64 {
        self.inputs.clear();
        self.inputs.extend(self.mounted.feeds.iter().map(|feed| match *feed {
            Feed::Position { factor, rest } => rest + factor * position,
            Feed::Velocity { factor } => factor * velocity,
            Feed::Command([least, most]) => command.max(least).min(most),
            Feed::Setting(value) => value,
        }));
        self.mounted.to_newtons * (self.running.step(&self.inputs) - self.mounted.preload)
    }
}
