//! How closely a row's name fits the point that its words suggest.

use std::collections::{HashMap, HashSet};

use crate::names::{BAR_AXIS, Claim, HUB, Name, ROCKER, STRUT, tags_of, typos, words};
use crate::read::Row;

/// Of two rows that claim one point, the one with the earlier variant gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// Every word is known.
    Exact,
    /// Every word is known once its typos are corrected.
    Misspelled,
    /// It says more, as `lca_front_alignment_x` does, so it may be a point near the real one.
    Padded,
}

/// Judges the names on one sheet.
pub(crate) struct Resemblance {
    /// Words in most names, such as the car's own name. They tell no row from another.
    common: HashSet<String>,
}

impl Resemblance {
    /// Takes the words of each name on a sheet. A word in over three quarters of them is common.
    pub fn among(names: &[Vec<String>]) -> Self {
        let mut counts = HashMap::<_, usize>::new();
        for word in names.iter().flat_map(HashSet::<&String>::from_iter) {
            *counts.entry(word).or_default() += 1;
        }
        let common = counts.into_iter().filter(|&(_, count)| 4 * count > 3 * names.len());
        Self { common: common.map(|(word, _)| word.clone()).collect() }
    }

    /// How many words of a text might change its meaning, and are not understood.
    fn unknown_words(&self, text: &str) -> usize {
        let is_unknown = |word: &&String| {
            word.len() > 2
                && !word.starts_with(char::is_numeric)
                && tags_of(word).is_none()
                && !self.common.contains(*word)
        };
        words(text).iter().filter(is_unknown).count()
    }

    /// `None` if the row only loosely resembles the point that its `name` claims.
    pub fn fit(&self, row: &Row, name: &Name, claim: Claim) -> Option<Fit> {
        let text = row.name();
        let is_on_an_axis = match claim {
            Claim::Point(point) => point == HUB[1] || STRUT.contains(&point),
            Claim::Either(pair) => [ROCKER, STRUT, BAR_AXIS].contains(&pair),
        };
        let has_axis_letter =
            words(&text).iter().any(|word| ["x", "y", "z"].contains(&word.as_str()))
                && !is_on_an_axis;
        if self.unknown_words(&text) > 0 {
            // Another cell, or a remark in brackets, may hold any words.
            let mut phrases = row.names.iter().flat_map(|cell| cell.split(['(', ')', ';', ',']));
            let is_named = self.names_a_point(&text) || phrases.any(|it| self.names_a_point(it));
            let is_rocker_axis = claim == Claim::Either(ROCKER) && name.is_of_axis();
            // A `Guide arm` may be a link of its own, which no other row should displace in silence.
            let is_padded = !is_rocker_axis && !name.is_of_some_arm();
            is_named.then_some(if is_padded { Fit::Padded } else { Fit::Exact })
        } else if name.is_of_axis() && !is_on_an_axis || has_axis_letter {
            Some(Fit::Padded)
        } else if typos(&text) > 0 {
            // One word that is nearly `spring`, with nothing to say which end, is another word.
            (name.meanings() > 1 || matches!(claim, Claim::Point(_))).then_some(Fit::Misspelled)
        } else {
            Some(Fit::Exact)
        }
    }

    /// Whether a phrase surely names a point. If it has unknown words, it needs a part and a place
    /// that are spelled right, and at least as many known meanings as unknown words.
    fn names_a_point(&self, phrase: &str) -> bool {
        let (name, unknown) = (Name::of(phrase), self.unknown_words(phrase));
        let certain = name.meanings().saturating_sub(typos(phrase));
        // A false spring fails no later check, as a false joint would, so it takes more.
        let needed = (unknown + usize::from(name.is_of_spring())).max(2);
        name.claim().is_some() && (unknown == 0 || name.has_part() && certain >= needed)
    }
}
