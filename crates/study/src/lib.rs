//! A design study: a suspension, a whole car or another program's model, what may change in it, and the bands that its curves should meet.
//!
//! A [`Study`] is made from a file, or in memory from a [`StudyFile`], and is changed through
//! [`input::Document`]. Each piece of work on it is one call that returns a typed result:
//!
//! | Call | Result |
//! |---|---|
//! | [`Study::optimize`], [`Study::infer`] | [`Optimization`]: the designs that meet the bands |
//! | [`Study::compare_methods`] | [`Contest`]: the methods at one budget |
//! | [`Study::sample`] | [`Sample`]: designs that fill the bounds |
//! | [`Study::sensitivity`] | [`Sensitivity`]: which value moves which curve |
//! | [`Study::tolerance`] | [`ToleranceAnalysis`]: how many builds pass |
//! | [`Study::correlate`] | [`Correlation`]: the values that fit a rig's curves |
//! | [`Study::assess`] | [`Assessment`]: given designs against the bands |
//!
//! None of them touches a file, unless the model is an outside [`Simulator`].
//! A study is also a [`search::Problem`], so any method runs on it directly.

mod assessment;
mod axle_builds;
mod between;
mod built_in;
mod car_document;
mod car_model;
mod contest;
mod correlation;
mod derivation;
mod document;
mod draft;
mod error;
mod extent;
pub mod file;
mod freeing;
mod holder;
mod interpolation;
mod limits;
mod load_limits;
mod measured;
mod measured_bands;
mod optimization;
mod outside;
mod packaging;
mod problem;
mod quick_model;
mod rules;
mod sample;
mod sensitivity;
mod side_effects;
mod solver_model;
mod specification;
mod study;
mod summary;
mod surrogate_table;
mod target_tables;
mod targets;
mod tolerance_analysis;
mod toleranced;
mod tolerances;
mod variables;
mod zeroed;

pub use assessment::{Assessment, BandAssessment};
pub use axle_builds::Spread;
pub use contest::{
    Contest, ContestDesign, ContestOptions, ContestSummary, MethodSummary, OverRuns, RunSummary,
    TopDesign,
};
pub use correlation::{CorrelatedCurve, Correlation, CorrelationSummary, CurveFit, FittedValue};
pub use draft::{draft, draft_of_car, rounded};
pub use error::Error;
pub use file::StudyFile;
pub use freeing::with_variable;
pub use holder::{Held, Holder};
pub use limits::Constraint;
pub use measured::{InputColumn, MeasuredCurve, MeasuredTable, OutputColumn, Reading};
pub use optimization::{MOST_OFFERED, Optimization, SearchOptions, SearchPlan};
pub use outside::{Delegate, SCRIPTS, Simulator, Workplace, run_task};
pub use packaging::{Packaging, RegionOutline, outlines};
pub use quick_model::without_simulator;
pub use sample::{Sample, SampleOptions, SampleSummary};
pub use sensitivity::{Effect, Sensitivity, SensitivitySummary};
pub use side_effects::SideEffect;
pub use study::Study;
pub use summary::{
    Choice, ConstraintSummary, ObjectiveSummary, OptimizationSummary, QualitySummary,
    SurrogateSummary, YieldSummary, Yields,
};
pub use targets::{BandCorner, Target};
pub use tolerance_analysis::{Check, ToleranceAnalysis, ToleranceOptions, ToleranceSummary};
pub use toleranced::Toleranced;
pub use variables::VariedValue;
