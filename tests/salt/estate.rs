//! What a master does for an estate, and what converge adds: the mine, Git remotes, batches, the
//! forecast, `lint`, `undo` and pulls. A masterless Salt has no answer for these.

use std::fs;

use converge_test_support::Result;
use converge_test_support::lab::{self, Lab};
use libtest_mimic::Trial;

use crate::tree::Tree;

const HOSTS: &str = "[all]\nweb1\nweb2\ndb1\nlb\n[all:vars]\nansible_connection=local";

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("own_mine_is_computed_from_the_other_hosts", mine),
        Trial::test("own_git_remotes_are_roots", remotes),
        Trial::test("own_batch_size_limits_the_hosts_at_work", batches),
        Trial::test("own_dry_run_sees_what_earlier_states_would_do", forecast),
        Trial::test("own_lint_says_what_would_block_a_tree", lint),
        Trial::test("own_undo_repeats_a_watch", undo),
        Trial::test("own_pull_is_remembered", pull),
        lab::trial("own_mine_and_python_work_over_ssh", over_ssh),
    ]
}

fn mine() -> Result {
    const OFFERS: &str = "tier: {{ grains.id[:2] }}
mine_functions:
  test.echo: [{{ grains.id }}-address]
  named: [mine_function: grains.get, id]
  private: {mine_function: test.ping, allow_tgt: 'db*'}
  harmful: [mine_function: file.touch, <OUT>/touched]
peers: {{ salt.saltutil.runner('mine.get', tgt='db*', fun='named') | json }}";
    let tree = Tree::new(&[
        (
            "hosts",
            &format!(
                "{HOSTS}\n[gone]\nzz ansible_connection=ssh ansible_host=127.0.0.1 ansible_port=1"
            ),
        ),
        ("pillar/top.sls", "base: {'*': [offers]}"),
        ("pillar/offers.sls", OFFERS),
    ])?;
    for (call, answer) in [
        ("lb mine.get 'web*' test.echo", "{'web1': 'web1-address', 'web2': 'web2-address'}"),
        ("web1 mine.get 'web*' named exclude_minion=True", "{'web2': 'web2'}"),
        ("lb mine.get web1 named,private", "{'named': {'web1': 'web1'}}"),
        ("db1 mine.get web1 private", "{'web1': True}"),
        ("lb pillar.get peers unmask=True", "{'db1': 'db1'}"),
    ] {
        tree.expect(&format!("-i hosts {call} --out txt"), 0, &[answer])?;
    }
    tree.expect("-i hosts lb mine.get web1 harmful", 1, &["cannot fill the mine"])?;
    tree.expect("-i hosts lb mine.get 'web*' nothing", 0, &["has `nothing` in the mine"])?;
    let by_pillar = "-i hosts lb mine.get 'I@tier:we and not web2' named compound --out txt";
    tree.expect(by_pillar, 1, &["the mine needs `zz`"])?;
    tree.write("hosts", HOSTS)?;
    tree.expect(by_pillar, 0, &["{'web1': 'web1'}"]).map(drop)
}

fn commit(tree: &Tree, folder: &str, then: &str) -> Result<String> {
    const COMMIT: &str =
        "commit() { git add . && git -c user.name=A -c user.email=a@a.example commit -qm \"$1\"; }
git init -q -b master && commit first";
    let folder = tree.0.case().join(folder);
    let script = format!("{COMMIT} && {then}");
    assert!(
        tree.0
            .isolated("sh".as_ref())
            .args(["-c", &script])
            .current_dir(&folder)
            .status()?
            .success()
    );
    Ok(format!("file://{}", folder.display()))
}

