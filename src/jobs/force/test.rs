//! `jounce force test`: a controller on the rig, and in the quarter car.

use std::fmt;
use std::path::PathBuf;

use damper::{Controller, Drive, Mode, PERIOD, RoadTest, Scenario, Tracking};
use indexmap::IndexMap;
use input::Model;
use serde::Serialize;
use table::Csv;

use crate::jobs::Common;
use crate::store::Folder;
use crate::{Error, report};

const MODES: [Mode; 3] = [Mode::NetworkAndPid, Mode::PidAlone, Mode::NetworkAlone];

/// What to test.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The folder that `force train` wrote
    pub model: PathBuf,
}

/// How well a demand was followed.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Tracked {
    /// The RMS error over the demand's span.
    pub rms_error_share: f64,
    /// Of the step alone: from when the error stays within 5% of its height, if it does.
    pub settling_ms: Option<f64>,
}

/// One scenario under each controller.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Compared {
    /// The network and the PID loops.
    #[serde(flatten)]
    pub both: Tracked,
    /// PID loops that were tuned with the same effort.
    pub pid_alone: Tracked,
    /// No feedback.
    pub network_alone: Tracked,
}

/// The body's acceleration.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Acceleration {
    /// Up or down.
    pub peak_m_per_s2: f64,
    /// Over the five seconds.
    pub rms_m_per_s2: f64,
}

/// One road, with the active damper and without.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Driven {
    /// Under the ride PID.
    pub active: Acceleration,
    /// With the passive damper alone.
    pub passive: Acceleration,
}

/// The outcome of the tests.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// By name.
    pub scenarios: IndexMap<&'static str, Compared>,
    /// By name.
    pub roads: IndexMap<&'static str, Driven>,
}

/// Writes each test's time history, the summary and the report.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let controller = Controller::load(&options.model)?;
    let names =
        Scenario::ALL.map(Scenario::name).into_iter().chain(RoadTest::ALL.map(RoadTest::name));
    let files = names
        .map(|name| format!("{name}.csv"))
        .chain(["summary.json", "report.html"].map(String::from));
    let folder = Folder::create(common.out.as_deref(), "force-test", files)?;
    let mut summary = Summary {
        out: folder.path().to_owned(),
        scenarios: IndexMap::new(),
        roads: IndexMap::new(),
    };

    let rig = Scenario::ALL.map(|scenario| MODES.map(|mode| scenario.run(&controller, mode)));
    for (scenario, runs) in Scenario::ALL.into_iter().zip(&rig) {
        let tracked = |run: &Tracking| Tracked {
            rms_error_share: run.rms_error_share(),
            settling_ms: run
                .settling_time()
                .filter(|_| scenario == Scenario::Step)
                .map(|time| (1e3 * time).round()),
        };
        let [both, pid_alone, network_alone] = runs.each_ref().map(tracked);
        summary.scenarios.insert(scenario.name(), Compared { both, pid_alone, network_alone });
        let others = [("pid_alone_N", &runs[1].delivered), ("network_alone_N", &runs[2].delivered)];
        folder.write(&format!("{}.csv", scenario.name()), &history(&runs[0], others))?;
    }
    let mut roads = Vec::new();
    for road in RoadTest::ALL {
        roads.push([road.drive(Some(&controller))?, road.drive(None)?]);
    }
    for (road, drives) in RoadTest::ALL.into_iter().zip(&roads) {
        let figures =
            |drive: &Drive| Acceleration { peak_m_per_s2: drive.peak(), rms_m_per_s2: drive.rms() };
        let [active, passive] = drives.each_ref().map(figures);
        summary.roads.insert(road.name(), Driven { active, passive });
        let others = [
            ("body_acceleration_m_per_s2", &drives[0].accelerations),
            ("passive_m_per_s2", &drives[1].accelerations),
        ];
        folder.write(&format!("{}.csv", road.name()), &history(&drives[0].tracking, others))?;
    }
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::force::tests(&options.model, &rig, &roads, &summary))?;
    Ok(summary)
}

fn history(tracking: &Tracking, [first, second]: [(&str, &Vec<f64>); 2]) -> String {
    let mut csv = Csv::with_header(["time_s", "demanded_N", "delivered_N", first.0, second.0]);
    for row in 0..tracking.demanded.len() {
        let values = [&tracking.demanded, &tracking.delivered, first.1, second.1]
            .map(|column| column[row] + 0.0);
        csv.number(row as f64 / PERIOD.recip()).numbers(&values).end_row();
    }
    csv.into_string()
}

impl Compared {
    /// Both, PID alone, and the network alone.
    pub fn each(&self) -> [Tracked; 3] {
        [self.both, self.pid_alone, self.network_alone]
    }
}

impl crate::jobs::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "RMS error, % of span  network + PID  PID alone  network alone")?;
        for (name, compared) in &self.scenarios {
            let [both, pid, network] = compared.each().map(|run| 100.0 * run.rms_error_share);
            writeln!(f, "{name:<20}{both:>15.2}{pid:>11.2}{network:>15.2}")?;
        }
        match self.scenarios.get("step").and_then(|step| step.both.settling_ms) {
            Some(time) => writeln!(f, "The step stays within 5% after {time} ms")?,
            None => writeln!(f, "The step does not stay within 5%")?,
        }
        for (name, Driven { active, passive }) in &self.roads {
            let (peak, before) = (active.peak_m_per_s2, passive.peak_m_per_s2);
            writeln!(
                f,
                "Peak body acceleration on the {name}: {peak:.2} m/s², and {before:.2} passive"
            )?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
