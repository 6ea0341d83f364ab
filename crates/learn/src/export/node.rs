//! The operations that an exported model is made of. Each gives a row of numbers.

use serde::{Deserialize, Serialize};

/// One operation in a graph.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Node {
    pub operation: Operation,
    /// The indices of the earlier nodes whose rows it takes.
    pub operands: Vec<usize>,
    /// How many numbers its own row has.
    pub width: usize,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Operation {
    /// The step's inputs.
    Inputs,
    /// The state that the step before left.
    State,
    Constant(Vec<f64>),
    /// The operand times a matrix, which is given as the weights from each entry in turn.
    Product(Vec<f64>),
    /// The operand's entries from this index on, as many as the node is wide.
    Slice(usize),
    /// The operands' rows, one after another.
    Join,
    /// A function that is applied entry by entry. An operand of one entry is broadcast.
    Each(Function),
}

/// An element-wise function. All but the last are named as their ONNX operators are.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, strum::IntoStaticStr)]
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
    /// How many operands it takes.
    pub fn operands(self) -> usize {
        match self {
            Self::Abs | Self::Sqrt | Self::Exp | Self::Log | Self::Tanh => 1,
            Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Max | Self::Min => 2,
            Self::IfPositive => 3,
        }
    }
}
