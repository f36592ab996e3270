//! Generated runs that fail or are killed, with edits by hand, other runs, `undo` and `resume` in
//! between. Two names lead to one machine. No content may be lost, and exit 0 must mean the right state.

use std::collections::BTreeMap;
use std::ops::Range;

use converge_test_support::lab::expect_same;
use converge_test_support::relay::Relay;
use converge_test_support::{Output, Result};
use serde_json::{Value, json};

use super::HOST;
use crate::generated;
use crate::scene::{Dice, Expect, Scene};

crate::tests![interleaved_recovery_is_right_or_refuses, slow_interleaved_recovery_with_many_seeds];

/// Of the tree, without what was added by hand. `huge` is too large for the journal to keep.
const OBSERVE: &str = "cd /srv/t; find . ! -name 'by-hand*' -printf '%p %y %m %u %g %l\\n' | sort
    grep -r --exclude='huge*' --exclude='large*' '' . | grep -v by-hand | sort
    find . -name 'large*' -exec cksum {} + | sort";
const KILLED: i32 = 137;

fn interleaved_recovery_is_right_or_refuses() -> Result {
    interleave(0..6)
}

fn slow_interleaved_recovery_with_many_seeds() -> Result {
    interleave(6..86)
}

fn interleave(seeds: Range<u64>) -> Result {
    let scene = Scene::for_generated(HOST)?;
    scene.write("large", &"x".repeat(2 << 20))?;
    let names = scene.inventory_of(&[("a", HOST), ("b", HOST)])?;
    let (relay, mut tally) = (scene.relay(HOST)?, BTreeMap::<_, u32>::new());
    // The first login also sends the helper.
    let mut login_bytes = 0;
    for _ in 0..2 {
        scene.converge(&["ping", "-e", &scene.through(&relay, HOST)?])?.exits(0);
        login_bytes = relay.take_count();
    }
    for seed in seeds {
        scene.generate(HOST, seed)?;
        scene.lab.sh(HOST, "cd /srv/t; echo precious >huge; truncate -s 65M huge")?;
        let (dice, marks) = (Dice(seed), Vec::new());
        let mut story = Story {
            scene: &scene,
            relay: &relay,
            names: &names,
            login_bytes,
            kills: 0,
            dice,
            marks,
        };
        for round in 0..2 {
            let ending = story.round(round).map_err(|error| format!("seed {seed}: {error:?}"))?;
            *tally.entry(ending).or_default() += 1;
        }
        *tally.entry("killed").or_default() += story.kills;
    }
    // Refusing everything would be safe too.
    let endings = ["resumed", "undone", "refused", "killed"];
    assert!(endings.iter().all(|ending| tally.get(ending) > Some(&0)), "{tally:?}");
    Ok(())
}

struct Story<'a> {
    scene: &'a Scene,
    relay: &'a Relay,
    names: &'a str,
    login_bytes: u64,
    kills: u32,
    dice: Dice,
    /// Text that was written by hand since the last run.
    marks: Vec<String>,
}

