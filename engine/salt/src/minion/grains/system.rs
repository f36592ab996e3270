//! The grains of the kernel, the init system and the session.

use converge_lang::{Map, Value, map, shell};

use super::survey::{Call, Part, Survey};

pub const PART: Part = Part {
    files: "/etc/machine-id /var/lib/dbus/machine-id /proc/cmdline /proc/1/comm /run/systemd/system \
        /sys/fs/selinux/enforce /usr/sbin/selinuxenabled /usr/sbin/transactional-update",
    calls: &[UNAME, SESSION, SYSTEMD],
    grains,
};

const UNAME: Call = Call("exec uname -snrvm", None);
const SESSION: Call = Call(
    r#"printf '%s\n' "$PATH" "${SHELL:-/bin/sh}" "$PWD" "$PPID" "$LANG" "$(date +%Z)"; exec id"#,
    None,
);
const SYSTEMD: Call = Call("exec systemctl --version", Some("systemctl"));

pub fn node_name(host: &Survey) -> &str {
    host.output(UNAME).split(' ').nth(1).unwrap_or_default()
}

pub fn machine(host: &Survey) -> &str {
    host.output(UNAME).rsplit(' ').next().unwrap_or_default()
}

fn grains(host: &Survey) -> Map {
    let word = |index| host.output(UNAME).splitn(4, ' ').nth(index).unwrap_or_default();
    let parameter = |word: &String| match word.split_once('=') {
        Some((name, value)) => Value::tuple([name, value]),
        None => Value::tuple([Some(word), None]),
    };
    let parameters = shell::split(host.text("/proc/cmdline")).unwrap_or_default();
    let mut grains = map! {
        "kernel" => word(0), "nodename" => word(1), "kernelrelease" => word(2),
        "kernelversion" => word(3).trim_end_matches(machine(host)).trim_end(), "cpuarch" => machine(host),
        "kernelparams" => Value::from_iter(parameters.iter().map(parameter)),
        "init" => init(host), "ps" => "ps -efHww",
        "transactional" => host.exists("/usr/sbin/transactional-update"),
    };
    let id = ["/etc/machine-id", "/var/lib/dbus/machine-id"].into_iter().find(|id| host.exists(id));
    grains.extend(id.map(|path| ("machine_id".into(), host.text(path).into())));
    if let Some((first, features)) = host.output(SYSTEMD).split_once('\n') {
        grains
            .set("systemd", map! { "version" => first.split(' ').nth(1), "features" => features });
    }
    if host.exists("/usr/sbin/selinuxenabled") {
        let mode = match host.text("/sys/fs/selinux/enforce") {
            "1" => "Enforcing",
            "0" => "Permissive",
            _ => "Disabled",
        };
        grains.set("selinux", map! { "enabled" => mode != "Disabled", "enforced" => mode });
    }
    grains.extend(session(host.output(SESSION)));
    grains
}

fn init(host: &Survey) -> &str {
    match host.text("/proc/1/comm") {
        _ if host.exists("/run/systemd/system") => "systemd",
        "init" => "sysvinit",
        "runit" | "runsvdir" | "my_init" => "runit",
        known @ ("supervisord" | "dumb-init" | "tini" | "upstart") => known,
        _ => "unknown",
    }
}

fn session(output: &str) -> Map {
    let line = |index| output.lines().nth(index).unwrap_or_default();
    // As in `uid=0(root) gid=0(root) groups=0(root)`.
    let account = |key: &str| {
        let mut parts = line(6).split_once(key)?.1.split(['(', ')']);
        Some((parts.next()?.split(' ').next()?.parse::<u32>().ok()?, parts.next()))
    };
    let ((uid, user), (gid, group)) = (account("uid=").unzip(), account("gid=").unzip());
    let (language, encoding) = line(4).split_once('.').unwrap_or(("C", "UTF-8"));
    let locale = map! {
        "defaultlanguage" => language, "defaultencoding" => encoding.replace("utf8", "UTF-8"),
        "detectedencoding" => "utf-8", "timezone" => line(5),
    };
    map! {
        "path" => line(0), "systempath" => Value::from_iter(line(0).split(':')), "shell" => line(1),
        "cwd" => line(2), "pid" => line(3).parse::<u32>().ok(), "locale_info" => locale,
        "uid" => uid, "username" => user.flatten(), "gid" => gid, "groupname" => group.flatten(),
    }
}
