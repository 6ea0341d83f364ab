//! Making sense of a logger's times: its rate, its pauses, and rows that share a stamp.

use crate::median;

/// A gap of more steps than this, either way, starts a new stretch.
const PAUSE: f64 = 10.0;

/// A log's rows in the order in which they happened.
pub(crate) struct Timeline {
    /// The rows that have a time.
    pub rows: Vec<u32>,
    /// Their times.
    pub times: Vec<f64>,
    /// Where each unbroken stretch of them ends.
    pub ends: Vec<usize>,
    /// The usual time between rows. NaN if no two times differ.
    pub step: f64,
}

impl Timeline {
    pub fn new(logged: &[f64]) -> Self {
        let timed = (0..logged.len() as u32).filter(|&row| !logged[row as usize].is_nan());
        let mut rows: Vec<_> = timed.collect();
        let time = |row: &u32| logged[*row as usize];
        let falls = rows.windows(2).filter(|pair| time(&pair[1]) < time(&pair[0])).count();
        // A clock that now and then starts again is one of runs that were joined. One that falls
        // often is newest first, or shuffled.
        if falls > 1 + rows.len() / 20 {
            if rows.first().map(time) > rows.last().map(time) {
                rows.reverse();
            }
            rows.sort_by(|a, b| time(a).total_cmp(&time(b)));
        }
        let mut times: Vec<_> = rows.iter().map(time).collect();
        spread_equal_stamps(&mut times);

        let gaps = || times.windows(2).map(|pair| pair[1] - pair[0]);
        let middle = median(gaps().filter(|&gap| gap > 0.0).take(1 << 20).collect());
        // The median alone is off where stamps are rounded, as 3, 3, 4 ms.
        let usual = || gaps().filter(|gap| (gap / middle - 1.0).abs() <= 0.75);
        let step = usual().sum::<f64>() / usual().count() as f64;
        let pauses = gaps().zip(1..).filter(|(gap, _)| gap.abs() > PAUSE * step);
        let ends: Vec<_> = pauses.map(|(_, end)| end).chain([times.len()]).collect();
        let mut start = 0;
        for &end in &ends {
            if !times[start..end].is_sorted() {
                let mut pairs: Vec<_> = (start..end).map(|at| (times[at], rows[at])).collect();
                pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
                (start..).zip(pairs).for_each(|(at, pair)| (times[at], rows[at]) = pair);
            }
            start = end;
        }
        Self { rows, times, ends, step }
    }
}

/// A clock that is coarser than the rows gives several the same stamp. They are spread over its tick.
fn spread_equal_stamps(times: &mut [f64]) {
    let stamps = times.chunk_by(|a, b| a == b).count();
    if stamps < 3 || 10 * stamps > 9 * times.len() {
        return;
    }
    let groups: Vec<_> = times.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
    let tick = median(groups.windows(2).map(|pair| pair[1].0 - pair[0].0).collect());
    let joins = |pair: &[(f64, usize)]| (0.0..1.5 * tick).contains(&(pair[1].0 - pair[0].0));
    // The first and the last group of a stretch fill only part of their tick.
    let whole = || groups.windows(3).filter(|three| joins(three) && joins(&three[1..]));
    let step = tick * whole().count() as f64 / whole().map(|three| three[1].1 as f64).sum::<f64>();
    let mut rest = times;
    for (index, &(stamp, count)) in groups.iter().enumerate() {
        let has_before = index > 0 && joins(&groups[index - 1..]);
        let has_after = index + 1 < groups.len() && joins(&groups[index..]);
        let even = tick / count as f64;
        let spacing = if has_before && has_after { even } else { even.min(step) };
        let first = if has_before { stamp } else { stamp + tick - spacing * count as f64 };
        let group = rest.split_off_mut(..count).unwrap_or_default();
        (0..).zip(group).for_each(|(place, time)| *time = first + f64::from(place) * spacing);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_300_hz(stamp: impl Fn(f64) -> f64) -> Vec<f64> {
        (100..3100).map(|row| stamp(f64::from(row) / 300.0)).collect()
    }

    #[test]
    fn rounded_and_coarse_stamps_give_the_rate() {
        for stamps in [at_300_hz(|t| (t * 1e3).round() / 1e3), at_300_hz(|t| (t + 1e-9).floor())] {
            let timeline = Timeline::new(&stamps);
            assert!((300.0 * timeline.step - 1.0).abs() < 2e-4 && timeline.ends == [3000]);
            let errors = timeline.times.iter().zip(at_300_hz(|t| t)).map(|(a, b)| (a - b).abs());
            assert!(errors.fold(0.0, f64::max) < 1e-3);
        }
    }

    #[test]
    fn pauses_and_restarts_end_a_stretch_and_a_reversed_log_is_turned() {
        let joined = [at_300_hz(|t| t), at_300_hz(|t| t + 60.0), at_300_hz(|t| t)].concat();
        assert_eq!(Timeline::new(&joined).ends, [3000, 6000, 9000]);
        let reversed = Timeline::new(&at_300_hz(|t| -t));
        assert_eq!((reversed.rows[0], reversed.ends), (2999, vec![3000]));
    }
}
