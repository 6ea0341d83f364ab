//! `jounce tune` for a damper that takes a command: an agent, beside a fixed command and skyhook.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use input::Model;
use ride::{Signal, Signals};
use search::Observer;
use serde::Serialize;
use tuning::{Agent, Fitted, JUDGED_ROADS, Ride, ValveLaw, ValveTuner};

use super::ride::Design;
use super::{Common, interrupted, shown, stage};
use crate::store::Folder;
use crate::{Error, report};

/// One law on the judge.
#[derive(Clone, Debug, Serialize)]
pub struct Judged {
    /// The fixed command, or the skyhook's base.
    pub command: Option<f64>,
    /// The skyhook's gain.
    pub skyhook_gain: Option<f64>,
    /// Each signal's standard deviation: the mean over the roads.
    pub simulated: Signals,
    /// How much of each limit three of those use.
    pub limit_shares: IndexMap<&'static str, f64>,
}

/// The outcome of training an agent.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// The episodes of the training.
    pub evaluations: usize,
    /// The signal whose deviation was minimized.
    pub minimized: &'static str,
    /// `fixed`, `skyhook` and `agent`, on the same ten roads.
    pub laws: IndexMap<&'static str, Judged>,
    /// Why the result is not a full one.
    pub shortfall: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// Writes the agent, the ride file that uses it, the summary and the report.
pub(super) fn run(
    ride: &Ride,
    tuner: &ValveTuner,
    episodes: usize,
    common: &Common,
    observer: Observer,
) -> Result<Summary, Error> {
    let files = [Agent::FILE, "best.toml", "summary.json", "report.html"];
    let folder = Folder::create(common.out.as_deref(), "tune", files)?;
    let contest = tuner
        .tune(episodes, common.seed, &mut stage(observer, "training"))?
        .ok_or_else(interrupted)?;
    let goal = tuner.requirements.goal;
    let judged = contest.laws.iter().map(|(law, simulated)| {
        let (command, skyhook_gain) = match *law {
            ValveLaw::Fixed(command) => (Some(command), None),
            ValveLaw::Skyhook { base, gain } => (Some(base), Some(gain)),
            ValveLaw::Agent(_) => (None, None),
        };
        let shares =
            tuner.requirements.shares(simulated).map(|(signal, share)| (signal.name(), share));
        (
            law.name(),
            Judged { command, skyhook_gain, simulated: *simulated, limit_shares: shares.collect() },
        )
    });
    let laws: IndexMap<_, _> = judged.collect();
    let broken = |law: &Judged| {
        law.limit_shares
            .iter()
            .find(|(_, share)| **share > 1.0)
            .map(|(name, share)| (*name, *share))
    };
    let shortfall = broken(&laws["agent"]).map(|(name, share)| {
        format!(
            "the agent passes the limit on {name} by {:.1}%; loosen it, or fit a closer twin",
            100.0 * (share - 1.0)
        )
    });
    let better = laws.iter().filter(|(_, law)| {
        broken(law).is_none() && law.simulated[goal] < laws["agent"].simulated[goal]
    });
    let mut warnings: Vec<_> = better
        .map(|(name, _)| format!("the {name} law is better than the agent; raise --evaluations"))
        .collect();

    let (course, closed) = (ride.drive.course(common.seed), ride.closed_loop()?);
    let designs =
        ["Fixed", "Skyhook", "Agent"].into_iter().zip(&contest.laws).map(|(name, (law, _))| {
            let damper = Some(Fitted { law: law.clone(), ..tuner.judge.clone() });
            Design::new(name, &Ride { damper, ..ride.clone() }, closed, &course)
        });
    let designs: Vec<_> = designs.collect();
    warnings.extend(ride.damper.iter().flat_map(|damper| damper.model.doubts(&designs[2].strut)));
    let summary = Summary {
        out: folder.path().to_owned(),
        evaluations: episodes,
        minimized: goal.name(),
        laws,
        shortfall,
        warnings,
    };
    if let [.., (ValveLaw::Agent(agent), _)] = &contest.laws {
        folder.write(Agent::FILE, &input::versioned(agent))?;
    }
    folder.write("best.toml", &ride.with_agent(Agent::FILE)?)?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::valve(ride, &contest, &course, &designs, &summary))?;
    Ok(summary)
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<32}", format!("mean deviation on {JUDGED_ROADS} roads"))?;
        self.laws.keys().try_for_each(|name| write!(f, "{name:>12}"))?;
        for signal in Signal::ALL.into_iter().filter(|&signal| signal != Signal::Force) {
            let (unit, factor) = signal.usual_unit();
            write!(f, "\n{:<32}", format!("{} ({unit})", signal.label()))?;
            self.laws
                .values()
                .try_for_each(|law| write!(f, "{:>12}", shown(factor * law.simulated[signal])))?;
        }
        writeln!(f, "\n\nRide file with the agent: {}", self.out.join("best.toml").display())?;
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
