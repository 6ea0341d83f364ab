//! Damper files: the examples, the defaults, and changes in memory.

use input::{Document, Source};
use jounce_damper::{ActiveDamper, ValveDamper};

fn example(name: &str) -> Source {
    let path = format!("{}/../../examples/{name}/damper.toml", env!("CARGO_MANIFEST_DIR"));
    Source::read(path.as_ref()).unwrap()
}

#[test]
fn the_defaults_are_the_examples() {
    assert_eq!(
        ActiveDamper::from_source(&example("active-damper")).unwrap(),
        ActiveDamper::default()
    );
    assert_eq!(ValveDamper::from_source(&example("semi-active")).unwrap(), ValveDamper::default());
}

#[test]
fn a_bad_parameter_is_named_and_changes_nothing() {
    let mut damper = ActiveDamper::default();
    for (key, value, cause) in [
        ("max_current_A", -1.8, "above zero"),
        ("max_flow_m3_per_s", 24.0, "l/min"),
        ("pump_lag_s", 20.0, "seconds"),
        ("rebound.area_m2", 500.0, "m²"),
        ("rebound.compliance_m3_per_Pa", 3e-15, "too fast"),
        ("compression.pressure_Pa_per_A", 0.0, "above zero"),
    ] {
        let error = damper.set(key, value).unwrap_err();
        assert_eq!(error.key(), Some(key));
        assert!(error.message().text.contains(cause), "{error}");
    }
    assert_eq!(damper, ActiveDamper::default());
}

#[test]
fn a_change_reaches_the_force_and_the_file() {
    let mut damper = ValveDamper::from_source(&example("semi-active")).unwrap();
    let before = damper.steady_force(1.0, 0.4, 1.0);
    damper.currents = [0.4, 2.0];
    damper.set("friction_N", 80).unwrap();
    assert!((damper.steady_force(1.0, 0.4, 1.0) - before - 30.0).abs() < 1e-9);
    assert_eq!(damper.get("current_A").unwrap(), Some([0.4, 2.0]));
    assert!(damper.to_source().text().starts_with("# A semi-active damper"));
}
