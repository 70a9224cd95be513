//! JSON that keeps its fields in order, known or not, so that an edit changes nothing else.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize, Debug)]
#[serde(untagged)]
pub enum Document {
    Object(Fields),
    Array(Vec<Document>),
    Scalar(serde_json::Value),
}

#[derive(Debug)]
pub struct Fields(Vec<(String, Document)>);

impl Document {
    /// An item of an array that is a field of this object.
    pub fn item(&mut self, field: &str, index: usize) -> Option<&mut Document> {
        let Document::Object(Fields(fields)) = self else { return None };
        match fields.iter_mut().find(|(name, _)| name == field)? {
            (_, Document::Array(items)) => items.get_mut(index),
            _ => None,
        }
    }

    /// Replaces the fields that `old` has by those of `new`, each in its place if it has one.
    pub fn replace_fields(&mut self, old: &Fields, new: Fields) {
        let Document::Object(Fields(fields)) = self else { return };
        fields.retain(|(name, _)| new.has(name) || !old.has(name));
        for (name, value) in new.0 {
            match fields.iter_mut().find(|field| field.0 == name) {
                Some(field) => field.1 = value,
                None => fields.push((name, value)),
            }
        }
    }
}

impl Fields {
    pub fn of(value: &impl Serialize) -> serde_json::Result<Fields> {
        serde_json::from_str(&serde_json::to_string(value)?)
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|field| field.0 == name)
    }
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Fields, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields {
    type Value = Fields;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Fields, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
