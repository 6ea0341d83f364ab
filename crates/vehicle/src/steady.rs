//! Steady states: the roots of a car's equations under four conditions, by Newton's method.

use nalgebra::{DMatrix, DVector, Dyn, LU, Rotation3, Vector3};
use ride::GRAVITY;

use crate::car::Car;
use crate::constants::Modeled;
use crate::equations::{self, Equations};
use crate::state::{Evaluation, Inputs, Signal, State, Variable};

const MOST_ITERATIONS: usize = 40;
/// A root is found once the step is this small, in each unknown's own scale.
const TOLERANCE: f64 = 1e-8;
/// The change of each unknown for the Jacobian's differences, in the same scales.
const DIFFERENCE: f64 = 1e-6;
/// The Jacobian is taken again when a step is over this share of the one before.
const SLOWEST_CONTRACTION: f64 = 0.3;
const MOST_JACOBIANS: usize = 8;

/// The unknowns of the whole car. Each wheel's travel, spin and any deflection follow them.
#[derive(Clone, Copy)]
enum Unknown {
    Height,
    Roll,
    Pitch,
    ForwardSpeed,
    LateralSpeed,
    YawRate,
    Rack,
    /// The drive torque if it is positive, and else the brake torque.
    Torque,
    SpeedRate,
    YawAcceleration,
}
const OF_WHOLE_CAR: usize = 10;

/// One thing that is asked of a steady state, in SI units.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Speed(f64),
    /// The radius of a left turn.
    Radius(f64),
    Rack(f64),
    SideSlip(f64),
    /// The yaw rate does not change.
    Trimmed,
    /// The acceleration's part along a direction, given as its forward and its leftward component.
    Acceleration([f64; 2], f64),
    /// The tires' [slip](Balance::slip).
    Slip(f64),
}

pub(crate) const FORWARD: [f64; 2] = [1.0, 0.0];
pub(crate) const BACKWARD: [f64; 2] = [-1.0, 0.0];
pub(crate) const LEFT: [f64; 2] = [0.0, 1.0];

impl Condition {
    /// A trimmed state on a `path`, which is a speed or a radius, that accelerates only along a
    /// `direction`. The last condition says how hard.
    pub fn along(path: Self, [forward, left]: [f64; 2], how_hard: Self) -> [Self; 4] {
        [path, Self::Trimmed, Self::Acceleration([-left, forward], 0.0), how_hard]
    }
}

/// A car in balance.
#[derive(Clone, Debug)]
pub(crate) struct Balance {
    unknowns: DVector<f64>,
    pub state: State,
    pub inputs: Inputs,
    pub evaluation: Evaluation,
}

impl Balance {
    /// Its acceleration along a direction. The forward part is the rate of the forward speed.
    pub fn acceleration(&self, direction: [f64; 2]) -> f64 {
        acceleration(&self.unknowns, direction)
    }

    pub fn yaw_acceleration(&self) -> f64 {
        self.unknowns[Unknown::YawAcceleration as usize]
    }

    /// The root mean square of the tires' slip ratios and angles. It keeps rising through the limit,
    /// whichever tire gives up first.
    pub fn slip(&self) -> f64 {
        slip(&self.evaluation)
    }

    pub fn of_body(&self, variable: Variable) -> f64 {
        self.state[variable][0]
    }
}

fn acceleration(unknowns: &DVector<f64>, [forward, left]: [f64; 2]) -> f64 {
    let of = |unknown: Unknown| unknowns[unknown as usize];
    forward * of(Unknown::SpeedRate) + left * of(Unknown::ForwardSpeed) * of(Unknown::YawRate)
}

fn slip(evaluation: &Evaluation) -> f64 {
    let slips = [Signal::SlipRatio, Signal::SlipAngle].map(|signal| evaluation.signals[signal]);
    (0.25 * slips.as_flattened().iter().map(|slip| slip * slip).sum::<f64>()).sqrt()
}

type ConditionKinds = [std::mem::Discriminant<Condition>; 4];

/// Finds one car's steady states. It keeps its last Jacobian, which serves the states nearby.
pub(crate) struct Balancer<'a> {
    pub car: &'a Car,
    pub equations: Box<dyn Equations>,
    /// The variable and the wheel of each unknown after those of the whole car.
    of_wheels: Vec<(Variable, usize)>,
    /// A change of each unknown that is large, but not absurd.
    scales: DVector<f64>,
    /// The factors of the latest Jacobian, and the kinds of condition that it was taken for.
    factors: Option<(LU<f64, Dyn, Dyn>, ConditionKinds)>,
    is_parked: bool,
}

