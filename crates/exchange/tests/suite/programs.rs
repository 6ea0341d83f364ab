use jounce_exchange::Options;
use rand::prelude::*;
use suspension::{LoadCase, Output};

use crate::*;

fn adams(length: &str, force: &str, blocks: &str) -> String {
    format!(
        "$---MDI_HEADER\n[MDI_HEADER]\n FILE_FORMAT = 'ASCII'\n[UNITS]\n LENGTH = '{length}'\n \
         ANGLE = 'degrees'\n FORCE = '{force}'\n{blocks}"
    )
}

#[test]
fn an_optimumkinematics_sheet_gives_its_wheel_and_attachments() {
    let names = "CHAS_LowFor CHAS_LowAft UPRI_LowPnt CHAS_UppFor CHAS_UppAft UPRI_UppPnt CHAS_TiePnt \
                 UPRI_TiePnt - NSMA_AttPnt_L CHAS_AttPnt_L";
    let points: Vec<_> = names
        .split(' ')
        .zip(CAR)
        .map(|(name, (_, at))| (name, at))
        .filter(|p| p.0 != "-")
        .collect();
    let text = "Double A-Arm,Point Name,Left,,,,Right\n,,X,Y,Z,,X,Y,Z\n".to_owned()
        + &rows(&points, |name, [x, y, z]| format!(",{name},{},{y},{z},,{0},{},{z}", -x, -y))
        + "Wheels,Point Name,Left,,,,Right\n,Half Track,625,,,,625\n,Longitudinal Offset,0,,,,0\n\
           ,Vertical Offset,3,,,,3\n,Static Camber,-2,,,,-2\n,Static Toe,0.25,,,,0.25\n\
           ,Tire Diameter,450,,,,450\nAttachment,Element,,Attached To\n\
           ,Direct Actuation,NSMA_AttPnt,Double A-Arm,Upright\n";
    let car = Car::of(&text);
    car.assert_points(&CAR[..8]);
    car.assert_near("wheel.toe_deg", &[-0.25]);
    car.assert_says("spring_lower = \"upright\"");
    let analysis = car.suspension.analyze();
    for (output, expected) in
        [(Output::PatchX, 0.0), (Output::PatchY, 625.0), (Output::PatchZ, 3.0)]
    {
        let found = analysis.curve(LoadCase::ParallelTravel, output).unwrap()[10];
        assert!((found - expected).abs() < 1e-5, "{output:?} {found}");
    }
}

fn chrono() -> String {
    let at = CAR.map(|(_, [x, y, z])| format!("[{}, {}, {}]", -x / 1e3, y / 1e3, z / 1e3));
    let arm = |first: usize| {
        let [front, back, ball] = [0, 1, 2].map(|step| &at[first + step]);
        format!(
            r#""Location Chassis Front": {front}, "Location Chassis Back": {back}, "Location Upright": {ball}"#
        )
    };
    format!(
        r#"// A kart.
        {{ "Name": "http://a // b", "Template": "DoubleWishbone", "Camber Angle (deg)": -1,
        "Spindle": {{ "COM": {}, "Radius": 0.1 }}, /* the arms */
        "Upper Control Arm": {{ {} }},
        "Lower Control Arm": {{ {}, "Bushing Data": {{ "Stiffness Linear": 8e6, "Stiffness Rotational": 1e5 }} }},
        "Tierod": {{ "Location Chassis": {}, "Location Upright": {} }},
        "Spring": {{ "Location Arm": {}, "Location Chassis": {}, "Free Length": 0.46, "Coils": 7,
            "Spring Curve Data": [[0, 0], [-0.03, -900], [-0.1, -5000]] }} }}"#,
        at[8],
        arm(3),
        arm(0),
        at[6],
        at[7],
        at[9],
        at[10]
    )
}

#[test]
fn a_chrono_file_gives_its_spring_curve_and_bushings() {
    let text = chrono();
    let car = Car::of(&text);
    car.assert_points(&CAR);
    car.assert_near("wheel.camber_deg", &[-1.0]);
    car.assert_near("spring.free_length_mm", &[460.0]);
    car.assert_near("bushings.lca_pivot.stiffness_N_per_mm", &[8000.0; 3]);
    car.assert_says("[30.0, 900.0]");
    car.assert_says("Not used:\n#   Spring Coils");
    assert!(refusal(&text.replace("DoubleWishbone", "LeafspringAxle")).contains("`Template`"));
}

fn subsystem() -> String {
    let points = rows(&CAR, |name, [x, y, z]| format!(" '{name:20}' 'left/right' {x} {} {z}", -y));
    let blocks = format!(
        "[SUBSYSTEM_HEADER]\n MINOR_ROLE = 'rear'\n[HARDPOINT]\n{{hardpoint_name symmetry x y z}}\n{points} \
         'drive_shaft_inr' 'left/right' 0 -200 230\n[PARAMETER]\n 'toe_angle  ' 'left/right' 'real' 0.2\n"
    );
    adams("mm", "newton", &blocks)
}

