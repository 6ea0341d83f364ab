//! The words that people name hard points with.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a word says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Lower,
    Upper,
    Front,
    Rear,
    Inner,
    Outer,
    /// The first and the second of two links or points.
    First,
    Second,
    Chassis,
    Rack,
    Upright,
    /// Any part that moves with the wheel.
    Unsprung,
    Arm,
    LowerArm,
    UpperArm,
    Link,
    Lateral,
    Trailing,
    Ball,
    Pivot,
    Mount,
    Axis,
    Tie,
    Push,
    Rocker,
    Spring,
    Damper,
    Strut,
    Bar,
    Drop,
    Wheel,
    Center,
    Spindle,
    Axle,
    Patch,
    /// A part that the model does not have.
    Foreign,
}

use Tag::*;

/// Each set of tags, with the words that carry it. The words without tags are known, and say
/// nothing.
const VOCABULARY: &[(&[Tag], &str)] = &[
    (&[Lower], "l lower low lwr lo bottom bot btm inferior"),
    (&[Upper], "u upper upp upr up top superior"),
    (&[Front], "f front fore for forward fwd frt fr fnt leading"),
    (&[Rear], "r rear aft back rearward rwd rr"),
    (&[Inner], "i inner in inboard inr inb inbd ib inside"),
    (&[Outer], "o outer out outboard otr outb outbd ob outside"),
    (&[First], "a 1"),
    (&[Second], "b 2"),
    (&[Chassis], "chassis chas ch frame subframe body tub monocoque tower fixed"),
    (&[Rack, Tie], "rack"),
    (&[Upright], "upright upri knuckle carrier"),
    (&[Upright, Wheel], "hub"),
    (&[Unsprung], "nsma unsprung"),
    (&[Arm], "arm aarm wishbone wish wb control ca"),
    (&[LowerArm], "lca lwb lw laa"),
    (&[UpperArm], "uca uwb uw uaa"),
    (&[Lower, Ball], "lbj"),
    (&[Upper, Ball], "ubj"),
    (&[Lower, Outer], "lobj"),
    (&[Upper, Outer], "uobj uo"),
    (&[Lower, Front], "lf"),
    (&[Upper, Front], "uf"),
    (&[Lower, Rear], "lr la"),
    (&[Upper, Rear], "ur ua"),
    (&[Link], "link rod"),
    (&[Lateral], "lateral transverse"),
    (&[Upper, Lateral], "camber"),
    (&[Trailing], "trailing radius tension traction thrust"),
    (&[Ball], "ball bj kingpin king"),
    (&[Pivot], "pivot piv bushing bush bearing pickup"),
    (&[Mount], "mount mounting mnt"),
    (&[Axis], "axis axi orient orientation slider direction dir vector normal"),
    (&[Tie], "tie tierod tr track trackrod toe steer steering"),
    (&[Tie, Inner], "tri itr"),
    (&[Tie, Outer], "tro"),
    (&[Push], "push pull pushrod pullrod prod pr pp actuation"),
    (&[Push, Inner], "pri"),
    (&[Push, Outer], "pro"),
    (&[Rocker], "rocker rock roc rkr bellcrank bell crank bc"),
    (&[Rocker, Pivot], "rpa"),
    (&[Spring], "spring coil coi coilover spr"),
    (&[Chassis], "sprung"),
    (&[Damper], "damper shock absorber dmp"),
    (&[Damper, Chassis], "dc"),
    (&[Damper, Rocker], "rd"),
    (&[Strut], "strut macpherson mcpherson"),
    (&[Bar], "arb antiroll roll sway stabilizer stabiliser stabar ubar"),
    (&[Drop], "drop droplink dl"),
    (&[Wheel], "wheel whl tire tyre"),
    (&[Wheel, Center], "wc"),
    (&[Center], "center centre ctr cntr cen middle"),
    (&[Spindle], "spindle stub spin wsp"),
    (&[Patch], "patch contact cp tcp"),
    (
        &[Foreign],
        "cg cog com gravity mass g part drive driveshaft halfshaft shaft cv tripod diff brake \
         caliper motor engine bump bumpstop stop bumper rebound jounce sensor instant ic column \
         housing pinion third heave tbar bend length rate angle ratio wheelbase string pot potentiometer \
         reservoir gauge clearance fender radiator battery",
    ),
    (
        &[],
        "point points pnt pt hardpoint hardpoints hard hp hps joint end location loc position pos \
         att attach attachment to at on of the seat perch side axle corner suspension susp hand \
         anti bar pin ground st nd left right lh rh lhs rhs hpl hpr fl rl rf x y z mm static \
         eye eyelet hole heim spherical clevis bracket apex fulcrum",
    ),
];

