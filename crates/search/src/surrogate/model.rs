//! A trained surrogate, which is a problem like any other.

use std::ops::Range;

use foundation::random::stream;
use learn::export::{Graph, Portable};
use learn::{Pass, Scaling};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::learner::{Inputs, Learner, Predictor};
use super::{Kind, Quality, Sample, curves, paper};
use crate::{Band, Definition, Failure, Problem, Response, Stop};

/// Designs are predicted this many at a time, padded if need be. Products of one shape round
/// alike, so a response does not depend on the designs beside it.
const BLOCK: usize = 32;

/// Training pauses this often, to report and to judge its networks.
const PAUSES: usize = 100;

/// What to train, and for how long.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// Which networks.
    pub kind: Kind,
    /// The work as seconds on two cores, if it is not left to the kind.
    pub seconds: Option<f64>,
    /// The surrogates that share those seconds.
    pub rounds: usize,
    /// Whether the sample covers only the spheres around a design. Table A1 then has smaller
    /// layers.
    pub local: bool,
    /// How many of the sample's first rows were drawn without regard to any result. Only these
    /// are held out or used for stopping; the same seed picks the same ones.
    pub drawn: usize,
    /// The seed.
    pub seed: u64,
}

/// Networks that predict a problem's responses, and which of its designs fail.
pub struct Surrogate {
    definition: Definition,
    /// Takes designs to the networks' inputs.
    scaling: Scaling,
    /// A predictor for each objective and then for each constraint, as a response has them.
    parts: Vec<Box<dyn Predictor>>,
    /// Whether one more part follows, which is positive where designs fail.
    predicts_failure: bool,
}

impl Surrogate {
    /// Trains on a sample, and measures the result on a tenth that is held out. `report` hears
    /// what share is done, and may stop the training.
    ///
    /// # Panics
    /// If fewer than [`Sample::LEAST`] drawn designs have a response.
    pub(crate) fn train(
        sample: &Sample,
        training: Training,
        mut report: impl FnMut(f64) -> Result<(), Stop>,
    ) -> Result<(Self, Quality), Stop> {
        let definition = &sample.definition;
        let Training { kind, seed, .. } = training;
        let solved = |rows: Range<usize>| -> Vec<_> {
            let rows = sample.rows[rows].iter();
            rows.filter_map(|(design, response)| Some((design, response.as_ref()?))).collect()
        };
        let mut drawn = solved(0..training.drawn);
        assert!(drawn.len() >= Sample::LEAST);
        drawn.shuffle(&mut stream(seed, 1));
        let held_out = drawn.split_off(drawn.len() - (drawn.len() / 10).max(2));
        let validation_share = if kind == Kind::Paper { 0.15 } else { 0.1 };
        let validation_rows = (validation_share * drawn.len() as f64).ceil() as usize;
        // The drawn rows come last, since the validation rows are taken from the end.
        let rows = [solved(training.drawn..sample.rows.len()), drawn].concat();

        let width = definition.variables.len();
        let failed: Vec<_> =
            sample.rows.iter().filter(|row| row.1.is_none()).map(|row| &row.0).collect();
        let designs = || rows.iter().map(|row| row.0);
        let all: Vec<_> = designs().chain(failed.iter().copied()).flatten().copied().collect();
        let scaling = Scaling::min_max(&all, width);
        let inputs = Inputs::new(designs(), &scaling, width, validation_rows);
        // Failures may be too few to spare any, so that network runs its whole schedule.
        let with_failed = Inputs::new(designs().chain(failed.iter().copied()), &scaling, width, 0);

        let objectives = definition.curves().map(|(objective, at)| (objective.band.as_ref(), at));
        let constraints = definition.constraint_range().map(|at| (None, at..at + 1));
        let parts: Vec<(Option<&Band>, _)> = objectives.chain(constraints).collect();
        let per_network = |seconds: f64| seconds / (training.rounds * parts.len()) as f64;
        let seconds = training.seconds.map(per_network);
        let mut learners: Vec<Box<dyn Learner>> = (parts.par_iter().enumerate())
            .map(|(index, (band, at))| -> Box<dyn Learner> {
                let values: Vec<_> =
                    rows.iter().flat_map(|row| &row.1[at.clone()]).copied().collect();
                let random = stream(seed, 3 + index as u64);
                match kind {
                    Kind::Curves => {
                        Box::new(curves::Fitting::new(&inputs, &values, *band, seconds, random))
                    }
                    Kind::Paper => {
                        let seconds = seconds.unwrap_or(per_network(paper::DEFAULT_SECONDS));
                        Box::new(paper::Race::new(
                            &inputs,
                            &values,
                            training.local,
                            seconds,
                            random,
                        ))
                    }
                }
            })
            .collect();
        if !failed.is_empty() {
            let signs = [vec![-1.0; rows.len()], vec![1.0; failed.len()]].concat();
            let seconds = seconds.filter(|_| kind == Kind::Curves);
            learners.push(Box::new(curves::Fitting::new(
                &with_failed,
                &signs,
                None,
                seconds,
                stream(seed, 2),
            )));
        }
        for pause in 1..=PAUSES {
            let share = pause as f64 / PAUSES as f64;
            learners.par_iter_mut().with_max_len(1).for_each(|learner| learner.advance(share));
            report(share)?;
        }
        let surrogate = Self {
            definition: definition.clone(),
            parts: learners.into_iter().map(Learner::finish).collect(),
            scaling,
            predicts_failure: !failed.is_empty(),
        };
        let quality = surrogate.quality(&held_out)?;
        Ok((surrogate, quality))
    }

