//! Knows content again that a run has taken from a host, or drawn at random. The controller could
//! not send that anew, so the file that gets it may be its last copy.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_contract::Effect;
use converge_host::write::{FileAction, Source};
use converge_lang::template::LookupCall;
use converge_lang::{Map, Value, utf8};
use foldhash::{HashMap, HashSet};
use parking_lot::RwLock;

/// A shorter text counts only as a file's whole content, since it turns up by chance.
const START: usize = 16;
/// Such as `0` or `yes`, which are answers and no content.
const SHORTEST: usize = 4;

#[derive(Default)]
pub(crate) struct Provenance(RwLock<Taken>);

#[derive(Default)]
struct Taken {
    short: HashSet<Vec<u8>>,
    by_start: HashMap<[u8; START], HashSet<Arc<[u8]>>>,
    /// On the controller.
    fetched: HashSet<PathBuf>,
}

impl Provenance {
    /// The output of a command, and what `slurp` and `fetch` have read.
    pub fn add(&self, values: &Map, is_registered: bool) {
        let text = |key: &str| values.get(key).and_then(Value::as_str);
        if let Some(dest) = text("dest").filter(|_| values.contains_key("remote_checksum")) {
            self.0.write().fetched.extend(utf8::to_path(dest).canonicalize());
        }
        if is_registered {
            let slurped = text("content").and_then(|text| BASE64_STANDARD.decode(text).ok());
            let printed = values.get("stdout").and_then(Value::as_shared_str).map(bytes_of);
            for content in slurped.map(Arc::from).into_iter().chain(printed) {
                self.0.write().add(content);
            }
        }
    }

    /// The same for a result of the run that this one continues, or for what that has registered.
    pub fn add_earlier(&self, values: &Map, is_registered: bool) {
        self.add(values, is_registered);
        let items = values.get("results").into_iter().flat_map(Value::one_or_many);
        for item in items.filter_map(Value::as_map) {
            self.add(item, is_registered);
        }
    }

    /// What a lookup has drawn at random and stored nowhere.
    pub fn add_drawn(&self, call: &LookupCall, found: &[Value]) {
        let has_term =
            |start| call.terms.iter().filter_map(Value::as_str).any(|term| term.starts_with(start));
        let is_drawn = match call.name.rsplit('.').next() {
            Some("random_string") => true,
            Some("password") => has_term("/dev/null"),
            Some("pipe") => has_term("openssl rand"),
            _ => false,
        };
        if is_drawn && !call.options.contains_key("seed") {
            for text in found.iter().filter_map(Value::as_shared_str) {
                self.0.write().add(bytes_of(text));
            }
        }
    }

    pub fn has_fetched_any(&self) -> bool {
        !self.0.read().fetched.is_empty()
    }

    pub fn has_fetched(&self, source: &Path) -> bool {
        let Ok(source) = source.canonicalize() else { return false };
        self.0.read().fetched.iter().any(|fetched| fetched.starts_with(&source))
    }

    /// Whether it writes such content to a file that did not have it.
    pub fn is_written_by(&self, effect: &Effect) -> bool {
        let Effect::File(change) = effect else { return false };
        let FileAction::Write(write) = &change.action else { return false };
        let Source::Bytes(content) = &write.content else { return false };
        let taken = self.0.read();
        let old = write.previous.as_deref().map(|old| taken.within(old)).unwrap_or_default();
        taken.short.contains(content.trim_ascii()) || !taken.within(content).is_subset(&old)
    }
}

/// Output may be large, so it is shared where it can be.
fn bytes_of(text: &Arc<str>) -> Arc<[u8]> {
    match utf8::encode(text) {
        Cow::Borrowed(_) => text.clone().into(),
        Cow::Owned(bytes) => bytes.into(),
    }
}

impl Taken {
    fn add(&mut self, content: Arc<[u8]>) {
        let trimmed = content.trim_ascii();
        match trimmed.first_chunk() {
            Some(start) => _ = self.by_start.entry(*start).or_default().insert(content.clone()),
            None if trimmed.len() >= SHORTEST => _ = self.short.insert(trimmed.to_vec()),
            None => {}
        }
    }

    fn within(&self, content: &[u8]) -> HashSet<&[u8]> {
        let mut found = HashSet::default();
        for start in (0..content.len()).take_while(|_| !self.by_start.is_empty()) {
            let rest = &content[start..];
            let candidates = rest.first_chunk().and_then(|start| self.by_start.get(start));
            found.extend(
                candidates
                    .into_iter()
                    .flatten()
                    .map(|content| content.trim_ascii())
                    .filter(|it| rest.starts_with(it)),
            );
        }
        found
    }
}
