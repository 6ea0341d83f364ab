//! The built-in solver as the quick model of an outside simulator.

use std::sync::Arc;

use foundation::lookup::interpolate;
use input::{Error, Source};
use search::{Build, Definition, Edges, Failure, Precision, Problem, Response, Scatter, Stop};

use crate::between::returned;
use crate::specification::Specification;
use crate::targets::Target;

/// A study's document without its simulator, and without the keys that only a simulator takes.
pub fn without_simulator(study: &Source) -> Result<Source, Error> {
    let mut source = study.clone();
    source.remove("simulator")?;
    for (key, _) in source.values() {
        if key.starts_with("targets.") && (key.ends_with(".samples") || key.ends_with(".along")) {
            source.remove(&key)?;
        }
    }
    Ok(source)
}

/// A study's own suspension on the built-in solver, with its responses laid out as the simulator's.
pub(crate) struct QuickModel<'a> {
    on_simulator: &'a Specification,
    on_solver: Arc<Specification>,
    solver: Box<dyn Problem>,
}

impl<'a> QuickModel<'a> {
    /// Joins the two readings of one study. It is `None` unless they have the same variables, and
    /// match objective for objective and constraint for constraint.
    pub fn new(
        on_simulator: &'a Specification,
        on_solver: Arc<Specification>,
        solver: Box<dyn Problem>,
    ) -> Option<Self> {
        let (slow, quick) = (&on_simulator.definition, &on_solver.definition);
        let is_alike = slow.variables == quick.variables
            && slow.objectives.len() == quick.objectives.len()
            && (on_simulator.targets.iter().zip(&on_solver.targets))
                .all(|(slow, quick)| slow.is_single() == quick.is_single())
            && slow.constraints.len() == quick.constraints.len();
        is_alike.then_some(Self { on_simulator, on_solver, solver })
    }

    /// The solver's response at the simulator's samples, and at its checks between them.
    fn rearranged(&self, response: Response) -> Response {
        let response = response?;
        let solved = self.solver.definition();
        let mut rearranged = Vec::with_capacity(self.definition().response_len());
        let mut between = Vec::new();
        let targets = self.on_simulator.targets.iter().zip(&self.on_solver.targets);
        for ((target, on_rig), rows) in targets.zip(solved.band_rows()) {
            if on_rig.is_single() {
                rearranged.push(response[rows.samples.start]);
                continue;
            }
            let curve = on_rig.inputs.iter().zip(&response[rows.samples]);
            let mut points: Vec<_> = curve.map(|(&at, &value)| [at, value]).collect();
            rearranged.extend(target.inputs.iter().map(|&at| value_at(&points, at)));
            // The simulator may have points in a step where the solver has none.
            let middles = target.inputs.array_windows().map(|&[from, to]| from.midpoint(to));
            let middles: Vec<_> = middles.map(|at| [at, value_at(&points, at)]).collect();
            points.extend(middles);
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            // The correction needs residuals that also change on a side that has no limit.
            let two_sided = Target { edges: Edges::Both, ..target.clone() };
            between.extend(returned::residuals(&two_sided, &points));
        }
        rearranged.extend(&response[solved.constraint_range()]);
        rearranged.extend(between);
        Ok(rearranged)
    }
}

/// A curve's value at an input. It is straight between its `points`, and level beyond their ends.
fn value_at(points: &[[f64; 2]], at: f64) -> f64 {
    interpolate(points, at.clamp(points[0][0], points[points.len() - 1][0]), |point| *point)
}

impl Problem for QuickModel<'_> {
    fn definition(&self) -> &Definition {
        &self.on_simulator.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        let responses = self.solver.simulate(designs)?;
        Ok(responses.into_iter().map(|response| self.rearranged(response)).collect())
    }

    fn precision(&self) -> Precision {
        self.solver.precision()
    }

    fn repair(&self, design: &mut [f64]) -> Result<(), Failure> {
        self.solver.repair(design)
    }

    fn allowed_values(&self, variable: usize) -> Option<&[f64]> {
        self.solver.allowed_values(variable)
    }

    fn scatter(&self, design: &[f64]) -> Scatter {
        self.solver.scatter(design)
    }

    fn simulate_builds(&self, builds: &[Build]) -> Vec<Response> {
        let responses = self.solver.simulate_builds(builds);
        responses.into_iter().map(|response| self.rearranged(response)).collect()
    }
}
