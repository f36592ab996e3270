//! The one way a file gets content: stage beside it, set attributes, validate, sync, make sure
//! that the old file is as the plan found it, rename.

use std::path::Path;

use super::metadata::words;
use super::staging::Staging;
use super::{Attributes, Basis, FileChange, STALE, Source, Write, Writer, basis};
use crate::command::{operand, printf};
use crate::read::{Access, Stat};
use crate::{Command, HostError, Result};

/// Content up to this size travels inside the request; bash is slow with more.
const INLINE_LIMIT: usize = 16 * 1024;

pub(super) async fn write_file(host: &Writer, change: &FileChange, write: &Write) -> Result<()> {
    let in_place = write.allow_in_place && !folder_is_writable(host, &change.path).await?;
    let staging = staging(host, change, write, in_place).await?;
    let outcome = stage_and_commit(host, change, write, &staging, in_place).await;
    if let Err(HostError::Failed(_) | HostError::Rejected(_) | HostError::Stale(_)) = outcome {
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
    steps.extend(commit(change, write, &operand(staged), in_place));
    let output = host.script(format!(": {}", and_then(&steps))).await?;
    if output.status == STALE {
        return Err(HostError::Stale(change.path.clone()));
    }
    output.require(&action).map(drop)
}

/// The last steps. Nothing slow comes between the check and the rename.
fn commit(change: &FileChange, write: &Write, staged: &str, in_place: bool) -> Vec<String> {
    let (path, backup) = (operand(&change.path), write.backup.as_deref().map(operand));
    let function = match in_place {
        true if is_kernel_file(&change.path) => "_cv_pour",
        true => "_cv_overwrite",
        false => "_cv_commit",
    };
    let mut guarded = format!(
        "{} && {function} {staged} {path} {}",
        basis::check(change),
        words(&write.attributes)
    );
    let replaces_file = !in_place && change.before.as_ref().is_some_and(Stat::is_file);
    if let (true, Basis::Content(old), Some(new)) = (replaces_file, &change.basis, &write.sha256) {
        guarded = format!(
            "_cv_hold {staged} {path}; {guarded} && _cv_recheck {staged} {path} {old} {new}"
        );
    }
    let mut steps = Vec::from_iter((!in_place).then(|| format!("_cv_sync {staged}")));
    match backup {
        Some(backup) => steps.extend([
            format!("_cv_back_up {path} {backup}"),
            format!("{guarded} || _cv_withdraw $? {backup}"),
        ]),
        None => steps.push(guarded),
    }
    steps
}

fn and_then(steps: &[String]) -> String {
    steps.iter().map(|step| format!("&& {{ {step}; }} ")).collect()
}

fn is_kernel_file(path: &str) -> bool {
    path.starts_with("/proc/") || path.starts_with("/sys/")
}

async fn folder_is_writable(host: &Writer, path: &str) -> Result<bool> {
    let folder = path.rfind('/').map_or(".", |slash| &path[..=slash]);
    Ok(!is_kernel_file(path) && host.read(Access(folder.to_owned())).await?.writable)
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
    let open = format!("_cv_create {staged}");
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
    let Some(old) = change.before.as_ref().filter(|before| before.is_file()) else {
        let usual_mode = 0o666 & !host.login().await?.umask;
        return Ok(format!("_cv_label {path} {staged}; {}", set(staged, wanted, Some(usual_mode))));
    };
    if *wanted == Attributes::default() {
        return Ok(format!("{}; :", inherit(&path, staged, old, wanted)));
    }
    // The old attributes may let in more readers than the new ones. So the step from the one to
    // the other is made on an empty file, and the content gets only the outcome.
    let model = format!("{staged}.old");
    // A change of hands clears the set-id bits.
    let mode = (wanted.owner.is_some() || wanted.group.is_some()).then_some(old.mode);
    Ok(format!(
        "( _cv_create {model} ) && {{ {}; {}; }} && {{ {}; rm -f {model}; {}; }}",
        inherit(&path, &model, old, &Attributes::default()),
        set(&model, wanted, mode),
        inherit(&model, staged, old, wanted),
        set(staged, wanted, mode),
    ))
}

/// Copies the attributes of one file to another. They are those of `old`, apart from `changes`.
fn inherit(from: &str, to: &str, old: &Stat, changes: &Attributes) -> String {
    let attributes = Attributes {
        owner: Some(changes.owner.clone().unwrap_or(old.uid.to_string())),
        group: Some(changes.group.clone().unwrap_or(old.gid.to_string())),
        mode: Some(changes.mode.unwrap_or(old.mode)),
    };
    format!("_cv_inherit {from} {to} {}", words(&attributes))
}

fn set(file: &str, wanted: &Attributes, implied_mode: Option<u32>) -> String {
    let mut script = format!("_cv_dress {file} {}", words(wanted));
    if let Some(mode) = implied_mode.filter(|_| wanted.mode.is_none()) {
        script += &format!(" && {{ chmod {mode:o} {file} 2>/dev/null || :; }}");
    }
    script
}

async fn validate(host: &Writer, validator: &[String], staged: &str) -> Result<()> {
    let command = Command::new(validator.iter().map(|word| word.replace("%s", staged)));
    let output = host.run(command).await?;
    if output.succeeded() { Ok(()) } else { Err(HostError::Rejected(Box::new(output))) }
}
