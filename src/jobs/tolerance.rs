//! `jounce tolerance`: how many builds of a design pass, and which tolerances are to blame.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use search::sampling::stream;
use search::sensitivity::Rates;
use search::tolerance::{Blame, Builds, Distribution, Yield, checks_passed};
use search::{Definition, Observer, Problem};
use serde::Serialize;
use study::Toleranced;
use table::Csv;

pub use super::at_design::AtDesign;
use super::at_design::{counting, failed_probes, measure_rates, no_result, rows_of};
use super::{Common, check_count};
use crate::report::percent;
use crate::{Error, report};

const ENVELOPES: &str = "envelopes.csv";
const YIELDS: &str = "yield.csv";
const BLAME: &str = "blame.csv";
const USUAL_BUILDS: usize = 100_000;
/// An outside simulator is taken to be slow.
const OUTSIDE_BUILDS: usize = 200;
/// The summary names this many tolerances for each band, if each has this share of the blame.
const NAMED: (usize, f64) = (3, 0.01);

/// Why this job and `sensitivity` may name different values for one band.
pub(crate) const HOW_BLAME_DIFFERS: &str = "\
Blame counts each value over its tolerance, at the one place in the sweep where the band is most
at risk, and so shows what to make more precisely. A sensitivity study may name other values: it
counts each variable over its whole design range, wherever in the sweep that variable acts most.";

/// What to build, and how many times.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The study and the design.
    #[command(flatten)]
    pub at: AtDesign,
    /// How many builds to simulate [default: 100000, or 200 on an outside simulator]
    #[arg(long, value_name = "N")]
    pub builds: Option<usize>,
}

/// The outcome of a tolerance study.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// The design that was studied, in words.
    pub design: String,
    /// The seed.
    pub seed: u64,
    /// The tolerances, in words.
    pub tolerances: String,
    /// Their distribution.
    pub distribution: Distribution,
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

/// Writes the curves' envelopes, the yields, the blame, the summary and the report.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let toleranced = options.at.read()?;
    toleranced.check()?;
    let Toleranced { study, tolerances, .. } = &toleranced;
    let usual = if study.simulator().is_some() { OUTSIDE_BUILDS } else { USUAL_BUILDS };
    let count = check_count("--builds", options.builds.unwrap_or(usual))?;
    let folder = options.at.start("tolerance", study, common, &[ENVELOPES, YIELDS, BLAME])?;

    let (design, definition) = (study.given_design(), study.definition());
    let probes = tolerances.probes(&design);
    let budget = 1 + 2 * probes.len() + count;
    let (rates, failures) =
        measure_rates(study, &design, &probes, &mut counting(observer, 0, budget))?;
    let (rng, watch) =
        (&mut stream(common.seed, 0), &mut counting(observer, rates.evaluations, budget));
    let builds =
        Builds::simulate(study, tolerances, &design, &[], count, rng, watch).map_err(no_result)?;
    if builds.failures == builds.count {
        let failed =
            builds.first_failure.map(|first| format!("every build fails; the first: {first}"));
        return Err(Error::NoResult(failed.unwrap_or("interrupted".into())));
    }

    let blame = builds.blame(definition, &rates);
    let mut bands = checks_of(&toleranced, &builds, &rates, &blame);
    let constraints = bands.split_off(definition.bands());
    let mut warnings = warnings_of(&builds, bands.values().chain(constraints.values()));
    warnings.extend(failed_probes(&rates, &failures));
    let summary = Summary {
        out: folder.path().to_owned(),
        design: options.at.name(study),
        seed: common.seed,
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
    folder.write(ENVELOPES, envelopes_table(&toleranced, &builds, &rates).as_str())?;
    folder.write(YIELDS, summary.yields_table().as_str())?;
    folder.write(BLAME, blame_table(&toleranced, &blame).as_str())?;
    folder.write_summary(&summary)?;
    let page = report::tolerance(&toleranced, &rates.response, &builds, &blame, &summary);
    folder.write("report.html", &page)?;
    Ok(summary)
}

/// The names of the bands, and then of the constraints.
pub(crate) fn names_of_checks(definition: &Definition) -> impl Iterator<Item = &String> {
    let bands = definition.objectives.iter().filter(|objective| objective.band.is_some());
    bands.map(|objective| &objective.name).chain(&definition.constraints)
}

