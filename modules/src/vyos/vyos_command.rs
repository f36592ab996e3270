use std::time::Duration;

use converge_lang::{Node, shell};

use super::conditions::Condition;
use super::lines;
use super::session::Operations;
use crate::prelude::*;
use converge_contract::ParamType;

/// Runs operational commands on a VyOS router. It reports no change, and check mode runs only those
/// that `show` something.
#[derive(Params)]
#[module(
    name = "vyos.vyos.vyos_command",
    group = "vyos.vyos.vyos",
    stand_in = "tested against a stand-in, and on no real router",
    returns("stdout", "stdout_lines", "failed_conditions")
)]
#[module(domain = &domains::ROUTER, on_router = OnRouter::Itself)]
pub struct VyosCommand {
    /// Each a line as at the router's prompt, or a mapping of `command`, `prompt` and `answer`.
    #[param(required)]
    commands: Vec<Value>,
    /// Conditions such as `result[0] contains up`. All commands run again until they hold.
    #[param(alias = "waitfor")]
    wait_for: Vec<String>,
    /// How many of the conditions must hold.
    #[param(default = "all")]
    r#match: Matching,
    /// How often to try again.
    #[param(default = "9")]
    retries: u32,
    /// The seconds between tries.
    #[param(default = "1")]
    interval: u64,
}

#[derive(Choice, Clone, Copy, PartialEq)]
enum Matching {
    All,
    Any,
}

#[derive(Params, Clone)]
struct Operation {
    /// The line.
    command: String,
    /// A POSIX extended regular expression for its question, or a list of them in order.
    prompt: Option<Value>,
    /// The answer, or a list with one for each question.
    answer: Option<Value>,
    /// Makes no difference: each question gets its own answer.
    _check_all: bool,
}

const FILTERS: [&str; 11] = [
    "commands",
    "count",
    "egrep",
    "grep",
    "head",
    "json",
    "match",
    "no-match",
    "no-more",
    "strip-private",
    "tail",
];

impl Operation {
    fn parse(written: &Value) -> Result<Self, String> {
        let written =
            written.as_map().cloned().unwrap_or_else(|| map! { "command" => written.clone() });
        let operation = Self::convert(&Node::data(written))?;
        match operation.command.split_whitespace().next() {
            None => Err("is empty".into()),
            Some("configure" | "config" | "conf") => {
                Err("enters configuration mode: use `vyos_config`".into())
            }
            _ if texts(&operation.prompt).len() != texts(&operation.answer).len() => {
                Err("needs one `answer` for each `prompt`".into())
            }
            _ => Ok(operation),
        }
    }

    fn dialogue(&self) -> Vec<String> {
        let pairs = texts(&self.prompt).into_iter().zip(texts(&self.answer));
        pairs
            .flat_map(|(prompt, answer)| [prompt, answer.trim_end_matches(['\r', '\n']).into()])
            .collect()
    }

    /// `show`, through nothing but filters. A `|` within quotation marks leaves them unclosed.
    fn only_shows(&self) -> bool {
        let (mut stages, mut open) = (Vec::new(), String::new());
        for piece in self.command.split('|') {
            open.push_str(piece);
            if let Ok(words) = shell::split(&open) {
                stages.push(words.into_iter().next().unwrap_or_default());
                open.clear();
            }
        }
        open.is_empty()
            && !self.command.trim().contains([';', '&', '<', '>', '`', '\n'])
            && !self.command.contains("$(")
            && stages.split_first().is_some_and(|(first, rest)| {
                first == "show" && rest.iter().all(|filter| FILTERS.contains(&filter.as_str()))
            })
    }
}

fn texts(value: &Option<Value>) -> Vec<String> {
    value.iter().flat_map(Value::one_or_many).map(Value::to_string).collect()
}

impl Module for VyosCommand {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let wrong = |what: String| Failure::at(what, &task.span);
        let parse = |(index, written)| {
            Operation::parse(written)
                .map_err(|why| wrong(format!("item {} of `commands` {why}", index + 1)))
        };
        let operations: Vec<_> =
            self.commands.iter().enumerate().map(parse).collect::<Result<_>>()?;
        let parse = |text: &String| {
            Condition::parse(text, operations.len()).map_err(|why| wrong(format!("`{text}` {why}")))
        };
        let conditions = self.wait_for.iter().map(parse).collect::<Result<_>>()?;
        let others = operations.iter().filter(|operation| !operation.only_shows());
        let effects: Vec<_> =
            others.map(|other| Effect::unknown(format!("runs `{}`", other.command))).collect();
        let (matching, retries, interval) =
            (self.r#match, self.retries, Duration::from_secs(self.interval));
        let wait = Wait { operations, conditions, matching, retries, interval, task: task.clone() };
        if effects.is_empty() {
            return Ok(wait.finish(None).await?.into());
        }
        let (mut plan, dry) = (Plan::new(Outcome::default()), wait.clone());
        plan.predict_by(|_| async move { dry.finish(None).await });
        let run = Step::opaque(|host, _| async move { wait.finish(Some(&host)).await });
        plan.add(effects, run);
        Ok(plan)
    }
}

#[derive(Clone)]
struct Wait {
    operations: Vec<Operation>,
    conditions: Vec<Condition>,
    matching: Matching,
    retries: u32,
    interval: Duration,
    task: Task,
}

impl Wait {
    /// Without a `writer` only what shows something runs, and conditions on the rest are not tested.
    async fn finish(self, writer: Option<&converge_host::Writer>) -> Result<Outcome> {
        let (mut script, mut indices) = (Operations::new(&self.task)?, Vec::new());
        for (index, operation) in self.operations.iter().enumerate() {
            if writer.is_some() || operation.only_shows() {
                script.add(&operation.command, &operation.dialogue());
                indices.push(index);
            } else {
                self.task.warn(format!("check mode does not run `{}`", operation.command));
            }
        }
        let (mut pending, mut retries) = (self.conditions, self.retries);
        loop {
            let outputs = match writer {
                Some(host) => script.run(host).await?,
                None => script.ask(&self.task.host).await?,
            };
            for (index, shown) in indices.iter().zip(&outputs) {
                if self.operations[*index].command.contains("show conf") {
                    lines::hide_secrets(shown);
                }
            }
            let output_of = |index| indices.iter().zip(&outputs).find(|(at, _)| **at == index);
            let before = pending.len();
            pending.retain(|test| {
                output_of(test.command()).is_some_and(|(_, shown)| !test.holds(shown))
            });
            if pending.is_empty() || (self.matching == Matching::Any && pending.len() < before) {
                let lines: Value =
                    outputs.iter().map(|shown| shown.split('\n').collect::<Value>()).collect();
                return Ok(Outcome::new(map! { "stdout" => outputs, "stdout_lines" => lines }));
            }
            if retries == 0 {
                let failed: Value = pending.iter().map(|test| &test.text).collect();
                let failure =
                    Failure::new("One or more conditional statements have not been satisfied");
                return Err(failure.with("failed_conditions", failed));
            }
            retries -= 1;
            tokio::time::sleep(self.interval).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_filtered_show_is_harmless() {
        let shows = |line: &str| Operation::parse(&line.into()).unwrap().only_shows();
        assert!(["show version", "show log | match 'a|b$' | count"].map(shows) == [true; 2]);
        let others = [
            "reboot",
            "showdown",
            "show a; reboot",
            "show a | sh",
            "show a >b",
            "show $(a)",
            "show a || b",
        ];
        assert_eq!(others.map(shows), [false; 7]);
    }
}
