//! All that the page lists of a design, and that a drag does not change.

use serde::Serialize;
use suspension::{LoadCase, Pose};

use crate::bands::BandView;
use crate::baseline::Baseline;
use crate::catalog::{self, Chart, FigureRow, Offer};
use crate::design::{Design, Model};
use crate::fit::Choice;
use crate::meter::{Curve, Meter};
use crate::scene::{self, Line};
use crate::values::FileView;

/// What the numbers of a frame are, and all that can be edited.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Sheet {
    /// The documents.
    pub files: Vec<FileView>,
    /// The names of a car's axles. One axle alone has an empty one.
    pub axles: Vec<&'static str>,
    /// The hard points.
    pub points: Vec<PointRow>,
    /// The keys of all values that a fit may move.
    pub free: Vec<String>,
    /// The charts.
    pub charts: Vec<Chart>,
    /// The figures.
    pub figures: Vec<FigureRow>,
    /// The study's bands.
    pub bands: Vec<BandView>,
    /// The curves that have no chart yet.
    pub offers: Vec<Offer>,
    /// The regions and the points' bounds.
    pub fixtures: Vec<Line>,
    /// The ends of the sliders' ranges, which are those of the load cases.
    pub pose_limits: [Pose; 2],
    /// What the baseline is called.
    pub baseline: String,
    /// The baseline's curve in each chart.
    pub baseline_curves: Vec<Option<Curve>>,
    /// The baseline's value of each figure.
    pub baseline_figures: Vec<Option<f64>>,
    /// What to know before trusting the curves.
    pub notices: Vec<String>,
    /// The change that an undo would take back.
    pub undo: Option<String>,
    /// The change that a redo would make.
    pub redo: Option<String>,
    /// The snapshots' names.
    pub snapshots: Vec<String>,
    /// What the last fit offers, until something else is changed.
    pub choices: Vec<Choice>,
    /// Whether the bands are held while a point is moved.
    pub holds: bool,
}

/// One hard point.
#[derive(Clone, Debug, Serialize)]
pub struct PointRow {
    /// Its key among the model's numbers.
    pub key: String,
    /// Its name, after `left` if it is the left corner's own.
    pub name: String,
    /// The index of its axle.
    pub axle: usize,
    /// Where it is in the baseline.
    pub baseline: Option<[f64; 3]>,
    /// The least and the greatest x, y and z that a fit may give it, if a fit may move it.
    pub bounds: Option<Vec<[f64; 2]>>,
}

impl Sheet {
    /// The sheet of a design, with nothing of the editor's history or settings.
    pub(crate) fn new(design: &Design, meter: &Meter, baseline: &Baseline) -> Self {
        let (model, bounds) = (&design.model, scene::bounds_of(design));
        let point = |(key, _): (&str, _)| {
            let (axle, own) = model.on_axle(key).unwrap_or_default();
            let in_baseline = baseline.design.model.parameters().get(key);
            PointRow {
                key: key.into(),
                name: own.replace("points.", "").replace("left.", "left "),
                axle,
                baseline: in_baseline.and_then(|numbers| numbers.try_into().ok()),
                bounds: bounds.iter().find(|it| it.0 == key).map(|it| it.1.clone()),
            }
        };
        let offers = catalog::curves_of(model).into_iter().map(|(chart, _)| chart);
        let offers = offers.filter(|chart| meter.charts.iter().all(|shown| shown.id != chart.id));
        let bands = design.study.iter().flat_map(|study| {
            study.targets().iter().map(|target| BandView::new(study.source(), target))
        });
        let texts = design.files.texts.iter();
        Self {
            files: texts.map(|(&role, text)| FileView::new(design, role, text)).collect(),
            axles: model.axle_files().iter().map(|it| it.1.trim_end_matches('.')).collect(),
            points: model.points().map(point).collect(),
            free: bounds.iter().map(|(key, _)| key.clone()).collect(),
            charts: meter.charts.clone(),
            figures: meter.figures.clone(),
            bands: bands.collect(),
            offers: offers
                .map(|Chart { id, title, group, .. }| Offer { id, title, group })
                .collect(),
            fixtures: scene::fixtures(design),
            pose_limits: pose_limits(model),
            baseline: baseline.name.clone(),
            baseline_curves: meter
                .charts
                .iter()
                .map(|it| baseline.curves.get(&it.id).cloned())
                .collect(),
            baseline_figures: meter
                .figures
                .iter()
                .map(|it| baseline.figures.get(&it.id).copied())
                .collect(),
            notices: design.notices.iter().cloned().chain(warnings(model)).collect(),
            ..Self::default()
        }
    }
}

/// What an analysis of each axle would warn of.
fn warnings(model: &Model) -> impl Iterator<Item = String> {
    model.axles().iter().zip(model.axle_files()).flat_map(|(suspension, (_, prefix))| {
        let axle = prefix.replace('.', ": ");
        suspension.analyze().warnings().into_iter().map(move |warning| format!("{axle}{warning}"))
    })
}

/// The lowest and the highest pose of the first axle's load cases.
fn pose_limits(model: &Model) -> [Pose; 2] {
    let suspension = &model.axles()[0];
    let [_, half_track, _] = suspension.point("wheel_center").unwrap_or_default();
    let ends = suspension.resampled(2);
    [0, 1].map(|end| {
        let input = |case| ends.load_cases().inputs(case)[end];
        Pose {
            travel_mm: input(LoadCase::ParallelTravel),
            roll_deg: (input(LoadCase::OppositeTravel) / half_track).atan().to_degrees(),
            rack_mm: if suspension.is_steered() { input(LoadCase::Steering) } else { 0.0 },
        }
    })
}
