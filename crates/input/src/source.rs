//! A TOML file with its text, so that errors can quote it and edits can keep its comments.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml_edit::{DocumentMut, Item, TableLike, Value};

use crate::deserialize::{Mismatch, Node};
use crate::{Error, File, Invalid, Location, edit};

const LARGEST_FILE: u64 = 4 << 20;
const LONGEST_KEY: usize = 1000;

/// A parsed TOML document. A copy is cheap.
#[derive(Clone, Debug)]
pub struct Source {
    file: File,
    document: Arc<toml_edit::Document<String>>,
    /// Whether the user has this very text, so that its lines are worth quoting.
    is_as_typed: bool,
}

impl Source {
    /// Reads and parses a file on disk.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::open(&path.into())
    }

    /// Reads and parses a file, which may be in memory.
    pub fn open(file: &File) -> Result<Self, Error> {
        Self::parsed(file.clone(), file.text(LARGEST_FILE)?, !file.is_in_memory())
    }

    /// Parses `text` as though it stood at `path`. No number may be NaN or infinite.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Result<Self, Error> {
        Self::parsed(path.into().into(), text.into(), true)
    }

    /// The document of any value that serializes to a table. Its paths start at the current folder.
    pub fn from_value(table: &impl Serialize) -> Result<Self, Error> {
        let text = toml_edit::ser::to_string_pretty(table)
            .map_err(|cause| Error::new(cause.to_string()))?;
        Self::parsed(File::default(), text, false)
    }

    fn parsed(file: File, text: String, is_as_typed: bool) -> Result<Self, Error> {
        let document = toml_edit::Document::parse(text.clone()).map_err(|cause| {
            let error = Error::in_file(file.path(), cause.message().trim_end());
            located(error, &text, cause.span())
        })?;
        let source = Self { file, document: document.into(), is_as_typed };
        match first_unusable("", source.document.as_table()) {
            Some(fault) => Err(source.mismatch(fault)),
            None => Ok(source),
        }
    }

    /// The same document, in which the file name `name` means these contents and no file on disk.
    pub fn with_linked(self, name: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        Self { file: self.file.with_linked(name, contents), ..self }
    }

    /// The file that it came from.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Where the file stands. It is empty for a document that was made from a value.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The document as it was typed, with any changes since.
    pub fn text(&self) -> &str {
        self.document.raw()
    }

    /// A file that this document names: one in memory, or a path from the document's folder.
    pub fn linked(&self, name: impl AsRef<Path>) -> File {
        self.file.linked(name)
    }

    /// The path of a file that this document names.
    pub fn resolve(&self, name: impl AsRef<Path>) -> PathBuf {
        self.linked(name).path().to_owned()
    }

    /// The document's values as `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        T::deserialize(Node::from(self.document.as_item())).map_err(|fault| self.mismatch(fault))
    }

    /// The value at a dotted key, if the document has that key.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        let read = |item| T::deserialize(Node::from(item));
        let value = edit::find(self.document.as_item(), key).map(read).transpose();
        value
            .map_err(|fault| self.error(Invalid::new(edit::joined(key, &fault.key), fault.message)))
    }

    /// Every value under its dotted key, in one spelling, so that two files can be compared.
    pub fn values(&self) -> Vec<(String, String)> {
        let mut values = Vec::new();
        edit::flatten("", self.document.as_item(), &mut values);
        values
    }

    /// Gives a dotted key a value. Comments and all other values stay as they are.
    pub fn set(&mut self, key: &str, value: impl Serialize) -> Result<(), Error> {
        let value = value.serialize(toml_edit::ser::ValueSerializer::new());
        let value = value.map_err(|cause| Invalid::new(key, cause.to_string()))?;
        self.change(key, "this leads through a value that is no table", |root| {
            edit::set(root, key, value)
        })
    }

    /// Gives a value to the entry `name` of one of the document's own tables, where that name may
    /// hold dots and commas, as `"points.lca_outer"` does under `[variables]`.
    pub fn set_entry(
        &mut self,
        table: &str,
        name: &str,
        value: impl Serialize,
    ) -> Result<(), Error> {
        let key = edit::joined(table, name);
        let value = value.serialize(toml_edit::ser::ValueSerializer::new());
        let value = value.map_err(|cause| Invalid::new(&key, cause.to_string()))?;
        self.change(&key, "this leads through a value that is no table", |root| {
            let table = root.as_table_mut()?.entry(table).or_insert(toml_edit::table());
            table.as_table_like_mut()?.insert(name, value.into());
            Some(())
        })
    }

    /// Removes a dotted key.
    pub fn remove(&mut self, key: &str) -> Result<(), Error> {
        self.change(key, "there is no such key", |root| edit::remove(root, key).map(drop))
    }

    fn change(
        &mut self,
        key: &str,
        refusal: &str,
        apply: impl FnOnce(&mut Item) -> Option<()>,
    ) -> Result<(), Error> {
        let mut document = self.editable();
        apply(document.as_item_mut()).ok_or_else(|| Invalid::new(key, refusal))?;
        *self = self.with_text(document.to_string())?;
        Ok(())
    }

    /// Another text in this document's place, with the same folder and the same files in memory.
    pub fn with_text(&self, text: String) -> Result<Self, Error> {
        Self::parsed(self.file.clone(), text, false)
    }

    /// The text with numbers replaced or added, and all else kept. Each change is a dotted key
    /// with one number, or with several for a list.
    pub fn with_numbers<'a>(
        &self,
        changes: impl IntoIterator<Item = (&'a str, &'a [f64])>,
    ) -> String {
        let mut document = self.editable();
        for (key, numbers) in changes {
            let value = match numbers {
                &[number] => number.into(),
                _ => numbers.iter().copied().collect(),
            };
            edit::set(document.as_item_mut(), key, value);
        }
        document.to_string()
    }

    fn editable(&self) -> DocumentMut {
        Arc::unwrap_or_clone(self.document.clone()).into_mut()
    }

    /// The error for an invalid value, at its line or, if it is absent, at its table's.
    pub fn error(&self, invalid: Invalid) -> Error {
        let span = edit::locate(self.document.as_item(), &invalid.key);
        self.placed(invalid.into(), span)
    }

    fn mismatch(&self, Mismatch { message, key, span }: Mismatch) -> Error {
        self.placed(Invalid::new(key, message).into(), span)
    }

    /// A changed document is not the file on disk, so an error in it has its key and no line.
    fn placed(&self, error: Error, span: Option<Range<usize>>) -> Error {
        match self.is_as_typed {
            true => located(error.with_file(self.path()), self.text(), span),
            false if self.file.is_in_memory() => error.with_file(self.path()),
            false => error,
        }
    }
}

