//! Many connections, and a large inventory.

use std::fs;

use converge_test_support::Result;
use converge_test_support::lab::Lab;

use crate::Bench;
use crate::measure::{expect_recap, median};

const HOSTS: [&str; 4] = ["a", "b", "c", "d"];

const FEW: (&str, usize) = ("100 connections, 20 tasks each", 100);

pub fn connections(bench: &mut Bench) -> Result {
    connect(bench, [FEW, ("1,000 connections, 20 tasks each", 1000)])
}

/// The hosts' side of each connection is on this machine too, and takes three process ids.
pub fn many_connections(bench: &mut Bench) -> Result {
    connect(bench, [FEW, ("10,000 connections, 20 tasks each", 10_000)])
}

fn connect(bench: &mut Bench, sizes: [(&'static str, usize); 2]) -> Result {
    let lab = Lab::up_for_timing("plain", &HOSTS)?;
    let task = |number| {
        format!("    - file: {{path: /srv/folder{number}, state: directory, mode: '0755'}}\n")
    };
    let tasks: String = (0..20).map(task).collect();
    fs::write(
        bench.sandbox.case().join("files.yml"),
        format!("- hosts: all\n  gather_facts: false\n  tasks:\n{tasks}"),
    )?;
    let inventory = fs::read_to_string(lab.inventory())?;
    let (_, variables) =
        inventory.split_once("\n\n").ok_or("the lab's inventory has changed its form")?;
    let addresses = HOSTS.iter().map(|host| lab.address(host)).collect::<Result<Vec<_>>>()?;
    let timed = sizes.map(|(work, count)| (Some(work), count));
    for (work, count) in [(None, HOSTS.len())].into_iter().chain(timed) {
        let line =
            |number| format!("name{number} ansible_host={}\n", addresses[number % HOSTS.len()]);
        let names: String = (0..count).map(line).collect();
        fs::write(bench.sandbox.case().join("names.ini"), format!("[lab]\n{names}{variables}"))?;
        let (cost, output) =
            bench.measure(bench.command(&bench.converge).args(["files.yml", "-i", "names.ini"]))?;
        expect_recap(&output, count, 20, if work.is_some() { 0 } else { 20 })?;
        if let Some(work) = work {
            bench.report.add(work, "converge", cost);
        }
    }
    Ok(())
}

pub fn inventory(bench: &mut Bench) -> Result {
    let folder = bench.sandbox.home().join("inventory");
    ["group_vars", "host_vars"]
        .iter()
        .try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
    let mut hosts = String::from("all:\n  children:\n");
    for group in 0..100 {
        fs::write(
            folder.join(format!("group_vars/group{group}.yml")),
            format!("site: {group}\nservers: [a.example, b.example]\n"),
        )?;
        hosts += &format!("    group{group}:\n      hosts:\n");
        for host in (0..100).map(|number| format!("host{group}-{number}.example")) {
            fs::write(
                folder.join(format!("host_vars/{host}.yml")),
                format!("label: {host}\ndisks: {{a: 1, b: 2}}\n"),
            )?;
            hosts += &format!("        {host}: {{rack: {group}}}\n");
        }
    }
    fs::write(folder.join("hosts.yml"), hosts)?;
    let mut listings = Vec::new();
    let tools = [
        ("converge", bench.converge.clone(), Some("inventory"), 5),
        ("ansible-inventory", bench.peers.join("ansible-inventory"), None, 1),
    ];
    for (tool, program, verb, rounds) in tools {
        let (mut command, listing) = (bench.command(program), bench.sandbox.out().join("listing"));
        command
            .args(verb)
            .arg("-i")
            .arg(folder.join("hosts.yml"))
            .args(["--list", "--output"])
            .arg(&listing);
        let cost = median(rounds, || Ok(bench.measure(&mut command)?.0))?;
        listings.push(serde_json::from_slice::<serde_json::Value>(&fs::read(listing)?)?);
        bench.report.add("Listing 10,000 hosts", tool, cost);
    }
    if listings[0] == listings[1] { Ok(()) } else { Err("the two listings differ".into()) }
}
