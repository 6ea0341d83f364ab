//! Users' text, made safe to quote.

/// A user's text as one short line that can stand in a comment or on a terminal.
pub(crate) fn one_line(text: &str) -> String {
    const LONGEST: usize = 200;
    // U+2028 to U+202E are line separators and overrides of the writing direction.
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}');
    text.chars().take(LONGEST).map(|c| if breaks(c) { ' ' } else { c }).collect()
}

/// Something in a file as a message names it: `line 7: Wheelbase`.
pub(crate) fn described(place: &str, name: &str) -> String {
    format!("{place}: {}", one_line(name))
}
