//! Checks the `[targets]` tables, and makes the targets.

use foundation::lookup::evenly;
use indexmap::IndexMap;
use input::{Invalid, did_you_mean};
use search::Edges;
use suspension::{Gradient, LoadCase, Output, Suspension};

use crate::file::{BandTable, Bands, Numbers};
use crate::targets::{BandCorner, LEFT, MOST_SAMPLES, Target, on_rig, wheel_named};

/// The group of the quoted figures.
pub(crate) const GRADIENTS: &str = "gradients";
/// The group of a whole car's figures.
pub(crate) const HANDLING: &str = "handling";
/// The samples of an outside simulator's curve, unless the band or a load case gives them.
const USUAL_SAMPLES: usize = 21;
/// The wheel radius of the cars for which usual lengths are given.
pub(crate) const USUAL_RADIUS_MM: f64 = 300.0;

/// Each band under `[targets.GROUP.COLUMN]`. An outside simulator's may have any names.
pub(crate) fn read(
    tables: &IndexMap<String, IndexMap<String, Bands>>,
    suspension: Option<&Suspension>,
    is_outside: bool,
) -> Result<Vec<Target>, Invalid> {
    let mut targets = Vec::<Target>::new();
    for (group, columns) in tables {
        for (column, bands) in columns {
            let key = format!("targets.{group}.{column}");
            let subject = Subject::new(&key, group, column, suspension, is_outside)?;
            let is_new = targets
                .iter()
                .all(|other| (&other.group, &other.column) != (&subject.group, &subject.column));
            Invalid::unless(is_new, &key, "this is given twice; remove one")?;

            let is_only_for_slope = |band: &&BandTable| {
                band.slope.is_some() && band.lower.is_none() && band.upper.is_none()
            };
            for band in bands.0.iter().filter(is_only_for_slope) {
                let has_stray_keys =
                    !band.at.is_empty() || band.over.is_some() || band.relative || band.must;
                Invalid::unless(
                    !has_stray_keys,
                    &key,
                    "this has no edge; give `lower` or `upper`, or move its other keys under `slope`",
                )?;
            }
            let on_value = keyed(&key, bands).filter(|(_, band)| !is_only_for_slope(band));
            targets.extend(subject.targets(&key, on_value, false)?);
            let on_slope = keyed(&key, bands).flat_map(|(own, band)| {
                let slopes = band.slope.iter();
                slopes.flat_map(move |slopes| keyed(&format!("{own}.slope"), slopes))
            });
            targets.extend(subject.targets(&format!("{key}.slope"), on_slope, true)?);
        }
    }
    Ok(targets)
}

