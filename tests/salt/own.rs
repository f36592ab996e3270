//! What Salt has no answer for: converge's refusals, its roots and hosts, its reports and `undo`.

use std::fs;

use converge_test_support::Result;
use converge_test_support::lab::{self, Lab};
use libtest_mimic::Trial;

use crate::tree::Tree;

const FIRST: &str = "first: {file.managed: [name: <OUT>/first]}\n";

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("own_mistakes_stop_the_run_before_any_state", mistakes),
        Trial::test("own_unknown_arguments_warn_or_fail_one_state", arguments),
        Trial::test("own_edits_keep_bytes_that_are_not_utf8", stray_bytes),
        Trial::test("own_what_cannot_be_done_fails_and_loses_nothing", failures),
        Trial::test("own_git_roots_are_searched_in_order", git_roots),
        Trial::test("own_id_and_grains_come_from_the_settings_folder", identity),
        Trial::test("own_targets_choose_among_an_inventory", targets),
        Trial::test("own_reports_have_each_state_and_no_secret", reports),
        Trial::test("own_clean_spares_what_any_state_manages", clean),
        Trial::test("own_filters_show_nothing_of_a_secret", filters),
        lab::trial("own_alternatives_are_installed_chosen_and_removed", alternatives),
        lab::trial("own_roster_host_is_read_ahead_and_undone", roster),
    ]
}

/// Salt would delete all of these, and write most of them again in its next run.
fn clean() -> Result {
    let kept = |name: &str, requisite: &str| {
        format!("{name}: {{file.managed: [name: <OUT>/d//{name}, replace: false, {requisite}]}}\n")
    };
    let named = ["require_any", "watch_any", "onchanges", "onchanges_any", "require"];
    let mut states: String = named.iter().map(|name| kept(name, "")).collect();
    states += &(kept("unlinked", "") + &kept("onchanges_in", "onchanges_in: [file: d]"));
    let requisites = named.map(|name| format!("{name}: [{name}]")).join(", ");
    states += &format!("d: {{file.FUNCTION, name: <OUT>/d, clean: true, {requisites}]}}\n");
    states += &kept("later", "require: [d]");
    for function in ["directory: [makedirs: true", "recurse: [source: salt://tree"] {
        let tree = Tree::new(&[
            ("salt/main.sls", &states.replace("FUNCTION", function)),
            ("salt/tree/later", "its own"),
        ])?;
        let folder = tree.0.out().join("d");
        fs::create_dir(&folder)?;
        fs::write(folder.join("stray"), "")?;
        fs::write(folder.join("later"), "its own")?;
        tree.expect("--local state.apply main", 0, &["Removed due to clean"])?;
        assert_eq!(fs::read_dir(&folder)?.count(), named.len() + 3);
        assert_eq!(fs::read_to_string(folder.join("later"))?, "its own");
    }
    Ok(())
}

fn filters() -> Result {
    let forms = [
        "secret | yaml_encode",
        "secret | yaml_squote",
        "secret | base64_encode | quote",
        "secret | regex_escape",
        "secret | to_camelcase",
        "{'db': {'key': secret} } | yaml(False)",
        "{'db': {'key': secret} } | yaml | base64_encode",
        "{'key': secret} | tojson",
        "{'key': secret} | json | python",
        "salt['slsutil.serialize']('yaml', {'db': {'key': secret} })",
        "pillar.secrets.pin",
    ];
    let lines: String = forms.iter().map(|form| format!("{{{{ {form} }}}}\n")).collect();
    let shown = |word: &str, pin: u32| -> Result<String> {
        let phrase = format!("{word}'<&_{}", [word; 20].join(" "));
        let tree = Tree::new(&[
            ("pillar/top.sls", "base: {'*': [main]}"),
            ("pillar/main.sls", &format!("api_key: \"{phrase}\"\nsecrets: {{pin: {pin}}}")),
            ("salt/text", &format!("{{% set secret = pillar.api_key %}}{lines}")),
            (
                "salt/main.sls",
                "a: {file.managed: [name: <OUT>/a, source: salt://text, template: jinja]}",
            ),
        ])?;
        fs::write(tree.0.out().join("a"), "")?;
        let text = tree.expect("--local state.apply main --diff", 0, &["+db:"])?;
        Ok(text.lines().filter(|line| line.trim_start().starts_with('+')).collect())
    };
    assert_eq!(shown("horse", 4711)?, shown("zebra", 9052)?);
    Ok(())
}

