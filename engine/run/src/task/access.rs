//! Where a task runs and as whom: connection variables, `become`, `delegate_to` and `environment`.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use converge_host::ssh::SshOptions;
use converge_host::{Account, Become, Connection, Endpoint, Writer};
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Kind, Result, Value, Warnings, shell};
use converge_modules::Declaration;
use converge_project::playbook::{BecomeMethod, Keyword, Transport};
use converge_project::{HostName, Settings, paths};
use parking_lot::Mutex;

use super::{Job, Keywords};
use crate::Options;

/// One connection for each host and way to reach it. All local hosts share theirs.
#[derive(Default)]
pub(crate) struct Connections(Mutex<HashMap<(HostName, Endpoint), Arc<Connection>>>);

impl Connections {
    fn get(&self, host: &HostName, endpoint: Endpoint, warnings: &Warnings) -> Arc<Connection> {
        let owner =
            if matches!(endpoint, Endpoint::Local(_)) { "localhost".into() } else { host.clone() };
        let mut open = self.0.lock();
        open.entry((owner, endpoint))
            .or_insert_with_key(|key| Connection::new(key.1.clone(), warnings.clone()))
            .clone()
    }

    pub async fn reset(&self, hosts: &[HostName]) {
        let is_theirs = |(key, connection): (&(HostName, _), &Arc<_>)| {
            hosts.contains(&key.0).then(|| Arc::clone(connection))
        };
        let theirs: Vec<Arc<Connection>> = self.0.lock().iter().filter_map(is_theirs).collect();
        for connection in theirs {
            connection.reset().await;
        }
    }

    pub fn log_round_trips(&self) {
        for ((host, _), connection) in self.0.lock().iter().filter(|(_, c)| c.round_trips() > 0) {
            tracing::debug!("{host}: {} round trips", connection.round_trips());
        }
    }
}

impl Job<'_> {
    pub(super) fn delegate(&self) -> Result<Option<HostName>> {
        let name = self.keywords().text(Keyword::DelegateTo)?;
        if name.as_deref() == Some("") {
            return Err(self.keywords().mismatch(Keyword::DelegateTo, "a host's name, not empty"));
        }
        Ok(name.map(|name| self.site.runner.inventory.read().resolve(&name).unwrap_or(name.into())))
    }

    pub(super) fn access(
        &self,
        module: &Declaration,
        delegate: Option<&HostName>,
    ) -> Result<Writer> {
        let (runner, frame) = (&self.site.runner, &self.site.task.frame);
        let local = Endpoint::Local(frame.playbook_dir().to_owned());
        if module.about.on_controller {
            return Ok(runner
                .connections
                .get(self.host, local, runner.project.warnings())
                .access(Account::Login, Vec::new()));
        }
        let templar = match delegate {
            Some(delegate) => {
                self.site.variables.templar(Some(delegate))?.with_vars(self.item.clone())
            }
            None => self.templar.clone(),
        };
        let host = delegate.unwrap_or(self.host);
        let (settings, options) = (&*runner.project.settings, &runner.options);
        let route = Route { host, templar, keywords: self.keywords(), settings, options };
        let endpoint =
            if route.is_local()? { local } else { Endpoint::Ssh(Box::new(route.ssh()?)) };
        Ok(runner
            .connections
            .get(host, endpoint, runner.project.warnings())
            .access(route.account()?, self.environment(module)?))
    }

    fn environment(&self, module: &Declaration) -> Result<Vec<(String, String)>> {
        let mut environment = Vec::new();
        for node in self.site.task.frame.accumulated(Keyword::Environment) {
            let value = match self.templar.render_or_omit(&node) {
                // A play's environment may be built from the facts that this task is to gather.
                Err(error)
                    if error.kind == Kind::Undefined
                        && ["setup", "gather_facts"].contains(&module.short_name()) =>
                {
                    continue;
                }
                value => value?.unwrap_or_default(),
            };
            for part in value.one_or_many().iter().filter(|p| p.is_truthy()) {
                let wrong = || {
                    Diagnostic::invalid(format!(
                        "`environment` must be a mapping, not {}",
                        part.describe()
                    ))
                };
                let pairs = part.as_map().ok_or_else(|| wrong().at(&node.span))?;
                environment.extend(
                    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())),
                );
            }
        }
        Ok(environment)
    }
}

/// Each choice comes from the target's variables, else the task's keywords, else the settings.
struct Route<'a> {
    host: &'a HostName,
    /// The variables of the host that is connected to.
    templar: Templar,
    keywords: Keywords<'a>,
    settings: &'a Settings,
    options: &'a Options,
}

