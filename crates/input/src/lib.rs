//! What users give Jounce: files on disk or in memory, TOML documents, and errors that point at the fault.
//!
//! A model checks plain values and names the key at fault with [`Invalid`]. The [`Source`] that
//! the values came from turns that into an [`Error`] with the file, the span and the line.
//! A model that is a [`Document`] can be read, changed and written back, with every change checked.
//!
//! No message here or in any other library crate spells a flag or a function. It carries a [`Remedy`],
//! which the command line and Python each put in their own [`Wording`].

mod deserialize;
mod document;
mod edit;
mod error;
mod file;
mod message;
mod source;
mod stored;
pub mod teim_orbit;
mod text;

pub use document::Document;
pub use error::{Error, Invalid, Location, did_you_mean};
pub use file::{File, MemoryFiles, read_text};
pub use message::{Message, Remedy, Wording};
pub use source::{Source, to_toml};
pub use stored::{Model, read_versioned, versioned};
pub use text::decode;
