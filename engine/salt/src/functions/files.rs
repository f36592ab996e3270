//! The `file` functions that only read.

use converge_host::Command;
use converge_host::read::{
    Access, Algorithm, Content, Digest, Entries, FileKind, FindGroup, FindUser, Inspect, Matches,
    Probe, RealPath, Stat, StatOf,
};
use converge_lang::library::{Arguments, paths};
use converge_lang::regex::{Flags, Regex, fnmatch};
use converge_lang::{Diagnostic, Map, Result, Value, map, utf8};

use super::{Function, only};
use crate::data;
use crate::render::Renderer;

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("file.access", |renderer, args| {
        let [path, mode] = args.bind(["path", "mode"])?;
        let path = path.text()?.to_string();
        let (stat, may) = renderer.minion.read((StatOf::target(&*path), Access(path)))?;
        Ok(match &*mode.text()? {
            "r" => may.readable,
            "w" => may.writable,
            "x" => may.executable,
            _ => stat.is_some(),
        }
        .into())
    }),
    ("file.basename", |_, args| Ok(only(args, "path")?.rsplit('/').next().into())),
    ("file.check_hash", |renderer, args| {
        let [path, wanted] = args.bind(["path", "file_hash"])?;
        let wanted = wanted.text()?;
        let sum = wanted.rsplit([':', '=']).next().unwrap_or_default();
        let by_length = ALGORITHMS.iter().find(|known| known.2 == sum.len());
        let Some((form, ..)) = by_length else { return Ok(false.into()) };
        Ok((digest(renderer, &path.text()?, form)?.as_deref() == Some(sum)).into())
    }),
    ("file.contains", |renderer, args| {
        holds(renderer, args, "text", |all, text| Ok(all.contains(text.trim())))
    }),
    ("file.contains_regex", |renderer, args| {
        holds(renderer, args, "regex", |all, pattern| {
            Regex::new(pattern, Flags::MULTILINE)?.is_found(all)
        })
    }),
    ("file.directory_exists", |renderer, args| is_kind(renderer, args, FileKind::Directory)),
    ("file.dirname", |_, args| {
        let path = only(args, "path")?;
        let head = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        Ok(Some(head.trim_end_matches('/')).filter(|rest| !rest.is_empty()).unwrap_or(head).into())
    }),
    ("file.file_exists", |renderer, args| is_kind(renderer, args, FileKind::File)),
    ("file.find", find),
    ("file.get_gid", |renderer, args| Ok(stats(renderer, args)?.take("gid").into())),
    ("file.get_group", |renderer, args| Ok(stats(renderer, args)?.take("group").into())),
    ("file.get_hash", |renderer, args| {
        let [path, form, _] = args.bind(["path", "form", "chunk_size"])?;
        let found = digest(renderer, &path.text()?, &form.text_or("sha256")?)?;
        Ok(found.ok_or(missing(&path.text()?))?.into())
    }),
    ("file.get_mode", |renderer, args| Ok(stats(renderer, args)?.take("mode").into())),
    ("file.get_sum", |renderer, args| {
        let [path, form] = args.bind(["path", "form"])?;
        let found = digest(renderer, &path.text()?, &form.text_or("sha256")?)?;
        Ok(found.unwrap_or("File not found".into()).into())
    }),
    ("file.get_uid", |renderer, args| Ok(stats(renderer, args)?.take("uid").into())),
    ("file.get_user", |renderer, args| Ok(stats(renderer, args)?.take("user").into())),
    ("file.gid_to_group", |renderer, args| {
        let gid = only(args, "gid")?;
        Ok(renderer
            .minion
            .read(FindGroup(gid.clone()))?
            .map_or(number(&gid), |group| group.name.into()))
    }),
    ("file.grep", |renderer, mut args| {
        let options = args.positional.split_off(args.positional.len().min(2));
        let [path, pattern] = args.bind(["path", "pattern"])?;
        let words = data::texts(&options.into()).join(" ");
        let command = Command::new(["grep"]).args(words.split_whitespace());
        let output =
            renderer.minion.read(Probe(command.args(["-e", &pattern.text()?, &path.text()?])))?;
        Ok(map! { "retcode" => output.status, "stdout" => output.stdout_text().trim_end(), "stderr" => output.stderr_text().trim_end() }.into())
    }),
    ("file.group_to_gid", |renderer, args| {
        Ok(renderer
            .minion
            .read(FindGroup(only(args, "group")?))?
            .map_or("".into(), |group| group.gid.into()))
    }),
    ("file.is_blkdev", |renderer, args| is_kind(renderer, args, FileKind::BlockDevice)),
    ("file.is_chrdev", |renderer, args| is_kind(renderer, args, FileKind::CharacterDevice)),
    ("file.is_fifo", |renderer, args| is_kind(renderer, args, FileKind::Pipe)),
    ("file.is_link", |renderer, args| {
        Ok(renderer.minion.read(Inspect(only(args, "path")?))?.link.is_some().into())
    }),
    ("file.join", |_, mut args| {
        let path = std::path::PathBuf::from_iter(args.rest().iter().map(Value::to_string));
        Ok((&*path.to_string_lossy()).into())
    }),
    ("file.lstat", |renderer, args| {
        let found = renderer.minion.read(StatOf::path(only(args, "path")?))?.map(|stat| {
            map! {
                "st_atime" => stat.accessed, "st_ctime" => stat.changed, "st_gid" => stat.gid,
                "st_mode" => (stat.kind as u32) << 12 | stat.mode, "st_mtime" => stat.modified,
                "st_nlink" => stat.links, "st_size" => stat.size, "st_uid" => stat.uid,
            }
        });
        Ok(found.unwrap_or_default().into())
    }),
    ("file.normpath", |_, args| Ok(paths::normalize(&only(args, "path")?).into())),
    ("file.pardir", |_, _| Ok("..".into())),
    ("file.path_exists_glob", |renderer, args| {
        Ok((!renderer.minion.read(Matches::new(only(args, "path")?))?.is_empty()).into())
    }),
    ("file.read", |renderer, args| {
        let [path, _] = args.bind(["path", "binary"])?;
        Ok(Value::from_bytes(content(renderer, &path.text()?)?))
    }),
    ("file.readdir", |renderer, args| {
        let entries = renderer.minion.read(Entries {
            path: only(args, "path")?,
            depth: Some(1),
            follow: false,
        })?;
        Ok([".", ".."].into_iter().chain(entries.iter().map(|entry| &*entry.path)).collect())
    }),
    ("file.readlink", |renderer, args| {
        let [path, resolves] = args.bind(["path", "canonicalize"])?;
        let link = renderer.minion.read(Inspect(path.text()?.to_string()))?.link;
        let link = link.ok_or(Diagnostic::invalid(format!("`{}` is no link", path.text()?)))?;
        Ok(link.resolved.filter(|_| resolves.flag(false)).unwrap_or(link.text).into())
    }),
    ("file.search", search),
    ("file.stats", |renderer, mut args| {
        let form = args.keyword("hash_type").optional_text()?;
        let mut about = stats(renderer, args)?;
        if let (Some(form), Some(path)) = (form, about.get("target")) {
            about.set("sum", digest(renderer, &path.to_string(), &form)?);
        }
        Ok(about.into())
    }),
    ("file.uid_to_user", |renderer, args| {
        let uid = only(args, "uid")?;
        Ok(renderer
            .minion
            .read(FindUser(uid.clone()))?
            .map_or(number(&uid), |user| user.name.into()))
    }),
    ("file.user_to_uid", |renderer, args| {
        Ok(renderer
            .minion
            .read(FindUser(only(args, "user")?))?
            .map_or("".into(), |user| user.uid.into()))
    }),
];

