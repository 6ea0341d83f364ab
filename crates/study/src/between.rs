//! Where a band is checked between its samples, and the curve's residuals there.

use fearless_simd::{Level, dispatch};
use foundation::lookup::interpolate;
use lanes::{Lanes, Mask, Real};
use search::Edges;

use crate::interpolation::{Parabola, first_of_four};
use crate::targets::{BandCorner, Target};

/// A corner within this share of the sweep from a row is taken to be on it.
const SAME_PLACE: f64 = 1e-9;
/// An outside simulator may round its inputs, by this share of the sweep.
pub(crate) const ROUNDED_INPUT: f64 = 1e-4;

/// The band's corners that lie strictly between these rising `inputs`.
fn corners_between<'a>(
    target: &'a Target,
    inputs: &'a [f64],
) -> impl Iterator<Item = BandCorner> + 'a {
    let (first, last) = (inputs[0], inputs[inputs.len() - 1]);
    let is_on_row =
        move |at: f64| inputs.iter().any(|row| (row - at).abs() <= SAME_PLACE * (last - first));
    let within = target.corners.iter().filter(move |corner| first < corner.at && corner.at < last);
    within.filter(move |corner| !is_on_row(corner.at)).copied()
}

/// The checks of a curve from the built-in solver. Its sweep is cut into pieces at the solver's rows
/// and at the band's corners. Each cut that is no sample is checked, and so is the place in each
/// piece where the curve bulges farthest toward an edge.
#[derive(Clone, Debug)]
pub(crate) struct Pieces {
    pieces: Vec<Piece>,
    /// The same pieces, laid out for SIMD lanes.
    blocks: Vec<Block>,
    edges: Edges,
}

/// How many pieces are checked at once.
const LANES: usize = 8;

/// Consecutive pieces, one in each lane. Spare lanes repeat the last one.
#[derive(Clone, Debug)]
struct Block {
    /// The first of the four rows around each piece.
    first_rows: [usize; LANES],
    /// The lanes whose pieces lie in the first step of those four rows, and in the last.
    in_first_step: Mask,
    in_last_step: Mask,
    /// At the pieces' starts and at their ends: the share of the step, and the band's edges.
    shares: [[f64; LANES]; 2],
    lower: [[f64; LANES]; 2],
    upper: [[f64; LANES]; 2],
}

impl Block {
    fn new(pieces: &[Piece], rows: usize) -> Self {
        let pieces: [_; LANES] = std::array::from_fn(|lane| &pieces[lane.min(pieces.len() - 1)]);
        let first_rows = pieces.map(|piece| first_of_four(piece.row, rows));
        let in_step = |step| {
            let lanes = (0..LANES).filter(|&lane| pieces[lane].row == first_rows[lane] + step);
            lanes.map(|lane| 1 << lane).sum()
        };
        Self {
            first_rows,
            in_first_step: in_step(0),
            in_last_step: in_step(2),
            shares: [0, 1].map(|end| pieces.map(|piece| piece.shares[end])),
            lower: [0, 1].map(|end| pieces.map(|piece| piece.ends[end].lower)),
            upper: [0, 1].map(|end| pieces.map(|piece| piece.ends[end].upper)),
        }
    }

    /// The residuals at the pieces' starts, and where each is farthest from the band's middle.
    #[inline(always)]
    fn residuals<T: Real>(&self, curve: &[f64], edges: Edges, zero: T) -> [T; 2] {
        let mut around = [zero; 4];
        for (lane, &first) in self.first_rows.iter().enumerate() {
            for (lanes, &value) in around.iter_mut().zip(&curve[first..first + 4]) {
                lanes.lanes_mut()[lane] = value;
            }
        }
        let ([a, b, c, d], first, last) = (around, self.in_first_step, self.in_last_step);
        let ends = [a.select(first, c.select(last, b)), b.select(first, d.select(last, c))];
        let [from, to] = both_ends(&self.shares, zero);
        let curve = Parabola::new(ends, around).part(from, to);
        let ([lower, lower_end], [upper, upper_end]) =
            (both_ends(&self.lower, zero), both_ends(&self.upper, zero));

        // The residual peaks where the curve runs parallel to a line of constant residual. The
        // line through the middle of the curve's chord stands for that one.
        let (lower_rise, upper_rise) = (lower_end - lower, upper_end - upper);
        let above_lower = curve.start - lower + (curve.rise - lower_rise).times(0.5);
        let width = upper - lower + (upper_rise - lower_rise).times(0.5);
        let across = (above_lower / width).within(zero, zero.splat(1.0));
        let t = curve.where_slope_is(lower_rise + across * (upper_rise - lower_rise));
        [
            edges.residual(curve.start, lower, upper),
            edges.residual(curve.at(t), lower + t * lower_rise, upper + t * upper_rise),
        ]
    }
}

#[inline(always)]
fn both_ends<T: Real>([starts, ends]: &[[f64; LANES]; 2], zero: T) -> [T; 2] {
    [zero.load(starts), zero.load(ends)]
}

