//! Builds a study in memory, moves a point, optimizes, and reads the curves. It writes no file.
//!
//! Run it with `cargo run --release --example in_memory`.

use jounce::foundation::progress::unobserved;
use jounce::input::{Document, Source};
use jounce::study::file::{BandTable, RangeEntry};
use jounce::study::{SearchOptions, Study, StudyFile};
use jounce::suspension::{LoadCase, Output, Suspension};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = include_str!("double-wishbone/suspension.toml");
    let mut suspension = Suspension::from_source(&Source::new("suspension.toml", text)?)?;

    // Raising the outer end of the tie rod gives the axle bump steer.
    suspension.set_point("tierod_outer", [417.0, 750.0, 345.0])?;

    // Let the rack's end move, and ask for toe within 0.1° over the whole travel.
    let toe = BandTable::between(-0.1, 0.1).into();
    let description = StudyFile {
        variables: [("points.tierod_inner".into(), RangeEntry::within(60.0))].into(),
        targets: [("parallel_travel".into(), [("toe_deg".into(), toe)].into())].into(),
        ..StudyFile::default()
    };
    let mut study = Study::new(&suspension, &description)?;
    study.set("tolerances.points", 0.2)?;

    let found = study.optimize(SearchOptions::default(), &mut unobserved)?;
    let best = found.best_suspension().ok_or("the built-in solver is the model")?;
    println!("{} of {} bands met", found.summary.targets_met, found.summary.targets);
    println!("tierod_inner: {:.1?}", best.point("tierod_inner")?);
    for (name, design) in [("before", &suspension), ("after", &best)] {
        let analysis = design.analyze();
        let toe =
            analysis.curve(LoadCase::ParallelTravel, Output::Toe).ok_or("every axle has toe")?;
        println!("toe {name}: {:.3}° in rebound, {:.3}° in bump", toe[0], toe[toe.len() - 1]);
    }
    assert_eq!(found.summary.targets_met, 1);
    Ok(())
}

#[test]
fn it_meets_its_band() {
    main().unwrap();
}
