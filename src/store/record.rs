//! `run.json`: what a run was started with, so that it can be resumed or queried later.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use input::{Remedy, Source, Wording, read_versioned, versioned};
use search::Method;
use serde::{Deserialize, Serialize};
use study::Study;
use vehicle::Vehicle;

use super::{Folder, file_name, portable};
use crate::Error;

const FILE: &str = "run.json";
const JOURNAL: &str = "evaluations.jsonl";
/// Holds a copy of an outside simulator's files, in a run that can be queried later.
const MODEL: &str = "simulator-files";
const OWN_FILES: [&str; 3] = [FILE, JOURNAL, "simulations"];
/// These say how long or how hard to work, and change no design's result.
const MAY_CHANGE: [&str; 7] = [
    "suspension",
    "vehicle",
    "evaluations",
    "simulator.jobs",
    "simulator.timeout_s",
    "simulator.retries",
    "simulator.keep_folders",
];

/// An input file as it was.
#[derive(Deserialize, Serialize)]
struct StoredFile {
    /// The file's name. Runs of earlier versions have its whole path.
    path: PathBuf,
    text: String,
}

/// How a run chooses the designs for its simulator. A resumed run must choose as it did before, or
/// it would find none of its stored simulations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Search {
    /// The method works on the study's model alone, as in every run that does not record this.
    #[default]
    Direct,
    /// The fit searches the built-in solver, corrected by the simulator.
    SpaceMapping,
}

/// The contents of `run.json`.
#[derive(Deserialize, Serialize)]
pub(crate) struct Record {
    job: String,
    /// The options that the designs depend on. The format spells each as its flag, such as `--seed`.
    options: IndexMap<String, String>,
    /// It is no option, so a resumed run takes it over and does not compare it.
    #[serde(default)]
    pub search: Search,
    study: StoredFile,
    suspension: Option<StoredFile>,
    /// A car's files, with its vehicle file first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    vehicle: Vec<StoredFile>,
    /// The CRC-32 of each of an outside simulator's files, by name.
    model_files: IndexMap<String, u32>,
    /// The folders that the study's text must not name.
    #[serde(skip)]
    private_folders: Vec<PathBuf>,
    /// Where the simulator's files are, if the run is to keep a copy of them.
    #[serde(skip)]
    files_to_keep: Vec<PathBuf>,
}

