//! Where `docker` keeps the login for one registry.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use converge_host::Command;
use converge_host::read::Probe;
use converge_lang::json::{self, Style};

use crate::containers::engine::{self, Json};
use crate::files::{FileContent, Found, ManagedFile};
use crate::prelude::*;
use converge_contract::Subject;

#[derive(Clone, PartialEq, Eq)]
pub struct Credentials {
    pub username: String,
    pub password: String,
}

pub struct Store {
    registry: String,
    file: Found,
    config: Value,
    /// The program that keeps the login in the file's place.
    helper: Option<String>,
    pub credentials: Option<Credentials>,
}

impl Store {
    pub async fn open(task: &Task, path: &str, registry: &str) -> Result<Self> {
        let file = task.host.read(ManagedFile::new(path).read()).await?;
        let config = match file.text().filter(|text| !text.trim().is_empty()) {
            None => Map::new().into(),
            Some(text) => json::parse(&text)
                .ok()
                .filter(|config| config.as_map().is_some())
                .ok_or_else(|| {
                    Failure::new(format!("{path} does not hold a JSON mapping; mend or remove it"))
                })?,
        };
        let own = config.at("credHelpers").get(registry).and_then(Value::as_str);
        let helper = Some(own.unwrap_or(config.text("credsStore"))).filter(|name| !name.is_empty());
        let helper = helper.map(|name| format!("docker-credential-{name}"));
        let credentials = match &helper {
            Some(helper) => ask(task, helper, registry).await?,
            None => config.at("auths").get(registry).and_then(|entry| decode(entry.text("auth"))),
        };
        Ok(Self { registry: registry.into(), file, config, helper, credentials })
    }

    pub fn is_file(&self) -> bool {
        self.helper.is_none()
    }

    /// The `login_result` of a login that is already in the file.
    pub fn describe(&self, stored: &Credentials) -> Map {
        let (username, registry) = (&stored.username, &self.registry);
        map! { "username" => username, "email" => Value::Null, "serveraddress" => registry }
    }

    /// The effect names only the account, since a diff of the file would show every password in it.
    pub async fn replace(
        self,
        task: &Task,
        plan: &mut Plan,
        new: Option<Credentials>,
    ) -> Result<()> {
        let before = self.credentials.as_ref().map(|old| map! { "username" => &old.username });
        let after = new.as_ref().map(|new| {
            let password =
                if Some(new) == self.credentials.as_ref() { "tried again" } else { "new" };
            map! { "username" => &new.username, "password" => password }
        });
        let effect = Effect::state(Subject::Other("login to"), &self.registry, before, after);
        if let Some(helper) = &self.helper {
            plan.run([effect], self.helper_command(helper, new));
            return Ok(());
        }
        let mut file = ManagedFile::new(self.file.path()).parents();
        if !self.file.exists() {
            file = file.mode(0o600);
        }
        let mut write = Plan::new(Outcome::default());
        let old = FileContent::bytes(self.file.bytes().unwrap_or_default());
        let file = task.host.read(file.compare()).await?.edited_from(&old);
        file.write(task, &mut write, FileContent::text(&self.config_with(new))).await?;
        plan.predicted.changed = true;
        plan.add([effect], write);
        Ok(())
    }

    fn helper_command(&self, helper: &str, new: Option<Credentials>) -> Command {
        let Some(Credentials { username, password }) = new else {
            return Command::new([helper, "erase"]).stdin(self.registry.as_str());
        };
        let login =
            map! { "ServerURL" => &self.registry, "Username" => username, "Secret" => password };
        Command::new([helper, "store"]).stdin(engine::json::dump(login))
    }

    fn config_with(&self, new: Option<Credentials>) -> String {
        let mut logins = self.config.entries("auths");
        logins.take(&self.registry);
        if let Some(Credentials { username, password }) = new {
            let encoded = BASE64_STANDARD.encode(format!("{username}:{password}"));
            logins.set(&self.registry, map! { "auth" => encoded });
        }
        let mut config = self.config.as_map().cloned().unwrap_or_default();
        config.set("auths", logins);
        json::dump(
            &config.into(),
            &Style { sort_keys: true, ensure_ascii: true, ..Style::indented(4) },
        )
    }
}

fn decode(encoded: &str) -> Option<Credentials> {
    let text = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    let (username, password) = text.split_once(':')?;
    Some(Credentials { username: username.into(), password: password.into() })
}

async fn ask(task: &Task, helper: &str, registry: &str) -> Result<Option<Credentials>> {
    let output = task.host.read(Probe(Command::new([helper, "get"]).stdin(registry))).await?;
    if !output.succeeded() && output.stdout_text().contains("credentials not found") {
        return Ok(None);
    }
    let text = output.require(format!("ask {helper} for the login"))?.stdout_text();
    let found = json::parse(&text).map_err(|_| converge_host::HostError::garbled(helper))?;
    let (username, password) = (found.text("Username").into(), found.text("Secret").into());
    Ok(Some(Credentials { username, password }).filter(|found| !found.password.is_empty()))
}
