//! Both sides of an axle, or all four corners of a car, as named points and lines in one frame.

use glam::DVec3;
use suspension::Suspension;
use vehicle::{AXLES, Vehicle};

use super::hard_points::NamedPoint;

/// The name of the lowest point of each wheel.
const PATCH: &str = "contact_patch";

/// Points and lines as they are drawn, in Jounce's axes and in mm.
#[derive(Clone, Debug, Default)]
pub(super) struct Wireframe {
    pub(super) corners: Vec<Corner>,
}

#[derive(Clone, Debug)]
pub(super) struct Corner {
    /// Such as `front_left`.
    pub name: String,
    pub points: Vec<NamedPoint>,
    /// Each line's part, and its two ends.
    pub lines: Vec<(String, [DVec3; 2])>,
}

impl Wireframe {
    /// Both corners of an axle, in its own frame.
    pub fn of_axle(suspension: &Suspension) -> Self {
        let axle = suspension.axle().to_string();
        Self { corners: corners(suspension, &axle, DVec3::ZERO).into() }
    }

    /// All four corners of a car, in its front suspension's frame.
    pub fn of_car(vehicle: &Vehicle) -> Self {
        let axles = vehicle.suspensions().iter().zip(AXLES).zip(vehicle.axle_offsets_mm());
        let corners = axles.flat_map(|((axle, name), offset)| corners(axle, name, offset.into()));
        Self { corners: corners.collect() }
    }

    /// Every point, with its corner's name before its own.
    pub(super) fn points(&self) -> impl Iterator<Item = NamedPoint> {
        self.corners.iter().flat_map(|corner| {
            let named = |it: &NamedPoint| NamedPoint {
                name: format!("{}_{}", corner.name, it.name),
                at: it.at,
            };
            corner.points.iter().map(named)
        })
    }
}

fn corners(axle: &Suspension, axle_name: &str, offset: DVec3) -> [Corner; 2] {
    let spin_axes = axle.on_axle_rig(|rig| [0, rig.corners() - 1].map(|side| rig.spin_axis(side)));
    let (on_left, parts) =
        (axle.variant(&axle.values_on_left(axle.parameters().values())), axle.parts());
    [(0, "right", axle), (1, "left", &on_left)].map(|(side, side_name, own)| {
        let place = |at: DVec3| offset + if side == 0 { at } else { at.with_y(0.0 - at.y) };
        let at = |name: &str| DVec3::from(own.point(name).unwrap_or_default());
        // The axle has one Panhard rod, say, and its points are listed with the right corner.
        let is_absent = |part: &&suspension::Part| side == 1 && part.is_single;
        let absent: Vec<_> =
            parts.iter().filter(is_absent).flat_map(|it| &it.points).map(|it| &*it.name).collect();
        let present = own.points().filter(|(name, _)| !absent.contains(name));
        let mut points: Vec<_> = present
            .map(|(name, at)| NamedPoint { name: name.into(), at: place(at.into()) })
            .collect();

        let mut lines = Vec::new();
        for part in parts.iter().filter(|part| !is_absent(part)) {
            let mut ends: Vec<_> = part.points.iter().map(|point| at(&point.name)).collect();
            ends.extend(part.center.and(ends.first().map(|first| first.with_y(0.0))));
            // Each line starts at the part's first point: an arm's ball joint, or the wheel center.
            let others = ends.iter().skip(1).filter(|&end| *end != ends[0]);
            lines.extend(others.map(|&end| (part.name.clone(), [ends[0], end].map(place))));
        }
        let spin_axis = spin_axes.map_or(DVec3::Y, |axes| axes[side].into());
        let center = at("wheel_center");
        let patch = center - own.wheel_radius_mm() * DVec3::Z.reject_from(spin_axis).normalize();
        points.push(NamedPoint { name: PATCH.into(), at: place(patch) });
        lines.push(("wheel".into(), [center, patch].map(place)));
        Corner { name: format!("{axle_name}_{side_name}"), points, lines }
    })
}

/// A user's name with only the characters that every drawing format takes as they are.
pub(super) fn plain(name: &str) -> String {
    name.chars().map(|it| if it.is_ascii_alphanumeric() || it == '-' { it } else { '_' }).collect()
}
