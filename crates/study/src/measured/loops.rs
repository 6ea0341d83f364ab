//! Reduces a rig's readings to one curve: the middle of their hysteresis loop.
//!
//! Friction puts the rising and the falling passes on either side of the elastic curve. A plain
//! mean would lean to the direction that has more readings, so each direction is averaged apart.
//! After each reversal the friction needs some travel to change sides, and there both passes lie on
//! the same side. Those readings are left out.

use foundation::statistics::median;

use super::curve::{FEWEST_POINTS, Reading};

/// Readings are averaged in at most this many bins. A rig filters its signals, so closer points
/// would share their noise; and the means of wider bins would cut a curve's bends.
const MOST_BINS: usize = 41;
/// The input has reversed once it has come back by this share of its range. Less is its noise.
const REVERSAL: f64 = 0.05;
/// Friction has changed sides where the loop has this share of its median width.
const FULL_WIDTH: f64 = 0.95;

/// A curve without its hysteresis.
pub(super) struct Middle {
    /// At rising inputs.
    pub points: Vec<Reading>,
    /// The loop's median width, if there is a loop.
    pub hysteresis: Option<f64>,
}

/// The middle of finite readings that are in the order of time.
pub(super) fn middle(readings: &[Reading]) -> Middle {
    let whole = Extent::of(readings.iter());
    let passes = passes(readings, REVERSAL * whole.length());
    let [rising, falling] = [true, false].map(|direction| {
        let passes = passes.iter().filter(|pass| rises(pass) == direction);
        Extent::of(passes.copied().flatten())
    });
    let both = Extent { low: rising.low.max(falling.low), high: rising.high.min(falling.high) };
    // A short return at the end of a sweep makes no loop.
    if !(whole.length() > 0.0 && both.length() >= 0.4 * whole.length()) {
        let length = |pass: &[Reading]| Extent::of(pass.iter()).length();
        let longest = passes.iter().copied().max_by(|a, b| length(a).total_cmp(&length(b)));
        return Middle { points: thinned(longest.unwrap_or_default()), hysteresis: None };
    }

    // The finest bins of which most have readings in both directions.
    let is_filled = |&count: &usize| 5 * sections(&passes, both, count, 0.0).len() >= 4 * count;
    let bins = (FEWEST_POINTS..=MOST_BINS).rev().find(is_filled).unwrap_or(MOST_BINS);
    let all = sections(&passes, both, bins, 0.0);
    let width = median(all.iter().map(|section| section.width));
    let settled = sections(&passes, both, bins, settling_travel(&all, width, both));
    Middle {
        points: settled.iter().map(|section| section.middle).collect(),
        hysteresis: Some(width.abs()),
    }
}

/// A range of the swept input.
#[derive(Clone, Copy)]
struct Extent {
    low: f64,
    high: f64,
}

impl Extent {
    fn of<'a>(readings: impl Iterator<Item = &'a Reading>) -> Self {
        let empty = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
        readings.fold(empty, |so_far, reading| Self {
            low: so_far.low.min(reading.at),
            high: so_far.high.max(reading.at),
        })
    }

    fn length(self) -> f64 {
        self.high - self.low
    }

    /// The mean of the readings that are nearest to each of `count` even places from end to end.
    fn means<'a>(
        self,
        count: usize,
        readings: impl Iterator<Item = &'a Reading>,
    ) -> Vec<Option<Reading>> {
        let mut bins = vec![Vec::new(); count];
        for reading in readings {
            let bin = ((reading.at - self.low) / self.length() * (count - 1) as f64).round();
            if (0.0..count as f64).contains(&bin) {
                bins[bin as usize].push(*reading);
            }
        }
        bins.iter().map(|bin| (!bin.is_empty()).then(|| mean(bin))).collect()
    }
}

fn mean(readings: &[Reading]) -> Reading {
    let count = readings.len() as f64;
    Reading {
        at: readings.iter().map(|reading| reading.at).sum::<f64>() / count,
        value: readings.iter().map(|reading| reading.value).sum::<f64>() / count,
    }
}

/// The readings, cut wherever the input comes back by more than `slack`. A turning point is in both passes.
fn passes(readings: &[Reading], slack: f64) -> Vec<&[Reading]> {
    let mut passes = Vec::new();
    let (mut start, mut farthest) = (0, 0);
    // It is 1 in a rising pass, -1 in a falling one, and 0 until the input has left its start.
    let mut direction = 0.0;
    for (row, reading) in readings.iter().enumerate() {
        let change = reading.at - readings[farthest].at;
        if direction == 0.0 {
            if change.abs() > slack {
                (direction, farthest) = (change.signum(), row);
            }
        } else if direction * change >= 0.0 {
            farthest = row;
        } else if change.abs() > slack {
            passes.push(&readings[start..=farthest]);
            (start, farthest, direction) = (farthest, row, -direction);
        }
    }
    passes.extend((!readings.is_empty()).then(|| &readings[start..]));
    passes
}

