//! Models that leave the tool.
//!
//! A model writes one step of its work, scaling included, as a [`Graph`] of operations on rows of
//! numbers. That becomes an ONNX file or a C file, which therefore cannot disagree.

mod c;
mod graph;
mod onnx;

use serde::{Deserialize, Serialize};

pub use graph::{Graph, Operand, Value};
use graph::{Node, Operation};

/// One step of a model, with a test of it. Its state starts as zeros.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Portable {
    /// What it does, in a sentence or two.
    pub summary: String,
    /// The names of its inputs.
    pub inputs: Vec<String>,
    /// The names of its outputs.
    pub outputs: Vec<String>,
    /// Steps from the first state on, as Jounce computes them: each has the inputs and then the outputs.
    pub check: Vec<Vec<f64>>,
    /// Each takes only earlier ones.
    nodes: Vec<Node>,
    /// The nodes that hold the outputs, and the next state if there is a state.
    results: (usize, Option<usize>),
}

impl Portable {
    /// How many numbers its state has.
    pub fn states(&self) -> usize {
        self.results.1.map_or(0, |node| self.nodes[node].width)
    }

    /// The nodes that its results need, in their order.
    fn needed(&self) -> impl Iterator<Item = (usize, &Node)> {
        let mut is_needed = vec![false; self.nodes.len()];
        [self.results.0].into_iter().chain(self.results.1).for_each(|node| is_needed[node] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if is_needed[index] {
                node.operands.iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        self.nodes.iter().enumerate().filter(move |(index, _)| is_needed[*index])
    }

    /// Whether a stored one fits together, so that its code reads nothing out of bounds.
    pub fn is_whole(&self) -> bool {
        let fits = |(index, node): (usize, &Node)| {
            let widths =
                node.operands.iter().map(|&operand| Some(self.nodes[..index].get(operand)?.width));
            let Some(widths) = widths.collect::<Option<Vec<_>>>() else { return false };
            let are_alike = |count| {
                widths.len() == count
                    && widths.iter().all(|&width| width == 1 || width == node.width)
            };
            (1..1 << 20).contains(&node.width)
                && match (&node.operation, &widths[..]) {
                    (Operation::Inputs, []) => node.width == self.inputs.len(),
                    (Operation::State, []) => node.width == self.states(),
                    (Operation::Constant(values), []) => values.len() == node.width,
                    (Operation::Product(weights), [inputs]) => weights.len() == inputs * node.width,
                    (Operation::Slice(start), [whole]) => {
                        start.saturating_add(node.width) <= *whole
                    }
                    (Operation::Join, _) => widths.iter().sum::<usize>() == node.width,
                    (Operation::Each(function), _) => are_alike(function.operands()),
                    _ => false,
                }
        };
        self.nodes.get(self.results.0).is_some_and(|node| node.width == self.outputs.len())
            && self.results.1.is_none_or(|node| node < self.nodes.len())
            && self.nodes.iter().enumerate().all(fits)
    }
}
