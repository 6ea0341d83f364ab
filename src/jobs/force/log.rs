//! Reading a rig's log of an active damper from a table.

use damper::{ActiveDamper, PERIOD, RigLog};
use input::{Error, File};
use table::Pieces;
use twin::{Clock, Columns, Log};

/// Reads a table of the [`RigLog::SIGNALS`] in time, and interpolates it to the control period.
pub fn read_log(file: &File, damper: &ActiveDamper) -> Result<RigLog, Error> {
    let pieces = Pieces::open(file, None)?;
    let inputs = RigLog::SIGNALS.map(String::from).into();
    let columns = Columns { clock: Clock::of(pieces.head())?, inputs, output: String::new() };
    let log = Log::new(&pieces, &columns, false, |_| None)?;
    let in_file = |error: Error| error.with_file(file.path());
    RigLog::check_ranges(damper, |signal| log.input(signal)).map_err(in_file)?;
    let values = log.resampled(PERIOD, RigLog::WIDEST_GAP_S)?;
    let (rows, _) = values.as_chunks();
    RigLog::measured(rows).map_err(in_file)
}
