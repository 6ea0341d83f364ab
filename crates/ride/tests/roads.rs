//! Measured roads: the IRI, the roughness, hills and OpenCRG.

use std::f64::consts::TAU;

use jounce_ride::*;
use serde_json::Value;

fn sampled(length: f64, spacing: f64, height: impl Fn(f64) -> f64) -> Profile {
    let heights = (0..=(length / spacing).round() as usize).map(|at| height(at as f64 * spacing));
    Profile { spacing, heights: heights.collect() }
}

fn random(class: &str, spectrum: Spectrum, length: f64, spacing: f64, seed: u64) -> Profile {
    let road = RandomRoad { roughness: class_roughness(class).unwrap(), spectrum };
    road.generate(spacing, (length / spacing) as usize + 1, seed)
}

/// A grade of 4%, and hills 6 m high and 700 m apart.
fn hills(distance: f64) -> f64 {
    500.0 + 0.04 * distance + 3.0 * (TAU * distance / 700.0 + 1.0).sin()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found / expected - 1.0).abs() < tolerance, "{found} against {expected}");
}

#[test]
fn the_iri_agrees_with_the_reference_cars_frequency_response() {
    let reference: Value = serde_json::from_str(include_str!("scipy.json")).unwrap();
    let reference = &reference["standards"]["iri"];
    for sine in reference["sine"].as_array().unwrap() {
        let [amplitude, wavelength, expected] =
            ["amplitude", "wavelength", "iri"].map(|key| sine[key].as_f64().unwrap());
        let profile = sampled(610.0, 0.01, |x| amplitude * (TAU * x / wavelength).sin());
        assert_near(Iri::new(&profile).between(300.0, 600.0), expected, 1e-3);
    }
    for (class, expected) in reference["road_band_limited"].as_object().unwrap() {
        let iri = Iri::new(&random(class, Spectrum::BandLimited, 13_000.0, 0.025, 1));
        assert_near(iri.between(0.0, 13_000.0), expected.as_f64().unwrap(), 0.01);
    }
}

#[test]
fn the_iri_depends_on_neither_rounding_nor_uneven_steps() {
    let road = random("C", Spectrum::BandLimited, 1001.0, 0.002, 5);
    let iri = |distance: &dyn Fn(f64) -> f64, count: u32| {
        let distances = (0..=count).map(|at| distance(f64::from(at)));
        let points: Vec<_> = distances.map(|x| [x, road.at(x)]).collect();
        Iri::from_points(&points).between(0.0, 1000.0)
    };
    // At 100 mm the footprint is two and a half steps.
    let even = iri(&|at| 0.1 * at, 10_000);
    for spacing in [0.1 - 1e-9, 0.1 + 1e-9] {
        assert_near(iri(&|at| spacing * at, 10_000), even, 1e-5);
    }
    assert_near(iri(&|at| 0.1 * at + 0.02 * (at * at).sin(), 10_000), even, 0.005);
    // Long steps miss some of the road's short waves, which no method can bring back.
    let coarse = iri(&|at| 0.25 * at, 4000);
    assert_near(iri(&|at| 0.25 * at + 0.08 * (at * at).sin(), 4000), coarse, 0.02);
    // A survey that changes its spacing halfway.
    let mixed = |at: f64| if at < 20_000.0 { 0.025 * at } else { 500.0 + 0.25 * (at - 20_000.0) };
    assert_near(iri(&mixed, 22_000), even, 0.015);
}

#[test]
fn a_grade_has_no_iri_and_only_whole_segments_count() {
    let segments = Iri::new(&sampled(110.0, 0.05, |x| 300.0 + 0.08 * x)).segments(20.0);
    assert!(segments.len() == 5 && segments.iter().all(|&iri| iri < 1e-10), "{segments:?}");
}

#[test]
fn generated_roads_give_back_their_roughness() {
    let mut seeds = 0..;
    for spectrum in [Spectrum::FirstOrder, Spectrum::BandLimited] {
        for (length, spacing) in [(1000.0, 0.02), (2000.0, 0.05), (5000.0, 0.25), (2e4, 0.5)] {
            for (class, seed) in ["A", "B", "C", "D", "H"].into_iter().zip(&mut seeds) {
                let fit = Roughness::new(&random(class, spectrum, length, spacing, seed)).unwrap();
                assert_near(fit.level, class_roughness(class).unwrap(), 0.1);
                assert_near(fit.waviness, 2.0, 0.06);
                assert_eq!(fit.class().to_string(), class);
            }
        }
    }
}

#[test]
fn a_sines_roughness_is_its_variance_spread_over_the_fit() {
    // The mean of G (n / n₀)² over log n is (a² / 2) (n / n₀)² / n / ln(to / from).
    let fit = Roughness::new(&sampled(1000.0, 0.05, |x| 0.002 * (TAU * 0.7 * x).sin())).unwrap();
    assert_near(fit.level, 2e-6 * 49.0 / 0.7 / (2.83_f64 / 0.05).ln(), 1e-3);
}

