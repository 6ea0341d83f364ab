//! Small files in other people's forms, and the suspensions that they must give.

mod car_chrono;
mod car_table;
mod chrono;
mod library;
mod links;
mod listings;
mod nested;
mod programs;
mod round_trip;
mod stated;
mod tables;

use std::path::Path;

use input::Source;
use jounce_exchange::{Import, Imported, Options, import};
use suspension::{LoadCase, Output, Suspension};

type Point = (&'static str, [f64; 3]);

/// A small racing car's right front corner.
const CAR: [Point; 11] = [
    ("lca_front", [-150.0, 210.0, 115.0]),
    ("lca_rear", [140.0, 220.0, 120.0]),
    ("lca_outer", [-6.0, 585.0, 130.0]),
    ("uca_front", [-120.0, 270.0, 275.0]),
    ("uca_rear", [125.0, 275.0, 268.0]),
    ("uca_outer", [11.0, 560.0, 325.0]),
    ("tierod_inner", [-70.0, 225.0, 150.0]),
    ("tierod_outer", [-78.0, 590.0, 172.0]),
    ("wheel_center", [0.0, 620.0, 230.0]),
    ("spring_lower", [-2.0, 520.0, 150.0]),
    ("spring_top", [5.0, 290.0, 520.0]),
];

fn example(name: &str) -> Source {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    Source::read(&examples.join(name).join("suspension.toml")).unwrap()
}

/// The text of a file in `tests/cases`.
fn case(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name))
        .unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

fn try_import(name: &str, contents: impl AsRef<[u8]>, options: &Options) -> Result<Import, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    import(&path.into(), options).map_err(|error| error.to_string())
}

fn all_of(text: &str) -> Import {
    try_import("car.csv", text, &Options::default()).unwrap()
}

fn refusal(text: &str) -> String {
    try_import("car.csv", text, &Options::default()).unwrap_err()
}

/// An imported suspension, which is known to run through every load case.
struct Car {
    imported: Imported,
    suspension: Suspension,
}

impl Car {
    fn new(imported: &Imported) -> Self {
        let source = Source::new("car.toml", imported.source.text()).unwrap();
        let suspension = Suspension::from_source(&source).unwrap();
        assert_eq!(suspension.analyze().lock_ups, []);
        Self { imported: imported.clone(), suspension }
    }

    fn with(text: &str, options: &Options) -> Self {
        let import = try_import("car.csv", text, options).unwrap();
        assert_eq!(import.suspensions.len(), 1, "{import:?}");
        Self::new(&import.suspensions[0])
    }

    fn of(text: &str) -> Self {
        Self::with(text, &Options::default())
    }

    #[track_caller]
    fn assert_near(&self, key: &str, expected: &[f64]) {
        let parameters = self.suspension.parameters();
        let slots = parameters
            .slots(key)
            .unwrap_or_else(|| panic!("{key}\n{}", self.imported.source.text()));
        let found = &parameters.values()[slots];
        let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
        assert!(is_near, "{key} is {found:?}, not {expected:?}\n{}", self.imported.source.text());
    }

    #[track_caller]
    fn assert_points(&self, points: &[Point]) {
        points.iter().for_each(|(name, at)| self.assert_near(&format!("points.{name}"), at));
    }

    #[track_caller]
    fn assert_says(&self, text: &str) {
        assert!(
            self.imported.source.text().contains(text),
            "{text}\n{}",
            self.imported.source.text()
        );
    }

    /// An output at zero travel.
    fn at_rest(&self, output: Output) -> f64 {
        self.suspension.analyze().curve(LoadCase::ParallelTravel, output).unwrap()[10]
    }

    fn assumes(&self, key: &str) -> bool {
        self.imported.assumed.iter().any(|line| line.text.starts_with(key))
    }
}

/// A row for each point.
fn rows(points: &[Point], row: impl Fn(&str, [f64; 3]) -> String) -> String {
    points.iter().map(|&(name, at)| row(name, at) + "\n").collect()
}

fn table(points: &[Point]) -> String {
    "point,x,y,z\n".to_owned() + &rows(points, |name, [x, y, z]| format!("{name},{x},{y},{z}"))
}
