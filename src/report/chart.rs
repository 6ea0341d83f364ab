//! Charts and parallel coordinates. Values are stored as `f32`, whose seven digits are more than
//! a screen shows, and NaN is a gap.

use search::Edges;
use serde::Serialize;

use super::markup::{Tone, as_json};

/// A line with more than five points to each of this many stretches is thinned.
const STRETCHES: usize = 100;

/// One plot with its caption.
#[derive(Serialize)]
pub struct Chart {
    title: String,
    pub subtitle: String,
    /// A verdict on each layer, or none.
    pub verdicts: Vec<(Tone, &'static str)>,
    /// A line under the plot, such as the cause of a gap.
    pub remark: String,
    #[serde(serialize_with = "as_json")]
    plot: Plot,
}

#[derive(Serialize)]
struct Plot {
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

/// One axis of a chart.
#[derive(Default, Serialize)]
pub struct Axis {
    pub title: String,
    pub logarithmic: bool,
    /// Without one, the axis fits what is shown.
    pub range: Option<[f64; 2]>,
}

/// One set of values in a chart.
#[derive(Serialize)]
pub struct Series {
    kind: Kind,
    name: String,
    layer: Option<usize>,
    stroke: Stroke,
    /// Whether its name is written at its middle.
    labeled: bool,
    x: Vec<f32>,
    y: Vec<f32>,
}

/// How a line or a cloud is drawn.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stroke {
    Usual,
    /// Wide and pale, so that it shows on both sides of a thin series that follows it closely.
    Wide,
    Thin,
    /// Thin and dotted.
    Dotted,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Line,
    Steps,
    Points,
    Cloud,
    Bars,
    /// The points are its outline.
    Band,
    /// Likewise, in its layer's color.
    Spread,
}

/// Parallel coordinates: a line for each row of a table, across panels that are filtered together.
#[derive(Serialize)]
pub struct Parallel {
    /// The file whose rows these are.
    pub table: &'static str,
    pub panels: Vec<Vec<Coordinate>>,
    /// Each layer's row, if it has one.
    pub layer_rows: Vec<Option<usize>>,
    /// What shows and saves the row that the reader picks.
    pub designs: PickableDesigns,
}

/// A table's designs in full precision, and the file that any of them makes.
#[derive(Serialize)]
pub struct PickableDesigns {
    /// Each row's variables. A row's `id` is its place here plus one.
    pub rows: Vec<Vec<f64>>,
    pub values: Vec<study::VariedValue>,
    /// The file's text, cut at each variable: a piece, and the variable that follows it, if any.
    pub file: Vec<(String, Option<usize>)>,
}

/// One axis of parallel coordinates.
#[derive(Serialize)]
pub struct Coordinate {
    title: String,
    /// Without one, the axis fits the values.
    range: Option<[f64; 2]>,
    values: Vec<f32>,
}

impl Chart {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self {
            title: title.into(),
            subtitle: String::new(),
            verdicts: Vec::new(),
            remark: String::new(),
            plot: Plot { x, y, series: Vec::new() },
        }
    }

    /// Gives it another title, and its y axis too.
    pub fn rename(&mut self, title: String, y_title: String) {
        self.title = title;
        self.plot.y.title = y_title;
    }

    /// Draws a series over the earlier ones.
    pub fn add(&mut self, series: Series) {
        self.plot.series.push(series);
    }

    /// Widens the y axis if the values span less than `least`, or agree to four digits, so that
    /// a flat curve looks flat and not like its rounding noise.
    pub fn keep_flat_below(&mut self, least: f64) {
        let values = || self.plot.series.iter().flat_map(|series| &series.y).map(|&y| f64::from(y));
        let (low, high) = (values().fold(f64::NAN, f64::min), values().fold(f64::NAN, f64::max));
        let (middle, least) = (0.5 * (low + high), least.max(1e-4 * high.abs()));
        if high - low < least {
            self.plot.y.range = Some([middle - least, middle + least]);
        }
    }
}

impl Axis {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }
}

impl Series {
    pub fn line(name: impl Into<String>, x: &[f64], y: &[f64]) -> Self {
        Self::new(Kind::Line, name.into(), thinned(y).into_iter().map(|row| (x[row], y[row])))
    }

    /// A line that holds each value until the next.
    pub fn steps(name: impl Into<String>, x: &[f64], y: &[f64]) -> Self {
        Self { kind: Kind::Steps, ..Self::line(name, x, y) }
    }

