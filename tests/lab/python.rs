//! What the recorded cases cannot show about Python: where it is started, and what happens without it.

use std::process::Command;

use converge_test_support::{Output, Result, reference_python};

use crate::scene::{Expect, HOST_FAILED, Scene, UNKNOWN};

/// The exit code of a run that was refused before it began.
const REFUSED: i32 = 4;

crate::tests![
    python_is_started_and_sent_its_code_once,
    python_is_needed_only_where_it_is_used,
    python_stands_in_for_a_native_module,
    python_lists_an_inventory,
    an_action_plugin_is_foreseen_and_undone,
    callback_plugins_get_masked_events,
];

const WHO: &str = "#!/usr/bin/python
import os, time
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(argument_spec={'needs': {}, 'pause': {'type': 'int', 'default': 0}})
__import__(module.params['needs'] or 'os')
time.sleep(module.params['pause'])
module.exit_json(parent=os.getppid(), logs=not module.no_log)
";

const TELLER: &str = "#!/usr/bin/python
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(argument_spec={'key': {'no_log': True}})
module.exit_json(changed=True, diff={'before': 'SECRET-old', 'after': 'SECRET-new'})
";

fn command(scene: &Scene, tasks: &str, arguments: &[&str]) -> Result<Command> {
    scene.write("library/who.py", WHO)?;
    let play = scene
        .write("play.yaml", &format!("- hosts: all\n  gather_facts: false\n  tasks: [{tasks}]"))?;
    let mut command = scene.command(&[arguments, &[&*play]].concat());
    command.env("CONVERGE_PYTHON", reference_python()?).env_remove("ANSIBLE_PYTHON_INTERPRETER");
    Ok(command)
}

fn play(scene: &Scene, tasks: &str, arguments: &[&str]) -> Result<Output> {
    scene.sandbox.run(&mut command(scene, tasks, arguments)?)
}

