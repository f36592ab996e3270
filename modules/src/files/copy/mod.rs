//! The `copy` module, and the placing of one file, which `template` and `assemble` share.

mod local_tree;
mod placement;
mod remote;
mod tree;

pub(super) use self::placement::{Original, Placement};
use super::common::{FileContent, local, paths};
use crate::prelude::*;

/// What `mode: preserve` gives to `content`, which has no mode of its own.
const PRIVATE: u32 = 0o600;

/// Copies a file, a folder or a text to the host.
#[derive(Params)]
#[module(name = "ansible.builtin.copy")]
#[module(prefetchable)]
#[module(returns(
    "dest",
    "src",
    "checksum",
    "md5sum",
    "backup_file",
    "state",
    "owner",
    "group",
    "uid",
    "gid",
    "mode",
    "size"
))]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
pub struct Copy {
    /// A file or folder in `files/`. With a final slash, only the folder's contents are copied.
    #[param(sought_in = "files")]
    src: Option<String>,
    /// The file's content, in place of `src`. A list or a mapping is written as JSON.
    content: Option<Value>,
    /// `src` is on the host.
    remote_src: bool,
    /// Copy what the links in a folder lead to. The default is true unless `remote_src` is.
    local_follow: Option<bool>,
    /// Decrypt a source that is a vault.
    #[param(default = "true")]
    decrypt: bool,
    #[param(flatten)]
    placement: Placement,
}

impl Module for Copy {
    async fn plan(self, task: &Task) -> Result<Plan> {
        match (self.src.as_deref().filter(|src| !src.is_empty()), &self.content) {
            (Some(_), Some(_)) => Err(Failure::new("src and content are mutually exclusive")),
            (None, None) => Err(Failure::new("src (or content) is required")),
            (None, Some(content)) => {
                let content = FileContent::of(content);
                let original = Original { content, mode: PRIVATE, name: None, src: None };
                self.placement.place(task, original).await
            }
            (Some(src), None) if self.remote_src => {
                remote::plan(&self, task, &HostPath::expand(&task.host, src).await?).await
            }
            (Some(src), None) => self.copy_from_controller(task, src).await,
        }
    }
}

impl Copy {
    async fn copy_from_controller(&self, task: &Task, src: &str) -> Result<Plan> {
        let path = task.controller.find("files", src)?;
        if path.is_dir() {
            return local_tree::plan(self, task, &path, src).await;
        }
        let (content, mode) = local::open(task, &path, self.decrypt).await?;
        let (name, src) = (Some(paths::name(src).into()), Some(path.display().to_string()));
        self.placement.place(task, Original { content, mode, name, src }).await
    }
}
