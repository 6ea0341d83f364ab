//! The report of `jounce compare`. Its layers are the given design and each method.

use search::surrogate::Phases;
use search::{Definition, Problem, Progress};
use study::{Contest, ContestDesign, ContestSummary, MethodSummary, OverRuns, RunSummary};

use super::chart::{Axis, Chart, Series};
use super::corner;
use super::lineup::{Design, Lineup, front_charts};
use super::optimization_sections::OptimizationSections;
use super::page::{Block, Page, Section, Tone};
use super::study_words;
use super::table::{Cell, Row, Table, count, fixed, significant};

/// How many of each method's designs are drawn in the hard points' boxes.
const IN_BOXES: usize = 50;
/// How many are drawn on a front at most.
const ON_FRONT: usize = 1000;

/// The sections of a comparison's page.
struct Sections<'a> {
    definition: &'a Definition,
    ranked: &'a [ContestDesign],
    summary: &'a ContestSummary,
}

/// The page of a comparison of methods.
pub fn contest(Contest { study, summary, designs }: &Contest) -> String {
    let contest = Sections { definition: study.definition(), ranked: designs, summary };
    let tops = contest.methods().map(|(_, name, _)| {
        (name.to_owned(), contest.designs_of(name).next().map(|top| top.design.clone()))
    });
    let lineup = Lineup::new(study, tops);
    let curves = study.targets().iter().enumerate().filter(|(_, target)| !target.is_single()).map(
        |(objective, target)| {
            let mut chart = corner::target_chart(target);
            lineup.draw_band(&mut chart, objective);
            chart
        },
    );
    let sections = [
        contest.verdict(),
        contest.optimality(),
        contest.front(),
        charted("Curves", "Each method's top design against the bands.", curves.collect()),
        lineup.figures(),
        lineup.objectives(),
        lineup.constraints(&[]),
        contest.hard_points(&lineup.designs[0]),
        lineup.variables(),
        contest.effort(study.simulator().is_some()),
        Section::new("Definitions", OptimizationSections::definitions()),
    ];
    let layers = lineup.layers(usize::MAX);
    Page::new("Methods compared", study.source().path(), layers, sections).render()
}

/// Charts under their key, or nothing if there are none.
fn charted(title: &str, key: &str, charts: Vec<Chart>) -> Section {
    let blocks = (!charts.is_empty()).then(|| [Block::text(key), Block::Charts(charts)]);
    Section::new(title, blocks.into_iter().flatten())
}