/// Each of the bands at a `key`, with the key of its own table: one of several adds its index.
fn keyed<'a>(
    key: &str,
    bands: &'a Bands,
) -> impl Iterator<Item = (String, &'a BandTable)> + use<'a> {
    let (key, is_alone) = (key.to_owned(), bands.0.len() == 1);
    let own = move |index| if is_alone { key.clone() } else { format!("{key}.{index}") };
    (0..).map(own).zip(&bands.0)
}

/// The bands on one of a whole car's figures, which stand at `key`.
pub(crate) fn of_car(
    key: &str,
    figure: vehicle::Figure,
    bands: &Bands,
) -> Result<Vec<Target>, Invalid> {
    let subject = Subject {
        group: HANDLING.into(),
        column: figure.name().into(),
        on_rig: None,
        figure: None,
        is_figure: true,
        is_left: false,
        suspension: None,
        is_outside: false,
    };
    let targets = subject.targets(key, keyed(key, bands), false)?.into_iter();
    Ok(targets.map(|target| Target { of_car: Some(figure), ..target }).collect())
}

/// A band around each figure of the `given` suspension that the `targets` leave free. Its
/// half-width is `percent` of the figure, or of the figure's usual size if that is larger.
pub(crate) fn hold_others(
    targets: &[Target],
    given: &Suspension,
    percent: f64,
) -> Result<Vec<Target>, Invalid> {
    const KEY: &str = "keep_others_within_pct";
    Invalid::unless(percent > 0.0 && percent <= 1e6, KEY, "make this above 0")?;
    let mut held = Vec::new();
    for figure in given.gradients() {
        let half_width = magnitude(&figure, given).map(|size| size * percent / 100.0);
        let is_spoken_for = |target: &Target| target.governs(&figure) || target.entails(&figure);
        if let Some(half_width) = half_width.filter(|_| !targets.iter().any(is_spoken_for)) {
            let band = BandTable::between(figure.value - half_width, figure.value + half_width);
            held.extend(Subject::new(KEY, GRADIENTS, figure.name, Some(given), false)?.targets(
                KEY,
                [(String::new(), &band)],
                false,
            )?);
        }
    }
    Ok(held)
}

/// The larger of a measured figure's size and its usual size on a car like this one. A figure that
/// is undefined, restates others, or is always zero has none.
pub(crate) fn magnitude(figure: &Gradient, suspension: &Suspension) -> Option<f64> {
    let scale = suspension.wheel_radius_mm() / USUAL_RADIUS_MM;
    let usual = figure.usual_size? * if figure.unit == "mm" { scale } else { 1.0 };
    Some(figure.value.abs().max(usual)).filter(|&size| size > 1e-9 && figure.value.is_finite())
}

/// The curve or the figure that some bands are on.
struct Subject<'a> {
    group: String,
    column: String,
    on_rig: Option<(LoadCase, Output)>,
    figure: Option<Gradient>,
    is_figure: bool,
    is_left: bool,
    suspension: Option<&'a Suspension>,
    is_outside: bool,
}

impl<'a> Subject<'a> {
    fn new(
        key: &str,
        group: &str,
        column: &str,
        suspension: Option<&'a Suspension>,
        is_outside: bool,
    ) -> Result<Self, Invalid> {
        let is_figure = group.eq_ignore_ascii_case(GRADIENTS);
        // An outside simulator's names are its own.
        let (is_left, name) = if is_outside { (false, column) } else { wheel_named(column) };
        let spelled = |name: &str| format!("{}{name}", if is_left { LEFT } else { "" });
        let mut subject = Self {
            group: group.into(),
            column: column.into(),
            on_rig: None,
            figure: None,
            is_figure,
            is_left,
            suspension,
            is_outside,
        };
        if is_figure {
            let figures = suspension.map(Suspension::figures).unwrap_or_default();
            let figure = figures.iter().find(|figure| figure.name.eq_ignore_ascii_case(name));
            subject.figure = figure.map(|it| if is_left { it.in_mirror() } else { it.clone() });
            let advice = did_you_mean(name, figures.iter().map(|figure| figure.name));
            Invalid::unless(
                is_outside || subject.figure.is_some(),
                key,
                &format!("the suspension has no such figure; {advice}"),
            )?;
            subject.group = GRADIENTS.into();
            subject.column = spelled(figure.map_or(name, |figure| figure.name));
        } else if is_outside {
            subject.on_rig = on_rig(key, group, column, suspension).ok();
        } else {
            let (case, output) = on_rig(key, group, name, suspension)?;
            (subject.group, subject.column) = (case.name().into(), spelled(output.name()));
            subject.on_rig = Some((case, output));
        }
        Ok(subject)
    }

    /// A target for each band. From the second on, their names end in their numbers.
    fn targets<'b>(
        &self,
        key: &str,
        bands: impl IntoIterator<Item = (String, &'b BandTable)>,
        is_slope: bool,
    ) -> Result<Vec<Target>, Invalid> {
        let name =
            format!("{}.{}{}", self.group, self.column, if is_slope { ".slope" } else { "" });
        let numbered = |number| if number == 1 { name.clone() } else { format!("{name}.{number}") };
        (1..)
            .zip(bands)
            .map(|(number, (own, band))| {
                Ok(Target { key: own, ..self.target(key, numbered(number), band, is_slope)? })
            })
            .collect()
    }

