//! Base64, in any character encoding.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Argument, Arguments, Filter, input};
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] =
    &[("ansible.builtin.b64decode", b64decode), ("ansible.builtin.b64encode", b64encode)];

fn b64encode(value: Value, arguments: Arguments) -> Result<Value> {
    let [encoding, urlsafe] = arguments.bind(["encoding", "urlsafe"])?;
    let bytes = match &value {
        Value::Bytes(bytes) => bytes.to_vec(),
        _ => (Charset::named(&encoding)?.encode(&value.to_string()))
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
    let decoded = Charset::named(&encoding)?.decode(&bytes);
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

/// encoding_rs follows the web, which writes no UTF-16 and takes Latin-1 for Windows-1252.
#[derive(Clone, Copy)]
enum Charset {
    /// One byte for each character up to this one.
    UpTo(char),
    Utf16WithMark,
    Utf16Little,
    Utf16Big,
    Other(&'static encoding_rs::Encoding),
}

impl Charset {
    fn named(argument: &Argument) -> Result<Self> {
        let name = argument.text_or("utf-8")?.to_lowercase().replace('_', "-");
        Ok(match name.replace('-', "").as_str() {
            "ascii" | "usascii" => Self::UpTo('\x7f'),
            "latin1" | "iso88591" => Self::UpTo('\u{ff}'),
            "utf16" => Self::Utf16WithMark,
            "utf16le" => Self::Utf16Little,
            "utf16be" => Self::Utf16Big,
            _ => {
                Self::Other(encoding_rs::Encoding::for_label(name.as_bytes()).ok_or_else(|| {
                    input::unknown("encoding", &name, ["utf-8", "utf-16-le", "latin-1", "cp1252"])
                })?)
            }
        })
    }

    fn encode(self, text: &str) -> Option<Vec<u8>> {
        let units = text.encode_utf16();
        match self {
            Self::UpTo(last) => text.chars().map(|c| (c <= last).then_some(c as u8)).collect(),
            Self::Utf16WithMark => Self::Utf16Little.encode(&format!("\u{feff}{text}")),
            Self::Utf16Little => Some(units.flat_map(u16::to_le_bytes).collect()),
            Self::Utf16Big => Some(units.flat_map(u16::to_be_bytes).collect()),
            Self::Other(encoding) => {
                let (bytes, _, is_lossy) = encoding.encode(text);
                (!is_lossy).then(|| bytes.into_owned())
            }
        }
    }

    fn decode(self, bytes: &[u8]) -> Option<String> {
        let (encoding, bytes) = match (self, bytes) {
            (Self::UpTo(last), _) => {
                return bytes.iter().map(|b| Some(char::from(*b)).filter(|c| *c <= last)).collect();
            }
            (Self::Utf16WithMark, [0xfe, 0xff, rest @ ..]) | (Self::Utf16Big, rest) => {
                (encoding_rs::UTF_16BE, rest)
            }
            (Self::Utf16WithMark, [0xff, 0xfe, rest @ ..])
            | (Self::Utf16WithMark | Self::Utf16Little, rest) => (encoding_rs::UTF_16LE, rest),
            (Self::Other(encoding), _) => (encoding, bytes),
        };
        encoding.decode_without_bom_handling_and_without_replacement(bytes).map(Into::into)
    }
}
