//! An axle's `damper` table, which has one of two sets of keys.

use serde::de::value::{MapAccessDeserializer, StringDeserializer};
use serde::de::{DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use shock::{DamperTable, FourRates};

/// A `[front.damper]` or `[rear.damper]` table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum DamperEntry {
    /// A passive damper with four rates.
    Rates(FourRates),
    /// A physical model or a twin with what commands it, as in a ride file's `[damper]`.
    Model(DamperTable),
}

/// The first key tells which table it is. An untagged enum would lose the message about a mistake
/// inside the table.
impl<'de> Deserialize<'de> for DamperEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ByFirstKey)
    }
}

struct ByFirstKey;

impl<'de> Visitor<'de> for ByFirstKey {
    type Value = DamperEntry;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a table with four rates and a knee, or with a `model`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut rest: A) -> Result<DamperEntry, A::Error> {
        let first: Option<String> = rest.next_key()?;
        let is_of_rates = |key: &String| ["speed", "knee"].iter().any(|word| key.contains(word));
        let has_rates = first.as_ref().is_none_or(is_of_rates);
        let whole = MapAccessDeserializer::new(Rejoined { first, rest });
        match has_rates {
            true => FourRates::deserialize(whole).map(DamperEntry::Rates),
            false => DamperTable::deserialize(whole).map(DamperEntry::Model),
        }
    }
}

/// A table whose first key has been read, with that key put back.
struct Rejoined<A> {
    first: Option<String>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Rejoined<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        match self.first.take() {
            Some(key) => seed.deserialize(StringDeserializer::new(key)).map(Some),
            None => self.rest.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.rest.next_value_seed(seed)
    }
}
