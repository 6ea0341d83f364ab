//! The units of a study's values and targets, for tables that mix several of them.

use study::Target;

use super::table::significant;

/// The words with which a key or a column may state its unit.
const UNIT_WORDS: [&str; 27] = [
    "per", "mm", "mm2", "mm3", "mm4", "m", "m2", "m3", "km", "s", "h", "hz", "Hz", "kg", "g", "N",
    "kN", "Nm", "Nmm", "kNm", "Ns", "Pa", "kPa", "MPa", "deg", "rad", "pct",
];

/// The unit that a dotted key states: `spring.rate_N_per_mm` is in N/mm, and a hard point is in mm.
/// It is empty if the key states none.
pub fn of_key(key: &str) -> String {
    if key.split('.').take(2).any(|table| table == "points") {
        return "mm".to_owned();
    }
    // The name of an axis or an index may follow the name that has the unit.
    let name = key.rsplit('.').find(|name| name.contains('_')).unwrap_or_default();
    let words = Vec::from_iter(name.split('_').skip(1));
    let start = words.iter().rposition(|word| !UNIT_WORDS.contains(word)).map_or(0, |at| at + 1);
    let unit = words[start..].join(" ").replace("pct", "%").replace("hz", "Hz");
    unit.replace(" per ", "/").replace("per ", "1/")
}

/// The unit of the change in an objective for each unit of the value with the key `value`.
pub fn of_rate(objective: &str, target: Option<&Target>, value: &str) -> String {
    let output = match target {
        Some(it) if it.on_rig.is_some() || it.figure.is_some() || it.of_car.is_some() => {
            it.unit().replace(" per ", "/")
        }
        Some(it) if it.is_slope => format!("{}/{}", of_key(&it.column), of_input(it)),
        _ => of_key(objective),
    };
    let value = of_key(value);
    let value = if value.is_empty() { "unit" } else { &value };
    format!("{output} per {value}").trim_start().to_owned()
}

/// A place in a target's sweep with its unit, or a dash if there is none.
pub fn place(at: Option<f64>, target: Option<&Target>) -> String {
    let unit = target.map(of_input).unwrap_or_default();
    at.map_or("–".into(), |at| format!("{} {unit}", significant(at)).trim_end().to_owned())
}

fn of_input(target: &Target) -> String {
    match target.on_rig {
        Some((case, _)) => case.input().unit().to_owned(),
        None => of_key(target.along.as_deref().unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_states_its_unit() {
        for (key, unit) in [
            ("front.points.tierod_inner.z", "mm"),
            ("anti_roll_bar.rate_Nm_per_deg", "Nm/deg"),
            ("bushings.lca_front.stiffness_N_per_mm.y", "N/mm"),
            ("bushings.lca_front.scale.x", ""),
            ("anti_dive_pct", "%"),
            ("active_coils", ""),
            ("m", ""),
        ] {
            assert_eq!(of_key(key), unit, "{key}");
        }
    }
}
