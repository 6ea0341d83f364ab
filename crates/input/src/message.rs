//! Messages that advise an option or a command, without saying how an interface spells it.

use std::fmt;

/// A sentence for the user, and what would help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// What is the case. It names no option and no command.
    pub text: String,
    /// The options or commands that would help, if any would.
    pub remedies: Vec<Remedy>,
}

/// Something that the user can do, with an option of the job or with another command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// It reads "`action` with OPTION", as in "state the unit with --units mm".
    Option {
        /// What to do.
        action: String,
        /// The option's field, in snake case.
        name: &'static str,
        /// A value to show it with.
        example: Option<String>,
    },
    /// It reads "`action` with COMMAND", as in "make one with `jounce twin fit`".
    Command {
        /// What to do.
        action: String,
        /// The command's words, such as `twin fit`.
        name: &'static str,
    },
}

/// How an interface spells options and commands.
#[derive(Clone, Copy, Debug)]
pub struct Wording {
    /// Spells an option from its name in snake case, with a value if one is given.
    pub option: fn(&str, Option<&str>) -> String,
    /// Spells a command from its words.
    pub command: fn(&str) -> String,
}

/// The wording for a program that calls the library.
impl Default for Wording {
    fn default() -> Self {
        Self {
            option: |name, example| match example {
                Some(example) => format!("`{name}` set to `{example}`"),
                None => format!("`{name}`"),
            },
            command: |name| format!("the job `{name}`"),
        }
    }
}

impl Remedy {
    /// Advises an option.
    pub fn option(action: impl Into<String>, name: &'static str) -> Self {
        Self::Option { action: action.into(), name, example: None }
    }

    /// Advises an option, and shows it with a value.
    pub fn option_as(
        action: impl Into<String>,
        name: &'static str,
        example: impl fmt::Display,
    ) -> Self {
        Self::Option { action: action.into(), name, example: Some(example.to_string()) }
    }

    /// Advises a command.
    pub fn command(action: impl Into<String>, name: &'static str) -> Self {
        Self::Command { action: action.into(), name }
    }

    fn worded(&self, wording: Wording) -> String {
        match self {
            Self::Option { action, name, example } => {
                format!("{action} with {}", (wording.option)(name, example.as_deref()))
            }
            Self::Command { action, name } => format!("{action} with {}", (wording.command)(name)),
        }
    }
}

impl Message {
    /// The same message with one more remedy.
    pub fn with(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// The whole sentence, as an interface shows it.
    pub fn worded(&self, wording: Wording) -> String {
        let remedies: Vec<_> = self.remedies.iter().map(|remedy| remedy.worded(wording)).collect();
        match remedies.is_empty() {
            true => self.text.clone(),
            false => format!("{}; {}", self.text, remedies.join(", or ")),
        }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, remedies: Vec::new() }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Wording::default()))
    }
}
