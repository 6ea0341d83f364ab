//! Studies that are made and changed without files.

use input::Document;
use jounce_study::{Study, StudyFile};
use search::Problem;

use crate::repository;

fn example() -> Study {
    Study::read(&repository("examples/macpherson/study.toml")).unwrap()
}

#[test]
fn a_study_that_is_serialized_and_made_again_is_the_same() {
    let study = example();
    let description: StudyFile = study.source().parse().unwrap();
    let again = Study::new(study.suspension().unwrap(), &description).unwrap();
    assert_eq!(again.definition(), study.definition());
    let design = study.given_design();
    assert_eq!(again.known_response(&design), study.known_response(&design));
}

#[test]
fn a_change_is_checked_and_a_refused_one_changes_nothing() {
    let mut study = example();
    let before = (study.definition().clone(), study.source().text().to_owned());
    let error = study.set("targets.steering.ackermann_pct.lower", [70, 35]).unwrap_err();
    assert_eq!(error.key(), Some("targets.steering.ackermann_pct.lower"));
    assert_eq!((study.definition().clone(), study.source().text().to_owned()), before);

    study.remove("variables.points.strut_top").unwrap();
    study.set("rim.clearance_mm", 12).unwrap();
    assert_eq!(study.definition().variables.len(), before.0.variables.len() - 2);
    assert!(study.constraints().iter().any(|constraint| constraint.limit == 12.0));
    assert!(study.source().text().starts_with("# A strut front axle"));
}

#[test]
fn a_changed_suspension_stays_through_later_changes() {
    let mut study = example();
    let mut suspension = study.suspension().unwrap().clone();
    suspension.set("points.lca_front", [-20.0, 371.0, 175.0]).unwrap();
    study.set_suspension(&suspension).unwrap();
    study.set("evaluations", 100).unwrap();
    assert_eq!(study.given_design()[..3], [-20.0, 371.0, 175.0]);
}

#[cfg(unix)]
#[test]
fn an_outside_simulator_needs_no_folder() {
    use foundation::progress::unobserved;
    use input::Source;
    use jounce_study::{SampleOptions, ToleranceOptions};

    let text = r#"simulator.command = ["sh", "-c", "cp design.json result.json"]
        objectives = ["y"]
        variables = { x = { min = 0, max = 1 } }
        constraints.x = { max = 0.5 }
        tolerances.x = 0.1"#;
    let text = text.replace("cp design.json", "sed 's/{/{\\\"y\\\": 1,/' design.json >");
    let study = Study::from_source(&Source::new("", text).unwrap()).unwrap();
    let sample = study.sample(SampleOptions { count: 4, seed: 0 }, &mut unobserved).unwrap();
    assert_eq!((sample.designs.rows(), sample.summary.failures), (4, 0));
    // The start is on the limit, so about half of the builds are past it.
    let options = ToleranceOptions { builds: Some(40), seed: 0 };
    let share = study.tolerance(options, &mut unobserved).unwrap().summary.together.share;
    assert!((0.3..0.7).contains(&share), "{share}");
}
