//! The functions that ask the host.

use converge_host::read::{Probe, Program};
use converge_host::{Command, Output};
use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Result, Value, map, shell, utf8};

use super::{Function, only};
use crate::data;
use crate::minion::Minion;
use crate::render::Renderer;
use crate::states::Shell;

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("cmd.has_exec", |renderer, args| {
        Ok(renderer.minion.read(Program(only(args, "cmd")?))?.is_some().into())
    }),
    ("cmd.retcode", |renderer, args| {
        Ok(run_command(&renderer.minion, args, false, false)?.status.into())
    }),
    ("cmd.run", |renderer, args| {
        Ok(text(&run_command(&renderer.minion, args, false, true)?.stdout))
    }),
    ("cmd.run_all", |renderer, args| {
        let output = run_command(&renderer.minion, args, false, false)?;
        Ok(map! { "retcode" => output.status, "stdout" => text(&output.stdout), "stderr" => text(&output.stderr) }.into())
    }),
    ("cmd.run_stderr", |renderer, args| {
        Ok(text(&run_command(&renderer.minion, args, false, false)?.stderr))
    }),
    ("cmd.run_stdout", |renderer, args| {
        Ok(text(&run_command(&renderer.minion, args, false, false)?.stdout))
    }),
    ("cmd.shell", |renderer, args| {
        Ok(text(&run_command(&renderer.minion, args, true, true)?.stdout))
    }),
    ("cmd.which", |renderer, args| Ok(renderer.minion.read(Program(only(args, "cmd")?))?.into())),
    ("pkg.version_cmp", compare_versions),
    ("test.ping", |renderer, args| {
        args.none()?;
        Ok(renderer.minion.read(Probe(Command::script(":")))?.succeeded().into())
    }),
];

/// Takes a folder, whether to join the two streams, and a command. What keeps that from starting
/// must not pass for its output.
const START: &str = r#"
if [ -z "$1" ]; then cd 2>/dev/null || cd /; else cd -- "$1" 2>/dev/null || { printf '\000no folder'; exit; }; fi
[ -z "$2" ] || exec 2>&1
shift 2
is_program() {
    case $1 in */*) [ -f "$1" ] && [ -x "$1" ]; return ;; esac
    set -f; IFS=:
    for folder in $PATH; do [ ! -f "$folder/$1" ] || [ ! -x "$folder/$1" ] || return 0; done
    return 1
}
is_program "$1" || { printf '\000no program'; exit; }
exec "$@""#;

/// `has_shell` is the default of `python_shell`. Without a shell, `|` and `;` are ordinary words.
pub fn run_command(
    minion: &Minion,
    mut args: Arguments,
    has_shell: bool,
    joins_errors: bool,
) -> Result<Output> {
    for about_logging in ["output_loglevel", "ignore_retcode"] {
        args.keyword(about_logging);
    }
    let [line, cwd, stdin, runas, program, python_shell, env, timeout] =
        args.bind(["cmd", "cwd", "stdin", "runas", "shell", "python_shell", "env", "timeout"])?;
    let line = line.required()?;
    let words = match line.as_list() {
        Some(_) => data::texts(&line),
        None if python_shell.flag(has_shell) => {
            let usual = minion.grains.get("shell").and_then(Value::as_str).unwrap_or("/bin/sh");
            vec![program.text_or(usual)?.to_string(), "-c".into(), line.to_string()]
        }
        None => shell::split(&line.to_string())
            .map_err(|error| Diagnostic::invalid(format!("in the command, {error}")))?,
    };
    let (folder, program) = (cwd.text_or("")?, words.first().cloned().unwrap_or_default());
    let command =
        Command::script(START).args([&*folder, if joins_errors { "join" } else { "" }]).args(words);
    let command = stdin
        .optional_text()?
        .into_iter()
        .fold(command, |command, input| command.stdin(input.as_bytes()));
    let circumstances =
        map! { "runas" => runas.value, "env" => env.value, "timeout" => timeout.value };
    let manner = Shell::manner_of_call(minion, &circumstances)
        .map_err(|failure| minion.explain(&failure))?;
    let output = minion.ask(command, &manner)?;
    match &output.stdout[..] {
        b"\0no folder" => {
            Err(Diagnostic::invalid(format!("the folder `{folder}` cannot be entered")))
        }
        b"\0no program" => Err(Diagnostic::invalid(format!("there is no program `{program}`"))),
        _ => Ok(output),
    }
}

fn text(bytes: &[u8]) -> Value {
    utf8::decode(bytes).trim_end().into()
}

/// By the rules of the host's own package manager.
fn compare_versions(renderer: &Renderer, args: Arguments) -> Result<Value> {
    const COMPARE: &str = r#"
        if command -v dpkg >/dev/null; then
            if dpkg --compare-versions "$1" lt "$2"; then echo -1
            elif dpkg --compare-versions "$1" gt "$2"; then echo 1
            else echo 0; fi
        elif command -v vercmp >/dev/null; then vercmp "$1" "$2"
        else A=$1 B=$2 rpm --eval '%{lua:print(rpm.vercmp(os.getenv("A"), os.getenv("B")))}'; fi"#;
    let [first, second] = args.bind(["pkg1", "pkg2"])?;
    let command = Command::script(COMPARE)
        .args([first.required()?.to_string(), second.required()?.to_string()]);
    let output = renderer.minion.read(Probe(command))?;
    text(&output.stdout)
        .to_whole_number()
        .map(Value::from)
        .ok_or_else(|| Diagnostic::invalid(output.complaint()))
}
