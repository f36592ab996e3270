//! What `make dist` makes, of the binary under test.

use std::fs;
use std::process::Command;

use converge_test_support::Result;

use crate::scene::{Expect, Scene, path_of};

crate::tests![the_packages_install_and_work];

const HOST: &str = "web1";

/// Stands in for Ansible's package, as far as its names go.
const INSTALL: &str = r#"
mkdir -p /tmp/rival/DEBIAN /tmp/rival/usr/bin
for name in ansible ansible-playbook; do echo rival >/tmp/rival/usr/bin/$name; done
printf 'Package: rival\nVersion: 1\nArchitecture: all\nMaintainer: -\nDescription: -\n' >/tmp/rival/DEBIAN/control
dpkg-deb --build /tmp/rival /tmp/rival.deb
dpkg --path-include='*' --install /tmp/rival.deb /tmp/converge.deb
"#;

const USE: &str = "
cd /srv; converge init fleet >&2; cd fleet
converge -t proxmox_sp --list-hosts >&2
converge exec all -i here, -c local -- hostname
PATH=/usr/lib/converge/bin:$PATH ansible-playbook --version | cut -d ' ' -f 1 | head -n 1
cat /usr/bin/ansible-playbook
zgrep -c '^.TH' /usr/share/man/man1/converge-verify.1.gz
bash -c '. /usr/share/bash-completion/completions/converge; complete -p converge' >&2
cd /usr/share/doc/converge; ls LICENSE-*; grep -o '^russh v' THIRD-PARTY
dpkg --verify converge; dpkg --purge converge >&2; [ ! -e /usr/lib/converge ]
";

fn the_packages_install_and_work() -> Result {
    let scene = Scene::new(&[HOST])?;
    let (sandbox, out) = (&scene.sandbox, scene.sandbox.out());
    let mut package = Command::new(path_of("scripts/package"));
    package.arg(env!("CARGO_BIN_EXE_converge")).arg(&out).env("COMPRESSION", "1");
    sandbox.run(&mut package)?.exits(0);
    sandbox
        .run(Command::new("sha256sum").args(["--check", "SHA256SUMS"]).current_dir(&out))?
        .exits(0);
    let sums = fs::read_to_string(out.join("SHA256SUMS"))?;
    let made = |ending| {
        let line =
            sums.lines().find(|line| line.ends_with(ending)).and_then(|line| line.split_once("  "));
        line.map(|(sum, name)| (sum, out.join(name).display().to_string())).ok_or("not made")
    };

    let copy = format!("src={} dest=/tmp/converge.deb", made(".deb")?.1);
    scene.converge(&["exec", HOST, "-m", "copy", "-a", &copy])?.exits(0);
    scene.lab.sh(HOST, INSTALL)?;
    assert_eq!(
        scene.lab.sh(HOST, USE)?,
        "here | CHANGED | rc=0 >>\nweb1\nansible-playbook\nrival\n1\nLICENSE-APACHE\nLICENSE-MIT\nrussh v\n"
    );

    let (sum, tarball) = made(".tar.gz")?;
    let install = |sum| {
        let mut install = Command::new(path_of("starter/ci/install"));
        install.env("CONVERGE_URL", format!("file://{tarball}")).env("CONVERGE_SHA256", sum);
        sandbox.run(install.current_dir(&out))
    };
    install(sum)?.exits(0).says(concat!("converge ", env!("CARGO_PKG_VERSION")));
    install(made(".deb")?.0)?.exits(1).says("not the checksum");
    assert!(!out.join(".converge-bin").exists());
    Ok(())
}
