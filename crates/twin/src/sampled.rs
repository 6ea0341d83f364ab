//! A log on an even clock.

use std::ops::Range;

use input::Error;

use crate::Log;
use crate::clock::Timeline;

/// The samples at the start of a stretch that are not scored, since a twin starts at rest.
pub const WARM_UP: usize = 50;
/// The most by which a log's rate may differ from the twin's.
const RATE_RATIO: f64 = 50.0;
/// A sample has an output only if one was measured within this many steps of it.
const NEAR: f64 = 0.75;
/// The most input values that a resampled log may have.
const MOST_VALUES: f64 = 250e6;

/// Samples that are one step apart, in stretches.
pub(crate) struct Sampled {
    /// How many inputs a sample has.
    pub width: usize,
    /// A row of inputs for each sample. Gaps are bridged, so none is NaN.
    pub inputs: Vec<f64>,
    /// Each sample's output. NaN where it was not logged.
    pub outputs: Vec<f64>,
    /// The samples of each stretch between pauses. A twin starts each at rest.
    pub stretches: Vec<Range<usize>>,
    /// Where each of the log's rows lies among the samples, as a fractional index. NaN if it has no time.
    pub places: Vec<f64>,
}

impl Log {
    /// Its inputs at times that are `step` apart. It must be one unbroken run whose own rows are
    /// at most `widest` apart.
    pub fn resampled(&self, step: f64, widest: f64) -> Result<Vec<f64>, Error> {
        let timeline = Timeline::new(&self.times);
        if let [end, _, ..] = timeline.ends[..] {
            let advice = format!("has a break after {} s; give one run", timeline.times[end - 1]);
            return Err(Error::in_file(&self.path, advice));
        }
        if timeline.step > widest {
            let advice = format!("is too slow; log at {:.0} Hz or more", widest.recip());
            return Err(Error::in_file(&self.path, advice));
        }
        Ok(Sampled::new(self, &timeline, step)?.inputs)
    }
}

impl Sampled {
    /// Interpolates each stretch of a log to samples that are `step` seconds apart.
    pub fn new(log: &Log, timeline: &Timeline, step: f64) -> Result<Self, Error> {
        let width = log.width();
        let ratio = timeline.step / step;
        if timeline.rows.len() > 1 && timeline.step.is_nan() {
            return Err(Error::in_file(&log.path, "its time never changes; check that column"));
        }
        if timeline.rows.len() > 1 && !(1.0 / RATE_RATIO..=RATE_RATIO).contains(&ratio) {
            let advice = format!(
                "its rows are {:.3e} s apart, and the twin's steps {step:.3e} s; check the column of times and its unit",
                timeline.step
            );
            return Err(Error::in_file(&log.path, advice));
        }
        let places = vec![f64::NAN; log.times.len()];
        let mut sampled =
            Self { width, inputs: Vec::new(), outputs: Vec::new(), stretches: Vec::new(), places };
        let mut start = 0;
        for &end in timeline.ends.iter().filter(|&&end| end > 0) {
            let (rows, times) = (&timeline.rows[start..end], &timeline.times[start..end]);
            let places: Vec<_> = match is_even(log, rows, times, step) {
                true => (0..rows.len()).map(|index| index as f64).collect(),
                false => times.iter().map(|time| (time - times[0]) / step).collect(),
            };
            if sampled.inputs.len() as f64 + places[rows.len() - 1] * width as f64 > MOST_VALUES {
                let advice = "is over the limit of 250 million values at the twin's rate; split it";
                return Err(Error::in_file(&log.path, advice));
            }
            sampled.add_stretch(log, rows, &places);
            start = end;
        }
        if sampled.stretches.is_empty() {
            return Err(Error::in_file(&log.path, "has no row with a time"));
        }
        Ok(sampled)
    }

