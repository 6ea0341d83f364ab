//! Names of columns: which one a user means, which hold labels, and how to add more.

use input::did_you_mean;

/// The usual names of columns that say which thing a row is about.
const LABEL_NAMES: [&str; 24] = [
    "#",
    "batch",
    "candidate",
    "code",
    "concept",
    "config",
    "configuration",
    "design",
    "item",
    "label",
    "lot",
    "model",
    "name",
    "option",
    "part",
    "product",
    "recipe",
    "revision",
    "serial",
    "setup",
    "sku",
    "supplier",
    "variant",
    "version",
];
/// Words that end such a name, as in `run id` or `Part no.`.
const LABEL_ENDINGS: [&str; 6] = ["id", "no", "nr", "code", "name", "#"];

/// Whether a column's name says that it holds labels. A lone `ID` does not, since it may be a diameter.
pub(crate) fn names_labels(name: &str) -> bool {
    let name = name.to_lowercase();
    let words: Vec<_> = name.split([' ', '_', '-', '.']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [word] | [word, "number"] => LABEL_NAMES.contains(&word),
        [word, last] => {
            LABEL_ENDINGS.contains(&last) && (last != "id" || !HOLLOW_PARTS.contains(&word))
        }
        _ => false,
    }
}

/// The parts whose `ID` is an inner diameter.
const HOLLOW_PARTS: [&str; 6] = ["tube", "pipe", "spring", "coil", "bushing", "bearing"];

/// Which of `names` is meant. An exact match comes first; otherwise letter case, spaces, commas,
/// underscores and brackets are ignored, so that `mass_kg` finds `Mass (kg)`.
pub fn find_name<'a>(
    kind: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    if let Some(exact) = names.clone().position(|name| name == wanted.trim()) {
        return Ok(exact);
    }
    let fold = |name: &str| {
        name.to_lowercase().replace(|c: char| c.is_whitespace() || ",_()[]".contains(c), "")
    };
    let folded = fold(wanted);
    let mut alike = names.clone().enumerate().filter(|(_, name)| fold(name) == folded);
    match (alike.next(), alike.next()) {
        (Some((index, _)), None) => Ok(index),
        (Some((_, one)), Some((_, other))) => {
            Err(format!("the {kind} `{wanted}` may be `{one}` or `{other}`; spell it exactly"))
        }
        _ => Err(format!("there is no {kind} `{wanted}`; {}", did_you_mean(wanted, names))),
    }
}

/// The names of a user's columns and then the `added` ones. A user's column that has such a name
/// already gets another, as `k_previous` for `k`, and a warning says so.
pub fn names_with<'a>(
    own: impl IntoIterator<Item = &'a str>,
    added: &[impl AsRef<str>],
    warnings: &mut Vec<String>,
) -> Vec<String> {
    let mut names: Vec<_> = own.into_iter().map(String::from).collect();
    for added in added.iter().map(AsRef::as_ref) {
        if let Some(taken) = names.iter().position(|name| name == added) {
            let (mut name, mut number) = (format!("{added}_previous"), 1);
            while names.contains(&name) {
                number += 1;
                name = format!("{added}_previous_{number}");
            }
            warnings.push(format!("the table's own column `{added}` is written as `{name}`"));
            names[taken] = name;
        }
    }
    names.extend(added.iter().map(|name| name.as_ref().to_owned()));
    names
}
