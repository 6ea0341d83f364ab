//! What `optimize --maximize-yield` adds to a search.

use std::fmt;

use indexmap::IndexMap;
use search::Problem;
use search::tolerance::{Builds, HighestYield, Yield};
use serde::Serialize;
use study::{Study, Toleranced};

use super::tolerance::names_of_checks;
use crate::Error;
use crate::report::{interval, percent};
use crate::store::Folder;

pub(super) const FILE: &str = "highest-yield.toml";

/// The design of the highest yield beside the best and the best centered one, on builds that had no
/// part in finding them.
#[derive(Clone, Debug, Serialize)]
pub struct YieldSummary {
    /// Its file in the folder.
    pub file: &'static str,
    /// The tolerances, in words.
    pub tolerances: String,
    /// How many builds each yield is from.
    pub builds: usize,
    /// The evaluations that this took, which are among the run's.
    pub evaluations: usize,
    /// The bands that the search did not meet, which these yields leave out.
    pub waived: Vec<String>,
    /// The design of the highest yield.
    pub optimized: Yields,
    /// The best design.
    pub best: Yields,
    /// The best centered design.
    pub best_centered: Yields,
    /// The variables of the first.
    #[serde(skip)]
    pub design: Vec<f64>,
}

/// The yields of one design.
#[derive(Clone, Debug, Serialize)]
pub struct Yields {
    /// Of all bands and constraints together.
    #[serde(rename = "yield")]
    pub together: Yield,
    /// The share of builds that pass each.
    pub each: IndexMap<String, f64>,
}

/// The study with its tolerances, if its yield can be maximized.
pub(super) fn prepare(study: &Study) -> Result<Toleranced, Error> {
    if study.simulator().is_some() {
        return Err(Error::option(
            "--maximize-yield takes over 50,000 simulations, so it needs the built-in solver; \
             compare a simulator's designs with `jounce tolerance --design`",
        ));
    }
    let toleranced = Toleranced::new(study.source().clone(), study.suspension_source().cloned())?;
    toleranced.check()?;
    Ok(toleranced)
}

/// Writes the design.
pub(super) fn write(
    folder: &Folder,
    study: &Study,
    found: &HighestYield,
) -> Result<YieldSummary, Error> {
    folder.write(FILE, &study.file_with(&found.design))?;
    let names: Vec<_> = names_of_checks(study.definition()).collect();
    let yields = |builds: &Builds| Yields {
        together: builds.together(),
        each: (names.iter().enumerate())
            .map(|(check, &name)| (name.clone(), builds.of_check(check).share))
            .collect(),
    };
    Ok(YieldSummary {
        file: FILE,
        tolerances: study.tolerances_in_words().to_owned(),
        builds: found.builds.count,
        evaluations: found.evaluations,
        waived: found.waived.iter().map(|&check| names[check].clone()).collect(),
        optimized: yields(&found.builds),
        best: yields(&found.best),
        best_centered: yields(&found.centered),
        design: found.design.clone(),
    })
}

impl fmt::Display for YieldSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of = if self.waived.is_empty() { "all bands" } else { "the bands that are met" };
        writeln!(f, "Yield of {of}, in {} fresh builds of each design", self.builds)?;
        writeln!(f, "  tolerances: {}", self.tolerances)?;
        for (file, yields) in [
            (FILE, &self.optimized),
            ("best.toml", &self.best),
            ("best-centered.toml", &self.best_centered),
        ] {
            let (share, interval) = (percent(yields.together.share), interval(&yields.together));
            writeln!(f, "  {file:<20}{share:>8}  (95% interval {interval})")?;
        }
        Ok(())
    }
}
