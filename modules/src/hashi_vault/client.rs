//! Requests to Vault, from a host's side of the network.

use converge_host::Reader;
use converge_http::{self as http, HttpOptions, Policy, Request};
use converge_lang::{Diagnostic, Node, Warnings, json};
use url::Url;

use super::access::{Access, Method, RetryAction};
use super::login::Credentials;
use super::retries::Retries;
use super::{Location, masking, memory};
use crate::prelude::*;
use converge_contract::ParamType;

fn url_of(location: &Location, server: &Url) -> Result<Url> {
    // A URL would resolve them, and name another secret than the one that is masked and cached.
    if location.path.split('/').any(|part| ["", ".", ".."].contains(&part)) {
        return Err(Failure::new(format!("`{}` is not a path in Vault", location.path)));
    }
    let mut url = server.clone();
    let (path, query) = location.path.split_once('?').unwrap_or((&location.path, ""));
    if let Ok(mut parts) = url.path_segments_mut() {
        parts.pop_if_empty().push("v1").extend(path.split('/'));
    }
    url.set_query(Some(query).filter(|query| !query.is_empty()));
    if let Some(version) = location.version {
        url.query_pairs_mut().append_pair("version", &version.to_string());
    }
    Ok(url)
}

pub(super) struct Call<'a> {
    pub location: &'a Location,
    /// What to write. A read has none.
    pub data: Option<&'a Map>,
    pub wrap_ttl: Option<&'a str>,
}

impl<'a> Call<'a> {
    pub fn read(location: &'a Location) -> Self {
        Self { location, data: None, wrap_ttl: None }
    }

    pub fn write(location: &'a Location, data: &'a Map) -> Self {
        Self { data: Some(data), ..Self::read(location) }
    }
}

pub(super) struct Reply {
    pub status: u16,
    /// Null if it is empty or no JSON.
    pub body: Value,
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Vault's own account of a failure.
    pub fn complaint(&self) -> String {
        let lists = ["errors", "warnings"].iter().filter_map(|key| self.body.get(key));
        let said: Vec<_> = lists.flat_map(Value::one_or_many).map(Value::to_string).collect();
        let said = said.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
        format!("HTTP status {}{}{said}", self.status, if said.is_empty() { "" } else { ": " })
    }

    /// The first two messages are the collection's, since playbooks look for them.
    fn into_body(self, location: &Location) -> Result<Value> {
        let path = &location.path;
        let message = match self.status {
            403 => format!("Forbidden: Permission Denied to path '{path}'."),
            404 => format!("The path '{path}' doesn't seem to exist."),
            204 => return Ok(Map::new().into()),
            _ if !self.is_success() => format!("Vault refused '{path}': {}", self.complaint()),
            _ if self.body.as_map().is_some() => return Ok(self.body),
            _ => format!("the answer for '{path}' is not Vault's: check `url`"),
        };
        Err(Failure::new(message))
    }
}

pub(super) struct Client {
    pub host: Reader,
    pub server: Url,
    pub namespace: Option<String>,
    pub credentials: Credentials,
    options: HttpOptions,
    ca_cert: Option<HostPath>,
    proxy: Option<String>,
    retries: Retries,
    /// `None` if retries are not to be mentioned.
    warnings: Option<Warnings>,
}

/// An option, else the host's variable. An empty text is neither.
pub(super) async fn or_variable(
    host: &Reader,
    option: &Option<String>,
    variable: &str,
) -> Result<Option<String>> {
    let texts = [option.clone(), host.variable(variable).await?];
    Ok(texts.into_iter().flatten().find(|text| !text.is_empty()))
}

impl Client {
    /// Sends nothing yet.
    pub async fn new(host: &Reader, access: &Access, warnings: &Warnings) -> Result<Self> {
        let address = or_variable(host, &access.url, "VAULT_ADDR").await?;
        let address = address
            .ok_or_else(|| Failure::new("Vault's address is unknown: set `url` or `VAULT_ADDR`"))?;
        let server = Url::parse(&address).ok();
        let server = server.filter(|url| ["http", "https"].contains(&url.scheme()));
        let server = server.ok_or_else(|| {
            Failure::new(format!(
                "Vault's address must start with https:// or http://, unlike `{address}`"
            ))
        })?;
        let expand = async |path: Option<String>| match path {
            Some(path) => HostPath::expand(host, &path).await.map(Some),
            None => Ok(None),
        };
        let skips =
            host.variable("VAULT_SKIP_VERIFY").await?.and_then(|t| Value::from(t).to_flag());
        let mut options = HttpOptions::default()
            .validate_certs(access.validate_certs.unwrap_or(skips != Some(true)));
        (options.timeout, options.use_netrc) = (Some(access.timeout), false);
        options.http_agent = "converge".into();
        // A server may demand a certificate whatever the login is.
        let (cert, key) = match &access.cert_auth_public_key {
            Some(cert) if access.auth_method == Method::Cert => {
                (Some(cert.clone()), access.cert_auth_private_key.clone())
            }
            _ => (
                or_variable(host, &None, "VAULT_CLIENT_CERT").await?,
                or_variable(host, &None, "VAULT_CLIENT_KEY").await?,
            ),
        };
        (options.client_cert, options.client_key) = (expand(cert).await?, expand(key).await?);
        Ok(Self {
            host: host.clone(),
            namespace: or_variable(host, &access.namespace, "VAULT_NAMESPACE").await?,
            credentials: Credentials::find(host, access).await?,
            options,
            ca_cert: expand(or_variable(host, &access.ca_cert, "VAULT_CACERT").await?).await?,
            proxy: access.proxies.as_ref().and_then(|proxies| proxy_for(&server, proxies)),
            retries: Retries::from_option(access.retries.as_ref())?,
            warnings: (access.retry_action == RetryAction::Warn).then(|| warnings.clone()),
            server,
        })
    }