/// A table of plain values as TOML.
pub fn to_toml(table: &impl Serialize) -> String {
    toml_edit::ser::to_string(table).expect("a table of plain values has a TOML form")
}

/// Adds to an error the line of `text` in which `span` starts, unless the span is the whole text.
fn located(error: Error, text: &str, span: Option<Range<usize>>) -> Error {
    const WIDEST_QUOTE: usize = 160;
    let is_whole =
        |span: &Range<usize>| span.start == 0 && (span.is_empty() || span.end == text.len());
    let span = span.filter(|span| !is_whole(span));
    let Some(before) = span.as_ref().and_then(|span| text.get(..span.start)) else { return error };
    let index = before.matches('\n').count();
    let line = text.lines().nth(index).unwrap_or("");
    let quote = line.chars().take_while(|&letter| letter != '\r').take(WIDEST_QUOTE).collect();
    error.at(Location { line: index + 1, span, quote: Some(quote) })
}

/// The first number that is not finite, or name that is too long, in the table at `key`.
fn first_unusable(key: &str, table: &dyn TableLike) -> Option<Mismatch> {
    fn in_value(key: &str, name: &str, value: &Value) -> Option<Mismatch> {
        match value {
            Value::Float(number) if !number.value().is_finite() => {
                let message = "put a finite number here".into();
                Some(Mismatch { message, key: edit::joined(key, name), span: value.span() })
            }
            Value::Array(list) => list.iter().find_map(|value| in_value(key, name, value)),
            Value::InlineTable(table) => first_unusable(&edit::joined(key, name), table),
            _ => None,
        }
    }
    table.iter().find_map(|(name, item)| match item {
        _ if name.len() > LONGEST_KEY => {
            let message = "keep a key within 1,000 characters".into();
            Some(Mismatch { message, key: key.to_owned(), span: table.key(name)?.span() })
        }
        Item::Value(value) => in_value(key, name, value),
        Item::Table(table) => first_unusable(&edit::joined(key, name), table),
        Item::ArrayOfTables(tables) => {
            tables.iter().find_map(|table| first_unusable(&edit::joined(key, name), table))
        }
        Item::None => None,
    })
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
        let at = |key| source(FILE).unwrap().error(Invalid::new(key, "wrong")).to_string();
        assert_eq!(at("points.a"), "car.toml:3: points.a: wrong\n  3 | a = [1, 2, 3] # front");
        assert!(at("points.b").starts_with("car.toml:2:"));
        assert!(at("variables.points.a").starts_with("car.toml:6:"));
        assert_eq!(at("wheel"), "car.toml: wheel: wrong");
    }

    #[test]
    fn a_nan_is_refused_wherever_it_stands() {
        for text in ["\na = nan", "\na = [1, -inf]", "[[t]]\nb = { a = [[nan]] }"] {
            assert!(source(text).unwrap_err().to_string().contains("a: put a finite"), "{text}");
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

    #[test]
    fn a_value_of_the_wrong_type_has_its_key_and_span() {
        type Tables =
            std::collections::BTreeMap<String, std::collections::BTreeMap<String, Vec<f64>>>;
        let text = "[points]\na = [1, \"two\"]";
        let error = source(text).unwrap().parse::<Tables>().unwrap_err();
        assert_eq!(error.key(), Some("points.a"));
        assert_eq!(&text[error.location().unwrap().span.clone().unwrap()], "\"two\"");
        assert_eq!(error.message().text, "found the text \"two\", expected a number");
    }

    #[test]
    fn a_key_leads_into_a_list_of_tables_by_an_index() {
        let mut edited = source("[[band]]\nupper = 1 # first\n[[band]]\nupper = 2\n").unwrap();
        edited.set("band.0.upper", 5).unwrap();
        edited.remove("band.1").unwrap();
        edited.set("band.lower", 3).unwrap();
        assert_eq!(edited.text(), "[[band]]\nupper = 5 # first\nlower = 3\n");
    }

    #[test]
    fn values_are_set_read_and_removed_by_their_dotted_keys() {
        let mut edited = source(FILE).unwrap();
        edited.set("variables.points.a", 5).unwrap();
        edited.set("spring.table.rows", [[0, 1], [2, 3]]).unwrap();
        assert!(
            edited.text().contains("\"points.a\" = 5\n") && edited.text().starts_with("# A car.")
        );
        assert_eq!(edited.get("spring.table.rows").unwrap(), Some([[0, 1], [2, 3]]));
        edited.remove("points.a").unwrap();
        assert_eq!(edited.get::<f64>("points.a").unwrap(), None);

        let before = edited.text().to_owned();
        assert_eq!(
            edited.set("points.b", f64::NAN).unwrap_err().to_string(),
            "points.b: put a finite number here"
        );
        assert!(
            edited.set("variables.points.a.x", 1).is_err() && edited.remove("points.c").is_err()
        );
        assert_eq!(edited.text(), before);
    }
}
