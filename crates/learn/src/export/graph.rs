//! Writing a computation down, with ordinary operators.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Range, Sub};

use serde::{Deserialize, Serialize};

use super::Portable;
use crate::{Activation, Network, Real, Scaling};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Node {
    pub operation: Operation,
    pub operands: Vec<usize>,
    pub width: usize,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Operation {
    Inputs,
    State,
    Constant(Vec<f64>),
    /// With the weights from each entry of the operand in turn.
    Product(Vec<f64>),
    /// From this entry on.
    Slice(usize),
    Join,
    /// Entry by entry. An operand of one entry serves all.
    Each(Function),
}

/// All but the last are named as in ONNX.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(super) enum Function {
    Abs,
    Sqrt,
    Exp,
    Log,
    Tanh,
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    /// The second operand where the first is above zero, and else the third.
    IfPositive,
}

impl Function {
    pub fn operands(self) -> usize {
        match self {
            Self::Abs | Self::Sqrt | Self::Exp | Self::Log | Self::Tanh => 1,
            Self::IfPositive => 3,
            _ => 2,
        }
    }
}

/// A computation that is being written down.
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

    /// What the step before left.
    pub fn state(&self, count: usize) -> Value<'_> {
        self.add(Operation::State, Vec::new(), count)
    }

    /// One row after another.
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
        Portable { summary, inputs, outputs, check: Vec::new(), nodes: self.nodes.take(), results }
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
        /// Its square root.
        sqrt(): Sqrt;
        /// e to its power.
        exp(): Exp;
        /// Its natural logarithm.
        ln(): Log;
        /// Its hyperbolic tangent.
        tanh(): Tanh;
        /// The greater of each pair.
        max(other): Max;
        /// The lesser of each pair.
        min(other): Min;
        /// `then` where this is above zero. NaN is not.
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

    /// As [`Scaling::apply`].
    pub fn scaled(self, scaling: &Scaling) -> Self {
        let factor =
            |column| if scaling.unit(column) > 0.0 { scaling.unit(column).recip() } else { 0.0 };
        let columns = 0..self.width;
        (self - columns.clone().map(|column| scaling.undo(column, 0.0)).collect::<Vec<_>>())
            * columns.map(factor).collect::<Vec<_>>()
    }

    /// As [`Scaling::undo`].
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