impl Route<'_> {
    fn is_local(&self) -> Result<bool> {
        let name = self.text(&["connection"])?.unwrap_or_else(|| self.settings.transport.clone());
        Ok(Transport::named(&name)? == Transport::Local)
    }

    fn ssh(&self) -> Result<SshOptions> {
        let settings = self.settings;
        let key = self
            .text(&["ssh_private_key_file", "private_key_file"])?
            .map(|key| paths::expand_here(&key));
        let arguments = [
            self.text(&["ssh_args"])?.or(settings.ssh_args.clone()),
            self.text(&["ssh_common_args"])?.or(settings.ssh_common_args.clone()),
            self.text(&["ssh_extra_args"])?.or(settings.ssh_extra_args.clone()),
        ];
        Ok(SshOptions {
            host: self.text(&["ssh_host", "host"])?.unwrap_or_else(|| self.host.to_string()),
            port: self.port()?,
            user: self.text(&["ssh_user", "user"])?,
            password: self
                .text(&["ssh_password", "ssh_pass", "password"])?
                .or(self.options.connection_password.clone()),
            private_key_file: key.or(settings.private_key_file.clone()),
            host_key_checking: self
                .flag(&["ssh_host_key_checking", "host_key_checking"])?
                .unwrap_or(settings.host_key_checking),
            timeout: Duration::from_secs(
                self.number(&["ssh_timeout", "timeout"])?.unwrap_or(settings.timeout),
            ),
            retries: self.number(&["ssh_retries"])?.unwrap_or(settings.ssh_retries),
            arguments: arguments.into_iter().flatten().collect(),
        })
    }

    fn port(&self) -> Result<Option<u16>> {
        if let Some(port) = self.number(&["ssh_port", "port"])? {
            return Ok(Some(port));
        }
        let wrong = |_| self.keywords.mismatch(Keyword::Port, "a number up to 65535");
        let written =
            self.keywords.number(Keyword::Port)?.map(u16::try_from).transpose().map_err(wrong)?;
        Ok(written.or(self.settings.remote_port))
    }

    fn account(&self) -> Result<Account> {
        let settings = self.settings;
        let wanted = self
            .flag(&["become"])?
            .map_or_else(|| self.keywords.flag(Keyword::Become), |flag| Ok(Some(flag)))?;
        if !wanted.unwrap_or(settings.r#become) {
            return Ok(Account::Login);
        }
        let choice = |names: &[&str], keyword| match self.text(names)? {
            None => self.keywords.text(keyword),
            text => Ok(text),
        };
        let method = choice(&["become_method"], Keyword::BecomeMethod)?
            .unwrap_or_else(|| settings.become_method.clone());
        let BecomeMethod::Sudo = BecomeMethod::named(&method)?;
        let flags = choice(&["sudo_flags", "become_flags"], Keyword::BecomeFlags)?
            .or(settings.become_flags.clone());
        let flags = flags.map(|flags| shell::split(&flags)).transpose();
        let password =
            self.text(&["sudo_password", "sudo_pass", "become_pass", "become_password"])?;
        Ok(Account::Become(Become {
            user: choice(&["sudo_user", "become_user"], Keyword::BecomeUser)?
                .unwrap_or_else(|| settings.become_user.clone()),
            password: password.or(self.options.become_password.clone()),
            program: choice(&["sudo_exe", "become_exe"], Keyword::BecomeExe)?
                .or(settings.become_exe.clone()),
            flags: flags
                .map_err(|error| Diagnostic::invalid(format!("`become_flags`: {error}")))?,
        }))
    }

    /// The first of the variables `ansible_NAME` that has a value, and its name.
    fn value(&self, names: &[&str]) -> Result<Option<(String, Value)>> {
        for name in names.iter().map(|name| format!("ansible_{name}")) {
            match self.templar.variable(&name)? {
                None | Some(Value::Null) => {}
                Some(value) if value.as_str() == Some("") => {}
                Some(value) => return Ok(Some((name, value))),
            }
        }
        Ok(None)
    }

    fn text(&self, names: &[&str]) -> Result<Option<String>> {
        Ok(self.value(names)?.map(|(_, value)| value.to_string()))
    }

    fn flag(&self, names: &[&str]) -> Result<Option<bool>> {
        self.converted(names, "true or false", Value::to_flag)
    }

    fn number<T: TryFrom<i128>>(&self, names: &[&str]) -> Result<Option<T>> {
        self.converted(names, "a number in range", |value| value.to_whole_number()?.try_into().ok())
    }

    fn converted<T>(
        &self,
        names: &[&str],
        wanted: &str,
        convert: fn(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong =
            |name, value| Diagnostic::invalid(format!("`{name}` must be {wanted}, not {value:?}"));
        self.value(names)?
            .map(|(name, value)| convert(&value).ok_or_else(|| wrong(name, value)))
            .transpose()
    }
}