impl Sections<'_> {
    /// Each method with its layer and name.
    fn methods(&self) -> impl Iterator<Item = (usize, &'static str, &MethodSummary)> {
        (1..).zip(&self.summary.methods).map(|(layer, (name, method))| (layer, *name, method))
    }

    /// A method's pooled designs, best first.
    fn designs_of(&self, name: &'static str) -> impl Iterator<Item = &ContestDesign> + Clone {
        self.ranked.iter().filter(move |design| design.entrant.name() == name)
    }

    fn verdict(&self) -> Section {
        let summary = self.summary;
        let rows = self.methods().map(|(_, name, method)| {
            let to_meet = method
                .over_runs(f64::INFINITY, |run| Some(run.evaluations_to_meet_targets? as f64));
            let bands =
                [spanned(method.bands_met(), |met| met.to_string()), spanned(to_meet, counted)];
            let optimal = method.designs_by_k.iter().sum();
            let top = method.top.as_ref().map_or("every design failed".to_owned(), |top| {
                let k = top.k.map_or("infeasible".to_owned(), |k| format!("k = {k}"));
                format!("{}: seed {}, {k}", top.file, top.seed)
            });
            let mut cells = vec![Cell::text(name), Cell::number(method.runs.len().to_string())];
            cells.extend(bands.into_iter().filter(|_| summary.targets > 0));
            cells.extend([
                spanned(method.lowest_mean(), significant),
                Cell::number(method.highest_k()),
                Cell::number(format!(
                    "{} of {}",
                    count(optimal),
                    count(self.designs_of(name).count())
                )),
                Cell::text(top),
            ]);
            Row { cells, layers: Vec::new() }
        });
        let bands = format!("Bands met, of {}", summary.targets);
        let mut columns = vec!["Method", "Runs"];
        columns.extend([&bands, "Evaluations to meet all"].iter().filter(|_| summary.targets > 0));
        columns.extend(["Lowest mean objective", "Highest k", "Pareto-optimal", "Top design"]);
        let key = format!(
            "Each run could give {} designs to the real model{}. A figure is the median over the \
             runs, with their range. k is taken among the {} different designs that the runs offer.",
            count(summary.evaluations),
            if summary.surrogate { ", and each method searched a surrogate" } else { "" },
            count(summary.pooled_designs),
        );
        let early = summary.stopped.iter().map(|cause| {
            let message = format!("stopped early ({cause}): some methods may have had fewer runs");
            Block::notice(Tone::Bad, &message)
        });
        let failed =
            study_words::contest_failures(summary).map(|text| Block::notice(Tone::Warning, &text));
        let table = Block::Table(Table::new(&columns, &[], rows));
        Section::new("Verdict", early.chain(failed).chain([Block::Text(key), table]))
    }

    /// The paper's Figure 7, and how soon the methods get there.
    fn optimality(&self) -> Section {
        let y = Axis { logarithmic: true, ..Axis::new("Designs") };
        let mut levels = Chart::new("Pareto-optimal designs by k", Axis::new("k in the pool"), y);
        for (layer, name, method) in self.methods() {
            let bars = (0..).zip(&method.designs_by_k).map(|(k, &n)| (f64::from(k), n as f64));
            levels.add(Series::bars(name, bars).in_layer(layer));
        }
        let mut charts = vec![levels];
        if self.summary.targets > 0 {
            charts.push(self.convergence("Most bands met", Axis::default(), 0.0, |stage| {
                stage.best.filter(|best| best.is_feasible()).map(|best| best.bands_met as f64)
            }));
        }
        let logarithmic = self.methods().all(|(_, _, method)| method.lowest_mean().least > 0.0);
        let (y, title) = (Axis { logarithmic, ..Axis::default() }, "Lowest mean objective");
        charts.push(self.convergence(title, y, f64::INFINITY, |stage| stage.lowest_mean_objective));
        Section::new("Optimality", [Block::Charts(charts)])
    }

    fn convergence(
        &self,
        title: &str,
        y: Axis,
        missing: f64,
        figure: fn(&Progress) -> Option<f64>,
    ) -> Chart {
        let mut chart =
            Chart::new(title, Axis { logarithmic: true, ..Axis::new("Evaluations") }, y);
        chart.subtitle = "Median over the runs".to_owned();
        let budget = self.summary.evaluations as f64;
        let spent: Vec<_> =
            (0..=100).map(|step| budget.powf(f64::from(step) / 100.0).round()).collect();
        for (layer, name, method) in self.methods() {
            let median = |&spent: &f64| {
                let at = |run: &RunSummary| {
                    figure(
                        run.improvements.iter().rfind(|stage| stage.evaluations as f64 <= spent)?,
                    )
                };
                method.over_runs(missing, at).median
            };
            let medians: Vec<_> = spent.iter().map(median).collect();
            chart.add(Series::steps(name, &spent, &medians).in_layer(layer));
        }
        chart
    }

    /// Plain objectives, each against the next.
    fn front(&self) -> Section {
        let charts = front_charts(self.definition).into_iter().map(|([x, y], mut chart)| {
            for (layer, name, _) in self.methods() {
                let optimal = self.designs_of(name).filter(|design| design.k >= Some(0));
                let step = optimal.clone().count().div_ceil(ON_FRONT).max(1);
                let rows = optimal.step_by(step).map(|design| &design.score.objectives);
                chart.add(Series::cloud(name, rows.map(|row| (row[x], row[y]))).in_layer(layer));
            }
            chart
        });
        charted("Front", "The designs that no pooled design dominates.", charts.collect())
    }

    /// The paper's Figure 9: each hard point's box, seen along its axes.
    fn hard_points(&self, given: &Design) -> Section {
        let variables = &self.definition.variables;
        let pairs = (1..variables.len()).map(|second| [second - 1, second]).filter(|&[x, y]| {
            variables[x].hard_point.is_some() && variables[x].hard_point == variables[y].hard_point
        });
        let charts = pairs.map(|[x, y]| {
            let [(point, across), (_, up)] =
                [x, y].map(|index| variables[index].name.rsplit_once('.').unwrap_or_default());
            let [across, up] = [across, up].map(|axis| Axis::new(format!("{axis} (mm)")));
            let mut chart = Chart::new(point.trim_start_matches("points."), across, up);
            let (lower, upper) = ([variables[y].lower; 2], [variables[y].upper; 2]);
            chart.add(
                Series::band(&[variables[x].lower, variables[x].upper], &lower, &upper)
                    .named("Bounds"),
            );
            let before = [(given.variables[x], given.variables[y])];
            chart.add(Series::points(&given.name, before).in_layer(0));
            for (layer, name, _) in self.methods() {
                let top = self.designs_of(name).take(IN_BOXES);
                let designs = top.map(|pooled| &pooled.design);
                chart.add(Series::cloud(name, designs.map(|at| (at[x], at[y]))).in_layer(layer));
            }
            chart
        });
        let key =
            format!("Each method's top {IN_BOXES} designs, within each point's shaded bounds.");
        charted("Hard points", &key, charts.collect())
    }

    /// The paper's Table 5.
    fn effort(&self, is_outside: bool) -> Section {
        let row =
            |title: &str, shown: fn(f64) -> String, figure: &dyn Fn(&RunSummary) -> Option<f64>| {
                let cells = self.methods().map(|(_, _, method)| {
                    let median = method.over_runs(f64::NAN, figure).median;
                    Cell::number(if median.is_nan() { "–".to_owned() } else { shown(median) })
                });
                Row {
                    cells: [Cell::text(title)].into_iter().chain(cells).collect(),
                    layers: Vec::new(),
                }
            };
        let phase = |title, shown, figure: fn(Phases) -> f64| {
            self.summary.surrogate.then(|| row(title, shown, &|run| run.phases.map(figure)))
        };
        let rows = [
            Some(row("Simulating (s)", seconds, &|run| Some(run.simulation_seconds))),
            phase("… the sample (s)", seconds, |phases| phases.sample.seconds),
            phase("… for validation (s)", seconds, |phases| phases.validation.seconds),
            phase("Training surrogates (s)", seconds, |phases| phases.training.seconds),
            Some(row("The method's own work (s)", seconds, &|run| Some(run.own_seconds()))),
            Some(row("Total (s)", seconds, &|run| Some(run.seconds))),
            Some(row("Designs simulated", counted, &|run| Some(run.evaluations as f64))),
            phase("… for the sample", counted, |phases| phases.sample.designs as f64),
            phase("… for validation", counted, |phases| phases.validation.designs as f64),
            phase("Designs predicted", counted, |phases| phases.search.designs as f64),
        ];
        let mut columns = vec!["Median of a run"];
        columns.extend(self.summary.methods.keys());
        let stored = is_outside.then(|| {
            Block::text("A design that an earlier run simulated counts again, but takes no time.")
        });
        let table = Table::new(&columns, &[], rows.into_iter().flatten());
        Section::new("Effort", stored.into_iter().chain([Block::Table(table)]))
    }
}

/// A median, with the range if there is one. What no run reached is infinite.
fn spanned(figure: OverRuns, shown: impl Fn(f64) -> String) -> Cell {
    let text = |value: f64| if value.is_finite() { shown(value) } else { "never".to_owned() };
    let [least, median, most] = [figure.least, figure.median, figure.greatest].map(text);
    Cell::number(if least == most { median } else { format!("{median} ({least} to {most})") })
}

fn counted(number: f64) -> String {
    count(number.round() as usize)
}

fn seconds(time: f64) -> String {
    fixed(time, 2)
}
