//! Files that people type: their text, and errors that point at the line.
//!
//! A model checks plain values and names the key at fault with [`Invalid`]. The [`Source`] that
//! the values came from turns that into an [`Error`] that quotes the line.

mod error;
mod source;
mod stored;
mod text;

pub use error::{Error, Invalid, did_you_mean};
pub use source::{Source, to_toml, try_to_toml};
pub use stored::{Model, read_versioned, versioned};
pub use text::{decode, read_text};
