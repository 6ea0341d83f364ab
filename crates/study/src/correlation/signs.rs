//! Finds a measured curve whose sign is the opposite of the model's.
//!
//! A curve may truly run against the model's, as bump steer does when a tie rod is a few millimeters
//! off. So it is refused only if the variables fit it clearly better with its sign flipped.

use input::Invalid;
use search::{Observer, Stop};
use suspension::Curves;

use super::least_squares::Fit;
use super::misfit::Misfit;
use crate::measured::MeasuredCurve;

/// The gain in log-likelihood that is clear: odds of about 150 to 1.
const CLEAR_GAIN: f64 = 5.0;

/// The fault of the first curve that has the wrong sign. `given` is the file's design, solved.
pub(super) fn first_opposite(
    misfit: &Misfit,
    given: &Curves,
    fit: &Fit,
    observer: Observer,
) -> Result<Option<Invalid>, Stop> {
    for (index, curve) in misfit.curves.iter().enumerate() {
        if curve.is_sign_checked || !mirrors(curve, &misfit.at_points(given, index)) {
            continue;
        }
        let mut flipped = misfit.clone();
        flipped.curves[index].points.iter_mut().for_each(|point| point.value = -point.value);
        let refit = Fit::of_all(&flipped, observer)?;
        if refit.is_some_and(|refit| refit.log_likelihood() > fit.log_likelihood() + CLEAR_GAIN) {
            return Ok(Some(fault(curve)));
        }
    }
    Ok(None)
}

/// Whether a curve has the shape of the model's upside down, and the model's is not nearly flat beside it.
fn mirrors(curve: &MeasuredCurve, model: &[f64]) -> bool {
    let centered = |values: Vec<f64>| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.into_iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let measured = centered(curve.points.iter().map(|point| point.value).collect());
    let model = centered(model.to_vec());
    let (measured_size, model_size) =
        (dot(&measured, &measured).sqrt(), dot(&model, &model).sqrt());
    dot(&measured, &model) < -0.8 * measured_size * model_size && model_size > 0.1 * measured_size
}

fn fault(curve: &MeasuredCurve) -> Invalid {
    let definition = curve.output.definition();
    let message = match &curve.column {
        Some(column) => format!(
            "the sign of the column `{column}` is opposite to the model's ({definition}); change \
             `flip` here or under `input`, or set `sign_checked = true` if the sign is right"
        ),
        None => format!(
            "the sign of this band is opposite to the model's ({definition}); check the signs of \
             its edges and of `at`"
        ),
    };
    Invalid::new(curve.key(), message)
}
