//! A Galaxy server's API: version 1 for roles, and version 3 for collections.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::time::{Duration, Instant};

use converge_lang::library::version::compare_loosely;
use converge_lang::{Diagnostic, Kind, Result, Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use crate::http::{self, Client, Headers};
use crate::settings::GalaxyServer;

const MAX_PAGES: usize = 1000;

pub struct Server {
    client: Client,
    /// The root of the API.
    root: Url,
    available: Value,
    settings: GalaxyServer,
    login: RefCell<Login>,
}

#[derive(Default)]
struct Login {
    headers: Headers,
    renew_at: Option<Instant>,
}

fn text<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    value.get(key)?.as_str().filter(|text| !text.is_empty())
}

fn to_json(bytes: &[u8]) -> Result<Value> {
    json::parse(&String::from_utf8_lossy(bytes))
        .map_err(|_| Diagnostic::invalid("the Galaxy server's answer is not JSON"))
}

fn join(base: &Url, address: &str) -> Result<Url> {
    base.join(address)
        .map_err(|error| Diagnostic::invalid(format!("bad link `{address}`: {error}")))
}

impl Server {
    pub fn connect(settings: &GalaxyServer) -> Result<Self> {
        let client = Client::new(!settings.ignore_certs, None, settings.timeout.min(86_400) as u32);
        let login = RefCell::new(log_in(&client, settings)?);
        let root = http::parse_url(&format!("{}/", settings.url.trim_end_matches('/')))?;
        let mut server =
            Self { client, root, available: Value::Null, settings: settings.clone(), login };
        let mut reply = server.get("");
        let available = |reply: &Value| reply.get("available_versions").cloned();
        if reply.as_ref().ok().and_then(available).is_none()
            && !server.root.path().ends_with("/api/")
        {
            server.root = join(&server.root, "api/")?;
            reply = server.get("");
        }
        server.available = available(&reply?).ok_or_else(|| {
            Diagnostic::invalid(format!("`{}` is not a Galaxy server", settings.name))
        })?;
        Ok(server)
    }

    /// The login goes to this server alone, whatever its answers link to.
    fn fetch(&self, url: &Url) -> Result<Vec<u8>> {
        let request = || {
            let is_own = url.origin() == self.root.origin();
            self.client.get(url, &if is_own { self.login_headers()? } else { Vec::new() })
        };
        http::with_retries(request)?.bytes()
    }

    fn login_headers(&self) -> Result<Headers> {
        let mut login = self.login.borrow_mut();
        if login.renew_at.is_some_and(|time| time <= Instant::now()) {
            *login = log_in(&self.client, &self.settings)?;
        }
        Ok(login.headers.clone())
    }

    fn get(&self, path: &str) -> Result<Value> {
        to_json(&self.fetch(&join(&self.root, path)?)?)
    }

    /// The entries of every page of a listing. One that does not exist is empty.
    fn list(&self, version: &str, path: &str) -> Result<Vec<Value>> {
        let Some(prefix) = text(&self.available, version) else { return Ok(Vec::new()) };
        let mut url = join(&self.root, &format!("{}/{path}", prefix.trim_end_matches('/')))?;
        let mut entries = Vec::new();
        for _ in 0..MAX_PAGES {
            let page = match self.fetch(&url) {
                Err(error) if error.kind == Kind::NotFound && entries.is_empty() => break,
                bytes => to_json(&bytes?)?,
            };
            let listed = page.get("data").or(page.get("results")).and_then(Value::as_list);
            entries.extend_from_slice(listed.unwrap_or_default());
            let next =
                text(page.get("links").unwrap_or(&page), "next").or(text(&page, "next_link"));
            let Some(next) = next else { break };
            url = join(&url, next)?;
        }
        Ok(entries)
    }

    /// Each version, with the versions of Ansible that it needs.
    pub fn collection_versions(&self, name: &str) -> Result<Vec<(String, Option<String>)>> {
        let path = format!("collections/{}/versions/?limit=100", name.replace('.', "/"));
        let version =
            |entry: &Value| Some((text(entry, "version")?.to_owned(), requires_ansible(entry)));
        Ok(self.list("v3", &path)?.iter().filter_map(version).collect())
    }

    /// What the server says of one version, with its `metadata` and `download_url`.
    pub fn collection(&self, name: &str, version: &str) -> Result<Value> {
        let prefix = text(&self.available, "v3").unwrap_or("v3").trim_end_matches('/');
        self.get(&format!("{prefix}/collections/{}/versions/{version}/", name.replace('.', "/")))
    }

