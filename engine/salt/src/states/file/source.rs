//! Where a file's content comes from: `salt://`, the host itself, or the web.

use std::path::PathBuf;

use converge_contract::{Failure, Result};
use converge_host::read::{Content, StatOf};
use converge_lang::node::has_template;
use converge_lang::source::read_bytes;
use converge_lang::{Diagnostic, Map, SourceFile, map, utf8};

use crate::data;
use crate::render::{Renderer, template};
use crate::states::{Work, arguments, cache};

pub struct Source {
    pub url: String,
    pub place: Place,
}

pub enum Place {
    /// A file in the roots of an environment.
    Served(PathBuf, String),
    Host(String),
    Web,
}

/// The name and the environment in a `salt://` URL.
pub fn served_name<'a>(work: &Work, url: &'a str) -> Option<(&'a str, String)> {
    let rest = url.strip_prefix("salt://")?;
    let usual = || (rest, work.step.text("saltenv").unwrap_or(work.step.env.clone()));
    Some(rest.split_once("?saltenv=").map_or_else(usual, |(name, env)| (name, env.into())))
}

impl Source {
    /// The first that exists. One on the web is taken to.
    pub fn find(work: &Work, urls: &[String]) -> Result<Option<Self>> {
        for url in urls {
            let on_host = url.strip_prefix("file://").unwrap_or(url);
            let place = match served_name(work, url) {
                Some((name, env)) => {
                    work.minion.salt.files.find(&env, name).map(|path| Place::Served(path, env))
                }
                None if on_host.starts_with('/') => {
                    work.read(StatOf::target(on_host))?.map(|_| Place::Host(on_host.into()))
                }
                None if url.starts_with("http://") || url.starts_with("https://") => {
                    Some(Place::Web)
                }
                None => {
                    return Err(work
                        .step
                        .wrong(
                            "source",
                            "a `salt://`, `file://` or `http(s)://` URL, or an absolute path",
                        )
                        .into());
                }
            };
            if let Some(place) = place {
                return Ok(Some(Self { url: url.clone(), place }));
            }
        }
        Ok(None)
    }

    pub fn require(work: &Work, urls: &[String]) -> Result<Self> {
        let missing = || {
            Failure::new(format!(
                "Source file {} not found in saltenv '{}'",
                urls.join(", "),
                work.step.env
            ))
        };
        Self::find(work, urls)?.ok_or_else(missing)
    }

    fn bytes(&self, work: &Work) -> Result<Vec<u8>> {
        work.in_earnest()?;
        match &self.place {
            Place::Served(path, _) => {
                work.draw_on_served(path);
                Ok(read_bytes(path)?)
            }
            Place::Host(path) => {
                work.draw_on(path);
                let content = work.read(Content(path.clone()))?;
                content.ok_or_else(|| Failure::new(format!("`{path}` is gone")))
            }
            Place::Web => Err(work
                .step
                .wrong("source", "in the roots or on the host here, and not on the web")
                .into()),
        }
    }

    pub fn mode(&self, work: &Work) -> Result<Option<u32>> {
        use std::os::unix::fs::PermissionsExt;
        Ok(match &self.place {
            Place::Served(path, _) => {
                path.metadata().ok().map(|about| about.permissions().mode() & 0o7777)
            }
            Place::Host(path) => work.read(StatOf::target(path))?.map(|stat| stat.mode),
            Place::Web => None,
        })
    }
}

pub fn fetch(work: &Work, url: &str) -> Result<Vec<u8>> {
    Source::require(work, &[url.into()])?.bytes(work)
}

/// The content for `destination`, rendered if the step has a `template`.
pub fn rendered(work: &Work, source: &Source, destination: &str) -> Result<Vec<u8>> {
    let (step, bytes) = (work.step, source.bytes(work)?);
    // The states that edit render their sources unasked.
    let is_usual = step.state.takes("sources") && !step.arguments.contains("template");
    let (file, env) = match &source.place {
        _ if !step.flag("template", is_usual) => return Ok(bytes),
        Place::Served(path, env) => (template(path, &bytes)?, env),
        _ if work.minion.salt.settings.is_local => {
            (template(source.url.as_ref(), &bytes)?, &step.env)
        }
        // What another machine holds is never run here.
        _ if is_usual && !has_template(&utf8::decode(&bytes)) => return Ok(bytes),
        _ => return Err(step.wrong("source", "a `salt://` URL if it is a template").into()),
    };
    let mut variables = arguments::for_template(step);
    variables.extend(map! { "source" => &source.url, "name" => destination });
    if let Some(all) = work.accumulators(destination) {
        variables.set("accumulator", all);
    }
    Ok(utf8::encode(&render(work, env, &file, variables)?).into_owned())
}

