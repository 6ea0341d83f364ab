//! Numbers as people spell them.

/// What a cell says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    /// Nothing, or a spelling of "no value".
    Missing,
    /// A number as a program writes it.
    Plain(f64),
    /// A number in another spelling, with its decimal mark if that shows.
    Spelled(f64, Option<Mark>),
    /// A number such as 1,234, whose one `mark` may be decimal or may set off thousands.
    Ambiguous { mark: Mark, as_decimal: f64 },
    /// A number such as 1.234.567, which is garbled if its table uses the mark for decimals.
    Grouped(f64, Mark),
    /// Anything else.
    Word,
}

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Point,
    Comma,
}

const MISSING: [&str; 22] = [
    "", "-", "--", "---", "–", "—", ".", "?", "na", "n/a", "n.a.", "<na>", "null", "none",
    "missing", "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?",
];

impl Reading {
    #[inline]
    pub fn of(text: &str) -> Self {
        match text.parse::<f64>() {
            Ok(value) if value.is_nan() => Self::Missing,
            Ok(value) if could_be_thousands(text, b'.') => {
                Self::Ambiguous { mark: Mark::Point, as_decimal: value }
            }
            Ok(value) => Self::Plain(value),
            Err(_) if is_missing(text) => Self::Missing,
            Err(_) => with_decimal_comma(text).or_else(|| spelled(text)).unwrap_or(Self::Word),
        }
    }

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Missing | Self::Word)
    }
}

/// Whether a cell is empty, or spells that it has no value.
pub fn is_missing(text: &str) -> bool {
    text.eq_ignore_ascii_case("nan") || MISSING.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// The decimal mark that a cell proves its writer to use.
pub(crate) fn proven_mark(text: &str) -> Option<Mark> {
    match Reading::of(text) {
        Reading::Plain(_) if text.contains('.') => Some(Mark::Point),
        Reading::Spelled(_, mark) => mark,
        _ => None,
    }
}

/// Whether a number is one to three digits, the mark, and three more.
#[inline]
fn could_be_thousands(number: &str, mark: u8) -> bool {
    let digits = number.strip_prefix(['-', '+']).unwrap_or(number).as_bytes();
    (5..=7).contains(&digits.len())
        && digits[0] != b'0'
        && digits[digits.len() - 4] == mark
        && digits[digits.len() - 3..].iter().all(u8::is_ascii_digit)
}

/// The commonest other spelling, read without allocating.
fn with_decimal_comma(text: &str) -> Option<Reading> {
    let mut buffer = [0; 32];
    let bytes = buffer.get_mut(..text.len())?;
    bytes.copy_from_slice(text.as_bytes());
    *bytes.iter_mut().find(|byte| **byte == b',')? = b'.';
    let value = str::from_utf8(bytes).ok()?.parse().ok()?;
    Some(match could_be_thousands(text, b',') {
        true => Reading::Ambiguous { mark: Mark::Comma, as_decimal: value },
        false => Reading::Spelled(value, Some(Mark::Comma)),
    })
}

/// A number with grouped thousands, an accountant's sign, or other characters than ASCII.
fn spelled(text: &str) -> Option<Reading> {
    const LONGEST: usize = 120;
    if text.len() > LONGEST {
        return None;
    }
    let ascii = text.chars().map(|c| match c {
        '0'..='9' | '.' | ',' | '+' | '-' | '(' | ')' => Some(c),
        'e' | 'E' | 'd' | 'D' => Some('e'),
        '−' | '–' => Some('-'),
        ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’' => Some(' '),
        // Full-width signs and digits.
        '＋'..='．' | '０'..='９' => char::from_u32(c as u32 - 0xfee0),
        _ => None,
    });
    let ascii: String = ascii.collect::<Option<_>>()?;
    // Accountants write a negative number as (12) or 12-.
    let bracketed = ascii.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = bracketed.or(ascii.strip_prefix('-')).or(ascii.strip_suffix('-'));
    let sign = if negative.is_some() { -1.0 } else { 1.0 };
    let unsigned = negative.or(ascii.strip_prefix('+')).unwrap_or(&ascii).trim_start();
    // Fortran's 1.5D+03 has a signed exponent; 1D3 is more likely a label.
    if text.contains(['d', 'D']) && !unsigned.contains(['+', '-']) {
        return None;
    }
    // It is read with a decimal point and with a decimal comma, to see which makes sense of it.
    Some(match (magnitude(unsigned, '.', ','), magnitude(unsigned, ',', '.')) {
        (Some(point), Some(comma)) if point == comma => Reading::Spelled(sign * point, None),
        (Some(point), Some(comma)) => Reading::Ambiguous {
            mark: if unsigned.contains('.') { Mark::Point } else { Mark::Comma },
            // Read as a decimal mark, it gives the smaller number.
            as_decimal: sign * point.min(comma),
        },
        (Some(point), None) if !unsigned.contains('.') => {
            Reading::Grouped(sign * point, Mark::Comma)
        }
        (None, Some(comma)) if !unsigned.contains(',') => {
            Reading::Grouped(sign * comma, Mark::Point)
        }
        (Some(point), None) => Reading::Spelled(sign * point, Some(Mark::Point)),
        (None, Some(comma)) => Reading::Spelled(sign * comma, Some(Mark::Comma)),
        (None, None) => return None,
    })
}

/// An unsigned number with the given decimal mark. Spaces or `grouping` may set off thousands.
fn magnitude(text: &str, decimal: char, grouping: char) -> Option<f64> {
    let (whole, rest) = text.split_at(text.find([decimal, 'e']).unwrap_or(text.len()));
    let mut groups = whole.split(if whole.contains(' ') { ' ' } else { grouping });
    let first = groups.next()?;
    let leads_groups = (1..=3).contains(&first.len()) && !first.starts_with('0');
    let well_grouped = first == whole || leads_groups && groups.clone().all(|g| g.len() == 3);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    if !well_grouped || !is_digits(first) || !groups.all(is_digits) {
        return None;
    }
    let digits = whole.chars().filter(char::is_ascii_digit);
    let rest = rest.chars().map(|c| if c == decimal { '.' } else { c });
    digits.chain(rest).collect::<String>().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_spellings_give_the_number() {
        let spellings = [
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1\u{a0}234,5", 1234.5),
            ("1'234'567", 1234567.0),
            ("0,125", 0.125),
            ("1234,567", 1234.567),
            ("−1,5E-3", -0.0015),
            ("1.5D+03", 1500.0),
            ("(2.5)", -2.5),
            ("2.5-", -2.5),
            ("１２．５", 12.5),
        ];
        for (text, expected) in spellings {
            assert!(matches!(Reading::of(text), Reading::Spelled(v, _) if v == expected), "{text}");
        }
    }

    #[test]
    fn dates_lists_and_labels_are_words() {
        for text in ["31.01.2024", "2024-01-31", "1,2,3", "1 2", "1D3", "D30", "e", "--5", "(-5)"] {
            assert_eq!(Reading::of(text), Reading::Word, "{text}");
        }
    }
}
