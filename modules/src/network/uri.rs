use std::time::Instant;

use converge_host::Writer;
use converge_host::read::{Stat, StatOf};
use converge_http::{
    Client, Cookies, HttpOptions, Policy, Redirects, Request, Response, masked, without_login,
};
use converge_lang::{json, utf8};

use super::Download;
use super::get_url::without_secrets;
use super::uri_body::{Files, Format};
use crate::files::{FileAttributes, ManagedFile, describe, paths};
use crate::prelude::*;

/// Sends an HTTP request from the host's side of the network. Each header of the response is
/// returned too, in lower case and with `_` for `-`.
#[derive(Params)]
#[module(
    name = "ansible.builtin.uri",
    no_check_mode,
    returns(
        "status",
        "url",
        "msg",
        "content",
        "json",
        "cookies",
        "cookies_string",
        "redirected",
        "elapsed",
        "path"
    )
)]
#[module(boundless)]
#[params(exclusive("body", "src"))]
#[module(domain = &domains::NETWORK, on_router = OnRouter::Controller)]
#[module(only_asks_if = is_plain_get)]
pub struct Uri {
    /// Where to send it.
    url: String,
    /// The request's method.
    #[param(default = "GET")]
    method: String,
    /// What to send. Text goes as it is, and anything else as `body_format` says.
    body: Option<Value>,
    /// How `body` is encoded, which also sets `Content-Type` unless `headers` does.
    #[param(default = "raw")]
    body_format: Format,
    /// A file to send instead of `body`.
    src: Option<String>,
    /// The files to send are on the host, not on the controller.
    remote_src: bool,
    /// The statuses that count as success.
    #[param(default = "200")]
    status_code: Vec<i32>,
    /// Return the response's body as `content`.
    return_content: bool,
    /// Which redirects to follow; `safe` is those of GET and HEAD.
    #[param(default = "safe")]
    follow_redirects: Redirects,
    /// A file or folder on the host in which to save the response.
    dest: Option<HostPath>,
    /// Ask for the content past any cache, and even if `dest` is newer.
    force: bool,
    /// Send nothing if this exists.
    creates: Option<HostPath>,
    /// Send nothing unless this exists.
    removes: Option<HostPath>,
    /// A PEM file on the host with the only certificates to trust.
    ca_path: Option<HostPath>,
    /// A socket on the host to connect to instead of the URL's server. Needs curl there.
    unix_socket: Option<HostPath>,
    #[param(flatten)]
    http: HttpOptions,
    #[param(flatten)]
    attributes: FileAttributes,
}

fn is_plain_get(arguments: &converge_lang::NodeMap) -> bool {
    !arguments.contains("dest")
        && arguments.get("method").is_none_or(|method| method.as_str() == Some("GET"))
}

impl Module for Uri {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        self.method = self.method.to_uppercase();
        if self.method.is_empty() || !self.method.bytes().all(|byte| byte.is_ascii_uppercase()) {
            return Err(Failure::at("`method` must be a single word, such as GET", &task.span));
        }
        self.http.timeout.get_or_insert(30);
        let look = |path: &Option<HostPath>| path.as_deref().map(StatOf::target);
        let (created, removed, dest) =
            task.host.read((look(&self.creates), look(&self.removes), look(&self.dest))).await?;
        let held_back = match (&self.creates, &self.removes) {
            (Some(path), _) if created.flatten().is_some() => Some(format!("'{path}' exists")),
            (_, Some(path)) if removed.flatten().is_none() => {
                Some(format!("'{path}' does not exist"))
            }
            _ => None,
        };
        if let Some(reason) = held_back {
            return Ok(Outcome::default()
                .with("stdout", format!("skipped, since {reason}"))
                .into());
        }
        let only_asks = ["GET", "HEAD", "OPTIONS"].contains(&&*self.method) && self.dest.is_none();
        let effect = (!only_asks).then(|| {
            Effect::unknown(format!("sends {} to {}", self.method, without_secrets(&self.url)))
        });
        let (mut plan, task) = (Plan::new(Outcome::default()), task.clone());
        let send =
            Step::opaque(|host, _| async move { self.send(&host, dest.flatten(), &task).await });
        plan.add(effect, send);
        Ok(plan)
    }
}

impl Uri {
    async fn request(&self, dest: Option<&Stat>, task: &Task) -> Result<Request> {
        let files = Files { task, are_on_host: self.remote_src };
        let (kind, mut body) =
            self.body_format.encode(&self.body.clone().unwrap_or_default(), files).await?;
        if let Some(name) = &self.src {
            body = Some(files.read(name).await?);
        }
        let mut request = Request { method: self.method.clone(), ..Request::get(&self.url) };
        if body.is_some() || !matches!(self.body_format, Format::Raw) {
            request.set("Content-Type", &kind);
        }
        request.body = body.map(Into::into);
        request.set_freshness(dest, self.force);
        Ok(request)
    }

