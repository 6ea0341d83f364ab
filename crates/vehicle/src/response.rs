//! A car's response to sinusoidal steering, and the figures of ISO 7401 that are read off it.

use std::ops::RangeInclusive;

use foundation::frame::Frame;
use foundation::lookup::interpolate;
use nalgebra::Complex;
use ride::GRAVITY;

use crate::figures::{Figure, Figures};

/// The gain and the phase of three signals, for each degree of steer that the rack demands.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// The frequencies, in rising order.
    pub frequencies_hz: Vec<f64>,
    /// Each signal's gain at each frequency, in the order of [`Self::SIGNALS`].
    pub gains: [Vec<f64>; 3],
    /// Each signal's phase in degrees. It is negative where the signal lags.
    pub phases_deg: [Vec<f64>; 3],
}

impl Response {
    /// Each signal's name in a column, its name in a heading, and its gain's unit.
    pub const SIGNALS: [(&str, &str, &str); 3] = [
        ("yaw_rate", "Yaw rate", "per_s"),
        ("lateral_acceleration", "Lateral acceleration", "g_per_deg"),
        ("roll", "Roll", "deg_per_deg"),
    ];

    /// Asks for the signals' complex amplitudes in SI units for each radian of steer, at frequencies
    /// an eighth of an octave apart. They lie in a `range` that holds 1 Hz, which is among them.
    pub(crate) fn new(
        range_hz: RangeInclusive<f64>,
        mut amplitudes: impl FnMut(f64) -> [Complex<f64>; 3],
    ) -> Self {
        let frequencies_hz = Vec::from_iter(
            (-80..80).map(|step| (f64::from(step) / 8.0).exp2()).filter(|it| range_hz.contains(it)),
        );
        let mut response = Self { frequencies_hz, ..Self::default() };
        let units = [1.0, 1.0_f64.to_radians() / GRAVITY, 1.0];
        for &frequency in &response.frequencies_hz {
            for (signal, amplitude) in amplitudes(frequency).into_iter().enumerate() {
                let phases = &mut response.phases_deg[signal];
                // The phase runs on past half a turn.
                let (phase, last) =
                    (amplitude.arg().to_degrees(), phases.last().copied().unwrap_or(0.0));
                phases.push(phase - 360.0 * ((phase - last) / 360.0).round());
                response.gains[signal].push(units[signal] * amplitude.norm());
            }
        }
        response
    }

    /// Adds the lags, and the figures of the whole curve if it has more than one frequency.
    pub(crate) fn add_figures(&self, figures: &mut Figures) {
        let (frequencies, gains) = (&self.frequencies_hz, &self.gains[0]);
        let at_1_hz = frequencies.partition_point(|&frequency| frequency < 1.0);
        figures.set(Figure::YawLag, -self.phases_deg[0][at_1_hz]);
        figures.set(Figure::LateralLag, -self.phases_deg[1][at_1_hz]);
        if gains.len() == 1 {
            return;
        }
        figures.set(Figure::YawPeakRatio, gains.iter().copied().fold(0.0, f64::max) / gains[0]);
        let edge = gains[0] * std::f64::consts::FRAC_1_SQRT_2;
        let crossing = gains.iter().position(|&gain| gain < edge).filter(|&row| row > 0);
        let at_edge =
            |row: usize| interpolate(&[row, row - 1], edge, |&row| [gains[row], frequencies[row]]);
        figures.set(Figure::YawBandwidth, crossing.map_or(f64::NAN, at_edge));
    }

    pub(crate) fn table(&self) -> Frame {
        let mut frame = Frame::default().numbers("frequency_hz", self.frequencies_hz.clone());
        for (signal, (name, _, unit)) in Self::SIGNALS.into_iter().enumerate() {
            frame = frame
                .numbers(format!("{name}_gain_{unit}"), self.gains[signal].clone())
                .numbers(format!("{name}_phase_deg"), self.phases_deg[signal].clone());
        }
        frame
    }
}