#[test]
fn hills_change_neither_the_class_nor_the_drive() {
    let flat = random("B", Spectrum::FirstOrder, 1500.0, 0.1, 3);
    let hilly = sampled(1500.0, 0.1, |x| flat.at(x) + hills(x));
    assert_near(Roughness::new(&hilly).unwrap().level, Roughness::new(&flat).unwrap().level, 0.01);
    let [flat, hilly] =
        [flat, hilly].map(|road| Road::Measured(road).course(20.0, 75.0, 0).heights);
    assert_eq!(hilly[0], 0.0);
    let most = flat.iter().zip(&hilly).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    assert!(most < 1e-3, "{most}");
}

#[test]
fn the_drive_keeps_the_waves_that_move_a_car() {
    for (speed, frequency) in [(5.0, 1.0), (20.0, 0.8), (20.0, 10.0), (70.0, 1.0)] {
        let wave = |x: f64| 0.01 * (TAU * frequency * x / speed).sin();
        let road = Road::Measured(sampled(2000.0, 0.02, wave));
        let driven = &road.heights(speed, 0.02, 70_000, 0)[30_000..];
        let errors = driven.iter().zip(30_000..).map(|(z, at)| z - wave(0.02 * f64::from(at)));
        let most = errors.map(f64::abs).fold(0.0, f64::max);
        assert!(most < 2e-4, "{most} at {speed} m/s and {frequency} Hz");
    }
}

#[test]
fn a_curb_is_driven_as_it_is() {
    let curb = sampled(300.0, 0.25, |x| if x < 100.0 { 2.0 } else { 2.125 });
    let driven = Road::Measured(curb.clone()).heights(10.0, 0.25, curb.heights.len(), 0);
    assert!(driven.iter().zip(&curb.heights).all(|(driven, given)| *driven == given - 2.0));
}

#[test]
fn level_ends_are_left_out_and_a_short_or_coarse_profile_has_no_class() {
    let road = random("C", Spectrum::FirstOrder, 50.0, 0.25, 0);
    let (start, stretch) = sampled(300.0, 0.25, |x| road.at(x - 100.0)).uneven_stretch();
    assert_eq!((start, stretch.length()), (100.0, 50.0));
    assert_eq!(Roughness::new(&stretch).unwrap_err(), Unclassified::TooShort(50.0));
    let coarse = random("C", Spectrum::FirstOrder, 500.0, 2.0, 0);
    assert_eq!(Roughness::new(&coarse).unwrap_err(), Unclassified::TooCoarse(2.0));
    assert!(Roughness::new(&sampled(300.0, 0.25, |_| 1.0).uneven_stretch().1).is_err());
}

/// Three rows of a slope and three long sections, one of whose heights is missing.
fn crg(format: &str, end: &str) -> Vec<u8> {
    let header = format!(
        "$CT\nreference_line_increment = 9\n$\n$ROAD_CRG ! the grid\nREFERENCE_LINE_START_U = 5\n\
         reference_line_end_u = {end}\nreference_line_increment = 5.0D-1 ! m\n\
         long_section_v_right = -1\nlong_section_v_left = 1\n$\n$KD_Definition\n#:{format}\n\
         U:reference line u,m,5,0.5\nD:reference line slope,m/m\nD:long section 1,m\n\
         D:long section 2,m\nD:long section 3,m\n$\n$$$$$$$$\n"
    );
    let rows = [[f64::NAN, 1.0, 2.0, 4.0], [0.5, f64::NAN, -2.0, 0.0], [1.0, 3.0, 5.0, 7.0]];
    let cell = |value: f64| match format {
        "KRBI" => (value as f32).to_be_bytes().to_vec(),
        "KDBI" => value.to_be_bytes().to_vec(),
        "LRFI" => format!("{value:10.7}").replace("       NaN", "**unused**").into_bytes(),
        _ => format!("{value:20.12e}").replace("NaN", "  *").into_bytes(),
    };
    let row_end: &[u8] = if format.starts_with('L') { b"\r\n" } else { b"" };
    let data = rows.map(|row| [&row.map(cell).concat(), row_end].concat());
    [header.into_bytes(), data.concat()].concat()
}

#[test]
fn every_crg_format_gives_the_same_tracks() {
    for format in ["KRBI", "KDBI", "LRFI", "LDFI"] {
        let track = |offset| CrgTrack::read(&crg(format, "6"), offset).unwrap();
        let center = CrgTrack {
            start: 5.0,
            spacing: 0.5,
            heights: vec![2.0, -1.75, 5.75],
            continuation: Continuation::Level,
        };
        assert_eq!(track(None), center, "{format}");
        assert_eq!(track(Some(0.5)).heights, [3.0, -0.75, 6.75], "{format}");
        assert_eq!(track(Some(-1.0)).heights, [1.0, -1.75, 3.75], "{format}");
    }
}

