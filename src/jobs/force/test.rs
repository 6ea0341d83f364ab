//! `jounce force test`: a controller on the rig, and in the quarter car.

use std::fmt;
use std::path::{Path, PathBuf};

use damper::{Assessment, AssessmentFigures, Controller, RoadFigures, RoadTest, Scenario};
use input::Model;
use serde::Deserialize;

use crate::jobs::{Common, Saved};
use crate::store::Folder;
use crate::{Error, report};

/// What to test.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The folder that `force train` wrote
    pub model: PathBuf,
}

/// The outcome of the tests, and their folder.
pub type Summary = Saved<AssessmentFigures>;

/// Tests a stored controller, and saves the results.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let controller = Controller::open(&common.open(&options.model))?;
    let folder = claim(common.out.as_deref())?;
    write(&folder, &damper::assess(&controller)?, &options.model)
}

/// Writes each test's time history, the summary and the report.
pub fn save(assessment: &Assessment, out: Option<&Path>) -> Result<Summary, Error> {
    let folder = claim(out)?;
    write(&folder, assessment, folder.path())
}

fn claim(out: Option<&Path>) -> Result<Folder, Error> {
    let tests =
        Scenario::ALL.map(Scenario::name).into_iter().chain(RoadTest::ALL.map(RoadTest::name));
    let tables = tests.map(|name| format!("{name}.csv"));
    Folder::create(
        out,
        "force-test",
        tables.chain(["summary.json", "report.html"].map(String::from)),
    )
}

fn write(folder: &Folder, assessment: &Assessment, model: &Path) -> Result<Summary, Error> {
    let summary = Saved { out: folder.path().to_owned(), figures: assessment.figures() };
    folder.write_tables(assessment)?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::force::assessment(assessment, model))?;
    Ok(summary)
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
        for (name, RoadFigures { active, passive }) in &self.roads {
            let [active, passive] = [active, passive].map(|body| body.peak_m_per_s2);
            writeln!(
                f,
                "Peak body acceleration on the {name}: {active:.2} m/s², and {passive:.2} passive"
            )?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
