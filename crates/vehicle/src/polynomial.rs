//! Polynomials in a wheel's travel, the other wheel's travel and the rack, each scaled to run from
//! -1 to 1. They are fitted by least squares at fixed nodes.

use std::f64::consts::PI;
use std::sync::LazyLock;

use lanes::Real;
use nalgebra::DMatrix;

/// The terms that share their powers of the other wheel's travel and of the rack.
#[derive(Clone, Copy)]
struct Family {
    other: usize,
    rack: usize,
    /// How many powers of the wheel's own travel it has, from the zeroth on.
    terms: usize,
}

const fn family(other: usize, rack: usize, terms: usize) -> Family {
    Family { other, rack, terms }
}

/// The wheel's own travel matters most, and has the highest powers.
const FAMILIES: [Family; 11] = [
    family(0, 0, 7),
    family(0, 1, 5),
    family(0, 2, 4),
    family(0, 3, 3),
    family(0, 4, 2),
    family(0, 5, 1),
    family(1, 0, 4),
    family(2, 0, 3),
    family(3, 0, 2),
    family(4, 0, 1),
    family(1, 1, 2),
];
/// How many terms the families have together.
pub(crate) const TERMS: usize = 34;
const HIGHEST_POWER: usize = 5;
pub(crate) const NODES: usize = 64;

/// A wheel's place in its axle's range.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place<T = f64> {
    pub own: T,
    pub other: T,
    pub rack: T,
}

/// A polynomial's value, and its derivative by each coordinate.
#[derive(Clone, Copy)]
pub(crate) struct Sloped<T> {
    pub value: T,
    pub by: Place<T>,
}

/// A node as the right wheel (side 0) or the left wheel sees it.
///
/// The nodes lie along a Lissajous curve. That keeps neighbors near each other for the solver, and
/// crowds the nodes toward the edges as Chebyshev's are. Of all frequencies up to 11, these three
/// give the fit its least Lebesgue constant, 7.7.
pub(crate) fn node(index: usize, side: usize) -> Place {
    let phase = PI * (index as f64 + 0.5) / NODES as f64;
    let [right, left, rack] = [5.0, 7.0, 11.0].map(|frequency: f64| (frequency * phase).cos());
    match side {
        0 => Place { own: right, other: left, rack },
        _ => Place { own: left, other: right, rack: -rack },
    }
}

/// The matrix of each term's value at each of a side's nodes, and its pseudo-inverse.
struct Basis {
    at_nodes: DMatrix<f64>,
    inverse: DMatrix<f64>,
}

static BASES: LazyLock<[Basis; 2]> = LazyLock::new(|| {
    [0, 1].map(|side| {
        let row = |index| {
            let Place { own, other, rack } = node(index, side);
            FAMILIES.into_iter().flat_map(move |family| {
                let shared = other.powi(family.other as i32) * rack.powi(family.rack as i32);
                (0..family.terms).map(move |power| shared * own.powi(power as i32))
            })
        };
        let at_nodes = DMatrix::from_row_iterator(NODES, TERMS, (0..NODES).flat_map(row));
        let normal = at_nodes.tr_mul(&at_nodes).cholesky().expect("the nodes tell the terms apart");
        Basis { inverse: normal.solve(&at_nodes.transpose()), at_nodes }
    })
});

/// Fits a polynomial to each column of `values`, which has a row for each of a side's nodes. Returns
/// the coefficients, a column for each polynomial, and each one's largest misfit.
pub(crate) fn fit(side: usize, values: &DMatrix<f64>) -> (DMatrix<f64>, Vec<f64>) {
    let basis = &BASES[side];
    let coefficients = &basis.inverse * values;
    let misfits = &basis.at_nodes * &coefficients - values;
    (coefficients, misfits.column_iter().map(|column| column.amax()).collect())
}

/// Evaluates several polynomials, which have a coefficient each in every term. Beyond the range from
/// -1 to 1 they go on straight.
#[inline(always)]
pub(crate) fn evaluate<T: Real, const N: usize>(
    coefficients: &[[T; N]; TERMS],
    place: Place<T>,
) -> [Sloped<T>; N] {
    let (zero, one) = (place.own.splat(0.0), place.own.splat(1.0));
    let (own, other, rack) =
        (place.own.within(-one, one), place.other.within(-one, one), place.rack.within(-one, one));
    let (others, racks) = (powers(other), powers(rack));
    let mut sums = [Sloped { value: zero, by: Place { own: zero, other: zero, rack: zero } }; N];
    let mut first = 0;
    for family in FAMILIES {
        // Horner's rule in the wheel's own travel, with the derivative alongside.
        let (mut values, mut slopes) = (coefficients[first + family.terms - 1], [zero; N]);
        for term in coefficients[first..first + family.terms - 1].iter().rev() {
            for index in 0..N {
                slopes[index] = values[index].add_product(slopes[index], own);
                values[index] = term[index].add_product(values[index], own);
            }
        }
        first += family.terms;
        let ((of_other, other_slope), (of_rack, rack_slope)) =
            (others[family.other], racks[family.rack]);
        let (shared, by_other, by_rack) =
            (of_other * of_rack, other_slope * of_rack, of_other * rack_slope);
        for (index, Sloped { value, by }) in sums.iter_mut().enumerate() {
            *value = value.add_product(values[index], shared);
            by.own = by.own.add_product(slopes[index], shared);
            by.other = by.other.add_product(values[index], by_other);
            by.rack = by.rack.add_product(values[index], by_rack);
        }
    }
    let beyond =
        Place { own: place.own - own, other: place.other - other, rack: place.rack - rack };
    for sum in &mut sums {
        sum.value = sum.value + sum.along(beyond);
    }
    sums
}

/// Each power of a number, with its derivative.
#[inline(always)]
fn powers<T: Real>(base: T) -> [(T, T); HIGHEST_POWER + 1] {
    let mut powers = [(base.splat(1.0), base.splat(0.0)); HIGHEST_POWER + 1];
    for power in 1..=HIGHEST_POWER {
        let lower = powers[power - 1].0;
        powers[power] = (lower * base, lower.times(power as f64));
    }
    powers
}

impl<T: Real> Sloped<T> {
    /// Its change, to first order, for a change of the place.
    #[inline(always)]
    pub fn along(&self, change: Place<T>) -> T {
        (self.by.own * change.own)
            .add_product(self.by.other, change.other)
            .add_product(self.by.rack, change.rack)
    }
}
