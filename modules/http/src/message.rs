//! Requests and responses, however they travel.

use converge_contract::paths;
use converge_host::read::Stat;
use hyper::body::Bytes;
use url::Url;

use super::{Body, Cookies};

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

    pub(super) fn remove(&mut self, name: &str) {
        self.headers.retain(|header| !header.0.eq_ignore_ascii_case(name));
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
    pub body: Body,
}

impl Response {
    pub(super) fn new(
        request: &Request,
        status: Option<u16>,
        reason: &str,
        headers: Headers,
        body: Body,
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

pub(super) fn is_gzipped(headers: &Headers) -> bool {
    headers
        .iter()
        .any(|(name, value)| name == "content-encoding" && value.eq_ignore_ascii_case("gzip"))
}

pub(super) fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
