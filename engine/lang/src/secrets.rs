//! The secrets that this process has seen, so that any output can be masked by value.
//!
//! Whoever opens a vault or handles a password calls [`hide`], and `report` masks all that it shows.
//! The set is global since a secret is one wherever it turns up, and forgetting to pass it on
//! would be a leak.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::RwLock;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Map, Value, json, shell, value, yaml};

pub const MASK: &str = "********";

/// Anything shorter, such as `yes` or `22`, is part of too much else.
const SHORTEST: usize = 4;
/// Anything shorter is masked only as a whole word.
const SHORTEST_WITHIN_WORDS: usize = 6;
/// A line or an encoding of a secret is masked by itself from this length on.
const SHORTEST_PART: usize = 8;
const LONGEST: usize = 1 << 20;
const ENCODED_IN_URLS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

static IS_SHOWN: AtomicBool = AtomicBool::new(false);
static KNOWN: LazyLock<RwLock<Secrets>> = LazyLock::new(RwLock::default);

/// For a user who has asked to see them. From now on nothing is masked.
pub fn show() {
    IS_SHOWN.store(true, Ordering::Relaxed);
}

pub fn hide(secret: &str) {
    if !KNOWN.read().contains(secret.trim()) {
        KNOWN.write().add(secret);
    }
}

/// Hides each text and number in the value. Keys are names, and stay.
pub fn hide_value(value: &Value) {
    match value {
        Value::List(items) => items.iter().for_each(hide_value),
        Value::Map(map) => map.values().for_each(hide_value),
        Value::Str(text) => hide(text),
        Value::Null | Value::Bool(_) | Value::Bytes(_) => {}
        _ => hide(&value.to_string()),
    }
}

/// Hides a decrypted file: as a whole, and the values that can be taken from it.
pub fn hide_document(content: &[u8]) {
    let Ok(text) = str::from_utf8(content) else { return };
    match yaml::parse_data(text) {
        Ok(data @ (Value::Map(_) | Value::List(_))) => {
            KNOWN.write().insert(text.trim());
            hide_value(&data);
        }
        _ => {
            hide(text);
            let assigned = text.lines().filter_map(|line| line.split_once('='));
            assigned.for_each(|(_, value)| hide(value.trim().trim_matches(['"', '\''])));
        }
    }
}

/// All that is masked so far, for a run that is to be continued by another process.
pub fn known() -> Vec<String> {
    KNOWN.read().0.values().flatten().map(ToString::to_string).collect()
}

/// Takes back what [`known`] gave.
pub fn restore(secret: &str) {
    KNOWN.write().insert(secret);
}

/// Whether a variable of this name is a password, such as `ansible_become_pass`.
pub fn is_password_name(name: &str) -> bool {
    name.starts_with("ansible_")
        && ["_pass", "_password", "_passphrase", "_private_key"]
            .iter()
            .any(|end| name.ends_with(end))
}

pub fn mask(text: &str) -> Cow<'_, str> {
    KNOWN.read().replace(text, |_| MASK.into())
}

/// With every position and line as it was, for text that something points into.
pub fn mask_in_place(text: &str) -> Cow<'_, str> {
    let star = |byte| if byte == b'\n' { '\n' } else { '*' };
    KNOWN.read().replace(text, |secret| secret.bytes().map(star).collect())
}

/// To be called before a value is written out, which may escape or fold its texts. The map's own
/// keys stay, since they are a result's fields.
pub fn mask_map(map: &Map) -> Map {
    let entry = |(key, value): (&Value, &Value)| match key.as_str() {
        Some(name)
            if is_password_name(name) && value.is_truthy() && !IS_SHOWN.load(Ordering::Relaxed) =>
        {
            (key.clone(), MASK.into())
        }
        _ => (key.clone(), mask_value(value)),
    };
    map.iter().map(entry).collect()
}

fn mask_value(value: &Value) -> Value {
    let masked = |text: &str| match mask(text) {
        Cow::Owned(masked) => masked.into(),
        Cow::Borrowed(_) => value.clone(),
    };
    match value {
        Value::List(items) => items.iter().map(mask_value).collect(),
        Value::Map(map) => mask_map(map)
            .into_iter()
            .map(|(key, value)| (mask_value(&key), value))
            .collect::<Map>()
            .into(),
        Value::Null | Value::Bool(_) => value.clone(),
        Value::Str(text) => masked(text),
        Value::Bytes(bytes) => masked(&String::from_utf8_lossy(bytes)),
        _ => masked(&value.to_string()),
    }
}

