//! Input beyond all reason is refused within 1 GiB of memory and ten seconds of processor time.

use crate::project::{CONVERGE, Project};

/// Processor time, since the clock's depends on what else runs.
const CAPPED: &str = "ulimit -d 1048576; ulimit -t 10; exec \"$@\"";

fn refuses(project: Project, reason: &str) {
    let mut command = project.command("sh");
    // Each thread's stack counts towards the limit.
    command.args(["-c", CAPPED, "sh", CONVERGE]).env("TOKIO_WORKER_THREADS", "2");
    let ran = project.ran(command.output().unwrap());
    let text = ran.to_string();
    assert!([1, 2, 4].contains(&ran.exit) && text.contains(reason), "{text:.2000}");
}

fn tasks(tasks: &str) -> Project {
    Project::new(&format!("- {{hosts: edge, gather_facts: false, tasks: [{tasks}]}}"))
}

fn shows_a(variables: &str) -> Project {
    tasks("debug: var=a").with("group_vars/all.yaml", variables)
}

#[test]
fn file_size() {
    refuses(shows_a(&"#".repeat(17 << 20)), "larger than 16 MiB");
    refuses(tasks("include_vars: /dev/zero"), "larger than");
    refuses(tasks(r#"debug: {msg: "{{ lookup('file', '/dev/zero') }}"}"#), "larger than 256 MiB");
}

#[test]
fn nesting() {
    refuses(shows_a(&format!("a: {}", "[".repeat(100_000))), "nested");
    refuses(shows_a(&format!("a: '{{{{ {} }}}}'", "(".repeat(100_000))), "too long");
}

#[test]
fn aliases() {
    let level = |n: usize| format!("a{}: &a{0} [{}]\n", n + 1, format!("*a{n}, ").repeat(10));
    refuses(
        shows_a(&format!("a0: &a0 x\n{}a: *a12", (0..12).map(level).collect::<String>())),
        "aliases",
    );
}

#[test]
fn includes() {
    for (action, reason) in [("include_tasks", "deep"), ("import_tasks", "itself")] {
        let again = format!("{action}: again.yaml");
        refuses(tasks(&again).with("again.yaml", format!("- {again}")), reason);
    }
    refuses(Project::new("- import_playbook: site.yaml"), "itself");
    refuses(
        tasks("include_role: name=a").with("roles/a/meta/main.yml", "dependencies: [a]"),
        "itself",
    );
}

#[test]
fn recursion() {
    refuses(shows_a("{a: '{{ b }}', b: '{{ a }}'}"), "itself");
    refuses(shows_a("a: '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}'"), "deep");
    let level = |n: usize| format!("a{n}: '{{{{ a{0} }}}}{{{{ a{0} }}}}'\n", n + 1);
    refuses(
        shows_a(&format!(
            "a: '{{{{ a0 }}}}'\na60: 0123456789\n{}",
            (0..60).map(level).collect::<String>()
        )),
        "too large",
    );
}

#[test]
fn ranges() {
    refuses(shows_a("a: '{{ range(10 ** 12) | list }}'"), "too large");
    refuses(shows_a(r#"a: "{{ 'x' * 10 ** 12 }}""#), "too large");
    refuses(tasks("{ping: , with_sequence: end=1000000000000}"), "more than");
    refuses(
        tasks("ping: ").with("inventory/hosts.yaml", "all: {hosts: {'h[0:99999][0:99999]': }}"),
        "more than",
    );
}

#[test]
fn output() {
    refuses(tasks("command: 'yes'"), "the host sent more than 64 MiB");
    refuses(tasks("command: cat /dev/zero"), "the host sent more than 64 MiB");
    refuses(tasks("{command: truncate -s 1G large}, {slurp: src=large}"), "more than 64 MiB");
}

#[test]
fn a_command_that_was_cut_off_has_changed_and_failed() {
    let ran = tasks("{command: 'yes', failed_when: false}").run(&[]);
    assert!(ran.exit == 2 && ran.stdout.contains(r#"FAILED! => {"changed": true"#), "{ran}");
}
