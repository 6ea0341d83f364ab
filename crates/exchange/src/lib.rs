//! Other programs' and teams' suspension files to Jounce's, and back.
//!
//! ```text
//! file ─► read ─► Survey ─► corners ─► frame ─► linkage, wheel, loads ─► Draft ─► Suspension
//! ```
//!
//! A reader only records what a file says. The names then give each row its point and its corner,
//! and the geometry gives the axes, the unit and the bodies that carry the rods.

mod axes;
mod carried;
mod draft;
pub mod export;
mod import;
mod names;
mod read;
mod resemblance;
mod units;
mod words;

pub use axes::{Axes, Unit};
pub use import::{Import, Imported, Options, Rename, import};
