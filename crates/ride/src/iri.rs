//! The International Roughness Index, by Sayers' procedure.

use foundation::lookup::segment;
use nalgebra::Complex;

use crate::{Car, ClosedLoop, Feedback, Profile};

/// The reference car, per unit of its body's mass.
const GOLDEN_CAR: Car =
    Car { body_mass: 1.0, wheel_mass: 0.15, spring_rate: 63.3, damping: 6.0, tire_rate: 653.0 };
/// The reference car's speed, in m/s.
const SPEED: f64 = 80.0 / 3.6;
/// The length over which the tire averages the road.
const FOOTPRINT: f64 = 0.25;
/// The footprint is a whole number of steps, and a half rounds up: 100 mm steps give three. This
/// much less than a half still counts as one, so that rounded distances do not decide.
const TIE: f64 = 0.02;
/// The footprint's number of steps follows from the mean of this many steps to either side.
const NEIGHBORS: usize = 50;
/// The car starts on the mean slope of the first half second.
const RUN_IN: f64 = 0.5 * SPEED;

/// The reference car's suspension stroke along a profile.
#[derive(Clone, Debug)]
pub struct Iri {
    /// The distance from the first point, and the stroke so far.
    stroke: Vec<[f64; 2]>,
}

/// One of the reference car's two oscillations. With `u` the road's vertical velocity, its state
/// obeys `q̇ = pole q + u`, and it adds `2 Re(residue q)` to the suspension's velocity.
struct Oscillation {
    pole: Complex<f64>,
    /// `-1 / pole`: the steady state for each m/s of the road's velocity.
    steady_gain: Complex<f64>,
    residue: Complex<f64>,
    state: Complex<f64>,
}

impl Iri {
    /// Drives the whole of an evenly spaced profile once.
    pub fn new(profile: &Profile) -> Self {
        let points = profile.heights.iter().enumerate();
        let points = points.map(|(at, &height)| [at as f64 * profile.spacing, height]);
        Self::from_points(&points.collect::<Vec<_>>())
    }

    /// Drives over two or more points of distance and height, by rising distance. The road is
    /// straight between them, and is not resampled, which would cut its corners.
    pub fn from_points(points: &[[f64; 2]]) -> Self {
        let last = points.len() - 1;
        let [start, first_height] = points[0];
        let run_in = RUN_IN.min(points[last][0] - start);
        let climb = SPEED * (interpolate(points, start + run_in) - first_height) / run_in;
        let mut oscillations = Oscillation::climbing_steadily(climb);
        let mut stroke = Vec::with_capacity(points.len());
        let mut total = 0.0;
        // The latest step's length, and how much each oscillation decays over it.
        let mut step = 0.0;
        let mut decays = [Complex::ONE; 2];
        stroke.push([0.0, 0.0]);
        for from in 0..last {
            let (before, after) = (from.saturating_sub(NEIGHBORS), last.min(from + NEIGHBORS));
            let spacing = (points[after][0] - points[before][0]) / (after - before) as f64;
            // The moving average over the footprint rises by the mean of the steps under it.
            // Near the road's end, it covers only the steps that remain.
            let averaged = ((FOOTPRINT / spacing + 0.5 + TIE) as usize).clamp(1, last - from);
            let [run, rise] = [0, 1].map(|axis| points[from + averaged][axis] - points[from][axis]);
            // The exponentials are kept while the step stays the same, as on an even profile.
            if (run / averaged as f64 - step).abs() > 1e-7 * step {
                step = run / averaged as f64;
                decays = oscillations.each_ref().map(|mode| (mode.pole * step / SPEED).exp());
            }
            let modes = oscillations.iter_mut().zip(decays);
            let velocity: f64 =
                modes.map(|(mode, decay)| mode.advance(SPEED * rise / run, decay)).sum();
            total += velocity.abs() * (points[from + 1][0] - points[from][0]) / SPEED;
            stroke.push([points[from + 1][0] - start, total]);
        }
        Self { stroke }
    }

    /// The index between two distances from the first point, in m/m.
    pub fn between(&self, from: f64, to: f64) -> f64 {
        (interpolate(&self.stroke, to) - interpolate(&self.stroke, from)) / (to - from)
    }

    /// The index of each whole segment of a length, in m/m.
    pub fn segments(&self, length: f64) -> Vec<f64> {
        let count = (self.stroke[self.stroke.len() - 1][0] / length + 1e-6) as usize;
        (0..count).map(|at| self.between(at as f64 * length, (at + 1) as f64 * length)).collect()
    }
}

impl Oscillation {
    /// The partial fractions of `-k_t m_b s² / D(s)`, from the road's velocity to the suspension's,
    /// settled on a road that rises at a constant velocity.
    fn climbing_steadily(climb: f64) -> [Self; 2] {
        let roots = ClosedLoop::unchecked(GOLDEN_CAR, Feedback::default()).denominator.roots();
        let upper: Vec<_> = roots.iter().filter(|root| root.im > 0.0).collect();
        [*upper[0], *upper[1]].map(|pole| {
            let others = roots.iter().filter(|&&root| root != pole);
            let product: Complex<f64> = others.map(|root| pole - root).product();
            let residue = -GOLDEN_CAR.tire_rate / GOLDEN_CAR.wheel_mass * pole * pole / product;
            Self { pole, steady_gain: -1.0 / pole, residue, state: -climb / pole }
        })
    }

    /// Moves on by a step in which the state's departure from its steady value shrinks by the
    /// factor `decay`. It returns this oscillation's part of the suspension's velocity.
    fn advance(&mut self, road_velocity: f64, decay: Complex<f64>) -> f64 {
        let steady = road_velocity * self.steady_gain;
        self.state = steady + (self.state - steady) * decay;
        2.0 * (self.residue * self.state).re
    }
}

/// The second value at a distance: linear between points, and level beyond their ends.
fn interpolate(points: &[[f64; 2]], distance: f64) -> f64 {
    let before = segment(points, distance, |point| point[0]);
    let ([from, low], [to, high]) = (points[before], points[before + 1]);
    low + (high - low) * ((distance - from) / (to - from)).clamp(0.0, 1.0)
}
