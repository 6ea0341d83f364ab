//! The fit under its caller's control: stepped, pinned and restarted warm.

use foundation::progress::unobserved;
use jounce_search::fit::{self, Findings, Fitter, StartError, Status};
use jounce_search::{
    Band, Definition, Failure, Objective, Precision, Problem, Response, Run, Stop, Variable,
};

const VARIABLES: usize = 16;
const CURVES: usize = 4;
const HALF_WIDTH: f64 = 0.02;
const START: [f64; VARIABLES] = [0.0; VARIABLES];

/// Four curves of two samples, each bent and coupled to every variable, so that many designs meet
/// the bands. A design fails where its first variable is above 9.
struct Curves {
    definition: Definition,
    precision: Precision,
}

impl Curves {
    fn with_bands_at(middles: [f64; CURVES]) -> Self {
        let variable =
            Variable { name: "x".into(), lower: -10.0, upper: 10.0, start: 0.0, hard_point: None };
        let objective = |middle: f64| Objective {
            name: "curve".into(),
            band: Some(Band::new(vec![middle - HALF_WIDTH; 2], vec![middle + HALF_WIDTH; 2])),
        };
        let definition = Definition {
            variables: vec![variable; VARIABLES],
            objectives: middles.map(objective).into(),
            constraints: Vec::new(),
        };
        Self { definition, precision: Precision::Unknown }
    }

    /// Each curve's worst residual, worked out without the library.
    fn worst_residuals(design: &[f64], middles: [f64; CURVES]) -> [f64; CURVES] {
        let residual = |row: usize| (sample(design, row) - middles[row / 2]).abs() / HALF_WIDTH;
        std::array::from_fn(|curve| residual(2 * curve).max(residual(2 * curve + 1)))
    }
}

fn sample(design: &[f64], row: usize) -> f64 {
    let weight = |variable: usize| (0.37 * ((row + 1) * (variable + 1)) as f64).cos();
    let sum: f64 = design.iter().enumerate().map(|(variable, x)| 0.1 * weight(variable) * x).sum();
    sum + 0.2 * sum.sin().powi(2)
}

impl Problem for Curves {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        let respond = |design: &Vec<f64>| match design[0] > 9.0 {
            true => Err(Failure("locked".into())),
            false => Ok((0..2 * CURVES).map(|row| sample(design, row)).collect()),
        };
        Ok(designs.iter().map(respond).collect())
    }

    fn precision(&self) -> Precision {
        self.precision
    }
}

const FEASIBLE_MIDDLES: [f64; CURVES] = [0.8, -0.5, 0.3, 0.6];
/// No design within the bounds comes near the third band.
const ONE_IMPOSSIBLE: [f64; CURVES] = [0.8, -0.5, 50.0, 0.6];

/// Does some work in a run of its own, and returns its result and the designs that it evaluated.
fn in_run<T>(
    problem: &Curves,
    budget: usize,
    work: impl FnOnce(&mut Run) -> T,
) -> (T, Vec<Vec<f64>>) {
    let observer = &mut unobserved;
    let mut run = Run::new(problem, budget, observer);
    let result = work(&mut run);
    (result, (0..run.history().merits().len()).map(|row| run.history().design(row)).collect())
}

fn step_to_end(fitter: &mut Fitter, run: &mut Run) -> Status {
    loop {
        match fitter.step(run).unwrap() {
            Status::Moving => {}
            status => return status,
        }
    }
}

fn fitted(problem: &Curves) -> Fitter {
    let (fitter, _) = in_run(problem, 1000, |run| {
        let mut fitter = Fitter::new(run, &START).unwrap();
        assert_eq!(step_to_end(&mut fitter, run), Status::Met);
        fitter
    });
    fitter
}

#[test]
fn steps_in_runs_of_their_own_evaluate_the_designs_that_the_search_does() {
    let stalled = Status::Stalled { giving_way: vec![2] };
    for (middles, expected) in [(FEASIBLE_MIDDLES, Status::Met), (ONE_IMPOSSIBLE, stalled)] {
        let problem = Curves { precision: Precision::Full, ..Curves::with_bands_at(middles) };
        let (mut fitter, mut stepped) =
            in_run(&problem, 100, |run| Fitter::new(run, &START).unwrap());
        let mut status = Status::Moving;
        while status == Status::Moving {
            // A step that its run cannot afford must change nothing.
            let (unaffordable, _) = in_run(&problem, 0, |run| fitter.step(run));
            status = unaffordable.unwrap_or_else(|stop| {
                assert_eq!(stop, Stop::Budget);
                let (status, designs) =
                    in_run(&problem, 2 * VARIABLES, |run| fitter.step(run).unwrap());
                stepped.extend(designs);
                status
            });
        }
        assert_eq!(status, expected);

        let (_, searched) =
            in_run(&problem, 3000, |run| fit::search(run, 0, &mut Findings::default()));
        assert!(stepped.len() > VARIABLES + 1);
        assert_eq!(stepped, searched[..stepped.len()]);

        let worked_out = Curves::worst_residuals(&fitter.design(&problem.definition), middles);
        for (curve, told) in fitter.worst_residuals(&problem.definition).into_iter().enumerate() {
            assert!((told - worked_out[curve]).abs() < 1e-6);
            assert_eq!(told <= 1.0, middles[curve] < 50.0);
        }
    }
}

