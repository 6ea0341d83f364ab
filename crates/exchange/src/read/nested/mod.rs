//! Hard points in YAML, TOML, JSON and MATLAB files, where they stand under nested keys among
//! other values.
//!
//! `tree` and `matlab` flatten a file into `leaf`s, and `naming` turns those into points and facts.

mod comments;
mod expression;
mod leaf;
mod matlab;
mod naming;
mod tokens;
mod tree;

use std::path::Path;

use super::parsed::ParsedFile;

/// A language in which a file of nested values is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Json,
    Toml,
    Yaml,
    Matlab,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::Json, Self::Toml, Self::Yaml, Self::Matlab];

    /// The language that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "json" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "yaml" | "yml" => Some(Self::Yaml),
            "m" => Some(Self::Matlab),
            _ => None,
        }
    }

    /// Reads a text. Of a file with several cars, `wanted` names the one to read.
    pub fn read(self, text: &str, wanted: Option<&str>) -> Result<ParsedFile, String> {
        let (kind, mut leaves) = match self {
            Self::Json => ("a JSON file", tree::of_json(text)?),
            Self::Toml => ("a TOML file", tree::of_toml(text)?),
            Self::Yaml => ("a YAML file", tree::of_yaml(text)?),
            Self::Matlab => ("a MATLAB script", matlab::leaves(text)?),
        };
        match self {
            Self::Json => comments::from_lines(&mut leaves, text, "//"),
            Self::Toml | Self::Yaml => comments::from_lines(&mut leaves, text, "#"),
            Self::Matlab => {}
        }
        let mut leaves = leaf::with_coordinates_joined(leaves);
        comments::from_glossary(&mut leaves);
        comments::from_unit_keys(&mut leaves);
        Ok(ParsedFile { kind, ..naming::parsed(leaves, wanted)? })
    }
}
