//! Results in the forms of Salt's outputters.

use clap::ValueEnum;
use converge_lang::secrets::Numbers;
use converge_lang::{Map, Result, Value, json, map, secrets, yaml};
use converge_project::HostName;
use converge_report::{Console, Tone};
use converge_salt::{Reply, Return};

use super::nested;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Outputter {
    Highstate,
    Nested,
    Json,
    Yaml,
    Txt,
    Quiet,
}

pub fn print(
    replies: &[(HostName, Reply)],
    chosen: Option<Outputter>,
    console: &Console,
) -> Result<()> {
    let mut all = Map::new();
    for (host, reply) in replies {
        let value = match &reply.value {
            Return::States(states) => {
                all.set(host.clone(), masked_states(states));
                continue;
            }
            Return::Data(value) => value.clone(),
            Return::Errors(errors) => {
                for error in errors {
                    console.error(error);
                }
                errors.iter().map(ToString::to_string).collect()
            }
        };
        all.extend(secrets::mask_map(&map! { host.clone() => value }));
    }
    match chosen.unwrap_or(Outputter::Highstate) {
        _ if console.prints_json() || all.is_empty() => {}
        Outputter::Quiet => {}
        Outputter::Json => console.line(&json::dump(&all.into(), &json::Style::indented(4))),
        Outputter::Yaml => {
            let style = yaml::Style { layout: Some(yaml::Layout::Block), ..yaml::Style::default() };
            console.bytes(yaml::dump(&all.into(), &style)?.as_bytes());
        }
        form => all
            .iter()
            .zip(replies)
            .for_each(|((host, value), (_, reply))| as_text(form, host, value, reply, console)),
    }
    Ok(())
}

/// Programs look for a state's fields, so those keep their names and their numbers.
fn masked_states(states: &Map) -> Map {
    let masked = |(key, state): (&Value, &Value)| {
        let fields = state.as_map().map(|fields| secrets::mask_fields(fields, Numbers::Kept));
        (key.clone(), Value::from(fields))
    };
    secrets::mask_keys(&states.iter().map(masked).collect(), Numbers::Kept)
}

fn as_text(form: Outputter, host: &Value, value: &Value, reply: &Reply, console: &Console) {
    if form == Outputter::Txt {
        return value
            .to_string()
            .lines()
            .for_each(|line| console.say(Tone::Plain, &format!("{host}: {line}")));
    }
    console.say(if reply.has_failed { Tone::Bad } else { Tone::Good }, &format!("{host}:"));
    match (&reply.value, value.as_map()) {
        (Return::States(_), Some(states)) if form == Outputter::Highstate => {
            for (key, state) in states {
                show_state(&key.to_string(), state, console);
            }
            console.say(Tone::Plain, &summary(host, states));
        }
        (Return::Errors(_), _) if !reply.is_unreachable => {
            console.say(Tone::Bad, "    Data failed to compile")
        }
        _ => {
            for line in &nested::lines(value, 4) {
                console.say(Tone::Plain, line);
            }
        }
    }
}

fn show_state(key: &str, state: &Value, console: &Console) {
    let field = |name| state.get(name).cloned().unwrap_or_default();
    let parts: Vec<_> = key.split("_|-").collect();
    let function = format!("{}.{}", parts.first().unwrap_or(&""), parts.last().unwrap_or(&""));
    let id = state.get("__id__").cloned().unwrap_or(parts.get(1).copied().into());
    let mut rows = vec![("ID", id.to_string()), ("Function", function)];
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
    let tone = match field("result").as_bool() {
        Some(false) => Tone::Bad,
        Some(true) if !changes.is_truthy() => Tone::Good,
        _ => Tone::Changed,
    };
    console.say(tone, &lines.join("\n"));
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
