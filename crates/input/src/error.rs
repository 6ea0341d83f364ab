//! What is wrong with an input, and where.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::{Message, Remedy, Wording};

/// Bad input, with all that is known of its place. An editor marks the key or the span, and the
/// command line and Python show it [in their own words](Self::worded).
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    message: Message,
    argument: Option<&'static str>,
    file: Option<PathBuf>,
    location: Option<Location>,
    key: Option<String>,
    part: Option<String>,
}

/// A place in a text file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// The line's number, from 1.
    pub line: usize,
    /// The bytes at fault, if they are known.
    pub span: Option<Range<usize>>,
    /// The line's text, if it should be shown.
    pub quote: Option<String>,
}

impl Error {
    /// A fault that has no place.
    pub fn new(message: impl Into<Message>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            message,
            argument: None,
            file: None,
            location: None,
            key: None,
            part: None,
        }))
    }

    /// A fault of a file as a whole. An empty path stands for a document that was made in memory.
    pub fn in_file(path: &Path, message: impl fmt::Display) -> Self {
        Self::new(message.to_string()).with_file(path)
    }

    /// A fault of the value of a job's option, which is named in snake case.
    pub fn in_argument(name: &'static str, message: impl fmt::Display) -> Self {
        let mut error = Self::new(message.to_string());
        error.0.argument = Some(name);
        error
    }

    /// The same fault, in a file.
    pub fn with_file(mut self, path: &Path) -> Self {
        self.0.file = (path != Path::new("")).then(|| path.to_owned());
        self
    }

    /// The same fault, at a place in its file.
    pub fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    /// The same fault, with something that would help.
    pub fn with(mut self, remedy: Remedy) -> Self {
        self.0.message.remedies.push(remedy);
        self
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &Message {
        &self.0.message
    }

    /// The option at fault.
    pub fn argument(&self) -> Option<&'static str> {
        self.0.argument
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The place in that file.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The dotted key at fault, such as `points.lca_front`.
    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// The part of the suspension at fault, such as `tierod`.
    pub fn part(&self) -> Option<&str> {
        self.0.part.as_deref()
    }

    /// The place and the message, as an interface shows them.
    pub fn worded(&self, wording: Wording) -> String {
        let Details { message, argument, file, location, key, .. } = &*self.0;
        let place = file.as_ref().map(|file| match location {
            Some(location) => format!("{}:{}", file.display(), location.line),
            None => file.display().to_string(),
        });
        let argument = argument.map(|name| (wording.option)(name, None));
        let parts = [argument, place, key.clone(), Some(message.worded(wording))];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join(": ");
        match location {
            Some(Location { line, quote: Some(quote), .. }) => {
                format!("{text}\n  {line} | {quote}")
            }
            _ => text,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Wording::default()))
    }
}

impl std::error::Error for Error {}

impl From<Invalid> for Error {
    fn from(Invalid { key, message, part }: Invalid) -> Self {
        let mut error = Self::new(message);
        error.0.key = (!key.is_empty()).then_some(key);
        error.0.part = part;
        error
    }
}

/// A value that cannot be used, named by its key. [`Source::error`](crate::Source::error) finds its line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key}: {message}")]
pub struct Invalid {
    /// The dotted path to the value, such as `points.lca_front`.
    pub key: String,
    /// What is wrong, and what to do about it.
    pub message: Message,
    /// The part of the suspension at fault, if one is.
    pub part: Option<String>,
}

impl Invalid {
    /// The value at `key` is at fault.
    pub fn new(key: impl Into<String>, message: impl Into<Message>) -> Self {
        Self { key: key.into(), message: message.into(), part: None }
    }

    /// Refuses the value at `key` unless it `holds`.
    pub fn unless(holds: bool, key: impl Into<String>, message: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(key, message)) }
    }

    /// The same fault, in a part of the suspension.
    pub fn in_part(self, part: impl Into<String>) -> Self {
        Self { part: Some(part.into()), ..self }
    }
}

/// The advice for an unknown name: the nearest known one, or else the list of them.
pub fn did_you_mean<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    const LISTED: usize = 40;
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let name: String = name.to_lowercase().chars().take(200).collect();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        // A name that lacks only its unit, as `toe` for `toe_deg`.
        let stem = if other.starts_with(&format!("{name}_")) { 0.5 } else { 0.0 };
        stem + strsim::normalized_damerau_levenshtein(&name, &other)
    };
    match known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 0.6 => format!("did you mean `{nearest}`?"),
        Some(_) if known.len() > LISTED => {
            format!("use one of {}, ...", known[..LISTED].join(", "))
        }
        Some(_) => format!("use one of {}", known.join(", ")),
        None => "there is none to choose from".to_owned(),
    }
}
