//! A step as one C99 file.

use std::fmt::Write;

use super::node::{Function, Node, Operation};
use super::portable::Portable;

/// A user's text, made harmless inside a C comment: nothing is left that could end the comment,
/// join two lines or spell a trigraph.
fn harmless(text: &str) -> String {
    let is_plain =
        |letter: char| letter.is_ascii_alphanumeric() || " _.,:;()[]+-=%'".contains(letter);
    text.chars().map(|letter| if is_plain(letter) { letter } else { '_' }).collect()
}

/// The definition of a constant array, with four values to a line.
fn table(name: &str, values: &[f64]) -> String {
    let line =
        |values: &[f64]| values.iter().map(|value| format!(" {value:?},")).collect::<String>();
    let lines: Vec<_> = values.chunks(4).map(line).collect();
    format!("static const double {name}[{}] = {{\n   {}\n}};\n", values.len(), lines.join("\n   "))
}

impl Portable {
    /// The source of `NAME_reset` and `NAME_step`, which need only `<math.h>` and allocate nothing.
    /// `name` must be an identifier.
    pub fn to_c(&self, name: &str) -> String {
        let listed = |kind: &str, names: &[String]| -> String {
            names
                .iter()
                .enumerate()
                .map(|(index, own)| format!(" *   {kind}[{index}]  {}\n", harmless(own)))
                .collect()
        };
        let (mut tables, mut body) = (String::new(), String::new());
        for (index, node) in self.needed() {
            if let Operation::Constant(values) | Operation::Product(values) = &node.operation {
                tables += &table(&format!("{name}_table_{index}"), values);
            }
            let _ = writeln!(body, "    {}", self.statement(name, index, node));
        }
        let upper = name.to_uppercase();
        let states = self.states();
        let result = self.output_node();
        let next = self.next_state_node().map(|node| {
            format!("    for (i = 0; i < {states}; i++) state->values[i] = v{node}[i];\n")
        });
        format!(
            "/* {summary}\n *\n * Call {name}_reset once, and then {name}_step for each step. Written by Jounce.\n *\n{inputs}{outputs} */\n\
             #include <math.h>\n\n\
             #define {upper}_INPUTS {input_count}\n#define {upper}_OUTPUTS {output_count}\n\n\
             typedef struct {{ double values[{state_size}]; }} {name}_state;\n\n\
             void {name}_reset({name}_state *state);\n\
             void {name}_step({name}_state *state, const double *inputs, double *outputs);\n\n\
             {tables}\n\
             void {name}_reset({name}_state *state)\n{{\n    int i;\n    for (i = 0; i < {state_size}; i++) state->values[i] = 0.0;\n}}\n\n\
             void {name}_step({name}_state *state, const double *inputs, double *outputs)\n{{\n    int i, j = 0;\n    (void)state;\n    (void)j;\n\
             {body}    for (i = 0; i < {upper}_OUTPUTS; i++) outputs[i] = v{result}[i];\n{next}}}\n",
            summary = harmless(&self.summary),
            inputs = listed("inputs", &self.inputs),
            outputs = listed("outputs", &self.outputs),
            input_count = self.inputs.len(),
            output_count = self.outputs.len(),
            // C allows no array of size zero.
            state_size = states.max(1),
            next = next.unwrap_or_default(),
        )
    }

    /// The C that defines `v{index}`, the row of this node.
    fn statement(&self, name: &str, index: usize, node: &Node) -> String {
        let width = node.width;
        let width_of = |operand: usize| self.nodes[operand].width;
        let pointer = |to: String| format!("const double *v{index} = {to};");
        let array = |filling: String| format!("double v{index}[{width}] = {{0.0}};\n    {filling}");
        match &node.operation {
            Operation::Inputs => pointer("inputs".to_owned()),
            Operation::State => pointer("state->values".to_owned()),
            Operation::Constant(_) => pointer(format!("{name}_table_{index}")),
            Operation::Slice(start) => pointer(format!("v{} + {start}", node.operands[0])),
            Operation::Product(_) => {
                let from = node.operands[0];
                array(format!(
                    "for (j = 0; j < {}; j++) for (i = 0; i < {width}; i++) v{index}[i] += v{from}[j] * {name}_table_{index}[j * {width} + i];",
                    width_of(from)
                ))
            }
            Operation::Join => {
                let mut copies = Vec::new();
                let mut start = 0;
                for &part in &node.operands {
                    let count = width_of(part);
                    copies.push(format!(
                        "for (i = 0; i < {count}; i++) v{index}[{start} + i] = v{part}[i];"
                    ));
                    start += count;
                }
                array(copies.join("\n    "))
            }
            Operation::Each(function) => {
                let entry = |&operand: &usize| {
                    format!("v{operand}[{}]", if width_of(operand) == 1 { "0" } else { "i" })
                };
                let entries: Vec<_> = node.operands.iter().map(entry).collect();
                let call = |name: &str| format!("{name}({})", entries.join(", "));
                // C's `fmax` and `fmin` would turn a NaN into a plausible number.
                let either = |order: &str| {
                    let (a, b) = (&entries[0], &entries[1]);
                    format!("{a} {order} {b} || isnan({a}) ? {a} : {b}")
                };
                let value = match function {
                    Function::Abs => call("fabs"),
                    Function::Sqrt => call("sqrt"),
                    Function::Exp => call("exp"),
                    Function::Log => call("log"),
                    Function::Tanh => call("tanh"),
                    Function::Max => either(">"),
                    Function::Min => either("<"),
                    Function::Add => entries.join(" + "),
                    Function::Sub => entries.join(" - "),
                    Function::Mul => entries.join(" * "),
                    Function::Div => entries.join(" / "),
                    Function::IfPositive => {
                        format!("{} > 0.0 ? {} : {}", entries[0], entries[1], entries[2])
                    }
                };
                array(format!("for (i = 0; i < {width}; i++) v{index}[i] = {value};"))
            }
        }
    }
}
