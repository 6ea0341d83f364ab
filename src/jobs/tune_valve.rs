//! `jounce tune` for a damper that takes a command: an agent, beside a fixed command and skyhook.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use input::Model;
use ride::{Signal, Signals};
use search::Observer;
use serde::Serialize;
use tuning::{Agent, Bundle, Contestant, Fitted, JUDGED_ROADS, Ride, ValveLaw, ValveTuner};

use super::ride::Design;
use super::tune::{create_folder, write_best};
use super::{Common, interrupted, shown, stage};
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
    /// How much of each limit it uses.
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
    /// The law in `best.toml`: that with the lowest goal within the limits, if any meets them.
    pub best: Option<&'static str>,
    /// Why the result is not a full one.
    pub shortfall: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// Writes the agent, the ride file with the best law, the summary and the report.
pub(super) fn run(
    ride: &Ride,
    tuner: &ValveTuner,
    episodes: usize,
    common: &Common,
    observer: Observer,
) -> Result<Summary, Error> {
    let bundle = Bundle::new(ride)?;
    let folder = create_folder(common, &bundle, &[Agent::FILE])?;
    let contest = tuner
        .tune(episodes, common.seed, &mut stage(observer, "training"))?
        .ok_or_else(interrupted)?;
    let goal = tuner.requirements.goal;
    let judged = contest.laws.iter().map(|Contestant { law, deviations, shares }| {
        let (command, skyhook_gain) = match *law {
            ValveLaw::Fixed(command) => (Some(command), None),
            ValveLaw::Skyhook { base, gain } => (Some(base), Some(gain)),
            ValveLaw::Agent(_) => (None, None),
        };
        let shares = shares.iter().map(|&(signal, share)| (signal.name(), share));
        (
            law.name(),
            Judged {
                command,
                skyhook_gain,
                simulated: *deviations,
                limit_shares: shares.collect(),
            },
        )
    });
    let laws: IndexMap<_, _> = judged.collect();
    let winner = contest.winner(goal);
    let best = winner.map(|winner| winner.law.name());
    let broken = laws["agent"].limit_shares.iter().find(|(_, share)| **share > 1.0);
    let excess = broken.map(|(name, share)| {
        format!("the agent passes the limit on {name} by {:.1}%", 100.0 * (share - 1.0))
    });
    let (shortfall, mut warnings) = match (best, excess) {
        (Some("agent"), _) => (None, Vec::new()),
        (Some(best), Some(excess)) => (
            None,
            vec![format!(
                "{excess}, so best.toml has the {best} law; fit a closer twin, or raise --evaluations"
            )],
        ),
        (Some(best), None) => (
            None,
            vec![format!(
                "the {best} law is better than the agent, so best.toml has it; raise --evaluations"
            )],
        ),
        (None, excess) => {
            let excess = excess.unwrap_or_default();
            (
                Some(format!("no law meets the limits: {excess}; loosen it, or change the damper")),
                Vec::new(),
            )
        }
    };

    let (course, closed) = (ride.drive.course(common.seed), ride.closed_loop()?);
    let designs = ["Fixed", "Skyhook", "Agent"].into_iter().zip(&contest.laws).map(
        |(name, Contestant { law, .. })| {
            let damper = Some(Fitted { law: law.clone(), ..tuner.judge.clone() });
            Design::new(name, &Ride { damper, ..ride.clone() }, closed, &course)
        },
    );
    let designs: Vec<_> = designs.collect();
    let shown_law = contest.laws.iter().position(|law| Some(law.law.name()) == best).unwrap_or(2);
    if let Some(corner) = &ride.corner {
        let travel = designs[shown_law].figures.extremes[Signal::Travel];
        warnings.extend(corner.warnings(ride.car.static_load(), travel));
    }
    warnings.extend(
        ride.damper.iter().flat_map(|damper| damper.model.doubts(&designs[shown_law].strut)),
    );
    let summary = Summary {
        out: folder.path().to_owned(),
        evaluations: episodes,
        minimized: goal.name(),
        laws,
        best,
        shortfall,
        warnings,
    };
    if let [.., Contestant { law: ValveLaw::Agent(agent), .. }] = &contest.laws {
        folder.write(Agent::FILE, &input::versioned(agent))?;
    }
    if let Some(winner) = winner {
        write_best(&folder, &bundle, &bundle.with_law(&winner.law))?;
    }
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::valve(ride, &contest, &course, &designs, &summary))?;
    Ok(summary)
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<32}", format!("standard deviation, {JUDGED_ROADS} roads"))?;
        self.laws.keys().try_for_each(|name| write!(f, "{name:>12}"))?;
        for signal in Signal::ALL.into_iter().filter(|&signal| signal != Signal::Force) {
            let (unit, factor) = signal.usual_unit();
            write!(f, "\n{:<32}", format!("{} ({unit})", signal.label()))?;
            self.laws
                .values()
                .try_for_each(|law| write!(f, "{:>12}", shown(factor * law.simulated[signal])))?;
        }
        writeln!(f, "\n")?;
        if let Some(best) = self.best {
            let file = self.out.join("best.toml");
            writeln!(f, "Ride file with the best law, {best}: {}", file.display())?;
        }
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
