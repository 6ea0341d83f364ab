//! The library call of each command, with its result kept in memory.

use std::path::Path;

use jounce::cli::Command;
use jounce::foundation::progress::Observer;
use jounce::input::{Document, Model, Source};
use jounce::jobs::{self, Common};
use jounce::study::{Study, ToleranceOptions, Workplace};
use jounce::suspension::Suspension;
use jounce::tuning::Ride;
use jounce::twin::Twin;
use jounce::{Error, damper, process, study, twin};

use crate::outcome::Outcome;

fn open<D: Document>(path: &Path, common: &Common) -> Result<D, Error> {
    Ok(D::from_source(&Source::open(&common.open(path))?)?)
}

fn interrupted() -> Error {
    Error::NoResult("interrupted".to_owned())
}

/// Does a command's work, and writes nothing.
pub fn compute(command: &Command, common: &Common, observer: Observer) -> Result<Outcome, Error> {
    let seed = common.seed;
    let delegated = |study: Study| {
        study.working_in(Workplace { delegate: common.delegate.clone(), ..Workplace::default() })
    };
    Ok(match command {
        Command::Optimize(options) => {
            let study = delegated(open(&options.study, common)?)?;
            study.optimize(options.search(seed), observer)?.into()
        }
        Command::Compare(options) => {
            let contest = options.contest(seed);
            delegated(open(&options.study, common)?)?.compare_methods(&contest, observer)?.into()
        }
        Command::Loads(options) => {
            open::<Suspension>(&options.suspension, common)?.design_loads()?.into()
        }
        Command::Handling(options) => options.measure(common)?.into(),
        Command::Drive(options) => options.simulate(common)?.into(),
        Command::Correlate(options) => {
            open::<Study>(&options.study, common)?.correlate(observer)?.into()
        }
        Command::Sample(options) => {
            let sample = study::SampleOptions { count: options.count, seed };
            delegated(open(&options.study, common)?)?.sample(sample, observer)?.into()
        }
        Command::Sensitivity(options) => {
            delegated(options.read(common)?)?.sensitivity(observer)?.into()
        }
        Command::Tolerance(options) => {
            let builds = ToleranceOptions { builds: options.builds, seed };
            delegated(options.at.read(common)?)?.tolerance(builds, observer)?.into()
        }
        Command::Ride(options) => open::<Ride>(&options.ride, common)?.analyze(seed)?.into(),
        Command::Tune(options) => {
            options.read(common)?.task(options.settings(seed)?)?.run(observer)?.into()
        }
        Command::Twin(command) => of_twin(command, common, observer)?,
        Command::Force(jobs::force::Command::Train(options)) => {
            let (damper, log) = options.read(common)?;
            damper::train(damper, log, seed).into()
        }
        Command::Force(jobs::force::Command::Test(options)) => {
            damper::assess(&damper::Controller::open(&common.open(&options.model))?)?.into()
        }
        Command::Process(jobs::process::Command::Train(options)) => {
            let history = open(&options.process, common)?;
            process::train(&history, seed, observer).ok_or_else(interrupted)?.into()
        }
        Command::Process(jobs::process::Command::Advise(options)) => {
            let (advisor, tables) = (options.advisor(common)?, options.read_tables(common)?);
            let advised = process::advise(advisor, tables, options.method.into(), observer)?;
            advised.ok_or_else(interrupted)?.into()
        }
        _ => return Err(only_with_files()),
    })
}

fn of_twin(
    command: &jobs::twin::Command,
    common: &Common,
    observer: Observer,
) -> Result<Outcome, Error> {
    use jobs::twin::Command;
    Ok(match command {
        Command::Fit(options) => {
            let (logs, recipe) = options.read(common)?;
            twin::fit(&logs, recipe, observer)?.ok_or_else(interrupted)?.into()
        }
        Command::Predict(options) => {
            let twin = Twin::open(&common.open(&options.model))?;
            let reader = options.reading.reader(common)?;
            twin::predict(&twin, &common.open(&options.table), &reader)?.into()
        }
        Command::Monitor(options) => options.monitor(common)?.into(),
        Command::Simulate(options) => options.simulate(common)?.into(),
        _ => return Err(only_with_files()),
    })
}

fn only_with_files() -> Error {
    Error::NoResult("this command has no result in memory; call its function".to_owned())
}
