//! The study file, as it is typed.

use std::path::PathBuf;

use indexmap::IndexMap;
use input::Invalid;
use search::{Method, Settings, kemoga, morl_db, spheres, surrogate};
use serde::Deserialize;

use crate::outside::SimulatorTable;
use crate::room::{BallJoint, Clearance, Region, Rim};
use crate::targets::BandPoints;
use crate::tolerances;
use crate::variables::Entry;

/// `docs/study-file.md` describes each key.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StudyFile {
    pub suspension: Option<PathBuf>,
    pub simulator: Option<SimulatorTable>,
    #[serde(default)]
    pub variables: IndexMap<String, Entry>,
    /// By load case, and then by output.
    #[serde(default)]
    pub targets: IndexMap<String, IndexMap<String, BandPoints>>,
    #[serde(default)]
    pub objectives: Vec<String>,
    #[serde(default)]
    pub constraints: IndexMap<String, Entry>,
    #[serde(default)]
    pub keep_in: IndexMap<String, Region>,
    #[serde(default)]
    pub keep_out: IndexMap<String, Region>,
    pub rim: Option<Rim>,
    #[serde(default)]
    pub clearances: IndexMap<String, Clearance>,
    #[serde(default)]
    pub ball_joints: IndexMap<String, BallJoint>,
    #[serde(default)]
    pub tolerances: IndexMap<String, tolerances::Entry>,
    #[serde(default)]
    pub method: Method,
    pub evaluations: Option<usize>,
    #[serde(default, rename = "morl-db")]
    pub morl_db: morl_db::Settings,
    #[serde(default)]
    pub kemoga: kemoga::Settings,
    #[serde(default)]
    pub spheres: spheres::Settings,
    #[serde(default)]
    pub surrogate: surrogate::Settings,
}

impl StudyFile {
    /// The first of its tables that only the built-in solver can honor.
    pub fn first_table_on_room(&self) -> Option<&'static str> {
        let given = [
            ("keep_in", !self.keep_in.is_empty()),
            ("keep_out", !self.keep_out.is_empty()),
            ("rim", self.rim.is_some()),
            ("clearances", !self.clearances.is_empty()),
            ("ball_joints", !self.ball_joints.is_empty()),
        ];
        given.into_iter().find_map(|(name, given)| given.then_some(name))
    }

    /// Every method's settings, checked.
    pub fn settings(&self) -> Result<Settings, Invalid> {
        self.morl_db.check()?;
        self.kemoga.check()?;
        self.spheres.check()?;
        self.surrogate.check()?;
        Ok(Settings {
            morl_db: self.morl_db.clone(),
            kemoga: self.kemoga.clone(),
            spheres: self.spheres.clone(),
            surrogate: self.surrogate.clone(),
        })
    }
}
