//! Advice as the rows of a table.

use process::{Advice, Advisor, Aim, Joined, Status};
use table::Csv;

use crate::store::names_with;

/// The added columns that hold words.
const WORDED: [&str; 5] =
    ["advice", "stationary", "active_bounds", "out_of_tolerance_after", "outside_history"];

/// Writes the rows of some tables with their settings replaced, and the columns that explain each.
pub(super) struct Layout<'a> {
    advisor: &'a Advisor,
    joined: &'a Joined,
    /// Each column that is copied: its table, its place there, and the input that it holds, if any.
    columns: Vec<(usize, usize, Option<usize>)>,
    /// How many columns follow those.
    added: usize,
}

impl<'a> Layout<'a> {
    /// Of two columns with one name, such as the key, the later table's is left out.
    pub fn new(advisor: &'a Advisor, joined: &'a Joined) -> Self {
        let places: Vec<_> =
            advisor.inputs.all.iter().map(|input| joined.find(&input.name)).collect();
        let mut columns = Vec::new();
        for (index, table) in joined.tables().iter().enumerate() {
            let is_first = |&column: &usize| {
                index == 0 || joined.find(&table.columns()[column].name) == Ok((index, column))
            };
            let with_input = |column| {
                (index, column, places.iter().position(|place| *place == Ok((index, column))))
            };
            columns.extend((0..table.columns().len()).filter(is_first).map(with_input));
        }
        Self { advisor, joined, columns, added: added(advisor).len() }
    }

    pub fn header(&self, warnings: &mut Vec<String>) -> Csv {
        Csv::with_header(self.names(warnings))
    }

    fn names(&self, warnings: &mut Vec<String>) -> Vec<String> {
        let names = self
            .columns
            .iter()
            .map(|&(table, column, _)| &self.joined.tables()[table].columns()[column]);
        names_with(names, &added(self.advisor), warnings)
    }

    /// The names of the written columns that hold text or codes.
    pub fn text_columns(&self) -> Vec<String> {
        let (inputs, names) = (&self.advisor.inputs, self.names(&mut Vec::new()));
        let copied =
            self.columns.iter().zip(&names).filter(|&(&(table, column, input), _)| match input {
                Some(at) => !inputs.all[at].levels.is_empty(),
                None => self.joined.tables()[table].is_text_or_codes(column),
            });
        let categories = &inputs.all[inputs.continuous..inputs.settings];
        (copied.map(|(_, name)| name.clone()))
            .chain(categories.iter().map(|input| format!("{}_was", input.name)))
            .chain(WORDED.map(String::from))
            .collect()
    }

    /// The answer to a line that cannot be read.
    pub fn unreadable(&self) -> Csv {
        let blanks = |count| std::iter::repeat_n("", count);
        Csv::with_header(
            blanks(self.columns.len()).chain(["unreadable"]).chain(blanks(self.added - 1)),
        )
    }

    /// Adds the cells of one row, whose inputs were `before`.
    pub fn row(&self, row: usize, before: &[f64], advice: &Advice, csv: &mut Csv) {
        let inputs = &self.advisor.inputs;
        let copy = |&(table, column, input): &(usize, usize, Option<usize>), csv: &mut Csv| {
            let is_number = input.is_some_and(|at| inputs.all[at].levels.is_empty());
            match self.joined.row_in(table, row) {
                Some(own) => self.joined.tables()[table].copy_cell(own, column, is_number, csv),
                None => _ = csv.text(""),
            }
        };
        for copied in &self.columns {
            match copied.2.filter(|&at| (advice.row[at] - before[at]).abs() > 0.0) {
                Some(at) if at < inputs.continuous => _ = csv.number(advice.row[at]),
                Some(at) => _ = csv.text(&inputs.all[at].levels[advice.row[at] as usize]),
                None => copy(copied, csv),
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
        for at in inputs.continuous..inputs.settings {
            match self.columns.iter().find(|copied| copied.2 == Some(at)) {
                Some(copied) => copy(copied, csv),
                None => _ = csv.text(""),
            }
        }
        if let Status::NoSkill | Status::OutsideHistory(_) = advice.status {
            // A prediction there would only look like one.
            (inputs.settings + 2..self.added).for_each(|_| _ = csv.text(""));
            csv.text(if let Status::OutsideHistory(at) = advice.status {
                &inputs.all[at].name
            } else {
                ""
            });
            return;
        }
        for (at, objective) in self.advisor.objectives.iter().enumerate() {
            for value in advice.levels.each_ref().map(|levels| objective.value(levels[at])) {
                let all = [value, value - objective.interval, value + objective.interval];
                csv.numbers(if matches!(objective.aim, Aim::Class { .. }) {
                    &all[..1]
                } else {
                    &all
                });
            }
        }
        let check = &advice.stationarity;
        let active: Vec<_> = check.active.iter().map(|&at| inputs.all[at].name.as_str()).collect();
        csv.numbers(&advice.deviation.map(|deviation| deviation + 0.0)).numbers(&[
            advice.distance,
            advice.stability,
            advice.reward,
        ]);
        csv.text(if check.is_trivial {
            "trivially"
        } else if check.is_stationary {
            "yes"
        } else {
            "no"
        })
        .text(&active.join("; "));
        csv.text(&self.advisor.unmet(&advice.levels[1]).collect::<Vec<_>>().join("; ")).text("");
    }
}

fn added(advisor: &Advisor) -> Vec<String> {
    let inputs = &advisor.inputs;
    let mut added = vec!["advice".to_owned()];
    added.extend(inputs.all[..inputs.settings].iter().map(|input| format!("{}_was", input.name)));
    for objective in &advisor.objectives {
        let ends: &[_] = if matches!(objective.aim, Aim::Class { .. }) {
            &["_probability"]
        } else {
            &["", "_low", "_high"]
        };
        added.extend(["before", "after"].iter().flat_map(|time| {
            ends.iter().map(move |end| format!("{}_{time}{end}", objective.name))
        }));
    }
    added.extend(
        [
            "deviation_before",
            "deviation_after",
            "gower_distance",
            "stability",
            "reward",
            "stationary",
            "active_bounds",
            "out_of_tolerance_after",
            "outside_history",
        ]
        .map(String::from),
    );
    added
}
