//! Finds an input or an output among the columns of a rig's table, with its unit.

use suspension::{Input, Output};
use table::{Column, Table, find_name};

use super::units::size_in;

/// An input or an output, as a table may name it.
pub(super) struct Channel {
    /// Its column in the model's own tables, such as `toe_deg`.
    name: &'static str,
    label: &'static str,
    unit: &'static str,
}

impl From<Input> for Channel {
    fn from(input: Input) -> Self {
        Self { name: input.name(), label: input.label(), unit: input.unit() }
    }
}

impl From<Output> for Channel {
    fn from(output: Output) -> Self {
        Self { name: output.name(), label: output.label(), unit: output.unit() }
    }
}

impl Channel {
    /// The columns that have its name in any unit, as `Toe [min]` and `toe_rad` have for `toe_deg`.
    pub fn namesakes(&self, table: &Table) -> Vec<usize> {
        let names = [self.name, self.split_unit(self.name).0, self.label].map(folded);
        let is_namesake =
            |column: &Column| names.contains(&folded(self.split_unit(&column.name).0));
        (0..table.columns().len()).filter(|&index| is_namesake(&table.columns()[index])).collect()
    }

    /// The column that the study calls `name`, with or without its unit; or else its one namesake.
    pub fn find(&self, table: &Table, name: Option<&str>) -> Result<usize, String> {
        let names = table.columns().iter().map(|column| column.name.as_str());
        if let Some(name) = name {
            let without_units = names.clone().map(|name| self.split_unit(name).0);
            return find_name("column", name, names)
                .or_else(|fault| find_name("column", name, without_units).map_err(|_| fault));
        }
        match self.namesakes(table)[..] {
            [only] => Ok(only),
            ref found => Err(format!(
                "{} column of the table is named as `{}`; give its `name`, which is one of {}",
                if found.is_empty() { "no" } else { "more than one" },
                self.name,
                names.take(40).collect::<Vec<_>>().join(", ")
            )),
        }
    }

    /// The factor from a column's numbers to the model's unit. A unit that the study states wins.
    pub fn factor(&self, column: &Column, stated: Option<&str>) -> Result<f64, String> {
        let (name, ours) = (&column.name, self.unit);
        match stated.or(column.unit.as_deref()).or(self.split_unit(name).1) {
            None if ours.is_empty() => Ok(1.0),
            None => Err(format!("the column `{name}` has no unit; give it, as unit = \"{ours}\"")),
            Some(theirs) => size_in(ours, theirs).ok_or_else(|| {
                let ours = if ours.is_empty() { "a ratio" } else { ours };
                format!(
                    "the column `{name}` is in `{theirs}`, which does not convert to {ours}; \
                     check the column, or give its `unit`"
                )
            }),
        }
    }

    /// A heading without its unit, and that unit: what ends it in brackets, or else its last words
    /// if they are a unit of this channel.
    fn split_unit<'a>(&self, heading: &'a str) -> (&'a str, Option<&'a str>) {
        let bracketed = heading.strip_suffix([')', ']']).and_then(|it| it.rsplit_once(['(', '[']));
        if let Some((name, unit)) = bracketed {
            return (name.trim(), Some(unit));
        }
        // From the right, so that no word of the name is taken for a part of the unit.
        for (index, _) in heading.rmatch_indices([' ', '_', ',', '/']) {
            let unit = &heading[index + 1..];
            if size_in(self.unit, unit).is_some() {
                return (&heading[..index], Some(unit));
            }
        }
        (heading, None)
    }
}

/// A name's letters and digits, in lower case.
fn folded(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}
