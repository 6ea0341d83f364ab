//! A Chrono vehicle with round numbers, whose lumped masses can be worked out by hand.

use serde_json::{Value, json};
use vehicle::file::TireEntry;

use super::car_table::car_of;
use super::*;

/// The files of a car by their names in Chrono's data folder, as the keys of one object.
fn files() -> Value {
    let mut suspension: Value = serde_json::from_str(&case("chrono_preload.json")).unwrap();
    suspension["Spindle"]["Mass"] = json!(10);
    suspension["Spindle"]["Inertia"] = json!([0.1, 0.2, 0.1]);
    suspension["Link"] = json!({ "Mass": 8, "COM": [0, 0.8, 0] });
    suspension["Tierod"]["Location Chassis"] = json!([-0.2, 0.44, 0.025]);
    suspension["Shock"] = json!({
        "Location Chassis": [-0.04, 0.5, 0.35], "Location Arm": [0.0, 0.6, -0.15],
        "Damping Coefficient": 9000,
    });
    let axle = |x: f64, brake: &str| {
        json!({
            "Suspension Input File": "car/axle.json", "Suspension Location": [x, 0, 0.1],
            "Left Wheel Input File": "car/wheel.json", "Right Wheel Input File": "car/wheel.json",
            "Left Brake Input File": brake, "Right Brake Input File": brake,
            "Tire Input File": "car/tire.json",
        })
    };
    let mut front = axle(1.5, "car/large_brake.json");
    front["Steering Index"] = json!(0);
    front["Antirollbar Input File"] = json!("car/bar.json");
    front["Antirollbar Location"] = json!([1.25, 0, 0.1]);
    json!({
        "car/vehicle/car.json": {
            "Template": "WheeledVehicle",
            "Chassis": { "Input File": "car/chassis.json" },
            "Axles": [front, axle(-1.5, "car/small_brake.json")],
            "Driveline": { "Suspension Indexes": [0] },
        },
        "car/chassis.json": { "Components": [{
            // A quarter turn about z swaps the first two moments.
            "Centroidal Frame": { "Location": [0, 0, 0.35], "Orientation": [1, 0, 0, 1] },
            "Mass": 1248, "Moments of Inertia": [2000, 500, 2200],
        }]},
        "car/axle.json": suspension,
        "car/wheel.json": { "Mass": 12, "Inertia": [0.3, 0.5, 0.3] },
        "car/large_brake.json": { "Maximum Torque": 3000 },
        "car/small_brake.json": { "Maximum Torque": 1000 },
        "car/bar.json": {
            "Arm": { "Mass": 0, "Length": 0.6, "Width": 0.25 }, "Droplink": { "Height": -0.15 },
            "RSD": { "Spring Coefficient": 1800 },
        },
        "car/tire.json": {
            "Type": "Tire", "Template": "FialaTire", "Mass": 8, "Inertia": [0.4, 0.7, 0.4],
            "Fiala Parameters": {
                "Unloaded Radius": 0.33, "Vertical Stiffness": 343350, "CALPHA": 60000, "UMAX": 0.9,
            },
        },
    })
}

fn import_with(change: impl Fn(&mut Value)) -> Result<Import, String> {
    let (folder, mut files) = (tempfile::tempdir().unwrap(), files());
    change(&mut files);
    std::fs::create_dir_all(folder.path().join("car/vehicle")).unwrap();
    for (name, contents) in files.as_object().unwrap() {
        std::fs::write(folder.path().join(name), contents.to_string()).unwrap();
    }
    let path = folder.path().join("car/vehicle/car.json");
    import(&path.into(), &Options::default()).map_err(|error| error.to_string())
}

#[test]
fn the_lumped_car_has_the_mass_the_center_and_the_inertia_of_its_bodies() {
    let import = import_with(|_| {}).unwrap();
    let (car, assumed) = car_of(&import);
    // Each corner has 38 kg at its wheel center, of which half the link's 8 kg is sprung.
    let (sprung_at_wheels, height) = (16.0, 0.25_f64);
    let of_height = 1248.0 * sprung_at_wheels / (1248.0 + sprung_at_wheels) * height.powi(2);
    let [of_track, of_wheelbase] = [0.8_f64, 1.5].map(|arm| sprung_at_wheels * arm.powi(2));
    let inertia = [
        500.0 + of_track + of_height,
        2000.0 + of_wheelbase + of_height,
        2200.0 + of_track + of_wheelbase,
    ];
    for (key, expected) in [
        ("wheelbase_mm", &[3000.0][..]),
        ("mass.total_kg", &[1400.0]),
        ("mass.front_share", &[0.5]),
        ("mass.cg_height_mm", &[320.0 + 1e3 * height * 1248.0 / 1400.0]),
        ("mass.body_inertia_kg_m2", &inertia),
        ("rear.unsprung_mass_kg", &[34.0]),
        ("rear.damping_Ns_per_m", &[9000.0]),
        ("rear.wheel.radius_mm", &[320.0]),
        ("rear.tire.cornering_stiffness_N_per_deg", &[60000.0_f64.to_radians()]),
        ("front.brake_share", &[0.75]),
        ("front.drive_share", &[1.0]),
        ("front.anti_roll_bar.rate_Nm_per_deg", &[1800.0_f64.to_radians()]),
        ("front.points.arb_pivot", &[250.0, 600.0, 0.0]),
        ("front.points.droplink_outer", &[0.0, 600.0, -150.0]),
    ] {
        let found = car.parameters().get(key).unwrap();
        found
            .iter()
            .zip(expected)
            .for_each(|(&found, &it)| assert_close(found, it, 1e-5 * it.abs()));
        assert!(!assumed.iter().any(|it| it == key), "{key}");
    }
    assert_eq!(car.file().front.wheel_inertia_kg_m2, [0.8, 1.4]);
    assert!(matches!(car.file().rear.tire, TireEntry::Simple(tire) if tire.friction == 0.9));
    assert!(car.suspensions()[0].is_steered() && !car.suspensions()[1].is_steered());
    assert!(import.warnings[0].text.contains("takes the place of Chrono's FialaTire"));
}

