//! The connections, become methods and strategies that there are, by their names.

use converge_host::BecomeMethod;
use converge_lang::{Diagnostic, Kind, Result, Span, Warnings};

use super::catalogue::core_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Local,
    Ssh,
    Docker,
}

impl Transport {
    pub fn named(name: &str) -> Result<Self> {
        match core_name(name) {
            "local" => Ok(Self::Local),
            "ssh" | "smart" | "paramiko" | "paramiko_ssh" => Ok(Self::Ssh),
            "docker" | "community.docker.docker" => Ok(Self::Docker),
            _ => Err(unsupported("connection", name)
                .hint("use `ssh`, `local` or `community.docker.docker`")),
        }
    }
}

pub fn become_method(name: &str) -> Result<BecomeMethod> {
    match core_name(name) {
        "sudo" => Ok(BecomeMethod::Sudo),
        "su" => Ok(BecomeMethod::Su),
        "doas" | "community.general.doas" => Ok(BecomeMethod::Doas),
        _ => Err(unsupported("become method", name).hint("use `sudo`, `su` or `doas`")),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Linear,
    Free,
    HostPinned,
}

impl Strategy {
    pub fn named(name: &str, span: &Span, warnings: &Warnings) -> Result<Self> {
        // Mitogen's strategies only make the plain ones faster.
        match name.rsplit('.').next().unwrap_or_default().trim_start_matches("mitogen_") {
            "linear" => Ok(Self::Linear),
            "free" => Ok(Self::Free),
            "host_pinned" => Ok(Self::HostPinned),
            "debug" => {
                let warning = "there is no task debugger, so `debug` runs as `linear`";
                warnings.warn(Diagnostic::invalid(warning).at(span));
                Ok(Self::Linear)
            }
            _ => Err(unsupported("strategy", name)
                .at(span)
                .hint("use `linear`, `free` or `host_pinned`")),
        }
    }
}

fn unsupported(what: &str, name: &str) -> Diagnostic {
    Diagnostic::new(Kind::Unsupported, format!("the {what} `{name}` is not supported"))
}
