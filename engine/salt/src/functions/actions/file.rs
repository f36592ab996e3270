//! The `file.*` functions that change something.

use converge_contract::{Failure, Result};
use converge_host::read::{Content, StatOf};
use converge_lang::library::Arguments;
use converge_lang::{Map, Value, map, utf8};

use super::{Action, as_state, changing};
use crate::functions::only;
use crate::states::{Work, parent};

pub const ACTIONS: &[Action] = &[
    changing("file.mkdir", |work, args| make_folder(work, args, "dir_path", |path| path)),
    changing("file.makedirs", |work, args| {
        make_folder(work, args, "path", parent).map(|_| Value::Null)
    }),
    changing("file.remove", |work, args| {
        Ok((!work.bring_about("file.absent", &only(args, "path")?, Map::new())?.is_empty()).into())
    }),
    changing("file.touch", |work, args| as_state(work, "file.touch", args, "name", &[])),
    changing("file.symlink", symlink),
    changing("file.copy", copy),
    changing("file.rename", rename),
    changing("file.move", rename),
    changing("file.chown", |work, args| {
        let [path, user, group] = args.bind(["path", "user", "group"])?;
        set(work, path.required()?, map! { "owner" => user.value, "group" => group.value })
    }),
    changing("file.chgrp", |work, args| {
        let [path, group] = args.bind(["path", "group"])?;
        set(work, path.required()?, map! { "group" => group.required()? })
    }),
    changing("file.set_mode", |work, args| {
        let [path, mode] = args.bind(["path", "mode"])?;
        let mode = format!("{:0>4}", mode.required()?.to_string());
        set(work, path.required()?, map! { "mode" => &mode }).map(|_| mode.into())
    }),
    changing("file.write", |work, args| write(work, args, false)),
    changing("file.append", |work, args| write(work, args, true)),
    changing("file.replace", replace),
    changing("cp.get_file", get_file),
];

/// A folder that is there stays as it is.
fn make_folder(
    work: &Work,
    args: Arguments,
    first: &'static str,
    choose: fn(&str) -> &str,
) -> Result<Value> {
    let [path, user, group, mode] = args.bind([first, "user", "group", "mode"])?;
    let path = path.required()?.to_string();
    if work.read(StatOf::target(choose(&path)))?.is_none_or(|stat| !stat.is_directory()) {
        let wish = map! { "user" => user.value, "group" => group.value, "mode" => mode.value, "makedirs" => true };
        work.bring_about("file.directory", choose(&path), wish)?;
    }
    Ok(true.into())
}

fn symlink(work: &Work, args: Arguments) -> Result<Value> {
    let [target, path, force] = args.bind(["src", "path", "force"])?;
    let (target, path) = (target.required()?, path.required()?.to_string());
    if work.read(StatOf::path(&path))?.is_some_and(|stat| !stat.is_link()) {
        return Err(Failure::new(format!("`{path}` exists, and is no link")));
    }
    work.bring_about(
        "file.symlink",
        &path,
        map! { "target" => target, "force" => force.flag(false) },
    )
    .map(|_| true.into())
}

fn copy(work: &Work, args: Arguments) -> Result<Value> {
    let [from, to, recurse, replaces] = args.bind(["src", "dst", "recurse", "remove_existing"])?;
    let (from, to) = (from.required()?.to_string(), to.required()?.to_string());
    let is_folder = work.read(StatOf::target(&from))?.is_some_and(|stat| stat.is_directory());
    if is_folder && !recurse.flag(false) {
        return Err(Failure::new(format!(
            "`{from}` is a folder, which only `recurse=True` copies"
        )));
    }
    if is_folder && replaces.flag(false) {
        work.bring_about("file.absent", &to, Map::new())?;
    }
    let from = if is_folder { format!("{}/", from.trim_end_matches('/')) } else { from };
    work.call(
        "copy",
        map! { "src" => from, "dest" => to, "remote_src" => true, "mode" => "preserve" },
    )
    .map(|_| true.into())
}

/// A file is replaced, and a folder never.
fn rename(work: &Work, args: Arguments) -> Result<Value> {
    let [from, to] = args.bind(["src", "dst"])?;
    let (from, to) = (from.required()?.to_string(), to.required()?.to_string());
    let (source, present) = work.read((StatOf::path(&from), StatOf::path(&to)))?;
    if source.is_none() {
        return Err(Failure::new(format!("there is no `{from}`")));
    }
    if present.is_some_and(|stat| stat.is_directory()) {
        return Err(Failure::new(format!("`{to}` is a folder; give the new path in full")));
    }
    work.bring_about("file.rename", &to, map! { "source" => from, "force" => true })
        .map(|_| true.into())
}

fn set(work: &Work, path: Value, mut attributes: Map) -> Result<Value> {
    for value in attributes.values_mut().filter(|value| !value.is_null()) {
        *value = value.to_string().into();
    }
    attributes.set("path", path);
    work.call("file", attributes).map(|_| Value::Null)
}

fn write(work: &Work, mut args: Arguments, appends: bool) -> Result<Value> {
    let has_path = !args.positional.is_empty() && !args.keywords.contains_key("path");
    let mut lines = args.positional.split_off(usize::from(has_path));
    lines.extend(args.keyword("args").value.iter().flat_map(|more| more.one_or_many().to_vec()));
    let path = only(args, "path")?;
    let found = work.read(Content(path.clone()))?;
    let old = found
        .or((!appends).then(Vec::new))
        .ok_or_else(|| Failure::new(format!("there is no file `{path}`")))?;
    let mut new = if appends { old.clone() } else { Vec::new() };
    new.extend(new.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
    for line in &lines {
        new.extend_from_slice(&utf8::encode(&format!("{line}\n")));
    }
    work.rewrite(&path, &old, Some(new))?;
    Ok(format!("Wrote {} lines to \"{path}\"", lines.len()).into())
}

fn replace(work: &Work, mut args: Arguments) -> Result<Value> {
    let mut keywords = args.other_keywords(&["path", "pattern", "repl"]).keywords;
    let [path, pattern, replacement] = args.bind(["path", "pattern", "repl"])?;
    keywords.extend(map! { "pattern" => pattern.required()?, "repl" => replacement.required()? });
    let changes = work.bring_about("file.replace", &path.required()?.to_string(), keywords)?;
    Ok(changes.get("diff").cloned().unwrap_or("".into()))
}

fn get_file(work: &Work, args: Arguments) -> Result<Value> {
    let [source, path, env, makedirs] = args.bind(["path", "dest", "saltenv", "makedirs"])?;
    let wish = map! { "source" => source.required()?, "saltenv" => env.value, "makedirs" => makedirs.flag(false) };
    let path = path.required()?;
    work.bring_about("file.managed", &path.to_string(), wish).map(|_| path)
}
