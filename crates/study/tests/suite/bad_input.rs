//! Each mistake in a study gets a message that points at its line and names the cause.

use crate::{example_text, study_from};

#[test]
fn mistakes_are_named_at_their_line() {
    for (right, wrong, line, cause) in [
        (
            "\"points.lca_rear\"",
            "\"points.lca_back\"",
            "lca_back",
            "did you mean `points.lca_rear`",
        ),
        ("within = 40", "withn = 40", "lca_front", "did you mean `within`"),
        ("within = 40", "within = -40", "lca_front", "zero or more"),
        ("{ within = 40 }", "40", "lca_front", "give bounds"),
        ("min = 0.8, max = 1.2", "min = 1.2, max = 0.8", "scale", "swap them"),
        ("min = 0.8,", "min = -0.8,", "scale", "above zero"),
        ("travel.toe_deg]", "travel.toe]", "travel.toe]", "did you mean `toe_deg`"),
        ("targets.lateral_force.toe", "targets.side_force.toe", "side_force", "unknown load case"),
        (
            "opposite_travel.roll_center_h",
            "steering.roll_center_h",
            "steering",
            "only in opposite_travel",
        ),
        ("[0.1, -0.1, -0.5]", "[0.1, 0.2, -0.5]", "lower", "at 0 the lower edge 0.2 is not below"),
        ("[0.1, -0.1, -0.5]", "[0.1, nan, -0.5]", "lower", "finite"),
        ("[0.1, -0.1, -0.5]", "[0.1, -0.5]", "lower", "has 2 numbers"),
        ("[-60, 0, 60]", "[-50, 0, 60]", "at =", "does not cover its sweep"),
        ("[-60, 0, 60]", "[-60, 60, 0]", "at =", "rising order"),
        ("suspension.toml", "missing.toml", "missing.toml", "there is no file"),
        ("[variables]", "method = \"morl\"\n[variables]", "method", "morl-db"),
    ] {
        assert!(example_text().contains(right), "{right}");
        let error = study_from(&example_text().replacen(right, wrong, 1)).unwrap_err().to_string();
        let (message, quoted) = error.split_once('\n').unwrap_or((&error, ""));
        assert!(
            message.contains(cause) && quoted.contains(line),
            "expected {cause} at {line}, got {error}"
        );
    }
}
