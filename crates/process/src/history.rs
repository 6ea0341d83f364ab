//! A process file joined to its data.

use std::path::Path;

use input::{Error, Invalid, Source};
use table::{Content, Table};

use crate::centers::GROUP_SIZE;
use crate::columns::interleaved;
use crate::file::{AgentTable, Label};
use crate::join::Place;
use crate::labels::{counted, is_plain_number, levels_of, numbered};
use crate::limits::Limits;
use crate::{Input, Inputs, Joined, Objective, ProcessFile, Split, quantile};

const LEAST_ROWS: usize = 20;
/// A longer history is thinned evenly. Networks of this size gain nothing from more.
const MOST_ROWS: usize = 200_000;
/// Of a category or a class. An observed category's rarer levels count as missing.
const MOST_LEVELS: usize = 64;

/// What was set, observed and measured.
pub struct History {
    /// What a row holds.
    pub inputs: Inputs,
    /// What is wanted.
    pub objectives: Vec<Objective>,
    /// One row after another.
    pub rows: Vec<f64>,
    /// Each objective's value in each row.
    pub measured: Vec<Vec<f64>>,
    /// Each row's place among the first table's, from 0.
    pub places: Vec<usize>,
    /// Which rows are scored with which.
    pub split: Split,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    pub(crate) limits: Limits,
    pub(crate) join_on: Option<String>,
    pub(crate) agent: AgentTable,
}

struct Reader<'a> {
    source: &'a Source,
    joined: Joined,
    used: Vec<Place>,
    warnings: Vec<String>,
}

impl Reader<'_> {
    fn find(&self, key: &str, name: &str) -> Result<Place, Error> {
        self.joined.find(name).map_err(|advice| self.source.error(Invalid::new(key, advice)))
    }

    /// A column's values and its levels. Each column has one part.
    fn column(
        &mut self,
        key: &str,
        name: &str,
        is_category: impl Fn(&Joined, Place) -> bool,
        wanted_class: Option<String>,
    ) -> Result<(Vec<f64>, Vec<String>), Error> {
        let (source, place) = (self.source, self.find(key, name)?);
        let refusal = |advice: String| source.error(Invalid::new(key, advice));
        if self.used.contains(&place) {
            return Err(refusal(format!(
                "`{name}` is named twice; make it controllable, observed or an objective"
            )));
        }
        self.used.push(place);
        if !is_category(&self.joined, place) {
            let may_be_codes =
                key != "objectives" && self.joined.column(place).content == Content::Mixed;
            let with_hint = |error| match may_be_codes {
                true => Error::new(format!("{error} (list a column of codes in `categorical`)")),
                false => error,
            };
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
            !is_lacking(level) && (key != "observed" || *count >= GROUP_SIZE)
        });
        let mut levels: Vec<_> = counts.into_iter().map(|(level, _)| level).collect();
        if levels.len() > MOST_LEVELS && key != "observed" {
            return Err(refusal(format!(
                "`{name}` has {} different values, and a category at most {MOST_LEVELS}",
                levels.len()
            )));
        }
        levels.truncate(MOST_LEVELS);
        Ok((numbered(&labels, &levels), levels))
    }
}

