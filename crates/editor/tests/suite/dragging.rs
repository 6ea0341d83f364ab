//! Dragging points, and moving the drawn linkage.

use input::{Document, Source};
use jounce_editor::{Kind, Role};
use serde_json::json;
use suspension::{LoadCase, Output, Suspension};
use vehicle::{HandlingOptions, Vehicle};

use crate::{Page, assert_near, example};

const TIE_ROD: &str = "points.tierod_inner";
const TOE: &str = "parallel_travel.toe_deg";

#[test]
fn a_drag_shows_what_an_analysis_of_the_dropped_point_gives() {
    let mut page = Page::open("double-wishbone/study.toml");
    let before = page.text(Role::Suspension).to_owned();
    let reply = page.ask(json!({ "request": "drag", "key": TIE_ROD, "to": [null, 410, 322.5] }));
    assert!(reply.sheet.is_none() && page.text(Role::Suspension) == before);
    let dragged = page.curve(TOE).to_vec();

    page.ask(json!({ "request": "drop", "key": TIE_ROD, "to": [null, 410, 322.5] }));
    assert_eq!(
        page.text(Role::Suspension),
        before.replace("[467, 400, 330]", "[467, 410.0, 322.5]")
    );
    let saved = Source::new("", page.text(Role::Suspension)).unwrap();
    let analysis = Suspension::from_source(&saved).unwrap().analyze();
    let toe = analysis.curve(LoadCase::ParallelTravel, Output::Toe).unwrap();
    assert_near(&dragged, toe, 1e-5);
    assert_near(page.curve(TOE), toe, 1e-5);
    for figure in analysis.gradients.iter().filter(|figure| figure.value.is_finite()) {
        assert_eq!(page.figure(&format!("gradients.{}", figure.name)), figure.value);
    }
    let baseline = page.sheet.baseline_curves[0].as_ref().unwrap();
    assert!((baseline.y[0] - toe[0]).abs() > 0.1, "the baseline stays where it was");
}

#[test]
fn a_drag_goes_into_a_lock_up_and_out_again() {
    for holds in [false, true] {
        let mut page = Page::open("double-wishbone/study.toml");
        page.ask(json!({ "request": "hold", "on": holds }));
        let start = page.curve(TOE).to_vec();
        page.ask(json!({ "request": "drag", "key": TIE_ROD, "to": [420, 715, 330] }));
        assert!(page.frame.readings.troubles[0].contains("`tierod` is at the end of its reach"));
        assert!(page.curve(TOE)[0].is_nan() && page.bands_missed() > 0);
        let at_fault = page.frame.scene.lines.iter().filter(|line| line.is_at_fault);
        assert!(
            at_fault.clone().count() >= 2 && at_fault.clone().any(|line| line.name == "tierod")
        );

        // The rod has no length here, so there is no equilibrium at all, and no file could hold it.
        let onto_outer = json!([417, 750, 330]);
        page.ask(json!({ "request": "drag", "key": TIE_ROD, "to": onto_outer }));
        assert_eq!(page.frame.scene.handles.len(), 22, "the points are still drawn");
        page.ask(json!({ "request": "drag", "key": TIE_ROD, "to": [467, 400, 330] }));
        assert!(page.frame.readings.troubles.is_empty() && page.curve(TOE)[0].is_finite());
        assert!(holds || page.curve(TOE).iter().zip(&start).all(|(a, b)| (a - b).abs() < 1e-5));
        // With held targets, the rod's other end would move out of the way.
        if !holds {
            let drop = json!({ "request": "drop", "key": TIE_ROD, "to": onto_outer });
            assert_eq!(page.try_to(drop).err().unwrap().file, Some(Role::Suspension));
        }
        assert_eq!(page.ask(json!({ "request": "show" })).sheet.unwrap().undo, None);
    }
}

