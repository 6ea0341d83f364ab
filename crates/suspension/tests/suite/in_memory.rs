//! A suspension that is built, read, changed and written back without a file.

use foundation::frame::{Tables, Values};
use input::{Document, Source};
use jounce_suspension::file::{Extent, Spring, Vehicle, Wheel};
use jounce_suspension::layout::{End, Layout};
use jounce_suspension::{LoadCase, Output, Suspension, SuspensionFile};

use crate::{load, text_of, with_text};

const RIGID: &str = "double-wishbone-rigid/suspension.toml";

fn toe(suspension: &Suspension) -> Vec<f64> {
    suspension.analyze().curve(LoadCase::ParallelTravel, Output::Toe).unwrap().to_vec()
}

#[test]
fn a_moved_point_gives_the_edited_files_curves_and_keeps_comments() {
    let text = text_of(RIGID).replace("[417, 750, 330]", "[417, 750, 330] # measured");
    let mut suspension = with_text(&text).unwrap();
    let before = suspension.clone();
    suspension.set_point("tierod_outer", [417.0, 750.0, 335.5]).unwrap();

    let edited = text.replace("[417, 750, 330]", "[417, 750, 335.5]");
    assert!(edited.contains("335.5] # measured"));
    assert_eq!(suspension.to_source().text(), edited);
    assert_eq!(toe(&suspension), toe(&with_text(&edited).unwrap()));
    assert_ne!(toe(&suspension), toe(&before));
    assert_eq!(suspension.point("tierod_outer").unwrap(), [417.0, 750.0, 335.5]);
    assert_eq!(before.point("tierod_outer").unwrap(), [417.0, 750.0, 330.0]);
}

#[test]
fn a_refused_change_names_its_key_and_part_and_changes_nothing() {
    let mut suspension = load(RIGID);
    let inner = suspension.point("tierod_inner").unwrap();
    let errors = [
        (suspension.set_point("tierod_outer", inner), "points.tierod_outer", Some("tierod")),
        (suspension.set_point("lca_outer", [f64::NAN; 3]), "points.lca_outer", None),
        (suspension.set_point("lca_outr", inner), "points.lca_outr", None),
        (suspension.set("spring.rate_N_per_mm", -1), "spring.rate_N_per_mm", Some("spring")),
        (
            suspension.set("links.uca.stiffness_N_per_mm", 9),
            "links.uca.stiffness_N_per_mm",
            Some("uca"),
        ),
    ];
    for (result, key, part) in errors {
        let error = result.unwrap_err();
        assert_eq!((error.key(), error.part()), (Some(key), part), "{error}");
    }
    assert_eq!(suspension.to_source().text(), text_of(RIGID));
}

#[test]
fn keys_that_the_file_leaves_out_have_their_defaults() {
    let mut suspension = load(RIGID);
    suspension.remove("load_cases").unwrap();
    assert_eq!(suspension.get("links.tierod.shim_mm").unwrap(), Some(0.0));
    assert_eq!(suspension.get("vehicle.drive_share").unwrap(), Some(1.0));
    assert_eq!(suspension.get("load_cases.samples").unwrap(), Some(21));
    assert_eq!(suspension.get("load_cases.lateral_force_N").unwrap(), Some(4000.0));
    assert_eq!(suspension.get("axle").unwrap(), Some("front".to_owned()));
    assert_eq!(suspension.get::<f64>("load_cases.body_roll_deg").unwrap(), None);
    assert_eq!(suspension.get::<f64>("bump_stop.gap_mm").unwrap(), None);
}

#[test]
fn a_variants_document_has_its_numbers_and_can_be_checked() {
    let suspension = load("double-wishbone-equipped/suspension.toml").resampled(7);
    let parameters = suspension.parameters();
    let mut values: Vec<_> = parameters.values().iter().map(|value| value * 0.99).collect();
    // The file leaves this key out.
    values[parameters.slots("links.uca.shim_mm").unwrap()].fill(0.5);
    let variant = suspension.variant(&values);
    let read_back = with_text(variant.to_source().text()).unwrap();
    assert_eq!(read_back.parameters().values(), values);
    assert_eq!(toe(&read_back), toe(&variant));

    let radius = suspension.parameters().slots("wheel.radius_mm").unwrap().start;
    for wrong in [-1.0, f64::NAN] {
        let mut values = values.clone();
        values[radius] = wrong;
        assert_eq!(suspension.with_values(&values).unwrap_err().key(), Some("wheel.radius_mm"));
    }
    assert!(suspension.with_values(&values[1..]).is_err());
}

#[test]
fn typed_files_survive_being_written_and_read() {
    for name in [
        "double-wishbone-equipped/suspension.toml",
        "stiff-trailing-arm.toml",
        "macpherson-compliant/suspension.toml",
    ] {
        let file: SuspensionFile = Source::new(name, text_of(name)).unwrap().parse().unwrap();
        let suspension = Suspension::new(&file).unwrap();
        assert_eq!(suspension.to_file().unwrap(), file, "{name}");
        assert_eq!(toe(&suspension), toe(&load(name)), "{name}");
    }
}

#[test]
fn a_suspension_is_built_from_typed_values() {
    let given = load(RIGID);
    let mut file = SuspensionFile {
        parts: Some(Layout::built_in("double_wishbone").unwrap()),
        points: given.points().map(|(name, at)| (name.to_owned(), at.into())).collect(),
        wheel: Wheel { radius_mm: 300.0, toe_deg: 0.25, ..Wheel::default() },
        spring: Spring { rate_n_per_mm: Some(100.0), preload_n: Some(7650.0), ..Spring::default() },
        vehicle: Vehicle {
            wheelbase_mm: 2700.0,
            cg_height_mm: 550.0,
            front_brake_share: 0.6,
            drive_share: None,
        },
        ..SuspensionFile::default()
    };
    file.load_cases.parallel_travel_mm = Some(Extent::Ends([0.0, 50.0]));
    assert!((toe(&Suspension::new(&file).unwrap())[0] - 0.25).abs() < 1e-9);

    let brace = [End::new("chassis", "lca_front"), End::new("lca", "lca_outer")];
    file.parts.as_mut().unwrap().links.insert("brace".into(), brace);
    let invalid = Suspension::new(&file).unwrap_err();
    assert_eq!((invalid.key.as_str(), invalid.part.as_deref()), ("parts", Some("brace")));
}

#[test]
fn an_analysis_holds_its_tables_and_gradients() {
    fn is_shareable(_: &(impl Send + Sync)) {}
    let analysis = load(RIGID).analyze();
    is_shareable(&analysis);
    assert_eq!(analysis.suspension.path().to_str(), Some("car.toml"));
    assert!(analysis.gradients.iter().any(|gradient| gradient.name == "bump_steer_deg_per_m"));

    let tables = analysis.tables();
    let names: Vec<_> = tables.iter().take(3).map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["parallel_travel", "more/parallel_travel", "loads/parallel_travel"]);
    let columns = tables[0].1.columns();
    assert_eq!(columns[0].0, "travel_mm");
    assert_eq!(columns[4], ("toe_deg".to_owned(), Values::Numbers(toe(&analysis.suspension))));
}
