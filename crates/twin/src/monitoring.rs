//! Judging a damper's log against its twin: choosing the thresholds, and summing up what they show.

use foundation::frame::{Frame, Tables};
use input::{Error, Remedy};
use serde::Serialize;

use crate::{Log, Prediction, Thresholds, Twin, Watch, Window};

/// The greatest factor by which a log's rate may differ from that of the logs that set the thresholds.
const SAME_RATE: f64 = 1.25;
/// With a threshold on the gain above this, the user is warned that the monitor sees little.
const COARSE_GAIN: f64 = 0.3;

/// Why a log was not judged.
#[derive(Clone, Debug, thiserror::Error)]
pub enum MonitorError {
    /// A log cannot be used.
    #[error(transparent)]
    Input(#[from] Error),
    /// No window has enough rows.
    #[error(
        "nothing can be judged: the log has under a second with an output and within the range of the twin's training"
    )]
    NothingToJudge,
}

/// A log, and how it compares with its twin.
#[derive(Clone, Debug)]
pub struct Monitoring {
    /// The name of the twin's output.
    pub output: String,
    /// The log that was judged.
    pub log: Log,
    /// What the twin expected.
    pub prediction: Prediction,
    /// Each window's figures, and the alarm if there is one.
    pub watch: Watch,
    /// Its figures.
    pub figures: MonitoringFigures,
}

/// What was found. Times are the log's own; for date-time stamps, seconds from its first midnight.
#[derive(Clone, Debug, Serialize)]
pub struct MonitoringFigures {
    /// Whether the damper departed from its twin.
    pub alarm: bool,
    /// When a threshold was first passed.
    pub alarm_s: Option<f64>,
    /// When the change most likely began.
    pub onset_s: Option<f64>,
    /// How much more output was measured from then on than predicted: −0.15 is a loss of 15%.
    pub gain: Option<f64>,
    /// The change of the output's mean from then on, in its own unit.
    pub offset: Option<f64>,
    /// The thresholds that the log was held against.
    pub thresholds: Thresholds,
    /// The share of the time that had an output, and inputs within the twin's range.
    pub judged_share: f64,
    /// What to know before trusting the finding.
    pub warnings: Vec<String>,
}

/// Finds whether and when a damper departed from its twin. The thresholds come from the `healthy`
/// logs, which the twin must not have been trained on, or with none from the twin's test rows.
pub fn monitor(twin: &Twin, log: Log, healthy: &[Log]) -> Result<Monitoring, MonitorError> {
    if let Some(log) = healthy.iter().chain([&log]).find(|log| log.outputs.is_empty()) {
        return Err(Error::in_file(&log.path, "was read without its output").into());
    }
    let mut references = Vec::new();
    for log in healthy {
        references.push((log, twin.predict(log)?));
    }
    let thresholds =
        if healthy.is_empty() { twin.thresholds } else { Thresholds::calibrate(&references) };
    let thresholds = thresholds.ok_or_else(|| {
        Error::new("there is too little healthy data for a threshold")
            .with(Remedy::option("give a log of 4 s or more", "healthy"))
    })?;

    let prediction = twin.predict(&log)?;
    let own_step = prediction.own_step;
    let healthy_step = references.first().map_or(twin.step, |(_, prediction)| prediction.own_step);
    if (own_step / healthy_step).ln().abs() > SAME_RATE.ln() {
        let fault = format!(
            "its rows are {own_step:.2e} s apart, and the thresholds hold for {healthy_step:.2e} s"
        );
        let remedy = Remedy::option("give a healthy log at its rate", "healthy");
        return Err(Error::in_file(&log.path, fault).with(remedy).into());
    }
    let watch = thresholds.watch(&log, &prediction);
    if watch.windows.is_empty() {
        return Err(MonitorError::NothingToJudge);
    }
    let figures = figures(twin, thresholds, &watch);
    Ok(Monitoring { output: twin.columns.output.clone(), log, prediction, watch, figures })
}

fn figures(twin: &Twin, thresholds: Thresholds, watch: &Watch) -> MonitoringFigures {
    let mut warnings = Vec::from_iter(twin.doubt());
    if let Some(longest) = watch.longest_unjudged {
        warnings.push(format!(
            "{longest:.0} s at a stretch were not judged: the output is missing there, or an input is outside the twin's range"
        ));
    }
    if thresholds.gain > COARSE_GAIN {
        let percent = 100.0 * thresholds.gain;
        warnings.push(format!("the twin is too rough to see a change of less than {percent:.0}%"));
    }
    MonitoringFigures {
        alarm: watch.alarm.is_some(),
        alarm_s: watch.alarm.map(|alarm| alarm.time),
        onset_s: watch.alarm.map(|alarm| alarm.onset),
        gain: watch.alarm.map(|alarm| alarm.gain),
        offset: watch.alarm.map(|alarm| alarm.offset),
        thresholds,
        judged_share: watch.judged_share,
        warnings,
    }
}

impl Tables for Monitoring {
    fn tables(&self) -> Vec<(String, Frame)> {
        let column = |of: fn(&Window) -> f64| self.watch.windows.iter().map(of);
        let frame = Frame::default()
            .numbers("time_s", column(|window| window.time))
            .numbers("gain", column(|window| window.gain))
            .numbers("error", column(|window| window.error));
        vec![("windows".into(), frame)]
    }
}