    /// Compares predictions with designs that were held out, each given with its simulated response.
    fn quality(&self, held_out: &[(&Vec<f64>, &Vec<f64>)]) -> Result<Quality, Stop> {
        let objectives = |responses: Vec<&Vec<f64>>| {
            let scores = responses.into_iter().map(|response| self.definition.score(response));
            let rows: Result<Vec<_>, _> = scores.map(|score| Ok(score?.objectives)).collect();
            rows.map(|rows| rows.concat()).map_err(|failure: Failure| {
                Stop::Broken(format!("the surrogate failed: {failure}"))
            })
        };
        let (designs, simulated): (Vec<_>, _) =
            held_out.iter().map(|row| (row.0.clone(), row.1)).unzip();
        let predicted: Vec<_> = self.predict(&designs).map(|(response, _)| response).collect();
        let [simulated, predicted] = [simulated, predicted.iter().collect()].map(objectives);
        Ok(Quality::new(&simulated?, &predicted?, self.definition.objectives.len()))
    }

    /// The surrogate as an export: from a design to its objectives, its constraints, whether it fails,
    /// and its curves' samples. Its own results for the `designs` are stored with it as a check.
    pub(crate) fn portable(&self, designs: &[Vec<f64>]) -> Portable {
        let definition = &self.definition;
        let graph = Graph::default();
        let inputs = graph.inputs(definition.variables.len()).scaled(&self.scaling);
        let parts: Vec<_> = self.parts.iter().map(|part| part.write(inputs)).collect();
        let banded = || {
            definition.curves().zip(&parts).filter(|((objective, _), _)| objective.band.is_some())
        };
        let objectives = definition
            .objectives
            .iter()
            .zip(&parts)
            .map(|(own, &part)| own.band.as_ref().map_or(part, |band| band.write(part)));
        let others = &parts[definition.objectives.len()..];
        let fails = others
            .get(definition.constraints.len())
            .map_or(inputs.at(0) * 0.0, |part| part.if_positive(1.0, 0.0));
        let outputs =
            objectives.chain(others[..definition.constraints.len()].iter().copied()).chain([fails]);
        let outputs = graph.join(outputs.chain(banded().map(|(_, &curve)| curve)));

        let samples = banded().flat_map(|((own, rows), _)| {
            (0..rows.len()).map(|sample| format!("{}[{sample}]", own.name))
        });
        let names = definition
            .objectives
            .iter()
            .map(|own| own.name.clone())
            .chain(definition.constraints.clone())
            .chain(["fails".into()]);
        let names = [
            definition.variables.iter().map(|own| own.name.clone()).collect(),
            names.chain(samples).collect(),
        ];
        let mut portable = graph.finish(
            "A study's surrogate: from a design, in its variables' units, to its results.".into(),
            names,
            outputs,
            None,
        );
        for (design, (response, fails)) in
            designs.iter().zip(self.predict(designs).collect::<Vec<_>>())
        {
            let Ok(score) = definition.score(&response) else { continue };
            let curves: Vec<_> =
                banded().flat_map(|((_, rows), _)| &response[rows]).copied().collect();
            portable.check.push(
                [
                    &design[..],
                    &score.objectives,
                    &response[definition.constraint_range()],
                    &[fails.into()],
                    &curves,
                ]
                .concat(),
            );
        }
        portable
    }

    /// Each design's response, and whether the design is expected to fail.
    fn predict(&self, designs: &[Vec<f64>]) -> impl ParallelIterator<Item = (Vec<f64>, bool)> {
        let width = self.definition.variables.len();
        let length = self.definition.constraint_range().end;
        let block = move |pass: &mut Pass<f32>, designs: &[Vec<f64>]| {
            let scaled = designs.iter().flat_map(|design| self.scaling.apply(design));
            let mut inputs: Vec<_> = scaled.map(|value| value as f32).collect();
            inputs.resize(BLOCK * width, 0.0);
            let mut responses: Vec<_> =
                designs.iter().map(|_| Vec::with_capacity(length + 1)).collect();
            self.parts.iter().for_each(|part| part.predict(&inputs, pass, &mut responses));
            responses
        };
        designs.par_chunks(BLOCK).map_init(Pass::default, block).flatten_iter().map(
            |mut response| {
                let fails = self.predicts_failure && response.pop().is_some_and(|sign| sign > 0.0);
                (response, fails)
            },
        )
    }
}

impl Problem for Surrogate {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        let respond = |(response, fails)| match fails {
            true => Err(Failure("the surrogate expects it to fail".to_owned())),
            false => Ok(response),
        };
        Ok(self.predict(designs).map(respond).collect())
    }
}
