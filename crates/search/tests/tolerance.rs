//! Sensitivities, yields and the highest yield, against closed forms.

use std::ops::ControlFlow;

use foundation::random::stream;
use jounce_search::sensitivity::{Probe, Rates};
use jounce_search::tolerance::{Builds, Distribution, HighestYield, Tolerance, Tolerances, Yield};
use jounce_search::{
    Band, Definition, Failure, Objective, Problem, Progress, Response, Run, Stop, Variable,
};

/// Curves of one sample, each with the band ±1, and then constraints.
struct Formula(Definition, fn(&[f64]) -> Response);

impl Formula {
    fn new(start: &[f64], bands: usize, limits: usize, respond: fn(&[f64]) -> Response) -> Self {
        let variable = |&start| Variable {
            name: "x".into(),
            lower: -2.0,
            upper: 2.0,
            start,
            hard_point: None,
        };
        let band = Objective { name: "y".into(), band: Some(Band::new(vec![-1.0], vec![1.0])) };
        let definition = Definition {
            variables: start.iter().map(variable).collect(),
            objectives: vec![band; bands],
            constraints: vec!["limit".into(); limits],
        };
        Self(definition, respond)
    }

    fn builds(&self, tolerances: &Tolerances, count: usize) -> Builds {
        let design = self.0.design_at(&self.0.unit_start());
        Builds::simulate(self, tolerances, &design, &[], count, &mut stream(3, 0), &mut go_on)
            .unwrap()
    }

    /// From the starting design.
    fn highest_yield(&self, tolerances: &Tolerances) -> HighestYield {
        let observer = &mut |_: &Progress| ControlFlow::Continue(());
        let mut run = Run::new(self, 1, observer);
        run.evaluate(&[self.0.unit_start()]).unwrap();
        let selection = jounce_search::selection::select(&mut run, &mut Default::default(), 0, 10);
        let found = HighestYield::find(&mut run, &selection, self, tolerances, 0).unwrap();
        assert_eq!(run.progress().evaluations, 1 + found.evaluations);
        found
    }
}

impl Problem for Formula {
    fn definition(&self) -> &Definition {
        &self.0
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        Ok(designs.iter().map(|design| self.1(design)).collect())
    }
}

