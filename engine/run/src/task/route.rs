//! Where a task runs and as whom, from the connection variables and `become`.

use std::time::Duration;

use converge_contract::Declaration;
use converge_host::BecomeMethod;
use converge_host::ssh::SshOptions;
use converge_host::{Account, Become, Endpoint};
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Result, Value, secrets, shell};
use converge_project::playbook::{Keyword, Transport, become_method};
use converge_project::{HostName, Settings, paths};

use super::Keywords;
use crate::Options;

/// Each choice comes from the target's variables, else the task's keywords, else the settings.
pub(super) struct Route<'a> {
    pub host: &'a HostName,
    /// The variables of the host that is connected to.
    pub templar: Templar,
    pub keywords: Keywords<'a>,
    pub settings: &'a Settings,
    pub options: &'a Options,
}

impl Route<'_> {
    /// `None` for the controller itself.
    pub fn remote_endpoint(&self, module: &Declaration) -> Result<Option<Endpoint>> {
        let transport = match self.transport()? {
            Transport::NetworkCli => {
                Transport::of_router(self.text(&["network_os"])?.as_deref(), module)?
            }
            other => other,
        };
        Ok(match transport {
            Transport::Local => None,
            Transport::Ssh | Transport::NetworkCli => Some(Endpoint::Ssh(Box::new(self.ssh()?))),
            Transport::Guest(kind) => Some(Endpoint::Guest(Box::new(self.guest(kind)?))),
        })
    }

    /// A host's variable can only turn it off, so that `--no-helper` holds for all.
    pub fn uses_helper(&self) -> Result<bool> {
        const NAME: &str = "converge_helper";
        let Some(value) = self.templar.variable(NAME)? else { return Ok(self.settings.helper) };
        let wrong =
            || Diagnostic::invalid(format!("`{NAME}` must be true or false, not {value:?}"));
        Ok(value.to_flag().ok_or_else(wrong)? && self.settings.helper)
    }

    fn transport(&self) -> Result<Transport> {
        Transport::named(
            &self.text(&["connection"])?.unwrap_or_else(|| self.settings.transport.clone()),
        )
    }

    pub fn ssh(&self) -> Result<SshOptions> {
        let settings = self.settings;
        let key = self
            .text(&["ssh_private_key_file", "private_key_file"])?
            .map(|key| paths::expand_here(&key));
        let provider = self.text(&["ssh_pkcs11_provider"])?.or(settings.pkcs11_provider.clone());
        let arguments = [
            self.text(&["ssh_args"])?.or(settings.ssh_args.clone()),
            self.text(&["ssh_common_args"])?.or(settings.ssh_common_args.clone()),
            self.text(&["ssh_extra_args"])?.or(settings.ssh_extra_args.clone()),
            provider.map(|library| shell::join(["-o", &format!("PKCS11Provider={library}")])),
        ];
        Ok(SshOptions {
            host: self.text(&["ssh_host", "host"])?.unwrap_or_else(|| self.host.to_string()),
            port: self.port()?,
            user: self.text(&["ssh_user", "user"])?,
            password: self.secret(
                &["ssh_password", "ssh_pass", "password"],
                &self.options.connection_password,
            )?,
            private_key: self.secret(&["ssh_private_key", "private_key"], &settings.private_key)?,
            passphrase: self.secret(
                &["ssh_private_key_passphrase", "private_key_passphrase"],
                &settings.private_key_passphrase,
            )?,
            executable: self.text(&["ssh_executable"])?.or(settings.ssh_executable.clone()),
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

    pub fn account(&self) -> Result<Account> {
        let settings = self.settings;
        let wanted = self
            .flag(&["become"])?
            .map_or_else(|| self.keywords.flag(Keyword::Become), |flag| Ok(Some(flag)))?;
        if !wanted.unwrap_or(settings.r#become) || self.transport()? == Transport::NetworkCli {
            return Ok(Account::Login);
        }
        self.becoming(None)
    }

    /// As `become` would, to this user if one is named.
    pub fn becoming(&self, named: Option<&str>) -> Result<Account> {
        let settings = self.settings;
        let choice = |names: &[&str], keyword| match self.text(names)? {
            None => self.keywords.text(keyword),
            text => Ok(text),
        };
        let method = choice(&["become_method"], Keyword::BecomeMethod)?
            .unwrap_or_else(|| settings.become_method.clone());
        let method = become_method(&method)?;
        // Each method has variables of its own, such as `ansible_su_user`, which come first.
        let [user, exe, flags, password, pass] = ["user", "exe", "flags", "password", "pass"]
            .map(|part| format!("{}_{part}", method.name()));
        let program =
            choice(&[&exe, "become_exe"], Keyword::BecomeExe)?.or(settings.become_exe.clone());
        let flags = choice(&[&flags, "become_flags"], Keyword::BecomeFlags)?
            .or(settings.become_flags.clone());
        Ok(Account::Become(Become {
            method,
            user: named
                .map(String::from)
                .or(choice(&[&user, "become_user"], Keyword::BecomeUser)?)
                .unwrap_or_else(|| settings.become_user.clone()),
            password: self.secret(
                &[&password, &pass, "become_pass", "become_password"],
                &self.options.become_password,
            )?,
            program: words("become_exe", program)?.filter(|words| !words.is_empty()),
            flags: words("become_flags", flags)?,
            directory: match method {
                BecomeMethod::Sudo => self.text(&["sudo_chdir"])?.or(settings.sudo_chdir.clone()),
                BecomeMethod::Su | BecomeMethod::Doas => None,
            },
            is_forced: settings.become_allow_same_user,
        }))
    }

    /// The first of the variables `ansible_NAME` that has a value, and its name.
    fn value(&self, names: &[&str]) -> Result<Option<(String, Value)>> {
        for name in names.iter().map(|name| ["ansible_", name].concat()) {
            match self.templar.variable(&name)? {
                None | Some(Value::Null) => {}
                Some(value) if value.as_str() == Some("") => {}
                Some(value) => return Ok(Some((name, value))),
            }
        }
        Ok(None)
    }

    pub(super) fn text(&self, names: &[&str]) -> Result<Option<String>> {
        Ok(self.value(names)?.map(|(_, value)| value.to_string()))
    }

    fn secret(&self, names: &[&str], otherwise: &Option<String>) -> Result<Option<String>> {
        Ok(self.text(names)?.or(otherwise.clone()).inspect(|secret| secrets::hide(secret)))
    }

    pub(super) fn flag(&self, names: &[&str]) -> Result<Option<bool>> {
        self.converted(names, "true or false", Value::to_flag)
    }

    pub(super) fn number<T: TryFrom<i128>>(&self, names: &[&str]) -> Result<Option<T>> {
        self.converted(names, "a number in range", |value| value.to_whole_number()?.try_into().ok())
    }

    pub(super) fn converted<T>(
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

pub(super) fn words(name: &str, line: Option<String>) -> Result<Option<Vec<String>>> {
    let split = |line: String| {
        shell::split(&line).map_err(|error| Diagnostic::invalid(format!("`{name}`: {error}")))
    };
    line.map(split).transpose()
}
