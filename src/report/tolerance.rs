//! The report of `jounce tolerance`, and the yields in that of `optimize`.

use search::Problem;
use search::tolerance::{Blame, Builds, Envelope, Yield};
use study::{Study, ToleranceAnalysis, ToleranceSummary, Toleranced, YieldSummary};

use super::chart::Series;
use super::corner::target_chart;
use super::lineup::figure_cells;
use super::page::{Block, Figure, Layer, Page, Section, Tone};
use super::sensitivity::{HeatRow, design_name, design_values, heat_map, short_names};
use super::study_words::{self, BUILDS_INTERRUPTED, HOW_BLAME_DIFFERS};
use super::table::{Cell, Row, Table, count, significant};
use super::units;

/// The heat map leaves out a tolerance that has less of every band's variance.
const LEAST_BLAME: f64 = 0.005;

/// The page of a tolerance study: the yield, each curve's envelope, and what is to blame.
pub fn tolerance(result: &ToleranceAnalysis) -> String {
    let ToleranceAnalysis { toleranced, summary, nominal, builds, blame } = result;
    let (study, definition) = (&toleranced.study, toleranced.study.definition());
    let curves = study.targets().iter().zip(definition.curves()).zip(summary.bands.values());
    let charts = curves.filter(|((target, _), _)| !target.is_single()).map(
        |((target, (_, rows)), check)| {
            let (mut chart, x) = (target_chart(target), &target.inputs);
            let edge = |of: fn(&Envelope) -> f64| {
                Vec::from_iter(builds.envelopes[rows.clone()].iter().map(of))
            };
            let (below, above) =
                (edge(|it| it.mean - it.deviation()), edge(|it| it.mean + it.deviation()));
            chart.add(Series::target_band(
                target,
                [edge(|it| it.least), edge(|it| it.most)].concat().into_iter(),
            ));
            chart.add(
                Series::spread("All builds", x, &edge(|it| it.least), &edge(|it| it.most))
                    .in_layer(0),
            );
            chart.add(Series::spread("Mean ± one deviation", x, &below, &above).in_layer(0));
            chart.add(Series::line("The design", x, &nominal[rows]).in_layer(0));
            chart.subtitle += &format!(": {} pass", percent(check.own.share));
            chart
        },
    );
    let key = "The band is green, and the line is the design itself. The light area holds every build, \
               and the darker one is their mean plus and minus one standard deviation.";
    let envelopes = [Block::text(key), Block::Charts(charts.collect())];

    let corners = if summary.independent_corners { INDEPENDENT } else { MIRRORED };
    let sections = [
        Section::new("Verdict", verdict(summary)),
        Section::new(
            "Envelopes",
            envelopes
                .into_iter()
                .filter(|_| study.targets().iter().any(|target| !target.is_single())),
        ),
        Section::new("Figures", scatter_of_figures(result)),
        Section::new(
            "Yields",
            [Block::text(HOW_BLAME_DIFFERS), Block::Table(yields(study, summary))],
        ),
        Section::new("Left against right", alignment(summary)),
        Section::new("Blame", blame_map(toleranced, builds, blame)),
        design_values(study),
        Section::new(
            "Definitions",
            (study.suspension().into_iter().flat_map(|_| [BUILD, corners]))
                .chain([YIELD])
                .map(Block::text),
        ),
    ];
    let layers = vec![Layer { name: "Builds".into(), shown: true, baseline: false }];
    Page::new("Tolerance study", study.source().path(), layers, sections).render()
}

/// How each target that is one number scatters, if the study has any.
fn scatter_of_figures(result: &ToleranceAnalysis) -> Option<Block> {
    let study = &result.toleranced.study;
    let targets = study.targets().iter().zip(study.definition().curves());
    let rows = targets.filter(|(target, _)| target.is_single()).map(|(target, (_, rows))| {
        let (nominal, built) = (result.nominal[rows.start], &result.builds.envelopes[rows.start]);
        let numbers = [nominal, built.mean, built.deviation(), built.least, built.most];
        let mut cells = figure_cells(target);
        cells.extend(numbers.map(|number| Cell::number(significant(number))));
        Row { cells, layers: Vec::new() }
    });
    let rows = Vec::from_iter(rows);
    let columns =
        ["Figure", "Unit", "Wanted", "Design", "Mean", "Standard deviation", "Least", "Most"];
    (!rows.is_empty()).then(|| Block::Table(Table::new(&columns, &[], rows)))
}

fn blame_map(
    Toleranced { study, tolerances, .. }: &Toleranced,
    builds: &Builds,
    blame: &[Blame],
) -> [Block; 2] {
    let (definition, mut names) = (study.definition(), short_names(study));
    names.splice(
        definition.bands()..,
        definition.constraints.iter().map(|rule| rule.replace('_', " ")),
    );
    // A study may have dozens of constraints, of which few are near.
    let is_broken = |check: usize| builds.passed_by_check[check] + builds.failures < builds.count;
    let checks: Vec<_> =
        (0..blame.len()).filter(|&check| check < definition.bands() || is_broken(check)).collect();
    let columns: Vec<_> = checks.iter().map(|&check| names[check].clone()).collect();
    let rows = tolerances.list.iter().enumerate().filter_map(|(source, tolerance)| {
        let shares = || checks.iter().map(move |&check| blame[check].shares[source]);
        let rejects =
            checks.iter().map(|&check| (1 + builds.count - builds.passed_by_check[check]) as f64);
        let text = |share: f64| match share {
            LEAST_BLAME.. => format!("{:.0}%", 100.0 * share),
            _ => String::new(),
        };
        shares().any(|share| share >= LEAST_BLAME).then(|| HeatRow {
            name: tolerance.name.clone(),
            weight: shares().zip(rejects).map(|(share, rejects)| share * rejects).sum(),
            cells: shares().map(|share| (share, text(share))).collect(),
        })
    });
    let key = "Each tolerance's share of a curve's variance, at the sample where its band is most \
               at risk. Halving a tolerance takes away three quarters of its part. Those behind \
               the most rejects come first. A constraint is shown if a build breaks it.";
    [Block::text(key), heat_map("Tolerance", &columns, rows.collect())]
}

