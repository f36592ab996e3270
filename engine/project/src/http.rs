//! Requests from the controller, for the `url` lookup and for Galaxy servers.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_lang::{Diagnostic, Kind, Result};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use url::Url;

const MAX_REDIRECTS: usize = 10;

pub struct Options<'a> {
    pub ignore_certs: bool,
    /// A file of certificates to trust in place of the system's.
    pub ca_path: Option<&'a Path>,
    pub use_proxy: bool,
    pub timeout: Duration,
    pub follow_redirects: bool,
    /// Headers that are left out after a redirect.
    pub unredirected: Vec<String>,
}

pub struct Client {
    agent: ureq::Agent,
    follow_redirects: bool,
    unredirected: Vec<String>,
}

pub struct Response {
    pub status: u16,
    url: Url,
    body: ureq::Body,
}

pub type Headers = Vec<(String, String)>;

impl Options<'_> {
    pub fn new(ignore_certs: bool, timeout: Duration) -> Self {
        let unredirected = Vec::new();
        Self {
            ignore_certs,
            ca_path: None,
            use_proxy: true,
            timeout,
            follow_redirects: true,
            unredirected,
        }
    }
}

pub fn basic_login(user: &str, password: &str) -> (String, String) {
    let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
    ("Authorization".into(), format!("Basic {encoded}"))
}

pub fn parse_url(text: &str) -> Result<Url> {
    Url::parse(text).map_err(|error| Diagnostic::invalid(format!("`{text}` is not a URL: {error}")))
}

impl Client {
    pub fn new(options: Options) -> Self {
        let roots = match options.ca_path {
            Some(path) => rustls_native_certs::load_certs_from_paths(Some(path), None),
            None => rustls_native_certs::load_native_certs(),
        };
        let roots = roots.certs.iter().map(|root| Certificate::from_der(root).to_owned());
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but SSH uses it already"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(provider)
            .root_certs(RootCerts::from(roots))
            .disable_verification(options.ignore_certs);
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(ureq::Proxy::try_from_env().filter(|_| options.use_proxy))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(options.timeout))
            .timeout_per_read(Some(options.timeout));
        let Options { follow_redirects, unredirected, .. } = options;
        Self { agent: config.build().new_agent(), follow_redirects, unredirected }
    }

    /// Credentials never follow a redirect to another server.
    pub fn get(&self, first: &Url, headers: &Headers) -> Result<Response> {
        let (mut url, mut headers) = (first.clone(), headers.clone());
        for _ in 0..=MAX_REDIRECTS {
            let request = self.agent.get(url.as_str());
            let request =
                headers.iter().fold(request, |with, (name, text)| with.header(name, text));
            let reply = request.call().map_err(|error| failure(&url, &error))?;
            let next =
                reply.headers().get("location").and_then(|to| url.join(to.to_str().ok()?).ok());
            match next.filter(|_| self.follow_redirects && reply.status().is_redirection()) {
                Some(next) => url = next,
                None => return Ok(Response::new(url, reply)),
            }
            headers.retain(|(name, _)| {
                !self.unredirected.iter().any(|dropped| dropped.eq_ignore_ascii_case(name))
                    && (url.origin() == first.origin()
                        || !name.eq_ignore_ascii_case("authorization"))
            });
        }
        Err(failure(first, &"too many redirects"))
    }

    pub fn post_form(&self, url: &Url, fields: &[(&str, &str)]) -> Result<Response> {
        let reply = self.agent.post(url.as_str()).send_form(fields.iter().copied());
        Ok(Response::new(url.clone(), reply.map_err(|error| failure(url, &error))?))
    }
}

impl Response {
    fn new(url: Url, reply: ureq::http::Response<ureq::Body>) -> Self {
        Self { status: reply.status().as_u16(), url, body: reply.into_body() }
    }

    /// The body of a success. A 404 is an error of the kind `NotFound`.
    pub fn bytes(self) -> Result<Vec<u8>> {
        if !(200..300).contains(&self.status) {
            let error = failure(&self.url, &format!("HTTP status {}", self.status));
            return Err(if self.status == 404 { error.with_kind(Kind::NotFound) } else { error });
        }
        let mut bytes = Vec::new();
        let read = self.body.into_reader().read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| failure(&self.url, &error))
    }
}

/// Leaves out the parts of the address that may be secret.
fn failure(url: &Url, cause: &dyn std::fmt::Display) -> Diagnostic {
    let origin = url.origin().ascii_serialization();
    Diagnostic::invalid(format!("cannot fetch `{origin}{}`: {cause}", url.path()))
}