/// Salt says nothing of the first, and breaks off the whole run at the second.
fn arguments() -> Result {
    let states = "a: {file.managed: [name: <OUT>/a, sourse: x]}\n\
        b: {file.touch: [name: <OUT>/b, makedir: true]}\n";
    let tree = Tree::new(&[("salt/main.sls", &format!("{states}{FIRST}"))])?;
    let words =
        ["ignores `sourse`", "main.sls:1:", "did you mean `source`?", "`makedir` is an invalid"];
    tree.expect("--local state.apply main", 1, &words)?;
    assert_eq!(
        ["a", "b", "first"].map(|name| tree.0.out().join(name).exists()),
        [true, false, true]
    );
    Ok(())
}

/// Salt fails at most of these.
fn stray_bytes() -> Result {
    const LATIN: &[u8] = b"# caf\xe9 \xff\n";
    let edits = [
        "file.replace: [pattern: a=1, repl: a=2",
        "file.line: [mode: replace, match: a=1, content: a=2",
        "file.append: [text: b=2",
        "file.prepend: [text: b=2",
        "file.blockreplace: [content: b=2, append_if_not_found: true",
        "file.keyvalue: [key: a, value: 2",
        "file.comment: [regex: ^a",
        "ini.options_present: [sections: {a: 2}",
    ];
    let state = |(n, edit)| format!("s{n}: {{{edit}, name: <OUT>/{n}]}}\n");
    let mut states = String::from_iter(edits.iter().enumerate().map(state));
    states += "web: {host.present: [ip: 192.0.2.1]}\nroot: {alias.present: [target: ann]}\n";
    let tables = "hosts.file: <OUT>/8\naliases.file: <OUT>/9";
    let tree = Tree::new(&[("salt/main.sls", &states), ("etc/minion.d/tables.conf", tables)])?;
    let (files, old) = (
        Vec::from_iter((0..10).map(|n| tree.0.out().join(n.to_string()))),
        [LATIN, b"a=1\n"].concat(),
    );
    files.iter().try_for_each(|file| fs::write(file, &old))?;
    tree.expect("--local state.apply main", 0, &[])?;
    for file in &files {
        let new = fs::read(file)?;
        assert!(new != old && new.windows(LATIN.len()).any(|part| part == LATIN), "{file:?}");
    }
    assert_eq!(fs::read(tree.0.out().join("0.bak"))?, old);
    Ok(())
}

fn mistakes() -> Result {
    let tree = Tree::new(&[])?;
    for (text, words) in [
        ("a: {test.nop: [require: [b]]}\nb: {test.nop: [watch: [a]]}", "cycle: `a` -> `b` -> `a`"),
        ("a: {test.nop: [require: [file: firts]]}", "did you mean `first`?"),
        ("a: {test.nop: [listen_in: [first]]}", "`first` cannot listen"),
        ("a: rabbitmq_user.present", "lacks the state `rabbitmq_user.present`"),
        ("a: {file.managed: [selinux: {seuser: x}]}", "lacks `selinux` of `file.managed`"),
        ("a: {test.nop: [reload_grains: true]}", "lacks `reload_grains` of `test.nop`"),
        ("a: {test.nop: [reload_pillar: true]}", "lacks `reload_pillar` of `test.nop`"),
        ("a: {test.nop: [unless: [fun: disk.iostat]]}", "lacks Salt's function `disk.iostat`"),
        ("a: {{ salt.disk.iostat() }}", "lacks Salt's function `disk.iostat`"),
        ("a: {test.nop: [name: '__slot__:salt:no.such()']}", "lacks Salt's function `no.such`"),
        ("a: {test.nop: [name: '__slot__:salt:test.echo(']}", "this slot is malformed"),
        ("a: {module.run: [test.ecoh: [x]]}", "did you mean `test.echo`?"),
        ("a: {{ 1 | to_nice_json }}", "unknown filter `to_nice_json`"),
        ("{% include '../etc/minion' %}", "cannot find the template"),
    ] {
        tree.write("salt/main.sls", &format!("{FIRST}{text}\n"))?;
        tree.expect("--local state.apply main", 1, &[words, "main.sls:2:"])?;
        assert!(!tree.0.out().join("first").exists(), "{text}");
    }
    tree.write("salt/main.sls", "#!pydsl\n")?;
    tree.expect("--local state.apply main", 1, &["lacks the renderer `pydsl`"])?;
    tree.expect("--local state.aply", 1, &["did you mean `state.apply`?"])?;
    tree.expect("--local --file-root nowhere state.apply", 1, &["`nowhere` is no folder"])?;
    tree.write("etc/minion", "ext_pillar: [vault]")?;
    tree.expect("--local pillar.items", 1, &["lacks Salt's setting `ext_pillar`"]).map(drop)
}

