//! `jounce road`, and ride files on a measured road, run as a user runs them.

use serde_json::Value;

use crate::workshop::Workshop;

/// A folder with `road.csv`, 1 km of class C, and that road's distances and heights.
fn workshop() -> (Workshop, Vec<(f64, f64)>) {
    let workshop = Workshop::new();
    workshop.summary("road --class C --spacing 0.125 --out road.csv");
    let [x, z] = ["distance_m", "height_m"].map(|name| workshop.column("road.csv", name));
    let points = x.iter().zip(z).map(|(x, z)| (x.parse().unwrap(), z.parse().unwrap())).collect();
    (workshop, points)
}

fn table(header: &str, points: &[(f64, f64)], row: impl Fn(f64, f64) -> String) -> String {
    points.iter().fold(header.to_owned(), |text, &(x, z)| text + &row(x, z) + "\n")
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    let found = found.as_f64().unwrap();
    assert!((found / expected - 1.0).abs() < tolerance, "{found} against {expected}");
}

#[test]
fn a_generated_road_reads_back_as_its_class() {
    let (workshop, points) = workshop();
    assert_eq!((points.len(), points[8000].0), (8001, 1000.0));
    let summary = workshop.summary("road road.csv --segment 300 --out rated");
    assert_eq!(summary["iso_class"], "C");
    assert_near(&summary["roughness_m3"], 256e-6, 0.1);
    assert_near(&summary["iri_m_per_km"], 8.69, 0.1);
    assert_eq!(workshop.column("rated/iri.csv", "to_m"), ["300", "600", "900"]);
    assert!(workshop.read("rated/report.html").contains("Borders from below: A-B, B-C, C-D, D-E"));
    workshop.summary("road --class c-d --spectrum band-limited --length 3000 --out border.csv");
    assert_near(&workshop.summary("road border.csv")["roughness_m3"], 512e-6, 0.05);
}

#[test]
fn other_layouts_and_units_give_the_same_iri() {
    let (workshop, points) = workshop();
    let expected = workshop.summary("road road.csv")["iri_m_per_km"].as_f64().unwrap();
    let backward: Vec<_> = points.iter().rev().copied().collect();
    let imperial = |x: f64, z: f64| format!("{},{}", x / 0.3048, z / 0.0254);
    for (text, options) in [
        (table("", &points, |x, z| format!("{x} {}", z + 500.0)), ""),
        (
            table("Elevation in mm,Station (km)\n", &points, |x, z| {
                format!("{},{}", z * 1e3, x / 1e3)
            }),
            "",
        ),
        (table("x,z\nft,in\n", &backward, imperial), ""),
        (table("", &points, imperial), " --distance-unit ft --height-unit in"),
        (table("x_m,left_m,right_m\n", &points, |x, z| format!("{x},0,{z}")), " --column right_m"),
    ] {
        workshop.write("other.csv", text);
        let summary = workshop.summary(&format!("road other.csv{options}"));
        assert_near(&summary["iri_m_per_km"], expected, 1e-6);
    }
    let gap = |x: f64, z: f64| if x % 50.0 == 25.0 { format!("{x},") } else { format!("{x},{z}") };
    workshop.write("gaps.csv", table("x_m,z_m\n", &points, gap));
    let summary = workshop.summary("road gaps.csv");
    assert_near(&summary["iri_m_per_km"], expected, 0.002);
    assert_eq!(summary["warnings"][0], "20 of 8001 heights are missing; gaps are bridged");
}