/// Each with the length of its sums.
const ALGORITHMS: [(&str, Algorithm, usize); 6] = [
    ("md5", Algorithm::Md5, 32),
    ("sha1", Algorithm::Sha1, 40),
    ("sha224", Algorithm::Sha224, 56),
    ("sha256", Algorithm::Sha256, 64),
    ("sha384", Algorithm::Sha384, 96),
    ("sha512", Algorithm::Sha512, 128),
];

/// Each with its word in `file.stats` and its letter in `file.find`.
const KINDS: [(FileKind, &str, &str); 7] = [
    (FileKind::File, "file", "f"),
    (FileKind::Directory, "dir", "d"),
    (FileKind::Link, "link", "l"),
    (FileKind::BlockDevice, "block", "b"),
    (FileKind::CharacterDevice, "char", "c"),
    (FileKind::Pipe, "pipe", "p"),
    (FileKind::Socket, "socket", "s"),
];

fn kind(stat: &Stat) -> (&'static str, &'static str) {
    KINDS.iter().find(|known| known.0 == stat.kind).map_or(("", ""), |known| (known.1, known.2))
}

fn number(text: &str) -> Value {
    text.parse().map_or(text.into(), Value::Int)
}

fn missing(path: &str) -> Diagnostic {
    Diagnostic::invalid(format!("there is no file `{path}`"))
}

