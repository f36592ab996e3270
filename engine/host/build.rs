//! Builds `converge-helper` as a small static program, for the library to carry.
//!
//! Cargo cannot yet make one package's program a dependency of another, so it is called again.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use flate2::Compression;
use flate2::read::GzEncoder;
use sha2::{Digest, Sha256};

const FLAGS: [&str; 2] = [
    "-Ctarget-feature=+crt-static",
    // The standard library refers to this only weakly, and without it starts each command by `fork`.
    "-Clink-arg=-Wl,--undefined=posix_spawn_file_actions_addchdir_np",
];

fn main() -> io::Result<()> {
    for source in ["../ops", "../native", "../../Cargo.toml", "../../Cargo.lock"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let out = PathBuf::from(variable("OUT_DIR")?);
    // Where there is none, the shell back end does all the work.
    let helper = match variable("CARGO_CFG_TARGET_OS")?.as_str() {
        "linux" => build(&out)?,
        _ => Vec::new(),
    };
    println!("cargo::rustc-env=HELPER_SHA256={}", hex::encode(Sha256::digest(&helper)));
    let mut packed = Vec::new();
    if !helper.is_empty() {
        GzEncoder::new(&helper[..], Compression::best()).read_to_end(&mut packed)?;
    }
    fs::write(out.join("converge-helper.gz"), packed)
}

fn build(out: &Path) -> io::Result<Vec<u8>> {
    let target = variable("TARGET")?;
    // Beside the folder of the outer profile, so that all profiles and clippy share one build.
    let folder = out.ancestors().nth(4).unwrap_or(out).join("helper-build");
    let mut cargo = Command::new(variable("CARGO")?);
    cargo.args(["build", "--locked", "--profile", "helper", "--package", "converge-native"]);
    // Naming the target keeps the flags away from macros and build scripts, which cannot be static.
    cargo.args(["--target", &target]).arg("--target-dir").arg(&folder);
    // The outer flags may be for this machine's own processor, which a host need not have.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", FLAGS.join("\x1f"));
    cargo.env("CARGO_BUILD_BUILD_DIR", &folder).env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !cargo.stdout(io::stderr()).status()?.success() {
        return Err(io::Error::other(
            "converge-helper did not build. It needs the static C library, which is in \
             libc6-dev on Debian and in glibc-static on Fedora",
        ));
    }
    fs::read(folder.join(target).join("helper/converge-helper"))
}

fn variable(name: &str) -> io::Result<String> {
    env::var(name).map_err(io::Error::other)
}