#[test]
fn bad_input_gets_its_cause() {
    let (workshop, points) = workshop();
    let plain = |points: &[(f64, f64)]| table("x_m,z_m\n", points, |x, z| format!("{x},{z}"));
    for (text, cause) in [
        (plain(&points[..241]), "it has 30.0 m of uneven road, and needs 100 m"),
        (plain(&[&points[..800], &points[900..]].concat()), "no height between 99.88 and 112.50 m"),
        (plain(&[&points[..], &points[..]].concat()), "turns back"),
        (plain(&[&points[..], &[(1000.125, -9999.0)]].concat()), "jumps by over a meter"),
        (table("x,z\n[m],[hands]\n", &points, |x, z| format!("{x},{z}")), "no known unit"),
        (plain(&[]), "needs a column of distances"),
        (table("", &points, |x, z| format!("{x},{}", z * 1e3)), "--height-unit"),
        (table("", &points, |x, z| format!("{},{z}", x * 1e3)), "--distance-unit"),
        (table("x_m,left_m,right_m\n", &points, |x, z| format!("{x},{z},{z}")), "--column"),
        (table("time_s,z_m\n", &points, |x, z| format!("{x},{z}")), "needs a column of distances"),
    ] {
        workshop.write("bad.csv", text);
        let message = workshop.failure("road bad.csv", 2);
        assert!(message.contains(cause), "{message}");
    }
    for (options, cause) in [
        ("road", "choose a class with --class"),
        ("road road.csv --class C", "--class: this generates a road"),
        ("road --bump 30,2 --spectrum band-limited", "--spectrum: only a random road"),
        ("road --bump 30,0", "--bump: give a height"),
        ("road --class Z", "A to H"),
        ("road --class C --length 1e12", "--length"),
        ("road --sine 5,1 --spacing 0.5", "--spacing"),
        ("road road.csv --segment 0", "--segment"),
    ] {
        assert!(workshop.failure(options, 2).contains(cause), "{options}");
    }
}

#[test]
fn a_ride_file_drives_over_a_profile() {
    let (workshop, _) = workshop();
    let drive = |road: &str| ride_on(&workshop, road);
    let (class, measured) = (drive("class = 'C'"), drive("profile = 'road.csv'"));
    let exact = class["stationary"]["travel_m"].as_f64().unwrap();
    assert_near(&measured["stationary"]["travel_m"], exact, 0.05);
    let comfort = class["stationary"]["wk_acceleration_m_per_s2"].as_f64().unwrap();
    assert_near(&measured["simulated"]["wk_acceleration_m_per_s2"], comfort, 0.1);
    let times = workshop.column("jounce-ride-2/time.csv", "time_s");
    assert_eq!(times.last().unwrap(), "60");

    workshop.summary("road --bump 30,2 --out bump.csv");
    let (built_in, read) =
        (drive("bump = { height_mm = 30, length_m = 2 }"), drive("profile = 'bump.csv'"));
    assert!(read["stationary"].is_null());
    let peak = "/extremes/dynamic_tire_load_N/1";
    assert_near(
        read.pointer(peak).unwrap(),
        built_in.pointer(peak).unwrap().as_f64().unwrap(),
        0.005,
    );
}

/// The summary of the example's car on another road.
fn ride_on(workshop: &Workshop, road: &str) -> Value {
    let example = include_str!("../../examples/quarter-car/ride.toml");
    workshop.write("ride.toml", example.replace("roughness_m3 = 512e-6", road));
    workshop.summary("ride ride.toml")
}

#[test]
fn level_road_around_a_profile_does_not_help_a_car_meet_its_limits() {
    let (workshop, points) = workshop();
    let (first, last) = (points[0].1, points[points.len() - 1].1);
    let level = |from: f64, height| (0..4000).map(move |at| (from + 0.125 * f64::from(at), height));
    let padded: Vec<_> = level(-500.0, first).chain(points).chain(level(1000.125, last)).collect();
    workshop.write("padded.csv", table("x_m,z_m\n", &padded, |x, z| format!("{x},{z}")));
    let share = "/limit_shares/dynamic_tire_load_N";
    let alone =
        ride_on(&workshop, "profile = 'road.csv'").pointer(share).unwrap().as_f64().unwrap();
    for road in ["profile = 'padded.csv'", "profile = 'road.csv'\nduration_s = 240"] {
        assert_near(ride_on(&workshop, road).pointer(share).unwrap(), alone, 0.005);
    }
    workshop.write(
        "ride.toml",
        workshop.read("ride.toml").replace("road.csv", "padded.csv").replace("= 240", "= 20"),
    );
    assert!(workshop.failure("ride ride.toml", 2).contains("level lead-in of 500 m"));
}

