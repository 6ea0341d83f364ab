//! The equations of balls, guides and links.
//!
//! A marker is a point that is fixed in a body. Each constraint adds one equation, and one unknown:
//! its Lagrange multiplier, which is the force that enforces it. A body's unknowns are three of
//! translation from `first_unknown` on, and then three of rotation.

use lanes::{Mat3, Vec3, vec3};

use super::configuration::{Configuration, CornerGeometry, Marker, direction};
use super::equations::{Equations, MarkerState};
use super::{LEVER_MM, Real};
use crate::mechanism::{self, GuideKind};

/// Two markers coincide. The three multipliers are the force on the first one's body.
pub(super) struct Ball<T> {
    pub markers: [Marker<T>; 2],
    /// The row of its first constraint, which is also the index of that constraint's multiplier.
    pub row: usize,
}

impl<T: Real> Ball<T> {
    #[inline(always)]
    pub fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        let row = self.row;
        let force = Vec3::at(&configuration.state, self.row);
        for (marker, sign) in [(&self.markers[0], -1.0), (&self.markers[1], 1.0)] {
            let end = configuration.locate(marker);
            let sign = force.x.splat(sign);
            equations.load(row, end.position * -sign);
            equations.resist(&end, force * sign);
            // Three constraints along the axes, written out so that their zeros stay out of the
            // Jacobian's pattern.
            let Some(first) = end.first_unknown else { continue };
            let arm = (end.arm * sign).to_array();
            for (axis, next, last) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                equations.add_both(row + axis, first + axis, sign);
                if end.rotates {
                    equations.add_both(row + axis, first + 3 + next, arm[last]);
                    equations.add_both(row + axis, first + 3 + last, -arm[next]);
                }
            }
        }
    }
}

/// The second marker stays in one or two planes through the first, which rotate with the first's
/// body. Two planes make a line. Each multiplier is the force along one plane's normal.
pub(super) struct Guide<T> {
    pub markers: [Marker<T>; 2],
    pub normals: Vec<Vec3<T>>,
    /// The unknown that is the rack's shift, if the plane moves by that.
    rack_y: Option<usize>,
    /// The row of its first constraint, which is also the index of that constraint's multiplier.
    pub row: usize,
}

impl<T: Real> Guide<T> {
    #[inline(always)]
    pub fn new(side: &CornerGeometry<T>, guide: &mechanism::Guide, row: usize) -> Self {
        let axis = direction(side.values, guide.axis);
        // Any normal will do. It comes from x, unless the axis is itself near x.
        let off_x = (axis.x * axis.x).less_than(axis.x.splat(0.5));
        let one = axis.x.splat(1.0);
        let zero = axis.x.splat(0.0);
        let normal = vec3(one.select(off_x, zero), zero.select(off_x, one), zero)
            .perpendicular_to(axis)
            .unit();
        let across = axis.cross(normal);
        let lateral = Vec3::constant(one, [0.0, 1.0, 0.0]);
        // A rotation is held by holding a point a lever away: along the axis to keep it aligned,
        // and beside it to stop the spin.
        let (lever, normals) = match guide.kind {
            GuideKind::OnLine => (None, vec![across, normal]),
            GuideKind::Aligned => (Some(axis), vec![across, normal]),
            GuideKind::NoSpin => (Some(normal), vec![across]),
            GuideKind::NoLean => (Some(axis), vec![lateral]),
            GuideKind::Steered => (None, vec![axis]),
        };
        let mut markers = side.joint_markers(guide.bodies, guide.point);
        if let Some(lever) = lever {
            let lever = lever * one.splat(LEVER_MM);
            markers = [markers[0].shifted(lever), markers[1].shifted(lever)];
        }
        let rack_y = if guide.kind == GuideKind::Steered { Some(side.rack() + 1) } else { None };
        Self { markers, normals, rack_y, row }
    }

    /// The force on the first body.
    #[inline(always)]
    pub fn force(&self, configuration: &Configuration<T>) -> Vec3<T> {
        let mut force = Vec3::constant(configuration.state[0], [0.0; 3]);
        for (row, &normal) in (self.row..).zip(&self.normals) {
            force = force.add_product(normal, configuration.state[row]);
        }
        if let Some(rotation) = configuration.rotation_of(&self.markers[0]) {
            rotation.apply(force)
        } else {
            force
        }
    }

