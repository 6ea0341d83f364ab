//! A study's bands as the page shows them, and new ones around what a design does now.

use input::{Error, Source};
use serde::Serialize;
use study::Target;
use study::file::Numbers;

use crate::catalog::FigureRow;
use crate::changes::edited;
use crate::design::{Design, Model};
use crate::files::{Files, Role, Texts};
use crate::meter::{Curve, Meter, Readings};

/// A new band's half-width, as a share of its curve's range or of its figure's size.
const HALF_WIDTH: f64 = 0.1;
/// No band on a curve starts narrower than this, in any unit.
const LEAST_HALF_WIDTH: f64 = 0.02;

/// One band.
#[derive(Clone, Debug, Serialize)]
pub struct BandView {
    /// The dotted key of its table in the study. A band that Jounce derives has none, and cannot be edited.
    pub key: Option<String>,
    /// The inputs at which edges that are lists are given.
    pub at: Vec<f64>,
    /// The lower edge, as the study gives it.
    pub lower: Option<Numbers>,
    /// The upper edge, as the study gives it.
    pub upper: Option<Numbers>,
    /// The part of the sweep in which it holds, as the study gives it.
    pub over: Option<Numbers>,
    /// Whether it is never given up for another.
    pub is_must: bool,
    /// The input, the lower and the upper limit along its sweep. One that it does not have is NaN.
    pub outline: Vec<[f64; 3]>,
}

impl BandView {
    pub(crate) fn new(study: &Source, target: &Target) -> Self {
        let given = |name: &str| study.get::<Numbers>(&format!("{}.{name}", target.key)).ok()?;
        let (lower, upper) = (given("lower"), given("upper"));
        let limits = target.outline().into_iter().map(|corner| target.limits_at(corner.at));
        Self {
            key: (lower.is_some() || upper.is_some()).then(|| target.key.clone()),
            at: given("at").map_or(Vec::new(), |at| at.as_slice().to_vec()),
            over: given("over"),
            is_must: target.is_must,
            outline: limits.map(|limits| [limits.at, limits.lower, limits.upper]).collect(),
            lower,
            upper,
        }
    }
}

/// The texts with a first study, which the design meets as it is. A design that has a study keeps it.
pub(crate) fn with_study(design: &Design) -> Result<Texts, Error> {
    let (files, mut texts) = (&design.files, design.files.texts.clone());
    if texts.contains_key(&Role::Study) {
        return Ok(texts);
    }
    let study = match &design.model {
        Model::Car(vehicle) => study::draft_of_car(vehicle, &files.name_of(Role::Vehicle))?,
        Model::Axle(suspension) => study::draft(suspension, &files.name_of(Role::Suspension)),
    };
    texts.insert(Role::Study, study);
    Ok(texts)
}

/// The texts with a band around the chart's curve or the figure that has this `id`.
pub(crate) fn with_band(
    files: &Files,
    meter: &Meter,
    readings: &Readings,
    id: &str,
) -> Result<Texts, Error> {
    let chart = meter.charts.iter().position(|chart| chart.id == id && chart.takes_band);
    let figure = meter.figures.iter().position(|row| row.id == id && row.band.is_none());
    edited(files, Role::Study, |study| match (chart, figure) {
        (Some(chart), _) => around_curve(study, id, &readings.curves[chart]),
        (_, Some(row)) => around_figure(study, &meter.figures[row], readings.figures[row]),
        _ => Err(Error::new("this takes no new band")),
    })
}

/// The texts without the band at `key`. Any band on its curve's slope stays.
pub(crate) fn without_band(files: &Files, key: &str) -> Result<Texts, Error> {
    edited(files, Role::Study, |study| {
        let has = |study: &Source, key: &str| study.get::<serde_json::Value>(key).ok().flatten();
        if has(study, &format!("{key}.slope")).is_some() {
            for own in
                ["at", "lower", "upper", "over", "relative", "must"].map(|it| format!("{key}.{it}"))
            {
                has(study, &own).map(|_| study.remove(&own)).transpose()?;
            }
            return Ok(());
        }
        study.remove(key)?;
        // A table that held only this band's would now be a band with no edge.
        for (dot, _) in key.rmatch_indices('.') {
            if has(study, &key[..dot]).is_some_and(|table| table == serde_json::json!({})) {
                study.remove(&key[..dot])?;
            }
        }
        Ok(())
    })
}

fn around_figure(study: &mut Source, row: &FigureRow, value: f64) -> Result<(), Error> {
    #[derive(Serialize)]
    struct Edges {
        lower: f64,
        upper: f64,
    }
    let half_width = (HALF_WIDTH * value.abs().max(row.usual_size)).max(LEAST_HALF_WIDTH / 4.0);
    let [lower, upper] = edges(value, half_width)?;
    study.set(&format!("targets.{}", row.id), Edges { lower, upper })
}

/// The band has a corner at both ends and in the middle, and is wide enough for the curve's bend.
fn around_curve(study: &mut Source, id: &str, Curve { x, y }: &Curve) -> Result<(), Error> {
    let key = format!("targets.{id}");
    if study
        .get::<Numbers>(&format!("{key}.lower"))?
        .or(study.get(&format!("{key}.upper"))?)
        .is_some()
    {
        return Err(Error::new("this curve has a band already"));
    }
    let mut corners = vec![0, x.len() / 2, x.len() - 1];
    corners.dedup();
    let bend = |row: usize| {
        let pair = corners.windows(2).find(|pair| row <= pair[1]).unwrap_or(&corners);
        let share = (row - pair[0]) as f64 / (pair[1] - pair[0]) as f64;
        (y[row] - y[pair[0]] - share * (y[pair[1]] - y[pair[0]])).abs()
    };
    let range =
        y.iter().copied().fold(f64::MIN, f64::max) - y.iter().copied().fold(f64::MAX, f64::min);
    let largest_bend = (0..y.len()).map(bend).fold(0.0, f64::max);
    let half_width = (HALF_WIDTH * range).max(LEAST_HALF_WIDTH) + 1.2 * largest_bend;
    y.iter().try_for_each(|&value| edges(value, half_width).map(drop))?;
    let around = corners.iter().map(|&row| edges(y[row], half_width));
    let (lower, upper): (Vec<_>, Vec<_>) = around.flatten().map(<(f64, f64)>::from).unzip();
    study.set(&format!("{key}.at"), Vec::from_iter(corners.iter().map(|&row| x[row])))?;
    study.set(&format!("{key}.lower"), lower)?;
    study.set(&format!("{key}.upper"), upper)
}

/// The edges around a value, rounded to the second digit of the half-width.
fn edges(value: f64, half_width: f64) -> Result<[f64; 2], Error> {
    if !value.is_finite() {
        return Err(Error::new("this is undefined somewhere, so it can have no band"));
    }
    Ok([-half_width, half_width].map(|by| study::rounded(value + by, half_width)))
}
