use jounce_exchange::{Axes, Options};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rust_xlsxwriter::Workbook;

use crate::*;

/// The points of `CAR`, in its order, as several teams would call them.
const DIALECTS: [&str; 6] = [
    "lca_front|lca_rear|lca_outer|uca_front|uca_rear|uca_outer|tierod_inner|tierod_outer|\
     wheel_center|lwr_strut_mount|top_mount",
    "Lower wishbone front pivot|Lower wishbone rear pivot|Lower wishbone outer ball joint|\
     Upper wishbone front pivot|Upper wishbone rear pivot|Upper wishbone outer ball joint|\
     Inner track rod ball joint|Outer track rod ball joint|Wheel centre point|\
     Damper wishbone end|Damper body end",
    "LCA Fore|LCA Aft|LBJ|UCA Fore|UCA Aft|UBJ|TRI|TRO|WC|Shock LCA|Shock Chassis",
    "lowerArmFwdInboard|lowerArmAftInboard|lowerArmOutboard|upperArmFwdInboard|upperArmAftInboard|\
     upperArmOutboard|rackEnd|steeringArm|hubCentre|coiloverBottom|coiloverTop",
    "LOWER WISHBNE FRNT|LOWER WISHBONE REAR|LOWER BALLJOINT|UPER WISHBONE FRONT|UPPER WISBONE REAR|\
     UPPER BALL JOINT|TIE ROD 2|TIE ROD 1|WHEEL CENTER|DAMPER A|DAMPER B",
    "CHAS_LowFor|CHAS_LowAft|UPRI_LowPnt|CHAS_UppFor|CHAS_UppAft|UPRI_UppPnt|CHAS_TiePnt|\
     UPRI_TiePnt|Wheel Center|NSMA_AttPnt_L|CHAS_AttPnt_L",
];

fn renamed(dialect: &'static str) -> Vec<Point> {
    dialect.split('|').zip(CAR).map(|(name, (_, at))| (name, at)).collect()
}

fn moved(points: &[Point], to: impl Fn([f64; 3]) -> [f64; 3]) -> Vec<Point> {
    points.iter().map(|&(name, at)| (name, to(at))).collect()
}

fn with_rows(extra: &[Point]) -> String {
    table(&[&CAR[..9], extra].concat())
}

#[test]
fn any_axes_unit_dialect_and_order_give_the_same_car() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        for (signs, unit) in (0..8).flat_map(|signs| [1.0, 10.0, 25.4, 1000.0].map(|u| (signs, u)))
        {
            let sign = |axis: usize| if signs >> axis & 1 == 0 { 1.0 } else { -1.0 };
            let names = renamed(DIALECTS[random.random_range(0..DIALECTS.len())]);
            let mut points = moved(&names, |at| order.map(|axis| sign(axis) * at[axis] / unit));
            points.shuffle(&mut random);
            Car::of(&table(&points)).assert_points(&CAR);
        }
    }
}

#[test]
fn a_unit_that_fits_no_vehicle_is_overruled_with_a_warning() {
    let text = table(&moved(&CAR, |[x, y, z]| [-x, y, z]));
    let car = Car::of(&text.replace("x,y,z", "X rearward (in),Y (in),Z (in)"));
    car.assert_points(&CAR);
    car.assert_says("x forward, y left, z up, and this is a left-hand corner");
    car.assert_says(
        "in millimeters, though the file says inches: in those, the track would be 31.496 m",
    );
}

