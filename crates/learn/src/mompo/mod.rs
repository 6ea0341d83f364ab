//! MO-MPO, from Abdolmaleki and others, "A Distributional View on Multi-Objective Policy Optimization".
//!
//! For each state some actions are drawn, and each objective's critic values them. The E-step weighs
//! the actions by each objective alone, as far as its priority allows. The M-step fits the policy to
//! the sum of those weights, within a trust region. A priority is a bound on a KL divergence and not
//! a weight, so the scale of a reward does not matter.
//!
//! Each state has priorities of its own. If they are part of the state, one policy serves them all.

mod actor;
mod critics;
mod policy;

pub use actor::Actor;
pub use critics::Critics;
pub use policy::{Actions, Policy};