/// Filed by their first bytes, since the set grows all through a run and an automaton cannot.
#[derive(Default)]
struct Secrets(HashMap<[u8; SHORTEST], BTreeSet<Box<str>>>);

impl Secrets {
    fn contains(&self, text: &str) -> bool {
        let filed = text.as_bytes().first_chunk().map(|start| self.0.get(start));
        filed.is_none_or(|filed| filed.is_some_and(|filed| filed.contains(text)))
    }

    fn add(&mut self, secret: &str) {
        if secret.len() > LONGEST {
            return;
        }
        self.insert(secret.trim());
        let lines = secret.lines().map(|line| line.trim().to_owned());
        let parts = lines.chain(spellings(secret)).filter(|part| part.len() >= SHORTEST_PART);
        parts.for_each(|part| self.insert(&part));
    }

    fn insert(&mut self, text: &str) {
        if let Some(start) = text.as_bytes().first_chunk() {
            self.0.entry(*start).or_default().insert(text.into());
        }
    }

    fn replace<'a>(&self, text: &'a str, cover: impl Fn(&str) -> String) -> Cow<'a, str> {
        let (mut masked, mut done) = (String::new(), 0);
        for place in self.find(text) {
            masked.extend([&text[done..place.start], &cover(&text[place.clone()])]);
            done = place.end;
        }
        if done == 0 { text.into() } else { (masked + &text[done..]).into() }
    }

    /// In order. Secrets that overlap are one place.
    fn find(&self, text: &str) -> Vec<Range<usize>> {
        let (bytes, mut places) = (text.as_bytes(), Vec::<Range<usize>>::new());
        let is_word = |at: Option<usize>| {
            at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_alphanumeric)
        };
        for start in
            (0..bytes.len()).take_while(|_| !self.0.is_empty() && !IS_SHOWN.load(Ordering::Relaxed))
        {
            let Some(filed) = bytes[start..].first_chunk().and_then(|first| self.0.get(first))
            else {
                continue;
            };
            let lengths = filed
                .iter()
                .filter(|secret| bytes[start..].starts_with(secret.as_bytes()))
                .map(|secret| secret.len());
            let is_whole_word =
                |length| !is_word(start.checked_sub(1)) && !is_word(Some(start + length));
            let Some(length) = lengths
                .filter(|length| *length >= SHORTEST_WITHIN_WORDS || is_whole_word(*length))
                .max()
            else {
                continue;
            };
            match places.last_mut().filter(|last| last.end > start) {
                Some(last) => last.end = last.end.max(start + length),
                None => places.push(start..start + length),
            }
        }
        places
    }
}

/// The forms in which playbooks commonly pass a text on.
fn spellings(secret: &str) -> Vec<String> {
    let mut once = quotations(secret);
    once.retain(|quoted| quoted != secret);
    let mut forms: Vec<_> =
        once.iter().flat_map(|quoted| quotations(quoted)).chain(once.clone()).collect();
    forms.extend([
        utf8_percent_encode(secret, ENCODED_IN_URLS).to_string(),
        BASE64_STANDARD.encode(secret),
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn masked(secrets: &[&str], text: &str) -> String {
        let mut known = Secrets::default();
        secrets.iter().for_each(|secret| known.add(secret));
        known.replace(text, |_| "#".into()).into_owned()
    }

    #[test]
    fn short_secrets_do_not_garble_other_words() {
        assert_eq!(
            masked(&["yes", "prod"], "yes, prod is in production"),
            "yes, # is in production"
        );
        assert_eq!(masked(&["hunter2"], "mysql -phunter2x"), "mysql -p#x");
    }

    #[test]
    fn overlapping_secrets_leave_nothing() {
        assert_eq!(masked(&["abcdefgh", "efghijkl"], "<abcdefghijkl>"), "<#>");
    }

    #[test]
    fn each_line_of_a_key_is_masked() {
        assert_eq!(
            masked(&["first line\nsecond line\n"], "  first line\n  second line"),
            "  #\n  #"
        );
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn a_secret_is_masked_however_it_is_quoted(middle in "[a-z'\"\\\\ $é\n%]{0,8}", before in "[a-z]{0,3}") {
            let secret = format!("SECRET{middle}SECRET");
            let listed = Value::from(vec![secret.clone()]);
            for text in [
                format!("{before}{secret}"),
                listed.to_string(),
                json::dump(&listed, &json::Style::default()),
                shell::quote(&format!("{before} {secret}")).into_owned(),
            ] {
                prop_assert!(!masked(&[&secret], &text).contains("SECRET"), "{text}");
            }
            prop_assert!(masked(&[&secret], &BASE64_STANDARD.encode(before + &secret)).contains('#'));
        }
    }
}
