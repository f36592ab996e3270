//! The `fetch` module.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use converge_host::read::{Algorithm, Attempt, Content, Digest, Inspect, Probe};
use converge_host::write::Source;
use converge_host::{Command, Reader};
use converge_lang::library::files::expand_user;
use converge_lang::library::paths::normalize;
use converge_lang::utf8;
use tempfile::NamedTempFile;

use super::common::{local, paths};
use crate::prelude::*;
use converge_contract::Subject;

const PIECE: usize = 16 << 20;

/// Copies a file from the host to the controller.
#[derive(Params)]
#[module(name = "ansible.builtin.fetch", no_check_mode)]
#[module(returns("dest", "file", "checksum", "md5sum", "remote_checksum", "remote_md5sum"))]
#[module(domain = &domains::FILES, may_write_on_controller)]
#[module(prefetchable, has_source)]
pub struct Fetch {
    /// The file on the host.
    src: HostPath,
    /// A folder on the controller. The file goes to the host's name and its own path below it.
    dest: String,
    /// `dest` is the file itself, or with a final slash the folder that holds it.
    flat: bool,
    /// Fail if the file cannot be read.
    #[param(default = "true")]
    fail_on_missing: bool,
    /// Fail if the file changes on its way.
    #[param(default = "true")]
    validate_checksum: bool,
}

impl Module for Fetch {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let src = self.src.to_string();
        let digests = [Algorithm::Sha256, Algorithm::Sha1].map(|a| Digest(src.clone(), a));
        let query = Attempt((Inspect(src.clone()), Vec::from(digests)));
        let (sha256, sha1, size) = match task.host.read(query).await? {
            Err(error) => return self.give_up(error.to_string()),
            Ok((inspected, digests)) => match (inspected.followed(), &digests[..]) {
                (Some(stat), [Some(sha256), Some(sha1)]) => {
                    (sha256.clone(), sha1.clone(), stat.size)
                }
                (None, _) => {
                    return self.give_up(
                        "the remote file does not exist, not transferring, ignored".into(),
                    );
                }
                (Some(stat), _) if stat.is_directory() => {
                    return self.give_up(
                        "remote file is a directory, fetch cannot work on directories".into(),
                    );
                }
                _ => return self.give_up("remote file is not a regular file".into()),
            },
        };
        let dest = self.destination(task)?;
        let values = map! { "file" => &src, "dest" => utf8::from_path(&dest), "checksum" => &sha1 };
        let mut plan = Plan::new(Outcome::new(values));
        let copy = Source::Controller(dest.clone());
        let old = local::checksum(&copy, Algorithm::Sha256).await.ok();
        if old.as_ref() == Some(&sha256) {
            plan.predicted.values.set("md5sum", local::checksum(&copy, Algorithm::Md5).await?);
            return Ok(plan);
        }
        let [before, after] =
            [old, Some(sha256)].map(|sum| sum.map(|sum| map! { "sha256" => sum }));
        let effect =
            Effect::state(Subject::Other("controller file"), utf8::from_path(&dest), before, after);
        plan.predicted.changed = true;
        let fetch = Step::opaque(move |host, outcome| async move {
            let _change = host.begin_other_change();
            let dest = fs::canonicalize(&dest).unwrap_or(dest);
            let staged = download(&host, (&src, size), &dest).await?;
            let copy = Source::Controller(staged.path().to_owned());
            let checksum = local::checksum(&copy, Algorithm::Sha1).await?;
            if self.validate_checksum && checksum != sha1 {
                return Err(Failure::new("checksum mismatch")
                    .with("checksum", checksum)
                    .with("remote_checksum", sha1));
            }
            let outcome = outcome
                .with("md5sum", local::checksum(&copy, Algorithm::Md5).await?)
                .with("checksum", checksum);
            local::blocking(&dest, move |dest| Ok(staged.persist(dest)?)).await?;
            Ok(outcome.with("remote_checksum", sha1).with("remote_md5sum", Value::Null))
        });
        plan.add([effect], fetch);
        Ok(plan)
    }
}

impl Fetch {
    fn give_up(&self, problem: String) -> Result<Plan> {
        const IGNORED: &str = ", not transferring, ignored";
        if self.fail_on_missing {
            let mut plan = Plan::new(Outcome::default());
            plan.lacks(Failure::new(problem));
            return Ok(plan);
        }
        let message = format!("{}{IGNORED}", problem.trim_end_matches(IGNORED));
        Ok(Outcome::new(map! { "msg" => message, "file" => &*self.src }).into())
    }

    /// `src` may be made of what a host said, so it must not lead out of its folder.
    fn destination(&self, task: &Task) -> Result<PathBuf> {
        let dest =
            paths::join(&utf8::from_path(task.controller.playbook_dir()), &expand_user(&self.dest));
        let path = match (self.flat, self.dest.ends_with('/')) {
            (true, false) if utf8::to_path(&dest).is_dir() => {
                return Err(Failure::new(
                    "dest is an existing directory, use a trailing slash if you want to fetch src into that directory",
                ));
            }
            (true, false) => dest,
            (true, true) => below(&dest, paths::name(&self.src))?,
            (false, _) => below(&below(&dest, &task.host_name)?, &self.src)?,
        };
        Ok(utf8::to_path(&path))
    }
}

fn below(folder: &str, path: &str) -> Result<String> {
    let inner = normalize(path.trim_start_matches('/'));
    if [".", ".."].contains(&inner.split('/').next().unwrap_or_default()) {
        return Err(Failure::new(format!(
            "Detected directory traversal, expected to be contained in '{folder}' but got '{path}'"
        )));
    }
    Ok(paths::join(folder, &inner))
}

/// Gets the file into a new one beside its destination, and a large one piece by piece.
async fn download(host: &Reader, (src, size): (&str, u64), dest: &Path) -> Result<NamedTempFile> {
    let mut staged = local::blocking(dest, stage).await?;
    if size < PIECE as u64 {
        let gone = || Failure::new(format!("cannot read `{src}`: it is gone"));
        let content = host.read(Content(src.into())).await?.ok_or_else(gone)?;
        return local::blocking(dest, move |_| staged.write_all(&content).map(|()| staged)).await;
    }
    for index in 0.. {
        let words = [format!("if={src}"), format!("bs={PIECE}"), format!("skip={index}")];
        let dd = Command::new(["dd", "count=1", "iflag=fullblock"]).args(words);
        let piece = host.read(Probe(dd)).await?;
        let length = piece.require(format_args!("read `{src}`"))?.stdout.len();
        staged = local::blocking(dest, move |_| staged.write_all(&piece.stdout).map(|()| staged))
            .await?;
        if length < PIECE {
            break;
        }
    }
    Ok(staged)
}

/// An empty file beside `dest`, with the owners and mode that this has, or would get if it is new.
fn stage(dest: &Path) -> std::io::Result<NamedTempFile> {
    let folder = dest.parent().unwrap_or(dest);
    fs::create_dir_all(folder)?;
    let old = fs::metadata(dest).ok();
    let mode = Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 });
    let staged =
        tempfile::Builder::new().prefix(".converge-").permissions(mode).tempfile_in(folder)?;
    if let Some(old) = old {
        // Only root can give a file away. What the old group might do, another may not.
        _ = fchown(staged.as_file(), Some(old.uid()), None);
        let has_group = fchown(staged.as_file(), None, Some(old.gid())).is_ok();
        let mode = if has_group { old.mode() } else { old.mode() & !0o070 };
        staged.as_file().set_permissions(Permissions::from_mode(mode & 0o7777))?;
    }
    Ok(staged)
}
