//! The bands that a study's curves should stay in.

use foundation::lookup::{evenly, interpolate};
use indexmap::IndexMap;
use input::{Invalid, did_you_mean};
use search::{Band, Objective};
use suspension::{LoadCase, Output, Suspension};

use crate::file::BandTable;

/// A band is scored at every sample, so more of them only cost time.
pub(crate) const MOST_SAMPLES: usize = 1001;

/// A band's edges at one value of the swept input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BandCorner {
    /// The swept input.
    pub at: f64,
    /// The lower edge.
    pub lower: f64,
    /// The upper edge.
    pub upper: f64,
}

/// A curve that has a band.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// Its load case, or an outside simulator's table.
    pub group: String,
    /// Its output, or its column in that table.
    pub column: String,
    /// The name of the swept input, if it is known.
    pub along: Option<String>,
    /// The swept input at each sample.
    pub inputs: Vec<f64>,
    /// The band, which is straight between these corners. They rise, and cover the sweep.
    pub corners: Vec<BandCorner>,
    /// What it is on the built-in rig, if that has it.
    pub on_rig: Option<(LoadCase, Output)>,
}

impl Target {
    /// Its name as an objective, such as `parallel_travel.toe_deg`.
    pub fn name(&self) -> String {
        format!("{}.{}", self.group, self.column)
    }

    /// The band at any input that it covers.
    pub fn band_at(&self, at: f64) -> BandCorner {
        let edge = |of: fn(&BandCorner) -> f64| {
            interpolate(&self.corners, at, |corner| [corner.at, of(corner)])
        };
        BandCorner { at, lower: edge(|corner| corner.lower), upper: edge(|corner| corner.upper) }
    }

    /// The band's outline over the sweep: its edges at each sample and at each corner in between.
    pub fn outline(&self) -> Vec<BandCorner> {
        let sweep = self.inputs[0]..=self.inputs[self.inputs.len() - 1];
        let corners = self.corners.iter().map(|corner| corner.at).filter(|at| sweep.contains(at));
        let mut inputs: Vec<_> = corners.chain(self.inputs.iter().copied()).collect();
        inputs.sort_by(f64::total_cmp);
        inputs.dedup();
        inputs.into_iter().map(|at| self.band_at(at)).collect()
    }

    /// The objective that scores its samples, with a number of further checks between them.
    pub(crate) fn objective(&self, checks_between: usize) -> Objective {
        let edges = self.inputs.iter().map(|&at| self.band_at(at));
        let (lower, upper) = edges.map(|edges| (edges.lower, edges.upper)).unzip();
        let band = Band::new(lower, upper).with_checks_between(checks_between);
        Objective { name: self.name(), band: Some(band) }
    }
}

/// Each `[targets.GROUP.COLUMN]`. An outside simulator's may have any names.
pub(crate) fn read(
    tables: &IndexMap<String, IndexMap<String, BandTable>>,
    suspension: Option<&Suspension>,
    is_outside: bool,
) -> Result<Vec<Target>, Invalid> {
    let mut targets = Vec::<Target>::new();
    for (group, column, points) in tables.iter().flat_map(|(group, bands)| {
        bands.iter().map(move |(column, points)| (group, column, points))
    }) {
        let key = format!("targets.{group}.{column}");
        let on_rig = match on_rig(&key, group, column, suspension) {
            Err(invalid) if !is_outside => return Err(invalid),
            found => found.ok(),
        };
        let inputs = match (on_rig.zip(suspension), points.samples) {
            (Some(((case, _), suspension)), None) => suspension.load_cases().inputs(case),
            (_, samples) => points.own_inputs(&key, samples.unwrap_or(21))?,
        };
        let own_keys = points.samples.is_some() || points.along.is_some();
        Invalid::unless(
            is_outside || !own_keys,
            &key,
            "`samples` and `along` are for a [simulator]; the load case sets both",
        )?;
        let (group, column) = match on_rig.filter(|_| !is_outside) {
            Some((case, output)) => (case.name().to_owned(), output.name().to_owned()),
            None => (group.clone(), column.clone()),
        };
        let swept = LoadCase::ALL
            .into_iter()
            .find(|case| case.name() == group)
            .map(|case| case.input().name().to_owned());
        let corners = points.corners(&key, &inputs)?;
        let target = Target {
            group,
            column,
            along: points.along.clone().or(swept),
            inputs,
            corners,
            on_rig,
        };
        Invalid::unless(
            targets.iter().all(|other| other.name() != target.name()),
            &key,
            "this is given twice; remove one",
        )?;
        targets.push(target);
    }
    Ok(targets)
}

