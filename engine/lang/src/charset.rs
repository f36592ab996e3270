//! Character sets, by the names that Python gives them.

use std::sync::LazyLock;

use crate::{Diagnostic, Result, utf8};

const UTF8_MARK: &[u8] = "\u{feff}".as_bytes();

/// EBCDIC and DOS, which the web lacks. A line has a name, and the character of each byte in hex.
static CODE_PAGES: LazyLock<Vec<(&str, Vec<char>)>> = LazyLock::new(|| {
    let character = |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    let pages = include_str!("code_pages.txt").lines().filter_map(|line| line.split_once(' '));
    pages.map(|(name, table)| (name, table.split(' ').filter_map(character).collect())).collect()
});

/// encoding_rs follows the web, which writes no UTF-16 and takes Latin-1 for Windows-1252.
#[derive(Clone, Copy)]
pub enum Charset {
    /// One byte for each character up to this one.
    UpTo(char),
    Utf8WithMark,
    Utf16WithMark,
    Utf16Little,
    Utf16Big,
    /// The character of each byte.
    CodePage(&'static [char]),
    Other(&'static encoding_rs::Encoding),
}

impl Charset {
    pub fn named(name: &str) -> Result<Self> {
        let name = name.to_lowercase().replace('_', "-");
        Ok(match name.replace('-', "").as_str() {
            "ascii" | "usascii" => Self::UpTo('\x7f'),
            "utf8" => Self::Other(encoding_rs::UTF_8),
            "utf8sig" => Self::Utf8WithMark,
            "latin1" | "iso88591" => Self::UpTo('\u{ff}'),
            "utf16" => Self::Utf16WithMark,
            "utf16le" => Self::Utf16Little,
            "utf16be" => Self::Utf16Big,
            short if let Some(table) = code_page(short) => Self::CodePage(table),
            _ => {
                Self::Other(encoding_rs::Encoding::for_label(name.as_bytes()).ok_or_else(|| {
                    Diagnostic::invalid(format!("unknown encoding `{name}`"))
                        .suggest(&name, ["utf-8", "utf-16-le", "latin-1", "cp1252"])
                })?)
            }
        })
    }

    /// `None` if the text has a character that the set lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let units = text.encode_utf16();
        match self {
            Self::UpTo(last) => {
                let byte = |c| utf8::stray_byte(c).or((c <= last).then_some(c as u8));
                text.chars().map(byte).collect()
            }
            Self::Utf8WithMark => Some([UTF8_MARK, &utf8::encode(text)].concat()),
            Self::Other(encoding) if encoding == encoding_rs::UTF_8 => {
                Some(utf8::encode(text).into_owned())
            }
            _ if utf8::has_stray_bytes(text) => None,
            Self::Utf16WithMark => Self::Utf16Little.encode(&format!("\u{feff}{text}")),
            Self::Utf16Little => Some(units.flat_map(u16::to_le_bytes).collect()),
            Self::Utf16Big => Some(units.flat_map(u16::to_be_bytes).collect()),
            Self::CodePage(table) => {
                let byte = |c| u8::try_from(table.iter().rposition(|own| *own == c)?).ok();
                text.chars().map(byte).collect()
            }
            Self::Other(encoding) => {
                let (bytes, _, is_lossy) = encoding.encode(text);
                (!is_lossy).then(|| bytes.into_owned())
            }
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Option<String> {
        let (encoding, bytes) = match (self, bytes) {
            (Self::UpTo(last), _) => {
                return bytes.iter().map(|b| Some(char::from(*b)).filter(|c| *c <= last)).collect();
            }
            (Self::CodePage(table), _) => {
                return bytes.iter().map(|byte| table.get(usize::from(*byte))).collect();
            }
            (Self::Utf8WithMark, _) => {
                (encoding_rs::UTF_8, bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes))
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

/// By a name such as `cp273`, `ibm273` or `273`.
fn code_page(name: &str) -> Option<&'static [char]> {
    let number = name.trim_start_matches("cp").trim_start_matches("ibm");
    let found = CODE_PAGES.iter().find(|(known, _)| known.strip_prefix("cp") == Some(number));
    found.map(|(_, table)| &table[..])
}
