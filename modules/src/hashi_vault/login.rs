//! From the options to a token.

use std::time::Instant;

use converge_host::read::Content;
use converge_host::{Endpoint, Reader};
use converge_lang::secrets;

use super::Location;
use super::access::{Access, Method};
use super::client::{Call, Client, or_variable};
use super::memory::{self, Identity};
use crate::prelude::*;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Credentials {
    /// For an agent that adds the token.
    None,
    Token {
        token: String,
        validate: bool,
    },
    /// With `cert`, the certificate's file tells one login from another.
    Login {
        location: Location,
        fields: Value,
        certificate: Option<String>,
    },
}

pub(super) struct Token {
    pub text: Option<String>,
    pub is_from_earlier_login: bool,
}

impl Credentials {
    pub async fn find(host: &Reader, access: &Access) -> Result<Self> {
        let method = access.auth_method;
        let needed = |name: &str, value: &Option<String>| {
            let missing = || Failure::new(format!("`auth_method: {method}` needs `{name}`"));
            value.clone().filter(|text| !text.is_empty()).ok_or_else(missing)
        };
        let (mut user, mut certificate) = (String::new(), None);
        let mut fields = match method {
            Method::None => return Ok(Self::None),
            Method::Token => {
                let token = find_token(host, access).await?;
                return Ok(Self::Token { token, validate: access.token_validate });
            }
            Method::Approle => {
                map! { "role_id" => needed("role_id", &access.role_id)?, "secret_id" => access.secret_id.clone() }
            }
            Method::Jwt => {
                map! { "role" => needed("role_id", &access.role_id)?, "jwt" => needed("jwt", &access.jwt)?.trim() }
            }
            Method::Userpass | Method::Ldap => {
                user = needed("username", &access.username)?;
                map! { "password" => needed("password", &access.password)? }
            }
            Method::Cert => {
                certificate = Some(needed("cert_auth_public_key", &access.cert_auth_public_key)?);
                map! { "name" => access.role_id.clone() }
            }
            Method::AwsIam | Method::Azure | Method::Gcp => {
                return Err(Failure::new(format!(
                    "`auth_method: {method}` is not built in: name the module in `CONVERGE_PYTHON_MODULES`"
                )));
            }
        };
        fields.retain(|_, value| !value.is_null());
        let mount = access.mount_point.clone().unwrap_or_else(|| method.to_string());
        let location = Location::new(&format!("auth/{mount}/login/{user}"));
        Ok(Self::Login { location, fields: fields.into(), certificate })
    }
}

async fn find_token(host: &Reader, access: &Access) -> Result<String> {
    let folder = access.token_path.as_deref().unwrap_or("~");
    let token = match or_variable(host, &access.token, "VAULT_TOKEN").await? {
        Some(token) => token,
        None => {
            let file = HostPath::expand(host, &format!("{folder}/{}", access.token_file)).await?;
            String::from_utf8_lossy(&host.read(Content(file.0)).await?.unwrap_or_default()).into()
        }
    };
    secrets::hide(&token);
    Some(token.trim().to_owned()).filter(|token| !token.is_empty()).ok_or_else(|| {
        Failure::new(format!(
            "there is no token for Vault: set `token` or `VAULT_TOKEN`, write `{folder}/{}`, or choose another `auth_method`",
            access.token_file
        ))
    })
}

impl Client {
    /// One address can mean another server on each host.
    pub fn identity(&self) -> Identity {
        let remote = Some(self.host.endpoint()).filter(|at| !matches!(at, Endpoint::Local(_)));
        (remote.cloned(), self.server.clone(), self.namespace.clone(), self.credentials.clone())
    }

    /// Logs in once for all who ask, and again only in place of a token that was `refused`.
    pub async fn token(&self, refused: Option<&str>) -> Result<Token> {
        let mut is_from_earlier_login = matches!(self.credentials, Credentials::Login { .. });
        let fetch = async {
            is_from_earlier_login = false;
            match &self.credentials {
                Credentials::None => Ok(None),
                Credentials::Token { token, validate: false } => Ok(Some(token.clone())),
                Credentials::Token { token, .. } => self.validated(token).await.map(Some),
                Credentials::Login { location, fields, .. } => {
                    self.log_in(location, fields).await.map(Some)
                }
            }
        };
        let slot = memory::login(self.identity());
        let text = slot.get(Instant::now(), |kept| kept.as_deref() != refused, fetch).await?;
        Ok(Token { text, is_from_earlier_login })
    }

    async fn validated(&self, token: &str) -> Result<String> {
        let own = Location::new("auth/token/lookup-self");
        let reply = self.send_as(&Call::read(&own), Some(token)).await?;
        let invalid =
            || Failure::new(format!("Vault does not accept the token: {}", reply.complaint()));
        reply.is_success().then(|| token.to_owned()).ok_or_else(invalid)
    }

    async fn log_in(&self, location: &Location, fields: &Value) -> Result<String> {
        let call = Call { data: fields.as_map(), ..Call::read(location) };
        let reply = self.send_as(&call, None).await?;
        let token = reply.body.get("auth").and_then(|auth| auth.get("client_token")?.as_str());
        let token = token.filter(|token| !token.is_empty()).ok_or_else(|| {
            Failure::new(format!(
                "cannot log in to Vault at `{}`: {}",
                location.path,
                reply.complaint()
            ))
        })?;
        secrets::hide(token);
        Ok(token.to_owned())
    }
}
