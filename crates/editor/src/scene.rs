//! The linkage as lines in space, which the page only has to project.
//!
//! Axes are the suspension file's: x rearward, y to the right and z up, in mm. A car's rear axle
//! stands a wheelbase behind its front one, on the same road.

use std::collections::HashMap;

use serde::Serialize;
use study::outlines::{self, Polyline};
use study::{Packaging, VariedValue};
use suspension::{Part, Pose, PosedCorner, Suspension};

use crate::design::{Design, Model};

/// An instant center beyond this many wheel radii is as good as none.
const FARTHEST: f64 = 200.0;
/// A tire is drawn this wide, as a share of its radius, if the study gives no rim.
const USUAL_WIDTH: f64 = 0.65;

/// What a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// An arm, a rocker or another body.
    Body,
    /// The upright.
    Upright,
    /// A link, a strut, a damper or a shaft.
    Rod,
    /// The spring.
    Spring,
    /// The tire.
    Tire,
    /// The rim that the parts must clear.
    Rim,
    /// The steer axis, down to the road.
    SteerAxis,
    /// The road between both contact patches.
    Road,
    /// A line or a center that holds only in front view.
    FrontView,
    /// A line or a center that holds only in side view.
    SideView,
    /// A region to stay inside.
    KeepIn,
    /// A region to stay outside.
    KeepOut,
    /// Where a fit may take a hard point.
    Bounds,
}

/// Some polylines that are drawn alike.
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    /// What it is.
    pub kind: Kind,
    /// The name of its part or region, or the key of its point.
    pub name: String,
    /// The index of its axle.
    pub axle: usize,
    /// Whether it belongs to the left corner.
    pub is_left: bool,
    /// Whether it clashes in this pose, or locks anywhere.
    pub is_at_fault: bool,
    /// The polylines. A drawing needs no more digits than these have.
    pub strokes: Vec<Vec<[f32; 3]>>,
}

/// A hard point that can be grabbed.
#[derive(Clone, Debug, Serialize)]
pub struct Handle {
    /// The key of the point that it moves.
    pub key: String,
    /// The index of its axle.
    pub axle: usize,
    /// Whether it is on the left, where the point's y grows toward the left.
    pub is_left: bool,
    /// Whether it breaks a constraint in this pose.
    pub is_at_fault: bool,
    /// Where it is in this pose.
    pub at: [f32; 3],
}

/// A roll center or an instant center.
#[derive(Clone, Debug, Serialize)]
pub struct Mark {
    /// The view in which it holds.
    pub kind: Kind,
    /// What it is.
    pub name: &'static str,
    /// The index of its axle.
    pub axle: usize,
    /// Whether it belongs to the left corner.
    pub is_left: bool,
    /// Where it is.
    pub at: [f32; 3],
}

/// A model in one pose.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scene {
    /// Its parts, wheels and lines of construction.
    pub lines: Vec<Line>,
    /// Its hard points.
    pub handles: Vec<Handle>,
    /// Its centers.
    pub marks: Vec<Mark>,
    /// Each part that keeps an axle from reaching the pose.
    pub stopped_by: Vec<String>,
}

/// Puts one corner's coordinates into the scene.
#[derive(Clone, Copy)]
struct Placement {
    axle: usize,
    is_left: bool,
    offset: [f64; 3],
}

impl Placement {
    /// The right and the left corner of one of a model's axles.
    fn both(model: &Model, axle: usize) -> [Self; 2] {
        let offset = match model {
            Model::Car(vehicle) => vehicle.axle_offsets_mm()[axle],
            Model::Axle(_) => [0.0; 3],
        };
        [false, true].map(|is_left| Self { axle, is_left, offset })
    }

    fn point(self, [x, y, z]: [f64; 3]) -> [f32; 3] {
        [x + self.offset[0], if self.is_left { -y } else { y }, z + self.offset[2]]
            .map(|it| it as f32)
    }

    fn line(self, kind: Kind, name: &str, strokes: &[Polyline]) -> Line {
        let placed = |stroke: &Polyline| stroke.iter().map(|&point| self.point(point)).collect();
        let Self { axle, is_left, .. } = self;
        let strokes = strokes.iter().map(placed).collect();
        Line { kind, name: name.into(), axle, is_left, is_at_fault: false, strokes }
    }

    fn mark(self, kind: Kind, name: &'static str, at: [f64; 3]) -> Mark {
        Mark { kind, name, axle: self.axle, is_left: self.is_left, at: self.point(at) }
    }
}