#[test]
fn an_adams_subsystem_gives_its_points_and_alignment() {
    let car = Car::of(&subsystem());
    car.assert_points(&CAR);
    car.assert_near("wheel.toe_deg", &[0.2]);
    car.assert_says("axle = \"rear\"");
    car.assert_says(": drive_shaft_inr\n");
}

#[test]
fn a_spring_goes_on_the_example_or_on_a_given_suspension() {
    let spring =
        |rows: &str| format!("[SPRING_DATA]\n FREE_LENGTH = 12\n[CURVE]\n{{ disp force }}\n{rows}");
    for rows in ["-1 -500\n0 0\n2 1000\n", "8 2000\n10 1000\n12 0\n"] {
        let car = Car::of(&adams("inch", "pound_force", &spring(rows)));
        car.assert_near("spring.rate_N_per_mm", &[500.0 * 4.448_221_6 / 25.4]);
        assert!(car.assumes("points.lca_front") && !car.assumes("spring.rate"));
    }
    let host = example("macpherson");
    let options = Options { into: Some(host.clone()), ..Options::default() };
    let car = Car::with(&adams("mm", "newton", &spring("0 0\n100 3000\n250 9000\n")), &options);
    car.assert_says("[100.0, 3000.0]");
    let others = |source: &Source| {
        let is_law =
            |key: &str| key.ends_with("spring.rate_N_per_mm") || key.ends_with("table_mm_N");
        source.values().into_iter().filter(|(key, _)| !is_law(key)).collect::<Vec<_>>()
    };
    assert_eq!(others(&Source::new("", car.imported.source.text()).unwrap()), others(&host));
    assert!(refusal(&adams("mm", "newton", &spring("0 0\n1 x\n"))).contains("line 13: `x`"));
    assert!(refusal(&adams("mm", "stone", &spring("0 0\n1 1\n"))).contains("FORCE"));
}

#[test]
fn a_bushing_goes_where_it_is_told() {
    let text = adams(
        "meter",
        "newton",
        "[FX_CURVE]\n-0.001 -5000\n0.001 5000\n[FY_CURVE]\n-0.002 -9000\n-0.001 -3000\n0.001 3000\n0.002 9000\n\
         [FZ_CURVE]\n0 0\n0.001 800\n[TX_CURVE]\n-1 -7\n1 7\n[TY_CURVE]\n0 0\n1 6\n\
         [TZ_CURVE]\n-9 -90\n-1 -2\n0 0\n1 2\n9 90\n",
    );
    let mut options = Options { into: Some(example("double-wishbone")), ..Options::default() };
    assert!(try_import("a.bus", &text, &options).unwrap_err().contains("`bushing` set to `POINT`"));
    options.bushing = vec!["uca_rear".into()];
    for car in [Car::of(&text), Car::with(&text, &options)] {
        car.assert_near("bushings.uca_rear.stiffness_N_per_mm", &[5000.0, 0.0, 800.0]);
        car.assert_near("bushings.uca_rear.cubic_N_per_mm3", &[0.0; 3]);
        car.assert_near("bushings.uca_rear.rotational_Nmm_per_deg", &[7000.0, 6000.0, 2000.0]);
        car.assert_says("[2.0, 9000.0]");
    }
    options.bushing = vec!["spring_top".into()];
    assert!(try_import("a.bus", &text, &options).unwrap_err().contains("no bushing fits here"));
}

#[test]
fn damaged_files_are_imported_or_refused_without_a_panic() {
    const SCRAPS: [&str; 16] = [
        "",
        "0",
        "-",
        "1e308",
        "nan",
        "1e-320",
        "'",
        "\"",
        "[",
        "]",
        "{",
        "\n",
        "=",
        "é",
        "/*",
        "[CURVE]\n",
    ];
    let spring = adams(
        "mm",
        "newton",
        "[SPRING_DATA]\n FREE_LENGTH = 300\n[CURVE]\n0 0\n100 3000\n250 9000\n",
    );
    let bushing = adams(
        "mm",
        "newton",
        "[FX_CURVE]\n-1 -5000\n1 5000\n[FY_CURVE]\n0 0\n1 30\n2 90\n[FZ_CURVE]\n0 0\n1 8\n",
    );
    let (mut rng, mut imported) = (rand_chacha::ChaCha8Rng::seed_from_u64(9), 0);
    for file in [chrono(), subsystem(), spring, bushing].iter().cycle().take(1200) {
        let mut words: Vec<_> = file.split_inclusive([' ', '\n', ',']).map(String::from).collect();
        for _ in 0..rng.random_range(1..4) {
            let other = words.choose(&mut rng).unwrap().clone();
            let scrap =
                if rng.random() { other } else { format!("{} ", SCRAPS.choose(&mut rng).unwrap()) };
            *words.choose_mut(&mut rng).unwrap() = scrap;
        }
        imported += usize::from(try_import("car", words.concat(), &Options::default()).is_ok());
    }
    assert!(
        (50..1100).contains(&imported),
        "{imported} were imported, so the damage tests too little"
    );
}
