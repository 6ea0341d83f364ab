//! The methods by name, with their settings.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::fit::{self, Findings};
use crate::surrogate::{self, Record, workflow};
use crate::{Outcome, Run, kemoga, morl_db, spheres};

/// A way to search. Its name is read in any letter case.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case", try_from = "String")]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    /// Descent on the curves' residuals.
    #[default]
    Fit,
    /// A DDPG agent whose reward is k.
    MorlDb,
    /// A genetic algorithm whose fitness is k.
    Kemoga,
    /// Random draws in spheres that follow the best design.
    Spheres,
}

/// Every method's settings.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// For [`Method::MorlDb`].
    pub morl_db: morl_db::Settings,
    /// For [`Method::Kemoga`].
    pub kemoga: kemoga::Settings,
    /// For [`Method::Spheres`].
    pub spheres: spheres::Settings,
    /// For [`Method::search_on_surrogate`].
    pub surrogate: surrogate::Settings,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Fit, Self::MorlDb, Self::Kemoga, Self::Spheres];

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its budget unless another is given.
    pub fn default_evaluations(self) -> usize {
        match self {
            Self::Fit => 20_000,
            Self::MorlDb | Self::Kemoga => 400_000,
            Self::Spheres => 10_000,
        }
    }

    /// Its budget of real evaluations on a surrogate, unless another is given.
    pub fn default_evaluations_on_surrogate(self, settings: &Settings) -> usize {
        match self.has_local_surrogates(settings) {
            true => self.default_evaluations(),
            false => settings.surrogate.default_budget(),
        }
    }

    /// Whether its surrogates each cover one round's neighborhood, and not the whole box.
    pub fn has_local_surrogates(self, settings: &Settings) -> bool {
        self == Self::Spheres && settings.surrogate.table.is_none()
    }

    /// Spends a run.
    pub fn search(self, run: &mut Run, settings: &Settings, seed: u64) -> Outcome {
        let mut outcome = Outcome::default();
        let ended = match self {
            Self::Fit => fit::search(run, seed, outcome.findings.insert(Findings::default())),
            Self::MorlDb => {
                let (policy, stop) = morl_db::search(run, &settings.morl_db, seed);
                outcome.policy = Some(policy);
                stop.map_or(Ok(()), Err)
            }
            Self::Kemoga => kemoga::search(run, &settings.kemoga, seed),
            Self::Spheres => spheres::search(run, &settings.spheres, seed),
        };
        outcome.ended(ended)
    }

    /// Spends a run on a sample to train a surrogate, and on the most promising designs that the
    /// method finds there. The run sees only these real designs.
    pub fn search_on_surrogate(self, run: &mut Run, settings: &Settings, seed: u64) -> Outcome {
        let mut outcome = Outcome::default();
        let mut record = Record::default();
        let ended = if self.has_local_surrogates(settings) {
            spheres::search_on_surrogates(
                run,
                &settings.spheres,
                &settings.surrogate,
                seed,
                &mut record,
            )
        } else {
            let method = |inner: &mut Run, seed| self.search(inner, settings, seed);
            let most_evaluations = self.default_evaluations();
            workflow::search(
                run,
                &settings.surrogate,
                method,
                most_evaluations,
                seed,
                &mut record,
                &mut outcome,
            )
        };
        Outcome { surrogate: Some(record), ..outcome }.ended(ended)
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            format!("unknown method; {}", input::did_you_mean(name, Self::ALL.map(Self::name)))
        })
    }
}

impl TryFrom<String> for Method {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_names_a_method_in_any_letter_case() {
        #[derive(Debug, Deserialize)]
        struct File {
            method: Method,
        }
        let read = |name: &str| {
            input::Source::new("study.toml", format!("method = '{name}'"))?.parse::<File>()
        };
        for (name, method) in ["Fit", "MORL-DB", "kemoga", "SPHERES"].into_iter().zip(Method::ALL) {
            assert_eq!(read(name).unwrap().method, method);
            assert_eq!(method.name(), name.to_lowercase());
        }
        assert!(read("kemogo").unwrap_err().to_string().contains("kemoga"));
    }
}
