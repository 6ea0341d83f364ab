//! Why a job gave no result.

use std::path::PathBuf;

/// Why a job gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file or an option cannot be used.
    #[error(transparent)]
    Input(#[from] input::Error),
    /// A result cannot be written.
    #[error("{}: cannot be written: {cause}", path.display())]
    Output {
        /// Where it was to go.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The job ran and has nothing to show.
    #[error("{0}")]
    NoResult(String),
}

impl Error {
    /// The message, with options and commands spelled as an interface does.
    pub fn worded(&self, wording: input::Wording) -> String {
        match self {
            Self::Input(error) => error.worded(wording),
            other => other.to_string(),
        }
    }
}

impl From<ride::Diverged> for Error {
    fn from(cause: ride::Diverged) -> Self {
        Self::NoResult(cause.to_string())
    }
}

impl From<study::Error> for Error {
    fn from(error: study::Error) -> Self {
        match error {
            study::Error::Input(error) => Self::Input(error),
            other => Self::NoResult(other.to_string()),
        }
    }
}
