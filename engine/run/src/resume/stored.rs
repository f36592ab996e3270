//! Values as the state holds them: with their types, and with a digest in the place of each secret.

use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_lang::{List, Map, Value, secrets, yaml};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::digest::{self, Digest};

/// Anything shorter turns up by chance more often than it gives something away.
const SHORTEST_SECRET: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Stored {
    #[serde(rename = "n")]
    Null,
    #[serde(rename = "f")]
    Flag(bool),
    #[serde(rename = "i")]
    Int(i64),
    #[serde(rename = "s")]
    Text(Arc<str>),
    /// Base64, within which secrets are looked for too.
    #[serde(rename = "b")]
    Bytes(Box<Stored>),
    /// Any other scalar, as the text of a YAML list that holds it.
    #[serde(rename = "y")]
    Scalar(Box<Stored>),
    #[serde(rename = "l")]
    List(Vec<Stored>),
    #[serde(rename = "m")]
    Map(Vec<(Stored, Stored)>),
    /// In a mapping: the lines of the text that is its entry at this place.
    #[serde(rename = "e")]
    LinesOf(usize),
    /// Text: each piece is followed by a secret, and the last by nothing.
    #[serde(rename = "x")]
    Pieces(Vec<(String, Option<Digest>)>),
}

/// The secrets that this process has come to know, by digest.
#[derive(Default)]
pub(crate) struct KnownSecrets(Mutex<HashMap<Digest, String>>);

impl KnownSecrets {
    fn get(&self, digest: Digest) -> Option<String> {
        let mut known = self.0.lock();
        if !known.contains_key(&digest) {
            known.extend(secrets::known().into_iter().map(|it| (digest::of_text(&it), it)));
        }
        known.get(&digest).cloned()
    }
}

impl Stored {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Flag(*flag),
            Value::Str(text) => Self::of_text(text),
            Value::Bytes(bytes) => {
                Self::Bytes(Self::of_text(&BASE64_STANDARD.encode(bytes).into()).into())
            }
            Value::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Value::Map(map) => Self::of_map(map),
            Value::Int(number)
                if !secrets::is_in_value(value) && i64::try_from(*number).is_ok() =>
            {
                Self::Int(*number as i64)
            }
            Value::Int(_) | Value::Float(_) | Value::Timestamp(_) => {
                let listed = yaml::dump(&vec![value.clone()].into(), &yaml::Style::readable());
                Self::Scalar(Self::of_text(&listed.unwrap_or_default().into()).into())
            }
        }
    }

    fn of_map(map: &Map) -> Self {
        let entry = |(place, (key, value)): (usize, (&Value, &Value))| {
            let text = match value {
                Value::List(list) if list.is_lines() => {
                    map.values().take(place).position(|earlier| list.is_lines_of(earlier))
                }
                _ => None,
            };
            (Self::of(key), text.map_or_else(|| Self::of(value), Self::LinesOf))
        };
        Self::Map(map.iter().enumerate().map(entry).collect())
    }

    fn of_text(text: &Arc<str>) -> Self {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for place in secrets::places(text).into_iter().filter(|it| it.len() >= SHORTEST_SECRET) {
            let digest = digest::of_text(&text[place.clone()]);
            pieces.push((text[done..place.start].to_owned(), Some(digest)));
            done = place.end;
        }
        if pieces.is_empty() {
            return Self::Text(text.clone());
        }
        pieces.push((text[done..].to_owned(), None));
        Self::Pieces(pieces)
    }

    /// `None` if it held a secret that is not known now.
    pub fn value(&self, known: &KnownSecrets) -> Option<Value> {
        Some(match self {
            Self::Null => Value::Null,
            Self::Flag(flag) => Value::Bool(*flag),
            Self::Int(number) => Value::Int((*number).into()),
            Self::Text(text) => Value::Str(text.clone()),
            Self::Bytes(text) => {
                Value::Bytes(BASE64_STANDARD.decode(text.value(known)?.as_str()?).ok()?.into())
            }
            Self::Scalar(text) => {
                yaml::parse_data(text.value(known)?.as_str()?).ok()?.as_list()?.first()?.clone()
            }
            Self::List(items) => {
                items.iter().map(|item| item.value(known)).collect::<Option<_>>()?
            }
            Self::Map(entries) => Self::mapping(entries, known)?.into(),
            Self::LinesOf(_) => return None,
            Self::Pieces(pieces) => {
                let mut text = String::new();
                for (piece, secret) in pieces {
                    text += piece;
                    if let Some(digest) = secret {
                        text += &known.get(*digest)?;
                    }
                }
                text.into()
            }
        })
    }

    fn mapping(entries: &[(Self, Self)], known: &KnownSecrets) -> Option<Map> {
        let mut map = Map::new();
        for (key, stored) in entries {
            let value = match stored {
                Self::LinesOf(place) => {
                    let text = map.values().nth(*place)?.as_shared_str()?;
                    Value::List(List::lines_of(text.clone()).into())
                }
                _ => stored.value(known)?,
            };
            map.insert(key.value(known)?, value);
        }
        Some(map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_comes_back_with_its_types_and_is_stored_without_its_secrets() {
        secrets::hide("stored-secret");
        secrets::hide("73519");
        let text = "{1: [1.0, .inf, 2001-02-03, 'yes', ~, 170141183460469231731687303715884105727], \
                    stored-secret: x stored-secret y, pin: 73519, raw: !!binary /w==}";
        let value = yaml::parse_data(text).unwrap();
        let json = serde_json::to_string(&Stored::of(&value)).unwrap();
        assert!(!json.contains("stored-secret") && !json.contains("73519"), "{json}");
        let back = serde_json::from_str::<Stored>(&json).unwrap().value(&KnownSecrets::default());
        assert_eq!(digest::of_value(&back.unwrap()), digest::of_value(&value));
        let unknown = Stored::Pieces(vec![(String::new(), Some(1))]);
        assert!(unknown.value(&KnownSecrets::default()).is_none());
    }

    #[test]
    fn output_is_stored_once_and_comes_back_with_its_lines() {
        let text: Arc<str> = "first\nsecond".into();
        let lines = Value::List(List::lines_of(text.clone()).into());
        let result = converge_lang::map! { "stdout" => Value::Str(text), "stdout_lines" => lines };
        let json = serde_json::to_string(&Stored::of(&result.into())).unwrap();
        assert_eq!(json.matches("second").count(), 1, "{json}");
        let back = serde_json::from_str::<Stored>(&json).unwrap().value(&KnownSecrets::default());
        assert_eq!(back.unwrap().get("stdout_lines"), Some(&vec!["first", "second"].into()));
    }
}
