//! Where a file's content comes from: `salt://`, the host itself, or the web.

use std::path::PathBuf;

use converge_contract::{Failure, Result};
use converge_host::read::{Content, StatOf};
use converge_lang::source::read_bytes;
use converge_lang::{Diagnostic, Map, SourceFile, map};

use crate::data;
use crate::render::{Renderer, template};
use crate::states::Work;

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
    let bytes = source.bytes(work)?;
    match &source.place {
        _ if !work.step.flag("template", false) => Ok(bytes),
        Place::Served(path, env) => {
            render(work, env, &template(path, &bytes)?, &source.url, destination)
        }
        // What another machine holds is never run here.
        _ if !work.minion.salt.settings.is_local => {
            Err(work.step.wrong("source", "a `salt://` URL if it is a template").into())
        }
        _ => render(
            work,
            &work.step.env,
            &template(source.url.as_ref(), &bytes)?,
            &source.url,
            destination,
        ),
    }
}

/// Text in the step itself, rendered if the step has a `template`.
pub fn inline(work: &Work, text: String) -> Result<Vec<u8>> {
    match work.step.flag("template", false) {
        true => render(
            work,
            &work.step.env,
            &SourceFile::new(format!("(the text of {})", work.step.id), text),
            "",
            &work.step.name,
        ),
        false => Ok(text.into_bytes()),
    }
}

fn render(
    work: &Work,
    env: &str,
    file: &std::sync::Arc<SourceFile>,
    url: &str,
    destination: &str,
) -> Result<Vec<u8>> {
    work.in_earnest()?;
    let (step, renderer) = (work.step, Renderer::new(work.minion, env));
    if step.text("template").as_deref() != Some("jinja") {
        return Err(step.wrong("template", "`jinja`").into());
    }
    let mut variables = renderer.place(file.path(), &step.sls);
    let mode = step.text("mode").map(|mode| format!("{mode:0>4}"));
    variables.extend(map! { "name" => destination, "source" => url, "user" => step.get("user"), "group" => step.get("group"), "mode" => mode });
    let given = ["defaults", "context"].map(|name| step.get(name).unwrap_or(Map::new().into()));
    let given = data::merge(&given[0], &given[1], false);
    variables.extend(given.as_map().cloned().ok_or_else(|| step.wrong("context", "a mapping"))?);
    Ok(renderer.text(file, variables)?.into_bytes())
}

/// `source_hash` as `get_url` takes it. `None` only with `skip_verify`.
pub fn checksum(work: &Work) -> Result<Option<String>> {
    const LENGTHS: [(usize, &str); 6] = [
        (32, "md5"),
        (40, "sha1"),
        (56, "sha224"),
        (64, "sha256"),
        (96, "sha384"),
        (128, "sha512"),
    ];
    let step = work.step;
    let Some(written) = step.text("source_hash").filter(|_| !step.flag("skip_verify", false))
    else {
        let error =
            Diagnostic::invalid("a source on the web needs `source_hash`, or `skip_verify: True`")
                .at(&step.span);
        return if step.flag("skip_verify", false) { Ok(None) } else { Err(error.into()) };
    };
    let digits = written.rsplit('=').next().unwrap_or_default();
    let (sum, algorithm) = match written.contains("://") {
        true => (&*written, LENGTHS.iter().find(|(_, name)| written.to_lowercase().contains(name))),
        false => (digits, LENGTHS.iter().find(|(length, _)| *length == digits.len())),
    };
    let (_, algorithm) = algorithm.ok_or_else(|| {
        step.wrong("source_hash", "a checksum, or a URL that names its algorithm")
    })?;
    Ok(Some(format!("{algorithm}:{sum}")))
}
