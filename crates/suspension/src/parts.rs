//! A suspension's parts by name, with gauges for where they are.

use crate::gauge::Reading;
use crate::mechanism::{BodyId, BodyPoint, Direction, GuideKind, UPRIGHT};
use crate::{Gauge, Suspension};

/// A body, or a rod between two points: a link, a strut, a spring or a damper.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its name in the layout.
    pub name: String,
    /// Its points. The upright's first is the wheel center.
    pub points: Vec<PartPoint>,
    /// A body's rotation from the design position, as a matrix of rows. A rod has none.
    pub rotation: Option<[[Gauge; 3]; 3]>,
    /// Where a body that spans the car crosses the center plane. Its points are those of its right half.
    pub center: Option<[Gauge; 3]>,
    /// Whether the axle has only one, as of a Panhard rod, and not one in each corner.
    pub is_single: bool,
}

/// A point of a part.
#[derive(Clone, Debug)]
pub struct PartPoint {
    /// Its name under `[points]`.
    pub name: String,
    /// The body that it moves with: the part itself, or what a rod's end is attached to.
    pub body: String,
    /// Its x, y and z.
    pub position: [Gauge; 3],
}

/// A part that is drawn as a line between its two ends.
struct Rod<'a> {
    name: &'a str,
    ends: [BodyPoint; 2],
    is_single: bool,
}

impl Suspension {
    /// Where the steer axis's two points are among the parameters, unless it is the instant axis.
    pub fn steer_axis_slots(&self) -> Option<[usize; 2]> {
        self.mechanism.steer_axis.map(|ends| ends.map(|end| end.point))
    }

    /// Each body, the upright first, and then each rod.
    pub fn parts(&self) -> Vec<Part> {
        let rods = self.rods();
        let mut attached = self.joint_points();
        attached.extend(rods.iter().flat_map(|rod| rod.ends));

        let mut parts = Vec::new();
        for (index, body) in self.mechanism.parts.bodies.iter().enumerate() {
            let mut points = Vec::new();
            // An arm's first point is its outer ball, to which its legs run.
            let outer = self.mechanism.parts.outer_ball(BodyId::Moving(index));
            for &point in outer.iter().chain(&attached) {
                if point.body == BodyId::Moving(index) && !points.contains(&point) {
                    points.push(point);
                }
            }
            let entry = |row, column| Gauge::right(Reading::Rotation { body: index, row, column });
            let rotation = [0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column)));
            let center = [0, 1, 2].map(|axis| Gauge::right(Reading::Center { body: index, axis }));
            parts.push(Part {
                center: body.spans.then_some(center),
                is_single: index >= self.mechanism.parts.mirrored.bodies,
                ..self.part(&body.name, &points, Some(rotation))
            });
        }
        let of_rod =
            |rod: &Rod| Part { is_single: rod.is_single, ..self.part(rod.name, &rod.ends, None) };
        parts.extend(rods.iter().map(of_rod));
        parts
    }

    fn part(&self, name: &str, points: &[BodyPoint], rotation: Option<[[Gauge; 3]; 3]>) -> Part {
        let named = |&point: &BodyPoint| PartPoint {
            name: self.parameters.point_name(point.point).to_owned(),
            body: self.mechanism.name_of(point.body).to_owned(),
            position: [0, 1, 2].map(|axis| Gauge::right(Reading::Position { point, axis })),
        };
        let points = points.iter().map(named).collect();
        Part { name: name.to_owned(), points, rotation, center: None, is_single: false }
    }

    /// The links, any strut, the spring, and any damper and drive shaft.
    fn rods(&self) -> Vec<Rod<'_>> {
        let parts = &self.mechanism.parts;
        let in_each_corner = |name, ends| Rod { name, ends, is_single: false };
        let links = parts.links.iter().enumerate().map(|(index, link)| Rod {
            name: &link.name,
            ends: link.ends,
            is_single: index >= parts.mirrored.links,
        });
        let mut rods: Vec<_> = links.collect();
        // A strut is a slider on a moving body. Each slider has one guide against spin.
        for guide in &parts.guides {
            if let (GuideKind::NoSpin, Direction::Between(line), [BodyId::Moving(_), _]) =
                (guide.kind, guide.axis, guide.bodies)
                && parts.outer_ball(guide.bodies[1]).is_none()
            {
                let ends =
                    [0, 1].map(|end| BodyPoint { body: guide.bodies[end], point: line[end] });
                rods.push(in_each_corner("strut", ends));
            }
        }
        rods.push(in_each_corner("spring", parts.springs[0].ends));
        rods.extend(parts.damper.map(|ends| in_each_corner("damper", ends)));
        rods.extend(parts.drive_shaft.map(|ends| in_each_corner("drive_shaft", ends)));
        rods
    }

    /// The wheel center, and each ball, hinge point and bushing on each body that it joins.
    fn joint_points(&self) -> Vec<BodyPoint> {
        let parts = &self.mechanism.parts;
        let on_both = |bodies: [BodyId; 2], point| bodies.map(|body| BodyPoint { body, point });
        let mut points = vec![BodyPoint { body: UPRIGHT, point: self.mechanism.wheel.center }];
        for ball in &parts.balls {
            points.extend(on_both(ball.bodies, ball.point));
        }
        for hinge in parts.guides.iter().filter(|guide| parts.is_base(guide.bodies[0])) {
            points.extend(on_both(hinge.bodies, hinge.point));
        }
        for bushing in &parts.bushings {
            points.extend(on_both(bushing.bodies, bushing.point));
        }
        points.extend(parts.heave_spring.as_ref().map(|spring| spring.ends[0]));
        if let Some(beam) = &parts.beam {
            points.extend(on_both([beam.end.body, BodyId::Moving(beam.middle)], beam.end.point));
        }
        points
    }
}
