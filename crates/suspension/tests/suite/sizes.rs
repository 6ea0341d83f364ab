//! Cars from 1:10 models to trucks.

use input::Source;
use jounce_suspension::{LoadCase, Output, RigTest};

use crate::{text_of, with_text};

const LAYOUTS: [&str; 8] = [
    "double-wishbone-rigid",
    "double-wishbone-compliant",
    "double-wishbone-equipped",
    "five-link-rigid",
    "five-link-compliant",
    "macpherson-rigid",
    "macpherson-compliant",
    "push-rod-rigid",
];

/// A number's factor on a similar car of the same materials, whose lengths grow by `size` and whose
/// forces grow by its square. The unit is the end of the number's name.
fn factor(name: &str, size: f64) -> f64 {
    let powers = [
        ("_N_per_mm3", -1),
        ("_N_per_mm", 1),
        ("_Nmm_per_deg", 3),
        ("_Nm_per_deg", 3),
        ("_Nmm", 3),
        ("_Nm", 3),
        ("_mm", 1),
        ("_N", 2),
    ];
    let power = powers.iter().find(|(unit, _)| name.ends_with(unit)).map(|(_, power)| *power);
    size.powi(power.unwrap_or(i32::from(name.starts_with("points."))))
}

/// A reference car at another size.
fn scaled(layout: &str, size: f64) -> String {
    let source = Source::new("car.toml", text_of(format!("{layout}/suspension.toml"))).unwrap();
    let mut text = String::new();
    for (key, value) in source.values() {
        let numbers = value.split(['[', ']', ',', ' ']).filter_map(|word| word.parse::<f64>().ok());
        let mut numbers: Vec<_> = numbers.collect();
        let value = if key.ends_with("_mm_N") {
            let rows = numbers.chunks(2).map(|row| [row[0] * size, row[1] * size * size]);
            format!("{:?}", rows.collect::<Vec<_>>())
        } else if factor(&key, size) == 1.0 {
            value
        } else {
            numbers.iter_mut().for_each(|number| *number *= factor(&key, size));
            if value.starts_with('[') {
                format!("{numbers:?}")
            } else {
                format!("{:?}", numbers[0])
            }
        };
        text += &format!("{key} = {value}\n");
    }
    text
}

#[test]
fn a_scaled_car_gives_the_scaled_curves() {
    for layout in LAYOUTS {
        let full = with_text(&scaled(layout, 1.0)).unwrap().analyze();
        for size in [0.1, 0.2, 1.5, 3.0] {
            let other = with_text(&scaled(layout, size)).unwrap().analyze();
            assert_eq!(other.lock_ups, [], "{layout} at {size}");
            for (full, other) in full.sweeps.iter().zip(&other.sweeps) {
                for ((output, full), (_, other)) in full.curves.iter().zip(&other.curves) {
                    let factor = factor(output.name(), size);
                    let largest = full.iter().fold(1e-2_f64, |most, value| most.max(value.abs()));
                    let close = |(full, other): (&f64, &f64)| {
                        (full - other / factor).abs() < 1e-5 * largest
                            || full.is_nan() && other.is_nan()
                    };
                    assert!(
                        full.iter().zip(other).all(close),
                        "{layout} at {size}, {output:?}: {full:?} against {other:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_whole_file_in_inches_or_meters_is_refused() {
    for layout in LAYOUTS {
        // The last two are a truck in those units.
        for (size, unit) in
            [(1.0 / 25.4, "inches"), (1e-3, "meters"), (1.35 / 25.4, "inches"), (3e-3, "meters")]
        {
            let error = with_text(&scaled(layout, size)).unwrap_err();
            assert!(error.to_string().contains(unit), "{layout} at {size}: {error}");
        }
    }
}

/// Studies solve many designs at once, with looser tolerances and fixed steps.
#[test]
fn studies_and_gradients_keep_their_accuracy_at_any_size() {
    for layout in LAYOUTS {
        let full = with_text(&scaled(layout, 1.0)).unwrap();
        for size in [0.1, 3.0] {
            let car = with_text(&scaled(layout, size)).unwrap();
            let curves = car.cases().flat_map(|case| {
                [Output::Toe, Output::TrackChange, Output::VerticalForce].map(|it| (case, it))
            });
            let (test, design) = (RigTest::new(&car, curves), car.parameters().values());
            let (one, many) = (test.run(design), test.run_many(&[design.to_vec()]).remove(0));
            let rows = car.load_cases().samples();
            for (one, many) in one.values.chunks(rows).zip(many.values.chunks(rows)) {
                let largest = one.iter().fold(1e-2_f64, |most, value| most.max(value.abs()));
                let close = |(one, many): (&f64, &f64)| (one - many).abs() < 1e-5 * largest;
                assert!(one.iter().zip(many).all(close), "{layout} at {size}: {one:?}, {many:?}");
            }

            for (full, other) in full.gradients().iter().zip(car.gradients()) {
                let power = match full.unit {
                    "mm" | "N/mm" | "mm/deg" => 1,
                    "N" => 2,
                    "Nm/deg" => 3,
                    "deg/m" | "mm/kN" => -1,
                    "deg/kN" => -2,
                    "deg/kNm" => -3,
                    _ => 0,
                };
                let error = (other.value / size.powi(power) - full.value).abs();
                assert!(error < 1e-5 + 1e-3 * full.value.abs(), "{layout}: {full:?}, {other:?}");
            }
        }
    }
}

#[test]
fn a_models_default_load_cases_suit_its_size() {
    let text = scaled("double-wishbone-compliant", 0.1);
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("load_cases")).collect();
    let car = with_text(&(lines.join("\n") + "\nload_cases.steering_mm = 3")).unwrap();
    let limit = |case| *car.load_cases().inputs(case).last().unwrap();
    let cases = [LoadCase::ParallelTravel, LoadCase::LateralForce, LoadCase::Steering];
    assert_eq!(cases.map(limit), [6.1, 4.2, 3.0]);
    let analysis = car.analyze();
    assert!(analysis.lock_ups.is_empty() && analysis.warnings().is_empty());
    assert_eq!(with_text(&lines.join("\n")).unwrap().analyze().lock_ups, []);
}

#[test]
fn a_full_size_cars_weight_on_a_model_hints_at_centimeters() {
    let text = scaled("double-wishbone-rigid", 0.1);
    let text =
        Source::new("car.toml", text).unwrap().with_numbers([("spring.preload_N", &[7650.0][..])]);
    let warnings = with_text(&text).unwrap().analyze().warnings();
    assert!(warnings.iter().any(|warning| warning.contains("centimeters")), "{warnings:?}");
}
