//! What a file states wins over what its numbers suggest, and what it does not state is not claimed.

use suspension::Output;

use crate::*;

const POUND: f64 = 4.448_221_615_260_5;

fn scaled(factor: f64) -> String {
    table(&CAR.map(|(name, at)| (name, at.map(|value| value * factor))))
}

#[test]
fn a_scale_model_stays_one() {
    let car = Car::of(&(case("model-car.csv") + "Wheelbase,257\nCG height,30\nSpring rate,0.4\n"));
    car.assert_points(&[("wheel_center", [0.0, 85.4, 31.92])]);
    car.assert_near("wheel.radius_mm", &[31.92]);
    car.assert_near("vehicle.wheelbase_mm", &[257.0]);
    car.assert_near("vehicle.cg_height_mm", &[30.0]);
    car.assert_near("spring.rate_N_per_mm", &[0.4]);
    Car::of(&case("model-car.csv")).assert_points(&[("wheel_center", [0.0, 85.4, 31.92])]);
}

#[test]
fn a_unit_counts_wherever_it_is_stated() {
    // Without their unit, these numbers would be taken for inches.
    let bare = scaled(0.05);
    let tables = [
        bare.replace("x,y,z", "x_cm,y_cm,z_cm"),
        bare.replace("x,y,z", "x,y,z\n,cm,cm,cm"),
        bare.replace('\n', ",cm\n").replace("z,cm", "z,unit"),
        format!("Units: cm; the origin is in the middle\n{bare}"),
        format!("All dimensions in centimetres\n{bare}"),
        format!("Our buggy in cm\n{bare}"),
        format!("{bare}All in cm\n"),
        "point,unit,x,y,z\n".to_owned()
            + &rows(&CAR, |name, [x, y, z]| {
                format!("{name},cm,{},{},{}", x / 20.0, y / 20.0, z / 20.0)
            }),
        format!("Hard points (cm)\n{bare}"),
    ];
    for text in tables {
        Car::of(&text).assert_near("points.wheel_center", &[0.0, 310.0, 115.0]);
    }
    Car::of(&scaled(1.0 / 304.8).replace("x,y,z", "X (ft),Y (ft),Z (ft)")).assert_points(&CAR);
    let front = table(&CAR).replace("x,y,z", "x_mm,y_mm,z_mm");
    let rear = scaled(1.0 / 25.4).replace("x,y,z", "x_in,y_in,z_in");
    let import = all_of(&format!("Front\n{front}Rear\n{rear}"));
    assert_eq!((import.suspensions.len(), import.warnings.len()), (2, 0));
    Car::new(&import.suspensions[1]).assert_points(&CAR);
}

#[test]
fn an_unknown_unit_or_an_unfit_number_is_an_error() {
    let cubits = table(&CAR).replace("x,y,z", "X (cubit),Y (cubit),Z (cubit)");
    let faults = [
        (cubits.clone(), "`cubit` is no known unit of length"),
        (format!("Units: cubits\n{}", table(&CAR)), "`cubits` is no known unit"),
        (case("preload.sub").replace("'mm'", "'cubit'"), "`cubit` is no known unit"),
        (case("radians.sub").replace("radians", "grads"), "unknown ANGLE `grads`"),
        (case("radians.sub").replace("-0.0175", "-0.5"), "is -28.6 deg in the file's unit"),
        (table(&CAR) + "Spring rate,20,stone/in\n", "`stone/in` is no known unit"),
        (table(&CAR).replace("x,y,z", "x_cubit,y_cubit,z_cubit"), "`cubit` is no known unit"),
        (table(&CAR).replace("x,y,z", "x,y,z\n,ell,ell,ell"), "`ell` is no known unit"),
        (table(&CAR).replace('\n', ",ell\n").replace("z,ell", "z,unit"), "`ell` is no known unit"),
        (table(&CAR) + "Toe in,10,min\n", "`min` is no known unit"),
        (table(&CAR) + "Wheelbase (cubit),3\n", "`cubit` is no known unit"),
        (table(&CAR) + "Tire diameter,20.5\n", "Tire diameter does not fit"),
    ];
    for (text, cause) in faults {
        assert!(refusal(&text).contains(cause), "{}", refusal(&text));
    }
    Car::with(&cubits, &Options { units: "mm".parse().ok(), ..Options::default() })
        .assert_points(&CAR);
    Car::of(&table(&CAR).replace("x,y,z", "X (global),Y (global),Z (global)")).assert_points(&CAR);
}