fn verdict(summary: &ToleranceSummary) -> Vec<Block> {
    let weakest = summary.checks().min_by(|a, b| a.1.own.share.total_cmp(&b.1.own.share));
    let weakest = weakest.map(|(name, check)| Figure {
        label: "Lowest single yield",
        value: percent(check.own.share),
        remark: name.clone(),
        tone: None,
    });
    let builds = Figure {
        label: "Builds",
        value: count(summary.builds),
        remark: format!(
            "{} with no result, {} break a constraint; seed {}",
            count(summary.failures),
            count(summary.infeasible),
            summary.seed
        ),
        tone: None,
    };
    let together = figure("Yield of all together", &summary.together);
    let figures = [together].into_iter().chain(weakest).chain([builds]).collect();
    let mut blocks = vec![
        Block::Figures(figures),
        design_name(&summary.design),
        Block::Text(format!("Tolerances: {}.", summary.tolerances)),
    ];
    blocks.extend(summary.interrupted.then(|| Block::notice(Tone::Bad, BUILDS_INTERRUPTED)));
    blocks.extend(summary.warnings.iter().map(|text| Block::notice(Tone::Warning, text)));
    blocks
}

/// The spread of the cross angles, if the corners have errors of their own.
fn alignment(summary: &ToleranceSummary) -> Option<Block> {
    let rows = summary.alignment.values().map(|it| {
        let [mean, deviation, least, most] =
            [it.mean, it.deviation, it.least, it.most].map(|value| Cell::fixed(value, 3));
        Row::from([Cell::text(it.label), mean, deviation, least, most])
    });
    let heads = ["At rest (deg)", "Mean", "Standard deviation", "Least", "Most"];
    summary.independent_corners.then(|| Block::Table(Table::new(&heads, &[], rows)))
}

fn yields(study: &Study, summary: &ToleranceSummary) -> Table {
    let rows = summary.checks().map(|(name, check)| {
        let (tone, word) =
            if check.nominal_passes { (Tone::Good, "passes") } else { (Tone::Bad, "misses") };
        Row::from([
            Cell::text(name),
            Cell::text(word).with_tone(tone),
            Cell::number(percent(check.own.share)),
            Cell::number(interval(&check.own)),
            Cell::number(units::place(
                check.at,
                study.targets().iter().find(|it| it.name == *name),
            )),
            Cell::text(study_words::blame(check)),
        ])
    });
    Table::new(&["Target", "Design", "Yield", "95% interval", "At risk at", "To blame"], &[], rows)
}

/// The design of the highest yield beside the best and the best centered one.
pub(super) fn highest_yield(summary: &YieldSummary) -> Section {
    let designs = [&summary.optimized, &summary.best, &summary.best_centered];
    let builds = Figure {
        label: "Fresh builds of each",
        value: count(summary.builds),
        remark: "None had a part in finding any of the designs".into(),
        tone: None,
    };
    let titles = ["Highest yield", "Best", "Best centered"];
    let figures = titles.into_iter().zip(designs).map(|(title, own)| figure(title, &own.together));
    let figures = figures.chain([builds]).collect();
    let rows = summary.optimized.each.keys().map(|name| {
        let [highest, best, centered] = designs.map(|own| Cell::number(percent(own.each[name])));
        Row::from([Cell::text(name), highest, best, centered])
    });
    let text = format!(
        "The share of builds that pass every band and constraint together. Tolerances: {}. The design is in {}.",
        summary.tolerances, summary.file
    );
    let waived = (!summary.waived.is_empty()).then(|| {
        let message = format!(
            "these yields leave out what the search did not meet: {}",
            summary.waived.join(", ")
        );
        Block::notice(Tone::Warning, &message)
    });
    let table = Table::new(&[&["Yield of each alone"], &titles[..]].concat(), &[], rows);
    let blocks = [Block::Figures(figures), Block::Text(text)].into_iter().chain(waived);
    Section::new("Yield", blocks.chain([Block::Table(table)]))
}

fn figure(label: &'static str, share: &Yield) -> Figure {
    let remark = format!("95% interval {}", interval(share));
    Figure { label, value: percent(share.share), remark, tone: None }
}

/// A share to a hundredth of a percent. Only all is 100.00%, and only none is 0.00%.
pub(crate) fn percent(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { share.clamp(1e-4, 1.0 - 1e-4) } else { share };
    format!("{:.2}%", 100.0 * shown)
}

pub(crate) fn interval(share: &Yield) -> String {
    share.interval.map(percent).join(" to ")
}

const BUILD: &str = "In a build, each hard point is off by its own error, the links are made to fit \
    between the points where they are, and toe and camber are then set as the file says.";
const INDEPENDENT: &str = "Each corner has errors of its own. On a symmetric design, a build passes \
    a band or a constraint only if both wheels do, and the envelopes hold both wheels' curves.";
const MIRRORED: &str = "Both corners have the same errors, mirrored.";
const YIELD: &str = "A build passes a band if its whole curve lies inside. One that locks up or has \
    no result passes nothing, and is in no envelope. Intervals are Wilson's, and cover the chance \
    of the draw alone.";
