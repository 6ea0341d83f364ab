//! A damper's rig log as a table.

use std::path::Path;

use damper::{ActiveDamper, Inverse, PERIOD, Sample};
use input::Error;
use table::{Csv, Pieces};
use twin::{Clock, Columns, Log};

const COLUMNS: [&str; 7] = [
    "time_s",
    "position_m",
    "velocity_m_per_s",
    "force_N",
    "rebound_current_A",
    "compression_current_A",
    "pump_flow_m3_per_s",
];
/// In s.
const LONGEST: f64 = 3600.0;
/// The longest time between rows, in s. A slower log does not show the valves' lag.
const WIDEST_GAP: f64 = 0.01004;

pub(super) fn write(log: &[Sample]) -> String {
    let mut csv = Csv::with_header(COLUMNS);
    for (index, sample) in log.iter().enumerate() {
        let time = index as f64 / PERIOD.recip();
        csv.numbers(&[time, sample.position, sample.velocity, sample.force]);
        csv.numbers(&sample.command).end_row();
    }
    csv.into_string()
}

/// The log, interpolated to the control period.
pub(super) fn read(path: &Path, damper: &ActiveDamper) -> Result<Vec<Sample>, Error> {
    let pieces = Pieces::read(path, None)?;
    let inputs = COLUMNS[1..].iter().map(ToString::to_string).collect();
    let columns = Columns { clock: Clock::of(pieces.head())?, inputs, output: String::new() };
    let log = Log::new(&pieces, &columns, false, |_| None)?;
    let [current, _, flow] = damper.limits().map(|[_, most]| 1.05 * most);
    for (input, greatest) in [1.0, 20.0, 1e6, current, current, flow].into_iter().enumerate() {
        if let Some(row) = log.input(input).position(|value| value.abs() > greatest) {
            let advice =
                "is beyond the damper's range; check the column's unit, and the limits in --damper";
            return Err(Error::in_file(
                path,
                format!("`{}` in row {} {advice}", COLUMNS[input + 1], row + 1),
            ));
        }
    }
    let numbers = log.resampled(PERIOD, WIDEST_GAP)?;
    let rows = numbers.as_chunks::<6>().0;
    let duration = rows.len() as f64 * PERIOD;
    let shortest = Inverse::LEAST_SAMPLES as f64 * PERIOD;
    if !(shortest..=LONGEST).contains(&duration) {
        let advice = format!("lasts {duration:.1} s; give between {shortest} and {LONGEST} s");
        return Err(Error::in_file(path, advice));
    }
    let is_constant = |&column: &usize| rows.iter().all(|row| row[column] == rows[0][column]);
    if let Some(column) = (0..6).find(is_constant) {
        let advice =
            format!("`{}` never changes, so its effect cannot be learned", COLUMNS[column + 1]);
        return Err(Error::in_file(path, advice));
    }
    check_force(rows).map_err(|advice| Error::in_file(path, advice))?;
    let sample = |&[position, velocity, force, command @ ..]: &[f64; 6]| Sample {
        position,
        velocity,
        force,
        command,
    };
    Ok(rows.iter().map(sample).collect())
}

/// A force in kN, or of the other sign, fits as well, and gives a wrong controller.
fn check_force(rows: &[[f64; 6]]) -> Result<(), &'static str> {
    if rows.iter().all(|row| row[2].abs() < 50.0) {
        return Err("`force_N` stays below 50; if it is in kN, multiply it by 1000");
    }
    // The rod and the pump both fill the rebound chamber, which pulls. About 6 cm² is a piston's area.
    let with_inflow = rows.iter().map(|row| row[2] * (6e-4 * row[1] + row[5])).sum::<f64>();
    if with_inflow < 0.0 {
        return Err(
            "`force_N` seems reversed: it must be positive in tension, with the velocity positive in extension and the flow into the rebound chamber",
        );
    }
    Ok(())
}
