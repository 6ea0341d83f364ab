//! The `[simulator]` table: which command, and how to run it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use input::{Invalid, Source};

use super::results::RESULT;
use crate::file::SimulatorTable;

/// The file in each simulation's folder that holds the design's variables.
pub(super) const DESIGN: &str = "design.json";
/// The file there that holds the design as a suspension, if the study has one.
pub(super) const SUSPENSION: &str = "suspension.toml";

/// An argument with one of these endings is taken to be the model's own script.
pub const SCRIPTS: [&str; 8] = ["py", "m", "jl", "r", "sh", "js", "bat", "cmd"];

/// The table, checked, with its defaults and absolute paths.
#[derive(Clone, Debug)]
pub(super) struct Settings {
    /// Empty if the model is a function.
    pub command: Vec<String>,
    /// Copied into each simulation's folder.
    pub files: Vec<PathBuf>,
    /// The files that the results depend on, as far as the study tells.
    pub model_files: Vec<PathBuf>,
    pub jobs: usize,
    pub time_limit: Duration,
    pub retries: usize,
    pub keep_folders: bool,
}

impl Settings {
    pub fn new(table: SimulatorTable, study: &Source) -> Result<Self, Invalid> {
        let beside = |name: &Path| {
            std::path::absolute(study.resolve(name)).ok().filter(|path| path.is_file())
        };
        let mut files = Vec::new();
        for name in &table.files {
            let missing =
                || Invalid::new("simulator.files", format!("there is no file {}", name.display()));
            files.push(beside(name).ok_or_else(missing)?);
        }

        let (mut command, mut model_files) = (Vec::new(), files.clone());
        for (index, argument) in table.command.iter().enumerate() {
            // What the simulation's own folder holds is meant before anything beside the study.
            let name = Path::new(argument.trim_start_matches("./"));
            let own = [DESIGN, SUSPENSION, RESULT].iter().any(|own| name == Path::new(own))
                || index > 0 && files.iter().any(|file| file.file_name() == Some(name.as_os_str()));
            let is_script = name.extension().is_some_and(|ending| {
                SCRIPTS.iter().any(|script| ending.eq_ignore_ascii_case(script))
            });
            // Any other argument may name an output, which must not land on a file beside the study.
            let path = beside(argument.as_ref()).filter(|_| !own && (is_script || index == 0));
            model_files.extend(path.clone().filter(|_| is_script || name.is_relative()));
            command.push(path.map_or(argument.clone(), |path| path.display().to_string()));
        }

        let (jobs, retries) =
            (table.jobs.unwrap_or(rayon::current_num_threads()), table.retries.unwrap_or(1));
        let seconds = table.timeout_s.unwrap_or(3600.0);
        Invalid::unless(
            (1..=1024).contains(&jobs),
            "simulator.jobs",
            "make this between 1 and 1024",
        )?;
        Invalid::unless(retries <= 100, "simulator.retries", "make this at most 100")?;
        Invalid::unless(
            seconds > 0.0 && seconds <= 1e8,
            "simulator.timeout_s",
            "make this above 0 and at most 1e8",
        )?;
        let (time_limit, keep_folders) =
            (Duration::from_secs_f64(seconds), table.keep_folders.unwrap_or(true));
        Ok(Self { command, files, model_files, jobs, time_limit, retries, keep_folders })
    }
}
