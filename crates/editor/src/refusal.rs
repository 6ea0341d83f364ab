//! Why a request changed nothing.

use input::Error;
use serde::Serialize;

use crate::files::{Files, Role};

/// Why a request changed nothing, with the place to mark.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Refusal {
    /// What is wrong, and what to do about it.
    pub message: String,
    /// The document at fault.
    pub file: Option<Role>,
    /// The dotted key at fault there.
    pub key: Option<String>,
    /// Its line, from 1.
    pub line: Option<usize>,
}

impl Refusal {
    /// A refusal that has no place.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// An error that may be in one of these files.
    pub(crate) fn among(files: &Files, error: &Error) -> Self {
        match error.file().map(|path| files.role_of(path)) {
            // It is in a file that is only read, such as a tire's, so the message must name that.
            Some(None) => Self::new(error.to_string()),
            role => Self {
                message: error.message().to_string(),
                file: role.flatten(),
                key: error.key().map(str::to_owned),
                line: error.location().map(|location| location.line),
            },
        }
    }
}
