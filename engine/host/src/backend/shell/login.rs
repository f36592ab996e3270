//! What a shell says about itself when it starts.

use converge_ops::{ByteSlice, Login, Output};

pub(super) const QUESTIONS: &[&str] = &[
    "echo $$; { read -r _cv_line </proc/sys/kernel/hostname && echo \"$_cv_line\"; } || uname -n",
    "_cv_line=; read -r _cv_line 2>/dev/null </etc/machine-id; echo \"$_cv_line\"",
    "LC_ALL=C id",
    "umask",
    // sudo leaves an account in the login's folder, which it may not be allowed to enter.
    "cd -P \"$PWD\" || cd -P \"${HOME:-/tmp}\" || cd -P /tmp; unset OLDPWD; pwd",
    "env -0 2>/dev/null || env | tr '\\n' '\\0'",
];

pub fn parse(answers: &[Output]) -> Option<Login> {
    let [own, machine_id, id, umask, directory, env] = answers else { return None };
    let (own, id) = (own.stdout.to_str_lossy(), id.stdout.to_str_lossy());
    let (process, hostname) = own.split_once('\n')?;
    let (uid, user) = id_field(&id, "uid=")?;
    let pairs = env.stdout.split_str("\0").filter_map(|entry| entry.split_once_str("="));
    Some(Login {
        uid,
        gid: id_field(&id, "gid=")?.0,
        user: user.map(String::from),
        process: process.parse().ok()?,
        hostname: hostname.trim().to_owned(),
        machine_id: machine_id.stdout.to_str_lossy().trim().to_owned(),
        umask: u32::from_str_radix(umask.stdout.to_str_lossy().trim(), 8).ok()?,
        directory: directory.stdout.strip_suffix(b"\n")?.into(),
        env: pairs.map(|(name, value)| (name.into(), value.into())).collect(),
    })
}

/// The number and name in `uid=0(root)`.
fn id_field<'a>(line: &'a str, label: &str) -> Option<(u32, Option<&'a str>)> {
    let rest = line.split_once(label)?.1;
    let (number, rest) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let name = rest.strip_prefix('(').and_then(|rest| Some(rest.split_once(')')?.0));
    Some((number.parse().ok()?, name))
}
