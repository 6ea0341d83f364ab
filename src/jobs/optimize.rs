//! `jounce optimize`: search a study, and offer the best designs.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Source;
use search::{Method, Observer, Problem};
pub use study::{
    Choice, ConstraintSummary, ObjectiveSummary, QualitySummary, SurrogateSummary, YieldSummary,
    Yields,
};
use study::{Optimization, OptimizationSummary, SearchOptions, Study};

use super::{Common, Resume, Saved};
use crate::report::study_words::{self, with_unit};
use crate::report::terminal::shown;
use crate::report::{interval, percent};
use crate::store::run_files::{AGENT, DESIGNS, REPORT, SUMMARY, SURROGATE};
use crate::store::{Folder, Record, Search};
use crate::{Error, report};

/// What to optimize, and how.
#[derive(Clone, Debug, Default, clap::Args, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    /// The study file
    pub study: PathBuf,
    /// fit, morl-db, kemoga or spheres [default: the study's, or fit]
    #[arg(long)]
    pub method: Option<Method>,
    /// The most designs to evaluate [default: the study's, or the method's own]
    #[arg(long, value_name = "N")]
    pub evaluations: Option<usize>,
    /// Search a network that is trained on a sample, and simulate only its most promising designs
    #[arg(long)]
    pub surrogate: bool,
    /// Then improve the design for its yield under the study's tolerances
    #[arg(long)]
    pub maximize_yield: bool,
    /// Whether to continue an earlier run.
    #[command(flatten)]
    pub resume: Resume,
}

impl Options {
    /// What [`Study::optimize`] takes.
    pub fn search(&self, seed: u64) -> SearchOptions {
        let &Self { method, evaluations, surrogate, maximize_yield, .. } = self;
        SearchOptions { method, evaluations, surrogate, maximize_yield, seed }
    }
}

/// The outcome of a search, and its folder.
pub type Summary = Saved<OptimizationSummary>;

/// Reads a study, searches it, and saves what was found.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let study = Study::from_sources(Source::open(&common.open(&options.study))?, None)?;
    let plan = study.plan(options.search(common.seed))?;
    let chosen = [
        ("--method", plan.method.name().to_owned()),
        ("--seed", common.seed.to_string()),
        (
            "--surrogate",
            if options.surrogate { sample_of(&study, plan.budget) } else { "off".to_owned() },
        ),
    ];
    let mut record = Record::new("optimize", &study, chosen)?;
    if plan.method == Method::Fit && !options.surrogate && study.quick_model().is_some() {
        record.search = Search::SpaceMapping;
    }
    let folder = options.resume.start(&record, common, files())?;
    let study = match Record::read(folder.path())?.search {
        Search::Direct => study.without_quick_model(),
        Search::SpaceMapping => study,
    };
    // Resuming is running again from the seed: finished simulations come from the folder.
    let study = study.working_in(common.workplace(&folder))?;
    write(&folder, &study.carry_out(plan, observer)?)
}

/// Saves the designs that stand out, the table of top designs, any agent or surrogate, the summary and the report.
pub fn save(found: &Optimization, out: Option<&Path>) -> Result<Summary, Error> {
    let chosen = [
        ("--method", found.summary.method.name().to_owned()),
        ("--seed", found.summary.seed.to_string()),
    ];
    write(&Record::new("optimize", &found.study, chosen)?.start(out, files())?, found)
}

/// Every file that [`write`] may write.
pub(super) fn files() -> impl Iterator<Item = String> {
    Optimization::possible_design_files()
        .chain([DESIGNS, AGENT, SURROGATE, SUMMARY, REPORT].map(String::from))
}

pub(super) fn write(folder: &Folder, found: &Optimization) -> Result<Summary, Error> {
    found.design_files().iter().try_for_each(|(name, text)| folder.write(name, text))?;
    folder.write_tables(found)?;
    if let Some(policy) = &found.policy {
        folder.write(AGENT, &input::versioned(policy))?;
    }
    if let Some(surrogate) = found.surrogate.as_ref().and_then(|record| record.last.as_ref()) {
        folder.write(SURROGATE, &input::versioned(surrogate))?;
    }
    let summary = Saved { out: folder.path().to_owned(), figures: found.summary.clone() };
    folder.write_summary(&summary)?;
    folder.write(REPORT, &report::optimization(found))?;
    Ok(summary)
}

