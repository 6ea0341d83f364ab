//! The steps of a correlation, from a study to its result.

use faer::Mat;
use foundation::statistics::median;
use indexmap::IndexMap;
use input::{Document, Invalid};
use search::{Observer, Problem};
use suspension::{Curves, Suspension};

use super::least_squares::Fit;
use super::misfit::Misfit;
use super::result::{CorrelatedCurve, Correlation, CorrelationSummary, CurveFit, FittedValue};
use super::signs;
use crate::error::Error;
use crate::file::StudyFile;
use crate::measured::{FEWEST_POINTS, MeasuredCurve, Reading};
use crate::study::Study;
use crate::targets::Target;

/// A variable is identified if its interval spans at most this share of its range.
const WIDEST_IDENTIFIED: f64 = 1.0 / 3.0;
/// The standard normal's 95% quantile.
const NORMAL_95: f64 = 1.644_853_627;

impl Study {
    /// Fits the variables to the [measured curves](Self::measured) by least squares, and gives each
    /// a 90% interval. A study that has none is fitted to the middles of its bands.
    pub fn correlate(&self, observer: Observer) -> Result<Correlation, Error> {
        let placed = |invalid| Error::Input(self.source().error(invalid));
        let suspension = self.suspension().ok_or_else(|| {
            placed(Invalid::new("simulator", "a correlation fits the built-in model; remove this"))
        })?;
        let has_variables = !self.definition().variables.is_empty();
        Invalid::unless(has_variables, "variables", "give the values to fit").map_err(placed)?;
        let has_rules = !self.source().parse::<StudyFile>()?.rules.is_empty();
        let advice = "a correlation fits each value freely; remove these";
        Invalid::unless(!has_rules, "rules", advice).map_err(placed)?;
        let mut warnings = Vec::new();
        let curves = self.curves_to_fit(&mut warnings).map_err(placed)?;
        let misfit = Misfit::new(self, suspension, curves)?;
        let before = misfit.solve(&[self.given_design()]).remove(0);
        misfit.check_reach(&before).map_err(placed)?;

        let locks_up = |when: &str| {
            let message = format!("the suspension locks up {when}; check the bounds");
            placed(Invalid::new("variables", message))
        };
        let free = Fit::of_all(&misfit, observer)?
            .ok_or_else(|| locks_up("with its values moved into their bounds"))?;
        if let Some(fault) = signs::first_opposite(&misfit, &before, &free, observer)? {
            return Err(placed(fault));
        }
        let covariance = free.covariance();
        let intervals = intervals(&free, &covariance);
        let mut held = free
            .within(bounds_to_keep(&misfit, &intervals))
            .ok_or_else(|| locks_up("with only its identified values fitted"))?;
        if !held.is_within_noise() {
            held.minimize(observer, 1.0)?;
        }

        let values = self.fitted_values(&misfit, &held, &intervals);
        let design: Vec<_> = values.values().map(|value| value.after).collect();
        let after = misfit.solve(std::slice::from_ref(&design)).remove(0);
        let name = |variable: usize| self.definition().variables[variable].name.clone();
        let unidentified: Vec<_> =
            (0..intervals.len()).filter(|&variable| !intervals[variable].is_narrow).collect();
        let groups = combinations(&unidentified, &covariance).into_iter();
        warnings.extend(self.doubts(&misfit, &free, &held, &intervals));
        let indices = || 0..misfit.curves.len();
        let fit_of = |curve: usize| {
            (misfit.curves[curve].name(), curve_fit(&misfit, &free, [&before, &after], curve))
        };
        let summary = CorrelationSummary {
            values,
            combinations: groups.map(|group| group.into_iter().map(name).collect()).collect(),
            unidentified: unidentified.into_iter().map(name).collect(),
            curves: indices().map(fit_of).collect(),
            warnings,
        };
        let fitted = suspension.to_source().with_text(self.file_with(&design))?;
        Ok(Correlation {
            study: self.clone(),
            fitted: Suspension::from_source(&fitted)?,
            curves: indices().map(|curve| overlaid(&misfit, [&before, &after], curve)).collect(),
            summary,
        })
    }

