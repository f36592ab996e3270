//! Which of a task's values are secrets.

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_contract::{Declaration, privacy};
use converge_contract::{Param, ParamKind, Signature, Syntax, Update};
use converge_host::Reader;
use converge_lang::secrets::{self, Numbers};
use converge_lang::{Map, NodeMap, Value};
use converge_project::playbook::ModuleCall;

use crate::TaskResult;

/// Parameters that say what a task works on, or how. With `no_log` they are not what it protects,
/// and would be masked all over the rest of the output.
const DESCRIPTIVE: [&str; 10] =
    ["name", "owner", "group", "groups", "mode", "src", "dest", "path", "shell", "method"];
/// The same for a Python module, whose types are not known, by how the names end.
const DESCRIPTIVE_ENDS: [&str; 7] = ["user", "host", "port", "socket", "db", "database", "state"];

/// The parts of a result that hold what was read.
pub(crate) const PAYLOAD: [&str; 6] =
    ["stdout", "stderr", "content", "json", "cookies", "user_input"];

pub(crate) fn hide_arguments(signature: &Signature, arguments: &NodeMap, is_python: bool) {
    for (name, value) in &arguments.unrendered() {
        let is_named_so = |name: &str| {
            DESCRIPTIVE.contains(&name) || DESCRIPTIVE_ENDS.iter().any(|end| name.ends_with(end))
        };
        let is_descriptive = name.as_str().is_some_and(|name| is_python && is_named_so(name))
            || name.as_str().and_then(|name| signature.find(name)).is_some_and(|param| {
                DESCRIPTIVE.contains(&param.name)
                    || matches!(
                        param.kind,
                        ParamKind::Path | ParamKind::Choice(_) | ParamKind::Bool | ParamKind::Int
                    )
            });
        if !is_descriptive {
            secrets::hide_value(value);
        }
    }
}

pub(crate) fn hide_result(values: &Map) {
    PAYLOAD.iter().filter_map(|key| values.get(*key)).for_each(secrets::hide_value);
    let slurped = values
        .get("content")
        .and_then(Value::as_str)
        .and_then(|text| BASE64_STANDARD.decode(text).ok());
    if let Some(content) = &slurped {
        secrets::hide_document(content);
    }
    // A command line is hidden as it was written, and the result has it split into words.
    let words = values.get("cmd").map(Value::one_or_many).unwrap_or_default();
    for word in words.iter().skip(1).filter_map(Value::as_str) {
        if !is_ordinary(word) {
            secrets::hide(word);
        }
    }
}

/// Whether a command's word is an option, a path or a short plain word such as `create`, which
/// would be masked all over the rest of the output.
fn is_ordinary(word: &str) -> bool {
    let name = word.trim_start_matches('-');
    let is_plain = name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
    name.len() < 4
        || word.starts_with('/')
        || is_plain && (name.len() < 10 || word.starts_with("--"))
}

pub(crate) fn mask_arguments(arguments: &NodeMap) -> converge_lang::Map {
    secrets::mask_map(&arguments.unrendered())
}

pub(crate) fn hide_update(update: &Update) {
    match update {
        Update::Variables { values, .. } => values.values().for_each(secrets::hide_value),
        Update::IncludedVariables { nodes, .. } => secrets::hide_value(&nodes.unrendered().into()),
        Update::Facts(_) | Update::AddHost { .. } | Update::JoinGroup { .. } => {}
    }
}

/// Whether a number in the result that equals a secret can be that secret. Otherwise the host has
/// measured it or the task spells it out, and the result keeps its type.
pub(crate) fn numbers(
    module: &Declaration,
    call: &ModuleCall,
    rendered: &NodeMap,
    item: &NodeMap,
) -> Numbers {
    let is_evaluated =
        |param: &Param| param.syntax == Syntax::Expression && rendered.contains(param.name);
    let reads_secrets =
        module.about.returns_secrets || module.signature.params.iter().any(is_evaluated);
    let is_spelled_out = call.templated_args.is_empty()
        && call.args.entries().all(|(_, value)| value.is_literal())
        && !call.span.file().is_some_and(|file| file.is_secret());
    let holds_one = |nodes: &NodeMap| secrets::is_number_in_value(&nodes.unrendered().into());
    let may_be_secret = !secrets::are_known()
        || reads_secrets
        || holds_one(item)
        || (!is_spelled_out && (module.about.on_controller || holds_one(rendered)));
    if may_be_secret { Numbers::Masked } else { Numbers::Kept }
}

/// `register` gets a file's texts under `diff`, as in Ansible. Those of a private one are masked.
pub(crate) async fn hide_private_texts(result: &TaskResult, host: &Reader) {
    let entries = result.values.get("diff").filter(|_| !secrets::shows_private_files());
    for entry in entries.map(Value::one_or_many).unwrap_or_default() {
        let text = |key| entry.get(key)?.as_str().filter(|text| !text.is_empty());
        let texts: Vec<_> = ["before", "after"].into_iter().filter_map(text).collect();
        if texts.is_empty() {
            continue;
        }
        let written = privacy::written(&result.effects);
        let is_public = if result.shows_diff && !written.is_empty() {
            written.iter().all(|file| result.public_files.contains(*file))
        } else {
            let file = text("before_header").unwrap_or_default().trim_end_matches(" (content)");
            !privacy::public(host, &[file], &result.effects).await.is_empty()
        };
        if !is_public {
            for text in texts {
                secrets::hide_whole(text);
            }
        }
    }
}