/// One corner to be drawn.
struct Corner<'a> {
    place: Placement,
    /// The axle, with this corner's own numbers as its right corner's.
    suspension: &'a Suspension,
    /// It has none if the axle has no equilibrium, and is then drawn as its points stand.
    posed: Option<&'a PosedCorner>,
    /// The parts and the points that clash or lock.
    at_fault: Vec<&'a str>,
}

impl Scene {
    /// A variant of a design's model in a pose. `locking` names each axle's parts that lock anywhere.
    pub(crate) fn new(design: &Design, model: &Model, pose: Pose, locking: &[Vec<String>]) -> Self {
        let mut scene = Self::default();
        for (axle, (suspension, packaging)) in
            model.axles().iter().zip(&design.packaging).enumerate()
        {
            let parts = suspension.parts();
            let mut gauges = packaging.gauges().to_vec();
            for part in &parts {
                gauges
                    .extend(part.points.iter().map(|it| it.position).chain(part.center).flatten());
            }
            let posed = suspension.posed(pose, &gauges);
            let on_left =
                suspension.variant(&suspension.values_on_left(suspension.parameters().values()));
            // The axles stay where the design has them, while a wheel center is dragged.
            let places = Placement::both(&design.model, axle);
            for (side, own) in [suspension, &on_left].into_iter().enumerate() {
                let posed = posed.as_ref().map(|both| &both.corners[side]);
                let values = own.parameters().values();
                let mut at_fault =
                    posed.map_or(Vec::new(), |it| packaging.clashing(values, &it.readings));
                at_fault.extend(locking.get(axle).into_iter().flatten().map(String::as_str));
                at_fault.extend(posed.and_then(|it| it.locked_part.as_deref()));
                scene.stopped_by.extend(posed.and_then(|it| it.locked_part.clone()));
                let corner = Corner { place: places[side], suspension: own, posed, at_fault };
                let positions = scene.add_parts(&corner, &parts, packaging.gauges().len());
                scene.add_handles(&corner, model.axle_files()[axle].1, &parts, &positions);
                scene.add_wheel(&corner, packaging);
            }
            if let Some(posed) = &posed {
                let ([right, left], [y, z]) = (&posed.corners, posed.roll_center);
                let road = vec![right.patch, [left.patch[0], -left.patch[1], left.patch[2]]];
                scene.lines.push(places[0].line(Kind::Road, "road", &[road]));
                if y.hypot(z) < FARTHEST * suspension.wheel_radius_mm() {
                    scene.marks.push(places[0].mark(
                        Kind::FrontView,
                        "roll center",
                        [right.patch[0], y, z],
                    ));
                }
            }
        }
        scene.stopped_by.dedup();
        scene
    }

