//! Modules that run what the playbook gives them.

mod command;
mod execution;
mod guards;
mod ping;
mod raw;
mod script;
mod shell;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<command::RunCommand>(),
        declare::<ping::Ping>(),
        declare::<raw::Raw>(),
        declare::<script::Script>(),
        declare::<shell::Shell>(),
    ]
}
