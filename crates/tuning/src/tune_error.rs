//! Why tuning gave no result.

use ride::Diverged;
use search::Failure;

/// Why tuning gave no result. Limits that nothing meets are no error: the result then names them.
#[derive(Debug, thiserror::Error)]
pub enum TuneError {
    /// The ride or a setting cannot be used.
    #[error(transparent)]
    Input(#[from] input::Error),
    /// No weights that were tried gave a stable regulator. It holds the first cause.
    #[error("no weights gave a regulator: {0}")]
    NoRegulator(Failure),
    /// A drive under a valve law could not be simulated.
    #[error(transparent)]
    Diverged(#[from] Diverged),
    /// A car with passive dampers could not be driven. It holds the cause.
    #[error("the dampers cannot be tuned, since {0}")]
    NoDrive(String),
    /// The observer stopped an agent's training or a search of passive dampers, which have nothing
    /// to show until they end.
    #[error("interrupted before there was a result")]
    Interrupted,
}