#[test]
fn held_bands_stay_met_until_they_cannot() {
    let mut page = Page::open("double-wishbone/study.toml");
    page.fit();
    let ([_, _, z], outer) = (page.point(TIE_ROD), page.point("points.tierod_outer"));
    page.ask(json!({ "request": "drag", "key": TIE_ROD, "to": [null, null, z + 12.0] }));
    assert!(page.bands_missed() > 0, "alone, this move breaks a band");

    page.ask(json!({ "request": "hold", "on": true }));
    for step in 1..=12 {
        page.ask(
            json!({ "request": "drag", "key": TIE_ROD, "to": [null, null, z + f64::from(step)] }),
        );
        assert_eq!(page.bands_missed(), 0, "at {step} mm");
    }
    page.ask(json!({ "request": "drop", "key": TIE_ROD, "to": [null, null, z + 12.0] }));
    assert_eq!((page.bands_missed(), page.point(TIE_ROD)[2]), (0, z + 12.0));
    assert!(page.point("points.tierod_outer") != outer);

    let far = json!({ "request": "drag", "key": TIE_ROD, "to": [null, null, z + 190.0] });
    assert!((0..200).any(|_| page.ask(far.clone()).frame.is_settled));
    assert!((1..10).contains(&page.bands_missed()), "some bands give way, and the others hold");
}

#[test]
fn a_held_drag_keeps_the_rules_between_the_points() {
    let mut page = Page::open("push-rod/suspension.toml");
    page.ask(json!({ "request": "start_study" }));
    page.ask(json!({ "request": "hold", "on": true }));
    let length = |page: &Page| {
        let [lower, top] = ["points.spring_lower", "points.spring_top"].map(|key| page.point(key));
        (0..3).fold(0.0, |sum: f64, axis| sum.hypot(top[axis] - lower[axis]))
    };
    let before = length(&page);
    page.ask(json!({ "request": "nudge", "key": "points.spring_lower", "by": [0, 4, 3] }));
    assert!((length(&page) - before).abs() < 0.005 && page.bands_missed() == 0);
}

#[test]
fn a_cars_figures_and_curves_follow_a_drag() {
    let mut page = Page::open("formula-student/vehicle.toml");
    let (key, before) = ("rear.points.tierod_inner", page.figure("handling.understeer_deg_per_g"));
    let mut moved = page.point(key);
    moved[2] += 6.0;
    page.ask(json!({ "request": "drag", "key": key, "to": moved }));

    let car = Vehicle::read(&example("formula-student/vehicle.toml")).unwrap();
    let rear = car.suspensions()[1].to_source().with_numbers([("points.tierod_inner", &moved[..])]);
    let car = Vehicle::from_source(&car.to_source().with_linked("rear.toml", rear)).unwrap();
    let handling = car.handling(HandlingOptions::default()).unwrap();
    let understeer = handling.summary.figures.get(vehicle::Figure::Understeer);
    assert!((understeer - before).abs() > 0.05);
    assert_near(&[page.figure("handling.understeer_deg_per_g")], &[understeer], 1e-6);
    assert_near(page.curve("steady.roll_deg"), handling.steady.channel("roll_deg"), 1e-6);

    let front = page.text(Role::Front).to_owned();
    page.ask(json!({ "request": "drop", "key": key, "to": moved }));
    assert_eq!((page.point(key), page.text(Role::Front)), (moved, &*front));
}

#[test]
fn the_drawn_centers_are_those_of_the_analysis() {
    for layout in ["double-wishbone", "macpherson", "five-link", "twist-beam", "solid-axle"] {
        let page = Page::open(&format!("{layout}/suspension.toml"));
        let scene = &page.frame.scene;
        let road =
            scene.lines.iter().find(|line| line.kind == Kind::Road).unwrap().strokes[0][0][2];
        let mark =
            |name| scene.marks.iter().find(|it| it.name == name && it.kind == Kind::FrontView);
        let height = f64::from(mark("roll center").unwrap().at[2] - road);
        assert_near(&[height], &[page.figure("gradients.roll_center_height_mm")], 0.1);
        if layout == "double-wishbone" {
            let y = f64::from(mark("instant center").unwrap().at[1]);
            assert_near(&[y], &[page.figure("gradients.front_instant_center_y_mm")], 1.0);
        }
    }
}