fn go_on(_: &jounce_search::Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// A tolerance on each of the first variables.
fn tolerances(distribution: Distribution, sizes: &[f64]) -> Tolerances {
    let tolerance = |(variable, &size)| Tolerance {
        name: String::new(),
        variables: vec![variable],
        size,
        is_relative: false,
    };
    Tolerances { distribution, list: sizes.iter().enumerate().map(tolerance).collect() }
}

#[track_caller]
fn near(found: f64, exact: f64, within: f64) {
    assert!((found - exact).abs() <= within, "{found} is not {exact}");
}

#[test]
fn rates_are_central_and_one_sided_at_a_bound_or_a_failure() {
    let design = [0.5, 2.0, 1.0, 0.0];
    let formula = Formula::new(&design, 1, 0, |x| match x[2] > 1.0 || x[3] != 0.0 {
        true => Err(Failure("locked".into())),
        false => Ok(vec![x[0] * x[0] + x[1] * x[1] - x[2] * x[2]]),
    });
    let probes: Vec<_> = (0..4).map(|at| Probe::along(&formula.0, &design, at, 0.1)).collect();
    let rates = Rates::measure(&formula, &design, &probes, &mut go_on).unwrap();
    for (rates, exact) in rates.by_probe.iter().zip([1.0, 3.9, -1.9]) {
        near(rates[0], exact, 1e-12);
    }
    assert!(rates.by_probe[3][0].is_nan());
    assert_eq!(rates.evaluations, 8);
}

#[test]
fn wilsons_interval_has_its_textbook_values() {
    for (passed, builds, exact) in [(81, 263, [0.2553, 0.3662]), (0, 20, [0.0, 0.1611])] {
        let found = Yield::new(passed, builds).interval;
        (0..2).for_each(|end| near(found[end], exact[end], 1e-4));
    }
}

#[test]
fn a_sum_of_errors_has_its_exact_yield_spread_and_blame() {
    let sum = Formula::new(&[0.0, 0.0], 1, 0, |x| Ok(vec![x[0] + x[1]]));
    // Two uniform errors of ±1 sum to a triangle over ±2, with three quarters of it within ±1.
    let builds = sum.builds(&tolerances(Distribution::Uniform, &[1.0, 1.0]), 200_000);
    near(builds.together().share, 0.75, 0.004);
    near(builds.envelopes[0].deviation(), (2.0_f64 / 3.0).sqrt(), 0.005);
    near(builds.envelopes[0].most, 1.99, 0.01);

    // Standard deviations of 0.6 and 0.8 make one of 1.
    let normal = tolerances(Distribution::Normal, &[1.8, 2.4]);
    let builds = sum.builds(&normal, 200_000);
    near(builds.together().share, 0.682_689, 0.004);
    let rates = Rates::measure(&sum, &[0.0; 2], &normal.probes(&[0.0; 2]), &mut go_on).unwrap();
    near(builds.blame(&sum.0, &rates)[0].shares[0], 0.36, 1e-12);
}

#[test]
fn builds_that_fail_or_break_a_constraint_are_rejects() {
    let formula = Formula::new(&[0.0; 3], 1, 1, |x| match x[0] {
        0.8.. => Err(Failure("locked".into())),
        ..-0.8 => Ok(vec![f64::NAN, 0.0]),
        _ => Ok(vec![2.0 * x[1], x[2] - 0.5]),
    });
    let builds = formula.builds(&tolerances(Distribution::Uniform, &[1.0; 3]), 200_000);
    near(builds.failures as f64 / 2e5, 0.2, 0.004);
    near(builds.infeasible as f64 / 2e5, 0.8 * 0.25, 0.004);
    near(builds.of_check(0).share, 0.8 * 0.5, 0.004);
    near(builds.together().share, 0.8 * 0.5 * 0.75, 0.004);
    near(builds.envelopes[0].mean, 0.0, 0.01);
}

#[test]
fn the_highest_yield_gives_room_to_the_curve_that_scatters() {
    // Centering both curves puts x at 0. The second is all but exact, so x = 0.5 centers the first
    // and passes 95.45%, where x = 0 passes Φ(3) - Φ(-1) = 84.00%.
    let formula = Formula::new(&[0.0, 0.0], 2, 0, |x| Ok(vec![x[0] - 0.5, 0.5 + 0.01 * x[0]]));
    let found = formula.highest_yield(&tolerances(Distribution::Normal, &[1.5]));
    near(found.design[0], 0.5, 0.03);
    near(found.builds.together().share, 0.9545, 0.005);
    near(found.centered.together().share, 0.8400, 0.009);
}

#[test]
fn the_highest_yield_lowers_the_scatter_up_to_a_constraint() {
    // The curve stays centered whatever the gain, so only its scatter can lead the way.
    let formula = Formula::new(&[0.0, 1.9], 1, 1, |x| Ok(vec![x[0] * x[1], 0.6 - x[1]]));
    let found = formula.highest_yield(&tolerances(Distribution::Uniform, &[2.0]));
    assert!((0.6..0.63).contains(&found.design[1]), "{:?}", found.design);
    near(found.builds.together().share, 1.0 / (2.0 * found.design[1]), 0.009);
    near(found.centered.together().share, 1.0 / 3.8, 0.01);
}

#[test]
fn a_band_that_the_search_missed_is_left_out_of_the_yield() {
    let formula = Formula::new(&[0.9], 2, 0, |x| Ok(vec![5.0, x[0]]));
    let found = formula.highest_yield(&tolerances(Distribution::Uniform, &[0.5]));
    assert_eq!((found.waived.as_slice(), found.builds.together().share), (&[0][..], 1.0));
    near(found.centered.together().share, 0.6, 0.012);
}
