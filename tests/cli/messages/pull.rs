//! `converge pull`, with playbooks that write only in a scratch folder. The transcript `pull`
//! compares `ansible-pull` with Ansible's.

use std::process::Command;

use crate::project::{CONVERGE, Project, Ran};

const SHELL_START: &str = r#"
export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@git.example GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@git.example
commit() { git -C origin add .; git -C origin commit -q --allow-empty -m change; }
note() { printf -- '- hosts: %s\n  gather_facts: false\n  tasks: [{shell: "echo %s {{ inventory_hostname }} >>~/log; %s"}]\n' "${2:-all}" "$1" "${3:-}"; }
"#;

struct Origin(Project);

impl Origin {
    fn new(script: &str) -> Self {
        let origin = Self(Project::new("").with("log", ""));
        origin.sh(&format!("git init -q -b main origin; {script}; commit"));
        origin
    }

    fn sh(&self, script: &str) -> String {
        let script = format!("{SHELL_START}{script}");
        let ran = self.0.ran(self.0.command("sh").args(["-euc", &script]).output().unwrap());
        assert_eq!(ran.exit, 0, "{ran}");
        ran.stdout.trim().to_owned()
    }

    fn command(&self, flags: &str) -> Command {
        let mut command = self.0.command(CONVERGE);
        command
            .args(["pull", "origin"])
            .args(flags.split_whitespace())
            .env("XDG_STATE_HOME", self.0.path("state"));
        command.args((!flags.contains("--id")).then_some("--id=me"));
        command
    }

    /// Checks the exit code, and the lines that the playbooks have noted.
    #[track_caller]
    fn pull(&self, flags: &str, exit: i32, noted: &str) -> Ran {
        let ran = self.0.ran(self.command(flags).output().unwrap());
        assert_eq!((ran.exit, &*self.sh("cat log; : >log")), (exit, noted), "{ran}");
        ran
    }
}

#[track_caller]
pub fn says(ran: &Ran, text: &str) {
    assert!(ran.to_string().contains(text), "`{text}` is missing from:\n{ran}");
}

#[test]
fn only_a_successful_run_counts_as_applied() {
    let origin = Origin::new("note one all 'test ! -e ~/broken' >origin/local.yml");
    origin.pull("-o --check", 0, "");
    origin.pull("-o", 0, "one me");
    says(&origin.pull("-o", 0, ""), "is already applied");
    origin.pull("-o -e other=1", 0, "one me");
    origin.sh("touch broken; commit");
    origin.pull("-o", 2, "one me");
    origin.sh("rm broken");
    origin.pull("-o", 0, "one me");
    origin.pull("-o", 0, "");
    origin.pull("", 0, "one me");
}

#[test]
fn without_the_remote_the_last_good_checkout_is_applied() {
    let origin = Origin::new("note good >origin/local.yml");
    origin.sh("mv origin/.git away");
    says(&origin.pull("", 1, ""), "cannot fetch");
    origin.sh("mv away origin/.git");
    origin.pull("", 0, "good me");
    origin.sh("note bad all false >origin/local.yml; commit");
    origin.pull("", 2, "bad me");
    origin.sh("mv origin/.git away");
    says(&origin.pull("", 0, "good me"), "so the last good checkout");
}

#[test]
fn a_ref_may_be_a_branch_a_tag_or_a_commit_and_one_that_is_gone_is_an_error() {
    let origin = Origin::new("note one >origin/local.yml");
    let first = origin
        .sh("git -C origin tag -am v1 v1; git -C origin branch old; git -C origin rev-parse HEAD");
    origin.sh("note two >origin/local.yml; commit");
    for name in ["v1", "old", &first, &first[..8]] {
        origin.pull(&format!("--ref {name}"), 0, "one me");
    }
    origin.sh("git -C origin branch -D old");
    for name in ["old", "abcdef12"] {
        says(&origin.pull(&format!("--ref {name}"), 1, ""), "has no branch, tag or commit");
    }
    origin.pull("--ref=--upload-pack=id", 1, "");
    origin.pull("--full", 0, "two me");
    origin.sh("git -C origin reset -q --hard v1");
    origin.pull("", 0, "one me");
}

#[test]
fn only_a_commit_by_an_allowed_signer_is_applied() {
    let origin = Origin::new("note unsigned >origin/local.yml");
    origin.sh("for key in ours theirs; do ssh-keygen -q -t ed25519 -N '' -f $key; done; echo \"a@git.example $(cat ours.pub)\" >signers");
    let sign = |key: &str| {
        let settings = format!("-c gpg.format=ssh -c user.signingKey=$HOME/{key}");
        origin.sh(&format!(
            "note {key} >origin/local.yml; git -C origin {settings} commit -S -qam signed"
        ))
    };
    let flags = "--allowed-signers signers -d checkout";
    says(&origin.pull(flags, 1, ""), "no trusted signature");
    assert!(!origin.0.has("checkout/local.yml"));
    sign("ours");
    origin.pull(flags, 0, "ours me");
    sign("theirs");
    says(&origin.pull(flags, 1, ""), "no trusted signature");
    assert!(origin.0.read("checkout/local.yml").contains("ours"));
    // What was applied without checking is checked when it is fallen back on.
    origin.pull("-d checkout", 0, "theirs me");
    origin.sh("mv origin/.git away");
    origin.pull(flags, 1, "");
}

