//! The result of training an agent for a damper's valve, beside a fixed command and skyhook.

use indexmap::IndexMap;
use input::{Error, Message, Remedy, Source, Wording};
use ride::{Course, Signal, Signals};
use serde::Serialize;

use super::road_set::LawPerformance;
use super::tuner::{LawComparison, ValveTuner};
use crate::bundle::Bundle;
use crate::response::by_name;
use crate::{Agent, InstalledDamper, Response, Ride, ValveLaw};

/// A trained agent, and the two simpler laws that it has to beat.
#[derive(Clone, Debug)]
pub struct ValveTuning {
    /// The ride that was tuned.
    pub ride: Ride,
    /// The signal whose deviation was minimized.
    pub goal: Signal,
    /// The trained agent, whether or not it is the best law.
    pub agent: Agent,
    /// How many episodes it trained for.
    pub episodes: usize,
    /// In each generation, the trials' mean goal over that of the middle command on the same road.
    pub learning_curve: Vec<f64>,
    /// The laws `fixed`, `skyhook` and `agent`, on the same ten roads.
    pub laws: IndexMap<&'static str, LawFigures>,
    /// The name of the law with the lowest goal within the limits, if any meets them.
    pub best_law: Option<&'static str>,
    /// The ride file with that law. The files that it names are in memory.
    pub best: Option<Source>,
    /// The heights of the ride's own road.
    pub course: Course,
    /// Each law's drive over those heights, on the judge.
    pub responses: Vec<Response>,
    /// Why the result is not a full one.
    pub shortfall: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<Message>,
}

/// One law on the judge.
#[derive(Clone, Debug, Serialize)]
pub struct LawFigures {
    /// The fixed command, or the skyhook's base.
    pub command: Option<f64>,
    /// The skyhook's gain.
    pub skyhook_gain: Option<f64>,
    /// Each signal's standard deviation: the mean over the roads.
    pub simulated: Signals,
    /// How much of each limit the law uses.
    pub limit_shares: IndexMap<&'static str, f64>,
}

/// The figures of a [`ValveTuning`].
#[derive(Clone, Debug, Serialize)]
pub struct ValveFigures {
    /// The episodes of the training.
    pub evaluations: usize,
    /// The signal whose deviation was minimized.
    pub minimized: &'static str,
    /// `fixed`, `skyhook` and `agent`, on the same ten roads.
    pub laws: IndexMap<&'static str, LawFigures>,
    /// The law with the lowest goal within the limits, if any meets them.
    pub best: Option<&'static str>,
    /// Why the result is not a full one.
    pub shortfall: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

impl From<&LawPerformance> for LawFigures {
    fn from(performance: &LawPerformance) -> Self {
        let (command, skyhook_gain) = match performance.law {
            ValveLaw::Fixed(command) => (Some(command), None),
            ValveLaw::Skyhook { base, gain } => (Some(base), Some(gain)),
            ValveLaw::Agent(_) => (None, None),
        };
        Self {
            command,
            skyhook_gain,
            simulated: performance.deviations,
            limit_shares: by_name(&performance.shares),
        }
    }
}

impl ValveTuning {
    /// Picks the best of the laws, and drives each on the ride's own road.
    pub(crate) fn new(
        ride: &Ride,
        tuner: &ValveTuner,
        comparison: LawComparison,
        bundle: Bundle,
        seed: u64,
    ) -> Result<Self, Error> {
        let LawComparison { laws, agent, learning_curve, episodes } = comparison;
        let goal = tuner.requirements.goal;
        let within_limits =
            laws.iter().filter(|law| law.shares.iter().all(|&(_, share)| share <= 1.0));
        let best = within_limits.min_by(|a, b| a.deviations[goal].total_cmp(&b.deviations[goal]));
        let [.., agent_performance] = &laws;

        let mut shortfall = None;
        let mut warnings = Vec::new();
        let train_longer = Remedy::option("train for longer", "evaluations");
        match (best.map(|best| &best.law), first_excess(agent_performance)) {
            (Some(ValveLaw::Agent(_)), _) => {}
            (Some(law), Some(excess)) => {
                let text = format!("{excess}, so the best ride has the {} law", law.name());
                let refit = Remedy::command("fit a closer twin", "twin fit");
                warnings.push(Message::from(text).with(refit).with(train_longer));
            }
            (Some(law), None) => {
                let text = format!(
                    "the {} law is better than the agent, so the best ride has it",
                    law.name()
                );
                warnings.push(Message::from(text).with(train_longer));
            }
            (None, excess) => {
                let excess = excess.unwrap_or_default();
                shortfall = Some(format!(
                    "no law meets the limits: {excess}; loosen it, or change the damper"
                ));
            }
        }

        let course = ride.drive.course(seed);
        let closed = ride.closed_loop()?;
        let mut responses = Vec::new();
        for (name, LawPerformance { law, .. }) in
            ["Fixed", "Skyhook", "Agent"].into_iter().zip(&laws)
        {
            let damper = Some(InstalledDamper { law: law.clone(), ..tuner.judge.clone() });
            let response = Response::new(name, &Ride { damper, ..ride.clone() }, closed, &course);
            // The warnings are about the law that the user will take.
            if law.name() == best.unwrap_or(agent_performance).law.name() {
                warnings.extend(response.suspension_warnings(ride).into_iter().map(Message::from));
                warnings.extend(response.twin_warnings(ride).into_iter().map(Message::from));
            }
            responses.push(response);
        }
        Ok(Self {
            ride: ride.clone(),
            laws: laws
                .iter()
                .map(|performance| (performance.law.name(), performance.into()))
                .collect(),
            best_law: best.map(|best| best.law.name()),
            best: best.map(|best| bundle.with_law(&best.law)).transpose()?,
            goal,
            agent,
            episodes,
            learning_curve,
            course,
            responses,
            shortfall,
            warnings,
        })
    }

    /// The figures, with any advice in an interface's own words.
    pub fn figures(&self, wording: Wording) -> ValveFigures {
        ValveFigures {
            evaluations: self.episodes,
            minimized: self.goal.name(),
            laws: self.laws.clone(),
            best: self.best_law,
            shortfall: self.shortfall.clone(),
            warnings: self.warnings.iter().map(|warning| warning.worded(wording)).collect(),
        }
    }
}

/// A sentence on the first limit that the agent passes, if it passes any.
fn first_excess(agent: &LawPerformance) -> Option<String> {
    let (signal, share) = agent.shares.iter().find(|(_, share)| *share > 1.0)?;
    Some(format!(
        "the agent passes the limit on {} by {:.1}%",
        signal.name(),
        100.0 * (share - 1.0)
    ))
}