    /// The measured curves, or else the bands' middles.
    fn curves_to_fit(&self, warnings: &mut Vec<String>) -> Result<Vec<MeasuredCurve>, Invalid> {
        if !self.measured().is_empty() {
            return Ok(self.measured().to_vec());
        }
        let needed = format!("both edges of the curve itself at {FEWEST_POINTS} or more places");
        let mut curves = Vec::<MeasuredCurve>::new();
        for target in self.targets().iter().filter(|target| target.figure.is_none()) {
            let is_new = |curve: &MeasuredCurve| curves.iter().all(|it| it.name() != curve.name());
            match middle_of(target).filter(is_new) {
                Some(curve) => curves.push(curve),
                None => warnings.push(format!(
                    "{} is left out: a curve takes one band, with {needed}",
                    target.name
                )),
            }
        }
        let advice =
            format!("name the rig's tables, as [measured.LOAD_CASE], or give bands with {needed}");
        Invalid::unless(!curves.is_empty(), "measured", &advice)?;
        Ok(curves)
    }

    fn fitted_values(
        &self,
        misfit: &Misfit,
        held: &Fit,
        intervals: &[Interval],
    ) -> IndexMap<String, FittedValue> {
        let mut values = IndexMap::new();
        for (index, before) in self.given_design().into_iter().enumerate() {
            let (scale, identified) = (misfit.scales[index], intervals[index].is_narrow);
            let interval = intervals[index].ends.map(|share| scale.value(share));
            let after = if identified {
                rounded(scale.value(held.shares[index]), interval)
            } else {
                before
            };
            let name = self.definition().variables[index].name.clone();
            values.insert(name, FittedValue { before, after, interval, identified });
        }
        values
    }

    /// The signs that the intervals' assumptions do not hold, or that the fitted file falls short.
    fn doubts(
        &self,
        misfit: &Misfit,
        free: &Fit,
        held: &Fit,
        intervals: &[Interval],
    ) -> Vec<String> {
        let mut doubts = Vec::new();
        for (index, variable) in self.definition().variables.iter().enumerate() {
            if intervals[index].is_narrow && [0.0, 1.0].contains(&free.shares[index]) {
                doubts.push(format!(
                    "{} stops at its bound, so the intervals may not hold; widen its range",
                    variable.name
                ));
            }
        }
        for (curve, noise) in misfit.curves.iter().zip(&free.noise) {
            if noise.redundancy > 1.0 {
                doubts.push(format!(
                    "the model misses the shape of {} by more than its noise, so the intervals may \
                     not hold; check its unit, and whether a variable is missing",
                    curve.name()
                ));
            }
        }
        if !held.is_within_noise() {
            doubts.push(
                "with the unidentified values as they were, the fitted file misses a curve by over \
                 twice its noise; remove those that you know from [variables], or measure another \
                 load case"
                    .into(),
            );
        }
        doubts
    }
}

/// The middle of a band at its corners, if it has enough of them.
fn middle_of(target: &Target) -> Option<MeasuredCurve> {
    let (case, output) = target.on_rig.filter(|_| !target.is_slope)?;
    let middles = target.corners.iter().map(|corner| target.limits_at(corner.at));
    let middles = middles.map(|it| Reading { at: it.at, value: it.lower.midpoint(it.upper) });
    let points: Vec<_> = middles.filter(|point| point.value.is_finite()).collect();
    (points.len() >= FEWEST_POINTS).then(|| MeasuredCurve {
        case,
        output,
        column: None,
        readings: points.clone(),
        points,
        hysteresis: None,
        is_absolute: false,
        is_sign_checked: false,
        within: None,
    })
}

/// A variable's 90% interval, in shares of its range.
struct Interval {
    /// They are cut at the bounds.
    ends: [f64; 2],
    /// Whether, uncut, it is narrow enough to identify the variable.
    is_narrow: bool,
}

fn intervals(free: &Fit, covariance: &Mat<f64>) -> Vec<Interval> {
    // Each weight is estimated from one curve, so the degrees of freedom are one curve's, not all.
    let quantile = student_95(median(free.noise.iter().map(|noise| noise.degrees_of_freedom)));
    let interval = |(variable, &share): (usize, &f64)| {
        let half_width = quantile * covariance[(variable, variable)].sqrt();
        Interval {
            ends: [(share - half_width).max(0.0), (share + half_width).min(1.0)],
            is_narrow: 2.0 * half_width <= WIDEST_IDENTIFIED,
        }
    };
    free.shares.iter().enumerate().map(interval).collect()
}

