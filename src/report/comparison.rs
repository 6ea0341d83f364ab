//! The parts of a report that show a search, whatever its problem is.

use search::choice::Chosen;
use search::{Definition, Merit, Progress, Run};
use study::Study;

use super::chart::{Axis, Chart, Coordinate, Parallel, Series};
use super::lineup::{Design, Lineup, bound_at, front_charts, score};
use super::page::{Block, Figure, Section, Tone, capitalized};
use super::table::{Cell, Row, Table, count, significant};
use crate::jobs::optimize::Summary;

/// A finished search, with the designs that it compares: the given one, the best, and each other
/// that has a role. They are the page's layers, in that order.
pub struct Comparison<'a, 'run> {
    run: &'a Run<'run>,
    definition: &'a Definition,
    chosen: &'a [Chosen],
    summary: &'a Summary,
    pub lineup: Lineup<'a>,
    /// Each layer's place among the chosen designs.
    places: Vec<Option<usize>>,
}

impl<'a, 'run> Comparison<'a, 'run> {
    pub fn new(
        study: &'a Study,
        run: &'a Run<'run>,
        chosen: &'a [Chosen],
        summary: &'a Summary,
    ) -> Self {
        let mut places: Vec<_> =
            (0..chosen.len()).filter(|&place| !chosen[place].roles.is_empty()).collect();
        places.sort_by_key(|&place| chosen[place].roles[0] as usize);
        let designs = places.iter().map(|&place| {
            let roles: Vec<_> = chosen[place].roles.iter().map(|role| role.name()).collect();
            let variables = run.history().design(chosen[place].row);
            Design::new(study, capitalized(&roles.join(", ")), variables)
        });
        let highest_yield = (summary.highest_yield.iter())
            .map(|found| Design::new(study, "Highest yield".into(), found.design.clone()));
        let lineup = Lineup::new(study, designs.chain(highest_yield));
        let places = [None].into_iter().chain(places.into_iter().map(Some));
        let places = places.chain(summary.highest_yield.as_ref().map(|_| None)).collect();
        Self { run, definition: run.definition(), chosen, summary, lineup, places }
    }

    /// The variables of each layer but the first.
    pub fn designs_after(&self) -> impl Iterator<Item = &[f64]> {
        self.lineup.designs[1..].iter().map(|design| design.variables.as_slice())
    }

    /// The key figures, and whatever qualifies them.
    pub fn verdict(&self) -> Vec<Block> {
        let summary = self.summary;
        let mut blocks = vec![Block::Figures(self.figures())];
        if let Some(cause) = &summary.stopped {
            let message = format!("stopped early ({cause}): these are the best designs up to then");
            blocks.push(Block::notice(Tone::Bad, &message));
        }
        blocks.extend(summary.misses().map(|miss| Block::notice(Tone::Bad, &miss)));
        blocks.extend(summary.warnings.iter().map(|text| Block::notice(Tone::Warning, text)));
        if let Some(first) = self.run.first_failure() {
            let message =
                format!("failed designs: {}; the first: {first}", count(summary.failures));
            blocks.push(Block::notice(Tone::Warning, &message));
        }
        blocks
    }

    fn figures(&self) -> Vec<Figure> {
        let (summary, before, best) =
            (self.summary, &self.lineup.designs[0], &self.lineup.designs[1]);
        let met_before = self.definition.curves().filter(|(objective, rows)| {
            let curve = &before.response[rows.clone()];
            objective.band.as_ref().is_some_and(|band| score(band, curve).1 <= 1.0)
        });
        let mean_before =
            self.definition.score(&before.response).map_or(f64::NAN, |s| s.merit.mean_objective);
        let figure = |label, value, remark| Figure { label, value, remark, tone: None };
        let bands = Figure {
            label: "Bands met",
            value: format!("{} of {}", summary.targets_met, summary.targets),
            remark: format!("{} before", met_before.count()),
            tone: Some(if summary.targets_met == summary.targets { Tone::Good } else { Tone::Bad }),
        };
        let mut search = format!("{}, seed {}", summary.method.name(), summary.seed);
        if let Some(first) = summary.evaluations_to_meet_targets {
            search += &format!("; all bands met after {}", count(first));
        }
        let at_bounds = (self.definition.variables.iter().zip(&best.variables))
            .filter(|(variable, value)| bound_at(variable.to_unit(**value)).is_some());
        let others = [
            figure(
                "Mean objective",
                significant(self.merit(&self.chosen[0]).mean_objective),
                format!("{} before", significant(mean_before)),
            ),
            figure(
                self.moved_title(),
                significant(self.definition.distance_moved(&best.variables)),
                format!("{} of {} variables at a bound", at_bounds.count(), best.variables.len()),
            ),
            figure("Evaluations", count(summary.evaluations), search),
        ];
        (summary.targets > 0).then_some(bands).into_iter().chain(others).collect()
    }

