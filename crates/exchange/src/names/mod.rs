//! Understands the names that people give hard points and corners.
//!
//! `words` splits a name and tags each word, `meaning` matches the tags to one of `points`, and
//! `corner_label` finds the axle and the side.

mod corner_label;
mod meaning;
mod points;
mod words;

pub(crate) use self::corner_label::CornerLabel;
pub(crate) use self::meaning::Name;
pub(crate) use self::points::{
    AXLE, BAR_AXIS, CAMBER_LINKS, Claim, DAMPER, DROP_LINK, HUB, LCA, LINKS, PUSH_ROD, Pair,
    ROCKER, SPRING, STRUT, TIE_ROD, TRAILING_PIVOT, UCA, points,
};
pub(crate) use self::words::{alphanumeric, runs, split_camel_case, tags_of, typos, words};
