//! `file.managed` and `file.serialize`, and putting one file in place.

use std::collections::HashMap;

use base64::prelude::*;
use converge_contract::{Failure, Result};
use converge_host::read::{Algorithm, Content, Digest, Stat, StatOf};
use converge_lang::{Map, Value, map, shell};
use converge_modules::files::{FileContent, Found, Look, ManagedFile, Mode};

use super::attributes::{Attributes, file_changes};
use super::source::{self, Place, Source};
use super::{diff, encoding, path};
use crate::data;
use crate::states::{Verdict, Work, cache};

const LARGEST_DIFF: u64 = 1 << 20;

pub fn look(work: &Work, path: &str, attributes: &Attributes) -> Result<Look> {
    let file = ManagedFile::new(path).attributes(&attributes.resource());
    let file = file.follow(work.step.flag("follow_symlinks", true));
    Ok(file.validate(validation(work)?.as_deref()).compare())
}

/// Whether `replace: False` lets its content stay.
pub fn is_kept(work: &Work, found: &Found) -> bool {
    found.inspected.followed().is_some_and(Stat::is_file) && !work.step.flag("replace", true)
}

pub fn managed(work: &Work) -> Result<Verdict> {
    let (step, path) = (work.step, path(work)?);
    let mut attributes = Attributes::of(work, &["mode"])?;
    let seen = work.read(look(work, path, &attributes)?)?;
    if let Some(verdict) = obstacle(work, path, &seen) {
        return Ok(verdict);
    }
    if let Some(mask) = Attributes::of(work, &["umask"])?.mode.filter(|_| !seen.exists()) {
        attributes.mode = attributes.mode.or(Some(0o666 & !mask));
    }
    let content = match step.get("source") {
        _ if is_kept(work, &seen) => None,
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
    conclude(work, path, put(work, path, seen, content, &attributes)?)
}

pub fn decode(work: &Work) -> Result<Verdict> {
    let (step, path, attributes) = (work.step, path(work)?, Attributes::default());
    let from_pillar =
        || data::traverse(&work.minion.pillar, &step.text("contents_pillar")?, ":").cloned();
    let text = step.get("encoded_data").or_else(from_pillar).map(|text| text.to_string());
    let digits = text.map(|text| String::from_iter(text.split_whitespace()));
    let content = digits.and_then(|digits| BASE64_STANDARD.decode(digits).ok());
    let content =
        content.ok_or_else(|| step.wrong("encoded_data", "in Base64, or be in the pillar"))?;
    let sum = || Digest(path.into(), Algorithm::Md5);
    let (seen, old) = work.read((look(work, path, &attributes)?, sum()))?;
    if put(work, path, seen, Some(content), &attributes)?.is_empty() {
        return conclude(work, path, Map::new());
    }
    let changes = map! { "old" => old, "new" => work.read(sum())? };
    Ok(work.changed_quietly(changes, "File was updated.", "File is set to be updated."))
}

pub fn obstacle(work: &Work, path: &str, seen: &Found) -> Option<Verdict> {
    match seen.inspected.followed() {
        None if !work.step.flag("create", true) => Some(Verdict::unchanged(format!(
            "File {path} is not present and is not set for creation"
        ))),
        Some(stat) if stat.is_directory() => {
            Some(Verdict::failed(format!("Specified target {path} is a directory")))
        }
        _ => None,
    }
}

pub fn conclude(work: &Work, path: &str, changes: Map) -> Result<Verdict> {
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
            let found =
                data::traverse(all, &key, &step.text("contents_delimiter").unwrap_or(":".into()))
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
    encoding::encode(work, &source::inline(work, text)?).map(Some)
}

/// Gives a file this content, or with `None` leaves that as it is. Returns the changes.
pub fn put(
    work: &Work,
    path: &str,
    found: Found,
    content: Option<Vec<u8>>,
    attributes: &Attributes,
) -> Result<Map> {
    let found = found.with_mode(attributes.mode.map(Mode::Bits));
    // A link that is not to be followed makes way for a new file.
    let stat = found.stat().filter(|stat| !stat.is_link()).cloned();
    let is_current = |content: &Vec<u8>| found.holds(&FileContent::bytes(&content[..]));
    let Some(stat) = stat else {
        return create(work, path, found, content, attributes);
    };
    let Some(content) = content.filter(|content| !is_current(content)) else {
        return attributes.apply_to(work, found.path(), &stat);
    };
    let old = comparable(work, path, &stat, &content)?;
    back_up(work, path)?;
    write_showing(work, found, old, content, attributes)
}

fn create(
    work: &Work,
    path: &str,
    found: Found,
    content: Option<Vec<u8>>,
    attributes: &Attributes,
) -> Result<Map> {
    if !found.has_folder() && !attributes.for_parents(work)?.provide_parent(work, path)? {
        return Err(Failure::new("Parent directory not present"));
    }
    let (is_bare, content) = (content.is_none(), content.unwrap_or_default());
    if work.step.flag("new_file_diff", false) {
        return write_showing(work, found, Some(Vec::new()), content, attributes);
    }
    let all = create_all(work, vec![(found, content)], attributes)?;
    let mut changes = all.values().flat_map(data::flattened).collect::<Map>();
    if is_bare && changes.take("diff").is_some() {
        changes.set("new", format!("file {path} created"));
    }
    Ok(changes)
}

/// `old` is `None` if it is too large for a diff.
fn write_showing(
    work: &Work,
    found: Found,
    old: Option<Vec<u8>>,
    content: Vec<u8>,
    attributes: &Attributes,
) -> Result<Map> {
    let mut changes = Map::new();
    let may_show = work.may_show(|| {
        changes =
            write(work, vec![(found, content.clone())], attributes)?.pop().unwrap_or_default();
        Ok(())
    })?;
    let shown = old.map(|old| diff(work, &old, &content, may_show));
    changes.set("diff", shown.unwrap_or("Replace large file".into()));
    Ok(changes)
}

/// Makes files whose folders are there, with few requests. Returns the changes by path.
pub fn create_all(
    work: &Work,
    files: Vec<(Found, Vec<u8>)>,
    attributes: &Attributes,
) -> Result<Map> {
    if files.is_empty() {
        return Ok(Map::new());
    }
    let paths: Vec<_> = files.iter().map(|(found, _)| found.path().to_owned()).collect();
    write(work, files, attributes)?;
    let changes = of_new_file(work, &paths[0], attributes)?;
    let own = |path| {
        if work.is_test {
            map! { "newfile" => path }
        } else {
            changes.clone()
        }
    };
    Ok(paths.iter().map(|path| (path, own(path))).collect())
}

/// Salt starts from a private file, and lists the mode that the umask gives only for a `source`.
fn of_new_file(work: &Work, path: &str, attributes: &Attributes) -> Result<Map> {
    if work.is_test {
        return Ok(map! { "newfile" => path });
    }
    let lists_usual = work.step.get("source").is_some() && attributes.mode.is_none();
    let made = work.read(lists_usual.then(|| StatOf::target(path)))?.flatten();
    let is_given = work.step.get("mode").or(work.step.get("file_mode")).is_some();
    let mode = attributes.mode.filter(|_| is_given).or(made.map(|stat| stat.mode));
    let mut changes = Attributes { mode, ..attributes.clone() }.unlike_new(work, 0o600);
    changes.set("diff", "New file");
    Ok(changes)
}

/// Returns the attributes that come with each file's content.
fn write(work: &Work, files: Vec<(Found, Vec<u8>)>, attributes: &Attributes) -> Result<Vec<Map>> {
    let paths: Vec<_> = files.iter().map(|(found, _)| found.path().to_owned()).collect();
    let result = work.carry_out(|task, mut plan| async move {
        for (found, content) in files {
            found.write(&task, &mut plan, FileContent::bytes(content)).await?;
        }
        Ok(plan)
    });
    let result = work.excusing(result)?;
    let changes: HashMap<_, _> = file_changes(&result).map(|it| (&it.path, it)).collect();
    let listed = |path| changes.get(path).map(|change| attributes.listed(change));
    Ok(paths.iter().map(|path| listed(path).unwrap_or_default()).collect())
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
    // With `tmp_ext` that is a copy, in a folder from which no service reads its settings.
    const RENAME: &str = r#"folder=$(mktemp -d) || exit; trap 'rm -rf "$folder"' EXIT
        cp -p "$1" "$folder/file$ending" || exit; set -- "$folder/file$ending"; "#;
    match work.step.get("check_cmd").filter(|_| work.step.state.takes("check_cmd")) {
        Some(Value::Str(line)) if !line.contains("%s") => {
            let ending = work.step.text("tmp_ext").filter(|ending| !ending.is_empty());
            let start = ending
                .map(|it| format!("ending={}; {RENAME}", shell::quote(&it)))
                .unwrap_or_default();
            Ok(Some(format!("sh -c {} sh %s", shell::quote(&format!("{start}{line} \"$1\"")))))
        }
        Some(_) => Err(work.step.wrong("check_cmd", "one command, without `%s`").into()),
        None => Ok(None),
    }
}

fn download(
    work: &Work,
    path: &str,
    seen: &Found,
    url: &str,
    attributes: &Attributes,
) -> Result<Verdict> {
    let checksum = source::checksum(work, url)?;
    if !attributes.for_parents(work)?.provide_parent(work, path)? {
        return Err(Failure::new("Parent directory not present"));
    }
    // The module would replace a link, where Salt writes through it.
    let dest = seen.path();
    let arguments = map! { "url" => url, "dest" => dest, "force" => checksum.is_none(), "checksum" => checksum, "validate_certs" => work.step.get("verify_ssl") };
    if work.step.flag("backup", false) {
        return Err(work.step.wrong("backup", "left out for a source on the web").into());
    }
    if !work.call("get_url", attributes.onto(arguments))?.changed {
        return conclude(work, path, Map::new());
    }
    cache::try_download(work, url)?;
    let changes = match seen.exists() {
        true => map! { "diff" => "Downloaded" },
        false => of_new_file(work, path, attributes)?,
    };
    conclude(work, path, changes)
}
