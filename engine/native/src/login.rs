//! The account and the machine that this process runs on.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use converge_ops::Login;
use rustix::fs::{Access, Mode};
use rustix::process::{getegid, geteuid};

use crate::accounts::Accounts;
use crate::surroundings::{Surroundings, into_bytes};

/// It can be read only by setting it. What another thread makes in that moment is private.
pub static UMASK: LazyLock<u32> = LazyLock::new(|| {
    let mask = rustix::process::umask(Mode::RWXG | Mode::RWXO);
    rustix::process::umask(mask);
    #[allow(clippy::useless_conversion, reason = "a mode has 16 bits on macOS")]
    mask.bits().into()
});

pub fn describe(surroundings: &Surroundings) -> Login {
    let uid = geteuid().as_raw();
    let machine_id = fs::read_to_string("/etc/machine-id").unwrap_or_default();
    let directory = into_bytes(&surroundings.directory);
    let inherited = env::vars_os().filter(|(name, _)| name != "PWD");
    let inherited = inherited.map(|(name, value)| (into_bytes(name), into_bytes(value)));
    Login {
        uid,
        gid: getegid().as_raw(),
        user: Accounts::new(surroundings).user_name(uid),
        process: std::process::id(),
        hostname: rustix::system::uname().nodename().to_string_lossy().into_owned(),
        machine_id: machine_id.lines().next().unwrap_or_default().trim().to_owned(),
        umask: surroundings.umask,
        env: inherited.chain([("PWD".into(), directory.clone())]).collect(),
        directory,
    }
}

/// sudo leaves an account in the login's folder, which it may not be allowed to enter.
pub fn starting_directory(wanted: &Path) -> PathBuf {
    let home = env::var_os("HOME").map(PathBuf::from);
    let candidates = [wanted.to_owned()].into_iter().chain(home).chain([PathBuf::from("/tmp")]);
    let may_enter = |folder: &Path| rustix::fs::access(folder, Access::EXEC_OK).is_ok();
    let mut usable = candidates.filter(|folder| folder.is_dir() && may_enter(folder));
    usable.find_map(|folder| folder.canonicalize().ok()).unwrap_or_else(|| "/".into())
}
