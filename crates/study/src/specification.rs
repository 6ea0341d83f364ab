//! What a study asks for, whichever model computes its curves.

use input::Source;
use search::Definition;

use crate::limits::{Constraint, Limit};
use crate::rules::Rules;
use crate::targets::Target;
use crate::variables::Variables;

/// A study's variables, targets and constraints, checked.
#[derive(Clone, Debug)]
pub(crate) struct Specification {
    pub variables: Variables,
    /// What must hold between the variables.
    pub rules: Rules,
    /// The curves that have bands. They are the first objectives, in this order.
    pub targets: Vec<Target>,
    /// The entries of `[constraints]`.
    pub limits: Vec<Limit>,
    /// Those limits, and then the constraints on packaging.
    pub constraints: Vec<Constraint>,
    /// All of that, as a search sees it.
    pub definition: Definition,
    /// The file that a design is written into, if the study has a suspension.
    pub suspension_source: Option<Source>,
}

impl Specification {
    /// A design as TOML: the whole suspension file with only the variables changed, or, with no
    /// suspension, the variables alone.
    pub fn file_with(&self, design: &[f64]) -> String {
        let named = self.variables.named(design);
        match &self.suspension_source {
            Some(source) => {
                source.with_numbers(named.iter().map(|(key, numbers)| (*key, numbers.as_slice())))
            }
            None => input::to_toml(&named),
        }
    }
}
