//! How many builds of a design pass, and which tolerances are to blame.

use foundation::frame::{Frame, Tables};
use foundation::random::stream;
use indexmap::IndexMap;
use search::sensitivity::Rates;
use search::tolerance::{Blame, Builds, Distribution, Envelope, Yield, checks_passed};
use search::{Observer, Problem, Progress, Stop};
use serde::Serialize;

use crate::axle_builds::{OneCornerOff, Spread};
use crate::error::{Error, checked_count};
use crate::study::Study;
use crate::toleranced::{Toleranced, failed_probes};

const USUAL_BUILDS: usize = 100_000;
/// An outside simulator is taken to be slow.
const OUTSIDE_BUILDS: usize = 200;
/// The summary names at most this many tolerances for each band.
const MOST_BLAMED: usize = 3;
/// It names only those that have this share of the variance.
const LEAST_BLAME: f64 = 0.01;

/// How many builds to simulate.
#[derive(Clone, Copy, Debug, Default)]
pub struct ToleranceOptions {
    /// How many. The default is 100,000, or 200 on an outside simulator.
    pub builds: Option<usize>,
    /// The seed.
    pub seed: u64,
}

/// A Monte Carlo simulation of a design's builds.
#[derive(Clone, Debug)]
pub struct ToleranceAnalysis {
    /// The study, with a variable for each value that has a tolerance.
    pub toleranced: Toleranced,
    /// The figures.
    pub summary: ToleranceSummary,
    /// The response of the design itself.
    pub nominal: Vec<f64>,
    /// The tally of its builds.
    pub builds: Builds,
    /// Which tolerances scatter each band, and then each constraint.
    pub blame: Vec<Blame>,
}

/// The outcome of a tolerance study.
#[derive(Clone, Debug, Serialize)]
pub struct ToleranceSummary {
    /// The design that was studied, in words.
    pub design: String,
    /// The seed.
    pub seed: u64,
    /// The tolerances, in words.
    pub tolerances: String,
    /// Their distribution.
    pub distribution: Distribution,
    /// Whether each corner of a build has errors of its own, so that the yields are the axle's.
    pub independent_corners: bool,
    /// The spread of cross camber, cross caster and total toe, where the corners are independent.
    pub alignment: IndexMap<&'static str, Spread>,
    /// How many builds were simulated.
    pub builds: usize,
    /// Those, and the designs that find the blame.
    pub evaluations: usize,
    /// The builds that lock up or otherwise have no result. They are rejects in every yield.
    pub failures: usize,
    /// The builds that break a constraint. They are rejects in the yield of all together.
    pub infeasible: usize,
    /// The yield of all bands and constraints together.
    #[serde(rename = "yield")]
    pub together: Yield,
    /// Each band, by its objective's name.
    pub bands: IndexMap<String, Check>,
    /// Each constraint, by its rule.
    pub constraints: IndexMap<String, Check>,
    /// Whether it was stopped before the count was reached.
    pub interrupted: bool,
    /// What to know before trusting the yield.
    pub warnings: Vec<String>,
}

/// How the builds fare against one band or constraint.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// Whether the design itself passes.
    pub nominal_passes: bool,
    /// The share of builds that pass.
    #[serde(rename = "yield")]
    pub own: Yield,
    /// The swept input at which a band is most at risk.
    pub at: Option<f64>,
    /// The tolerances with the largest shares of the variance there.
    pub blame: IndexMap<String, f64>,
}

impl Study {
    /// Simulates builds of the given design, each with its own errors within the tolerances. If the
    /// observer stops it, the result is of the builds so far.
    pub fn tolerance(
        &self,
        options: ToleranceOptions,
        observer: Observer,
    ) -> Result<ToleranceAnalysis, Error> {
        let toleranced = Toleranced::new(self);
        let count = toleranced.check_builds(options)?;
        let Toleranced { study, tolerances, .. } = &toleranced;
        study.open_simulator()?;

        let (design, definition) = (study.given_design(), study.definition());
        let probes = tolerances.probes(&design);
        let budget = 1 + 2 * probes.len() + count;
        let of_probes =
            &mut |own: &Progress| observer(&Progress::of_count(own.evaluations, budget));
        let variables = &study.specification.variables;
        let rates = match study.axle() {
            Some(axle) => {
                let one_corner = OneCornerOff { definition, variables, axle };
                Rates::measure(&one_corner, &design, &probes, of_probes)?
            }
            None => Rates::measure(study, &design, &probes, of_probes)?,
        };
        let of_builds = &mut |own: &Progress| {
            observer(&Progress::of_count(rates.evaluations + own.evaluations, budget))
        };
        let builds = Builds::simulate(
            study,
            tolerances,
            &design,
            &[],
            count,
            &mut stream(options.seed, 0),
            of_builds,
        )?;
        if builds.failures == builds.count {
            let all_failed =
                builds.first_failure.map(|first| Error::AllFailed { count: builds.count, first });
            return Err(all_failed.unwrap_or(Stop::Interrupted.into()));
        }

        let blame = builds.blame(definition, &rates);
        let mut bands = checks_of(&toleranced, &builds, &rates, &blame);
        let constraints = bands.split_off(definition.bands());
        let mut warnings = warnings_of(&builds, bands.values().chain(constraints.values()));
        warnings.extend(failed_probes(&rates));
        let alignment = study.axle().map(|axle| {
            let rng = &mut stream(options.seed, 1);
            axle.alignment(variables, (tolerances, &design), builds.count, rng)
        });
        let summary = ToleranceSummary {
            independent_corners: alignment.is_some(),
            alignment: alignment.unwrap_or_default(),
            design: study.given_design_in_words(),
            seed: options.seed,
            tolerances: study.tolerances_in_words().to_owned(),
            distribution: tolerances.distribution,
            builds: builds.count,
            evaluations: rates.evaluations + builds.count,
            failures: builds.failures,
            infeasible: builds.infeasible,
            together: builds.together(),
            warnings,
            bands,
            constraints,
            interrupted: builds.count < count,
        };
        Ok(ToleranceAnalysis { toleranced, summary, nominal: rates.response, builds, blame })
    }
}

