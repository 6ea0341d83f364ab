//! A TOML file with its text, so that errors can quote it and edits can keep its comments.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml_edit::{Document, InlineTable, Item, Table, TableLike, Value};

use crate::{Error, Invalid, did_you_mean, read_text};

const LARGEST_FILE: u64 = 4 << 20;
const LONGEST_KEY: usize = 1000;

/// A parsed TOML file.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    document: Document<String>,
}

impl Source {
    /// Reads and parses a file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::new(path, read_text(path, LARGEST_FILE)?)
    }

    /// Parses `text` as though it stood at `path`. No number may be NaN or infinite.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Result<Self, Error> {
        let (path, text) = (path.into(), text.into());
        let document = Document::parse(text.clone())
            .map_err(|error| quote(&path, &text, error.span(), error.message()))?;
        let source = Self { path, document };
        match first_fault(source.document.as_item()) {
            Some((span, advice)) => Err(source.quote(span, advice)),
            None => Ok(source),
        }
    }

    /// Where the file stands.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file as it was typed.
    pub fn text(&self) -> &str {
        self.document.raw()
    }

    /// A path written in this file: absolute, or relative to the file.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }

    /// The file's values as `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        toml_edit::de::from_document(self.document.clone())
            .map_err(|error| self.quote(error.span(), &in_plain_words(error.message())))
    }

    /// Every value under its dotted key, in one spelling, so that two files can be compared.
    pub fn values(&self) -> Vec<(String, String)> {
        let mut values = Vec::new();
        flatten("", self.document.as_item(), &mut values);
        values
    }

    /// The error for an invalid value, at its line or, if it is absent, at its table's.
    pub fn error(&self, invalid: Invalid) -> Error {
        self.quote(locate(self.document.as_item(), &invalid.key), &invalid.to_string())
    }

    /// The text with numbers replaced or added, and all else kept. Each change is a dotted key
    /// with one number, or with several for a list.
    pub fn with_numbers<'a>(
        &self,
        changes: impl IntoIterator<Item = (&'a str, &'a [f64])>,
    ) -> String {
        let mut document = self.document.clone().into_mut();
        for (key, numbers) in changes {
            let item = key.split('.').fold(document.as_item_mut(), |parent, name| {
                if parent.is_none() {
                    *parent = Item::Table(Table::new());
                }
                &mut parent[name]
            });
            match (item.as_value_mut(), numbers) {
                (Some(Value::Array(list)), _) => {
                    list.iter_mut().zip(numbers).for_each(|(entry, &new)| replace(entry, new));
                }
                (Some(value), &[new]) => replace(value, new),
                (_, &[new]) => *item = toml_edit::value(new),
                _ => *item = Item::Value(numbers.iter().copied().collect()),
            }
        }
        document.to_string()
    }

    fn quote(&self, span: Option<Range<usize>>, message: &str) -> Error {
        quote(&self.path, self.text(), span, message)
    }
}

/// Any value as TOML, or why it has no such form.
pub fn try_to_toml(table: &impl serde::Serialize) -> Result<String, String> {
    toml_edit::ser::to_string_pretty(table).map_err(|cause| cause.to_string())
}

/// A table of plain values as TOML.
pub fn to_toml(table: &impl serde::Serialize) -> String {
    toml_edit::ser::to_string(table).expect("a table of plain values has a TOML form")
}

fn flatten(key: &str, item: &Item, values: &mut Vec<(String, String)>) {
    fn spelled(value: &Value) -> String {
        match value {
            Value::Array(list) => {
                format!("[{}]", list.iter().map(spelled).collect::<Vec<_>>().join(", "))
            }
            Value::InlineTable(table) => {
                let entries: Vec<_> = table
                    .iter()
                    .map(|(name, value)| format!("{name} = {}", spelled(value)))
                    .collect();
                format!("{{ {} }}", entries.join(", "))
            }
            Value::String(text) => format!("{:?}", text.value()),
            Value::Integer(number) => number.value().to_string(),
            Value::Float(number) => number.value().to_string(),
            Value::Boolean(flag) => flag.value().to_string(),
            Value::Datetime(time) => time.value().to_string(),
        }
    }
    if let Some(table) = item.as_table_like() {
        for (name, item) in table.iter() {
            flatten(
                &if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") },
                item,
                values,
            );
        }
    } else if let Ok(value) = item.clone().into_value() {
        values.push((key.to_owned(), spelled(&value)));
    }
}

/// Sets a number and keeps the comment beside it. An equal number keeps its spelling too.
fn replace(value: &mut Value, new: f64) {
    if value.as_float().or(value.as_integer().map(|whole| whole as f64)) != Some(new) {
        let decor = value.decor().clone();
        *value = new.into();
        *value.decor_mut() = decor;
    }
}