    fn target(
        &self,
        key: &str,
        name: String,
        band: &BandTable,
        is_slope: bool,
    ) -> Result<Target, Invalid> {
        let is_for_simulator = band.samples.is_some() || band.along.is_some();
        let advice = "`samples` and `along` are for a [simulator]; the load case sets both";
        Invalid::unless(self.is_outside || !is_for_simulator, key, advice)?;
        Invalid::unless(
            !is_slope || band.slope.is_none(),
            key,
            "a slope has no `slope` of its own",
        )?;
        let is_for_curve = is_slope
            || !band.at.is_empty()
            || band.over.is_some()
            || band.relative
            || is_for_simulator;
        Invalid::unless(
            !self.is_figure || !is_for_curve,
            key,
            "a figure is one number; give it only `lower`, `upper` and `must`",
        )?;

        let inputs = if self.is_figure { vec![0.0] } else { self.inputs(key, band)? };
        let (corners, edges) = corners(key, band, &inputs, self.usual_change(is_slope))?;
        let case = LoadCase::ALL.into_iter().find(|case| case.name() == self.group);
        let mut target = Target {
            name,
            key: key.to_owned(),
            group: self.group.clone(),
            column: self.column.clone(),
            along: band.along.clone().or(case.map(|case| case.input().name().to_owned())),
            inputs,
            corners,
            edges,
            is_partial: band.over.is_some(),
            is_slope,
            is_relative: band.relative,
            is_must: band.must,
            is_left: self.is_left,
            on_rig: self.on_rig,
            figure: self.figure.clone(),
            axle: None,
            of_car: None,
        };
        if target.is_partial && !target.is_single() {
            // Nothing beyond the part that is asked for may be judged.
            target.corners = target.outline();
        }
        Ok(target)
    }

    /// The swept input at each sample of a curve's band.
    fn inputs(&self, key: &str, band: &BandTable) -> Result<Vec<f64>, Invalid> {
        let sweep = self
            .on_rig
            .zip(self.suspension)
            .map(|((case, _), suspension)| suspension.load_cases().inputs(case));
        let samples = band.samples.or(sweep.as_ref().map(Vec::len)).unwrap_or(USUAL_SAMPLES);
        let advice = format!("make this between 2 and {MOST_SAMPLES}");
        Invalid::unless((2..=MOST_SAMPLES).contains(&samples), format!("{key}.samples"), &advice)?;
        let sweep = sweep.filter(|_| band.samples.is_none());
        let spanning = |from: f64, to: f64| {
            if from == to { vec![from] } else { evenly(from.min(to), from.max(to), samples) }
        };

        let inputs = match (band.over.as_ref().map(Numbers::as_slice), &sweep, &band.at[..]) {
            (Some(&[place]), ..) => vec![place],
            (Some(&[from, to]), ..) | (None, None, &[from, .., to]) => spanning(from, to),
            (Some(_), ..) => {
                return Err(Invalid::new(
                    format!("{key}.over"),
                    "give one place, or the two ends of a part of the sweep",
                ));
            }
            (None, Some(sweep), _) => sweep.clone(),
            (None, None, _) => {
                return Err(Invalid::new(
                    format!("{key}.at"),
                    "give at least the curve's two ends, here or as `over`",
                ));
            }
        };
        if let Some(&[first, .., last]) = sweep.as_deref() {
            let advice = format!(
                "the sweep runs from {first} to {last}; stay within that, or lengthen the load case"
            );
            Invalid::unless(
                first <= inputs[0] && inputs[inputs.len() - 1] <= last,
                format!("{key}.over"),
                &advice,
            )?;
        }
        Ok(inputs)
    }

    /// A change that would matter to an engineer, or zero if that is a share of the value itself.
    fn usual_change(&self, is_slope: bool) -> f64 {
        let Some(suspension) = self.suspension else { return 0.0 };
        let scale = suspension.wheel_radius_mm() / USUAL_RADIUS_MM;
        if let Some(figure) = &self.figure {
            return 0.25
                * figure.usual_size.unwrap_or(0.0)
                * if figure.unit == "mm" { scale } else { 1.0 };
        }
        let Some((case, output)) = self.on_rig else { return 0.0 };
        let change = match (output, output.unit()) {
            (Output::Toe | Output::Camber | Output::CamberToRoad, _) => 0.25,
            (_, "deg") => 1.0,
            (_, "mm") => 10.0 * scale,
            (_, "%") => 10.0,
            (_, "") => 0.05,
            _ => 0.0,
        };
        let longest_input =
            suspension.load_cases().inputs(case).into_iter().map(f64::abs).fold(0.0, f64::max);
        if is_slope { change / longest_input } else { change }
    }
}

