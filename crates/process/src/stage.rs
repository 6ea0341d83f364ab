//! Reporting the progress of training, whose steps each know only their own share.

use foundation::progress::{Observer, Progress};

/// A step of the training, which covers some stretch of the whole.
pub(crate) struct Stage<'a> {
    observer: Observer<'a>,
    /// The share of the whole that is done when this step starts, and the share that it adds.
    start: f64,
    length: f64,
}

impl<'a> Stage<'a> {
    pub fn whole(observer: Observer<'a>) -> Self {
        Self { observer, start: 0.0, length: 1.0 }
    }

    /// The step that runs between two shares of this one.
    pub fn part(&mut self, from: f64, to: f64) -> Stage<'_> {
        Stage {
            observer: self.observer,
            start: self.start + from * self.length,
            length: (to - from) * self.length,
        }
    }

    /// One of `count` steps that take equally long, from 0.
    pub fn nth_of(&mut self, index: usize, count: usize) -> Stage<'_> {
        self.part(index as f64 / count as f64, (index + 1) as f64 / count as f64)
    }

    /// Reports the share of this step that is done. Gives nothing if the work is to stop.
    pub fn report(&mut self, done: f64) -> Option<()> {
        let progress = Progress::of_stage("training", self.start + done * self.length);
        (self.observer)(&progress).continue_value()
    }
}
