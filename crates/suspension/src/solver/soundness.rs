//! Whether a new equilibrium is still the linkage moving as it was drawn to.

use super::joints::Span;
use super::newton::Equilibrium;
use super::real::Mask;
use super::{Real, Vec3, vectorized};
use crate::Input;

/// A body that turns further than this in one step, in radians, may have changed branch.
const LARGEST_TURN: f64 = 0.2;

/// Bushings that move by less than this share of the input do not bind.
const MOST_STRETCH: f64 = 0.1;
/// Likewise in a linkage that needs its bushings to move at all, however stiff they are. There they
/// bind only when they take up most of the motion.
const MOST_WORKING_STRETCH: f64 = 0.7;

/// An arm's usual length, as a share of the half track.
const USUAL_ARM: f64 = 0.4;

/// The lanes in which no body has turned far from the state `before`.
pub(super) fn turns_little<T: Real>(equilibrium: &Equilibrium<T>, before: &[T]) -> Mask {
    vectorized!(before[0], {
        let mut little = T::ALL;
        for body in 0..equilibrium.linkage.bodies() {
            let (now, then) = (
                Vec3::at(&equilibrium.posture.state, 6 * body + 3),
                Vec3::at(before, 6 * body + 3),
            );
            // The turn between two Gibbs vectors is about 2 |Δg| / (1 + g·g').
            let bound = (now.x.lift(1.0) + now.dot(then)).times(0.5 * LARGEST_TURN);
            little &= (now - then).dot(now - then).below(bound * bound);
        }
        little
    })
}

/// The lanes in which rubber takes up the motion that the linkage no longer allows.
///
/// Past the place where a rigid linkage locks, one with bushings still has an equilibrium, by
/// stretching them. In series with springs, bushings account for at most a quarter of their rate.
/// So the linkage binds once they move by a large share of the input, and account for more than the whole
/// rate of the spring, the bar, their own couples and any stop that is touched.
pub(super) fn binds<T: Real>(equilibrium: &Equilibrium<T>, input: Input) -> Mask {
    vectorized!(equilibrium.posture.state[0], {
        let (linkage, posture, rates) =
            (&equilibrium.linkage, &equilibrium.posture, equilibrium.rates(input));
        let [mut stretch, mut stiffness, mut springs] = [linkage.zero(); 3];
        for bushing in &linkage.bushings {
            let [ground, body] = posture.locate_both(&bushing.anchors);
            let rate = bushing.frame.apply(body.velocity(rates) - ground.velocity(rates));
            let unloaded = bushing.law(Vec3::constant(stretch, [0.0; 3])).1;
            stretch = stretch + rate.dot(rate);
            stiffness = stiffness + rate.each_times(unloaded).dot(rate);
        }
        let stretched = stretch.lift(MOST_STRETCH.powi(2)).below(stretch);
        if stretched == 0 {
            return 0;
        }
        for spring in &linkage.springs {
            springs = springs + spring.push(Span::new(posture, &spring.anchors).length).1;
        }
        if let Some(bar) = &linkage.couplings.bar {
            springs = springs + bar.end_rate;
        }
        // The bushings' couples act as one more spring. They only get the motion that the bushings'
        // stretch leaves over, so their whole rate is larger by the square of that share.
        let (one, most) = (stretch.lift(1.0), stretch.lift(MOST_WORKING_STRETCH));
        let left_over = one - stretch.sqrt().or_else(stretch.sqrt().below(most), most);
        // Near a real lock-up a link swings so fast that even a soft couple feels stiff. So a couple
        // counts only if, on an arm of the usual length, it has a quarter of the springs' rate.
        let arm = linkage.wheels[0].design_patch.y.times(USUAL_ARM);
        let least = (springs * arm * arm).times(0.25);
        for couple in &linkage.couples {
            springs = springs + couple.stiffness(rates, least) / (left_over * left_over);
        }
        let bound = stretched & springs.below(stiffness);
        if bound != 0 && linkage.mechanism.moves_by_bushings() {
            return bound & stretch.lift(MOST_WORKING_STRETCH.powi(2)).below(stretch);
        }
        bound
    })
}
