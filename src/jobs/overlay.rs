//! `jounce overlay`: two or more suspensions side by side.

use std::fmt;
use std::path::{Path, PathBuf};

use foundation::frame::Tables;
use input::Source;
use serde::Deserialize;
use suspension::{Overlay, OverlayFigures, Suspension};

use super::{Common, Saved};
use crate::report::terminal::{columns, shown};
use crate::store::Folder;
use crate::{Error, report};

/// What to overlay.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// Two or more suspension files. Differences are from the first
    #[arg(required = true)]
    pub suspensions: Vec<PathBuf>,
}

/// The designs' gradients and what differs between their files, and the folder that they were saved in.
pub type Summary = Saved<OverlayFigures>;

/// Reads suspensions, analyzes them and saves them side by side.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let read = |path: &PathBuf| Suspension::from_source(&Source::open(&common.open(path))?);
    let suspensions = options.suspensions.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    save(&Overlay::new(&suspensions)?, common.out.as_deref())
}

/// Writes the tables, the summary and the report to the folder `out`, or a fresh one.
pub fn save(overlay: &Overlay, out: Option<&Path>) -> Result<Summary, Error> {
    let tables = overlay.tables().into_iter().map(|(name, _)| format!("{name}.csv"));
    let files = tables.chain(["summary.json", "report.html"].map(String::from));
    let folder = Folder::create(out, "overlay", files)?;
    let summary = Saved { out: folder.path().to_owned(), figures: overlay.figures.clone() };
    folder.write_tables(overlay)?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::overlay(overlay))?;
    Ok(summary)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        super::analyze::shortfall(&self.lock_ups)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut header = vec![String::new(), String::new(), self.designs[0].clone()];
        header.extend(self.designs[1..].iter().flat_map(|name| [name.clone(), "change".into()]));
        let mut rows = vec![header];
        for gradient in self.gradients.values() {
            let mut row =
                vec![gradient.label.into(), gradient.unit.into(), shown(gradient.values[0])];
            let later = gradient.values.iter().zip(&gradient.differences).skip(1);
            row.extend(later.flat_map(|(&value, &difference)| [shown(value), shown(difference)]));
            rows.push(row);
        }
        writeln!(f, "{}", columns(&rows, 2))?;

        for (design, name) in self.designs.iter().enumerate().skip(1) {
            let changes = changes(self, design);
            if changes.is_empty() {
                writeln!(f, "{name} has the points and values of {}\n", self.designs[0])?;
            } else {
                writeln!(f, "From {} to {name}:\n{}", self.designs[0], columns(&changes, 2))?;
            }
        }
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}

/// A row for each point and value in which a design differs from the first.
fn changes(figures: &OverlayFigures, design: usize) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    let mut add = |key: String, change: String| rows.push(vec![format!("  {key}"), change]);
    let added_or_removed =
        |is_there: bool| String::from(if is_there { "added" } else { "removed" });
    for (name, point) in &figures.points {
        if point.positions[design] != point.positions[0] {
            let change = match point.moved_mm[design] {
                Some(moved_mm) => format!("moved {} mm", shown(moved_mm)),
                None => added_or_removed(point.positions[design].is_some()),
            };
            add(format!("points.{name}"), change);
        }
    }
    for (key, values) in figures.values.iter().filter(|(_, values)| values[design] != values[0]) {
        let change = match (&values[0], &values[design]) {
            (Some(first), Some(own)) => {
                format!("{} to {}", report::as_typed(first), report::as_typed(own))
            }
            (_, own) => added_or_removed(own.is_some()),
        };
        add(key.clone(), change);
    }
    rows
}