#[test]
fn crg_modifiers_are_applied_as_asams_c_api_applies_them() {
    let right_edge = |modifiers: &str, offset| {
        let section = format!("$ROAD_CRG_MODS\n{modifiers}\n$\n");
        CrgTrack::read(&[section.into_bytes(), crg("LRFI", "6")].concat(), Some(offset))
    };
    for (modifiers, offset, heights) in [
        ("GRID_NAN_MODE = 1", -1.0, [1.0, 0.25, 3.75]),
        ("GRID_NAN_MODE = 1\nGRID_NAN_OFFSET = -4\nSCALE_Z_GRID = 2", -1.0, [2.0, -3.75, 6.75]),
        ("GRID_NAN_OFFSET = 1\nSCALE_Z_GRID = 2", -1.0, [2.0, -2.75, 6.75]),
        ("GRID_NAN_MODE = 2\nSCALE_SLOPE = 0\n* SCALE_Z_GRID = 9", -1.0, [1.0, -2.0, 3.0]),
        ("GRID_NAN_MODE = 1\nSCALE_WIDTH = 2\nSCALE_LENGTH = 4", -1.0, [1.5, 0.0, 7.0]),
    ] {
        assert_eq!(right_edge(modifiers, offset).unwrap().heights, heights, "{modifiers}");
    }
    // A section of modifiers switches the default filling off.
    for modifiers in ["", "SCALE_Z_GRID = 2", "GRID_NAN_MODE = 0"] {
        assert!(right_edge(modifiers, -1.0).unwrap().heights[1].is_nan(), "{modifiers}");
    }
    assert!(right_edge("GRID_NAN_MODE = 3", 0.0).unwrap_err().contains("0, 1 or 2"));
    assert!(right_edge("SCALE_WIDTH = 0", 0.0).unwrap_err().contains("above zero"));
}

/// The expected heights are those that ASAM's C API gives.
#[test]
fn crg_options_smooth_the_ends_and_continue_the_surface() {
    let heights = |options: &str| {
        let mut text = format!(
            "$ROAD_CRG\nREFERENCE_LINE_INCREMENT = 1\n$\n$ROAD_CRG_OPTS\nBORDER_SMOOTH_UBEG = 2\n\
             BORDER_SMOOTH_UEND = 2\n{options}\n$\n$KD_DEFINITION\n#:LRFI\n\
             D:reference line slope,m/m\nD:long section 1,m\n$\n$$$$$$$$\n"
        );
        text.extend((1..=5).map(|height| format!("{:10}{height:10}\n", 0.25)));
        let mut track = CrgTrack::read(text.as_bytes(), None)?;
        track.continue_to(11).map(|()| track.heights)
    };
    let once = [0.0, 1.125, 3.5, 2.875, 1.0];
    assert_eq!(heights("WARN_MSGS = -1").unwrap(), once);
    let [repeated, mirrored] =
        [3, 4].map(|mode| heights(&format!("BORDER_MODE_U = {mode}")).unwrap());
    assert_eq!(repeated, [&once[..], &[1.125, 3.5, 2.875, 0.0, 1.125, 3.5]].concat());
    assert_eq!(mirrored, [&once[..], &[2.875, 3.5, 1.125, 0.0, 1.125, 3.5]].concat());
    for options in ["BORDER_MODE_U = 1", "BORDER_OFFSET_U = 0.1"] {
        assert!(heights(options).unwrap_err().contains("a step beyond its end"), "{options}");
    }
    assert!(heights("BORDER_MODE_U = 5").unwrap_err().contains("make it 0, 1"));
}

#[test]
fn a_damaged_crg_file_is_refused() {
    let refusal = |bytes: &[u8], offset| CrgTrack::read(bytes, offset).unwrap_err();
    assert!(refusal(&crg("KRBI", "1e15"), None).contains("it holds 3"));
    assert!(refusal(&crg("KRBI", "6"), Some(1.5)).contains("from -1.000 to 1.000 m"));
    assert!(refusal(&crg("XXXX", "6"), None).contains("format XXXX"));
    let whole = crg("KDBI", "6");
    assert!((0..whole.len()).all(|kept| CrgTrack::read(&whole[..kept], None).is_err()));
}

#[test]
fn no_changed_byte_of_a_crg_file_causes_a_panic() {
    let mut refused = 0;
    for whole in ["KRBI", "LRFI"].map(|format| crg(format, "6")) {
        for (place, byte) in
            (0..whole.len()).flat_map(|place| b"09-e \n$:\xff".map(|byte| (place, byte)))
        {
            let mut changed = whole.clone();
            changed[place] = byte;
            refused += [None, Some(0.9)]
                .iter()
                .filter(|&&offset| CrgTrack::read(&changed, offset).is_err())
                .count();
        }
    }
    assert!(refused > 1000);
}
