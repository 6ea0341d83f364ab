//! What every job takes, and what every job returns.

use std::fmt::Display;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foundation::frame::Tables;
use serde::Serialize;

/// The options that every job takes.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Common {
    /// Where the results go. Without it, a fresh name in the current folder is picked
    #[arg(long, global = true, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// What carries out an outside simulator's work, if this process does not.
    #[arg(skip)]
    pub delegate: Option<Arc<dyn study::Delegate>>,
    /// Inputs that are in memory. An option or a document names one as it would name a file.
    #[arg(skip)]
    pub memory: input::MemoryFiles,
    /// How the summary's warnings spell options and commands.
    #[arg(skip)]
    pub wording: input::Wording,
}

impl Common {
    /// Lets an outside simulator work in a job's folder.
    pub(crate) fn workplace(&self, folder: &crate::store::Folder) -> study::Workplace {
        study::Workplace {
            folder: Some(folder.path().into()),
            earlier: None,
            delegate: self.delegate.clone(),
        }
    }

    /// The input that an option names, in memory or on disk.
    pub fn open(&self, path: &Path) -> input::File {
        self.memory.open(path)
    }
}

/// What a job returns.
pub trait Summary: Serialize + Display {
    /// What the user should know before trusting the result.
    fn warnings(&self) -> &[String] {
        &[]
    }

    /// Why the result is not a full one, if it is not.
    fn shortfall(&self) -> Option<String> {
        None
    }
}

/// A result's figures, and the place that the result was saved in. It dereferences to the figures.
#[derive(Clone, Debug, Serialize)]
pub struct Saved<Figures> {
    /// The folder or the file that was written.
    pub out: PathBuf,
    /// What the library says of the result.
    #[serde(flatten)]
    pub figures: Figures,
}

impl<Figures> Deref for Saved<Figures> {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.figures
    }
}

/// Writes a result's tables, its summary, and further files by their names and texts, to the folder
/// `out`, or to a fresh one that is named after the job.
pub(super) fn save_result<Figures: Serialize>(
    job: &str,
    result: &impl Tables,
    figures: Figures,
    texts: Vec<(String, String)>,
    out: Option<&Path>,
) -> Result<Saved<Figures>, crate::Error> {
    let tables = result.tables().into_iter().map(|(name, _)| format!("{name}.csv"));
    let others = texts.iter().map(|(name, _)| name.clone()).chain(["summary.json".to_owned()]);
    let folder = crate::store::Folder::create(out, job, tables.chain(others))?;
    let summary = Saved { out: folder.path().to_owned(), figures };
    folder.write_tables(result)?;
    folder.write_summary(&summary)?;
    texts.iter().try_for_each(|(name, text)| folder.write(name, text))?;
    Ok(summary)
}
