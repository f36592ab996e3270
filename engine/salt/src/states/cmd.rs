//! `cmd.*`.

use std::io::Write;

use converge_contract::{Failure, Result};
use converge_host::Command;
use converge_lang::{Diagnostic, Map, Value, json, map, shell};
use converge_run::Manner;

use super::file::{self, Source};
use super::{State, Verdict, Work};
use crate::data;

const SHELL: &str = "runas umask prepend_path success_retcodes stateful hide_output ignore_retcode";
const RUN: &[&str] = &[SHELL, "stdin"];
const SCRIPT: &[&str] = &[SHELL, "source args template context defaults"];

pub const STATES: &[State] = &[
    State::new("cmd.run", RUN, run).reacting(run),
    State::new("cmd.wait", RUN, wait).reacting(run),
    State::new("cmd.watch", RUN, wait).reacting(run),
    State::new("cmd.script", SCRIPT, script).reacting(script),
    State::new("cmd.wait_script", SCRIPT, wait).reacting(script),
];

/// How a step's commands run, those of its guards included.
pub(crate) struct Shell {
    pub program: String,
    pub folder: Option<String>,
    pub manner: Manner,
    prelude: String,
    successes: Vec<Value>,
}

impl Shell {
    pub fn of(work: &Work) -> Result<Self> {
        let step = work.step;
        let usual = || {
            work.minion
                .grains
                .get("shell")
                .filter(|shell| shell.is_truthy())
                .map_or("/bin/sh".into(), Value::to_string)
        };
        let umask =
            step.text("umask").map(|mask| format!("umask {} || exit\n", shell::quote(&mask)));
        let path =
            step.text("prepend_path").map(|path| format!("PATH={}:$PATH\n", shell::quote(&path)));
        let environment = step.get("env").as_ref().map(data::flattened).unwrap_or_default();
        Ok(Self {
            program: step.text("shell").unwrap_or_else(usual),
            folder: step.text("cwd"),
            manner: Manner {
                check: false,
                user: step.text("runas"),
                environment,
                timeout: step.number("timeout")?,
            },
            prelude: umask.into_iter().chain(path).collect(),
            successes: step.get("success_retcodes").unwrap_or_default().one_or_many().to_vec(),
        })
    }

    pub fn source(&self, line: &str) -> String {
        format!("{}{line}", self.prelude)
    }

    pub fn accepts(&self, status: i128) -> bool {
        status == 0 || self.successes.iter().any(|code| code.to_whole_number() == Some(status))
    }

    /// Commands start in the account's home.
    fn start(&self) -> &str {
        self.folder.as_deref().unwrap_or("~")
    }
}

fn wait(_: &Work) -> Result<Verdict> {
    Ok(Verdict::unchanged(""))
}

fn run(work: &Work) -> Result<Verdict> {
    let (line, shell) = (&work.step.name, Shell::of(work)?);
    if work.is_test {
        work.expect_unknown(format!("runs `{line}`"));
        let changes = if work.step.flag("stateful", false) {
            Map::new()
        } else {
            map! { "cmd" => line }
        };
        return Ok(
            Verdict::pending(format!("Command \"{line}\" would have been executed")).with(changes)
        );
    }
    let arguments = map! {
        "cmd" => shell.source(line), "executable" => &shell.program, "chdir" => shell.start(),
        "stdin" => work.step.text("stdin"), "stdin_add_newline" => false,
    };
    execute(work, &shell, "shell", arguments, format!("Command \"{line}\" run"))
}

fn script(work: &Work) -> Result<Verdict> {
    let (step, shell) = (work.step, Shell::of(work)?);
    if work.is_test {
        work.expect_unknown(format!("runs `{}`", step.name));
        return Ok(Verdict::pending(format!("Command '{}' would have been executed", step.name)));
    }
    if !shell.prelude.is_empty() {
        return Err(Failure::at(
            "converge lacks `umask` and `prepend_path` for a script",
            &step.span,
        ));
    }
    let (first, rest) = step.name.split_once(' ').unwrap_or((&step.name, ""));
    let source = step.text("source").unwrap_or(first.into());
    let Some(found) = Source::find(work, std::slice::from_ref(&source))? else {
        let comment = format!("Unable to cache script {source} from saltenv '{}'", step.env);
        return Ok(Verdict::failed(comment).with(map! { "retcode" => 1, "cache_error" => true }));
    };
    let content = file::rendered(work, &found, &step.name)?;
    let unwritable = |error| Diagnostic::io("write in", &std::env::temp_dir(), &error);
    let mut copy = tempfile::NamedTempFile::new().map_err(unwritable)?;
    copy.write_all(&content).map_err(unwritable)?;
    let line = format!(
        "{} {}",
        shell::quote(&copy.path().to_string_lossy()),
        step.text("args").unwrap_or(rest.into())
    );
    let home = || {
        work.ask(Command::script("cd && pwd || echo /"), &shell.manner)
            .map(|output| output.stdout_text().trim_end().to_owned())
    };
    let folder = shell.folder.clone().map_or_else(home, Ok)?;
    execute(
        work,
        &shell,
        "script",
        map! { "cmd" => line, "chdir" => folder },
        format!("Command '{}' run", step.name),
    )
}

fn execute(
    work: &Work,
    shell: &Shell,
    module: &str,
    arguments: Map,
    comment: String,
) -> Result<Verdict> {
    let values = match work.call_as(module, arguments, &shell.manner) {
        Ok(result) => result.values,
        Err(failure) if failure.changed && failure.values.flag("rc") => failure.values.clone(),
        Err(failure) => return Err(failure),
    };
    let status = values
        .get("rc")
        .and_then(Value::as_int)
        .ok_or_else(|| Failure::new("the command gave no exit status"))?;
    let stream =
        |name| values.get(name).map(Value::to_string).unwrap_or_default().trim_end().to_owned();
    let shown =
        |name| if work.step.flag("hide_output", false) { String::new() } else { stream(name) };
    let succeeded = shell.accepts(status);
    let changes = map! { "retcode" => if succeeded { 0 } else { status }, "stdout" => shown("stdout"), "stderr" => shown("stderr") };
    let verdict = Verdict { result: Some(succeeded), ..Verdict::unchanged(comment).with(changes) };
    Ok(if work.step.flag("stateful", false) {
        by_its_word(verdict, &stream("stdout"))
    } else {
        verdict
    })
}

/// A stateful command prints JSON, or a last line of `name=value` words.
fn by_its_word(verdict: Verdict, printed: &str) -> Verdict {
    let pairs = || {
        let words = shell::split(printed.lines().last().unwrap_or_default()).ok()?;
        words.iter().map(|word| word.split_once('=')).collect::<Option<Map>>()
    };
    let Some(mut said) =
        json::parse(printed).ok().and_then(|said| said.as_map().cloned()).or_else(pairs)
    else {
        return Verdict::failed(
            "Failed parsing script output! Stdout must be JSON or a line of name=value pairs.",
        )
        .with(verdict.changes);
    };
    let comment = said.take("comment").map(|comment| comment.to_string()).unwrap_or_default();
    let has_changed = said.get("changed").and_then(Value::to_flag) == Some(true);
    said.extend(verdict.changes.clone());
    Verdict { comment, ..verdict.with(if has_changed { said } else { Map::new() }) }
}