/// What fixes a surrogate's sample. With another, a resumed run would share no design with the first.
fn sample_of(study: &Study, budget: usize) -> String {
    let table = study.settings.surrogate.table.as_ref().map(|name| study.source().linked(name));
    let checksum = table.and_then(|file| Some(crc32fast::hash(&file.bytes(u64::MAX >> 1).ok()?)));
    let table = checksum.map(|sum| format!(" and a table with the checksum {sum:08x}"));
    format!("on with {budget} evaluations{}", table.unwrap_or_default())
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        let infeasible = (!self.feasible).then(|| {
            let broken: Vec<_> = self.broken_constraints.keys().map(String::as_str).collect();
            format!(
                "no design is feasible; the least infeasible is written, and breaks {}",
                broken.join("; ")
            )
        });
        self.stopped
            .as_ref()
            .map(|cause| format!("{cause}; the designs found so far are written"))
            .or(infeasible)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.targets > 0 {
            write!(f, "{} of {} bands met; ", self.targets_met, self.targets)?;
        }
        write!(f, "{} evaluated {} designs", self.method.name(), self.evaluations)?;
        match self.evaluations_to_meet_targets {
            Some(first) if first > 0 => writeln!(f, ", and met them all after {first}")?,
            _ => writeln!(f)?,
        }
        self.surrogate.iter().try_for_each(|surrogate| write_surrogate(f, surrogate))?;
        study_words::failures(self).iter().try_for_each(|failures| writeln!(f, "  {failures}"))?;
        study_words::misses(self).try_for_each(|miss| writeln!(f, "  {miss}"))?;
        for (rule, own) in
            self.constraints.iter().filter(|(_, own)| own.active && own.margin >= 0.0)
        {
            writeln!(f, "  active: {rule}, with a margin of {}", with_unit(own.margin, &own.unit))?;
        }
        for (name, objective) in
            self.objectives.iter().filter(|(_, objective)| objective.met.is_none())
        {
            writeln!(f, "  {name} of the best design: {}", objective.value)?;
        }
        if !self.side_effects.is_empty() {
            writeln!(f, "\nWith no target, these moved a lot in best.toml:")?;
            study_words::side_effects(self).try_for_each(|effect| writeln!(f, "  {effect}"))?;
        }
        let width = self.choices.values().map(|it| it.file.len() + 1).fold(20, usize::max);
        writeln!(
            f,
            "\n{:<width$}{:>6}{:>4}{:>16}{:>16}{:>14}{:>9}",
            "design", "bands", "k", "mean objective", "worst residual", "least margin", "moved"
        )?;
        for choice in self.choices.values() {
            let [mean, worst, margin, moved] =
                [choice.mean_objective, choice.worst_residual, choice.least_margin, choice.moved]
                    .map(shown);
            writeln!(
                f,
                "{:<width$}{:>6}{:>4}{mean:>16}{worst:>16}{margin:>14}{moved:>9}",
                choice.file, choice.targets_met, choice.k
            )?;
        }
        self.highest_yield.iter().try_for_each(|yields| write_yields(f, yields))?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}

fn write_surrogate(f: &mut fmt::Formatter<'_>, surrogate: &SurrogateSummary) -> fmt::Result {
    let [r2, k] = [surrogate.first.lowest_r2(), surrogate.first.k_spearman]
        .map(|figure| figure.map_or("undefined".to_owned(), |figure| format!("{figure:.3}")));
    let held_out = surrogate.first.held_out;
    writeln!(
        f,
        "  surrogate, on {held_out} held-out designs: lowest R² {r2}, Spearman correlation of k {k}"
    )
}

fn write_yields(f: &mut fmt::Formatter<'_>, yields: &YieldSummary) -> fmt::Result {
    let of = if yields.waived.is_empty() { "all bands" } else { "the bands that are met" };
    writeln!(f, "\nYield of {of}, in {} fresh builds of each design", yields.builds)?;
    writeln!(f, "  tolerances: {}", yields.tolerances)?;
    for (file, own) in [
        (yields.file.as_str(), &yields.optimized),
        ("best.toml", &yields.best),
        ("best-centered.toml", &yields.best_centered),
    ] {
        let (share, interval) = (percent(own.together.share), interval(&own.together));
        writeln!(f, "  {file:<20}{share:>8}  (95% interval {interval})")?;
    }
    Ok(())
}
