//! Which samples a twin learns from, which choose its kind, and which score it.

use learn::Scaling;
use serde::Serialize;

use crate::sampled::Sampled;

/// A block is idle if its output's deviation is below this share of the run's.
const IDLE: f64 = 0.05;
/// A run is cut into this many segments that each have the same number of active blocks.
const SEGMENTS: usize = 20;
/// The segments of the first log that choose the kind. They are shifted from log to log, since
/// runs often repeat one test.
const VALIDATION_SEGMENTS: [usize; 3] = [2, 7, 12];
/// In a split by time, so many segments at the end are the test.
const TEST_SEGMENTS: usize = 3;

/// How the test rows are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SplitBy {
    /// Whole logs: one in four, evenly placed.
    Run,
    /// The end of each log.
    Time,
    /// The last so many logs.
    Given(usize),
}

/// What a sample is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Learning.
    Training,
    /// Choosing the kind.
    Validation,
    /// Scoring, and nothing else.
    Test,
}

/// A run with its split.
pub(crate) struct Run {
    pub sampled: Sampled,
    blocks: Vec<Block>,
    samples_per_block: usize,
}

/// Consecutive samples that go to the same part.
struct Block {
    part: Part,
    is_idle: bool,
}

impl SplitBy {
    /// The usual split of so many logs: by run with three or more, and else by time.
    pub fn usual(logs: usize) -> Self {
        if logs >= 3 { Self::Run } else { Self::Time }
    }

    /// Whether the log with the index `log`, of `logs` in all, is held out whole.
    pub fn holds_out(self, log: usize, logs: usize) -> bool {
        let count = (logs / 4).max(1);
        match self {
            // The middle log of each of `count` equal groups.
            Self::Run => (0..count).any(|held| (2 * held + 1) * logs / (2 * count) == log),
            Self::Time => false,
            Self::Given(count) => log + count >= logs,
        }
    }
}

impl Run {
    /// Splits the log with the index `log`, of `logs` in all. The shares count only what is not idle, so that no part is all rest.
    pub fn new(sampled: Sampled, split: SplitBy, log: usize, logs: usize) -> Self {
        let is_held_out = split.holds_out(log, logs);
        let deviation = |outputs| Scaling::standard(outputs, 1).unit(0);
        let samples_per_block = (sampled.outputs.len() / 200).max(10);
        let whole = deviation(&sampled.outputs);
        let mut idle: Vec<_> = sampled
            .outputs
            .chunks(samples_per_block)
            .map(|block| deviation(block) < IDLE * whole)
            .collect();
        // A slow sweep changes little within any block, and yet it never rests.
        if idle.iter().all(|&is_idle| is_idle) {
            idle.fill(false);
        }
        let active = idle.iter().filter(|&&is_idle| !is_idle).count().max(1);
        let shift = 2 * log % 5;
        let mut active_so_far = 0;
        let mut blocks = Vec::new();
        for is_idle in idle {
            let segment = active_so_far * SEGMENTS / active;
            active_so_far += usize::from(!is_idle);
            let is_at_end = segment >= SEGMENTS - TEST_SEGMENTS;
            let part = if is_held_out || split == SplitBy::Time && is_at_end {
                Part::Test
            } else if VALIDATION_SEGMENTS.iter().any(|first| segment == first + shift) {
                Part::Validation
            } else {
                Part::Training
            };
            blocks.push(Block { part, is_idle });
        }
        Self { sampled, blocks, samples_per_block }
    }

    pub fn part(&self, sample: usize) -> Part {
        self.blocks[sample / self.samples_per_block].part
    }

    pub fn is_idle(&self, sample: usize) -> bool {
        self.blocks[sample / self.samples_per_block].is_idle
    }

    /// The samples of the parts up to `last`.
    pub fn samples(&self, last: Part) -> impl Iterator<Item = usize> {
        (0..self.sampled.outputs.len()).filter(move |&sample| self.part(sample) <= last)
    }

    pub fn has(&self, part: Part) -> bool {
        self.blocks.iter().any(|block| block.part == part)
    }
}
