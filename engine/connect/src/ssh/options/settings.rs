//! Everything needed to reach one host, checked and expanded.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use russh::{MethodKind, Preferred};

use super::Result;
use super::directives::{Directives, bad_value, split, unquoted, yes_or_no};
use super::tokens::{self, Tokens};
use crate::network::{Network, Terminal};
use crate::ssh::{algorithms, pattern};

const DEFAULT_KEY_FILES: [&str; 5] = [
    "~/.ssh/id_ed25519",
    "~/.ssh/id_ecdsa",
    "~/.ssh/id_rsa",
    "~/.ssh/id_ed25519_sk",
    "~/.ssh/id_ecdsa_sk",
];
const DEFAULT_KEEPALIVE_SECONDS: u64 = 30;
/// `ssh` leaves a timeout of zero to the kernel, which gives up after about this long.
const KERNEL_TIMEOUT_SECONDS: u64 = 130;

pub(in crate::ssh) struct Settings {
    pub host: String,
    pub port: u16,
    pub route: Route,
    pub timeout: Duration,
    pub attempts: u32,
    pub keepalive: Option<Duration>,
    pub keepalives_missed: usize,
    pub offer: Preferred,

    /// The name to look for in known_hosts, when it is not the host's own.
    pub key_alias: Option<String>,
    pub strictness: Strictness,
    pub trusts_loopback: bool,
    /// New keys are added to the first.
    pub user_known_hosts: Vec<PathBuf>,
    pub global_known_hosts: Vec<PathBuf>,
    pub hashes_known_hosts: bool,

    pub user: String,
    pub password: Option<String>,
    pub key_text: Option<String>,
    pub passphrase: Option<String>,
    /// Whether `ssh` would try GSSAPI or a host-based login.
    pub has_other_methods: bool,
    pub methods: Vec<MethodKind>,
    pub key_files: Vec<PathBuf>,
    pub key_files_are_defaults: bool,
    pub certificate_files: Vec<PathBuf>,
    pub key_algorithms: Option<String>,
    pub identities_only: bool,
    pub agent: Option<PathBuf>,
    pub forwarded_agent: Option<PathBuf>,
    pub environment: Vec<(String, String)>,

    is_batch: bool,
    pub network: Arc<Network>,
    pub(super) tokens: Tokens,
}

pub(in crate::ssh) enum Route {
    /// TCP, to only IPv4 or only IPv6 addresses if `ipv4` says so.
    Direct {
        ipv4: Option<bool>,
    },
    Jump(Box<Settings>),
    Command(String),
}

/// What `StrictHostKeyChecking` asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ssh) enum Strictness {
    Strict,
    Ask,
    AcceptNew,
    Off,
}

impl Settings {
    pub(super) fn new(alias: &str, given: &Directives, network: &Arc<Network>) -> Result<Self> {
        let host =
            Tokens(vec![('h', alias.into())]).expand(given.text("Hostname").unwrap_or("%h"))?;
        let port = given.number("Port")?.unwrap_or(22u16);
        let user = given.text("User").map(str::to_owned).or_else(tokens::local_user);
        let user = user.ok_or("cannot tell which user to log in as; set ansible_user")?;
        let key_alias = given.text("HostKeyAlias").map(str::to_owned);
        tokens::check_name(&host)?;
        if given.proxy().is_some() {
            tokens::check_name(&user)?;
        }
        let tokens = Tokens(vec![
            ('h', host.clone()),
            ('k', key_alias.clone().unwrap_or(alias.into())),
            ('n', alias.into()),
            ('p', port.to_string()),
            ('r', user.clone()),
        ]);
        let agent = agent_socket(given.text("IdentityAgent").unwrap_or("SSH_AUTH_SOCK"), &tokens)?;
        let key_files = given.all("IdentityFile");
        let timeout = given.seconds("ConnectTimeout")?.filter(|seconds| *seconds > 0);
        let keepalive = given.seconds("ServerAliveInterval")?.unwrap_or(DEFAULT_KEEPALIVE_SECONDS);
        let user_files = "~/.ssh/known_hosts ~/.ssh/known_hosts2";
        let global_files = "/etc/ssh/ssh_known_hosts /etc/ssh/ssh_known_hosts2";
        Ok(Self {
            host,
            port,
            route: route(given, &tokens)?,
            timeout: Duration::from_secs(timeout.unwrap_or(KERNEL_TIMEOUT_SECONDS)),
            attempts: given.number("ConnectionAttempts")?.unwrap_or(1),
            keepalive: (keepalive > 0).then(|| Duration::from_secs(keepalive)),
            keepalives_missed: given.number("ServerAliveCountMax")?.unwrap_or(3),
            offer: algorithms::offer(|keyword| given.text(keyword))?,
            key_alias,
            strictness: strictness(given.text("StrictHostKeyChecking").unwrap_or("ask"))?,
            trusts_loopback: given.flag("NoHostAuthenticationForLocalhost", false)?,
            user_known_hosts: paths(&given.words("UserKnownHostsFile", user_files)?, &tokens)?,
            global_known_hosts: paths(
                &given.words("GlobalKnownHostsFile", global_files)?,
                &tokens,
            )?,
            hashes_known_hosts: given.flag("HashKnownHosts", false)?,
            user,
            password: None,
            key_text: None,
            passphrase: None,
            has_other_methods: given.flag("GSSAPIAuthentication", false)?
                || given.flag("HostbasedAuthentication", false)?,
            methods: methods(given)?,
            key_files: paths(
                if key_files.is_empty() { &DEFAULT_KEY_FILES[..] } else { &key_files },
                &tokens,
            )?,
            key_files_are_defaults: key_files.is_empty(),
            certificate_files: paths(&given.all("CertificateFile"), &tokens)?,
            key_algorithms: given.text("PubkeyAcceptedAlgorithms").map(str::to_owned),
            identities_only: given.flag("IdentitiesOnly", false)?,
            forwarded_agent: match given.text("ForwardAgent").map(|value| (value, yes_or_no(value)))
            {
                None | Some((_, Some(false))) => None,
                Some((_, Some(true))) => agent.clone(),
                Some((socket, None)) => agent_socket(socket, &tokens)?,
            },
            agent,
            environment: environment(given)?,
            is_batch: given.flag("BatchMode", false)?,
            network: network.clone(),
            tokens,
        })
    }

