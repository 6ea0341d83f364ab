//! `jounce twin ablate`: what each step of the paper's preparation is worth.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use learn::Scores;
use serde::Serialize;
use twin::{Preparation, Scale};

use super::Logs;
use crate::jobs::Common;
use crate::store::Folder;
use crate::{Error, report};

/// Each variant adds one step to the one before.
const VARIANTS: [&str; 4] = ["scaled", "indexed", "with_noise", "oversampled"];

/// What to learn from, and the size of each step.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub logs: Logs,
    /// Indexing keeps the rows whose output is larger in size than this
    #[arg(long, value_name = "SIZE")]
    pub index: f64,
    /// The noise of the added copy, as a share of each range
    #[arg(long, value_name = "SHARE", default_value_t = 0.05)]
    pub noise: f64,
    /// The bins of the histogram that is leveled
    #[arg(long, value_name = "BINS", default_value_t = 20)]
    pub oversample: usize,
}

/// The paper's three figures. The errors are shares of the output's range.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Figures {
    /// One less the squared error over the variance.
    pub r2: f64,
    /// The mean squared error.
    pub mse: f64,
    /// The mean absolute error.
    pub mae: f64,
}

/// One variant, scored both ways.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Variant {
    /// On untouched rows that were set aside first.
    pub held_out: Figures,
    /// On a random fifth of the prepared rows. This leaks.
    pub split_afterwards: Figures,
    /// There too, by looking up the nearest training row. It shows the leak in full.
    pub nearest_row: Figures,
}

/// The outcome of an ablation.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// By their last step.
    pub variants: IndexMap<&'static str, Variant>,
    /// Repeating the row before, on the held-out rows.
    pub last_value: Figures,
}

impl Variant {
    /// The three, in their order.
    pub fn each(&self) -> [Figures; 3] {
        [self.held_out, self.split_afterwards, self.nearest_row]
    }
}

impl From<Scores> for Figures {
    fn from(scores: Scores) -> Self {
        Self { r2: scores.r2, mse: scores.rmse.powi(2), mae: scores.mae }
    }
}

/// Writes the summary and the report.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let (index, noise, oversample) =
        (Some(options.index), Some(options.noise), Some(options.oversample));
    let all = super::fit::checked(Preparation { scale: Scale::MinMax, index, noise, oversample })?;
    let (split, (logs, columns, _)) = (options.logs.split()?, options.logs.read()?);
    let folder =
        Folder::create(common.out.as_deref(), "ablation", ["summary.json", "report.html"])?;
    let (ablated, last_value) = twin::ablate(&logs, split, all, common.seed)?;
    let variants = ablated.iter().map(|variant| Variant {
        held_out: variant.held_out.into(),
        split_afterwards: variant.split_afterwards.into(),
        nearest_row: variant.nearest_row.into(),
    });
    let variants = VARIANTS.into_iter().zip(variants).collect();
    let summary =
        Summary { out: folder.path().to_owned(), variants, last_value: last_value.into() };
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::twin::ablated(&columns.output, &ablated, &summary))?;
    Ok(summary)
}

impl crate::jobs::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |Figures { r2, mse, mae }| format!("{r2:>9.3}{mse:>9.5}{mae:>9.4}");
        writeln!(
            f,
            "{:12}{:>27}{:>27}{:>27}",
            "", "held out first", "split afterwards", "likewise, nearest row"
        )?;
        writeln!(f, "{:12}{}", "", "       R²      MSE      MAE".repeat(3))?;
        for (name, variant) in &self.variants {
            writeln!(f, "{name:<12}{}", variant.each().map(row).concat())?;
        }
        writeln!(f, "{:<12}{}", "last value", row(self.last_value))?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
