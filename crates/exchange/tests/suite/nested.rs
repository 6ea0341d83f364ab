//! Points under nested keys and in scripts, points that only imply others, and ADAMS's XML.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::*;

fn car_in(name: &str, contents: impl AsRef<[u8]>) -> Car {
    let import = try_import(name, contents, &Options::default()).unwrap();
    assert_eq!(import.suspensions.len(), 1, "{import:?}");
    Car::new(&import.suspensions[0])
}

/// The same car, beside other values, as each kind of file would hold it.
fn spellings() -> [(&'static str, String); 4] {
    let in_json = rows(&CAR, |name, [x, y, z]| {
        format!(r#"{{"name": "{name}", "position": {{"x": {x}, "y": {y}, "z": {z}}}}},"#)
    });
    [
        (
            "car.yaml",
            "units: mm\ndriver: Kim\nfront:\n  camber_deg: -2\n  points:\n".to_owned()
                + &rows(&CAR, |name, at| format!("    {name}: {at:?}")),
        ),
        (
            "car.toml",
            "gears = [2.8, 1.9, 1.4, 1.1]\n[front]\ncamber_deg = -2\n".to_owned()
                + &rows(&CAR, |name, [x, y, z]| {
                    format!("{name} = {{ x = {x}, y = {y}, z = {z} }}")
                }),
        ),
        (
            "car.json",
            format!(r#"{{"camber_deg": -2, "front": [{}]}}"#, in_json.trim().trim_end_matches(',')),
        ),
        (
            "car.m",
            "clear; half = 1/2; % all in mm\ncamber_deg = -4 * half;\n".to_owned()
                + &rows(&CAR, |name, [x, y, z]| {
                    format!("front.{name} = [{x}; ({} + 20) * half; {z}]';", 2.0 * y - 20.0)
                })
                + "for i = 1:3\n  plot(i)\nend\n",
        ),
    ]
}

#[test]
fn every_nested_spelling_gives_the_same_car() {
    for (name, text) in spellings() {
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let car = car_in(name, text);
            car.assert_points(&CAR);
            car.assert_near("wheel.camber_deg", &[-2.0]);
        }
    }
}

#[test]
fn the_reported_files_give_their_points() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let car = |name| car_in(name, std::fs::read(cases.join(name)).unwrap());
    for name in ["front.yml", "front.m", "axle-points.csv", "report.xlsx"] {
        car(name).assert_points(&[
            ("uca_rear", [120.0, 430.0, 335.0]),
            ("wheel_center", [0.0, 790.0, 290.0]),
        ]);
    }
    for name in ["axle-points.csv", "report.xlsx"] {
        assert_close(car(name).at_rest(Output::Camber), -2.0, 1e-3);
    }
    let with_semicolons = Car::of(&case("axle-points.csv").replace(',', ";"));
    assert_close(with_semicolons.at_rest(Output::Camber), -2.0, 1e-3);
    car("xlsx_named.xls").assert_points(&[("uca_rear", [250.0, 490.0, 530.0])]);
    car("spring.xml").assert_near("spring.rate_N_per_mm", &[30.0]);

    // An axis as a direction is the same hinge as one through a second point.
    let by_point = case("direction-row.csv").replace("axis,1,0,0", "axis,50,250,470");
    let ratio = Car::of(&by_point).at_rest(Output::MotionRatio);
    assert_close(car("direction-row.csv").at_rest(Output::MotionRatio), ratio, 1e-9);
}

const DAMPER_IN_XML: &str = r#"<?xml version="1.0"?><afc><Units>
    <UnitSetting name="length" current="meter"/><UnitSetting name="force" current="newton"/></Units>
    <DamperProperties method="nonLinear" rate="9"><Spline name="spline_data">
    -1 -1500 0 0 0.1 400 1 2500</Spline></DamperProperties></afc>"#;

#[test]
fn a_subsystem_is_followed_to_its_damper_and_its_stop() {
    let block = |kind, file| {
        format!(
            "[{kind}_ASSEMBLY]\n USAGE = 'main'\n SYMMETRY = 'left/right'\n PROPERTY_FILE = \
             'mdids://car/parts.tbl/{file}'\n DISTANCE_TYPE = 'clearance'\n USER_DISTANCE = 22.0\n"
        )
    };
    let subsystem = case("preload.sub") + &block("DAMPER", "d.xml") + &block("BUMPSTOP", "b.bum");
    let stop = "[MDI_HEADER]\n FILE_TYPE = 'bum'\n[UNITS]\n LENGTH = 'mm'\n FORCE = 'newton'\n\
                [CURVE]\n{disp force}\n 0 0\n 10 500\n 20 4000\n";
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("front.sub", &*subsystem), ("D.XML", DAMPER_IN_XML), ("b.bum", stop)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let import = import(&folder.path().join("front.sub").into(), &Options::default()).unwrap();
    let car = Car::new(&import.suspensions[0]);
    car.assert_near("bump_stop.gap_mm", &[22.0]);
    car.assert_says("4000");
    let alone = try_import("d.xml", DAMPER_IN_XML, &Options::default()).unwrap().dyno_table;
    assert!(alone.as_ref().unwrap().contains("2500"), "{alone:?}");
    assert_eq!(import.dyno_table, alone);
}

#[test]
fn a_script_that_grows_without_end_is_refused() {
    let deep = format!("a = {}1{};", "(".repeat(100_000), ")".repeat(100_000));
    let doubling = "a = [1 2 3];\n".to_owned() + &"a = [a a];\n".repeat(200);
    let copying = "a.p = [1 2 3];\n".to_owned() + &"a.x = a; a.y = a;\n".repeat(200);
    for script in [deep, doubling, copying, "x = 1;\n".repeat(200_000)] {
        let error = try_import("car.m", script, &Options::default()).unwrap_err();
        assert!(error.contains("car.m"), "{error}");
    }
}

/// `JOUNCE_FUZZ_ROUNDS` makes it a longer search.
#[test]
fn damaged_files_are_imported_or_refused_without_a_panic() {
    const PIECES: &str = "[|]|(|)|{|}|'|\"|%|%{|...|;|,|=|.|:|-|^|*|/|<|>|&a|*a|\n|\t|é|1e999|0|end|if |struct(|(0)|(9999999)";
    let pieces: Vec<_> = PIECES.split('|').collect();
    let rounds = std::env::var("JOUNCE_FUZZ_ROUNDS").map_or(150, |it| it.parse().unwrap());
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for (name, whole) in spellings().into_iter().chain([("d.xml", DAMPER_IN_XML.into())]) {
        let mut refused = 0;
        for _ in 0..rounds {
            let mut text: Vec<_> = whole.chars().collect();
            for _ in 0..random.random_range(1..4) {
                let from = random.random_range(0..text.len());
                let to = text.len().min(from + random.random_range(0..4));
                text.splice(from..to, pieces.choose(&mut random).unwrap().chars());
            }
            match try_import(name, String::from_iter(text), &Options::default()) {
                Ok(import) => import.suspensions.iter().for_each(|it| _ = Car::new(it)),
                Err(_) => refused += 1,
            }
        }
        assert!(0 < refused && refused < rounds, "{name}: {refused}");
    }
}

#[test]
fn a_comment_or_a_glossary_explains_a_short_name() {
    let numbered = |line: &dyn Fn(usize, Point) -> String| {
        String::from_iter(CAR.into_iter().enumerate().map(|(index, point)| line(index, point)))
    };
    let commented = numbered(&|index, (name, at)| format!("N{index}: {at:?} # {name}\n"));
    car_in("car.yml", commented).assert_points(&CAR);
    let points = numbered(&|index, (_, at)| format!("N{index} = {at:?}\n"));
    let glossary = numbered(&|index, (name, _)| format!("N{index} = '{name}, as built'\n"));
    car_in("car.toml", format!("{points}[descriptions]\n{glossary}")).assert_points(&CAR);
}

#[test]
fn members_take_their_ends_from_titles() {
    let members = [
        ("Low-Fore", 0, 2),
        ("Low-Aft", 1, 2),
        ("Up-Fore", 3, 5),
        ("Up-Aft", 4, 5),
        ("Tie/Toe", 6, 7),
    ];
    let cells = |point: usize| CAR[point].1.map(|it| it.to_string()).join(",");
    let lines = |line: &dyn Fn(&str, usize, usize) -> String| {
        members.map(|(name, inner, outer)| line(name, inner, outer)).join("\n")
    };
    let beside = lines(&|name, inner, outer| format!("{name},{},{}", cells(inner), cells(outer)));
    Car::of(&format!(",Inboard,,,Outboard,,\n,x,y,z,x,y,z\n{beside}\n")).assert_points(&CAR[..8]);
    let inboard = lines(&|name, inner, _| format!("{name},{}", cells(inner)));
    let outboard = lines(&|name, _, outer| format!("{name},{}", cells(outer)));
    let below = format!(",Inboard (P1),,\n,x,y,z\n{inboard}\n,Outboard (P2),,\n{outboard}\n");
    Car::of(&(below + "Unit vectors,,,\n")).assert_points(&CAR[..8]);

    // Without such titles, the ends at which the legs meet are outboard.
    let in_cells =
        lines(&|name, inner, outer| format!("{name};({});{}", cells(outer), cells(inner)));
    Car::of(&format!("Member;Point A;Point B\n{in_cells}\n")).assert_points(&CAR[..8]);
}

#[test]
fn numbers_beside_the_points_count_and_a_center_on_the_ground_is_the_patch() {
    let text = table(&CAR)
        .replace("point,x,y,z", "point,x,y,z,,,")
        .replace("210,115", "210,115,,staticCamber,-5")
        .replace("220,120", "220,120,,tireDiam,470")
        .replace("620,230", "620,0");
    let car = Car::of(&text);
    car.assert_near("wheel.camber_deg", &[-5.0]);
    car.assert_near("wheel.radius_mm", &[235.0]);
    assert_close(car.at_rest(Output::PatchZ), 0.0, 1e-4);
    assert_close(car.at_rest(Output::PatchY), 620.0, 1e-4);
}

#[test]
fn a_wheel_is_its_offset_inboard_of_its_axles_end() {
    let points = rows(&CAR[..8], |name, at| format!("{name}: {at:?}"));
    let wheel = "axle_inboard: [0, 600, 230]\naxle_outboard: [0, 650, 230]\nwheel: { offset: 30 }";
    let car = car_in("car.yaml", format!("{points}\n{wheel}\n"));
    car.assert_points(&[("wheel_center", [0.0, 620.0, 230.0])]);
}

#[test]
fn a_code_or_a_repeated_name_in_another_column_changes_nothing() {
    let coded = |name: &str, [x, y, z]: [f64; 3]| {
        let code = if name.starts_with("lca") { "F6" } else { "TBD" };
        format!("{code},hpl_{name},{x},{y},{z}")
    };
    Car::of(&format!("ID,Name,X,Y,Z\n{}\n", rows(&CAR, coded))).assert_points(&CAR);
    let repeated = rows(&CAR, |name, [x, y, z]| format!("{name},front_{name},{x},{y},{z}"));
    let bar = "dl_arm,front_dl_arm,20,450,140";
    Car::of(&format!("Name,ADAMS name,X,Y,Z\n{repeated}\n{bar}\n")).assert_points(&CAR);
}

#[test]
fn a_stated_sign_and_unit_count() {
    let points = rows(&CAR, |name, at| format!("{name}: {at:?}"));
    let values = "camber: { unit: deg (positive leans toward car), value: 1 }
toe: 0.2 # positive is toe out
tire_diameter: { unit: in, value: 18 }";
    let car = car_in("car.yaml", format!("{points}\n{values}\n"));
    car.assert_near("wheel.camber_deg", &[-1.0]);
    car.assert_near("wheel.toe_deg", &[-0.2]);
    car.assert_near("wheel.radius_mm", &[228.6]);
}