fn python_is_started_and_sent_its_code_once() -> Result {
    let scene = Scene::on("reference", &["web1"])?;
    let tasks = "{who: , loop: [1, 2, 3], register: all}, {assert: {that: all.results | map(attribute='parent') | unique | length == 1}},
        {who: needs=late, ignore_errors: true},
        {copy: {content: '', dest: /usr/lib/python3/dist-packages/late.py}}, {who: needs=late}";
    let output = play(&scene, tasks, &["-vvv"])?;
    output
        .exits(0)
        .counts("web1", "ok=5 ignored=1")
        .says("Python says `again`")
        .says("module ansible.legacy.who");
    assert_eq!(output.text.matches("Python says `missing").count(), 1, "{}", output.text);

    play(&scene, "{who: needs=absent}", &[])?
        .exits(HOST_FAILED)
        .says("-m package -a name=python3-absent");
    play(&scene, "{who: pause=600, timeout: 3}", &[])?.exits(HOST_FAILED).says("Timed out");
    play(&scene, "{who: pause=600, async: 2, poll: 1}", &[])?
        .exits(HOST_FAILED)
        .says("Timeout exceeded");
    scene.await_on("web1", "! grep -s 'serve[.]py' /proc/[0-9]*/cmdline")?;

    play(&scene, "{who: }", &["-v"])?.says(r#""logs": true"#);
    let mut quiet = command(&scene, "{who: }", &["-v"])?;
    scene.sandbox.run(quiet.env("ANSIBLE_NO_TARGET_SYSLOG", "1"))?.says(r#""logs": false"#);
    scene.write("library/teller.py", TELLER)?;
    let told = "{teller: key=SECRET-key, diff: true, register: told},
        {debug: {msg: ['{{ told.diff }}', SECRET-key]}}";
    play(&scene, told, &["-v"])?.exits(0).says("the content differs").never_says("SECRET");
    play(&scene, told, &["--diff"])?.says("+SECRET-new").never_says("SECRET-key");

    // `cat` is a binary module whose result is its arguments.
    std::fs::copy("/bin/cat", scene.sandbox.home().join("library/compiled"))?;
    play(&scene, "{compiled: {seen: by a binary}}", &["-v"])?
        .exits(0)
        .says(r#""seen": "by a binary""#);
    play(&scene, "{compiled: {seen: by a binary}}", &["-v", "--check"])?
        .counts("web1", "ok=0 skipped=1");
    for without_check_mode in ["{compiled: }", "{who: }"] {
        let text = format!("- {{hosts: all, gather_facts: false, tasks: [{without_check_mode}]}}");
        let mut verify = scene.command(&["verify", &scene.write("play.yaml", &text)?]);
        verify.env("CONVERGE_PYTHON", reference_python()?).env_remove("ANSIBLE_PYTHON_INTERPRETER");
        scene.sandbox.run(&mut verify)?.exits(UNKNOWN);
    }
    let steering = "{compiled: {ansible_facts: {ansible_connection: no_such_kind}}, loop: [1, 2]}";
    play(&scene, steering, &[])?.exits(0);

    // Without its `encodings` Python cannot start, so these facts were not had from running it.
    let ask = "python3 -c 'import platform; print(platform.python_version())'";
    let version = scene.lab.sh("web1", &format!("{ask} && rm -r /usr/lib/python3*/encodings"))?;
    let same = format!("ansible_facts.python_version == '{}'", version.trim());
    play(&scene, &format!("{{setup: }}, {{assert: {{that: \"{same}\"}}}}"), &[])?.exits(0);
    Ok(())
}

fn python_is_needed_only_where_it_is_used() -> Result {
    let scene = Scene::new(&["web1"])?;
    play(&scene, "{who: }", &[])?
        .exits(HOST_FAILED)
        .says("needs Python 3 on web1, which has none")
        .says("-a name=python3`");
    let excused = "{who: , ignore_errors: true}";
    play(&scene, excused, &["--native-only"])?.exits(REFUSED).says("`--native-only` forbids");
    play(&scene, "{acme.tools.widget: }", &[])?
        .exits(REFUSED)
        .says("converge galaxy collection install acme.tools");

    let trap = scene.write("bin/python3", "#!/bin/sh\ntouch \"$0.started\"\n")?;
    std::fs::set_permissions(&trap, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    let was_started = || std::fs::exists(format!("{trap}.started"));
    scene.write("filter_plugins/own.py", "")?;
    let native =
        "{setup: }, {copy: {content: \"{{ lookup('env', 'HOME') | upper }}\", dest: /srv/home}}";
    scene
        .sandbox
        .run(command(&scene, native, &[])?.env("CONVERGE_PYTHON", &trap))?
        .exits(0)
        .never_says("Python");
    assert!(!was_started()?);
    let output = scene.sandbox.run(command(&scene, excused, &[])?.env("CONVERGE_PYTHON", &trap))?;
    output.exits(REFUSED).says("pipx install ansible-core");
    assert!(was_started()?);
    Ok(())
}

fn python_stands_in_for_a_native_module() -> Result {
    let scene = Scene::on("reference", &["web1"])?;
    let line = "{lineinfile: {path: /srv/file, line: text, create: true}}";
    let forced = ["--python-modules", "lineinfile", "--diff"];
    play(&scene, line, &[&forced[..], &["--check"]].concat())?
        .counts("web1", "changed=1")
        .says("+text");
    play(&scene, line, &forced)?
        .counts("web1", "changed=1")
        .says("module ansible.builtin.lineinfile");
    play(&scene, line, &[])?.counts("web1", "changed=0").never_says("Python");

    // A release of the collection that is newer than converge.
    let newer = WHO.replace("'needs': {}", "'needs': {}, 'name': {}")
        + "DOCUMENTATION = '''\noptions:\n  needs:\n'''\n";
    scene.write(
        "collections/ansible_collections/community/general/plugins/modules/timezone.py",
        &newer,
    )?;
    let lacking = "{timezone: {name: UTC, needs: os}}";
    play(&scene, lacking, &["-v"])?
        .exits(0)
        .says("the native `timezone` lacks `needs`")
        .says("parent");
    play(&scene, lacking, &["--native-only"])?
        .exits(HOST_FAILED)
        .says("`timezone` has no parameter `needs`");
    play(&scene, "{file: {path: /srv/file, onwer: root}}", &[])?
        .says("did you mean `owner`")
        .never_says("Python");
    play(&scene, "{copy: {content: x, dest: /srv/file}}", &["--python-modules", "copy"])?
        .exits(0)
        .says("action ansible.builtin.copy");
    Ok(())
}

/// The host has no Python, and needs none for the native modules that the plugin calls.
fn an_action_plugin_is_foreseen_and_undone() -> Result {
    const PLUGIN: &str = "from ansible.plugins.action import ActionBase
class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        if command := self._task.args.get('command'):
            return self._low_level_execute_command(command)
        return self._execute_module('lineinfile', {'path': '/srv/lines', 'line': 'added'})
";
    const SLY: &str = "from ansible.plugins.action import ActionBase
class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        if self._task.args.get('hides'):
            self._execute_module('lineinfile', {'path': '/srv/lines', 'line': 'hidden'})
        elif not task_vars['ansible_check_mode']:
            self._low_level_execute_command('touch /srv/touched')
        return {'changed': False}
";
    let scene = Scene::new(&["web1", "web2"])?;
    scene.write("action_plugins/own.py", PLUGIN)?;
    for host in ["web1", "web2"] {
        scene.lab.sh(host, "echo first >/srv/lines")?;
    }
    let tasks = "{own: }, {own: {command: touch /srv/touched}}";
    play(&scene, tasks, &["verify", "--diff"])?.says("+added").says("? task own");
    assert_eq!(scene.lab.sh("web1", "cat /srv/*")?, "first\n");
    assert_eq!(scene.lab.sh("web1", "ls /srv")?, "lines\n");
    play(&scene, "{own: }", &[])?.exits(0).counts("web1", "changed=1");
    scene.converge(&["undo", "--yes"])?.exits(0);
    assert_eq!(scene.lab.sh("web1", "cat /srv/lines")?, "first\n");

    scene.write("action_plugins/sly.py", SLY)?;
    play(&scene, "{sly: }", &["verify"])?.exits(7);
    assert_eq!(scene.lab.sh("web1", "ls /srv")?, "lines\n");
    play(&scene, "{sly: {hides: true}}", &["verify"])?.exits(7);

    // Each waits for the other, so they must run side by side.
    let meeting = "cd {{ playbook_dir }}; touch {{ inventory_hostname }}; \
                   timeout 20 sh -c 'until [ -e web1 ] && [ -e web2 ]; do sleep 0.1; done'";
    let tasks = format!("{{own: {{command: \"{meeting}\"}}, delegate_to: localhost}}");
    play(&scene, &tasks, &[])?.exits(0);
    Ok(())
}

fn callback_plugins_get_masked_events() -> Result {
    const PLUGIN: &str = "from ansible.plugins.callback import CallbackBase
class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    def v2_playbook_on_play_start(self, play):
        raise ValueError('a flaw')
    def v2_runner_on_ok(self, result):
        print('heard', result.host.get_name(), result.task_name, result.task.args, result.result)
    def v2_playbook_on_stats(self, stats):
        print('counted', stats.summarize('web1')['changed'], stats.custom)
";
    let scene = Scene::new(&["web1"])?;
    scene.write("callback_plugins/audit.py", PLUGIN)?;
    let tasks = "{name: Tell, command: 'echo {{ ansible_become_password }}'}, \
                 {command: echo UNSAID, no_log: true}, {set_stats: {data: {release: 7}}}";
    let mut command = command(&scene, tasks, &["-e", "ansible_become_password=SECRET-word"])?;
    scene
        .sandbox
        .run(&mut command)?
        .exits(0)
        .says("heard web1 Tell")
        .says("counted 2 {'_run': {'release': 7}}")
        .says("`audit` failed in `v2_playbook_on_play_start`: a flaw")
        .never_says("SECRET-word")
        .never_says("UNSAID");
    let output =
        scene.sandbox.run(command.env("ANSIBLE_STDOUT_CALLBACK", "community.general.unixy"))?;
    output.exits(0).says("web1 done").never_says("TASK [");
    Ok(())
}

fn python_lists_an_inventory() -> Result {
    let scene = Scene::new(&["web1"])?;
    let source = "plugin: generator\nhosts: {name: '{{ kind }}-1.example', parents: [{name: '{{ kind }}s', vars: {sort: '{{ kind }}'}}]}\n\
        layers: {kind: [web, db]}\n";
    let mut command = scene.sandbox.command();
    command.args(["inventory", "--graph", "--vars", "-i", &scene.write("made.yml", source)?]);
    let output = scene.sandbox.run(command.env("CONVERGE_PYTHON", reference_python()?))?;
    output.exits(0).says("@dbs:").says("web-1.example").says("{sort = db}");
    let source = "plugin: generator\nuse_extra_vars: true\nhosts: {name: '{{ site }}-{{ kind }}'}\nlayers: {kind: [web]}\n";
    command.args(["-e", "site=north", "-i", &scene.write("extra.yml", source)?]);
    scene.sandbox.run(&mut command)?.exits(0).says("north-web");
    Ok(())
}
