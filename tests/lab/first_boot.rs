//! New machines: `converge enroll`, and the pull that it sets up.

use std::fs;
use std::process::Command;

use converge_test_support::{Output, Result, Running};

use crate::scene::{Expect, HOST_FAILED, Scene, UNREACHABLE, path_of};

crate::tests![
    enroll_waits_and_trusts_only_new_keys_of_allowed_names,
    slow_cloud_init_gives_a_web_server_from_a_state_tree,
    slow_cloud_init_pulls_a_signed_playbook_now_and_later,
];

const HOST: &str = "web1";
const SOURCE: &str = "source";
const PLAY: &str = "- {hosts: web, gather_facts: false, tasks: [shell: echo run >>/srv/runs]}";
/// Answers as `cloud-init status` does. The slow tests have the real one.
const STAND_IN: &str = r#"printf '#!/bin/sh\necho "status: $(cat /srv/status)"\n' >/usr/bin/cloud-init
chmod 755 /usr/bin/cloud-init; echo running >/srv/status; : >/srv/runs"#;
const SINCE_BOOT: &str = r#"end=$(systemctl show -P ExecMainExitTimestampMonotonic cloud-final)
echo $(( (end - $(systemctl show -P UserspaceTimestampMonotonic)) / 1000 )) ms; cloud-init analyze blame | head -n 3"#;

/// `enroll wait`, with a known_hosts file of its own, and settings that would trust anything.
fn start_waiting<'a>(scene: &'a Scene, allowed: &str, words: &str) -> Result<Running<'a>> {
    let (home, list) = (scene.sandbox.home(), scene.write("allowed", allowed)?);
    let inventory = format!(
        "{HOST} ansible_host={} ansible_ssh_args='-F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile={}'",
        scene.lab.address(HOST)?,
        home.join("known").display()
    );
    scene.write("site.yaml", PLAY)?;
    let mut command = scene.sandbox.command();
    command.args([
        "enroll",
        "wait",
        "--allow-list",
        &list,
        "-i",
        &scene.write("hosts", &inventory)?,
    ]);
    command.args(["--role", "web", "-u", "root", "--private-key"]).arg(scene.lab.file("key"));
    scene.sandbox.start(
        command.args(words.split(' ')).current_dir(home).env("ANSIBLE_HOST_KEY_CHECKING", "False"),
    )
}

fn enroll_waits_and_trusts_only_new_keys_of_allowed_names() -> Result {
    let scene = Scene::new(&[HOST])?;
    let wait = |allowed, words: &str| start_waiting(&scene, allowed, words)?.finish();
    let known = || fs::read_to_string(scene.sandbox.home().join("known")).unwrap_or_default();
    scene.lab.sh(HOST, STAND_IN)?;
    wait("db*", HOST)?.exits(UNREACHABLE).says("its name is not on the allow-list");
    assert_eq!(known(), "");

    scene.lab.sh(HOST, "systemctl stop ssh")?;
    let waiting = start_waiting(&scene, "web?", HOST)?;
    waiting.await_text("Waiting for web1: ")?;
    scene.lab.sh(HOST, "systemctl start ssh")?;
    waiting.await_text("cloud-init's status is `running`")?;
    scene.lab.sh(HOST, "[ ! -s /srv/runs ]; echo done >/srv/status")?;
    waiting.finish()?.exits(0).counts(HOST, "changed=1");
    assert_eq!(known().trim(), fs::read_to_string(scene.lab.file("known_hosts"))?.trim());
    // A known key needs no allowance, and a host that the inventory lacks may be named by its address.
    let (address, file) = (scene.lab.address(HOST)?, scene.sandbox.home().join("known"));
    let by_address = format!("{address} --ssh-common-args=-oUserKnownHostsFile={}", file.display());
    wait("", &by_address)?.exits(0).counts(&address, "changed=1");

    scene.write("part.yaml", "- {hosts: web1, gather_facts: false, tasks: [ping: ]}")?;
    wait("", &format!("web1 {by_address} --playbook part.yaml"))?.exits(1).says("no task is for");
    scene.write("salt/top.sls", "base: {'N@web': [mark]}")?;
    scene.write("salt/mark.sls", "/srv/marked: file.directory")?;
    wait("", "web1 --file-root salt")?.exits(0).says("changed=1");
    scene.lab.sh(HOST, "[ -d /srv/marked ]")?;

    scene.lab.sh(HOST, "echo error >/srv/status")?;
    wait("web1", HOST)?.exits(HOST_FAILED).says("status: error");
    scene.lab.sh(HOST, "echo running >/srv/status")?;
    wait("web1", "web1 --patience 0")?.exits(UNREACHABLE).says("not ready in time");
    scene.lab.sh(HOST, "echo done >/srv/status")?;
    let other = format!("{address} {}", fs::read_to_string(scene.lab.file("key.pub"))?);
    scene.write("known", &other)?;
    wait("web1", HOST)?.exits(UNREACHABLE).says("has changed");
    assert_eq!([known(), scene.lab.sh(HOST, "cat /srv/runs")?], [&other, "run\nrun\n"]);
    Ok(())
}

