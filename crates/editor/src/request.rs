//! What the page can ask of the editor.

use serde::Deserialize;
use suspension::Pose;

use crate::files::Role;

/// One gesture. A `key` is one of the model's, as `points.lca_outer` or a car's
/// `front.points.lca_outer`. Lengths are in mm.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "request", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    /// Shows everything, and gives up any drag or preview.
    Show,
    /// Shows a hard point at another place, and changes no document.
    Drag {
        /// The point.
        key: String,
        /// Its x, y and z. One that is left out stays as it is.
        to: [Option<f64>; 3],
    },
    /// Moves a hard point for good.
    Drop {
        /// The point.
        key: String,
        /// As in a drag.
        to: [Option<f64>; 3],
    },
    /// Moves a hard point for good, from wherever it is.
    Nudge {
        /// The point.
        key: String,
        /// How far, along x, y and z.
        by: [f64; 3],
    },
    /// Puts one number, or cells from a spreadsheet, into the table of hard points.
    Paste {
        /// The point in whose row the first cell goes, unless the rows have names.
        key: String,
        /// The first cell's column: 0, 1 or 2 for x, y or z.
        axis: usize,
        /// The cells.
        text: String,
    },
    /// Changes values of the documents, all of them or none.
    Type {
        /// The changes.
        changes: Vec<Change>,
        /// Requests in a row that have the same number here are undone as one.
        gesture: Option<u32>,
    },
    /// Replaces a document's whole text.
    Rewrite {
        /// The document.
        file: Role,
        /// The text that the user started from. If the document has changed since, this is refused.
        from: String,
        /// The new text.
        text: String,
    },
    /// Starts a study that the design meets as it is.
    StartStudy,
    /// Puts a band around a curve or a figure as it is.
    AddBand {
        /// The chart's or the figure's id.
        id: String,
    },
    /// Removes a band.
    RemoveBand {
        /// The dotted key of its table in the study.
        key: String,
    },
    /// Lets a fit move a value.
    Free {
        /// The value.
        key: String,
        /// How far either way, as typed. If that is empty, a usual distance is taken.
        within: String,
    },
    /// Keeps a fit from moving a value.
    Fix {
        /// The value.
        key: String,
    },
    /// Chooses whether other points move with a moved one, so that the bands stay met.
    Hold {
        /// Whether they do.
        on: bool,
    },
    /// Shows one of a fit's choices, and changes no document.
    Preview {
        /// Its index.
        choice: usize,
    },
    /// Takes one of a fit's choices.
    Take {
        /// Its index.
        choice: usize,
    },
    /// Moves the drawn linkage.
    Pose(Pose),
    /// Asks what a hard point moves most.
    Select {
        /// The point.
        key: String,
    },
    /// Adds a chart, or takes one away.
    Watch {
        /// The curve's id.
        id: String,
        /// Whether it is shown.
        on: bool,
    },
    /// Takes back the last change.
    Undo,
    /// Makes it again.
    Redo,
    /// Makes the design as it is the baseline.
    Pin,
    /// Keeps the documents as they are under a name.
    Snapshot {
        /// A name that no snapshot has.
        name: String,
    },
    /// Makes a snapshot the baseline.
    Compare {
        /// Its name.
        name: String,
    },
    /// Goes back to a snapshot, which can be undone.
    Restore {
        /// Its name.
        name: String,
    },
    /// Drops a snapshot.
    Forget {
        /// Its name.
        name: String,
    },
}

/// One value of a document, as it was typed.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The document.
    pub file: Role,
    /// The dotted key there.
    pub key: String,
    /// A number, a list, a word or any TOML value. If it is empty, the key is removed.
    pub text: String,
}
