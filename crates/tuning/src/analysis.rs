//! One drive of a ride under its own controller, beside the passive car.

use foundation::frame::{Frame, Tables};
use input::Error;
use ride::{Course, RandomRoad, Signal};
use serde::Serialize;

use crate::{ControlLaw, Response, ResponseFigures, Ride, ValveLaw};

/// The result of [`Ride::analyze`].
#[derive(Clone, Debug)]
pub struct RideAnalysis {
    /// The ride that was driven.
    pub ride: Ride,
    /// The heights that its tire met.
    pub course: Course,
    /// The car under its own control law.
    pub response: Response,
    /// The same car with no controller, if it has one and is stable without.
    pub passive: Option<Response>,
    /// The figures of both.
    pub figures: RideFigures,
}

/// The figures of a [`RideAnalysis`].
#[derive(Clone, Debug, Serialize)]
pub struct RideFigures {
    /// The kind of control law.
    pub controller: &'static str,
    /// The car under that law.
    #[serde(flatten)]
    pub figures: ResponseFigures,
    /// The same car with no controller, if it has one and is stable without.
    pub passive: Option<ResponseFigures>,
    /// How far above its suspension file's design height the car rests, if it names such a file.
    pub ride_height_change_m: Option<f64>,
    /// Where a random road's spectrum levels off or ends. Displacements depend strongly on it.
    pub road_cutoff_cycles_per_m: Option<f64>,
    /// Why the result is not a full one.
    pub shortfall: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// One column of a drive's time history. It computes each value on demand, so that a long drive
/// can be written without a copy.
pub struct TimeColumn<'a> {
    /// The column's name, with its unit.
    pub name: &'static str,
    /// The value at a sample's index.
    pub value: Box<dyn Fn(usize) -> f64 + Sync + 'a>,
}

impl<'a> TimeColumn<'a> {
    fn new(name: &'static str, value: impl Fn(usize) -> f64 + Sync + 'a) -> Self {
        Self { name, value: Box::new(value) }
    }
}

impl Ride {
    /// Drives the car on the road of this seed. It fails if the controller does not make the car stable.
    pub fn analyze(&self, seed: u64) -> Result<RideAnalysis, Error> {
        let closed = self.closed_loop()?;
        let course = self.drive.course(seed);
        let has_controller = self.controller != ControlLaw::Passive;
        // A damper whose command varies makes a controlled car too, even with no actuator.
        let controller = match self.damper.as_ref().map(|damper| &damper.law) {
            Some(law @ (ValveLaw::Skyhook { .. } | ValveLaw::Agent(_))) if !has_controller => {
                law.name()
            }
            _ => self.controller.name(),
        };
        let name =
            if controller == ControlLaw::Passive.name() { Response::PASSIVE } else { "Controlled" };
        let (response, passive) = rayon::join(
            || Response::new(name, self, closed, &course),
            || has_controller.then(|| Response::passive(self, &course)).flatten(),
        );
        let figures = RideFigures {
            controller,
            figures: response.figures.clone(),
            passive: passive.as_ref().map(|passive| passive.figures.clone()),
            ride_height_change_m: self.corner.as_ref().map(|corner| corner.ride_height_change),
            road_cutoff_cycles_per_m: self.drive.random.map(|_| RandomRoad::BAND[0]),
            shortfall: response.shortfall(),
            warnings: response.warnings(self),
        };
        Ok(RideAnalysis { ride: self.clone(), course, response, passive, figures })
    }
}

impl RideAnalysis {
    /// The passive car's response, if there is one, and then the ride's own.
    pub fn responses(&self) -> Vec<&Response> {
        self.passive.iter().chain([&self.response]).collect()
    }

    /// The columns of the table `time`, which has a row for each of the course's heights. There
    /// are none if the drive could not be simulated.
    pub fn time_columns(&self) -> Option<Vec<TimeColumn<'_>>> {
        let trace = self.response.trace.as_ref().ok()?;
        // Dividing by the rate gives 0.009, where multiplying by the step gives 0.009000000000000001.
        let samples_per_second = self.course.step.recip().round();
        let mut columns = vec![
            TimeColumn::new("time_s", move |sample| sample as f64 / samples_per_second),
            TimeColumn::new("road_m", |sample| self.course.heights[sample]),
        ];
        for signal in Signal::ALL {
            // Adding zero turns -0 into 0.
            columns.push(TimeColumn::new(signal.name(), move |sample| {
                trace.signals[signal][sample] + 0.0
            }));
        }
        let log = &self.response.damper_log;
        if !log.is_empty() {
            columns.extend([
                TimeColumn::new("rod_velocity_m_per_s", |sample| log[sample].velocity),
                TimeColumn::new("command", |sample| log[sample].command[0]),
                TimeColumn::new("damper_force_N", |sample| log[sample].force),
            ]);
        }
        Some(columns)
    }
}

impl Tables for RideAnalysis {
    fn tables(&self) -> Vec<(String, Frame)> {
        let Some(columns) = self.time_columns() else { return Vec::new() };
        let mut frame = Frame::default();
        for TimeColumn { name, value } in columns {
            frame = frame.numbers(name, (0..self.course.heights.len()).map(value));
        }
        vec![("time".to_owned(), frame)]
    }
}