/// A machine that has yet to boot for the first time, and a server with all that it needs.
struct Cloud {
    scene: Scene,
    source: String,
}

impl Cloud {
    fn new() -> Result<Self> {
        let scene = Scene::new(&[HOST, SOURCE])?;
        let mut package = Command::new(path_of("scripts/package"));
        package
            .arg(env!("CARGO_BIN_EXE_converge"))
            .arg(scene.sandbox.out())
            .env("COMPRESSION", "1");
        scene.sandbox.run(&mut package)?.exits(0);
        let cloud = Self { source: scene.lab.address(SOURCE)?, scene };
        cloud.copy(&cloud.scene.sandbox.out().display().to_string(), SOURCE, "/srv/files")?;
        cloud
            .scene
            .write("signers", &cloud.scene.lab.sh(SOURCE, include_str!("first-boot/source.sh"))?)?;
        cloud.sh(include_str!("first-boot/image.sh"))?;
        Ok(cloud)
    }

    fn sh(&self, script: &str) -> Result<String> {
        Ok(self.scene.lab.sh(HOST, script)?.trim().to_owned())
    }

    /// Both its streams, and its exit code.
    fn try_sh(&self, script: &str) -> Result<Output> {
        let mut command = Command::new("docker");
        self.scene.sandbox.run(command.args([
            "exec",
            &self.scene.lab.container(HOST),
            "sh",
            "-c",
            script,
        ]))
    }

    fn copy(&self, from: &str, host: &str, to: &str) -> Result {
        let place = format!("{}:{to}", self.scene.lab.container(host));
        self.scene.sandbox.run(Command::new("docker").args(["cp", from, &place]))?.exits(0);
        Ok(())
    }

    /// Gives it the user-data and nothing else. `ending` chooses the package.
    fn boot(&self, ending: &str, arguments: &[&str]) -> Result {
        let sums = fs::read_to_string(self.scene.sandbox.out().join("SHA256SUMS"))?;
        let line =
            sums.lines().find(|line| line.ends_with(ending)).and_then(|line| line.split_once("  "));
        let (sum, name) = line.ok_or("not made")?;
        let mut command = self.scene.sandbox.command();
        command.args([
            "enroll",
            "cloud-init",
            "--role",
            "web",
            "--id",
            "shop.example",
            "--sha256",
            sum,
        ]);
        command.args(["--download", &format!("http://{}/{name}", self.source)]).args(arguments);
        let printed = command.current_dir(self.scene.sandbox.home()).output()?;
        assert!(printed.status.success(), "{}", String::from_utf8_lossy(&printed.stderr));
        let file = self.scene.write("user-data", str::from_utf8(&printed.stdout)?)?;
        self.copy(&file, HOST, "/var/lib/cloud/seed/nocloud/user-data")?;
        self.sh("cloud-init schema --config-file /var/lib/cloud/seed/nocloud/user-data")?;
        self.reboot()
    }

    fn reboot(&self) -> Result {
        let before = self.sh("cat /run/lab-boot-id")?;
        _ = self.sh("systemctl reboot");
        self.scene.await_on(
            HOST,
            &format!("[ -S /run/systemd/private ] && [ $(cat /run/lab-boot-id) != {before} ]"),
        )
    }

    fn await_cloud_init(&self) -> Result {
        let log = "status=$?; tail -n 40 /var/log/cloud-init-output.log; exit $status";
        self.try_sh(&format!("cloud-init status --wait --long; {log}"))?
            .exits(0)
            .says("DataSourceNoCloud");
        Ok(())
    }
}

