//! Secrets are masked by value, wherever they turn up.

use serde_json::{Value, json};

use crate::project::Project;

const SITE: &str = r#"
- name: Play {{ from_file }}
  hosts: edge
  gather_facts: false
  vars_files: [vault.yaml]
  vars: {ansible_become_password: SECRET-become}
  tasks:
    - {shell: echo SECRET-$((6*7))read, register: read, no_log: true}
    - {set_fact: {made: "SECRET-{{ 'made' }}"}, no_log: true}
    - set_fact:
        all:
          - "{{ from_file }}"
          - "{{ awkward }}"
          - "{{ pin }}"
          - "{{ read.stdout }}"
          - "{{ made }}"
          - "{{ ansible_become_password }}"
          - "{{ lookup('file', 'key.pem') }}"
          - "{{ lookup('password', 'stored') }}"
    - {name: "Task {{ all | join }}", debug: {var: all}}
    - debug: {msg: "{{ all | to_json }} {{ all | to_nice_yaml }} {{ all | map('string') | map('quote') }}"}
    - debug: {var: "hostvars.edge"}
    - {debug: {msg: item}, loop: "{{ all }}"}
    - copy: {content: "{{ all | join('\n') | indent }}\nvisible\n", dest: ./written}
    - copy: {src: key.pem, dest: ./key}
    - {command: "false {{ from_file }}", ignore_errors: true}
    - file: {path: ./written, state: "{{ from_file }}"}
      vars: {on_the_line: SECRET-become}
"#;

const VAULT: &str =
    r#"{from_file: SECRET-vault, awkward: "SECRET-\"it's\\ é<&>SECRET-", pin: 80551}"#;

fn project() -> Project {
    let project = Project::new(SITE)
        .with("password", "SECRET-password")
        .with("stored", "SECRET-stored\n")
        .with("vault.yaml", VAULT)
        .with("key.pem", "SECRET-first line\nSECRET-second line\n")
        .with("ansible.cfg", "[defaults]\nvault_password_file = password\n");
    assert_eq!(project.run(&["vault", "encrypt", "vault.yaml", "key.pem"]).exit, 0);
    project
}

#[test]
fn no_output_has_a_secret() {
    for output in ["text", "json"] {
        let project = project();
        let ran =
            project.run(&["-vvvv", "--diff", "--output", output, "--junit", "j", "--summary", "s"]);
        assert!(ran.exit == 2 && ran.stdout.contains("visible"), "{ran}");
        for text in [ran.to_string(), project.read("j"), project.read("s")] {
            assert!(text.contains('*'), "{text}");
            let leak =
                text.lines().find(|line| line.contains("SECRET") || line.contains("80551\""));
            assert_eq!(leak, None);
        }
        assert!(project.read("written").starts_with("SECRET-vault\n"));
    }
}

#[test]
fn ad_hoc_output_is_masked_unless_secrets_are_asked_for() {
    let echo = ["exec", "edge", "-e", "@vault.yaml", "-a", "echo {{ from_file }} {{ pin }}"];
    let project = project();
    assert!(project.run(&echo).stdout.ends_with("\n******** ********\n"));
    let shown = project.run(&[&echo[..], &["--show-secrets"]].concat());
    assert!(shown.stdout.ends_with("\nSECRET-vault 80551\n"), "{shown}");
}

/// A project whose files of these names are encrypted.
fn encrypted(site: &str, files: &[(&str, &str)]) -> Project {
    let mut project = Project::new(site)
        .with("password", "the-vault-password")
        .with("ansible.cfg", "[defaults]\nvault_password_file = password\n");
    for (name, text) in files {
        project = project.with(name, text);
        assert_eq!(project.run(&["vault", "encrypt", name]).exit, 0);
    }
    project
}

fn play(tasks: &str) -> String {
    format!("- hosts: edge\n  gather_facts: false\n  tasks:\n{tasks}")
}

/// The `values` of each result, in order.
fn values(project: &Project, arguments: &[&str]) -> Vec<Value> {
    let ran = project.run(&[arguments, &["-v", "--output", "json"]].concat());
    assert_eq!(ran.exit, 0, "{ran}");
    let events = ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let results = events.filter(|event| event["event"] == "host_finished");
    results.map(|event| event["values"].clone()).collect()
}

