//! Writes as one script.

use converge_lang::shell::{join, quote};
use converge_ops::shell::printf;
use converge_ops::{
    Attributes, BString, ByteSlice, Cause, Content, Dress, Error, Expected, FileKind, LinkTarget,
    Metadata, Output, Placement, Replace, Time, Write,
};

use super::source::{guarded, operand, word};

/// The status of a script that has found a path otherwise than expected, and has left it alone.
pub const STALE: i32 = 75;

pub fn script(writes: &[Write], umask: u32) -> String {
    let mut script = String::new();
    for write in writes {
        if let Write::Stage { staged, .. } = write {
            script += &remember(staged);
        }
    }
    // Outside the subshell, so that a session asks only once.
    if writes.iter().any(|write| matches!(write, Write::Sync(_))) {
        script += "_cv_know_sync; ";
    }
    script += "( export LC_ALL=C\n";
    for (index, write) in writes.iter().enumerate() {
        script += &format!("{{ {}; }} || _cv_fail $? {index}\n", guarded(step(write, umask)));
    }
    script += "); _cv_conclude $?";
    if matches!(writes.last(), Some(Write::Replace(_) | Write::Discard)) {
        script += " && _cv_staged=''";
    }
    script
}

/// Notes a staged file in the shell itself, which removes it when it ends.
pub fn remember(staged: &[u8]) -> String {
    format!("_cv_staged=$_cv_staged{}; ", quote(&format!(" {0} {0}.old", operand(staged))))
}

/// Makes a staged file, and points a subshell's stdout there.
pub fn create(staged: &[u8]) -> String {
    guarded(format!("{{ _cv_sweep {0}; _cv_create {0}; }}", operand(staged)))
}

pub fn failure(output: &Output) -> Option<(usize, Error)> {
    let index = output.stdout.to_str_lossy().trim().parse().unwrap_or(0);
    match output.status {
        0 => None,
        STALE => Some((index, Cause::Stale.into())),
        _ => Some((index, complaint(output))),
    }
}

pub fn complaint(output: &Output) -> Error {
    match output.stderr.to_str_lossy().trim() {
        "" => Error::other(format!("exit status {}", output.status)),
        said => Error::other(said),
    }
}

fn step(write: &Write, umask: u32) -> String {
    match write {
        Write::Stage { staged, content: Content::Bytes(bytes) } => {
            format!("( {} && {} )", create(staged), printf(bytes))
        }
        Write::Stage { staged, content: Content::File(source) } => {
            format!("( {} && cat {} )", create(staged), operand(source))
        }
        Write::Dress(wish) => dress(wish, umask),
        Write::Sync(staged) => {
            let paths: Vec<_> = staged.iter().map(|path| operand(path)).collect();
            format!("_cv_sync {}", paths.join(" "))
        }
        Write::Replace(wish) => replace(wish),
        Write::Discard => "_cv_discard".to_owned(),
        Write::MakeFolder { path, attributes } => make_folder(&operand(path), attributes, umask),
        Write::Link { path, staged, target, expected } => link(path, staged, target, expected),
        Write::Remove { path, expected: None } => format!("rm -rf {}", operand(path)),
        Write::Remove { path, expected: Some(expected) } => {
            let (check, path) = (check(path, expected), operand(path));
            format!("_cv_expect_nothing {path} || {{ {check} && rm -rf {path}; }}")
        }
        Write::SetAttributes { path, found, attributes } => {
            set_attributes(&operand(path), found.map(|found| found.kind), attributes)
        }
        Write::SetTimes { path, accessed, modified } => touch(&operand(path), *accessed, *modified),
    }
}

/// The step that fails with [`STALE`] unless the path is as expected.
fn check(path: &[u8], expected: &Expected) -> String {
    let path = operand(path);
    match expected {
        Expected::Nothing => format!("_cv_expect_nothing {path}"),
        Expected::Found(found @ Metadata { uid, gid, .. }, sha256) => {
            let content = sha256.as_ref().map(|sum| format!(" && _cv_expect_content {path} {sum}"));
            let mode = found.raw_mode();
            format!("_cv_expect_stat {path} %f:%u:%g {mode:x}:{uid}:{gid}")
                + &content.unwrap_or_default()
        }
        Expected::Untouched { inode, size, modified } => {
            format!("_cv_expect_stat {path} %i:%s:%Y {inode}:{size}:{modified}")
        }
        Expected::EmptyFolder => format!("_cv_expect_empty {path}"),
    }
}

fn replace(wish: &Replace) -> String {
    let (staged, path) = (operand(&wish.staged), operand(&wish.path));
    let function = match wish.placement {
        Placement::Rename => "_cv_commit",
        Placement::Overwrite => "_cv_overwrite",
        Placement::Pour => "_cv_pour",
    };
    let (check, attributes) = (check(&wish.path, &wish.expected), words(&wish.attributes));
    let mut step = format!("{check} && {function} {staged} {path} {attributes}");
    // The check and the rename are two programs, so an edit is checked once more afterwards.
    if let (Placement::Rename, Expected::Found(found, Some(old)), Some(new)) =
        (wish.placement, &wish.expected, &wish.sha256)
        && found.kind == FileKind::File
    {
        step =
            format!("_cv_hold {staged} {path}; {step} && _cv_recheck {staged} {path} {old} {new}");
    }
    match wish.backup.as_ref().map(|backup| operand(backup)) {
        Some(backup) => {
            format!(
                "_cv_back_up {path} {backup} && {{ {{ {step}; }} || _cv_withdraw $? {backup}; }}"
            )
        }
        None => step,
    }
}

