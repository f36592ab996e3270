//! The operating system's own settings.

mod alternatives;
pub mod cron;
mod hostname;
mod iptables;
mod locale_gen;
mod pamd;
mod timezone;
mod ufw;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<alternatives::Alternatives>(),
        declare::<cron::Cron>(),
        declare::<hostname::Hostname>(),
        declare::<iptables::Iptables>(),
        declare::<locale_gen::LocaleGen>(),
        declare::<pamd::Pamd>(),
        declare::<timezone::Timezone>(),
        declare::<ufw::Ufw>(),
    ]
}
