//! Twins: models of a damper, or of any system with one output, that are learned from its logs.
//!
//! A [`Log`] is resampled to an even clock. A [`Memory`] turns each input's past into features, and
//! networks turn those into the output. A twin is causal and runs from its inputs alone, so it
//! predicts, monitors and stands in for the damper in a car with the same code.
//!
//! A [`LogReader`] makes logs of tables. [`fit`], [`predict`], [`monitor`] and [`ablate`] each do
//! one job, and return all that it found.

mod ablation;
mod clock;
mod dataset;
mod export;
mod fit;
mod fit_figures;
mod in_car;
mod log;
mod memory;
mod model;
mod monitoring;
mod predicted_table;
mod prediction;
mod preparation;
mod reader;
mod sampled;
mod settings;
mod split;
mod thresholds;
mod training;
mod trust;
mod twin;

pub use ablation::{Ablation, AblationFigures, Histogram, ScaledErrors, Variant, ablate};
pub use fit::{Baselines, Fit, Recipe, fit};
pub use fit_figures::FitFigures;
pub use in_car::Mounted;
pub use log::{Clock, Columns, Log};
pub use memory::{Kind, Memory};
pub use model::{Model, Running};
pub use monitoring::{MonitorError, Monitoring, MonitoringFigures, monitor};
pub use predicted_table::{PredictedTable, PredictionFigures, predict};
pub use prediction::Prediction;
pub use preparation::{Preparation, Scale};
pub use reader::{LogReader, LogSet};
pub use sampled::WARM_UP;
pub use settings::{Settings, short_names};
pub use split::{Part, SplitBy};
pub use thresholds::{Alarm, Thresholds, Watch, Window};
pub use trust::{Outside, Range, Trust};
pub use twin::Twin;
