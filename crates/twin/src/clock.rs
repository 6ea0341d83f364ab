//! Making sense of a logger's times: its rate, its pauses, and rows that share a stamp.

use foundation::statistics::median;

/// A gap of more steps than this, either way, starts a new stretch.
const PAUSE: f64 = 10.0;

/// A log's rows in the order in which they happened.
pub(crate) struct Timeline {
    /// The rows that have a time.
    pub rows: Vec<u32>,
    /// The time of each of those rows, in s.
    pub times: Vec<f64>,
    /// The index in `rows` at which each stretch between pauses ends.
    pub ends: Vec<usize>,
    /// The usual time between rows. NaN if no two times differ.
    pub step: f64,
}

impl Timeline {
    /// Orders the rows of a log by their times, in which NaN marks a row with none.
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
        let middle = median(gaps().filter(|&gap| gap > 0.0).take(1 << 20));
        // The median alone is off where stamps are rounded, as 3, 3, 4 ms.
        let usual = || gaps().filter(|gap| (gap / middle - 1.0).abs() <= 0.75);
        let step = usual().sum::<f64>() / usual().count() as f64;
        let pauses = gaps().zip(1..).filter(|(gap, _)| gap.abs() > PAUSE * step);
        let ends: Vec<_> = pauses.map(|(_, end)| end).chain([times.len()]).collect();
        // Within a stretch, a few rows may still have been written out of order.
        let mut start = 0;
        for &end in &ends {
            if !times[start..end].is_sorted() {
                let mut pairs: Vec<_> = (start..end).map(|at| (times[at], rows[at])).collect();
                pairs.sort_by(|(a, _), (b, _)| a.total_cmp(b));
                for (at, (time, row)) in (start..).zip(pairs) {
                    times[at] = time;
                    rows[at] = row;
                }
            }
            start = end;
        }
        Self { rows, times, ends, step }
    }
}

/// Consecutive rows that have the same stamp.
struct Group {
    stamp: f64,
    rows: usize,
}

/// A clock that is coarser than the rows gives several the same stamp. They are spread over its tick.
fn spread_equal_stamps(times: &mut [f64]) {
    let stamps = times.chunk_by(|a, b| a == b).count();
    // With over nine stamps to ten rows, the few repeats are slips and the clock is fine enough.
    if stamps < 3 || 10 * stamps > 9 * times.len() {
        return;
    }
    let groups: Vec<_> =
        times.chunk_by(|a, b| a == b).map(|run| Group { stamp: run[0], rows: run.len() }).collect();
    let tick = median(groups.windows(2).map(|pair| pair[1].stamp - pair[0].stamp));
    let follows =
        |earlier: &Group, later: &Group| (0.0..1.5 * tick).contains(&(later.stamp - earlier.stamp));
    let has_before = |index: usize| index > 0 && follows(&groups[index - 1], &groups[index]);
    let has_after = |index: usize| index + 1 < groups.len() && has_before(index + 1);
    // The first and the last group of a stretch fill only part of their tick, so the others give the step.
    let whole = || (0..groups.len()).filter(|&index| has_before(index) && has_after(index));
    let step =
        tick * whole().count() as f64 / whole().map(|index| groups[index].rows as f64).sum::<f64>();
    let mut start = 0;
    for (index, &Group { stamp, rows }) in groups.iter().enumerate() {
        let even = tick / rows as f64;
        let spacing = if has_before(index) && has_after(index) { even } else { even.min(step) };
        // A stretch's first group lies at the end of its tick.
        let first = if has_before(index) { stamp } else { stamp + tick - spacing * rows as f64 };
        for row in 0..rows {
            times[start + row] = first + row as f64 * spacing;
        }
        start += rows;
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
