//! The program, run as a user runs it.

mod force;
#[cfg(target_os = "linux")]
mod full_output;
mod function_outage;
#[cfg(unix)]
mod hardship;
mod loads;
mod moved_runs;
mod overlay_and_correlate;
mod process;
mod process_trust;
mod rank;
mod released;
mod resumed_course;
mod ride;
mod road;
mod saved_files;
mod studies;
mod tune;
mod tutorial;
mod twin;
mod workshop;