fn quote(path: &Path, text: &str, span: Option<Range<usize>>, message: &str) -> Error {
    const WIDEST: usize = 160;
    let message = message.trim_end();
    let whole_file =
        |span: &Range<usize>| span.start == 0 && (span.is_empty() || span.end == text.len());
    let Some(before) =
        span.filter(|span| !whole_file(span)).and_then(|span| text.get(..span.start))
    else {
        return Error::in_file(path, message);
    };
    let number = before.matches('\n').count() + 1;
    let line: String = text
        .lines()
        .nth(number - 1)
        .unwrap_or("")
        .chars()
        .take_while(|&letter| letter != '\r')
        .take(WIDEST)
        .collect();
    Error(format!("{}:{number}: {message}\n  {number} | {line}", path.display()))
}

/// The deepest part of a dotted key that the file has. A quoted key may itself hold dots.
fn locate(item: &Item, key: &str) -> Option<Range<usize>> {
    let table = item.as_table_like()?;
    let ends = key.match_indices('.').map(|(end, _)| end).chain([key.len()]);
    ends.rev().find_map(|end| {
        let (name, child) = table.get_key_value(&key[..end])?;
        key.get(end + 1..).and_then(|rest| locate(child, rest)).or(name.span())
    })
}

type Fault = (Option<Range<usize>>, &'static str);

/// The first number that is not finite, or key that is too long.
fn first_fault(item: &Item) -> Option<Fault> {
    fn in_table(table: &dyn TableLike) -> Option<Fault> {
        table.iter().find_map(|(name, item)| match name.len() {
            ..=LONGEST_KEY => first_fault(item),
            _ => Some((table.key(name)?.span(), "keep a key within 1,000 characters")),
        })
    }
    fn in_value(value: &Value) -> Option<Fault> {
        match value {
            Value::Float(number) if !number.value().is_finite() => {
                Some((value.span(), "put a finite number here"))
            }
            Value::Array(list) => list.iter().find_map(in_value),
            Value::InlineTable(table) => in_table(table as &InlineTable),
            _ => None,
        }
    }
    match item {
        Item::Value(value) => in_value(value),
        Item::Table(table) => in_table(table),
        Item::ArrayOfTables(tables) => tables.iter().find_map(|table| in_table(table)),
        Item::None => None,
    }
}

/// Serde's message, in a file's terms and with what to do.
fn in_plain_words(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let name = quoted.next().unwrap_or_default();
    if message.starts_with("unknown field") {
        match name {
            // These open a suspension, a study or a ride file.
            "axle" | "layout" | "car" | "suspension" | "method" | "evaluations" | "objectives" => {
                format!(
                    "`{name}` is not known here; is this the right file for the command, and does the key stand above the first [table]?"
                )
            }
            _ => format!("unknown key `{name}`; {}", did_you_mean(name, quoted)),
        }
    } else if message.starts_with("unknown variant") {
        format!("unknown choice `{name}`; {}", did_you_mean(name, quoted))
    } else if message.starts_with("missing field") {
        format!("`{name}` is missing; add it")
    } else {
        [("f64", "a number"), ("usize", "a whole number, 0 or more"), ("a sequence", "a list")]
            .iter()
            .fold(message.to_owned(), |text, (rust, plain)| {
                text.replace(&format!("expected {rust}"), &format!("expected {plain}"))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str =
        "# A car.\n[points] # mm\na = [1, 2, 3] # front\n\n[variables]\n\"points.a\" = 4\n";

    fn source(text: &str) -> Result<Source, Error> {
        Source::new("car.toml", text)
    }

    #[test]
    fn an_invalid_value_is_quoted_at_its_line() {
        let at = |key| source(FILE).unwrap().error(Invalid::new(key, "wrong")).0;
        assert_eq!(at("points.a"), "car.toml:3: points.a: wrong\n  3 | a = [1, 2, 3] # front");
        assert!(at("points.b").starts_with("car.toml:2:"));
        assert!(at("variables.points.a").starts_with("car.toml:6:"));
        assert_eq!(at("wheel"), "car.toml: wheel: wrong");
    }

    #[test]
    fn a_nan_is_refused_wherever_it_stands() {
        for text in ["\na = nan", "\na = [1, -inf]", "[[t]]\na = { b = [[nan]] }"] {
            assert!(source(text).unwrap_err().0.starts_with("car.toml:2: put a finite"), "{text}");
        }
    }

    #[test]
    fn edits_keep_comments_and_untouched_numbers() {
        let changes: [(&str, &[f64]); 3] =
            [("points.a", &[1.0, 2.5, 3.0]), ("points.b", &[1.0, 2.0]), ("wheel.toe", &[0.5])];
        let edited = source(FILE).unwrap().with_numbers(changes);
        assert!(
            edited
                .starts_with("# A car.\n[points] # mm\na = [1, 2.5, 3] # front\nb = [1.0, 2.0]\n")
        );
        assert!(edited.ends_with("[wheel]\ntoe = 0.5\n"), "{edited}");
    }
}
