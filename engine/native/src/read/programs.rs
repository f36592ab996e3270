//! Finding programs.

use std::env;
use std::path::{Path, PathBuf};

use converge_ops::BString;
use rustix::fs::Access;

use crate::surroundings::{Surroundings, as_path, into_bytes};

/// A user's `PATH` leaves these out.
const SBIN: [&str; 3] = ["/sbin", "/usr/sbin", "/usr/local/sbin"];
/// What a shell searches if it is given nothing.
const USUAL_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

pub fn own_path() -> BString {
    env::var_os("PATH").map_or_else(|| USUAL_PATH.into(), into_bytes)
}

pub fn is_program(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

pub fn find(
    surroundings: &Surroundings,
    name: &BString,
    search_path: Option<&BString>,
) -> Option<BString> {
    let is_there = |path: &BString| is_program(&surroundings.path(path));
    if name.contains(&b'/') {
        return Some(name.clone()).filter(is_there);
    }
    let search_path = search_path.cloned().unwrap_or_else(own_path);
    let folders = env::split_paths(as_path(&search_path)).chain(SBIN.map(PathBuf::from));
    let folders = folders.filter(|folder| !folder.as_os_str().is_empty());
    folders.map(|folder| into_bytes(folder.join(as_path(name)))).find(is_there)
}
