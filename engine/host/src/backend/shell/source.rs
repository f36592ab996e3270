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

/// Several scripts, each with an output of its own, and then the end of the reply.
pub fn sections(scripts: &[impl AsRef<str>]) -> String {
    let section = |script| format!("{{ {script}\n}} </dev/null; _cv_mark_both $?; ");
    let all: String = scripts.iter().map(AsRef::as_ref).map(section).collect();
    format!("{all}_cv_mark_both {END}")
}

/// The command as a subshell. It reports a failure to start through `_cv_mark`.
pub fn command(command: &Command) -> String {
    let input = command.stdin.as_ref().map(|bytes| format!("{} | ", printf(bytes)));
    let mut source = input.unwrap_or_default() + "( ";
    if let Some(path) = &command.directory {
        _ = write!(source, "CDPATH= cd -P {} || _cv_quit directory; ", operand(path));
    }
    if let Some(mask) = command.umask {
        _ = write!(source, "umask {mask:04o}; ");
    }
    let (exported, odd): (Vec<_>, Vec<_>) = command.env.iter().partition(|e| is_shell_name(&e.0));
    for (name, value) in exported {
        _ = write!(source, "export {name}={}; ", word(value));
    }
    let argv = words(&command.argv);
    _ = match &command.script {
        Some(script) => write!(source, "set -- {argv}; eval {} )", quote(script)),
        None if odd.is_empty() => write!(source, "_cv_exec {argv} )"),
        None => {
            let pair =
                |(name, value): &(BString, BString)| [name, &b"="[..], value].concat().into();
            let pairs: Vec<BString> = odd.into_iter().map(pair).collect();
            write!(source, "_cv_exec env -- {} {argv} )", words(&pairs))
        }
    };
    source
}

fn is_shell_name(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}