#[test]
fn declared_angle_units_count() {
    let car = Car::of(&case("radians.sub"));
    car.assert_near("wheel.camber_deg", &[(-0.0175_f64).to_degrees()]);
    car.assert_near("wheel.toe_deg", &[0.0035_f64.to_degrees()]);
    let book = include_bytes!("../cases/optimumk_radians.xlsx");
    let car = Car::new(&try_import("a.xlsx", book, &Options::default()).unwrap().suspensions[0]);
    car.assert_near("wheel.camber_deg", &[(-0.035_f64).to_degrees()]);
    car.assert_near("wheel.toe_deg", &[(-0.0087_f64).to_degrees()]);
    Car::of(&(table(&CAR) + "Angles in radians\nCamber,-0.035\n"))
        .assert_near("wheel.camber_deg", &[(-0.035_f64).to_degrees()]);
}

#[test]
fn a_spring_is_read_in_any_of_adams_units() {
    let rates = [("dyne", 30.0), ("foot", 1e3 * POUND / 152.4), ("kpound", 1e3 * POUND / 101.6)];
    for (name, rate) in rates {
        Car::of(&case(&format!("{name}.spr"))).assert_near("spring.rate_N_per_mm", &[rate]);
    }
}

#[test]
fn a_subsystem_keeps_its_preload_and_finds_its_spring() {
    let car = Car::of(&case("preload.sub"));
    car.assert_near("spring.preload_N", &[9000.0]);
    assert!(car.assumes("spring.rate"));

    let folder = tempfile::tempdir().unwrap();
    let installed =
        case("preload.sub").replace("'preload'", "'installed_length'").replace("9000", "180");
    for (table, name, text) in
        [("springs", "a.spr", case("dyne.spr")), ("subsystems", "a.sub", installed)]
    {
        let table = folder.path().join(format!("{table}.tbl"));
        std::fs::create_dir(&table).unwrap();
        std::fs::write(table.join(name), text).unwrap();
    }
    let path = folder.path().join("subsystems.tbl/a.sub");
    let import = import(&path.into(), &Options::default()).unwrap();
    let car = Car::new(&import.suspensions[0]);
    car.assert_near("spring.rate_N_per_mm", &[30.0]);
    car.assert_near("spring.preload_N", &[30.0 * (300.0 - 180.0)]);
}

#[test]
fn a_loose_resemblance_claims_no_point() {
    let names = [
        "Sprung ride height point",
        "Spring test point",
        "String pot lower",
        "Sprint point",
        "Lower spring scale pad",
        "Damper pot lower",
        "Spring load cell mount",
    ];
    for name in names {
        let car = Car::of(&case("loose-name.csv").replace(names[0], name));
        assert!(car.assumes("points.spring_lower"), "{name}");
        car.assert_says(&format!("line 12: {name}"));
    }
    assert!(
        refusal(&table(&CAR).replace("uca_front", "Fuel cell top front"))
            .contains("no row for `uca_front`")
    );
    let wordy = table(&CAR).replace("lca_outer", "Lower ball joint (Aurora AM6 from our sponsor)");
    Car::of(&wordy.replace("spring_", "Ohlins damper ")).assert_points(&CAR);
}

#[test]
fn extra_coordinates_make_no_second_car() {
    let beside = |titles: &str, other: fn([f64; 3]) -> [f64; 3], count: usize| {
        let row = |(name, at): &Point, index| {
            let extra = other(*at)
                .map(|value| if index < count { value.to_string() } else { String::new() });
            format!("{name},{},{}\n", at.map(|value| value.to_string()).join(","), extra.join(","))
        };
        let rows: String = CAR.iter().zip(0..).map(|(point, index)| row(point, index)).collect();
        format!("{titles}\nname,x,y,z,x,y,z\n{rows}")
    };
    let shifted = CAR.map(|(name, [x, y, z])| (name, [x + 40.0, y, z]));
    let tables = [
        beside(",Position,,,Second point", |[x, y, z]| [x + 40.0, y, z], 11),
        beside(",Position,,,Second point", |[x, y, z]| [x + 40.0, y, z], 4),
        "Tolerance,,,Nominal\nx,y,z,x,y,z\n".to_owned()
            + &rows(&CAR, |name, [x, y, z]| format!("1,1,1,{x},{y},{z},{name}")),
        rows(&CAR, |name, [x, y, z]| format!("{name},{x},{y},{z}\n{name} z point,{x},{y},999")),
        table(&CAR) + "Steering wheel,500,0,600\nWheel arch top,0,620,500\n",
        beside(",Position,,,Play", |_| [0.5; 3], 11),
        beside("", |at| at.map(|value| value / 25.4), 11),
        format!("Bolt axis points\n{}Positions\n{}", table(&shifted), table(&CAR)),
        table(&CAR) + &table(&shifted),
        table(&CAR) + &rows(&shifted, |name, [x, y, z]| format!("{name} bolt axis,{x},{y},{z}")),
    ];
    for text in tables {
        println!("{text}");
        Car::of(&text).assert_points(&CAR);
    }
    for name in ["bolt-axis-columns.csv", "bolt-axis-rows.csv"] {
        let points = [("lca_front", [-140.0, 380.0, 150.0]), ("wheel_center", [0.0, 790.0, 290.0])];
        Car::of(&case(name)).assert_points(&points);
    }
}