#[test]
fn an_arm_is_unsprung_as_far_as_its_center_lies_out_along_it() {
    let import = import_with(|files| {
        let arm = &mut files["car/axle.json"]["Lower Control Arm"];
        // A fifth of the way from the front pivot to the ball joint.
        (arm["Mass"], arm["COM"]) = (json!(10), json!([0.16, 0.47, -0.16]));
    });
    assert_eq!(car_of(&import.unwrap()).0.file().front.unsprung_mass_kg, 36.0);
}

#[test]
fn all_that_depends_on_a_missing_tire_is_marked() {
    let import = import_with(|files| {
        for axle in files["car/vehicle/car.json"]["Axles"].as_array_mut().unwrap() {
            axle.as_object_mut().unwrap().remove("Tire Input File");
        }
    });
    let (_, assumed) = car_of(&import.unwrap());
    for key in
        ["mass.total_kg", "mass.cg_height_mm", "front.unsprung_mass_kg", "rear.tire.friction"]
    {
        assert!(assumed.iter().any(|it| it == key), "{key}");
    }
}

#[test]
fn each_kind_of_shock_gives_its_force() {
    let force_at = |keys: Value, velocity: f64| {
        let add = |files: &mut Value| {
            let shock = files["car/axle.json"]["Shock"].as_object_mut().unwrap();
            shock.extend(keys.as_object().unwrap().clone());
        };
        let Some(vehicle::file::DynoTable::Rows(rows)) =
            car_of(&import_with(add).unwrap()).0.file().front.damper_table.clone()
        else {
            panic!("it has no rows")
        };
        rows.into_iter().find(|row| row[0] == velocity).unwrap()[1]
    };
    let degressive = json!({ "Degressivity Compression": 2.5, "Degressivity Expansion": 1.25 });
    assert_eq!([-0.4, 0.4].map(|at| force_at(degressive.clone(), at)), [-1800.0, 2400.0]);
    assert_eq!(force_at(json!({ "Damping Curve Data": [[-1, -4000], [1, 7000]] }), 1.0), 7000.0);
    let rows = [[-1, -10, -3000, -3000], [0, 0, 0, 0], [1, 10, 5000, 5000]];
    assert_eq!(force_at(json!({ "Deformation": [0.2, 0.4, 0.7], "Map Data": rows }), 1.0), 5000.0);
}

#[test]
fn a_car_that_stands_beyond_the_usual_sweep_keeps_its_springs() {
    let import =
        import_with(|files| files["car/axle.json"]["Spring"]["Preload"] = json!(3500)).unwrap();
    let (car, _) = car_of(&import);
    assert!(car.suspensions()[0].load_cases().inputs(LoadCase::ParallelTravel)[0] < -70.0);
    assert!(import.vehicle.unwrap().conclusions[0].text.contains("mm into bump"));
    assert!(!Car::new(&import.suspensions[0]).assumes("spring."));
}

#[test]
fn springs_that_cannot_carry_the_car_are_set_to_and_marked() {
    let import =
        import_with(|files| files["car/axle.json"]["Spring"]["Preload"] = json!(90_000)).unwrap();
    car_of(&import);
    assert!(import.warnings.iter().any(|warning| warning.text.contains("cannot stand")));
    assert!(Car::new(&import.suspensions[0]).assumes("spring.corner_weight_N"));
}

#[test]
fn a_fault_names_its_file_and_its_key() {
    let vehicle = "car/vehicle/car.json";
    for (file, pointer, value, expected) in [
        (vehicle, "/Axles", json!([]), "car.json: has 0 axles"),
        (vehicle, "/Chassis/Input File", json!("gone.json"), "there is no file gone.json"),
        (vehicle, "/Axles/1/Suspension Location", json!([2, 0, 0]), "list the front one first"),
        (vehicle, "/Axles/1/Suspension Location", json!([2]), "`Axles 1 Suspension Location`"),
        ("car/wheel.json", "", json!({}), "wheel.json: has no `Inertia`"),
        ("car/chassis.json", "/Components/0/Mass", json!(-152), "no weight on one of its axles"),
        ("car/axle.json", "/Template", json!("Leaves"), "axle.json: is JSON, but not a Chrono"),
        ("car/tire.json", "/Type", json!("Wheel"), "whose `Type` is Tire"),
    ] {
        let change = |files: &mut Value| *files[file].pointer_mut(pointer).unwrap() = value.clone();
        let refusal = import_with(change).unwrap_err();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
