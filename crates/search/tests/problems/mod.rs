//! Test problems of the literature, with plain objectives.

use std::f64::consts::FRAC_PI_2;
use std::ops::ControlFlow;

use jounce_search::choice::choose;
use jounce_search::{
    Definition, Method, Objective, Problem, Progress, Response, Run, Settings, Stop, Variable,
};

/// Formulas for the objectives and then the constraints. The start is the middle of the box.
pub struct TestProblem {
    definition: Definition,
    formulas: fn(&[f64]) -> Vec<f64>,
}

impl TestProblem {
    /// # Panics
    /// On an unknown name.
    pub fn named(name: &str) -> Self {
        let osyczka_kundu_box = [[0., 10.], [0., 10.], [1., 5.], [0., 6.], [1., 5.], [0., 10.]];
        match name {
            "dtlz2" => Self::new(&[[0.0, 1.0]; 12], 3, 0, |x| dtlz2(x, 3)),
            "dtlz2-14" => Self::new(&[[0.0, 1.0]; 30], 14, 0, |x| dtlz2(x, 14)),
            "zdt1" => Self::new(&[[0.0, 1.0]; 30], 2, 0, zdt1),
            "viennet" => Self::new(&[[-3.0, 3.0]; 2], 3, 0, viennet),
            "osyczka-kundu" => Self::new(&osyczka_kundu_box, 2, 6, osyczka_kundu),
            _ => panic!("there is no test problem {name}"),
        }
    }

    fn new(
        bounds: &[[f64; 2]],
        objectives: usize,
        constraints: usize,
        formulas: fn(&[f64]) -> Vec<f64>,
    ) -> Self {
        let variable = |&[lower, upper]: &[f64; 2]| {
            let start = 0.5 * (lower + upper);
            Variable { name: "x".into(), lower, upper, start, hard_point: None }
        };
        let definition = Definition {
            variables: bounds.iter().map(variable).collect(),
            objectives: vec![Objective { name: "f".into(), band: None }; objectives],
            constraints: vec!["g".into(); constraints],
        };
        Self { definition, formulas }
    }

    /// The variables and the objectives of the `count` designs that a search offers.
    pub fn front(
        &self,
        method: Method,
        budget: usize,
        seed: u64,
        count: usize,
    ) -> Vec<[Vec<f64>; 2]> {
        let observer = &mut |_: &Progress| ControlFlow::Continue(());
        let mut run = Run::new(self, budget, observer);
        let outcome = method.search(&mut run, &Settings::default(), seed);
        let shortlist = outcome.findings.as_ref().map(|findings| findings.shortlist.as_slice());
        let history = run.history();
        let rows = choose(&self.definition, history, shortlist, count).into_iter();
        rows.map(|chosen| [history.design(chosen.row), history.objectives(chosen.row).into()])
            .collect()
    }
}

impl Problem for TestProblem {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        Ok(designs.iter().map(|design| Ok((self.formulas)(design))).collect())
    }
}

/// The front is the unit sphere. It is reached with the later variables at 0.3 and 0.8 in turn,
/// and not at the usual 0.5, which is the start.
fn dtlz2(x: &[f64], m: usize) -> Vec<f64> {
    let (angles, others) = x.split_at(m - 1);
    let misses = others.iter().zip([0.3, 0.8].iter().cycle()).map(|(x, best)| (x - best).powi(2));
    let mut objectives = vec![1.0 + misses.sum::<f64>(); m];
    for (index, angle) in angles.iter().enumerate() {
        let (sine, cosine) = (angle * FRAC_PI_2).sin_cos();
        objectives[m - 2 - index] = objectives[m - 1 - index] * cosine;
        objectives[m - 1 - index] *= sine;
    }
    objectives
}

fn zdt1(x: &[f64]) -> Vec<f64> {
    let g = 1.0 + 9.0 * x[1..].iter().sum::<f64>() / (x.len() - 1) as f64;
    vec![x[0], g * (1.0 - (x[0] / g).sqrt())]
}

/// The third of Viennet's problems.
fn viennet(design: &[f64]) -> Vec<f64> {
    let (x, y) = (design[0], design[1]);
    let square = x * x + y * y;
    vec![
        0.5 * square + square.sin(),
        (3.0 * x - 2.0 * y + 4.0).powi(2) / 8.0 + (x - y + 1.0).powi(2) / 27.0 + 15.0,
        1.0 / (square + 1.0) - 1.1 * (-square).exp(),
    ]
}

fn osyczka_kundu(x: &[f64]) -> Vec<f64> {
    let from = |index: usize, center: f64| (x[index] - center).powi(2);
    vec![
        -(25.0 * from(0, 2.0) + from(1, 2.0) + from(2, 1.0) + from(3, 4.0) + from(4, 1.0)),
        x.iter().map(|x| x * x).sum(),
        2.0 - x[0] - x[1],
        x[0] + x[1] - 6.0,
        x[1] - x[0] - 2.0,
        x[0] - 3.0 * x[1] - 2.0,
        from(2, 3.0) + x[3] - 4.0,
        4.0 - from(4, 3.0) - x[5],
    ]
}
