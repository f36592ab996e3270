//! A container's settings, each declared once: its parameter, its place in the engine's description
//! of a container, and how the two are compared.

use super::compare::Shape::{self, List, Mapping, One, Records, Set};
use super::forms::{self, CgroupNamespace, DeviceRequest, Health, Iops, Rate, RestartPolicy};
use super::mounts::{self, Mount};
use crate::prelude::*;
use converge_contract::{Arguments, Param, ParamType, Params, Signature};

pub struct Setting {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub place: &'static str,
    pub shape: Shape,
    declare: fn() -> Param,
    take: fn(&mut Arguments) -> Result<Option<Value>>,
}

/// A row is: `name, aliases: type, conversion to the engine's form => place, shape;`
macro_rules! table {
    ($(#[doc = $help:literal] $name:ident $(, $alias:ident)*: $type:ty, $convert:path => $place:literal, $shape:ident;)+) => {
        pub static TABLE: &[Setting] = &[$(Setting {
            name: stringify!($name),
            aliases: &[$(stringify!($alias)),*],
            place: $place,
            shape: $shape,
            declare: || Param::new::<Option<$type>>(stringify!($name), $help.trim_start()),
            take: |arguments| take::<$type, _>(arguments, stringify!($name), $convert),
        }),+];
    };
}

type Texts = Vec<String>;

table! {
    /// Remove the container when it ends.
    auto_remove: bool, Ok => "HostConfig.AutoRemove", One;
    /// Its share of block I/O, from 10 to 1000.
    blkio_weight: i64, Ok => "HostConfig.BlkioWeight", One;
    /// Capabilities to take away.
    cap_drop: Texts, Ok => "HostConfig.CapDrop", Set;
    /// Capabilities to add.
    capabilities: Texts, Ok => "HostConfig.CapAdd", Set;
    /// The control group above its own.
    cgroup_parent: String, Ok => "HostConfig.CgroupParent", One;
    /// Whose control group namespace it has.
    cgroupns_mode: CgroupNamespace, forms::choice => "HostConfig.CgroupnsMode", One;
    /// What it runs: a list, or text that is split as a shell would.
    command: Value, Ok => "Config.Cmd", List;
    /// The scheduler's period, in microseconds.
    cpu_period: i64, Ok => "HostConfig.CpuPeriod", One;
    /// How much of each period it may use.
    cpu_quota: i64, Ok => "HostConfig.CpuQuota", One;
    /// Its weight when the processors are busy.
    cpu_shares: i64, Ok => "HostConfig.CpuShares", One;
    /// How many processors' worth it may use, such as 1.5.
    cpus: f64, forms::billionths => "HostConfig.NanoCpus", One;
    /// The processors that it may run on, such as `0-3`.
    cpuset_cpus: String, Ok => "HostConfig.CpusetCpus", One;
    /// The memory nodes that it may use.
    cpuset_mems: String, Ok => "HostConfig.CpusetMems", One;
    /// With `false`, the task waits for it to end, returns its output, and fails if it does.
    detach: bool, forms::opposite => "Config.AttachStdout", One;
    /// Rules for access to devices, such as `c 1:3 mr`.
    device_cgroup_rules: Texts, Ok => "HostConfig.DeviceCgroupRules", List;
    /// Limits on bytes read each second.
    device_read_bps: Vec<Rate>, forms::rates => "HostConfig.BlkioDeviceReadBps", Records;
    /// Limits on reads each second.
    device_read_iops: Vec<Iops>, forms::iops => "HostConfig.BlkioDeviceReadIOps", Records;
    /// Devices to ask a driver for, such as GPUs.
    device_requests: Vec<DeviceRequest>, forms::requests => "HostConfig.DeviceRequests", Records;
    /// Limits on bytes written each second.
    device_write_bps: Vec<Rate>, forms::rates => "HostConfig.BlkioDeviceWriteBps", Records;
    /// Limits on writes each second.
    device_write_iops: Vec<Iops>, forms::iops => "HostConfig.BlkioDeviceWriteIOps", Records;
    /// The host's devices that it gets, as `path[:inside[:permissions]]`.
    devices: Texts, forms::devices => "HostConfig.Devices", Records;
    /// The resolver's options.
    dns_opts: Texts, Ok => "HostConfig.DnsOptions", Set;
    /// The domains to search.
    dns_search_domains: Texts, Ok => "HostConfig.DnsSearch", List;
    /// The name servers.
    dns_servers: Texts, Ok => "HostConfig.Dns", List;
    /// Its domain.
    domainname: String, Ok => "Config.Domainname", One;
    /// The program that gets the command, in place of the image's.
    entrypoint: Texts, Ok => "Config.Entrypoint", List;
    /// Its variables. Each value must be text.
    env: Map, forms::variables => "Config.Env", Set;
    /// Addresses for its `/etc/hosts`, by name.
    etc_hosts: Map, forms::hosts => "HostConfig.ExtraHosts", Set;
    /// Ports that it listens on, beyond the image's and the published ones.
    exposed_ports, exposed, expose: Texts, Ok => "Config.ExposedPorts", Set;
    /// More groups for its process.
    groups: Texts, Ok => "HostConfig.GroupAdd", Set;
    /// How its health is checked.
    healthcheck: Health, Health::settings => "Config.Healthcheck", Mapping;
    /// Its host name.
    hostname: String, Ok => "Config.Hostname", One;
    /// Run an init process, which passes signals on and reaps children.
    init: bool, Ok => "HostConfig.Init", One;
    /// Keep its input open.
    interactive: bool, Ok => "Config.OpenStdin", One;
    /// Whose IPC namespace it has, such as `host` or `container:NAME`.
    ipc_mode: String, Ok => "HostConfig.IpcMode", One;
    /// The limit on kernel memory, which recent engines ignore.
    kernel_memory: String, forms::size => "HostConfig.KernelMemory", One;
    /// Its labels.
    labels: Map, forms::labels => "Config.Labels", Mapping;
    /// Containers to link to, as `name[:alias]`.
    links: Texts, forms::links => "HostConfig.Links", Set;
    /// Where its output goes, such as `json-file`.
    log_driver: String, Ok => "HostConfig.LogConfig.Type", One;
    /// That driver's options. They count only beside `log_driver`.
    log_options, log_opt: Map, forms::texts => "HostConfig.LogConfig.Config", Mapping;
    /// Its MAC address. Since Docker 25, give one under `networks` instead.
    mac_address: String, forms::mac_address => "Config.MacAddress", One;
    /// The limit on memory, such as `512M`.
    memory: String, forms::size => "HostConfig.Memory", One;
    /// The soft limit on memory.
    memory_reservation: String, forms::size => "HostConfig.MemoryReservation", One;
    /// The limit on memory and swap together, or `unlimited`.
    memory_swap: String, forms::swap_size => "HostConfig.MemorySwap", One;
    /// How readily it is swapped out, from 0 to 100.
    memory_swappiness: i64, Ok => "HostConfig.MemorySwappiness", One;
    /// What is mounted in it, with more choice than `volumes`.
    mounts: Vec<Mount>, mounts::settings => "HostConfig.Mounts", Records;
    /// `bridge`, `host`, `none`, `container:NAME` or a network. By default the first of `networks`.
    network_mode: String, Ok => "HostConfig.NetworkMode", One;
    /// With `true`, the kernel does not kill it when memory runs out.
    oom_killer: bool, Ok => "HostConfig.OomKillDisable", One;
    /// How much likelier it is to be killed then.
    oom_score_adj: i64, Ok => "HostConfig.OomScoreAdj", One;
    /// Whose process namespace it has, such as `host` or `container:NAME`.
    pid_mode: String, Ok => "HostConfig.PidMode", One;
    /// How many processes it may have; -1 is any number.
    pids_limit: i64, Ok => "HostConfig.PidsLimit", One;
    /// Give it all of root's powers over the host.
    privileged: bool, Ok => "HostConfig.Privileged", One;
    /// Publish each exposed port on a free one.
    publish_all_ports: bool, Ok => "HostConfig.PublishAllPorts", One;
    /// Ports to publish, as `[[address:]outside:]inside[/protocol]`. Either may be a range.
    published_ports, ports: Texts, Ok => "HostConfig.PortBindings", Mapping;
    /// Mount its root read-only.
    read_only: bool, Ok => "HostConfig.ReadonlyRootfs", One;
    /// When the engine starts it again.
    restart_policy: RestartPolicy, forms::choice => "HostConfig.RestartPolicy.Name", One;
    /// How often `on-failure` does so.
    restart_retries: i64, Ok => "HostConfig.RestartPolicy.MaximumRetryCount", One;
    /// The runtime, such as `runc`.
    runtime: String, Ok => "HostConfig.Runtime", One;
    /// Security options, such as `no-new-privileges`.
    security_opts: Texts, Ok => "HostConfig.SecurityOpt", Set;
    /// The size of `/dev/shm`.
    shm_size: String, forms::size => "HostConfig.ShmSize", One;
    /// The signal that stops it.
    stop_signal: String, Ok => "Config.StopSignal", One;
    /// For how many seconds it may take to stop. It is compared only if `comparisons` says so.
    stop_timeout: i64, Ok => "Config.StopTimeout", One;
    /// The storage driver's options.
    storage_opts: Map, forms::texts => "HostConfig.StorageOpt", Mapping;
    /// Its own kernel settings.
    sysctls: Map, forms::texts => "HostConfig.Sysctls", Mapping;
    /// Folders that are kept in memory, as `path[:options]`.
    tmpfs: Texts, forms::tmpfs => "HostConfig.Tmpfs", Mapping;
    /// Give it a terminal.
    tty: bool, Ok => "Config.Tty", One;
    /// Limits, as `name:soft[:hard]`.
    ulimits: Texts, forms::ulimits => "HostConfig.Ulimits", Records;
    /// The account that it runs as, perhaps with `:group`.
    user: String, Ok => "Config.User", One;
    /// With `host`, it has the host's user namespace.
    userns_mode: String, Ok => "HostConfig.UsernsMode", One;
    /// With `host`, it has the host's name.
    uts: String, Ok => "HostConfig.UTSMode", One;
    /// The driver for its volumes.
    volume_driver: String, Ok => "HostConfig.VolumeDriver", One;
    /// Folders and volumes to mount, as `[source:]path[:modes]`.
    volumes: Texts, Ok => "HostConfig.Binds", Set;
    /// Containers whose volumes it shares.
    volumes_from: Texts, Ok => "HostConfig.VolumesFrom", Set;
    /// The folder that it starts in.
    working_dir: String, Ok => "Config.WorkingDir", One;
}

/// Where those of `volumes` go that have no source.
pub const ANONYMOUS_VOLUMES: &str = "Config.Volumes";

/// The settings that the engine can change without a new container.
const LIVE: &[&str] = &[
    "blkio_weight",
    "cpu_period",
    "cpu_quota",
    "cpu_shares",
    "cpuset_cpus",
    "cpuset_mems",
    "kernel_memory",
    "memory",
    "memory_reservation",
    "memory_swap",
    "restart_policy",
    "restart_retries",
];

impl Setting {
    pub fn is_live(&self) -> bool {
        LIVE.contains(&self.name)
    }
}

fn take<T: ParamType, V: Into<Value>>(
    arguments: &mut Arguments,
    name: &str,
    convert: fn(T) -> Result<V, String>,
) -> Result<Option<Value>> {
    let converted = arguments.take::<Option<T>>(name)?.map(convert).transpose();
    let failure = |problem| Failure::at(format!("`{name}` {problem}"), &arguments.span(name));
    Ok(converted.map_err(failure)?.map(Into::into))
}

/// The settings that a task gives, by name.
#[derive(Clone)]
pub struct Settings(pub Map);

impl Params for Settings {
    fn signature() -> Signature {
        let declare =
            |setting: &Setting| Param { aliases: setting.aliases.to_vec(), ..(setting.declare)() };
        TABLE.iter().map(declare).fold(Signature::default(), Signature::param)
    }

    fn take(arguments: &mut Arguments) -> Result<Self> {
        let mut given = Map::new();
        for setting in TABLE {
            given.extend((setting.take)(arguments)?.map(|value| (setting.name.into(), value)));
        }
        Ok(Self(given))
    }
}