/// `X` stands for a secret, or for a longer text that holds one.
const FORMS: [&str; 46] = [
    "X | b64encode",
    "X | b64encode(encoding='utf-16-le')",
    "X | b64encode | b64encode | urlencode",
    "X | quote | quote | quote",
    "X | e",
    "X | e | to_json",
    "X | tojson",
    "X | regex_escape",
    "X | regex_escape('posix_basic')",
    "X | urlencode",
    "X | urlencode | urldecode | upper",
    "X | urlize",
    "X | pprint",
    "X | comment",
    "X | wordwrap(12) | indent(3)",
    "X | title",
    "X | reverse",
    "X | replace(' ', '_')",
    "X | regex_replace('([a-z])', '\\1.')",
    "X | hash('sha256')",
    "X | password_hash('sha256', 'salt', rounds=1000)",
    "X[3:]",
    "X.upper()",
    "X.encode('utf-8') | b64encode",
    "'%r' % X",
    "'{!r}'.format(X)",
    "'-p' ~ X ~ 'end'",
    "['-p', X, 'end'] | join",
    "[X] | map('b64encode') | join(',')",
    "[X] | string | e",
    "{'p': X} | urlencode",
    "{X: 1} | urlencode",
    "lines | to_yaml",
    "{'p': X} | xmlattr",
    "{'p': X} | tojson",
    "{'p': X} | to_json | b64encode",
    "{'p': X} | to_nice_json | e",
    "{'p': X} | to_yaml",
    "{'db': {'p': X}} | to_nice_yaml",
    "{'db': {'p': X}} | to_nice_yaml(width=10) | indent(4) | quote",
    "{'db': {'p': X}} | to_nice_yaml(default_style='\"')",
    "{'db': {'p': X} } | community.general.to_ini",
    "{'p': X} | to_json | b64encode | b64decode | from_json",
    "{'p': X} | pprint",
    "lazy | to_nice_yaml",
    "lazy | to_json | regex_escape",
];

