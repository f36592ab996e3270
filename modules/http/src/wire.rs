//! One request and its response, over a connection that the host opens.

use converge_host::transport::{Stream, Tunnel};
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1;
use hyper::ext::ReasonPhrase;
use hyper_util::rt::TokioIo;
use rustls::pki_types::ServerName;
use tokio_rustls::TlsConnector;
use url::{Position, Url};

use super::body::Spool;
use super::credentials::Credentials;
use super::message::is_gzipped;
use super::{Client, Problem, Request, Response, programs, proxy, tls};

/// An upload gets a second more for each piece of this size.
const SLOWEST_UPLOAD: usize = 64 * 1024;

pub async fn exchange(
    client: &Client<'_>,
    request: &Request,
    url: &Url,
) -> Result<Response, Problem> {
    if client.unix_socket.is_some() {
        return programs::exchange(client, request, url).await;
    }
    let proxy = proxy::for_url(client, url).await?;
    let Some(mut stream) = connect(client, proxy.as_ref().unwrap_or(url)).await? else {
        return programs::exchange(client, request, url).await;
    };
    let mut sent = request.clone();
    let mut target = &url[Position::BeforePath..Position::AfterQuery];
    match &proxy {
        Some(proxy) if url.scheme() == "https" => {
            stream = secure(client, through(client, stream, proxy, url).await?, url).await?;
        }
        Some(proxy) => {
            target = &url[..Position::AfterQuery];
            introduce(&mut sent, proxy);
        }
        None => {}
    }
    sent.add_unless_given("Host", &url[Position::BeforeHost..Position::AfterPort]);
    sent.set("Connection", "close");
    if sent.body.is_some() || ["POST", "PUT", "PATCH"].contains(&sent.method.as_str()) {
        sent.set("Content-Length", &sent.body.as_ref().map_or(0, Bytes::len).to_string());
    }
    receive(client, request, send(client, stream, &sent, target).await?).await
}

/// `None` if the host forbids forwarding.
async fn connect(client: &Client<'_>, url: &Url) -> Result<Option<Box<dyn Stream>>, Problem> {
    // Logging in is not the server's time.
    client.host.login().await?;
    let connecting = client.host.connect_tcp(server(url), port(url));
    let tunnel = tokio::time::timeout(client.options.patience(), connecting).await;
    match tunnel.map_err(|_| Problem::before_connecting("timed out"))?? {
        Tunnel::Open(stream) if url.scheme() == "https" => {
            secure(client, stream, url).await.map(Some)
        }
        Tunnel::Open(stream) => Ok(Some(stream)),
        Tunnel::Refused(reason) => Err(Problem::before_connecting(with_errno(&reason))),
        Tunnel::Forbidden => Ok(None),
    }
}

/// Playbooks look for `Connection refused`. sshd does not pass on why it failed.
fn with_errno(reason: &str) -> String {
    match reason.strip_suffix(')').and_then(|text| text.split_once(" (os error ")) {
        Some((text, number)) => format!("[Errno {number}] {text}"),
        None if reason == "Connection failed" => {
            "Connection refused, or no such name or route".into()
        }
        None => reason.to_owned(),
    }
}

async fn secure(
    client: &Client<'_>,
    stream: Box<dyn Stream>,
    url: &Url,
) -> Result<Box<dyn Stream>, Problem> {
    let name = ServerName::try_from(server(url).to_owned()).map_err(Problem::before_connecting)?;
    let configuration = client.tls.0.get_or_try_init(|| tls::configuration(client)).await?;
    let connector = TlsConnector::from(configuration.clone());
    let handshake = patiently(client, 0, connector.connect(name, stream)).await?;
    let stream = handshake.map_err(|error| match error.to_string() {
        text if text.contains("invalid peer certificate") => {
            Problem::before_connecting(format!("[SSL: CERTIFICATE_VERIFY_FAILED] {text}"))
        }
        text => Problem::before_connecting(format!("[SSL] {text}")),
    })?;
    Ok(Box::new(stream))
}

