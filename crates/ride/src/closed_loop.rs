//! The linear car under a linear law: its transfer functions from the road, and what follows from them.

use std::f64::consts::TAU;

use serde::Serialize;

use crate::comfort::wk_filter;
use crate::polynomial::Polynomial;
use crate::{Car, Feedback, RandomRoad, Signal, Signals, Spectrum};

/// A car with its controller.
#[derive(Clone, Copy, Debug)]
pub struct ClosedLoop {
    pub(crate) car: Car,
    pub(crate) feedback: Feedback,
    /// The characteristic polynomial.
    pub(crate) denominator: Polynomial,
    /// The characteristic polynomial with the actuator off.
    pub(crate) passive: Polynomial,
    /// The numerators of the body's and the wheel's heights.
    body: Polynomial,
    wheel: Polynomial,
}

/// A pair of complex poles, or a real one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mode {
    /// The natural frequency: the pole's distance from the origin.
    pub frequency_hz: f64,
    /// The share of critical damping. It is 1 for a stable real pole.
    pub damping_ratio: f64,
}

/// The car's motion grows, or never dies away.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the car is not stable: its mode at {:.3} Hz has the damping ratio {:.3}", .0.frequency_hz, .0.damping_ratio + 0.0)]
pub struct Unstable(pub Mode);

impl ClosedLoop {
    /// The loop, if it is stable.
    pub fn new(car: Car, feedback: Feedback) -> Result<Self, Unstable> {
        let closed = Self::unchecked(car, feedback);
        if closed.denominator.is_stable() {
            return Ok(closed);
        }
        let worst =
            closed.modes().into_iter().min_by(|a, b| a.damping_ratio.total_cmp(&b.damping_ratio));
        Err(Unstable(worst.unwrap_or(Mode { frequency_hz: f64::NAN, damping_ratio: f64::NAN })))
    }

    /// The loop, whether or not it is stable.
    ///
    /// With the strut's whole force `S = g_b z_b - g_w z_w`, the equations of motion give
    /// `z_b = k_t g_w / D` and `z_w = k_t (m_b s² + g_b) / D`, where
    /// `D = (m_w s² + k_t)(m_b s² + g_b) + m_b s² g_w`. An integrator multiplies each through by s.
    pub(crate) fn unchecked(car: Car, feedback: Feedback) -> Self {
        let integrator_factor =
            Polynomial::new(if feedback.integral == 0.0 { &[1.0] } else { &[0.0, 1.0] });
        let inertia = Polynomial::new(&[0.0, 0.0, car.body_mass]);
        let tire = Polynomial::new(&[car.tire_rate, 0.0, car.wheel_mass]);
        let strut = Polynomial::new(&[car.spring_rate, car.damping]) * integrator_factor;
        let characteristic =
            |by_body, by_wheel| tire * (inertia * integrator_factor + by_body) + inertia * by_wheel;
        let [by_body, by_wheel] = force_terms(&feedback).map(|terms| strut + terms);
        Self {
            car,
            feedback,
            denominator: characteristic(by_body, by_wheel),
            passive: characteristic(strut, strut),
            body: by_wheel * car.tire_rate,
            wheel: (inertia * integrator_factor + by_body) * car.tire_rate,
        }
    }

    /// The car.
    pub fn car(&self) -> Car {
        self.car
    }

    /// The control law.
    pub fn feedback(&self) -> Feedback {
        self.feedback
    }

    /// The modes, slowest first.
    pub fn modes(&self) -> Vec<Mode> {
        let poles = self.denominator.roots().into_iter().filter(|pole| pole.im >= 0.0);
        let mode = |pole: nalgebra::Complex<f64>| Mode {
            frequency_hz: pole.norm() / TAU,
            damping_ratio: -pole.re / pole.norm().max(f64::MIN_POSITIVE),
        };
        let mut modes: Vec<_> = poles.map(mode).collect();
        modes.sort_by(|a, b| a.frequency_hz.total_cmp(&b.frequency_hz));
        modes
    }

