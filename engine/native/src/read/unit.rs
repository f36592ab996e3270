//! Asking systemd about a unit, where `systemctl` would put the same question and repeat the answer.

use std::env;
use std::path::Path;

use converge_ops::{Command, UNIT_PROPERTIES, UnitQuestion};

use super::bus::{Bus, Call};
use super::{programs, stat};
use crate::surroundings::{Surroundings, into_bytes};

const SYSTEMD: &str = "org.freedesktop.systemd1";
const MANAGER: &str = "/org/freedesktop/systemd1";
const KINDS: [&str; 11] = [
    "automount",
    "device",
    "mount",
    "path",
    "scope",
    "service",
    "slice",
    "socket",
    "swap",
    "target",
    "timer",
];
/// For the others `systemctl` lists links, or asks an init script.
const PLAIN_FILE_STATES: [&str; 4] = ["disabled", "enabled", "masked", "static"];

type Properties = Vec<(String, String)>;

/// `None` leaves it to `systemctl`.
pub(super) fn ask(
    surroundings: &Surroundings,
    name: &str,
    question: UnitQuestion,
    systemctl: &Command,
) -> Option<Properties> {
    let name = full_name(name).filter(|_| is_ordinary(surroundings, systemctl) && !is_chroot())?;
    match question {
        UnitQuestion::Properties => properties(&mut connect()?, &name),
        UnitQuestion::FileState => file_state(&mut connect()?, &name),
    }
}

/// `None` for what `systemctl` would escape, or take for a job's number.
fn full_name(name: &str) -> Option<String> {
    let is_plain =
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":_.@-".contains(&byte))
            && name.bytes().any(|byte| byte.is_ascii_alphabetic());
    let has_kind = name.rsplit_once('.').is_some_and(|(_, kind)| KINDS.contains(&kind));
    is_plain.then(|| if has_kind { name.to_owned() } else { format!("{name}.service") })
}

/// Whether the command is the system's own program, and no variable sends it elsewhere.
fn is_ordinary(surroundings: &Surroundings, systemctl: &Command) -> bool {
    let given = systemctl.env.iter().map(|(name, _)| name.clone());
    let mut variables = given.chain(env::vars_os().map(|(name, _)| into_bytes(name)));
    let search_path = systemctl.env.iter().rfind(|(name, _)| name == "PATH").map(|pair| &pair.1);
    let program = programs::find(surroundings, &"systemctl".into(), search_path);
    program.is_some_and(|path| path == "/usr/bin/systemctl" || path == "/bin/systemctl")
        && !variables.any(|name| {
            // A service's manager sets this one, and `systemctl` does not read it.
            name != "SYSTEMD_EXEC_PID"
                && (name.starts_with(b"SYSTEMD_") || name.starts_with(b"DBUS_SYSTEM_"))
        })
}

/// An account that may not see the root of process 1 is in none, for `systemctl` too.
fn is_chroot() -> bool {
    let identity = |path: &str| Path::new(path).metadata().map(|about| stat::identity(&about));
    match identity("/proc/1/root") {
        Ok(first) => identity("/").ok() != Some(first),
        Err(error) => error.kind() != std::io::ErrorKind::PermissionDenied,
    }
}

fn connect() -> Option<Bus> {
    if rustix::process::geteuid().is_root() {
        return Bus::to_peer("/run/systemd/private");
    }
    // Connecting would start a bus that is not running.
    let runs =
        |unit: &&str| Path::new(&format!("/run/systemd/units/invocation:{unit}")).is_symlink();
    ["dbus.service", "dbus-broker.service"].into_iter().find(runs)?;
    Bus::to_bus("/run/dbus/system_bus_socket")
}

/// Of a unit that has not loaded, `systemctl` also tells why.
fn properties(bus: &mut Bus, name: &str) -> Option<Properties> {
    let path = format!("{MANAGER}/unit/{}", escaped(name));
    let get = |property: &str| {
        let value = bus.call(&Call {
            destination: SYSTEMD,
            path: &path,
            interface: "org.freedesktop.DBus.Properties",
            member: "Get",
            arguments: &["org.freedesktop.systemd1.Unit", property],
        })?;
        (property != "LoadState" || value == "loaded").then(|| (property.to_owned(), value))
    };
    UNIT_PROPERTIES.into_iter().map(get).collect()
}

/// The manager looks at the files anew for this, which it does not for the unit's own property.
fn file_state(bus: &mut Bus, name: &str) -> Option<Properties> {
    let word = bus.call(&Call {
        destination: SYSTEMD,
        path: MANAGER,
        interface: "org.freedesktop.systemd1.Manager",
        member: "GetUnitFileState",
        arguments: &[name],
    })?;
    PLAIN_FILE_STATES.contains(&&*word).then(|| vec![("UnitFileState".to_owned(), word)])
}

/// As a part of an object's path.
fn escaped(name: &str) -> String {
    let escape = |(index, byte): (usize, u8)| {
        let is_kept = byte.is_ascii_alphabetic() || (index > 0 && byte.is_ascii_digit());
        if is_kept { char::from(byte).to_string() } else { format!("_{byte:02x}") }
    };
    name.bytes().enumerate().map(escape).collect()
}
