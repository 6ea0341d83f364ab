//! Which samples a twin learns from, which choose its kind, and which score it.

use learn::Scaling;
use serde::Serialize;

use crate::sampled::Sampled;

/// A stretch is idle if its output's deviation is below this share of the run's.
const IDLE: f64 = 0.05;
/// A run's activity is cut into this many turns. Some, spread over it, choose the kind: other ones in
/// each run, since runs repeat one test. In a split by
/// time the last ones test.
const TURNS: usize = 20;
const VALIDATION_TURNS: [usize; 3] = [2, 7, 12];
const TEST_TURNS: usize = 3;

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
    /// Each block of samples' part, and whether it is idle.
    blocks: Vec<(Part, bool)>,
    block: usize,
}

impl SplitBy {
    /// Whether a log is held out whole.
    pub fn holds_out(self, log: usize, logs: usize) -> bool {
        let count = (logs / 4).max(1);
        match self {
            Self::Run => (0..count).any(|held| (2 * held + 1) * logs / (2 * count) == log),
            Self::Time => false,
            Self::Given(count) => log + count >= logs,
        }
    }
}

impl Run {
    /// The shares count only what is not idle, so that no part is all rest.
    pub fn new(sampled: Sampled, split: SplitBy, log: usize, logs: usize) -> Self {
        let is_held_out = split.holds_out(log, logs);
        let deviation = |outputs| Scaling::standard(outputs, 1).unit(0);
        let (block, whole) = ((sampled.outputs.len() / 200).max(10), deviation(&sampled.outputs));
        let mut idle: Vec<_> =
            sampled.outputs.chunks(block).map(|block| deviation(block) < IDLE * whole).collect();
        // A slow sweep changes little within any block, and yet it never rests.
        if idle.iter().all(|&is_idle| is_idle) {
            idle.fill(false);
        }
        let (active, mut seen) = (idle.iter().filter(|&&idle| !idle).count().max(1), 0);
        let blocks = idle.into_iter().map(|is_idle| {
            let turn = seen * TURNS / active;
            seen += usize::from(!is_idle);
            let part = match turn {
                _ if is_held_out || split == SplitBy::Time && turn >= TURNS - TEST_TURNS => {
                    Part::Test
                }
                _ if VALIDATION_TURNS.iter().any(|first| turn == first + 2 * log % 5) => {
                    Part::Validation
                }
                _ => Part::Training,
            };
            (part, is_idle)
        });
        Self { sampled, blocks: blocks.collect(), block }
    }

    pub fn part(&self, sample: usize) -> Part {
        self.blocks[sample / self.block].0
    }

    pub fn is_idle(&self, sample: usize) -> bool {
        self.blocks[sample / self.block].1
    }

    /// The samples of the parts up to `last`.
    pub fn samples(&self, last: Part) -> impl Iterator<Item = usize> {
        (0..self.sampled.outputs.len()).filter(move |&sample| self.part(sample) <= last)
    }

    pub fn has(&self, part: Part) -> bool {
        self.blocks.iter().any(|block| block.0 == part)
    }
}
