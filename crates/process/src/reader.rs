//! Reading the columns that a process file names, as numbers or as categories.

use foundation::statistics::quantile;
use input::{Error, Invalid, Source};
use table::Content;

use crate::centers::GROUP_SIZE;
use crate::join::Place;
use crate::labels::{counted, is_plain_number, levels_of, numbered};
use crate::{Input, Inputs, Joined, ProcessFile};

/// The most levels of a category or a class. An observed category's rarer levels count as missing.
const MOST_LEVELS: usize = 64;

/// What a column is to the process. Each role is a key of its file.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Role {
    Controllable,
    Observed,
    Objectives,
}

/// Reads columns, and gathers the warnings about them.
pub(crate) struct Reader<'a> {
    source: &'a Source,
    pub joined: Joined,
    /// The columns that have a role already.
    used: Vec<Place>,
    pub warnings: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source, joined: Joined) -> Self {
        Self { source, joined, used: Vec::new(), warnings: Vec::new() }
    }

    /// The column that the file's `key` names.
    pub fn find(&self, key: &str, name: &str) -> Result<Place, Error> {
        self.joined.find(name).map_err(|advice| self.source.error(Invalid::new(key, advice)))
    }

    /// A column's values and, for a category, its levels. A column may have only one role.
    pub fn column(
        &mut self,
        role: Role,
        name: &str,
        is_category: impl Fn(&Joined, Place) -> bool,
        wanted_class: Option<String>,
    ) -> Result<(Vec<f64>, Vec<String>), Error> {
        let key: &str = role.into();
        let source = self.source;
        let place = self.find(key, name)?;
        let refusal = |advice: String| source.error(Invalid::new(key, advice));
        if self.used.contains(&place) {
            return Err(refusal(format!(
                "`{name}` is named twice; make it controllable, observed or an objective"
            )));
        }
        self.used.push(place);
        if !is_category(&self.joined, place) {
            let may_be_codes =
                role != Role::Objectives && self.joined.column(place).content == Content::Mixed;
            let with_hint = |error| if may_be_codes { with_codes_hint(&error) } else { error };
            let mut values = self.joined.numbers(place, &mut self.warnings).map_err(with_hint)?;
            self.warnings.extend(drop_glitches(name, &mut values));
            return Ok((values, Vec::new()));
        }
        let labels = self.joined.labels(place);
        let mut counts = counted(&labels);
        // `NA` may be a tool's name. Among plain numbers or as a result, it is a value that is lacking.
        let is_numeric = self.joined.column(place).content == Content::Numbers
            && counts.iter().all(|(level, _)| is_plain_number(level) || table::is_missing(level));
        let is_lacking = |level: &str| match &wanted_class {
            _ if is_numeric => table::is_missing(level),
            Some(wanted) => level.eq_ignore_ascii_case("na") && !wanted.eq_ignore_ascii_case("na"),
            None => false,
        };
        // Nothing is learned from an observed label that only a row or two have, and it would identify them.
        counts.retain(|(level, count)| {
            !is_lacking(level) && (role != Role::Observed || *count >= GROUP_SIZE)
        });
        let mut levels: Vec<_> = counts.into_iter().map(|(level, _)| level).collect();
        if levels.len() > MOST_LEVELS && role != Role::Observed {
            return Err(refusal(format!(
                "`{name}` has {} different values, and a category at most {MOST_LEVELS}",
                levels.len()
            )));
        }
        levels.truncate(MOST_LEVELS);
        Ok((numbered(&labels, &levels), levels))
    }
}

/// The error about a cell that is no number, at the same place, with the advice for a column of codes.
fn with_codes_hint(error: &Error) -> Error {
    let mut hinted =
        Error::new(format!("{} (list a column of codes in `categorical`)", error.message()));
    if let Some(file) = error.file() {
        hinted = hinted.with_file(file);
    }
    if let Some(location) = error.location() {
        hinted = hinted.at(location.clone());
    }
    hinted
}

/// A sensor's glitch would stretch a range, and with it the bounds and every distance. So a value
/// is missing if it lies further from the bulk of its column than ten times that bulk's width.
fn drop_glitches(name: &str, values: &mut [f64]) -> Option<String> {
    let count = values.iter().filter(|value| !value.is_nan()).count() as f64;
    let share = f64::max(0.02, 1.5 / count);
    let [low, high] = [share, 1.0 - share].map(|share| quantile(values.iter().copied(), share));
    let is_glitch =
        |value: f64| high > low && (low - value).max(value - high) > 10.0 * (high - low);
    let row = values.iter().position(|&value| is_glitch(value))?;
    let first = values[row];
    let mut count = 0;
    for value in values.iter_mut().filter(|value| is_glitch(**value)) {
        *value = f64::NAN;
        count += 1;
    }
    Some(format!(
        "{count} values of `{name}` lie far from all others, as {first} in row {}, and count as missing",
        row + 1
    ))
}

/// The inputs in the order of a row, with their columns. One that never changes is left out.
/// `kept` picks the rows of a column that are learned from.
pub(crate) fn read_inputs(
    file: &ProcessFile,
    reader: &mut Reader,
    kept: &dyn Fn(&[f64]) -> Vec<f64>,
) -> Result<(Inputs, Vec<Vec<f64>>), Error> {
    let categorical = file
        .categorical
        .iter()
        .map(|name| reader.find("categorical", name))
        .collect::<Result<Vec<_>, _>>()?;
    let (mut numbers, mut categories, mut observed) = (Vec::new(), Vec::new(), Vec::new());
    for (role, names) in
        [(Role::Controllable, &file.controllable), (Role::Observed, &file.observed)]
    {
        for name in names {
            let is_category = |joined: &Joined, place| {
                let column = joined.column(place);
                let has_codes = || {
                    (column.has_leading_zeros() || column.names_labels())
                        && !file.bounds(name)
                        && levels_of(&joined.labels(place)).len() <= MOST_LEVELS
                };
                matches!(column.content, Content::Text | Content::Empty)
                    || categorical.contains(&place)
                    || has_codes()
            };
            let (values, levels) = reader.column(role, name, is_category, None)?;
            let values = kept(&values);
            let range = [0.0, 1.0].map(|end| quantile(values.iter().copied(), end));
            if range[0] < range[1] {
                let kind = match role {
                    Role::Observed => &mut observed,
                    _ if levels.is_empty() => &mut numbers,
                    _ => &mut categories,
                };
                kind.push((Input { name: name.clone(), levels, range }, values));
            } else {
                let is_rare = role == Role::Observed
                    && levels_of(&reader.joined.labels(reader.find(role.into(), name)?)).len() > 1;
                let lacks = if is_rare { "values that recur" } else { "different values" };
                reader.warnings.push(format!("`{name}` has no two {lacks}, so it is left out"));
            }
        }
    }
    let continuous = numbers.len();
    let settings = continuous + categories.len();
    if settings == 0 {
        return Err(reader.source.error(Invalid::new(
            "controllable",
            "none of these ever changed, so their effect cannot be learned",
        )));
    }
    let (all, columns) = numbers.into_iter().chain(categories).chain(observed).unzip();
    Ok((Inputs { all, continuous, settings, levels_as_typed: true }, columns))
}
