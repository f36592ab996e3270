//! Keeps `docs/settings.md` in step with the declarations. `UPDATE_DOCS=1 cargo test` rewrites it.

use super::DECLARATIONS;
use super::others::{FIXED, HARMLESS_KEYS, HARMLESS_SECTIONS, SOPS_OPTIONS};

const INTRODUCTION: &str = "\
# Settings

converge reads these, each overriding the one before:

1. The first `ansible.cfg` that exists of `$ANSIBLE_CONFIG`, `./ansible.cfg` (unless anyone can
   write to the folder), `~/.ansible.cfg` and `/etc/ansible/ansible.cfg`. Relative paths start from
   its folder.
2. Environment variables.
3. `converge.yaml` in the working folder, which has two optional keys:

   ```yaml
   playbook: playbooks/site.yaml
   inventory: [inventory/hosts.yaml]
   ```

The command line overrides them all. A key that Ansible does not have gets a warning.

The tables are generated from `engine/project/src/settings`.
";

fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.filter(|w| !w.is_empty()).map(|w| format!("`{w}`")).collect::<Vec<_>>().join(", ")
}

/// The cells for a setting's keys and for its variables.
fn sources(sources: &str) -> String {
    let of_kind = |is_key| quoted(sources.split_whitespace().filter(|s| s.contains('.') == is_key));
    format!("| {} | {} |", of_kind(true), of_kind(false))
}

fn page() -> String {
    let mut page = format!("{INTRODUCTION}\n## Honoured\n\n");
    page += "| Key | Variable | Default | Meaning |\n|---|---|---|---|\n";
    for setting in DECLARATIONS {
        let default = quoted(setting.default.into_iter());
        page += &format!("{} {default} | {} |\n", sources(setting.sources), setting.help);
    }
    page += "\n`stdout_callback = yaml` sets the result format. `[community.sops]` and \
             `ANSIBLE_SOPS_*` also take ";
    page += &quoted(SOPS_OPTIONS.iter().map(|option| option.0));
    page += ".\n\n## Without effect\n\nThese change no result. `converge lint` names those that \
             are set, by key or by variable.\n\n| Section | Keys |\n|---|---|\n";
    for (section, keys) in HARMLESS_KEYS {
        page += &format!("| `{section}` | {} |\n", quoted(keys.split_whitespace()));
    }
    page +=
        &format!("| those that start with {} | all |\n", quoted(HARMLESS_SECTIONS.iter().copied()));
    page += "\n## Refused\n\nAny value but the accepted ones stops the run before it starts.\n\n\
             | Key | Variable | Accepted |\n|---|---|---|\n";
    for (names, accepted) in FIXED {
        page += &format!("{} {} |\n", sources(names), quoted(accepted.split(' ')));
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/settings.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == page();
    assert!(is_current, "docs/settings.md is stale: run `UPDATE_DOCS=1 cargo test`");
}