    pub fn points(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Kind::Points, name.into(), points)
    }

    /// Many small points.
    pub fn cloud(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Kind::Cloud, name.into(), points)
    }

    /// Counts at whole numbers, beside those of the chart's other bars.
    pub fn bars(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Kind::Bars, name.into(), points)
    }

    /// The area between two edges.
    pub fn band(x: &[f64], lower: &[f64], upper: &[f64]) -> Self {
        let outline = x.iter().zip(lower).chain(x.iter().zip(upper).rev());
        Self::new(Kind::Band, "Band".to_owned(), outline.map(|(&x, &y)| (x, y)))
    }

    /// A study's band, with the corners that lie between its samples. On a side that has no limit,
    /// it reaches past all the `values` that the chart shows.
    pub fn target_band(target: &study::Target, values: impl Iterator<Item = f64> + Clone) -> Self {
        let mut outline = target.outline();
        for corner in &mut outline {
            let beyond = 0.1 * (corner.upper - corner.lower);
            match target.edges {
                Edges::Both => {}
                Edges::Lower => {
                    corner.upper = values.clone().fold(corner.lower + beyond, f64::max) + beyond
                }
                Edges::Upper => {
                    corner.lower = values.clone().fold(corner.upper - beyond, f64::min) - beyond
                }
            }
        }
        let lower = outline.iter().map(|edges| (edges.at, edges.lower));
        let upper = outline.iter().rev().map(|edges| (edges.at, edges.upper));
        Self::new(Kind::Band, "Band".to_owned(), lower.chain(upper))
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The area in which many curves lie.
    pub fn spread(name: &str, x: &[f64], lower: &[f64], upper: &[f64]) -> Self {
        Self { kind: Kind::Spread, name: name.to_owned(), ..Self::band(x, lower, upper) }
    }

    pub fn with_stroke(self, stroke: Stroke) -> Self {
        Self { stroke, ..self }
    }

    /// Writes its name on the chart, for lines that their layers' colors do not tell apart.
    pub fn labeled(self) -> Self {
        Self { labeled: true, ..self }
    }

    pub fn in_layer(self, layer: usize) -> Self {
        Self { layer: Some(layer), ..self }
    }

    fn new(kind: Kind, name: String, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (x, y) = points.into_iter().map(|(x, y)| (x as f32, y as f32)).unzip();
        Self { kind, name, layer: None, stroke: Stroke::Usual, labeled: false, x, y }
    }
}

impl Coordinate {
    pub fn new(title: &str, range: Option<[f64; 2]>, values: impl Iterator<Item = f64>) -> Self {
        Self { title: title.to_owned(), range, values: values.map(|value| value as f32).collect() }
    }
}

/// The rows that keep a curve's look: its ends, and in each stretch the first and last values, the
/// extremes, and a gap if there is one.
fn thinned(curve: &[f64]) -> Vec<usize> {
    if curve.len() <= 5 * STRETCHES {
        return (0..curve.len()).collect();
    }
    let length = curve.len().div_ceil(STRETCHES);
    let mut kept = vec![0, curve.len() - 1];
    for start in (0..curve.len()).step_by(length) {
        let rows = start..curve.len().min(start + length);
        kept.extend(rows.clone().find(|&row| curve[row].is_nan()));
        let mut defined = rows.filter(|&row| !curve[row].is_nan());
        let Some(first) = defined.next() else { continue };
        let (mut last, mut low, mut high) = (first, (first, curve[first]), (first, curve[first]));
        for row in defined {
            last = row;
            if curve[row] < low.1 {
                low = (row, curve[row]);
            } else if curve[row] > high.1 {
                high = (row, curve[row]);
            }
        }
        kept.extend([first, last, low.0, high.0]);
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_ends_spikes_and_gaps() {
        let mut curve: Vec<_> = (0..100_000).map(|row| (f64::from(row) / 9e3).sin()).collect();
        curve[..1234].fill(f64::NAN);
        (curve[40_404], curve[50_505], curve[60_606]) = (7.0, f64::NAN, -7.0);
        let kept = thinned(&curve);
        assert!(kept.len() <= 5 * STRETCHES && kept.is_sorted());
        assert!([0, 1234, 40_404, 50_505, 60_606, 99_999].iter().all(|row| kept.contains(row)));
    }
}
