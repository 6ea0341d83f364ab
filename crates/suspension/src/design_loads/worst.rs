//! Each part's worst load over all cases.

use indexmap::IndexMap;
use serde::Serialize;

use super::result::LoadedCorner;

/// A load below this, in N or Nm, is rounding.
const NEGLIGIBLE: f64 = 1e-3;

/// The sum of a suspension's design loads. It serializes to the keys of `summary.json`.
#[derive(Clone, Debug, Serialize)]
pub struct WorstLoads {
    /// The wheel's vertical force at rest, which is what 1 g means.
    #[serde(rename = "corner_weight_N")]
    pub corner_weight_n: f64,
    /// Each case's right corner, and its left one unless that is the mirror image.
    pub corners: Vec<LoadedCorner>,
    /// Each member that is ever loaded, and then each joint by its point's name.
    pub parts: IndexMap<String, WorstOfPart>,
    /// Each tube that yields or buckles in some case, as a sentence.
    pub failures: Vec<String>,
    /// What to know before trusting the loads.
    pub warnings: Vec<String>,
}

/// The worst of each kind of load that a member or a joint ever has.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct WorstOfPart {
    /// The largest tension.
    #[serde(rename = "tension_N")]
    pub tension_n: Option<Peak>,
    /// The largest compression, as a positive number.
    #[serde(rename = "compression_N")]
    pub compression_n: Option<Peak>,
    /// The largest bending moment.
    #[serde(rename = "bending_Nm")]
    pub bending_nm: Option<Peak>,
    /// The largest size of a joint's force.
    #[serde(rename = "joint_force_N")]
    pub joint_force_n: Option<Peak>,
    /// The least factor of safety against yield.
    pub yield_factor: Option<Peak>,
    /// The least factor of safety against buckling.
    pub buckling_factor: Option<Peak>,
}

/// A worst value, and where it is reached.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Peak {
    /// The load or the factor.
    pub value: f64,
    /// The [label](LoadedCorner::label) of the first corner that reaches it.
    pub case: String,
}

impl WorstOfPart {
    /// The name and the unit of each of [`Self::peaks`].
    pub const COLUMNS: [(&str, &str); 6] = [
        ("tension", "N"),
        ("compression", "N"),
        ("bending", "Nm"),
        ("joint_force", "N"),
        ("yield", "factor"),
        ("buckling", "factor"),
    ];

    /// Its fields, in the order of [`Self::COLUMNS`].
    pub fn peaks(&self) -> [Option<&Peak>; 6] {
        [
            &self.tension_n,
            &self.compression_n,
            &self.bending_nm,
            &self.joint_force_n,
            &self.yield_factor,
            &self.buckling_factor,
        ]
        .map(Option::as_ref)
    }
}

impl WorstLoads {
    /// Sums up corners. `travel_mm` is the least and the greatest travel that the suspension's file sweeps.
    pub(super) fn new(
        corner_weight_n: f64,
        corners: Vec<LoadedCorner>,
        travel_mm: [f64; 2],
    ) -> Self {
        let mut parts = IndexMap::<String, WorstOfPart>::new();
        for corner in &corners {
            for member in &corner.members {
                let part = parts.entry(member.name.clone()).or_default();
                raise(&mut part.tension_n, member.tension_n, corner);
                raise(&mut part.compression_n, -member.tension_n, corner);
                raise(&mut part.bending_nm, member.bending_nm, corner);
                if member.tension_n.abs().max(member.bending_nm) > NEGLIGIBLE {
                    lower(&mut part.yield_factor, member.yield_factor, corner);
                    lower(&mut part.buckling_factor, member.buckling_factor, corner);
                }
            }
            let joints = corner.points.iter();
            for load in joints.filter(|load| !matches!(&*load.point, "patch" | "wheel_center")) {
                let [x, y, z] = load.force_n;
                let part = parts.entry(load.point.clone()).or_default();
                raise(&mut part.joint_force_n, x.hypot(y).hypot(z), corner);
            }
        }
        parts.retain(|_, part| *part != WorstOfPart::default());
        let warnings = corners.iter().filter_map(|corner| doubt(corner, travel_mm)).collect();
        Self { corner_weight_n, failures: failures(&parts), corners, parts, warnings }
    }
}

/// Keeps the larger of a peak and a corner's load.
fn raise(peak: &mut Option<Peak>, value: f64, corner: &LoadedCorner) {
    if value > peak.as_ref().map_or(0.0, |peak| peak.value) + NEGLIGIBLE {
        *peak = Some(Peak { value, case: corner.label() });
    }
}

/// Keeps the smaller of a peak and a corner's factor of safety.
fn lower(peak: &mut Option<Peak>, factor: Option<f64>, corner: &LoadedCorner) {
    if let Some(value) = factor.filter(|&it| peak.as_ref().is_none_or(|peak| it < peak.value)) {
        *peak = Some(Peak { value, case: corner.label() });
    }
}

fn failures(parts: &IndexMap<String, WorstOfPart>) -> Vec<String> {
    let mut failures = Vec::new();
    for (name, part) in parts {
        for (fails, peak) in [("yields", &part.yield_factor), ("buckles", &part.buckling_factor)] {
            if let Some(Peak { value, case }) = peak.as_ref().filter(|peak| peak.value < 1.0) {
                failures.push(format!("{name} {fails} at {:.0}% of {case}", 100.0 * value));
            }
        }
    }
    failures
}

/// Why a real corner would not be where this one is.
fn doubt(corner: &LoadedCorner, [least_mm, most_mm]: [f64; 2]) -> Option<String> {
    let (case, travel_mm) = (corner.label(), corner.travel_mm);
    if corner.vertical_force_n < -NEGLIGIBLE {
        let force_n = -corner.vertical_force_n;
        return Some(format!(
            "in {case}, the rig pulls the wheel down with {force_n:.0} N; a real tire would lift"
        ));
    }
    (travel_mm < least_mm - NEGLIGIBLE || travel_mm > most_mm + NEGLIGIBLE).then(|| {
        format!(
            "in {case}, the wheel is at {travel_mm:.0} mm of travel, beyond the file's \
             {least_mm} to {most_mm} mm; check the stops"
        )
    })
}
