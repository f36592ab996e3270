//! `converge init`: a starter repository, from files that were built into the binary.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use clap::Args;
use converge_lang::{Diagnostic, shell};
use converge_report::Tone;

use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

const NEXT_STEPS: [(&str, &str); 5] = [
    ("$EDITOR inventory/hosts.yaml", "put your hosts in place of the examples"),
    ("converge lint", "check everything, without a host"),
    ("converge ping", "log in to each host"),
    ("converge verify -t GROUP", "see what would change"),
    ("converge -t GROUP", "apply it"),
];

pub struct StarterFile {
    /// From the top of the new repository.
    pub path: &'static str,
    pub content: StarterContent,
}

pub enum StarterContent {
    Plain(&'static [u8]),
    Executable(&'static [u8]),
    Link(&'static str),
}

#[derive(Args)]
pub(crate) struct InitArgs {
    /// The folder, which is made if need be. Files that it already has are kept
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(crate) fn run(InitArgs { folder }: &InitArgs, invocation: &Invocation) -> Outcome {
    let (console, mut written) = (&invocation.console, 0);
    for file in invocation.starter {
        let path = folder.join(file.path);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|error| Diagnostic::io("make", parent, &error))?;
        match file.content.create(&path) {
            Ok(()) => written += 1,
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                return Err(Diagnostic::io("write", &path, &error).into());
            }
            Err(_) if file.content.is_at(&path) => {}
            Err(_) => console.say(Tone::Changed, &format!("Kept your own {}", path.display())),
        }
    }
    let (all, name) = (invocation.starter.len(), folder.to_string_lossy());
    console.say(Tone::Good, &format!("Wrote {written} of the {all} files into {name}. Next:\n"));
    let guard = if name.starts_with('-') { "./" } else { "" };
    console.say(Tone::Plain, &format!("  cd {guard}{}", shell::quote(&name)));
    for (command, purpose) in NEXT_STEPS {
        console.say(Tone::Plain, &format!("  {command:30} # {purpose}"));
    }
    console.say(Tone::Plain, "\nIts README.md describes the make targets and the CI jobs.");
    Ok(Exit::Success)
}

impl StarterContent {
    /// Fails if anything is there, even a link that leads nowhere.
    fn create(&self, path: &Path) -> io::Result<()> {
        let (bytes, mode) = match *self {
            Self::Link(target) => return symlink(target, path),
            Self::Plain(bytes) => (bytes, 0o666),
            Self::Executable(bytes) => (bytes, 0o777),
        };
        let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
        // A second try would keep half a file as the user's own.
        file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path)))
    }

    fn is_at(&self, path: &Path) -> bool {
        match *self {
            Self::Link(target) => fs::read_link(path).is_ok_and(|found| found == Path::new(target)),
            Self::Plain(bytes) | Self::Executable(bytes) => {
                path.is_file() && fs::read(path).is_ok_and(|found| found == bytes)
            }
        }
    }
}
