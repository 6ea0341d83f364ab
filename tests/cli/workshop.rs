//! A folder to run commands in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A folder that holds the example.
pub struct Workshop(pub TempDir);

impl Workshop {
    pub fn new() -> Self {
        let workshop = Self(tempfile::tempdir().unwrap());
        workshop.summary("new double-wishbone .");
        workshop
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jounce"));
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    pub fn summary(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The message of a command that must end with `status`.
    pub fn failure(&self, arguments: &str, status: i32) -> String {
        let output = self.run(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{message}");
        message
    }

    /// Leaves it in `model`, and returns its history of 100 rows.
    pub fn train_small_process(&self) -> String {
        let row = |batch: u32| {
            let [heat, damp] = [37, 53].map(|step| f64::from(batch * step % 101) / 8.0);
            format!("{heat},{damp},{}\n", heat - 0.5 * damp)
        };
        let history = "heat,damp,gloss\n".to_owned() + &(0..100).map(row).collect::<String>();
        self.write("history.csv", &history);
        self.write("process.toml", "data = 'history.csv'\ncontrollable = ['heat']\nobserved = ['damp']\nobjectives.gloss = { target = 3, tolerance = 1 }");
        self.summary("process train process.toml --out model");
        history
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn numbers(&self, name: &str, column: &str) -> Vec<f64> {
        self.column(name, column).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    pub fn column(&self, name: &str, column: &str) -> Vec<String> {
        let text = self.read(name);
        let index =
            text.lines().next().unwrap().split(',').position(|name| name == column).unwrap();
        text.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().to_owned()).collect()
    }
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

pub fn copy_folder(from: &Path, to: &Path) {
    for file in files_in(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        // Writing anew leaves behind any permission that forbids changes.
        fs::write(copy, fs::read(file).unwrap()).unwrap();
    }
}
