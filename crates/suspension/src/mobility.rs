//! Counts a linkage's degrees of freedom, by Grübler's rule.

use crate::mechanism::{BodyId, Mechanism, UPRIGHT};

/// A body of the whole axle. The chassis, the rack and a spanning body belong to the right side.
#[derive(Clone, Copy, PartialEq, Eq)]
struct AxleBody {
    side: usize,
    body: BodyId,
}

impl Mechanism {
    /// Whether the wheels can only rise by deflecting bushings, as on a trailing arm with three
    /// lateral links, or on a solid axle with four links and a Panhard rod. That is so if balls in
    /// their places would leave fewer degrees of freedom than there are wheels.
    pub fn moves_by_bushings(&self) -> bool {
        let parts = &self.parts;
        // A beam twists and bends, so it leaves each corner the freedom that it has alone.
        if parts.beam.is_some() {
            return false;
        }
        let (mut bodies, mut ball_joints) = (Vec::new(), Vec::new());
        let (mut links, mut guides) = (Vec::new(), Vec::new());
        let mut constraints = 0;
        for side in 0..2 {
            let count = parts.counts(side);
            let on_axle = |body| match body {
                BodyId::Moving(index) if !parts.welded.contains(&index) => AxleBody { side, body },
                _ => AxleBody { side: 0, body },
            };
            bodies.extend(
                (0..count.bodies).map(BodyId::Moving).map(on_axle).filter(|it| it.side == side),
            );
            ball_joints.extend(parts.balls[..count.balls].iter().map(|it| it.bodies.map(on_axle)));
            let bushings = &parts.bushings[..count.bushings];
            ball_joints.extend(bushings.iter().map(|it| it.bodies.map(on_axle)));
            let ends = parts.links[..count.links].iter().map(|link| link.ends);
            links.extend(ends.map(|ends| ends.map(|end| on_axle(end.body))));
            for guide in &parts.guides[..count.guides] {
                guides.extend(guide.bodies.map(on_axle));
                constraints += guide.kind.constraints();
            }
        }

        constraints += links.len();
        for (index, pair) in ball_joints.iter().enumerate() {
            // A second ball between two bodies makes a hinge, and a third locks that.
            let joins_both = |other: &&[AxleBody; 2]| pair.iter().all(|body| other.contains(body));
            let earlier = ball_joints[..index].iter().filter(joins_both).count();
            constraints += 3_usize.saturating_sub(earlier);
        }
        // A body with only two balls can spin about their line, which does not move a wheel.
        let idle_spins = bodies.iter().filter(|body| {
            let joints = ball_joints.iter().chain(&links).filter(|pair| pair.contains(body));
            body.body != UPRIGHT && joints.count() == 2 && !guides.contains(body)
        });
        6 * bodies.len() < constraints + idle_spins.count() + 2
    }
}
