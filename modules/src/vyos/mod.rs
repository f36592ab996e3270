//! VyOS routers, through scripts for their `vbash` on the ordinary shell session.

mod backup;
mod conditions;
mod lines;
mod session;
mod vyos_command;
mod vyos_config;
mod vyos_facts;

use converge_lang::template::Templar;
pub(crate) use vyos_facts::VyosFacts;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<vyos_command::VyosCommand>(),
        declare::<vyos_config::VyosConfig>(),
        declare::<VyosFacts>(),
    ]
}

/// Whether the variables are those of a host whose connection is `network_cli`.
pub(crate) fn is_router(variables: &Templar) -> Result<bool> {
    let connection = variables.variable("ansible_connection")?.unwrap_or_default();
    Ok(connection.as_str().is_some_and(|name| name.ends_with("network_cli")))
}
