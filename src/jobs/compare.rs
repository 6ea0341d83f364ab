//! `jounce compare`: the methods at one budget over several seeds, with k on their pooled designs.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Source;
use search::Observer;
use search::contest::Entrant;
use study::{Contest, ContestOptions, ContestSummary, Study};

use super::{Common, Resume, Saved};
use crate::report::study_words;
use crate::report::terminal::shown;
use crate::store::run_files::{DESIGNS, REPORT, SUMMARY};
use crate::store::{Folder, Record};
use crate::{Error, report};

/// What to compare.
#[derive(Clone, Debug, Default, clap::Args, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    /// The study file
    pub study: PathBuf,
    /// Any of fit, morl-db, kemoga, spheres and random [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub methods: Vec<Entrant>,
    /// The runs of each method, with seeds from --seed on [default: 5; 3 on a surrogate or an
    /// outside simulator]
    #[arg(long, value_name = "N")]
    pub seeds: Option<usize>,
    /// The real evaluations of each run [default: the study's, or 100000; 2000 on a surrogate; 200
    /// on an outside simulator]
    #[arg(long, value_name = "N")]
    pub evaluations: Option<usize>,
    /// Let each method search a surrogate, and simulate only its sample and most promising designs
    #[arg(long)]
    pub surrogate: bool,
    /// Whether to continue an earlier run.
    #[command(flatten)]
    pub resume: Resume,
}

impl Options {
    /// What [`Study::compare_methods`] takes.
    pub fn contest(&self, seed: u64) -> ContestOptions {
        let &Self { seeds, evaluations, surrogate, .. } = self;
        ContestOptions { methods: self.methods.clone(), seeds, evaluations, surrogate, seed }
    }
}

/// The outcome of a comparison, and its folder.
pub type Summary = Saved<ContestSummary>;

/// Reads a study, runs the methods on it, and saves the comparison.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let study = Study::from_sources(Source::open(&common.open(&options.study))?, None)?;
    let contest = options.contest(common.seed);
    study.check_contest(&contest)?;
    // Stored simulations serve any method and seed, so no option needs to stay the same.
    let folder = options.resume.start(&Record::new("compare", &study, [])?, common, files())?;
    write(
        &folder,
        &study.working_in(common.workplace(&folder))?.compare_methods(&contest, observer)?,
    )
}

/// Saves each method's best design, the pooled designs, the summary and the report.
pub fn save(contest: &Contest, out: Option<&Path>) -> Result<Summary, Error> {
    write(&Record::new("compare", &contest.study, [])?.start(out, files())?, contest)
}

fn files() -> impl Iterator<Item = String> {
    Contest::possible_design_files().chain([DESIGNS, SUMMARY, REPORT].map(String::from))
}

fn write(folder: &Folder, contest: &Contest) -> Result<Summary, Error> {
    contest.design_files().iter().try_for_each(|(name, text)| folder.write(name, text))?;
    folder.write_tables(contest)?;
    let summary = Saved { out: folder.path().to_owned(), figures: contest.summary.clone() };
    folder.write_summary(&summary)?;
    folder.write(REPORT, &report::contest(contest))?;
    Ok(summary)
}

impl super::Summary for Summary {
    fn shortfall(&self) -> Option<String> {
        let infeasible =
            self.methods.values().all(|method| method.lowest_mean().least.is_infinite());
        let early =
            self.stopped.as_ref().map(|cause| format!("{cause}; finished runs are written"));
        early.or(infeasible.then(|| "no method found a feasible design".to_owned()))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (budget, pooled) = (self.evaluations, self.pooled_designs);
        writeln!(
            f,
            "Medians over runs of {budget} evaluations; k is among {pooled} pooled designs\n"
        )?;
        let mut row = |[name, runs, bands, mean, k, seconds]: [&str; 6]| {
            let bands = if self.targets > 0 { format!("{bands:>11}") } else { String::new() };
            writeln!(f, "{name:<9}{runs:>5}{bands}{mean:>13}{k:>11}{seconds:>10}")
        };
        row(["method", "runs", "bands met", "lowest mean", "highest k", "seconds"])?;
        for (name, method) in &self.methods {
            let mean = Some(method.lowest_mean().median).filter(|mean| mean.is_finite());
            row([
                name,
                &method.runs.len().to_string(),
                &format!("{} of {}", method.bands_met().median, self.targets),
                &mean.map_or("none".to_owned(), shown),
                &method.highest_k(),
                &shown(method.over_runs(0.0, |run| Some(run.seconds)).median),
            ])?;
        }
        study_words::contest_failures(self).iter().try_for_each(|line| writeln!(f, "\n{line}"))?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
