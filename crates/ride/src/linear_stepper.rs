//! The linear car in time: exact for a road that is straight between its samples.

use nalgebra::SMatrix;

use crate::{Car, CarState};

/// One time step of a car under state feedback, as a matrix.
#[derive(Clone, Debug)]
pub struct LinearStepper {
    /// The next state's columns for the four states, the road's height, and its rise in the step.
    columns: [[f64; 4]; 6],
}

impl LinearStepper {
    /// The step of `step` seconds under the law `f = -gain · x`.
    ///
    /// The state is extended by the road's height and its rise, which makes the system autonomous.
    /// One matrix exponential then gives the exact step.
    pub fn new(car: &Car, gain: [f64; 4], step: f64) -> Self {
        const WHEEL_VELOCITY: usize = 3;
        const ROAD_HEIGHT: usize = 4;
        const ROAD_RISE: usize = 5;
        let (a, b) = car.state_space();
        let closed_loop = a - b * SMatrix::<f64, 1, 4>::from(gain);
        let mut system = SMatrix::<f64, 6, 6>::zeros();
        system.fixed_view_mut::<4, 4>(0, 0).copy_from(&(closed_loop * step));
        system[(WHEEL_VELOCITY, ROAD_HEIGHT)] = car.tire_rate / car.wheel_mass * step;
        system[(ROAD_HEIGHT, ROAD_RISE)] = 1.0;
        Self { columns: system.exp().fixed_rows::<4>(0).into_owned().into() }
    }

    /// Fills `states` with the state at each of a road's heights, from the state `start`.
    pub fn run(&self, start: CarState, road: &[f64], states: &mut Vec<CarState>) {
        let [c0, c1, c2, c3, by_height, by_rise] = self.columns;
        let mut x = start.to_array();
        states.clear();
        states.push(start);
        states.extend(road.windows(2).map(|pair| {
            // Each step waits for the one before, so the sum is a tree, whose branches run in parallel.
            let road = |i: usize| by_height[i] * pair[0] + by_rise[i] * (pair[1] - pair[0]);
            x = std::array::from_fn(|i| {
                (road(i) + c0[i] * x[0] + c1[i] * x[1]) + (c2[i] * x[2] + c3[i] * x[3])
            });
            CarState::from(x)
        }));
    }
}
