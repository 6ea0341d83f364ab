//! A process's models and its agent's first step, for other programs. This mirrors the encoding,
//! the forecast and the agent's state.

use foundation::random::{Random, stream};
use learn::Pass;
use learn::export::{Graph, Portable, Value};
use learn::mompo::Policy;
use rand::RngExt;

use crate::case::Case;
use crate::environment::{FEATURE_SCALE, STRIDE, state};
use crate::quality::Term;
use crate::{Advisor, Aim, Input};

const CHECK_ROWS: usize = 200;

impl Advisor {
    /// From a row and the priorities to each prediction, and to the change that the agent asks of
    /// each continuous setting, before any limit. Nothing if no objective has a model.
    pub fn portable(&self) -> Option<Portable> {
        let policy = self.policy.as_ref()?;
        let inputs = &self.inputs;
        let graph = Graph::default();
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
                _ => (mean, mean * objective.standard_deviation() + objective.mean()),
            };
            values.push(value);
            deviations.push(objective.write_deviation(level));
        }
        let unmoved = features.at(0) * vec![0.0; inputs.settings];
        let priorities = (given.slice(width..width + count) * 10.0).ln() / 10_f64.ln();
        let action = graph
            .join([
                features * f64::from(FEATURE_SCALE),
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

        let summary = "A process's predictions, and its agent's first step. That step obeys no limit and is not advice. A missing value is NaN.";
        let names = [self.exported_inputs(), self.exported_outputs()];
        let mut portable = graph.finish(summary.into(), names, graph.join(values), None);
        let random = &mut stream(0, 0);
        portable.check.extend((0..CHECK_ROWS).map(|_| self.check_row(policy, &strides, random)));
        Some(portable)
    }

    /// The names of the inputs, a category's with the codes of its levels, and then of the priorities.
    fn exported_inputs(&self) -> Vec<String> {
        let with_codes = |input: &Input| {
            if input.levels.is_empty() {
                return input.name.clone();
            }
            let codes: Vec<_> = input
                .levels
                .iter()
                .enumerate()
                .map(|(code, level)| format!("{code} = {level}"))
                .collect();
            format!("{} ({})", input.name, codes.join(", "))
        };
        let priorities =
            self.objectives.iter().map(|objective| format!("priority of {}", objective.name));
        self.inputs.all.iter().map(with_codes).chain(priorities).collect()
    }

    fn exported_outputs(&self) -> Vec<String> {
        let predictions =
            self.objectives.iter().map(|objective| format!("predicted {}", objective.name));
        let settings = &self.inputs.all[..self.inputs.continuous];
        predictions
            .chain(settings.iter().map(|input| format!("change of {}", input.name)))
            .collect()
    }

    /// Random inputs, a few of them missing or out of range, and then the outputs that an export must give.
    fn check_row(&self, policy: &Policy, strides: &[f64], random: &mut Random) -> Vec<f64> {
        let value = |input: &Input| match (random.random_range(-0.05..1.05), input.levels.len()) {
            (..0.0, _) => f64::NAN,
            (share, 0) => input.range[0] + share * input.span(),
            (share, levels) => (share * levels as f64).floor(),
        };
        let row: Vec<_> = self.inputs.all.iter().map(value).collect();
        let priorities = self.objectives.iter().map(|_| random.random_range(0.05..1.0)).collect();
        let case = Case::new(self, &row, priorities);
        let levels = self.levels(&row);
        let action = policy.best(&state(&case, &case.unchanged(), &levels), &mut Pass::default());
        let values =
            self.objectives.iter().zip(levels).map(|(objective, level)| objective.value(level));
        let changes = strides.iter().zip(action).map(|(stride, step)| stride * f64::from(step));
        row.iter().chain(&case.priorities).copied().chain(values).chain(changes).collect()
    }
}

fn asinh(value: Value) -> Value {
    let size = (value.abs() + (value * value + 1.0).sqrt()).ln();
    value.if_positive(size, size * -1.0)
}
