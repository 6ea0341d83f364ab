//! Tunes the PID gains by the cross-entropy method, on signals that no test uses.
//!
//! Each round draws candidates from a Gaussian, and moves its mean and spread to the best of them.

use std::f64::consts::TAU;

use foundation::random::{Random, stream};
use rayon::prelude::*;

use crate::inverse::Feedforward;
use crate::pid::Pid;
use crate::signals::{motion, noise};
use crate::{ActiveDamper, Command, Gains, Hydraulics, Inverse, PERIOD};

/// How many values are searched: nine gains, and the bound on the integrals.
const SEARCHED: usize = 10;
const ROUNDS: usize = 36;
const CANDIDATES: usize = 40;
/// How many of a round's best candidates set the next round's Gaussian.
const ELITE: usize = 8;
/// The force is measured with noise, and late. Gains that were tuned on a perfect sensor would
/// have no margin for a real one.
const SENSOR_NOISE_N: f64 = 20.0;
const LATENCY_PERIODS: usize = 2;
/// The error is not counted for so long after a jump in demand, which no lagged actuator follows sooner.
const AFTER_JUMP_S: f64 = 0.05;
/// The error is not counted for so long at a signal's start, while the pressures build up.
const LEAD_IN_S: f64 = 0.2;
const SIGNAL_PERIODS: i32 = 3000;

/// Where the search starts. The compression valve's gains are negative, as it lowers the force.
const START: Gains = Gains {
    proportional: [4e-4, -6e-4, 6e-7],
    integral: [0.03, -0.045, 1e-5],
    derivative: [4e-7, -6e-7, 1e-9],
    integral_share: 0.1,
};

/// The logarithm of each searched value over its start. A search in these keeps every sign.
type Exponents = [f64; SEARCHED];

#[derive(Clone, Copy)]
struct Candidate {
    exponents: Exponents,
    cost: f64,
}

/// The demand of a tuning signal.
#[derive(Clone, Copy)]
enum Demand {
    LargeWaves,
    SmallWavesAboutZero,
    Jumps,
}

/// One period of a tuning signal.
struct Period {
    /// The rod's velocity at the period's start and at its end.
    velocities: [f64; 2],
    demand_n: f64,
    feedforward: Command,
    sensor_noise_n: f64,
    /// What the error is divided by: the demand's span, or infinity while it is not counted.
    error_scale_n: f64,
}

/// The gains that track best beside this network, or with none.
pub(crate) fn tune(damper: &ActiveDamper, inverse: Option<&Inverse>, seed: u64) -> Gains {
    let mut random = stream(seed, 0);
    let signals = [Demand::LargeWaves, Demand::SmallWavesAboutZero, Demand::Jumps]
        .map(|demand| signal(demand, inverse, &mut random));
    // With no network, the integrals must supply the whole command.
    let start = if inverse.is_some() { START } else { Gains { integral_share: 1.0, ..START } };
    let judge = |&exponents: &Exponents| {
        let gains = gains_at(&start, &exponents);
        // A product, so that halving the error on any signal is worth the same.
        let cost = signals.iter().map(|signal| rms_error(damper, gains, signal)).product();
        Candidate { exponents, cost }
    };

    let mut mean = [0.0; SEARCHED];
    let mut spread = [1.0; SEARCHED];
    let mut best = Candidate { exponents: mean, cost: f64::INFINITY };
    for _ in 0..ROUNDS {
        let mut draw = |index: usize| mean[index] + noise(spread[index], &mut random);
        let drawn: Vec<Exponents> =
            (0..CANDIDATES).map(|_| std::array::from_fn(&mut draw)).collect();
        let mut candidates: Vec<_> = drawn.par_iter().map(judge).collect();
        candidates.push(best);
        candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        best = candidates[0];
        for index in 0..SEARCHED {
            let steps =
                || candidates[..ELITE].iter().map(|elite| elite.exponents[index] - mean[index]);
            // The spread is taken about the old mean, so that it stays wide while the mean moves.
            spread[index] = (steps().map(|step| step * step).sum::<f64>() / ELITE as f64).sqrt();
            mean[index] += steps().sum::<f64>() / ELITE as f64;
        }
    }
    gains_at(&start, &best.exponents)
}

fn gains_at(start: &Gains, exponents: &Exponents) -> Gains {
    let scaled = |gains: Command, first: usize| -> Command {
        std::array::from_fn(|index| gains[index] * exponents[first + index].exp())
    };
    Gains {
        proportional: scaled(start.proportional, 0),
        integral: scaled(start.integral, 3),
        derivative: scaled(start.derivative, 6),
        integral_share: start.integral_share * exponents[9].exp(),
    }
}

/// The sum of two sines of these frequencies in Hz, within ±1.
fn waves([slow, fast]: [f64; 2], time: f64) -> f64 {
    0.6 * (TAU * slow * time).sin() + 0.4 * (TAU * fast * time + 1.0).sin()
}

/// A demand on its own rod motion. The network's commands do not depend on the gains, so they are
/// computed once, here.
fn signal(demand: Demand, inverse: Option<&Inverse>, random: &mut Random) -> Vec<Period> {
    const LEVELS_N: [f64; 8] = [500.0, -1400.0, 3600.0, -700.0, 4300.0, 1200.0, -1200.0, 3000.0];
    const LEVEL_S: f64 = 0.375;
    let (stroke_hz, span_n) = match demand {
        Demand::LargeWaves => ([1.3, 2.7], 6000.0),
        Demand::SmallWavesAboutZero => ([0.9, 2.3], 2400.0),
        Demand::Jumps => ([1.1, 2.1], 5000.0),
    };
    let rod = |time| motion(|time| 0.022 * waves(stroke_hz, time), time);
    let mut network = Feedforward::new(inverse);
    let periods = (0..SIGNAL_PERIODS).map(|index| {
        let time = f64::from(index) * PERIOD;
        let (demand_n, since_jump_s) = match demand {
            Demand::LargeWaves => (1400.0 + 3000.0 * waves([1.7, 3.3], time), time),
            Demand::SmallWavesAboutZero => (1200.0 * waves([0.7, 1.9], time), time),
            Demand::Jumps => (LEVELS_N[(time / LEVEL_S) as usize], time % LEVEL_S),
        };
        let is_counted = since_jump_s >= AFTER_JUMP_S && time >= LEAD_IN_S;
        Period {
            velocities: [rod(time)[1], rod(time + PERIOD)[1]],
            demand_n,
            feedforward: network.step(rod(time), demand_n),
            sensor_noise_n: noise(SENSOR_NOISE_N, random),
            error_scale_n: if is_counted { span_n } else { f64::INFINITY },
        }
    });
    periods.collect()
}

/// The RMS error of the closed loop on a signal, as a share of the demand's span.
fn rms_error(damper: &ActiveDamper, gains: Gains, signal: &[Period]) -> f64 {
    let mut pid = Pid::new(gains, damper);
    let mut state = Hydraulics::default();
    let mut delay_line = [0.0; LATENCY_PERIODS];
    let mut squares = 0.0;
    for (index, period) in signal.iter().enumerate() {
        let force = damper.force(&state, period.velocities[0]);
        let slot = &mut delay_line[index % LATENCY_PERIODS];
        let measured = std::mem::replace(slot, force + period.sensor_noise_n);
        let command = pid.step(period.feedforward, period.demand_n - measured);
        damper.advance(&mut state, command, period.velocities);
        squares += ((period.demand_n - force) / period.error_scale_n).powi(2);
    }
    (squares / signal.len() as f64).sqrt()
}
