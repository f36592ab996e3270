//! Base64, in any character encoding.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Arguments, Filter};
use crate::charset::Charset;
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] =
    &[("ansible.builtin.b64decode", b64decode), ("ansible.builtin.b64encode", b64encode)];

fn b64encode(value: Value, arguments: Arguments) -> Result<Value> {
    let [encoding, urlsafe] = arguments.bind(["encoding", "urlsafe"])?;
    let bytes = match &value {
        Value::Bytes(bytes) => bytes.to_vec(),
        _ => (Charset::named(encoding.text_or("utf-8")?.as_ref())?.encode(&value.to_string()))
            .ok_or_else(|| Diagnostic::invalid("the text does not fit in that encoding"))?,
    };
    Ok(if urlsafe.flag(false) { URL_SAFE } else { STANDARD }.encode(bytes).into())
}

/// Content that is not text stays binary, so that it reaches a file unharmed.
fn b64decode(value: Value, arguments: Arguments) -> Result<Value> {
    let [encoding, urlsafe] = arguments.bind(["encoding", "urlsafe"])?;
    let mut text = value.to_string();
    if urlsafe.flag(false) {
        text = text.replace('-', "+").replace('_', "/");
    }
    let bytes = decode_leniently(&text).ok_or_else(|| {
        Diagnostic::invalid("the text is not base64: its length or padding is wrong")
    })?;
    let decoded = Charset::named(encoding.text_or("utf-8")?.as_ref())?.decode(&bytes);
    Ok(decoded.map_or_else(|| Value::Bytes(bytes.into()), Value::from))
}

/// As Python: foreign characters are skipped, and complete padding ends the data.
fn decode_leniently(text: &str) -> Option<Vec<u8>> {
    let (mut digits, mut padding) = (String::new(), 0);
    for character in text.chars() {
        if character.is_ascii_alphanumeric() || "+/".contains(character) {
            digits.push(character);
            padding = 0;
        } else if character == '=' && digits.len() % 4 >= 2 {
            padding += 1;
            if digits.len() % 4 + padding == 4 {
                break;
            }
        }
    }
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone);
    let is_complete = (digits.len() + padding).is_multiple_of(4);
    GeneralPurpose::new(&base64::alphabet::STANDARD, lenient)
        .decode(digits)
        .ok()
        .filter(|_| is_complete)
}