    /// The chosen designs' plain objectives, each against the next.
    pub fn front(&self) -> Section {
        let charts = front_charts(self.definition).into_iter().map(|(pair, mut chart)| {
            let point = |chosen: &Chosen| {
                let values = self.run.history().objectives(chosen.row);
                (values[pair[0]], values[pair[1]])
            };
            chart.add(Series::points(
                "Pareto-optimal",
                self.chosen.iter().filter(|chosen| chosen.k >= 0).map(point),
            ));
            for (layer, design) in self.lineup.designs.iter().enumerate() {
                chart.add(
                    Series::points(
                        &design.name,
                        self.places[layer].map(|place| point(&self.chosen[place])),
                    )
                    .in_layer(layer),
                );
            }
            chart
        });
        Section::new("Front", (charts.len() > 0).then(|| Block::Charts(charts.collect())))
    }

    /// The designs that stand out, side by side.
    pub fn choices(&self) -> Section {
        let rows = self.summary.choices.iter().map(|(role, choice)| {
            Row::from([
                Cell::text(capitalized(role)),
                Cell::text(&choice.file),
                Cell::number(choice.targets_met.to_string()),
                Cell::number(choice.k.to_string()),
                Cell::number(significant(choice.mean_objective)),
                Cell::fixed(choice.worst_residual, 2),
                Cell::number(significant(choice.moved)),
            ])
        });
        let moved = self.moved_title();
        let columns =
            ["Design", "File", "Bands met", "k", "Mean objective", "Worst residual", moved];
        Section::new("Choices", [Block::Table(Table::new(&columns, &[], rows))])
    }

    /// The best so far against the evaluations spent, and the trade-off that it led to.
    pub fn convergence(&self) -> Section {
        let stages = || self.run.improvements().iter().chain([self.run.progress()]);
        let spent: Vec<_> = stages().map(|stage| stage.evaluations as f64).collect();
        let chart = |title: &str, y: Axis, figure: fn(&Progress) -> Option<f64>| {
            let values: Vec<_> = stages().map(|stage| figure(stage).unwrap_or(f64::NAN)).collect();
            let x = Axis { logarithmic: true, ..Axis::new("Evaluations") };
            let mut chart = Chart::new(title, x, y);
            chart.add(Series::steps(title, &spent, &values));
            chart
        };
        let mut charts = Vec::new();
        if self.summary.targets > 0 {
            let bands = self.summary.targets as f64;
            let y = Axis { range: Some([-0.05 * bands, 1.05 * bands]), ..Axis::default() };
            charts.push(chart("Most bands met", y, |stage| Some(stage.best?.bands_met as f64)));
        }
        let logarithmic = self.summary.lowest_mean_objective.is_some_and(|lowest| lowest > 0.0);
        let y = Axis { logarithmic, ..Axis::default() };
        charts.push(chart("Lowest mean objective", y, |stage| stage.lowest_mean_objective));
        charts.push(self.trade_off());
        Section::new("Convergence", [Block::Charts(charts)])
    }

