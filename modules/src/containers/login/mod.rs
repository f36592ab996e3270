//! `docker_login`.

mod store;

use self::store::{Credentials, Store};
use super::engine::{ApiConnection, Request};
use super::{Presence, lacking};
use crate::prelude::*;

/// Logs in to a Docker registry, or out of it.
///
/// The login is kept where `docker` looks for it: in its configuration file, or by the credential
/// helper which that names. A new one is tried against the registry, in check mode too.
#[derive(Params)]
#[module(name = "community.docker.docker_login", group = "community.docker.docker")]
#[module(
    returns("login_result"),
    stand_in = "tested against a script in place of a credential helper"
)]
#[module(domain = &domains::CONTAINERS)]
pub struct Login {
    /// The registry.
    #[param(alias = "registry", alias = "url", default = "https://index.docker.io/v1/")]
    registry_url: String,
    /// The account.
    username: Option<String>,
    /// Its password or token.
    #[param(secret)]
    password: Option<String>,
    /// Try and store the login even if it is already stored, which counts as a change.
    #[param(alias = "reauth")]
    reauthorize: bool,
    /// The configuration file of `docker`.
    #[param(alias = "dockercfg_path", default = "~/.docker/config.json")]
    config_path: HostPath,
    /// Whether to be logged in.
    #[param(default = "present")]
    state: Presence,
    #[param(flatten)]
    connection: ApiConnection,
}

impl Module for Login {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let wanted = self.wanted()?;
        let store = Store::open(task, &self.config_path, &self.registry_url).await?;
        let is_stored = store.credentials == wanted;
        let result = match &wanted {
            None => Map::new().into(),
            Some(wanted) if is_stored && !self.reauthorize && store.is_file() => {
                store.describe(wanted).into()
            }
            Some(wanted) => self.authenticate(task, wanted).await?,
        };
        let mut plan = Plan::new(Outcome::default().with("login_result", result));
        if !is_stored || (self.reauthorize && wanted.is_some()) {
            store.replace(task, &mut plan, wanted).await?;
        }
        Ok(plan)
    }
}

impl Login {
    fn wanted(&self) -> Result<Option<Credentials>> {
        match (self.state, self.username.clone(), self.password.clone()) {
            (Presence::Absent, ..) => Ok(None),
            (_, Some(username), Some(password)) => Ok(Some(Credentials { username, password })),
            (_, None, None) => Err(lacking("state is present", "username, password")),
            (_, None, _) => Err(lacking("state is present", "username")),
            (_, _, None) => Err(lacking("state is present", "password")),
        }
    }

    /// The engine asks the registry, and keeps nothing.
    async fn authenticate(&self, task: &Task, wanted: &Credentials) -> Result<Value> {
        let request = Request::post("/auth").body(map! {
            "username" => &wanted.username,
            "password" => &wanted.password,
            "serveraddress" => &self.registry_url,
        });
        let response = self.connection.open(task).await?.ask(&task.host, request).await?;
        Ok(response.require(&format!("log in to {} as {}", self.registry_url, wanted.username))?)
    }
}
