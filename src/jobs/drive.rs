//! `jounce drive`: a car's time history, for a table of inputs or for a standard test.

use std::fmt;
use std::path::{Path, PathBuf};

use input::{Document, Source, did_you_mean};
use serde::Deserialize;
use tuning::{MeasuredProfile, ProfileChoices};
use vehicle::{Drive, DriveSummary, Log, Maneuver, Run, Test, Vehicle};

use super::{Common, Saved};
use crate::report::terminal::columns;
use crate::{Error, report};

/// Which car, and what it does.
#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The vehicle file
    pub vehicle: PathBuf,
    /// A table of time_s with any of rack_mm, steering_wheel_deg, speed_km_per_h, drive_Nm and brake_Nm
    #[arg(long, value_name = "TABLE")]
    pub inputs: Option<PathBuf>,
    /// step-steer (the default), swept-steer, braking-in-turn, bump, bump-left or road
    #[arg(long, value_name = "NAME")]
    pub test: Option<String>,
    /// The speed at the start [default: the table's, the vehicle file's, or 80]
    #[arg(long, value_name = "KM_PER_H")]
    pub speed: Option<f64>,
    /// A measured road for the road test: a table, or an OpenCRG file
    #[arg(long, value_name = "FILE")]
    pub road: Option<PathBuf>,
    /// That table's columns for the left and the right track [default: one column serves both]
    #[arg(long, value_name = "LEFT,RIGHT", value_delimiter = ',')]
    pub tracks: Vec<String>,
    /// A logged run to lay over the simulation, with columns named as those of time.csv
    #[arg(long, value_name = "TABLE")]
    pub log: Option<PathBuf>,
}

impl Options {
    /// Reads the car and its inputs, and drives it.
    pub fn simulate(&self, common: &Common) -> Result<Drive, Error> {
        let vehicle = Vehicle::from_source(&Source::open(&common.open(&self.vehicle))?)?;
        let (run, warnings) = match &self.inputs {
            Some(_) if self.test.is_some() || self.road.is_some() => {
                let advice = "a table of inputs is driven on a level road, in place of a test; give one of them";
                return Err(input::Error::in_argument("inputs", advice).into());
            }
            Some(table) => {
                let (maneuver, unused) = Maneuver::open(&common.open(table), &vehicle, self.speed)?;
                // A log that gives the inputs too has its other columns for a reason.
                (Run::Inputs(maneuver), if self.log == self.inputs { Vec::new() } else { unused })
            }
            None => self.standard_test(&vehicle, common)?,
        };
        let mut drive = vehicle.drive(&run)?;
        drive.summary.warnings.extend(warnings);
        if let Some(log) = &self.log {
            drive.compare_with(Log::open(&common.open(log), &drive.history)?);
        }
        Ok(drive)
    }

    /// The test, and what to know of its measured road.
    fn standard_test(
        &self,
        vehicle: &Vehicle,
        common: &Common,
    ) -> Result<(Run, Vec<String>), input::Error> {
        let test = match &self.test {
            Some(name) => name.replace('_', "-").parse().map_err(|_| {
                input::Error::in_argument(
                    "test",
                    format!("there is no such test; {}", did_you_mean(name, Test::NAMES)),
                )
            })?,
            None if self.road.is_some() => Test::Road,
            None => Test::StepSteer,
        };
        let (mut measured, mut warnings) = (None, Vec::new());
        if let Some(road) = &self.road {
            if test != Test::Road {
                return Err(input::Error::in_argument("road", "only the test `road` takes this"));
            } else if ![0, 2].contains(&self.tracks.len()) {
                return Err(input::Error::in_argument(
                    "tracks",
                    "name two columns: the left one, and the right",
                ));
            }
            let is_surface = road.extension().is_some_and(|it| it.eq_ignore_ascii_case("crg"));
            let half_track = vehicle.suspensions()[0].point("wheel_center")?[1] / 1e3;
            let mut track = |side: usize| {
                let choices = ProfileChoices {
                    column: self.tracks.get(side).cloned(),
                    track: is_surface.then_some([half_track, -half_track][side]),
                    ..ProfileChoices::default()
                };
                let profile = MeasuredProfile::open(&common.open(road), &choices)?;
                warnings.extend(profile.warnings.iter().cloned());
                Ok::<_, input::Error>(profile.to_driven())
            };
            measured = Some([track(0)?, track(1)?]);
        }
        warnings.dedup();
        Ok((Run::Test { test, speed_km_per_h: self.speed, measured, seed: common.seed }, warnings))
    }
}

/// A drive's figures, and the folder that it was saved in.
pub type Summary = Saved<DriveSummary>;

/// Reads a car, drives it and saves the result.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    save(&options.simulate(common)?, common.out.as_deref())
}

/// Writes the tables, the summary and the report to the folder `out`, or a fresh one.
pub fn save(drive: &Drive, out: Option<&Path>) -> Result<Summary, Error> {
    let page = ("report.html".to_owned(), report::drive(drive));
    super::save_result("drive", drive, drive.summary.clone(), vec![page], out)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        self.ended_early.clone()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", report::drive_in_words(self))?;
        if self.figures.figures.iter().next().is_some() {
            writeln!(f, "{}", report::figure_lines(&self.figures.figures))?;
        }
        for rows in report::drive_rows(self) {
            writeln!(f, "{}", columns(&rows, 1))?;
        }
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
