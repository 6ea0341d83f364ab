//! The check that every method's numeric settings share.

use input::Invalid;

/// Refuses a setting that is given and out of range.
pub(crate) fn within<T>(key: &str, value: Option<T>, least: T, most: T) -> Result<(), Invalid>
where
    T: PartialOrd + std::fmt::Display,
{
    let holds = value.is_none_or(|value| least <= value && value <= most);
    Invalid::unless(holds, key, &format!("use a value from {least} to {most}"))
}
