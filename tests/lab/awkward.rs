//! Names, paths and values that look like options or shell syntax stay text in every module.

use converge_test_support::Result;

use crate::scene::{Expect, Scene};

crate::tests![slow_awkward_text_stays_text];

const HOST: &str = "web1";
const IMAGE: &str = "plain+docker+git+cron+e2fsprogs+lvm2+kmod+locales+iptables+ufw+gnupg+python3-venv+dnf+pacman-package-manager";
const TEXTS: [&str; 3] = [
    "--version",
    "-a $(cd;touch ran) `cd;touch ran` '$(cd;touch ran)' \"; cd; touch ran; \"",
    "a'; cd; touch ran; '\ncd; touch ran\n#",
];

fn slow_awkward_text_stays_text() -> Result {
    let scene = Scene::on(IMAGE, &[HOST])?;
    let origin = "git init -q /srv/origin; git -C /srv/origin -c user.name=a -c user.email=a@a.example commit -q --allow-empty -m a";
    scene.lab.sh(HOST, &format!("lab-app make local:1; {origin}"))?;
    let mut wrong = Vec::new();
    for text in TEXTS {
        let variables = serde_json::json!({"text": text}).to_string();
        let run = scene.converge(&[
            "awkward.yaml",
            "-v",
            "-e",
            &variables,
            "-e",
            &scene.out_variable(),
        ])?;
        run.exits(0);
        for task in run.text.split("TASK [").skip(1) {
            let must_fail = task.lines().next().is_some_and(|heading| heading.contains(" fails]"));
            wrong.extend(
                (must_fail != task.contains("...ignoring"))
                    .then(|| format!("{text:?}: {task:.700}")),
            );
        }
        scene.lab.sh(HOST, "rm -rf /srv/clone; test ! -e /root/ran")?;
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}
