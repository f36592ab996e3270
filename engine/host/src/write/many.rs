//! Many new small files in one request, with a few processes for all of them.
//!
//! They are staged under their own names in a private folder beside their places, so that one `mv`
//! can rename each into place.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use converge_lang::shell::quote;

use super::staging::Staging;
use super::{FileAction, FileChange, Source, Write, Writer, basis};
use crate::command::{operand, printf};
use crate::{Login, Result};

/// Of content, for one request.
const REQUEST_SIZE: usize = 1 << 20;
/// Keeps each command line well under the smallest limit on arguments.
const REQUEST_FILES: usize = 500;

struct NewFile<'a> {
    folder: &'a str,
    name: &'a str,
    content: &'a [u8],
    write: &'a Write,
    change: &'a FileChange,
}

impl<'a> NewFile<'a> {
    fn of(change: &'a FileChange) -> Option<Self> {
        let FileAction::Write(write) = &change.action else { return None };
        let Source::Bytes(content) = &write.content else { return None };
        let (folder, name) = change.path.split_at(change.path.rfind('/')? + 1);
        let is_plain =
            change.before.is_none() && write.validate.is_none() && write.backup.is_none();
        (is_plain && content.len() <= REQUEST_SIZE / 16).then_some(Self {
            folder,
            name,
            content,
            write,
            change,
        })
    }
}

/// How many of the first changes can be made together.
pub(super) fn count(changes: &[FileChange]) -> usize {
    let mut size = 0;
    let files = changes.iter().take(REQUEST_FILES).map_while(NewFile::of);
    files
        .take_while(|file| {
            size += file.content.len();
            size <= REQUEST_SIZE
        })
        .count()
}

/// Returns false if it did not work. Writing each by itself then finds out why, or copes.
pub(super) async fn write(host: &Writer, changes: &[FileChange]) -> Result<bool> {
    let files: Vec<_> = changes.iter().filter_map(NewFile::of).collect();
    Ok(host.script(script(&files, &*host.login().await?)?).await?.succeeded())
}

fn script(files: &[NewFile], login: &Login) -> Result<String> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    files.iter().for_each(|file| folders.entry(file.folder).or_default().push(file));
    let (mut sweeps, mut stages, mut fills, mut moves) =
        <(String, String, String, String)>::default();
    // By the command that sets them, in the order to run those.
    let mut attributes = BTreeMap::<_, String>::new();
    for (folder, files) in folders {
        let Staging { path: stage, sweep } = Staging::beside(folder, "tmp", login)?;
        _ = write!(sweeps, "{sweep}; ");
        _ = write!(stages, " {}", operand(&stage));
        for file in &files {
            _ = write!(moves, "{} && ", basis::check(file.change));
        }
        moves += "mv -f";
        for NewFile { name, content, write, .. } in files {
            let (staged, wanted) = (operand(&format!("{stage}/{name}")), &write.attributes);
            let path = operand(&format!("{folder}{name}"));
            _ = writeln!(fills, "{} >{staged} || exit; _cv_label {path} {staged}", printf(content));
            let mode = format!("{:o}", wanted.mode.unwrap_or(0o666 & !login.umask));
            let settings = [
                ("chown", wanted.owner.as_ref()),
                ("chgrp", wanted.group.as_ref()),
                ("chmod", Some(&mode)),
            ];
            for (rank, (program, value)) in settings.into_iter().enumerate() {
                let Some(value) = value else { continue };
                _ = write!(
                    attributes.entry((rank, format!("{program} -- {}", quote(value)))).or_default(),
                    " {staged}"
                );
            }
            _ = write!(moves, " {staged}");
        }
        _ = write!(moves, " {} && ", operand(folder));
    }
    let attributes: String =
        attributes.iter().map(|((_, command), paths)| format!("{command}{paths} && ")).collect();
    let clean_up = format!("rm -rf{stages}");
    // A default ACL outranks the umask.
    Ok(format!(
        "{sweeps}( trap {} EXIT; trap 'exit 1' HUP PIPE TERM; umask 077; mkdir{stages} && chmod go={stages} || exit\n\
         {fills}{attributes}_cv_sync -f{stages} && {moves}: )",
        quote(&clean_up)
    ))
}