    pub async fn read(&self, location: &Location) -> Result<Value> {
        self.send(&Call::read(location)).await?.into_body(location)
    }

    /// `None` if nothing is there.
    pub async fn find(&self, location: &Location) -> Result<Option<Value>> {
        let reply = self.send(&Call::read(location)).await?;
        (reply.status != 404).then(|| reply.into_body(location)).transpose()
    }

    pub async fn write(&self, call: &Call<'_>) -> Result<Value> {
        let reply = self.send(call).await;
        // Even a write without an answer may have happened.
        memory::forget_near(call.location);
        reply?.into_body(call.location)
    }

    async fn send(&self, call: &Call<'_>) -> Result<Reply> {
        let token = self.token(None).await?;
        let mut reply = self.send_as(call, token.text.as_deref()).await?;
        // An earlier login's token may have expired or been used up.
        if reply.status == 403
            && token.is_from_earlier_login
            && let Ok(fresh) = self.token(token.text.as_deref()).await
        {
            reply = self.send_as(call, fresh.text.as_deref()).await?;
        }
        masking::hide_answer(call.location, &reply.body);
        Ok(reply)
    }

    pub async fn send_as(&self, call: &Call<'_>, token: Option<&str>) -> Result<Reply> {
        let mut options = self.options.clone();
        let headers = [
            ("X-Vault-Request", Some("true")),
            ("X-Vault-Token", token),
            ("X-Vault-Namespace", self.namespace.as_deref()),
            ("X-Vault-Wrap-TTL", call.wrap_ttl),
            ("Content-Type", call.data.map(|_| "application/json")),
        ];
        options.headers =
            headers.iter().filter_map(|(name, text)| Some((*name, (*text)?))).collect();
        let mut retries = 0;
        loop {
            let answer = self.follow(call, &options).await?;
            let status = answer.as_ref().ok().map(|reply| reply.status);
            if retries == self.retries.total || !self.retries.covers(status) {
                let origin = self.server.origin().ascii_serialization();
                return answer
                    .map_err(|why| Failure::new(format!("cannot reach Vault at {origin}: {why}")));
            }
            if let Some(warnings) = &self.warnings {
                let why = answer.map_or_else(|why| why, |reply| reply.complaint());
                warnings.warn(Diagnostic::invalid(format!("asking Vault again, after: {why}")));
            }
            tokio::time::sleep(self.retries.pause(retries)).await;
            retries += 1;
        }
    }

    /// A standby server sends its callers on to the active one.
    async fn follow(
        &self,
        call: &Call<'_>,
        options: &HttpOptions,
    ) -> Result<Result<Reply, String>> {
        let mut client = http::Client::new(&self.host, options);
        client.redirects = Policy::Cluster;
        (client.ca_path, client.proxy) = (self.ca_cert.as_deref(), self.proxy.as_deref());
        let url = url_of(call.location, &self.server)?;
        let mut request = Request::get(url.as_str());
        if let Some(data) = call.data {
            let body = json::dump(&data.clone().into(), &json::Style::default());
            (request.method, request.body) = ("POST".into(), Some(body.into()));
        }
        let response = match client.send(request).await? {
            Ok(response) => response,
            Err(why) => return Ok(Err(why)),
        };
        let status = response.status.unwrap_or_default();
        match response.location(&url).filter(|_| matches!(status, 307 | 308)) {
            Some(next) if ["https", url.scheme()].contains(&next.scheme()) => {
                Ok(Err("too many redirects".into()))
            }
            Some(_) => {
                Err(Failure::new("Vault redirects to an address without TLS, which gets no token"))
            }
            None => {
                let body = json::parse(&String::from_utf8_lossy(&response.body.bytes()?));
                Ok(Ok(Reply { status, body: body.unwrap_or_default() }))
            }
        }
    }
}

fn proxy_for(server: &Url, proxies: &Value) -> Option<String> {
    let is_url = proxies.as_str().is_some_and(|text| !text.starts_with('{') && !text.contains('='));
    match Map::convert(&Node::data(proxies.clone())).ok().filter(|_| !is_url) {
        Some(by_scheme) => by_scheme.get(server.scheme()).map(Value::to_string),
        None => Some(proxies.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_below_the_api() {
        let server = "https://vault.example/behind/".parse().unwrap();
        let url = |location: Location| url_of(&location, &server).ok().map(String::from);
        assert_eq!(
            url(Location::in_kv2("/kv/", "a b//c#d%", Some(2))).unwrap(),
            "https://vault.example/behind/v1/kv/data/a%20b/c%23d%25?version=2"
        );
        assert_eq!(
            url(Location::new("kv/data/a?version=1")).unwrap(),
            "https://vault.example/behind/v1/kv/data/a?version=1"
        );
        assert_eq!(
            ["", "sys/mounts/../../kv/a"].map(|path| url(Location::new(path))),
            [None, None]
        );
    }
}
