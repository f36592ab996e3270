//! Tells one failure of a Salt call or state from another, though Salt and converge word them differently.

/// A class, then words of which Salt says one, then those of converge. The first row that fits counts.
const CLASSES: &[(&str, &[&str], &[&str])] = &[
    ("failed requisite", &["One or more requisite failed"], &["One or more requisite failed"]),
    ("pillar", &["Pillar failed to render"], &["there is no pillar"]),
    (
        "no such SLS",
        &["No matching sls", "is not available on the salt master"],
        &["there is no SLS"],
    ),
    ("repeated ID", &["conflicting ID"], &["is declared twice", "duplicate mapping key"]),
    ("no ID to extend", &["Cannot extend ID"], &["to extend"]),
    ("repeated module", &["multiple state declarations"], &["one ID cannot have two"]),
    ("no mapping", &["does not render to a dictionary"], &["must be a mapping"]),
    ("cycle", &["Recursive requisites"], &["form a cycle"]),
    ("no such requisite", &["Referenced state does not exist"], &["there is no such state"]),
    ("undefined variable", &["is undefined"], &["is undefined"]),
    ("raised by a template", &["Jinja error: stop"], &["error: stop"]),
    ("no top file", &["No Top file"], &["No top file"]),
    ("no such function", &["is not available."], &["lacks Salt's function"]),
    ("invalid argument", &["invalid keyword argument"], &["is an invalid argument"]),
    ("function's answer", &["': False", "' failed: (", "Module function"], &["` returned "]),
    ("check_cmd", &["check_cmd"], &["check_cmd", "failed to validate"]),
    ("pretended", &["Failure!", "would be a failure"], &["Failure!", "would be a failure"]),
    ("missing pillar key", &["Pillar key", "Pillar app:"], &["Pillar key", "Pillar app:"]),
    (
        "missing source",
        &["Source file", "Unable to cache", "sources were found"],
        &["Source file", "Unable to cache", "sources were found"],
    ),
    (
        "missing folder",
        &[
            "Parent directory",
            "No directory",
            "for symlink is not",
            "working directory",
            "Unable to write file",
        ],
        &[
            "Parent directory",
            "No directory",
            "Directory <",
            "Unable to change directory",
            "Destination directory",
        ],
    ),
    (
        "missing account",
        &["group(s) are not", "User none"],
        &["group(s) are not", "User none", "look up user"],
    ),
    ("missing file", &["file not found", "does not exist"], &["file not found", "does not exist"]),
    (
        "in the way",
        &["exists", "is a directory"],
        &["exists", "is a directory", "only `force` replaces"],
    ),
    ("relative path", &["not an absolute path"], &["not an absolute path"]),
    (
        "no match",
        &["Pattern not found", "Markers were not found"],
        &["Pattern not found", "Markers were not found"],
    ),
    (
        "unreadable data",
        &["Failed to deserialize", "Failed parsing"],
        &["Failed to deserialize", "Failed parsing"],
    ),
    ("orphaned accumulator", &["Orphaned"], &["Orphaned"]),
    ("no top folder in the archive", &["top-level directory"], &["top-level directory"]),
    ("no checksum", &["please set source_hash"], &["needs `source_hash`"]),
    ("wrong checksum", &["does not match actual checksum"], &["did not match"]),
    ("new uid", &["Changing uid"], &["Changing uid"]),
    ("own commits", &["force_reset"], &["commits of its own"]),
    ("patch does not fit", &["not apply cleanly"], &["not apply cleanly"]),
    ("unknown locale", &["Failed to generate locale"], &["does not list these locales"]),
    (
        "unreachable repository",
        &["Failed to configure repo"],
        &["Failed to update apt cache", "Release file"],
    ),
    ("refused rule", &["Failed to set iptables rule"], &["iptables"]),
    (
        "package",
        &["Problem encountered installing", "failed to install", "No information found"],
        &["No package matching", "is not the package", "No information found"],
    ),
    ("wrong fingerprint", &["none of their fingerprints"], &["not have that fingerprint"]),
    (
        "service",
        &["The named service", "failed to start", "is dead"],
        &["The named service", "failed to start"],
    ),
    ("exception", &["An exception occurred"], &["Traceback", "Error: "]),
    ("command", &["Command "], &["Command "]),
];

/// What no row knows is its own class, so that it equals nothing in the other program's words.
pub fn class(said: &str, is_salt: bool) -> String {
    let fits = |(_, salt, own): &&(&str, &[&str], &[&str])| {
        if is_salt { salt } else { own }.iter().any(|words| said.contains(words))
    };
    let unknown = || if said.is_empty() { "no words".into() } else { format!("unknown: {said}") };
    CLASSES.iter().find(fits).map_or_else(unknown, |row| row.0.into())
}