    /// Appends a stretch, given its rows of the log and their places from its own start.
    fn add_stretch(&mut self, log: &Log, rows: &[u32], places: &[f64]) {
        let first = self.outputs.len();
        let width = self.width;
        let samples = first..first + (places[rows.len() - 1] - 1e-6).ceil() as usize + 1;
        self.inputs.resize(samples.end * width, 0.0);
        self.outputs.resize(samples.end, f64::NAN);
        let knots = || rows.iter().map(|&row| row as usize).zip(places.iter().copied());
        knots().for_each(|(row, place)| self.places[row] = first as f64 + place);
        for input in 0..width {
            let values = knots().map(|(row, place)| (place, log.inputs[row * width + input]));
            // A stretch that never logged an input takes the log's first value.
            let otherwise =
                log.input(input).find(|value| !value.is_nan()).map(|value| (0.0, value));
            let mut known = values.filter(|(_, value)| !value.is_nan()).peekable();
            let otherwise = otherwise.filter(|_| known.peek().is_none());
            let slots = self.inputs[first * width + input..].iter_mut().step_by(width);
            interpolate(known.chain(otherwise), slots);
        }
        if !log.outputs.is_empty() {
            let values = || {
                knots()
                    .map(|(row, place)| (place, log.outputs[row]))
                    .filter(|(_, value)| !value.is_nan())
            };
            interpolate(values(), self.outputs[first..].iter_mut());
            // Only a sample that is near a measurement is learned from.
            let mut places = values().map(|(place, _)| place).peekable();
            for (sample, output) in self.outputs[first..].iter_mut().enumerate() {
                while places.next_if(|&place| place < sample as f64 - NEAR).is_some() {}
                if places.peek().is_none_or(|&place| place > sample as f64 + NEAR) {
                    *output = f64::NAN;
                }
            }
        }
        self.stretches.push(samples);
    }

    /// The sample nearest to each row.
    pub fn nearest(&self) -> impl Iterator<Item = Option<usize>> {
        self.places.iter().map(|place| (!place.is_nan()).then(|| place.round() as usize))
    }

    /// The rows' places, with NaN for those in the warm-up of their stretch.
    pub fn warm_places(&self) -> impl Iterator<Item = f64> {
        let warm = |&place: &f64| {
            let stretch = self.stretches.partition_point(|stretch| (stretch.end as f64) <= place);
            if place.round() >= (self.stretches[stretch].start + WARM_UP) as f64 {
                place
            } else {
                f64::NAN
            }
        };
        self.places.iter().map(warm)
    }

    /// Interpolates from a value for each sample to one for each row of the log.
    pub fn at_rows(&self, values: &[f64]) -> Vec<f64> {
        let at = |&place: &f64| {
            let before = place as usize;
            let after = values.get(before + 1).unwrap_or(&values[before]);
            values[before] + (place - before as f64) * (after - values[before])
        };
        self.places.iter().map(at).collect()
    }
}

/// Fills slots at the places 0, 1, 2, ... from knots by rising place. The ends are held.
fn interpolate<'a>(
    knots: impl Iterator<Item = (f64, f64)>,
    slots: impl Iterator<Item = &'a mut f64>,
) {
    let mut knots = knots.peekable();
    let Some(mut before) = knots.next() else { return };
    for (index, slot) in slots.enumerate() {
        let place = index as f64;
        while let Some(knot) = knots.next_if(|knot| knot.0 <= place) {
            before = knot;
        }
        *slot = match knots.peek() {
            Some(after) if before.0 < place => {
                before.1 + (after.1 - before.1) * (place - before.0) / (after.0 - before.0)
            }
            _ => before.1,
        };
    }
}

/// Whether the rows are one step apart, and only their stamps are not. If it is the sampling that
/// jitters, the stamps tell better where a value lies between its neighbors.
fn is_even(log: &Log, rows: &[u32], times: &[f64], step: f64) -> bool {
    let own_step = (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64;
    let is_near = |(index, time): (usize, &f64)| {
        (time - times[0] - index as f64 * own_step).abs() < 1.5 * own_step
    };
    if (own_step / step - 1.0).abs() > 2e-3 || !times.iter().enumerate().all(is_near) {
        return false;
    }
    // How much worse an input is interpolated from its neighbors by even steps than by the stamps,
    // as the logarithm of the ratio of the errors.
    let loss_if_even = |input: usize| {
        let (mut evenly, mut by_stamps) = (f64::MIN_POSITIVE, f64::MIN_POSITIVE);
        for (rows, times) in rows.windows(3).zip(times.windows(3)).take(50_000) {
            let [before, now, after] =
                [0, 1, 2].map(|at| log.inputs[rows[at] as usize * log.width() + input]);
            let share = (times[1] - times[0]) / (times[2] - times[0]);
            let misses = [0.5, share].map(|share| (before + share * (after - before) - now).abs());
            if !misses[1].is_nan() {
                (evenly, by_stamps) = (evenly + misses[0], by_stamps + misses[1]);
            }
        }
        (evenly / by_stamps).ln()
    };
    (0..log.width()).map(loss_if_even).sum::<f64>() < 0.01
}
