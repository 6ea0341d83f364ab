//! A process that never touches the disk.

use std::ops::ControlFlow;

use foundation::progress::Progress;
use input::{Document, Source};
use jounce_process::{History, Plant, ProcessFile, train};

const FILE: &str = r#"data = "line"
controllable = ["force_kN"]
observed = ["billet_C"]
[objectives.radius_mm]
target = 25
"#;

fn history() -> History {
    let source = Source::new("process.toml", FILE).unwrap();
    History::from_source(&source.with_linked("line", Plant::pinion().history(40, 1))).unwrap()
}

#[test]
fn a_change_is_checked_and_one_that_fails_changes_nothing() {
    let mut history = history();
    history.set("objectives.radius_mm.priority", 0.5).unwrap();
    assert_eq!(history.objectives[0].priority, 0.5);
    let error = history.set("observed", ["billet_F"]).unwrap_err();
    assert_eq!(error.key(), Some("observed"));
    assert_eq!(history.inputs.all[1].name, "billet_C");
}

#[test]
fn new_contents_under_the_same_name_are_read() {
    let history = history();
    let source = history.to_source().with_linked("line", Plant::pinion().history(30, 2));
    assert_eq!(history.rebuilt(&source).unwrap().places.len(), 30);
}

#[test]
fn a_typed_file_gives_the_same_history() {
    let file: ProcessFile = history().to_source().parse().unwrap();
    let source =
        Source::from_value(&file).unwrap().with_linked("line", Plant::pinion().history(40, 1));
    assert_eq!(History::from_source(&source).unwrap().rows, history().rows);
}

#[test]
fn an_observer_stops_the_training() {
    assert!(train(&history(), 0, &mut |_: &Progress| ControlFlow::Break(())).is_none());
}