fn remotes() -> Result {
    let tree = Tree::new(&[
        ("repository/states/app.sls", "a: {test.nop: [name: first]}"),
        ("repository/states/marked.sls", "a: {test.nop: [name: '$Id$']}"),
        ("repository/.gitattributes", "*.sls ident"),
        ("salt/app.sls", "a: {test.nop: [name: folder]}"),
    ])?;
    let url = commit(
        &tree,
        "repository",
        "git tag v1 && git branch dev && sed -i s/first/second/ states/app.sls && commit second",
    )?;
    let run = |backends: &str, options: &str, call: &str, exit, words: &str| {
        let remotes = format!("gitfs_root: states\ngitfs_remotes: [{{'{url}': [{options}]}}]");
        tree.write(
            "etc/minion",
            &format!("file_roots: {{base: [salt]}}\nfileserver_backend: [{backends}]\n{remotes}"),
        )?;
        tree.expect(&format!("--local state.apply {call}"), exit, &[words]).map(drop)
    };
    run("gitfs, roots", "", "app", 0, "Name: second")?;
    run("roots, gitfs", "", "app", 0, "Name: folder")?;
    run("roots", "", "app", 0, "`gitfs_remotes` is not used")?;
    run("git", "base: v1", "app", 0, "Name: first")?;
    run("gitfs", "", "app saltenv=dev", 0, "Name: first")?;
    run("gitfs", "", "app saltenv=v1", 0, "Name: first")?;
    run("gitfs", "saltenv: [prod: [ref: v1]]", "app saltenv=prod", 0, "Name: first")?;
    run("gitfs", "saltenv_blacklist: ['d*']", "app saltenv=dev", 1, "no SLS `app`")?;
    run("gitfs", "mountpoint: 'salt://a/b'", "a.b.app", 0, "Name: second")?;
    run("gitfs", "", "marked", 0, "Name: $Id$")?;
    run("gitfs", "base: main", "app", 1, "no branch, tag or commit `main`")?;
    run("gitfs", "root: ../..", "app", 1, "leads out of it")?;
    run("s3fs", "", "app", 1, "lacks the file server `s3fs`")
}

fn batches() -> Result {
    let alone = "a: {cmd.run: [name: 'mkdir <OUT>/busy && sleep 0.2 && rmdir <OUT>/busy']}";
    let tree = Tree::new(&[
        ("hosts", HOSTS),
        ("salt/alone.sls", alone),
        ("salt/bad.sls", "a: test.fail_without_changes"),
    ])?;
    tree.expect("-i hosts -b 1 -t 5 '*' state.apply alone", 0, &["Summary for lb"])?;
    tree.expect("-i hosts -b 50% -C 'web*' state.apply alone", 0, &["Summary for web2"])?;
    let stopped =
        tree.expect("-i hosts -b 1 --failhard '*' state.apply bad", 1, &["web2 was left out"])?;
    assert_eq!(stopped.matches("Failure!").count(), 1, "{stopped}");
    tree.expect("-i hosts -b '*' test.ping", 1, &["write `--become`"])?;
    tree.expect("-i hosts -t web1 '*' test.ping", 1, &["write `--target`"]).map(drop)
}

fn forecast() -> Result {
    const STATES: &str = "
<OUT>/a/conf: {file.managed: [contents: 'port = 1', makedirs: true, mode: 644]}
edit: {file.replace: [name: <OUT>/a/conf, pattern: '1', repl: '2']}
there: {file.exists: [name: <OUT>/a/conf]}
<OUT>/a: file.directory
overwrite: {file.managed: [name: <OUT>/old, contents: 'x']}
mend: {file.append: [name: <OUT>/old, text: kept]}
<OUT>/private: {file.managed: [contents: 'first-hidden', mode: 600]}
hidden: {file.append: [name: <OUT>/private, text: second-hidden]}";
    let tree = Tree::new(&[("salt/main.sls", STATES)])?;
    fs::write(tree.0.out().join("old"), "kept\n")?;
    let words = ["Failed:    0", "unchanged=7", "An earlier state would do this already"];
    let text = tree.expect("--local state.apply main test=True", 0, &words)?;
    assert!(!text.contains("-hidden"), "{text}");
    tree.expect(
        "--local state.apply main test=True --diff",
        0,
        &["+port = 2", "+kept", "+second-hidden"],
    )?;
    assert_eq!(fs::read_dir(tree.0.out())?.count(), 1);
    Ok(())
}

fn lint() -> Result {
    const BLOCKED: &str = "{% if salt['disk.iostat']() %}
db:
  rabbitmq_user.present:
    - name: {{ pillar.user | no_such_filter }}
{% else %}
conf:
  file:
  - managed
  - selinux:
      seuser: x
  - contents: |
      not:
        a.state:
call:
  module.run:
    - no.such: []
{% endif %}
";
    let tree = Tree::new(&[
        ("salt/top.sls", "base:\n  '*':\n    - a.b"),
        (
            "salt/fine.sls",
            "{{ pillar.a | yaml_encode }}:\n  own.state: []\nb:\n  pkg.{{ pillar.how }}:\n    - name: x",
        ),
        ("salt/_states/own.py", "def state(name): pass"),
    ])?;
    let fine = tree.converge("lint salt")?;
    assert!(
        fine.exit == 0 && fine.text.contains("Needs Python:\n  module  own.state"),
        "{}",
        fine.text
    );

    tree.write("salt/blocked.sls", BLOCKED)?;
    tree.write("salt/other.sls", "#!pydsl")?;
    let blocked = tree.converge("lint salt")?;
    for words in [
        "`disk.iostat`",
        "blocked.sls:3:3",
        "`no_such_filter`",
        "lacks `selinux`",
        "`no.such`",
        "`pydsl`",
        "6 errors",
    ] {
        assert!(blocked.exit == 1 && blocked.text.contains(words), "{words}: {}", blocked.text);
    }
    assert_eq!(tree.converge("lint salt/fine.sls")?.exit, 0);
    Ok(())
}

