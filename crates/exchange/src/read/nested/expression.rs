//! Works out the right side of a MATLAB assignment: numbers, vectors, arithmetic and earlier variables.

use std::collections::HashMap;

use super::tokens::{Kind, Token};

const DEEPEST: usize = 32;
/// A table of hard points has fewer numbers.
const MOST_NUMBERS: usize = 600;

/// A number, a vector or a matrix.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Matrix {
    /// Row after row.
    pub values: Vec<f64>,
    /// The line on which each row ends.
    pub lines: Vec<usize>,
}

impl Matrix {
    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { values: self.values.into_iter().map(function).collect(), ..self }
    }

    /// An operation entry by entry, in which a single number serves every entry.
    fn combined(self, other: Self, operation: fn(f64, f64) -> f64) -> Option<Self> {
        match (&self.values[..], &other.values[..]) {
            (_, &[right]) => Some(self.map(|left| operation(left, right))),
            (&[left], _) => Some(other.map(|right| operation(left, right))),
            (left, right) if left.len() == right.len() && self.lines.len() == other.lines.len() => {
                let values = left.iter().zip(right).map(|(&a, &b)| operation(a, b)).collect();
                Some(Self { values, ..self })
            }
            _ => None,
        }
    }
}

/// The value of some tokens, unless they use anything else that MATLAB has.
pub(super) fn evaluate(tokens: &[Token], variables: &HashMap<String, Matrix>) -> Option<Matrix> {
    let mut parser = Parser { rest: tokens, variables, depth: 0, is_in_brackets: false };
    let value = parser.sum().filter(|_| parser.rest.is_empty())?;
    value.values.iter().all(|it| it.is_finite()).then_some(value)
}

/// Each method reads one level of precedence.
struct Parser<'a> {
    rest: &'a [Token],
    variables: &'a HashMap<String, Matrix>,
    depth: usize,
    is_in_brackets: bool,
}

impl Parser<'_> {
    /// Takes the next token if it is one of these signs.
    fn take(&mut self, signs: &str) -> Option<char> {
        let Kind::Sign(sign) = self.rest.first()?.kind else { return None };
        signs.contains(sign).then(|| self.rest = &self.rest[1..]).map(|()| sign)
    }

    fn sum(&mut self) -> Option<Matrix> {
        let mut value = self.product()?;
        // In brackets, a sign with a space before it and none after it starts the next entry.
        while !(self.is_in_brackets
            && matches!(self.rest, [sign, next, ..] if sign.follows_space && !next.follows_space))
            && let Some(sign) = self.take("+-")
        {
            let operation = if sign == '+' { |a, b| a + b } else { |a, b| a - b };
            value = value.combined(self.product()?, operation)?;
        }
        Some(value)
    }

    fn product(&mut self) -> Option<Matrix> {
        let mut value = self.signed()?;
        while let Some(sign) = self.take("*/") {
            let factor = self.signed()?;
            // The product of two matrices is not taken entry by entry.
            if value.values.len().min(factor.values.len()) > 3 {
                return None;
            }
            value =
                value.combined(factor, if sign == '*' { |a, b| a * b } else { |a, b| a / b })?;
        }
        Some(value)
    }

    fn signed(&mut self) -> Option<Matrix> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return None;
        }
        let value = match self.take("+-") {
            Some(sign) => self.signed()?.map(|it| if sign == '-' { 0.0 - it } else { it }),
            None => self.power()?,
        };
        self.depth -= 1;
        Some(value)
    }

    fn power(&mut self) -> Option<Matrix> {
        let mut value = self.operand()?;
        while let Some(sign) = self.take("^'") {
            let (count, rows) = (value.values.len(), value.lines.len());
            if sign == '^' {
                value = value.combined(self.operand()?, f64::powf)?;
            } else if rows == 1 || rows == count {
                value.lines = vec![value.lines[0]; count / rows];
            } else {
                return None;
            }
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<Matrix> {
        let (Token { kind, line, .. }, rest) = self.rest.split_first()?;
        self.rest = rest;
        let single = |value| Matrix { values: vec![value], lines: vec![*line] };
        let has_argument = rest.first().is_some_and(|next| {
            next.kind == Kind::Sign('(') && !(self.is_in_brackets && next.follows_space)
        });
        match kind {
            &Kind::Number(value) => Some(single(value)),
            Kind::Sign('(') => {
                self.enclosed(false, |parser| parser.sum().filter(|_| parser.take(")").is_some()))
            }
            Kind::Sign('[') => self.enclosed(true, Self::rows),
            Kind::Word(name) if has_argument => {
                let argument = self.operand()?;
                match (self.variables.get(name), &argument.values[..]) {
                    (Some(vector), &[index]) if vector.values.len() <= 3 => {
                        vector.values.get((index as usize).checked_sub(1)?).copied().map(single)
                    }
                    (None, _) => Some(argument.map(function(name)?)),
                    _ => None,
                }
            }
            Kind::Word(name) if name == "pi" => Some(single(std::f64::consts::PI)),
            Kind::Word(name) => self.variables.get(name).cloned(),
            _ => None,
        }
    }

    fn enclosed(
        &mut self,
        is_in_brackets: bool,
        read: fn(&mut Self) -> Option<Matrix>,
    ) -> Option<Matrix> {
        let outside = std::mem::replace(&mut self.is_in_brackets, is_in_brackets);
        let value = read(self);
        self.is_in_brackets = outside;
        value
    }

    /// The rows up to a closing bracket. They must be equally long.
    fn rows(&mut self) -> Option<Matrix> {
        let (mut matrix, mut widths) =
            (Matrix { values: Vec::new(), lines: Vec::new() }, Vec::new());
        let mut row_start = 0;
        loop {
            let line = self.rest.first()?.line;
            match self.take(",;]") {
                None => {
                    let entry = self.sum()?;
                    let fits = entry.lines.len() == 1 && matrix.values.len() < MOST_NUMBERS;
                    matrix.values.extend(fits.then_some(entry.values)?);
                }
                Some(',') => {}
                Some(sign) => {
                    if matrix.values.len() > row_start {
                        widths.push(matrix.values.len() - row_start);
                        matrix.lines.push(line);
                        row_start = matrix.values.len();
                    }
                    if sign == ']' {
                        let first = widths.first()?;
                        return widths.iter().all(|it| it == first).then_some(matrix);
                    }
                }
            }
        }
    }
}

fn function(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "abs" => f64::abs,
        "sqrt" => f64::sqrt,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "sind" => |angle| angle.to_radians().sin(),
        "cosd" => |angle| angle.to_radians().cos(),
        "tand" => |angle| angle.to_radians().tan(),
        _ => return None,
    })
}
