//! Where results go, and what a run's folder remembers.

mod annotated;
mod files;
mod portable;
mod record;
pub(crate) mod run_files;

pub(crate) use annotated::header_with;
pub(crate) use files::{Folder, NewFile, free_path, replace};
pub(crate) use portable::file_name;
pub(crate) use record::{Record, Search};
