//! The data of the view in which the reader plays a drive back.

use indexmap::IndexMap;
use serde::Serialize;
use vehicle::{Drive, WHEELS};

/// A long drive is thinned to at most this many frames.
const MOST_FRAMES: usize = 1000;

/// A car's shape, and its channels in each frame.
#[derive(Serialize)]
pub struct Replay {
    /// Each wheel center at rest, from the body's center, in m.
    centers: [[f64; 3]; 4],
    radius: f64,
    /// The channels that are drawn, under their columns' names.
    channels: IndexMap<String, Vec<f32>>,
}

impl Replay {
    pub fn new(drive: &Drive) -> Self {
        let of_body = [
            "time_s",
            "x_m",
            "y_m",
            "heading_deg",
            "roll_deg",
            "pitch_deg",
            "height_mm",
            "steer_deg",
            "speed_km_per_h",
        ];
        let of_wheels = ["fz_N", "fx_N", "fy_N", "travel_mm"]
            .map(|name| WHEELS.map(|it| format!("{it}_{name}")));
        let frames = |name: String| {
            let values = drive.history.channel(&name);
            let thinned = values.iter().step_by(values.len().div_ceil(MOST_FRAMES));
            (name, thinned.map(|&value| value as f32).collect())
        };
        let names = of_body.map(String::from).into_iter().chain(of_wheels.into_iter().flatten());
        Self {
            centers: drive.wheel_centers_m,
            radius: drive.wheel_radius_m,
            channels: names.map(frames).collect(),
        }
    }
}
