//! Splits a MATLAB script into statements, and those into tokens.

use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// A variable, a function or a keyword. A struct's field is one word with its struct, as `front.lca`.
    Word(String),
    Number(f64),
    Text(String),
    /// An operator or a bracket. Inside brackets, a line's end is `;`.
    Sign(char),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub line: usize,
    /// Whether a space comes before it. In `[1 -2]` that parts two numbers.
    pub follows_space: bool,
}

/// A script's statements, and each line's comment by its number.
pub(super) fn statements(text: &str) -> (Vec<Vec<Token>>, HashMap<usize, &str>) {
    let (mut statements, mut comments) = (vec![Vec::<Token>::new()], HashMap::new());
    let (mut depth, mut is_in_block_comment) = (0_usize, false);
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (mut rest, line) in lines.zip(1..) {
        if is_in_block_comment || rest.trim() == "%{" {
            is_in_block_comment = rest.trim() != "%}";
            continue;
        }
        loop {
            let follows_space = rest.starts_with(char::is_whitespace);
            rest = rest.trim_start();
            if let Some(comment) = rest.strip_prefix("...").or(rest.strip_prefix('%')) {
                comments.insert(line, comment.trim_start_matches([' ', '%']).trim());
            }
            if rest.starts_with("...") {
                break;
            }
            let is_line_over = rest.is_empty() || rest.starts_with('%');
            let statement = statements.last_mut().expect("there is always a statement");
            let follows_value = !follows_space
                && statement.last().is_some_and(
                    |last| !matches!(last.kind, Kind::Sign(sign) if !")]}'".contains(sign)),
                );
            let (kind, length) =
                if is_line_over { (Kind::Sign(';'), 0) } else { token(rest, follows_value) };
            rest = &rest[length..];
            match kind {
                Kind::Sign('(' | '[' | '{') => depth += 1,
                Kind::Sign(')' | ']' | '}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > 0 || !matches!(kind, Kind::Sign(';' | ',')) {
                statement.push(Token { kind, line, follows_space });
            } else if !statement.is_empty() {
                statements.push(Vec::new());
            }
            if is_line_over {
                break;
            }
        }
    }
    (statements, comments)
}

/// The token with which a text starts, and its length. Right after a value, `'` transposes it.
fn token(text: &str, follows_value: bool) -> (Kind, usize) {
    let first = text.chars().next().unwrap_or_default();
    let length_while = |from: usize, test: fn(char) -> bool| {
        text[from..].find(|letter| !test(letter)).map_or(text.len(), |length| from + length)
    };
    if first.is_ascii_alphabetic() {
        let length = length_while(0, |it| it.is_ascii_alphanumeric() || "_.".contains(it));
        let word = text[..length].trim_end_matches('.');
        return (Kind::Word(word.into()), word.len());
    } else if text.strip_prefix('.').unwrap_or(text).starts_with(|it: char| it.is_ascii_digit()) {
        let digits = length_while(0, |it| it.is_ascii_digit() || it == '.');
        let digits = text[..digits].find("...").filter(|&at| at > 0).unwrap_or(digits);
        let mark = ["e-", "e+", "E-", "E+", "e", "E"]
            .into_iter()
            .find(|it| text[digits..].starts_with(it));
        let length =
            mark.map_or(digits, |it| length_while(digits + it.len(), |it| it.is_ascii_digit()));
        return (text[..length].parse().map_or(Kind::Sign('?'), Kind::Number), length);
    } else if first == '"' || first == '\'' && !follows_value {
        let end = text[1..].find(first).map_or(text.len(), |length| length + 1);
        return (Kind::Text(text[1..end].into()), (end + 1).min(text.len()));
    }
    // Every operator here works entry by entry, so `.*` is `*`.
    match text.strip_prefix('.').and_then(|rest| rest.chars().next()) {
        Some(sign @ ('*' | '/' | '^' | '\'')) => (Kind::Sign(sign), 2),
        _ => (Kind::Sign(first), first.len_utf8()),
    }
}
