//! Rides and roads that are made, changed, driven and tuned without any file on disk.

use foundation::frame::Tables;
use foundation::progress::unobserved;
use input::{Document, File, Source};
use jounce_tuning::file::{CarTable, RideFile, RoadTable};
use jounce_tuning::{
    MeasuredProfile, ProfileChoices, Ride, RoadRecipe, RoadShape, TuneSettings, Tuning,
};
use ride::{Signal, Spectrum};
use table::Csv;

const DYNO: &str = "velocity_m_per_s,force_N\n0.1,200\n1.0,1100\n";

fn passive_file() -> RideFile {
    let car = CarTable {
        body_mass_kg: 400.0,
        wheel_mass_kg: 50.0,
        spring_rate_n_per_mm: Some(20.0),
        tire_rate_n_per_mm: 180.0,
        damping_ns_per_m: Some(1300.0),
        ..CarTable::default()
    };
    let road = RoadTable {
        speed_km_per_h: 60.0,
        duration_s: Some(5.0),
        class: Some("B".into()),
        ..RoadTable::default()
    };
    RideFile { car, road, ..RideFile::default() }
}

fn class_c_table() -> String {
    let shape = RoadShape::Class("C".into(), Spectrum::FirstOrder);
    let road = RoadRecipe { shape, length_m: None, spacing_m: Some(0.1) }.generate(0).unwrap();
    Csv::from(&road.tables()[0].1).into_string()
}

#[test]
fn a_typed_ride_is_changed_with_every_check() {
    fn shareable(_: &(impl Send + Sync)) {}
    let mut ride = Ride::from_value(&passive_file()).unwrap();
    shareable(&ride);
    let travel =
        |ride: &Ride| ride.analyze(0).unwrap().response.figures.stationary.unwrap()[Signal::Travel];
    let on_class_b = travel(&ride);
    // Each class has four times the spectral density of the one before.
    ride.set("road.class", "C").unwrap();
    assert!((travel(&ride) / on_class_b - 2.0).abs() < 1e-12);

    let error = ride.set("car.body_mass_kg", -1).unwrap_err();
    assert_eq!(error.key(), Some("car.body_mass_kg"));
    assert_eq!(ride.car.body_mass, 400.0);
    let tables = ride.analyze(0).unwrap().tables();
    assert_eq!((tables[0].0.as_str(), tables[0].1.rows()), ("time", 5001));
}

#[test]
fn a_change_keeps_the_linked_files_that_were_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dyno.csv");
    std::fs::write(&path, DYNO).unwrap();
    let mut ride = Ride::from_value(&passive_file()).unwrap();
    ride.edit(|source| {
        source.remove("car.damping_Ns_per_m")?;
        source.set("car.damper_table", &path)
    })
    .unwrap();
    std::fs::remove_file(&path).unwrap();
    ride.set("road.speed_km_per_h", 80).unwrap();
    assert_eq!(ride.curve.force(0.1), 200.0);
    let other = folder.path().join("other.csv");
    assert_eq!(ride.set("car.damper_table", &other).unwrap_err().file(), Some(other.as_path()));
}

#[test]
fn the_best_ride_has_its_inputs_in_memory_and_the_tuned_figures() {
    let text = "[car]\nbody_mass_kg = 400\nwheel_mass_kg = 50\nspring_rate_N_per_mm = 20\n\
                tire_rate_N_per_mm = 180\ndamper_table = 'dyno.csv'\n\
                [road]\nspeed_km_per_h = 60\nduration_s = 10\nprofile = 'road.csv'\n\
                [tuning]\nmax_force_N = 1800";
    let source = Source::new("ride.toml", text)
        .unwrap()
        .with_linked("dyno.csv", DYNO)
        .with_linked("road.csv", class_c_table());
    let settings = TuneSettings { evaluations: Some(1000), ..TuneSettings::default() };
    let tuning = Ride::from_source(source).unwrap().tune(settings, &mut unobserved).unwrap();
    let Tuning::Regulator(regulator) = &tuning else { panic!("this ride has no valve") };
    let again = tuning.best_ride().unwrap().unwrap().analyze(0).unwrap();
    for signal in Signal::ALL {
        let ratio =
            again.response.figures.simulated[signal] / regulator.response.figures.simulated[signal];
        assert!((ratio - 1.0).abs() < 1e-6, "{signal:?}: {ratio}");
    }
}

#[test]
fn a_generated_road_is_rated_as_its_class() {
    let file = File::in_memory("road.csv", class_c_table());
    let measured = MeasuredProfile::open(&file, &ProfileChoices::default()).unwrap();
    assert_eq!(measured.clone().rate(0.0).unwrap_err().argument(), Some("segment"));
    let rating = measured.rate(100.0).unwrap();
    assert_eq!((rating.figures.iso_class, rating.figures.segment_iri_m_per_km.len()), ('C', 10));
}

#[test]
fn a_ride_file_is_advised_its_own_key() {
    let mut file = passive_file();
    (file.road.class, file.road.profile) = (None, Some("road.csv".into()));
    let tracks = "x_m,left_m,right_m\n0,0,0\n0.1,0,0\n";
    let error =
        Ride::from_source(Source::from_value(&file).unwrap().with_linked("road.csv", tracks))
            .unwrap_err();
    assert!(
        error.message().text.ends_with("pick one with `column` in the ride file's `[road]`"),
        "{error}"
    );
}
