//! `kmod.*` and `sysctl.present`.

use converge_contract::Result;
use converge_lang::{Map, map};

use super::changing::{TextFile, joined};
use super::{State, Verdict, Work};

pub const STATES: &[State] = &[
    State::new("kmod.present", &["persist mods"], |work| modules(work, true)),
    State::new("kmod.absent", &["persist comment mods"], |work| modules(work, false)),
    State::new("sysctl.present", &["value config"], sysctl),
];

fn modules(work: &Work, is_wanted: bool) -> Result<Verdict> {
    let listed = Some(work.step.texts("mods")).filter(|names| !names.is_empty());
    let (names, mut changes) = (listed.unwrap_or(vec![work.step.name.clone()]), Map::new());
    let (state, done) = if is_wanted { ("present", "loaded") } else { ("absent", "removed") };
    for name in &names {
        let has_moved = work.ensure("modprobe", map! { "name" => name, "state" => state })?;
        if has_moved | (work.step.flag("persist", false) && persist(work, name, is_wanted)?) {
            changes.set(name, done);
        }
    }
    let names = names.join(", ");
    if changes.is_empty() {
        return Ok(Verdict::unchanged(format!("Kernel module {names} is already {state}")));
    }
    Ok(work.changed_quietly(
        changes,
        format!("Kernel module {names} was {done}"),
        format!("Kernel module {names} is set to be {done}"),
    ))
}

/// Edits Salt's list of what is loaded at boot, and tells whether that changes.
fn persist(work: &Work, name: &str, is_wanted: bool) -> Result<bool> {
    let path =
        if work.has_systemd() { "/etc/modules-load.d/salt_managed.conf" } else { "/etc/modules" };
    let file = TextFile::read(work, path)?;
    let names_it = |line: &str| {
        line.split_whitespace()
            .next()
            .is_some_and(|own| own.replace('-', "_") == name.replace('-', "_"))
    };
    if file.text.lines().any(names_it) == is_wanted {
        return Ok(false);
    }
    let mut lines: Vec<_> = file.text.lines().map(String::from).collect();
    if is_wanted {
        let commented = lines.iter().position(|line| line.strip_prefix('#') == Some(name));
        lines.splice(commented.map_or(lines.len()..lines.len(), |at| at..at + 1), [name.into()]);
    } else if work.step.flag("comment", true) {
        for line in lines.iter_mut().filter(|line| names_it(line)) {
            line.insert(0, '#');
        }
    } else {
        lines.retain(|line| !names_it(line));
    }
    file.save(work, &joined(lines))
}

fn sysctl(work: &Work) -> Result<Verdict> {
    let (name, value) = (&work.step.name, work.step.required("value")?);
    let file = work.step.text("config").unwrap_or(
        if work.has_systemd() { "/etc/sysctl.d/99-salt.conf" } else { "/etc/sysctl.conf" }.into(),
    );
    let arguments = map! { "name" => name, "value" => &value, "sysctl_file" => file, "sysctl_set" => true, "reload" => false };
    Ok(match work.call("sysctl", arguments)?.changed {
        true => work.changed_quietly(
            map! { name => &value },
            format!("Updated sysctl value {name} = {value}"),
            format!("Sysctl option {name} set to be changed to {value}"),
        ),
        false => Verdict::unchanged(format!("Sysctl value {name} = {value} is already set")),
    })
}