#[test]
fn a_long_drive_repeats_an_opencrg_surface_that_asks_for_it() {
    let workshop = Workshop::new();
    workshop.write("plain.crg", include_str!("roads/plain.crg"));
    workshop.write(
        "mirrored.crg",
        "$ROAD_CRG_OPTS\nBORDER_MODE_U = 4\n$\n$ROAD_CRG_FILE\nplain.crg\n$\n",
    );
    let once = ride_on(&workshop, "profile = 'plain.crg'");
    let endless = ride_on(&workshop, "profile = 'mirrored.crg'\nduration_s = 60");
    let load = "/simulated/dynamic_tire_load_N";
    assert_near(
        endless.pointer(load).unwrap(),
        once.pointer(load).unwrap().as_f64().unwrap(),
        0.05,
    );
    assert!(!endless["warnings"].to_string().contains("the drive covers"));
}

#[test]
fn the_iri_depends_on_neither_the_first_distance_nor_uneven_steps() {
    let workshop = Workshop::new();
    workshop.write("even.csv", include_str!("roads/every-100-mm.csv"));
    let [x, z] = ["distance_m", "height_m"].map(|name| workshop.numbers("even.csv", name));
    let points: Vec<_> = x.into_iter().zip(z).collect();
    for start in [0.0, 56.1, 1234.7] {
        workshop
            .write("road.csv", table("x_m,z_m\n", &points, |x, z| format!("{:.4},{z}", x + start)));
        assert_near(&workshop.summary("road road.csv")["iri_m_per_km"], 3.604, 2e-4);
    }
    workshop.write("road.csv", include_str!("roads/uneven.csv"));
    assert_near(&workshop.summary("road road.csv")["iri_m_per_km"], 2.79, 2e-3);
}

/// The expected values are the IRI of the heights that ASAM's C API gives.
#[test]
fn an_opencrg_files_modifiers_and_references_are_followed() {
    let (workshop, plain) = (Workshop::new(), include_str!("roads/plain.crg"));
    let lacking_right_edge = |rows: usize| {
        let line = |(at, line): (usize, &str)| match (517..517 + rows).contains(&at) {
            true => format!(" *missing*{}\n", &line[10..]),
            false => format!("{line}\n"),
        };
        plain.lines().enumerate().map(line).collect::<String>()
    };
    workshop.summary("new quarter-car below");
    workshop.write("below/plain.crg", plain);
    workshop.write(
        "below/double.crg",
        "$ROAD_CRG_MODS\nSCALE_Z_GRID = 2\n$\n$ROAD_CRG_FILE\nplain.crg\n$\n",
    );
    workshop.write("half.crg", "$ROAD_CRG_MODS\nSCALE_Z_GRID = 0.5\n$\n");
    let zero_filled = "$ROAD_CRG_MODS\nGRID_NAN_MODE = 1\nGRID_NAN_OFFSET = -0.05\n$\n";
    for (text, iri) in [
        (zero_filled.to_owned() + &lacking_right_edge(4), 4.194),
        (lacking_right_edge(29), 3.781),
        ("$ROAD_CRG_FILE\n below/dou\nble.crg ! split\n$\n".to_owned(), 7.562),
        ("$ROAD_CRG_FILE\nhalf.crg\nbelow/plain.crg\n$\n".to_owned(), 0.5 * 3.781),
        ("$ROAD_CRG_FILE\nbelow/double.crg\n$\n$ROAD_CRG_MODS\n$\n".to_owned(), 3.781),
    ] {
        workshop.write("road.crg", text);
        assert_near(&workshop.summary("road road.crg --track -0.5")["iri_m_per_km"], iri, 2e-4);
    }
    for (name, cause) in [
        ("road.crg", "refers to itself"),
        ("gone.crg", "refers to `gone.crg`, which cannot be read"),
        ("half.crg", "holds no OpenCRG data"),
    ] {
        workshop.write("road.crg", format!("$ROAD_CRG_FILE\n{name}\n$\n"));
        assert!(workshop.failure("road road.crg", 2).contains(cause), "{name}");
    }
}
