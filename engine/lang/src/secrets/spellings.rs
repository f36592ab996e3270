//! The forms that a secret takes on outside templates, where nothing can [follow](super::follow) it.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{json, shell, value};

const ENCODED_IN_URLS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The forms in which modules, hosts and printed lists give a text back.
pub(super) fn spellings(secret: &str) -> Vec<String> {
    let mut once = quotations(secret);
    once.retain(|quoted| quoted != secret);
    let mut forms: Vec<_> =
        once.iter().flat_map(|quoted| quotations(quoted)).chain(once.clone()).collect();
    forms.extend([
        utf8_percent_encode(secret, ENCODED_IN_URLS).to_string(),
        BASE64_STANDARD.encode(secret),
        // Written in a character set of one byte, and read back as UTF-8.
        secret.trim().replace(|c: char| !c.is_ascii(), "\u{fffd}"),
    ]);
    // Within a longer text, Base64 meets it at one of three offsets.
    let tails = (0..3).filter_map(|skipped| secret.as_bytes().get(skipped..));
    forms.extend(tails.map(|tail| BASE64_STANDARD.encode(&tail[..tail.len() / 3 * 3])));
    forms
}

/// Between the quotation marks of JSON, Python, a shell and YAML.
fn quotations(text: &str) -> Vec<String> {
    let inside = |quoted: String| {
        quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default().to_owned()
    };
    let as_json = |ensure_ascii| {
        json::dump(&text.into(), &json::Style { ensure_ascii, ..Default::default() })
    };
    vec![
        inside(as_json(true)),
        inside(as_json(false)),
        inside(value::quoted(text)),
        shell::quote(text).trim_matches('\'').to_owned(),
        text.replace('\'', "''"),
    ]
}
