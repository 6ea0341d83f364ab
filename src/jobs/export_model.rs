//! What `jounce export` finds to turn into ONNX or C.

use std::path::Path;

use damper::Controller;
use input::{File, Model, Remedy, Source};
use learn::export::Portable;
use process::Advisor;
use search::Problem;
use search::morl_db::Policy;
use tuning::{Agent, Ride, ValveLaw};
use twin::Twin;

use crate::Error;
use crate::model_export::{ModelExport, ModelFormat};
use crate::store::Record;
use crate::store::run_files::{AGENT, SURROGATE};

/// The files that hold a model, in the order in which a folder is searched.
const FILES: [&str; 7] =
    [Twin::FILE, Controller::FILE, Agent::FILE, Advisor::FILE, SURROGATE, AGENT, "best.toml"];

/// Opens the model in a folder or a file. A stored model's file name tells its kind, and any other
/// file is a ride file.
pub(super) fn open_model(given: &File, format: ModelFormat) -> Result<ModelExport, Error> {
    let path = given.path();
    let file: File = if !given.is_in_memory() && path.is_dir() {
        let found = FILES.iter().map(|name| path.join(name)).find(|file| file.exists());
        found.ok_or_else(|| no_model(path))?.into()
    } else {
        given.clone()
    };
    let folder = file.path().parent().unwrap_or(Path::new(""));
    let name = file.path().file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let (kind, portable) = match name {
        Twin::FILE => ("twin", Twin::open(&file)?.portable()),
        Controller::FILE => ("force", Controller::open(&file)?.portable()),
        Agent::FILE => ("valve", Agent::open(&file)?.portable()),
        Advisor::FILE => {
            let fault = "has no model, since training left out every objective";
            ("process", Advisor::open(&file)?.portable().ok_or_else(|| refusal(path, fault))?)
        }
        SURROGATE => {
            let stored: Portable = input::read_versioned(&file)?;
            if !stored.is_whole() {
                return Err(refusal(path, "its surrogate is damaged"));
            }
            ("surrogate", stored)
        }
        AGENT => {
            // The agent's inputs and outputs are those of the study that it was trained on.
            let study = Record::read(folder)?.study()?;
            let policy: Policy = input::read_versioned(&file)?;
            if !policy.fits(study.definition()) {
                return Err(refusal(path, "its agent is damaged"));
            }
            ("policy", policy.portable(study.definition()))
        }
        _ if name.ends_with(".json") => return Err(no_model(path)),
        // Beside a search's record, this is a suspension. In a tuning's folder, it is a ride file.
        "best.toml" if folder.join("run.json").exists() => return Err(no_model(path)),
        _ => {
            let ride = Ride::from_source(Source::open(&file)?)?;
            match ride.damper.as_ref().map(|damper| &damper.law) {
                Some(ValveLaw::Agent(agent)) => ("valve", agent.portable()),
                _ => ("lqr", ride.portable()?),
            }
        }
    };
    Ok(ModelExport { kind, portable, format })
}

fn refusal(path: &Path, fault: &str) -> Error {
    input::Error::in_file(path, fault).into()
}

fn no_model(path: &Path) -> Error {
    input::Error::in_file(path, "holds no model, and is no ride file")
        .with(Remedy::command("make a regulator", "tune"))
        .with(Remedy::command("a damper's twin", "twin fit"))
        .with(Remedy::command("a force controller", "force train"))
        .with(Remedy::command("an advisor", "process train"))
        .with(Remedy::command("a surrogate or a morl-db agent", "optimize"))
        .into()
}
