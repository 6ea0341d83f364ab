//! The design that the present one is compared with.

use std::collections::HashMap;

use crate::design::Design;
use crate::files::Role;
use crate::meter::{Curve, Meter};

/// A pinned design, measured as the present one is.
#[derive(Clone, Debug)]
pub(crate) struct Baseline {
    /// What the page calls it.
    pub name: String,
    pub design: Design,
    /// Its curves and figures, by their ids.
    pub curves: HashMap<String, Curve>,
    pub figures: HashMap<String, f64>,
    /// The ids of the charts and the figures that those were measured for, and the study's values.
    measured_for: Vec<String>,
}

impl Baseline {
    /// It has no curves until it is [measured](Self::measure).
    pub fn new(name: impl Into<String>, design: Design) -> Self {
        let (curves, figures) = Default::default();
        Self { name: name.into(), design, curves, figures, measured_for: Vec::new() }
    }

    /// Measures what a `meter` shows of the `present` design, unless that is done already.
    pub fn measure(&mut self, present: &Design, meter: &Meter, watched: &[String]) {
        // Moving a band's edges changes no curve, but its place and its kind do.
        let targets = present.study.iter().flat_map(|study| study.targets());
        let kinds = targets.map(|it| format!("{} {:?} {}", it.name, it.inputs, it.is_relative));
        let wanted: Vec<_> = kinds.chain(meter.charts.iter().map(|it| it.id.clone())).collect();
        if wanted == self.measured_for && !self.figures.is_empty() {
            return;
        }
        let mut texts = self.design.files.texts.clone();
        texts.remove(&Role::Study);
        texts.extend(present.files.texts.get(&Role::Study).map(|text| (Role::Study, text.clone())));
        // The present study may not suit an older model, whose plain curves are then all there is.
        let in_study = Design::new(present.files.with_texts(texts));
        let design = in_study.as_ref().unwrap_or(&self.design);
        let own = Meter::new(design, watched);
        let readings = own.read_variant(design, &design.model);
        self.curves = own.charts.into_iter().map(|chart| chart.id).zip(readings.curves).collect();
        self.figures = own.figures.into_iter().map(|row| row.id).zip(readings.figures).collect();
        self.measured_for = wanted;
    }
}
