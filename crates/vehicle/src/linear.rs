//! A car's equations linearized about straight running: its modes, and its response to steering.

use std::f64::consts::TAU;

use enum_map::Enum;
use nalgebra::{Complex, DMatrix, DVector};
use serde::Serialize;

use crate::state::{Evaluation, Inputs, Signal, State, Variable};
use crate::steady::{Balance, Balancer};

/// The change of each variable for the central differences, in SI units.
const DIFFERENCE: f64 = 1e-6;
/// What the response is read from.
const OUTPUTS: [Signal; 2] = [Signal::YawRate, Signal::LateralAcceleration];

/// One way in which the car oscillates.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mode {
    /// The motion that has most of its energy: `bounce`, `pitch`, `roll`, `yaw`, or an axle's wheel hop.
    pub name: &'static str,
    /// Its natural frequency.
    pub frequency_hz: f64,
    /// Its damping ratio. It is negative if the mode grows.
    pub damping_ratio: f64,
    /// The named motion's share of the mode's kinetic energy.
    pub energy_share: f64,
}

/// `ẋ = A x + B u` and `y = C x + D u`, where u is the rack and its rate.
pub(crate) struct Linear {
    /// The variable of each entry of x, with its wheel if it is a wheel's.
    variables: Vec<(Variable, Option<usize>)>,
    a: DMatrix<f64>,
    b: DMatrix<f64>,
    c: DMatrix<f64>,
    d: DMatrix<f64>,
}

impl Linear {
    pub fn new(balancer: &Balancer, straight: &Balance) -> Self {
        let (variables, moving) = variables_of(balancer);
        let count = variables.len();
        let mut start = straight.state;
        start[Variable::LaggedSlipAngle] = straight.evaluation.signals[Signal::SlipAngle];
        let moved = |column: usize, by: f64| {
            let (mut state, mut inputs): (State, _) =
                (start, Inputs { is_settled: false, ..straight.inputs });
            match variables.get(column) {
                Some(&(variable, Some(wheel))) => state[variable][wheel] += by,
                Some(&(variable, None)) => {
                    state[variable] = state[variable].map(|value| value + by)
                }
                None if column == count => inputs.rack += by,
                None => inputs.rack_rate += by,
            }
            (state, inputs)
        };
        // The rows are the rates and then the outputs, and the columns the variables and then the inputs.
        let mut whole = DMatrix::zeros(count + OUTPUTS.len(), count + 2);
        let mut both = <[Evaluation; 2]>::default();
        for (index, mut column) in whole.column_iter_mut().enumerate() {
            let [(more, more_inputs), (less, less_inputs)] =
                [DIFFERENCE, -DIFFERENCE].map(|by| moved(index, by));
            balancer.equations.evaluate(&[more, less], &[more_inputs, less_inputs], &mut both);
            for (row, entry) in column.iter_mut().enumerate() {
                let [more, less] = both.each_ref().map(|evaluation| match variables.get(row) {
                    Some(&(variable, wheel)) => evaluation.rates[variable][wheel.unwrap_or(0)],
                    None => evaluation.body(OUTPUTS[row - count]),
                });
                *entry = (more - less) / (2.0 * DIFFERENCE);
            }
        }
        // The deflections are far faster than the car, so they are solved for as if they had no lag.
        let fast = count - moving;
        let slow = whole.clone().remove_rows(moving, fast).remove_columns(moving, fast);
        let by_slow = whole.rows(moving, fast).into_owned().remove_columns(moving, fast);
        let on_slow = whole.columns(moving, fast).into_owned().remove_rows(moving, fast);
        let settled =
            (fast > 0).then(|| whole.view((moving, moving), (fast, fast)).lu().solve(&by_slow));
        let whole = settled.flatten().map_or(slow.clone(), |settled| slow - on_slow * settled);
        let block = |at, shape| whole.view(at, shape).into_owned();
        Self {
            variables: variables[..moving].to_vec(),
            a: block((0, 0), (moving, moving)),
            b: block((0, moving), (moving, 2)),
            c: block((moving, 0), (OUTPUTS.len(), moving)),
            d: block((moving, moving), (OUTPUTS.len(), 2)),
        }
    }

    /// `(s I - A)⁻¹ right_side`.
    fn resolvent(
        &self,
        s: Complex<f64>,
        right_side: &DVector<Complex<f64>>,
    ) -> Option<DVector<Complex<f64>>> {
        let mut matrix = self.a.map(|entry| Complex::from(-entry));
        (0..matrix.nrows()).for_each(|index| matrix[(index, index)] += s);
        matrix.lu().solve(right_side)
    }

