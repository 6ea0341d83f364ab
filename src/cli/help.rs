//! The first page of help, which lists the commands by the job that they serve.

use std::fmt::Write;

/// Each heading, with its commands in the order in which they are usually needed.
const GROUPS: [(&str, &[&str]); 7] = [
    ("Start", &["new", "import", "edit"]),
    ("One axle", &["analyze", "loads", "overlay", "correlate"]),
    ("The whole car", &["tire", "handling", "drive"]),
    ("Design to targets", &["study", "optimize", "sensitivity", "tolerance"]),
    ("Ride and dampers", &["road", "ride", "tune", "twin", "force"]),
    ("Research", &["sample", "compare", "infer", "rank", "process"]),
    ("Other programs", &["export"]),
];

/// The command with its subcommands under headings, which clap has only for options.
pub(super) fn grouped(command: clap::Command) -> clap::Command {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (heading, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{heading}:{header:#}");
        for member in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = member.get_about().map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(template, "  {literal}{:<13}{literal:#}{about}", member.get_name());
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}\n\n");
    command.help_template(template + "`jounce COMMAND --help` lists a command's own options.\n")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_is_listed_once_on_a_line_that_fits_a_terminal() {
        let help = grouped(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("  {} ", command.get_name());
            let lines: Vec<_> = help.lines().filter(|line| line.starts_with(&start)).collect();
            assert!(
                matches!(lines[..], [line] if line.chars().count() <= 80),
                "{start}: {lines:?}"
            );
        }
    }
}