/// What is shown must be the same for two secrets of one shape, or it tells something of them.
#[test]
fn no_filter_shows_anything_of_a_secret() {
    let subjects = ["phrase", "word", "brief", "('the key ' ~ word ~ ' opens')"];
    let mut expressions = Vec::new();
    for form in FORMS {
        let fits = |subject: &&&str| **subject != "brief" || !form.contains("[3:]");
        expressions.extend(subjects.iter().filter(fits).map(|subject| form.replace('X', subject)));
    }
    let task = |expression| {
        format!("    - debug: {}\n", json!({"msg": format!("{{{{ {expression} }}}}")}))
    };
    let site = play(&expressions.iter().map(task).collect::<String>())
        + "  vars: {lazy: {a: {b: '{{ phrase }}'}, c: ['{{ word }}']}}\n";
    let [first, second] =
        [["horse", "kilo", "qz7"], ["zebra", "mufy", "wj4"]].map(|[a, b, brief]| {
            let phrase = [a; 24].join(" ");
            let vault =
                json!({"phrase": phrase, "word": format!("{b}&'<é.\\{b}\"{a}"), "brief": brief, "lines": format!("{a} {b}\n{brief}!\n{}\n{b} {a}\n", &a[..2])});
            encrypted(&site, &[("vault.yaml", &vault.to_string())])
        });
    let run = |project, flags: &[&str]| values(project, &[&["-e", "@vault.yaml"], flags].concat());
    let (one, other) = (run(&first, &[]), run(&second, &[]));
    let plain = run(&first, &["--show-secrets"]);
    assert_eq!(one.len(), expressions.len());
    let leaks: Vec<_> = (0..one.len())
        .filter(|at| one[*at] != other[*at] || one[*at] == plain[*at])
        .map(|at| format!("{}: {} and {}", expressions[at], one[at], other[at]))
        .collect();
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
fn a_document_stays_readable_around_its_secret() {
    let site = play(
        "    - debug: {msg: \"{{ {'host': 'db1', 'key': key, 'port': 81} | to_nice_yaml }}\"}\n",
    );
    let project =
        encrypted(&site, &[("vault.yaml", &format!("key: {}", "long words ".repeat(12)))]);
    let shown = values(&project, &["-e", "@vault.yaml"]);
    assert_eq!(shown[0]["msg"], "host: db1\nkey: ********\nport: 81\n");
}

#[test]
fn whatever_comes_from_a_vault_is_masked() {
    let site = play(
        r#"
    - debug: {msg: "{{ [from_host, from_group, from_toml, templated, listed] }}"}
    - debug: {msg: ["mysql -p{{ brief }} db", "--pin {{ pin }}"]}
    - debug: {msg: "{{ lookup('template', 'sealed.j2') }}"}
    - debug: {msg: "{{ lookup('csvfile', 'db file=table.csv delimiter=,') }}"}
    - debug: {msg: "{{ lookup('ini', 'key section=db file=table.ini') }}"}
    - template: {src: sealed.j2, dest: ./rendered}
    - template: {src: outer.j2, dest: ./included}
    - copy: {src: sealed.yaml, dest: ./copied}
    - copy: {src: latin.txt, dest: ./latin}
    - command: cat rendered included copied
"#,
    );
    let files = [
        (
            "hosts.ini",
            "[all]\nedge from_host=SECRET-host b='x y'\n[all:vars]\nfrom_group=SECRET-group\n",
        ),
        ("hosts.toml", "[all]\nvars = {from_toml = 'SECRET-toml', other = 1}\n"),
        (
            "vault.yaml",
            "templated: SECRET-{{ 6 * 7 }}\nlisted: \"{{ ['SECRET-' ~ 'in'] }}\"\nbrief: Zq9\npin: 731\n",
        ),
        ("sealed.j2", "key SECRET-{{ inventory_hostname }}\n"),
        ("part.j2", "SECRET-part-{{ 1 + 1 }}\n"),
        ("sealed.yaml", "# SECRET-comment\nSECRET-key: 1\n"),
        ("table.csv", "db,SECRET-cell,more\n"),
        ("table.ini", "[db]\nkey: SECRET-entry\n"),
    ];
    let project = encrypted(&site, &files)
        .with("outer.j2", "{% include 'part.j2' %}\n")
        .with("latin.txt", b"SECRET-caf\xe9\n");
    assert_eq!(project.run(&["vault", "encrypt", "latin.txt"]).exit, 0);
    let inventory = ["-i", "hosts.ini", "-i", "hosts.toml"];
    let flags = ["-c", "local", "-e", "@vault.yaml", "-vvv", "--diff"];
    let ran = project.run(&[&inventory[..], &flags].concat());
    assert!(ran.exit == 0 && ran.stdout.contains("mysql -******** db"), "{ran}");
    assert!(!ran.to_string().contains("SECRET") && ran.stdout.contains("--pin ****"), "{ran}");
    assert_eq!(project.read("rendered"), "key SECRET-edge\n");

    let list =
        |flags: &[&str]| project.run(&[&["inventory"], &inventory[..], flags].concat()).stdout;
    for flags in [&["--list"][..], &["--host", "edge"], &["--graph", "--vars"]] {
        assert!(list(flags).contains("from_toml") && !list(flags).contains("SECRET"), "{flags:?}");
    }
    assert!(list(&["--list", "--show-secrets"]).contains("SECRET-host"));
}

#[test]
fn masked_results_keep_their_entries_and_types() {
    let site = play(
        r#"
    - debug: {msg: {free_mb: 5432, quota: {alice: 1, carol: 2, "********": 3}}}
    - {command: "echo {{ db_port }}"}
    - {copy: {content: "{{ 'x' * 5432 }}", dest: ./sized}}
    - debug: {var: db_port}
    - debug: {msg: ["{{ db_port }}", 54321]}
"#,
    );
    let project =
        encrypted(&site, &[("v.yaml", "db_port: 5432\nzero: 0\nusers: [alice, carol]\n")]);
    let shown = values(&project, &["-e", "@v.yaml"]);
    let quota = json!({"******** (2)": 1, "******** (3)": 2, "********": 3});
    assert_eq!(shown[0]["msg"], json!({"free_mb": 5432, "quota": quota}));
    assert_eq!([&shown[1]["rc"], &shown[1]["stdout"]], [&json!(0), &json!("********")]);
    assert_eq!(shown[2]["size"], 5432);
    assert_eq!(shown[3]["db_port"], "********");
    assert_eq!(shown[4]["msg"], json!(["********", 54321]));
}

#[test]
fn extra_variables_are_known_as_secrets_by_their_names() {
    let project =
        Project::new(&play("    - debug: {msg: '{{ db_password }} {{ api.token }} {{ user }}'}\n"));
    let flags = ["-e", "db_password=hunter2 user=anna", "-e", r#"{"api": {"token": "t0ken"}}"#];
    assert_eq!(values(&project, &flags)[0]["msg"], "******** ******** anna");
}

#[test]
fn no_diagnostic_quotes_a_no_log_task() {
    let sites = [
        "    - {command: echo SECRET, when: \"'SECRET' | length\", no_log: true}\n",
        "    - command: echo SECRET-1\n      command: echo SECRET-2\n      no_log: true\n",
        "    - {copy: {content: SECRET, dset: x}, no_log: '{{ true }}'}\n",
        "    - {command: echo SECRET, wehn: true, no_log: true}\n",
        "    - command: echo SECRET: x\n      no_log: true\n",
        "    - no_log: true\n      block:\n        - {copy: {content: SECRET, dset: x}}\n",
        "    - {import_tasks: inner.yaml, no_log: true}\n",
        "    - include_tasks: {file: inner.yaml, apply: {no_log: true}}\n",
    ];
    for tasks in sites {
        let project = Project::new(&play(tasks)).with(
            "inner.yaml",
            "- {copy: {content: SECRET, content: SECRET, dset: x}, when: 1 + 1}\n",
        );
        let ran = project.run(&[]);
        assert!(
            ran.stderr.contains(".yaml:") && !ran.to_string().contains("SECRET"),
            "{tasks}{ran}"
        );
    }
    let beside =
        "    - {command: echo SECRET, no_log: true}\n    - {copy: {content: plain, dset: x}}\n";
    assert!(Project::new(&play(beside)).run(&[]).stderr.contains("content: plain"));
}

#[test]
fn the_fact_cache_holds_no_secret() {
    let site = play(
        r#"
    - {set_fact: {hidden: SECRET-hidden, cacheable: true}, no_log: true}
    - {setup: {gather_subset: ['!all', '!min', env]}, environment: {KEY: SECRET-env}, no_log: true}
    - set_fact: {copied: "{{ hidden }}", sealed: "{{ key }}", plain: kept, cacheable: true}
    - assert: {that: [ansible_facts.hidden == copied, ansible_env.KEY is defined]}
"#,
    );
    let settings = "[defaults]\nvault_password_file = password\n\
                    fact_caching = jsonfile\nfact_caching_connection = cache\n";
    let project =
        encrypted(&site, &[("v.yaml", "key: SECRET-vault\n")]).with("ansible.cfg", settings);
    let ran = project.run(&["-e", "@v.yaml"]);
    assert!(
        ran.exit == 0 && ran.stderr.contains("`sealed` is kept out of the fact cache"),
        "{ran}"
    );
    let cached = project.read("cache/s1_edge");
    assert!(cached.contains("kept") && !cached.contains("SECRET"), "{cached}");
}

#[test]
fn helm_is_given_no_secret_as_an_argument() {
    let task =
        "{name: r, namespace: n, chart_ref: c, set_values: [value: 'keys[0]={{ api_token }}']}";
    let ran = Project::new(&play(&format!("    - kubernetes.core.helm: {task}\n")))
        .run(&["-e", "api_token=hunter2"]);
    assert!(ran.exit == 2 && ran.stderr.contains("put it in `values`"), "{ran}");
}

#[test]
fn a_rescue_shows_nothing_of_a_no_log_command() {
    let failing = "{command: sh fail.sh --key=SECRET-option SECRET-word, no_log: true}";
    let tasks = format!("{{block: [{failing}], rescue: [debug: var=ansible_failed_result]}}");
    let script = "echo SECRET-printed; echo SECRET-complaint >&2; exit 1";
    let ran = Project::of_tasks("edge", &tasks).with("fail.sh", script).run(&[]);
    assert!(ran.exit == 0 && ran.stdout.contains("\"rc\": 1"), "{ran}");
    assert!(!ran.to_string().contains("SECRET-"), "{ran}");
}
