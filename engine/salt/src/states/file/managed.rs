//! `file.managed` and `file.serialize`, and putting one file in place.

use converge_contract::{Failure, Result};
use converge_host::read::{Algorithm, Content, Digest, Inspect, Inspected, Stat};
use converge_lang::{Map, Value, map, shell};
use sha2::{Digest as _, Sha256};

use super::attributes::Attributes;
use super::source::{self, Place, Source};
use super::{diff, path};
use crate::states::{Verdict, Work};
use crate::{data, render};

const LARGEST_DIFF: u64 = 1 << 20;

/// What is at a path, and its checksum.
pub type Seen = (Inspected, Option<String>);

pub fn look(path: &str) -> (Inspect, Digest) {
    (Inspect(path.into()), Digest(path.into(), Algorithm::Sha256))
}

pub fn managed(work: &Work) -> Result<Verdict> {
    let (step, path) = (work.step, path(work)?);
    let (seen, mut attributes) = (work.read(look(path))?, Attributes::of(work, &["mode"])?);
    if let Some(verdict) = obstacle(work, path, &seen) {
        return Ok(verdict);
    }
    let content = match step.get("source") {
        _ if seen.1.is_some() && !step.flag("replace", true) => None,
        Some(_)
            if ["contents", "contents_pillar", "contents_grains"]
                .iter()
                .any(|name| step.get(name).is_some()) =>
        {
            return Err(step.wrong("source", "left out if there are `contents`").into());
        }
        Some(_) => {
            let source = Source::require(work, &step.texts("source"))?;
            if attributes.keeps_mode {
                attributes.mode = source.mode(work)?;
            }
            if matches!(source.place, Place::Web)
                && step.get("template").is_none()
                && step.get("check_cmd").is_none()
            {
                return download(work, path, &seen, &source.url, &attributes);
            }
            Some(source::rendered(work, &source, path)?)
        }
        None => contents(work)?,
    };
    conclude(work, path, put(work, path, &seen, content, &attributes)?)
}

pub fn serialize(work: &Work) -> Result<Verdict> {
    let (step, path) = (work.step, path(work)?);
    let seen = work.read(look(path))?;
    if let Some(verdict) = obstacle(work, path, &seen) {
        return Ok(verdict);
    }
    let from_pillar =
        || data::traverse(&work.minion.pillar, &step.text("dataset_pillar")?, ":").cloned();
    let dataset = step
        .get("dataset")
        .or_else(from_pillar)
        .ok_or_else(|| step.wrong("dataset", "given, or be in the pillar"))?;
    let format =
        step.text("serializer").or(step.text("formatter")).unwrap_or("yaml".into()).to_lowercase();
    let options = if format == "json" {
        map! { "indent" => 2, "sort_keys" => true }
    } else {
        map! { "default_flow_style" => false }
    };
    let text = format!("{}\n", render::serialize(&format, &dataset, options)?);
    conclude(
        work,
        path,
        put(work, path, &seen, Some(text.into()), &Attributes::of(work, &["mode"])?)?,
    )
}

fn obstacle(work: &Work, path: &str, seen: &Seen) -> Option<Verdict> {
    match seen.0.followed() {
        None if !work.step.flag("create", true) => Some(Verdict::unchanged(format!(
            "File {path} is not present and is not set for creation"
        ))),
        Some(stat) if stat.is_directory() => {
            Some(Verdict::failed(format!("Specified target {path} is a directory")))
        }
        _ => None,
    }
}

fn conclude(work: &Work, path: &str, changes: Map) -> Result<Verdict> {
    let would = format!(
        "The file {path} is set to be changed\nNote: No changes made, actual changes may\nbe different due to other states."
    );
    Ok(match changes.is_empty() {
        true => Verdict::unchanged(format!("File {path} is in the correct state")),
        false => work.changed(changes, format!("File {path} updated"), would),
    })
}

fn contents(work: &Work) -> Result<Option<Vec<u8>>> {
    let step = work.step;
    let mut parts = step.get("contents").map(|contents| contents.one_or_many().to_vec());
    for (name, what, all) in [
        ("contents_pillar", "Pillar", &work.minion.pillar),
        ("contents_grains", "Grain", &work.minion.grains),
    ] {
        for key in step.texts(name) {
            let found = data::traverse(all, &key, ":")
                .ok_or_else(|| Failure::new(format!("{what} {key} does not exist")))?;
            parts.get_or_insert_default().extend_from_slice(found.one_or_many());
        }
    }
    let Some(parts) = parts else { return Ok(None) };
    if let [Value::Bytes(bytes)] = &parts[..] {
        return Ok(Some(bytes.to_vec()));
    }
    if parts.iter().any(|part| matches!(part, Value::Map(_) | Value::List(_))) {
        return Err(step.wrong("contents", "text, or a list of lines").into());
    }
    let lines: Vec<_> = parts.iter().map(Value::to_string).collect();
    let mut text = lines.join("\n");
    if text.is_empty() && !step.flag("allow_empty", true) {
        return Err(Failure::new("The contents are empty, and `allow_empty` is False"));
    }
    if step.flag("contents_newline", true) && !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    source::inline(work, text).map(Some)
}

