//! Bands, what may move, and the fit.

use input::Source;
use jounce_editor::Role;
use serde_json::json;

use crate::{Page, example};

#[test]
fn a_new_band_is_met_and_can_be_removed_again() {
    let mut page = Page::open("macpherson/suspension.toml");
    assert!(page.editor.fit().is_err());
    page.ask(json!({ "request": "start_study" }));
    let (bands, study) = (page.sheet.bands.len(), page.text(Role::Study).to_owned());
    page.ask(json!({ "request": "watch", "id": "lateral_force.toe_deg", "on": true }));
    let mut ids: Vec<_> = page.sheet.charts.iter().map(|chart| chart.id.clone()).collect();
    ids.push("gradients.roll_steer_deg_per_deg".into());
    for id in &ids {
        page.ask(json!({ "request": "add_band", "id": id }));
    }
    assert!(page.sheet.charts.iter().all(|chart| chart.band.is_some()));
    assert!(page.sheet.bands.len() > bands && page.bands_missed() == 0);
    assert!(page.try_to(json!({ "request": "add_band", "id": ids[0] })).is_err());
    for id in &ids {
        page.ask(json!({ "request": "remove_band", "key": format!("targets.{id}") }));
    }
    assert_eq!(page.text(Role::Study), study);
    page.ask(json!({ "request": "watch", "id": "lateral_force.toe_deg", "on": false }));
    assert!(page.sheet.offers.iter().any(|offer| offer.id == "lateral_force.toe_deg"));
}

#[test]
fn each_band_is_changed_at_its_own_key() {
    let text = "suspension = 'suspension.toml'
        [[targets.parallel_travel.toe_deg]]
        upper = 5
        slope = { upper = 1 }
        [[targets.parallel_travel.toe_deg]]
        lower = -5
        over = 30";
    let mut page = Page::of(Source::new(example("double-wishbone/study.toml"), text).unwrap());
    for (index, (edge, side)) in [("upper", 2), ("lower", 1), ("upper", 2)].into_iter().enumerate()
    {
        let key = format!("{}.{edge}", page.sheet.bands[index].key.as_ref().unwrap());
        page.try_typing("study", &key, &format!("{index}.5")).unwrap();
        assert_eq!(page.sheet.bands[index].outline[0][side], index as f64 + 0.5);
    }
    page.ask(json!({ "request": "remove_band", "key": page.sheet.bands[1].key }));
    page.ask(json!({ "request": "remove_band", "key": page.sheet.bands[0].key }));
    assert_eq!(page.sheet.charts[0].title, "Toe, slope");
}

#[test]
fn a_value_is_freed_and_fixed_even_where_the_study_lists_several() {
    let mut page = Page::open("road-car/study.toml");
    let (free, key) = (page.sheet.free.len(), "front.points.lca_rear");
    page.ask(json!({ "request": "fix", "key": key }));
    assert_eq!(page.sheet.free.len(), free - 1);
    page.ask(json!({ "request": "free", "key": key, "within": "5, 0, 2" }));
    page.ask(json!({ "request": "free", "key": "mass.front_share", "within": "" }));
    let [x, y, z] = page.point(key);
    let bounds = page.sheet.points.iter().find(|point| point.key == key).unwrap().bounds.clone();
    assert_eq!(bounds.unwrap(), [[x - 5.0, x + 5.0], [y, y], [z - 2.0, z + 2.0]]);
    assert_eq!(page.sheet.free.len(), free + 1);
    assert!(page.try_to(json!({ "request": "free", "key": key, "within": "-1" })).is_err());
}

#[test]
fn a_car_with_no_study_gets_one_and_is_fitted() {
    let mut page = Page::open("formula-student/vehicle.toml");
    page.ask(json!({ "request": "free", "key": "rear.points.tierod_inner", "within": "15" }));
    page.ask(json!({ "request": "add_band", "id": "front.parallel_travel.camber_deg" }));
    assert_eq!((page.sheet.bands.len(), page.bands_missed()), (5, 0));
    let wanted = page.figure("handling.understeer_deg_per_g") + 0.3;
    let band = format!("{{ lower = {wanted}, upper = {} }}", wanted + 0.1);
    page.try_typing("study", "targets.handling.understeer_deg_per_g", &band).unwrap();
    assert_eq!(page.bands_missed(), 1);
    page.fit();
    assert_eq!(page.bands_missed(), 0);
}

#[test]
fn a_fits_choices_are_previewed_and_taken_until_the_design_changes() {
    let mut page = Page::open("double-wishbone/study.toml");
    let before = page.text(Role::Suspension).to_owned();
    let fitted = page.editor.fit().unwrap().run(&mut foundation::progress::unobserved).unwrap();
    page.editor.offer(fitted.clone()).unwrap();
    page.ask(json!({ "request": "show" }));
    assert!(page.sheet.choices.len() > 2 && page.sheet.choices[0].roles.contains(&"best"));
    assert!(page.bands_missed() > 0);
    page.ask(json!({ "request": "preview", "choice": 1 }));
    let previewed = page.frame.points.clone();
    assert_eq!((page.bands_missed(), page.text(Role::Suspension)), (0, &*before));
    page.ask(json!({ "request": "take", "choice": 0 }));
    page.ask(json!({ "request": "take", "choice": 1 }));
    assert_eq!((page.bands_missed(), &page.frame.points), (0, &previewed));

    page.try_typing("suspension", "wheel.toe_deg", "0.1").unwrap();
    assert!(page.try_to(json!({ "request": "take", "choice": 0 })).is_err());
    assert!(page.editor.offer(fitted).unwrap_err().message.contains("changed during the fit"));
}

#[test]
fn a_studys_simulator_is_never_run() {
    let scratch = tempfile::tempdir().unwrap();
    let witness = scratch.path().join("ran");
    let study = std::fs::read_to_string(example("double-wishbone/study.toml")).unwrap();
    let text = format!("{study}\n[simulator]\ncommand = ['touch', '{}']\n", witness.display());
    let mut page = Page::of(Source::new(example("double-wishbone/study.toml"), text).unwrap());
    page.fit();
    assert!(page.bands_missed() == 0 && page.sheet.notices[0].contains("never runs"));
    assert!(!witness.exists() && page.text(Role::Study).contains("[simulator]"));
}