    #[inline(always)]
    pub fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        // The first marker's body is the track, and the second's slides on it.
        let (ends, gap) = configuration.locate_on_track(&self.markers);
        let [track, slider] = &ends;
        let rotation = configuration.rotation_of(&self.markers[0]);
        let force = self.force(configuration);
        for (row, &normal) in (self.row..).zip(&self.normals) {
            let normal =
                if let Some(rotation) = rotation { rotation.apply(normal) } else { normal };
            equations.imbalance[row] = -normal.dot(gap);
            equations.constrain(row, slider, normal);
            equations.constrain(row, track, -normal);
        }
        equations.resist(slider, force);
        equations.resist(track, -force);
        equations.turn_with_track(&ends, force);
        if let Some(rack_y) = self.rack_y {
            let state = &configuration.state;
            equations.imbalance[self.row] = equations.imbalance[self.row] + state[rack_y];
            equations.imbalance[rack_y] = equations.imbalance[rack_y] + state[self.row];
            equations.add_both(self.row, rack_y, gap.x.splat(-1.0));
        }
    }
}

/// The line between two markers, as it is now.
pub(super) struct Span<T> {
    pub ends: [MarkerState<T>; 2],
    pub length: T,
    pub direction: Vec3<T>,
    inverse_length: T,
}

impl<T: Real> Span<T> {
    #[inline(always)]
    pub fn new(configuration: &Configuration<T>, markers: &[Marker<T>; 2]) -> Self {
        Self::between(configuration.locate_both(markers))
    }

    #[inline(always)]
    pub fn between(ends: [MarkerState<T>; 2]) -> Self {
        let gap = ends[1].position - ends[0].position;
        let length = gap.length();
        let inverse_length = length.inverse();
        Self { ends, length, direction: gap * inverse_length, inverse_length }
    }

    /// The second end's velocity relative to the first.
    #[inline(always)]
    pub fn velocity(&self, rates: &[T]) -> Vec3<T> {
        self.ends[1].velocity(rates) - self.ends[0].velocity(rates)
    }

    /// The stiffness of a tension that grows with length at `rate`: `rate u uᵀ + (T/L)(I - u uᵀ)`,
    /// with the tension T, the length L and the direction u.
    #[inline(always)]
    pub fn stiffness(&self, tension: T, rate: T) -> Mat3<T> {
        let sideways = tension * self.inverse_length;
        (self.direction * (rate - sideways)).outer_plus(self.direction, sideways)
    }

    /// Adds a tension that grows with length at `rate`.
    #[inline(always)]
    pub fn pull(&self, tension: T, rate: T, equations: &mut Equations<T>) {
        equations.connect(&self.ends, self.direction * tension, self.stiffness(tension, rate));
    }
}

/// Two markers keep their distance, but for the link's stretch. The multiplier is the tension.
pub(super) struct Link<T> {
    pub markers: [Marker<T>; 2],
    /// The row of its first constraint, which is also the index of that constraint's multiplier.
    pub row: usize,
    length: T,
    /// In mm/N; `None` for a rigid link.
    pub compliance: Option<T>,
}

impl<T: Real> Link<T> {
    #[inline(always)]
    pub fn new(side: &CornerGeometry<T>, link: &mechanism::Link, row: usize) -> Self {
        let (markers, length) = side.rod(link.ends);
        let mut new =
            Self { markers, row, length: length + side.values[link.shim], compliance: None };
        if let Some(stiffness) = link.stiffness {
            new.compliance = Some(side.values[stiffness].inverse());
        }
        new
    }

    #[inline(always)]
    pub fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        let span = Span::new(configuration, &self.markers);
        let tension = configuration.state[self.row];
        let row = self.row;
        equations.imbalance[row] = self.length - span.length;
        if let Some(compliance) = self.compliance {
            equations.imbalance[row] = equations.imbalance[row].add_product(compliance, tension);
            equations.add(row, row, -compliance);
        }
        equations.constrain(row, &span.ends[0], -span.direction);
        equations.constrain(row, &span.ends[1], span.direction);
        span.pull(tension, tension.splat(0.0), equations);
    }
}