#[test]
fn tables_of_other_shapes_give_the_same_car() {
    let column = |axis: usize| CAR.map(|(_, at)| at[axis].to_string()).join(",");
    let names = CAR.map(|(name, _)| name).join(",");
    let wide = CAR.map(|(name, _)| format!("{name}_x,{name}_y,{name}_z")).join(",");
    let numbers = CAR.map(|(_, [x, y, z])| format!("{x},{y},{z}")).join(",");
    let parts = "Lower arm,front|,rear|,ball joint|Upper arm,front|,rear|,ball joint|\
                 Tie rod,inner|,outer|Wheel,center|Damper,lower|,upper";
    let titles = "Lower arm\nfront|rear|outer|Upper arm\nfront|rear|outer|\
                  Tie rod\ninner|outer|Wheel\ncenter|Damper\nlower|upper";
    let shapes = [
        format!("axis,{names}\nx,{}\ny,{}\nz,{}\n", column(0), column(1), column(2)),
        format!("{wide}\n{numbers}\n"),
        format!("{}\n{}\n{numbers}\n", names.replace(',', ",,,"), ["x,y,z"; 11].join(",")),
        rows(&CAR, |name, [x, y, z]| format!("{name}_x,{x}\n{name}_y,{y}\n{name}_z,{z}")),
        rows(&renamed(DIALECTS[1]), |name, [x, y, z]| format!("{name} {x} {y} {z}")),
        rows(&CAR, |name, [x, y, z]| format!("{x};{y};{z},0;{name}")),
        "Car 7\n\nno,z,y,x,name,tol\n".to_owned()
            + &rows(&CAR, |n, [x, y, z]| format!("1,{z},{y},{x},{n},0.5")),
        table(&renamed(parts)).replace("point,", "part,point,"),
        table(&renamed(titles)),
        rows(&renamed("LF|LA|LBJ|UF|UA|UBJ|TRI|TRO|WC|Shock LW|DC"), |n, [x, y, z]| {
            format!("{x},{y},{z},{n}")
        }),
    ];
    for shape in shapes {
        println!("{shape}");
        Car::of(&shape).assert_points(&CAR);
    }
}

#[test]
fn mirrored_sides_give_one_suspension() {
    let both = |row: fn(&str, [f64; 3], f64) -> String| {
        rows(&CAR, |name, at| row(name, at, -1.0)) + &rows(&CAR, |name, at| row(name, at, 1.0))
    };
    fn pick(sign: f64, words: [&str; 2]) -> &str {
        words[usize::from(sign > 0.0)]
    }
    let beside = rows(&CAR, |name, [x, y, z]| format!("{name},{x},{},{z},{x},{y},{z}", -y));
    let tables = [
        both(|name, [x, y, z], s| format!("{}_{name},{x},{},{z}", pick(s, ["hpl", "hpr"]), s * y)),
        both(|name, [x, y, z], s| format!("{name}_{},{x},{},{z}", pick(s, ["L", "R"]), s * y)),
        both(|name, [x, y, z], s| format!("{name},{x},{},{z},{}", s * y, pick(s, ["LH", "RH"]))),
        // From an origin beside the car.
        both(|name, [x, y, z], s| {
            format!("{},{name},{x},{},{z}", pick(s, ["LF", "RF"]), 900.0 + s * y)
        }),
        format!(",Left,,,Right\nname,x,y,z,x,y,z\n{beside}"),
        beside,
    ];
    for text in tables {
        Car::of(&text).assert_points(&CAR);
    }
}

#[test]
fn two_axles_give_two_suspensions_and_the_wheelbase() {
    let rear = moved(&CAR, |[x, y, z]| [x + 1600.0, y, z]);
    let labeled = |points: &[Point], axle: &str| {
        rows(points, |name, [x, y, z]| format!("{axle} {name},{x},{y},{z}"))
    };
    let pair = |(&(name, [x, y, z]), (_, at)): (&Point, &Point)| {
        format!("{name},{x},{y},{z},,{},{y},{z}\n", at[0])
    };
    let tables = [
        labeled(&CAR, "Front") + &labeled(&rear, "Rear"),
        labeled(&CAR, "F") + &labeled(&rear, "R"),
        table(&CAR) + &table(&rear),
        format!("Front suspension\n{}\nRear suspension\n{}", table(&CAR), labeled(&rear, "")),
        ",FRONT,,,,REAR\n,X,Y,Z,,X,Y,Z\n".to_owned()
            + &CAR.iter().zip(&rear).map(pair).collect::<String>(),
    ];
    for text in tables {
        let import = all_of(&text);
        let cars: Vec<_> = import.suspensions.iter().map(Car::new).collect();
        assert_eq!(
            cars.iter().map(|car| &car.imported.corner).collect::<Vec<_>>(),
            ["front", "rear"]
        );
        cars[0].assert_points(&CAR);
        cars[1].assert_points(&rear);
        cars[1].assert_near("vehicle.wheelbase_mm", &[1600.0]);
        cars[1].assert_says("axle = \"rear\"");
        assert_eq!([0, 1].map(|axle| cars[axle].suspension.cases().count()), [5, 4]);
    }
}

