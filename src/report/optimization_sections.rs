//! The parts of a report that show a search, whatever its problem is.

use search::selection::OfferedDesign;
use search::{Definition, Problem, Progress};
use study::{Optimization, OptimizationSummary, Study};

use super::chart::{Axis, Chart, Coordinate, Parallel, PickableDesigns, Series};
use super::lineup::{Design, Lineup, bound_at, front_charts};
use super::markup::capitalized;
use super::page::{Block, Figure, Section, Tone, Verdict};
use super::study_words;
use super::table::{Cell, Row, Table, count, significant};

/// The layer of the best design. The given design is the layer before it.
const BEST: usize = 1;

/// A finished search, with the designs that it compares: the given one, the best, and each other
/// that has a role. They are the page's layers, in that order.
pub struct OptimizationSections<'a> {
    study: &'a Study,
    definition: &'a Definition,
    found: &'a Optimization,
    offers: &'a [OfferedDesign],
    summary: &'a OptimizationSummary,
    pub lineup: Lineup<'a>,
    /// Each layer's place among the offered designs.
    places: Vec<Option<usize>>,
}

impl<'a> OptimizationSections<'a> {
    pub fn new(found: &'a Optimization) -> Self {
        let (study, summary) = (&found.study, &found.summary);
        let offers = &found.selection.designs;
        let mut places: Vec<_> =
            (0..offers.len()).filter(|&place| !offers[place].roles.is_empty()).collect();
        places.sort_by_key(|&place| offers[place].roles[0]);
        let designs = places.iter().map(|&place| {
            let roles: Vec<_> = offers[place].roles.iter().map(|role| role.name()).collect();
            (capitalized(&roles.join(", ")), Some(offers[place].design.clone()))
        });
        let highest_yield = (found.highest_yield.iter())
            .map(|found| ("Highest yield".into(), Some(found.design.clone())));
        let lineup = Lineup::new(study, designs.chain(highest_yield));
        let places = [None].into_iter().chain(places.into_iter().map(Some));
        let places = places.chain(found.highest_yield.as_ref().map(|_| None)).collect();
        Self { study, definition: study.definition(), found, offers, summary, lineup, places }
    }

    /// The variables of each layer but the first.
    pub fn designs_after(&self) -> impl Iterator<Item = &[f64]> {
        self.lineup.designs[BEST..].iter().map(|design| design.variables.as_slice())
    }

    /// A verdict on each layer, the given design last, and then what concerns the whole search.
    pub fn verdict(&self) -> Vec<Block> {
        let summary = self.summary;
        let mut blocks = Vec::new();
        if let Some(cause) = &summary.stopped {
            let message = format!("stopped early ({cause}): these are the best designs up to then");
            blocks.push(Block::notice(Tone::Bad, &message));
        }
        let layers = (BEST..self.lineup.designs.len()).chain([0]);
        blocks.extend(layers.map(|layer| {
            let figures = self.figures(&self.lineup.designs[layer]);
            Block::Verdict(Verdict { layer, figures, notices: self.notices(layer) })
        }));
        blocks
            .extend(study_words::failures(summary).map(|text| Block::notice(Tone::Warning, &text)));
        let (method, seed) = (summary.method.name(), summary.seed);
        let mut search = format!(
            "The method {method}, with seed {seed}, evaluated {} designs",
            count(summary.evaluations)
        );
        if let Some(first) = summary.evaluations_to_meet_targets {
            search += &format!(", and met every band after {}", count(first));
        }
        blocks.push(Block::Text(search + "."));
        blocks
    }

    /// What a layer misses and breaks. The best design has the causes, and the search's warnings.
    fn notices(&self, layer: usize) -> Vec<(Tone, String)> {
        let (summary, design) = (self.summary, &self.lineup.designs[layer]);
        if layer == 0 {
            return Vec::new();
        } else if layer == BEST {
            let effects: Vec<_> = study_words::side_effects(summary).collect();
            let effects = (!effects.is_empty())
                .then(|| format!("with no target, these moved a lot. {}", effects.join("; ")));
            let warnings = summary.warnings.iter().cloned().chain(effects);
            let misses = study_words::misses(summary).map(|miss| (Tone::Bad, miss));
            return misses.chain(warnings.map(|warning| (Tone::Warning, warning))).collect();
        }
        let bands = self.definition.objectives.iter().zip(&design.assessment.bands);
        let missed = bands.filter(|(_, band)| !band.is_met());
        missed.map(|(objective, _)| (Tone::Bad, format!("not met: {}", objective.name))).collect()
    }

    fn figures(&self, design: &Design) -> Vec<Figure> {
        let tally = |label, passed: usize, all: usize, remark| {
            let tone = Some(if passed == all { Tone::Good } else { Tone::Bad });
            (all > 0).then(|| Figure { label, value: format!("{passed} of {all}"), remark, tone })
        };
        let (bands, excesses) = (&design.assessment.bands, self.lineup.excesses(design));
        let kept = excesses
            .iter()
            .zip(&self.found.selection.active_margins)
            .filter(|(excess, _)| **excess <= 0.0);
        let active = kept.clone().filter(|(excess, near)| -**excess < **near).count();
        let mean = self
            .definition
            .score(&design.assessment.response)
            .map_or(f64::NAN, |it| it.merit.mean_objective);
        let at_bounds = (self.definition.variables.iter().zip(&design.variables))
            .filter(|(variable, value)| bound_at(variable.to_unit(**value)).is_some());
        let at_bounds =
            format!("{} of {} variables at a bound", at_bounds.count(), design.variables.len());
        let moved = significant(self.definition.distance_moved(&design.variables));
        let figures = [
            tally(
                "Bands met",
                design.assessment.bands_met(),
                bands.len(),
                "over the whole of each sweep".into(),
            ),
            tally("Constraints kept", kept.count(), excesses.len(), format!("{active} active")),
            Some(Figure {
                label: "Mean objective",
                value: significant(mean),
                remark: "lower is better".into(),
                tone: None,
            }),
            Some(Figure { label: self.moved_title(), value: moved, remark: at_bounds, tone: None }),
        ];
        figures.into_iter().flatten().collect()
    }

