//! The connections that only wrap a command, from their variables.

use std::time::Duration;

use converge_host::transport::Guest;
use converge_lang::{Diagnostic, Kind, Result, Value};
use converge_project::playbook::GuestKind;

use super::route::{Route, words};

/// The flags of `kubectl`, each with its variables and then its variables in the environment.
const KUBECTL_FLAGS: [(&str, &[&str], &[&str]); 8] = [
    ("--namespace", &["kubectl_namespace"], &["NAMESPACE"]),
    ("--kubeconfig", &["kubectl_config", "kubectl_kubeconfig"], &["KUBECONFIG"]),
    ("--context", &["kubectl_context"], &["CONTEXT"]),
    ("--server", &["kubectl_server", "kubectl_host"], &["SERVER", "HOST"]),
    ("--username", &["kubectl_user", "kubectl_username"], &["USERNAME"]),
    ("--client-certificate", &["kubectl_client_cert", "kubectl_cert_file"], &["CERT_FILE"]),
    ("--client-key", &["kubectl_client_key", "kubectl_key_file"], &["KEY_FILE"]),
    ("--certificate-authority", &["kubectl_ca_cert", "kubectl_ssl_ca_cert"], &["SSL_CA_CERT"]),
];

impl Route<'_> {
    pub(super) fn guest(&self, kind: GuestKind) -> Result<Guest> {
        let guest = match kind {
            GuestKind::Docker => self.container("docker")?,
            GuestKind::Podman => self.container("podman")?,
            GuestKind::Incus => self.instance("incus", "incus", Some("default"))?,
            GuestKind::Lxd => self.instance("lxd", "lxc", None)?,
            GuestKind::Chroot => self.chroot()?,
            GuestKind::Pod => self.pod()?,
            GuestKind::ProxmoxContainer => self.proxmox_container()?,
        };
        let own = match kind {
            GuestKind::Docker => self.number(&["docker_timeout"])?,
            GuestKind::Podman => self.number(&["podman_timeout"])?.filter(|seconds| *seconds > 0),
            _ => None,
        };
        Ok(Guest { timeout: Duration::from_secs(own.unwrap_or(self.settings.timeout)), ..guest })
    }

    /// Podman takes Docker's words.
    fn container(&self, engine: &str) -> Result<Guest> {
        let own = |option: &str| self.text(&[&format!("{engine}_{option}")]);
        let name = self.guest_name(&format!("{engine}_host"))?;
        let user = self.text(&[&format!("{engine}_user"), "user"])?;
        let directory = own("working_dir")?.or(own("working_directory")?);
        let environment = self.variables(&format!("{engine}_extra_env"))?;

        let mut entry = vec![own("executable")?.unwrap_or_else(|| engine.into())];
        let extra = words(&format!("ansible_{engine}_extra_args"), own("extra_args")?)?;
        entry.extend(extra.into_iter().flatten());
        entry.extend(["exec".into(), "--interactive".into()]);
        entry.extend(user.iter().map(|user| format!("--user={user}")));
        entry.extend(directory.map(|path| format!("--workdir={path}")));
        if self.flag(&[&format!("{engine}_privileged")])? == Some(true) {
            entry.push("--privileged".into());
        }
        entry.extend(environment.iter().map(|(name, _)| format!("--env={name}")));
        entry.extend(["--".into(), name.clone()]);
        let description = format!("the container {name}");
        Ok(Guest { description, entry, environment, user, ..Guest::default() })
    }

    fn instance(&self, plugin: &str, program: &str, usual_project: Option<&str>) -> Result<Guest> {
        let own = |option: &str| self.text(&[&format!("{plugin}_{option}")]);
        let name = self.guest_name(&format!("{plugin}_host"))?;
        let short = name.split('.').next().unwrap_or_default();
        let instance = format!("{}:{short}", own("remote")?.as_deref().unwrap_or("local"));
        let project = own("project")?.or(usual_project.map(String::from));
        let user = self.text(&["user"])?.unwrap_or_else(|| "root".into());
        let su = self.plain_variable(&format!("{plugin}_become_method"))?;

        let mut entry = vec![program.to_owned()];
        entry.extend(project.into_iter().flat_map(|project| ["--project".into(), project]));
        entry.extend(["exec".into(), instance.clone(), "--".into()]);
        Ok(Guest {
            description: format!("the instance {instance}"),
            entry,
            su: (user != "root").then(|| su.unwrap_or_else(|| "/bin/su".into())),
            user: Some(user),
            ..Guest::default()
        })
    }

    fn chroot(&self) -> Result<Guest> {
        let folder = self.guest_name("host")?;
        let program = self.text(&["chroot_exe"])?.unwrap_or_else(|| "chroot".into());
        Ok(Guest {
            description: format!("the chroot {folder}"),
            entry: vec![program, folder],
            user: Some("root".into()),
            ..Guest::default()
        })
    }

    fn pod(&self) -> Result<Guest> {
        let secrets = ["kubectl_token", "kubectl_api_key", "kubectl_password"];
        if self.kubectl_option(&secrets, &["TOKEN", "API_KEY", "PASSWORD"])?.is_some() {
            let problem = "`kubectl` takes a token or password only among its arguments, which every account here can read";
            return Err(Diagnostic::new(Kind::Unsupported, problem).hint(
                "put it in a kubeconfig file, and name that in `ansible_kubectl_kubeconfig`",
            ));
        }
        let mut entry = vec!["kubectl".to_owned()];
        for (flag, variables, in_environment) in KUBECTL_FLAGS {
            let value = self.kubectl_option(variables, in_environment)?;
            entry.extend(value.map(|value| format!("{flag}={value}")));
        }
        let verifies = self
            .kubectl_option(&["kubectl_validate_certs", "kubectl_verify_ssl"], &["VERIFY_SSL"])?;
        if verifies.and_then(|flag| Value::from(flag).to_flag()) == Some(false) {
            entry.push("--insecure-skip-tls-verify=true".into());
        }
        let extra = self.kubectl_option(&["kubectl_extra_args"], &["EXTRA_ARGS"])?;
        entry.extend(words("ansible_kubectl_extra_args", extra)?.into_iter().flatten());

        let named = self.kubectl_option(&["kubectl_pod"], &["POD"])?;
        let pod = named.map_or_else(|| self.guest_name("host"), checked)?;
        let container = self.kubectl_option(&["kubectl_container"], &["CONTAINER"])?;
        entry.extend(["exec".into(), "--stdin".into(), pod.clone()]);
        entry.extend(container.map(|name| format!("--container={name}")));
        entry.push("--".into());
        let environment = self.variables("kubectl_local_env_vars")?;
        Ok(Guest { description: format!("the pod {pod}"), entry, environment, ..Guest::default() })
    }

    fn kubectl_option(
        &self,
        variables: &[&str],
        in_environment: &[&str],
    ) -> Result<Option<String>> {
        let is_text = |value: &Value| value.as_map().is_none().then(|| value.to_string());
        let set = |name| std::env::var(format!("K8S_AUTH_{name}")).ok().filter(|it| !it.is_empty());
        let written = self.converted(variables, "text", is_text)?;
        Ok(written.or_else(|| in_environment.iter().find_map(set)))
    }

    fn proxmox_container(&self) -> Result<Guest> {
        let number = self.plain_variable("proxmox_vmid")?.and_then(|id| id.parse::<u32>().ok());
        let number = number.ok_or_else(|| {
            Diagnostic::invalid(
                "`proxmox_pct_remote` needs the container's number in `proxmox_vmid`",
            )
        })?;
        let node = self.ssh()?;
        let mut entry = Vec::new();
        if node.user.as_deref() != Some("root") {
            let method = self.plain_variable("proxmox_become_method")?;
            entry.extend(words("proxmox_become_method", method)?.unwrap_or(vec!["sudo".into()]));
        }
        entry.extend(["/usr/sbin/pct", "exec", &number.to_string(), "--"].map(String::from));
        Ok(Guest {
            description: format!("the container {number} on {}", node.host),
            entry,
            user: Some("root".into()),
            hypervisor: Some(node),
            ..Guest::default()
        })
    }

    fn guest_name(&self, own_variable: &str) -> Result<String> {
        checked(self.text(&[own_variable, "host"])?.unwrap_or_else(|| self.host.to_string()))
    }

    /// One whose name does not start with `ansible_`.
    fn plain_variable(&self, name: &str) -> Result<Option<String>> {
        Ok(self.templar.variable(name)?.filter(Value::is_truthy).map(|value| value.to_string()))
    }

    fn variables(&self, name: &str) -> Result<Vec<(String, String)>> {
        let pairs = |value: &Value| {
            let pair = |(name, value): (&Value, &Value)| (name.to_string(), value.to_string());
            Some(value.as_map()?.iter().map(pair).collect())
        };
        Ok(self.converted(&[name], "a mapping", pairs)?.unwrap_or_default())
    }
}

/// The program would take some names for options.
fn checked(name: String) -> Result<String> {
    match name.starts_with('-') {
        true => Err(Diagnostic::invalid(format!("`{name}` is not a guest's name"))),
        false => Ok(name),
    }
}
