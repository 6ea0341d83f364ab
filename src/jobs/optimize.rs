//! `jounce optimize`: search a study, and offer the best designs.

use std::fs;
use std::path::PathBuf;

use search::{Method, Observer};
use study::{SearchOptions, Study};

pub use super::highest_yield::{YieldSummary, Yields};
pub use super::offer::{Choice, ConstraintSummary, ObjectiveSummary, Summary};
pub use super::surrogate::{QualitySummary, SurrogateSummary};
use super::{Common, Resume, check_count, highest_yield, offer};
use crate::Error;
use crate::store::Record;

/// An outside simulator is taken to be slow, so this is its budget unless another is given.
const OUTSIDE_BUDGET: usize = 500;

/// What to optimize, and how.
#[derive(Clone, Debug, Default, clap::Args)]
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

/// Writes the best design and the others that stand out, the top designs, the summary and the report.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let mut study = Study::read(&options.study)?;
    if options.surrogate {
        study.read_surrogate_table()?;
    }
    let toleranced = options.maximize_yield.then(|| highest_yield::prepare(&study)).transpose()?;
    let method = options.method.unwrap_or(study.method);
    let usual = usual_budget(&study, method, options.surrogate);
    let budget =
        check_count("the evaluations", options.evaluations.or(study.evaluations).unwrap_or(usual))?;
    let chosen = [
        ("--method", method.name().to_owned()),
        ("--seed", common.seed.to_string()),
        (
            "--surrogate",
            if options.surrogate { sample_of(&study, budget) } else { "off".to_owned() },
        ),
    ];
    let record = Record::new("optimize", &study, chosen)?;
    let folder = record.start(common.out.as_deref(), offer::files(), options.resume.is_asked)?;
    study.work_in(folder.path(), None, common.delegate.clone())?;

    // Resuming is running again from the seed: finished simulations come from the folder.
    let search =
        SearchOptions { method, budget, on_surrogate: options.surrogate, seed: common.seed };
    offer::write(&folder, &study, &study.optimize(search, toleranced.as_ref(), observer)?)
}

/// What fixes a surrogate's sample. With another, a resumed run would share no design with the first.
fn sample_of(study: &Study, budget: usize) -> String {
    let table = study.settings.surrogate.table.as_ref().map(|path| study.source().resolve(path));
    let checksum = table.and_then(|path| fs::read(path).ok()).map(|bytes| crc32fast::hash(&bytes));
    let table = checksum.map(|sum| format!(" and a table with the checksum {sum:08x}"));
    format!("on with {budget} evaluations{}", table.unwrap_or_default())
}

/// The budget where neither the command nor the study gives one.
fn usual_budget(study: &Study, method: Method, on_surrogate: bool) -> usize {
    let sizes = &study.settings.surrogate;
    let is_sized =
        on_surrogate && !method.has_local_surrogates(&study.settings) && sizes.samples.is_some();
    match study.simulator() {
        Some(_) if !is_sized => OUTSIDE_BUDGET,
        _ if on_surrogate => method.default_evaluations_on_surrogate(&study.settings),
        _ => method.default_evaluations(),
    }
}
