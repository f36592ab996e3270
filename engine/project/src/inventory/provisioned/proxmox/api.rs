//! Logging in to Proxmox's API, and asking it.

use std::path::PathBuf;

use converge_lang::{Diagnostic, Result, Value, secrets, source::read_bytes};
use url::Url;

use crate::http::{self, Client, Headers, Response};
use crate::inventory::provisioned::Source;
use crate::inventory::provisioned::source::{field, parse_json};
use crate::paths;

pub const LOGIN_OPTIONS: &str = "url user password token_id token_secret validate_certs ca_path";
const SECONDS: u32 = 30;
pub const FORBIDDEN: u16 = 403;

pub struct Api {
    client: Client,
    base: Url,
    headers: Headers,
}

impl Api {
    pub fn log_in(source: &Source) -> Result<Self> {
        let url = setting(source, "url")?.unwrap_or_else(|| "http://localhost:8006".into());
        let base = http::parse_url(&url).and_then(|base| match base.scheme() {
            "http" | "https" => Ok(base),
            _ => Err(Diagnostic::invalid("`url` must start with `https://`")),
        });
        let base = base.map_err(|error| source.blame("url", error))?;
        let ca_path = authority(source).map_err(|error| source.blame("ca_path", error))?;
        let client = Client::new(source.flag("validate_certs", true)?, ca_path.as_deref(), SECONDS);
        let mut api = Self { client, base, headers: Vec::new() };
        api.headers = vec![api.credentials(source)?];
        Ok(api)
    }

    fn credentials(&self, source: &Source) -> Result<(String, String)> {
        let secret =
            |name| Ok::<_, Diagnostic>(setting(source, name)?.inspect(|text| secrets::hide(text)));
        let token = setting(source, "token_id")?.zip(secret("token_secret")?);
        match (setting(source, "user")?, secret("password")?, token) {
            (Some(user), Some(password), _) => {
                let fields = [("username", &*user), ("password", &password)];
                let reply = self.client.post_form(&self.url(&["access", "ticket"]), &fields);
                let reply = data(reply.map_err(advise)?)?;
                let ticket = field(&reply, "ticket");
                secrets::hide(&ticket);
                if reply.get("NeedTFA").is_some_and(Value::is_truthy) {
                    return Err(Diagnostic::invalid(format!("`{user}` needs a second factor"))
                        .hint("use `token_id` and `token_secret` in place of `password`"));
                }
                Ok(("Cookie".into(), format!("PVEAuthCookie={ticket}")))
            }
            (Some(user), None, Some((id, secret))) => {
                Ok(("Authorization".into(), format!("PVEAPIToken={user}!{id}={secret}")))
            }
            _ => Err(Diagnostic::invalid(
                "Proxmox needs `user`, with `token_id` and `token_secret` or `password`",
            )
            .hint("each may also be in the environment, as in PROXMOX_TOKEN_SECRET")),
        }
    }

    fn url(&self, path: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["api2", "json"]).extend(path);
        }
        url
    }

    pub fn get(&self, path: &[&str]) -> Result<Value> {
        data(self.client.get(&self.url(path), &self.headers).map_err(advise)?)
    }

    pub fn list(&self, path: &[&str]) -> Result<Vec<Value>> {
        let wrong = || {
            Diagnostic::invalid(format!("Proxmox's answer about `{}` is no list", path.join("/")))
        };
        self.get(path)?.as_list().map(<[Value]>::to_vec).ok_or_else(wrong)
    }

    /// A nested pool, such as `shop/front`, can only be named in a query.
    pub fn pool(&self, id: &str) -> Result<Value> {
        if !id.contains('/') {
            return self.get(&["pools", id]);
        }
        let mut url = self.url(&["pools"]);
        url.query_pairs_mut().append_pair("poolid", id);
        let found = data(self.client.get(&url, &self.headers)?)?;
        Ok(found.one_or_many().first().cloned().unwrap_or(Value::Null))
    }

    /// For what a guest may be unable to tell. A refusal gives its HTTP status.
    pub fn try_get(&self, path: &[&str]) -> Result<Result<Value, u16>> {
        let reply = self.client.get(&self.url(path), &self.headers)?;
        if reply.status >= 400 { Ok(Err(reply.status)) } else { data(reply).map(Ok) }
    }
}

fn setting(source: &Source, name: &str) -> Result<Option<String>> {
    let from_environment = || std::env::var(format!("PROXMOX_{}", name.to_uppercase())).ok();
    Ok(source.text(name)?.or_else(from_environment).filter(|text| !text.is_empty()))
}

/// The variables are those that Ansible's plugin obeys.
fn authority(source: &Source) -> Result<Option<PathBuf>> {
    let given = source.text("ca_path")?.map(|path| source.folder().join(paths::expand_here(&path)));
    let variables =
        ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"].into_iter().filter_map(std::env::var_os);
    let path = given
        .into_iter()
        .chain(variables.map(PathBuf::from))
        .find(|path| path.file_name().is_some());
    path.map(|path| read_bytes(&path).map(|_| path)).transpose()
}

fn advise(error: Diagnostic) -> Diagnostic {
    match error.message.contains("certificate") {
        true => error.hint(
            "name the cluster's authority in `ca_path`; a node has it in /etc/pve/pve-root-ca.pem",
        ),
        false => error,
    }
}

fn data(reply: Response) -> Result<Value> {
    let status = reply.status;
    let bytes = reply.bytes().map_err(|error| match status {
        401 => error.hint("check the user, with its realm, and the token or password"),
        FORBIDDEN => error.hint("give the role PVEAuditor to the user, and to its token too"),
        _ => error,
    })?;
    let data = parse_json(&bytes, "Proxmox's answer")?.get("data").cloned();
    data.ok_or_else(|| Diagnostic::invalid("the server's answer is not that of Proxmox's API"))
}
