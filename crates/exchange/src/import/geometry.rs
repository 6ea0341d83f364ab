//! Distances to links and A-arms, which tell what a point is mounted on.

use glam::DVec3;

/// An A-arm.
pub(super) struct Arm {
    /// Its name in a suspension file.
    pub body: &'static str,
    /// Its two pivots on the chassis.
    pub pivots: [DVec3; 2],
    /// Its ball joint on the upright.
    pub ball: DVec3,
}

/// The distance from a point to the nearest one between two ends.
pub(super) fn distance_to_segment(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    from.lerp(to, share.clamp(0.0, 1.0)).distance(point)
}

impl Arm {
    /// From a point to the nearest one of the triangle.
    pub fn distance(&self, to: DVec3) -> f64 {
        let [a, b] = self.pivots;
        let c = self.ball;
        let edges = [(a, b), (b, c), (c, a)];
        let normal = (b - a).cross(c - a).normalize();
        // A point on the inner side of all three edges is straight above or below the triangle.
        if edges.iter().all(|&(from, end)| (end - from).cross(to - from).dot(normal) >= 0.0) {
            return (to - a).dot(normal).abs();
        }
        let to_edge = |(from, end)| distance_to_segment(to, [from, end]);
        edges.map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
    }

    /// How far a point is from the pivot axis.
    fn lever(&self, to: DVec3) -> f64 {
        (to - self.pivots[0]).reject_from(self.pivots[1] - self.pivots[0]).length()
    }

    /// Whether a point lies on the arm, too far out for a chassis to reach.
    pub fn carries(&self, at: DVec3) -> bool {
        let length = self.lever(self.ball);
        self.distance(at) < 0.06 * length && self.lever(at) > 0.35 * length
    }
}
