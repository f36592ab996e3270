//! Copying many small files, and one large one.

use std::fs;
use std::process::Command;

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use crate::Bench;
use crate::measure::{expect_recap, median};
use crate::target::{Distance, Target};

const HOST: &str = "target";
const CHECKSUM: &str = "find . -type f -print0 | sort -z | xargs -0 cat | cksum";

pub fn tree(bench: &mut Bench) -> Result {
    let lab = Lab::up_for_timing("plain+rsync", &[HOST])?;
    let target = Target::new(&lab, HOST, Distance::Near)?;
    let source = bench.sandbox.home().join("tree");
    for number in 0..2000 {
        let folder = source.join(format!("folder{}", number / 50));
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join(format!("{number}.txt")),
            format!("Line of file {number}\n").repeat(1 + number % 200),
        )?;
    }
    let mut rsync = bench.command("rsync");
    rsync
        .args(["-rlc", "-e", &format!("ssh {}", target.ssh_options().join(" "))])
        .arg(source.join(""));
    rsync.arg(format!("{}:/srv/copy/", target.login()));
    for (work, is_first) in
        [("2,000 small files, first run", true), ("2,000 small files, second run", false)]
    {
        compare(bench, &target, (work, "tree", is_first), ("rsync -c", &mut rsync))?;
    }
    Ok(())
}

pub fn large_file(bench: &mut Bench) -> Result {
    let lab = Lab::up_for_timing("plain+rsync", &[HOST])?;
    let target = Target::new(&lab, HOST, Distance::Near)?;
    let source = bench.sandbox.home().join("large");
    fs::create_dir(&source)?;
    Command::new("sh")
        .args(["-c", "head -c 1G /dev/urandom >file"])
        .current_dir(&source)
        .status()?;
    let mut scp = bench.command("scp");
    scp.args(target.ssh_options())
        .arg(source.join("file"))
        .arg(format!("{}:/srv/copy/", target.login()));
    compare(bench, &target, ("A file of 1 GiB", "large", true), ("scp", &mut scp))
}

/// Times copying the folder `source` by converge and by the peer, and checks what arrives.
fn compare(
    bench: &mut Bench,
    target: &Target,
    (work, source, is_first): (&'static str, &str, bool),
    peer: (&'static str, &mut Command),
) -> Result {
    let (lab, source) = (target.lab, bench.sandbox.home().join(source));
    let play = format!(
        "[{{hosts: all, gather_facts: false, tasks: [copy: src={}/ dest=/srv/copy/]}}]",
        source.display()
    );
    fs::write(bench.sandbox.case().join("copy.yml"), play)?;
    let mut converge = bench.command(&bench.converge);
    converge.args(["copy.yml", "-i"]).arg(lab.inventory());
    let expected = Command::new("sh")
        .args(["-c", CHECKSUM])
        .env("LC_ALL", "C")
        .current_dir(source)
        .output()?
        .stdout;
    for (tool, command) in [("converge", &mut converge), peer] {
        let cost = median(3, || {
            lab.sh(
                HOST,
                if is_first { "rm -rf /srv/copy; mkdir /srv/copy; sync" } else { "sync" },
            )?;
            let (cost, output) = bench.measure_on(target, command)?;
            if tool == "converge" {
                expect_recap(&output, 1, 1, is_first.into())?;
            }
            Ok(cost)
        })?;
        if lab.sh(HOST, &format!("cd /srv/copy; {CHECKSUM}"))?.as_bytes() != expected {
            return Err(format!("{tool} did not copy the files").into());
        }
        bench.report.add(work, tool, cost);
    }
    Ok(())
}
