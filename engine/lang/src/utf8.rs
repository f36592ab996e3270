//! Any bytes as text that can be edited, passed on, and turned back into the very same bytes.
//!
//! Names, files and output on a host need not be UTF-8. Each stray byte stands as a code point of a
//! private-use plane, much as Python gives it a lone surrogate.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;

/// A stray byte stands as this plus its value.
const BASE: u32 = 0x10_FF00;
/// The first byte of each such character in UTF-8.
const LEAD: u8 = 0xF4;

/// The byte that the character stands for, if it is one of those.
pub fn stray_byte(character: char) -> Option<u8> {
    let offset = u32::from(character).checked_sub(BASE)?;
    u8::try_from(offset).ok().filter(|byte| !byte.is_ascii())
}

pub fn has_stray_bytes(text: &str) -> bool {
    text.as_bytes().contains(&LEAD) && text.chars().any(|c| stray_byte(c).is_some())
}

pub(crate) fn stand_in(byte: u8) -> Option<char> {
    char::from_u32(BASE + u32::from(byte)).filter(|_| !byte.is_ascii())
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !has_stray_bytes(text)) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match stray_byte(character) {
                None => text.push(character),
                Some(_) => text.extend(character.to_string().bytes().filter_map(stand_in)),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(stand_in));
    }
    text.into()
}

pub fn encode(text: &str) -> Cow<'_, [u8]> {
    if !has_stray_bytes(text) {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match stray_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes.into()
}

/// A name or path on the controller, as text.
pub fn from_path(path: impl AsRef<OsStr>) -> String {
    decode(path.as_ref().as_bytes()).into_owned()
}

pub fn to_path(text: &str) -> PathBuf {
    OsString::from_vec(encode(text).into_owned()).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Value, json};

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn every_byte_survives(noise: Vec<u8>, text in "[a\u{e9}\u{10FF7F}-\u{10FF82}\r\n]*") {
            let bytes = [text.as_bytes(), &noise].concat();
            let text = decode(&bytes);
            prop_assert_eq!(&*encode(&text), &bytes[..]);
            let value = Value::from(&*text);
            prop_assert_eq!(json::parse(&json::dump(&value, &json::Style::default())).unwrap(), value);
        }
    }
}
