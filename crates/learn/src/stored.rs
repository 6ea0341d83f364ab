//! A network as it is saved.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Activation, Network, Real};

#[derive(Deserialize, Serialize)]
struct Stored<T> {
    inputs: usize,
    /// Each layer's width and activation.
    layers: Vec<(usize, Activation)>,
    parameters: Vec<T>,
}

impl<T: Real + Serialize> Serialize for Network<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            inputs: self.inputs(),
            layers: self.shape(),
            parameters: self.parameters().to_vec(),
        };
        stored.serialize(serializer)
    }
}

impl<'de, T: Real + Deserialize<'de>> Deserialize<'de> for Network<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { inputs, layers, parameters } = Stored::<T>::deserialize(deserializer)?;
        let widths: Vec<_> =
            [inputs].into_iter().chain(layers.iter().map(|layer| layer.0)).collect();
        // Counted in floating point, so that the widths in a damaged file cannot overflow.
        let count =
            widths.windows(2).map(|pair| (pair[0] as f64 + 1.0) * pair[1] as f64).sum::<f64>();
        if layers.is_empty() || widths.contains(&0) || count != parameters.len() as f64 {
            return Err(D::Error::custom("the network's parameters do not fit its layers"));
        }
        Ok(Self::from_parts(inputs, &layers, parameters))
    }
}
