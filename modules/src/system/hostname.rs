use converge_host::Command;
use converge_host::read::Probe;

use crate::facts::QualifiedName;
use crate::files::{FileContent, ManagedFile, text};
use crate::prelude::*;
use converge_contract::Subject;

const LONGEST: usize = 64;

/// STRATEGY: three lines: the kernel's name, the kind of host, and the name that systemd keeps.
const LOOK: &str = r#"
uname -n
if [ -d /run/systemd/system ]; then kind=systemd; else kind=plain; fi
echo $kind
[ "${1:-$kind}" != systemd ] || hostnamectl --static status"#;

/// Sets the host's name, now and for the next boot. `/etc/hosts` is left as it is.
#[derive(Params)]
#[module(name = "ansible.builtin.hostname", returns("ansible_facts", "name"))]
#[module(prefetchable)]
pub struct Hostname {
    /// The name, with or without a domain.
    name: String,
    /// Where the name is kept. `redhat`, `openrc` and `sles` only write their file, which counts
    /// from the next boot. Unless given: with systemd if that runs, else in `/etc/hostname`.
    r#use: Option<Strategy>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Strategy {
    #[choice("systemd", "debian")]
    Systemd,
    Alpine,
    Generic,
    Openrc,
    Redhat,
    Sles,
    #[choice("darwin", "freebsd", "macos", "macosx", "openbsd", "solaris")]
    Foreign,
}

/// A file that holds the name, alone or after a key.
struct Record {
    path: &'static str,
    key: &'static str,
    quote: &'static str,
}

impl Strategy {
    fn record(self) -> Record {
        let (path, key, quote) = match self {
            Self::Openrc => ("/etc/conf.d/hostname", "hostname=", "\""),
            Self::Redhat => ("/etc/sysconfig/network", "HOSTNAME=", ""),
            Self::Sles => ("/etc/HOSTNAME", "", ""),
            _ => ("/etc/hostname", "", ""),
        };
        Record { path, key, quote }
    }
}

impl Module for Hostname {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if self.r#use == Some(Strategy::Foreign) {
            return Err(Failure::new("`use` names a system that is not Linux"));
        }
        let record = self.r#use.unwrap_or(Strategy::Generic).record();
        let given = self.r#use.map(|strategy| strategy.to_string()).unwrap_or_default();
        let look = Probe(Command::script(LOOK).arg(given));
        let query = (look, QualifiedName, ManagedFile::new(record.path).read());
        let (look, fqdn, file) = task.host.read(query).await?;
        let look = look.require("read the host's name")?.stdout_text();
        let [running, kind, kept] = [0, 1, 2].map(|n| look.lines().nth(n).unwrap_or_default());
        let usual = if kind == "systemd" { Strategy::Systemd } else { Strategy::Generic };
        let strategy = self.r#use.unwrap_or(usual);
        self.check_name(strategy)?;

        let mut plan = Plan::new(self.outcome(&fqdn));
        if strategy == Strategy::Systemd {
            let set =
                |which: &[&str]| Command::new(["hostnamectl", "set-hostname"]).args(which.to_vec());
            self.rename(&mut plan, "at boot", kept, set(&["--pretty", "--static"]));
            self.rename(&mut plan, "now", running, set(&["--transient"]));
        } else if let Some(new) = record.naming(&file.text().unwrap_or_default(), &self.name) {
            file.write(task, &mut plan, FileContent::text(&new)).await?;
        }
        if matches!(strategy, Strategy::Alpine | Strategy::Generic) {
            self.rename(&mut plan, "now", running, Command::new(["hostname"]));
        }
        if plan.predicted.changed {
            plan.report(|host, _| async move {
                Ok(self.outcome(&host.read(QualifiedName).await?).changed(true))
            });
        }
        Ok(plan)
    }
}

impl Hostname {
    /// systemd would quietly set another name than one that it does not like.
    fn check_name(&self, strategy: Strategy) -> Result<()> {
        let signs = if strategy == Strategy::Systemd { "-" } else { "-_" };
        let is_label = |label: &str| {
            label.starts_with(|c| c != '-')
                && label.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
        };
        if self.name.len() <= LONGEST && self.name.split('.').all(is_label) {
            return Ok(());
        }
        Err(Failure::new(format!(
            "`{}` is no host name; use at most {LONGEST} letters, digits, hyphens and dots",
            self.name
        )))
    }

    fn outcome(&self, fqdn: &str) -> Outcome {
        let facts = map! {
            "ansible_hostname" => self.name.split('.').next(),
            "ansible_nodename" => &self.name,
            "ansible_fqdn" => fqdn,
            "ansible_domain" => fqdn.split_once('.').map_or("", |(_, domain)| domain),
        };
        Outcome::facts(facts).with("name", &self.name)
    }

    fn rename(&self, plan: &mut Plan, when: &str, old: &str, command: Command) {
        if old != self.name {
            let [before, after] = [old, &self.name].map(|name| Some(map! { "name" => name }));
            let effect = Effect::state(Subject::Other("host name"), when, before, after);
            plan.run([effect], command.arg(&self.name));
        }
    }
}

impl Record {
    /// The file's text with this name in it, unless it has the name already.
    fn naming(&self, old: &str, name: &str) -> Option<String> {
        let Self { key, quote, .. } = self;
        let new = format!("{key}{quote}{name}{quote}\n");
        if key.is_empty() {
            return (old.trim() != name).then_some(new);
        }
        let mut lines = text::lines(old);
        let end = lines.len();
        match lines.iter_mut().rfind(|line| line.trim_start().starts_with(key)) {
            Some(line) if line.trim()[key.len()..].trim_matches(['"', '\'']) == name => {
                return None;
            }
            Some(line) => *line = new,
            None => text::insert(&mut lines, end, vec![new], "\n"),
        }
        Some(lines.concat())
    }
}
