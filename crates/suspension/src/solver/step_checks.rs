//! Checks on a continuation step. Newton's method may converge to an equilibrium that the real
//! linkage could not reach: another assembly of its parts, or one with its bushings torn far open.

use lanes::Mask;

use super::joints::Span;
use super::newton::Equilibrium;
use super::{Real, Vec3, vectorized};
use crate::Input;

/// A body that rotates further than this in one step, in radians, may have changed branch.
const LARGEST_ROTATION: f64 = 0.2;

/// Bushings that move by less than this share of the input do not bind.
const MOST_STRETCH: f64 = 0.1;
/// Some linkages need their bushings to deflect in order to move at all, however stiff they are.
/// There the bushings bind only when they move by more than this share of the input.
const MOST_WORKING_STRETCH: f64 = 0.7;

/// An arm's usual length, as a share of the half track.
const USUAL_ARM: f64 = 0.4;

/// The lanes in which no body has rotated far from the state `before`.
pub(super) fn rotates_little<T: Real>(equilibrium: &Equilibrium<T>, before: &[T]) -> Mask {
    vectorized!(before[0], {
        let mut little = T::ALL;
        for body in 0..equilibrium.linkage.bodies() {
            let now = Vec3::at(&equilibrium.configuration.state, 6 * body + 3);
            let then = Vec3::at(before, 6 * body + 3);
            // The angle between two Gibbs vectors is about 2 |Δg| / (1 + g·g').
            let bound = (now.x.splat(1.0) + now.dot(then)).times(0.5 * LARGEST_ROTATION);
            little &= (now - then).dot(now - then).less_than(bound * bound);
        }
        little
    })
}

/// The lanes in which rubber takes up the motion that the linkage no longer allows.
///
/// Past the place where a rigid linkage locks, one with bushings still has an equilibrium, by
/// stretching them. In series with springs, bushings account for at most a quarter of their rate.
/// So the linkage binds once they move by a large share of the input, and account for more than the whole
/// rate of the springs, the bars, their own couples and any stop that is touched.
pub(super) fn binds<T: Real>(equilibrium: &Equilibrium<T>, input: Input) -> Mask {
    vectorized!(equilibrium.configuration.state[0], {
        let linkage = &equilibrium.linkage;
        let configuration = &equilibrium.configuration;
        let rates = equilibrium.rates(input);
        // Per unit of the input: the sum of the bushings' squared deflections, and the stiffness that
        // the input feels from them. `springs` gathers the stiffness of all that should resist it.
        let [mut stretch_squared, mut stiffness, mut springs] = [linkage.zero(); 3];
        for bushing in &linkage.bushings {
            let rate = bushing.deflection_rate(configuration, rates);
            let unloaded = bushing.law(Vec3::constant(stretch_squared, [0.0; 3])).rate;
            stretch_squared = stretch_squared + rate.dot(rate);
            stiffness = stiffness + rate.mul_entries(unloaded).dot(rate);
        }
        let stretched = stretch_squared.splat(MOST_STRETCH.powi(2)).less_than(stretch_squared);
        if stretched == 0 {
            return 0;
        }
        for spring in &linkage.springs {
            springs = springs + spring.push(Span::new(configuration, &spring.markers).length).rate;
        }
        if let Some(bar) = &linkage.couplings.bar {
            springs = springs + bar.end_rate;
        }
        if let Some(spring) = &linkage.couplings.heave_spring {
            springs = springs + spring.push(configuration).rate.times(4.0); // both ends move
        }
        if let Some(bar) = &linkage.couplings.t_bar {
            springs = springs + bar.stiffness(rates, linkage.zero());
        }
        for beam in &linkage.beams {
            springs = springs + beam.couples.stiffness(rates, linkage.zero());
        }
        // The bushings' couples act as one more spring. They only get the motion that the bushings'
        // stretch leaves over, so their whole rate is larger by the square of that share.
        let one = stretch_squared.splat(1.0);
        let most = stretch_squared.splat(MOST_WORKING_STRETCH);
        let stretch = stretch_squared.sqrt();
        let left_over = one - stretch.select(stretch.less_than(most), most);
        // Near a real lock-up a link swings so fast that even a soft couple feels stiff. So a couple
        // counts only if, on an arm of the usual length, it has a quarter of the springs' rate.
        let arm = linkage.wheels[0].design_patch.y.times(USUAL_ARM);
        let least = (springs * arm * arm).times(0.25);
        for couple in &linkage.couples {
            springs = springs + couple.stiffness(rates, least) / (left_over * left_over);
        }
        let bound = stretched & springs.less_than(stiffness);
        if bound != 0 && linkage.mechanism.moves_by_bushings() {
            return bound
                & stretch_squared.splat(MOST_WORKING_STRETCH.powi(2)).less_than(stretch_squared);
        }
        bound
    })
}
