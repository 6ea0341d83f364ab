//! `jounce sensitivity`: which value moves which characteristic.

use std::fmt;
use std::path::Path;

use search::Observer;
pub use study::Effect;
use study::{Sensitivity, SensitivitySummary, Toleranced};

pub use super::at_design::AtDesign as Options;
use super::at_design::{files, record};
use super::{Common, Saved};
use crate::report::study_words::HOW_RANKING_DIFFERS;
use crate::report::terminal::shown;
use crate::store::Folder;
use crate::store::run_files::REPORT;
use crate::{Error, report};

const JOB: &str = "sensitivity";
const TABLES: &[&str] = &["sensitivity", "rates"];

/// The outcome of a sensitivity study, and its folder.
pub type Summary = Saved<SensitivitySummary>;

/// Reads a study, measures its rates, and saves them.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let study = options.read(common)?;
    let toleranced = Toleranced::new(&study);
    toleranced.check_sensitivity()?;
    let folder =
        options.resume.start(&record(JOB, &toleranced, common.seed)?, common, files(TABLES))?;
    write(&folder, &study.working_in(common.workplace(&folder))?.sensitivity(observer)?)
}

/// Saves every effect in order of size, every rate, the summary and the report.
pub fn save(result: &Sensitivity, out: Option<&Path>) -> Result<Summary, Error> {
    write(&record(JOB, &result.toleranced, 0)?.start(out, files(TABLES))?, result)
}

fn write(folder: &Folder, result: &Sensitivity) -> Result<Summary, Error> {
    folder.write_tables(result)?;
    let summary = Saved { out: folder.path().to_owned(), figures: result.summary.clone() };
    folder.write_summary(&summary)?;
    folder.write(REPORT, &report::sensitivity(result))?;
    Ok(summary)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |name: fn(&Effect) -> &String| {
            self.targets.values().flatten().map(|effect| name(effect).len() + 2).fold(8, usize::max)
        };
        let target_width = width(|effect| &effect.target);
        let value_width = width(|effect| &effect.value);
        writeln!(f, "Design: {}", self.design)?;
        writeln!(f, "What moves each target most; the last two columns are in band half-widths\n")?;
        writeln!(
            f,
            "{:<target_width$}{:<value_width$}{:>12}{:>12}{:>16}",
            "target", "value", "rate", "over range", "over tolerance"
        )?;
        for (target, effects) in &self.targets {
            for (place, effect) in effects.iter().enumerate() {
                let [range, tolerance] = [effect.over_range, effect.over_tolerance]
                    .map(|size| size.map_or(String::new(), shown));
                let target = if place == 0 { target.as_str() } else { "" };
                let value = &effect.value;
                let rate = report::significant(effect.rate).replace('−', "-");
                writeln!(
                    f,
                    "{target:<target_width$}{value:<value_width$}{rate:>12}{range:>12}{tolerance:>16}"
                )?;
            }
        }
        if self.failures > 0 {
            writeln!(f, "\n{} of {} designs failed", self.failures, self.evaluations)?;
        }
        self.tolerances.iter().try_for_each(|words| writeln!(f, "\nTolerances: {words}"))?;
        writeln!(f, "\n{HOW_RANKING_DIFFERS}")?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