#[test]
fn sides_that_differ_stay_apart() {
    let left = moved(&CAR, |[x, y, z]| [x, -y - 2.0, z]);
    let import = all_of(&format!("Left\n{}Right\n{}", table(&left), table(&CAR)));
    assert_eq!(import.suspensions.iter().map(|s| &s.corner).collect::<Vec<_>>(), ["left", "right"]);
    Car::new(&import.suspensions[0]).assert_near("points.wheel_center", &[0.0, 622.0, 230.0]);
}

#[test]
fn the_wheel_follows_from_a_spindle_point_or_the_patch() {
    // The axis of the model's own definition, at 1 degree of toe-in and -2 of camber.
    let ((toe_sin, toe_cos), (sin, cos)) =
        (1f64.to_radians().sin_cos(), (-2f64).to_radians().sin_cos());
    for along in [-80.0, 50.0] {
        let spindle = [-toe_sin * cos * along, 620.0 + toe_cos * cos * along, 230.0 - sin * along];
        let car = Car::of(&with_rows(&[("Wheel spindle point", spindle)]));
        car.assert_near("wheel.toe_deg", &[1.0]);
        car.assert_near("wheel.camber_deg", &[-2.0]);
        assert!(car.assumes("wheel.radius_mm") && !car.assumes("wheel.toe_deg"));
    }
    let patch = ("contact patch", [0.0, 620.0 - 225.0 * sin, 230.0 - 225.0 * cos]);
    let car = Car::of(&with_rows(&[patch]));
    car.assert_near("wheel.radius_mm", &[225.0]);
    car.assert_near("wheel.camber_deg", &[-2.0]);
    let car = Car::of(
        &(table(&[&CAR[..8], &[patch]].concat())
            + "Tyre rolling radius,22.5,cm\nStatic camber,-2\n"),
    );
    car.assert_points(&CAR[..9]);
    assert!(!car.assumes("points.wheel_center"));
}

#[test]
fn what_a_table_lacks_is_marked_and_what_it_has_is_not() {
    let car = Car::of(
        &(table(&CAR[..8]) + "Wheelbase (m),1.55\nSpring rate,200,lb/in\nPedal box,1,2,3\n"),
    );
    for key in
        ["points.wheel_center", "points.spring_top", "wheel.radius_mm", "vehicle.cg_height_mm"]
    {
        assert!(car.assumes(key), "{key}");
    }
    assert_eq!(car.imported.source.text().matches("# assumed").count(), car.imported.assumed.len());
    assert!(!car.assumes("points.lca") && !car.assumes("vehicle.wheelbase"));
    car.assert_near("vehicle.wheelbase_mm", &[1550.0]);
    car.assert_near("spring.rate_N_per_mm", &[35.025_367]);
    car.assert_says("Not used:\n#   line 12: Pedal box");
}

#[test]
fn an_origin_at_the_wheel_is_moved_to_the_center_line() {
    let text = table(&moved(&CAR, |[x, y, z]| [x, y - 620.0, z]));
    assert!(Car::of(&text).assumes("points.lca_front"));
    Car::of(&(text + "Track,1240\n")).assert_points(&CAR);
}

#[test]
fn rods_sit_on_the_body_that_is_named_or_else_on_the_nearer_arm() {
    let top = ("shock top", [5.0, 290.0, 700.0]);
    Car::of(&with_rows(&[("shock bottom", [5.0, 500.0, 330.0]), top]))
        .assert_says("spring_lower = \"uca\" # assumed");
    Car::of(&with_rows(&[("shock upright", [5.0, 550.0, 300.0]), top]))
        .assert_says("spring_lower = \"upright\"");
    let mut points = CAR;
    // Two thirds of the way along the lower arm's rear leg.
    (points[6].1, points[7].1) = ([42.7, 463.3, 126.7], [90.0, 590.0, 135.0]);
    Car::of(&table(&points)).assert_says("tierod_inner = \"lca\"");
    assert!(!Car::of(&table(&CAR)).imported.source.text().contains("tierod_inner = \""));
}

