//! Requests and responses, however they travel.

use std::io::Write;
use std::sync::Arc;

use converge_host::read::Stat;
use flate2::write::MultiGzDecoder;
use hyper::body::Bytes;
use url::Url;

use super::Problem;
use crate::files::paths;
use crate::network::download::{Download, Storage, storage_failure};
use crate::prelude::*;

type Headers = Vec<(String, String)>;

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Headers,
    pub body: Option<Bytes>,
}

impl Request {
    pub fn get(url: &str) -> Self {
        Self { method: "GET".into(), url: url.into(), headers: Vec::new(), body: None }
    }

    pub fn has(&self, name: &str) -> bool {
        self.headers.iter().any(|header| header.0.eq_ignore_ascii_case(name))
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.remove(name);
        self.headers.push((name.into(), value.into()));
    }

    pub fn add_unless_given(&mut self, name: &str, value: &str) {
        if !self.has(name) {
            self.set(name, value);
        }
    }

    /// Asks for content only if it is newer than the file, or with `force` for it past any cache.
    pub fn set_freshness(&mut self, file: Option<&Stat>, force: bool) {
        let modified = file.filter(|stat| stat.is_file()).map(|stat| stat.modified as i64);
        if force {
            self.set("Cache-Control", "no-cache");
        } else if let Some(time) = modified.and_then(|at| chrono::DateTime::from_timestamp(at, 0)) {
            self.set("If-Modified-Since", &time.format("%a, %d %b %Y %H:%M:%S GMT").to_string());
        }
    }

    pub(super) fn redirect(&mut self, to: &Url, status: Option<u16>, dropped: &[String]) {
        self.url = to.to_string();
        dropped.iter().for_each(|name| self.remove(name));
        if !matches!(status, Some(307 | 308)) {
            self.body = None;
            ["Content-Type", "Content-Length"].into_iter().for_each(|name| self.remove(name));
            if self.method == "POST" || (self.method != "HEAD" && status != Some(301)) {
                self.method = "GET".into();
            }
        }
    }

    fn remove(&mut self, name: &str) {
        self.headers.retain(|header| !header.0.eq_ignore_ascii_case(name));
    }
}

#[derive(Choice, Clone, Copy)]
pub enum Redirects {
    #[choice("all", "yes")]
    All,
    #[choice("none", "no")]
    None,
    Safe,
    Urllib2,
}

impl Redirects {
    pub(super) fn allow(self, request: &Request, status: Option<u16>) -> bool {
        let is_safe = ["GET", "HEAD"].contains(&request.method.as_str());
        match (self, status) {
            (Self::None, _) => false,
            (Self::Urllib2, Some(301..=303)) => is_safe || request.method == "POST",
            (_, Some(301..=303 | 307 | 308)) => is_safe || matches!(self, Self::All),
            _ => false,
        }
    }
}

pub struct Response {
    /// `None` for protocols other than HTTP.
    pub status: Option<u16>,
    reason: String,
    /// With names in lower case.
    pub headers: Headers,
    /// Where it came from, after any redirects.
    pub url: String,
    pub cookies: Cookies,
    pub body: Download,
}

impl Response {
    pub(super) fn new(
        request: &Request,
        status: Option<u16>,
        reason: &str,
        headers: Headers,
        body: Download,
    ) -> Self {
        let (url, cookies) = (request.url.clone(), Cookies::default());
        Self { status, reason: reason.to_owned(), headers, url, cookies, body }
    }

    pub fn is_success(&self) -> bool {
        matches!(self.status, None | Some(200..300))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers.iter().filter(move |header| header.0 == name).map(|header| header.1.as_str())
    }

    pub fn message(&self) -> String {
        match self.status.filter(|_| !self.is_success()) {
            Some(status) => format!("HTTP Error {status}: {}", self.reason),
            None => {
                format!("OK ({} bytes)", self.all("content-length").next().unwrap_or("unknown"))
            }
        }
    }

    pub fn location(&self, base: &Url) -> Option<Url> {
        base.join(self.all("location").next()?).ok()
    }

    /// The name that the server suggests, else the URL's. It never leads out of a folder.
    pub fn file_name(&self) -> String {
        let parameters = self.all("content-disposition").flat_map(|value| value.split(';'));
        let suggested = parameters.filter_map(|p| p.trim().strip_prefix("filename=")).last();
        let name = suggested.map(|name| paths::name(name.trim_matches('"')));
        name.filter(|name| !["", ".", ".."].contains(name))
            .map_or_else(|| Self::name_in(&self.url), str::to_owned)
    }

    pub fn name_in(url: &str) -> String {
        let url = Url::parse(url).ok();
        let name = url.as_ref().map(|url| paths::name(url.path())).filter(|name| !name.is_empty());
        name.unwrap_or("index.html").to_owned()
    }
}

/// The cookies that one request and its redirects were given: domain, name and value.
#[derive(Default)]
pub struct Cookies(Vec<(String, String, String)>);

impl Cookies {
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(_, name, value)| (name.as_str(), value.as_str()))
    }

    pub fn header<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
        pairs.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ")
    }

    pub(super) fn take_from(&mut self, response: &Response, url: &Url) {
        let domain = url.host_str().unwrap_or_default();
        let pairs = response.all("set-cookie").filter_map(|c| c.split(';').next()?.split_once('='));
        for (name, value) in pairs {
            self.0.retain(|cookie| (cookie.0.as_str(), cookie.1.as_str()) != (domain, name.trim()));
            self.0.push((domain.into(), name.trim().into(), value.trim().into()));
        }
    }

    pub(super) fn add_to(&self, request: &mut Request, url: &Url) {
        let own = self.0.iter().filter(|cookie| Some(cookie.0.as_str()) == url.host_str());
        let header = Self::header(own.map(|(_, name, value)| (name.as_str(), value.as_str())));
        if !header.is_empty() {
            request.add_unless_given("Cookie", &header);
        }
    }
}

/// Collects a body on the controller, as it arrives.
pub(super) enum Spool {
    Plain(Storage),
    Gzipped { decoder: Box<MultiGzDecoder<Storage>>, is_empty: bool },
}

impl Spool {
    pub fn new(is_gzipped: bool) -> Self {
        let storage = Storage::Memory(Vec::new());
        match is_gzipped {
            true => {
                Self::Gzipped { decoder: Box::new(MultiGzDecoder::new(storage)), is_empty: true }
            }
            false => Self::Plain(storage),
        }
    }

    pub fn holding(bytes: &[u8], is_gzipped: bool) -> Result<Download, Problem> {
        let mut spool = Self::new(is_gzipped);
        spool.push(bytes)?;
        spool.finish()
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        match self {
            Self::Gzipped { decoder, is_empty } => {
                *is_empty &= bytes.is_empty();
                decoder.write_all(bytes).map_err(Problem::while_connected)
            }
            Self::Plain(storage) => Ok(storage.write_all(bytes).map_err(storage_failure)?),
        }
    }

    pub fn finish(self) -> Result<Download, Problem> {
        Ok(Download(Arc::new(match self {
            Self::Plain(storage) => storage,
            Self::Gzipped { is_empty: true, .. } => Storage::Memory(Vec::new()),
            Self::Gzipped { decoder, .. } => decoder.finish().map_err(Problem::while_connected)?,
        })))
    }
}

pub(super) fn is_gzipped(headers: &Headers) -> bool {
    headers
        .iter()
        .any(|(name, value)| name == "content-encoding" && value.eq_ignore_ascii_case("gzip"))
}

pub(super) fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
