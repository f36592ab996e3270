//! Requests from the controller, for lookups, inventories and Galaxy. They block.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::thread;
use std::time::Duration;

use converge_http::{HttpOptions, Policy, Redirects, Request, TlsCache, on_controller};
use converge_lang::{Diagnostic, Kind, Result, utf8};
use url::Url;

/// Each pause is a random number of seconds below one of these.
const PAUSES: [u64; 6] = [2, 4, 8, 16, 32, 40];

#[derive(Clone)]
pub struct Client {
    pub options: HttpOptions,
    pub redirects: Redirects,
    ca_path: Option<String>,
    tls: TlsCache,
}

pub struct Response {
    pub status: u16,
    url: Url,
    body: Vec<u8>,
}

pub type Headers = Vec<(String, String)>;

pub fn parse_url(text: &str) -> Result<Url> {
    Url::parse(text).map_err(|error| Diagnostic::invalid(format!("`{text}` is not a URL: {error}")))
}

impl Client {
    /// `ca_path` has the certificates to trust in place of the system's.
    pub fn new(validate_certs: bool, ca_path: Option<&Path>, seconds: u32) -> Self {
        let mut options = HttpOptions::default().validate_certs(validate_certs);
        (options.timeout, options.http_agent) = (Some(seconds), "converge".into());
        (options.use_netrc, options.decompress, options.force_basic_auth) = (false, false, true);
        let ca_path = ca_path.and_then(|path| std::path::absolute(path).ok());
        let ca_path = ca_path.map(utf8::from_path);
        Self { options, redirects: Redirects::Safe, ca_path, tls: TlsCache::default() }
    }

    pub fn get(&self, url: &Url, headers: &Headers) -> Result<Response> {
        self.send(url, headers, Request::get(url.as_str()))
    }

    pub fn post_form(&self, url: &Url, fields: &[(&str, &str)]) -> Result<Response> {
        let form =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let (method, body) = ("POST".into(), Some(form.into()));
        let kind = ("Content-Type".into(), "application/x-www-form-urlencoded".into());
        self.send(url, &vec![kind], Request { method, body, ..Request::get(url.as_str()) })
    }

    fn send(&self, url: &Url, headers: &Headers, request: Request) -> Result<Response> {
        // A server's links must not lead to the controller's files.
        if !["http", "https"].contains(&url.scheme()) {
            return Err(failure(url, "only http and https are supported"));
        }
        let Self { mut options, redirects, ca_path, tls } = self.clone();
        options.headers = headers.iter().cloned().collect();
        let answer = on_controller(|here| async move {
            let mut client = converge_http::Client::new(&here, &options);
            (client.redirects, client.tls) = (Policy::Private(redirects), tls);
            client.ca_path = ca_path.as_deref();
            client.send(request).await
        });
        let response = answer.map_err(|error| error.message.clone()).flatten();
        let response = response.map_err(|why| failure(url, &why))?;
        Ok(Response {
            status: response.status.unwrap_or_default(),
            body: response.body.bytes().map_err(|error| failure(url, &error.message))?,
            url: parse_url(&response.url)?,
        })
    }
}

impl Response {
    /// The body of a success. A 404 is an error of the kind `NotFound`.
    pub fn bytes(self) -> Result<Vec<u8>> {
        let error = || failure(&self.url, &format!("HTTP status {}", self.status));
        match self.status {
            200..300 => Ok(self.body),
            404 => Err(error().with_kind(Kind::NotFound)),
            _ => Err(error()),
        }
    }
}

/// Repeats a request while the server is busy, is late or breaks off.
pub fn with_retries(request: impl Fn() -> Result<Response>) -> Result<Response> {
    for limit in PAUSES {
        match request() {
            Ok(response) if [429, 502, 520].contains(&response.status) => {}
            Err(error)
                if ["Connection failure", "timed out"]
                    .iter()
                    .any(|w| error.message.contains(w)) => {}
            outcome => return outcome,
        }
        thread::sleep(Duration::from_secs(RandomState::new().hash_one(limit) % limit));
    }
    request()
}

/// Leaves out the parts of the address that may be secret.
fn failure(url: &Url, cause: &str) -> Diagnostic {
    let server = &url[url::Position::BeforeHost..url::Position::AfterPath];
    Diagnostic::invalid(format!("cannot fetch `{}://{server}`: {cause}", url.scheme()))
}