#[test]
fn a_warm_restart_follows_a_drag_and_a_moving_band_in_far_fewer_evaluations() {
    let mut middles = FEASIBLE_MIDDLES;
    let mut fitter = fitted(&Curves::with_bands_at(middles));
    fitter.pin(0);
    let (mut warm, mut cold) = (0, 0);
    for _ in 0..30 {
        middles[1] += 0.01;
        let problem = Curves::with_bands_at(middles);
        let mut dragged = fitter.design(&problem.definition);
        dragged[0] -= 0.2;
        assert!(dragged[0] > -10.0, "the drag must stay within the bounds");

        let (status, designs) = in_run(&problem, 1000, |run| {
            fitter.restart(run, &dragged).unwrap();
            step_to_end(&mut fitter, run)
        });
        assert_eq!(status, Status::Met);
        assert!(designs.iter().all(|design| (design[0] - dragged[0]).abs() < 1e-12));
        let worst = Curves::worst_residuals(&fitter.design(&problem.definition), middles);
        assert!(worst.iter().all(|&worst| worst <= 1.0), "{worst:?}");
        warm += designs.len();

        let (status, designs) = in_run(&problem, 1000, |run| {
            let mut fitter = Fitter::new(run, &dragged).unwrap();
            fitter.pin(0);
            step_to_end(&mut fitter, run)
        });
        assert_eq!(status, Status::Met);
        cold += designs.len();
    }
    assert!(warm > 45 && 5 * warm < cold, "{warm} warm, {cold} cold");
}

#[test]
fn with_every_variable_pinned_it_stalls_until_they_are_freed() {
    let problem = Curves::with_bands_at(FEASIBLE_MIDDLES);
    in_run(&problem, 1000, |run| {
        let mut fitter = Fitter::new(run, &START).unwrap();
        (0..VARIABLES).for_each(|variable| fitter.pin(variable));
        assert_eq!(step_to_end(&mut fitter, run), Status::Stalled { giving_way: vec![0, 1, 2, 3] });
        assert_eq!(fitter.design(run.definition()), START);
        (0..VARIABLES).for_each(|variable| fitter.unpin(variable));
        assert_eq!(step_to_end(&mut fitter, run), Status::Met);
    });
}

#[test]
fn a_failed_design_or_another_shape_is_refused_and_changes_nothing() {
    let mut problem = Curves::with_bands_at(FEASIBLE_MIDDLES);
    let mut fitter = fitted(&problem);
    let design = fitter.design(&problem.definition);
    in_run(&problem, 10, |run| {
        assert_eq!(fitter.restart(run, &[9.5; VARIABLES]), Err(Failure("locked".into()).into()));
        for bad in [&[0.0; 3][..], &[f64::NAN; VARIABLES]] {
            assert!(matches!(fitter.restart(run, bad), Err(StartError::Stopped(Stop::Broken(_)))));
        }
        assert_eq!(fitter.step(run), Ok(Status::Met));
        assert_eq!(fitter.design(run.definition()), design);
    });
    problem.definition.objectives.pop();
    let (stepped, _) = in_run(&problem, 10, |run| fitter.step(run));
    assert!(matches!(stepped, Err(Stop::Broken(_))));
}

#[test]
fn a_stated_precision_overrules_a_response_that_looks_rounded() {
    // At the start every sample is exactly zero. The first probe moves by a share of the range, 20.
    for (precision, probe) in [(Precision::Unknown, 0.2), (Precision::Full, 0.02)] {
        let problem = Curves { precision, ..Curves::with_bands_at(FEASIBLE_MIDDLES) };
        let (_, designs) = in_run(&problem, 100, |run| Fitter::new(run, &START).unwrap());
        assert!((designs[1][0].abs() - probe).abs() < 1e-12);
    }
}