fn rises(pass: &[Reading]) -> bool {
    pass[pass.len() - 1].at > pass[0].at
}

/// One pass at rising inputs, with the readings at one input, or in one bin, averaged.
fn thinned(pass: &[Reading]) -> Vec<Reading> {
    let mut sorted = pass.to_vec();
    sorted.sort_by(|a, b| a.at.total_cmp(&b.at));
    let distinct: Vec<_> = sorted.chunk_by(|a, b| a.at == b.at).map(mean).collect();
    if distinct.len() <= MOST_BINS {
        return distinct;
    }
    Extent::of(pass.iter()).means(MOST_BINS, pass.iter()).into_iter().flatten().collect()
}

/// A loop within one bin.
struct Section {
    middle: Reading,
    /// From the rising side to the falling side.
    width: f64,
}

/// The loop in each bin that has both directions, without the first `skipped` travel of each pass.
fn sections(passes: &[&[Reading]], extent: Extent, bins: usize, skipped: f64) -> Vec<Section> {
    let [rising, falling] = [true, false].map(|direction| {
        let passes = passes.iter().filter(|pass| rises(pass) == direction);
        let settled = passes.flat_map(|pass| {
            pass.iter().filter(|reading| (reading.at - pass[0].at).abs() >= skipped)
        });
        extent.means(bins, settled)
    });
    let pairs: Vec<_> =
        rising.into_iter().zip(falling).filter_map(|(up, down)| Some([up?, down?])).collect();
    let middles: Vec<_> = pairs.iter().map(|pair| mean(pair)).collect();
    let section = |index: usize| {
        // The two sides' mean inputs differ a little, and the curve's own rise between them is no width.
        let before = middles[index.saturating_sub(1)];
        let after = middles[(index + 1).min(middles.len() - 1)];
        let slope = (after.value - before.value) / (after.at - before.at);
        let [up, down] = pairs[index];
        Section { middle: middles[index], width: down.value - up.value - slope * (down.at - up.at) }
    };
    (0..pairs.len()).map(section).collect()
}

/// How far the input moves after a reversal until the loop has its full width. It is zero if the
/// median `width` does not stand out from the noise, and at most a quarter of the extent.
fn settling_travel(sections: &[Section], width: f64, extent: Extent) -> f64 {
    let scatter = median(sections.iter().map(|section| (section.width - width).abs()));
    let is_full = |section: &&Section| section.width / width >= FULL_WIDTH;
    match (sections.iter().find(is_full), sections.iter().rfind(is_full)) {
        (Some(first), Some(last)) if width.abs() > 2.0 * scatter => {
            let travel = (first.middle.at - extent.low).max(extent.high - last.middle.at);
            // A reading that lies just there has settled, however its input was rounded.
            0.999 * travel.min(0.25 * extent.length())
        }
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line `2 x` with a friction of ±0.3 that changes sides over a travel of 0.15, along legs
    /// that each have an end and a number of readings.
    fn with_friction(legs: &[(f64, usize)]) -> Vec<Reading> {
        let (mut at, mut friction) = (0.0, 0.0);
        let mut readings = vec![Reading { at, value: 0.0 }];
        for &(end, count) in legs {
            let step = (end - at) / count as f64;
            for _ in 0..count {
                at += step;
                friction = f64::clamp(friction - 4.0 * step, -0.3, 0.3);
                readings.push(Reading { at, value: 2.0 * at + friction });
            }
        }
        readings
    }

    #[test]
    fn the_middle_is_the_elastic_curve_however_the_loop_was_run() {
        let runs: [&[_]; 3] = [
            &[(1.0, 10), (-1.0, 20), (0.0, 10)],
            &[(1.0, 400), (-1.0, 90), (1.0, 700)],
            &[(-1.0, 33), (1.0, 57), (-1.0, 61), (1.0, 57), (0.0, 30)],
        ];
        for legs in runs {
            let Middle { points, hysteresis } = middle(&with_friction(legs));
            assert!(points.len() >= 15 && points[0].at < -0.7, "{points:?}");
            assert!(points.iter().all(|point| (point.value - 2.0 * point.at).abs() < 5e-3));
            assert!((hysteresis.unwrap() - 0.6).abs() < 0.01);
        }
    }

    #[test]
    fn one_pass_is_kept_as_it_is_and_a_still_input_gives_one_point() {
        let mut pass = with_friction(&[(-1.0, 12)]);
        let found = middle(&pass);
        pass.reverse();
        assert_eq!((found.points, found.hysteresis), (pass, None));
        assert_eq!(middle(&[Reading { at: 1.0, value: 2.0 }; 9]).points.len(), 1);
        assert!(middle(&[]).points.is_empty());
    }
}