impl History {
    /// Reads a process file and its tables.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let source = Source::read(path)?;
        let file = ProcessFile::from_source(&source)?;
        let read = |path| Table::read(&source.resolve(path), file.sheet.as_deref());
        let tables = file.data.as_slice().iter().map(read).collect::<Result<_, _>>()?;
        Self::new(&source, &file, tables)
    }

    /// From a file and the tables that it names.
    pub fn new(source: &Source, file: &ProcessFile, tables: Vec<Table>) -> Result<Self, Error> {
        let joined = Joined::new(tables, file.join_on.as_deref())?;
        let mut reader = Reader { source, joined, used: Vec::new(), warnings: Vec::new() };
        let (mut objectives, mut measured) = (Vec::new(), Vec::new());
        for (name, table) in &file.objectives {
            let class = table.class.as_ref().map(Label::text);
            let (values, levels) =
                reader.column("objectives", name, |_, _| table.class.is_some(), class)?;
            objectives.push(
                Objective::new(name, table, &values, levels)
                    .map_err(|invalid| source.error(invalid))?,
            );
            measured.push(values);
        }
        let mut places: Vec<_> = (0..reader.joined.rows())
            .filter(|&row| measured.iter().any(|values| !values[row].is_nan()))
            .collect();
        if places.len() < LEAST_ROWS {
            let advice = format!(
                "{} rows have a measured objective, and at least {LEAST_ROWS} must",
                places.len()
            );
            return Err(source.error(Invalid::new("data", advice)));
        }
        places = places.iter().copied().step_by(places.len().div_ceil(MOST_ROWS)).collect();
        let kept = |values: &[f64]| places.iter().map(|&row| values[row]).collect::<Vec<_>>();

        let (inputs, columns) = read_inputs(file, &mut reader, &kept)?;
        let rows = interleaved(&columns);
        let limits = Limits::new(file, &inputs, &rows).map_err(|invalid| source.error(invalid))?;
        let order =
            file.order_by.as_ref().map(|name| reader.joined.times(reader.find("order_by", name)?));
        let order = order.transpose()?.map(|times| kept(&times));
        let group = |name: &String| {
            let labels = reader.joined.labels(reader.find("group_by", name)?);
            Ok(kept(&numbered(&labels, &levels_of(&labels))))
        };
        // Rows that share a key share what was joined to them, so they are copies of each other.
        let key = file
            .join_on
            .as_ref()
            .filter(|_| file.group_by.is_none() && reader.joined.repeats_its_key());
        let groups = file
            .group_by
            .iter()
            .flat_map(|names| names.as_slice())
            .chain(key)
            .map(group)
            .collect::<Result<Vec<_>, Error>>()?;
        let split =
            Split::new(order.as_deref(), &groups, &columns[..inputs.settings], inputs.continuous)
                .map_err(|invalid| source.error(invalid))?;
        let measured = measured.iter().map(|values| kept(values)).collect();
        let (warnings, join_on, agent) = (reader.warnings, file.join_on.clone(), file.agent);
        Ok(Self {
            inputs,
            objectives,
            rows,
            measured,
            places,
            split,
            warnings,
            limits,
            join_on,
            agent,
        })
    }

    /// One row's inputs.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.rows[row * self.inputs.all.len()..][..self.inputs.all.len()]
    }

    /// Some rows' inputs.
    pub(crate) fn picked(&self, rows: &[usize]) -> Vec<f64> {
        rows.iter().flat_map(|&row| self.row(row)).copied().collect()
    }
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
    let (first, glitches) = (values[row], values.iter_mut().filter(|value| is_glitch(**value)));
    let count = glitches.map(|value| *value = f64::NAN).count();
    Some(format!(
        "{count} values of `{name}` lie far from all others, as {first} in row {}, and count as missing",
        row + 1
    ))
}

/// The inputs in the order of a row, with their columns. One that never changes is left out.
fn read_inputs(
    file: &ProcessFile,
    reader: &mut Reader,
    kept: &dyn Fn(&[f64]) -> Vec<f64>,
) -> Result<(Inputs, Vec<Vec<f64>>), Error> {
    let categorical = file
        .categorical
        .iter()
        .map(|name| reader.find("categorical", name))
        .collect::<Result<Vec<_>, _>>()?;
    let mut found = Vec::new();
    for (key, names) in [("controllable", &file.controllable), ("observed", &file.observed)] {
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
            let (values, levels) = reader.column(key, name, is_category, None)?;
            let values = kept(&values);
            let range = [0.0, 1.0].map(|end| quantile(values.iter().copied(), end));
            if range[0] < range[1] {
                let part = if key == "observed" { 2 } else { usize::from(!levels.is_empty()) };
                found.push((part, Input { name: name.clone(), levels, range }, values));
            } else {
                let is_rare = key == "observed"
                    && levels_of(&reader.joined.labels(reader.find(key, name)?)).len() > 1;
                let lacks = if is_rare { "values that recur" } else { "different values" };
                reader.warnings.push(format!("`{name}` has no two {lacks}, so it is left out"));
            }
        }
    }
    found.sort_by_key(|(part, ..)| *part);
    let [continuous, settings] =
        [1, 2].map(|end| found.iter().filter(|(part, ..)| *part < end).count());
    if settings == 0 {
        return Err(reader.source.error(Invalid::new(
            "controllable",
            "none of these ever changed, so their effect cannot be learned",
        )));
    }
    let (all, columns) = found.into_iter().map(|(_, input, values)| (input, values)).unzip();
    Ok((Inputs { all, continuous, settings, levels_as_typed: true }, columns))
}
