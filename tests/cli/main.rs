//! The program, run as a user runs it.

mod force;
mod process;
mod rank;
mod ride;
mod road;
mod studies;
mod tune;
mod tutorial;
mod twin;
mod workshop;
