//! Bands around measured curves, for a study to use as its targets.

use faer::linalg::solvers::SolveLstsq;
use faer::{Col, Mat};
use indexmap::IndexMap;
use input::Invalid;
use suspension::Suspension;

use crate::file::{BandTable, Bands, Numbers};
use crate::measured::MeasuredCurve;

/// Adds a band to `targets` for each curve that has a `within`.
pub(crate) fn add(
    targets: &mut IndexMap<String, IndexMap<String, Bands>>,
    curves: &[MeasuredCurve],
    suspension: Option<&Suspension>,
) -> Result<(), Invalid> {
    for curve in curves {
        let Some(within) = curve.within else { continue };
        let band = band_around(curve, within, suspension)?;
        let of_case = targets.entry(curve.case.name().into()).or_default();
        of_case.entry(curve.output.name().into()).or_default().0.push(band);
    }
    Ok(())
}

/// The band over the part of the load case that was measured.
fn band_around(
    curve: &MeasuredCurve,
    within: f64,
    suspension: Option<&Suspension>,
) -> Result<BandTable, Invalid> {
    let [mut from, mut to] = curve.extent();
    if let Some(suspension) = suspension {
        let sweep = suspension.load_cases().inputs(curve.case);
        (from, to) = (from.max(sweep[0]), to.min(sweep[sweep.len() - 1]));
    }
    let advice =
        "this was measured outside the suspension's sweep; check the input's unit and sign";
    Invalid::unless(from < to, curve.key(), advice)?;
    let zero = if curve.is_absolute { 0.0 } else { value_at_rest(curve) };
    let edge = |shift: f64| {
        Some(Numbers::Several(curve.points.iter().map(|it| it.value - zero + shift).collect()))
    };
    Ok(BandTable {
        at: curve.points.iter().map(|point| point.at).collect(),
        lower: edge(-within),
        upper: edge(within),
        over: Some(Numbers::Several(vec![from, to])),
        relative: !curve.is_absolute,
        ..BandTable::default()
    })
}

/// A curve's value at zero input, from the least-squares parabola through its nearest points.
/// One point's noise would shift the whole band, and a loop may have no point there.
fn value_at_rest(curve: &MeasuredCurve) -> f64 {
    const NEAREST: usize = 7;
    let mut points = curve.points.clone();
    points.sort_by(|a, b| a.at.abs().total_cmp(&b.at.abs()));
    points.truncate(NEAREST);
    let farthest = points[points.len() - 1].at.abs();
    let powers =
        Mat::from_fn(points.len(), 3, |row, power| (points[row].at / farthest).powi(power as i32));
    powers.qr().solve_lstsq(Col::from_fn(points.len(), |row| points[row].value))[0]
}
