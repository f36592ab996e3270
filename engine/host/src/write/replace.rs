//! The one way a file gets content: stage beside it, set attributes, validate, sync, rename.

use std::path::Path;

use super::metadata::words;
use super::staging::Staging;
use super::{Attributes, FileChange, Source, Write, Writer};
use crate::command::{operand, printf};
use crate::read::Access;
use crate::{Command, HostError, Result};

/// Content up to this size travels inside the request; bash is slow with more.
const INLINE_LIMIT: usize = 16 * 1024;

pub(super) async fn write_file(host: &Writer, change: &FileChange, write: &Write) -> Result<()> {
    let in_place = write.allow_in_place && !folder_is_writable(host, &change.path).await?;
    let staging = staging(host, change, write, in_place).await?;
    let outcome = stage_and_commit(host, change, write, &staging, in_place).await;
    if let Err(HostError::Failed(_) | HostError::Rejected(_)) = outcome {
        host.script(format!("_cv_temporary={}; _cv_discard", operand(&staging.path))).await?;
    }
    outcome
}

async fn stage_and_commit(
    host: &Writer,
    change: &FileChange,
    write: &Write,
    staging: &Staging,
    in_place: bool,
) -> Result<()> {
    let staged = &staging.path;
    let action = format!("write `{}`", change.path);
    let mut steps = Vec::new();
    steps.extend(stage(host, &write.content, staging, &action).await?);
    if !in_place {
        steps.push(dress(host, change, &write.attributes, &operand(staged)).await?);
    }
    if let Some(validator) = &write.validate {
        host.script(format!(": {}", and_then(&steps))).await?.require(&action)?;
        steps.clear();
        validate(host, validator, staged).await?;
    }
    let path = operand(&change.path);
    // Where owner and mode cannot be set, a backup with the content will do.
    let back_up = |backup: String| {
        format!("cp -p {path} {backup} || cmp -s {path} {backup} || ! rm -f {backup}")
    };
    steps.extend(write.backup.as_deref().map(operand).map(back_up));
    let commit = if in_place { "_cv_overwrite" } else { "_cv_commit" };
    steps.push(format!("{commit} {} {path} {}", operand(staged), words(&write.attributes)));
    host.script(format!(": {}", and_then(&steps))).await?.require(&action).map(drop)
}

fn and_then(steps: &[String]) -> String {
    steps.iter().map(|step| format!("&& {{ {step}; }} ")).collect()
}

async fn folder_is_writable(host: &Writer, path: &str) -> Result<bool> {
    let is_kernel_file = path.starts_with("/proc/") || path.starts_with("/sys/");
    let folder = path.rfind('/').map_or(".", |slash| &path[..=slash]);
    Ok(!is_kernel_file && host.read(Access(folder.to_owned())).await?.writable)
}

/// Some validators go by a file's extension, so it is kept for them and for nobody else.
async fn staging(
    host: &Writer,
    change: &FileChange,
    write: &Write,
    in_place: bool,
) -> Result<Staging> {
    let extension = Path::new(&change.path).extension().filter(|_| write.validate.is_some());
    let extension = extension.and_then(|extension| extension.to_str()).unwrap_or("tmp");
    Staging::beside(if in_place { "/tmp/" } else { &change.path }, extension, &*host.login().await?)
}

/// Uploads large content now. For the rest, returns the step that writes it.
async fn stage(
    host: &Writer,
    content: &Source,
    Staging { path, sweep }: &Staging,
    action: &str,
) -> Result<Option<String>> {
    let staged = operand(path);
    let remember = format!("{sweep}; _cv_temporary={staged}");
    // With `set -C` the file is created exclusively, and never through a planted link.
    let open = format!("set -C; umask 077; command exec >{staged}");
    let inline = |fill: String| Ok(Some(format!("{remember}; ( {open} && {fill} )")));
    let (payload, size): (Box<dyn tokio::io::AsyncRead + Send + Unpin>, _) = match content {
        Source::Host(path) => return inline(format!("cat {}", operand(path))),
        Source::Bytes(bytes) if bytes.len() <= INLINE_LIMIT => return inline(printf(bytes)),
        Source::Bytes(bytes) => (Box::new(&bytes[..]), bytes.len() as u64),
        Source::Controller(path) => {
            let unreadable =
                |e| HostError::failed(format!("cannot read `{}`: {e}", path.display()));
            let file = tokio::fs::File::open(path).await.map_err(unreadable)?;
            let size = file.metadata().await.map_err(unreadable)?.len();
            (Box::new(file), size)
        }
    };
    let (mut shell, _change) = host.session().write().await?;
    shell.upload(&remember, &open, payload, size).await?.require(action)?;
    Ok(None)
}

/// The step that gives the staged file its attributes. Only those that were asked for must work:
/// a user cannot give a file away, and some file systems fix owner and mode.
async fn dress(
    host: &Writer,
    change: &FileChange,
    wanted: &Attributes,
    staged: &str,
) -> Result<String> {
    let path = operand(&change.path);
    let (start, implied_mode) = match change.before.as_ref().filter(|before| before.is_file()) {
        Some(old) => {
            let kept = Attributes {
                owner: wanted.owner.is_none().then(|| old.uid.to_string()),
                group: wanted.group.is_none().then(|| old.gid.to_string()),
                mode: Some(old.mode),
            };
            // A change of hands clears the set-id bits.
            let changes_hands = wanted.owner.is_some() || wanted.group.is_some();
            (
                format!("_cv_inherit {path} {staged} {}", words(&kept)),
                changes_hands.then_some(old.mode),
            )
        }
        None => (format!("_cv_label {path} {staged}"), Some(0o666 & !host.login().await?.umask)),
    };
    let mut script = format!("{start}; _cv_dress {staged} {}", words(wanted));
    if let Some(mode) = implied_mode.filter(|_| wanted.mode.is_none()) {
        script += &format!(" && {{ chmod {mode:o} {staged} 2>/dev/null || :; }}");
    }
    Ok(script)
}

async fn validate(host: &Writer, validator: &[String], staged: &str) -> Result<()> {
    let command = Command::new(validator.iter().map(|word| word.replace("%s", staged)));
    let output = host.run(command).await?;
    if output.succeeded() { Ok(()) } else { Err(HostError::Rejected(Box::new(output))) }
}
