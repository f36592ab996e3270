//! Functions that read the tree itself: `cp`, and those that render a file of it.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::Arc;

use converge_host::read::Content;
use converge_lang::library::{Argument, Arguments};
use converge_lang::source::read_bytes;
use converge_lang::{Diagnostic, Map, Result, SourceFile, Value, map};

use super::{Function, only};
use crate::config::BASE;
use crate::data;
use crate::render::{self, Pipe, Renderer, shared};

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("cp.envs", |renderer, _| Ok(renderer.minion.salt.files.environments().collect())),
    ("cp.get_file_str", |renderer, args| {
        let [url, env] = args.bind(["path", "saltenv"])?;
        Ok(content(renderer, &url.text()?, &env)?.map_or(false.into(), Value::from_bytes))
    }),
    ("cp.hash_file", |renderer, args| {
        let [url, env] = args.bind(["path", "saltenv"])?;
        let Some(bytes) = content(renderer, &url.text()?, &env)? else { return Ok("".into()) };
        let sum = shared("hash", Value::Bytes(bytes.into()), vec!["sha256".into()])?;
        Ok(map! { "hash_type" => "sha256", "hsum" => sum }.into())
    }),
    ("cp.list_master", |renderer, args| Ok(list(renderer, args, |path| !path.is_dir())?.into())),
    (
        "cp.list_master_dirs",
        |renderer, args| Ok(list(renderer, args, |path| path.is_dir())?.into()),
    ),
    ("cp.list_states", |renderer, args| {
        let files = list(renderer, args, |path| !path.is_dir())?;
        let names = files
            .iter()
            .filter_map(|name| name.strip_suffix("/init.sls").or(name.strip_suffix(".sls")));
        Ok(BTreeSet::from_iter(names.map(|name| name.replace('/', "."))).into_iter().collect())
    }),
    ("cp.stat_file", |renderer, args| {
        let [url, env, is_octal] = args.bind(["path", "saltenv", "octal"])?;
        let found = locate(renderer, &url.text()?, &env)?.and_then(|path| path.metadata().ok());
        Ok(match found.map(|about| about.permissions().mode()) {
            Some(mode) if is_octal.flag(true) => format!("{:04o}", mode & 0o7777).into(),
            mode => mode.into(),
        })
    }),
    ("defaults.get", defaults),
    ("jinja.import_json", |renderer, args| {
        rendered(renderer, &served(renderer, &only(args, "path")?)?, "jinja|json", Map::new())
    }),
    ("jinja.import_yaml", |renderer, args| {
        rendered(renderer, &served(renderer, &only(args, "path")?)?, "jinja|yaml", Map::new())
    }),
    ("pillar.file_exists", |renderer, args| {
        let [name, env] = args.bind(["path", "saltenv"])?;
        Ok(renderer.minion.salt.pillars.find(&env.text_or(BASE)?, &name.text()?).is_some().into())
    }),
    ("slsutil.dir_exists", |renderer, args| exists(renderer, args, |path| path.is_dir())),
    ("slsutil.file_exists", |renderer, args| exists(renderer, args, |path| path.is_file())),
    ("slsutil.findup", find_upwards),
    ("slsutil.path_exists", |renderer, args| exists(renderer, args, |_| true)),
    ("slsutil.renderer", render_any),
];

fn list(renderer: &Renderer, args: Arguments, keeps: fn(&PathBuf) -> bool) -> Result<Vec<String>> {
    let [env, prefix] = args.bind(["saltenv", "prefix"])?;
    let (all, prefix) =
        (renderer.minion.salt.files.list(&env.text_or(&renderer.env)?, "")?, prefix.text_or("")?);
    let wanted = all.into_iter().filter(|(name, path)| name.starts_with(&*prefix) && keeps(path));
    Ok(wanted.map(|(name, _)| name).collect())
}

fn exists(renderer: &Renderer, args: Arguments, test: fn(&PathBuf) -> bool) -> Result<Value> {
    let [name, env] = args.bind(["path", "saltenv"])?;
    let all = renderer.minion.salt.files.list(&env.text_or(BASE)?, "")?;
    Ok(all.get(&*name.text()?).is_some_and(test).into())
}