/// A band's corners in rising order, checked to cover the rising `inputs`, and which edges it has.
///
/// An edge that is not given is put two half-widths from the other, to give the residual a scale.
/// The half-width is the `usual_change`, or else a quarter of the limit.
fn corners(
    key: &str,
    band: &BandTable,
    inputs: &[f64],
    usual_change: f64,
) -> Result<(Vec<BandCorner>, Edges), Invalid> {
    let invalid = |name: &str, message: String| Invalid::new(format!("{key}.{name}"), message);
    let (first, last) = (inputs[0], inputs[inputs.len() - 1]);
    let at = if band.at.is_empty() { &[first, last][..] } else { &band.at };
    let values = |name: &str, edge: &Numbers| match edge {
        Numbers::One(level) => Ok(vec![*level; at.len()]),
        Numbers::Several(_) if band.at.is_empty() => {
            Err(invalid(name, "give one number, or list the places of these in `at`".into()))
        }
        Numbers::Several(values) if values.len() == at.len() => Ok(values.clone()),
        Numbers::Several(values) => Err(invalid(
            name,
            format!(
                "this has {} numbers; give one for each of the {} in `at`",
                values.len(),
                at.len()
            ),
        )),
    };
    let shifted = |limit: &[f64], side: f64| {
        let share_of_limit =
            0.25 * limit.iter().fold(0.0_f64, |largest, value| largest.max(value.abs()));
        let half_width =
            [usual_change, share_of_limit].into_iter().find(|&width| width > 0.0).unwrap_or(1.0);
        Vec::from_iter(limit.iter().map(|value| value + 2.0 * side * half_width))
    };
    let lower = band.lower.as_ref().map(|edge| values("lower", edge)).transpose()?;
    let upper = band.upper.as_ref().map(|edge| values("upper", edge)).transpose()?;
    let (lower, upper, edges) = match (lower, upper) {
        (Some(lower), Some(upper)) => (lower, upper, Edges::Both),
        (Some(lower), None) => (lower.clone(), shifted(&lower, 1.0), Edges::Lower),
        (None, Some(upper)) => (shifted(&upper, -1.0), upper, Edges::Upper),
        (None, None) => return Err(Invalid::new(key, "give `lower`, `upper` or both")),
    };

    let corner =
        |index: usize| BandCorner { at: at[index], lower: lower[index], upper: upper[index] };
    let mut corners: Vec<_> = (0..at.len()).map(corner).collect();
    if corners.is_sorted_by(|a, b| a.at > b.at) {
        corners.reverse();
    }
    if !band.at.is_empty() && !corners.is_sorted_by(|a, b| a.at < b.at) {
        return Err(invalid("at", "list these in rising order, each once".into()));
    }
    if let Some(BandCorner { at, lower, upper }) =
        corners.iter().find(|corner| corner.lower >= corner.upper)
    {
        let place = if band.at.is_empty() { String::new() } else { format!("at {at} ") };
        let advice = if lower > upper { "swap them" } else { "give the band some width" };
        return Err(invalid(
            "lower",
            format!("{place}the lower edge {lower} is not below the upper edge {upper}; {advice}"),
        ));
    }
    if corners[0].at > first || corners[corners.len() - 1].at < last {
        let message = format!(
            "the band does not cover its sweep; extend it from {first} to {last}, shorten the load case, or say with `over` where it holds"
        );
        return Err(invalid("at", message));
    }
    let is_usable =
        corners.iter().all(|corner| (1e-12..1e15).contains(&(corner.upper - corner.lower)));
    Invalid::unless(is_usable, key, "keep the band's width between 1e-12 and 1e15")?;
    // Looking up an edge takes two corners, also for one place.
    corners.resize(corners.len().max(2), corners[0]);
    Ok((corners, edges))
}
