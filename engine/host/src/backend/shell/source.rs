//! Words, paths and commands as shell source. Source is text in which [`utf8`] stands for stray bytes.

use std::fmt::Write;

use converge_lang::shell::quote;
use converge_lang::utf8;
use converge_ops::shell::printf;
use converge_ops::{BString, Command};

use super::reply::END;

pub fn word(bytes: &[u8]) -> String {
    quote(&utf8::decode(bytes)).into_owned()
}

pub fn words<'a>(all: impl IntoIterator<Item = &'a BString>) -> String {
    all.into_iter().map(|bytes| word(bytes)).collect::<Vec<_>>().join(" ")
}

/// A path that no program can mistake for an option.
pub fn unambiguous(path: &[u8]) -> BString {
    if path.starts_with(b"-") { [b"./", path].concat().into() } else { path.into() }
}

pub fn operand(path: &[u8]) -> String {
    word(&unambiguous(path))
}

/// A script that fails at once if it holds a name that the host's programs would garble.
pub fn guarded(script: String) -> String {
    match utf8::has_stray_bytes(&script) {
        true => format!("_cv_takes_any_name && {{ {script}; }}"),
        false => script,
    }
}

/// Several scripts, each with an output of its own, and then the end of the reply.
pub fn sections(scripts: &[impl AsRef<str>]) -> String {
    let section = |script| format!("{{ {script}\n}} </dev/null; _cv_mark_both $?; ");
    let all: String = scripts.iter().map(AsRef::as_ref).map(section).collect();
    format!("{all}_cv_mark_both {END}")
}

/// The command as a subshell. It reports a failure to start through `_cv_mark`.
pub fn command(command: &Command) -> String {
    let input = command.stdin.as_ref().map(|bytes| format!("{} | ", printf(bytes)));
    // The shell that waits would add a word of its own about a signal. Without the `:`, dash
    // takes the braces for the subshell, and loses their redirections to any outer ones.
    format!(
        "{{ :; {}( exec 2>&7 7>&-; {}{} ); }} 7>&2 2>/dev/null",
        input.unwrap_or_default(),
        surroundings(command),
        start(command)
    )
}

fn surroundings(command: &Command) -> String {
    let mut source = String::new();
    if let Some(path) = &command.directory {
        _ = write!(source, "CDPATH= cd -P {} || _cv_quit directory; ", operand(path));
    }
    if let Some(mask) = command.umask {
        _ = write!(source, "umask {mask:04o}; ");
    }
    if command.env.iter().any(|(name, _)| !is_shell_name(name)) {
        source += "_cv_env=$(command -v env) _cv_nice=$(command -v nice); ";
    }
    for (name, value) in command.env.iter().filter(|(name, _)| is_shell_name(name)) {
        _ = write!(source, "export {name}={}; ", word(value));
    }
    source
}

/// Only `env` can set a variable whose name a shell does not take.
fn start(command: &Command) -> String {
    let argv = words(&command.argv);
    if let Some(script) = &command.script {
        return format!("set -- {argv}; eval {}", quote(script));
    }
    let program = word(command.argv.first().map_or(&[], |name| name));
    let odd = command.env.iter().filter(|(name, _)| !is_shell_name(name));
    let pairs: Vec<BString> =
        odd.map(|(name, value)| [name, &b"="[..], value].concat().into()).collect();
    if pairs.is_empty() {
        return format!("_cv_exec {program} {argv}");
    }
    // `env` takes a program with `=` for one more variable, and that of uutils runs no script without `#!`.
    format!("_cv_exec {program} \"$_cv_env\" -- {} \"$_cv_nice\" -n 0 -- {argv}", words(&pairs))
}

fn is_shell_name(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}
