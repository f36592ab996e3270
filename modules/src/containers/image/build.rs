//! Building an image with Docker's classic builder, as Ansible's `docker_image` does.

use converge_host::Command;

use crate::containers::engine::{Docker, ImageName, json};
use crate::prelude::*;

#[derive(Params)]
pub struct Build {
    /// The folder on the host to build from.
    pub path: HostPath,
    /// The Dockerfile, from that folder.
    dockerfile: Option<String>,
    /// Values for its `ARG`s. They are no place for secrets: the image's history keeps them.
    args: Map,
    /// The image's labels.
    labels: Map,
    /// The stage to stop at.
    target: Option<String>,
    /// The platform to build for.
    platform: Option<String>,
    /// Pull a newer base image.
    pull: bool,
    /// Use no cache.
    nocache: bool,
    /// Images whose layers serve as a cache.
    cache_from: Vec<String>,
    /// Remove the containers that the steps ran in.
    #[param(default = "true")]
    rm: bool,
    /// The network that the steps run in.
    network: Option<String>,
    /// Addresses for their `/etc/hosts`, by name.
    etc_hosts: Map,
    /// The size of their `/dev/shm`.
    shm_size: Option<String>,
    /// Limits for them.
    container_limits: Option<Limits>,
    /// The proxies in the configuration of `docker` always reach the steps.
    #[param(default = "true", ignored)]
    _use_config_proxy: bool,
    /// A build takes as long as it takes; limit it with the task's `timeout`.
    #[param(ignored)]
    _http_timeout: Option<u32>,
}

#[derive(Params, Clone, Default)]
struct Limits {
    /// Memory, such as `512M`.
    memory: Option<String>,
    /// Memory and swap together, or `unlimited`.
    memswap: Option<String>,
    /// The weight when the processors are busy.
    cpushares: Option<u32>,
    /// The processors, such as `0-3`.
    cpusetcpus: Option<String>,
}

impl Build {
    pub fn command(&self, docker: &Docker, name: &ImageName) -> Result<Command> {
        let limits = self.container_limits.clone().unwrap_or_default();
        let size = |name: &str, text: &Option<String>| {
            let bytes = text.as_deref().map(json::swap_size).transpose();
            bytes.map_err(|problem| Failure::new(format!("`{name}` {problem}")))
        };
        let pairs = |option: &str, map: &Map, joint: char| {
            Vec::from_iter(map.iter().map(|(key, value)| format!("--{option}={key}{joint}{value}")))
        };
        Ok((docker.command(["build", "--force-rm", "--tag", &name.to_string()]))
            .env("DOCKER_BUILDKIT", "0")
            .directory(&*self.path)
            .option("--file", self.dockerfile.as_ref())
            .args(pairs("build-arg", &self.args, '='))
            .args(pairs("label", &json::labels(&self.labels)?, '='))
            .args(pairs("add-host", &self.etc_hosts, ':'))
            .args(self.cache_from.iter().map(|image| format!("--cache-from={image}")))
            .option("--target", self.target.as_ref())
            .option("--platform", self.platform.as_ref())
            .option("--network", self.network.as_ref())
            .flag("--pull", self.pull)
            .flag("--no-cache", self.nocache)
            .args(["--rm=false", "--force-rm=false"].into_iter().filter(|_| !self.rm))
            .option("--shm-size", size("shm_size", &self.shm_size)?)
            .option("--memory", size("memory", &limits.memory)?)
            .option("--memory-swap", size("memswap", &limits.memswap)?)
            .option("--cpu-shares", limits.cpushares)
            .option("--cpuset-cpus", limits.cpusetcpus)
            .arg("."))
    }
}
