//! Starting a command as a shell would, in a process group of its own.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, io, thread};

use converge_ops::shell::{printf, word};
use converge_ops::{BString, Command, StartFailure};
use rustix::fs::Access;
use rustix::io::Errno;

use crate::error::{describe, is_missing};
use crate::read::programs;
use crate::surroundings::{Surroundings, as_path};

const SHELL: &str = "/bin/sh";
const NOT_EXECUTABLE: i32 = 126;
const NOT_FOUND: i32 = 127;
/// A file that was just written counts as busy while another thread's child has yet to close it.
const BUSY_TRIES: u32 = 20;
const BUSY_PAUSE: Duration = Duration::from_millis(10);

static HAS_TERMINAL: LazyLock<bool> = LazyLock::new(|| fs::File::open("/dev/tty").is_ok());

pub struct Refusal {
    pub failure: StartFailure,
    pub status: i32,
    pub complaint: String,
}

/// What the process reads. A script's shell gets its source and words that way, where no other account sees them.
pub fn input(command: &Command) -> Option<Cow<'_, [u8]>> {
    let Some(script) = &command.script else {
        return command.stdin.as_ref().map(|bytes| Cow::from(&bytes[..]));
    };
    let (before, after) = match &command.stdin {
        Some(bytes) => (format!("{} | ", printf(bytes)), ""),
        None => (String::new(), "</dev/null"),
    };
    let mut source = format!("{before}{{ set --").into_bytes();
    for argument in &command.argv {
        source.push(b' ');
        source.extend(word(argument).iter());
    }
    source.extend([b"; eval ", &word(script.as_bytes())[..], b"; } ", after.as_bytes()].concat());
    source.push(b'\n');
    Some(source.into())
}

pub fn start(
    surroundings: &Surroundings,
    command: &Command,
    has_input: bool,
) -> Result<Child, Refusal> {
    let directory = directory(surroundings, command)?;
    let shell = [BString::from(SHELL)];
    let argv = if command.script.is_some() { &shell[..] } else { &command.argv };
    let name = argv.first().cloned().unwrap_or_default();
    let refuse = |error: io::Error| Refusal {
        failure: StartFailure::Program,
        status: if is_missing(&error) { NOT_FOUND } else { NOT_EXECUTABLE },
        complaint: format!("{name}: {}\n", describe(&error)),
    };
    let program = locate(&name, command, &directory).ok_or_else(|| refuse(Errno::NOENT.into()))?;
    let arguments = argv.iter().skip(1).map(|word| OsStr::from_bytes(word));
    let spawn = |process: &mut process::Command| {
        prepare(process.args(arguments.clone()), command, &directory, has_input);
        spawn_patiently(surroundings, process)
    };
    match spawn(process::Command::new(&program).arg0(OsStr::from_bytes(&name))) {
        // A script without `#!`.
        Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) && is_text(&program) => {
            spawn(process::Command::new(SHELL).arg(&program)).map_err(refuse)
        }
        started => started.map_err(refuse),
    }
}

/// A program for another processor must not be read as commands.
fn is_text(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(128).read_to_end(&mut start));
    read.is_ok() && !start.iter().take_while(|byte| **byte != b'\n').any(|byte| *byte == 0)
}

fn directory(surroundings: &Surroundings, command: &Command) -> Result<PathBuf, Refusal> {
    let Some(given) = command.directory.as_ref().filter(|given| !given.is_empty()) else {
        // An earlier task may have removed it.
        let own = Some(surroundings.directory.clone()).filter(|folder| folder.is_dir());
        return Ok(own.unwrap_or_else(|| "/".into()));
    };
    let entered = surroundings.path(given).join(".");
    let real = rustix::fs::access(&entered, Access::EXEC_OK).map_err(io::Error::from);
    real.and_then(|()| entered.canonicalize()).map_err(|error| Refusal {
        failure: StartFailure::Directory,
        status: 1,
        complaint: format!("cannot enter {given}: {}\n", describe(&error)),
    })
}

fn locate(name: &[u8], command: &Command, directory: &Path) -> Option<PathBuf> {
    if name.contains(&b'/') {
        return Some(directory.join(as_path(name)));
    }
    let given = command.env.iter().rfind(|(variable, _)| variable == "PATH");
    let search_path = given.map(|(_, value)| value.clone()).unwrap_or_else(programs::own_path);
    let folders = env::split_paths(as_path(&search_path));
    let mut candidates = folders.map(|folder| directory.join(folder).join(as_path(name)));
    candidates.find(|path| programs::is_program(path))
}

fn prepare(process: &mut process::Command, command: &Command, directory: &Path, has_input: bool) {
    let variables = command.env.iter().map(|(name, value)| (as_path(name), as_path(value)));
    process.current_dir(directory).env("PWD", directory).envs(variables).process_group(0);
    process.stdin(if has_input { Stdio::piped() } else { Stdio::null() });
    process.stdout(Stdio::piped()).stderr(Stdio::piped());
    // Without this step the process starts more cheaply.
    if command.umask.is_some() || *HAS_TERMINAL {
        set_up_child(process, command.umask, *HAS_TERMINAL);
    }
}

#[allow(unsafe_code, reason = "the standard library sets neither a child's umask nor its signals")]
fn set_up_child(process: &mut process::Command, umask: Option<u32>, has_terminal: bool) {
    let set_up = move || {
        if let Some(mask) = umask {
            rustix::process::umask(rustix::fs::Mode::from_raw_mode(mask as _));
        }
        // Outside the foreground, a command that asks on the terminal would be stopped for ever.
        for signal in [libc::SIGTTIN, libc::SIGTTOU].into_iter().filter(|_| has_terminal) {
            // SAFETY: ignoring a signal installs no handler.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
        Ok(())
    };
    // SAFETY: it makes only system calls that are safe between fork and exec, and allocates nothing.
    unsafe { process.pre_exec(set_up) };
}

fn spawn_patiently(
    surroundings: &Surroundings,
    process: &mut process::Command,
) -> io::Result<Child> {
    for _ in 1..BUSY_TRIES {
        match surroundings.children.spawn(process) {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(BUSY_PAUSE)
            }
            started => return started,
        }
    }
    surroundings.children.spawn(process)
}
