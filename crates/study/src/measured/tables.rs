//! The keys under `[measured]`, as they are typed.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A `[measured.LOAD_CASE]` table: what a rig recorded in one sweep.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct MeasuredTable {
    /// The rig's CSV file or workbook, from the study's folder. Its rows are in the order of time.
    pub table: PathBuf,
    /// The sheet, if the workbook has several.
    pub sheet: Option<String>,
    /// The column of the swept input.
    #[serde(default)]
    pub input: InputColumn,
    /// The curves, by their outputs' names. Without any, every column that is named as an output is one.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub columns: IndexMap<String, OutputColumn>,
}

/// How to read the swept input.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct InputColumn {
    /// Its name in the table, if that is not the input's own.
    pub name: Option<String>,
    /// Its unit, if the table does not state it.
    pub unit: Option<String>,
    /// Whether the rig counts it the other way.
    pub flip: bool,
}

/// How to read one curve, and what to make of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct OutputColumn {
    /// Its name in the table, if that is not the output's own.
    pub name: Option<String>,
    /// Its unit, if the table does not state it.
    pub unit: Option<String>,
    /// Whether the rig counts it the other way.
    pub flip: bool,
    /// Whether its sign is known to be right, even if the model's curve runs the other way.
    pub sign_checked: bool,
    /// Whether its zero is the model's. Otherwise only its changes count, as after zeroing at rest.
    pub absolute: bool,
    /// Makes the curve a target, with a band of plus or minus this, in the output's unit.
    pub within: Option<f64>,
}
