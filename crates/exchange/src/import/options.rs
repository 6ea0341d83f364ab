//! What a user can say about a file that is ambiguous.

use std::borrow::Cow;
use std::str::FromStr;

use input::{Error, File, Source};
use serde::Deserialize;
use table::Sheet;

use crate::names::{self, alphanumeric, words};
use crate::read::Row;
use crate::{Axes, LengthUnit};

/// What settles a file that is ambiguous. An error's remedies name these fields.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The unit of the file's lengths.
    pub units: Option<LengthUnit>,
    /// Where the file's axes point.
    pub axes: Option<Axes>,
    /// The one sheet to read.
    pub sheet: Option<String>,
    /// Which hard point a row is, for each row whose name does not tell.
    pub name: Vec<Rename>,
    /// The suspension that takes a spring, a bushing or a stop. Without it, an example corner does.
    pub into: Option<Source>,
    /// The points that take a bushing.
    pub bushing: Vec<String>,
    /// The tire of a whole car: a `.tir` file, or one of Chrono's tires.
    pub tire: Option<File>,
}

/// Which hard point a row is. It is read from `THEIRS=ours`, or `THEIRS=none` to leave the row out.
#[derive(Clone, Debug)]
pub struct Rename {
    pub(super) theirs: String,
    pub(super) ours: Option<&'static str>,
    /// Whether the file may lack that row, as a later export may lack one of a mapping's.
    pub(super) is_optional: bool,
}

impl Rename {
    /// Reads a mapping, as [`Listing::mapping`](crate::Listing::mapping) writes one: a table of each
    /// `name` and its `point`. A row with no point leaves that name to the import.
    pub fn from_mapping(file: &File) -> Result<Vec<Self>, Error> {
        let sheet = Sheet::open(file, None)?.into_iter().next();
        let sheet = sheet.ok_or(Error::in_file(file.path(), "is empty"))?;
        let is_header = |cells: &[Cow<str>]| matches!(cells, [_, point, ..] if point.eq_ignore_ascii_case("point"));
        let mut renames = Vec::new();
        for (line, cells) in sheet.grid().filter(|(_, cells)| !is_header(cells)) {
            if let [theirs, ours, ..] = &cells[..]
                && !ours.is_empty()
            {
                let rename: Self =
                    format!("{theirs}={ours}").parse().map_err(|it| sheet.error(line, it))?;
                renames.push(Self { is_optional: true, ..rename });
            }
        }
        Ok(renames)
    }

    /// Whether it is about this row. `THEIRS` may be the row's whole name, one cell of it, or its
    /// words without those that name the corner.
    pub(super) fn is_for(&self, row: &Row, words_without_corner: &[String]) -> bool {
        let theirs = alphanumeric(&self.theirs);
        words_without_corner == words(&self.theirs)
            || row.names.iter().chain([&row.name()]).any(|name| alphanumeric(name) == theirs)
    }
}

impl FromStr for Rename {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (theirs, ours) = text.rsplit_once('=').ok_or("give THEIRS=ours, as 'P3=lca_outer'")?;
        let known = || names::points().chain(["none"]);
        let ours =
            known().find(|known| known.eq_ignore_ascii_case(ours.trim())).ok_or_else(|| {
                format!("there is no point `{ours}`; {}", input::did_you_mean(ours, known()))
            })?;
        let ours = Some(ours).filter(|&ours| ours != "none");
        Ok(Self { theirs: theirs.to_owned(), ours, is_optional: false })
    }
}

impl<'de> Deserialize<'de> for Rename {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
