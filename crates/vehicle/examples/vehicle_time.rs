//! Times a car's work on one thread, and prints the seconds as JSON. `benchmarks/run.py` runs this.

use std::time::Instant;

use jounce_vehicle::{Figure, HandlingOptions, Maneuver, Run, Schedule, Vehicle};

/// The least time of several tries.
fn seconds<R>(work: impl Fn() -> R) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..20).map(once).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let vehicle = Vehicle::read(std::env::args().nth(1).ok_or("name a vehicle file")?.as_ref())?;
    let duration_s = 9.0;
    let run = Run::Inputs(Maneuver {
        start_speed_km_per_h: 80.0,
        duration_s,
        rack_mm: Schedule(vec![[5.5, 0.0], [5.7, 5.0]]),
        ..Maneuver::default()
    });
    vehicle.drive(&run)?;
    let batch = vec![vehicle.clone(); 8];
    println!(
        r#"{{"second": {}, "second_in_batch": {}, "gradients": {}, "steady": {}, "handling": {}}}"#,
        seconds(|| vehicle.drive(&run)) / duration_s,
        seconds(|| Vehicle::drive_all(&batch, &run)) / duration_s / batch.len() as f64,
        seconds(|| vehicle.figures(&[Figure::Understeer])),
        seconds(|| vehicle.figures(&[Figure::Understeer, Figure::LateralLimit])),
        seconds(|| vehicle.handling(HandlingOptions::default())),
    );
    Ok(())
}
