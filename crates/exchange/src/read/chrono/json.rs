//! Typed values from a JSON file.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// A value as `T`. An error names the `place` of the value in its file.
pub(super) fn value_as<T: DeserializeOwned>(place: &str, value: &Value) -> Result<T, String> {
    T::deserialize(value).map_err(|cause| format!("`{place}`: {cause}"))
}
