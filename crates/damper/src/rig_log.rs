//! The log that a force controller's network learns from, and the checks of a measured one.

use foundation::frame::Frame;
use input::{Error, Remedy};

use crate::signals::sample_time;
use crate::{ActiveDamper, Excitation, Inverse, PERIOD, Sample};

const LONGEST_LOG_S: f64 = 3600.0;
/// A measured command may pass the damper's limit by this factor, for its sensor's noise.
const LIMIT_MARGIN: f64 = 1.05;
/// A typical piston's area, which is enough to tell the sign of the flow that the rod displaces.
const PISTON_AREA_M2: f64 = 6e-4;

/// An active damper's motion, force and commands, a [`PERIOD`] apart, and fit to train on.
#[derive(Clone, Debug)]
pub struct RigLog {
    samples: Vec<Sample>,
    is_measured: bool,
}

/// A sample's values, in the order of [`RigLog::SIGNALS`].
fn signals(sample: &Sample) -> [f64; 6] {
    let [rebound_current, compression_current, flow] = sample.command;
    [sample.position, sample.velocity, sample.force, rebound_current, compression_current, flow]
}

impl RigLog {
    /// The names of a log's columns, apart from its time.
    pub const SIGNALS: [&str; 6] = [
        "position_m",
        "velocity_m_per_s",
        "force_N",
        "rebound_current_A",
        "compression_current_A",
        "pump_flow_m3_per_s",
    ];
    /// The longest time between a measured log's rows. A slower log does not show the valves' lag.
    pub const WIDEST_GAP_S: f64 = 0.01004;

    /// The log of a training program that is run on the physical model.
    pub fn simulated(damper: &ActiveDamper, excitation: Excitation) -> Self {
        Self { samples: damper.training_log(excitation), is_measured: false }
    }

    /// Refuses a table whose values lie beyond what the damper can do, as they do in a wrong unit.
    /// `column` gives the logged rows of each of the [`Self::SIGNALS`], by its index.
    pub fn check_ranges<I: Iterator<Item = f64>>(
        damper: &ActiveDamper,
        column: impl Fn(usize) -> I,
    ) -> Result<(), Error> {
        let (position_m, velocity_m_per_s, force_n) = (1.0, 20.0, 1e6);
        let [current, _, flow] = damper.limits().map(|[_, most]| LIMIT_MARGIN * most);
        let bounds = [position_m, velocity_m_per_s, force_n, current, current, flow];
        for (index, (name, bound)) in Self::SIGNALS.into_iter().zip(bounds).enumerate() {
            if let Some(row) = column(index).position(|value| value.abs() > bound) {
                let fault = format!(
                    "`{name}` in row {} is beyond the damper's range; check the column's unit",
                    row + 1
                );
                return Err(Error::new(fault).with(Remedy::option("give its limits", "damper")));
            }
        }
        Ok(())
    }

    /// A rig's log, from rows of the [`Self::SIGNALS`] that are a [`PERIOD`] apart.
    pub fn measured(rows: &[[f64; 6]]) -> Result<Self, Error> {
        let duration = rows.len() as f64 * PERIOD;
        let shortest = Inverse::LEAST_SAMPLES as f64 * PERIOD;
        if !(shortest..=LONGEST_LOG_S).contains(&duration) {
            return Err(Error::new(format!(
                "lasts {duration:.1} s; give between {shortest} and {LONGEST_LOG_S} s"
            )));
        }
        for (column, name) in Self::SIGNALS.into_iter().enumerate() {
            if rows.iter().any(|row| !row[column].is_finite()) {
                return Err(Error::new(format!("`{name}` has a value that is no finite number")));
            }
            if rows.iter().all(|row| row[column] == rows[0][column]) {
                let fault = format!("`{name}` never changes, so its effect cannot be learned");
                return Err(Error::new(fault));
            }
        }
        let sample = |&[position, velocity, force, command @ ..]: &[f64; 6]| Sample {
            position,
            velocity,
            force,
            command,
        };
        let samples: Vec<_> = rows.iter().map(sample).collect();
        check_force(&samples)?;
        Ok(Self { samples, is_measured: true })
    }

    /// Its samples, in the order of time.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// Whether it comes from a rig, and not from the physical model.
    pub fn is_measured(&self) -> bool {
        self.is_measured
    }

    /// The log as a table of `time_s` and the [`Self::SIGNALS`].
    pub fn to_frame(&self) -> Frame {
        let mut frame =
            Frame::default().numbers("time_s", (0..self.samples.len()).map(sample_time));
        for (column, name) in Self::SIGNALS.into_iter().enumerate() {
            frame = frame.numbers(name, self.samples.iter().map(|sample| signals(sample)[column]));
        }
        frame
    }
}

/// A force in kN, or of the other sign, fits as well, and gives a wrong controller.
fn check_force(samples: &[Sample]) -> Result<(), Error> {
    if samples.iter().all(|sample| sample.force.abs() < 50.0) {
        return Err(Error::new("`force_N` stays below 50; if it is in kN, multiply it by 1000"));
    }
    // The rod and the pump both fill the rebound chamber, whose pressure pulls. So the force
    // correlates with that inflow.
    let force_times_inflow = |sample: &Sample| {
        let [_, _, pump_flow] = sample.command;
        sample.force * (PISTON_AREA_M2 * sample.velocity + pump_flow)
    };
    if samples.iter().map(force_times_inflow).sum::<f64>() < 0.0 {
        return Err(Error::new(
            "`force_N` seems reversed: it must be positive in tension, with the velocity positive in extension and the flow into the rebound chamber",
        ));
    }
    Ok(())
}
