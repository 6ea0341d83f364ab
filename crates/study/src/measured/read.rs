//! Reads the tables that a study names under `[measured]`.

use indexmap::IndexMap;
use input::{Error, Invalid, Source};
use suspension::{LoadCase, Output, Suspension};
use table::Table;

use super::columns::Channel;
use super::curve::{FEWEST_POINTS, MeasuredCurve, Reading};
use super::loops;
use super::tables::{MeasuredTable, OutputColumn};
use crate::targets::on_rig;

/// Every curve of every table, in the model's units and signs.
pub(crate) fn read(
    tables: &IndexMap<String, MeasuredTable>,
    study: &Source,
    suspension: Option<&Suspension>,
) -> Result<Vec<MeasuredCurve>, Error> {
    let mut curves = Vec::<MeasuredCurve>::new();
    for (case, entry) in tables {
        let sweep = RigSweep::open(case, entry, study, suspension)?;
        let inputs = sweep.inputs()?;
        for (output, column) in sweep.outputs()? {
            let curve = sweep.curve(&inputs, output, &column)?;
            if curves.iter().any(|other| other.name() == curve.name()) {
                return Err(sweep.error("columns", "an output is given twice; remove one"));
            }
            curves.push(curve);
        }
    }
    Ok(curves)
}

/// One `[measured.LOAD_CASE]` with its table open.
struct RigSweep<'a> {
    /// Its key in the study.
    key: String,
    case: LoadCase,
    entry: &'a MeasuredTable,
    table: Table,
    study: &'a Source,
    suspension: Option<&'a Suspension>,
}

impl<'a> RigSweep<'a> {
    fn open(
        case: &str,
        entry: &'a MeasuredTable,
        study: &'a Source,
        suspension: Option<&'a Suspension>,
    ) -> Result<Self, Error> {
        let key = format!("measured.{case}");
        let (case, _) = on_rig(&key, case, Output::Toe.name(), suspension)
            .map_err(|invalid| study.error(invalid))?;
        let file = study.linked(&entry.table);
        if !file.exists() {
            let path = file.path().display();
            let message = format!("there is no file {path}; give its path from this file's folder");
            return Err(study.error(Invalid::new(format!("{key}.table"), message)));
        }
        let table = Table::open(&file, entry.sheet.as_deref())?;
        Ok(Self { key, case, entry, table, study, suspension })
    }

    /// The error for one of its own keys.
    fn error(&self, key: &str, message: impl Into<input::Message>) -> Error {
        self.study.error(Invalid::new(format!("{}.{key}", self.key), message))
    }

    /// The swept input in each row.
    fn inputs(&self) -> Result<Vec<f64>, Error> {
        let (channel, given) = (Channel::from(self.case.input()), &self.entry.input);
        let fault = |message| self.error("input", message);
        let index = channel.find(&self.table, given.name.as_deref()).map_err(fault)?;
        let column = &self.table.columns()[index];
        let factor = channel.factor(column, given.unit.as_deref()).map_err(fault)?;
        self.numbers(index, factor, given.flip)
    }

    /// The outputs that the study lists, or else those that the table has columns for.
    fn outputs(&self) -> Result<Vec<(Output, OutputColumn)>, Error> {
        let mut outputs = Vec::new();
        for (name, column) in &self.entry.columns {
            let key = format!("{}.columns.{name}", self.key);
            let (_, output) = on_rig(&key, self.case.name(), name, self.suspension)
                .map_err(|invalid| self.study.error(invalid))?;
            outputs.push((output, column.clone()));
        }
        if outputs.is_empty() {
            let is_measured = |&output: &Output| {
                self.suspension.map_or(output.is_in(self.case), |it| it.has(self.case, output))
                    && !Channel::from(output).namesakes(&self.table).is_empty()
            };
            let found = Output::ALL.iter().copied().filter(is_measured);
            outputs.extend(found.map(|output| (output, OutputColumn::default())));
        }
        if outputs.is_empty() {
            let advice = "no column of the table is named as an output; say which is which, as \
                          columns.toe_deg = { name = \"Toe RF\" }";
            return Err(self.error("columns", advice));
        }
        Ok(outputs)
    }

    fn curve(
        &self,
        inputs: &[f64],
        output: Output,
        given: &OutputColumn,
    ) -> Result<MeasuredCurve, Error> {
        let fault = |message| self.error(&format!("columns.{}", output.name()), message);
        if given.within.is_some_and(|within| within <= 0.0) {
            return Err(fault("make `within` above zero".into()));
        }
        let channel = Channel::from(output);
        let index = channel.find(&self.table, given.name.as_deref()).map_err(fault)?;
        let column = &self.table.columns()[index];
        let factor = channel.factor(column, given.unit.as_deref()).map_err(fault)?;
        let values = self.numbers(index, factor, given.flip)?;

        let rows = inputs.iter().zip(values).map(|(&at, value)| Reading { at, value });
        let readings: Vec<_> =
            rows.filter(|reading| reading.at.is_finite() && reading.value.is_finite()).collect();
        let middle = loops::middle(&readings);
        if middle.points.len() < FEWEST_POINTS {
            return Err(fault(format!(
                "the column `{}` gives the curve at {} values of {}, and {FEWEST_POINTS} are \
                 needed; check that the table is this load case's",
                column.name,
                middle.points.len(),
                self.case.input().label(),
            )));
        }
        Ok(MeasuredCurve {
            case: self.case,
            output,
            column: Some(column.name.clone()),
            readings,
            points: middle.points,
            hysteresis: middle.hysteresis,
            is_absolute: given.absolute,
            is_sign_checked: given.sign_checked,
            within: given.within,
        })
    }

    /// A column in the model's unit and sign.
    fn numbers(&self, column: usize, factor: f64, flip: bool) -> Result<Vec<f64>, Error> {
        /// No input or output of a car comes near this, and its square is far from overflow.
        const LARGEST: f64 = 1e12;
        let factor = if flip { -factor } else { factor };
        let numbers: Vec<_> =
            self.table.numbers(&[column])?.into_iter().map(|number| factor * number).collect();
        match numbers.iter().position(|number| number.abs() > LARGEST) {
            Some(row) => Err(self.table.error(row, column, "is no reading; leave the cell empty")),
            None => Ok(numbers),
        }
    }
}
