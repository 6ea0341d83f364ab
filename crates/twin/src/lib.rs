//! Twins: models of a damper, or of any system with one output, that are learned from its logs.
//!
//! A [`Log`] is resampled to an even clock. A [`Memory`] turns each input's past into features, and
//! networks turn those into the output. A twin is causal and runs from its inputs alone, so it
//! predicts, monitors and stands in for the damper in a car with the same code.

mod ablation;
mod clock;
mod export;
mod fit;
mod in_car;
mod log;
mod memory;
mod model;
mod monitor;
mod preparation;
mod sampled;
mod settings;
mod split;
mod training;
mod trust;

pub use ablation::{Ablated, ablate};
pub use fit::{Baselines, Fit, Recipe, WARM_UP, fit};
pub use in_car::Mounted;
pub use log::{Clock, Columns, Log};
pub use memory::{Kind, Memory};
pub use model::{Model, Prediction, Running, Twin};
pub use monitor::{Alarm, Thresholds, Watch, Window};
pub use preparation::{Preparation, Scale};
pub use settings::{Settings, short_names};
pub use split::{Part, SplitBy};
pub use trust::{Outside, Range, Trust};

/// The middle one of some values that are not NaN, or NaN if there are none.
fn median(mut values: Vec<f64>) -> f64 {
    values.retain(|value| !value.is_nan());
    let middle = values.len() / 2;
    if values.is_empty() {
        f64::NAN
    } else {
        *values.select_nth_unstable_by(middle, f64::total_cmp).1
    }
}
