//! The real programs around Ansible, with converge first on their `PATH`.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use converge_test_support::{Output, Result, reference_python, repository_path};

use crate::scene::{Expect, Scene};

crate::tests![
    the_tools_of_ansible_core_answer_under_their_names,
    slow_ansible_runner_gets_events_and_ara_a_record,
    slow_molecule_and_ansible_lint_pass_a_role,
];

const HOST: &str = "web1";
const NAMES: [&str; 6] = [
    "ansible",
    "ansible-config",
    "ansible-doc",
    "ansible-galaxy",
    "ansible-inventory",
    "ansible-playbook",
];
const PLAYBOOK: &str = "\
- hosts: all
  tasks:
    - {name: Greet, command: echo hello}
    - {set_stats: {data: {release: '1.2'}}}
";
const RUNNER: &str = "\
import os, ansible_runner
run = ansible_runner.run(private_data_dir='.', playbook='play.yml', inventory=os.environ['INVENTORY'], quiet=True)
print(run.status, run.stats['changed'])
for event in run.events:
    data = event.get('event_data', {})
    print(event['event'], data.get('task'), data.get('res', {}).get('stdout'), data.get('artifact_data'))
";
const ROLE: [(&str, &str); 3] = [
    (
        "tasks/main.yml",
        "- name: Leave a note\n  ansible.builtin.copy:\n    content: noted\n    dest: /srv/note\n    mode: \"0644\"\n",
    ),
    (
        "meta/main.yml",
        "galaxy_info:\n  author: lab\n  role_name: note\n  description: A note\n  license: MIT\n  min_ansible_version: \"2.15\"\n",
    ),
    ("molecule/default/converge.yml", "- name: Converge\n  hosts: all\n  roles:\n    - lab.note\n"),
];

/// Runs a script in the scene's home, with `programs` behind converge's links on the `PATH`.
fn sh(scene: &Scene, programs: &Path, script: &str) -> Result<Output> {
    let (home, mut command) = (scene.sandbox.home(), scene.sandbox.isolated("/bin/sh".as_ref()));
    fs::create_dir_all(home.join("links"))?;
    for link in NAMES.map(|name| home.join("links").join(name)).iter().filter(|link| !link.exists())
    {
        symlink(env!("CARGO_BIN_EXE_converge"), link)?;
    }
    let path = format!("{}/links:{}:{}", home.display(), programs.display(), env::var("PATH")?);
    command.args(["-ec", script]).current_dir(home).env("PATH", path).env("LC_ALL", "C.UTF-8");
    scene.sandbox.run(command.env("INVENTORY", scene.lab.inventory()))
}

fn reference() -> Result<PathBuf> {
    Ok(reference_python()?.with_file_name(""))
}

fn tools() -> Result<PathBuf> {
    let folder =
        env::var_os("TOOLS").map_or(repository_path("target/tools"), PathBuf::from).join("bin");
    Ok(Some(folder)
        .filter(|it| it.exists())
        .ok_or("`make test-slow` installs the tools that this needs")?)
}

fn the_tools_of_ansible_core_answer_under_their_names() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene.write("ansible.cfg", "[defaults]\nforks = 17\n")?;
    let script =
        "unset ANSIBLE_CONFIG; ansible-config dump --only-changed; ansible-doc --snippet ping
        ansible-galaxy role init fresh; ls fresh/tasks";
    sh(&scene, &reference()?, script)?.exits(0).says("= 17").says("ping:").says("main.yml");
    Ok(())
}

fn slow_ansible_runner_gets_events_and_ara_a_record() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene.write("project/play.yml", PLAYBOOK)?;
    scene.write("run.py", RUNNER)?;
    sh(&scene, &tools()?, "python3 run.py")?
        .exits(0)
        .says("successful {'web1': 1}")
        .says("runner_on_ok Greet hello")
        .says("playbook_on_stats None None {'release': '1.2'}");
    let script = r#"export ANSIBLE_CALLBACK_PLUGINS="$(python3 -m ara.setup.callback_plugins)"
        ansible-playbook -i "$INVENTORY" project/play.yml
        ara playbook list -f value -c status -c tasks -c results; ara task list -f value -c name"#;
    sh(&scene, &tools()?, script)?
        .exits(0)
        .never_says("callback plugin")
        .says("completed 3 3")
        .says("\nGreet");
    Ok(())
}

fn slow_molecule_and_ansible_lint_pass_a_role() -> Result {
    let scene = Scene::new(&[HOST])?;
    for (name, text) in ROLE {
        scene.write(&format!("note/{name}"), &format!("---\n{text}"))?;
    }
    let script = format!(
        r#"export ANSIBLE_COLLECTIONS_PATH="$HOME/.ansible/collections:$(echo {reference}/../lib/python3.*[0-9][0-9]/site-packages)"
        cd note
        printf '%s\n' --- 'driver:' '  name: docker' 'platforms:' '  - name: {container}-molecule' \
            "    image: $(docker inspect -f '{{{{.Config.Image}}}}' {container})" \
            '    pre_build_image: true' '    network_mode: none' >molecule/default/molecule.yml
        molecule test
        ansible-lint --offline
        echo '- {{name: Wrong, wrong.no.module: }}' >tasks/main.yml
        ansible-lint --offline || echo "lint says $?""#,
        reference = reference()?.display(),
        container = scene.lab.container(HOST),
    );
    sh(&scene, &tools()?, &script)?
        .exits(0)
        .says("failed=0")
        .says("Passed: 0 failure")
        .says("lint says 2");
    Ok(())
}
