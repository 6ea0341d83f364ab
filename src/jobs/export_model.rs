//! What `jounce export` finds to turn into ONNX or C.

use std::path::Path;

use damper::Controller;
use input::Model;
use learn::export::Portable;
use process::Advisor;
use search::Problem;
use search::morl_db::Policy;
use tuning::{Agent, Ride, ValveLaw};
use twin::Twin;

use super::offer::{AGENT, SURROGATE};
use crate::Error;
use crate::store::Record;

/// The files that hold a model, in the order in which a folder is searched.
const FILES: [&str; 7] =
    [Twin::FILE, Controller::FILE, Agent::FILE, Advisor::FILE, SURROGATE, AGENT, "best.toml"];

/// The model in a folder or a file, with the name of its kind, which is an identifier.
pub(super) fn find(path: &Path) -> Result<(&'static str, Portable), Error> {
    let refusal = |advice: &str| Error::from(input::Error::in_file(path, advice));
    let nothing = || {
        refusal(
            "holds no model; give a ride file, or the folder of `tune`, `twin fit`, `force train`, `process train`, or `optimize` with morl-db or --surrogate",
        )
    };
    let file = match path.is_dir() {
        true => FILES
            .iter()
            .map(|name| path.join(name))
            .find(|file| file.exists())
            .ok_or_else(nothing)?,
        false => path.to_owned(),
    };
    let folder = file.parent().unwrap_or(Path::new(""));
    Ok(match file.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
        Twin::FILE => ("twin", Twin::load(&file)?.portable()),
        Controller::FILE => ("force", Controller::load(&file)?.portable()),
        Agent::FILE => ("valve", Agent::load(&file)?.portable()),
        Advisor::FILE => (
            "process",
            Advisor::load(&file)?
                .portable()
                .ok_or_else(|| refusal("has no model, since training left out every objective"))?,
        ),
        SURROGATE => {
            let stored: Portable = input::read_versioned(&(&file).into())?;
            (
                "surrogate",
                Some(stored)
                    .filter(Portable::is_whole)
                    .ok_or_else(|| refusal("its surrogate is damaged"))?,
            )
        }
        AGENT => {
            let (study, policy): (_, Policy) =
                (Record::read(folder)?.study()?, input::read_versioned(&(&file).into())?);
            let policy = Some(policy).filter(|policy| policy.fits(study.definition()));
            (
                "policy",
                policy.ok_or_else(|| refusal("its agent is damaged"))?.portable(study.definition()),
            )
        }
        _ if file.extension().is_some_and(|extension| extension == "json") => return Err(nothing()),
        "best.toml" if folder.join("run.json").exists() => return Err(nothing()),
        _ => {
            let ride = Ride::read(&file)?;
            match ride.damper.as_ref().map(|damper| &damper.law) {
                Some(ValveLaw::Agent(agent)) => ("valve", agent.portable()),
                _ => ("lqr", ride.portable()?),
            }
        }
    })
}
