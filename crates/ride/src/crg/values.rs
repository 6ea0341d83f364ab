//! The `key = value` lines of a section in an OpenCRG header.

use std::collections::HashMap;

/// Keys in lower case, with their values as they are written.
#[derive(Default)]
pub(super) struct Values(HashMap<String, String>);

impl Values {
    pub fn number(&self, key: &str) -> Result<Option<f64>, String> {
        self.0.get(key).map(|value| number(value)).transpose()
    }

    /// Adds values that are defined later, and so take precedence.
    pub fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub fn read_line(&mut self, line: &str) {
        if let Some((key, value)) = line.split_once('=') {
            self.0.insert(key.trim().to_owned(), value.trim().to_owned());
        }
    }
}

/// Parses a finite number. Fortran writes a double's exponent with a D.
pub(super) fn number(text: &str) -> Result<f64, String> {
    let value = text.trim().replace(['d', 'D'], "e").parse().ok();
    value
        .filter(|value: &f64| value.is_finite())
        .ok_or_else(|| format!("is damaged: `{}` is not a number", text.trim().escape_debug()))
}