fn undo() -> Result {
    const STATES: &str = "
conf: {file.managed: [name: <OUT>/conf, contents: new]}
same: {file.managed: [name: <OUT>/same, replace: false]}
watching: {cmd.wait: [name: 'cat <OUT>/conf >>$LOG', env: {LOG: <OUT>/watched}, watch: [conf]]}
changing: {cmd.run: [name: 'cat <OUT>/conf >><OUT>/changed', onchanges: [conf]]}
listening: {cmd.wait: [name: 'cat <OUT>/conf >><OUT>/listened', listen: [conf]]}
asleep: {cmd.wait: [name: 'touch <OUT>/asleep', watch: [same]]}
always: {cmd.run: [name: 'echo once >><OUT>/always', onchanges: [conf], onlyif: 'grep new <OUT>/conf']}";
    let tree = Tree::new(&[("hosts", "web1 ansible_connection=local"), ("salt/main.sls", STATES)])?;
    let read = |name: &str| fs::read_to_string(tree.0.out().join(name));
    for name in ["conf", "same"] {
        fs::write(tree.0.out().join(name), "old\n")?;
    }
    tree.expect("-i hosts web1 state.apply main --journal", 0, &[])?;
    let undone = tree.converge("undo -i hosts -t web1 --journal")?;
    for name in ["watched", "changed", "listened"] {
        assert_eq!(read(name)?, "new\nold\n", "{name}: {}", undone.text);
    }
    assert_eq!(read("always")?, "once\n");
    assert!(read("asleep").is_err());
    Ok(())
}

fn pull() -> Result {
    let tree = Tree::new(&[
        ("etc/minion", "{}"),
        ("repository/salt/top.sls", "base: {web7: [main]}"),
        ("repository/salt/main.sls", "<OUT>/made: {file.managed: [contents: '{{ pillar.word }}']}"),
        ("repository/pillar/top.sls", "base: {'*': [words]}"),
        ("repository/pillar/words.sls", "word: pulled"),
    ])?;
    let (url, made) = (commit(&tree, "repository", "true")?, tree.0.out().join("made"));
    assert!(tree.converge("pull")?.text.contains("remembers no pull"));
    assert_eq!(tree.converge(&format!("pull {url} --id web7 --only-if-changed"))?.exit, 0);
    tree.expect("--local state.show_top --out txt", 0, &["{'base': ['main']}"])?;
    tree.expect("--local pillar.get word unmask=True", 0, &["pulled"])?;

    fs::remove_file(&made)?;
    tree.write("repository/pillar/words.sls", "word: later")?;
    commit(&tree, "repository", "true")?;
    assert!(tree.converge("pull --check")?.exit == 0 && !made.exists());
    tree.expect("--local pillar.get word unmask=True", 0, &["pulled"])?;
    let again = tree.converge("pull")?;
    assert_eq!(fs::read_to_string(made)?, "later\n", "{}", again.text);
    Ok(())
}

fn over_ssh() -> Result {
    let lab = Lab::up("reference", &["web1", "web2"])?;
    let tree = Tree::new(&[
        ("pillar/top.sls", "base: {'*': [offers]}"),
        (
            "pillar/offers.sls",
            "mine_functions: {address: [mine_function: network.ip_addrs], grains.get: [site]}",
        ),
        (
            "salt/_grains/site.py",
            "def site():\n  return {'site': open('/etc/site').read().strip()}",
        ),
        (
            "salt/main.sls",
            "/srv/peers: {file.managed: [contents: \"{{ salt['mine.get']('*', 'grains.get') }} {{ salt['mine.get']('web2', 'address').web2[0] }}\"]}",
        ),
    ])?;
    lab.sh("web1", "echo paris >/etc/site; mkdir /etc/salt; echo other >/etc/salt/minion_id")?;
    lab.sh("web2", "echo rome >/etc/site")?;
    let on = |call: &str, words: &[&str]| {
        tree.expect(&format!("-i {} web1 {call}", lab.inventory().display()), 0, words)
    };
    on("state.apply main", &["`web1` calls itself `other`"])?;
    let wanted = format!("{{'web1': 'paris', 'web2': 'rome'}} {}\n", lab.address("web2")?);
    assert_eq!(lab.sh("web1", "cat /srv/peers")?, wanted);

    on("grains.setval site oslo", &[])?;
    on("grains.get site", &["oslo"]).map(drop)
}