/// The file behind a `salt://` URL.
fn locate(renderer: &Renderer, url: &str, env: &Argument) -> Result<Option<PathBuf>> {
    let (name, env) = (url.trim_start_matches("salt://"), env.text_or(&renderer.env)?);
    let (name, env) = name.split_once("?saltenv=").unwrap_or((name, &env));
    Ok(renderer.minion.salt.files.find(env, name))
}

/// Of a file in the tree, or on the host.
fn content(renderer: &Renderer, url: &str, env: &Argument) -> Result<Option<Vec<u8>>> {
    match url.split_once("://") {
        Some(("salt", _)) => locate(renderer, url, env)?.map(|path| read_bytes(&path)).transpose(),
        Some(("file", path)) => renderer.minion.read(Content(path.into())),
        Some(_) => Err(Diagnostic::invalid("converge fetches nothing from the web for a template")),
        None => renderer.minion.read(Content(url.into())),
    }
}

fn lacking(name: &str) -> Diagnostic {
    Diagnostic::invalid(format!("there is no file `{name}`"))
}

fn served(renderer: &Renderer, name: &str) -> Result<Arc<SourceFile>> {
    render::source(
        &renderer.minion.salt.files.find(&renderer.env, name).ok_or_else(|| lacking(name))?,
    )
}

fn find_upwards(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [start, names, env] = args.bind(["startpath", "filenames", "saltenv"])?;
    let (start, names) = (start.text_or("")?, data::texts(&names.required()?));
    for folder in std::path::Path::new(&*start).ancestors() {
        for name in names.iter().map(|name| folder.join(name).to_string_lossy().into_owned()) {
            if renderer.minion.salt.files.find(&env.text_or(BASE)?, &name).is_some() {
                return Ok(name.into());
            }
        }
    }
    Err(Diagnostic::invalid(format!(
        "there is no `{}` in or above `{start}`",
        names.join("` or `")
    )))
}

/// `formula:a:b` is the entry `a:b` in `formula/defaults.yaml`.
fn defaults(renderer: &Renderer, args: Arguments) -> Result<Value> {
    let [key, default] = args.bind(["key", "default"])?;
    let key = key.text()?;
    let (folder, key) =
        key.split_once(':').map_or((&*key, None), |(folder, key)| (folder, Some(key)));
    for format in ["yaml", "json"] {
        if let Ok(file) =
            served(renderer, &format!("{}/defaults.{format}", folder.replace('.', "/")))
        {
            let all = render::deserialize(format, file.text())?;
            let found = key.map_or(Some(&all), |key| data::traverse(&all, key, ":"));
            return Ok(found.cloned().unwrap_or(default.or("")));
        }
    }
    Ok(default.or(""))
}

fn render_any(renderer: &Renderer, mut args: Arguments) -> Result<Value> {
    let mut variables =
        args.other_keywords(&["path", "string", "default_renderer", "saltenv"]).keywords;
    let context = variables.get("context").map(data::flattened);
    variables.extend(context.unwrap_or_default());
    let [url, text, pipe, env] = args.bind(["path", "string", "default_renderer", "saltenv"])?;
    let file = match url.optional_text()? {
        Some(url) if url.starts_with("salt://") => {
            render::source(&locate(renderer, &url, &env)?.ok_or_else(|| lacking(&url))?)?
        }
        Some(path) if renderer.minion.salt.settings.is_local => {
            render::source(path.as_ref().as_ref())?
        }
        Some(_) => return Err(Diagnostic::invalid("what another machine holds is never rendered")),
        None => SourceFile::new("(the text of slsutil.renderer)", &*text.text()?),
    };
    rendered(renderer, &file, &pipe.text_or("jinja|yaml")?, variables)
}

/// Through the renderers of the file's `#!` line, or else those of `pipe`.
fn rendered(
    renderer: &Renderer,
    file: &Arc<SourceFile>,
    pipe: &str,
    variables: Map,
) -> Result<Value> {
    let mut all = renderer.place("".as_ref(), "");
    all.extend(variables);
    let pipe = Pipe::of(file.clone(), Some(pipe), &renderer.minion.salt.settings)?;
    let result = renderer.through(pipe, &all)?.unrendered();
    Ok(if result.is_null() { Map::new().into() } else { result })
}
