//! One load case's table of inputs, outputs and loads.

use foundation::frame::Frame;

use crate::{Input, LoadCase, Output};

/// One load case's table. A row that was not reached, or whose output is undefined, is NaN.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The load case.
    pub case: LoadCase,
    /// The swept input in each row.
    pub inputs: Vec<f64>,
    /// The input columns that open each of its tables: the swept input, and those that are held.
    pub input_columns: Vec<(Input, Vec<f64>)>,
    /// Each output's column.
    pub curves: Vec<(Output, Vec<f64>)>,
    /// Each of [`Suspension::loads`](crate::Suspension::loads) by name, with its column.
    pub loads: Vec<(String, Vec<f64>)>,
}

impl Sweep {
    /// One output's column, if the load case has it.
    pub fn curve(&self, output: Output) -> Option<&[f64]> {
        self.curves.iter().find(|(other, _)| *other == output).map(|(_, curve)| curve.as_slice())
    }

    /// One load's column, by a name such as `tierod_tension_N`.
    pub fn load(&self, name: &str) -> Option<&[f64]> {
        self.loads.iter().find(|(other, _)| other == name).map(|(_, curve)| curve.as_slice())
    }

    /// The inputs, and those outputs that are `wanted`.
    pub fn outputs_table(&self, wanted: impl Fn(Output) -> bool) -> Frame {
        let curves = self.curves.iter().filter(|(output, _)| wanted(*output));
        self.table(curves.map(|(output, curve)| (output.name(), curve)))
    }

    /// The inputs and the loads.
    pub fn loads_table(&self) -> Frame {
        self.table(self.loads.iter().map(|(name, curve)| (name.as_str(), curve)))
    }

    fn table<'a>(&'a self, columns: impl Iterator<Item = (&'a str, &'a Vec<f64>)>) -> Frame {
        let inputs = self.input_columns.iter().map(|(input, values)| (input.name(), values));
        let mut frame = Frame::default();
        for (name, values) in inputs.chain(columns) {
            // Adding zero turns -0 into 0.
            frame = frame.numbers(name, values.iter().map(|value| value + 0.0));
        }
        frame
    }
}

/// One output's column in one of the sweeps.
pub(crate) fn curve_in(sweeps: &[Sweep], case: LoadCase, output: Output) -> Option<&[f64]> {
    sweeps.iter().find(|sweep| sweep.case == case)?.curve(output)
}