impl Toleranced {
    /// Checks a tolerance analysis without starting it, and returns its number of builds.
    pub fn check_builds(&self, options: ToleranceOptions) -> Result<usize, input::Error> {
        self.check()?;
        let usual = if self.study.simulator().is_some() { OUTSIDE_BUILDS } else { USUAL_BUILDS };
        checked_count("builds", options.builds.unwrap_or(usual))
    }
}

/// How the builds fare against each band, and then against each constraint.
fn checks_of(
    toleranced @ Toleranced { study, tolerances, .. }: &Toleranced,
    builds: &Builds,
    rates: &Rates,
    blame: &[Blame],
) -> IndexMap<String, Check> {
    let (passed, rows) =
        (checks_passed(study.definition(), &rates.response), toleranced.row_labels());
    let check = |(index, Blame { row, shares }): (usize, &Blame)| {
        let mut named: Vec<_> = tolerances.list.iter().zip(shares.iter().copied()).collect();
        named.sort_by(|a, b| b.1.total_cmp(&a.1));
        let named = named.into_iter().take(MOST_BLAMED).filter(|(_, share)| *share >= LEAST_BLAME);
        Check {
            nominal_passes: passed[index],
            own: builds.of_check(index),
            at: rows[*row].at,
            blame: named.map(|(tolerance, share)| (tolerance.name.clone(), share)).collect(),
        }
    };
    toleranced.check_names().into_iter().cloned().zip(blame.iter().enumerate().map(check)).collect()
}

fn warnings_of<'a>(builds: &Builds, checks: impl Iterator<Item = &'a Check>) -> Vec<String> {
    let missed = checks.filter(|check| !check.nominal_passes).count();
    let nominal = (missed > 0).then(|| {
        format!(
            "the design itself misses {missed} of its bands and constraints, which no tolerance \
             is to blame for; optimize it first, and study the result"
        )
    });
    let failed = builds.first_failure.iter().map(|first| {
        format!(
            "{} builds have no result and count as rejects; the first: {first}",
            builds.failures
        )
    });
    nominal.into_iter().chain(failed).collect()
}

impl ToleranceSummary {
    /// The bands, and then the constraints.
    pub fn checks(&self) -> impl Iterator<Item = (&String, &Check)> {
        self.bands.iter().chain(&self.constraints)
    }
}

impl ToleranceAnalysis {
    /// For each sample and constraint: its band, the design's own value, and the spread of the builds.
    fn envelopes(&self) -> Frame {
        let rows = self.toleranced.row_labels();
        let (mut lower, mut upper) = (vec![f64::NAN; rows.len()], vec![f64::NAN; rows.len()]);
        let targets = self.toleranced.study.targets().iter();
        let limits =
            targets.flat_map(|target| target.inputs.iter().map(|&at| target.limits_at(at)));
        for (row, limits) in limits.enumerate() {
            (lower[row], upper[row]) = (limits.lower, limits.upper);
        }
        let over_builds = |figure: fn(&Envelope) -> f64| self.builds.envelopes.iter().map(figure);
        Frame::default()
            .texts("target", rows.iter().map(|row| row.name))
            .numbers("at", rows.iter().map(|row| row.at.unwrap_or(f64::NAN)))
            .numbers("lower", lower)
            .numbers("upper", upper)
            .numbers("nominal", self.nominal[..rows.len()].iter().copied())
            .numbers("least", over_builds(|all| all.least))
            .numbers("most", over_builds(|all| all.most))
            .numbers("mean", over_builds(|all| all.mean))
            .numbers("deviation", over_builds(Envelope::deviation))
    }

    fn yields(&self) -> Frame {
        let checks = self.summary.checks().map(|(name, check)| (name.as_str(), check.own));
        let rows: Vec<_> = [("all", self.summary.together)].into_iter().chain(checks).collect();
        Frame::default()
            .texts("target", rows.iter().map(|(name, _)| *name))
            .numbers("yield", rows.iter().map(|(_, own)| own.share))
            .numbers("yield_lower_95", rows.iter().map(|(_, own)| own.interval[0]))
            .numbers("yield_upper_95", rows.iter().map(|(_, own)| own.interval[1]))
    }

    /// Each tolerance's share of the variance of each band and constraint.
    fn blame_shares(&self) -> Frame {
        let sources = self.toleranced.tolerances.list.iter().map(|tolerance| &tolerance.name);
        let checks = self.toleranced.check_names().into_iter().zip(&self.blame);
        checks.fold(Frame::default().texts("tolerance", sources), |frame, (name, blame)| {
            frame.numbers(name, blame.shares.iter().copied())
        })
    }
}

impl Tables for ToleranceAnalysis {
    fn tables(&self) -> Vec<(String, Frame)> {
        vec![
            ("envelopes".into(), self.envelopes()),
            ("yield".into(), self.yields()),
            ("blame".into(), self.blame_shares()),
        ]
    }
}
