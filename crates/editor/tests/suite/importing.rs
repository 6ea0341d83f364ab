//! An import, checked and corrected before it is written.

use input::File;
use jounce_editor::{Corrections, ImportView};
use serde_json::json;

use crate::example;

#[test]
fn a_row_that_is_not_understood_is_listed_and_can_be_named() {
    let table = std::fs::read_to_string(example("spreadsheet/hard-points.csv")).unwrap();
    let file = File::in_memory("car.csv", table.replace("Upper ball joint", "P7"));
    let preview =
        |corrections| serde_json::from_value::<Corrections>(corrections).unwrap().preview(&file);
    let point_of = |view: &ImportView, name: &str| {
        view.listing.rows.iter().find(|row| row.name == name).unwrap().point
    };

    let view = preview(json!({}));
    assert!(view.fault.as_ref().unwrap().contains("uca_outer"));
    assert_eq!((point_of(&view, "P7"), point_of(&view, "Shock upper")), (None, Some("damper_top")));

    let view =
        preview(json!({ "names": ["P7=uca_outer"], "units": "mm", "axes": "forward,left,up" }));
    assert_eq!((&view.fault, point_of(&view, "P7")), (&None, Some("uca_outer")));
    let ball = view.suspensions[0].scene.handles.iter().find(|it| it.key == "points.uca_outer");
    assert_eq!(ball.unwrap().at.map(f32::round), [12.0, 540.0, 320.0]);
}