fn checks_of(
    Toleranced { study, tolerances, .. }: &Toleranced,
    builds: &Builds,
    rates: &Rates,
    blame: &[Blame],
) -> IndexMap<String, Check> {
    let (passed, rows) = (checks_passed(study.definition(), &rates.response), rows_of(study));
    let check = |(index, Blame { row, shares }): (usize, &Blame)| {
        let mut named: Vec<_> = tolerances.list.iter().zip(shares.iter().copied()).collect();
        named.sort_by(|a, b| b.1.total_cmp(&a.1));
        let named = named.into_iter().take(NAMED.0).filter(|(_, share)| *share >= NAMED.1);
        Check {
            nominal_passes: passed[index],
            own: builds.of_check(index),
            at: rows[*row].1,
            blame: named.map(|(tolerance, share)| (tolerance.name.clone(), share)).collect(),
        }
    };
    names_of_checks(study.definition()).cloned().zip(blame.iter().enumerate().map(check)).collect()
}

fn warnings_of<'a>(builds: &Builds, checks: impl Iterator<Item = &'a Check>) -> Vec<String> {
    let missed = checks.filter(|check| !check.nominal_passes).count();
    let nominal = (missed > 0).then(|| {
        format!(
            "the design itself misses {missed} of its bands and constraints, which no tolerance \
             is to blame for; optimize it first, and give the result as --design"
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

fn envelopes_table(toleranced: &Toleranced, builds: &Builds, rates: &Rates) -> Csv {
    let mut table = Csv::with_header([
        "target",
        "at",
        "lower",
        "upper",
        "nominal",
        "least",
        "most",
        "mean",
        "deviation",
    ]);
    let mut edges = vec![[f64::NAN; 2]; rates.response.len()];
    for (objective, rows) in toleranced.study.definition().curves() {
        let Some(band) = &objective.band else { continue };
        edges.splice(rows, band.lower().iter().zip(band.upper()).map(|(&low, &high)| [low, high]));
    }
    for (row, (name, at)) in rows_of(&toleranced.study).into_iter().enumerate() {
        let all = &builds.envelopes[row];
        table.text(name).number(at.unwrap_or(f64::NAN)).numbers(&edges[row]);
        table
            .numbers(&[rates.response[row], all.least, all.most, all.mean, all.deviation()])
            .end_row();
    }
    table
}

fn blame_table(toleranced: &Toleranced, blame: &[Blame]) -> Csv {
    let checks = names_of_checks(toleranced.study.definition()).map(String::as_str);
    let mut table = Csv::with_header(["tolerance"].into_iter().chain(checks));
    for (source, tolerance) in toleranced.tolerances.list.iter().enumerate() {
        let shares: Vec<_> = blame.iter().map(|blame| blame.shares[source]).collect();
        table.text(&tolerance.name).numbers(&shares).end_row();
    }
    table
}

impl Summary {
    /// The bands, and then the constraints.
    pub(crate) fn checks(&self) -> impl Iterator<Item = (&String, &Check)> {
        self.bands.iter().chain(&self.constraints)
    }

    fn yields_table(&self) -> Csv {
        let mut table = Csv::with_header(["target", "yield", "yield_lower_95", "yield_upper_95"]);
        let checks = self.checks().map(|(name, check)| (name.as_str(), check.own));
        for (name, own) in [("all", self.together)].into_iter().chain(checks) {
            table.text(name).number(own.share).numbers(&own.interval).end_row();
        }
        table
    }
}

impl Check {
    /// The tolerances to blame, each with its share.
    pub(crate) fn blame_in_words(&self) -> String {
        let named = self.blame.iter().map(|(name, share)| {
            format!("{} {:.0}%", name.strip_prefix("points.").unwrap_or(name), 100.0 * share)
        });
        named.collect::<Vec<_>>().join(", ")
    }
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        self.interrupted.then(|| "interrupted; the results are of the builds so far".to_owned())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (share, interval) = (percent(self.together.share), report::interval(&self.together));
        writeln!(f, "Yield {share} of {} builds (95% interval {interval})", self.builds)?;
        writeln!(f, "  design: {}", self.design)?;
        writeln!(f, "  tolerances: {}", self.tolerances)?;
        if self.failures > 0 {
            writeln!(f, "  {} builds failed and count as rejects", self.failures)?;
        }
        if self.infeasible > 0 {
            writeln!(f, "  {} builds break a constraint and count as rejects", self.infeasible)?;
        }
        let width = self.checks().map(|(name, _)| name.len()).fold(6, usize::max);
        writeln!(f, "\n{:<width$}{:>9}  to blame, by share of the variance", "target", "yield")?;
        for (name, check) in self.checks() {
            let blame = match check.nominal_passes {
                true => check.blame_in_words(),
                false => "the design itself misses this".to_owned(),
            };
            writeln!(f, "{name:<width$}{:>9}  {blame}", percent(check.own.share))?;
        }
        writeln!(f, "\n{HOW_BLAME_DIFFERS}")?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
