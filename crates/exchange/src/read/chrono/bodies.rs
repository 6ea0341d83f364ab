//! The masses in Chrono's files, as bodies in the chassis's axes and in SI units.

use glam::{DMat3, DQuat, DVec3};
use serde_json::{Map, Value};

use super::json::{optional, required};

/// The parts that move with the wheel.
const UNSPRUNG: [&str; 4] = ["Spindle", "Upright", "Knuckle", "Axle Tube"];
/// The parts that an axle has only one of. A solid axle's tie rod is one too.
const SINGLE: [&str; 5] = ["Axle Tube", "Panhard Rod", "Trackbar", "Draglink", "Bell Crank"];

/// A rigid body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    /// It is negative for a hollow in the chassis.
    pub mass: f64,
    pub center: DVec3,
    /// The moments of inertia about x, y and z through its center.
    pub inertia: DVec3,
}

impl Body {
    pub fn point(mass: f64, center: DVec3) -> Self {
        Self { mass, center, inertia: DVec3::ZERO }
    }

    /// It and its mirror image on the other side of the car.
    pub fn with_mirror_image(self) -> [Self; 2] {
        [self, Self { center: self.center.with_y(-self.center.y), ..self }]
    }

    /// The one body that has the mass, the center and the inertia of all these.
    pub fn sum(bodies: &[Self]) -> Self {
        let mass: f64 = bodies.iter().map(|body| body.mass).sum();
        let center = bodies.iter().map(|body| body.mass * body.center).sum::<DVec3>() / mass;
        let about_center = |body: &Self| {
            let offset = body.center - center;
            body.inertia + body.mass * (offset.length_squared() - offset * offset)
        };
        Self { mass, center, inertia: bodies.iter().map(about_center).sum() }
    }
}

/// The components of a `RigidChassis`.
pub(super) fn of_chassis(file: &Value) -> Result<Vec<Body>, String> {
    let component = |part: &Value| {
        let sign = if optional(part, &["Void"])? == Some(true) { -1.0 } else { 1.0 };
        let [w, x, y, z] = required(part, &["Centroidal Frame", "Orientation"])?;
        let turn = DMat3::from_quat(DQuat::from_xyzw(x, y, z, w).normalize());
        let [xx, yy, zz] = required(part, &["Moments of Inertia"])?;
        let [xy, xz, yz] = optional(part, &["Products of Inertia"])?.unwrap_or([0.0; 3]);
        let own = DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]);
        let turned = turn * own * turn.transpose();
        Ok(Body {
            mass: sign * required::<f64>(part, &["Mass"])?,
            center: required::<[f64; 3]>(part, &["Centroidal Frame", "Location"])?.into(),
            inertia: sign * DVec3::new(turned.x_axis.x, turned.y_axis.y, turned.z_axis.z),
        })
    };
    required::<Vec<Value>>(file, &["Components"])?.iter().map(component).collect()
}

/// The bodies of both corners of a suspension whose origin is `at`, and the unsprung mass of one
/// corner. That has a share of each link, and none of a strut's rod, which hangs on the chassis.
pub(super) fn of_suspension(file: &Value, at: DVec3) -> Result<(Vec<Body>, f64), String> {
    let wheel_center = DVec3::from(required::<[f64; 3]>(file, &["Spindle", "COM"])?);
    let (mut bodies, mut unsprung) = (Vec::new(), 0.0);
    for (part, keys) in file.as_object().into_iter().flatten() {
        let Some(keys) = keys.as_object() else { continue };
        let ends = if part == "Strut" { file["Spring"].as_object() } else { Some(keys) };
        let stated = optional::<[f64; 3]>(file, &[part, "COM"])?.map(DVec3::from);
        let center = at + stated.or(ends.and_then(middle)).unwrap_or(wheel_center);
        let inertia = match part.as_str() {
            // A spindle's inertia counts as its wheel's.
            "Spindle" => None,
            _ => optional::<[f64; 3]>(file, &[part, "Moments of Inertia"])?.or(optional(
                file,
                &[part, "Inertia"],
            )
            .unwrap_or(None)),
        };
        for key in keys.keys().filter(|key| key.ends_with("Mass")) {
            let mass: f64 = required(file, &[part, key])?;
            let body = Body { mass, center, inertia: inertia.unwrap_or_default().into() };
            let is_single = SINGLE.contains(&part.as_str())
                || key == "Center Link Mass"
                || part == "Tierod" && file.get("Axle Tube").is_some();
            let share = match part.as_str() {
                "Strut" => 0.0,
                _ if UNSPRUNG.contains(&part.as_str()) => 1.0,
                _ => stated.and_then(|at| moving_share(keys, at, wheel_center)).unwrap_or(0.5),
            };
            if is_single {
                bodies.push(Body { center: center.with_y(0.0), ..body });
                unsprung += 0.5 * share * mass;
            } else {
                bodies.extend(body.with_mirror_image());
                unsprung += share * mass;
            }
        }
    }
    Ok((bodies, unsprung))
}

/// How far a link's `center` moves for each unit that its outer end does, by the lever rule. An arm
/// that has only pivots ends at the wheel.
fn moving_share(keys: &Map<String, Value>, center: DVec3, wheel_center: DVec3) -> Option<f64> {
    let (inner, outer): (Map<_, _>, Map<_, _>) =
        keys.clone().into_iter().partition(|(key, _)| key.contains("Chassis"));
    let pivots: Vec<_> = locations(&inner).collect();
    let (first, last) = (*pivots.first()?, *pivots.last()?);
    let axis = (last - first).normalize_or_zero();
    let reach = middle(&outer).unwrap_or(wheel_center) - first;
    let lever = reach - reach.dot(axis) * axis;
    let share = (center - first).dot(lever) / lever.length_squared();
    share.is_finite().then(|| share.clamp(0.0, 1.0))
}

/// The mean of a part's points.
fn middle(keys: &Map<String, Value>) -> Option<DVec3> {
    let points: Vec<_> = locations(keys).collect();
    (!points.is_empty()).then(|| points.iter().sum::<DVec3>() / points.len() as f64)
}

/// A part's points.
pub(super) fn locations(keys: &Map<String, Value>) -> impl Iterator<Item = DVec3> {
    let point = |value: &Value| serde_json::from_value::<[f64; 3]>(value.clone()).ok();
    let named = keys.iter().filter(|(key, _)| key.starts_with("Location"));
    named.filter_map(move |(_, value)| point(value).map(DVec3::from))
}
