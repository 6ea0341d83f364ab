//! Undo, redo, snapshots and the baseline.

use rand::RngExt;
use serde_json::{Value, json};

use crate::Page;

/// Any change that the page can ask for. Some are refused.
fn random_change(page: &Page, rng: &mut impl RngExt) -> Value {
    let key = &page.sheet.points[rng.random_range(..page.sheet.points.len())].key;
    let band = &page.sheet.bands[rng.random_range(..page.sheet.bands.len())].key;
    let figure = &page.sheet.figures[rng.random_range(..page.sheet.figures.len())].id;
    let size = rng.random_range(-30.0..30.0_f64);
    match rng.random_range(0..9) {
        0 => json!({ "request": "nudge", "key": key, "by": [size, 0, size / 2.0] }),
        1 => json!({ "request": "drop", "key": key, "to": [null, 500.0 + 20.0 * size, null] }),
        2 => {
            json!({ "request": "paste", "key": key, "axis": 0, "text": format!("{}\n300", 300.0 + size) })
        }
        3 => {
            json!({ "request": "type", "changes": [{ "file": "suspension", "key": "spring.rate_N_per_mm", "text": (5.0 * size).to_string() }] })
        }
        4 => json!({ "request": "fix", "key": key }),
        5 => json!({ "request": "free", "key": key, "within": size.to_string() }),
        6 => json!({ "request": "remove_band", "key": band }),
        7 => json!({ "request": "add_band", "id": figure }),
        _ => json!({ "request": "hold", "on": size > 15.0 }),
    }
}

#[test]
fn random_edits_are_undone_and_redone_to_the_letter() {
    for seed in 0..4 {
        let (mut page, mut rng) =
            (Page::open("double-wishbone/study.toml"), foundation::random::stream(seed, 0));
        let state = |page: &Page| {
            (page.editor.design().files.texts.clone(), format!("{:?}", page.frame.readings))
        };
        // A plain list of states, with a place in it, is what the history must behave like.
        let (mut states, mut place) = (vec![state(&page)], 0_usize);
        for _ in 0..60 {
            match rng.random_range(0..5) {
                0 => (_, place) = (page.ask(json!({ "request": "undo" })), place.saturating_sub(1)),
                1 => {
                    (_, place) =
                        (page.ask(json!({ "request": "redo" })), (place + 1).min(states.len() - 1))
                }
                _ if page.try_to(random_change(&page, &mut rng)).is_ok()
                    && state(&page).0 != states[place].0 =>
                {
                    place += 1;
                    states.splice(place.., [state(&page)]);
                }
                _ => {}
            }
            assert_eq!(state(&page), states[place]);
        }
        assert!(place > 5);
        for earlier in states[..place].iter().rev() {
            page.ask(json!({ "request": "undo" }));
            assert_eq!(&state(&page), earlier);
        }
        assert_eq!(page.sheet.undo, None);
    }
}

#[test]
fn the_changes_of_one_gesture_are_one_step() {
    let mut page = Page::open("double-wishbone/study.toml");
    let mut texts = Vec::new();
    for (gesture, edge) in [(1, 0.6), (1, 0.7), (2, 0.8), (2, 0.9)] {
        let change = json!({ "file": "study", "key": "targets.parallel_travel.toe_deg.upper", "text": edge.to_string() });
        page.ask(json!({ "request": "type", "changes": [change], "gesture": gesture }));
        texts.push(page.editor.design().files.texts.clone());
    }
    page.ask(json!({ "request": "undo" }));
    assert_eq!(page.editor.design().files.texts, texts[1]);
    assert_eq!(page.ask(json!({ "request": "undo" })).sheet.unwrap().undo, None);
}

#[test]
fn a_snapshot_is_compared_with_and_gone_back_to() {
    let mut page = Page::open("double-wishbone/suspension.toml");
    let (key, baseline) =
        ("points.uca_outer", |page: &Page| page.sheet.points[4].baseline.unwrap());
    let nudge = json!({ "request": "nudge", "key": key, "by": [0.1, 0, 0] });
    page.ask(nudge.clone());
    page.ask(json!({ "request": "snapshot", "name": "A" }));
    let curve = page.frame.readings.curves[0].clone();
    page.ask(nudge);
    page.ask(json!({ "request": "snapshot", "name": "A" }));
    assert_eq!(
        (baseline(&page)[0], &page.sheet.snapshots[..]),
        (307.0, &["A", "A 2"].map(String::from)[..])
    );
    page.ask(json!({ "request": "pin" }));
    assert_eq!(baseline(&page)[0], 307.2);
    page.ask(json!({ "request": "compare", "name": "A" }));
    assert_eq!((baseline(&page)[0], page.sheet.baseline_curves[0].as_ref()), (307.1, Some(&curve)));
    page.ask(json!({ "request": "restore", "name": "A" }));
    assert_eq!(page.point(key)[0], 307.1);
    page.ask(json!({ "request": "undo" }));
    page.ask(json!({ "request": "forget", "name": "A" }));
    assert_eq!(page.point(key)[0], 307.2);
    assert!(page.try_to(json!({ "request": "restore", "name": "A" })).is_err());
}
