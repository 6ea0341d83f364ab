//! Advice as the rows of a table: the user's own columns with the settings replaced, and then the
//! columns that explain each row.

use std::sync::Arc;

use input::Error;
use table::{Csv, names_with};

use crate::{Advice, Advisor, Joined, Status};

/// The columns that end each row.
const LAST_COLUMNS: [&str; 9] = [
    "deviation_before",
    "deviation_after",
    "gower_distance",
    "stability",
    "reward",
    "stationary",
    "active_bounds",
    "out_of_tolerance_after",
    "outside_history",
];
/// The added columns that hold words.
const WORDED: [&str; 5] =
    ["advice", "stationary", "active_bounds", "out_of_tolerance_after", "outside_history"];

/// Rows to advise on, and the layout in which they are written with their advice.
pub struct AdviceTable {
    advisor: Arc<Advisor>,
    joined: Joined,
    /// The inputs of one row after another.
    inputs: Vec<f64>,
    copied: Vec<Copied>,
    /// The names of the columns that follow the copied ones.
    added: Vec<String>,
}

/// One of the user's columns.
struct Copied {
    table: usize,
    column: usize,
    /// The advisor's input that it holds, if any.
    input: Option<usize>,
}

impl AdviceTable {
    /// Reads the advisor's inputs. Of two columns with one name, such as the key, the later table's is left out.
    pub fn new(
        advisor: Arc<Advisor>,
        joined: Joined,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let inputs = advisor.inputs.read(&joined, warnings)?;
        let places: Vec<_> =
            advisor.inputs.all.iter().map(|input| joined.find(&input.name)).collect();
        let mut copied = Vec::new();
        for (table, columns) in joined.tables().iter().map(|table| table.columns()).enumerate() {
            for (column, own) in columns.iter().enumerate() {
                let here = Ok((table, column));
                if table == 0 || joined.find(&own.name) == here {
                    let input = places.iter().position(|place| *place == here);
                    copied.push(Copied { table, column, input });
                }
            }
        }
        Ok(Self { added: added_names(&advisor), advisor, joined, inputs, copied })
    }

    /// The advisor whose inputs were read.
    pub fn advisor(&self) -> &Advisor {
        &self.advisor
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.joined.rows()
    }

    /// A row's inputs, as they were given.
    pub fn inputs(&self, row: usize) -> &[f64] {
        let width = self.advisor.inputs.all.len();
        &self.inputs[row * width..][..width]
    }

    /// The names of the written columns. A warning tells of each of the user's that had to be renamed.
    pub fn names(&self, warnings: &mut Vec<String>) -> Vec<String> {
        let name =
            |copied: &Copied| self.joined.column((copied.table, copied.column)).name.as_str();
        names_with(self.copied.iter().map(name), &self.added, warnings)
    }

    /// The names of the written columns that hold text or codes.
    pub fn text_columns(&self) -> Vec<String> {
        let inputs = &self.advisor.inputs;
        let mut names = Vec::new();
        for (copied, name) in self.copied.iter().zip(self.names(&mut Vec::new())) {
            let is_text = match copied.input {
                Some(input) => !inputs.all[input].levels.is_empty(),
                None => self.joined.tables()[copied.table].is_text_or_codes(copied.column),
            };
            if is_text {
                names.push(name);
            }
        }
        names.extend(inputs.categories().iter().map(|input| format!("{}_was", input.name)));
        names.extend(WORDED.map(String::from));
        names
    }

    /// Adds the cells that answer a line which cannot be read.
    pub fn write_unreadable(&self, csv: &mut Csv) {
        blanks(self.copied.len(), csv);
        csv.text("unreadable");
        blanks(self.added.len() - 1, csv);
    }

    /// Adds the cells of one row with its advice.
    pub fn write_row(&self, row: usize, advice: &Advice, csv: &mut Csv) {
        let inputs = &self.advisor.inputs;
        let before = self.inputs(row);
        for copied in &self.copied {
            match copied.input.filter(|&input| (advice.row[input] - before[input]).abs() > 0.0) {
                Some(changed) if changed < inputs.continuous => _ = csv.number(advice.row[changed]),
                Some(changed) => {
                    _ = csv.text(&inputs.all[changed].levels[advice.row[changed] as usize])
                }
                None => self.copy(row, copied, csv),
            }
        }
        csv.text(match advice.status {
            Status::WithinTolerance => "within tolerance",
            Status::Advised => "changed",
            Status::NoBetterSettings => "no better settings",
            Status::OutsideHistory(_) => "outside the history",
            Status::NoSkill => "no skill",
        });
        csv.numbers(&before[..inputs.continuous]);
        for category in inputs.continuous..inputs.settings {
            match self.copied.iter().find(|copied| copied.input == Some(category)) {
                Some(copied) => self.copy(row, copied, csv),
                None => blanks(1, csv),
            }
        }
        // Where the models know nothing, a prediction would only look like one.
        let remaining = self.added.len() - 1 - inputs.settings;
        match advice.status {
            Status::NoSkill => blanks(remaining, csv),
            Status::OutsideHistory(input) => {
                blanks(remaining - 1, csv);
                csv.text(&inputs.all[input].name);
            }
            _ => self.write_predictions(advice, csv),
        }
    }

    fn copy(&self, row: usize, copied: &Copied, csv: &mut Csv) {
        let is_number =
            copied.input.is_some_and(|input| self.advisor.inputs.all[input].levels.is_empty());
        match self.joined.row_in(copied.table, row) {
            Some(own) => {
                self.joined.tables()[copied.table].copy_cell(own, copied.column, is_number, csv)
            }
            None => blanks(1, csv),
        }
    }

    /// Adds each objective's prediction before and after, and the last columns.
    fn write_predictions(&self, advice: &Advice, csv: &mut Csv) {
        for (index, objective) in self.advisor.objectives.iter().enumerate() {
            for levels in &advice.levels {
                let value = objective.value(levels[index]);
                csv.number(value);
                if !objective.is_class() {
                    csv.numbers(&[value - objective.interval, value + objective.interval]);
                }
            }
        }
        // Adding zero turns −0 into 0.
        csv.numbers(&advice.deviation.map(|deviation| deviation + 0.0));
        csv.numbers(&[advice.distance, advice.stability, advice.reward]);
        let check = &advice.stationarity;
        csv.text(match (check.is_trivial, check.is_stationary) {
            (true, _) => "trivially",
            (false, true) => "yes",
            (false, false) => "no",
        });
        let name = |&setting: &usize| self.advisor.inputs.all[setting].name.as_str();
        csv.text(&check.active.iter().map(name).collect::<Vec<_>>().join("; "));
        let [_, after] = &advice.levels;
        csv.text(&self.advisor.unmet(after).collect::<Vec<_>>().join("; "));
        blanks(1, csv);
    }
}

fn blanks(count: usize, csv: &mut Csv) {
    for _ in 0..count {
        csv.text("");
    }
}

fn added_names(advisor: &Advisor) -> Vec<String> {
    let settings = &advisor.inputs.all[..advisor.inputs.settings];
    let mut names = vec!["advice".to_owned()];
    names.extend(settings.iter().map(|input| format!("{}_was", input.name)));
    for objective in &advisor.objectives {
        let endings: &[_] =
            if objective.is_class() { &["_probability"] } else { &["", "_low", "_high"] };
        for time in ["before", "after"] {
            names.extend(endings.iter().map(|ending| format!("{}_{time}{ending}", objective.name)));
        }
    }
    names.extend(LAST_COLUMNS.map(String::from));
    names
}