impl<'a> Balancer<'a> {
    pub fn new(car: &'a Car) -> Self {
        let radius = car.wheel_radius();
        let (length, angle) = (0.2 * radius, 0.1);
        let torque = 0.5 * car.mass * GRAVITY * radius;
        let rack = angle / car.steer_gain.abs();
        let mut scales = vec![length, angle, angle, 10.0, 2.0, 0.5, rack, torque, GRAVITY, GRAVITY];
        let mut of_wheels = Vec::new();
        for wheel in 0..4 {
            let deflections =
                Variable::DEFLECTION.into_iter().zip([length, length, angle, angle, angle]);
            let own = [(Variable::Travel, length), (Variable::Spin, 5.0 / radius)].into_iter();
            for (variable, scale) in own.chain(deflections.filter(|_| car.is_compliant[wheel / 2]))
            {
                of_wheels.push((variable, wheel));
                scales.push(scale);
            }
        }
        let equations = equations::of([car; 2], Modeled::AsRate);
        Self { car, equations, of_wheels, scales: scales.into(), factors: None, is_parked: false }
    }

    /// The car as it stands, with no forces from the air.
    pub fn parked(&mut self, speed: f64) -> Option<Balance> {
        self.is_parked = true;
        let balance = self.straight(speed);
        self.is_parked = false;
        balance
    }

    /// The car running straight, with whatever steer that takes.
    pub fn straight(&mut self, speed: f64) -> Option<Balance> {
        let mut guess = DVector::zeros(self.scales.len());
        guess[Unknown::Height as usize] = self.car.height;
        guess[Unknown::ForwardSpeed as usize] = speed;
        let mut shortfall = 0.0;
        for (index, &(variable, wheel)) in self.of_wheels.iter().enumerate() {
            let corner = &self.car.corners[wheel];
            let deflection = 0.25 * self.car.mass * GRAVITY / corner.tire_rate;
            if variable == Variable::Spin {
                guess[OF_WHOLE_CAR + index] =
                    speed / (corner.tire.unloaded_radius - deflection / 3.0);
            } else if variable == Variable::Travel {
                // Each wheel starts on the road, even if its tire is not of the size that was drawn.
                let gap =
                    corner.tire.unloaded_radius - deflection - self.car.height - corner.center.z;
                guess[OF_WHOLE_CAR + index] = gap;
                shortfall += 0.25 * gap;
            }
        }
        guess[Unknown::Height as usize] += shortfall;
        for (index, _) in
            self.of_wheels.iter().enumerate().filter(|(_, it)| it.0 == Variable::Travel)
        {
            guess[OF_WHOLE_CAR + index] -= shortfall;
        }
        self.factors = None;
        let level = Condition::Acceleration(LEFT, 0.0);
        self.solve(Condition::along(Condition::Speed(speed), LEFT, level), guess)
    }

    /// The balance under some conditions, from one nearby.
    pub fn near(&mut self, conditions: [Condition; 4], start: &Balance) -> Option<Balance> {
        self.solve(conditions, start.unknowns.clone())
    }

    /// The same, from a guess that goes on past `last` by a `share` of the way from `before` to it.
    pub fn beyond(
        &mut self,
        conditions: [Condition; 4],
        [before, last]: [&Balance; 2],
        share: f64,
    ) -> Option<Balance> {
        self.solve(conditions, &last.unknowns + share * (&last.unknowns - &before.unknowns))
    }

    fn solve(&mut self, conditions: [Condition; 4], mut unknowns: DVector<f64>) -> Option<Balance> {
        let kinds = conditions.each_ref().map(std::mem::discriminant);
        let mut factors = self.factors.take().filter(|(_, own)| *own == kinds).map(|(lu, _)| lu);
        let (mut last_size, mut jacobians) = (f64::INFINITY, 0);
        let (mut step, mut evaluations) = (unknowns.clone(), Default::default());
        for _ in 0..MOST_ITERATIONS {
            let (state, inputs) = self.state_of(&unknowns);
            self.equations.evaluate(&[state; 2], &[inputs; 2], &mut evaluations);
            let solve_step = |factors: &LU<_, _, _>, step: &mut DVector<f64>| {
                self.residual(&conditions, &unknowns, &evaluations[0], step.as_mut_slice());
                if factors.solve_mut(step) { step.norm() } else { f64::NAN }
            };
            let mut size = factors.as_ref().map_or(f64::NAN, |old| solve_step(old, &mut step));
            if size.is_nan() || size > SLOWEST_CONTRACTION * last_size.min(3.0) {
                jacobians += 1;
                let fresh =
                    factors.insert(self.jacobian(&conditions, &unknowns, &evaluations[0]).lu());
                size = solve_step(fresh, &mut step);
            }
            if !size.is_finite() || jacobians > MOST_JACOBIANS {
                return None;
            } else if size < TOLERANCE {
                self.factors = factors.map(|factors| (factors, kinds));
                return Some(Balance { unknowns, state, inputs, evaluation: evaluations[0] });
            }
            step.component_mul_assign(&self.scales);
            unknowns.axpy(-size.max(1.0).recip(), &step, 1.0);
            last_size = size;
        }
        None
    }

