//! What a driver does over time, and the road that it is done on.

use foundation::lookup::interpolate;
use input::{Error, File};
use table::Table;

use crate::checks::{LONGEST_DRIVE_S, SPEEDS_KM_PER_H};
use crate::history::times_of;
use crate::tracks::Tracks;
use crate::vehicle::Vehicle;

/// Rows of a time in s and a value. The value is linear between the rows, and level beyond them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule(pub Vec<[f64; 2]>);

impl Schedule {
    /// The value at a time. With no rows it is zero.
    pub fn at(&self, time_s: f64) -> f64 {
        match self.0[..] {
            [] => 0.0,
            [[_, only]] => only,
            [[first, _], .., [last, _]] => {
                interpolate(&self.0, time_s.clamp(first, last), |row| *row)
            }
        }
    }

    /// The largest size of a value.
    pub(crate) fn largest(&self) -> f64 {
        self.0.iter().map(|row| row[1].abs()).fold(0.0, f64::max)
    }
}

/// One drive.
///
/// With no schedule of speeds, the driven wheels hold the starting speed until the brake or the
/// drive is first used. With one, the drive and the brakes follow it, on top of their own schedules.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Maneuver {
    /// The speed at the start.
    pub start_speed_km_per_h: f64,
    /// How long it lasts.
    pub duration_s: f64,
    /// The rack's shift to the right.
    pub rack_mm: Schedule,
    /// The speed to follow.
    pub speed_km_per_h: Schedule,
    /// The drive torque on all wheels together.
    pub drive_nm: Schedule,
    /// The brake torque on all wheels together.
    pub brake_nm: Schedule,
    /// The road, if it is not level.
    pub tracks: Option<Tracks>,
}

impl Maneuver {
    /// The columns that a table of inputs may have beside `time_s`.
    pub const COLUMNS: [&str; 5] =
        ["rack_mm", "steering_wheel_deg", "speed_km_per_h", "drive_Nm", "brake_Nm"];

    /// Reads a table of inputs for a vehicle. It starts at the given speed, or else at the table's
    /// first, or else at the vehicle file's. An empty cell lies between its neighbors. The warnings
    /// name the columns that are not used.
    pub fn open(
        file: &File,
        vehicle: &Vehicle,
        speed_km_per_h: Option<f64>,
    ) -> Result<(Self, Vec<String>), Error> {
        let table = Table::open(file, None)?;
        let times = times_of(&table)?;
        let fault = |message: &str| Error::in_file(file.path(), message);
        let top_speed = *SPEEDS_KM_PER_H.end();
        let ranges =
            [[-500.0, 500.0], [-2000.0, 2000.0], [0.0, top_speed], [-1e6, 1e6], [0.0, 1e6]];
        let mut schedules = <[Schedule; 5]>::default();
        for ((name, [least, most]), schedule) in
            Self::COLUMNS.into_iter().zip(ranges).zip(&mut schedules)
        {
            let Ok(column) = table.find(name) else { continue };
            for (row, value) in
                table.numbers(&[column])?.into_iter().enumerate().filter(|it| !it.1.is_nan())
            {
                if !(least..=most).contains(&value) {
                    return Err(table.error(
                        row,
                        column,
                        format!("must be between {least} and {most}"),
                    ));
                }
                schedule.0.push([times[row], value]);
            }
        }
        if schedules.iter().all(|schedule| schedule.0.is_empty()) {
            return Err(fault(&format!(
                "has no input; give it a column {}",
                Self::COLUMNS.join(", ")
            )));
        }
        let [mut rack_mm, steering_wheel, speeds, drive_nm, brake_nm] = schedules;
        if rack_mm.0.is_empty() && !steering_wheel.0.is_empty() {
            let per_turn = vehicle.suspensions[0].parameters().get("steering.rack_mm_per_turn").ok_or_else(|| {
                fault("has `steering_wheel_deg`, which needs `rack_mm_per_turn` under the front suspension's [steering]")
            })?;
            rack_mm.0 = steering_wheel
                .0
                .iter()
                .map(|&[time, angle]| [time, angle * per_turn[0] / 360.0])
                .collect();
        }
        let duration_s = times.last().copied().unwrap_or(0.0);
        if !(0.01..=LONGEST_DRIVE_S).contains(&duration_s) {
            return Err(fault(&format!(
                "lasts {duration_s} s; make it between 0.01 and {LONGEST_DRIVE_S} s"
            )));
        } else if speed_km_per_h.is_some_and(|speed| !(0.0..=top_speed).contains(&speed)) {
            return Err(Error::in_argument(
                "speed",
                format!("make this between 0 and {top_speed} km/h"),
            ));
        }
        let first_speed = speeds.0.first().map(|row| row[1]);
        let start_speed_km_per_h =
            speed_km_per_h.or(first_speed).unwrap_or(vehicle.file.tests.speed_km_per_h);

        let used: Vec<_> = Self::COLUMNS
            .iter()
            .chain(&["time_s", "time"])
            .filter_map(|it| table.find(it).ok())
            .collect();
        let unused = table.columns().iter().enumerate().filter(|(index, _)| !used.contains(index));
        let unused: Vec<_> =
            unused.map(|(_, column)| format!("`{}`", column.name)).take(8).collect();
        let warning = format!(
            "the table's {} is no input; those are {}",
            unused.join(", "),
            Self::COLUMNS.join(", ")
        );
        let maneuver = Self {
            start_speed_km_per_h,
            duration_s,
            rack_mm,
            speed_km_per_h: speeds,
            drive_nm,
            brake_nm,
            tracks: None,
        };
        Ok((maneuver, Vec::from_iter((!unused.is_empty()).then_some(warning))))
    }
}
