//! What a module printed, as an outcome.

use converge_host::Output;
use converge_lang::{Diagnostic, json, secrets};

use converge_contract::{Diff, Update};
use converge_contract::{Effect, Failure, Outcome, Result, Task};
use converge_lang::{Map, Value};

/// How modules and Python say that a library is missing: the text before its name, and after.
const MISSING_LIBRARY: [(&str, char); 2] =
    [("Failed to import the required Python library (", ')'), ("No module named '", '\'')];

pub(super) fn read(output: &Output, task: &Task) -> Result<Outcome> {
    hide_secret_parameters(&output.stdout_text());
    let Some(values) = find_json(&output.stdout_text()) else {
        return Err(Failure::new(
            "Module result deserialization failed: No start of json char found",
        )
        .with("module_stdout", &*output.stdout_text())
        .with("module_stderr", &*output.stderr_text())
        .with("rc", output.status));
    };
    outcome_of(values, task)
}

/// Of the values that a module or an action plugin has returned.
pub fn outcome_of(mut values: Map, task: &Task) -> Result<Outcome> {
    values.retain(|key, _| !key.to_string().starts_with("_ansible_"));
    for key in &["invocation", "exception"] {
        values.take(key);
    }
    let deprecations = values.get("deprecations").map(Value::one_or_many).unwrap_or_default();
    let deprecations: Vec<_> = deprecations.iter().map(deprecation).collect();
    for warning in warning_texts(&mut values) {
        task.warn(warning);
    }
    if !deprecations.is_empty() {
        values.set("deprecations", deprecations);
    }
    let has_bad_status =
        values.get("rc").is_some_and(|rc| rc.is_truthy() && rc.as_str() != Some("0"));
    let failed = values.take("failed").map_or(has_bad_status, |flag| flag.is_truthy());
    let [changed, skipped] =
        ["changed", "skipped"].map(|key| values.take(key).is_some_and(|flag| flag.is_truthy()));
    let facts = values.get("ansible_facts").and_then(Value::as_map).cloned();
    let outcome = Outcome {
        changed,
        skipped,
        updates: facts.map(Update::Facts).into_iter().collect(),
        learned: (!skipped).then(|| effects(&values, changed)),
        ..Outcome::new(values)
    };
    if failed { Err(failure(outcome, task)) } else { Ok(outcome) }
}

/// As a registered result has it. Modules print another form since 2.19.
fn deprecation(entry: &Value) -> Value {
    let deprecator = entry.get("deprecator");
    let collection = deprecator.and_then(|it| it.get("resolved_name"));
    let fields = [
        ("collection_name", collection.or(entry.get("collection_name"))),
        ("msg", entry.get("event").unwrap_or(entry).get("msg").or(Some(entry))),
        ("date", entry.get("date")),
        ("version", entry.get("version")),
    ];
    let given = fields.into_iter().filter_map(|(name, value)| Some((name, value?.clone())));
    given.filter(|(_, value)| !value.is_null()).collect::<Map>().into()
}

/// As `tell_secrets` in `serve.py` prints them.
fn hide_secret_parameters(output: &str) {
    for list in output.lines().filter_map(|line| line.strip_prefix("secrets: ")) {
        secrets::hide_value(&json::parse(list).unwrap_or_default());
    }
}

/// The mapping that starts a line, without what a library printed before or after it.
pub fn find_json(text: &str) -> Option<Map> {
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let start = offset(text.lines().find(|line| line.trim_start().starts_with('{'))?);
    let last = text[start..].lines().rfind(|line| line.trim_end().ends_with('}'))?;
    json::parse(&text[start..offset(last) + last.len()]).ok()?.as_map().cloned()
}

/// Takes out the warnings and deprecations, which are plain text or, since 2.19, records.
pub fn warning_texts(values: &mut Map) -> Vec<String> {
    let text =
        |entry: &Value| entry.get("event").unwrap_or(entry).get("msg").unwrap_or(entry).to_string();
    let deprecations = values.take("deprecations").unwrap_or_default();
    deprecations
        .one_or_many()
        .iter()
        .for_each(|entry| tracing::warn!("deprecated: {}", secrets::mask(&text(entry))));
    values.take("warnings").unwrap_or_default().one_or_many().iter().map(text).collect()
}

fn effects(values: &Map, changed: bool) -> Vec<Effect> {
    let mut diffs: Vec<_> =
        values.get("diff").into_iter().flat_map(Value::one_or_many).flat_map(diffs).collect();
    if diffs.is_empty() {
        diffs.push(Diff::Note("the module does not say what changes".into()));
    }
    diffs.into_iter().filter(|_| changed).map(Effect::Reported).collect()
}

fn diffs(entry: &Value) -> Vec<Diff> {
    let side = |name| match entry.get(name) {
        None | Some(Value::Null) => String::new(),
        Some(Value::Str(text)) => text.to_string(),
        Some(data) => {
            json::dump(data, &json::Style { sort_keys: true, ..json::Style::indented(4) }) + "\n"
        }
    };
    let (before, after, prepared) = (side("before"), side("after"), side("prepared"));
    let subject = entry
        .get("after_header")
        .or(entry.get("before_header"))
        .map_or("state".into(), Value::to_string);
    // Such texts are usually a file's, and a module does not say who may read that.
    let keys = ["before", "after", "prepared"];
    let texts: Vec<_> = keys.iter().filter_map(|key| entry.get(key)?.as_str()).collect();
    if !secrets::shows_private_files() && texts.iter().any(|text| !text.is_empty()) {
        for text in texts {
            secrets::hide_whole(text);
        }
        let differs = before != after || !prepared.is_empty();
        return differs.then(|| Diff::withheld(&subject)).into_iter().collect();
    }
    let text = (before != after).then_some(Diff::Text { subject, before, after });
    text.into_iter().chain((!prepared.is_empty()).then_some(Diff::Note(prepared))).collect()
}

fn failure(outcome: Outcome, task: &Task) -> Failure {
    let message = outcome.values.get("msg").map_or("the module failed".into(), Value::to_string);
    let library = MISSING_LIBRARY
        .iter()
        .find_map(|(before, after)| message.split_once(before)?.1.split(*after).next());
    let mut failure = Failure::new(&message).with_outcome(outcome);
    failure.diagnostic = library.and_then(|name| name.split([' ', '.', '>', '=']).next()).map(|name| {
        let error = Diagnostic::invalid(format!("the module needs the Python library `{name}`"));
        match name {
            "ansible_collections" => error.hint("install the collections that its own requires: `converge galaxy collection install NAME`"),
            "ansible" => error.hint("it imports `module_utils` that neither the project nor this ansible-core has"),
            _ => error.hint(installing(&format!("python3-{}", name.to_lowercase()), task) + &format!(", or with `-m pip -a name={name}`")),
        }
    });
    failure
}

pub(super) fn installing(package: &str, task: &Task) -> String {
    let host = task.delegate.as_ref().unwrap_or(&task.host_name);
    format!("install it with `converge exec {host} --become -m package -a name={package}`")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use converge_lang::map;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(200))]

        #[test]
        fn a_result_is_found_within_noise(before in "([a-z][ -~]{0,9}\r?\n){0,3}", after in "(\n[a-z é{]{0,9}){0,3}") {
            let found = find_json(&format!("{before}{{\n \"a\": \"}}\"\n}}{after}"));
            prop_assert_eq!(found, Some(map! { "a" => "}" }));
        }

        #[test]
        fn no_output_panics(text in "[{}\"a:é \r\n]{0,12}") {
            find_json(&text);
        }
    }
}
