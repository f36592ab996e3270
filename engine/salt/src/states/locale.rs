//! `locale.*` and `timezone.system`.

use converge_contract::Result;
use converge_lang::{Map, map};

use super::changing::{TextFile, joined};
use super::{State, Verdict, Work};

pub const STATES: &[State] = &[
    State::new("locale.present", &[], present),
    State::new("locale.system", &[], system),
    State::new("timezone.system", &["utc"], timezone),
];

/// The name may be followed by a character set, as in `/etc/locale.gen`.
fn present(work: &Work) -> Result<Verdict> {
    let name = &work.step.name;
    if !work.ensure("locale_gen", map! { "name" => name.split(' ').next() })? {
        return Ok(Verdict::unchanged(format!("Locale {name} is already present")));
    }
    Ok(work.changed_quietly(
        map! { "locale" => name },
        format!("Generated locale {name}"),
        format!("Locale {name} needs to be generated"),
    ))
}

fn system(work: &Work) -> Result<Verdict> {
    let (name, is_debian) = (&work.step.name, work.grain("os_family") == "Debian");
    let file =
        TextFile::read(work, if is_debian { "/etc/default/locale" } else { "/etc/locale.conf" })?;
    let old = file.text.lines().filter_map(|line| line.strip_prefix("LANG=")).next_back();
    if old.map(|old| old.trim().trim_matches(['"', '\''])) == Some(name) {
        return Ok(Verdict::unchanged(format!("System locale {name} already set")));
    }
    let others = file.text.lines().filter(|line| !line.starts_with("LANG="));
    file.save(work, &format!("{}LANG={name}\n", joined(others)))?;
    Ok(work.changed_quietly(
        map! { "locale" => name },
        format!("Set system locale {name}"),
        format!("System locale {name} needs to be set"),
    ))
}

fn timezone(work: &Work) -> Result<Verdict> {
    let (name, is_utc, mut changes) = (&work.step.name, work.step.flag("utc", true), Map::new());
    if work.ensure("timezone", map! { "name" => name })? {
        changes.set("timezone", name);
    }
    if work.ensure("timezone", map! { "hwclock" => if is_utc { "UTC" } else { "local" } })? {
        changes.set("utc", is_utc);
    }
    if changes.is_empty() {
        return Ok(Verdict::unchanged(format!("Timezone {name} already set")));
    }
    Ok(work.changed_quietly(
        changes,
        format!("Set timezone {name}"),
        format!("Timezone {name} needs to be set"),
    ))
}
