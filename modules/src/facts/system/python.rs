//! The host's Python, if it has one.

use crate::facts::collector::{Call, Collector, Needs, words};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

/// Prints `VERSION KIND PATH`. CPython has its version as a string in the program or its library,
/// so only another kind, or a wrapper, has to be started.
pub const INTERPRETER: Call = Call::Script(
    r#"python=/usr/bin/python3
[ -x $python ] || python=$(command -v python3) || exit
real=$(exec readlink -f "$python"); short=${real##*/python}; lib=${real%/*/*}/lib
for file in "$real" "$lib"*/libpython"$short".so.1.0 "$lib"/*/libpython"$short".so.1.0; do
LC_ALL=C grep -azxE -m1 "${short%%.*}[.]${short#*.}[.][0-9]+((a|b|rc)[0-9]+)?[+]?" "$file" &&
echo " cpython $python" && exit
done
exec "$python" -ISc 'import sys; print(sys.version.split()[0], sys.implementation.name, sys.executable)'"#,
    Needs::Program("python3"),
);

pub const PYTHON: Collector = Collector::new("python", python).commands(&[INTERPRETER]);

struct Interpreter<'a> {
    numbers: [i64; 3],
    level: &'static str,
    serial: i64,
    kind: &'a str,
    path: &'a str,
}

impl<'a> Interpreter<'a> {
    fn of(host: &'a Snapshot) -> Option<Self> {
        let [version, kind, path] = words(host.output(INTERPRETER))[..] else { return None };
        let version = version.trim_end_matches(['\0', '+']);
        let (numbers, level, serial) = [("a", "alpha"), ("b", "beta"), ("rc", "candidate")]
            .into_iter()
            .find_map(|(mark, level)| version.split_once(mark).map(|(n, s)| (n, level, s)))
            .unwrap_or((version, "final", "0"));
        let numbers: Option<Vec<i64>> = numbers.split('.').map(|n| n.parse().ok()).collect();
        Some(Self {
            numbers: numbers?.try_into().ok()?,
            level,
            serial: serial.parse().ok()?,
            kind,
            path,
        })
    }
}

pub fn version(host: &Snapshot) -> Option<String> {
    let [major, minor, micro] = Interpreter::of(host)?.numbers;
    Some(format!("{major}.{minor}.{micro}"))
}

fn python(host: &Snapshot) -> Map {
    let Some(found) = Interpreter::of(host) else { return Map::new() };
    let [major, minor, micro] = found.numbers;
    let version = map! {
        "major" => major,
        "minor" => minor,
        "micro" => micro,
        "releaselevel" => found.level,
        "serial" => found.serial,
    };
    let python = map! {
        "version_info" => version.values().cloned().collect::<Value>(),
        "version" => version,
        "executable" => found.path,
        "has_sslcontext" => true,
        "type" => found.kind,
    };
    map! { "python" => python }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_may_be_a_candidate_or_patched() {
        let read = |text| {
            let host = Snapshot::default().with_output(INTERPRETER, text);
            Interpreter::of(&host).map(|found| (found.numbers, found.level, found.serial))
        };
        assert_eq!(read("3.11.2+\0 cpython /p\n"), Some(([3, 11, 2], "final", 0)));
        assert_eq!(read("3.14.0rc2 cpython /p\n"), Some(([3, 14, 0], "candidate", 2)));
        assert_eq!(read("3.x cpython /p\n"), None);
    }
}