#[test]
fn a_pose_moves_both_wheels_and_stops_where_the_linkage_locks() {
    let mut page = Page::open("double-wishbone/suspension.toml");
    let centers = |page: &Page| {
        let handles = page.frame.scene.handles.iter().filter(|it| it.key == "points.wheel_center");
        Vec::from_iter(handles.map(|handle| f64::from(handle.at[2])))
    };
    let reply =
        page.ask(json!({ "request": "pose", "travel_mm": 10, "roll_deg": 2, "rack_mm": 15 }));
    let rolled = 760.0 * 2.0_f64.to_radians().tan();
    assert_near(&centers(&page), &[340.0 + rolled, 340.0 - rolled], 1e-3);
    let rack = page
        .frame
        .scene
        .handles
        .iter()
        .filter(|it| it.key == TIE_ROD)
        .map(|it| f64::from(it.at[1]));
    assert_near(&Vec::from_iter(rack), &[415.0, -385.0], 1e-3);
    assert!(reply.baseline_scene.is_some() && page.frame.scene.stopped_by.is_empty());

    page.ask(json!({ "request": "pose", "travel_mm": 600 }));
    assert!(centers(&page)[0] < 700.0 && page.frame.scene.stopped_by.len() == 1);
    assert!(page.try_to(json!({ "request": "pose", "travel_mm": 1e300 })).is_err());
}

#[test]
fn a_part_lights_up_only_in_a_pose_in_which_it_clashes() {
    let mut page = Page::open("double-wishbone/study.toml");
    let above_rod = "{ min = [400, 600, 350], max = [480, 700, 500], parts = ['tierod'] }";
    page.try_typing("study", "keep_out.brake_duct", above_rod).unwrap();
    assert!(page.frame.readings.broken[0].starts_with("tierod outside brake_duct"));
    assert_eq!(page.sheet.fixtures.iter().filter(|line| line.kind == Kind::KeepOut).count(), 2);
    let mut lit = |roll_deg: f64| {
        page.ask(json!({ "request": "pose", "roll_deg": roll_deg }));
        let lines = page.frame.scene.lines.iter().filter(|line| line.is_at_fault);
        Vec::from_iter(lines.map(|line| (line.name.clone(), line.is_left)))
    };
    assert_eq!(lit(0.0), []);
    assert_eq!(lit(3.0), [("tierod".to_owned(), false)]);
    assert_eq!(lit(-3.0), [("tierod".to_owned(), true)]);
}

#[test]
fn a_selected_points_effects_are_what_a_nudge_does() {
    let mut page = Page::open("double-wishbone/suspension.toml");
    let effects = page.ask(json!({ "request": "select", "key": TIE_ROD })).effects.unwrap();
    assert_eq!(effects[0].label, "Bump steer");
    let before = page.figure("gradients.bump_steer_deg_per_m");
    page.ask(json!({ "request": "nudge", "key": TIE_ROD, "by": [0, 0, 0.1] }));
    let change = page.figure("gradients.bump_steer_deg_per_m") - before;
    assert_near(&[10.0 * change], &[effects[0].per_mm[2]], 2e-3);
    assert!(page.try_to(json!({ "request": "select", "key": "spring.preload_N" })).is_err());
}

#[test]
fn every_layout_opens_and_gives_its_loads() {
    for folder in std::fs::read_dir(example("")).unwrap().flatten() {
        let name = folder.file_name().display().to_string();
        if ["suspension.toml", "vehicle.toml"].iter().any(|it| folder.path().join(it).exists()) {
            let page = Page::open(&format!("{name}/study.toml"));
            assert!(page.frame.readings.troubles.is_empty(), "{name}");
            let loads = page.editor.design().model.loads(0).expect(&name);
            assert!(loads.figures.corner_weight_n > 0.0);
        }
    }
}