fn dress(Dress { staged, path, old, wanted }: &Dress, umask: u32) -> String {
    let (staged, path) = (operand(staged), operand(path));
    let Some(old) = old else {
        return format!(
            "_cv_label {path} {staged}; {}",
            set(&staged, wanted, Some(0o666 & !umask))
        );
    };
    if *wanted == Attributes::default() {
        return inherit(&path, &staged, old, wanted);
    }
    // The old attributes may let in more readers than the new ones. So the step from the one to
    // the other is made on an empty file, and the content gets only the outcome.
    let model = format!("{staged}.old");
    // A change of hands clears the set-id bits.
    let mode = wanted.changes_hands().then_some(old.mode);
    // Its extended attributes can be copied only while it can be read.
    let readable = Attributes { mode: wanted.mode.map(|mode| mode | 0o400), ..wanted.clone() };
    format!(
        "( _cv_create {model} ) && {} && {} && {} && rm -f {model} && {}",
        inherit(&path, &model, old, &Attributes::default()),
        set(&model, &readable, mode),
        inherit(&model, &staged, old, wanted),
        set(&staged, wanted, mode),
    )
}

/// Copies the attributes of one file to another. They are those of `old`, apart from `changes`.
fn inherit(from: &str, to: &str, old: &Metadata, changes: &Attributes) -> String {
    let attributes = Attributes {
        owner: Some(changes.owner.clone().unwrap_or(old.uid.to_string())),
        group: Some(changes.group.clone().unwrap_or(old.gid.to_string())),
        mode: Some(changes.mode.unwrap_or(old.mode)),
    };
    format!("_cv_inherit {from} {to} {}", words(&attributes))
}

fn set(file: &str, wanted: &Attributes, implied_mode: Option<u32>) -> String {
    let mut script = format!("_cv_attributes {file} {}", words(wanted));
    if let Some(mode) = implied_mode.filter(|_| wanted.mode.is_none()) {
        script += &format!(" && {{ chmod {mode:o} {file} 2>/dev/null || :; }}");
    }
    script
}

fn make_folder(path: &str, wanted: &Attributes, umask: u32) -> String {
    // It gets the rest of its mode only once it has its owners.
    let mode = wanted.mode.map(|mode| format!("-m {:o}", mode & 0o1777 & !umask));
    let mode = mode.unwrap_or_default();
    let make = format!("_cv_mkdir {path} {mode}");
    if *wanted == Attributes::default() {
        return make;
    }
    format!("{make} && {}", set_attributes(path, Some(FileKind::Directory), wanted))
}

fn set_attributes(path: &str, kind: Option<FileKind>, wanted: &Attributes) -> String {
    let mut steps = Vec::new();
    if wanted.changes_hands() {
        steps.push(format!("_cv_require_owners {}", words(wanted)));
    }
    steps.extend(kind.map(|kind| format!("_cv_expect_kind {path} {:x}", kind as u32)));
    if let Some(mode) = wanted.mode.filter(|_| wanted.changes_hands()) {
        steps.push(format!("_cv_narrow {path} {mode:o}"));
    }
    steps.push(format!("_cv_attributes {path} {}", words(wanted)));
    steps.join(" && ")
}

fn link(path: &BString, staged: &[u8], target: &LinkTarget, expected: &Expected) -> String {
    let (check, path, staged) = (check(path, expected), operand(path), operand(staged));
    let make = match target {
        LinkTarget::Symbolic(text) => format!("ln -sT -- {}", word(text)),
        LinkTarget::Hard(source) => format!("ln -T {}", operand(source)),
    };
    if *expected == Expected::Nothing {
        // If another is quicker, it is the second check that fails.
        return format!("_cv_sweep {staged}; {check} && {make} {path} || {{ {check} && false; }}");
    }
    format!(
        "_cv_sweep {staged}; {make} {staged} && \
         {{ {check} && _cv_place_link {staged} {path}; _cv_status=$?; rm -f {staged}; (exit $_cv_status); }}"
    )
}

fn touch(path: &str, accessed: Option<Time>, modified: Option<Time>) -> String {
    let one = |which, time| match time {
        None => ":".to_owned(),
        Some(Time::Now) => format!("touch -c {which} {path}"),
        Some(Time::Epoch(seconds)) => format!("touch -c {which} -d @{seconds} {path}"),
    };
    match (accessed, modified) {
        // Only this form is open to anyone who may write the file, and not to its owner alone.
        (Some(Time::Now), Some(Time::Now)) => format!("touch -c {path}"),
        _ => format!("{} && {}", one("-a", accessed), one("-m", modified)),
    }
}

/// The last three arguments of `_cv_attributes`.
fn words(attributes: &Attributes) -> String {
    let mode = attributes.mode.map(|mode| format!("{mode:o}"));
    let given = [&attributes.owner, &attributes.group, &mode];
    join(given.map(|word| word.as_deref().unwrap_or_default()))
}
