//! Import and export as calls that touch no file.

use foundation::frame::Tables;
use input::{File, Remedy};
use jounce_exchange::export::{Export, Format};
use jounce_exchange::{Axes, LengthUnit};

use crate::*;

fn in_memory(
    name: &str,
    contents: impl Into<Vec<u8>>,
    options: &Options,
) -> Result<Import, input::Error> {
    import(&File::in_memory(name, contents), options)
}

const SPRING: &str =
    "[UNITS]\nLENGTH = 'mm'\nFORCE = 'newton'\n[SPRING_DATA]\n[CURVE]\n0 0\n10 900\n";

#[test]
fn points_go_in_and_out_in_memory() {
    let imported = in_memory("car.csv", table(&CAR), &Options::default()).unwrap();
    let suspension = Car::new(&imported.suspensions[0]).suspension;
    let export = Export::new(&suspension, Format::Csv, Axes::default(), LengthUnit::Meter);
    assert_eq!(export.tables()[0].1.rows(), CAR.len());
    let again = in_memory("car.csv", export.to_bytes().unwrap(), &Options::default()).unwrap();
    Car::new(&again.suspensions[0]).assert_points(&CAR);
}

#[test]
fn a_subsystem_finds_its_spring_in_memory() {
    let export = Export::new(
        &Car::of(&table(&CAR)).suspension,
        Format::Adams,
        Axes::default(),
        LengthUnit::Millimeter,
    );
    let mut text = export.to_bytes().unwrap();
    text.extend(b"[NSPRING_ASSEMBLY]\nUSAGE = 'ride'\nPROPERTY_FILE = 'mdids://car/soft.spr'\n");
    let file = File::in_memory("car.sub", text).with_linked("soft.spr", SPRING);
    let imported = import(&file, &Options::default()).unwrap();
    Car::new(&imported.suspensions[0]).assert_near("spring.rate_N_per_mm", &[90.0]);
}

#[test]
fn a_spring_alone_goes_on_the_double_wishbone_example() {
    let imported = in_memory("soft.spr", SPRING, &Options::default()).unwrap();
    let points = |source: &Source| {
        source
            .values()
            .into_iter()
            .filter(|(key, _)| key.starts_with("points."))
            .collect::<Vec<_>>()
    };
    assert_eq!(points(&imported.suspensions[0].source), points(&example("double-wishbone")));
    assert_eq!(
        imported.warnings[0].remedies,
        [Remedy::option_as("give yours", "into", "SUSPENSION.toml")]
    );
}

#[test]
fn an_error_keeps_its_option_or_its_key() {
    let options = Options { bushing: vec!["spring_top".into()], ..Options::default() };
    let error = in_memory("car.csv", table(&CAR), &options).unwrap_err();
    assert_eq!((error.argument(), error.file()), (Some("bushing"), Some(Path::new("car.csv"))));

    let mut bushing = "[UNITS]\nLENGTH = 'mm'\nFORCE = 'newton'\nANGLE = 'deg'\n".to_owned();
    for curve in ["FX", "FY", "FZ", "TX", "TY", "TZ"] {
        bushing += &format!("[{curve}_CURVE]\n0 0\n1 5000\n");
    }
    let error = in_memory("a.bus", bushing, &options).unwrap_err();
    assert_eq!(
        (error.key(), error.file()),
        (Some("bushings.spring_top"), Some(Path::new("a.bus")))
    );
}