impl Story<'_> {
    fn round(&mut self, round: u64) -> Result<&'static str> {
        let (play, moves_huge) = self.write_play(round)?;
        self.scene.write("vars.yaml", "port: 80")?;
        self.marks.clear();
        self.sh("rm -rf start log gate; cp -a t start; touch log")?;
        let before = self.observe()?;
        let is_killed = self.break_run(&play)?;
        self.sh("touch gate")?;
        let is_untouched = is_killed && self.observe()? == before;
        let is_meddled = self.meddle()?;
        let ending = if self.dice.below(2) == 0 {
            self.resume(&play, is_meddled, is_untouched)?
        } else {
            self.undo(&before, is_meddled || is_untouched || moves_huge)?
        };
        self.sh("head -qc 8 t/huge* | grep -q precious").map_err(|_| "`huge` is lost")?;
        Ok(ending)
    }

    /// Returns its path, and whether it moves the file that is too large to keep.
    fn write_play(&mut self, round: u64) -> Result<(String, bool)> {
        let dice = &mut self.dice;
        let mut tasks: Vec<Value> = (0..10).map(|_| generated::task(dice)).collect();
        let own = format!("/srv/t/own-{round}-{{{{ inventory_hostname }}}}");
        let note = |what: &str| format!("echo {what}-{{{{ inventory_hostname }}}} >>/srv/log");
        let gate = "test -e /srv/gate -o {{ inventory_hostname }} = a";
        let others = [
            json!({"copy": {"dest": format!("/srv/t/large-{round}"), "src": "large"}}),
            json!({"name": "one", "shell": note("one")}),
            json!({"name": "two", "shell": note("{{ item }}"), "loop": ["two"]}),
            json!({"command": gate, "ignore_errors": false}),
        ];
        for task in others {
            tasks.insert(dice.below(tasks.len() as u64) as usize, task);
        }
        tasks.insert(
            0,
            json!({"copy": {"dest": own, "content": "port {{ port }}\n"}, "notify": "handler"}),
        );
        let moves_huge = round == 0 && dice.below(4) == 0;
        if moves_huge {
            let copy = json!({"src": "/srv/t/huge", "remote_src": true, "dest": "/srv/t/huge2"});
            tasks.insert(1, json!({"copy": copy}));
            tasks.insert(2, json!({"file": {"path": "/srv/t/huge", "state": "absent"}}));
        }
        let play = json!([{
            "hosts": "all", "serial": 1, "gather_facts": false, "ignore_errors": true,
            "vars_files": ["vars.yaml"], "tasks": tasks,
            "handlers": [{"name": "handler", "shell": note("handler")}],
        }]);
        Ok((self.scene.write("story.json", &format!("{play:#}"))?, moves_huge))
    }

    /// The second name fails at the gate, unless the run is killed before. Returns whether it was.
    fn break_run(&mut self, play: &str) -> Result<bool> {
        let (scene, through) = (self.scene, self.scene.through(self.relay, HOST)?);
        let run = scene
            .sandbox
            .start(scene.sandbox.command().args(["-i", self.names, play, "-e", &through]))?;
        if self.dice.below(2) == 0 {
            self.relay.take_count();
            // Before the large file or after it.
            let offset = *self.dice.pick(&[0, 2 << 20]);
            self.relay.after(offset + self.login_bytes + self.dice.below(30_000), run.killer());
        }
        let output = run.finish()?;
        self.relay.disarm();
        assert_ne!(output.exit, 0, "{}", output.text);
        scene.await_on(HOST, "! pgrep -f '^/bin/sh|^./converge-helper|^sshd: root@'")?;
        self.kills += u32::from(output.exit == KILLED);
        Ok(output.exit == KILLED)
    }

    /// Returns whether that gives `undo` or `resume` a reason to refuse.
    fn meddle(&mut self) -> Result<bool> {
        let mark = format!("by-hand-{}", self.dice.below(1 << 30));
        let pick = format!(
            "sort | awk -v n={} '{{all[NR]=$0}} END {{print all[n % NR + 1]}}'",
            self.dice.below(99)
        );
        match self.dice.below(10) {
            0 => self.sh(&format!("echo {mark} >\"$(find t -type d | {pick})/{mark}\""))?,
            1 => self.sh(&format!("echo {mark} >>\"$(find t/own-* | {pick})\""))?,
            2 => return self.scene.write("vars.yaml", "port: 8080").map(|_| true),
            3 => {
                let later = format!(
                    "[{{hosts: all, tasks: [copy: {{dest: /srv/t/{mark}, content: {mark}}}]}}]"
                );
                self.scene
                    .converge(&[&self.scene.write("later.yaml", &later)?, "--no-journal"])?
                    .exits(0);
            }
            _ => return Ok(false),
        }
        self.marks.push(mark);
        Ok(true)
    }

    fn undo(&self, before: &[String], may_refuse: bool) -> Result<&'static str> {
        let left = self.observe()?;
        let undo = self.scene.bare(&["undo", "-i", self.names])?;
        let (expected, ending) =
            if undo.exit == 0 { (before, "undone") } else { (&left[..], "refused") };
        if undo.exit != 0 && !may_refuse {
            return Err(undo.text.into());
        }
        expect_same(&undo.text, expected, &self.observe()?)?;
        for mark in &self.marks {
            self.sh(&format!("grep -rq --exclude='huge*' {mark} t"))
                .map_err(|_| format!("{mark} is lost: {}", undo.text))?;
        }
        if undo.exit == 0 {
            self.scene.bare(&["resume", "--repeat-unknown"])?.exits(1);
            expect_same("resume went on after undo", before, &self.observe()?)?;
        }
        Ok(ending)
    }

    fn resume(&self, play: &str, may_refuse: bool, is_untouched: bool) -> Result<&'static str> {
        let resumed = self.resume_as_an_operator_would()?;
        if resumed.exit != 0 {
            let is_refusal = may_refuse && resumed.text.contains("cannot resume")
                || is_untouched && resumed.text.contains("no run to resume");
            return if is_refusal { Ok("refused") } else { Err(resumed.text.into()) };
        }
        let state = || {
            Result::Ok([self.observe()?, vec![self.scene.lab.sh(HOST, "cat /srv/log")?]].concat())
        };
        let reached = state()?;
        self.sh("mv t reached; mv start t; : >log")?;
        let mut unbroken = self.scene.sandbox.command();
        unbroken
            .args(["-i", self.names, play, "--no-journal"])
            .env("XDG_STATE_HOME", self.scene.sandbox.out());
        self.scene.sandbox.run(&mut unbroken)?.exits(0);
        expect_same(&resumed.text, &state()?, &reached)?;
        self.sh("rm -r t; mv reached t")?;
        Ok("resumed")
    }

    /// Of a command with an unknown outcome, the log tells whether it ran.
    fn resume_as_an_operator_would(&self) -> Result<Output> {
        let first = self.scene.bare(&["resume"])?;
        let unknown = first.text.split_once("the outcome of `").map(|(_, rest)| rest);
        let Some((task, rest)) = unknown.and_then(|rest| rest.split_once("` on ")) else {
            return Ok(first);
        };
        let has_run = self.sh(&format!("grep -qx {task}-{} log", &rest[..1])).is_ok();
        self.scene.bare(&["resume", if has_run { "--skip-unknown" } else { "--repeat-unknown" }])
    }

    fn observe(&self) -> Result<Vec<String>> {
        Ok(self.scene.lab.sh(HOST, OBSERVE)?.lines().map(String::from).collect())
    }

    fn sh(&self, script: &str) -> Result {
        self.scene.lab.sh(HOST, &format!("cd /srv; {script}")).map(drop)
    }
}
