//! What a simulator left in its folder, as a response.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use foundation::lookup::{evenly, interpolate};
use input::{did_you_mean, read_text};
use serde::Deserialize;
use serde_json::Value;
use table::Table;

use crate::between::{ROUNDED_INPUT, returned};
use crate::derivation;
use crate::specification::Specification;
use crate::target_tables::GRADIENTS;
use crate::targets::Target;

pub(super) const RESULT: &str = "result.json";
pub(super) const LARGEST_RESULT: u64 = 64 << 20;

/// The path of a file that a simulation left, if it left one of that name. Anything but a plain
/// file is refused, since opening a pipe would wait for a writer with no time limit.
pub(super) fn plain_file(folder: &Path, name: &str) -> Result<Option<PathBuf>, String> {
    let path = folder.join(name);
    match path.metadata() {
        Ok(found) if found.is_file() => Ok(Some(path)),
        Ok(_) => Err(format!("{name} is not a plain file")),
        Err(_) => Ok(None),
    }
}

/// A curve in `result.json`. Bare values are equally spaced over the band.
#[derive(Deserialize)]
#[serde(untagged)]
enum Curve {
    Values(Vec<f64>),
    Points { at: Vec<f64>, values: Vec<f64> },
}

/// A curve as a response holds it.
pub(super) struct ReturnedCurve {
    /// Its value at each of the target's samples.
    pub samples: Vec<f64>,
    /// Its residuals between them.
    pub between: Vec<f64>,
}

/// The files of one finished simulation. An error is the cause of the design's failure.
pub(super) struct Results<'a> {
    /// A function has none.
    folder: Option<&'a Path>,
    json: serde_json::Map<String, Value>,
    tables: HashMap<String, Table>,
}

impl<'a> Results<'a> {
    pub fn of(json: serde_json::Map<String, Value>) -> Self {
        Self { folder: None, json, tables: HashMap::new() }
    }

    pub fn read(folder: &'a Path) -> Result<Self, String> {
        let mut results = Self { folder: Some(folder), ..Self::of(serde_json::Map::new()) };
        if let Some(path) = plain_file(folder, RESULT)? {
            let text = read_text(&path, LARGEST_RESULT).map_err(|error| error.to_string())?;
            results.json = serde_json::from_str(&text).map_err(|error| {
                let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
                let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
                match ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word)) {
                    Some(word) => format!("{RESULT} holds {word}"),
                    None => format!("{RESULT} is not a JSON object: {error}"),
                }
            })?;
        }
        Ok(results)
    }

    /// A plain value from `result.json`.
    pub fn number(&self, name: &str) -> Result<f64, String> {
        let value = self.json.get(name).ok_or_else(|| self.missing(name, ""))?;
        value.as_f64().ok_or_else(|| format!("`{name}` is not a number"))
    }

    /// A target's curve, from `result.json` or else from its group's table.
    pub fn curve(&mut self, target: &Target) -> Result<ReturnedCurve, String> {
        let (name, inputs) = (target.source_name(), &target.inputs);
        if target.group == GRADIENTS {
            return Ok(ReturnedCurve { samples: vec![self.number(&name)?], between: Vec::new() });
        }
        let (first, last) = (inputs[0], inputs[inputs.len() - 1]);
        let (at, values) = match self.json.get(&name).map(Curve::deserialize) {
            None => self.columns(target)?,
            Some(Ok(Curve::Values(_))) if target.is_partial => {
                return Err(format!(
                    "`{name}` has a band on a part of it, so give it as {{at, values}}"
                ));
            }
            Some(Ok(Curve::Values(values))) if values.len() == inputs.len() => {
                (inputs.clone(), values)
            }
            Some(Ok(Curve::Values(values))) => (evenly(first, last, values.len()), values),
            Some(Ok(Curve::Points { at, values })) if at.len() == values.len() => (at, values),
            Some(_) => {
                return Err(format!(
                    "`{name}` in {RESULT} is neither a list of numbers nor {{at, values}} of one length"
                ));
            }
        };
        let mut points: Vec<_> = at.into_iter().zip(values).map(<[f64; 2]>::from).collect();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let slack = ROUNDED_INPUT * (last - first);
        match points.as_slice() {
            &[[low, _], .., [high, _]] if low <= first + slack && high >= last - slack => {
                let points = derivation::of_returned(target, points)?;
                let sample =
                    |&input: &f64| interpolate(&points, input.clamp(low, high), |point| *point);
                let samples = inputs.iter().map(sample).collect();
                Ok(ReturnedCurve { samples, between: returned::residuals(target, &points) })
            }
            _ => Err(format!("the curve `{name}` does not cover its band, from {first} to {last}")),
        }
    }

    /// The swept column and the target's column of the table `GROUP.csv`.
    fn columns(&mut self, target: &Target) -> Result<(Vec<f64>, Vec<f64>), String> {
        let file = format!("{}.csv", target.group);
        let Some(path) = self.folder.map_or(Ok(None), |folder| plain_file(folder, &file))? else {
            return Err(self.missing(&target.source_name(), &format!(", and there is no {file}")));
        };
        let table = match self.tables.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Table::read(&path, None).map_err(|error| error.to_string())?)
            }
        };
        let columns = || {
            let swept = target.along.as_deref().map_or(Ok(0), |name| table.find(name))?;
            Ok((table.numbers(&[swept])?, table.numbers(&[table.find(&target.column)?])?))
        };
        columns().map_err(|error: input::Error| error.to_string())
    }

    fn missing(&self, name: &str, besides: &str) -> String {
        if self.folder.is_none() {
            format!(
                "the function gave no `{name}`; in the study, {}",
                did_you_mean(name, self.json.keys())
            )
        } else if self.json.is_empty() {
            format!("no {RESULT} with `{name}` was written{besides}")
        } else {
            format!(
                "{RESULT} has no `{name}`{besides}; in the study, {}",
                did_you_mean(name, self.json.keys())
            )
        }
    }
}

/// A design's whole response, or why its results make none.
pub(super) fn read_response(
    specification: &Specification,
    mut results: Results,
) -> Result<Vec<f64>, String> {
    let (mut response, mut between) = (Vec::new(), Vec::new());
    for target in &specification.targets {
        let curve = results.curve(target)?;
        response.extend(curve.samples);
        between.extend(curve.between);
    }
    for objective in &specification.definition.objectives[specification.targets.len()..] {
        response.push(results.number(&objective.name)?);
    }
    for limit in &specification.limits {
        response.push(limit.excess(results.number(&limit.name)?));
    }
    response.extend(between);
    specification.definition.score(&response).map_err(|failure| failure.0)?;
    Ok(response)
}

/// The whole response of a simulation that was stored with its samples alone. Its other points are
/// read again from its `folder`. If that is gone, the curves are straight between the samples.
pub(super) fn completed(
    specification: &Specification,
    folder: &Path,
    mut response: Vec<f64>,
) -> Vec<f64> {
    let read_again =
        Results::read(folder).and_then(|results| read_response(specification, results));
    if let Some(whole) = read_again.ok().filter(|whole| whole.starts_with(&response)) {
        return whole;
    }
    for (target, rows) in specification.targets.iter().zip(specification.definition.band_rows()) {
        let points =
            target.inputs.iter().zip(&response[rows.samples]).map(|(&at, &value)| [at, value]);
        let between = returned::residuals(target, &points.collect::<Vec<_>>());
        response.extend(between);
    }
    response
}