pub fn content(renderer: &Renderer, path: &str) -> Result<Vec<u8>> {
    renderer.minion.read(Content(path.into()))?.ok_or_else(|| missing(path))
}

pub fn digest(renderer: &Renderer, path: &str, form: &str) -> Result<Option<String>> {
    let found = ALGORITHMS.iter().find(|known| known.0 == form);
    let (_, algorithm, _) =
        found.ok_or_else(|| Diagnostic::invalid(format!("there is no hash `{form}`")))?;
    renderer.minion.read(Digest(path.into(), *algorithm))
}

fn is_kind(renderer: &Renderer, args: Arguments, kind: FileKind) -> Result<Value> {
    let stat = renderer.minion.read(StatOf::target(only(args, "path")?))?;
    Ok(stat.is_some_and(|stat| stat.kind == kind).into())
}

fn holds(
    renderer: &Renderer,
    args: Arguments,
    name: &'static str,
    test: fn(&str, &str) -> Result<bool>,
) -> Result<Value> {
    let [path, wanted] = args.bind(["path", name])?;
    let Some(content) = renderer.minion.read(Content(path.text()?.to_string()))? else {
        return Ok(false.into());
    };
    Ok(test(&utf8::decode(&content), &wanted.required()?.to_string())?.into())
}

fn search(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [path, pattern, flags, _, may_lack, multiline] =
        args.bind(["path", "pattern", "flags", "bufsize", "ignore_if_missing", "multiline"])?;
    let Some(content) = renderer.minion.read(Content(path.text()?.to_string()))? else {
        return if may_lack.flag(false) { Ok(false.into()) } else { Err(missing(&path.text()?)) };
    };
    let flags = flags.or(8);
    let has = |name: &str, bit: i128| match flags.as_int() {
        Some(bits) => bits & bit != 0,
        None => data::texts(&flags).iter().any(|flag| flag.eq_ignore_ascii_case(name)),
    };
    let multiline = multiline.flag(false) || has("MULTILINE", 8);
    let flags = Flags { ignore_case: has("IGNORECASE", 2), multiline, dot_all: has("DOTALL", 16) };
    Ok(Regex::new(&pattern.text()?, flags)?.is_found(&utf8::decode(&content))?.into())
}

fn stats(renderer: &Renderer, args: Arguments) -> Result<Map> {
    let [path, follows] = args.bind(["path", "follow_symlinks"])?;
    let path = path.text()?.to_string();
    let (found, real) = renderer.minion.read((Inspect(path.clone()), RealPath(path.clone())))?;
    let target = found.link.and_then(|link| link.target).filter(|_| follows.flag(true));
    let mut about = describe(&target.or(found.stat).ok_or_else(|| missing(&path))?);
    about.set("target", real.unwrap_or(path));
    Ok(about)
}

fn describe(stat: &Stat) -> Map {
    map! {
        "inode" => stat.inode, "uid" => stat.uid, "gid" => stat.gid,
        "group" => stat.group.clone().map_or(stat.gid.into(), Value::from),
        "user" => stat.owner.clone().map_or(stat.uid.into(), Value::from),
        "atime" => stat.accessed, "mtime" => stat.modified, "ctime" => stat.changed,
        "size" => stat.size, "mode" => format!("{:04o}", stat.mode), "type" => kind(stat).0,
    }
}