#[expect(clippy::print_stderr, reason = "docs/first-boot.md gives this figure")]
fn slow_cloud_init_gives_a_web_server_from_a_state_tree() -> Result {
    let cloud = Cloud::new()?;
    let url = format!("git://{}/states", cloud.source);
    cloud.boot(".tar.gz", &[&url])?;
    // The push form, against the real cloud-init and the host keys that it makes.
    let waited = start_waiting(&cloud.scene, "web*", HOST)?.finish()?;
    cloud.await_cloud_init()?;
    waited.exits(0).says("cloud-init's status is `running`").counts(HOST, "changed=1");
    let page = || {
        cloud.scene.lab.sh(SOURCE, &format!("curl -sS http://{}/", cloud.scene.lab.address(HOST)?))
    };
    assert_eq!(page()?, "hello from shop.example\n");
    eprintln!("from boot to the end of cloud-init: {}", cloud.sh(SINCE_BOOT)?);

    let pull = || cloud.try_sh(&format!("converge pull {url}"));
    let files = || {
        cloud.sh(
            "[ ! -e /srv/db ]; stat -c '%i %y' /var/www/html/*; systemctl show -P MainPID nginx",
        )
    };
    let before = files()?;
    pull()?.exits(0).says("Succeeded: 3").never_says("changed=");
    assert_eq!(files()?, before);

    cloud.scene.lab.sh(SOURCE, "systemctl stop git")?;
    cloud.sh("rm /var/www/html/index.html")?;
    cloud
        .try_sh(&format!("converge pull --check {url} && [ ! -e /var/www/html/index.html ]"))?
        .exits(0);
    pull()?.exits(0).says("the last good checkout").says("changed=1");
    assert_eq!(page()?, "hello from shop.example\n");
    cloud.sh("echo 'role: mail' >/etc/salt/grains")?;
    assert_ne!(pull()?.exit, 0, "no state is for this machine");
    Ok(())
}

fn slow_cloud_init_pulls_a_signed_playbook_now_and_later() -> Result {
    let cloud = Cloud::new()?;
    let (lab, word) = (&cloud.scene.lab, r#"it's "$HOME" ${PATH} 100%h \n ; é"#);
    let [key, known_hosts] =
        ["key", "known_hosts"].map(|name| lab.file(name).display().to_string());
    let (url, variables) = (
        format!("root@{}:/srv/git/plays", cloud.source),
        serde_json::json!({"word": word}).to_string(),
    );
    let flags =
        ["--private-key", &key, "--known-hosts", &known_hosts, "--allowed-signers", "signers"];
    cloud.boot(".deb", &[&[&url, "-e", &variables, "--every", "1h"], &flags[..]].concat())?;
    cloud.await_cloud_init()?;
    let public = cloud.sh("systemctl cat converge-pull; stat -c %a /etc/converge-pull")?;
    assert!(!public.contains("100%") && public.ends_with("700"), "{public}");
    let take_page = || {
        cloud.scene.await_on(HOST, "[ -e /srv/page ] && ! systemctl is-active converge-pull")?;
        assert_eq!(
            cloud.sh("[ ! -e /srv/db ]; cat /srv/page; rm /srv/page")?,
            format!("{word} shop.example")
        );
        Result::Ok(())
    };
    take_page()?;
    cloud
        .sh("cd /etc/systemd/system; [ -z \"$(systemd-analyze verify converge-pull.* 2>&1)\" ]")?;
    cloud.try_sh("converge-enroll")?.exits(0).says("are up to date");
    take_page()?;

    // The unit at boot, and then the timer.
    cloud.reboot()?;
    take_page()?;
    cloud.sh("sed -i 's/--every=3600/--every=3/' /usr/local/sbin/converge-enroll; converge-enroll; rm /srv/page")?;
    cloud.scene.await_on(HOST, "rm /srv/page")?;
    cloud.scene.await_on(HOST, "rm /srv/page")?;
    lab.sh(SOURCE, "git -C /srv/git/plays commit --allow-empty --message unsigned")?;
    cloud.scene.await_on(HOST, "systemctl is-failed converge-pull && journalctl -u converge-pull | grep 'no trusted signature'")?;

    lab.sh(SOURCE, "echo more | tee -a /srv/files/*.deb")?;
    cloud.sh("systemctl stop converge-pull.timer; rm /usr/local/bin/converge")?;
    cloud.try_sh("converge-enroll")?.exits(1).says("does not have the checksum");
    cloud.sh("[ ! -e /usr/local/bin/converge ]").map(drop)
}
