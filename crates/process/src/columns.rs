//! A process's inputs, and how a network sees them.

use input::Error;
use learn::Scaling;
use learn::export::{Graph, Value};
use serde::{Deserialize, Serialize};

use crate::Joined;
use crate::labels::{Respelling, matched};

/// Beyond this many deviations a value counts only by its logarithm, so that an outlier does little.
const USUAL: f64 = 3.0;

/// One input.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Input {
    /// Its column.
    pub name: String,
    /// A category's levels, from the commonest. A number has none.
    pub levels: Vec<String>,
    /// A number's least and greatest value in the history.
    pub range: [f64; 2],
}

/// Every input, in the order of a row.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Inputs {
    /// The settings and then what is observed.
    pub all: Vec<Input>,
    /// How many settings are continuous.
    pub continuous: usize,
    /// How many settings there are.
    pub settings: usize,
    /// Whether levels are spelled as in the history. A stored model without this key has `7` for `007`.
    #[serde(default)]
    pub(crate) levels_as_typed: bool,
}

/// From a row to a network's features: each number in deviations from its mean, each category as
/// one 1 among 0s, and then a mark for each number that is sometimes missing.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Encoding {
    /// Each input's levels, or 0 for a number.
    levels: Vec<usize>,
    scaling: Scaling,
    /// The numbers that are sometimes missing, by their places among the inputs.
    marked: Vec<usize>,
}

/// From columns to one row after another.
pub(crate) fn interleaved(columns: &[Vec<f64>]) -> Vec<f64> {
    (0..columns[0].len()).flat_map(|row| columns.iter().map(move |column| column[row])).collect()
}

impl Input {
    /// The width of a number's range.
    pub fn span(&self) -> f64 {
        self.range[1] - self.range[0]
    }
}

impl Inputs {
    /// The categorical settings.
    pub fn categories(&self) -> &[Input] {
        &self.all[self.continuous..self.settings]
    }

    /// The rows of other tables. An observed level that the history did not have is missing. Such a
    /// level of a setting gets the number after the last, which puts its row outside the history.
    pub fn read(&self, joined: &Joined, warnings: &mut Vec<String>) -> Result<Vec<f64>, Error> {
        let respelling = if self.levels_as_typed { Respelling::OfKnown } else { Respelling::Any };
        let column = |(at, input): (usize, &Input)| {
            let place = joined
                .find(&input.name)
                .map_err(|advice| Error::in_file(joined.tables()[0].path(), advice))?;
            if input.levels.is_empty() {
                return joined.numbers(place, warnings);
            }
            let labels = joined.labels(place);
            let is_strict = at < self.settings && self.levels_as_typed;
            let (mut values, mut first_unknown) = (Vec::new(), None);
            for (label, level) in labels.iter().zip(matched(&labels, &input.levels, respelling)) {
                let unknown =
                    label.as_ref().filter(|label| level.is_none() && !table::is_missing(label));
                first_unknown = first_unknown.or(unknown);
                let level =
                    level.or((is_strict && unknown.is_some()).then_some(input.levels.len()));
                values.push(level.map_or(f64::NAN, |level| level as f64));
            }
            let outcome =
                if is_strict { "their rows get no advice" } else { "they count as missing" };
            warnings.extend(first_unknown.map(|label| {
                format!(
                    "`{}` has levels that the model does not know, as `{label}`; {outcome}",
                    input.name
                )
            }));
            Ok(values)
        };
        Ok(interleaved(&self.all.iter().enumerate().map(column).collect::<Result<Vec<_>, _>>()?))
    }

    /// Gower's distance between two rows' settings: the mean of each one's change over its range,
    /// where another level counts as 1.
    pub fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        let change = |at: usize| {
            let change = (a[at] - b[at]).abs().max(0.0);
            if at < self.continuous { change / self.all[at].span() } else { change.min(1.0) }
        };
        (0..self.settings).map(change).sum::<f64>() / self.settings as f64
    }

    /// An input that puts a row outside the history: one that is beyond its range by half of that, a
    /// new level, or a missing one if every setting is missing, or most of what is observed.
    pub(crate) fn first_unknown(&self, row: &[f64]) -> Option<usize> {
        let is_beyond = |(input, value): (&Input, &f64)| match input.levels.len() {
            0 => (input.range[0] - value).max(value - input.range[1]) > 0.5 * input.span(),
            levels => *value >= levels as f64,
        };
        let missing = |values: &[f64]| values.iter().filter(|value| value.is_nan()).count();
        let (settings, observed) = row.split_at(self.settings);
        let is_blank =
            missing(settings) == settings.len() || missing(observed) > (observed.len() / 2).max(1);
        self.all
            .iter()
            .zip(row)
            .position(is_beyond)
            .or(row.iter().position(|value| is_blank && value.is_nan()))
    }

    pub(crate) fn is_whole(&self) -> bool {
        let fits = |(at, input): (usize, &Input)| {
            if at < self.continuous {
                input.span() > 0.0 && input.levels.is_empty()
            } else {
                !input.levels.is_empty()
            }
        };
        (self.continuous.max(1)..=self.all.len()).contains(&self.settings)
            && self.all[..self.settings].iter().enumerate().all(fits)
    }
}

