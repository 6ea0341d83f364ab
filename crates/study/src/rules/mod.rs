//! Rules between a study's variables: the `[rules]` table, and values in steps.
//!
//! A search proposes any design within the bounds. Before that is simulated, [`Rules::repair`] moves it
//! to the nearest design that keeps the rules. So every method honors them, with no code of its own.

mod compile;
mod equation;
mod repair;

pub(crate) use self::compile::{Scope, compile, is_seat};
pub(crate) use self::repair::Rules;
