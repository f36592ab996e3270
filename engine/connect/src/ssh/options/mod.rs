//! Works out how to reach a host from the inventory, ssh's arguments and ssh_config.

mod arguments;
mod config_file;
mod directives;
mod keywords;
mod settings;
#[cfg(test)]
mod tests;
mod tokens;

use std::sync::Arc;

use directives::Directives;
pub(super) use settings::{Route, Settings, Strictness};

pub(super) use tokens::check_name;
pub use tokens::local_user;

use super::{Failure, SshOptions};
use crate::Network;

const MOST_JUMPS: usize = 8;

type Result<T, E = String> = std::result::Result<T, E>;

pub(super) async fn resolve(
    options: &SshOptions,
    network: &Arc<Network>,
) -> Result<Settings, Failure> {
    // As with `ssh`, the first value given for a keyword is the one that counts.
    let mut given = Directives::default();
    given.add_if("User", options.user.as_ref());
    given.add_if("Port", options.port);
    given.add_if("IdentityFile", options.private_key_file.as_ref().map(|path| path.display()));
    let config = arguments::read(&options.arguments, &mut given)?;
    given.add_if("StrictHostKeyChecking", (!options.host_key_checking).then_some("no"));
    given.add("ConnectTimeout", options.timeout.as_secs());
    let mut settings =
        for_host(&options.host, given, config.as_deref(), MOST_JUMPS, network).await?;
    settings.password = options.password.clone();
    settings.key_text = options.private_key.clone();
    settings.passphrase = options.passphrase.clone();
    Ok(settings)
}

async fn for_host(
    alias: &str,
    mut given: Directives,
    config: Option<&str>,
    jumps_left: usize,
    network: &Arc<Network>,
) -> Result<Settings, Failure> {
    tokens::check_name(alias)?;
    config_file::read(alias, config, &mut given).await?;
    if let Some(obstacle) = given.obstacle {
        return Err(Failure::Beyond(obstacle));
    }
    for warning in &given.passed_over {
        network.warn(warning);
    }
    let mut settings = Settings::new(alias, &given, network)?;
    if let Some(("ProxyJump", hops)) = given.proxy() {
        let jumps_left =
            jumps_left.checked_sub(1).ok_or("the ProxyJump hosts form a loop".to_owned())?;
        let (jump_alias, mut for_jump) = last_hop(&settings.tokens.expand(hops)?);
        for_jump.add("ConnectTimeout", settings.timeout.as_secs());
        let jump = Box::pin(for_host(&jump_alias, for_jump, config, jumps_left, network)).await?;
        settings.route = Route::Jump(Box::new(jump));
    }
    Ok(settings)
}

/// The last host of a `ProxyJump` list, and what the list says about reaching it.
///
/// As with `ssh`, a jump host takes its other settings from ssh_config, and none from the arguments.
fn last_hop(hops: &str) -> (String, Directives) {
    let (earlier, hop) = split_last(hops, ',');
    let (user, place) = split_last(hop.trim_start_matches("ssh://"), '@');
    let (host, port) = match place.rsplit_once(':') {
        Some((host, port)) if !host.contains(':') || host.ends_with(']') => (host, Some(port)),
        _ => (place, None),
    };
    let mut given = Directives::default();
    given.add_if("ProxyJump", earlier);
    given.add_if("User", user);
    given.add_if("Port", port);
    (host.trim_matches(['[', ']']).to_owned(), given)
}

fn split_last(text: &str, separator: char) -> (Option<&str>, &str) {
    text.rsplit_once(separator).map_or((None, text), |(before, last)| (Some(before), last))
}
