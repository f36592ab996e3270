//! A Galaxy server's API: version 1 for roles, and version 3 for collections.

use std::cmp::Ordering;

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
    login: Headers,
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
        let login = log_in(&client, settings)?.into_iter().collect();
        let root = http::parse_url(&format!("{}/", settings.url.trim_end_matches('/')))?;
        let mut server = Self { client, root, available: Value::Null, login };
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
        let headers = if url.origin() == self.root.origin() { &self.login } else { &Vec::new() };
        self.client.get(url, headers)?.bytes()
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

    pub fn collection_versions(&self, name: &str) -> Result<Vec<String>> {
        let path = format!("collections/{}/versions/?limit=100", name.replace('.', "/"));
        Ok(self
            .list("v3", &path)?
            .iter()
            .filter_map(|v| text(v, "version"))
            .map(Into::into)
            .collect())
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
        if !names.is_empty() && !names.contains(&version) && version != branch {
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

fn log_in(client: &Client, settings: &GalaxyServer) -> Result<Option<(String, String)>> {
    let header = |value: String| Ok(Some(("Authorization".to_owned(), value)));
    match (&settings.token, &settings.token_exchange, &settings.login) {
        (Some(token), Some((address, id)), _) => {
            let form =
                [("grant_type", "refresh_token"), ("client_id", id), ("refresh_token", token)];
            let reply = to_json(&client.post_form(&http::parse_url(address)?, &form)?.bytes()?)?;
            header(format!("Bearer {}", text(&reply, "access_token").unwrap_or_default()))
        }
        (Some(token), ..) => header(format!("Token {token}")),
        (.., Some((user, secret))) => header(converge_http::basic_login(user, secret)),
        _ => Ok(None),
    }
}
