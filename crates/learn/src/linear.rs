//! Ridge regression, as a network of one layer.

use faer::linalg::solvers::Solve;
use faer::{Mat, Side};

use crate::network::columns;
use crate::{Activation, Examples, Network, Real};

/// The rows that are widened to `f64` at once.
const BLOCK: usize = 1024;

/// The normal equations of a linear fit, from which any penalty's solution is quick to find.
pub struct Ridge {
    /// The mean products of the inputs and a constant 1 with themselves, and then with the targets.
    products: Mat<f64>,
}

impl Ridge {
    /// Sums up examples that have `width` inputs. There must be at least one.
    pub fn new<T: Real>(examples: Examples<T>, width: usize) -> Self {
        let rows = examples.inputs.len() / width;
        let outputs = examples.targets.len() / rows;
        let mut products = Mat::zeros(width + 1, width + 1 + outputs);
        let mut block = Vec::new();
        let blocks = examples.inputs.chunks(BLOCK * width);
        for (inputs, targets) in blocks.zip(examples.targets.chunks(BLOCK * outputs)) {
            block.clear();
            for (inputs, targets) in inputs.chunks(width).zip(targets.chunks(outputs)) {
                block.extend(inputs.iter().map(|&input| input.into()).chain([1.0_f64]));
                block.extend(targets.iter().map(|&target| target.into()));
            }
            let block = columns(&block, width + 1 + outputs);
            products += block.subrows(0, width + 1) * block.transpose();
        }
        Self { products: products / rows as f64 }
    }

    /// Minimizes the mean squared error plus `penalty` times the squared weights, biases apart.
    /// The penalty must be above zero, and the examples finite.
    pub fn solve<T: Real>(&self, penalty: f64) -> Network<T> {
        let width = self.products.nrows() - 1;
        let (gram, moments) = self.products.split_at_col(width + 1);
        let mut gram = gram.to_owned();
        (0..width).for_each(|input| gram[(input, input)] += penalty);
        let weights = gram.lblt(Side::Lower).solve(moments);
        let parameters = weights.row_iter().flat_map(|row| row.iter()).map(|&weight| T::of(weight));
        Network::from_parts(width, &[(moments.ncols(), Activation::Linear)], parameters.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_and_the_penalty_shrinks_only_its_slope() {
        let examples = Examples { inputs: &[-1.0, 1.0], targets: &[2.0, 0.0, 8.0, -2.0] };
        let ridge = Ridge::new::<f64>(examples, 1);
        assert_eq!(ridge.solve::<f32>(1e-12).parameters(), [3.0, -1.0, 5.0, -1.0]);
        assert_eq!(ridge.solve::<f32>(1.0).parameters(), [1.5, -0.5, 5.0, -1.0]);
    }
}