    pub fn download_collection(&self, about: &Value) -> Result<Vec<u8>> {
        let missing = || Diagnostic::invalid("the Galaxy server gave no `download_url`");
        let bytes =
            self.fetch(&join(&self.root, text(about, "download_url").ok_or_else(missing)?)?)?;
        let promised = about.get("artifact").and_then(|artifact| text(artifact, "sha256"));
        if promised.is_some_and(|sum| sum != hex::encode(Sha256::digest(&bytes))) {
            return Err(Diagnostic::invalid("the download does not have the promised checksum"));
        }
        Ok(bytes)
    }

    /// The version and archive of the role `owner.name`, if the server has that role.
    pub fn role(&self, name: &str, wanted: Option<&str>) -> Result<Option<(String, Vec<u8>)>> {
        let Some((owner, short)) = name.rsplit_once('.') else { return Ok(None) };
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        let query = query.extend_pairs([("owner__username", owner), ("name", short)]).finish();
        let roles = self.list("v1", &format!("roles/?{query}"))?;
        let Some((role, id)) = roles.first().and_then(|role| Some((role, role.get("id")?))) else {
            return Ok(None);
        };
        let releases = self.list("v1", &format!("roles/{id}/versions/?page_size=50"))?;
        let names: Vec<_> = releases.iter().filter_map(|release| text(release, "name")).collect();
        let order = |a: &&str, b: &&str| {
            let [a, b] = [a, b].map(|version| version.trim_start_matches('v'));
            compare_loosely(a, b).unwrap_or(Ordering::Equal)
        };
        let branch = text(role, "github_branch").unwrap_or("master");
        let version = wanted.or(names.iter().copied().max_by(order)).unwrap_or(branch);
        if !names.is_empty() && !names.contains(&version) && ![branch, "master"].contains(&version)
        {
            return Err(Diagnostic::new(
                Kind::NotFound,
                format!("`{name}` has no version `{version}`"),
            )
            .hint(format!("its versions are {}", names.join(", "))));
        }
        let release = releases.iter().find(|release| text(release, "name") == Some(version));
        let address =
            release.and_then(|r| text(r, "download_url")).map(String::from).or_else(|| {
                let (user, repository) = (text(role, "github_user")?, text(role, "github_repo")?);
                Some(format!("https://github.com/{user}/{repository}/archive/{version}.tar.gz"))
            });
        let address =
            address.ok_or_else(|| Diagnostic::invalid(format!("`{name}` has no download")))?;
        Ok(Some((version.to_owned(), self.fetch(&join(&self.root, &address)?)?)))
    }
}

/// From a server's answer about a version, or from `meta/runtime.yml`.
pub fn requires_ansible(about: &Value) -> Option<String> {
    text(about, "requires_ansible").map(Into::into)
}

fn log_in(client: &Client, settings: &GalaxyServer) -> Result<Login> {
    let GalaxyServer { login, token_exchange, client_secret, token, .. } = settings;
    match (login, token_exchange, client_secret, token) {
        (Some((user, secret)), ..) => Ok(Login::new(converge_http::basic_login(user, secret))),
        (_, Some((address, id)), Some(secret), _) => {
            let grant = ("grant_type", "client_credentials");
            let form =
                [grant, ("client_id", id), ("client_secret", secret), ("scope", "api.console")];
            exchange(client, address, &form)
        }
        (_, Some((address, id)), _, Some(token)) => {
            let form =
                [("grant_type", "refresh_token"), ("client_id", id), ("refresh_token", token)];
            exchange(client, address, &form)
        }
        (.., Some(token)) => Ok(Login::new(format!("Token {token}"))),
        _ => Ok(Login::default()),
    }
}

fn exchange(client: &Client, address: &str, form: &[(&str, &str)]) -> Result<Login> {
    let reply = to_json(&client.post_form(&http::parse_url(address)?, form)?.bytes()?)?;
    let missing = || Diagnostic::invalid("the answer from `auth_url` has no `access_token`");
    let token = text(&reply, "access_token").ok_or_else(missing)?;
    let scheme = text(&reply, "token_type").unwrap_or("Bearer");
    let seconds = reply.get("expires_in").and_then(|n| u32::try_from(n.as_int()?).ok());
    let renew_at = seconds.map(|n| Instant::now() + Duration::from_secs(n.into()) * 2 / 3);
    Ok(Login { renew_at, ..Login::new(format!("{scheme} {token}")) })
}

impl Login {
    fn new(authorization: String) -> Self {
        Self { headers: vec![("Authorization".into(), authorization)], renew_at: None }
    }
}
