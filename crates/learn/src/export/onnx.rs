//! A step as an ONNX model. The messages are the parts of `onnx.proto` that this needs.

use prost::Message;

use super::node::{Function, Operation};
use super::portable::Portable;

const IR_VERSION: i64 = 8;
const OPSET: i64 = 17;
// Values of `TensorProto.DataType`.
const INT64: i32 = 7;
const DOUBLE: i32 = 11;
/// The value of `AttributeProto.AttributeType` for an integer.
const INTEGER_ATTRIBUTE: i32 = 2;

macro_rules! messages {
    ($($name:ident { $($field:ident: $type:ty = ($($kind:tt)*)),* })*) => {$(
        #[derive(Clone, PartialEq, Message)]
        struct $name { $(#[prost($($kind)*)] $field: $type),* }
    )*};
}

messages! {
    Model {
        ir_version: i64 = (int64, tag = "1"),
        producer_name: String = (string, tag = "2"),
        doc_string: String = (string, tag = "6"),
        graph: Option<Graph> = (message, optional, tag = "7"),
        opset_import: Vec<OperatorSet> = (message, repeated, tag = "8"),
        metadata_props: Vec<Entry> = (message, repeated, tag = "14")
    }
    OperatorSet { version: i64 = (int64, tag = "2") }
    Entry { key: String = (string, tag = "1"), value: String = (string, tag = "2") }
    Graph {
        node: Vec<Node> = (message, repeated, tag = "1"),
        name: String = (string, tag = "2"),
        initializer: Vec<Tensor> = (message, repeated, tag = "5"),
        input: Vec<ValueInfo> = (message, repeated, tag = "11"),
        output: Vec<ValueInfo> = (message, repeated, tag = "12")
    }
    Node {
        input: Vec<String> = (string, repeated, tag = "1"),
        output: Vec<String> = (string, repeated, tag = "2"),
        op_type: String = (string, tag = "4"),
        attribute: Vec<Attribute> = (message, repeated, tag = "5")
    }
    Attribute { name: String = (string, tag = "1"), integer: i64 = (int64, tag = "3"), kind: i32 = (int32, tag = "20") }
    Tensor {
        dims: Vec<i64> = (int64, repeated, tag = "1"),
        data_type: i32 = (int32, tag = "2"),
        int64_data: Vec<i64> = (int64, repeated, tag = "7"),
        name: String = (string, tag = "8"),
        double_data: Vec<f64> = (double, repeated, tag = "10")
    }
    ValueInfo { name: String = (string, tag = "1"), kind: Option<Type> = (message, optional, tag = "2") }
    Type { tensor_type: Option<TensorType> = (message, optional, tag = "1") }
    TensorType { elem_type: i32 = (int32, tag = "1"), shape: Option<Shape> = (message, optional, tag = "2") }
    Shape { dim: Vec<Dimension> = (message, repeated, tag = "1") }
    Dimension { value: Option<i64> = (int64, optional, tag = "1"), name: Option<String> = (string, optional, tag = "2") }
}

/// The declaration of a graph's input or output: any number of rows of doubles.
fn rows(name: &str, width: usize) -> ValueInfo {
    let dim = vec![
        Dimension { value: None, name: Some("rows".into()) },
        Dimension { value: Some(width as i64), name: None },
    ];
    let tensor_type = Some(TensorType { elem_type: DOUBLE, shape: Some(Shape { dim }) });
    ValueInfo { name: name.into(), kind: Some(Type { tensor_type }) }
}

impl Graph {
    /// Adds a node.
    fn apply(&mut self, operator: &str, input: Vec<String>, output: &str) {
        // Rows are joined along their columns. No other operator needs an attribute.
        let axis = (operator == "Concat").then(|| Attribute {
            name: "axis".into(),
            integer: 1,
            kind: INTEGER_ATTRIBUTE,
        });
        self.node.push(Node {
            input,
            output: vec![output.into()],
            op_type: operator.into(),
            attribute: Vec::from_iter(axis),
        });
    }

    /// Adds a constant matrix, and returns its name.
    fn doubles(&mut self, name: String, values: &[f64], width: usize) -> String {
        let dims = vec![(values.len() / width) as i64, width as i64];
        self.initializer.push(Tensor {
            dims,
            data_type: DOUBLE,
            name: name.clone(),
            double_data: values.into(),
            int64_data: Vec::new(),
        });
        name
    }

    /// Adds a constant integer, and returns its name.
    fn integer(&mut self, name: String, value: usize) -> String {
        let int64_data = vec![value as i64];
        self.initializer.push(Tensor {
            dims: vec![1],
            data_type: INT64,
            name: name.clone(),
            int64_data,
            double_data: Vec::new(),
        });
        name
    }
}

impl Portable {
    /// A model from `inputs` to `outputs`, and from `state` to `next_state` if it has a state. Each
    /// is rows of doubles. The metadata under `inputs` and `outputs` has a column's name on each line.
    pub fn to_onnx(&self, name: &str) -> Vec<u8> {
        let mut graph = Graph { name: name.into(), ..Graph::default() };
        for (index, node) in self.needed() {
            let own = format!("v{index}");
            let mut operands: Vec<_> =
                node.operands.iter().map(|operand| format!("v{operand}")).collect();
            let operator = match &node.operation {
                Operation::Inputs => {
                    operands.push("inputs".into());
                    "Identity"
                }
                Operation::State => {
                    operands.push("state".into());
                    "Identity"
                }
                Operation::Constant(values) => {
                    graph.doubles(own, values, node.width);
                    continue;
                }
                Operation::Product(weights) => {
                    operands.push(graph.doubles(format!("{own}_weights"), weights, node.width));
                    "MatMul"
                }
                Operation::Slice(start) => {
                    let limits = [("start", *start), ("end", start + node.width), ("axis", 1)];
                    operands.extend(
                        limits.map(|(role, value)| graph.integer(format!("{own}_{role}"), value)),
                    );
                    "Slice"
                }
                Operation::Join => "Concat",
                Operation::Each(Function::IfPositive) => {
                    let compared = vec![
                        std::mem::replace(&mut operands[0], format!("{own}_holds")),
                        graph.doubles(format!("{own}_zero"), &[0.0], 1),
                    ];
                    graph.apply("Greater", compared, &operands[0]);
                    "Where"
                }
                Operation::Each(function) => function.into(),
            };
            graph.apply(operator, operands, &own);
        }
        let steps = [
            ("inputs", "outputs", self.inputs.len(), Some(self.output_node())),
            ("state", "next_state", self.states(), self.next_state_node()),
        ];
        for (from, to, width, result) in steps {
            if let Some(result) = result {
                graph.apply("Identity", vec![format!("v{result}")], to);
                graph.input.push(rows(from, width));
                graph.output.push(rows(to, self.nodes[result].width));
            }
        }
        let lines = |names: &[String]| {
            names.iter().map(|name| name.replace(['\r', '\n'], " ")).collect::<Vec<_>>().join("\n")
        };
        let names = [("inputs", &self.inputs), ("outputs", &self.outputs)];
        let model = Model {
            ir_version: IR_VERSION,
            producer_name: "Jounce".into(),
            doc_string: self.summary.clone(),
            graph: Some(graph),
            opset_import: vec![OperatorSet { version: OPSET }],
            metadata_props: names
                .map(|(key, names)| Entry { key: key.into(), value: lines(names) })
                .into(),
        };
        model.encode_to_vec()
    }
}
