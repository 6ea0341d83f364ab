//! A finished graph, from which the C and the ONNX file are written.

use serde::{Deserialize, Serialize};

use super::node::{Node, Operation};

/// A stored graph with a row this wide is taken to be damaged.
const TOO_WIDE: usize = 1 << 20;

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
    /// The time between its steps in s, if it must be stepped at one rate.
    #[serde(skip)]
    pub period: Option<f64>,
    /// The operations in order. Each takes only earlier ones as operands.
    pub(super) nodes: Vec<Node>,
    /// The nodes that hold the outputs, and the next state if there is a state. It is stored as a pair.
    pub(super) results: (usize, Option<usize>),
}

impl Portable {
    /// How many numbers its state has.
    pub fn states(&self) -> usize {
        self.next_state_node().map_or(0, |node| self.nodes[node].width)
    }

    pub(super) fn output_node(&self) -> usize {
        self.results.0
    }

    pub(super) fn next_state_node(&self) -> Option<usize> {
        self.results.1
    }

    /// The nodes that its results depend on, in their order and with their indices.
    pub(super) fn needed(&self) -> impl Iterator<Item = (usize, &Node)> {
        let mut is_needed = vec![false; self.nodes.len()];
        is_needed[self.output_node()] = true;
        if let Some(node) = self.next_state_node() {
            is_needed[node] = true;
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if is_needed[index] {
                node.operands.iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        self.nodes.iter().enumerate().filter(move |(index, _)| is_needed[*index])
    }

    /// Whether a stored one fits together, so that its code reads nothing out of bounds.
    pub fn is_whole(&self) -> bool {
        self.nodes.get(self.output_node()).is_some_and(|node| node.width == self.outputs.len())
            && self.next_state_node().is_none_or(|node| node < self.nodes.len())
            && (0..self.nodes.len()).all(|index| self.node_fits(index))
    }

    /// Whether a node's operands come before it, and have the widths that its operation needs.
    fn node_fits(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        let takes_a_later_node = node.operands.iter().any(|&operand| operand >= index);
        if takes_a_later_node || !(1..TOO_WIDE).contains(&node.width) {
            return false;
        }
        let widths: Vec<_> =
            node.operands.iter().map(|&operand| self.nodes[operand].width).collect();
        match (&node.operation, &widths[..]) {
            (Operation::Inputs, []) => node.width == self.inputs.len(),
            (Operation::State, []) => node.width == self.states(),
            (Operation::Constant(values), []) => values.len() == node.width,
            (Operation::Product(weights), [inputs]) => weights.len() == inputs * node.width,
            (Operation::Slice(start), [whole]) => start.saturating_add(node.width) <= *whole,
            (Operation::Join, _) => widths.iter().sum::<usize>() == node.width,
            (Operation::Each(function), _) => {
                widths.len() == function.operands()
                    && widths.iter().all(|&width| width == 1 || width == node.width)
            }
            _ => false,
        }
    }
}
