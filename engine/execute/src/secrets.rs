//! What no result may show, whoever asked for it.

use std::sync::atomic::Ordering;

use converge_contract::{Effect, Task, privacy};
use converge_host::Reader;
use converge_host::write::{FileAction, FileChange, Source};
use converge_lang::secrets::{self, MASK};
use converge_lang::{Map, Value, utf8};

use crate::TaskResult;

/// Notes which of the result's files may be shown unasked. `sources` are those on the host that
/// their content was taken from.
pub(crate) async fn find_public_files(result: &mut TaskResult, task: &Task, sources: &[String]) {
    let (host, is_private) = (&task.host, task.has_private_source.load(Ordering::Relaxed));
    if result.shows_diff && !result.unreachable && !is_private && !secrets::shows_private_files() {
        result.public_files = privacy::public_copies(host, &result.effects, sources).await;
    }
    if result.failed && !result.unreachable && !secrets::shows_private_files() {
        hide_quoted_lines(result, host, sources, is_private).await;
    }
    let is_copy = is_private || !sources.is_empty() && result.public_files.is_empty();
    privacy::remember(host, &result.effects, is_copy);
}

/// A program that `validate` names may quote the file that it rejects.
async fn hide_quoted_lines(
    result: &TaskResult,
    host: &Reader,
    sources: &[String],
    is_private: bool,
) {
    let said = ["stdout", "stderr"].map(|key| result.values.get(key).and_then(Value::as_str));
    for effect in &result.effects {
        let Effect::File(FileChange { path, action: FileAction::Write(write), .. }) = effect else {
            continue;
        };
        let (Source::Bytes(content), Some(_)) = (&write.content, &write.validate) else { continue };
        if is_private
            || !privacy::public_copies(host, &result.effects, sources).await.contains(path)
        {
            let text = utf8::decode(content);
            let is_quoted = |line: &&str| said.iter().flatten().any(|it| it.contains(line.trim()));
            text.lines().filter(is_quoted).for_each(secrets::hide_whole);
        }
    }
}

/// As in Ansible, not even `register` gets what a secret parameter held.
pub(crate) fn remove_from(values: &mut Map, mut parameters: Vec<String>) {
    if !parameters.is_empty() {
        // The longest first, or masking a secret within it would leave the rest to be read.
        parameters.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        for value in values.values_mut() {
            *value = without(value, &parameters);
        }
    }
}

fn without(value: &Value, secrets: &[String]) -> Value {
    match value {
        Value::Str(text) if secrets.iter().any(|secret| **secret == **text) => {
            "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER".into()
        }
        Value::Str(text) => {
            secrets.iter().fold(text.to_string(), |text, secret| text.replace(secret, MASK)).into()
        }
        Value::List(items) => items.iter().map(|item| without(item, secrets)).collect(),
        Value::Map(map) => {
            map.iter().map(|(k, v)| (k.clone(), without(v, secrets))).collect::<Map>().into()
        }
        other => other.clone(),
    }
}