static TAGS: LazyLock<HashMap<&str, &[Tag]>> = LazyLock::new(|| spellings().collect());

fn spellings() -> impl Iterator<Item = (&'static str, &'static [Tag])> {
    VOCABULARY.iter().flat_map(|&(tags, words)| words.split(' ').map(move |word| (word, tags)))
}

/// What a word says, if it is a known one.
pub(crate) fn tags_of(word: &str) -> Option<&'static [Tag]> {
    TAGS.get(word).copied()
}

/// The runs of letters and of digits in a text, as they are spelled. A name is never long.
pub(crate) fn runs(text: &str) -> Vec<String> {
    const LONGEST: usize = 200;
    let letters: Vec<_> = text.chars().take(LONGEST).collect();
    let kind = |c: &char| (c.is_alphabetic(), c.is_numeric());
    let runs = letters.chunk_by(|a, b| kind(a) == kind(b)).filter(|run| run[0].is_alphanumeric());
    runs.map(String::from_iter).collect()
}

/// A text without its letter case, spaces and punctuation.
pub(crate) fn alphanumeric(text: &str) -> String {
    runs(text).concat().to_lowercase()
}

/// A text's words in lower case, with run-together words split and typos corrected.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for piece in pieces(text) {
        match split_into_known(&piece).or_else(|| corrected(&piece).map(|word| vec![word])) {
            Some(known) => words.extend(known.into_iter().map(String::from)),
            None => words.push(piece),
        }
    }
    words
}

/// How many of a text's words are known only once they are corrected.
pub(crate) fn typos(text: &str) -> usize {
    pieces(text)
        .filter(|piece| split_into_known(piece).is_none() && corrected(piece).is_some())
        .count()
}

/// A text's runs in lower case. One that spells no known words is split at its capitals.
fn pieces(text: &str) -> impl Iterator<Item = String> {
    let split = |run: String| match split_into_known(&run.to_lowercase()) {
        Some(_) => vec![run],
        None => split_camel_case(&run),
    };
    runs(text).into_iter().flat_map(split).map(|piece| piece.to_lowercase())
}

/// `LCAFrontPoint` as `LCA`, `Front`, `Point`.
pub(crate) fn split_camel_case(run: &str) -> Vec<String> {
    let letters: Vec<_> = run.chars().collect();
    let mut pieces = vec![String::new()];
    for (at, &letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
        if at > 0 && letter.is_uppercase() && (is_lower(at - 1) || is_lower(at + 1)) {
            pieces.push(String::new());
        }
        pieces.last_mut().into_iter().for_each(|piece| piece.push(letter));
    }
    pieces
}

/// The fewest known words that spell `run`. Single letters count only around an acronym.
fn split_into_known(run: &str) -> Option<Vec<&'static str>> {
    const LONGEST_WORD: usize = 12;
    let has_acronym = ["lca", "uca", "lbj", "ubj"].iter().any(|acronym| run.contains(acronym));
    let shortest = if run.len() == 1 || has_acronym && run.len() <= 6 { 1 } else { 2 };
    // `best[n]` is the fewest words that spell the first n bytes.
    let mut best: Vec<Option<Vec<&str>>> = vec![Some(Vec::new())];
    for end in 1..=run.len() {
        let ways = (end.saturating_sub(LONGEST_WORD)..end).filter_map(|start| {
            let (word, _) = TAGS.get_key_value(run.get(start..end)?)?;
            let before = best[start].as_deref().filter(|_| word.len() >= shortest)?;
            Some([before, &[*word]].concat())
        });
        let fewest = ways.min_by_key(Vec::len);
        best.push(fewest);
    }
    best.pop().flatten()
}

/// The known word that a typo stands for: one edit away, or two for a long word, with the same
/// first letter.
fn corrected(word: &str) -> Option<&'static str> {
    let most_edits = match word.len() {
        4..=7 => 1,
        8..=16 => 2,
        _ => return None,
    };
    let alike = |known: &&str| known.len() >= 4 && known.bytes().next() == word.bytes().next();
    let known = spellings().map(|(known, _)| known).filter(alike);
    let nearest = known.map(|known| (strsim::osa_distance(word, known), known)).min_by_key(|n| n.0);
    nearest.filter(|&(distance, _)| distance <= most_edits).map(|(_, known)| known)
}