/// The 95% quantile of Student's t, by its expansion in the inverse degrees of freedom.
fn student_95(degrees_of_freedom: f64) -> f64 {
    let (z, inverse) = (NORMAL_95, 1.0 / degrees_of_freedom);
    let first = (z.powi(3) + z) / 4.0;
    let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
    let third = (3.0 * z.powi(7) + 19.0 * z.powi(5) + 17.0 * z.powi(3) - 15.0 * z) / 384.0;
    z + inverse * (first + inverse * (second + inverse * third))
}

/// An identified variable may move within its interval, and any other is as the file has it.
fn bounds_to_keep(misfit: &Misfit, intervals: &[Interval]) -> Vec<[f64; 2]> {
    let pairs = intervals.iter().zip(&misfit.scales);
    pairs.map(|(it, scale)| if it.is_narrow { it.ends } else { [scale.given_share(); 2] }).collect()
}

/// A value without the digits that are below a hundredth of its interval.
fn rounded(value: f64, [lower, upper]: [f64; 2]) -> f64 {
    let per_unit = 10_f64.powf((2.0 - (upper - lower).log10().floor()).clamp(0.0, 12.0));
    let nearest = (value * per_unit).round();
    let candidates = [nearest, nearest - 1.0, nearest + 1.0].map(|digits| digits / per_unit);
    candidates.into_iter().find(|it| (lower..=upper).contains(it)).unwrap_or(value)
}

/// The groups of unidentified variables that are linked by strongly correlated errors.
fn combinations(unidentified: &[usize], covariance: &Mat<f64>) -> Vec<Vec<usize>> {
    let are_linked = |a: usize, b: usize| {
        covariance[(a, b)].abs() > 0.5 * (covariance[(a, a)] * covariance[(b, b)]).sqrt()
    };
    let mut groups = Vec::<Vec<usize>>::new();
    for &variable in unidentified {
        let linked =
            groups.extract_if(.., |group| group.iter().any(|&it| are_linked(it, variable)));
        let mut joined: Vec<_> = linked.flatten().chain([variable]).collect();
        joined.sort_unstable();
        groups.push(joined);
    }
    groups.retain(|group| group.len() > 1);
    groups
}

fn curve_fit(misfit: &Misfit, free: &Fit, [before, after]: [&Curves; 2], curve: usize) -> CurveFit {
    let rms = |solved| {
        let residuals = misfit.curve_residuals(solved, curve);
        (residuals.iter().map(|it| it * it).sum::<f64>() / residuals.len() as f64).sqrt()
    };
    let measured = &misfit.curves[curve];
    CurveFit {
        rms_before: rms(before),
        rms_after: rms(after),
        noise: free.noise[curve].deviation,
        offset: (!measured.is_absolute).then(|| misfit.offset(after, curve)),
        hysteresis: measured.hysteresis,
    }
}

/// A measured curve with the model's before and after the fit, each less its own offset.
fn overlaid(misfit: &Misfit, designs: [&Curves; 2], curve: usize) -> CorrelatedCurve {
    let [before, after] = designs.map(|solved| {
        let offset = misfit.offset(solved, curve);
        let rows = misfit.whole_curve(solved, curve).into_iter();
        rows.map(|row| Reading { value: row.value - offset, ..row }).collect()
    });
    let [before_at_points, after_at_points] = designs.map(|solved| {
        let offset = misfit.offset(solved, curve);
        misfit.at_points(solved, curve).into_iter().map(|value| value - offset).collect()
    });
    let measured = misfit.curves[curve].clone();
    CorrelatedCurve { measured, before, after, before_at_points, after_at_points }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_quantile_agrees_with_the_printed_table() {
        for (degrees_of_freedom, printed) in [(4.0, 2.132), (10.0, 1.812), (30.0, 1.697)] {
            assert!((student_95(degrees_of_freedom) - printed).abs() < 3e-3);
        }
    }
}