    /// The yaw rate, the lateral acceleration and the roll for each meter of rack, at a frequency in Hz.
    pub fn response(&self, frequency: f64) -> [Complex<f64>; 3] {
        let s = Complex::new(0.0, TAU * frequency);
        let input = DVector::from_vec(vec![Complex::from(1.0), s]);
        let complex = |matrix: &DMatrix<f64>| matrix.map(Complex::from);
        let Some(state) = self.resolvent(s, &(complex(&self.b) * &input)) else {
            return [Complex::from(f64::NAN); 3];
        };
        let outputs = complex(&self.c) * &state + complex(&self.d) * input;
        [outputs[0], outputs[1], state[Variable::Roll as usize]]
    }

    /// The modes that oscillate, slowest first, and the fastest rate at which any mode grows, in 1/s.
    pub fn modes(&self, balancer: &Balancer) -> (Vec<Mode>, f64) {
        let Some(schur) = self.a.clone().try_schur(1e-13, 10_000) else {
            return (Vec::new(), f64::NAN);
        };
        let poles = schur.complex_eigenvalues();
        let start =
            DVector::from_fn(poles.len(), |index, _| Complex::from_polar(1.0, index as f64));
        let mode = |pole: &Complex<f64>| {
            // One step of inverse iteration, from right beside the pole, gives its shape.
            let (name, energy_share) =
                self.main_motion(balancer, &self.resolvent(pole * (1.0 + 1e-9), &start)?)?;
            Some(Mode {
                name,
                frequency_hz: pole.norm() / TAU,
                damping_ratio: -pole.re / pole.norm(),
                energy_share,
            })
        };
        let mut modes: Vec<_> =
            poles.iter().filter(|pole| pole.im > 1e-3).filter_map(mode).collect();
        modes.sort_by(|a, b| a.frequency_hz.total_cmp(&b.frequency_hz));
        (modes, poles.iter().map(|pole| pole.re).fold(f64::NEG_INFINITY, f64::max))
    }

    /// The motion that has most of a shape's kinetic energy, with its share. A wheel's spin has no name.
    fn main_motion(
        &self,
        balancer: &Balancer,
        shape: &DVector<Complex<f64>>,
    ) -> Option<(&'static str, f64)> {
        use Variable::*;
        let car = balancer.car;
        let mut energies = indexmap::IndexMap::<_, f64>::new();
        // The body rises along the vertical, which is not its own z while it moves forward.
        let rise =
            self.a.row(Height as usize).iter().zip(shape).map(|(rate, part)| part * rate).sum();
        for (&(variable, wheel), &part) in self.variables.iter().zip(shape) {
            let (name, mass, velocity) = match (variable, wheel) {
                (VelocityZ, _) => (Some("bounce"), car.sprung_mass, rise),
                (AngularVelocityX, _) => (Some("roll"), car.inertia.x, part),
                (AngularVelocityY, _) => (Some("pitch"), car.inertia.y, part),
                (AngularVelocityZ, _) => {
                    (Some("yaw"), car.inertia.z + car.mass * car.wheelbase.powi(2) / 4.0, part)
                }
                (TravelRate, Some(wheel @ 0..2)) => {
                    (Some("front wheel hop"), car.corners[wheel].mass, part)
                }
                (TravelRate, Some(wheel)) => {
                    (Some("rear wheel hop"), car.corners[wheel].mass, part)
                }
                (Spin, Some(wheel)) => (None, car.corners[wheel].spin_inertia, part),
                _ => continue,
            };
            *energies.entry(name).or_default() += mass * velocity.norm_sqr();
        }
        let (name, largest) = energies.iter().max_by(|a, b| a.1.total_cmp(b.1))?;
        Some(((*name)?, largest / energies.values().sum::<f64>()))
    }
}

/// The variables that this car uses, with the deflections last, and how many come before those.
fn variables_of(balancer: &Balancer) -> (Vec<(Variable, Option<usize>)>, usize) {
    let car = balancer.car;
    let mut variables = Vec::new();
    for variable in (0..Variable::LENGTH).map(Variable::from_usize) {
        let is_used = |&wheel: &usize| match variable {
            Variable::LaggedSlipAngle => car.corners[wheel].has_lag(),
            _ => car.is_compliant[wheel / 2] || !Variable::DEFLECTION.contains(&variable),
        };
        if variable.into_usize() < Variable::Travel.into_usize() {
            variables.push((variable, None));
        } else {
            variables.extend((0..4).filter(is_used).map(|wheel| (variable, Some(wheel))));
        }
    }
    let moving = variables.iter().filter(|(it, _)| !Variable::DEFLECTION.contains(it)).count();
    (variables, moving)
}
