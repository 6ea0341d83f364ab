//! Recording a computation as a graph: arithmetic on a [`Value`] adds a node and computes nothing.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Range, Sub};

use super::node::{Function, Node, Operation};
use super::portable::Portable;
use crate::{Activation, Network, Real, Scaling};

/// A computation that is being recorded.
#[derive(Default)]
pub struct Graph {
    nodes: RefCell<Vec<Node>>,
}

/// A row of numbers that depends on the inputs or the state.
#[derive(Clone, Copy)]
pub struct Value<'g> {
    graph: &'g Graph,
    node: usize,
    width: usize,
}

/// A value, a number or a row of numbers.
pub trait Operand {
    #[doc(hidden)]
    fn node_in(self, graph: &Graph) -> usize;
}

impl Operand for Value<'_> {
    fn node_in(self, _: &Graph) -> usize {
        self.node
    }
}

impl Operand for Vec<f64> {
    fn node_in(self, graph: &Graph) -> usize {
        let width = self.len();
        graph.add(Operation::Constant(self), Vec::new(), width).node
    }
}

impl Operand for f64 {
    fn node_in(self, graph: &Graph) -> usize {
        vec![self].node_in(graph)
    }
}

impl Graph {
    fn add(&self, operation: Operation, operands: Vec<usize>, width: usize) -> Value<'_> {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(Node { operation, operands, width });
        Value { graph: self, node: nodes.len() - 1, width }
    }

    /// The step's inputs.
    pub fn inputs(&self, count: usize) -> Value<'_> {
        self.add(Operation::Inputs, Vec::new(), count)
    }

    /// The state that the step before left.
    pub fn state(&self, count: usize) -> Value<'_> {
        self.add(Operation::State, Vec::new(), count)
    }

    /// The concatenation of some rows.
    pub fn join<'g>(&'g self, parts: impl IntoIterator<Item = Value<'g>>) -> Value<'g> {
        let parts: Vec<_> = parts.into_iter().collect();
        let width = parts.iter().map(|part| part.width).sum();
        self.add(Operation::Join, parts.iter().map(|part| part.node).collect(), width)
    }

    /// The finished step, with the names of its inputs and outputs, and as yet no check.
    pub fn finish(
        &self,
        summary: String,
        [inputs, outputs]: [Vec<String>; 2],
        results: Value,
        next_state: Option<Value>,
    ) -> Portable {
        let results = (results.node, next_state.map(|state| state.node));
        let nodes = self.nodes.take();
        Portable { summary, inputs, outputs, check: Vec::new(), period: None, nodes, results }
    }
}

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*): $function:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $($operand: impl Operand),*) -> Self {
            self.each(Function::$function, vec![self.node, $($operand.node_in(self.graph)),*])
        }
    )*};
}

impl<'g> Value<'g> {
    fn each(self, function: Function, operands: Vec<usize>) -> Self {
        let width = operands.iter().map(|&node| self.graph.nodes.borrow()[node].width).max();
        self.graph.add(Operation::Each(function), operands, width.unwrap_or(1))
    }

    functions! {
        /// Each entry's size.
        abs(): Abs;
        /// Each entry's square root.
        sqrt(): Sqrt;
        /// e to the power of each entry.
        exp(): Exp;
        /// Each entry's natural logarithm.
        ln(): Log;
        /// Each entry's hyperbolic tangent.
        tanh(): Tanh;
        /// The greater of each pair.
        max(other): Max;
        /// The lesser of each pair.
        min(other): Min;
        /// `then` where this is above zero, and `otherwise` elsewhere and where it is NaN.
        if_positive(then, otherwise): IfPositive;
    }

    /// Some of its entries.
    pub fn slice(self, entries: Range<usize>) -> Self {
        self.graph.add(Operation::Slice(entries.start), vec![self.node], entries.len())
    }

    /// One of its entries.
    pub fn at(self, entry: usize) -> Self {
        self.slice(entry..entry + 1)
    }

    /// The row times a matrix, which is given as the weights from each entry in turn.
    pub fn times(self, weights: Vec<f64>) -> Self {
        let width = weights.len() / self.width;
        self.graph.add(Operation::Product(weights), vec![self.node], width)
    }

    /// The sum of its entries.
    pub fn sum(self) -> Self {
        self.times(vec![1.0; self.width])
    }

    /// The row scaled, as by [`Scaling::apply`].
    pub fn scaled(self, scaling: &Scaling) -> Self {
        let factor =
            |column| if scaling.unit(column) > 0.0 { scaling.unit(column).recip() } else { 0.0 };
        let columns = 0..self.width;
        (self - columns.clone().map(|column| scaling.undo(column, 0.0)).collect::<Vec<_>>())
            * columns.map(factor).collect::<Vec<_>>()
    }

    /// The row back in its own units, as by [`Scaling::undo`].
    pub fn unscaled(self, scaling: &Scaling) -> Self {
        let columns = 0..self.width;
        self * columns.clone().map(|column| scaling.unit(column)).collect::<Vec<_>>()
            + columns.map(|column| scaling.undo(column, 0.0)).collect::<Vec<_>>()
    }

    /// A network's outputs for this row.
    pub fn through<T: Real>(self, network: &Network<T>) -> Self {
        let mut parameters = network.parameters().iter().map(|&parameter| parameter.into());
        network.shape().into_iter().fold(self, |inputs, (width, activation)| {
            let weights = parameters.by_ref().take(inputs.width * width).collect();
            let sums =
                inputs.times(weights) + parameters.by_ref().take(width).collect::<Vec<f64>>();
            match activation {
                Activation::Relu => sums.max(0.0),
                Activation::Tanh => sums.tanh(),
                Activation::Logistic => (sums * 0.5).tanh() * 0.5 + 0.5,
                Activation::Squareplus => (sums + (sums * sums + 1.0).sqrt()) * 0.5,
                Activation::Linear => sums,
            }
        })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Operand> $operator<T> for Value<'_> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.each(Function::$operator, vec![self.node, other.node_in(self.graph)])
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);
