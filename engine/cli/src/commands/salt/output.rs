//! Results in the forms of Salt's outputters.

use clap::{Args, ValueEnum};
use converge_lang::secrets::Numbers;
use converge_lang::{Diagnostic, Map, Result, Value, json, map, secrets, yaml};
use converge_project::HostName;
use converge_report::{Console, Tone};
use converge_salt::{Reply, Return, Settings};

use super::highstate::{self, StateOutput};
use super::nested;

#[derive(Args, Clone, Copy)]
pub struct Presentation {
    /// The form of the results [default: highstate for states, and nested for the rest]
    #[arg(long, value_name = "FORMAT", value_enum, conflicts_with = "output")]
    out: Option<Outputter>,
    /// Which states are shown in full, and not in one line; `_id` names them by ID [default: full]
    #[arg(long, alias = "state_output", value_name = "FORM", value_enum)]
    state_output: Option<StateOutput>,
    /// Whether the states that were in order are shown [default: True]
    #[arg(long, alias = "state_verbose", value_name = "BOOL", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    state_verbose: Option<bool>,
}

impl Presentation {
    /// `--brief` leaves one line for each state that changed, and the failures in full.
    pub fn brief(self, is_brief: bool) -> Self {
        if is_brief {
            Self { state_output: Some(StateOutput::MixedId), state_verbose: Some(false), ..self }
        } else {
            self
        }
    }

    pub fn with_defaults(self, settings: &Settings) -> Result<Self> {
        let parse = |text: String| {
            StateOutput::from_str(&text, true)
                .map_err(|_| Diagnostic::invalid(format!("`state_output` cannot be `{text}`")))
        };
        Ok(Self {
            state_output: self
                .state_output
                .map(Ok)
                .or(settings.text("state_output").map(parse))
                .transpose()?,
            state_verbose: self
                .state_verbose
                .or(settings.text("state_verbose").and_then(|text| Value::from(text).to_flag())),
            ..self
        })
    }
}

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
    presentation: &Presentation,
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
    match presentation.out.unwrap_or(Outputter::Highstate) {
        _ if console.prints_json() || all.is_empty() => {}
        Outputter::Quiet => {}
        Outputter::Json => console.line(&json::dump(&all.into(), &json::Style::indented(4))),
        Outputter::Yaml => {
            let style = yaml::Style { layout: Some(yaml::Layout::Block), ..yaml::Style::default() };
            console.bytes(yaml::dump(&all.into(), &style)?.as_bytes());
        }
        _ => {
            for ((host, value), (_, reply)) in all.iter().zip(replies) {
                as_text(presentation, host, value, reply, console);
            }
        }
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

fn as_text(
    presentation: &Presentation,
    host: &Value,
    value: &Value,
    reply: &Reply,
    console: &Console,
) {
    let form = presentation.out.unwrap_or(Outputter::Highstate);
    if form == Outputter::Txt {
        return value
            .to_string()
            .lines()
            .for_each(|line| console.say(Tone::Plain, &format!("{host}: {line}")));
    }
    console.say(if reply.has_failed { Tone::Bad } else { Tone::Good }, &format!("{host}:"));
    match (&reply.value, value.as_map()) {
        (Return::States(_), Some(states)) if form == Outputter::Highstate => {
            let Presentation { state_output, state_verbose, .. } = *presentation;
            highstate::print(
                host,
                states,
                state_output.unwrap_or_default(),
                state_verbose != Some(false),
                console,
            );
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