    /// The residual's differences by each unknown in its own scale, two columns to an evaluation.
    fn jacobian(
        &self,
        conditions: &[Condition; 4],
        at: &DVector<f64>,
        there: &Evaluation,
    ) -> DMatrix<f64> {
        let count = at.len();
        let (mut base, mut jacobian) = (vec![0.0; count], DMatrix::zeros(count, count));
        self.residual(conditions, at, there, &mut base);
        let (mut moved, mut evaluations) = ([at.clone(), at.clone()], Default::default());
        // There is always an even number of unknowns.
        for (pair, columns) in jacobian.as_mut_slice().chunks_exact_mut(2 * count).enumerate() {
            let [(first, first_inputs), (second, second_inputs)] = [0, 1].map(|which| {
                moved[which].copy_from(at);
                moved[which][2 * pair + which] += DIFFERENCE * self.scales[2 * pair + which];
                self.state_of(&moved[which])
            });
            self.equations.evaluate(
                &[first, second],
                &[first_inputs, second_inputs],
                &mut evaluations,
            );
            for (which, column) in columns.chunks_exact_mut(count).enumerate() {
                self.residual(conditions, &moved[which], &evaluations[which], column);
                column.iter_mut().zip(&base).for_each(|(it, base)| *it = (*it - base) / DIFFERENCE);
            }
        }
        jacobian
    }

    fn state_of(&self, unknowns: &DVector<f64>) -> (State, Inputs) {
        let of = |unknown: Unknown| unknowns[unknown as usize];
        let to_body = level_to_body(unknowns);
        let velocity =
            to_body * Vector3::new(of(Unknown::ForwardSpeed), of(Unknown::LateralSpeed), 0.0);
        let angular_velocity = to_body * Vector3::z() * of(Unknown::YawRate);
        let mut state = State::default();
        state[Variable::Height] = [of(Unknown::Height); 4];
        state[Variable::Roll] = [of(Unknown::Roll); 4];
        state[Variable::Pitch] = [of(Unknown::Pitch); 4];
        for axis in 0..3 {
            state[Variable::VELOCITY[axis]] = [velocity[axis]; 4];
            state[Variable::ANGULAR_VELOCITY[axis]] = [angular_velocity[axis]; 4];
        }
        for (&(variable, wheel), &value) in
            self.of_wheels.iter().zip(&unknowns.as_slice()[OF_WHOLE_CAR..])
        {
            state[variable][wheel] = value;
        }
        let inputs = Inputs {
            rack: of(Unknown::Rack),
            drive_torque: of(Unknown::Torque).max(0.0),
            brake_torque: (-of(Unknown::Torque)).max(0.0),
            is_settled: true,
            is_parked: self.is_parked,
            ..Inputs::default()
        };
        (state, inputs)
    }

    /// Nothing may change but the forward speed, with the spins, and the yaw rate.
    fn residual(
        &self,
        conditions: &[Condition; 4],
        unknowns: &DVector<f64>,
        evaluation: &Evaluation,
        rows: &mut [f64],
    ) {
        let of = |unknown: Unknown| unknowns[unknown as usize];
        let (to_body, rates) = (level_to_body(unknowns), &evaluation.rates);
        for axis in 0..3 {
            rows[axis] =
                rates[Variable::VELOCITY[axis]][0] - to_body[(axis, 0)] * of(Unknown::SpeedRate);
            rows[3 + axis] = rates[Variable::ANGULAR_VELOCITY[axis]][0]
                - to_body[(axis, 2)] * of(Unknown::YawAcceleration);
        }
        for (row, condition) in rows[6..].iter_mut().zip(conditions) {
            *row = match *condition {
                Condition::Speed(speed) => of(Unknown::ForwardSpeed) - speed,
                Condition::Radius(radius) => {
                    of(Unknown::ForwardSpeed).hypot(of(Unknown::LateralSpeed))
                        - radius * of(Unknown::YawRate)
                }
                Condition::Rack(rack) => of(Unknown::Rack) - rack,
                Condition::SideSlip(angle) => {
                    of(Unknown::LateralSpeed) - angle.tan() * of(Unknown::ForwardSpeed)
                }
                Condition::Trimmed => of(Unknown::YawAcceleration),
                Condition::Acceleration(direction, size) => {
                    acceleration(unknowns, direction) - size
                }
                Condition::Slip(size) => slip(evaluation) - size,
            };
        }
        for (index, &(variable, wheel)) in self.of_wheels.iter().enumerate() {
            rows[OF_WHOLE_CAR + index] = match variable {
                Variable::Travel => rates[Variable::TravelRate][wheel],
                Variable::Spin => {
                    let tire = &self.car.corners[wheel].tire;
                    // A wheel in the air has no grip to change its spin with.
                    let grip =
                        (evaluation.signals[Signal::Load][wheel] / (0.05 * tire.fnomin)).min(1.0);
                    rates[variable][wheel] - grip * of(Unknown::SpeedRate) / tire.unloaded_radius
                }
                _ => rates[variable][wheel],
            };
        }
    }
}

fn level_to_body(unknowns: &DVector<f64>) -> Rotation3<f64> {
    let [roll, pitch] = [Unknown::Roll, Unknown::Pitch].map(|unknown| unknowns[unknown as usize]);
    Rotation3::from_euler_angles(roll, pitch, 0.0).inverse()
}