/// Salt fails each of these with a traceback.
fn failures() -> Result {
    for (state, words) in [
        (
            "file.serialize: [name: <OUT>/kept, dataset: {a: 1}, merge_if_exists: true]",
            "only mappings",
        ),
        (
            "file.managed: [name: <OUT>/kept, contents: '__slot__:salt:cmd.run(nothing)']",
            "no program `nothing`",
        ),
        (
            "module.run: [cmd.shell: ['rm <OUT>/kept', cwd: /nowhere]]",
            "`/nowhere` cannot be entered",
        ),
    ] {
        let tree = Tree::new(&[("salt/main.sls", &format!("a: {{{state}}}"))])?;
        fs::write(tree.0.out().join("kept"), "- a list\n")?;
        tree.expect("--local state.apply main", 1, &[words])?;
        assert_eq!(fs::read_to_string(tree.0.out().join("kept"))?, "- a list\n");
    }
    Ok(())
}

fn git_roots() -> Result {
    const COMMIT: &str = "git init -q -b main && git add . && git -c user.name=A -c user.email=a@a.example commit -qm first && git branch dev";
    let tree = Tree::new(&[
        ("repository/states/top.sls", "base: {'*': [served]}"),
        ("repository/states/served.sls", "served: {test.nop: [name: from-{{ saltenv }}]}"),
        ("salt/top.sls", "base: {db1: [served]}"),
    ])?;
    let repository = tree.0.case().join("repository");
    assert!(
        tree.0
            .isolated("sh".as_ref())
            .args(["-c", COMMIT])
            .current_dir(&repository)
            .status()?
            .success()
    );
    let git = format!("--file-root 'file://{}#:states'", repository.display());
    tree.expect(&format!("--local {git} state.apply"), 0, &["from-base"])?;
    tree.expect(&format!("--local {git} state.apply served saltenv=dev"), 0, &["from-dev"])?;
    tree.expect(
        &format!("--local --file-root salt {git} state.apply"),
        1,
        &["in `salt` hides the one in `file://", "No top file"],
    )?;
    let text = tree.expect(
        "--local --file-root https://a:hunter22@git.example/x state.apply",
        1,
        &["holds a password"],
    )?;
    assert!(!text.contains("hunter22"));
    Ok(())
}

fn identity() -> Result {
    let tree = Tree::new(&[
        ("etc/minion_id", "web7\n"),
        ("etc/grains", "role: web\nid: forged"),
        ("salt/top.sls", "base: {'web7 and G@role:web': [chosen], forged: [wrong]}"),
    ])?;
    assert_eq!(
        tree.expect("--local state.show_top --out txt", 0, &[])?,
        "local: {'base': ['chosen']}\n"
    );
    tree.expect("--local --id db1 grains.get id", 0, &["db1"]).map(drop)
}

fn targets() -> Result {
    let tree = Tree::new(&[
        ("hosts", "[webs]\nweb1\nweb2\n[dbs]\ndb1\n[all:vars]\nansible_connection=local"),
        ("pillar/top.sls", "base: {'*2 or db*': [tier]}"),
        ("pillar/tier.sls", "tier: gold"),
    ])?;
    for (target, hosts) in [
        ("'web*'", "web1 web2"),
        ("-E '.*1'", "web1 db1"),
        ("-L db1,web2", "web2 db1"),
        ("-N dbs", "db1"),
        ("-G kernel:Linux --limit web1", "web1"),
        ("-C 'N@webs and I@tier:gold'", "web2"),
    ] {
        let text = tree.expect(&format!("-i hosts {target} test.ping --out txt"), 0, &[])?;
        assert_eq!(text.replace(": True\n", " ").trim(), hosts, "{target}");
    }
    tree.expect("-i hosts wbe1 test.ping", 1, &["no host matches", "did you mean `web1`?"])?;
    tree.expect("-i hosts -G kernel:none test.ping", 1, &["no host matches"]).map(drop)
}