    /// The offered designs' plain objectives, each against the next.
    pub fn front(&self) -> Section {
        let charts = front_charts(self.definition).into_iter().map(|(pair, mut chart)| {
            let point = |offer: &OfferedDesign| {
                (offer.score.objectives[pair[0]], offer.score.objectives[pair[1]])
            };
            chart.add(Series::points(
                "Pareto-optimal",
                self.offers.iter().filter(|offer| offer.k >= 0).map(point),
            ));
            for (layer, design) in self.lineup.designs.iter().enumerate() {
                chart.add(
                    Series::points(
                        &design.name,
                        self.places[layer].map(|place| point(&self.offers[place])),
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
                Cell::number(choice.id.to_string()),
                Cell::number(choice.targets_met.to_string()),
                Cell::number(choice.k.to_string()),
                Cell::number(significant(choice.mean_objective)),
                Cell::fixed(choice.worst_residual, 2),
                Cell::fixed(choice.least_margin, 2),
                Cell::number(significant(choice.moved)),
            ])
        });
        let moved = self.moved_title();
        let columns = [
            "Design",
            "File",
            "id",
            "Bands met",
            "k",
            "Mean objective",
            "Worst residual",
            "Least margin",
            moved,
        ];
        Section::new("Choices", [Block::Table(Table::new(&columns, &[], rows))])
    }

    /// The best so far against the evaluations spent, and the trade-off that it led to.
    pub fn convergence(&self) -> Section {
        let stages = || self.found.improvements.iter();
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
        let point = |offer: &OfferedDesign| {
            let moved = self.definition.distance_moved(&offer.design);
            (moved, offer.score.merit.mean_objective)
        };
        let (x, y) = (Axis::new(self.moved_title()), Axis::new("Mean objective"));
        let mut chart = Chart::new("Top designs: objective against movement", x, y);
        chart.add(Series::points("Top designs", self.offers.iter().map(point)));
        for (layer, design) in self.lineup.designs.iter().enumerate() {
            let marked = self.places[layer].map(|place| point(&self.offers[place]));
            chart.add(Series::points(&design.name, marked).in_layer(layer));
        }
        chart
    }

    /// The offered designs in parallel coordinates: their objectives, and their variables.
    pub fn top_designs(&self) -> Section {
        let axis = |title: &str, range, value: &dyn Fn(&OfferedDesign) -> f64| {
            Coordinate::new(title, range, self.offers.iter().map(value))
        };
        let mut scores = vec![
            axis("targets_met", None, &|offer| offer.score.merit.bands_met as f64),
            axis("k", None, &|offer| offer.k.into()),
            axis("mean_objective", None, &|offer| offer.score.merit.mean_objective),
        ];
        scores.extend(self.definition.objectives.iter().enumerate().map(|(index, objective)| {
            axis(&objective.name, None, &|offer| offer.score.objectives[index])
        }));
        let variables = self.definition.variables.iter().enumerate().map(|(index, variable)| {
            let bounds = Some([variable.lower, variable.upper]);
            axis(&variable.name, bounds, &|offer| offer.design[index])
        });
        let parallel = Parallel {
            table: "designs.csv",
            panels: vec![scores, variables.collect()],
            layer_rows: self.places.clone(),
            designs: PickableDesigns {
                rows: self.offers.iter().map(|offer| offer.design.clone()).collect(),
                values: self.study.varied_values(),
                file: self.study.file_in_pieces(),
            },
        };
        let key = "Each line is a design. The upper panel has its scores, where a lower objective \
                   is better; the lower has its variables between their bounds.";
        let saved = match self.study.suspension() {
            Some(_) => "",
            None => " A saved file lists the picked design's variables alone.",
        };
        Section::new(
            "Top designs",
            [Block::Text(format!("{key}{saved}")), Block::Parallel(parallel)],
        )
    }

    /// The terms by which designs are compared.
    pub fn definitions() -> [Block; 1] {
        let rows = TERMS.map(|term| Row::from(term.map(Cell::text)));
        [Block::Table(Table::new(&["Term", "Meaning"], &[], rows))]
    }

    fn moved_title(&self) -> &'static str {
        if self.definition.variables.iter().any(|variable| variable.hard_point.is_some()) {
            "Points moved (mm RMS)"
        } else {
            "Moved (share of range, RMS)"
        }
    }
}

const TERMS: [[&str; 2]; 13] = [
    ["Before", "The design as its file gives it."],
    [
        "Residual",
        "A curve's distance from the middle of its band, in half-widths. A band is met when the \
         worst residual is at most 1, at the samples and everywhere between them.",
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
        "The design to build. It meets the most bands; has margin on each band and constraint in \
         proportion to its scatter under the study's tolerances; and moves no more than that needs.",
    ],
    [
        "Highest k",
        "Of those that meet as many bands, the one with the highest k; then the lowest mean objective.",
    ],
    ["Best centered", "Of those that meet as many bands, the one whose least margin is largest."],
    [
        "Least margin",
        "The smallest distance of any met band or constraint from its limit, in half-widths. A \
         constraint's half-width is a tenth of its change across the variables' bounds.",
    ],
    [
        "Active",
        "A constraint that is kept with so little margin that it shapes the design: under 4.5 \
         standard deviations of its scatter or, with no tolerances, a tenth of its half-width.",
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