    fn trade_off(&self) -> Chart {
        let point = |chosen: &Chosen| {
            let moved = self.definition.distance_moved(&self.run.history().design(chosen.row));
            (moved, self.merit(chosen).mean_objective)
        };
        let (x, y) = (Axis::new(self.moved_title()), Axis::new("Mean objective"));
        let mut chart = Chart::new("Top designs: objective against movement", x, y);
        chart.add(Series::points("Top designs", self.chosen.iter().map(point)));
        for (layer, design) in self.lineup.designs.iter().enumerate() {
            let marked = self.places[layer].map(|place| point(&self.chosen[place]));
            chart.add(Series::points(&design.name, marked).in_layer(layer));
        }
        chart
    }

    /// The chosen designs in parallel coordinates: their objectives, and their variables.
    pub fn top_designs(&self) -> Section {
        let history = self.run.history();
        let axis = |title: &str, range, value: &dyn Fn(&Chosen) -> f64| {
            Coordinate::new(title, range, self.chosen.iter().map(value))
        };
        let mut scores = vec![
            axis("targets_met", None, &|chosen| self.merit(chosen).bands_met as f64),
            axis("k", None, &|chosen| chosen.k.into()),
            axis("mean_objective", None, &|chosen| self.merit(chosen).mean_objective),
        ];
        scores.extend(self.definition.objectives.iter().enumerate().map(|(index, objective)| {
            axis(&objective.name, None, &|chosen| history.objectives(chosen.row)[index])
        }));
        let variables = self.definition.variables.iter().enumerate().map(|(index, variable)| {
            let bounds = Some([variable.lower, variable.upper]);
            axis(&variable.name, bounds, &|chosen| history.design(chosen.row)[index])
        });
        let parallel = Parallel {
            table: "designs.csv",
            panels: vec![scores, variables.collect()],
            layer_rows: self.places.clone(),
        };
        let key = "Each line is a design. The upper panel has its scores, where a lower objective \
                   is better; the lower has its variables between their bounds.";
        Section::new("Top designs", [Block::text(key), Block::Parallel(parallel)])
    }

    /// The terms by which designs are compared.
    pub fn definitions() -> [Block; 1] {
        let rows = TERMS.map(|term| Row::from(term.map(Cell::text)));
        [Block::Table(Table::new(&["Term", "Meaning"], &[], rows))]
    }

    fn merit(&self, chosen: &Chosen) -> Merit {
        self.run.history().merits()[chosen.row]
    }

    fn moved_title(&self) -> &'static str {
        if self.definition.variables.iter().any(|variable| variable.hard_point.is_some()) {
            "Points moved (mm RMS)"
        } else {
            "Moved (share of range, RMS)"
        }
    }
}

const TERMS: [[&str; 2]; 10] = [
    ["Before", "The design as its file gives it."],
    [
        "Residual",
        "A sample's distance from the middle of its band, in half-widths. A band is met when the \
         worst residual of the curve is at most 1.",
    ],
    [
        "Objective",
        "The mean of ν over a curve's samples; lower is better. Inside the band ν is the squared \
         residual: 0 at the middle and 1 on an edge. At a distance d outside, ν = 10 − 9 exp(−d/λ), \
         where λ is twice the band's greatest width. These are eq. 11 and 12 of “An Application of \
         Reinforcement Learning to the Optimal Design of Road Vehicle Suspension Systems”.",
    ],
    [
        "k",
        "How many objectives can be ignored, whichever they are, with the design still \
         Pareto-optimal. Higher is a better all-rounder; 0 is merely Pareto-optimal, and −1 is \
         dominated. It is relative to the designs that were ranked together, so it cannot be \
         compared between runs.",
    ],
    [
        "Best",
        "The design that meets the most bands; then the highest k; then the lowest mean objective.",
    ],
    [
        "Best centered",
        "Of those that meet as many bands, the one with the smallest worst residual.",
    ],
    [
        "Least moved",
        "Of those that meet as many bands, the one nearest to where the search started.",
    ],
    ["Lowest mean", "The design with the lowest mean objective, whatever bands it meets."],
    [
        "Moved",
        "The root mean square of the distances that the variable hard points moved; with none, of \
         the variables' changes as shares of their ranges.",
    ],
    [
        "At a bound",
        "Within 0.1% of the variable's range from it. More room there may give a better design.",
    ],
];