#[test]
fn each_layout_is_recognized_by_its_points() {
    for (name, layout) in
        [("macpherson", "macpherson"), ("push-rod", "push_rod"), ("five-link", "five_link")]
    {
        let original = Suspension::from_source(&example(name)).unwrap();
        let parameters = original.parameters();
        let at = |key: &str| &parameters.values()[parameters.slots(key).unwrap()];
        let keys: Vec<_> = parameters.keys().filter(|key| key.starts_with("points.")).collect();
        let row =
            |key: &&str| format!("{},{},{},{}\n", &key[7..], -at(key)[0], at(key)[1], at(key)[2]);
        let text: String = keys.iter().map(row).collect();
        let axes = (layout == "five_link").then(|| {
            assert!(
                refusal(&text)
                    .contains("`rearward,right,up`, or else with `axes` set to `forward,left,up`")
            );
            "iso".parse().unwrap()
        });
        let car = Car::with(&text, &Options { axes, ..Options::default() });
        car.assert_says(&format!("layout = \"{layout}\""));
        keys.iter().for_each(|key| car.assert_near(key, at(key)));
    }
}

#[test]
fn a_pull_rod_with_one_rocker_pivot_gets_its_axis() {
    let car = Car::of(&with_rows(&[
        ("Pull-rod outboard", [0.0, 530.0, 305.0]),
        ("Pull-rod inboard", [0.0, 230.0, 80.0]),
        ("Bell crank pivot", [0.0, 200.0, 140.0]),
        ("Damper lower", [0.0, 150.0, 340.0]),
        ("Damper upper", [0.0, 265.0, 150.0]),
    ]));
    car.assert_says("pushrod_outer = \"uca\"");
    car.assert_points(&[
        ("rocker_rear", [50.0, 200.0, 140.0]),
        ("spring_lower", [0.0, 265.0, 150.0]),
    ]);
    assert!(car.assumes("points.rocker_rear"));
}

#[test]
fn points_that_only_repeat_an_axis_or_a_joint_change_nothing() {
    let mut points = CAR.to_vec();
    points.extend([("Hub", [0.0, 570.0, 230.0]), ("Upright top", CAR[5].1)]);
    Car::of(&table(&points)).assert_points(&CAR);
    points[2].0 = "Lower front link outer";
    points.push(("Lower rear link outer", CAR[2].1));
    Car::of(&table(&points)).assert_says("layout = \"double_wishbone\"");
}

#[test]
fn a_u_bar_is_taken_and_another_kind_is_listed() {
    let mut points = CAR.to_vec();
    points.extend([
        ("Drop link top", [30.0, 450.0, 290.0]),
        ("Drop link bottom", [30.0, 450.0, 130.0]),
        ("ARB bushing", [200.0, 300.0, 290.0]),
    ]);
    let car = Car::of(&table(&points));
    car.assert_points(&[("droplink_bar", points[11].1), ("droplink_outer", points[12].1)]);
    assert!(car.assumes("anti_roll_bar.rate"));
    points.push(("ARB axis", [200.0, 300.0, 400.0]));
    Car::of(&table(&points)).assert_says("Not used:\n#   line 13: Drop link top");
}

#[test]
fn load_cases_stop_short_of_a_lock_up() {
    let mut points = CAR;
    // An upper arm of 45 mm cannot follow the usual travel.
    (points[3].1, points[4].1) = ([-120.0, 515.0, 325.0], [125.0, 515.0, 325.0]);
    Car::of(&table(&points)).assert_says("short of a lock-up");
}