    async fn send(mut self, host: &Writer, dest: Option<Stat>, task: &Task) -> Result<Outcome> {
        if matches!(self.body_format, Format::Multipart) {
            // Only the generated header has the boundary.
            self.http
                .headers
                .retain(|name, _| !name.to_string().eq_ignore_ascii_case("content-type"));
        }
        let request = self.request(dest.as_ref(), task).await?;
        let mut client = Client::new(host, &self.http);
        client.redirects = Policy::Open(self.follow_redirects);
        client.ca_path = self.ca_path.as_deref();
        client.unix_socket = self.unix_socket.as_deref();
        let started = Instant::now();
        let answer = client.send(request).await?;
        let mut outcome = Outcome::new(match &answer {
            Ok(response) => self.values(response)?,
            Err(why) => {
                map! { "status" => -1, "url" => masked(&self.url), "msg" => why, "redirected" => false }
            }
        })
        .with("elapsed", started.elapsed().as_secs());
        if self.return_content && answer.is_err() {
            outcome.values.set("content", "");
        }
        let status = answer.as_ref().map_or(-1, |response| response.status.map_or(200, i32::from));
        if !self.status_code.contains(&status) {
            let said = answer.map_or_else(|why| why, |response| response.message());
            let message =
                format!("Status code was {status} and not {:?}: {said}", self.status_code);
            return Err(Failure::new(&message).with_outcome(outcome.with("msg", message)));
        }
        match (answer, &self.dest) {
            (Ok(response), Some(path)) => {
                let is_folder = dest.is_some_and(|stat| stat.is_directory());
                let path = if is_folder {
                    paths::join(path, &response.file_name())
                } else {
                    path.0.clone()
                };
                Plan::settle(host, || self.save(&response, &path, outcome.clone(), task)).await
            }
            _ => Ok(outcome),
        }
    }

    fn values(&self, response: &Response) -> Result<Map> {
        let joined = |name| response.all(name).collect::<Vec<_>>().join(", ");
        let headers =
            response.headers.iter().map(|(name, _)| (name.replace('-', "_"), joined(name)));
        // A server's headers must not pass for the result's own verdicts.
        let is_free =
            |name: &str| !["changed", "failed", "skipped", "unreachable", "rc"].contains(&name);
        let mut values: Map = headers.filter(|(name, _)| is_free(name)).collect();
        // With any other answer Ansible names the first URL, wherever redirects have led.
        let asked = masked(&self.url);
        let url = if response.is_success() { without_login(&response.url) } else { asked.clone() };
        values.extend(map! {
            "status" => response.status.unwrap_or(200),
            "url" => &url,
            "msg" => response.message(),
            "redirected" => url != asked,
        });
        if let Some(location) =
            masked(&response.url).parse().ok().and_then(|url| response.location(&url))
        {
            values.set("location", location.as_str());
        }
        if response.is_success() {
            values.set("cookies", response.cookies.pairs().collect::<Map>());
            values.set("cookies_string", Cookies::header(response.cookies.pairs()));
        }
        let kind = joined("content-type").to_lowercase();
        let media = kind.split([';', ',']).next().unwrap_or_default().trim();
        let is_json = ["/json", "+json", "/javascript"].iter().any(|end| media.ends_with(end));
        if is_json || self.return_content {
            let text = decode(&response.body.bytes()?, &kind);
            values.extend(
                json::parse(&text).ok().filter(|_| is_json).map(|data| ("json".into(), data)),
            );
            values.extend(self.return_content.then(|| ("content".into(), text.into())));
        }
        Ok(values)
    }

    /// Ansible reports a change whenever it was sent content, even the same as before.
    async fn save(
        &self,
        response: &Response,
        path: &str,
        outcome: Outcome,
        task: &Task,
    ) -> Result<Plan> {
        let found =
            task.host.read(ManagedFile::new(path).attributes(&self.attributes).compare()).await?;
        let mut plan = Plan::new(outcome.with("path", path));
        if response.status == Some(304) {
            found.keep(task, &mut plan).await?;
            describe::path(&mut plan, found.path(), found.stat());
        } else {
            Download(response.body.clone()).write(found, task, &mut plan).await?;
            plan.predicted.changed = true;
        }
        Ok(plan)
    }
}

fn decode(bytes: &[u8], content_type: &str) -> String {
    let label =
        content_type.split_once("charset=").and_then(|(_, rest)| rest.split([';', ',']).next());
    let encoding =
        label.and_then(|name| encoding_rs::Encoding::for_label(name.trim_matches('"').as_bytes()));
    match encoding.filter(|encoding| *encoding != encoding_rs::UTF_8) {
        Some(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
        None => utf8::decode(bytes).into_owned(),
    }
}
