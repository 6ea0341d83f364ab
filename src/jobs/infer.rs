//! `jounce infer`: more designs from a run's trained agent.

use std::path::PathBuf;

use search::morl_db::Policy;
use search::{Definition, Observer};
use table::Table;

use super::offer::{self, AGENT, DESIGNS, Summary};
use super::{Common, Resume, check_count};
use crate::Error;
use crate::store::Record;

/// Which agent to ask, and for how much.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The folder that `optimize --method morl-db` wrote
    pub run: PathBuf,
    /// How many new designs to draw and simulate
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub count: usize,
    /// Whether to continue an earlier run.
    #[command(flatten)]
    pub resume: Resume,
}

/// Simulates the agent's designs on the run's own study, ranks them together with the run's top
/// designs, and writes what `optimize` writes.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let count = check_count("--count", options.count)?;
    let study = Record::read(&options.run)?.study_to_simulate(&options.run)?;
    let (definition, agent) = (search::Problem::definition(&study), options.run.join(AGENT));
    if !agent.exists() {
        return Err(input::Error::in_file(
            &options.run,
            "has no agent; `optimize --method morl-db` saves one",
        )
        .into());
    }
    let policy: Policy = input::read_versioned(&(&agent).into())?;
    if !policy.fits(definition) {
        return Err(input::Error::in_file(&agent, "is damaged, or belongs to another study").into());
    }
    let earlier = earlier_designs(options, definition)?;
    let record = Record::new("infer", &study, [("--seed", common.seed.to_string())])?;
    let folder = record.start(common.out.as_deref(), offer::files(), options.resume.is_asked)?;
    study.work_in(folder.path(), Some(&options.run), common.delegate.clone())?;

    offer::write(&folder, &study, &study.infer(policy, &earlier, count, common.seed, observer)?)
}

fn earlier_designs(
    options: &Options,
    definition: &Definition,
) -> Result<Vec<Vec<f64>>, input::Error> {
    let table = Table::read(&options.run.join(DESIGNS), None)?;
    let columns = definition.variables.iter().map(|variable| table.find(&variable.name));
    let numbers = table.numbers(&columns.collect::<Result<Vec<_>, _>>()?)?;
    Ok(numbers.chunks(definition.variables.len()).map(<[f64]>::to_vec).collect())
}
