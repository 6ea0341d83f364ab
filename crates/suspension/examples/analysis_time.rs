//! Prints the seconds that one analysis of a suspension file takes, for benchmarks/run.py.

use std::hint::black_box;
use std::time::Instant;

use input::Source;
use jounce_suspension::Suspension;

const ANALYSES: u32 = 200;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give a suspension file")?;
    let suspension = Suspension::from_source(&Source::read(path.as_ref())?)?;
    black_box(suspension.analyze());
    let start = Instant::now();
    for _ in 0..ANALYSES {
        black_box(suspension.analyze());
    }
    println!("{}", (start.elapsed() / ANALYSES).as_secs_f64());
    Ok(())
}