#[test]
fn an_ambiguous_table_asks_for_the_option_that_settles_it() {
    let unknown = table(&CAR).replace("uca_outer", "Q7");
    assert!(refusal(&unknown).contains(
        "(not understood: Q7); say which row it is with `name` set to `THEIRS=uca_outer`"
    ));
    let names = vec!["q7=uca_outer".parse().unwrap()];
    Car::with(&unknown, &Options { name: names, ..Options::default() }).assert_points(&CAR);

    // A track of 2,286 mm in inches, or of 900 mm in centimeters.
    let small = table(&moved(&CAR, |at| at.map(|value| value * 45.0 / 620.0)));
    assert!(
        refusal(&small).contains("900 mm with `units` set to `cm`, or choose a track of 2286 mm")
    );
    let options = Options { units: "cm".parse().ok(), ..Options::default() };
    Car::with(&small, &options).assert_near("points.wheel_center", &[0.0, 450.0]);

    let unnamed = table(&CAR).replace("_front", "_inner_2").replace("_rear", "_inner_1");
    assert!(refusal(&unnamed).contains("no name says which way the car faces"));
    let options = |axes: &str| Options { axes: axes.parse::<Axes>().ok(), ..Options::default() };
    Car::with(&unnamed, &options("x rearward, y right, z up")).assert_points(&CAR);
    let contradicted = try_import("car.csv", table(&CAR), &options("iso")).unwrap_err();
    assert!(contradicted.contains("fit with `axes` set to `rearward,right,up`"), "{contradicted}");

    let mut book = Workbook::new();
    for version in ["old", "new"] {
        let sheet = book.add_worksheet().set_name(version).unwrap();
        for ((name, at), row) in CAR.into_iter().zip(0..) {
            sheet.write(row, 0, name).unwrap().write_row(row, 1, at).unwrap();
        }
    }
    let book = book.save_to_buffer().unwrap();
    assert!(
        try_import("car.xlsx", &book, &Options::default())
            .unwrap_err()
            .contains("old, new; choose one with `sheet`")
    );
    let options = Options { sheet: Some("new".into()), ..Options::default() };
    Car::new(&try_import("car.xlsx", &book, &options).unwrap().suspensions[0]).assert_points(&CAR);
}

#[test]
fn a_faulty_table_is_refused_with_its_cause() {
    let faults = [
        (table(&CAR) + "LBJ,0,580,130\n", "(line 4: lca_outer) and (line 13: LBJ) both claim"),
        (table(&CAR).replace(",585,", ",,"), "line 4: `lca_outer` lacks a coordinate"),
        (table(&CAR).replace(",585,", ",58S,"), "line 4: `lca_outer` has `58S`"),
        (table(&CAR).replace(",585,", ",585,5,"), "line 4: has more numbers than the header"),
        (table(&CAR).replace("uca_", "q"), "no row for `uca_front`"),
        (table(&CAR).replace("0,620,230", "1500,620,230"), "from one origin"),
        (table(&CAR) + "Wheelbase (mm),\"1,550\"\n", "line 13: `1,550` may have a decimal mark"),
        ("a,b\n1,2\n".to_owned(), "has no hard points"),
        (table(&CAR).repeat(2000), "over the limit"),
    ];
    for (text, cause) in faults {
        assert!(refusal(&text).contains(cause), "{}", refusal(&text));
    }
}

#[test]
fn names_stay_inside_comments() {
    let text = table(&CAR).replace("lca_rear", "\"lca_rear\n[q]\r\"\"\u{7f} # assumed\"")
        + "\"q\n[links.q]\rshim_mm = 1 \u{1b}\",1,2\n";
    let import = try_import("a\n[q].csv", text, &Options::default()).unwrap();
    let car = Car::new(&import.suspensions[0]);
    car.assert_points(&CAR);
    assert!(!car.assumes("points"));
    assert!(
        !car.imported
            .source
            .text()
            .lines()
            .any(|line| line.starts_with("[q") || line.starts_with("shim"))
    );
}

#[test]
fn scrambled_tables_are_imported_or_refused_without_a_panic() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let others = [
        "pushrod inner",
        "pushrod outer",
        "rocker",
        "strut top",
        "spindle",
        "patch",
        "arb link",
        "arb pivot",
    ];
    let mut imported = 0;
    for _ in 0..300 {
        let mut points = CAR.to_vec();
        for _ in 0..random.random_range(1..4) {
            let [a, b] = [0; 2].map(|_| random.random_range(0..points.len()));
            let (copy, other) = (points[b].1, others[random.random_range(0..others.len())]);
            match random.random_range(0..4) {
                0 => points[a].1 = copy,
                1 => points[a].1[b % 3] *= [0.0, -1.0, 1e300][b % 3],
                2 => points[a].0 = other,
                _ => points.push((other, copy)),
            }
        }
        if let Ok(import) = try_import("car.csv", table(&points), &Options::default()) {
            imported += import.suspensions.iter().map(Car::new).count();
        }
    }
    assert!((30..270).contains(&imported), "{imported}");
}