/// The rig's curve that `key` names by its load case and output.
pub(crate) fn on_rig(
    key: &str,
    case: &str,
    output: &str,
    suspension: Option<&Suspension>,
) -> Result<(LoadCase, Output), Invalid> {
    let unknown =
        |what: &str, advice: String| Invalid::new(key, format!("unknown {what}; {advice}"));
    let Some(case) =
        LoadCase::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(case))
    else {
        return Err(unknown("load case", did_you_mean(case, LoadCase::ALL.map(LoadCase::name))));
    };
    let outputs = || Output::ALL.iter().copied();
    let Some(output) = outputs().find(|known| known.name().eq_ignore_ascii_case(output)) else {
        return Err(unknown("output", did_you_mean(output, outputs().map(Output::name))));
    };
    match suspension.and_then(|suspension| suspension.lacks(case, output)) {
        Some(cause) => Err(Invalid::new(key, cause)),
        None => Ok((case, output)),
    }
}

impl BandTable {
    /// Samples in equal steps over the band's own extent.
    fn own_inputs(&self, key: &str, samples: usize) -> Result<Vec<f64>, Invalid> {
        Invalid::unless(
            (2..=MOST_SAMPLES).contains(&samples),
            format!("{key}.samples"),
            &format!("make this between 2 and {MOST_SAMPLES}"),
        )?;
        Invalid::unless(
            self.at.len() >= 2,
            format!("{key}.at"),
            "give at least the curve's two ends",
        )?;
        let (first, last) = (self.at[0], self.at[self.at.len() - 1]);
        Ok(evenly(first.min(last), first.max(last), samples))
    }

    /// The band's corners in rising order, checked to cover a sweep's rising `inputs`.
    fn corners(&self, key: &str, inputs: &[f64]) -> Result<Vec<BandCorner>, Invalid> {
        let invalid = |name: &str, message: String| Invalid::new(format!("{key}.{name}"), message);
        for (name, edge) in [("lower", &self.lower), ("upper", &self.upper)] {
            if edge.len() != self.at.len() {
                let message = format!(
                    "this has {} numbers; give one for each of the {} in `at`",
                    edge.len(),
                    self.at.len()
                );
                return Err(invalid(name, message));
            }
        }
        let mut points: Vec<_> = (0..self.at.len())
            .map(|index| [self.at[index], self.lower[index], self.upper[index]])
            .collect();
        if points.is_sorted_by(|a, b| a[0] > b[0]) {
            points.reverse();
        }
        if !points.is_sorted_by(|a, b| a[0] < b[0]) {
            return Err(invalid("at", "list these in rising order, each once".into()));
        }
        if let Some([at, lower, upper]) = points.iter().find(|[_, lower, upper]| lower >= upper) {
            let advice = if lower > upper { "swap them" } else { "give the band some width" };
            return Err(invalid(
                "lower",
                format!(
                    "at {at} the lower edge {lower} is not below the upper edge {upper}; {advice}"
                ),
            ));
        }
        let (first, last) = (inputs[0], inputs[inputs.len() - 1]);
        if !(points.first().is_some_and(|point| point[0] <= first)
            && points[points.len() - 1][0] >= last)
        {
            let message = format!(
                "the band does not cover its sweep; extend it from {first} to {last}, or shorten the load case"
            );
            return Err(invalid("at", message));
        }
        let usable =
            points.iter().all(|[_, lower, upper]| (1e-12..1e15).contains(&(upper - lower)));
        Invalid::unless(usable, key, "keep the band's width between 1e-12 and 1e15")?;
        Ok(points.into_iter().map(|[at, lower, upper]| BandCorner { at, lower, upper }).collect())
    }
}
