//! What a correlation finds.

use foundation::frame::{Frame, Tables};
use indexmap::IndexMap;
use serde::Serialize;
use suspension::Suspension;

use crate::measured::{MeasuredCurve, Reading};
use crate::study::Study;

/// A suspension that has been fitted to measured curves.
#[derive(Clone, Debug)]
pub struct Correlation {
    /// The study, whose suspension is the one before the fit.
    pub study: Study,
    /// The suspension with the fitted values. Its [document](input::Document::to_source) is the file to save.
    pub fitted: Suspension,
    /// In the order of the summary's.
    pub curves: Vec<CorrelatedCurve>,
    /// The values with their intervals, and how well each curve fits.
    pub summary: CorrelationSummary,
}

/// A measured curve beside the model's. The model's are shifted to the measurement's zero.
#[derive(Clone, Debug)]
pub struct CorrelatedCurve {
    /// What the rig measured.
    pub measured: MeasuredCurve,
    /// The model's curve before the fit, over the whole sweep.
    pub before: Vec<Reading>,
    /// The model's curve after it.
    pub after: Vec<Reading>,
    /// The model before the fit, at each of the measured curve's points.
    pub before_at_points: Vec<f64>,
    /// The model after it, at those points.
    pub after_at_points: Vec<f64>,
}

/// The figures of a correlation. It serializes to the keys of `summary.json`.
#[derive(Clone, Debug, Serialize)]
pub struct CorrelationSummary {
    /// Each variable, by its name.
    pub values: IndexMap<String, FittedValue>,
    /// The variables that the data cannot identify, which are left as they were.
    pub unidentified: Vec<String>,
    /// Groups of those whose effects the data see, but cannot tell apart.
    pub combinations: Vec<Vec<String>>,
    /// Each curve, by its name.
    pub curves: IndexMap<String, CurveFit>,
    /// What to know before trusting the values.
    pub warnings: Vec<String>,
}

/// What the data say of one variable.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FittedValue {
    /// Its value in the suspension file.
    pub before: f64,
    /// Its fitted value, or the same if it is not identified.
    pub after: f64,
    /// The ends of its 90% interval, which lie within its bounds.
    pub interval: [f64; 2],
    /// Whether that interval is narrow beside its range.
    pub identified: bool,
}

/// How well one curve fits. All are in its output's unit.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CurveFit {
    /// The root mean square of the model's distance from its points, before the fit.
    pub rms_before: f64,
    /// The same after the fit.
    pub rms_after: f64,
    /// The estimated standard deviation of one point.
    pub noise: f64,
    /// The model's value where the rig reads zero, after the fit. An absolute curve has none.
    pub offset: Option<f64>,
    /// The width of its loop, if it was swept both ways.
    pub hysteresis: Option<f64>,
}

/// `values` has a row for each variable, and `curves` a row for each point of each curve.
impl Tables for Correlation {
    fn tables(&self) -> Vec<(String, Frame)> {
        let values = || self.summary.values.values();
        let value_table = Frame::default()
            .texts("value", self.summary.values.keys())
            .numbers("before", values().map(|value| value.before))
            .numbers("after", values().map(|value| value.after))
            .numbers("lower", values().map(|value| value.interval[0]))
            .numbers("upper", values().map(|value| value.interval[1]))
            .integers("identified", values().map(|value| value.identified.into()));

        let curves = || self.curves.iter();
        let points = || curves().flat_map(|curve| &curve.measured.points);
        let names = curves().flat_map(|it| vec![it.measured.name(); it.measured.points.len()]);
        let curve_table = Frame::default()
            .texts("curve", names)
            .numbers("at", points().map(|point| point.at))
            .numbers("measured", points().map(|point| point.value))
            .numbers("before", curves().flat_map(|curve| curve.before_at_points.clone()))
            .numbers("after", curves().flat_map(|curve| curve.after_at_points.clone()));
        vec![("values".into(), value_table), ("curves".into(), curve_table)]
    }
}
