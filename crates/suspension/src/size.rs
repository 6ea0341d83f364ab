//! A car's size, measured by its half track. Defaults and checks scale with it, so that they suit
//! anything from a 1:10 model to a truck.

/// The half track of the passenger car that the defaults are made for.
pub(crate) const USUAL_HALF_TRACK_MM: f64 = 750.0;
/// A car with a smaller half track than this is a scale model.
const MODEL_HALF_TRACK_MM: f64 = 300.0;

/// A scale model's size as a share of a passenger car's, or `None` for a full-size car.
pub(crate) fn model_scale(half_track_mm: f64) -> Option<f64> {
    let is_model = (1.0..MODEL_HALF_TRACK_MM).contains(&half_track_mm);
    is_model.then_some(half_track_mm / USUAL_HALF_TRACK_MM)
}