/// Gives a file this content, or with `None` leaves that as it is. Returns the changes.
pub fn put(
    work: &Work,
    path: &str,
    (found, digest): &Seen,
    content: Option<Vec<u8>>,
    attributes: &Attributes,
) -> Result<Map> {
    let follows = work.step.flag("follow_symlinks", true);
    let stat =
        if follows { found.followed() } else { found.stat.as_ref().filter(|stat| !stat.is_link()) };
    let is_current = |content: &Vec<u8>| {
        stat.is_some() && digest.as_deref() == Some(&hex::encode(Sha256::digest(content)))
    };
    let mut changes = attributes.differences(stat);
    // A file that is only to exist may yet be made by another program.
    let replaces = found.stat.is_some() || (content.is_some() && work.step.flag("replace", true));
    let Some(content) =
        content.or(stat.is_none().then(Vec::new)).filter(|content| !is_current(content))
    else {
        let has_changed = !changes.is_empty() && attributes.apply(work, path, "file")?;
        return Ok(if has_changed { changes } else { Map::new() });
    };
    let mut old = None;
    match stat {
        Some(stat) => {
            old = comparable(work, path, stat, &content)?;
            changes.set("diff", "Replace large file");
            back_up(work, path)?;
        }
        None if !attributes.for_parents(work)?.provide_parent(work, path)? => {
            return Err(Failure::new("Parent directory not present"));
        }
        None if work.is_test => changes = map! { "newfile" => path },
        None => changes.set("diff", "New file"),
    }
    let arguments = map! {
        "dest" => path, "content" => Value::from_bytes(content.clone()), "follow" => follows,
        "validate" => validation(work)?, "force" => replaces,
    };
    let write = || work.change("copy", attributes.onto(arguments));
    match old {
        Some(old) => {
            let may_show = work.may_show(write)?;
            changes.set("diff", diff(work, &old, &content, may_show));
        }
        None => write()?,
    }
    Ok(changes)
}

/// `backup: minion` keeps the copy where Salt does. Beside the file it could be read as configuration.
fn back_up(work: &Work, path: &str) -> Result<()> {
    if !work.step.flag("backup", false) || work.is_test {
        return Ok(());
    }
    let settings = &work.minion.salt.settings;
    let root = settings.text("root_dir").filter(|_| settings.is_local).unwrap_or_default();
    let folder = format!("{root}/var/cache/salt/minion/file_backup");
    let copy =
        format!("{folder}{path}_{}", chrono::Local::now().format("%a_%b_%d_%H:%M:%S_%6f_%Y"));
    for (path, mode) in [(super::parent(&copy), None), (&*folder, Some("0700"))] {
        work.call_aside("file", map! { "path" => path, "state" => "directory", "mode" => mode })?;
    }
    work.call_aside(
        "copy",
        map! { "src" => path, "dest" => copy, "remote_src" => true, "mode" => "preserve" },
    )
    .map(drop)
}

/// The old content, unless it or the new is too large for a diff.
fn comparable(work: &Work, path: &str, stat: &Stat, new: &[u8]) -> Result<Option<Vec<u8>>> {
    let is_small = stat.is_file() && stat.size.max(new.len() as u64) <= LARGEST_DIFF;
    if is_small { work.read(Content(path.into())) } else { Ok(None) }
}

/// `check_cmd` gets the staged file as its last word.
fn validation(work: &Work) -> Result<Option<String>> {
    match work.step.get("check_cmd").filter(|_| work.step.state.takes("check_cmd")) {
        Some(Value::Str(line)) if !line.contains("%s") => {
            Ok(Some(format!("sh -c {} sh %s", shell::quote(&format!("{line} \"$1\"")))))
        }
        Some(_) => Err(work.step.wrong("check_cmd", "one command, without `%s`").into()),
        None => Ok(None),
    }
}

fn download(
    work: &Work,
    path: &str,
    seen: &Seen,
    url: &str,
    attributes: &Attributes,
) -> Result<Verdict> {
    let checksum = source::checksum(work)?;
    if !attributes.for_parents(work)?.provide_parent(work, path)? {
        return Err(Failure::new("Parent directory not present"));
    }
    // The module would replace a link, where Salt writes through it.
    let link = seen.0.link.as_ref().filter(|_| work.step.flag("follow_symlinks", true));
    let dest = link.and_then(|link| link.resolved.as_deref()).unwrap_or(path);
    let arguments = map! { "url" => url, "dest" => dest, "force" => checksum.is_none(), "checksum" => checksum };
    if work.step.flag("backup", false) {
        return Err(work.step.wrong("backup", "left out for a source on the web").into());
    }
    let has_changed = work.call("get_url", attributes.onto(arguments))?.changed;
    conclude(
        work,
        path,
        if has_changed {
            map! { "diff" => "Downloaded" }
        } else {
            Map::new()
        },
    )
}