/// Each path that fits a pattern and all below it, with its depth. A link has its target's metadata.
fn walk(
    renderer: &Renderer,
    pattern: &str,
    depth: Option<u32>,
) -> Result<Vec<(String, usize, Stat)>> {
    let minion = &renderer.minion;
    let trimmed = if pattern == "/" { pattern } else { pattern.trim_end_matches('/') };
    let tops = match pattern.contains(['*', '?', '[']) {
        true => minion.read(Matches::new(trimmed))?.into_iter().map(|top| top.path).collect(),
        false => vec![pattern.to_owned()],
    };
    let mut all = Vec::new();
    for (top, stat) in
        tops.iter().zip(minion.read(Vec::from_iter(tops.iter().map(StatOf::target)))?)
    {
        let Some(stat) = stat else { continue };
        if stat.is_directory() && depth != Some(0) {
            let start = format!("{}/", top.trim_end_matches('/'));
            let entries = minion.read(Entries { path: start.clone(), depth, follow: false })?;
            let place = |path: &str| (format!("{start}{path}"), path.split('/').count());
            all.extend(entries.into_iter().map(|entry| (place(&entry.path), entry.stat)));
        }
        all.push(((top.clone(), 0), stat));
    }
    let links = all
        .iter()
        .map(|((path, _), stat)| (stat.kind == FileKind::Link).then(|| StatOf::target(path)));
    let targets = minion.read(Vec::from_iter(links))?.into_iter().map(Option::flatten);
    Ok(all
        .into_iter()
        .zip(targets)
        .map(|(((path, depth), own), target)| (path, depth, target.unwrap_or(own)))
        .collect())
}

fn find(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [path, glob, any_case, regex, kinds, owner, group, grep, least, most, print] =
        args.bind([
            "path", "name", "iname", "regex", "type", "owner", "group", "grep", "mindepth",
            "maxdepth", "print",
        ])?;
    let compiled = |text: Option<std::sync::Arc<str>>| {
        text.map(|text| Regex::new(&text, Flags::NONE)).transpose()
    };
    let (regex, grep) = (compiled(regex.optional_text()?)?, compiled(grep.optional_text()?)?);
    let bound = |depth: &Value| depth.to_whole_number().and_then(|depth| u32::try_from(depth).ok());
    let mut found = Vec::new();
    for (path, depth, stat) in walk(renderer, &path.text()?, most.given().and_then(bound))? {
        let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let mut about = describe(&stat);
        let is_among = |given: Option<&Value>, keys: [&str; 2]| {
            given.is_none_or(|all| {
                let is_own =
                    |word: &str| keys.iter().any(|key| about.get(*key) == Some(&number(word)));
                all.to_string().split([',', ' ']).any(is_own)
            })
        };
        let fits = least.given().and_then(bound).is_none_or(|least| depth >= least as usize)
            && glob.given().is_none_or(|glob| fnmatch(&glob.to_string(), name))
            && any_case
                .given()
                .is_none_or(|glob| fnmatch(&glob.to_string().to_lowercase(), &name.to_lowercase()))
            && regex
                .as_ref()
                .map_or(Ok(true), |regex| regex.match_start(name).map(|found| found.is_some()))?
            && kinds.given().is_none_or(|kinds| kinds.to_string().contains(kind(&stat).1))
            && is_among(owner.given(), ["user", "uid"])
            && is_among(group.given(), ["group", "gid"]);
        let has_text = |grep: &Regex| {
            Result::<_>::Ok(
                stat.is_file() && grep.is_found(&utf8::decode(&content(renderer, &path)?))?,
            )
        };
        if fits && grep.as_ref().map_or(Ok(true), has_text)? {
            about.extend(map! { "path" => &path, "name" => name, "type" => kind(&stat).1, "mode" => stat.mode, "mtime" => stat.modified as i64 });
            found.push(printed(&about, &print.text_or("path")?)?);
        }
    }
    found.sort_by_cached_key(|row: &Value| data::texts(row));
    Ok(found.into())
}

fn printed(about: &Map, columns: &str) -> Result<Value> {
    let column = |name: &str| {
        about
            .get(name)
            .cloned()
            .ok_or_else(|| Diagnostic::invalid(format!("cannot print `{name}`")))
    };
    let mut row = columns
        .split([',', ' '])
        .filter(|name| !name.is_empty())
        .map(column)
        .collect::<Result<Vec<_>>>()?;
    Ok(if row.len() == 1 { row.remove(0) } else { row.into() })
}
