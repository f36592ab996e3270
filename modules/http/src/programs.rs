//! One exchange through curl or wget on the host, for where no connection can be forwarded.

use converge_contract::{Failure, Result};
use converge_host::read::{Probe, Program};
use converge_host::{Command, Output};
use url::Url;

use super::body::Spool;
use super::message::is_gzipped;
use super::{Client, Problem, Request, Response, proxy};

/// Its input is curl's settings, an empty line and the body, so that no secret is an argument.
const CURL: &str = r#"settings=$(while IFS= read -r line && [ -n "$line" ]; do printf '%s\n' "$line"; done)
exec curl -q -sS --globoff --config /dev/fd/3 "$@" 3<<END
$settings
END"#;

/// BusyBox's wget, which has no `--version`, checks no certificates, and some builds crash on `-T`.
const WGET: &str = r#"checking=$1 seconds=$2
shift 2
wget --version >/dev/null 2>&1 && exec wget -q -S -O - --tries=1 -T "$seconds" "$@"
[ "$checking" = strict ] || exec wget -q -S -O - "$@"
echo "this wget cannot check certificates: install curl" >&2
exit 1"#;

pub async fn exchange(
    client: &Client<'_>,
    request: &Request,
    url: &Url,
) -> Result<Response, Problem> {
    let (curl, wget) = client.host.read((Program("curl".into()), Program("wget".into()))).await?;
    let proxy = proxy::for_url(client, url).await?;
    if curl.is_some() {
        let output = client.host.read(Probe(curl_command(client, request, url, proxy)?)).await?;
        return from_curl(client, request, url, &output);
    }
    let is_simple = request.method == "GET"
        && request.body.is_none()
        && client.options.headers.is_empty()
        && !request.has("Authorization")
        && client.options.client_cert.is_none()
        && client.unix_socket.is_none();
    if wget.is_none() || !is_simple {
        let message = "this request needs curl on the host, or `AllowTcpForwarding` in its \
                       sshd_config; `unix_socket` and FTP always need curl";
        return Err(Failure::new(message).into());
    }
    let output = client.host.read(Probe(wget_command(client, request, url, proxy))).await?;
    let log = output.stderr_text();
    let last = log.rfind("  HTTP/").and_then(|at| head(log.get(at..)?));
    match last.filter(|(status, ..)| output.succeeded() || *status >= 300) {
        Some(head) => respond(client, request, head, &output.stdout),
        None => Err(Problem::before_connecting(output.complaint())),
    }
}

fn curl_command(
    client: &Client,
    request: &Request,
    url: &Url,
    proxy: Option<Url>,
) -> Result<Command> {
    let (options, seconds) = (client.options, client.options.patience().as_secs().to_string());
    let headers =
        request.headers.iter().map(|(name, value)| ("header", format!("{name}: {value}")));
    let others = [("url", url.to_string()), ("proxy", proxy.map(String::from).unwrap_or_default())];
    let mut input = Vec::new();
    for (name, value) in headers.chain(others) {
        if value.contains(['\r', '\n']) {
            return Err(Failure::new("a header must not contain a line break"));
        }
        let quoted = value.replace('\\', "\\\\").replace('"', "\\\"");
        input.extend(format!("{name} = \"{quoted}\"\n").bytes());
    }
    input.push(b'\n');
    input.extend(request.body.as_deref().unwrap_or_default());
    let is_http = url.scheme() != "ftp";
    Ok(Command::script(CURL)
        .args(["--connect-timeout", &seconds, "--speed-time", &seconds, "--speed-limit", "1"])
        .args(["--header", "Expect:", "--header", "Accept:", "--suppress-connect-headers"])
        .flag("--include", is_http)
        .flag("--head", request.method == "HEAD")
        .option("--request", Some(&request.method).filter(|method| is_http && *method != "HEAD"))
        .option("--data-binary", request.body.as_ref().map(|_| "@-"))
        .flag("--insecure", !options.validate_certs)
        .option("--cacert", client.ca_path)
        .option("--cert", options.client_cert.as_ref())
        .option("--key", options.client_key.as_ref())
        .option("--unix-socket", client.unix_socket)
        .stdin(input))
}

fn wget_command(client: &Client, request: &Request, url: &Url, proxy: Option<Url>) -> Command {
    let checks = client.options.validate_certs && url.scheme() == "https";
    let headers = request.headers.iter().map(|(name, value)| format!("--header={name}: {value}"));
    Command::script(WGET)
        .arg(if checks { "strict" } else { "lax" })
        .arg(client.options.patience().as_secs().to_string())
        .flag("--no-check-certificate", !client.options.validate_certs)
        .option("--ca-certificate", client.ca_path)
        .args(headers)
        .arg(url.as_str())
        .env(format!("{}_proxy", url.scheme()), proxy.map(String::from).unwrap_or_default())
}

fn from_curl(
    client: &Client,
    request: &Request,
    url: &Url,
    output: &Output,
) -> Result<Response, Problem> {
    if !output.succeeded() {
        return Err(Problem::before_connecting(output.complaint()));
    }
    let mut rest = &output.stdout[..];
    if url.scheme() == "ftp" {
        return Ok(Response::new(request, None, "", Vec::new(), Spool::holding(rest, false)?));
    }
    // Interim responses, such as 103, come first.
    while let Some(end) = rest.windows(4).position(|bytes| bytes == b"\r\n\r\n") {
        let found = head(&String::from_utf8_lossy(&rest[..end]));
        rest = &rest[end + 4..];
        if let Some(head) = found.filter(|(status, ..)| *status >= 200) {
            return respond(client, request, head, rest);
        }
    }
    Err(Problem::while_connected("the response is not HTTP"))
}

/// A status, its reason and the headers.
type Head = (u16, String, Vec<(String, String)>);

fn head(text: &str) -> Option<Head> {
    let mut lines = text.lines().map(str::trim);
    let mut first = lines.next()?.splitn(3, ' ').skip(1);
    let pairs = lines.filter_map(|line| line.split_once(':')).filter(|(name, _)| *name != "wget");
    let headers = pairs.map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()));
    Some((first.next()?.parse().ok()?, first.next().unwrap_or_default().into(), headers.collect()))
}

fn respond(
    client: &Client,
    request: &Request,
    head: Head,
    body: &[u8],
) -> Result<Response, Problem> {
    let (status, reason, headers) = head;
    let body = Spool::holding(body, client.options.decompress && is_gzipped(&headers))?;
    Ok(Response::new(request, Some(status), &reason, headers, body))
}
