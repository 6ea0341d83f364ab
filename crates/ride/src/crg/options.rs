//! The options of an OpenCRG file that change the heights along a track.
//!
//! The others govern messages, checks, the reference line, and places beside the surface.

use super::values::Values;

/// What lies beyond the end of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Continuation {
    /// The last height.
    Level,
    /// The surface again, from its start.
    Repeat,
    /// The surface backward, then forward, and so on.
    Mirror,
    /// A step to another height.
    Step,
}

pub(super) struct Options {
    pub continuation: Continuation,
    /// The lengths over which the surface fades in at its start, and out at its end.
    ramps: [f64; 2],
}

impl Options {
    pub fn new(section: Option<&Values>) -> Result<Self, String> {
        let number = |key: &str| section.map_or(Ok(None), |values| values.number(key));
        let length = |key: &str| number(key).map(Option::unwrap_or_default);
        let continuation = match number("border_mode_u")?.unwrap_or(2.0) {
            2.0 if length("border_offset_u")? != 0.0 => Continuation::Step,
            0.0 | 2.0 => Continuation::Level,
            1.0 => Continuation::Step,
            3.0 => Continuation::Repeat,
            4.0 => Continuation::Mirror,
            mode => return Err(format!("has `BORDER_MODE_U = {mode}`; make it 0, 1, 2, 3 or 4")),
        };
        let ramps = [length("border_smooth_ubeg")?, length("border_smooth_uend")?];
        Ok(Self { continuation, ramps })
    }

    /// Fades the heights toward the reference line's elevation at each end, which is zero at the
    /// start. Where the two ramps overlap, the one at the end holds, as in ASAM's C API.
    pub fn smooth(&self, heights: &mut [f64], spacing: f64, end_elevation: f64) {
        let [ramp_in, ramp_out] = self.ramps;
        let last = heights.len() - 1;
        for (at, height) in heights.iter_mut().enumerate() {
            let (from_start, to_end) = (at as f64 * spacing, (last - at) as f64 * spacing);
            if to_end < ramp_out {
                *height = end_elevation + (*height - end_elevation) * to_end / ramp_out;
            } else if from_start < ramp_in {
                *height *= from_start / ramp_in;
            }
        }
    }
}
