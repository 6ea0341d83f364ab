//! The equations of a spring or a stop.

use lanes::Mask;

use super::Real;
use super::configuration::{Configuration, CornerGeometry, Marker};
use super::equations::Equations;
use super::joints::Span;
use crate::force_table::{ForceAndRate, ForceTable};
use crate::mechanism::{self, ForceLaw, Installation};

/// A spring's or a stop's push, as a straight line through its length at rest and the kinks by
/// which it leaves that line.
#[derive(Clone, Debug, PartialEq)]
pub struct SpringLaw {
    /// Its length at rest.
    pub length_mm: f64,
    /// How hard it pushes its ends apart there.
    pub push_n: f64,
    /// Its rate there.
    pub rate_n_per_mm: f64,
    /// Where its rate changes.
    pub kinks: Vec<Kink>,
}

/// A length at which a spring's rate changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kink {
    /// How much shorter the spring is there than at rest. It is negative in rebound.
    pub compression_mm: f64,
    /// The rate on the shorter side, less that on the longer side.
    pub stiffening_n_per_mm: f64,
}

/// Resists its deflection with `preload + rate deflection`, or by its table.
pub(super) struct Spring<'a, T> {
    pub markers: [Marker<T>; 2],
    /// Its length at zero deflection.
    length: T,
    design_length: T,
    /// 1 if shortening deflects it, and -1 if lengthening does.
    sense: T,
    rate: T,
    preload: T,
    table: Option<&'a ForceTable>,
    /// A stop has no force until it is touched.
    is_stop: bool,
}

impl<'a, T: Real> Spring<'a, T> {
    #[inline(always)]
    pub fn new(side: &CornerGeometry<T>, spring: &'a mechanism::Spring) -> Self {
        let (markers, length) = side.rod(spring.ends);
        Self::between(markers, length, side.values, spring)
    }

    /// The spring between two markers that are `length` apart in the design position.
    #[inline(always)]
    pub fn between(
        markers: [Marker<T>; 2],
        length: T,
        values: &[T],
        spring: &'a mechanism::Spring,
    ) -> Self {
        let zero = length.splat(0.0);
        let one = length.splat(1.0);
        let (rate, table) = match &spring.law {
            ForceLaw::Rate(rate) => (values[*rate], None),
            ForceLaw::Table(table) => (zero, Some(table)),
        };
        let mut new = Self {
            markers,
            length,
            design_length: length,
            sense: one,
            rate,
            preload: zero,
            table,
            is_stop: false,
        };
        match spring.installation {
            // For a corner weight, this is the first guess.
            Installation::Preload(force) | Installation::CornerWeight(force) => {
                new.set_preload(values[force])
            }
            Installation::FreeLength(free) => new.length = values[free],
            Installation::BumpGap(gap) => {
                new.length = length - values[gap];
                new.is_stop = true;
            }
            Installation::ReboundGap(gap) => {
                new.length = length + values[gap];
                new.sense = -one;
                new.is_stop = true;
            }
        }
        new
    }

    /// Sets its force at the design length. With a table, that moves its length at zero deflection.
    #[inline(always)]
    pub fn set_preload(&mut self, force: T) {
        let Some(table) = self.table else { return self.preload = force };
        let mut deflection = force;
        for value in deflection.lanes_mut() {
            *value = table.deflection_at(*value);
        }
        self.length = self.design_length + deflection;
    }

    /// Adds how the imbalance grows with its preload to a right-hand side.
    #[inline(always)]
    pub fn add_preload_rate(&self, configuration: &Configuration<T>, rate: &mut [T]) {
        let span = Span::new(configuration, &self.markers);
        let mut push = span.direction;
        if self.table.is_some() {
            // The preload shifts the table, whose slope here may differ from that at the design length.
            push = push * (self.push(span.length).rate / self.push(self.design_length).rate);
        }
        span.ends[0].apply(-push, rate);
        span.ends[1].apply(push, rate);
    }

    /// Leaves it with no force and no stiffness.
    pub fn slacken(&mut self) {
        self.rate = self.rate.splat(0.0);
        self.preload = self.rate;
        self.table = None;
    }

