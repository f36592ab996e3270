//! Lists the files that `converge init` writes, for src/main.rs to build in.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each folder here, and its place in the new repository.
const SOURCES: [(&str, &str); 4] = [
    ("inventory", "inventory"),
    ("playbooks", "playbooks"),
    ("templates", "templates"),
    ("starter", ""),
];

/// What editors and Ansible leave lying about.
const LITTER: [&str; 5] = ["~", ".swp", ".retry", ".DS_Store", "__pycache__"];

fn main() -> io::Result<()> {
    let mut entries = String::new();
    for (folder, place) in SOURCES.into_iter().filter(|(folder, _)| Path::new(folder).is_dir()) {
        println!("cargo::rerun-if-changed={folder}");
        list(Path::new(folder), Path::new(place), &mut entries)?;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("starter.rs"), format!("&[\n{entries}]"))
}

fn list(source: &Path, place: &Path, entries: &mut String) -> io::Result<()> {
    let about = source.symlink_metadata()?;
    if about.is_dir() {
        let names = fs::read_dir(source)?.map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.retain(|name| !LITTER.iter().any(|end| name.to_string_lossy().ends_with(end)));
        names.sort();
        return names
            .iter()
            .try_for_each(|name| list(&source.join(name), &place.join(name), entries));
    }
    let bytes = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {source:?}))");
    let content = match about.permissions().mode() & 0o100 {
        _ if about.is_symlink() => format!("Link({:?})", fs::read_link(source)?),
        0 => format!("Plain({bytes})"),
        _ => format!("Executable({bytes})"),
    };
    *entries +=
        &format!("StarterFile {{ path: {place:?}, content: StarterContent::{content} }},\n");
    Ok(())
}
