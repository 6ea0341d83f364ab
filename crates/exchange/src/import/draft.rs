//! A suspension file in the making, in which every value says where it came from.

use std::path::Path;

use glam::DVec3;
use input::{Error, Message, Source};
use suspension::Suspension;
use toml_edit::{Array, DocumentMut, Item, Table, Value};

use crate::curve::{Bushing, Curve, linear_rate, slope_at_zero};
use crate::text::one_line;

/// Where a value came from.
#[derive(Clone, Debug)]
pub(crate) enum Provenance {
    /// It stands in the file under this name, or follows from what does. An empty name gives no
    /// comment.
    Given(String),
    /// The file lacks it; this is how it was chosen.
    Assumed(String),
}

impl Provenance {
    pub fn given(source: impl Into<String>) -> Self {
        Self::Given(source.into())
    }

    pub fn assumed(reason: impl Into<String>) -> Self {
        Self::Assumed(reason.into())
    }
}

/// A suspension file, and the notes on how it came about.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    document: DocumentMut,
    /// What was worked out.
    pub conclusions: Vec<String>,
    /// What to know before trusting it.
    pub warnings: Vec<Message>,
}

pub(crate) const SPRING_RATE: &str = "spring.rate_N_per_mm";
const SPRING_TABLE: &str = "spring.table_mm_N";

/// How the comment beside an assumed value starts.
const ASSUMED: &str = "# assumed";

impl Draft {
    /// Starts from a file that is known to parse.
    pub fn of(source: &Source) -> Self {
        Self { document: source.text().parse().unwrap_or_default(), ..Self::default() }
    }

    /// Sets the value at a dotted key, with its provenance in a comment beside it.
    pub fn set(&mut self, key: &str, value: impl Into<Value>, provenance: &Provenance) {
        let comment = match provenance {
            Provenance::Given(source) if source.is_empty() => String::new(),
            Provenance::Given(source) => format!(" # {}", one_line(source).replace('#', "")),
            Provenance::Assumed(reason) if reason.is_empty() => format!(" {ASSUMED}"),
            Provenance::Assumed(reason) => format!(" {ASSUMED}: {reason}"),
        };
        *self.item(key) = Item::Value(value.into().decorated(" ", comment));
    }

    fn get(&self, key: &str) -> Option<&Item> {
        key.split('.').try_fold(self.document.as_item(), |parent, name| parent.get(name))
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Where a point has been placed.
    pub fn point(&self, name: &str) -> Option<DVec3> {
        let list = self.get(&format!("points.{name}"))?.as_array()?;
        let [x, y, z] = [0, 1, 2].map(|axis| list.get(axis)?.as_float());
        Some(DVec3::new(x?, y?, z?))
    }

    /// The number at a dotted key.
    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_float()
    }

    /// Gives a key the value and the comment of a key in another draft, and says whether that has one.
    pub fn copy(&mut self, key: &str, from: &Self, from_key: &str) -> bool {
        from.get(from_key).map(|value| *self.item(key) = value.clone()).is_some()
    }

    /// Whether both have the same layout and attachments, and any other value that is a text.
    pub fn has_same_texts(&self, other: &Self) -> bool {
        let texts = |draft: &Self| {
            let text = |(key, value): (String, &Value)| Some((key, value.as_str()?.to_owned()));
            draft.values().into_iter().filter_map(text).collect::<Vec<_>>()
        };
        texts(self) == texts(other)
    }

    pub fn remove(&mut self, key: &str) {
        if self.has(key) {
            *self.item(key) = Item::None;
        }
    }

    /// The item at a dotted key. Tables on the way become full ones, whose lines can take comments.
    fn item(&mut self, key: &str) -> &mut Item {
        key.split('.').fold(self.document.as_item_mut(), |parent, name| {
            if !parent.is_table() {
                let mut table =
                    std::mem::take(parent).into_table().unwrap_or_else(|_| Table::new());
                table.set_implicit(true);
                *parent = Item::Table(table);
            }
            &mut parent[name]
        })
    }