impl Record {
    /// A run of `job`, with the options that its designs depend on.
    pub fn new<const N: usize>(
        job: &str,
        study: &Study,
        options: [(&str, String); N],
    ) -> Result<Self, Error> {
        let paths = study.simulator().map_or(&[][..], |simulator| simulator.model_files());
        let inputs = paths.iter().map(PathBuf::as_path).chain([study.source().path()]);
        let private_folders: Vec<_> = inputs
            .filter_map(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()))
            .chain(std::env::home_dir())
            .filter(|folder| folder.parent().is_some())
            .collect();
        let copy =
            |source: &Source, text| StoredFile { path: file_name(source.path()).into(), text };
        let mut model_files = IndexMap::new();
        for path in paths {
            let bytes = fs::read(path)
                .map_err(|cause| input::Error::in_file(path, format!("cannot be read: {cause}")))?;
            model_files.insert(file_name(path), crc32fast::hash(&bytes));
        }
        let self_contained = study.source_without_measured()?;
        let study_text = portable::without_folders(self_contained.text(), &private_folders);
        // Only an agent is asked for designs later, by `infer`.
        let has_agent = job == "infer"
            || options.iter().any(
                |option| matches!(option, ("--method", name) if name == Method::MorlDb.name()),
            );
        Ok(Self {
            job: job.to_owned(),
            options: options.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            search: Search::Direct,
            study: copy(study.source(), study_text),
            suspension: study.suspension_source().map(|file| copy(file, file.text().to_owned())),
            vehicle: (study.vehicle().into_iter().flat_map(Vehicle::files))
                .map(|(name, text)| StoredFile { path: name.into(), text })
                .collect(),
            model_files,
            private_folders,
            files_to_keep: if has_agent { paths.to_vec() } else { Vec::new() },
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
        read_versioned(&folder.join(FILE).into())
    }

    /// The study as it was, whatever has become of its files. It cannot run an outside simulator.
    pub fn study(&self) -> Result<Study, Error> {
        let text = portable::without_model_files(&self.study.text);
        Ok(self.study_from(Source::new(&self.study.path, text)?)?)
    }

    /// The study of the run in `folder`, with its outside simulator's files as they were.
    ///
    /// A script may need what lies beside it, so the original files serve if they are beside the
    /// run or in the current folder, and unchanged. Otherwise the run's own copies do.
    pub fn study_to_simulate(&self, folder: &Path) -> Result<Study, Error> {
        let stored = self.study()?;
        if stored.simulator().is_none() {
            return Ok(stored);
        }
        let name = file_name(&self.study.path);
        let beside_run = std::path::absolute(folder).unwrap_or_default().with_file_name(&name);
        let (places, own) = ([beside_run, self.study.path.clone()], folder.join(MODEL).join(&name));
        let originals = places.iter().map(|path| Source::read(path));
        let copies = places.iter().chain([&own]).map(|path| Source::new(path, &self.study.text));
        let unchanged = |source: Result<Source, _>| {
            let study = self.study_from(source.ok()?).ok()?;
            let now =
                Self { options: self.options.clone(), ..Self::new(&self.job, &study, []).ok()? };
            self.differences(&now, Wording::default()).ok()?.is_empty().then_some(study)
        };
        originals.chain(copies).find_map(unchanged).ok_or_else(|| {
            let names: Vec<_> = self.model_files.keys().map(String::as_str).collect();
            let advice = format!(
                "the simulator's files are missing or have changed since the run; put {} beside \
                 this folder as they were, or start a new run",
                names.join(", ")
            );
            input::Error::in_file(folder, advice).into()
        })
    }

    fn study_from(&self, source: Source) -> Result<Study, input::Error> {
        let link =
            |model: Source, file: &StoredFile| model.with_linked(&file.path, file.text.as_str());
        let model = self.suspension.as_ref().or(self.vehicle.first()).map(StoredFile::source);
        Study::from_sources(source, model.transpose()?.map(|it| self.vehicle.iter().fold(it, link)))
    }

    /// Makes the folder of a new run that will write these `files`.
    pub fn start(
        &self,
        out: Option<&Path>,
        files: impl IntoIterator<Item = String>,
    ) -> Result<Folder, Error> {
        out.into_iter().try_for_each(|out| self.clear_failed_start(out))?;
        if let Some(out) = out.filter(|out| Self::is_in(out)) {
            let taken = input::Error::in_file(out, "holds a run, which is never replaced");
            return Err(taken
                .with(Remedy::option("choose another name, or continue it", "resume"))
                .into());
        }
        let folder = Folder::create(out, &self.job, files.into_iter().chain(self.own_files()))?;
        self.keep_model_files(&folder)?;
        folder.write(FILE, &versioned(self))?;
        Ok(folder)
    }

    /// Reopens the folder of the same run, and moves its results so far aside. In a folder that holds
    /// no run, a new one starts.
    pub fn resume(
        &self,
        out: &Path,
        files: impl IntoIterator<Item = String>,
        wording: Wording,
    ) -> Result<Folder, Error> {
        self.clear_failed_start(out)?;
        if !Self::is_in(out) {
            return self.start(Some(out), files);
        }
        let differences = Self::read(out)?.differences(self, wording)?;
        if !differences.is_empty() {
            let message = format!(
                "cannot be resumed, since this run differs:\n  {}",
                differences.join("\n  ")
            );
            return Err(input::Error::in_file(out, message).into());
        }
        let folder = Folder::create(Some(out), &self.job, [""; 0])?;
        folder.set_aside(files.into_iter().map(|name| out.join(name)))?;
        Ok(folder)
    }

    /// Moves aside a run that never had a result, so that the corrected one may have its folder.
    fn clear_failed_start(&self, out: &Path) -> Result<(), Error> {
        if !ended_before_any_result(out) {
            return Ok(());
        }
        Folder::create(Some(out), &self.job, [""; 0])?
            .set_aside(self.own_files().map(|name| out.join(name)))
    }

    /// What a run's folder holds besides its results.
    fn own_files(&self) -> impl Iterator<Item = String> {
        OWN_FILES.map(String::from).into_iter().chain(self.copies())
    }

    /// The names in the run's folder of the simulator's files that it keeps.
    fn copies(&self) -> impl Iterator<Item = String> {
        self.files_to_keep.iter().map(|file| format!("{MODEL}/{}", file_name(file)))
    }

    fn keep_model_files(&self, folder: &Folder) -> Result<(), Error> {
        for (file, name) in self.files_to_keep.iter().zip(self.copies()) {
            let path = folder.path().join(name);
            // A copy keeps the permission to execute, which a program needs.
            let copied =
                fs::create_dir_all(folder.path().join(MODEL)).and_then(|()| fs::copy(file, &path));
            copied.map_err(|cause| Error::Output { path, cause })?;
        }
        Ok(())
    }

    /// Every way in which a later run differs from this one, in words.
    fn differences(&self, now: &Self, wording: Wording) -> Result<Vec<String>, input::Error> {
        // A run of an earlier version has the study's text with its folders.
        let written_in = self.study.path.parent().filter(|folder| folder.parent().is_some());
        let mut private = now.private_folders.clone();
        private.extend(written_in.map(Path::to_owned));
        let (before, after) = (self.settings(&private)?, now.settings(&private)?);
        let keys = before.keys().chain(after.keys().filter(|key| !before.contains_key(*key)));
        let changed = keys.filter(|key| {
            before.get(*key) != after.get(*key) && !MAY_CHANGE.contains(&key.as_str())
        });
        let shown = |value: Option<&String>| value.map_or("not given".to_owned(), Clone::clone);
        let mut differences: Vec<_> = changed
            .map(|key| {
                let name = key
                    .strip_prefix("--")
                    .map_or(key.clone(), |option| (wording.option)(option, None));
                format!("{name} was {} and is {}", shown(before.get(key)), shown(after.get(key)))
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

    fn settings(&self, private: &[PathBuf]) -> Result<IndexMap<String, String>, input::Error> {
        let mut settings = IndexMap::from([("the command".to_owned(), self.job.clone())]);
        settings.extend(self.options.clone());
        let study = portable::without_folders(&self.study.text, private);
        settings.extend(Source::new(&self.study.path, study)?.values());
        if let Some(suspension) = &self.suspension {
            settings.extend(
                suspension
                    .source()?
                    .values()
                    .into_iter()
                    .map(|(key, value)| (format!("the suspension's {key}"), value)),
            );
        }
        for StoredFile { path, text } in &self.vehicle {
            let checksum = format!("{:08x}", crc32fast::hash(text.as_bytes()));
            settings.insert(format!("the checksum of the car's {}", path.display()), checksum);
        }
        Ok(settings)
    }

    fn changed_files(&self, now: &Self) -> impl Iterator<Item = String> {
        let changed =
            self.model_files.iter().filter(|(name, sum)| now.model_files.get(*name) != Some(sum));
        changed.map(|(name, _)| format!("the simulator's file {name} has changed"))
    }
}

/// Whether a folder holds a run that is over and has only failures, as after a mistyped command.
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

impl StoredFile {
    fn source(&self) -> Result<Source, input::Error> {
        Source::new(&self.path, self.text.as_str())
    }
}
