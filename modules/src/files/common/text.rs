//! Any bytes as text that can be edited and turned back into the very same bytes.

/// A byte that is not UTF-8 stands as this code point plus its value, in a private-use plane.
const ESCAPE_BASE: u32 = 0x10_FF00;

fn escaped_byte(character: char) -> Option<u8> {
    let offset = u32::from(character).checked_sub(ESCAPE_BASE)?;
    u8::try_from(offset).ok().filter(|byte| !byte.is_ascii())
}

pub fn decode(bytes: &[u8]) -> String {
    let escape = |byte: &u8| char::from_u32(ESCAPE_BASE + u32::from(*byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match escaped_byte(character) {
                None => text.push(character),
                Some(_) => text.extend(character.to_string().as_bytes().iter().filter_map(escape)),
            }
        }
        text.extend(chunk.invalid().iter().filter_map(escape));
    }
    text
}

pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match escaped_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn every_byte_survives(noise: Vec<u8>, text in "[a\u{e9}\u{10FF7F}-\u{10FF82}\r\n]*") {
            let bytes = [text.as_bytes(), &noise].concat();
            prop_assert_eq!(encode(&decode(&bytes)), bytes);
        }
    }
}
