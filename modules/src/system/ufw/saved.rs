//! What ufw has saved, and what `--dry-run` says it would save.

use std::collections::HashSet;

use converge_host::read::ProbeQuery;
use converge_host::{Command, HostError, Output};

/// The status, the settings, and the rules of each family, apart by NULs.
const LOOK: &str = r#"
PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin
command -v ufw >/dev/null || exit 0
ufw status verbose || exit
printf '\0'
cat /etc/default/ufw /etc/ufw/ufw.conf || exit
for name in user user6; do
    printf '\0'
    for folder in /etc /lib /var/lib; do
        [ ! -e $folder/ufw/$name.rules ] || { cat $folder/ufw/$name.rules || exit; break; }
    done
done"#;

/// `None` where ufw is not installed.
pub struct Firewall;

pub struct Saved {
    pub status: String,
    settings: String,
    /// For IPv4 and for IPv6, each rule as ufw notes it.
    pub rules: [Vec<String>; 2],
}

impl ProbeQuery for Firewall {
    type Answer = Option<Saved>;

    fn command(&self) -> Command {
        Command::script(LOOK)
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Option<Saved>> {
        let text = output.require("read ufw's state")?.stdout_text();
        match text.split('\0').collect::<Vec<_>>()[..] {
            [""] => Ok(None),
            [status, settings, four, six] => Ok(Some(Saved {
                status: status.trim_end().into(),
                settings: settings.into(),
                rules: [four, six].map(rules_in),
            })),
            _ => Err(HostError::garbled("ufw's state")),
        }
    }
}

impl Saved {
    pub fn is_active(&self) -> bool {
        self.status.lines().any(|line| line == "Status: active")
    }

    /// In lower case, and empty if it is not set.
    pub fn setting(&self, name: &str) -> String {
        let mut values =
            self.settings.lines().filter_map(|l| l.strip_prefix(name)?.strip_prefix('='));
        values.next_back().unwrap_or_default().trim().trim_matches(['"', '\'']).to_lowercase()
    }

    /// A dry run prints the whole file of each family that it would write.
    pub fn rules_after(&self, dry_run: &str) -> [Vec<String>; 2] {
        let mut rules = self.rules.clone();
        for file in dry_run.split("*filter\n").skip(1) {
            rules[usize::from(file.starts_with(":ufw6-"))] = rules_in(file);
        }
        rules
    }

    /// How many numbers `ufw status numbered` gives each family. An application's ports share one.
    pub fn counts(&self) -> [i64; 2] {
        self.rules.each_ref().map(|rules| {
            let numbered: HashSet<_> =
                rules.iter().map(|rule| without_ports_of_application(rule)).collect();
            numbered.len() as i64
        })
    }
}

fn rules_in(file: &str) -> Vec<String> {
    file.lines().filter_map(|line| line.strip_prefix("### tuple ### ")).map(String::from).collect()
}

fn without_ports_of_application(rule: &str) -> Vec<&str> {
    match rule.split(' ').filter(|word| !word.starts_with("comment=")).collect::<Vec<_>>()[..] {
        [_, _, to_port, to, from_port, from, to_app, from_app, direction] => {
            let [to_end, from_end] = [(to_app, to_port), (from_app, from_port)]
                .map(|(app, port)| if app == "-" { port } else { app });
            vec![to_end, to, from_end, from, direction]
        }
        _ => vec![rule],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_application_has_one_number() {
        let four = "### tuple ### allow udp 137,138 0.0.0.0/0 any 0.0.0.0/0 Samba - in\n\
                    ### tuple ### allow tcp 139,445 0.0.0.0/0 any 0.0.0.0/0 Samba - in\n\
                    ### tuple ### allow tcp 22 0.0.0.0/0 any 0.0.0.0/0 in comment=61\n";
        let output = crate::testing::printed(&format!("Status: inactive\n\0\0{four}\0"));
        assert_eq!(Firewall.parse(&output).unwrap().unwrap().counts(), [2, 0]);
    }
}
