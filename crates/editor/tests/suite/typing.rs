//! Typed values, pasted cells and whole texts.

use jounce_editor::{Role, merged};
use serde_json::json;

use crate::Page;

#[test]
fn a_value_is_taken_as_people_type_it() {
    let mut page = Page::open("double-wishbone/suspension.toml");
    let mut typed = |key: &str, text: &str| {
        page.try_typing("suspension", key, text).map_err(|refusal| refusal.message)?;
        Ok::<_, String>(page.editor.design().model.parameters().get(key).unwrap().to_vec())
    };
    for (text, number) in
        [("0.25", 0.25), (".5", 0.5), ("-0,75", -0.75), ("\u{2212}1", -1.0), ("", 0.0)]
    {
        assert_eq!(typed("wheel.toe_deg", text), Ok(vec![number]), "{text}");
    }
    for text in ["1, 1.5, 2", "[1, 1.5, 2]", "1 1.5 2", "1; 1,5; 2", "1,1.5,2"] {
        assert_eq!(typed("bushings.lca_front.scale", text), Ok(vec![1.0, 1.5, 2.0]), "{text}");
        typed("bushings.lca_front.scale", "").unwrap();
    }
    assert!(typed("spring.preload_N", "7,650").unwrap_err().contains("7650 or 7.650"));
    assert_eq!(typed("spring.preload_N", "lots").unwrap_err(), "`lots` is no number");
}

#[test]
fn a_wrong_value_is_refused_at_its_place_and_changes_nothing() {
    let mut page = Page::open("road-car/study.toml");
    let before = page.editor.design().files.texts.clone();
    for (file, role, key, text) in [
        ("rear", Role::Rear, "spring.rate_N_per_mm", "-3"),
        ("vehicle", Role::Vehicle, "mass.front_share", "57"),
        ("vehicle", Role::Vehicle, "front.suspension", "rear.toml"),
        ("study", Role::Study, "targets.handling.understeer_deg_per_g.lower", "5"),
    ] {
        let refusal = page.try_typing(file, key, text).unwrap_err();
        assert_eq!((refusal.file, refusal.key.as_deref()), (Some(role), Some(key)));
        assert!(refusal.line.is_some(), "{key}");
    }
    assert!(page.try_typing("suspension", "a", "1").is_err());
    assert_eq!(page.editor.design().files.texts, before);
}

#[test]
fn values_have_their_units_and_defaults() {
    let page = Page::open("double-wishbone/study.toml");
    let rows = || page.sheet.files.iter().flat_map(|file| &file.values);
    let row = |key: &str| rows().find(|row| row.key == key).unwrap();
    assert_eq!(row("spring.rate_N_per_mm").unit, "N/mm");
    assert_eq!(row("bushings.lca_rear.cubic_N_per_mm3").unit, "N/mm³");
    assert_eq!(row("variables.points.lca_front.within").unit, "mm");
    assert_eq!(row("bushings.lca_rear.scale").text, "1, 1, 1");
    assert!(
        row("bushings.uca_rear.scale").is_default && !row("bushings.lca_rear.scale").is_default
    );
}

#[test]
fn pasted_cells_go_down_the_table_or_by_their_names() {
    let mut page = Page::open("double-wishbone/suspension.toml");
    let mut paste = |axis: usize, text: &str| {
        page.try_to(
            json!({ "request": "paste", "key": "points.lca_front", "axis": axis, "text": text }),
        )?;
        Ok::<_, jounce_editor::Refusal>([
            page.point("points.lca_front"),
            page.point("points.lca_outer"),
        ])
    };
    assert_eq!(paste(2, "181,5").unwrap()[0], [67.0, 400.0, 181.5]);
    assert_eq!(
        paste(1, "401\t182\r\n\t131\r\n").unwrap(),
        [[67.0, 401.0, 182.0], [267.0, 750.0, 131.0]]
    );
    let named =
        "My car\n\nPoint\tX\tY\tZ\nLCA outer\t268,125\t751,5\t132\nlca_front\t68\t402\t183\n";
    assert_eq!(paste(2, named).unwrap(), [[68.0, 402.0, 183.0], [268.125, 751.5, 132.0]]);
    assert_eq!(paste(0, "69,403,184").unwrap()[0], [69.0, 403.0, 184.0]);
    for (axis, text, cause) in [
        (0, "lca_outter\t1\t2\t3", "did you mean `lca_outer`"),
        (1, "1\t2\t3", "past z"),
        (9, "1", "past z"),
        (0, &"300\n".repeat(12), "past the last point"),
        (0, "1\tx\t3", "`x` is no number"),
    ] {
        assert!(paste(axis, text).unwrap_err().message.contains(cause), "{text}");
    }
}

#[test]
fn a_whole_text_is_refused_if_the_file_has_changed_under_it() {
    let mut page = Page::open("double-wishbone/suspension.toml");
    let from = page.text(Role::Suspension).to_owned();
    let rewrite = |text: &str| json!({ "request": "rewrite", "file": "suspension", "from": from, "text": text });
    assert_eq!(page.try_to(rewrite("layout = 'macpherson'\n[points\n")).unwrap_err().line, Some(2));
    page.ask(rewrite(&format!("# Mine.\n{from}")));
    assert!(page.try_to(rewrite(&from)).unwrap_err().message.contains("has changed"));
    assert!(page.text(Role::Suspension).starts_with("# Mine."));
}

#[test]
fn a_merge_keeps_the_changes_of_both() {
    let base = "a = 1\nb = 2\n[gone]\nc = 3\n";
    let theirs = "a = 1 # theirs\nb = 20\n[gone]\nc = 3\n";
    assert_eq!(
        merged(base, "a = 10\nb = 2\nd = [4]\n", theirs).unwrap(),
        "a = 10 # theirs\nb = 20\nd = [4]\n"
    );
}
