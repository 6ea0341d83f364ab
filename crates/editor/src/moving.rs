//! Moves hard points, alone or with the others following so that the bands stay met.

use std::ops::Range;

use input::{Error, Invalid, did_you_mean};
use study::{Held, Holder};

use crate::changes::with_digits;
use crate::design::{Design, Model};
use crate::typed::{self, Row};

/// The steps of the fit in one frame of a drag, and when the point is let go: on one axle, and on a
/// whole car, whose steps cost ten times as much.
const STEPS_IN_FRAME: [usize; 2] = [10, 2];
const STEPS_AT_DROP: [usize; 2] = [400, 40];
/// A value that a fit has moved is written with this many digits, which is a micron on a hard point.
const DIGITS: usize = 6;

/// A hard point on its way.
#[derive(Clone, Debug)]
pub(crate) struct Drag {
    pub key: String,
    slots: Range<usize>,
    holder: Option<Holder>,
}

impl Drag {
    /// If it `holds` the bands, the study's other variables follow.
    pub fn new(design: &Design, key: &str, holds: bool) -> Result<Self, Error> {
        let slots = slots_of_point(&design.model, key)?;
        let study = design.study.as_ref().filter(|_| holds);
        let holder = study.and_then(|study| study.holder(slots.clone()));
        Ok(Self { key: key.to_owned(), slots, holder })
    }

    /// The model's numbers for one frame.
    pub fn to(&mut self, model: &Model, to: [Option<f64>; 3]) -> Held {
        self.follow(model, to, STEPS_IN_FRAME)
    }

    /// The model's numbers with the point let go, as they are to be written.
    pub fn drop_at(mut self, model: &Model, to: [Option<f64>; 3]) -> Vec<f64> {
        let mut values = self.follow(model, to, STEPS_AT_DROP).values;
        for (slot, (value, &given)) in
            values.iter_mut().zip(model.parameters().values()).enumerate()
        {
            // A variable that the fit has left alone comes back with an error in its last bit.
            if (*value - given).abs() <= 1e-12 * given.abs() {
                *value = given;
            } else if !self.slots.contains(&slot) {
                *value = with_digits(*value, DIGITS);
            }
        }
        values
    }

    fn follow(&mut self, model: &Model, to: [Option<f64>; 3], steps: [usize; 2]) -> Held {
        let mut values = model.parameters().values().to_vec();
        let point = &mut values[self.slots.clone()];
        point.iter_mut().zip(to).for_each(|(own, new)| *own = new.unwrap_or(*own));
        match &mut self.holder {
            Some(holder) => holder.follow(point, steps[model.axles().len() - 1]),
            None => Held { values, is_settled: true },
        }
    }
}

/// Where a hard point is among the model's numbers.
pub(crate) fn slots_of_point(model: &Model, key: &str) -> Result<Range<usize>, Error> {
    let slots = model.points().find(|(own, _)| *own == key).and(model.parameters().slots(key));
    slots.ok_or_else(|| Invalid::new(key, "there is no such hard point").into())
}

/// Where a point is after a nudge. The sum is rounded, so that steps of 0.1 stay round.
pub(crate) fn nudged(model: &Model, key: &str, by: [f64; 3]) -> Result<[Option<f64>; 3], Error> {
    let from = &model.parameters().values()[slots_of_point(model, key)?];
    Ok([0, 1, 2].map(|axis| (by[axis] != 0.0).then(|| with_digits(from[axis] + by[axis], 12))))
}

/// A hard point's key, with each of its coordinates that is given anew.
pub(crate) type Move = (String, [Option<f64>; 3]);

/// The points that pasted cells move. Rows with no name go down the table from the point `key`, and
/// start at the column `axis`. A named row has x, y and z, and is one of that point's corner.
pub(crate) fn pasted(
    model: &Model,
    key: &str,
    axis: usize,
    text: &str,
) -> Result<Vec<Move>, Error> {
    slots_of_point(model, key)?;
    let fault = |cause: String| Error::from(Invalid::new(key, cause));
    let table = &key[..=key.rfind('.').unwrap_or_default()];
    let names: Vec<_> = model.points().filter_map(|(own, _)| own.strip_prefix(table)).collect();
    let mut below = model.points().map(|(own, _)| own).skip_while(|own| *own != key);
    let mut moves = Vec::new();
    for Row { name, mut numbers } in typed::rows(text).map_err(fault)? {
        let (point, first) = match name {
            None => match below.next() {
                Some(point) => (point.to_owned(), axis),
                None => return Err(fault("these rows run past the last point".into())),
            },
            Some(name) => match name.to_lowercase().replace([' ', '-'], "_") {
                own if names.contains(&&*own) => (format!("{table}{own}"), 0),
                own => {
                    let advice = did_you_mean(&own, &names);
                    return Err(fault(format!("there is no point `{name}`; {advice}")));
                }
            },
        };
        while numbers.last() == Some(&None) {
            numbers.pop();
        }
        let mut to = [None; 3];
        let columns = to.get_mut(first..first.saturating_add(numbers.len()));
        columns.ok_or_else(|| fault("these cells run past z".into()))?.copy_from_slice(&numbers);
        moves.push((point, to));
    }
    Ok(moves)
}
