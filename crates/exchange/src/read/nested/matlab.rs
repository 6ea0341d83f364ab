//! The values that a MATLAB script assigns, as leaves. The script is never run.

use std::collections::HashMap;

use glam::DVec3;

use super::expression::{Matrix, evaluate};
use super::leaf::{Leaf, MOST_LEAVES, Value, too_many};
use super::tokens::{Kind, Token, statements};
use crate::text::one_line;

/// A script is far shorter than this, in bytes.
const LONGEST: usize = 1 << 20;
const DEEPEST_STRUCT: usize = 8;

#[derive(Default)]
struct Script<'a> {
    comments: HashMap<usize, &'a str>,
    variables: HashMap<String, Matrix>,
    leaves: Vec<Leaf>,
    /// Where each variable's latest leaf is.
    latest: HashMap<String, usize>,
    /// For each block that is open, whether it is a loop.
    blocks: Vec<bool>,
}

pub(super) fn leaves(text: &str) -> Result<Vec<Leaf>, String> {
    if text.len() > LONGEST {
        return Err("is over the limit of 1 MiB for a MATLAB script".into());
    }
    let (statements, comments) = statements(text);
    let mut script = Script { comments, ..Script::default() };
    for statement in &statements {
        script.read(statement);
        if script.leaves.len() > MOST_LEAVES {
            return Err(too_many());
        }
    }
    Ok(script.leaves)
}

impl Script<'_> {
    fn read(&mut self, statement: &[Token]) {
        let [Token { kind: Kind::Word(word), .. }, rest @ ..] = statement else { return };
        match (word.as_str(), rest) {
            ("for" | "parfor" | "while", _) => self.blocks.push(true),
            ("if" | "switch" | "try", _) => self.blocks.push(false),
            ("end", _) => _ = self.blocks.pop(),
            // A loop moves the points through their travel.
            _ if self.blocks.contains(&true) => {}
            (name, [Token { kind: Kind::Sign('='), .. }, value @ ..]) => self.assign(name, value),
            _ => {}
        }
    }

    fn assign(&mut self, name: &str, value: &[Token]) {
        let Some(first) = value.first() else { return };
        let is = |token: &Token, word: &str| matches!(&token.kind, Kind::Word(own) if own == word);
        if let [Token { kind: Kind::Text(text), .. }] = value {
            return self.add(name, first.line, Value::Text(one_line(text)));
        } else if let [_, _, fields @ .., _] = value
            && is(first, "struct")
            && name.matches('.').count() < DEEPEST_STRUCT
        {
            for pair in arguments(fields).chunks_exact(2) {
                if let [Token { kind: Kind::Text(field), .. }] = pair[0] {
                    self.assign(&format!("{name}.{field}"), pair[1]);
                }
            }
            return;
        }
        let Some(matrix) = evaluate(value, &self.variables) else {
            self.variables.remove(name);
            return;
        };
        // As in `a = a / 1000`, this changes the value that is there. Any other assignment is one more
        // value of that name, such as the rear axle's.
        let changed =
            self.latest.get(name).filter(|_| value.iter().any(|it| is(it, name))).copied();
        let single = match matrix.values[..] {
            [number] => Some(Value::Number(number)),
            [x, y, z] => Some(Value::Point(DVec3::new(x, y, z))),
            _ => None,
        };
        match (single, changed) {
            (Some(value), Some(index)) => self.leaves[index].value = value,
            (Some(value), None) => self.add(name, first.line, value),
            _ if matrix.values.len() == 3 * matrix.lines.len() => {
                for (row, &line) in matrix.values.chunks_exact(3).zip(&matrix.lines) {
                    self.add(
                        &format!("{name}.#{line}"),
                        line,
                        Value::Point(DVec3::from_slice(row)),
                    );
                }
            }
            _ => {}
        }
        self.variables.insert(name.into(), matrix);
    }

    fn add(&mut self, name: &str, line: usize, value: Value) {
        self.latest.insert(name.into(), self.leaves.len());
        self.leaves.push(Leaf {
            path: name.split('.').take(2 * DEEPEST_STRUCT).map(one_line).collect(),
            line: Some(line),
            comment: one_line(self.comments.get(&line).unwrap_or(&"")),
            value,
        });
    }
}

/// The arguments between a call's parentheses.
fn arguments(tokens: &[Token]) -> Vec<&[Token]> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        match token.kind {
            Kind::Sign('(' | '[' | '{') => depth += 1,
            Kind::Sign(')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        depth == 0 && token.kind == Kind::Sign(',')
    });
    parts.collect()
}
