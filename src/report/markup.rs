//! What every kind of block hands to the page's template in the same way.

use serde::ser::Error;
use serde::{Serialize, Serializer};

/// How a statement bears on the result.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Good,
    Warning,
    Bad,
}

/// What the script draws reaches it as JSON in an attribute, which is escaped like any other text.
pub fn as_json<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&serde_json::to_string(value).map_err(S::Error::custom)?)
}

/// A text as it starts a sentence or a title.
pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