/// Asks a proxy for a tunnel to the URL's server.
async fn through(
    client: &Client<'_>,
    stream: Box<dyn Stream>,
    proxy: &Url,
    url: &Url,
) -> Result<Box<dyn Stream>, Problem> {
    let target = format!("{}:{}", url.host_str().unwrap_or_default(), port(url));
    let mut request = Request { method: "CONNECT".into(), ..Request::get(&target) };
    request.set("Host", &target);
    introduce(&mut request, proxy);
    let response = send(client, stream, &request, &target).await?;
    if !response.status().is_success() {
        return Err(Problem::before_connecting(format!(
            "Tunnel connection failed: {}",
            response.status()
        )));
    }
    let tunnel = hyper::upgrade::on(response).await.map_err(broken)?;
    let parts = tunnel.downcast::<TokioIo<Box<dyn Stream>>>();
    Ok(parts.map_err(|_| Problem::while_connected("the proxy's tunnel was lost"))?.io.into_inner())
}

fn introduce(request: &mut Request, proxy: &Url) {
    if let Some(credentials) = Credentials::in_url(proxy) {
        request.set("Proxy-Authorization", &credentials.basic());
    }
}

async fn send(
    client: &Client<'_>,
    stream: Box<dyn Stream>,
    request: &Request,
    target: &str,
) -> Result<hyper::Response<Incoming>, Problem> {
    let body = request.body.clone().unwrap_or_default();
    let upload_seconds = (body.len() / SLOWEST_UPLOAD) as u64;
    let head = hyper::Request::builder().method(request.method.as_str()).uri(target);
    let head = request.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
    let message = head.body(Full::new(body)).map_err(Problem::before_connecting)?;
    let handshake = http1::Builder::new().title_case_headers(true).handshake(TokioIo::new(stream));
    let (mut sender, connection) = handshake.await.map_err(broken)?;
    tokio::spawn(connection.with_upgrades());
    patiently(client, upload_seconds, sender.send_request(message)).await?.map_err(broken)
}

async fn receive(
    client: &Client<'_>,
    request: &Request,
    response: hyper::Response<Incoming>,
) -> Result<Response, Problem> {
    let (head, mut body) = response.into_parts();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let headers =
        head.headers.iter().map(|(name, value)| (name.to_string(), text(value.as_bytes())));
    let headers = headers.collect();
    let mut spool = Spool::new(client.options.decompress && is_gzipped(&headers));
    while let Some(frame) = patiently(client, 0, body.frame()).await? {
        match frame {
            Ok(frame) => spool.push(frame.data_ref().map_or(&[], |data| data))?,
            // Many servers end a body of unknown length without TLS's farewell.
            Err(error)
                if ends_by_closing(&head.headers) && cause(&error).contains("close_notify") =>
            {
                break;
            }
            Err(error) => return Err(broken(error)),
        }
    }
    let reason = head.extensions.get::<ReasonPhrase>().map(|phrase| text(phrase.as_bytes()));
    let reason = reason.as_deref().or(head.status.canonical_reason()).unwrap_or_default();
    Ok(Response::new(request, Some(head.status.as_u16()), reason, headers, spool.finish()?))
}

fn ends_by_closing(headers: &hyper::HeaderMap) -> bool {
    !headers.contains_key("content-length") && !headers.contains_key("transfer-encoding")
}

async fn patiently<T>(
    client: &Client<'_>,
    extra_seconds: u64,
    work: impl Future<Output = T>,
) -> Result<T, Problem> {
    let limit = client.options.patience() + std::time::Duration::from_secs(extra_seconds);
    tokio::time::timeout(limit, work).await.map_err(|_| Problem::while_connected("timed out"))
}

fn broken(error: hyper::Error) -> Problem {
    Problem::while_connected(cause(&error))
}

fn cause(error: &hyper::Error) -> String {
    std::error::Error::source(error).map_or(error.to_string(), ToString::to_string)
}

fn server(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_matches(['[', ']'])
}

fn port(url: &Url) -> u16 {
    url.port_or_known_default().unwrap_or_default()
}
