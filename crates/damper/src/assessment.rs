//! Every test of a force controller: four scenarios on the rig, and two roads in the quarter car.

use foundation::frame::{Frame, Tables};
use indexmap::IndexMap;
use ride::Diverged;
use serde::Serialize;

use crate::signals::sample_time;
use crate::{Controller, Mode, RoadResponse, RoadTest, Scenario, Tracking};

/// The time histories of every test.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// The tests on the rig.
    pub scenarios: Vec<ScenarioRuns>,
    /// The tests in the quarter car.
    pub roads: Vec<RoadRuns>,
}

/// One scenario under the whole controller, and under each of its parts.
#[derive(Clone, Debug)]
pub struct ScenarioRuns {
    /// The scenario.
    pub scenario: Scenario,
    /// Under the network and the PID loops.
    pub both: Tracking,
    /// Under PID loops that were tuned with the same effort and no network.
    pub pid_alone: Tracking,
    /// Under the network, with no feedback.
    pub network_alone: Tracking,
}

/// One road, driven with the active damper and without.
#[derive(Clone, Debug)]
pub struct RoadRuns {
    /// The road.
    pub road: RoadTest,
    /// With the active damper under the ride PID.
    pub active: RoadResponse,
    /// With the passive damper alone.
    pub passive: RoadResponse,
}

/// The figures of every test.
#[derive(Clone, Debug, Serialize)]
pub struct AssessmentFigures {
    /// Those of each scenario, by its name.
    pub scenarios: IndexMap<&'static str, ScenarioFigures>,
    /// Those of each road, by its name.
    pub roads: IndexMap<&'static str, RoadFigures>,
}

/// The figures of [`ScenarioRuns`].
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ScenarioFigures {
    /// Under the network and the PID loops.
    #[serde(flatten)]
    pub both: TrackingFigures,
    /// Under the PID loops alone.
    pub pid_alone: TrackingFigures,
    /// Under the network alone.
    pub network_alone: TrackingFigures,
}

/// How well a demand was followed.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TrackingFigures {
    /// The RMS error over the demand's span.
    pub rms_error_share: f64,
    /// For the step only: the time until the error stays within 5% of its height, if it does.
    pub settling_ms: Option<f64>,
}

/// The figures of [`RoadRuns`].
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RoadFigures {
    /// With the active damper under the ride PID.
    pub active: Acceleration,
    /// With the passive damper alone.
    pub passive: Acceleration,
}

/// The body's acceleration on one road.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Acceleration {
    /// Its greatest size, up or down.
    pub peak_m_per_s2: f64,
    /// Its RMS over the five seconds.
    pub rms_m_per_s2: f64,
}

/// Runs every test of a controller, on the physical damper that it was tuned on.
pub fn assess(controller: &Controller) -> Result<Assessment, Diverged> {
    let scenarios = Scenario::ALL.map(|scenario| ScenarioRuns {
        scenario,
        both: scenario.run(controller, Mode::NetworkAndPid),
        pid_alone: scenario.run(controller, Mode::PidAlone),
        network_alone: scenario.run(controller, Mode::NetworkAlone),
    });
    let mut roads = Vec::new();
    for road in RoadTest::ALL {
        roads.push(RoadRuns {
            road,
            active: road.drive(Some(controller))?,
            passive: road.drive(None)?,
        });
    }
    Ok(Assessment { scenarios: scenarios.into(), roads })
}

impl Assessment {
    /// The figures of every test.
    pub fn figures(&self) -> AssessmentFigures {
        let scenarios = self.scenarios.iter().map(|runs| (runs.scenario.name(), runs.figures()));
        let roads = self.roads.iter().map(|runs| (runs.road.name(), runs.figures()));
        AssessmentFigures { scenarios: scenarios.collect(), roads: roads.collect() }
    }
}

impl ScenarioRuns {
    fn figures(&self) -> ScenarioFigures {
        let figures = |run: &Tracking| {
            let settling_s = run.settling_time().filter(|_| self.scenario == Scenario::Step);
            TrackingFigures {
                rms_error_share: run.rms_error_share(),
                settling_ms: settling_s.map(|time| (1e3 * time).round()),
            }
        };
        ScenarioFigures {
            both: figures(&self.both),
            pid_alone: figures(&self.pid_alone),
            network_alone: figures(&self.network_alone),
        }
    }
}

impl RoadRuns {
    fn figures(&self) -> RoadFigures {
        let figures = |run: &RoadResponse| Acceleration {
            peak_m_per_s2: run.peak(),
            rms_m_per_s2: run.rms(),
        };
        RoadFigures { active: figures(&self.active), passive: figures(&self.passive) }
    }
}

impl ScenarioFigures {
    /// The figures under both, under the PID loops alone, and under the network alone.
    pub fn each(&self) -> [TrackingFigures; 3] {
        [self.both, self.pid_alone, self.network_alone]
    }
}

impl Tables for Assessment {
    fn tables(&self) -> Vec<(String, Frame)> {
        let mut tables = Vec::new();
        for runs in &self.scenarios {
            let others = [
                ("pid_alone_N", &runs.pid_alone.delivered),
                ("network_alone_N", &runs.network_alone.delivered),
            ];
            tables.push((runs.scenario.name().into(), history(&runs.both, others)));
        }
        for runs in &self.roads {
            let others = [
                ("body_acceleration_m_per_s2", &runs.active.accelerations),
                ("passive_m_per_s2", &runs.passive.accelerations),
            ];
            tables.push((runs.road.name().into(), history(&runs.active.tracking, others)));
        }
        tables
    }
}

/// The time, the demanded and the delivered force, and two more named columns.
fn history(tracking: &Tracking, others: [(&str, &Vec<f64>); 2]) -> Frame {
    let rows = tracking.demanded.len();
    let forces = [("demanded_N", &tracking.demanded), ("delivered_N", &tracking.delivered)];
    let mut frame = Frame::default().numbers("time_s", (0..rows).map(sample_time));
    for (name, values) in forces.into_iter().chain(others) {
        // Adding zero turns −0 into 0.
        frame = frame.numbers(name, values[..rows].iter().map(|value| value + 0.0));
    }
    frame
}
