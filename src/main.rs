//! The `jounce` program.

fn main() -> std::process::ExitCode {
    jounce::cli::main(std::env::args_os()).into()
}