impl Encoding {
    pub fn new(inputs: &[Input], rows: &[f64]) -> Self {
        let width = inputs.len();
        let levels: Vec<_> = inputs.iter().map(|input| input.levels.len()).collect();
        let has_gaps = |&at: &usize| {
            levels[at] == 0 && rows.iter().skip(at).step_by(width).any(|value| value.is_nan())
        };
        Self {
            marked: (0..width).filter(has_gaps).collect(),
            scaling: Scaling::standard(rows, width),
            levels,
        }
    }

    /// How many values a row has.
    pub fn inputs(&self) -> usize {
        self.levels.len()
    }

    /// How many features it gives.
    pub fn width(&self) -> usize {
        self.start_of(self.inputs()) + self.marked.len()
    }

    /// Where an input's features begin.
    pub fn start_of(&self, input: usize) -> usize {
        self.levels[..input].iter().map(|&levels| levels.max(1)).sum()
    }

    pub fn is_whole(&self, inputs: &[Input]) -> bool {
        self.levels.iter().copied().eq(inputs.iter().map(|input| input.levels.len()))
            && self.scaling.width() == inputs.len()
            && self.marked.iter().all(|&at| at < inputs.len())
    }

    /// The features of one row after another.
    pub fn features(&self, rows: &[f64]) -> Vec<f32> {
        let width = self.width();
        let mut features = vec![0.0; rows.len() / self.inputs() * width];
        let mut scaled = Vec::new();
        for (row, features) in rows.chunks(self.inputs()).zip(features.chunks_mut(width)) {
            self.scaling.apply_into(row, &mut scaled);
            let mut start = 0;
            for ((&levels, &value), &scaled) in self.levels.iter().zip(row).zip(&scaled) {
                match levels {
                    0 if scaled.abs() <= USUAL => features[start] = scaled as f32,
                    0 if scaled.is_nan() => {}
                    0 => {
                        let size = USUAL + (scaled.abs() - USUAL).ln_1p();
                        features[start] = size.copysign(scaled) as f32;
                    }
                    _ => (0..levels).for_each(|level| {
                        features[start + level] = f32::from(value == level as f64)
                    }),
                }
                start += levels.max(1);
            }
            for (mark, &at) in features[start..].iter_mut().zip(&self.marked) {
                *mark = f32::from(row[at].is_nan());
            }
        }
        features
    }

    /// [`Self::features`] as a graph for export.
    pub fn write<'g>(&self, graph: &'g Graph, row: Value<'g>) -> Value<'g> {
        let scaled = row.scaled(&self.scaling);
        // This is positive for every number, and not for NaN.
        let is_known = row.abs() + 1.0;
        let size = (scaled.abs() - (USUAL - 1.0)).max(1.0).ln() + scaled.abs().min(USUAL);
        let numbers = is_known.if_positive(scaled.if_positive(size, size * -1.0), 0.0);
        let features = self.levels.iter().enumerate().map(|(at, &levels)| match levels {
            0 => numbers.at(at),
            _ => ((row.at(at) - (0..levels).map(|level| level as f64).collect::<Vec<_>>()).abs()
                * -1.0
                + 0.5)
                .if_positive(1.0, 0.0),
        });
        graph.join(
            features.chain(self.marked.iter().map(|&at| is_known.at(at).if_positive(0.0, 1.0))),
        )
    }

    /// How fast a number's feature grows with it. Zero where it is missing.
    pub fn slope(&self, input: usize, value: f64) -> f64 {
        let unit = self.scaling.unit(input);
        let excess = (value - self.scaling.undo(input, 0.0)).abs() - USUAL * unit;
        if excess.is_finite() && unit > 0.0 { (unit + excess.max(0.0)).recip() } else { 0.0 }
    }
}