    /// Replaces its law by the tangent at a `length`, and returns the law that it had. All lanes must
    /// hold the same design.
    pub fn straighten(&mut self, length: T) -> SpringLaw {
        /// Rates are taken this far beside a kink, in mm.
        const BESIDE: f64 = 1e-6;
        let first = |number: T| number.lanes()[0];
        let at_rest = ForceAndRate {
            force: self.push(length).force,
            rate: self.push(length.plus(BESIDE)).rate,
        };
        let rows = self.table.map_or(&[][..], |table| &table.rows()[1..table.rows().len() - 1]);
        let deflections =
            self.is_stop.then_some(0.0).into_iter().chain(rows.iter().map(|it| it[0]));
        let kinks = deflections.map(|deflection| {
            let at = self.length - self.sense.times(deflection);
            let [shorter, longer] = [-BESIDE, BESIDE].map(|by| first(self.push(at.plus(by)).rate));
            Kink { compression_mm: first(length - at), stiffening_n_per_mm: shorter - longer }
        });
        let law = SpringLaw {
            length_mm: first(length),
            push_n: first(at_rest.force),
            rate_n_per_mm: first(at_rest.rate),
            kinks: kinks.collect(),
        };
        (self.length, self.sense) = (length, length.splat(1.0));
        (self.preload, self.rate) = (at_rest.force, at_rest.rate);
        (self.table, self.is_stop) = (None, false);
        law
    }

    /// How hard it pushes its ends apart at a length, and its rate there.
    #[inline(always)]
    pub fn push(&self, length: T) -> ForceAndRate<T> {
        let deflection = self.sense * (self.length - length);
        let zero = length.splat(0.0);
        let ForceAndRate { force, rate } = match self.table {
            Some(table) => look_up(table, deflection),
            None => ForceAndRate {
                force: self.preload.add_product(self.rate, deflection),
                rate: self.rate,
            },
        };
        let untouched = self.untouched(length);
        ForceAndRate {
            force: zero.select(untouched, self.sense * force),
            rate: zero.select(untouched, rate),
        }
    }

    /// The lanes in which it is a stop that is not touched at a length.
    #[inline(always)]
    fn untouched(&self, length: T) -> Mask {
        let deflection = self.sense * (self.length - length);
        if self.is_stop { deflection.less_than(length.splat(0.0)) } else { 0 }
    }

    pub fn has_kinks(&self) -> bool {
        self.is_stop || self.table.is_some()
    }

    /// How far it is, at a length, from touching or leaving its stop, and from its table's rows.
    #[inline(always)]
    pub fn distance_to_kink(&self, length: T) -> T {
        let deflection = self.sense * (self.length - length);
        let to_contact = if self.is_stop { deflection.abs() } else { length.splat(f64::INFINITY) };
        match self.table {
            Some(table) => to_contact.min(distance_to_row(table, deflection)),
            None => to_contact,
        }
    }

    #[inline(always)]
    pub fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        let span = Span::new(configuration, &self.markers);
        if self.untouched(span.length) == T::ALL {
            return;
        }
        let ForceAndRate { force, rate } = self.push(span.length);
        span.pull(-force, rate, equations);
    }
}

/// A table's force and slope, lane by lane.
#[inline(always)]
pub(super) fn look_up<T: Real>(table: &ForceTable, deflection: T) -> ForceAndRate<T> {
    let mut lanes = ForceAndRate { force: deflection, rate: deflection };
    for lane in 0..T::LANES {
        let ForceAndRate { force, rate } = table.at(deflection.lanes()[lane]);
        lanes.force.lanes_mut()[lane] = force;
        lanes.rate.lanes_mut()[lane] = rate;
    }
    lanes
}

/// How far a deflection is from the nearest row at which a table bends.
#[inline(always)]
pub(super) fn distance_to_row<T: Real>(table: &ForceTable, deflection: T) -> T {
    let mut least = deflection.splat(f64::INFINITY);
    for [at, _] in &table.rows()[1..table.rows().len() - 1] {
        least = least.min(deflection.plus(-at).abs());
    }
    least
}
