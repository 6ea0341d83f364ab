//! What a search returns, besides its run's history.

use crate::fit::Findings;
use crate::surrogate::Record;
use crate::{Stop, morl_db};

/// How a search ended.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// What the band fit found, if that was the method.
    pub findings: Option<Findings>,
    /// The surrogates' quality and the effort of each phase, if the search used any.
    pub surrogate: Option<Record>,
    /// The trained agent, if the method has one.
    pub policy: Option<morl_db::Policy>,
    /// What stopped the search, unless it ended by itself or with its budget.
    pub stop: Option<Stop>,
}

impl Outcome {
    /// Notes how the search ended. A spent budget is a normal end.
    pub(crate) fn ended(self, how: Result<(), Stop>) -> Self {
        Self { stop: how.err().filter(|stop| *stop != Stop::Budget), ..self }
    }
}