    /// `None` if nobody is to be asked.
    pub async fn terminal(&self) -> Option<Terminal<'_>> {
        if self.is_batch { None } else { self.network.terminal().await }
    }

    /// The host and the route to it. One address may be another host behind another proxy.
    pub fn way(&self) -> String {
        match &self.route {
            Route::Direct { .. } => self.place(),
            Route::Jump(jump) => format!("{} via {}", self.place(), jump.way()),
            Route::Command(command) => format!("{} via {command}", self.place()),
        }
    }

    /// The host as messages name it.
    pub fn place(&self) -> String {
        format!("{} port {}", self.host, self.port)
    }
}

fn paths(values: &[impl AsRef<str>], tokens: &Tokens) -> Result<Vec<PathBuf>> {
    let values =
        values.iter().map(|value| unquoted(value.as_ref())).filter(|value| *value != "none");
    let mut paths = Vec::new();
    for path in values.map(|value| tokens.path(value)) {
        paths.extend(Some(path?).filter(|path| !paths.contains(path)));
    }
    Ok(paths)
}

/// A jump host needs settings of its own, which the caller works out.
fn route(given: &Directives, tokens: &Tokens) -> Result<Route> {
    if let Some(("ProxyCommand", command)) = given.proxy() {
        return Ok(Route::Command(tokens.expand(command)?));
    }
    let ipv4 = match given.text("AddressFamily").unwrap_or("any") {
        "any" => None,
        "inet" => Some(true),
        "inet6" => Some(false),
        other => return Err(bad_value("AddressFamily", other, "any, inet or inet6")),
    };
    Ok(Route::Direct { ipv4 })
}

fn strictness(value: &str) -> Result<Strictness> {
    match value.to_ascii_lowercase().as_str() {
        "yes" | "true" => Ok(Strictness::Strict),
        "ask" => Ok(Strictness::Ask),
        "accept-new" => Ok(Strictness::AcceptNew),
        "no" | "false" | "off" => Ok(Strictness::Off),
        _ => Err(bad_value("StrictHostKeyChecking", value, "yes, ask, accept-new or no")),
    }
}

fn methods(given: &Directives) -> Result<Vec<MethodKind>> {
    let keys = given.text("PubkeyAuthentication").and_then(yes_or_no).unwrap_or(true);
    let password = given.flag("PasswordAuthentication", true)?;
    let questions = given.flag("KbdInteractiveAuthentication", true)?;
    let preferred = given.text("PreferredAuthentications");
    let names = preferred.unwrap_or("publickey,password,keyboard-interactive").split(',');
    let method = |name| match name {
        "publickey" => keys.then_some(MethodKind::PublicKey),
        "password" => password.then_some(MethodKind::Password),
        "keyboard-interactive" => questions.then_some(MethodKind::KeyboardInteractive),
        _ => None,
    };
    Ok(names.filter_map(method).collect())
}

fn agent_socket(value: &str, tokens: &Tokens) -> Result<Option<PathBuf>> {
    let variable = match value.strip_prefix('$') {
        _ if value == "none" => return Ok(None),
        _ if value == "SSH_AUTH_SOCK" => value,
        Some(name) if !name.starts_with('{') => name,
        _ => return tokens.path(value).map(Some),
    };
    Ok(env::var_os(variable).filter(|socket| !socket.is_empty()).map(PathBuf::from))
}

fn environment(given: &Directives) -> Result<Vec<(String, String)>> {
    let mut patterns: Vec<String> = Vec::new();
    for word in split("SendEnv", &given.all("SendEnv").join(" "))? {
        match word.strip_prefix('-') {
            Some(removed) => patterns.retain(|earlier| !pattern::matches(removed, earlier)),
            None => patterns.push(word),
        }
    }
    let mut variables: Vec<_> = env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .filter(|(name, _)| patterns.iter().any(|wanted| pattern::matches(wanted, name)))
        .collect();
    for word in given.words("SetEnv", "")? {
        let (name, value) = word.split_once('=').ok_or(bad_value("SetEnv", &word, "NAME=VALUE"))?;
        variables.push((name.into(), value.into()));
    }
    Ok(variables)
}
