//! Playbooks of file tasks that build on each other, the same for the same seed.

use converge_test_support::Result;
use converge_test_support::lab::Lab;
use serde_json::{Value, json};

use crate::scene::{Dice, Scene};

const RESET: &str =
    "rm -rf /srv/t; mkdir -p /srv/t/d/e; cd /srv/t; echo one >a; echo two >d/a; echo three >d/e/a
    ln -s d via; ln -s a l; chown -R lab-user: d; chmod 2775 d; chmod 600 a; chmod 777 .";
const OBSERVE: &str =
    "cd /srv/t; find . -printf '%p %y %m %u %g %l\\n' | sort; grep -r '' . | sort";
const PATHS: [&str; 10] =
    ["a", "b", "l", "d", "d/a", "d/e", "d/e/a", "d/n/a", "via/a", "n/it's new"];

impl Scene {
    /// With `/srv` on a volume, since fuse-overlayfs does not hand a folder's group down to new folders.
    pub fn for_generated(host: &str) -> Result<Self> {
        Self::around(Lab::up_sharing("/srv", "plain", &[host])?)
    }

    /// Puts the tree back, and returns the path of a playbook that changes it.
    pub fn generate(&self, host: &str, seed: u64) -> Result<String> {
        self.lab.sh(host, RESET)?;
        let mut dice = Dice(seed);
        let tasks: Vec<_> = (0..40).map(|_| task(&mut dice)).collect();
        let play =
            json!([{"hosts": host, "gather_facts": false, "ignore_errors": true, "tasks": tasks}]);
        self.write("files/tree/inner/x", "x\n")?;
        self.write("files/tree/a", "0\n")?;
        self.write("generated.json", &format!("{play:#}"))
    }

    pub fn generated_tree(&self, host: &str) -> Result<Vec<String>> {
        Ok(self.lab.sh(host, OBSERVE)?.lines().map(String::from).collect())
    }
}

pub fn task(dice: &mut Dice) -> Value {
    let [path, other] = [(); 2].map(|()| format!("/srv/t/{}", dice.pick(&PATHS)));
    let (digit, mode, owner) =
        (dice.below(2), *dice.pick(&["0600", "0755"]), *dice.pick(&["root", "lab-user"]));
    match dice.below(14) {
        0..3 => json!({"copy": {"dest": path, "content": format!("{digit}\n")}}),
        3 => {
            json!({"copy": {"dest": path, "content": format!("{digit}\n"), "mode": mode, "owner": owner}})
        }
        4..6 => {
            json!({"lineinfile": {"path": path, "line": digit.to_string(), "create": digit == 0}})
        }
        6..8 => json!({"file": {"path": path, "state": "directory", "owner": owner}}),
        8 => json!({"file": {"path": path, "state": "absent"}}),
        9 => json!({"file": {"path": path, "mode": mode, "group": owner}}),
        10 if other.replace("via", "d") != path.replace("via", "d") => {
            json!({"file": {"path": path, "src": other, "state": "link", "force": digit == 0}})
        }
        11 => json!({"copy": {"dest": path, "src": "tree/"}}),
        12 => {
            json!({"file": {"path": path, "state": "directory", "recurse": true, "follow": false, "owner": owner}})
        }
        _ => json!({"replace": {"path": path, "regexp": "^.$", "replace": "letters"}}),
    }
}
