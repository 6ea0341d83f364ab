//! A process's models and its agent's first step, for other programs. This mirrors the encoding,
//! the forecast and the agent's state.

use learn::Pass;
use learn::export::{Graph, Portable, Value};
use rand::RngExt;

use crate::advisor::Case;
use crate::agent::{QUIET, STRIDE};
use crate::quality::Term;
use crate::{Advisor, Aim, stream};

const CHECK_ROWS: usize = 200;

impl Advisor {
    /// From a row and the priorities to each prediction, and to the change that the agent asks of
    /// each continuous setting, before any limit. Nothing if no objective has a model.
    pub fn portable(&self) -> Option<Portable> {
        let (policy, inputs, graph) = (self.policy.as_ref()?, &self.inputs, Graph::default());
        let (width, count) = (inputs.all.len(), self.objectives.len());
        let given = graph.inputs(width + count);
        let features = self.quality.encoding.write(&graph, given.slice(0..width));
        let outputs: Vec<_> =
            self.quality.networks.iter().map(|network| features.through(network)).collect();
        let (mut values, mut deviations) = (Vec::new(), Vec::new());
        for (objective, terms) in self.objectives.iter().zip(&self.quality.terms) {
            let own = |term: &Term| {
                outputs[term.network].slice(term.output..term.output + objective.width())
            };
            let mean = terms.iter().map(own).reduce(|sum, term| sum + term)? / terms.len() as f64;
            let (level, value) = match objective.aim {
                Aim::Class { wanted, .. } => {
                    let is_other: Vec<_> =
                        (0..objective.width()).map(|class| f64::from(class != wanted)).collect();
                    let odds_against = ((mean - mean.at(wanted)).min(500.0).exp() * is_other).sum();
                    (odds_against.max(1e-300).ln() * -1.0, ((odds_against + 1.0).ln() * -1.0).exp())
                }
                _ => (mean, mean * objective.spread[1] + objective.spread[0]),
            };
            values.push(value);
            deviations.push(objective.write_deviation(level));
        }
        let unmoved = features.at(0) * vec![0.0; inputs.settings];
        let priorities = (given.slice(width..width + count) * 10.0).ln() / 10_f64.ln();
        let action = graph
            .join([
                features * f64::from(QUIET),
                unmoved,
                asinh(graph.join(deviations) * 3.0),
                priorities,
            ])
            .through(&policy.network);
        let strides: Vec<_> =
            inputs.all[..inputs.continuous].iter().map(|input| STRIDE * input.span()).collect();
        values.extend(
            (inputs.continuous > 0).then(|| action.slice(0..inputs.continuous) * strides.clone()),
        );

        let coded = |input: &crate::Input| {
            let levels: Vec<_> = input
                .levels
                .iter()
                .enumerate()
                .map(|(code, level)| format!("{code} = {level}"))
                .collect();
            if levels.is_empty() {
                input.name.clone()
            } else {
                format!("{} ({})", input.name, levels.join(", "))
            }
        };
        let objectives = || self.objectives.iter().map(|objective| &objective.name);
        let names = [
            inputs
                .all
                .iter()
                .map(coded)
                .chain(objectives().map(|name| format!("priority of {name}")))
                .collect(),
            objectives()
                .map(|name| format!("predicted {name}"))
                .chain(
                    inputs.all[..inputs.continuous]
                        .iter()
                        .map(|input| format!("change of {}", input.name)),
                )
                .collect(),
        ];
        let summary = "A process's predictions, and its agent's first step. That step obeys no limit and is not advice. A missing value is NaN.";
        let mut portable = graph.finish(summary.into(), names, graph.join(values), None);
        let random = &mut stream(0, 0);
        portable.check.extend((0..CHECK_ROWS).map(|_| {
            let value =
                |input: &crate::Input| match (random.random_range(-0.05..1.05), input.levels.len())
                {
                    (..0.0, _) => f64::NAN,
                    (share, 0) => input.range[0] + share * input.span(),
                    (share, levels) => (share * levels as f64).floor(),
                };
            let row: Vec<_> = inputs.all.iter().map(value).collect();
            let (case, levels) = (
                Case::new(self, &row, (0..count).map(|_| random.random_range(0.05..1.0)).collect()),
                self.levels(&row),
            );
            let action = policy.best(&case.state(&case.unchanged(), &levels), &mut Pass::default());
            let values =
                self.objectives.iter().zip(levels).map(|(objective, level)| objective.value(level));
            let changes = strides.iter().zip(action).map(|(stride, step)| stride * f64::from(step));
            row.iter().chain(&case.priorities).copied().chain(values).chain(changes).collect()
        }));
        Some(portable)
    }
}

fn asinh(value: Value) -> Value {
    let size = (value.abs() + (value * value + 1.0).sqrt()).ln();
    value.if_positive(size, size * -1.0)
}
