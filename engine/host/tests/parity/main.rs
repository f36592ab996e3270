//! The same generated steps must give the same answers and the same tree on every back end.
//!
//! `PARITY_SEEDS=FIRST..END` tries other sequences.

mod fake;
mod outline;
mod side;
mod steps;

use std::ops::Range;
use std::process::ExitCode;
use std::time::Duration;

use converge_host::transport::Guest;
use converge_host::{BackendChoice, Endpoint};
use converge_test_support::lab::{self, Lab};
use converge_test_support::{Result, run_trials};
use libtest_mimic::Trial;
use side::{Outcome, Side, Tree};
use steps::Step;

const LATIN_1: &[u8] = b"caf\xe9";
const HOST: &str = "host";
/// It lies on the machine's own disk, and not on Docker's overlay.
const LAB_TREE: &str = "/var/lib/docker/parity/tree";

fn main() -> ExitCode {
    run_trials(|| {
        let mut trials = vec![Trial::test("on_this_machine", || on_this_machine(0..3))];
        for image in ["plain", "busybox", "uutils"] {
            trials.push(lab::trial(&format!("on_{image}"), move || on_lab_host(image, 0..4)));
            trials.push(lab::trial(&format!("slow_on_{image}"), move || on_lab_host(image, 4..60)));
        }
        trials.push(lab::trial("fake", || fake_on_lab_host(0..4)));
        trials.push(lab::trial("slow_fake", || fake_on_lab_host(4..100)));
        Ok(trials)
    })
}

fn on_this_machine(seeds: Range<u64>) -> Result {
    let folder = tempfile::tempdir()?;
    let top = folder.path().canonicalize()?.join("tree");
    std::fs::create_dir(&top)?;
    let endpoint = Endpoint::Local(top);
    compare(&endpoint, &endpoint, LATIN_1, seeds)
}

fn on_lab_host(image: &str, seeds: Range<u64>) -> Result {
    let lab = lab_host(&format!("{image}+acl+attr"))?;
    if image == "busybox" {
        let getent = converge_lang::shell::quote(include_str!("alpine-getent.sh"));
        let install = "install -m 755 /getent /usr/local/bin; rm /etc/nsswitch.conf";
        lab.sh(HOST, &format!("printf %s {getent} >/getent; {install}"))?;
    }
    let endpoint = |user| endpoint(&lab, user);
    // What happens to other names there has a test of its own.
    let odd_name = if image == "uutils" { "café".as_bytes() } else { LATIN_1 };
    let failures = ["root", "lab-user"].into_iter().filter_map(|user| {
        let failure = compare(&endpoint(user), &endpoint("root"), odd_name, seeds.clone()).err()?;
        Some(format!("{}\n", failure.message().unwrap_or_default()))
    });
    let text: String = failures.collect();
    if text.is_empty() { Ok(()) } else { Err(text.into()) }
}

/// The fake acts as root, which this machine's account need not be.
fn fake_on_lab_host(seeds: Range<u64>) -> Result {
    let lab = lab_host("plain")?;
    fake::compare(&endpoint(&lab, "root"), chosen_seeds().unwrap_or(seeds))
}

fn lab_host(image: &str) -> Result<Lab> {
    let lab = Lab::up(image, &[HOST])?;
    lab.sh(HOST, &format!("mkdir -p {LAB_TREE}; chmod 755 /var/lib/docker"))?;
    Ok(lab)
}

fn endpoint(lab: &Lab, user: &str) -> Endpoint {
    let words = ["docker", "exec", "--interactive", "--user", user, "--workdir", LAB_TREE];
    Endpoint::Guest(Box::new(Guest {
        entry: words.into_iter().map(String::from).chain([lab.container(HOST)]).collect(),
        user: Some(user.into()),
        timeout: Duration::from_secs(60),
        ..Guest::default()
    }))
}

/// The `keeper` makes the tree and looks at it.
#[tokio::main(flavor = "current_thread")]
async fn compare(
    endpoint: &Endpoint,
    keeper: &Endpoint,
    odd_name: &[u8],
    seeds: Range<u64>,
) -> Result {
    let mut native = Side::start(endpoint, BackendChoice::Native).await?;
    let mut shell = Side::start(endpoint, BackendChoice::Shell).await?;
    let login = native.login();
    let mut tree = Tree::start(keeper, &login.user, odd_name).await?;
    let mut differences = Vec::new();
    for seed in chosen_seeds().unwrap_or(seeds) {
        let steps = steps::generate(seed, &login.directory, odd_name);
        let outcomes =
            [native.play(&steps, &mut tree).await?, shell.play(&steps, &mut tree).await?];
        let found = differences_between(&steps, &outcomes).into_iter();
        differences.extend(found.map(|text| format!("seed {seed} as {}: {text}", login.user)));
    }
    tree.unlock().await?;
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}

fn chosen_seeds() -> Option<Range<u64>> {
    let text = std::env::var("PARITY_SEEDS").ok()?;
    let (first, end) = text.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?)
}

/// Up to the step after which the trees differ: all that follows is its consequence.
fn differences_between(steps: &[Step], [native, shell]: &[Vec<Outcome>; 2]) -> Vec<String> {
    let mut found = Vec::new();
    for (step, (native, shell)) in steps.iter().zip(native.iter().zip(shell)) {
        let lines = [only_in("native", native, shell), only_in("shell ", shell, native)].concat();
        if !lines.is_empty() {
            let (step, lines) = (step.to_string(), lines.join("\n"));
            found.push(format!("{step}\n{lines}"));
        }
        if native.tree != shell.tree {
            break;
        }
    }
    found
}

fn only_in(name: &str, one: &Outcome, other: &Outcome) -> Vec<String> {
    let own = one.lines().filter(|line| other.lines().all(|other| other != *line));
    own.take(4).map(|line| format!("    {name} {line:.400}")).collect()
}