#[test]
fn a_remote_cannot_lead_back_to_an_older_signed_commit() {
    let origin = Origin::new("note unsigned >origin/local.yml");
    origin.sh(
        "ssh-keygen -q -t ed25519 -N '' -f key; echo \"a@git.example $(cat key.pub)\" >signers",
    );
    let sign = |name: &str, year: u32, before: &str| {
        origin.sh(&format!(
            "{before}
             note {name} >origin/local.yml; export GIT_COMMITTER_DATE={year}-01-01T00:00:00Z
             git -C origin -c gpg.format=ssh -c user.signingKey=$HOME/key commit -S -qam {name}
             git -C origin tag {name}"
        ))
    };
    let flags = "--allowed-signers signers";
    // A clock that was wrong changes nothing, in either direction.
    sign("first", 2022, "");
    sign("second", 2020, "");
    origin.pull(flags, 0, "second me");
    sign("third", 2019, "");
    origin.pull(flags, 0, "third me");
    origin.sh("git -C origin reset -q --hard first");
    says(&origin.pull(flags, 1, ""), "is older than");
    origin.pull(&format!("{flags} --ref first"), 0, "first me");
    sign("aside", 2018, "");
    says(&origin.pull(flags, 1, ""), "is older than");
    sign("rewritten", 2023, "git -C origin reset -q --hard first");
    origin.pull(flags, 0, "rewritten me");
}

#[test]
fn pulls_never_overlap() {
    let origin = Origin::new(
        "note start all 'until [ -e ~/go ]; do sleep 0.05; done; echo end >>~/log' >origin/local.yml",
    );
    let first = origin.command("").spawn().unwrap();
    origin.sh("timeout 60 sh -c 'until [ -s log ]; do sleep 0.05; done'");
    let second = origin.command("").spawn().unwrap();
    let third = origin.0.ran(origin.command("--patience 1").output().unwrap());
    origin.sh("touch go");
    let exits = [first, second].map(|pull| origin.0.ran(pull.wait_with_output().unwrap()).exit);
    says(&third, "another pull is still at work");
    assert_eq!(
        (exits, third.exit, &*origin.0.read("log")),
        ([0, 0], 1, "start me\nend\nstart me\nend\n")
    );
}

#[test]
fn the_machine_is_found_by_its_id_and_its_roles() {
    let origin = Origin::new(
        "(note web web; note db db; note listed listed) >origin/site.yaml; note own localhost >origin/solo.yml
         mkdir origin/inventory; echo 'listed: {hosts: {a.example: {ansible_connection: ssh}, b.example: }}' >origin/inventory/hosts.yaml",
    );
    origin.pull("--role web", 0, "web me");
    origin.pull("--id a.example --role db", 0, "db a.example\nlisted a.example");
    origin.pull("--id solo", 0, "own localhost");
    origin.pull("--role web,db", 0, "web me\ndb me");
    // Neither a group of the machine's name nor a listed localhost adds a host.
    origin.sh("(note all; note own localhost) >origin/every.yml; echo 'web: {hosts: {localhost: , other: }}' >origin/more.yml
         echo 'me: {hosts: {other: {ansible_connection: local}}}' >origin/group.yml; commit");
    origin.pull("every.yml -i more.yml", 0, "all localhost\nown localhost");
    origin.pull("every.yml -i group.yml", 0, "all me\nown localhost");
    origin.pull("every.yml -i group.yml -l other", 1, "");
    says(
        &origin.pull("--role mail", 1, ""),
        "no task is for this machine, which is `me` with the role mail",
    );
    says(&origin.pull("--id *", 1, ""), "cannot be the name");
}

#[test]
fn what_is_not_ours_is_left_alone_and_doubt_is_an_error() {
    let origin =
        Origin::new("note one >origin/local.yml; mkdir origin/salt; touch origin/salt/top.sls");
    says(&origin.pull("", 1, ""), "has `local.yml` and `salt/top.sls`");
    says(&origin.pull("salt/top.sls -e a=1", 1, ""), "`--extra-vars` is for playbooks");
    says(&origin.pull("local.yml -d inventory --purge", 1, ""), "neither empty nor a Git checkout");
    assert!(origin.0.has("inventory/hosts.yaml"));
    says(&origin.pull("local.yml --every 5m", 1, ""), "need `--install`");
}

#[test]
fn a_state_tree_is_found_with_its_pillar() {
    let origin = Origin::new(
        r#"mkdir origin/salt origin/pillar; echo "base: {me: [note]}" | tee origin/salt/top.sls >origin/pillar/top.sls
         echo 'word: salted' >origin/pillar/note.sls
         echo "echo {{ pillar.word }} >>$HOME/log: cmd.run" >origin/salt/note.sls"#,
    );
    origin.pull("-o --check", 0, "");
    origin.pull("-o", 0, "salted");
    origin.pull("-o", 0, "");
    origin.pull("-o --id other", 1, "");
}

#[test]
fn submodules_come_too() {
    let origin = Origin::new(
        "git config --global protocol.file.allow always; git init -q -b main part; note part >part/play.yml
         git -C part add .; git -C part commit -qm one; git -C origin submodule -q add ../part part",
    );
    origin.pull("part/play.yml", 0, "part me");
    origin.sh("note newer >part/play.yml; git -C part commit -qam two");
    origin.pull("part/play.yml -o", 0, "");
    origin.pull("part/play.yml -o --track-subs", 0, "newer me");
}

#[test]
fn a_remote_that_hangs_is_given_up_on_and_its_password_is_masked() {
    let (project, silent) = (Project::new(""), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://me:hunter22@{}/a.git", silent.local_addr().unwrap());
    let ran = project.run(&["pull", &url, "-d", "checkout", "--patience", "1"]);
    says(&ran, "did not finish within 1s");
    assert!(ran.exit == 1 && !ran.to_string().contains("hunter22"), "{ran}");
}

#[test]
fn a_pull_holds_the_machines_lock() {
    let origin = Origin::new("note one all '! flock -n ~ true' >origin/local.yml");
    origin.pull("", 0, "one me");
}
