//! Deep Q-learning agents that change a regulator's weights step by step: the one of
//! "Neural-Assisted Synthesis of a Linear Quadratic Controller for Applications in Active Suspension
//! Systems of Wheeled Vehicles", which learns on the car that it tunes, and one that has learned on
//! many other cars. docs/dqn.md lists the differences.

mod agent;
mod design;
mod family;
mod moves;
mod observation;
pub(super) mod paper;
mod training;
mod walk;

pub use self::agent::WeightAgent;
pub use self::family::draw_ride;
