//! How a car stands: its corner weights, its ride heights, and each axle's ride as a quarter car's.

use std::f64::consts::TAU;

use crate::figures::{Figure, Figures};
use crate::force_law;
use crate::state::{Evaluation, Signal, Variable, WHEELS, mean};
use crate::steady::{Balance, Balancer};

/// The change of travel for the wheel rate, in m.
const PROBE: f64 = 1e-5;
/// The damping ratio takes the damper's mean rate of bump and rebound up to this speed, in m/s.
const DAMPER_SPEED: f64 = 0.05;

/// The car as it stands. The error says why it cannot.
pub(crate) fn stand(balancer: &mut Balancer) -> Result<Balance, String> {
    const ADVICE: &str =
        "give each spring a `corner_weight_N` in place of its preload or free length";
    // It rolls slowly, which frees its tires as slip plates would.
    let rest = balancer.parked(2.0 * balancer.car.least_speed).ok_or(format!(
        "the car cannot stand: its springs do not carry it anywhere in their travel; {ADVICE}"
    ))?;
    for (wheel, corner) in balancer.car.corners.iter().enumerate() {
        let (name, travel) = (WHEELS[wheel], rest.state[Variable::Travel][wheel]);
        if !corner.reaches(travel) {
            return Err(format!(
                "the car cannot stand: the wheel {name} would rest at {:.0} mm of travel, beyond its \
                 sweep; {ADVICE}",
                1e3 * travel
            ));
        } else if rest.evaluation.signals[Signal::Load][wheel] <= 0.0 {
            return Err(format!("the car cannot stand: the wheel {name} is in the air; {ADVICE}"));
        }
    }
    Ok(rest)
}

pub(crate) fn add_figures(balancer: &Balancer, rest: &Balance, figures: &mut Figures) {
    use Figure::*;
    let (car, signals) = (balancer.car, &rest.evaluation.signals);
    let loads = signals[Signal::Load];
    let weights = [FrontLeftWeight, FrontRightWeight, RearLeftWeight, RearRightWeight];
    weights.into_iter().zip(loads).for_each(|(figure, load)| figures.set(figure, load));
    figures.set(CrossWeight, 100.0 * (loads[1] + loads[2]) / loads.iter().sum::<f64>());

    let mut probed = <[Evaluation; 2]>::default();
    let states = [PROBE, -PROBE].map(|by| {
        let mut state = rest.state;
        state[Variable::Travel] = state[Variable::Travel].map(|travel| travel + by);
        // The body sinks by as much, so that the tires stay as they are.
        state[Variable::Height] = state[Variable::Height].map(|height| height - by);
        state
    });
    balancer.equations.evaluate(&states, &[rest.inputs; 2], &mut probed);
    let of_axles = [
        [FrontTravel, FrontRideFrequency, FrontDampingRatio],
        [RearTravel, RearRideFrequency, RearDampingRatio],
    ];
    for (axle, [travel, frequency, damping_ratio]) in of_axles.into_iter().enumerate() {
        let corner = &car.corners[2 * axle];
        let [above, below] = probed.each_ref().map(|it| {
            mean(it.signals[Signal::Support], axle) / mean(it.signals[Signal::PatchRise], axle)
        });
        let rise = mean(signals[Signal::PatchRise], axle);
        let wheel_rate = (above - below) / (2.0 * PROBE * rise);
        let ride_rate = wheel_rate * corner.tire_rate / (wheel_rate + corner.tire_rate);
        let mass = mean(loads, axle) / ride::GRAVITY - corner.mass;
        let [rebound, bump] =
            [DAMPER_SPEED, -DAMPER_SPEED].map(|at| force_law::sum(&corner.equivalent_damper(), at));
        let damping = (rebound - bump) / (2.0 * DAMPER_SPEED)
            * (mean(signals[Signal::DamperRatio], axle) / rise).powi(2);
        figures.set(travel, 1e3 * mean(rest.state[Variable::Travel], axle));
        figures.set(frequency, (ride_rate / mass).sqrt() / TAU);
        figures.set(damping_ratio, damping / (2.0 * (wheel_rate * mass).sqrt()));
    }
    figures
        .set(RideFrequencyRatio, figures.get(RearRideFrequency) / figures.get(FrontRideFrequency));
}
