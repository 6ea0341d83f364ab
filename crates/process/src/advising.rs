//! Advice for every row of a table.

use std::sync::Arc;

use foundation::frame::{Frame, Tables};
use foundation::progress::{Observer, Progress};
use input::Error;
use rayon::prelude::*;
use serde::Serialize;
use table::{Table, frame_of_rows};

use crate::cautions::{Cautions, cautions};
use crate::{Advice, AdviceTable, Advisor, Joined, Method, Status};

/// How many rows are advised between two reports of progress.
const BLOCK: usize = 256;

/// What was advised, in brief.
#[derive(Clone, Debug, Default, Serialize)]
pub struct AdviceFigures {
    /// How many rows were answered.
    pub rows: usize,
    /// Those that are predicted to be out of tolerance.
    pub flagged: usize,
    /// Those of them that got new settings.
    pub changed: usize,
    /// Those that are predicted to be out of tolerance even so.
    pub still_flagged: usize,
    /// Those that are too far from the history to be judged.
    pub outside_history: usize,
    /// The objectives on which the history shows no effect of the settings.
    pub left_out: Vec<String>,
    /// The table's columns that hold text or codes. The others hold numbers.
    pub text_columns: Vec<String>,
    /// Why there is no advice, if there is none.
    pub shortfall: Option<String>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
}

impl AdviceFigures {
    /// The figures before any row is counted, with the advisor's cautions.
    pub fn new(advisor: &Advisor) -> Self {
        let Cautions { warnings, shortfall } = cautions(advisor);
        Self { left_out: advisor.left_out.clone(), shortfall, warnings, ..Self::default() }
    }

    /// Counts one more row.
    pub fn count(&mut self, advisor: &Advisor, advice: &Advice) {
        let is_flagged = matches!(advice.status, Status::Advised | Status::NoBetterSettings);
        let [_, after] = &advice.levels;
        self.rows += 1;
        self.flagged += usize::from(is_flagged);
        self.changed += usize::from(advice.status == Status::Advised);
        self.still_flagged += usize::from(is_flagged && advisor.unmet(after).next().is_some());
        self.outside_history += usize::from(matches!(advice.status, Status::OutsideHistory(_)));
    }
}

/// Advice in the making, a block of rows at a time, for a table that is too long to hold all of it.
pub struct Advising {
    /// The rows.
    pub table: AdviceTable,
    /// The figures of the rows so far.
    pub figures: AdviceFigures,
    method: Method,
}

impl Advising {
    /// Joins the tables and reads the advisor's inputs from them.
    pub fn new(advisor: Arc<Advisor>, tables: Vec<Table>, method: Method) -> Result<Self, Error> {
        let mut figures = AdviceFigures::new(&advisor);
        let joined = Joined::new(tables, advisor.join_on.as_deref())?;
        let table = AdviceTable::new(advisor, joined, &mut figures.warnings)?;
        table.names(&mut figures.warnings);
        figures.text_columns = table.text_columns();
        Ok(Self { table, figures, method })
    }

    /// Whether every row has its advice.
    pub fn is_done(&self) -> bool {
        self.figures.rows == self.table.rows()
    }

    /// The advice for the next rows. Gives nothing if the observer stops it.
    pub fn next_block(&mut self, observer: Observer) -> Option<Vec<Advice>> {
        let first = self.figures.rows;
        let total = self.table.rows();
        observer(&Progress::of_stage("advising", first as f64 / total as f64)).continue_value()?;
        let advisor = self.table.advisor();
        let rows = (first..total.min(first + BLOCK)).into_par_iter();
        let block: Vec<_> =
            rows.map(|row| advisor.advise(self.table.inputs(row), self.method)).collect();
        for advice in &block {
            self.figures.count(advisor, advice);
        }
        Some(block)
    }
}

/// The advice for a whole table. Its table `advice` has the rows with their new settings.
pub struct Advised {
    /// The rows as they were given.
    pub table: AdviceTable,
    /// Each row's advice.
    pub advice: Vec<Advice>,
    /// The figures in brief.
    pub figures: AdviceFigures,
}

/// Advises on every row of a table, or of several that are joined. Gives `None` if the observer stops it.
pub fn advise(
    advisor: Arc<Advisor>,
    tables: Vec<Table>,
    method: Method,
    observer: Observer,
) -> Result<Option<Advised>, Error> {
    let mut advising = Advising::new(advisor, tables, method)?;
    let mut advice = Vec::new();
    while !advising.is_done() {
        let Some(block) = advising.next_block(observer) else { return Ok(None) };
        advice.extend(block);
    }
    Ok(Some(Advised { table: advising.table, advice, figures: advising.figures }))
}

impl Tables for Advised {
    fn tables(&self) -> Vec<(String, Frame)> {
        let names = self.table.names(&mut Vec::new());
        let frame =
            frame_of_rows(&names, &self.figures.text_columns, self.advice.len(), |row, csv| {
                self.table.write_row(row, &self.advice[row], csv);
            });
        vec![("advice".to_owned(), frame)]
    }
}
