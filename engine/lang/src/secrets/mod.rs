//! The secrets that this process has seen, so that any output can be masked by value.
//!
//! Whoever opens a vault or handles a password calls [`hide`], templates [`follow`] a secret into
//! the forms that they give it, and `report` masks all that it shows. The set is global since a
//! secret is one wherever it turns up, and forgetting to pass it on would be a leak.

mod derived;
mod masking;
mod set;
mod spellings;

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

pub use derived::follow;
pub use masking::{MASK, Numbers, mask, mask_fields, mask_in_place, mask_keys, mask_map};
use parking_lot::RwLock;
use set::Secrets;

use crate::{Value, yaml};

static IS_SHOWN: AtomicBool = AtomicBool::new(false);
static SHOWS_PRIVATE_FILES: AtomicBool = AtomicBool::new(false);
static KNOWN: LazyLock<RwLock<Secrets>> = LazyLock::new(RwLock::default);

/// For a user who has asked to see them. From now on nothing is masked.
pub fn show() {
    IS_SHOWN.store(true, Ordering::Relaxed);
    show_private_files();
}

/// For a user who has asked for the content of files that other accounts may not read.
pub fn show_private_files() {
    SHOWS_PRIVATE_FILES.store(true, Ordering::Relaxed);
}

pub fn shows_private_files() -> bool {
    SHOWS_PRIVATE_FILES.load(Ordering::Relaxed)
}

pub fn hide(secret: &str) {
    if !KNOWN.read().was_added(secret) {
        KNOWN.write().add(secret);
    }
}

/// Whether a file of the controller is closed to other accounts, and must not be shown. The folders
/// down to the working one do not count: a closed home says nothing about one file in it.
pub fn is_private_file(path: &Path) -> bool {
    let lacks = |path: &Path, bits| !path.metadata().is_ok_and(|about| about.mode() & bits == bits);
    let is_closed = || {
        let (path, here) = (path.canonicalize().ok()?, std::env::current_dir().ok()?);
        let mut folders = path.ancestors().skip(1).take_while(|folder| !here.starts_with(folder));
        Some(lacks(&path, 0o044) || folders.any(|folder| lacks(folder, 0o011)))
    };
    !shows_private_files() && is_closed().unwrap_or(true)
}

/// Hides a text only where all of it turns up, since its lines may be quite ordinary.
pub fn hide_whole(text: &str) {
    KNOWN.write().insert(text.trim());
}

/// As [`hide_whole`], for each text in the value.
pub fn hide_each_whole(value: &Value) {
    for text in texts(value) {
        hide_whole(&text);
    }
}

/// Hides each text and number in the value. Keys are names, and stay.
pub fn hide_value(value: &Value) {
    for text in texts(value) {
        hide(&text);
    }
}

/// Hides a decrypted file: as a whole, and the values that can be taken from it.
pub fn hide_document(content: &[u8]) {
    let text = crate::utf8::decode(content);
    if content.contains(&0) {
        return hide_whole(&text);
    }
    if let Ok(data @ (Value::Map(_) | Value::List(_))) = yaml::parse_data(&text) {
        hide_whole(&text);
        return hide_value(&data);
    }
    hide(&text);
    for (_, value) in text.lines().filter_map(|line| line.split_once('=')) {
        // Base64 ends in such signs, and assigns nothing.
        if value.contains(char::is_alphanumeric) {
            hide(value.trim().trim_matches(['"', '\'']));
        }
    }
}

/// For data that has no mark for its secrets, so that they are known only by their keys.
pub fn hide_by_names(data: &Value) {
    const ENDINGS: &str = "password passwd passphrase _pass secret token private_key privkey \
        secret_key api_key apikey access_key passwords secrets tokens";
    for item in data.as_list().unwrap_or_default() {
        hide_by_names(item);
    }
    for (key, value) in data.as_map().into_iter().flatten() {
        let name = format!("_{key}").to_lowercase().replace('-', "_");
        let is_named_so = ENDINGS.split_whitespace().any(|ending| name.ends_with(ending));
        // Below `password` a mapping holds settings; below `passwords`, the passwords.
        if is_named_so && (value.as_map().is_none() || name.ends_with('s')) {
            hide_value(value);
        } else {
            hide_by_names(value);
        }
    }
}

pub fn are_known() -> bool {
    !KNOWN.read().is_empty()
}

/// Whether the text holds a secret, even if the user has asked to see them. A single character
/// says too little to count.
pub fn is_in_text(text: &str) -> bool {
    text.trim().len() > 1 && !KNOWN.read().find(text).is_empty()
}

/// Whether any of the value's texts and numbers holds a secret.
pub fn is_in_value(value: &Value) -> bool {
    are_known() && texts(value).iter().any(|text| is_in_text(text))
}

/// Whether the value holds a secret that a module could give back as a number.
pub fn is_number_in_value(value: &Value) -> bool {
    let holds_one = |text: &String| {
        let places = KNOWN.read().find(text);
        places.into_iter().any(|place| text[place].parse::<f64>().is_ok())
    };
    are_known() && texts(value).iter().any(holds_one)
}

/// As [`mask`], for text that is stored: whoever asks to see secrets does not ask to keep them.
pub fn redact(text: &str) -> String {
    KNOWN.read().replace(text, |_| MASK.into()).into_owned()
}

/// Where the secrets are in a text, even if the user has asked to see them.
pub fn places(text: &str) -> Vec<std::ops::Range<usize>> {
    KNOWN.read().find(text)
}

/// All that is masked so far.
pub fn known() -> Vec<String> {
    KNOWN.read().all().map(String::from).collect()
}

/// Hides just this text, which another process has given as one of its [`known`].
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

/// All within a value that could be a secret, as it would be printed.
pub fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => items.iter().flat_map(texts).collect(),
        Value::Map(map) => map.values().flat_map(texts).collect(),
        Value::Null | Value::Bool(_) => Vec::new(),
        _ => vec![value.to_string()],
    }
}
