//! Checks a case under `[loads]`, and turns it into the loads on each wheel.

use indexmap::IndexMap;
use input::Invalid;

use crate::file::{DesignCase, Triple};
use crate::solver::{Support, WheelLoad};

/// Each case takes about a millisecond, and gives some fifty rows.
const MOST_CASES: usize = 1000;

pub(crate) fn check_cases(
    cases: &IndexMap<String, DesignCase>,
    is_steered: bool,
) -> Result<(), Invalid> {
    let advice = format!("give at most {MOST_CASES} cases");
    Invalid::unless(cases.len() <= MOST_CASES, "loads", &advice)?;
    for (name, case) in cases {
        let key = format!("loads.{name}");
        check_wheel(&key, case)?;
        let advice = "no link of the suspension is on the rack; remove this";
        Invalid::unless(is_steered || case.rack_mm.is_none(), format!("{key}.rack_mm"), advice)?;
        if let Some(left) = &case.left {
            let key = format!("{key}.left");
            let advice = "`rack_mm` and `left` belong to the whole case; move them there";
            Invalid::unless(left.rack_mm.is_none() && left.left.is_none(), &key, advice)?;
            check_wheel(&key, left)?;
        }
    }
    Ok(())
}

fn check_wheel(key: &str, case: &DesignCase) -> Result<(), Invalid> {
    let size = |triple: Option<Triple>| triple.map(|it| it.distance(Triple::default()));
    let within = |name: &str, value: Option<f64>, most: f64| {
        let is_within = value.is_none_or(|value| value.abs() <= most);
        Invalid::unless(is_within, format!("{key}.{name}"), &format!("keep this within ±{most}"))
    };
    for (name, in_newtons, in_weights) in [
        ("longitudinal", case.longitudinal_n, case.longitudinal_g),
        ("lateral", case.lateral_n, case.lateral_g),
        ("vertical", case.vertical_n, case.vertical_g),
        ("center", size(case.center_n), size(case.center_g)),
    ] {
        let advice = format!("keep one of `{name}_N` and `{name}_g`");
        Invalid::unless(in_newtons.is_none() || in_weights.is_none(), key, &advice)?;
        within(&format!("{name}_N"), in_newtons, 1e8)?;
        within(&format!("{name}_g"), in_weights, 100.0)?;
    }
    let pushes = case.vertical_n.or(case.vertical_g).is_none_or(|force| force >= 0.0);
    Invalid::unless(pushes, key, "the road cannot pull; the vertical force is positive upward")?;
    within("couple_Nm", size(case.couple_nm), 1e8)?;
    within("travel_mm", case.travel_mm, 1e4)?;
    within("rack_mm", case.rack_mm, 1e4)
}

/// The loads on the right wheel and on the left one, each in its own axes and for its own weight.
pub(super) fn wheel_loads(case: &DesignCase, [right_n, left_n]: [f64; 2]) -> [WheelLoad; 2] {
    let left = case.left.as_ref().map(|left| mirrored(in_chassis_axes(left, left_n)));
    [in_chassis_axes(case, right_n), left.unwrap_or(in_chassis_axes(case, left_n))]
}

fn in_chassis_axes(case: &DesignCase, weight_n: f64) -> WheelLoad {
    let force =
        |newtons: Option<f64>, weights: Option<f64>| newtons.or(weights.map(|g| g * weight_n));
    let scaled = |triple: Option<Triple>, factor: f64| triple.map(|it| it.0.map(|x| x * factor));
    let support = match (case.travel_mm, force(case.vertical_n, case.vertical_g)) {
        (Some(travel_mm), Some(force_n)) => Support::Bottomed { travel_mm, force_n },
        (Some(travel_mm), None) => Support::Held { travel_mm },
        (None, force_n) => Support::Free { force_n: force_n.unwrap_or(weight_n) },
    };
    let at_patch =
        [force(case.longitudinal_n, case.longitudinal_g), force(case.lateral_n, case.lateral_g)];
    WheelLoad {
        support,
        at_patch_n: at_patch.map(Option::unwrap_or_default),
        at_center_n: scaled(case.center_n, 1.0)
            .or(scaled(case.center_g, weight_n))
            .unwrap_or_default(),
        couple_nmm: scaled(case.couple_nm, 1e3).unwrap_or_default(),
    }
}

/// In the mirror of the center plane, a force changes the sign of its y, and a couple keeps only that.
fn mirrored(mut load: WheelLoad) -> WheelLoad {
    load.at_patch_n[1] *= -1.0;
    load.at_center_n[1] *= -1.0;
    load.couple_nmm[0] *= -1.0;
    load.couple_nmm[2] *= -1.0;
    load
}
