//! Spots missed bands that were drawn around curves that a rig had zeroed at rest.

use foundation::lookup::interpolate;

use crate::assessment::Assessment;
use crate::study::Study;
use crate::targets::Target;

/// The warning that names the bands that look zeroed, if a design misses any.
pub(crate) fn warning(study: &Study, assessment: &Assessment) -> Option<String> {
    let (mut names, mut samples) = (Vec::new(), assessment.response.as_slice());
    for (target, band) in study.targets().iter().zip(&assessment.bands) {
        let curve = samples.split_off(..target.inputs.len())?;
        if !band.is_met() && looks_zeroed(target, curve) {
            names.push(target.name.as_str());
        }
    }
    (!names.is_empty()).then(|| {
        format!(
            "the bands of {} are centered on zero at rest, and the curves are not; if a rig zeroed \
             them, add `relative = true` to each",
            names.join(", ")
        )
    })
}

/// Whether a band's middle is near zero at rest, where the curve is outside it; and whether the
/// curve's change from rest would lie nearer to that middle than the curve does.
fn looks_zeroed(target: &Target, curve: &[f64]) -> bool {
    let covers_rest = target.inputs[0] <= 0.0 && 0.0 <= target.inputs[target.inputs.len() - 1];
    if target.is_relative || target.is_slope || target.is_single() || !covers_rest {
        return false;
    }
    // It is NaN for a band with one edge, which then fails every comparison.
    let residual = |at: f64, value: f64| {
        let band = target.limits_at(at);
        ((2.0 * value - band.lower - band.upper) / (band.upper - band.lower)).abs()
    };
    let samples: Vec<_> =
        target.inputs.iter().zip(curve).map(|(&at, &value)| [at, value]).collect();
    let at_rest = interpolate(&samples, 0.0, |sample| *sample);
    let worst = |zero: f64| {
        samples.iter().map(|&[at, value]| residual(at, value - zero)).fold(0.0, f64::max)
    };
    residual(0.0, 0.0) < 0.5 && residual(0.0, at_rest) > 1.0 && worst(at_rest) < worst(0.0)
}
