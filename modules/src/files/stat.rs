//! The `stat` module.

use converge_host::read::{
    Access, Attempt, Digest, Inspect, Link, Probe, Stat as Metadata, StatOf,
};
use converge_host::{Command, Output};
use converge_lang::library::paths::normalize;

use super::common::paths;
use super::common::report::{self, ChecksumAlgorithm};
use crate::prelude::*;

const MEDIA_TYPE: &str = r#"[ -e "$1" ] && exec file -b --mime-type --mime-encoding -- "$1""#;
const FLAGS: &str =
    r#"[ ! -L "$1" ] && { [ -f "$1" ] || [ -d "$1" ]; } && exec lsattr -vd -- "$1""#;
const CONTEXT: &str = r#"[ -e /sys/fs/selinux/enforce ] && exec stat -c %C -- "$1""#;

const FLAG_NAMES: [(char, &str); 18] = [
    ('A', "noatime"),
    ('a', "append"),
    ('c', "compressed"),
    ('C', "nocow"),
    ('d', "nodump"),
    ('D', "dirsync"),
    ('e', "extents"),
    ('E', "encrypted"),
    ('h', "blocksize"),
    ('i', "immutable"),
    ('I', "indexed"),
    ('j', "journalled"),
    ('N', "inline"),
    ('s', "zero"),
    ('S', "synchronous"),
    ('t', "notail"),
    ('T', "blockroot"),
    ('u', "undelete"),
];

/// Returns a path's metadata.
#[derive(Params)]
#[module(name = "ansible.builtin.stat", returns("stat"))]
#[module(prefetchable, only_reads)]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
pub struct Stat {
    /// The path to look at.
    #[param(alias = "dest", alias = "name")]
    path: HostPath,
    /// Describe what a link leads to.
    follow: bool,
    /// Return a regular file's `checksum`.
    #[param(default = "true")]
    get_checksum: bool,
    /// The kind of checksum.
    #[param(alias = "checksum", alias = "checksum_algo", default = "sha1")]
    checksum_algorithm: ChecksumAlgorithm,
    /// Return `mimetype` and `charset`, which are `unknown` on a host without `file`.
    #[param(alias = "mime", alias = "mime_type", alias = "mime-type", default = "true")]
    get_mime: bool,
    /// Return the flags that `lsattr` shows.
    #[param(alias = "attr", alias = "attributes", default = "true")]
    get_attributes: bool,
    /// Return the parts of the SELinux label.
    get_selinux_context: bool,
    /// Use `checksum_algorithm: md5`.
    #[param(legacy)]
    _get_md5: bool,
}

impl Module for Stat {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let path = self.path.to_string();
        let probe = |wanted: bool, script| {
            wanted.then(|| Probe(Command::script(script).arg(&path).aside()))
        };
        let digest = self
            .get_checksum
            .then(|| Attempt(Digest(path.clone(), self.checksum_algorithm.into())));
        let probes = (
            probe(self.get_mime, MEDIA_TYPE),
            probe(self.get_attributes, FLAGS),
            probe(self.get_selinux_context, CONTEXT),
        );
        // A link that cannot be followed is a failure, and not a missing file.
        let target = self.follow.then(|| StatOf::target(&path));
        let query = (Inspect(path.clone()), target, Access(path.clone()), digest, probes);
        let (inspected, target, access, digest, (media_type, flags, context)) =
            task.host.read(query).await?;
        let stat = target.as_ref().unwrap_or(&inspected.stat).as_ref();
        let mut values = map! { "exists" => stat.is_some() };
        let Some(stat) = stat else { return Ok(Outcome::default().with("stat", values).into()) };
        values.extend(report::metadata(&path, stat));
        values.extend(map! {
            "block_size" => stat.block_size,
            "device_type" => device_number(stat),
            "readable" => access.readable,
            "writeable" => access.writable,
            "executable" => access.executable,
        });
        if let Some(link) = inspected.link.as_ref().filter(|_| stat.is_link()) {
            values.set("lnk_source", self.link_source(task, link).await?);
            values.set("lnk_target", &link.text);
        }
        if let Some(name) = &stat.owner {
            values.set("pw_name", name);
        }
        if let Some(name) = &stat.group {
            values.set("gr_name", name);
        }
        if let Some(digest) = digest.filter(|_| stat.is_file() && access.readable) {
            values.set("checksum", digest?);
        }
        values.extend(media_type.as_ref().map(media_type_values).unwrap_or_default());
        values.extend(flags.as_ref().map(flag_values).unwrap_or_default());
        if let Some(output) = &context {
            values.set("selinux_context", context_parts(output));
        }
        Ok(Outcome::default().with("stat", values).into())
    }
}

impl Stat {
    async fn link_source(&self, task: &Task, link: &Link) -> Result<String> {
        let absolute = paths::join(&task.host.login().await?.directory, &self.path);
        let guess = || normalize(&paths::join(paths::parent(&absolute), &link.text));
        Ok(link.resolved.clone().unwrap_or_else(guess))
    }
}

/// Linux's encoding of a device's major and minor number.
fn device_number(stat: &Metadata) -> u64 {
    let (major, minor) = (u64::from(stat.special_device.0), u64::from(stat.special_device.1));
    (major & 0xfff) << 8 | (major & !0xfff) << 32 | (minor & 0xff) | (minor & !0xff) << 12
}

fn media_type_values(output: &Output) -> Map {
    let text = output.stdout_text();
    let (media_type, charset) =
        text.trim().split_once("; charset=").unwrap_or(("unknown", "unknown"));
    map! { "mimetype" => media_type, "charset" => charset }
}

fn flag_values(output: &Output) -> Map {
    let text = output.stdout_text();
    let mut words = text.split_whitespace();
    let (version, flags) = (words.next(), words.next().unwrap_or_default().replace('-', ""));
    let name = |flag| FLAG_NAMES.iter().find(|(letter, _)| *letter == flag).map(|(_, name)| *name);
    let names: Vec<_> = flags.chars().filter_map(name).collect();
    map! { "version" => version, "attributes" => names, "attr_flags" => flags }
}

fn context_parts(output: &Output) -> Value {
    match output.succeeded() {
        true => output.stdout_text().trim().splitn(4, ':').collect(),
        false => vec![Value::Null; 3].into(),
    }
}
