//! The one Python process on the controller, which `plugins.py` describes.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Stdio};

use converge_lang::scope::{Binding, Scope};
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Map, Result, Value, json, map};
use parking_lot::ReentrantMutex;

use super::Python;

/// A mapping whose keys are not all text travels as a list of pairs under this key.
const PAIRS: &str = "__converge_pairs";

/// Re-entrant, since a variable that a lookup asks for may itself use a Python filter.
#[derive(Default)]
pub(super) struct Process(ReentrantMutex<RefCell<Option<Running>>>);

type Running = (Child, BufReader<ChildStdout>);

impl Python<'_> {
    /// `None` if there is no such plugin.
    pub(super) fn ask(self, request: &Value, templar: Option<&Templar>) -> Result<Option<Value>> {
        let _turn = self.state().process.0.lock();
        let mut message = request.clone();
        loop {
            let answer = self.exchange(&message)?;
            let said = answer.get("said").map(Value::to_string).unwrap_or_default();
            if !said.trim().is_empty() {
                self.files
                    .warnings()
                    .warn(Diagnostic::invalid(format!("a Python plugin says: {}", said.trim())));
            }
            if let Some((path, templar)) = answer.get("variable").zip(templar) {
                message = variable(path.one_or_many(), templar)
                    .unwrap_or_else(|error| map! { "error" => &error.message })
                    .into();
                continue;
            }
            let Some(error) = answer.get("error") else { return Ok(answer.get("result").cloned()) };
            let hint = answer.get("hint").map(Value::to_string);
            return Err(hint
                .into_iter()
                .fold(Diagnostic::invalid(error.to_string()), Diagnostic::hint));
        }
    }

    fn exchange(self, message: &Value) -> Result<Value> {
        let slot = self.state().process.0.lock();
        let mut slot = slot.borrow_mut();
        let (mut child, mut output) = slot.take().map_or_else(|| self.start(), Ok)?;
        let (question, mut line) =
            (json::dump(&encoded(message), &json::Style::default()), String::new());
        let sent = child.stdin.as_mut().map(|input| writeln!(input, "{question}"));
        if sent.transpose().and_then(|_| output.read_line(&mut line)).is_err() || line.is_empty() {
            let status =
                child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
            return Err(Diagnostic::invalid(format!(
                "Python ended while a plugin was running ({status})"
            )));
        }
        *slot = Some((child, output));
        json::parse(&line).map(|answer| decoded(&answer))
    }

    fn start(self) -> Result<Running> {
        let mut command = self.command(include_str!("plugins.py"));
        // In a group of its own, so that the first Ctrl-C lets its work end.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        command.envs(self.settings.config_file.iter().map(|file| ("ANSIBLE_CONFIG", file)));
        let failed = |error| Diagnostic::invalid(format!("cannot start Python: {error}"));
        let mut child = command.spawn().map_err(failed)?;
        let output =
            child.stdout.take().ok_or_else(|| failed(std::io::ErrorKind::BrokenPipe.into()))?;
        Ok((child, BufReader::new(output)))
    }
}

/// A variable's `value`, or for `hostvars` and its hosts only their `names`, since each is
/// rendered when it is read. Neither if there is none.
fn variable(path: &[Value], templar: &Templar) -> Result<Map> {
    let names = |names: Vec<std::sync::Arc<str>>| Ok(map! { "names" => names });
    let Some((name, rest)) = path.split_first() else { return names(templar.scope().names()) };
    let name = name.to_string();
    let Some(Binding::Scopes(scopes)) = Scope::get(&**templar.scope(), &name) else {
        return Ok(templar.variable(&name)?.map(|value| ("value", value)).into_iter().collect());
    };
    let Some((host, rest)) = rest.split_first() else { return names(scopes.names()) };
    scopes
        .scope(&host.to_string())
        .map_or(Ok(Map::new()), |scope| variable(rest, &templar.within(scope)))
}

fn encoded(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(encoded).collect(),
        Value::Map(map) if map.keys().all(|key| key.as_str().is_some()) => {
            map.iter().map(|(key, value)| (key.clone(), encoded(value))).collect::<Map>().into()
        }
        Value::Map(map) => {
            map! { PAIRS => map.iter().map(|(key, value)| vec![key.clone(), encoded(value)]).collect::<Value>() }.into()
        }
        _ => value.clone(),
    }
}

fn decoded(value: &Value) -> Value {
    let pair =
        |pair: &Value| Some((pair.as_list()?.first()?.clone(), decoded(pair.as_list()?.get(1)?)));
    match (value, value.get(PAIRS)) {
        (_, Some(pairs)) => pairs.one_or_many().iter().filter_map(pair).collect::<Map>().into(),
        (Value::List(items), _) => items.iter().map(decoded).collect(),
        (Value::Map(map), _) => {
            map.iter().map(|(key, value)| (key.clone(), decoded(value))).collect::<Map>().into()
        }
        _ => value.clone(),
    }
}
