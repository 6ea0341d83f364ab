//! The reports of `export`: what was written, and in which axes.

use std::path::Path;

use exchange::export::Export;

use super::page::{Block, Page, Section};
use super::table::{Cell, Row, Table};
use crate::model_export::{ModelExport, describe_signals};

/// The report of a suspension's export. The last part of `source` heads it.
pub fn export(source: &Path, export: &Export) -> String {
    let table = export.points().map(|points| {
        let rows = points.rows().map(|(name, at)| {
            let [x, y, z] = at.map(|value| Cell::number(value.to_string()));
            Row::from([Cell::text(name), x, y, z])
        });
        Block::Table(Table::new(&points.header().each_ref().map(String::as_str), &[], rows))
    });
    let sections = [
        written(export.file_name(), export.figures().description()),
        Section::new("Hard points", table),
    ];
    Page::new("Export", source, Vec::new(), sections).render()
}

/// The report of a model's export. The last part of `source` heads it.
pub fn model_export(source: &Path, model: &ModelExport) -> String {
    let signals = describe_signals(&model.portable.inputs, &model.portable.outputs);
    Page::new("Export", source, Vec::new(), [written(&model.file_name(), signals)]).render()
}

/// The section that names the file and describes it.
fn written(file_name: &str, description: Vec<String>) -> Section {
    let lines = [format!("Wrote {file_name}")].into_iter().chain(description);
    Section::new("Written", lines.map(|line| Block::text(&line)))
}
