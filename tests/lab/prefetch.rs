//! Prefetch saves round trips, and never changes a result.

use std::thread;

use converge_test_support::lab::{Lab, expect_same};
use converge_test_support::{Output, Result};
use serde_json::{Value, json};

use crate::scene::{Dice, Expect, Scene};

crate::tests![
    generated_playbooks_end_alike_with_and_without_prefetch,
    slow_many_generated_playbooks_end_alike,
];

const HOSTS: [&str; 2] = ["web1", "web2"];
const TASKS: usize = 60;
/// `/mnt` is one volume on both hosts.
const RESET: &str = "rm -rf /srv/* /mnt/*; chmod 777 /srv /mnt
    for name in /srv/a /srv/b /mnt/a; do echo 0 >$name; chmod 666 $name; done";
const OBSERVE: &str =
    "find /srv /mnt -printf '%p %y %m %u %l\\n' | sort; grep -r '' /srv /mnt | sort";

fn generated_playbooks_end_alike_with_and_without_prefetch() -> Result {
    compare(0..4)
}

/// The playbooks mostly wait, so four labs share the seeds.
fn slow_many_generated_playbooks_end_alike() -> Result {
    let parts = [4, 29, 54, 79].map(|first| thread::spawn(move || compare(first..first + 25)));
    let ended = parts.map(|part| part.join().unwrap_or_else(|_| Err("a part panicked".into())));
    ended.into_iter().collect()
}

fn compare(seeds: std::ops::Range<u64>) -> Result {
    let scene = Scene::around(Lab::up_sharing("/mnt", "plain", &HOSTS)?)?;
    let mut round_trips = [0, 0];
    for seed in seeds {
        // With one host, guesses also ride behind commands.
        let hosts = if seed % 2 == 0 { "web1" } else { "all" };
        let mut dice = Dice(seed);
        let tasks: Vec<_> = (0..TASKS).flat_map(|number| tasks(number, &mut dice)).collect();
        let play =
            json!([{"hosts": hosts, "gather_facts": false, "ignore_errors": true, "tasks": tasks}]);
        let play = scene.write("generated.json", &format!("{play:#}"))?;
        let mut outcomes = Vec::new();
        for (flag, total) in ["--no-lookahead", "--no-lock"].into_iter().zip(&mut round_trips) {
            HOSTS.iter().try_for_each(|host| scene.lab.sh(host, RESET).map(drop))?;
            // Otherwise one host's private file would mask the same text on the other, once it is read.
            let run = scene.converge(&[&play, flag, "-vvv", "--output=json", "--show-secrets"])?;
            *total += run.exits(0).round_trips();
            let mut outcome = results(&run);
            for host in HOSTS {
                outcome.extend(scene.lab.sh(host, OBSERVE)?.lines().map(String::from));
            }
            outcomes.push(outcome);
        }
        expect_same(
            &format!("with the seed {seed}, prefetch made a difference"),
            &outcomes[0],
            &outcomes[1],
        )?;
    }
    assert!(round_trips[1] < round_trips[0], "nothing was read early: {round_trips:?}");
    Ok(())
}

/// What each task gave on each host, without times and inodes.
fn results(run: &Output) -> Vec<String> {
    let events = run.text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let describe = |event: Value| {
        let (values, stat) = (&event["values"], &event["values"]["stat"]);
        let about = ["task", "host", "item", "status"].map(|key| &event[key]);
        json!([
            about,
            values["content"],
            values["stdout"],
            values["mode"],
            values["matched"],
            stat["checksum"],
            stat["mode"],
            stat["lnk_target"]
        ])
        .to_string()
    };
    let mut results: Vec<_> =
        events.filter(|event| event["status"].is_string()).map(describe).collect();
    assert!(results.len() >= TASKS, "{}", run.text);
    results.sort();
    results
}

/// Few paths and contents of one size, so that most changes meet a guess and `stat` would miss them.
fn tasks(number: usize, dice: &mut Dice) -> Vec<Value> {
    let path = *dice.pick(&["/srv/a", "/srv/b", "/mnt/a", "/srv/link"]);
    let (digit, other) = (dice.below(2), *dice.pick(&["/srv/a", "/srv/b", "/mnt/a"]));
    let edit = format!("echo {digit} >{path}");
    let mut task = match dice.below(28) {
        0..4 => {
            return vec![json!({"stat": {"path": path, "follow": digit == 0}, "register": "seen"})];
        }
        4..8 => return vec![json!({"slurp": {"src": "{{ item }}"}, "loop": [path, other]})],
        8 => {
            return vec![
                json!({"slurp": {"src": other}, "become": true, "become_user": "lab-user"}),
            ];
        }
        9..12 => json!({"copy": {"dest": path, "content": format!("{digit}\n"), "follow": true}}),
        12 => {
            json!({"lineinfile": {"path": path, "regexp": "^.$", "line": "{{ item }}"}, "loop": [digit, 0, 0]})
        }
        13 => json!({"file": {"path": other, "mode": dice.pick(&["0600", "0666"])}}),
        14 => json!({"file": {"path": "/srv/link", "src": other, "state": "link", "force": true}}),
        15 => {
            json!({"file": {"path": path, "state": "absent"}, "when": "seen.stat.exists | default(false)"})
        }
        16..19 => json!({"shell": edit}),
        19 => {
            json!({"shell": {"cmd": edit, "creates": other}, "become": true, "become_user": "lab-user"})
        }
        20 => json!({"shell": edit, "delegate_to": dice.pick(&HOSTS)}),
        21 => json!({"shell": edit, "async": 20, "poll": 1}),
        22 => {
            json!({"set_fact": {"edited": format!("{{{{ lookup('pipe', 'docker exec converge-' ~ inventory_dir | basename ~ '-web1 sh -c \"{edit}\"') }}}}")}})
        }
        23 | 24 => {
            let find =
                json!({"paths": "{{ item }}", "contains": digit.to_string(), "get_checksum": true});
            return vec![json!({"find": find, "loop": ["/srv", "/mnt"]})];
        }
        25 => return vec![json!({"slurp": {"src": other}, "delegate_to": dice.pick(&HOSTS)})],
        26 => {
            let copy = json!({"dest": other, "content": format!("{digit}\n")});
            json!({"copy": copy, "delegate_to": dice.pick(&HOSTS)})
        }
        _ => {
            json!({"shell": format!("(sleep 0.2; {edit}) >/dev/null 2>&1 & echo $! >/run/editor")})
        }
    };
    // Two hosts that wrote at once would race, with or without prefetch.
    let only_one = format!("inventory_hostname == ansible_play_hosts[{}]", -(dice.below(2) as i64));
    task["when"] = Value::from_iter(task.get("when").cloned().into_iter().chain([only_one.into()]));
    task["name"] = format!("Task {number}").into();
    let is_in_background = task["shell"].as_str().is_some_and(|line| line.contains("sleep"));
    let wait = json!({"wait_for": {"timeout": 1}});
    [task].into_iter().chain(is_in_background.then_some(wait)).collect()
}