fn reports() -> Result {
    let tree = Tree::new(&[
        ("pillar/top.sls", "base: {'*': [db]}"),
        ("pillar/db.sls", "db: {password: correct-horse}"),
        (
            "salt/main.sls",
            &format!(
                "{FIRST}say: {{cmd.run: [name: 'echo {{{{ pillar.db.password }}}}; exit 1']}}"
            ),
        ),
    ])?;
    tree.expect("--local state.apply main --check", 0, &["unchanged=2"])?;
    assert!(!tree.0.out().join("first").exists());
    let events = tree.expect(
        "--local state.apply main --output json --junit junit.xml",
        1,
        &["\"file.managed\"", "\"changed\"", "\"failed\""],
    )?;
    events
        .lines()
        .try_for_each(|line| serde_json::from_str::<serde_json::Value>(line).map(drop))?;
    let junit = fs::read_to_string(tree.0.case().join("junit.xml"))?;
    assert!(junit.contains("first: ") && junit.contains("<failure"), "{junit}");
    let [text, json] = ["highstate", "json"]
        .map(|form| tree.expect(&format!("--local state.apply main --out {form}"), 1, &["echo "]));
    for text in [events, junit, text?, json?] {
        assert!(!text.contains("correct-horse"), "{text}");
    }
    Ok(())
}

fn roster() -> Result {
    let lab = Lab::up("plain", &["web1"])?;
    let [key, known] = ["key", "known_hosts"].map(|name| lab.file(name).display().to_string());
    let login = format!("host: {}, user: lab-admin, sudo: true, priv: {key}", lab.address("web1")?);
    let tree = Tree::new(&[
        ("etc/roster", &format!("web1: {{{login}, ssh_options: [UserKnownHostsFile={known}]}}")),
        ("salt/top.sls", "base: {'G@role:web': [main]}"),
        (
            "salt/main.sls",
            "{% for n in range(30) %}\n/srv/{{ n }}: {file.managed: [contents: new]}\n{% endfor %}",
        ),
        ("salt/foreign.sls", "/srv/x: {file.managed: [source: /srv/0, template: jinja]}"),
    ])?;
    lab.sh("web1", "mkdir /etc/salt; echo 'role: web' > /etc/salt/grains; echo old > /srv/0")?;
    tree.expect("-G role:web state.apply", 0, &["Succeeded: 30 (changed=30)"])?;
    let again = tree.converge("salt -c etc web1 state.apply -vvv")?;
    assert!(
        again.text.contains("Succeeded: 30\n") && (1..10).contains(&again.round_trips()),
        "{}",
        again.text
    );
    tree.expect("web1 state.apply foreign", 1, &["a `salt://` URL if it is a template"])?;
    let undone = tree.converge(&format!("undo -i {} -t web1", lab.inventory().display()))?;
    assert_eq!(lab.sh("web1", "cat /srv/*")?, "old\n", "{}", undone.text);
    lab.sh("web1", "systemctl stop ssh")?;
    tree.expect("-G role:web state.apply", 1, &["web1:", "port 22"]).map(drop)
}

/// Salt 3008 has no such states of its own, so there is nothing to record.
fn alternatives() -> Result {
    let lab = Lab::up("plain", &["web1"])?;
    let state =
        |id, function, more| format!("{id}: {{alternatives.{function}: [name: lab, {more}]}}\n");
    let first = state("low", "install", "link: /usr/bin/lab, path: /bin/true, priority: 1")
        + &state("high", "install", "link: /usr/bin/lab, path: /bin/false, priority: 2")
        + &state("chosen", "set", "path: /bin/true");
    let tree = Tree::new(&[
        ("salt/first.sls", &first),
        ("salt/auto.sls", &state("free", "auto", "")),
        ("salt/gone.sls", &state("gone", "remove", "path: /bin/false")),
    ])?;
    for (sls, count, selected) in [("first", 3, "true"), ("auto", 1, "false"), ("gone", 1, "true")]
    {
        let call = format!("-i {} web1 state.apply {sls}", lab.inventory().display());
        tree.expect(&format!("{call} test=True"), 0, &[&format!("(unchanged={count})")])?;
        tree.expect(&call, 0, &[&format!("(changed={count})")])?;
        tree.expect(&call, 0, &[&format!("Succeeded: {count}\n")])?;
        assert_eq!(lab.sh("web1", "readlink /etc/alternatives/lab")?, format!("/bin/{selected}\n"));
    }
    Ok(())
}
