//! Reads a TOML document into a typed value. Unlike the TOML library's own reader, this one keeps
//! the key of a fault, and words the fault for someone who edits the file.

use std::fmt::Display;
use std::ops::Range;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Expected, IntoDeserializer, Unexpected, Visitor};
use toml_edit::{Item, Key, Table, TableLike, Value};

use crate::did_you_mean;
use crate::edit::joined;

/// The keys that open a suspension, a study or a ride file.
const OPENING_KEYS: [&str; 7] =
    ["axle", "layout", "car", "suspension", "method", "evaluations", "objectives"];

/// A value that does not fit its type.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Mismatch {
    pub message: String,
    /// Its dotted key. Each table that the fault passes on its way up adds its own name in front.
    pub key: String,
    /// The innermost key or value at fault.
    pub span: Option<Range<usize>>,
}

impl Mismatch {
    fn at(self, span: Option<Range<usize>>) -> Self {
        Self { span: self.span.or(span), ..self }
    }

    fn under(self, key: &Key) -> Self {
        Self { key: joined(key.get(), &self.key), ..self }.at(key.span())
    }
}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), key: String::new(), span: None }
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            Unexpected::Str(text) => format!("the text {text:?}"),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => format!("{number:?}"),
            Unexpected::Bool(flag) => flag.to_string(),
            other => other.to_string(),
        };
        Self::custom(format!("found {found}, expected {expected}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::custom(format!("unknown choice `{name}`; {}", did_you_mean(name, known)))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::custom(match OPENING_KEYS.contains(&name) {
            true => format!(
                "`{name}` is not known here; is this the right file for the command, and does the key stand above the first [table]?"
            ),
            false => format!("unknown key `{name}`; {}", did_you_mean(name, known)),
        })
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom(format!("`{name}` is missing; add it"))
    }
}

/// Any part of a document.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Table(&'a dyn TableLike),
    /// A list of `[[tables]]`.
    Tables(&'a toml_edit::ArrayOfTables),
    Value(&'a Value),
    Absent,
}

impl<'a> From<&'a Item> for Node<'a> {
    fn from(item: &'a Item) -> Self {
        match item {
            Item::Table(table) => Self::Table(table),
            Item::ArrayOfTables(tables) => Self::Tables(tables),
            Item::Value(value) => value.into(),
            Item::None => Self::Absent,
        }
    }
}

impl<'a> From<&'a Value> for Node<'a> {
    fn from(value: &'a Value) -> Self {
        value.as_inline_table().map_or(Self::Value(value), |table| Self::Table(table))
    }
}

impl Node<'_> {
    /// Reads the node if it `fits`. Otherwise says what was expected in a file's terms, where the
    /// visitor would name a Rust type.
    fn expecting<'de, V: Visitor<'de>>(
        self,
        fits: bool,
        expected: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        struct Refusing<T>(&'static str, std::marker::PhantomData<T>);
        impl<T> Visitor<'_> for Refusing<T> {
            type Value = T;
            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(self.0)
            }
        }
        match fits {
            true => de::Deserializer::deserialize_any(self, visitor),
            false => de::Deserializer::deserialize_any(
                self,
                Refusing(expected, std::marker::PhantomData),
            ),
        }
    }

    fn is_count(self) -> bool {
        matches!(self, Self::Value(Value::Integer(count)) if *count.value() >= 0)
    }
}

impl<'de> de::Deserializer<'de> for Node<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self {
            Self::Table(table) => visitor.visit_map(Entries::of(table)),
            Self::Tables(tables) => visitor.visit_seq(Elements(
                tables.iter().map(|table: &Table| (Node::Table(table), table.span())),
            )),
            Self::Value(Value::Array(list)) => {
                let mut elements = Elements(list.iter().map(|value| (value.into(), value.span())));
                let value = visitor.visit_seq(&mut elements)?;
                match elements.0.count() {
                    0 => Ok(value),
                    extra => Err(de::Error::custom(format!(
                        "this list has {} values; give {}",
                        list.len(),
                        list.len() - extra
                    ))),
                }
            }
            Self::Value(Value::String(text)) => visitor.visit_str(text.value()),
            Self::Value(Value::Integer(number)) => visitor.visit_i64(*number.value()),
            Self::Value(Value::Float(number)) => visitor.visit_f64(*number.value()),
            Self::Value(Value::Boolean(flag)) => visitor.visit_bool(*flag.value()),
            Self::Value(Value::Datetime(time)) => visitor.visit_string(time.value().to_string()),
            Self::Value(Value::InlineTable(table)) => Node::Table(table).deserialize_any(visitor),
            Self::Absent => visitor.visit_none(),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let fits = matches!(self, Self::Value(Value::Integer(_) | Value::Float(_)));
        self.expecting(fits, "a number", visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.expecting(self.is_count(), "a whole number, 0 or more", visitor)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.expecting(
            matches!(self, Self::Tables(_) | Self::Value(Value::Array(_))),
            "a list",
            visitor,
        )
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.expecting(matches!(self, Self::Table(_)), "a table", visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        // A list gives a struct's fields in order.
        self.expecting(
            matches!(self, Self::Table(_) | Self::Value(Value::Array(_))),
            "a table",
            visitor,
        )
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self {
            Self::Value(Value::String(name)) => {
                visitor.visit_enum(name.value().as_str().into_deserializer())
            }
            Self::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::of(table)))
            }
            _ => Err(de::Error::custom(format!("give exactly one of {}", known.join(", ")))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 f32 char str string bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

/// A table's entries, and the one whose key has been read.
struct Entries<'a> {
    table: &'a dyn TableLike,
    rest: toml_edit::Iter<'a>,
    current: Option<(&'a Key, &'a Item)>,
}

impl<'a> Entries<'a> {
    fn of(table: &'a dyn TableLike) -> Self {
        Self { table, rest: table.iter(), current: None }
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Mismatch> {
        self.current = self.rest.next().and_then(|(name, _)| self.table.get_key_value(name));
        let read = |(key, _): (&Key, _)| {
            seed.deserialize(key.get().into_deserializer())
                .map_err(|fault: Mismatch| fault.under(key))
        };
        self.current.map(read).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let (key, item) = self.current.expect("a visitor reads the key before its value");
        seed.deserialize(Node::from(item)).map_err(|fault| fault.under(key))
    }
}

/// A list's elements, each with its span.
struct Elements<I>(I);

impl<'de, 'a, I: Iterator<Item = (Node<'a>, Option<Range<usize>>)>> de::SeqAccess<'de>
    for Elements<I>
{
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Mismatch> {
        let read = |(node, span)| seed.deserialize(node).map_err(|fault: Mismatch| fault.at(span));
        self.0.next().map(read).transpose()
    }
}
