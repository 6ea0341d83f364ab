//! `jounce sample`: designs that fill a study's box, with their objectives.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Source;
use search::Observer;
use study::{Sample, SampleOptions, SampleSummary, Study, Workplace};
use table::Csv;

use super::{Common, Resume, Saved};
use crate::Error;
use crate::store::{NewFile, Record};

const USUAL_COUNT: usize = 1000;

/// What to sample.
#[derive(Clone, Debug, clap::Args, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    /// The study file
    pub study: PathBuf,
    /// How many designs
    #[arg(long, value_name = "N", default_value_t = USUAL_COUNT)]
    pub count: usize,
    /// Whether to continue an earlier run.
    #[command(flatten)]
    pub resume: Resume,
}

impl Default for Options {
    fn default() -> Self {
        Self { study: PathBuf::new(), count: USUAL_COUNT, resume: Resume::default() }
    }
}

/// The outcome of sampling, and its table.
pub type Summary = Saved<SampleSummary>;

/// Reads a study, and writes its sample's rows as they come.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let study = Study::from_sources(Source::open(&common.open(&options.study))?, None)?;
    let sample = SampleOptions { count: options.count, seed: common.seed };
    study.check_sample(sample)?;
    options.resume.check(common)?;
    let (mut file, study) = start(&study, options, common)?;
    file.write(Csv::from(&study.empty_sample()).as_str())?;
    let as_text = |rows| Csv::default().with_rows(&rows);
    let figures =
        study.sample_in_pieces(sample, as_text, |rows| file.write(rows.as_str()), observer)?;
    Ok(Saved { out: file.finish()?, figures })
}

/// Saves a sample as one table.
pub fn save(sample: &Sample, out: Option<&Path>) -> Result<Summary, Error> {
    let mut file = NewFile::create(out, "sample", "csv")?;
    file.write(Csv::from(&sample.designs).as_str())?;
    Ok(Saved { out: file.finish()?, figures: sample.summary.clone() })
}

/// The folder beside a sample's `table` in which an outside simulator works: `TABLE.run`.
pub fn run_folder(table: &Path) -> PathBuf {
    table.with_added_extension("run")
}

/// Starts the table, and gives an outside simulator its folder beside that.
fn start(study: &Study, options: &Options, common: &Common) -> Result<(NewFile, Study), Error> {
    let new_file = || NewFile::create(common.out.as_deref(), "sample", "csv");
    if study.simulator().is_none() {
        let study = study
            .working_in(Workplace { delegate: common.delegate.clone(), ..Workplace::default() })?;
        return Ok((new_file()?, study));
    }
    let chosen = [("--seed", common.seed.to_string()), ("--count", options.count.to_string())];
    let record = Record::new("sample", study, chosen)?;
    let folder_beside = |table: &Path| {
        options.resume.start(
            &record,
            &Common { out: Some(run_folder(table)), ..common.clone() },
            [],
        )
    };
    let resumed =
        common.out.as_ref().filter(|table| options.resume.is_asked && run_folder(table).exists());
    let (file, folder) = if let Some(table) = resumed {
        let folder = folder_beside(table)?;
        folder.set_aside([table.clone()])?;
        (new_file()?, folder)
    } else {
        let file = new_file()?;
        let folder = folder_beside(file.path())?;
        (file, folder)
    };
    Ok((file, study.working_in(common.workplace(&folder))?))
}

impl super::Summary for Summary {
    fn shortfall(&self) -> Option<String> {
        let first = self.first_failure.as_ref().filter(|_| self.failures == self.evaluations);
        let none = first.map(|first| format!("every design failed; the first: {first}"));
        self.interrupted.then(|| "interrupted; the designs so far are written".to_owned()).or(none)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Wrote {} designs to {}; {} failed",
            self.evaluations,
            self.out.display(),
            self.failures
        )?;
        self.first_failure.iter().try_for_each(|first| write!(f, ", the first: {first}"))
    }
}
