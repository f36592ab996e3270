//! Faults at random points of the workload. No file may be half written, and no report untrue.

use std::collections::BTreeMap;
use std::process::Command;

use converge_test_support::relay::Relay;
use converge_test_support::{Output, Result, Running};

use crate::scene::{Dice, Expect, Scene, path_of};

crate::tests![faults_at_a_few_random_points, slow_faults_at_200_random_points];

const HOST: &str = "web1";
/// Each managed thing with its attributes and content, and anything else in those folders.
const OBSERVE: &str = "find /srv /etc/site-*.conf /etc/.converge* ! -name filler -printf '%p %y %m %u %l\\n' 2>&- || :
    find /srv -type f ! -name filler -exec md5sum {} + | awk '{print $2, $1}'
    sed 's|^\\([a-z]*\\)=|/etc/site-ports:\\1 |' /etc/site-ports 2>&- || :";
/// The path that each of the role's tasks manages, for the site `@`.
const MANAGED: [(&str, &str); 6] = [
    ("Create the directory", "/srv/@"),
    ("Render the configuration", "/srv/@/site.conf"),
    ("Write the environment", "/srv/@/.env"),
    ("Copy the front page", "/srv/@/index.html"),
    ("Register the port", "/etc/site-ports:@"),
    ("Link the configuration", "/etc/site-@.conf"),
];
const SITES: [&str; 10] =
    ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliett"];

type State = BTreeMap<String, String>;

/// The workload with certain variables, from a certain state.
struct Version {
    variables: String,
    preparation: &'static str,
    goal: State,
    /// How many bytes an undisturbed run sends.
    size: u64,
}

struct Trials {
    scene: Scene,
    relay: Relay,
    dice: Dice,
}

fn faults_at_a_few_random_points() -> Result {
    Trials::new()?.run(4)
}

fn slow_faults_at_200_random_points() -> Result {
    Trials::new()?.run(200)
}

impl Trials {
    fn new() -> Result<Self> {
        let scene = Scene::new(&[HOST])?;
        let accounts = format!(
            "for name in {}; do useradd -rM -s /usr/sbin/nologin $name; done",
            SITES.join(" ")
        );
        scene.lab.sh(HOST, &format!("mount -t tmpfs -o size=2m none /srv; {accounts}"))?;
        Ok(Self { relay: scene.relay(HOST)?, scene, dice: Dice(1) })
    }

    /// Alternates between making every file and replacing it with one too large to go inline.
    fn run(&mut self, count: usize) -> Result {
        let large = serde_json::json!({"site_port": 9, "site_settings": {"large": "0123456789".repeat(1700)}});
        let large = format!("@{}", self.scene.write("large.json", &large.to_string())?);
        // The first run also sends the helper, which no later one does.
        self.measure("site_port=8", ":")?;
        let versions =
            [self.measure("site_port=8", "rm -rf /srv/* /etc/site-*")?, self.measure(&large, ":")?];
        for (trial, version) in versions.iter().cycle().take(count).enumerate() {
            self.scene.lab.sh(HOST, version.preparation)?;
            let before = self.observe()?;
            let output = self.disturb(trial, version)?;
            self.scene.await_on(HOST, "! pgrep -f '^/bin/sh|^./converge-helper|^sshd: root@'")?;
            check(&before, &self.observe()?, &version.goal, &output);

            self.scene.lab.sh(HOST, "rm -f /srv/filler")?;
            self.start(&version.variables)?.finish()?.exits(0);
            assert_eq!(self.observe()?, version.goal, "after trial {trial}:\n{}", output.text);
        }
        Ok(())
    }

    fn measure(&self, variables: &str, preparation: &'static str) -> Result<Version> {
        self.start(variables)?.finish()?.exits(0);
        Ok(Version {
            variables: variables.into(),
            preparation,
            goal: self.observe()?,
            size: self.relay.take_count(),
        })
    }

    fn disturb(&mut self, trial: usize, version: &Version) -> Result<Output> {
        let (point, spare_pages) = (self.dice.below(version.size * 98 / 100), self.dice.below(6));
        let (relay, container) = (self.relay.clone(), self.scene.lab.container(HOST));
        let on_host = move |script: &str| {
            _ = Command::new("docker").args(["exec", &container, "sh", "-c", script]).output()
        };
        let run = self.start(&version.variables)?;
        let kill = run.killer();
        // Each kind of fault meets both versions.
        self.relay.after(point, move || match (trial + trial / 4) % 4 {
            0 => relay.cut(),
            1 => kill(),
            2 => on_host(&format!(
                "cat /dev/zero >/srv/filler; truncate -s -{}K /srv/filler",
                spare_pages * 4
            )),
            // A back end that is killed cannot remove what it has staged.
            _ => on_host("pkill -9 -f '^(/bin/sh$|./converge-helper )'"),
        });
        let output = run.finish()?;
        assert!(self.relay.disarm(), "trial {trial} ended before its fault:\n{}", output.text);
        Ok(output)
    }

    fn start(&self, variables: &str) -> Result<Running<'_>> {
        let (workload, way) =
            (path_of("tests/workload/site.yml"), self.scene.through(&self.relay, HOST)?);
        self.scene.start(&[&workload, "-e", &way, "-e", variables])
    }

    fn observe(&self) -> Result<State> {
        let mut state = State::new();
        for (path, about) in
            self.scene.lab.sh(HOST, OBSERVE)?.lines().filter_map(|line| line.split_once(' '))
        {
            *state.entry(path.to_owned()).or_default() += about;
        }
        Ok(state)
    }
}

fn check(before: &State, now: &State, goal: &State, output: &Output) {
    let tasks = output.tasks();
    for (task, pattern) in MANAGED {
        let mut reports = tasks.iter().filter(|line| line.contains(task));
        for site in SITES {
            let path = pattern.replace('@', site);
            let is_reported_done = reports
                .next()
                .is_some_and(|line| line.ends_with(" ok") || line.ends_with(" changed"));
            let [old, found, new] = [before, now, goal].map(|state| state.get(&path));
            assert!(new.is_some(), "{path} is not observed");
            assert!(
                found == new || (found == old && !is_reported_done),
                "{path} was {old:?}, should become {new:?}, and is {found:?}:\n{}",
                output.text
            );
        }
    }
}
