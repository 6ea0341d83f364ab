//! Progress on standard error, and Ctrl-C.

use std::io::{Write, stderr};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use search::Observer;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Whether the job has shown that it listens to its observer.
static LISTENS: AtomicBool = AtomicBool::new(false);

/// How finely the bar moves.
const STEPS: u64 = 10_000;
/// A short job shows no progress at all.
const FIRST_SHOWN: Duration = Duration::from_millis(500);
/// Without a terminal, as in a log, progress is a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// Runs a job with an observer that shows its progress. Ctrl-C asks the job to stop and write what
/// it has; a second one ends the program, and so does the first if the job does not listen.
pub fn watch<R>(quiet: bool, job: impl FnOnce(Observer) -> R) -> R {
    let handler = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) || !LISTENS.load(Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    if let Err(error) = handler {
        _ = writeln!(stderr(), "warning: Ctrl-C will lose the results: {error}");
    }
    let style = ProgressStyle::with_template("{bar:24} {eta:>3} left  {wide_msg}");
    let bar = ProgressBar::new(STEPS).with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let mut next_shown = Instant::now() + FIRST_SHOWN;
    let result = job(&mut |progress| {
        LISTENS.store(true, Ordering::Relaxed);
        if !quiet && Instant::now() >= next_shown {
            if bar.is_hidden() {
                // A full log must not end the job.
                _ = writeln!(stderr(), "{progress}");
                next_shown = Instant::now() + LOG_INTERVAL;
            } else {
                bar.set_position((STEPS as f64 * progress.share_done()) as u64);
                bar.set_message(progress.to_string());
            }
        }
        if INTERRUPTED.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    bar.finish_and_clear();
    result
}
