//! Which axle and which side a name, a title or a sheet refers to.

use super::meaning::Name;
use super::points::Claim;
use super::words::{Tag, tags_of, words};

/// Which corner something belongs to, as far as that is said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CornerLabel {
    /// `front` or `rear`.
    pub axle: Option<&'static str>,
    /// `left` or `right`.
    pub side: Option<&'static str>,
}

impl CornerLabel {
    /// This label, with what it leaves open taken from a wider scope, such as its sheet.
    pub fn or(self, wider: Self) -> Self {
        Self { axle: self.axle.or(wider.axle), side: self.side.or(wider.side) }
    }

    /// The corner that one word names. `r`, `fr` and `rr` mean the right side only if the table
    /// `has_left` in other names; otherwise they are short for rear and front.
    fn of_word(word: &str, has_left: bool) -> Option<Self> {
        let (front, rear, left, right) = (Some("front"), Some("rear"), Some("left"), Some("right"));
        let (axle, side) = match word {
            "front" | "frt" | "f" => (front, None),
            "rear" => (rear, None),
            "left" | "lh" | "lhs" | "hpl" | "l" => (None, left),
            "right" | "rh" | "rhs" | "hpr" => (None, right),
            "r" if has_left => (None, right),
            "r" => (rear, None),
            "fl" | "lf" => (front, left),
            "rl" | "lr" => (rear, left),
            "rf" => (front, right),
            "fr" => (front, right.filter(|_| has_left)),
            "rr" => (rear, right.filter(|_| has_left)),
            _ => return None,
        };
        Some(Self { axle, side })
    }

    /// The corner that some words name. Where they name both axles or both sides, neither.
    pub fn among(words: &[String]) -> Self {
        let corners: Vec<_> = words.iter().filter_map(|word| Self::of_word(word, true)).collect();
        let only = |part: fn(&Self) -> Option<&'static str>| {
            let mut named = corners.iter().filter_map(part);
            named.next().filter(|&first| named.all(|other| other == first))
        };
        Self { axle: only(|corner| corner.axle), side: only(|corner| corner.side) }
    }

    /// The corner that a title names. A remark on the axes or the origin names none.
    pub fn of_title(text: &str) -> Self {
        let words = words(text);
        let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        let is_title = has(&["suspension", "corner", "axle", "hardpoints", "points", "geometry"])
            && !has(&["x", "y", "z", "origin", "positive", "from"]);
        if is_title || Self::is_all(&words) { Self::among(&words) } else { Self::default() }
    }

    /// Whether some words name a corner and nothing else.
    pub fn is_all(words: &[String]) -> bool {
        let is_corner = |word: &String| Self::of_word(word, true).is_some();
        words.iter().any(is_corner)
            && words.iter().all(|word| is_corner(word) || tags_of(word) == Some(&[]))
    }

    /// Takes the words that name corners out of a table's names.
    ///
    /// "Front" may be an axle or a pivot. It is a corner where most names, the tie rod's among
    /// them, start with such a word or end with one.
    pub fn take_from(names: &mut [Vec<String>]) -> Vec<Self> {
        let mut corners = vec![Self::default(); names.len()];
        for (name, corner) in names.iter_mut().zip(&mut corners) {
            let is_side = |word: &mut String| {
                ["left", "right", "lh", "rh", "lhs", "rhs", "hpl", "hpr"].contains(&word.as_str())
            };
            *corner = Self::among(&name.extract_if(.., is_side).collect::<Vec<_>>());
            // A row's number would hide the word that follows it.
            let says_nothing = |word: &&String| {
                word.starts_with(char::is_numeric) || ["point", "p", "hp"].contains(&word.as_str())
            };
            name.drain(..name.iter().take_while(says_nothing).count());
        }
        let first: fn(&[String]) -> usize = |_| 0;
        let last: fn(&[String]) -> usize = |name| name.len().saturating_sub(1);
        // A name may start or end with two such words, as in `F L tie rod inner`.
        for place in [first, first, last, last] {
            let marker =
                |name: &[String], has_left| Self::of_word(name.get(place(name))?, has_left);
            let marked: Vec<_> = names.iter().filter(|name| marker(name, true).is_some()).collect();
            if marked.len() * 2 <= names.len()
                || !marked.iter().any(|n| Name::new(n).has(&[Tag::Tie]))
            {
                continue;
            }
            let has_left = marked
                .iter()
                .any(|name| marker(name, false).is_some_and(|corner| corner.side == Some("left")));
            for (name, corner) in names.iter_mut().zip(&mut corners) {
                if let Some(marker) = marker(name, has_left) {
                    *corner = corner.or(marker);
                    name.remove(place(name));
                }
            }
        }
        names.iter_mut().for_each(drop_code);
        corners
    }

    /// The label as it stands in a file name, such as `front-left`. It may be empty.
    pub fn name(self) -> String {
        self.axle.into_iter().chain(self.side).collect::<Vec<_>>().join("-")
    }
}

/// Drops a code such as the `F6` of `F6 lca outer`, if the rest is a whole name. Its letter would
/// otherwise be read as a word, here as `front`.
fn drop_code(name: &mut Vec<String>) {
    if let [letter, number, rest @ ..] = &name[..]
        && letter.len() == 1
        && number.starts_with(char::is_numeric)
        && matches!(Name::new(rest).claim(), Some(Claim::Point(_)))
    {
        name.drain(..2);
    }
}
