//! `run.json`: what a run was started with, so that it can be resumed or queried later.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use input::{Source, read_versioned, versioned};
use serde::{Deserialize, Serialize};
use study::Study;

use super::Folder;
use crate::Error;

const FILE: &str = "run.json";
const JOURNAL: &str = "evaluations.jsonl";
const OWN_FILES: [&str; 3] = [FILE, JOURNAL, "simulations"];
/// These say how long or how hard to work, and change no design's result.
const MAY_CHANGE: [&str; 6] = [
    "suspension",
    "evaluations",
    "simulator.jobs",
    "simulator.timeout_s",
    "simulator.retries",
    "simulator.keep_folders",
];

/// An input file as it was.
#[derive(Deserialize, Serialize)]
struct Copy {
    path: PathBuf,
    text: String,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Record {
    job: String,
    options: IndexMap<String, String>,
    study: Copy,
    suspension: Option<Copy>,
    /// The CRC-32 of each of an outside simulator's files, by name.
    model_files: IndexMap<String, u32>,
}

impl Record {
    /// A run of `job`, with the options that its designs depend on.
    pub fn new<const N: usize>(
        job: &str,
        study: &Study,
        options: [(&str, String); N],
    ) -> Result<Self, Error> {
        let copy = |source: &Source| Copy {
            path: std::path::absolute(source.path())
                .unwrap_or_default()
                .to_string_lossy()
                .as_ref()
                .into(),
            text: source.text().to_owned(),
        };
        let mut model_files = IndexMap::new();
        for path in study.simulator().map_or(&[][..], |simulator| simulator.model_files()) {
            let bytes = fs::read(path)
                .map_err(|cause| input::Error::in_file(path, format!("cannot be read: {cause}")))?;
            model_files.insert(
                path.file_name().unwrap_or_default().display().to_string(),
                crc32fast::hash(&bytes),
            );
        }
        Ok(Self {
            job: job.to_owned(),
            options: options.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            study: copy(study.source()),
            suspension: study.suspension_source().map(copy),
            model_files,
        })
    }

    /// Whether a folder holds a run.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    pub fn read(folder: &Path) -> Result<Self, input::Error> {
        if !Self::is_in(folder) {
            return Err(input::Error::in_file(
                folder,
                format!("is not a run's folder: it has no {FILE}"),
            ));
        }
        read_versioned(&folder.join(FILE))
    }

    /// The study as it was, whatever has become of its files. An outside simulator's must be unchanged.
    pub fn study(&self) -> Result<Study, Error> {
        let study = Study::from_sources(
            self.study.source()?,
            self.suspension.as_ref().map(Copy::source).transpose()?,
        )?;
        let now = Self::new(&self.job, &study, [])?;
        match self.changed_files(&now).next() {
            Some(change) => Err(Error::option(format!(
                "since the run, {change}; restore it, or start a new run"
            ))),
            None => Ok(study),
        }
    }

    /// Makes the run's folder for these `files`. To `resume`, the folder may hold the same run,
    /// whose results so far are moved aside.
    pub fn start(
        &self,
        out: Option<&Path>,
        files: impl IntoIterator<Item = String>,
        resume: bool,
    ) -> Result<Folder, Error> {
        let mut files: Vec<_> = files.into_iter().collect();
        if let Some(out) = out.filter(|out| ended_before_any_result(out)) {
            let folder = Folder::create(Some(out), &self.job, [""; 0])?;
            folder.set_aside(OWN_FILES.map(|name| out.join(name)))?;
        }
        if let Some(out) = out.filter(|out| Self::is_in(out)) {
            if !resume {
                let advice = "holds a run, which is never replaced; choose another name, or continue it with --resume";
                return Err(input::Error::in_file(out, advice).into());
            }
            let differences = Self::read(out)?.differences(self)?;
            if !differences.is_empty() {
                let list = differences.join("\n  ");
                return Err(input::Error::in_file(
                    out,
                    format!("cannot be resumed, since this run differs:\n  {list}"),
                )
                .into());
            }
            let folder = Folder::create(Some(out), &self.job, [""; 0])?;
            folder.set_aside(files.iter().map(|name| out.join(name)))?;
            return Ok(folder);
        }
        files.extend(OWN_FILES.map(String::from));
        let folder = Folder::create(out, &self.job, &files)?;
        folder.write(FILE, &versioned(self))?;
        Ok(folder)
    }

    /// Every way in which a later run differs from this one, in words.
    fn differences(&self, now: &Self) -> Result<Vec<String>, input::Error> {
        let (before, after) = (self.settings()?, now.settings()?);
        let keys = before.keys().chain(after.keys().filter(|key| !before.contains_key(*key)));
        let changed = keys.filter(|key| {
            before.get(*key) != after.get(*key) && !MAY_CHANGE.contains(&key.as_str())
        });
        let shown = |value: Option<&String>| value.map_or("not given".to_owned(), Clone::clone);
        let mut differences: Vec<_> = changed
            .map(|key| {
                format!("{key} was {} and is {}", shown(before.get(key)), shown(after.get(key)))
            })
            .collect();
        // The order of the variables and targets is that of the stored numbers.
        let listed = |key: &&String| {
            ["variables.", "targets.", "constraints."].iter().any(|table| key.starts_with(table))
        };
        let entries = |settings: &IndexMap<String, String>| {
            let mut entries: Vec<_> = settings
                .keys()
                .filter(listed)
                .filter_map(|key| Some(key.rsplit_once('.')?.0.to_owned()))
                .collect();
            entries.dedup();
            entries
        };
        if differences.is_empty() && entries(&before) != entries(&after) {
            differences
                .push("the variables, targets or constraints are in another order".to_owned());
        }
        differences.extend(self.changed_files(now));
        Ok(differences)
    }

    fn settings(&self) -> Result<IndexMap<String, String>, input::Error> {
        let mut settings = IndexMap::from([("the command".to_owned(), self.job.clone())]);
        settings.extend(self.options.clone());
        settings.extend(self.study.source()?.values());
        if let Some(suspension) = &self.suspension {
            settings.extend(
                suspension
                    .source()?
                    .values()
                    .into_iter()
                    .map(|(key, value)| (format!("the suspension's {key}"), value)),
            );
        }
        Ok(settings)
    }

    fn changed_files(&self, now: &Self) -> impl Iterator<Item = String> {
        let changed =
            self.model_files.iter().filter(|(name, sum)| now.model_files.get(*name) != Some(sum));
        changed.map(|(name, _)| format!("the simulator's file {name} has changed"))
    }
}

/// As after a mistyped command, or a script that fails on every design: the corrected one may have the folder.
fn ended_before_any_result(folder: &Path) -> bool {
    let Ok(journal) = fs::File::open(folder.join(JOURNAL)) else { return false };
    let is_running = matches!(journal.try_lock(), Err(fs::TryLockError::WouldBlock));
    let is_failure = |line: String| {
        serde_json::from_str::<serde_json::Value>(&line)
            .is_ok_and(|line| line["failure"].is_string())
    };
    let has_no_result =
        BufReader::new(journal).lines().skip(1).all(|line| line.is_ok_and(is_failure));
    !is_running && has_no_result && !folder.join("summary.json").exists()
}

impl Copy {
    fn source(&self) -> Result<Source, input::Error> {
        Source::new(&self.path, self.text.as_str())
    }
}
