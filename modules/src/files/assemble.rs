//! The `assemble` module.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use converge_host::read::{Algorithm, Entry, Inspect, Probe};
use converge_host::{Command, HostError, Output};
use converge_lang::regex::{Flags, Regex};
use converge_lang::{escapes, utf8};

use super::common::{
    FileAttributes, FileContent, ManagedFile, describe, local, paths, result_diff,
};
use crate::prelude::*;

/// FOLDER FORMAT: the metadata of its regular files, a NUL, and then all their bytes by name.
const READ_FRAGMENTS: &str = r#"CDPATH= cd -P -- "$1" || exit
format=$2
set --
for name in ./* ./.*; do [ ! -f "$name" ] || set -- "$@" "$name"; done
[ $# -gt 0 ] || exit 0
stat -L -c "$format" "$@" && printf '\0' && cat "$@""#;

/// Joins the files of a folder into one, in the order of their names.
#[derive(Params)]
#[module(name = "ansible.builtin.assemble")]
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
#[module(prefetchable, has_source)]
pub struct Assemble {
    /// The folder of fragments.
    src: String,
    /// The file to write.
    dest: HostPath,
    /// `src` is on the host. Otherwise it is in `files/`.
    #[param(default = "true")]
    remote_src: bool,
    /// Take only the fragments whose names match this.
    regexp: Option<String>,
    /// Leave out names that start with a dot.
    ignore_hidden: bool,
    /// A line to put between fragments, in which `\n` and the like are expanded.
    delimiter: Option<String>,
    /// Decrypt the fragments on the controller that are vaults.
    #[param(default = "true")]
    decrypt: bool,
    /// Keep the old content beside the file, under a name with the time in it.
    backup: bool,
    /// A command that must accept the new content first, with `%s` for its path.
    validate: Option<String>,
    #[param(flatten)]
    attributes: FileAttributes,
}

/// A file's name and content.
type Fragment = (String, Vec<u8>);

impl Module for Assemble {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let file = ManagedFile::new(&*self.dest).attributes(&self.attributes).follow(false);
        let file = file.backup(self.backup).validate(self.validate.as_deref());
        let (src, found, fragments) = if self.remote_src {
            let src = HostPath::expand(&task.host, &self.src).await?.0;
            let read = Probe(Command::script(READ_FRAGMENTS).args([&src, &Entry::format()]));
            let (found, folder, output) =
                task.host.read((file.compare(), Inspect(src.clone()), read)).await?;
            require_folder(&src, folder.followed().map(|stat| stat.is_directory()))?;
            let fragments =
                split_fragments(output.require(format_args!("read the files in {src}"))?);
            (src.clone(), found, fragments.ok_or_else(|| HostError::garbled(&src))?)
        } else {
            let folder = task.controller.find("files", &self.src)?;
            require_folder(&self.src, Some(folder.is_dir()))?;
            let src = folder.display().to_string();
            (src, task.host.read(file.compare()).await?, self.local_fragments(task, folder).await?)
        };
        let sources: Vec<_> = fragments.iter().map(|(name, _)| paths::join(&src, name)).collect();
        let whole = Arc::<[u8]>::from(self.join(fragments)?);
        let mut plan = Plan::new(Outcome::new(map! {
            "src" => &src,
            "dest" => &*self.dest,
            "checksum" => local::checksum_of(&whole, Algorithm::Sha1),
            "md5sum" => local::checksum_of(&whole, Algorithm::Md5),
        }));
        if self.remote_src {
            plan.predicted.values.set("msg", "OK");
            plan.sources = sources;
        }
        let content = FileContent::bytes(whole.clone());
        let changes = found.write(task, &mut plan, content).await?;
        if task.wants_diff && !self.remote_src {
            let diff = result_diff::replacement(plan.effects(), found.path(), &src)
                .unwrap_or_else(|| result_diff::unchanged(&whole, found.path(), &src));
            plan.predicted.values.set("diff", diff);
        }
        describe::once_applied(&mut plan, "backup_file", changes.backup);
        describe::path(&mut plan, &self.dest, found.stat());
        Ok(plan)
    }
}

impl Assemble {
    fn wants(&self, name: &str) -> Result<bool> {
        let regex = self.regexp.as_deref().map(|text| Regex::new(text, Flags::NONE)).transpose()?;
        let is_hidden = self.ignore_hidden && name.starts_with('.');
        Ok(!is_hidden && regex.map_or(Ok(true), |regex| regex.is_found(name))?)
    }

    async fn local_fragments(&self, task: &Task, folder: PathBuf) -> Result<Vec<Fragment>> {
        let list = |folder: &std::path::Path| fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>();
        let mut fragments = Vec::new();
        for entry in local::blocking(&folder, list).await? {
            let (name, path) = (utf8::from_path(entry.file_name()), entry.path());
            if path.is_file() && self.wants(&name)? {
                task.draw_on(&path);
                let mut bytes = local::blocking(&path, |path| fs::read(path)).await?;
                if self.decrypt && converge_lang::vault::is_encrypted(&bytes) {
                    bytes = task.controller.read(&path)?.to_vec();
                }
                fragments.push((name, bytes));
            }
        }
        Ok(fragments)
    }

    /// Each fragment and delimiter starts on a line of its own.
    fn join(&self, mut fragments: Vec<Fragment>) -> Result<Vec<u8>> {
        fragments.sort();
        let delimiter = unescape(self.delimiter.as_deref().unwrap_or_default());
        let mut whole = Vec::new();
        let mut previous_is_ended = None;
        for (name, bytes) in fragments {
            if !self.wants(&name)? {
                continue;
            }
            whole.extend((previous_is_ended == Some(false)).then_some(b'\n'));
            if previous_is_ended.is_some() && !delimiter.is_empty() {
                whole.extend(&*utf8::encode(&delimiter));
                whole.extend((!delimiter.ends_with('\n')).then_some(b'\n'));
            }
            previous_is_ended = Some(bytes.ends_with(b"\n"));
            whole.extend(bytes);
        }
        Ok(whole)
    }
}

fn require_folder(src: &str, is_folder: Option<bool>) -> Result<()> {
    match is_folder {
        Some(true) => Ok(()),
        Some(false) => Err(Failure::new(format!("Source ({src}) is not a directory"))),
        None => Err(Failure::new(format!("Source ({src}) does not exist"))),
    }
}

/// `None` unless the sizes add up, as when a fragment grew while it was read.
fn split_fragments(output: &Output) -> Option<Vec<Fragment>> {
    let mut parts = output.stdout.splitn(2, |byte| *byte == 0);
    let listing = utf8::decode(parts.next()?);
    let mut rest = parts.next().unwrap_or_default();
    let mut fragments = Vec::new();
    for record in listing.split_inclusive("//\n") {
        let entry = Entry::parse_all(record)?.pop()?;
        let (bytes, after) = rest.split_at_checked(entry.stat.size.try_into().ok()?)?;
        fragments.push((entry.path, bytes.to_vec()));
        rest = after;
    }
    rest.is_empty().then_some(fragments)
}

fn unescape(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, mut after)) = rest.split_once('\\') {
        plain += before;
        let escaped = [escapes::control, escapes::hexadecimal, escapes::octal]
            .iter()
            .find_map(|read| read(&mut after));
        if escaped.is_none() {
            after = after.strip_prefix('\\').unwrap_or(after);
        }
        plain.push(escaped.unwrap_or('\\'));
        rest = after;
    }
    plain + rest
}
