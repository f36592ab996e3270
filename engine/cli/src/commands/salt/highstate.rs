//! The outputter `highstate`: each state's result, and a summary.

use clap::ValueEnum;
use converge_lang::{Map, Value};
use converge_report::{Console, Tone};

use super::nested;

/// Which states are shown in full. Each of the others takes one line.
#[derive(ValueEnum, Clone, Copy, Default)]
#[value(rename_all = "snake_case")]
pub enum StateOutput {
    #[default]
    Full,
    FullId,
    Terse,
    TerseId,
    Mixed,
    MixedId,
    Changes,
    ChangesId,
    Filter,
    FilterId,
}

/// Unless `is_verbose`, the states that were in order are left out.
pub fn print(host: &Value, states: &Map, form: StateOutput, is_verbose: bool, console: &Console) {
    use StateOutput::*;
    for (key, state) in states {
        let (key, tone) = (key.to_string(), tone(state));
        let is_full = match form {
            Full | FullId | Filter | FilterId => true,
            Terse | TerseId => false,
            Mixed | MixedId => tone == Tone::Bad,
            Changes | ChangesId => tone != Tone::Good,
        };
        let label = if matches!(form, TerseId | MixedId | ChangesId) { "__id__" } else { "name" };
        match () {
            () if tone == Tone::Good && !is_verbose => {}
            () if is_full => console.say(tone, &in_full(&key, state)),
            () => console.say(tone, &in_one_line(&key, state, label)),
        }
    }
    console.say(Tone::Plain, &summary(host, states));
}

fn tone(state: &Value) -> Tone {
    match state.get("result").and_then(Value::as_bool) {
        Some(false) => Tone::Bad,
        Some(true) if !state.get("changes").is_some_and(Value::is_truthy) => Tone::Good,
        _ => Tone::Changed,
    }
}

fn function(key: &str) -> String {
    let parts: Vec<_> = key.split("_|-").collect();
    format!("{}.{}", parts.first().unwrap_or(&""), parts.last().unwrap_or(&""))
}

fn in_one_line(key: &str, state: &Value, label: &str) -> String {
    let field = |name| state.get(name).cloned().unwrap_or_default();
    let result = match tone(state) {
        Tone::Bad => "Failed",
        Tone::Good => "Clean",
        _ if field("result").is_null() => "Differs",
        _ => "Changed",
    };
    let (name, function) = (state.get(label).cloned().unwrap_or(field("name")), function(key));
    let times = state
        .get("start_time")
        .map(|time| format!(" - Started: {time} - Duration: {} ms", field("duration")));
    format!("  Name: {name} - Function: {function} - Result: {result}{}", times.unwrap_or_default())
}

fn in_full(key: &str, state: &Value) -> String {
    let field = |name| state.get(name).cloned().unwrap_or_default();
    let id = state.get("__id__").cloned().unwrap_or(key.split("_|-").nth(1).into());
    let mut rows = vec![("ID", id.to_string()), ("Function", function(key))];
    rows.extend((field("name") != id).then(|| ("Name", field("name").to_string())));
    rows.extend([
        ("Result", field("result").to_string()),
        ("Comment", field("comment").to_string().trim().to_owned()),
    ]);
    rows.extend(state.get("start_time").map(|time| ("Started", time.to_string())));
    rows.extend(state.get("duration").map(|time| ("Duration", format!("{time} ms"))));
    rows.push(("Changes", "  ".into()));
    let mut lines = vec!["-".repeat(10)];
    lines.extend(rows.iter().map(|(label, text)| {
        format!("{label:>12}: {}", text.replace('\n', &format!("\n{:14}", "")))
    }));
    let changes = field("changes");
    lines.extend(changes.is_truthy().then(|| nested::lines(&changes, 14)).into_iter().flatten());
    lines.join("\n")
}

fn summary(host: &Value, states: &Map) -> String {
    let count = |name, test: fn(&Value) -> bool| {
        states.values().filter_map(|state| state.get(name)).filter(|value| test(value)).count()
    };
    let (total, failed) = (states.len(), count("result", |result| result.as_bool() == Some(false)));
    let details = [
        ("unchanged", count("result", Value::is_null)),
        ("changed", count("changes", Value::is_truthy)),
    ];
    let details: Vec<_> = details
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(word, count)| format!("{word}={count}"))
        .collect();
    let details =
        if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
    let time: f64 = states.values().filter_map(|state| state.get("duration")?.as_float()).sum();
    let (time, unit) = if time > 999.0 { (time / 1000.0, "s") } else { (time, "ms") };
    let width = (total - failed).max(failed).to_string().len();
    let (rule, succeeded, wider) = ("-".repeat(11 + width), total - failed, width + 4);
    format!(
        "\nSummary for {host}\n{rule}\nSucceeded: {succeeded:width$}{details}\nFailed:    {failed:width$}\n{rule}\n\
         Total states run: {total:wider$}\nTotal run time: {time:7.3} {unit}"
    )
}
