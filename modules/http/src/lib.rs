//! HTTP from a host's side of the network. To the controller's own requests it is a host too.
//!
//! The host only opens the TCP connection. HTTP and TLS are spoken on the controller, with the
//! host's certificates, proxies and `.netrc`. Where sshd forbids forwarding, curl or wget steps in.

mod body;
mod controller;
mod cookies;
mod credentials;
mod message;
mod options;
mod programs;
mod proxy;
mod redirects;
mod tls;
mod wire;

use converge_contract::{Failure, Result};
use converge_host::Reader;
use converge_host::read::Content;
use url::Url;

pub use self::body::Body;
use self::body::Spool;
pub use self::controller::on_controller;
pub use self::cookies::Cookies;
use self::credentials::Credentials;
pub use self::credentials::{basic_login, masked, without_login};
pub use self::message::{Request, Response};
pub use self::options::HttpOptions;
use self::redirects::MOST_REDIRECTS;
pub use self::redirects::{Policy, Redirects};
pub use self::tls::TlsCache;

/// The server's answer, or why there is none. A failure of the host itself is the outer error.
pub type Answer = Result<Result<Response, String>>;

pub struct Client<'a> {
    host: &'a Reader,
    options: &'a HttpOptions,
    pub redirects: Policy,
    pub tls: TlsCache,
    pub ca_path: Option<&'a str>,
    pub unix_socket: Option<&'a str>,
    /// In place of the one that the host's environment names.
    pub proxy: Option<&'a str>,
}

/// Why one exchange has no response.
enum Problem {
    Network(String),
    Host(Failure),
}

impl<E: Into<Failure>> From<E> for Problem {
    fn from(error: E) -> Self {
        Self::Host(error.into())
    }
}

impl Problem {
    fn before_connecting(reason: impl std::fmt::Display) -> Self {
        Self::Network(format!("Request failed: <urlopen error {reason}>"))
    }

    fn while_connected(reason: impl std::fmt::Display) -> Self {
        Self::Network(format!("Connection failure: {reason}"))
    }
}

impl<'a> Client<'a> {
    pub fn new(host: &'a Reader, options: &'a HttpOptions) -> Self {
        Self {
            host,
            options,
            redirects: Policy::Open(Redirects::Urllib2),
            tls: TlsCache::default(),
            ca_path: None,
            unix_socket: None,
            proxy: None,
        }
    }

    pub async fn send(&self, request: Request) -> Answer {
        self.host.in_earnest()?;
        let url = Url::parse(request.url.trim()).map_err(|_| {
            let url = masked(&request.url);
            Failure::new(format!("unknown url type: '{url}'")).with("status", -1).with("url", url)
        })?;
        let response = match url.scheme() {
            "http" | "https" => Box::pin(self.follow(request, url)).await,
            "file" => self.read_file(&request, &url).await,
            "ftp" => programs::exchange(self, &request, &url).await,
            other => Err(Problem::before_connecting(format!("unknown url type: {other}"))),
        };
        match response {
            Ok(response) => Ok(Ok(response)),
            Err(Problem::Network(reason)) => Ok(Err(reason)),
            Err(Problem::Host(failure)) => Err(failure),
        }
    }

    async fn follow(&self, mut request: Request, mut url: Url) -> Result<Response, Problem> {
        let mut credentials = Credentials::find(self, &mut url).await?;
        for (name, value) in &self.options.headers {
            request.set(&name.to_string(), &value.to_string());
        }
        request.add_unless_given("User-Agent", &self.options.http_agent);
        request.add_unless_given("Accept-Encoding", "identity");
        let (mut cookies, mut hops) = (Cookies::default(), 0);
        loop {
            let mut sent = request.clone();
            cookies.add_to(&mut sent, &url);
            let mut response = self.authenticate(sent, &url, credentials.as_ref()).await?;
            cookies.take_from(&response, &url);
            let next = response.location(&url).filter(|_| hops < MOST_REDIRECTS).and_then(|to| {
                Some((self.redirects.next(&request, response.status?, &url, &to)?, to))
            });
            let Some(next) = next else {
                response.cookies = cookies;
                return Ok(response);
            };
            ((request, url), hops) = (next, hops + 1);
            for name in &self.options.unredirected_headers {
                request.remove(name);
                if name.eq_ignore_ascii_case("authorization") {
                    // A login that waits to be asked for is no header of the first request.
                    credentials.take_if(|credentials| credentials.are_volunteered);
                }
            }
        }
    }

    /// One exchange, and a second if the server asks who is calling.
    async fn authenticate(
        &self,
        mut request: Request,
        url: &Url,
        credentials: Option<&Credentials>,
    ) -> Result<Response, Problem> {
        let Some(credentials) = credentials.filter(|credentials| credentials.are_for(url)) else {
            return wire::exchange(self, &request, url).await;
        };
        if credentials.are_volunteered {
            request.set("Authorization", &credentials.basic());
            return wire::exchange(self, &request, url).await;
        }
        let response = wire::exchange(self, &request, url).await?;
        let Some(answer) = credentials.answer(&response, &request.method, url) else {
            return Ok(response);
        };
        request.set("Authorization", &answer);
        wire::exchange(self, &request, url).await
    }

    async fn read_file(&self, request: &Request, url: &Url) -> Result<Response, Problem> {
        let path = message::percent_decoded(url.path());
        let content = self.host.read(Content(path.clone())).await?.ok_or_else(|| {
            Problem::before_connecting(format!("[Errno 2] No such file or directory: '{path}'"))
        })?;
        let headers = vec![("content-length".to_owned(), content.len().to_string())];
        Ok(Response::new(request, None, "", headers, Spool::holding(&content, false)?))
    }
}
