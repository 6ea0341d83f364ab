//! The core of the live editor. It holds the documents, their history and a warm fit, takes typed
//! [`Request`]s and gives typed [`Reply`]s. It opens no socket and writes no file.
//!
//! The documents are the truth. A finished change edits their text and makes the models again, so it
//! passes every check that a file does, and the command line gives the same numbers from that text.
//! Only a drag that is still going on works on an unchecked variant, which is many times faster.
//!
//! A reply has a [`Frame`] of the numbers that follow a drag. After a change it also has a [`Sheet`],
//! which says what those numbers are, and lists all that can be edited.

mod bands;
mod baseline;
mod catalog;
mod changes;
mod design;
mod editor;
mod files;
mod fit;
mod history;
mod importing;
mod loads;
mod meter;
mod moving;
mod refusal;
mod reply;
mod request;
mod scene;
mod sheet;
mod typed;
mod values;

pub use bands::BandView;
pub use catalog::{Chart, FigureRow, Offer};
pub use changes::merged;
pub use design::{Design, Model};
pub use editor::Editor;
pub use files::{Files, Paths, Role, Texts};
pub use fit::{Choice, FitTask, Fitted};
pub use importing::{Corrections, ImportView, ImportedView};
pub use meter::{Curve, Readings};
pub use refusal::Refusal;
pub use reply::{EffectRow, Frame, Reply};
pub use request::{Change, Request};
pub use scene::{Handle, Kind, Line, Mark, Scene};
pub use sheet::{PointRow, Sheet};
pub use values::{FileView, ValueRow};