#[test]
fn a_refusal_gives_the_true_cause() {
    assert!(refusal(&case("no-tie-rod.csv")).contains("has no tie rod"));
    assert!(refusal(&case("no-names.csv")).contains("has coordinates, but no names"));
}

fn adams_axes() -> Options {
    Options { axes: "adams".parse().ok(), ..Options::default() }
}

#[test]
fn a_spring_stays_on_its_link() {
    let car = Car::with(&case("spring-on-link.csv"), &adams_axes());
    car.assert_says("spring_lower = \"lower_b\"");
    assert_close(car.at_rest(Output::MotionRatio), 0.582, 0.002);
    let on_upright = case("spring-on-link.csv").replace("48,588,158", "48,700,260");
    Car::with(&on_upright, &adams_axes()).assert_says("spring_lower = \"upright\"");
}

#[test]
fn a_spring_on_an_a_arm_among_links_moves_as_on_that_arm() {
    let split = table(&CAR)
        .replace("uca_outer", "Upper rear link outer,11.01,560,325\nUpper front link outer");
    let (links, arms) = (Car::of(&split), Car::of(&table(&CAR)));
    links.assert_says("five_link");
    assert_close(links.at_rest(Output::MotionRatio), arms.at_rest(Output::MotionRatio), 1e-3);
}

#[test]
fn five_links_keep_their_rocker() {
    let rocker = "Pushrod outer,0,570,160\nPushrod inner,0,275,480\nRocker pivot,0,210,440\n\
                  Shock bellcrank,0,215,520\nShock chassis,0,30,510\n";
    let arms = (table(&CAR[..9]) + rocker).replace("Pushrod outer", "Pushrod upright");
    let split =
        arms.replace("uca_outer", "Upper rear link outer,11.6,560,325\nUpper front link outer");
    let (links, arms) = (Car::of(&split), Car::of(&arms));
    assert!(!links.assumes("points.spring"));
    assert_close(links.at_rest(Output::MotionRatio), arms.at_rest(Output::MotionRatio), 0.01);
}

#[test]
fn a_coil_over_moves_with_its_damper() {
    let damper = table(&CAR).replace("spring_", "damper_");
    // 40% and 90% of the way up the damper.
    let coil_over = Car::of(
        &(damper.clone() + "Spring seat lower,0.8,428,298\nSpring seat upper,4.3,313,483\n"),
    );
    let ratio = Car::of(&damper).at_rest(Output::MotionRatio);
    assert_close(coil_over.at_rest(Output::MotionRatio), ratio, 1e-9);
    let apart = Car::of(&(damper + "Spring seat lower,60,400,130\nSpring seat upper,60,380,400\n"));
    apart.assert_points(&[("spring_lower", [60.0, 400.0, 130.0])]);
}

#[test]
fn a_spring_beside_a_strut_stays_on_the_arm() {
    let strut = [
        ("Strut top", [20.0, 500.0, 640.0]),
        ("Strut lower", [0.0, 550.0, 240.0]),
        ("Spring lower", [0.0, 420.0, 130.0]),
        ("Spring upper", [0.0, 400.0, 380.0]),
    ];
    let car = Car::of(&table(&[&CAR[..3], &CAR[6..9], &strut].concat()));
    car.assert_says("spring_lower = \"lca\"");
    // The seat is 55% of the way from the arm's axis to its ball joint.
    assert_close(car.at_rest(Output::MotionRatio), 0.55, 0.05);
}
