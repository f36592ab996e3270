//! `pkgrepo.*`.

mod apt;
mod entry;
mod key;

use converge_contract::{Failure, Result};
use converge_lang::{Map, map};

use super::pkg::manager;
use super::{State, Verdict, Work};

const YUM: &str = "baseurl mirrorlist metalink gpgcheck gpgkey enabled repo_gpgcheck sslverify sslcacert priority failovermethod \
    exclude includepkgs metadata_expire skip_if_unavailable module_hotfixes cost proxy username password \
    sslclientcert sslclientkey enablegroups";
const APT: &str =
    "file dist comps architectures comments clean_file ppa key_url key_text keyid keyserver aptkey";

const REPO: &[&str] = &[YUM, APT, "humanname disabled refresh"];

pub const STATES: &[State] = &[
    State::new("pkgrepo.managed", REPO, |work| repository(work, true)),
    State::new("pkgrepo.absent", REPO, |work| repository(work, false)),
];

fn repository(work: &Work, is_wanted: bool) -> Result<Verdict> {
    let (name, state) = (&work.step.name, if is_wanted { "present" } else { "absent" });
    let changes = match manager(work.minion)? {
        "apt" => apt::source(work, is_wanted)?,
        "dnf" => {
            let mut arguments = if is_wanted { work.pass(YUM) } else { Map::new() };
            arguments.extend(map! { "name" => name, "state" => state, "description" => work.step.text("humanname").unwrap_or(name.clone()) });
            if work.step.get("disabled").is_some() {
                arguments.set("enabled", is_enabled(work));
            }
            work.call("yum_repository", arguments)?.changed.then(Map::new)
        }
        _ => {
            return Err(Failure::at(
                "converge manages repositories only for apt and dnf",
                &work.step.span,
            ));
        }
    };
    let Some(changes) = changes else {
        return Ok(Verdict::unchanged(format!("Package repo '{name}' is already {state}")));
    };
    work.has_fresh_lists.set(false);
    let verdict = if is_wanted { Work::changed } else { Work::changed_quietly };
    Ok(verdict(
        work,
        if changes.is_empty() {
            map! { "repo" => name }
        } else {
            changes
        },
        format!("Package repo '{name}' is now {state}"),
        format!("Package repo '{name}' would be {state}"),
    ))
}

fn is_enabled(work: &Work) -> bool {
    work.step.flag("enabled", true) && !work.step.flag("disabled", false)
}