/// Text in the step itself, rendered if the step has a `template`.
pub fn inline(work: &Work, text: String) -> Result<String> {
    let step = work.step;
    if !step.flag("template", false) {
        return Ok(text);
    }
    let file = SourceFile::new(format!("(the text of {})", step.id), text);
    render(work, &step.env, &file, map! { "source" => "", "name" => &step.name })
}

fn render(work: &Work, env: &str, file: &std::sync::Arc<SourceFile>, own: Map) -> Result<String> {
    work.in_earnest()?;
    let (step, renderer) = (work.step, Renderer::new(work.minion, env));
    if step.text("template").is_some_and(|engine| engine != "jinja") {
        return Err(step.wrong("template", "`jinja`").into());
    }
    let mut variables = renderer.place(file.path(), &step.sls);
    let mode = step.text("mode").map(|mode| format!("{mode:0>4}"));
    variables
        .extend(map! { "user" => step.get("user"), "group" => step.get("group"), "mode" => mode });
    variables.extend(own);
    let given = ["defaults", "context"].map(|name| step.get(name).unwrap_or(Map::new().into()));
    let given = data::merge(&given[0], &given[1], false);
    variables.extend(given.as_map().cloned().ok_or_else(|| step.wrong("context", "a mapping"))?);
    Ok(renderer.text(file, variables)?)
}

const ALGORITHMS: [(usize, &str); 6] =
    [(32, "md5"), (40, "sha1"), (56, "sha224"), (64, "sha256"), (96, "sha384"), (128, "sha512")];

/// The `source_hash` for a URL, as `get_url` takes it. `None` if none is needed or, in a dry run, known.
pub fn checksum(work: &Work, url: &str) -> Result<Option<String>> {
    let step = work.step;
    let written = step.text("source_hash").filter(|written| !written.is_empty());
    let written = match written {
        _ if step.flag("skip_verify", false) => return Ok(None),
        None if step.flag("use_etag", false) => return Ok(None),
        None => {
            let message = "a source on the web needs `source_hash`, or `skip_verify: True`";
            return Err(Diagnostic::invalid(message).at(&step.span).into());
        }
        Some(written) => written,
    };
    let is_list = written.contains("://") || written.starts_with('/');
    let named = ALGORITHMS.iter().find(|(_, name)| written.to_lowercase().contains(name));
    let found = match named
        .filter(|_| written.starts_with("http") && step.get("source_hash_name").is_none())
    {
        // The module reads such a list by itself, in a dry run too.
        Some((_, algorithm)) => Some(format!("{algorithm}:{written}")),
        None if !is_list => sum_in(&written),
        None => match list_of_sums(work, written)? {
            Some(list) => find_sum(work, &list, url),
            None => return Ok(None),
        },
    };
    Ok(Some(
        found.ok_or_else(|| {
            step.wrong("source_hash", "a checksum, or a file that has the source's")
        })?,
    ))
}

fn list_of_sums(work: &Work, url: String) -> Result<Option<String>> {
    let source = Source::require(work, &[url])?;
    let bytes = match source.place {
        Place::Web => {
            work.read(cache::fresh(work, &source)?.map(|list| Content(list.path)))?.flatten()
        }
        _ => Some(source.bytes(work)?),
    };
    Ok(bytes.map(|bytes| utf8::decode(&bytes).into_owned()))
}

/// That of the line that names the file, or else the only one.
fn find_sum(work: &Work, list: &str, url: &str) -> Option<String> {
    let last_part = |path: &str| path.split('?').next()?.rsplit('/').next().map(String::from);
    let given = work.step.text("source_hash_name");
    let names =
        given.map_or(vec![last_part(url), last_part(&work.step.name)], |it| vec![last_part(&it)]);
    let is_its = |line: &&str| {
        line.split([' ', '\t', '*', '(', ')']).any(|word| names.contains(&last_part(word)))
    };
    let all: Vec<_> = list.lines().filter_map(sum_in).collect();
    list.lines().filter(is_its).find_map(sum_in).or(all.first().filter(|_| all.len() == 1).cloned())
}

fn sum_in(line: &str) -> Option<String> {
    let mut words =
        line.split([' ', '\t', '=', ':']).filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()));
    words.find_map(|digits| {
        let (_, algorithm) = ALGORITHMS.iter().find(|(length, _)| *length == digits.len())?;
        Some(format!("{algorithm}:{digits}"))
    })
}
