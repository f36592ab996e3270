//! The `unarchive` module.

mod exclusions;
mod extraction;
mod transfer;
mod unpacker;

use std::sync::Arc;

use converge_host::read::Inspect;

use crate::files::common::{FileAttributes, local, paths};
use crate::network::{is_url, masked};
use crate::prelude::*;

/// Unpacks a zip or tar archive into a folder, unless what it holds is there already.
#[derive(Params)]
#[module(name = "ansible.builtin.unarchive")]
#[module(returns(
    "dest",
    "src",
    "handler",
    "files",
    "extract_results",
    "state",
    "owner",
    "group",
    "uid",
    "gid",
    "mode",
    "size"
))]
#[params(exclusive("include", "exclude"), exclusive("copy", "remote_src"))]
#[module(domain = &domains::FILES)]
pub struct Unarchive {
    /// An archive in `files/`; with `remote_src`, one on the host or a URL.
    #[param(sought_in = "files")]
    src: String,
    /// The folder to unpack into, which must exist.
    dest: HostPath,
    /// `src` is on the host, or is a URL.
    remote_src: Option<bool>,
    /// The opposite of `remote_src`.
    copy: Option<bool>,
    /// Skip the task if this path exists.
    creates: Option<HostPath>,
    /// Unpack only these members.
    include: Vec<String>,
    /// Leave out the members that match these patterns, and what such a folder holds.
    exclude: Vec<String>,
    /// More options for `tar` or `unzip`, one word each.
    extra_opts: Vec<String>,
    /// Keep a file that is newer than the archive's.
    keep_newer: bool,
    /// Return the members' names as `files`.
    list_files: bool,
    /// Decrypt an archive on the controller that is a vault.
    #[param(default = "true")]
    decrypt: bool,
    /// Check the certificate of an HTTPS server.
    #[param(default = "true")]
    validate_certs: bool,
    /// The host's tools choose their own buffers.
    #[param(ignored, default = "65536")]
    _io_buffer_size: u64,
    #[param(flatten)]
    attributes: FileAttributes,
}

/// The parameters and the task, for steps that plan again.
#[derive(Clone)]
struct Unpacker {
    params: Arc<Unarchive>,
    task: Task,
}

impl Module for Unarchive {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let creates = self.creates.as_ref().filter(|path| !path.is_empty());
        if let Some(path) = creates
            && task.host.read(Inspect(path.to_string())).await?.followed().is_some()
        {
            let message = format!("skipped, since {path} exists");
            return Ok(Outcome::new(map! { "msg" => message }).skipped().into());
        }
        let is_remote = self.remote_src.or(self.copy.map(|copy| !copy)).unwrap_or(false);
        if !is_remote && is_url(&self.src) {
            let url = masked(&self.src);
            return Err(Failure::new(format!(
                "`src` is the URL {url}, which needs `remote_src: true`"
            )));
        }
        if !self.dest.starts_with('/') {
            let whole = paths::join(&task.host.login().await?.directory, &self.dest);
            task.warn(format!("`dest` is not an absolute path, and is taken to mean {whole}"));
        }
        let (src, decrypt) = (self.src.clone(), self.decrypt);
        let unpacker = Unpacker { params: Arc::new(self), task: task.clone() };
        if !is_remote {
            let path = task.controller.find("files", &src)?;
            return unpacker.plan_upload(local::load(task, &path, decrypt).await?.0.source).await;
        }
        if is_url(&src) {
            return unpacker.plan_download().await;
        }
        unpacker.plan(&HostPath::expand(&task.host, &src).await?, None).await
    }
}
