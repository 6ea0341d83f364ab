//! A process file joined to its data.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use input::{Document, Error, Invalid, Source};
use table::Table;

use crate::columns::interleaved;
use crate::file::{AgentTable, Label, ProcessFile};
use crate::labels::{levels_of, numbered};
use crate::limits::Limits;
use crate::reader::{Reader, Role, read_inputs};
use crate::{Inputs, Joined, Objective, Split};

const LEAST_ROWS: usize = 20;
/// A longer history is thinned evenly. Networks of this size gain nothing from more.
const MOST_ROWS: usize = 200_000;

/// What was set, observed and measured: a process file with its tables, which may be in memory.
#[derive(Clone)]
pub struct History {
    /// What a row holds.
    pub inputs: Inputs,
    /// What is wanted.
    pub objectives: Vec<Objective>,
    /// The inputs of one row after another.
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
    source: Source,
    tables: Tables,
}

/// A process file's tables, and the keys that say which they are.
#[derive(Clone)]
struct Tables {
    names: Vec<PathBuf>,
    sheet: Option<String>,
    read: Arc<[Table]>,
}

impl Document for History {
    const LINKS: &[&str] = &["data"];
    const TABLE_LINKS: &[&str] = Self::LINKS;

    fn from_source(source: &Source) -> Result<Self, Error> {
        let file = ProcessFile::from_source(source)?;
        let open = |name| Table::open(&source.linked(name), file.sheet.as_deref());
        let tables = file.data.as_slice().iter().map(open).collect::<Result<Vec<_>, _>>()?;
        Self::new(source, &file, tables)
    }

    fn to_source(&self) -> Source {
        self.source.clone()
    }

    fn rebuilt(&self, source: &Source) -> Result<Self, Error> {
        let file = ProcessFile::from_source(source)?;
        let Tables { names, sheet, read } = &self.tables;
        // A file in memory may have new contents under its old name.
        let is_unchanged = |name: &PathBuf| {
            let (now, before) = (source.linked(name), self.source.linked(name));
            let contents = |file: &input::File| {
                file.memory()
                    .iter()
                    .find(|(own, _)| own == name)
                    .map(|(_, bytes)| bytes.as_ptr_range())
            };
            now.path() == before.path() && contents(&now) == contents(&before)
        };
        if file.data.as_slice() == names && file.sheet == *sheet && names.iter().all(is_unchanged) {
            Self::new(source, &file, read.clone())
        } else {
            Self::from_source(source)
        }
    }
}

impl History {
    /// Reads a process file and its tables.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_source(&Source::read(path)?)
    }

    /// From a file and the tables that it names.
    pub fn new(
        source: &Source,
        file: &ProcessFile,
        tables: impl Into<Arc<[Table]>>,
    ) -> Result<Self, Error> {
        let tables = Tables {
            names: file.data.as_slice().to_vec(),
            sheet: file.sheet.clone(),
            read: tables.into(),
        };
        let joined = Joined::new(tables.read.clone(), file.join_on.as_deref())?;
        let mut reader = Reader::new(source, joined);
        let (mut objectives, mut measured) = (Vec::new(), Vec::new());
        for (name, table) in &file.objectives {
            let class = table.class.as_ref().map(Label::text);
            let (values, levels) =
                reader.column(Role::Objectives, name, |_, _| table.class.is_some(), class)?;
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
        Ok(Self {
            inputs,
            objectives,
            rows,
            measured,
            places,
            split,
            warnings: reader.warnings,
            limits,
            join_on: file.join_on.clone(),
            agent: file.agent,
            source: source.clone(),
            tables,
        })
    }

    /// Where the process file stands. It is empty for one that was made in memory.
    pub fn path(&self) -> &Path {
        self.source.path()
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
