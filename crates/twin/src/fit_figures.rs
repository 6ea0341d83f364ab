//! The figures that sum up a fit.

use std::path::PathBuf;

use indexmap::IndexMap;
use learn::Scores;
use serde::Serialize;

use crate::{Baselines, Fit, Log, Range, Thresholds, short_names};

/// Rows that are further apart than this suggest that times in ms were read as seconds.
const SUSPECT_STEP_S: f64 = 0.2;

/// The figures of a fit. Errors are in the output's unit.
#[derive(Clone, Debug, Serialize)]
pub struct FitFigures {
    /// Whether the twin's free run is better than the mean and than a straight line.
    pub beats_baselines: bool,
    /// Each log's settings, as they were paired with it.
    pub settings: IndexMap<String, IndexMap<String, Option<f64>>>,
    /// The kind that was kept.
    pub kind: &'static str,
    /// Each kind's RMSE in free run on the validation rows.
    pub candidates: IndexMap<&'static str, f64>,
    /// The names of the logs that were held out whole. With none, the end of each log was.
    pub test_logs: Vec<PathBuf>,
    /// The scores in free run on the test rows.
    pub test: Scores,
    /// The scores on the test rows when the last measured output may correct the twin.
    pub one_step: Scores,
    /// The scores of what needs no twin, on the same rows.
    pub baselines: Baselines,
    /// The twin's steps in a second.
    #[serde(rename = "rate_Hz")]
    pub rate: f64,
    /// The range of each input in which the twin may be trusted.
    pub ranges: IndexMap<String, Range>,
    /// The thresholds for monitoring, if the test rows were enough to set them.
    pub thresholds: Option<Thresholds>,
    /// What to know before trusting the twin.
    pub warnings: Vec<String>,
}

impl Fit {
    /// Its figures.
    pub fn figures(&self) -> FitFigures {
        let twin = &self.twin;
        let names = short_names(self.logs.iter().map(|log| &log.path));
        let mut settings = IndexMap::new();
        let mut test_logs = Vec::new();
        for (index, (log, name)) in self.logs.iter().zip(names).enumerate() {
            if self.split.holds_out(index, self.logs.len()) {
                test_logs.push(PathBuf::from(&name));
            }
            if !twin.settings.names.is_empty() {
                let value =
                    |setting: &String| (setting.clone(), twin.settings.value(&log.path, setting));
                settings.insert(name, twin.settings.names.iter().map(value).collect());
            }
        }
        let ranges = twin.columns.inputs.iter().cloned().zip(twin.trust.ranges.iter().copied());
        FitFigures {
            beats_baselines: twin.beats_baselines,
            settings,
            kind: twin.model.kind.name(),
            candidates: self.candidates.iter().map(|(kind, rmse)| (kind.name(), *rmse)).collect(),
            test_logs,
            test: self.test,
            one_step: self.one_step,
            baselines: self.baselines,
            rate: twin.step.recip(),
            ranges: ranges.collect(),
            thresholds: twin.thresholds,
            warnings: self.warnings(),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.twin.doubt());
        let step = self.twin.step;
        if step > SUSPECT_STEP_S {
            warnings.push(format!(
                "the rows are {step:.2} s apart; if the times are in ms, end their column's name so"
            ));
        }
        let unusable: usize = self.logs.iter().map(Log::unusable_rows).sum();
        if unusable > 0 {
            warnings.push(format!(
                "{unusable} rows have no time or lie in a long gap of an input, and were left out"
            ));
        }
        warnings
    }
}
