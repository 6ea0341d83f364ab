//! Prints the seconds that one regulator takes, and 100 s of the linear car at 1 kHz.

use std::hint::black_box;
use std::time::Instant;

use jounce_ride::{Car, CarState, LinearStepper, Lqr, RandomRoad, Road, Spectrum, Weights};

/// The best of several batches.
fn seconds(repeats: u32, mut work: impl FnMut()) -> f64 {
    let batch = |_| {
        let start = Instant::now();
        (0..repeats).for_each(|_| work());
        start.elapsed().as_secs_f64() / f64::from(repeats)
    };
    (0..20).map(batch).fold(f64::INFINITY, f64::min)
}

fn main() {
    let car = Car {
        body_mass: 400.0,
        wheel_mass: 50.0,
        spring_rate: 2e4,
        damping: 1300.0,
        tire_rate: 1.8e5,
    };
    let weights = Weights::on_states([3e4, 100.0, 100.0, 0.01], 1e-6);
    let regulator =
        || Lqr::new(black_box(&car), black_box(&weights)).expect("the weights are definite");
    let road = Road::Random(RandomRoad { roughness: 512e-6, spectrum: Spectrum::FirstOrder });
    let (course, gain, mut states) =
        (road.course(60.0 / 3.6, 100.0, 0), regulator().gain, Vec::new());
    let drive = || {
        LinearStepper::new(&car, gain, course.step).run(
            CarState::default(),
            black_box(&course.heights),
            black_box(&mut states),
        )
    };
    println!("{} {}", seconds(1000, || _ = black_box(regulator())), seconds(5, drive));
}