    /// Replaces a bushing's rubber, and keeps its orientation.
    pub fn set_bushing(&mut self, point: &str, bushing: &Bushing, provenance: &Provenance) {
        let key = |name: &str| format!("bushings.{point}.{name}");
        self.remove(&key("cubic_N_per_mm3"));
        self.remove(&key("scale"));
        let rates = bushing.forces.each_ref().map(linear_rate);
        let rotational = bushing.moments.each_ref().map(slope_at_zero);
        self.set(
            &key("stiffness_N_per_mm"),
            list(rates.map(Option::unwrap_or_default)),
            provenance,
        );
        self.set(&key("rotational_Nmm_per_deg"), list(rotational), provenance);
        for ((axis, curve), rate) in ["x", "y", "z"].into_iter().zip(&bushing.forces).zip(rates) {
            let key = key(&format!("table_{axis}_mm_N"));
            match rate {
                Some(_) => self.remove(&key),
                None => self.set(&key, table(curve), provenance),
            }
        }
    }

    /// Sets the spring's force: as a rate if its curve is a straight line through zero, and else as a table.
    pub fn set_spring_curve(&mut self, curve: &Curve, provenance: &Provenance) {
        let (key, other, value) = match linear_rate(curve) {
            Some(rate) => (SPRING_RATE, SPRING_TABLE, rate.into()),
            None => (SPRING_TABLE, SPRING_RATE, table(curve)),
        };
        self.remove(other);
        self.set(key, value, provenance);
    }

    /// Every value under its dotted key.
    fn values(&self) -> Vec<(String, &Value)> {
        fn collect<'a>(prefix: &str, table: &'a Table, all: &mut Vec<(String, &'a Value)>) {
            for (name, item) in table {
                match item {
                    Item::Table(table) => collect(&format!("{prefix}{name}."), table, all),
                    Item::Value(value) => all.push((format!("{prefix}{name}"), value)),
                    _ => {}
                }
            }
        }
        let mut all = Vec::new();
        collect("", self.document.as_table(), &mut all);
        all
    }

    /// Marks every value as assumed.
    pub fn assume_all(&mut self, reason: &str) {
        let values: Vec<_> =
            self.values().into_iter().map(|(key, value)| (key, value.clone())).collect();
        for (key, value) in values {
            self.set(&key, value, &Provenance::assumed(reason));
        }
    }

    /// Each value that is marked as assumed, as `key = value: reason`.
    pub fn assumptions(&self) -> Vec<String> {
        let marked = |(key, value): (String, &Value)| {
            let reason = value.decor().suffix()?.as_str()?.trim().strip_prefix(ASSUMED)?;
            Some(one_line(&format!("{key} = {}{reason}", value.clone().decorated("", ""))))
        };
        self.values().into_iter().filter_map(marked).collect()
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// Analyzes the suspension as drafted, and adds a warning for each place where it locks.
    pub fn warn_of_lock_ups(&mut self, path: &Path) -> Result<(), Error> {
        let lock_ups = self.compile(path)?.analyze().lock_ups;
        self.warnings.extend(lock_ups.iter().map(|lock_up| lock_up.to_string().into()));
        Ok(())
    }

    /// The suspension as drafted. A refusal keeps its key and its part, and names the imported file
    /// at `path`, since the user never sees the draft's lines.
    pub fn compile(&self, path: &Path) -> Result<Suspension, Error> {
        let source = Source::new("", "")?.with_text(self.text());
        source
            .and_then(|source| Suspension::from_source(&source))
            .map_err(|error| error.with_file(path))
    }
}

/// Three numbers as a TOML list.
pub(crate) fn list(numbers: [f64; 3]) -> Value {
    numbers.into_iter().collect()
}

/// A point as a TOML list. Adding zero turns -0 into 0.
pub(crate) fn point(at: DVec3) -> Value {
    list((at + 0.0).to_array())
}

/// A curve as a TOML list, with one row to a line.
pub(crate) fn table(curve: &Curve) -> Value {
    let mut rows = Array::new();
    for row in curve {
        rows.push_formatted(Value::from_iter(*row).decorated("\n  ", ""));
    }
    rows.set_trailing_comma(true);
    rows.set_trailing("\n");
    rows.into()
}
