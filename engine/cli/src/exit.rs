//! Exit codes: Ansible's, and two for `verify`.

use converge_lang::{Diagnostic, Kind};
use converge_report::Console;
use converge_run::Ending;

use crate::program::{Invocation, Persona};

/// What a command returns. `?` also takes a single [`Diagnostic`].
pub(crate) type Outcome<T = Exit> = Result<T, Vec<Diagnostic>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Success,
    Error,
    HostFailed,
    Unreachable,
    Unparsable,
    BadOptions,
    Drift,
    Unknown,
    Interrupted,
    Bug,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Error => 1,
            Self::HostFailed => 2,
            Self::Unreachable | Self::Unparsable => 4,
            Self::BadOptions => 5,
            Self::Drift => 6,
            Self::Unknown => 7,
            Self::Interrupted => 99,
            Self::Bug => 250,
        }
    }
}

impl From<Ending> for Exit {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Succeeded => Self::Success,
            Ending::Drifted => Self::Drift,
            Ending::Undecided => Self::Unknown,
            Ending::HostsFailed => Self::HostFailed,
            Ending::HostsUnreachable => Self::Unreachable,
            Ending::Interrupted => Self::Interrupted,
        }
    }
}

/// Ends a command whose namesake in Ansible has an exit code for flags that do not fit together.
pub(crate) fn conclude(result: converge_lang::Result<()>, invocation: &Invocation) -> Outcome {
    match result {
        Ok(()) => Ok(Exit::Success),
        Err(error) if error.kind == Kind::Usage && invocation.persona == Persona::Ansible => {
            invocation.console.error(&error);
            Ok(Exit::BadOptions)
        }
        Err(error) => Err(error.into()),
    }
}

/// Prints the errors. The first decides the code, since Ansible would have stopped there.
pub(crate) fn report(errors: &[Diagnostic], console: &Console) -> Exit {
    for (index, error) in errors.iter().enumerate() {
        if index > 0 {
            console.remark("");
        }
        console.error(error);
    }
    match errors.first().map(|error| error.kind) {
        Some(Kind::Syntax) => Exit::Unparsable,
        _ => Exit::Error,
    }
}
