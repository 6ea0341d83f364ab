//! `jounce twin monitor`: a damper's log against its twin.

use std::fmt;
use std::path::PathBuf;

use input::Model;
use serde::Serialize;
use table::Csv;
use twin::{Thresholds, Twin};

use super::Reading;
use crate::jobs::Common;
use crate::store::Folder;
use crate::{Error, report};

/// The most by which a log's rate may differ from that of the logs that set the thresholds.
const SAME_RATE: f64 = 1.25;

/// What to watch.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The folder that `twin fit` wrote
    pub model: PathBuf,
    /// A log with the twin's inputs and its output
    pub table: PathBuf,
    /// A healthy log that the twin was not trained on, to set the thresholds; repeat it for more
    /// [default: the fit's test rows]
    #[arg(long, value_name = "TABLE")]
    pub healthy: Vec<PathBuf>,
    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub reading: Reading,
}

/// What was found. Times are the log's own; for date-time stamps, seconds from its first midnight.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// Whether the damper departed from its twin.
    pub alarm: bool,
    /// When a threshold was first passed.
    pub alarm_s: Option<f64>,
    /// When the change most likely began.
    pub onset_s: Option<f64>,
    /// How much more output was measured from then on than predicted: −0.15 is a loss of 15%.
    pub gain: Option<f64>,
    /// Likewise the change of its mean, in its own unit.
    pub offset: Option<f64>,
    /// What was held against.
    pub thresholds: Thresholds,
    /// The share of the time that had an output, and inputs within the twin's range.
    pub judged_share: f64,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
}

/// Writes each window's figures, the summary and the report.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let twin = Twin::load(&options.model)?;
    let read = |path| Ok::<_, Error>(options.reading.for_twin(&twin, path, true)?.1);
    let healthy = options.healthy.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let healthy = healthy.iter().map(|log| Ok((log, twin.predict(log)?)));
    let healthy = healthy.collect::<Result<Vec<_>, input::Error>>()?;
    let thresholds =
        if healthy.is_empty() { twin.thresholds } else { Thresholds::calibrate(&healthy) };
    let thresholds = thresholds.ok_or_else(|| {
        Error::option("there is too little healthy data for a threshold; give a log of 4 s or more as --healthy")
    })?;
    let log = read(&options.table)?;
    let prediction = twin.predict(&log)?;
    let usual = healthy.first().map_or(twin.step, |(_, prediction)| prediction.own_step);
    if (prediction.own_step / usual).ln().abs() > SAME_RATE.ln() {
        let [own, usual] =
            [prediction.own_step, usual].map(|step| report::significant(step.recip()));
        let advice = format!(
            "is logged at {own} Hz and the thresholds hold for {usual}; give a log at its rate as --healthy"
        );
        return Err(input::Error::in_file(&options.table, advice).into());
    }
    let watch = thresholds.watch(&log, &prediction);
    if watch.windows.is_empty() {
        let cause = "nothing can be judged: the log has under a second with an output and within the range of the twin's training";
        return Err(Error::NoResult(cause.to_owned()));
    }
    let folder = Folder::create(
        common.out.as_deref(),
        "monitor",
        ["windows.csv", "summary.json", "report.html"],
    )?;

    let unseen = watch.longest_unjudged.map(|longest| {
        format!("{longest:.0} s at a stretch were not judged: the output is missing there, or an input is outside the twin's range")
    });
    let dull = (thresholds.gain > 0.3).then(|| {
        format!(
            "the twin is too rough to see a change of less than {:.0}%",
            100.0 * thresholds.gain
        )
    });
    let summary = Summary {
        out: folder.path().to_owned(),
        alarm: watch.alarm.is_some(),
        alarm_s: watch.alarm.map(|alarm| alarm.time),
        onset_s: watch.alarm.map(|alarm| alarm.onset),
        gain: watch.alarm.map(|alarm| alarm.gain),
        offset: watch.alarm.map(|alarm| alarm.offset),
        thresholds,
        judged_share: watch.judged_share,
        warnings: twin.doubt().into_iter().chain(unseen).chain(dull).collect(),
    };
    let mut csv = Csv::with_header(["time_s", "gain", "error"]);
    for window in &watch.windows {
        csv.numbers(&[window.time, window.gain, window.error]).end_row();
    }
    folder.write("windows.csv", csv.as_str())?;
    folder.write_summary(&summary)?;
    folder.write(
        "report.html",
        &report::twin::monitored(&twin, &log, &prediction, &watch, &summary),
    )?;
    Ok(summary)
}

impl Summary {
    /// The finding, as a sentence without its period.
    pub(crate) fn verdict(&self) -> String {
        match [self.alarm_s, self.onset_s, self.gain, self.offset] {
            [Some(alarm), Some(onset), Some(gain), Some(offset)] => format!(
                "ALARM at {alarm:.1} s: the damper departed from its twin near {onset:.1} s. Since then its output has changed by {:+.1}% in size, and by {} in its mean",
                100.0 * gain,
                report::significant(offset)
            ),
            _ if self.judged_share < 0.95 => format!(
                "No alarm in the {:.0}% of the log that could be judged",
                100.0 * self.judged_share
            ),
            _ => "No alarm: the damper stays with its twin".to_owned(),
        }
    }
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nReport: {}", self.verdict(), self.out.join("report.html").display())
    }
}