    /// A signal's numerator and denominator, per meter of road height.
    fn transfer(&self, signal: Signal) -> [Polynomial; 2] {
        let Self { car, body, wheel, denominator, .. } = *self;
        let s_squared = Polynomial::new(&[0.0, 0.0, 1.0]);
        let numerator = match signal {
            Signal::BodyDisplacement => body,
            Signal::BodyAcceleration => s_squared * body,
            Signal::WkAcceleration => {
                let [wk_numerator, wk_denominator] = wk_filter();
                return [s_squared * body * wk_numerator, denominator * wk_denominator];
            }
            Signal::Travel => body - wheel,
            Signal::DynamicTireLoad => s_squared * (body * car.body_mass + wheel * car.wheel_mass),
            Signal::Force => {
                let [by_body, by_wheel] = force_terms(&self.feedback);
                let numerator = by_body * body - by_wheel * wheel;
                // With an integrator both factors were multiplied by s, and the denominator only once.
                return [
                    if self.feedback.integral == 0.0 { numerator } else { numerator.over_s() },
                    denominator,
                ];
            }
        };
        [numerator, denominator]
    }

    /// A signal's amplitude per meter of a sine road, at a frequency in Hz.
    pub fn transmissibility(&self, signal: Signal, frequency: f64) -> f64 {
        gain(&self.transfer(signal), frequency)
    }

    /// The mean transmissibility from 0.5 to 25 Hz: a frequency index.
    pub fn frequency_index(&self, signal: Signal) -> f64 {
        let [from, to] = [0.5, 25.0];
        let transfer = self.transfer(signal);
        integral(|frequency| gain(&transfer, frequency), from, to) / (to - from)
    }

    /// A signal's standard deviation on a random road, once the start has died away.
    pub fn deviation(&self, signal: Signal, road: &RandomRoad, speed: f64) -> f64 {
        let transfer = self.transfer(signal);
        let variance = match road.spectrum {
            Spectrum::FirstOrder => {
                let (corner, intensity) = road.shaping(speed);
                (transfer[0] * intensity)
                    .variance_over(&(transfer[1] * Polynomial::new(&[corner, 1.0])))
                    .unwrap_or(f64::NAN)
            }
            Spectrum::BandLimited => {
                let [from, to] = RandomRoad::BAND;
                integral(
                    |wavenumber| {
                        gain(&transfer, wavenumber * speed).powi(2) * road.density(wavenumber)
                    },
                    from,
                    to,
                )
            }
        };
        variance.sqrt()
    }

    /// Every signal's [deviation](Self::deviation).
    pub fn stationary(&self, road: &RandomRoad, speed: f64) -> Signals {
        Signals::from_fn(|signal| self.deviation(signal, road, speed))
    }
}

/// The actuator's parts of `g_b` and `g_w`, times s if there is an integrator.
fn force_terms(&Feedback { gain, integral }: &Feedback) -> [Polynomial; 2] {
    let skipped = usize::from(integral == 0.0);
    [[integral, -gain[0], -gain[2]], [integral, gain[1], gain[3]]]
        .map(|terms| Polynomial::new(&terms[skipped..]))
}

/// A transfer function's magnitude at a frequency in Hz.
fn gain([numerator, denominator]: &[Polynomial; 2], frequency: f64) -> f64 {
    (numerator.at(TAU * frequency).norm_sqr() / denominator.at(TAU * frequency).norm_sqr()).sqrt()
}

/// Adaptive Simpson's rule on logarithmic panels, which are fine enough to notice any resonance.
fn integral(function: impl Fn(f64) -> f64, from: f64, to: f64) -> f64 {
    const PANELS: i32 = 64;
    /// The integral over a panel whose ends and middle have these values, by at most `depth` halvings.
    fn refine(
        function: &impl Fn(f64) -> f64,
        [from, to]: [f64; 2],
        [first, middle, last]: [f64; 3],
        depth: u32,
    ) -> f64 {
        let (center, width) = (from.midpoint(to), to - from);
        let (left, right) = (function(from.midpoint(center)), function(center.midpoint(to)));
        let coarse = width * (first + 4.0 * middle + last) / 6.0;
        let fine = width * (first + 4.0 * left + 2.0 * middle + 4.0 * right + last) / 12.0;
        if depth > 0 && (fine - coarse).abs() > 1e-6 * fine {
            refine(function, [from, center], [first, left, middle], depth - 1)
                + refine(function, [center, to], [middle, right, last], depth - 1)
        } else {
            fine + (fine - coarse) / 15.0
        }
    }
    let edge = |panel: i32| from * (to / from).powf(f64::from(panel) / f64::from(PANELS));
    let panel = |[from, to]: [f64; 2]| {
        refine(&function, [from, to], [from, from.midpoint(to), to].map(&function), 16)
    };
    (0..PANELS).map(|index| panel([edge(index), edge(index + 1)])).sum()
}
