//! The methods by name, with their settings.

use std::str::FromStr;

use input::Invalid;
use serde::{Deserialize, Serialize};

use crate::fit::{self, Findings};
use crate::surrogate::{self, Record, workflow};
use crate::{Run, Stop, kemoga, morl_db, spheres};

/// A way to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Descent on the curves' residuals.
    #[default]
    Fit,
    /// A DDPG agent that is paid in k.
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

/// The values that the keys left out of a method's settings take.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Settings that scale with the budget and give up no objective.
    #[default]
    Repaired,
    /// The printed ones.
    Paper,
}

/// Refuses a setting that is given and out of range.
pub(crate) fn within<T>(key: &str, value: Option<T>, least: T, most: T) -> Result<(), Invalid>
where
    T: PartialOrd + std::fmt::Display,
{
    let holds = value.is_none_or(|value| least <= value && value <= most);
    Invalid::unless(holds, key, &format!("use a value from {least} to {most}"))
}

/// How a search ended.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// What the band fit found, if that was the method.
    pub findings: Option<Findings>,
    /// The surrogates' quality and the effort of each phase, if the search used any.
    pub surrogate: Option<Record>,
    /// The trained agent, if the method has one.
    pub policy: Option<morl_db::Policy>,
    /// What stopped the search, unless it ended by itself or with its budget.
    pub stop: Option<Stop>,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Fit, Self::MorlDb, Self::Kemoga, Self::Spheres];

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        ["fit", "morl-db", "kemoga", "spheres"][self as usize]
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
        let (mut outcome, mut record) = (Outcome::default(), Record::default());
        let ended = if self.has_local_surrogates(settings) {
            spheres::search_on_surrogates(
                run,
                &settings.spheres,
                &settings.surrogate,
                seed,
                &mut record,
            )
        } else {
            workflow::search(self, run, settings, seed, &mut record, &mut outcome)
        };
        Outcome { surrogate: Some(record), ..outcome }.ended(ended)
    }
}

impl Outcome {
    fn ended(self, how: Result<(), Stop>) -> Self {
        Self { stop: how.err().filter(|stop| *stop != Stop::Budget), ..self }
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
