//! Modules that act on the run, not on a host.

mod add_host;
mod assert;
mod debug;
mod fail;
mod group_by;
mod include_vars;
mod pause;
mod set_fact;
mod set_stats;
mod update_fact;
mod validate_argument_spec;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<add_host::AddHost>(),
        declare::<assert::Assert>(),
        declare::<debug::Debug>(),
        declare::<fail::Fail>(),
        declare::<group_by::GroupBy>(),
        declare::<include_vars::IncludeVars>(),
        declare::<pause::Pause>(),
        declare::<set_fact::SetFact>(),
        declare::<set_stats::SetStats>(),
        declare::<update_fact::UpdateFact>(),
        declare::<validate_argument_spec::ValidateArgumentSpec>(),
    ]
}
