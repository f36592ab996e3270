//! `cmd.*`.

use std::io::Write;

use converge_contract::{Failure, Result};
use converge_host::Command;
use converge_host::read::{FindGroup, FindUser};
use converge_lang::{Diagnostic, Map, Value, json, map, shell};

use super::file::{self, Source};
use super::{Shell, State, Verdict, Work};

const SHELL: &str = "group umask stdin stdin_raw_newlines stateful hide_output ignore_retcode ignore_timeout \
    success_stdout success_stderr redirect_stderr reset_system_locale";
const RUN: &[&str] = &[SHELL, "bg template"];
const SCRIPT: &[&str] = &[SHELL, "source args template context defaults"];

pub const STATES: &[State] = &[
    State::new("cmd.run", RUN, run).reacting(run),
    State::new("cmd.wait", RUN, wait).reacting(run),
    State::new("cmd.watch", RUN, wait).reacting(run),
    State::new("cmd.script", SCRIPT, script).reacting(script),
    State::new("cmd.wait_script", SCRIPT, wait).reacting(script),
];

fn wait(_: &Work) -> Result<Verdict> {
    Ok(Verdict::unchanged(""))
}

fn run(work: &Work) -> Result<Verdict> {
    let line = &work.step.name;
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
    let shell = Shell::of(work)?;
    let rendered = file::inline(work, line.clone())?;
    let source = match work.step.flag("bg", false) {
        true => {
            format!("nohup {} >/dev/null 2>&1 &", shell::join([&shell.program, "-c", &rendered]))
        }
        false => rendered,
    };
    // Commands start in the account's home.
    let arguments = map! {
        "cmd" => format!("{}{source}", shell.prelude), "executable" => &shell.program,
        "chdir" => shell.folder.as_deref().unwrap_or("~"), "stdin" => input(work), "stdin_add_newline" => false,
    };
    execute(work, &shell, "shell", arguments, format!("Command \"{line}\" run"))
}

fn input(work: &Work) -> Option<String> {
    let is_raw = work.step.flag("stdin_raw_newlines", false);
    work.step.text("stdin").map(|text| if is_raw { text } else { text.replace("\\n", "\n") })
}

fn script(work: &Work) -> Result<Verdict> {
    let step = work.step;
    if work.is_test {
        work.expect_unknown(format!("runs `{}`", step.name));
        return Ok(Verdict::pending(format!("Command '{}' would have been executed", step.name)));
    }
    let (first, rest) = step.name.split_once(' ').unwrap_or((&step.name, ""));
    let source = step.text("source").unwrap_or(first.into());
    let Some(found) = Source::find(work, std::slice::from_ref(&source))? else {
        let comment = format!("Unable to cache script {source} from saltenv '{}'", step.env);
        return Ok(Verdict::failed(comment).with(map! { "pid" => 0, "retcode" => 1, "stdout" => "", "stderr" => "", "cache_error" => true }));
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
    let mut shell = Shell::of(work)?;
    let arguments = with_setting(work, &mut shell, map! { "cmd" => line })?;
    execute(work, &shell, "script", arguments, format!("Command '{}' run", step.name))
}

/// Adds where and how a script starts. The module puts `executable` before it, as shell source.
fn with_setting(work: &Work, shell: &mut Shell, mut arguments: Map) -> Result<Map> {
    let home = || {
        work.ask(Command::script("cd && pwd || echo /"), &shell.manner)
            .map(|output| output.stdout_text().trim_end().to_owned())
    };
    arguments.set("chdir", shell.folder.clone().map_or_else(home, Ok)?);
    let mut start = shell.prelude.clone();
    // The script itself comes by the standard input, and a secret must be in no process's arguments.
    if let Some(text) = input(work) {
        shell.manner.environment.set("CONVERGE_INPUT", text);
        start += r#"input=$CONVERGE_INPUT; unset CONVERGE_INPUT; printf %s "$input" |"#;
    }
    arguments.set("executable", start);
    Ok(arguments)
}

fn execute(
    work: &Work,
    shell: &Shell,
    module: &str,
    arguments: Map,
    comment: String,
) -> Result<Verdict> {
    refuse_other_group(work)?;
    let values = match work.call_as(module, arguments, &shell.manner) {
        Ok(result) => result.values,
        Err(failure) if failure.changed && failure.values.flag("rc") => failure.values.clone(),
        Err(failure) if failure.values.get("timedout").is_some() => {
            let status = i32::from(!work.step.flag("ignore_timeout", false));
            map! { "rc" => status, "stdout" => format!("Timed out after {} seconds", work.step.required("timeout")?) }
        }
        Err(failure) => return Err(failure),
    };
    let status = values
        .get("rc")
        .and_then(Value::as_int)
        .ok_or_else(|| Failure::new("the command gave no exit status"))?;
    let stream =
        |name| values.get(name).map(Value::to_string).unwrap_or_default().trim_end().to_owned();
    let is_hidden = work.step.flag("hide_output", false)
        || work.step.text("output_loglevel").as_deref() == Some("quiet");
    let shown = |name| if is_hidden { String::new() } else { stream(name) };
    let says = |list, name| work.step.texts(list).iter().any(|words| stream(name).contains(words));
    let succeeded = shell.accepts(status)
        || says("success_stdout", "stdout")
        || says("success_stderr", "stderr");
    // No back end tells a command's process number.
    let changes = map! { "pid" => Value::Null, "retcode" => if succeeded { 0 } else { status }, "stdout" => shown("stdout"), "stderr" => shown("stderr") };
    let verdict = Verdict { result: Some(succeeded), ..Verdict::unchanged(comment).with(changes) };
    Ok(if work.step.flag("stateful", false) {
        by_its_word(verdict, &stream("stdout"))
    } else {
        verdict
    })
}

/// Trees mostly name the group that the command would have anyway.
fn refuse_other_group(work: &Work) -> Result<()> {
    let Some(group) = work.step.text("group") else { return Ok(()) };
    let user = work.step.text("runas").unwrap_or(work.grain("username").into());
    match work.read((FindUser(user), FindGroup(group)))? {
        (Some(user), Some(group)) if user.gid == group.gid => Ok(()),
        _ => Err(work.step.wrong("group", "the account's own group").into()),
    }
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
