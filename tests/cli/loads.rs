//! `jounce loads`, from a suspension file to the tables that size its parts.

use crate::workshop::Workshop;

fn with_tubes(diameter_mm: f64) -> Workshop {
    let workshop = Workshop::new();
    workshop.summary("new push-rod rod");
    let cases = format!(
        "[loads]\nbrake = {{ longitudinal_g = 1 }}\n\
         '=<b>lock' = {{ lateral_g = -1, rack_mm = 30 }}\n\
         [tubes.steel]\nparts = ['uca', 'pushrod']\ndiameter_mm = {diameter_mm}\nwall_mm = 1.5\n\
         yield_MPa = 450\nmodulus_GPa = 205\n"
    );
    workshop.write("car.toml", workshop.read("rod/suspension.toml") + &cases);
    workshop
}

#[test]
fn the_worst_table_has_the_extremes_of_every_case_on_both_sides() {
    let workshop = with_tubes(25.0);
    let summary = workshop.summary("loads car.toml --out sized");
    assert_eq!(workshop.column("sized/cases.csv", "side"), ["right", "right", "left"]);

    let members = workshop.column("sized/members.csv", "member");
    let tensions = members.iter().zip(workshop.numbers("sized/members.csv", "tension_N"));
    let least =
        tensions.filter(|(name, _)| *name == "pushrod").map(|(_, it)| it).fold(0.0, f64::min);
    let worst = summary["parts"]["pushrod"]["compression_N"]["value"].as_f64().unwrap();
    assert!(worst > 1000.0 && (worst + least).abs() < 1e-3);

    assert!(!workshop.read("sized/report.html").contains("<b>lock"));
    assert!(!workshop.read("sized/cases.csv").contains("\n=<b>"), "a name must not be a formula");
}

#[test]
fn a_tube_that_buckles_fails_the_command_and_is_named() {
    let workshop = with_tubes(8.0);
    assert!(workshop.failure("loads car.toml --out sized", 1).contains("pushrod buckles at"));
    assert!(workshop.read("sized/worst.csv").contains("\npushrod,"));
}
