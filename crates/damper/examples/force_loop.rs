//! The force loop's figures on five seeds, and the time of one control step.

use std::hint::black_box;
use std::time::Instant;

use jounce_damper::{ActiveDamper, Controller, Excitation, Inverse, Mode, RoadTest, Scenario};

fn main() {
    let damper = ActiveDamper::default();
    let log = damper.training_log(Excitation::Ruled);
    for seed in 0..5 {
        let start = Instant::now();
        let (inverse, learning) = Inverse::train(&log, seed);
        let controller = Controller::new(damper.clone(), inverse, seed);
        let epochs = learning.epochs();
        let r = learning.test.correlation();
        println!("seed {seed}: {:.1?}, {epochs} epochs, test R {r:.4}", start.elapsed());
        for mode in [Mode::NetworkAndPid, Mode::PidAlone, Mode::NetworkAlone] {
            let runs = Scenario::ALL.map(|scenario| scenario.run(&controller, mode));
            let errors = runs.each_ref().map(|run| 100.0 * run.rms_error_share());
            println!("  {mode:?}: {errors:.2?} %, settled after {:.3?} s", runs[3].settling_time());
        }
        for road in RoadTest::ALL {
            let drives = [None, Some(&controller)].map(|active| road.drive(active).unwrap());
            let [passive, active] = drives.map(|drive| [drive.peak(), drive.rms()]);
            println!("  {road:?}: peak and RMS {active:.2?} m/s², passive {passive:.2?}");
        }
        let (mut force_loop, start) = (controller.start(Mode::NetworkAndPid), Instant::now());
        for sample in &log {
            black_box(force_loop.step([sample.position, sample.velocity], sample.force, 0.0));
        }
        println!("  a control step: {:?}", start.elapsed() / log.len() as u32);
    }
}