    /// Adds a corner's parts, and returns where their points are. Their gauges start at `first`.
    fn add_parts<'p>(
        &mut self,
        corner: &Corner,
        parts: &'p [Part],
        first: usize,
    ) -> HashMap<&'p str, [f64; 3]> {
        let readings = corner.posed.map_or(&[][..], |posed| &posed.readings[first..]);
        let (mut solved, mut positions) = (readings.as_chunks().0.iter().copied(), HashMap::new());
        for (index, part) in parts.iter().enumerate() {
            let mut points = Polyline::new();
            for point in &part.points {
                let at = solved.next().or_else(|| corner.suspension.point(&point.name).ok());
                points.push(at.unwrap_or_default());
                positions.entry(&*point.name).or_insert(at.unwrap_or_default());
            }
            points.extend(part.center.and_then(|_| solved.next()));
            if part.is_single && corner.place.is_left {
                continue;
            }
            let spokes = || Vec::from_iter(points[1..].iter().map(|&end| vec![points[0], end]));
            let (kind, strokes) = match (&*part.name, &points[..]) {
                _ if index == 0 => (Kind::Upright, spokes()),
                ("spring", &[from, to]) => (Kind::Spring, vec![outlines::coil(from, to)]),
                _ if part.rotation.is_none() => (Kind::Rod, spokes()),
                _ => (Kind::Body, spokes()),
            };
            let is_at_fault = corner.at_fault.contains(&&*part.name);
            self.lines.push(Line { is_at_fault, ..corner.place.line(kind, &part.name, &strokes) });
        }
        positions
    }

    /// `prefix` starts the axle's keys. A point that is on no part stays where it is drawn.
    fn add_handles(
        &mut self,
        corner: &Corner,
        prefix: &str,
        parts: &[Part],
        positions: &HashMap<&str, [f64; 3]>,
    ) {
        let Placement { axle, is_left, .. } = corner.place;
        for (name, drawn) in corner.suspension.points() {
            let is_on =
                |part: &Part| part.is_single && part.points.iter().any(|it| it.name == name);
            if is_left && parts.iter().any(is_on) {
                continue;
            }
            let has_own = is_left
                && corner.suspension.parameters().slots(&format!("left.points.{name}")).is_some();
            self.handles.push(Handle {
                key: format!("{prefix}{}points.{name}", if has_own { "left." } else { "" }),
                axle,
                is_left,
                is_at_fault: corner.at_fault.contains(&name),
                at: corner.place.point(positions.get(name).copied().unwrap_or(drawn)),
            });
        }
    }

    /// Adds the tire, the rim, the steer axis and the instant centers.
    fn add_wheel(&mut self, corner: &Corner, packaging: &Packaging) {
        let (Some(posed), place) = (corner.posed, corner.place) else { return };
        let radius = corner.suspension.wheel_radius_mm();
        let of_tire = corner.suspension.parameters().get("wheel.width_mm").map(|it| it[0]);
        let of_rim = packaging.rim.as_ref().map(|rim| rim.width_mm);
        let width = of_rim.or(of_tire).unwrap_or(USUAL_WIDTH * radius);
        let [inner, outer] = [-0.5, 0.5].map(|side| {
            [0, 1, 2].map(|axis| posed.center[axis] + side * width * posed.spin_axis[axis])
        });
        self.lines.push(place.line(Kind::Tire, "tire", &outlines::cylinder(inner, outer, radius)));
        if let Some(rim) = &packaging.rim {
            self.lines.push(place.line(
                Kind::Rim,
                "rim",
                &outlines::cylinder(inner, outer, rim.radius_mm),
            ));
        }
        if let Some([lower, upper]) = posed.steer_axis {
            let at = |share: f64| {
                [0, 1, 2].map(|axis| lower[axis] + share * (upper[axis] - lower[axis]))
            };
            let on_road = at((posed.patch[2] - lower[2]) / (upper[2] - lower[2]));
            self.lines.push(place.line(Kind::SteerAxis, "steer axis", &[vec![on_road, at(1.2)]]));
        }
        for (kind, center) in [
            (Kind::FrontView, posed.front_instant_center),
            (Kind::SideView, posed.side_instant_center),
        ] {
            if center.into_iter().fold(0.0, f64::hypot) < FARTHEST * radius {
                self.lines.push(place.line(kind, "line of force", &[vec![posed.patch, center]]));
                self.marks.push(place.mark(kind, "instant center", center));
            }
        }
    }
}

/// What stands still on the chassis: the study's regions, and the bounds of its points.
pub(crate) fn fixtures(design: &Design) -> Vec<Line> {
    let mut lines = Vec::new();
    for (axle, packaging) in design.packaging.iter().enumerate() {
        for region in &packaging.regions {
            let kind = if region.keeps_in { Kind::KeepIn } else { Kind::KeepOut };
            lines.extend(
                Placement::both(&design.model, axle)
                    .map(|it| it.line(kind, &region.name, &region.lines)),
            );
        }
    }
    for (key, bounds) in bounds_of(design) {
        let (Some((axle, own)), &[x, y, z]) = (design.model.on_axle(&key), &bounds[..]) else {
            continue;
        };
        if own.contains("points.") {
            let place = Placement::both(&design.model, axle)[usize::from(own.starts_with("left."))];
            let [min, max] = [0, 1].map(|end| [x[end], y[end], z[end]]);
            lines.push(place.line(Kind::Bounds, &key, &outlines::cuboid(min, max)));
        }
    }
    lines
}

/// The least and the greatest of each number of every value that the study varies, by its key.
pub(crate) fn bounds_of(design: &Design) -> Vec<(String, Vec<[f64; 2]>)> {
    use search::Problem;
    let Some(study) = &design.study else { return Vec::new() };
    let bounds = |VariedValue { key, given, variables }| {
        let of = |(given, variable): (f64, Option<usize>)| {
            let variable = variable.map(|index| &study.definition().variables[index]);
            variable.map_or([given; 2], |own| [own.lower, own.upper])
        };
        (key, given.into_iter().zip(variables).map(of).collect())
    };
    study.varied_values().into_iter().map(bounds).collect()
}
