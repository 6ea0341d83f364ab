//! `jounce infer`: more designs from a run's trained agent.

use std::path::{Path, PathBuf};

use input::Remedy;
use search::morl_db::Policy;
use search::{Definition, Observer, Problem};
use study::Workplace;
use table::Table;

use super::optimize::{self, Summary};
use super::{Common, Resume};
use crate::Error;
use crate::store::Record;
use crate::store::run_files::{AGENT, DESIGNS};

const USUAL_COUNT: usize = 1000;

/// Which agent to ask, and for how much.
#[derive(Clone, Debug, clap::Args, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    /// The folder that `optimize --method morl-db` wrote
    pub run: PathBuf,
    /// How many new designs to draw and simulate
    #[arg(long, value_name = "N", default_value_t = USUAL_COUNT)]
    pub count: usize,
    /// Whether to continue an earlier run.
    #[command(flatten)]
    pub resume: Resume,
}

impl Default for Options {
    fn default() -> Self {
        Self { run: PathBuf::new(), count: USUAL_COUNT, resume: Resume::default() }
    }
}

/// Simulates the agent's designs on the run's own study, ranks them together with the run's top
/// designs, and writes what `optimize` writes.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let study = Record::read(&options.run)?.study_to_simulate(&options.run)?;
    let agent = options.run.join(AGENT);
    if !agent.exists() {
        let remedy = Remedy::option_as("train one in a search", "method", "morl-db");
        return Err(input::Error::in_file(&options.run, "has no agent").with(remedy).into());
    }
    let policy: Policy = input::read_versioned(&agent.into())?;
    study.check_inference(&policy, options.count)?;
    let earlier = designs_in(&options.run, study.definition())?;

    let record = Record::new("infer", &study, [("--seed", common.seed.to_string())])?;
    let folder = options.resume.start(&record, common, optimize::files())?;
    let study = study.working_in(Workplace {
        earlier: Some(options.run.clone()),
        ..common.workplace(&folder)
    })?;
    optimize::write(&folder, &study.infer(policy, &earlier, options.count, common.seed, observer)?)
}

/// The variables of each of a run's top designs.
fn designs_in(run: &Path, definition: &Definition) -> Result<Vec<Vec<f64>>, input::Error> {
    let table = Table::read(&run.join(DESIGNS), None)?;
    let columns = definition.variables.iter().map(|variable| table.find(&variable.name));
    let numbers = table.numbers(&columns.collect::<Result<Vec<_>, _>>()?)?;
    Ok(numbers.chunks(definition.variables.len()).map(<[f64]>::to_vec).collect())
}
