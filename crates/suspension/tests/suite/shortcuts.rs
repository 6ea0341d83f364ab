//! Batches take shortcuts that were chosen on the file's own design. They must serve other designs too.

use jounce_suspension::{Output, RigTest, Suspension};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::load;

/// Designs with every pivot and joint of the links moved by up to 15 mm.
fn moved_designs(suspension: &Suspension, random: &mut ChaCha8Rng) -> Vec<Vec<f64>> {
    let parameters = suspension.parameters();
    let is_joint = |key: &&str| ["_inner", "_outer", "_front"].iter().any(|end| key.ends_with(end));
    let keys = parameters.keys().filter(|key| key.starts_with("points.")).filter(is_joint);
    let slots: Vec<_> = keys.flat_map(|key| parameters.slots(key).unwrap()).collect();
    assert!(!slots.is_empty());
    let mut designs = vec![parameters.values().to_vec(); 11];
    for design in &mut designs {
        slots.iter().for_each(|&slot| design[slot] += random.random_range(-15.0..15.0));
    }
    designs
}

#[test]
fn moved_designs_agree_with_a_solution_of_every_row() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    for name in [
        "double-wishbone-equipped",
        "macpherson-compliant",
        "five-link-rigid",
        "front-subframe",
        "solid-watt",
        "t-bar",
    ] {
        let suspension = load(format!("{name}/suspension.toml"));
        let designs = moved_designs(&suspension, random);
        // Angles alone stay smooth where a stop puts a kink in the forces.
        for outputs in [&[Output::Toe, Output::Camber][..], &[Output::Toe, Output::WheelRate]] {
            let pairs =
                suspension.cases().flat_map(|case| outputs.iter().map(move |&it| (case, it)));
            let curves: Vec<_> = pairs.filter(|&(case, it)| suspension.has(case, it)).collect();
            let test = RigTest::new(&suspension, curves.iter().copied());
            let rows = suspension.load_cases().samples();
            for (design, batch) in designs.iter().zip(test.run_many(&designs)) {
                let alone = test.run(design);
                assert_eq!(batch.lock_ups, alone.lock_ups, "{name}");
                let both = batch.values.chunks(rows).zip(alone.values.chunks(rows));
                for (curve, (batch, alone)) in curves.iter().zip(both) {
                    let largest = alone.iter().fold(0.0_f64, |most, value| most.max(value.abs()));
                    let is_close = |(a, b): (&f64, &f64)| {
                        (a - b).abs() <= 3e-5 * largest + 3e-6 || (a.is_nan() && b.is_nan())
                    };
                    let agrees = batch.iter().zip(alone).all(is_close);
                    assert!(agrees, "{name} {curve:?}: {batch:?} against {alone:?}");
                }
            }
        }
    }
}
