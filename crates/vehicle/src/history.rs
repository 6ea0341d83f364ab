//! The channels that are recorded of a car, and a logged run to lay over them.

use foundation::frame::Frame;
use foundation::lookup::interpolate;
use input::{Error, File};
use ride::GRAVITY;
use table::Table;
use tire::{Contact, Usage};

use crate::car::Car;
use crate::state::{Evaluation, Inputs, Signal, State, Variable, WHEELS};
use crate::vehicle::{AXLES, Vehicle};

/// One column of a car's tables.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// Its column, such as `roll_deg` or `fl_fz_N`.
    pub name: String,
    /// Its value in each row.
    pub values: Vec<f64>,
}

/// A car's channels, over time or over a run of steady states.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Each channel.
    pub channels: Vec<Channel>,
    /// What each wheel's tire has been through.
    usage: [Usage; 4],
    /// The least and the greatest travel of each wheel, and the largest rack travel.
    travels: [[f64; 2]; 4],
    largest_rack: f64,
}

/// A car at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    pub state: &'a State,
    pub inputs: &'a Inputs,
    pub evaluation: &'a Evaluation,
}

impl Snapshot<'_> {
    fn of_body(&self) -> [(&'static str, f64); 13] {
        let Self { state, inputs, evaluation } = self;
        [
            ("lateral_acceleration_g", evaluation.body(Signal::LateralAcceleration) / GRAVITY),
            ("rack_mm", 1e3 * inputs.rack),
            ("roll_deg", state[Variable::Roll][0].to_degrees()),
            ("side_slip_deg", evaluation.side_slip().to_degrees()),
            ("yaw_rate_deg_per_s", evaluation.body(Signal::YawRate).to_degrees()),
            ("speed_km_per_h", 3.6 * evaluation.body(Signal::ForwardSpeed)),
            ("longitudinal_acceleration_g", evaluation.body(Signal::ForwardAcceleration) / GRAVITY),
            ("vertical_acceleration_g", evaluation.body(Signal::VerticalAcceleration) / GRAVITY),
            ("pitch_deg", state[Variable::Pitch][0].to_degrees()),
            ("height_mm", 1e3 * state[Variable::Height][0]),
            ("steer_deg", evaluation.steer(0).to_degrees()),
            ("drive_Nm", inputs.drive_torque),
            ("brake_Nm", inputs.brake_torque),
        ]
    }

    fn of_wheels(&self) -> [(&'static str, [f64; 4]); 8] {
        let signals = &self.evaluation.signals;
        [
            ("fz_N", signals[Signal::Load]),
            ("fx_N", signals[Signal::ForwardForce]),
            ("fy_N", signals[Signal::LateralForce]),
            ("mz_Nm", signals[Signal::AligningMoment]),
            ("slip_ratio", signals[Signal::SlipRatio]),
            ("slip_angle_deg", signals[Signal::SlipAngle].map(f64::to_degrees)),
            ("inclination_deg", signals[Signal::Inclination].map(f64::to_degrees)),
            ("travel_mm", self.state[Variable::Travel].map(|travel| 1e3 * travel)),
        ]
    }
}

impl History {
    /// A channel's values, or none if there is no such channel.
    pub fn channel(&self, name: &str) -> &[f64] {
        self.channels.iter().find(|channel| channel.name == name).map_or(&[], |it| &it.values)
    }

    /// Adds a row, which starts with the `leading` channels.
    pub(crate) fn record(&mut self, car: &Car, leading: &[(&str, f64)], snapshot: Snapshot) {
        let (of_body, of_wheels) = (snapshot.of_body(), snapshot.of_wheels());
        if self.channels.is_empty() {
            let own = leading.iter().chain(&of_body).map(|(name, _)| (*name).to_owned());
            let wheels =
                of_wheels.iter().flat_map(|(name, _)| WHEELS.map(|it| format!("{it}_{name}")));
            self.channels =
                own.chain(wheels).map(|name| Channel { name, values: Vec::new() }).collect();
        }
        let own = leading.iter().chain(&of_body).map(|&(_, value)| value);
        let values = own.chain(of_wheels.iter().flat_map(|&(_, values)| values));
        // Adding zero turns -0 into 0.
        self.channels
            .iter_mut()
            .zip(values)
            .for_each(|(channel, value)| channel.values.push(value + 0.0));

        let signals = &snapshot.evaluation.signals;
        for (wheel, corner) in car.corners.iter().enumerate() {
            let contact = Contact {
                load: signals[Signal::Load][wheel],
                slip_ratio: signals[Signal::SlipRatio][wheel],
                slip_angle: signals[Signal::SlipAngle][wheel],
                inclination: signals[Signal::Inclination][wheel],
                speed: 0.0,
                pressure: corner.pressure,
            };
            self.usage[wheel & 2].add(&contact, corner.mirror);
            let (travel, [least, most]) =
                (snapshot.state[Variable::Travel][wheel], &mut self.travels[wheel & 2]);
            (*least, *most) = (least.min(travel), most.max(travel));
        }
        self.largest_rack = self.largest_rack.max(snapshot.inputs.rack.abs());
    }

    /// Where the car has left what its tires were fitted for, or what its axles were solved for.
    pub(crate) fn warnings(&self, vehicle: &Vehicle, car: &Car) -> Vec<String> {
        let mut warnings = Vec::new();
        for (axle, name) in AXLES.into_iter().enumerate() {
            let (tire, corner) = (&vehicle.tires[axle], &car.corners[2 * axle]);
            let subject = format!("the {name} tire");
            warnings.extend(tire.warnings.iter().map(|it| it.replacen("the tire", &subject, 1)));
            warnings.extend(self.usage[2 * axle].warnings(tire, &subject));
            warnings.extend(vehicle.radius_warning(axle));
            if let Some(travel) = self.travels[2 * axle].into_iter().find(|&it| !corner.reaches(it))
            {
                let edge = corner.middle_travel + corner.travel_reach.copysign(travel);
                let remedy = match (car.is_map_cut_short[axle], axle) {
                    (false, _) => "give that axle stops, or lengthen its `parallel_travel_mm`",
                    (true, 0) => {
                        "further out, travel and steer together lock the linkage or move \
                                  it too sharply, so check the rack's travel too"
                    }
                    (true, _) => "further out, the linkage locks or moves too sharply",
                };
                warnings.push(format!(
                    "a {name} wheel travels {:.0} mm, and past {:.0} mm its motion is extended in a \
                     straight line; {remedy}",
                    1e3 * travel,
                    1e3 * edge
                ));
            }
        }
        if self.largest_rack > 1.001 * car.rack_reach {
            warnings.push(format!(
                "the rack moves {:.0} mm, and past {:.0} mm the steer is extended in a straight \
                 line; the states beyond that are approximate",
                1e3 * self.largest_rack,
                1e3 * car.rack_reach
            ));
        }
        warnings
    }

    pub(crate) fn table(&self) -> Frame {
        let add = |frame: Frame, it: &Channel| frame.numbers(&it.name, it.values.iter().copied());
        self.channels.iter().fold(Frame::default(), add)
    }
}

/// A logged run: the columns of a table that have the names of a drive's channels.
#[derive(Clone, Debug)]
pub struct Log {
    /// The times, from the first row's.
    pub times_s: Vec<f64>,
    /// The channels. A missing value is NaN.
    pub channels: Vec<Channel>,
}

impl Log {
    /// Reads the columns of a table that a `history` has too.
    pub fn open(file: &File, history: &History) -> Result<Self, Error> {
        let table = Table::open(file, None)?;
        let mut channels = Vec::new();
        for Channel { name, .. } in history.channels.iter().filter(|it| it.name != "time_s") {
            if let Ok(column) = table.find(name) {
                channels.push(Channel { name: name.clone(), values: table.numbers(&[column])? });
            }
        }
        if channels.is_empty() {
            let advice = "has no column of a drive; name them as time.csv does, such as `yaw_rate_deg_per_s`";
            return Err(Error::in_file(file.path(), advice));
        }
        Ok(Self { times_s: times_of(&table)?, channels })
    }

    /// The root mean square of each channel's difference from a history, while both last.
    pub fn misfits(&self, history: &History) -> Vec<(String, f64)> {
        let times = history.channel("time_s");
        let rows: Vec<_> = (0..times.len()).collect();
        let misfit = |channel: &Channel| {
            let simulated = history.channel(&channel.name);
            let logged = self.times_s.iter().zip(&channel.values);
            let shared =
                logged.filter(|(time, value)| times.last() >= Some(time) && !value.is_nan());
            let squares: Vec<_> = shared
                .map(|(&time, value)| {
                    (interpolate(&rows, time, |&row| [times[row], simulated[row]]) - value).powi(2)
                })
                .collect();
            (channel.name.clone(), (squares.iter().sum::<f64>() / squares.len() as f64).sqrt())
        };
        self.channels.iter().filter(|_| times.len() > 1).map(misfit).collect()
    }
}

/// A table's column `time_s`, which must rise from row to row. A clock that starts late is set back
/// to start at zero.
pub(crate) fn times_of(table: &Table) -> Result<Vec<f64>, Error> {
    /// A first row up to this time, in s, is a wait and not a clock's reading.
    const LONGEST_WAIT_S: f64 = 60.0;
    let column = table.find("time_s").or_else(|missing| table.find("time").map_err(|_| missing))?;
    let times = table.times(column)?;
    for (row, time) in times.iter().enumerate() {
        if !time.is_finite() || row > 0 && *time <= times[row - 1] {
            return Err(table.error(row, column, "must be a time after that of the row before"));
        }
    }
    let start = times.first().copied().filter(|first| !(0.0..=LONGEST_WAIT_S).contains(first));
    Ok(times.iter().map(|time| time - start.unwrap_or(0.0)).collect())
}
