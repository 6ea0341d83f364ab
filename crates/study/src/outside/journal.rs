//! Every finished simulation of a run, on disk as it arrives: a line of JSON each.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use input::Error;
use search::{Definition, Response};
use serde::{Deserialize, Serialize};

use super::health::Health;

const FILE: &str = "evaluations.jsonl";
const HEADER: &str = "{\"format\":\"jounce evaluations\",\"version\":1}\n";
const FLUSH_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Deserialize, Serialize)]
struct Line {
    design: Vec<f64>,
    /// The simulation's folder, from the run's. A function has none.
    folder: String,
    #[serde(flatten)]
    outcome: Outcome,
    /// The end of the response: the bands' residuals between their samples. The first release did
    /// not store these.
    #[serde(skip_serializing_if = "Option::is_none")]
    between_samples: Option<Vec<f64>>,
}

/// Turns a simulation's folder name, and its response up to the constraints, into a whole response.
type Complete<'a> = &'a dyn Fn(&str, Vec<f64>) -> Vec<f64>;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Response(Vec<f64>),
    Failure(String),
}

/// A design to ten digits of each range, so that a search that is replayed on a CPU that rounds
/// differently still finds its simulations.
pub(super) type Key = Vec<i64>;

pub(super) fn key_of(definition: &Definition, design: &[f64]) -> Key {
    let shares =
        definition.variables.iter().zip(design).map(|(variable, &value)| variable.to_unit(value));
    shares.map(|share| (share * 1e10).round() as i64).collect()
}

/// Where one simulation runs.
pub(super) struct SimulationFolder {
    /// From the run's folder.
    pub name: String,
    pub path: PathBuf,
}

#[derive(Debug)]
pub(super) struct Journal {
    pub health: Health,
    folder: PathBuf,
    file: File,
    responses: HashMap<Key, Response>,
    /// How many numbers of a response come before its residuals between the samples.
    sampled_len: usize,
    simulations: usize,
    flushed: Option<Instant>,
}

impl Journal {
    /// Opens a run's journal, or starts it. No other process can open it while this one has it.
    /// A new one starts as a copy of the `earlier` run's. Designs that failed are forgotten.
    pub fn open(
        folder: &Path,
        earlier: Option<&Path>,
        definition: &Definition,
        complete: Complete,
    ) -> Result<Self, Error> {
        let path = folder.join(FILE);
        let unusable = |cause: io::Error| Error::in_file(&path, format!("cannot be used: {cause}"));
        if let Some(earlier) = earlier.map(|run| run.join(FILE)).filter(|_| !path.exists()) {
            fs::copy(&earlier, &path)
                .map_err(|cause| Error::in_file(&earlier, format!("cannot be copied: {cause}")))?;
        }
        // Windows cannot shorten a file that is open for appending, nor read a locked one through
        // a second handle. So this one handle does everything.
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let mut file = options.open(&path).map_err(unusable)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::in_file(folder, "another run is using this folder"));
            }
            // A cluster's file system may have no locks.
            Err(TryLockError::Error(_)) | Ok(()) => {}
        }
        let mut health = Health::default();
        let (responses, whole) = read_lines(&file, &path, definition, complete, &mut health)?;
        // A kill may have left half a line.
        file.set_len(whole).and_then(|()| file.seek(SeekFrom::Start(whole))).map_err(unusable)?;
        if whole == 0 {
            file.write_all(HEADER.as_bytes()).map_err(unusable)?;
        }
        Ok(Self {
            health,
            folder: std::path::absolute(folder).map_err(unusable)?,
            file,
            responses,
            sampled_len: definition.constraint_range().end,
            simulations: 0,
            flushed: None,
        })
    }

    pub fn get(&self, key: &Key) -> Option<&Response> {
        self.responses.get(key)
    }

    /// Makes a new folder for one simulation.
    pub fn new_folder(&mut self) -> io::Result<SimulationFolder> {
        loop {
            self.simulations += 1;
            let name = format!("simulations/{}", self.simulations);
            let path = self.folder.join(&name);
            if !path.exists() {
                return fs::create_dir_all(&path).map(|()| SimulationFolder { name, path });
            }
        }
    }

    pub fn record(
        &mut self,
        key: Key,
        design: &[f64],
        folder: &str,
        response: Response,
    ) -> io::Result<()> {
        let (outcome, between_samples) = match &response {
            Ok(values) => {
                let (sampled, between) = values.split_at(self.sampled_len);
                (Outcome::Response(sampled.to_vec()), Some(between.to_vec()))
            }
            Err(failure) => (Outcome::Failure(failure.0.clone()), None),
        };
        let line = serde_json::to_string(&Line {
            design: design.to_vec(),
            folder: folder.to_owned(),
            outcome,
            between_samples,
        })? + "\n";
        self.file.write_all(line.as_bytes())?;
        self.responses.insert(key, response);
        // A quick function would spend all its time here. A kill loses nothing either way.
        if self.flushed.is_none_or(|then| then.elapsed() > FLUSH_INTERVAL) {
            self.file.sync_data()?;
            self.flushed = Some(Instant::now());
        }
        Ok(())
    }
}

impl Drop for Journal {
    /// Closing the file is not enough: workers that were forked meanwhile share its lock.
    fn drop(&mut self) {
        drop(self.file.unlock());
    }
}

/// The successes on every whole line, and those lines' length in bytes.
fn read_lines(
    file: &File,
    path: &Path,
    definition: &Definition,
    complete: Complete,
    health: &mut Health,
) -> Result<(HashMap<Key, Response>, u64), Error> {
    let unreadable = |cause: io::Error| Error::in_file(path, format!("cannot be read: {cause}"));
    let mut reader = BufReader::new(file);
    let (mut responses, mut text, mut whole) = (HashMap::new(), Vec::new(), 0);
    let sampled_len = definition.constraint_range().end;
    let between_len = definition.response_len() - sampled_len;
    for number in 1.. {
        text.clear();
        reader.read_until(b'\n', &mut text).map_err(unreadable)?;
        if text.last() != Some(&b'\n') {
            break;
        }
        whole += text.len() as u64;
        if number == 1 {
            if text != HEADER.as_bytes() {
                return Err(Error::in_file(path, "is damaged, or from a newer version of Jounce"));
            }
            continue;
        }
        let fits = |line: &Line| {
            line.design.len() == definition.variables.len()
                && !matches!(&line.outcome, Outcome::Response(values) if values.len() != sampled_len)
                && line.between_samples.as_ref().is_none_or(|values| values.len() == between_len)
        };
        let Some(line) = serde_json::from_slice(&text).ok().filter(fits) else {
            return Err(Error::in_file(
                path,
                format!("line {number} is damaged; delete it to simulate that design again"),
            ));
        };
        // The cause of a failure may have gone since, so those designs are simulated again.
        if let Outcome::Response(values) = line.outcome {
            let response = Ok(match line.between_samples {
                Some(between) => [values, between].concat(),
                None => complete(&line.folder, values),
            });
            health.note(0, &line.design, &response);
            responses.insert(key_of(definition, &line.design), response);
        }
    }
    Ok((responses, whole))
}
