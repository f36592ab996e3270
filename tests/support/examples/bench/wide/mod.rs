//! Work of many shapes, each at two sizes, near and far, in a first run and a converged one.

mod case;
mod table;
mod trial;

use std::fs;

use case::{Case, Family};
use converge_test_support::Result;
use converge_test_support::lab::Lab;
use table::Row;
use trial::{Runner, Trial};

use crate::Bench;
use crate::target::Distance;

/// One host for converge, and one for what it is compared with.
const HOSTS: [&str; 2] = ["twin-a", "twin-b"];

pub fn with_peers(bench: &mut Bench) -> Result {
    run(bench, true)
}

/// For tuning: it takes a small part of the time.
pub fn alone(bench: &mut Bench) -> Result {
    run(bench, false)
}

fn run(bench: &Bench, has_peers: bool) -> Result {
    let hosts = if has_peers { &HOSTS[..] } else { &HOSTS[..1] };
    let (mut rows, mut failures) = (Vec::new(), Vec::new());
    print!("{}", table::HEADING);
    for family in case::load(&bench.filter)? {
        let lab = start(&family, hosts)?;
        for (name, case) in &family.cases {
            let name = format!("{}/{name}", family.name);
            match time_case(bench, &lab, (&name, case), has_peers) {
                Ok(timed) => rows.extend(timed),
                Err(error) => {
                    eprintln!("{name}: {}", error.message().unwrap_or_default());
                    failures.push(name);
                }
            }
        }
    }
    fs::write(bench.output.join("wide.md"), table::worst_first(rows))?;
    if failures.is_empty() { Ok(()) } else { Err(format!("these failed: {failures:?}").into()) }
}

fn start(family: &Family, hosts: &[&str]) -> Result<Lab> {
    let lab = Lab::up_for_timing(&family.image, hosts)?;
    for host in hosts {
        lab.sh(host, &family.setup)?;
    }
    Ok(lab)
}

fn time_case(
    bench: &Bench,
    lab: &Lab,
    (name, case): (&str, &Case),
    has_peers: bool,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for size in [case.size, case.size * 10] {
        for distance in [Distance::Near, Distance::Far] {
            let trial = Trial { bench, lab, case, size, distance };
            let ours = trial.run(Runner::Converge, HOSTS[0])?;
            let peer = has_peers.then(|| trial.run(Runner::Peer, HOSTS[1])).transpose()?;
            let has_programs = has_peers && case.programs.is_some();
            let programs =
                has_programs.then(|| trial.run(Runner::Programs, HOSTS[1])).transpose()?;
            for (round, ours) in ours.iter().enumerate() {
                if let Some(peer) = peer.as_ref().filter(|peer| peer[round].summary != ours.summary)
                {
                    let theirs = &peer[round].summary;
                    return Err(format!("{} here, and {theirs} from the peer", ours.summary).into());
                }
                let row = Row {
                    name: name.to_owned(),
                    size,
                    distance,
                    is_first: round == 0,
                    cost: ours.cost,
                    peer: peer.as_ref().map(|peer| peer[round].cost.seconds),
                    programs: programs.as_ref().map(|programs| programs[round].cost.seconds),
                };
                println!("{row}");
                rows.push(row);
            }
        }
    }
    Ok(rows)
}
