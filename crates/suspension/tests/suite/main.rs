//! The solver and its input checks, through the public interface.

mod axles;
mod bad_input;
mod design_loads;
mod faults;
mod figures;
mod findings;
mod in_memory;
mod other_programs;
mod parts;
mod shortcuts;
mod sizes;

use std::path::{Path, PathBuf};

use input::Source;
use jounce_suspension::Suspension;

fn reference(name: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)
}

fn text_of(name: impl AsRef<Path>) -> String {
    std::fs::read_to_string(reference(name)).unwrap()
}

fn with_text(text: &str) -> Result<Suspension, input::Error> {
    Suspension::from_source(&Source::new("car.toml", text)?)
}

fn load(name: impl AsRef<Path>) -> Suspension {
    with_text(&text_of(name)).unwrap()
}

/// A file's text with every point moved.
fn with_points(text: &str, change: impl Fn([f64; 3]) -> [f64; 3]) -> String {
    let suspension = with_text(text).unwrap();
    let points: Vec<_> =
        suspension.points().map(|(name, at)| (format!("points.{name}"), change(at))).collect();
    Source::new("car.toml", text)
        .unwrap()
        .with_numbers(points.iter().map(|(key, point)| (key.as_str(), &point[..])))
}