/// A stretch on which both edges of the band are straight.
#[derive(Clone, Debug)]
struct Piece {
    /// It lies between this row of the solver and the next.
    row: usize,
    /// Its ends, as shares of that step.
    shares: [f64; 2],
    ends: [BandCorner; 2],
    starts_at_sample: bool,
}

impl Pieces {
    /// The solver's rows are at `inputs`. Every `stride`-th of them is a sample.
    pub fn new(target: &Target, inputs: &[f64], stride: usize) -> Self {
        let corners: Vec<_> = corners_between(target, inputs).collect();
        let mut pieces = Vec::new();
        for (row, &[from, to]) in inputs.array_windows().enumerate() {
            let within = corners.iter().filter(|corner| from < corner.at && corner.at < to);
            let mut cuts = vec![(0.0, target.band_at(from))];
            cuts.extend(within.map(|corner| ((corner.at - from) / (to - from), *corner)));
            cuts.push((1.0, target.band_at(to)));
            pieces.extend(cuts.array_windows().map(|&[start, end]| Piece {
                row,
                shares: [start.0, end.0],
                ends: [start.1, end.1],
                starts_at_sample: start.0 == 0.0 && row % stride == 0,
            }));
        }
        let blocks = pieces.chunks(LANES).map(|some| Block::new(some, inputs.len())).collect();
        Self { pieces, blocks, edges: target.edges }
    }

    /// The swept input at or near each check.
    pub fn places(&self) -> impl Iterator<Item = f64> {
        self.pieces.iter().flat_map(|Piece { ends: [start, end], starts_at_sample, .. }| {
            (!starts_at_sample).then_some(start.at).into_iter().chain([start.at.midpoint(end.at)])
        })
    }

    /// Appends the residual at each check, of a curve with a value in each of the solver's rows.
    pub fn add_residuals(&self, curve: &[f64], residuals: &mut Vec<f64>) {
        dispatch!(Level::new(), simd => {
            for (block, pieces) in self.blocks.iter().zip(self.pieces.chunks(LANES)) {
                let [at_starts, at_peaks] = block.residuals(curve, self.edges, Lanes::zero(simd));
                if pieces.iter().all(|piece| piece.starts_at_sample) {
                    residuals.extend_from_slice(&at_peaks.lanes()[..pieces.len()]);
                    continue;
                }
                for (lane, piece) in pieces.iter().enumerate() {
                    residuals.extend((!piece.starts_at_sample).then_some(at_starts.lanes()[lane]));
                    residuals.push(at_peaks.lanes()[lane]);
                }
            }
        });
    }
}

/// The checks of a curve from an outside simulator, which is straight between the points that it
/// returned. They are the band's corners between the samples, and then, for each step from one
/// sample to the next, the lowest and the highest residual of the points in it.
pub(crate) mod returned {
    use super::*;

    /// The swept input at or near each check.
    pub fn places(target: &Target) -> impl Iterator<Item = f64> {
        let middles = target.inputs.array_windows().flat_map(|&[from, to]| [from.midpoint(to); 2]);
        corners_between(target, &target.inputs).map(|corner| corner.at).chain(middles)
    }

    /// The residual at each check, from `points` of input and value that rise in their input. A step
    /// with no point of its own has zeros.
    pub fn residuals(target: &Target, points: &[[f64; 2]]) -> Vec<f64> {
        if target.is_single() {
            return Vec::new();
        }
        let (samples, band) = (&target.inputs, &target.corners);
        let (first, last) = (points[0][0], points[points.len() - 1][0]);
        let at_corner = |corner: BandCorner| {
            target.edges.residual(
                interpolate(points, corner.at.clamp(first, last), |point| *point),
                corner.lower,
                corner.upper,
            )
        };

        let slack = ROUNDED_INPUT * (samples[samples.len() - 1] - samples[0]);
        let mut is_sample = vec![false; points.len()];
        for sample in samples {
            let near = points.partition_point(|point| point[0] < sample - slack)
                ..points.partition_point(|point| point[0] <= sample + slack);
            // Several points at one input, as on a hysteresis loop, are each checked.
            if near.len() == 1 {
                is_sample[near.start] = true;
            }
        }
        let mut extremes: Vec<Option<[f64; 2]>> = vec![None; samples.len() - 1];
        for (&[at, value], _) in points.iter().zip(is_sample).filter(|(_, is_sample)| !is_sample) {
            if !(band[0].at..=band[band.len() - 1].at).contains(&at) {
                continue;
            }
            let edges = target.band_at(at);
            let own = target.edges.residual(value, edges.lower, edges.upper);
            let step =
                samples.partition_point(|&sample| sample < at).clamp(1, samples.len() - 1) - 1;
            let [lowest, highest] = extremes[step].get_or_insert([own; 2]);
            // An undefined point stays undefined, and fails the design.
            if own.is_nan() || own < *lowest {
                *lowest = own;
            }
            *highest = highest.max(own);
        }
        let corners = corners_between(target, samples).map(at_corner);
        corners.chain(extremes.into_iter().flat_map(Option::unwrap_or_default)).collect()
    }
}
