//! Tables with two axles, and the vehicle files that they must give.

use input::{Document, File};
use vehicle::{Figure, HandlingOptions, Vehicle};

use super::*;

/// The small car's corner under an `axle`'s name, so far back and so many times as large.
fn axle(name: &str, back: f64, scale: f64) -> String {
    rows(&CAR, |point, [x, y, z]| {
        format!("{name},{point},{},{},{}", scale * (x + back), scale * y, scale * z)
    })
}

fn two_axles(scale: f64, more: &str) -> String {
    let axles = axle("front", 0.0, scale) + &axle("rear", 1550.0, scale);
    format!("axle,point,x (mm),y (mm),z (mm)\n{axles}{more}")
}

/// The car of an import, whose assumptions are known to be listed and marked alike.
pub(super) fn car_of(import: &Import) -> (Vehicle, Vec<String>) {
    let imported = import.vehicle.as_ref().unwrap_or_else(|| panic!("{:?}", import.warnings));
    assert_eq!(imported.source.text().matches("# assumed").count(), imported.assumed.len());
    let key = |line: &input::Message| line.text.split(' ').next().unwrap().to_owned();
    (Vehicle::from_source(&imported.source).unwrap(), imported.assumed.iter().map(key).collect())
}

#[test]
fn points_alone_give_a_plausible_car_of_any_size_with_all_else_marked() {
    for (scale, masses_kg) in [(0.15, 0.5..3.0), (1.0, 200.0..500.0), (1.7, 1000.0..2500.0)] {
        let import = all_of(&two_axles(scale, ""));
        let (car, assumed) = car_of(&import);
        assert_close(car.file().wheelbase_mm, 1550.0 * scale, 1e-6);
        assert!(masses_kg.contains(&car.file().mass.total_kg), "{:?}", car.file());
        let stated = ["wheelbase_mm", "front.suspension", "rear.suspension"];
        for (key, _) in import.vehicle.unwrap().source.values() {
            assert_ne!(assumed.contains(&key), stated.contains(&key.as_str()), "{key}");
        }
        let figures = car.handling(HandlingOptions::default()).unwrap().summary.figures;
        assert_close(figures.get(Figure::FrontTravel), 0.0, 0.5);
        assert_close(figures.get(Figure::FrontDampingRatio), 0.35, 0.04);
        assert_close(figures.get(Figure::LateralLimit), 0.9, 0.2);
    }
}

#[test]
fn stated_numbers_are_taken_in_their_units() {
    let import = all_of(&two_axles(
        1.0,
        "Total mass (lb),600\nRear weight distribution (%),54\nCG height (mm),300\n\
         Roll inertia (kg m²),21\nPitch inertia,70,kg*m^2\nYaw inertia (kg mm2),80000000\n\
         Setup,Front,Rear\nUnsprung mass (kg),9,10\nDamping (Ns/mm),2.5,3\nTire rate (N/mm),100,120\n",
    ));
    let (car, assumed) = car_of(&import);
    assert_eq!(import.unused, [""; 0]);
    for (key, expected) in [
        ("mass.total_kg", &[272.1554][..]),
        ("mass.front_share", &[0.46]),
        ("mass.cg_height_mm", &[300.0]),
        ("mass.body_inertia_kg_m2", &[21.0, 70.0, 80.0]),
        ("front.unsprung_mass_kg", &[9.0]),
        ("rear.unsprung_mass_kg", &[10.0]),
        ("front.damping_Ns_per_m", &[2500.0]),
        ("rear.damping_Ns_per_m", &[3000.0]),
        ("rear.tire.vertical_rate_N_per_mm", &[120.0]),
    ] {
        assert_eq!(car.parameters().get(key).unwrap(), expected, "{key}");
        assert!(!assumed.iter().any(|it| it == key), "{key}");
    }
}

#[test]
fn a_number_without_its_unit_is_marked_and_one_that_is_not_understood_is_listed() {
    let more = "Total mass,280\nWeight distribution,47:53\nDamping (furlongs),3\n\
        Left weight distribution,51\nTotal weight rear (kg),150\n";
    let import = all_of(&two_axles(1.0, more));
    let (car, assumed) = car_of(&import);
    assert_eq!(car.file().mass.total_kg, 280.0);
    assert!(
        ["mass.total_kg", "mass.front_share"].iter().all(|key| assumed.contains(&(*key).into()))
    );
    assert_eq!(import.unused.len(), 4, "{:?}", import.unused);
}

#[test]
fn a_car_that_is_refused_leaves_the_suspensions_and_says_why() {
    let import = all_of(&two_axles(1.0, "Total mass (kg),280\nUnsprung mass (kg),60\n"));
    assert!(import.vehicle.is_none() && import.suspensions.len() == 2);
    let warning = &import.warnings[0].text;
    assert!(warning.contains("no vehicle file: front.unsprung_mass_kg: the masses"), "{warning}");
}

#[test]
fn unequal_corners_share_one_axle() {
    let left = axle("FL", 0.0, 1.0).replace("uca_outer,11,560", "uca_outer,11,563");
    let import = all_of(&[axle("FR", 0.0, 1.0), left, axle("RL", 1550.0, 1.0)].concat());
    let (car, _) = car_of(&import);
    assert_eq!(import.suspensions.len(), 3);
    assert_eq!(import.vehicle.unwrap().own_files[0].0, "front.toml");
    assert_eq!(car.parameters().get("front.points.uca_outer").unwrap()[1], 560.0);
    assert_eq!(car.parameters().get("front.left.points.uca_outer").unwrap()[1], 563.0);
    assert!(car.parameters().get("front.left.points.lca_outer").is_none());
}

#[test]
fn corners_of_two_designs_are_not_joined() {
    let import =
        all_of(&[axle("FR", 0.0, 1.0), axle("FL", 0.0, 1.2), axle("RL", 1550.0, 1.0)].concat());
    assert_eq!(car_of(&import).0.file().front.suspension, Path::new("front-right.toml"));
    assert!(import.warnings[0].text.contains("too unlike"));
}

#[test]
fn a_given_tire_is_copied_and_must_suit_a_whole_car() {
    let tir = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/road-car/tire.tir");
    let options = Options { tire: Some(File::from(&tir)), ..Options::default() };
    let import = try_import("car.csv", two_axles(1.5, ""), &options).unwrap();
    assert!(!car_of(&import).1.iter().any(|key| key.contains("tire")));
    let text = std::fs::read_to_string(&tir).unwrap();
    assert_eq!(import.vehicle.unwrap().own_files, [("tire.tir".to_owned(), text)]);

    let refusal = |text: String| try_import("car.csv", text, &options).unwrap_err();
    assert!(refusal(two_axles(0.3, "")).contains("a tire of the car's size"));
    assert!(refusal(table(&CAR)).contains("this option is for a whole car"));
}
