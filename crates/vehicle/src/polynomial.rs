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

/// The wheel's own travel matters most, and has the highest powers. `evaluate_within` relies on
/// this order.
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
pub(crate) const TERMS: usize = first_term(FAMILIES.len());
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

/// Evaluates several polynomials. Beyond the range from -1 to 1 they go on straight.
#[inline(always)]
pub(crate) fn evaluate<T: Real, const N: usize>(
    polynomials: &[[T; TERMS]; N],
    place: Place<T>,
) -> [Sloped<T>; N] {
    let one = place.own.splat(1.0);
    let (own, other, rack) =
        (place.own.within(-one, one), place.other.within(-one, one), place.rack.within(-one, one));
    let beyond =
        Place { own: place.own - own, other: place.other - other, rack: place.rack - rack };
    let mut results = [Sloped { value: one, by: place }; N];
    // One polynomial at a time, so that its sums stay in registers.
    for (result, coefficients) in results.iter_mut().zip(polynomials) {
        let within = evaluate_within(coefficients, Place { own, other, rack });
        *result = Sloped { value: within.value + within.along(beyond), ..within };
    }
    results
}

/// Horner's rule, nested. With each family F a polynomial in the wheel's own travel, the whole is
/// `F0 + rack (F1 + rack (… F5)) + other (F6 + rack F10 + other (F7 + other (… F9)))`.
#[inline(always)]
fn evaluate_within<T: Real>(coefficients: &[T; TERMS], place: Place<T>) -> Sloped<T> {
    let Place { own, other, rack } = place;
    macro_rules! family {
        ($index:literal) => {
            Series::of_family(
                &coefficients[const { first_term($index) }..const { first_term($index + 1) }],
                own,
            )
        };
    }
    let in_rack = family!(5).nested(rack, family!(4)).nested(rack, family!(3));
    let in_rack =
        in_rack.nested(rack, family!(2)).nested(rack, family!(1)).nested(rack, family!(0));
    let mixed = family!(10);
    let first_order = mixed.nested(rack, family!(6));
    let in_other = family!(9).nested(other, family!(8)).nested(other, family!(7));
    let in_other = in_other.nested(other, first_order).nested(other, in_rack);
    Sloped {
        value: in_other.value,
        by: Place {
            own: in_other.by_own,
            other: in_other.by_outer,
            rack: in_rack.by_outer.add_product(mixed.value, other),
        },
    }
}

/// Where a family's terms start among all the terms.
const fn first_term(family: usize) -> usize {
    if family == 0 { 0 } else { first_term(family - 1) + FAMILIES[family - 1].terms }
}

/// A partial sum of Horner's rule in an outer coordinate, whose coefficients are families.
#[derive(Clone, Copy)]
struct Series<T> {
    value: T,
    by_own: T,
    by_outer: T,
}

impl<T: Real> Series<T> {
    /// One family alone, by Horner's rule in the wheel's own travel.
    #[inline(always)]
    fn of_family(coefficients: &[T], own: T) -> Self {
        let zero = own.splat(0.0);
        let (mut value, mut by_own) = (coefficients[coefficients.len() - 1], zero);
        for power in (0..coefficients.len() - 1).rev() {
            let is_first = power == coefficients.len() - 2;
            by_own = if is_first { value } else { value.add_product(by_own, own) };
            value = coefficients[power].add_product(value, own);
        }
        Self { value, by_own, by_outer: zero }
    }

    /// `lower + outer × self`, where `lower` does not depend on `outer`.
    #[inline(always)]
    fn nested(self, outer: T, lower: Self) -> Self {
        Self {
            value: lower.value.add_product(self.value, outer),
            by_own: lower.by_own.add_product(self.by_own, outer),
            by_outer: self.value.add_product(self.by_outer, outer),
        }
    }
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
